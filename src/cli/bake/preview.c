// nook render for a model: its own colours, or clay, under its AO maps.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../render.h"
#include "../report.h"
#include "host/gl_program.h"
#include "host/renderer.h"
#include "look.h"

enum { COLORS, SHADE }; // An image may serve as both, and only colours are sRGB.

typedef struct model_preview {
    bake_model model;
    const render_request *request;
    GLuint program, frame, vertex_array, buffers[2];
    // By image of the document, from 1. The first is white, or for shade the file of --map.
    GLuint (*textures)[2];
} model_preview;

static void bind_texture(GLuint textures[2], int use) {
    nook_gl_texture(&textures[use], use == SHADE ? NOOK_UNIT_SHADING : NOOK_UNIT_TINT,
                    GL_TEXTURE_2D, GL_LINEAR);
}

static void upload_texture(GLuint textures[2], int use, decoded_image image) {
    if (textures[use]) return;
    uint8_t white[4] = {255, 255, 255, 255};
    if (!image.pixels) image = (decoded_image){&white, 1, 1};
    bind_texture(textures, use);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, use == SHADE ? GL_R8 : GL_SRGB8_ALPHA8,
                       (GLsizei)image.width, (GLsizei)image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                       image.pixels);
}

static bool upload_map_file(const char *path, GLuint textures[2]) {
    byte_list file = {0};
    if (!nook_bytes_append_file(&file, path)) return nook_cli_fail(path, "%s", strerror(errno));
    const decoded_image map = nook_image_decode_file(file.items, file.count);
    upload_texture(textures, SHADE, map);
    nook_free_list(&file);
    free(map.pixels);
    return map.width || nook_cli_fail(path, "the map is not a PNG or JPEG image that can be read");
}

static part_look look_of(const model_preview *preview, const model_part *part) {
    part_look look = nook_part_look(&preview->model.document, part);
    if (!preview->request->map) return look;
    // A map file lines up with the colour texture, if that is on the same set.
    const int set = preview->request->uv_set;
    look.occlusion = (texture_use){
        -1, {set, look.colors.uvs.set == set ? look.colors.uvs.transform : NULL}, NULL};
    return look;
}

// A part with no colour of its own is clay, as white would be lost on a pale background.
static void color_vertices(bake_model *model, const model_part *part, const part_look *look) {
    static const double clay[4] = {0.8, 0.66, 0.52, 1};
    model_vertex *vertices = model->vertices + part->first_vertex;
    bool has_color = look->has_color;
    for (size_t i = 0; i < part->vertex_count; i++)
        has_color = has_color || vertices[i].color[0] != vertices[i].color[1] ||
                    vertices[i].color[0] != vertices[i].color[2];
    for (size_t i = 0; i < 4 * part->vertex_count; i++)
        vertices[i / 4].color[i % 4] *= (float)(has_color ? look->color : clay)[i % 4];
}

static bool prepare_parts(model_preview *preview) {
    bake_model *model = &preview->model;
    image_set set = nook_image_set(&model->document);
    preview->textures = nook_new(1 + set.count, sizeof *preview->textures);
    for (size_t i = 0; i < model->part_count; i++) {
        const part_look look = look_of(preview, &model->parts[i]);
        if (look.colors.image >= 0) set.wanted[look.colors.image] = true;
        if (look.occlusion.image >= 0) set.wanted[look.occlusion.image] = true;
    }
    bool done =
        nook_image_set_decode(&set, &model->document) &&
        (!preview->request->map || upload_map_file(preview->request->map, preview->textures[0]));
    for (const model_part *part = model->parts; done && part < model->parts + model->part_count;
         part++) {
        const part_look look = look_of(preview, part);
        for (int use = COLORS; use <= SHADE; use++) {
            const texture_use map = use == SHADE ? look.occlusion : look.colors;
            upload_texture(preview->textures[map.image + 1], use,
                           map.image < 0 ? (decoded_image){0} : set.images[map.image]);
            done = done && nook_part_read_uvs(model, part, map.uvs, use == COLORS);
        }
        color_vertices(model, part, &look);
    }
    nook_image_set_release(&set);
    return done;
}

// NOLINTBEGIN(performance-no-int-to-ptr): GL takes offsets as pointers.
static void set_attribute(GLuint location, GLint count, size_t offset) {
    nook_gl.VertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, sizeof(model_vertex),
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
    set_attribute(0, 3, offsetof(model_vertex, position));
    set_attribute(1, 2, offsetof(model_vertex, uv));
    set_attribute(2, 4, offsetof(model_vertex, color));
    set_attribute(3, 2, offsetof(model_vertex, color_uv));
}

static void outline(const void *context, nook_framing *framing) {
    const bake_model *model = &((const model_preview *)context)->model;
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        const float *position = model->vertices[model->indices[i]].position;
        if (point_finite(point_load(position)))
            nook_framing_add(framing, position[0], position[1], position[2]);
    }
}

static void use_map(const model_preview *preview, texture_use map, int use) {
    bind_texture(preview->textures[map.image + 1], use);
    for (int axis = 0; axis < 2; axis++) {
        const double wrap = json_number(map.sampler, axis ? "wrapT" : "wrapS", GLTF_REPEAT);
        nook_gl.TexParameteri(GL_TEXTURE_2D, axis ? GL_TEXTURE_WRAP_T : GL_TEXTURE_WRAP_S,
                              wrap == GLTF_CLAMP || wrap == GLTF_MIRROR ? (GLint)wrap : GL_REPEAT);
    }
    nook_gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                          json_number(map.sampler, "magFilter", 0) == GLTF_NEAREST ? GL_NEAREST
                                                                                   : GL_LINEAR);
}

// What blends comes last, in the file's order.
static nook_status paint(void *context, const nook_frame *frame) {
    model_preview *preview = context;
    nook_gl_use_frame(&preview->frame, frame);
    nook_gl.UseProgram(preview->program);
    nook_gl.Enable(GL_DEPTH_TEST);
    for (int blending = 0; blending < 2; blending++) {
        nook_set_blending(blending);
        for (size_t i = 0; i < preview->model.part_count; i++) {
            const part_look look = look_of(preview, &preview->model.parts[i]);
            if ((look.blends || look.transmission > 0) != blending) continue;
            use_map(preview, look.colors, COLORS);
            use_map(preview, look.occlusion, SHADE);
            // Clear glass keeps a little of its colour, so that it shows.
            nook_gl.VertexAttribI4i(4, (GLint)(255 * look.cutoff), look.blends,
                                    (GLint)(200 * look.transmission), 0);
            draw_part(&preview->model.parts[i]);
        }
    }
    nook_set_blending(false);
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
    model_preview preview = {.request = request, .program = nook_gl_program("model", NULL)};
    bool done = preview.program &&
                nook_model_load(request->scenes.arguments.inputs[0], NULL, &preview.model) &&
                prepare_parts(&preview);
    if (done) {
        upload_triangles(&preview);
        const render_request adapted = adapt_request(*request, preview.model.origin);
        done = nook_render_subject(&adapted, (render_subject){&preview, outline, paint});
        nook_json_add_path(result, "file", preview.model.document.path);
        cJSON_AddNumberToObject(result, "triangles", (double)preview.model.triangle_count);
    }
    free(preview.textures);
    nook_model_release(&preview.model);
    return done;
}
