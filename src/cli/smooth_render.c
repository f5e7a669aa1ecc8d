// nook render for a .vox scene, as a smooth surface.
#include <stdlib.h>

#include "host/gl_program.h"
#include "host/renderer.h"
#include "render.h"

enum { VERTEX_ATTRIBUTE = 0, ORIGIN_ATTRIBUTE = 3 };

typedef struct drawn_surface {
    const smooth_scene *scene;
    GLuint program, looks, frame, vertex_array;
    GLuint (*buffers)[2]; // Each chunk's vertices and indices.
} drawn_surface;

static void outline(const void *context, nook_framing *framing) {
    const smooth_scene *scene = ((const drawn_surface *)context)->scene;
    for (const smooth_chunk *chunk = scene->chunks; chunk < scene->chunks + scene->chunk_count;
         chunk++) {
        const nook_cell origin = chunk->box.min;
        for (size_t i = 0; i < chunk->mesh.vertex_count; i++) {
            float at[3];
            nook_surface_position(chunk->mesh.vertices[i], at);
            nook_framing_add(framing, origin.x + 0.5 + at[0], origin.y + 0.5 + at[1],
                             origin.z + 0.5 + at[2]);
        }
    }
}

static nook_status paint(void *context, const nook_frame *frame) {
    drawn_surface *surface = context;
    nook_frame moved = *frame; // Moving the eye back moves the samples to the blocks' centres.
    for (int axis = 0; axis < 3; axis++) moved.eye_offset[axis] -= 0.5f;
    nook_gl_use_frame(&surface->frame, &moved);
    nook_gl.Enable(GL_DEPTH_TEST);
    nook_gl.Enable(GL_CULL_FACE);
    nook_gl.Enable(GL_FRAMEBUFFER_SRGB);
    for (size_t i = 0; i < surface->scene->chunk_count; i++) {
        const smooth_chunk *chunk = &surface->scene->chunks[i];
        nook_set_blending(chunk->layer == NOOK_LAYER_TRANSLUCENT);
        const nook_cell origin = chunk->box.min;
        nook_gl.BindBuffer(GL_ARRAY_BUFFER, surface->buffers[i][0]);
        nook_gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, surface->buffers[i][1]);
        nook_gl.VertexAttribIPointer(VERTEX_ATTRIBUTE, 3, GL_UNSIGNED_INT, 0, NULL);
        nook_gl.VertexAttribI4i(ORIGIN_ATTRIBUTE, origin.x, origin.y, origin.z, 0);
        nook_gl.DrawElements(GL_TRIANGLES, 3 * (GLsizei)chunk->mesh.triangle_count, GL_UNSIGNED_INT,
                             NULL);
    }
    nook_set_blending(false);
    return NOOK_OK;
}

// Leaves the program, the looks and the vertex array bound.
static nook_status upload(drawn_surface *surface) {
    const smooth_scene *scene = surface->scene;
    surface->buffers = calloc(scene->chunk_count + 1, sizeof *surface->buffers);
    if (!surface->buffers) return NOOK_ERROR_MEMORY;
    surface->program = nook_gl_program("surface", NULL);
    if (!surface->program) return NOOK_ERROR_GL;

    nook_look looks[NOOK_VOX_PALETTE_SIZE];
    nook_vox_looks(scene->blocks.vox, looks);
    nook_gl_texture(&surface->looks, NOOK_UNIT_LOOKS, GL_TEXTURE_2D, GL_NEAREST);
    nook_gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RG32UI, NOOK_VOX_PALETTE_SIZE, 1, 0, GL_RG_INTEGER,
                       GL_UNSIGNED_INT, looks);
    nook_gl.GenVertexArrays(1, &surface->vertex_array);
    nook_gl.BindVertexArray(surface->vertex_array);
    nook_gl.EnableVertexAttribArray(VERTEX_ATTRIBUTE);
    for (size_t i = 0; i < scene->chunk_count; i++) {
        const nook_surface_mesh *mesh = &scene->chunks[i].mesh;
        nook_gl_buffer(&surface->buffers[i][0], GL_ARRAY_BUFFER, mesh->vertices,
                       mesh->vertex_count * sizeof *mesh->vertices);
        nook_gl_buffer(&surface->buffers[i][1], GL_ELEMENT_ARRAY_BUFFER, mesh->indices,
                       3 * mesh->triangle_count * sizeof *mesh->indices);
    }
    return NOOK_OK;
}

static void release(drawn_surface *surface) {
    for (size_t i = 0; surface->buffers && i < surface->scene->chunk_count; i++)
        nook_gl.DeleteBuffers(2, surface->buffers[i]);
    free(surface->buffers);
    nook_gl.DeleteVertexArrays(1, &surface->vertex_array);
    nook_gl.DeleteBuffers(1, &surface->frame);
    nook_gl.DeleteTextures(1, &surface->looks);
    nook_gl.DeleteProgram(surface->program);
}

bool nook_render_smooth(const render_request *request, nook_crew *crew, cJSON *result) {
    smooth_settings settings = request->surface;
    settings.no_ao = nook_scene_ao(&request->scene) == NOOK_AO_NONE;
    smooth_scene scene;
    drawn_surface surface = {.scene = &scene};
    const bool done =
        nook_smooth_open(crew, request->arguments.inputs[0], request->scene, settings, &scene) &&
        nook_cli_check(scene.blocks.path, upload(&surface)) &&
        nook_render_subject(request, (render_subject){&surface, outline, paint});
    if (done && request->arguments.json) nook_smooth_describe(&scene, result);
    release(&surface);
    nook_smooth_close(&scene);
    return done;
}
