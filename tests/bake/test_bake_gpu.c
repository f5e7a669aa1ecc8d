// The known scenes on the GPU, and what is the GPU baker's own.
#include <nook/gpu_bake.h>
#include <stdio.h>

#include "cases.h"
#include "host/gl.h"
#include "host/gl_context.h"
#include "host/gl_program.h"

static nook_gl_context context;
static nook_gpu *gpu;

static nook_status bake_map(const nook_bake_mesh *mesh, const nook_bake_options *options,
                            void *values, size_t size, nook_bake_report *report) {
    return nook_gpu_bake_map(gpu, mesh, options, values, size, report);
}

static nook_status bake_vertices(const nook_bake_mesh *mesh, const nook_bake_options *options,
                                 void *values, size_t size, nook_bake_report *report) {
    return nook_gpu_bake_vertices(gpu, mesh, options, values, size, report);
}

// Its samples take two buffers, as the floor's planks are too narrow for patches.
static void nook_test_a_large_map_matches_the_cpu(void **state) {
    (void)state;
    enum { SIDE = 520, PLANKS = SIDE / 2 };
    static uint8_t ours[SIDE * SIDE], theirs[SIDE * SIDE];
    static float positions[6 * PLANKS][3], uvs[6 * PLANKS][2];
    const shape scene = nook_cluttered_floor(5, 20);
    for (int i = 0; i < 6 * PLANKS; i++) {
        const int plank = i / 6;
        uvs[i][0] = ((float)plank + scene.uvs[i % 6][0]) / PLANKS;
        uvs[i][1] = scene.uvs[i % 6][1];
        positions[i][0] = 2 * uvs[i][0] - 1;
        positions[i][2] = 2 * uvs[i][1] - 1;
    }
    const nook_bake_mesh mesh = {positions[0], .uvs = uvs[0], .vertex_count = 6 * PLANKS,
                                 .triangle_count = 2 * PLANKS};
    const nook_bake_mesh clutter = nook_mesh_of(&scene);
    const nook_bake_options options = {
        .width = SIDE, .directions = 16, .occluders = &clutter, .occluder_count = 1};
    assert_ok(bake_map(&mesh, &options, ours, sizeof ours, NULL));
    assert_ok(nook_bake_map(&mesh, &options, theirs, sizeof theirs, NULL));
    size_t differing = 0;
    for (size_t i = 0; i < sizeof ours; i++) differing += abs(ours[i] - theirs[i]) > 1;
    assert_true(differing < sizeof ours / 500);
}

