// The GPU as the baker's device: samples go up, each sweep of maps adds to their sums, and the sums
// come back for the CPU to finish.
#include <float.h>
#include <nook/gpu_bake.h>
#include <string.h>

#include "../bake/device.h"
#include "bake_state.h"
#include "device.h"

static const char *const vertex_source[] = {
#include "bake_depth.vert.inc"
    , NULL};
static const char *const fragment_source[] = {
#include "bake_depth.frag.inc"
    , NULL};
static const char *const gather_source[] = {
#include "bake_gather.comp.inc"
    , NULL};

// A batch is cut into pieces of 12 MiB: OpenGL promises only 16 to a storage block.
enum { PIECE_BLOCKS = 1 << 14, MAX_PIECES = NOOK_BATCH_BLOCKS / PIECE_BLOCKS };

// A sweep's maps are the layers of one texture. More would save little time, and take more memory.
enum { SWEEP_VIEWS = 28 };

enum { GROUP_SAMPLES = 64 }; // As in the shader.

typedef struct gpu_baker {
    nook_gpu *gpu;
    GLuint depth_program, gather_program, vertex_array, framebuffer, maps;
    GLuint triangles, views, pieces[MAX_PIECES]; // Buffers.
} gpu_baker;

// A corner is x, y, z and its triangle's screen, whose 24 bits a float holds.
static nook_status upload_triangles(gpu_baker *baker, const depth_pass *pass) {
    const bake_scene *scene = pass->scene;
    float(*corners)[3][4] = nook_bake_allocate(pass->job, scene->triangle_count, sizeof *corners);
    if (!corners) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < scene->triangle_count; i++)
        for (int j = 0; j < 3; j++) {
            for (int axis = 0; axis < 3; axis++)
                corners[i][j][axis] =
                    scene->blocks[i / NOOK_BLOCK].corners[j][axis][i % NOOK_BLOCK];
            corners[i][j][3] = scene->screens ? (float)scene->screens[i] : NOOK_OPAQUE;
        }

    const nook_gl_table *gl = &baker->gpu->gl;
    gl->GenVertexArrays(1, &baker->vertex_array);
    gl->BindVertexArray(baker->vertex_array);
    gl->GenBuffers(1, &baker->triangles);
    gl->BindBuffer(GL_ARRAY_BUFFER, baker->triangles);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(scene->triangle_count * sizeof *corners), corners,
                   GL_STATIC_DRAW);
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    gl->EnableVertexAttribArray(0);
    return nook_gpu_check(baker->gpu);
}

// The shader's views are ours without their sizes. The texture fits the largest.
static nook_status create_views(gpu_baker *baker, const depth_pass *pass) {
    const size_t each = offsetof(bake_view, width), count = pass->sky->view_count;
    char *views = nook_bake_allocate(pass->job, count, each);
    if (!views) return NOOK_ERROR_MEMORY;
    int size[3] = {0, 0, (int)at_most(count, SWEEP_VIEWS)};
    for (size_t i = 0; i < count; i++) {
        const bake_view *view = &pass->sky->views[i];
        memcpy(views + i * each, view, each);
        if (view->width > size[0]) size[0] = view->width;
        if (view->height > size[1]) size[1] = view->height;
    }
    const nook_status status = nook_gpu_size_buffer(baker->gpu, count * each, views, &baker->views);
    if (status != NOOK_OK) return status;
    return nook_gpu_create_texture(baker->gpu, GL_TEXTURE_2D_ARRAY, GL_RG16, size, &baker->maps);
}

static nook_status create_objects(gpu_baker *baker, const depth_pass *pass) {
    nook_gpu *gpu = baker->gpu;
    gpu->gl.GenFramebuffers(1, &baker->framebuffer);
    nook_status status =
        nook_gpu_draw_program(gpu, vertex_source, fragment_source, &baker->depth_program);
    if (status == NOOK_OK)
        status = nook_gpu_compute_program(gpu, gather_source, &baker->gather_program);
    if (status == NOOK_OK) status = upload_triangles(baker, pass);
    return status == NOOK_OK ? create_views(baker, pass) : status;
}

// `way` is -1 if the engine's clip origin is the upper left, and otherwise 1.
static void draw_map(const nook_gl_table *gl, const bake_scene *scene, const bake_view *view,
                     float way) {
    const float width = (float)view->width, height = (float)view->height;
    const float scales[3] = {2 / width, 2 * way / height, 1.0f / NOOK_MAX_DEPTH};
    float to_map[3][4];
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++) to_map[row][i] = view->to_map[row][i] * scales[row];
    to_map[0][3] -= 1;
    to_map[1][3] -= way;
    gl->UniformMatrix3x4fv(0, 1, GL_FALSE, to_map[0]);
    gl->ViewportIndexedfv(0, (const float[4]){0, 0, width, height});
    gl->ClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)(3 * scene->triangle_count));
}

