#include "bake_maps.h"

static const char *const vertex_source[] = {
#include "bake_depth.vert.inc"
    , NULL};
static const char *const fragment_source[] = {
#include "bake_depth.frag.inc"
    , NULL};

static nook_status upload_triangles(nook_gpu *gpu, const depth_pass *pass, gpu_depth_maps *maps) {
    const bake_scene *scene = pass->scene;
    float(*corners)[3][3] = nook_bake_allocate(pass->job, scene->triangle_count, sizeof *corners);
    if (!corners) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < scene->triangle_count; i++)
        for (int j = 0; j < 9; j++)
            corners[i][j / 3][j % 3] =
                scene->blocks[i / NOOK_BLOCK].corners[j / 3][j % 3][i % NOOK_BLOCK];

    const nook_gl *gl = &gpu->gl;
    gl->GenVertexArrays(1, &maps->vertex_array);
    gl->BindVertexArray(maps->vertex_array);
    gl->GenBuffers(1, &maps->triangles);
    gl->BindBuffer(GL_ARRAY_BUFFER, maps->triangles);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(scene->triangle_count * sizeof *corners), corners,
                   GL_STATIC_DRAW);
    gl->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    gl->EnableVertexAttribArray(0);
    return nook_gpu_check(gpu);
}

static nook_status create_texture(nook_gpu *gpu, const bake_sky *sky, GLuint *texture) {
    int size[3] = {0, 0, (int)at_most(sky->view_count, NOOK_GPU_SWEEP_VIEWS)};
    for (const bake_view *view = sky->views; view < sky->views + sky->view_count; view++) {
        if (view->width > size[0]) size[0] = view->width;
        if (view->height > size[1]) size[1] = view->height;
    }
    return nook_gpu_create_texture(gpu, GL_TEXTURE_2D_ARRAY, GL_RG16, size, texture);
}

// Tests of depth and stencil pass by themselves, as the framebuffer has neither.
static void set_state(const nook_gl *gl, gpu_depth_maps *maps) {
    static const GLenum unwanted[] = {GL_CULL_FACE,          GL_SCISSOR_TEST,   GL_DITHER,
                                      GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH};
    for (size_t i = 0; i < sizeof unwanted / sizeof *unwanted; i++) gl->Disable(unwanted[i]);
    for (GLenum i = 0; i < 8; i++) gl->Disable(GL_CLIP_DISTANCE0 + i);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->Enable(GL_BLEND);
    gl->BlendEquation(GL_MAX);

    // Where clip control is unknown, this is an error that means no.
    GLint origin = GL_LOWER_LEFT;
    gl->GetIntegerv(GL_CLIP_ORIGIN, &origin);
    gl->GetError();
    maps->upside_down = origin == GL_UPPER_LEFT;

    gl->GenFramebuffers(1, &maps->framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, maps->framebuffer);
}

nook_status nook_gpu_maps_create(nook_gpu *gpu, const depth_pass *pass, gpu_depth_maps *maps) {
    nook_status status = nook_gpu_draw_program(gpu, vertex_source, fragment_source, &maps->program);
    if (status == NOOK_OK) status = upload_triangles(gpu, pass, maps);
    if (status == NOOK_OK) status = create_texture(gpu, pass->sky, &maps->texture);
    if (status == NOOK_OK) set_state(&gpu->gl, maps);
    return status;
}

void nook_gpu_maps_release(nook_gpu *gpu, const gpu_depth_maps *maps) {
    const nook_gl *gl = &gpu->gl;
    gl->Disable(GL_BLEND);
    gl->BlendEquation(GL_FUNC_ADD);
    gl->DeleteFramebuffers(1, &maps->framebuffer);
    gl->DeleteTextures(1, &maps->texture);
    gl->DeleteVertexArrays(1, &maps->vertex_array);
    gl->DeleteBuffers(1, &maps->triangles);
    gl->DeleteProgram(maps->program);
}

static void set_view(const nook_gl *gl, const bake_view *view, bool upside_down) {
    const float way = upside_down ? -1 : 1;
    const float scales[3] = {2.0f / (float)view->width, 2 * way / (float)view->height,
                             1.0f / NOOK_MAX_DEPTH};
    float to_map[3][4];
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 4; i++) to_map[row][i] = view->to_map[row][i] * scales[row];
    to_map[0][3] -= 1;
    to_map[1][3] -= way;
    gl->UniformMatrix3x4fv(0, 1, GL_FALSE, to_map[0]);
    gl->Viewport(0, 0, view->width, view->height);
}

void nook_gpu_maps_draw(nook_gpu *gpu, const depth_pass *pass, const gpu_depth_maps *maps,
                        size_t first, size_t count) {
    const nook_gl *gl = &gpu->gl;
    gl->UseProgram(maps->program);
    for (size_t i = 0; i < count; i++) {
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, maps->texture, 0,
                                    (GLint)i);
        gl->ClearBufferfv(GL_COLOR, 0, (const float[4]){0});
        set_view(gl, &pass->sky->views[first + i], maps->upside_down);
        gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)(3 * pass->scene->triangle_count));
    }
}
