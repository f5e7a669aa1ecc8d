// nook render for an OBJ or glTF model: clay, under its AO maps and vertex colours.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../render.h"
#include "../report.h"
#include "host/gl_program.h"
#include "image.h"
#include "load.h"

#define MAX_MAP_PIXELS 0x1p31

typedef struct model_preview {
    bake_model model;
    const char *map; // If not NULL, the file that stands for every material's own.
    GLuint program, frame, vertex_array, buffers[3];
    GLuint *textures; // By image of the document, from 1. The first is `map`, or white.
    int texture_count;
} model_preview;

static const cJSON *occlusion_of(const bake_model *model, const model_part *part) {
    const int material = json_integer(part->primitive, "material", -1);
    return json_member(document_item(&model->document, GLTF_MATERIALS, material),
                       "occlusionTexture");
}

static int texture_of(const model_preview *preview, const model_part *part) {
    const int index = json_integer(occlusion_of(&preview->model, part), "index", -1);
    const int image =
        json_integer(document_item(&preview->model.document, GLTF_TEXTURES, index), "source", -1);
    return preview->map || image < 0 || image >= preview->texture_count - 1 ? 0 : image + 1;
}

// A model's own maps say which UV set they are on, and the first decides.
static bool load(const render_request *request, bake_model *model) {
    const char *path = request->scenes.arguments.inputs[0];
    model_settings settings = {.uv_set = request->uv_set, .sources = true};
    if (!nook_model_load(path, settings, model)) return false;
    for (size_t i = 0; !request->map && i < model->part_count; i++) {
        const cJSON *occlusion = occlusion_of(model, &model->parts[i]);
        if (!occlusion) continue;
        settings.uv_set = (int)clamped(json_integer(occlusion, "texCoord", 0), 0, NOOK_MAX_UV_SET);
        if (settings.uv_set == request->uv_set) break;
        nook_model_release(model);
        return nook_model_load(path, settings, model);
    }
    return true;
}

static void upload_texture(GLuint *texture, const uint8_t *pixels, int width, int height) {
    nook_gl_texture(texture, NOOK_UNIT_SHADING, GL_TEXTURE_2D, GL_LINEAR);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                       pixels);
}

static bool upload_image(const char *path, const void *file, size_t size, GLuint *texture) {
    int width, height;
    uint8_t *pixels = nook_decode_image(file, size, &width, &height);
    if (!pixels) return nook_cli_fail(path, "the map is not a PNG or JPEG image that can be read");
    upload_texture(texture, pixels, width, height);
    free(pixels);
    return true;
}

static bool upload_map_file(const char *path, GLuint *texture) {
    byte_list file = {0};
    const bool done = nook_bytes_append_file(&file, path)
                          ? upload_image(path, file.items, file.count, texture)
                          : nook_cli_fail(path, "%s", strerror(errno));
    nook_bytes_release(&file);
    return done;
}

// The file of one of the document's images, which is empty unless it has been taken in.
static const char *own_map(const gltf_document *document, int texture, size_t *size) {
    const cJSON *image = document_item(document, GLTF_IMAGES, texture - 1);
    const cJSON *view = document_item(document, GLTF_VIEWS, json_integer(image, "bufferView", -1));
    *size = (size_t)json_integer(view, "byteLength", 0);
    return (char *)document->bytes.items + json_integer(view, "byteOffset", 0);
}

// Takes in the maps that are used, makes their textures, and measures them from their headers.
static bool find_own_maps(model_preview *preview) {
    bake_model *model = &preview->model;
    double pixels = 0;
    for (size_t i = 0, size; i < model->part_count; i++) {
        const int texture = texture_of(preview, &model->parts[i]);
        if (!texture || preview->textures[texture]) continue;
        nook_gl_texture(&preview->textures[texture], NOOK_UNIT_SHADING, GL_TEXTURE_2D, GL_LINEAR);
        cJSON *image = document_item(&model->document, GLTF_IMAGES, texture - 1);
        if (!nook_document_embed_image(model->path, &model->document, image))
            return nook_cli_check(model->path, NOOK_ERROR_MEMORY);
        const char *file = own_map(&model->document, texture, &size);
        pixels += nook_count_pixels(file, size);
    }
    return pixels <= MAX_MAP_PIXELS ||
           nook_cli_fail(model->path, "its maps are past the limit of %.0f pixels", MAX_MAP_PIXELS);
}