// Draws the maps from view `first` on, and adds them to the samples. The first sweep sends those,
// and the last brings them back.
static nook_status sweep(gpu_baker *baker, const depth_pass *pass, size_t first, float way) {
    const nook_gl_table *gl = &baker->gpu->gl;
    const bake_sky *sky = pass->sky;
    const size_t count = at_most(sky->view_count - first, SWEEP_VIEWS);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, baker->framebuffer);
    gl->BindVertexArray(baker->vertex_array);
    gl->UseProgram(baker->depth_program);
    for (size_t i = 0; i < count; i++) {
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, baker->maps, 0,
                                    (GLint)i);
        gl->Uniform2i(3, (GLint)first, (GLint)i);
        draw_map(gl, pass->scene, &sky->views[first + i], way);
    }

    gl->UseProgram(baker->gather_program);
    gl->Uniform2i(0, (GLint)first, (GLint)count);
    gl->Uniform4f(1, sky->up[0], sky->up[1], sky->up[2], sky->bias);
    gl->Uniform1f(2, sky->reach < FLT_MAX ? (float)sky->depth_reach : -1);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, baker->maps);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, baker->views);
    for (size_t done = 0; done < pass->block_count; done += PIECE_BLOCKS) {
        GLuint *piece = &baker->pieces[done / PIECE_BLOCKS];
        sample_block *blocks = pass->blocks + done;
        const size_t length = at_most(pass->block_count - done, PIECE_BLOCKS),
                     size = length * sizeof *blocks;
        const nook_status status =
            first ? NOOK_OK : nook_gpu_size_buffer(baker->gpu, size, blocks, piece);
        if (status != NOOK_OK) return status;
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, *piece);
        gl->DispatchCompute((GLuint)divide_up(length * NOOK_BLOCK, GROUP_SAMPLES), 1, 1);
        if (first + count == sky->view_count)
            nook_gpu_read_buffer(baker->gpu, *piece, 0, size, blocks);
    }
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    return nook_gpu_check(baker->gpu);
}

// The engine has run since the last sweep, so nothing about the context is taken for granted.
static nook_status sweep_in_own_state(gpu_baker *baker, const depth_pass *pass, size_t first) {
    static const bake_gl_state own = {.active_texture = GL_TEXTURE0,
                                      .blend_equations = {GL_MAX, GL_MAX},
                                      .polygon_modes = {GL_FILL, GL_FILL},
                                      .color_mask = {GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE},
                                      .blend = true};
    nook_gpu *gpu = baker->gpu;
    GLint origin = GL_LOWER_LEFT;
    gpu->gl.GetIntegerv(GL_CLIP_ORIGIN, &origin); // Without clip control, this is a harmless error.
    nook_status status = nook_gpu_begin(gpu);
    if (status != NOOK_OK) return status;
    const bake_gl_state engines = nook_gpu_swap_state(&gpu->gl, &own);
    if (!baker->maps) status = create_objects(baker, pass);
    if (status == NOOK_OK) status = sweep(baker, pass, first, origin == GL_UPPER_LEFT ? -1 : 1);
    nook_gpu_swap_state(&gpu->gl, &engines);
    return status;
}

static nook_status gather(void *baker, const depth_pass *pass) {
    const size_t views = pass->sky->view_count;
    nook_status status = NOOK_OK;
    for (size_t first = 0; first < views && status == NOOK_OK; first += SWEEP_VIEWS) {
        status = nook_bake_advance(pass->job, first, views);
        if (status == NOOK_OK) status = sweep_in_own_state(baker, pass, first);
    }
    return status;
}

static nook_status bake(nook_gpu *gpu, const bake_targets *targets, const nook_bake_mesh *mesh,
                        const nook_bake_options *options, void *values, size_t size,
                        nook_bake_report *report) {
    if (report) *report = (nook_bake_report){0};
    nook_status status = gpu ? nook_gpu_begin(gpu) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    gpu_baker baker = {.gpu = gpu};
    status =
        nook_bake_run(targets, (bake_device){gather, &baker}, mesh, options, values, size, report);
    gpu->gl.DeleteProgram(baker.depth_program);
    gpu->gl.DeleteProgram(baker.gather_program);
    gpu->gl.DeleteVertexArrays(1, &baker.vertex_array);
    gpu->gl.DeleteFramebuffers(1, &baker.framebuffer);
    gpu->gl.DeleteTextures(1, &baker.maps);
    gpu->gl.DeleteBuffers(2, (GLuint[]){baker.triangles, baker.views});
    gpu->gl.DeleteBuffers(MAX_PIECES, baker.pieces);
    return status;
}

nook_status nook_gpu_bake_map(nook_gpu *gpu, const nook_bake_mesh *mesh,
                              const nook_bake_options *options, void *values, size_t size,
                              nook_bake_report *report) {
    return bake(gpu, &nook_bake_texel_targets, mesh, options, values, size, report);
}

nook_status nook_gpu_bake_vertices(nook_gpu *gpu, const nook_bake_mesh *mesh,
                                   const nook_bake_options *options, void *values, size_t size,
                                   nook_bake_report *report) {
    return bake(gpu, &nook_bake_vertex_targets, mesh, options, values, size, report);
}