static void nook_test_the_callers_state_does_not_matter(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(5, 20);
    const nook_bake_options options = {.directions = 32};
    const small_map before = nook_bake_shape(&scene, options);
    nook_gl.Enable(GL_CULL_FACE);
    nook_gl.Enable(GL_SCISSOR_TEST);
    nook_gl.Enable(GL_DEPTH_TEST);
    nook_gl.Enable(GL_RASTERIZER_DISCARD);
    nook_gl.PolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    GLint minor;
    nook_gl.GetIntegerv(GL_MINOR_VERSION, &minor);
    if (minor >= 5)
        ((PFNGLCLIPCONTROLPROC)context.load("glClipControl"))(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    const small_map after = nook_bake_shape(&scene, options);
    size_t differing = 0;
    for (int y = 0; y < NOOK_SIDE; y++)
        for (int x = 0; x < NOOK_SIDE; x++) differing += before.at[y][x] != after.at[y][x];
    assert_true(differing < 20);
}

static bool stop_midway(void *user, double done) {
    (void)user;
    return done < 0.3;
}

static void nook_test_errors_are_named_and_write_nothing(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(5, 20);
    const nook_bake_mesh mesh = nook_mesh_of(&scene);
    const nook_bake_options options = {
        .width = 1, .directions = 128, .progress.report = stop_midway};
    uint8_t texel = 7;
    assert_int_equal(nook_gpu_bake_map(NULL, &mesh, &options, &texel, 1, NULL),
                     NOOK_ERROR_ARGUMENT);
    assert_int_equal(bake_map(&mesh, &options, &texel, 1, NULL), NOOK_ERROR_CANCELLED);
    assert_int_equal(texel, 7);
    nook_gl.Enable(GL_TRIANGLES); // The engine's error is not the baker's.
    assert_ok(bake_map(&mesh, &(nook_bake_options){.width = 1, .directions = 2}, &texel, 1, NULL));
}

#define GL(name, NAME) ((PFNGL##NAME##PROC)context.load("gl" #name))

// What the engine can see of its own state.
typedef struct state_list {
    GLint values[64][4];
} state_list;

static state_list list_state(void) {
    static const GLenum names[] = {GL_CURRENT_PROGRAM,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_VERTEX_ARRAY_BINDING,
                                   GL_ARRAY_BUFFER_BINDING,
                                   GL_SHADER_STORAGE_BUFFER_BINDING,
                                   GL_ACTIVE_TEXTURE,
                                   GL_VIEWPORT,
                                   GL_BLEND,
                                   GL_BLEND_EQUATION_RGB,
                                   GL_BLEND_EQUATION_ALPHA,
                                   GL_COLOR_WRITEMASK,
                                   GL_POLYGON_MODE,
                                   GL_SCISSOR_TEST,
                                   GL_CULL_FACE,
                                   GL_DITHER,
                                   GL_RASTERIZER_DISCARD,
                                   GL_COLOR_LOGIC_OP,
                                   GL_CLIP_DISTANCE3,
                                   GL_TRANSFORM_FEEDBACK_PAUSED};
    state_list list = {{{0}}};
    GLint(*next)[4] = list.values, unit;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        nook_gl.GetIntegerv(names[i], *next++);
    for (GLuint i = 0; i < 2; i++) {
        nook_gl.GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, i, *next++);
        nook_gl.GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, *next++);
    }
    nook_gl.GetIntegerv(GL_ACTIVE_TEXTURE, &unit);
    nook_gl.ActiveTexture(GL_TEXTURE0);
    nook_gl.GetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, *next++);
    nook_gl.GetIntegerv(GL_SAMPLER_BINDING, *next);
    nook_gl.ActiveTexture((GLenum)unit);
    return list;
}

typedef struct engine {
    GLuint framebuffer, pixels, program, vertex_array, buffer, texture, sampler;
    state_list left; // By its last frame.
    int frames;
    bool capturing;
} engine;

static engine start_engine(void) {
    engine made = {.program = nook_gl_program("model", NULL)};
    GL(TransformFeedbackVaryings, TRANSFORMFEEDBACKVARYINGS)
    (made.program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    nook_gl.LinkProgram(made.program);
    nook_gl.GenRenderbuffers(1, &made.pixels);
    nook_gl.BindRenderbuffer(GL_RENDERBUFFER, made.pixels);
    nook_gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, GL_RGBA8, 8, 8);
    nook_gl.GenFramebuffers(1, &made.framebuffer);
    nook_gl.BindFramebuffer(GL_FRAMEBUFFER, made.framebuffer);
    nook_gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                    made.pixels);
    nook_gl.GenVertexArrays(1, &made.vertex_array);
    nook_gl.GenTextures(1, &made.texture);
    nook_gl.GenSamplers(1, &made.sampler);
    nook_gl_buffer(&made.buffer, GL_ARRAY_BUFFER, NULL, 4096);
    nook_gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, made.buffer);
    nook_gl.ClearBufferfv(GL_COLOR, 0, (float[4]){0});
    assert_int_equal(nook_gl.GetError(), GL_NO_ERROR);
    made.left = list_state();
    return made;
}