static bool upload_maps(model_preview *preview) {
    bake_model *model = &preview->model;
    preview->texture_count = 1 + document_count(&model->document, GLTF_IMAGES);
    preview->textures = calloc((size_t)preview->texture_count, sizeof(GLuint));
    if (!preview->textures) return nook_cli_check(model->path, NOOK_ERROR_MEMORY);
    if (preview->map) return upload_map_file(preview->map, preview->textures);

    upload_texture(preview->textures, (const uint8_t[4]){255}, 1, 1);
    bool done = find_own_maps(preview);
    for (int i = 1; done && i < preview->texture_count; i++) {
        size_t size;
        const char *file = own_map(&model->document, i, &size);
        if (preview->textures[i])
            done = upload_image(model->path, file, size, &preview->textures[i]);
    }
    return done;
}

// NOLINTBEGIN(performance-no-int-to-ptr): GL takes offsets as pointers.
static void set_attribute(GLuint location, GLint count, size_t stride, size_t offset) {
    nook_gl.VertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                                (void *)offset);
    nook_gl.EnableVertexAttribArray(location);
}

static void draw_part(const model_part *part) {
    nook_gl.DrawElements(GL_TRIANGLES, (GLsizei)(3 * part->triangle_count), GL_UNSIGNED_INT,
                         (void *)(3 * part->first_triangle * sizeof(uint32_t)));
}
// NOLINTEND(performance-no-int-to-ptr)

static void upload_triangles(model_preview *preview) {
    const bake_model *model = &preview->model;
    nook_gl.GenVertexArrays(1, &preview->vertex_array);
    nook_gl.BindVertexArray(preview->vertex_array);
    nook_gl_buffer(&preview->buffers[0], GL_ELEMENT_ARRAY_BUFFER, model->indices,
                   3 * model->triangle_count * sizeof *model->indices);
    nook_gl_buffer(&preview->buffers[1], GL_ARRAY_BUFFER, model->vertices,
                   model->vertex_count * sizeof *model->vertices);
    set_attribute(0, 3, sizeof(model_vertex), offsetof(model_vertex, position));
    set_attribute(1, 2, sizeof(model_vertex), offsetof(model_vertex, uv));
    nook_gl_buffer(&preview->buffers[2], GL_ARRAY_BUFFER, model->sources,
                   model->vertex_count * sizeof *model->sources);
    set_attribute(2, 3, sizeof(vertex_source), offsetof(vertex_source, color));
}

static void outline(const void *context, nook_framing *framing) {
    const bake_model *model = &((const model_preview *)context)->model;
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        const float *position = model->vertices[model->indices[i]].position;
        if (point_finite(point_load(position)))
            nook_framing_add(framing, position[0], position[1], position[2]);
    }
}

static nook_status paint(void *context, const nook_frame *frame) {
    model_preview *preview = context;
    nook_gl_use_frame(&preview->frame, frame);
    nook_gl.UseProgram(preview->program);
    nook_gl.Enable(GL_DEPTH_TEST);
    for (size_t i = 0; i < preview->model.part_count; i++) {
        const model_part *part = &preview->model.parts[i];
        nook_gl_texture(&preview->textures[texture_of(preview, part)], NOOK_UNIT_SHADING,
                        GL_TEXTURE_2D, GL_LINEAR);
        draw_part(part);
    }
    return nook_gl.GetError() == GL_NO_ERROR ? NOOK_OK : NOOK_ERROR_GL;
}

// The model's positions count from its origin, so the camera's must too.
static render_request adapt_request(render_request request, point3 origin) {
    const double offset[3] = {origin.x, origin.y, origin.z};
    for (int i = 0; i < 3; i++) {
        request.eye[i] -= offset[i];
        request.target[i] -= offset[i];
    }
    return request;
}

// The GL objects go with the context.
bool nook_render_model(const render_request *request, cJSON *result) {
    model_preview preview = {.map = request->map, .program = nook_gl_program("model", NULL)};
    bool done = preview.program && load(request, &preview.model) && upload_maps(&preview);
    if (done) {
        upload_triangles(&preview);
        const render_request adapted = adapt_request(*request, preview.model.origin);
        done = nook_render_subject(&adapted, (render_subject){&preview, outline, paint});
        nook_json_add_path(result, "file", preview.model.path);
        cJSON_AddNumberToObject(result, "triangles", (double)preview.model.triangle_count);
    }
    free(preview.textures);
    nook_model_release(&preview.model);
    return done;
}