static void assert_as_left(const engine *game) {
    const state_list now = list_state();
    assert_memory_equal(&now, &game->left, sizeof now);
    uint8_t pixels[8 * 8][4];
    nook_gl.ReadPixels(0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (int i = 0; i < 8 * 8; i++)
        assert_memory_equal(pixels[i], ((uint8_t[4]){(uint8_t)game->frames}), 4);
}

// Paints the frame's number without binding a framebuffer, and leaves a mess that differs each
// time.
static bool draw_frame(void *user, double done) {
    (void)done;
    engine *game = user;
    assert_as_left(game);
    const GLenum spoilers[] = {GL_SCISSOR_TEST,   GL_RASTERIZER_DISCARD, GL_CULL_FACE,
                               GL_COLOR_LOGIC_OP, GL_CLIP_DISTANCE3,     GL_BLEND};
    for (int i = 0; i < 6; i++) nook_gl.Disable(spoilers[i]);
    nook_gl.ColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    nook_gl.ClearBufferfv(GL_COLOR, 0, (float[4]){(float)++game->frames / 255});
    if (game->capturing) GL(EndTransformFeedback, ENDTRANSFORMFEEDBACK)();

    const bool odd = game->frames % 2;
    for (int i = 0; i < 6; i++)
        if (i % 2 == odd) nook_gl.Enable(spoilers[i]);
    nook_gl.Scissor(0, 0, 1, 1);
    nook_gl.Viewport(1, 2, 3, game->frames);
    nook_gl.ColorMaski(0, odd, !odd, GL_TRUE, GL_FALSE);
    nook_gl.BlendEquationSeparatei(0, GL_MIN, GL_FUNC_SUBTRACT);
    nook_gl.PolygonMode(GL_FRONT_AND_BACK, odd ? GL_LINE : GL_POINT);
    nook_gl.UseProgram(game->program);
    nook_gl.BindVertexArray(game->vertex_array);
    nook_gl.BindBufferRange(GL_SHADER_STORAGE_BUFFER, odd, game->buffer, 1024, 1024);
    nook_gl.BindBufferBase(GL_SHADER_STORAGE_BUFFER, !odd, game->buffer);
    nook_gl_texture(&game->texture, 0, GL_TEXTURE_2D_ARRAY, 0);
    nook_gl.BindSampler(0, game->sampler);
    nook_gl.ActiveTexture(GL_TEXTURE3);
    game->capturing = game->frames % 3 == 0;
    if (game->capturing) GL(BeginTransformFeedback, BEGINTRANSFORMFEEDBACK)(GL_POINTS);
    game->left = list_state();
    nook_gl.Enable(GL_TRIANGLES); // An error, which stays pending.
    return true;
}

static void nook_test_a_callback_that_draws_spoils_nothing(void **state) {
    (void)state;
    const shape scene = nook_cluttered_floor(5, 20);
    nook_bake_options options = {.directions = 400};
    const small_map alone = nook_bake_shape(&scene, options);
    engine game = start_engine();
    options.progress = (nook_progress){draw_frame, &game};
    const small_map together = nook_bake_shape(&scene, options);
    assert_true(game.frames > 8);
    assert_as_left(&game);
    assert_memory_equal(&alone, &together, sizeof alone);
    if (game.capturing) GL(EndTransformFeedback, ENDTRANSFORMFEEDBACK)();
}

int main(void) {
    const char *problem = nook_gl_open(&context);
    if (problem || nook_gpu_create(context.load, NULL, &gpu) != NOOK_OK)
        return fprintf(stderr, "%s\n", problem ? problem : "OpenGL 4.3 is needed"), 1;
    printf("On %s\n", context.renderer);
    nook_device_bake_map = bake_map;
    nook_device_bake_vertices = bake_vertices;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_a_large_map_matches_the_cpu),
        cmocka_unit_test(nook_test_errors_are_named_and_write_nothing),
        cmocka_unit_test(nook_test_a_callback_that_draws_spoils_nothing),
        cmocka_unit_test(nook_test_the_callers_state_does_not_matter),
    };
    int failed = nook_run_shade_cases() + nook_run_map_cases() + nook_run_model_cases();
    failed += cmocka_run_group_tests(tests, NULL, NULL);
    nook_gpu_destroy(gpu);
    nook_gl_close(&context);
    return failed;
}
