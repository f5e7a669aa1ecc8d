// What nook::gpu does with no context, an old one, GL errors, bad input and no memory.
#include <nook/gpu_surface.h>
#include <pthread.h>

#include "fixture.h"
#include "host/gl_program.h"
#include "support/allocator.h"

static const nook_chunk_key key;
static uint16_t ids[34 * 34 * 34] = {[34 * 34 + 34 + 1] = 1};

static const char *version, *replaced_name;
static nook_gl_function replacement;

static nook_gl_function load_altered(const char *name) {
    return strcmp(name, replaced_name) ? nook_fixture.context.load(name) : replacement;
}

// Makes a device whose GL has `function` in place of one of its own.
static nook_status create_with(const char *name, nook_gl_function function, nook_gpu **gpu) {
    replaced_name = name;
    replacement = function;
    return nook_gpu_create(load_altered, NULL, gpu);
}

static const GLubyte *APIENTRY get_version(GLenum name) {
    return name == GL_VERSION ? (const GLubyte *)version : nook_gl.GetString(name);
}

static void assert_six_quads(nook_gpu_mesher *mesher) {
    const nook_view view = nook_view_padded_u16(ids);
    nook_mesh mesh;
    assert_ok(nook_gpu_upload(mesher, key, &view));
    assert_ok(nook_gpu_read_mesh(mesher, key, &mesh));
    assert_int_equal(mesh.quad_count, 6);
}

static void test_only_desktop_gl_from_4_3_will_do(void **state) {
    (void)state;
    const char *versions[] = {"3.3.0 NVIDIA", "4.1 Metal", "4.2", "OpenGL ES 3.2", "4.3", "5.0"};
    nook_gpu *gpu;
    for (int i = 0; i < 6; i++) {
        version = versions[i];
        assert_int_equal(create_with("glGetString", (nook_gl_function)get_version, &gpu),
                         i < 4 ? NOOK_ERROR_GL_VERSION : NOOK_OK);
        assert_int_equal(gpu == NULL, i < 4);
        nook_gpu_destroy(gpu);
    }
    assert_int_equal(create_with("glDispatchCompute", NULL, &gpu), NOOK_ERROR_GL_VERSION);
    assert_int_equal(create_with("glGetString", NULL, &gpu), NOOK_ERROR_GL_CONTEXT);
}

// Returns the mesher if every call names the cause.
static void *call_without_a_context(void *mesher) {
    const nook_view view = nook_view_padded_u16(ids);
    nook_gpu *gpu;
    nook_gpu_mesher *other;
    nook_mesh mesh;
    size_t quads;
    const nook_status statuses[] = {nook_gpu_create(nook_fixture.context.load, NULL, &gpu),
                                    nook_gpu_mesher_create(nook_fixture.gpu, NULL, &other),
                                    nook_gpu_upload(mesher, key, &view),
                                    nook_gpu_unload(mesher, key),
                                    nook_gpu_mesh(mesher),
                                    nook_gpu_mesh_all(mesher),
                                    nook_gpu_finish(mesher, &quads),
                                    nook_gpu_reserve(mesher, 10),
                                    nook_gpu_read_mesh(mesher, key, &mesh)};
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; i++)
        if (statuses[i] != NOOK_ERROR_GL_CONTEXT) return NULL;
    return mesher;
}

static void test_a_thread_with_no_context_is_told_so(void **state) {
    (void)state;
    nook_gpu_mesher *mesher = nook_fixture_mesher((nook_gpu_mesher_options){.chunk_capacity = 1});
    pthread_t thread;
    void *result;
    assert_int_equal(pthread_create(&thread, NULL, call_without_a_context, mesher), 0);
    pthread_join(thread, &result);
    assert_non_null(result);
    assert_six_quads(mesher);
    nook_gpu_mesher_destroy(mesher);
}

static void test_gl_errors_are_named_and_lose_no_work(void **state) {
    (void)state;
    nook_gpu_mesher *mesher = nook_fixture_mesher((nook_gpu_mesher_options){.chunk_capacity = 1});
    const nook_view view = nook_view_padded_u16(ids);
    assert_ok(nook_gpu_upload(mesher, key, &view));

    // A buffer that the caller has left mapped cannot be written.
    nook_gl_loader *load = nook_fixture.context.load;
    nook_gl.BindBuffer(GL_COPY_READ_BUFFER, nook_gpu_mesher_buffers(mesher).slot_table);
    ((PFNGLMAPBUFFERPROC)load("glMapBuffer"))(GL_COPY_READ_BUFFER, GL_READ_ONLY);
    assert_int_equal(nook_gpu_mesh(mesher), NOOK_ERROR_GL);
    assert_string_equal(nook_gpu_message(nook_fixture.gpu), "GL_INVALID_OPERATION");
    ((PFNGLUNMAPBUFFERPROC)load("glUnmapBuffer"))(GL_COPY_READ_BUFFER);
    assert_six_quads(mesher);
    nook_gpu_mesher_destroy(mesher);
}

static void APIENTRY give_bad_source(GLuint shader, GLsizei count, const GLchar *const *strings,
                                     const GLint *lengths) {
    (void)count, (void)strings, (void)lengths;
    nook_gl.ShaderSource(shader, 1, (const char *[]){"#version 430\n#error no good\n"}, NULL);
}

static void test_a_shader_that_fails_gives_its_log(void **state) {
    (void)state;
    nook_gpu *gpu;
    nook_gpu_mesher *mesher;
    const nook_gpu_mesher_options options = {.chunk_capacity = 1};
    assert_ok(create_with("glShaderSource", (nook_gl_function)give_bad_source, &gpu));
    assert_int_equal(nook_gpu_mesher_create(gpu, &options, &mesher), NOOK_ERROR_GL);
    assert_null(mesher);
    assert_non_null(strstr(nook_gpu_message(gpu), "no good"));
    nook_gpu_destroy(gpu);
}

static void test_the_callers_pixel_state_does_no_harm(void **state) {
    (void)state;
    nook_gpu_mesher *mesher = nook_fixture_mesher((nook_gpu_mesher_options){.chunk_capacity = 1});
    GLuint buffer;
    nook_gl.GenBuffers(1, &buffer);
    nook_gl.BindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    nook_gl.PixelStorei(GL_UNPACK_SKIP_IMAGES, 1000);
    nook_gl.PixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    assert_six_quads(mesher);
    nook_gl.DeleteBuffers(1, &buffer);
    nook_gpu_mesher_destroy(mesher);
}

static void test_bad_options_are_refused(void **state) {
    (void)state;
    const struct {
        nook_gpu_mesher_options options;
        nook_status status;
    } cases[] = {{{.ao = NOOK_AO_ATLAS}, NOOK_ERROR_VALUE},
                 {{.ao = NOOK_AO_SHADER}, NOOK_ERROR_VALUE},
                 {{.ao = NOOK_AO_KERNEL5_ATLAS}, NOOK_ERROR_VALUE},
                 {{.merge = (nook_merge)3}, NOOK_ERROR_VALUE},
                 {{.lighting = (nook_lighting)3}, NOOK_ERROR_VALUE},
                 {{.chunk_capacity = NOOK_GPU_MAX_CHUNKS + 1}, NOOK_ERROR_LIMIT},
                 {{.quad_capacity = SIZE_MAX}, NOOK_ERROR_LIMIT},
                 {{.quad_capacity = NOOK_GPU_MAX_QUADS}, NOOK_ERROR_LIMIT}};
    nook_gpu_mesher *mesher;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(nook_gpu_mesher_create(nook_fixture.gpu, &cases[i].options, &mesher),
                         cases[i].status);
        assert_null(mesher);
    }
    assert_int_equal(nook_gpu_mesher_create(NULL, NULL, &mesher), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_gpu_mesh(NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_gpu_slot(NULL, key), -1);
}

static void test_bad_chunks_are_refused_and_change_nothing(void **state) {
    (void)state;
    nook_block_table *table;
    assert_ok(nook_block_table_create((nook_block[2]){{.emission = 0}}, 2, NULL, &table));
    nook_gpu_mesher *mesher =
        nook_fixture_mesher((nook_gpu_mesher_options){table, .chunk_capacity = 1});
    assert_six_quads(mesher);
    const uint32_t huge_ids[] = {0x10000, 0x10001};
    for (int i = 0; i < 2; i++) {
        const nook_view view = nook_view_dense(&huge_ids[i], NULL, 4, 1, NULL);
        assert_int_equal(nook_gpu_upload(mesher, key, &view), NOOK_ERROR_BLOCK_ID);
    }
    const nook_view view = nook_view_padded_u16(ids), no_size = {.ids = ids, .id_bytes = 2};
    assert_int_equal(nook_gpu_upload(mesher, key, &no_size), NOOK_ERROR_VIEW_SIZE);
    assert_int_equal(nook_gpu_upload(mesher, key, NULL), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_gpu_upload(mesher, (nook_chunk_key){0, INT32_MIN, 0}, &view),
                     NOOK_ERROR_COORDINATE_RANGE);
    assert_int_equal(nook_gpu_reserve(mesher, 0), NOOK_ERROR_VALUE);
    assert_int_equal(nook_gpu_reserve(mesher, SIZE_MAX), NOOK_ERROR_LIMIT);
    size_t quads;
    assert_ok(nook_gpu_finish(mesher, &quads));
    assert_int_equal(quads, 6);
    nook_gpu_mesher_destroy(mesher);
    nook_block_table_destroy(table);

    const nook_gpu_mesher_options needy[] = {
        {.ao = NOOK_AO_KERNEL3, .chunk_capacity = 1},
        {.lighting = NOOK_LIGHTING_SMOOTH, .chunk_capacity = 1}};
    for (int i = 0; i < 2; i++) {
        mesher = nook_fixture_mesher(needy[i]);
        assert_int_equal(nook_gpu_upload(mesher, key, &view),
                         i ? NOOK_ERROR_NO_LIGHT : NOOK_ERROR_HALO);
        nook_gpu_mesher_destroy(mesher);
    }
}

static void test_every_allocation_may_fail(void **state) {
    (void)state;
    nook_block_table *table;
    assert_ok(nook_block_table_create((nook_block[2]){{.emission = 0}}, 2, NULL, &table));
    const nook_gpu_mesher_options options = {table, .chunk_capacity = 1};
    const nook_view view = nook_view_padded_u16(ids);
    nook_status status = NOOK_ERROR_MEMORY;
    for (size_t fail_at = 1; status != NOOK_OK; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        nook_gpu *gpu;
        nook_gpu_mesher *mesher = NULL;
        nook_mesh mesh;
        status = nook_gpu_create(nook_fixture.context.load,
                                 &(nook_gpu_options){nook_test_allocator(&heap)}, &gpu);
        if (status == NOOK_OK) status = nook_gpu_mesher_create(gpu, &options, &mesher);
        if (status == NOOK_OK) status = nook_gpu_upload(mesher, key, &view);
        if (status == NOOK_OK) status = nook_gpu_read_mesh(mesher, key, &mesh);
        assert_int_equal(status, heap.calls >= fail_at ? NOOK_ERROR_MEMORY : NOOK_OK);
        if (mesher) assert_six_quads(mesher);
        nook_gpu_mesher_destroy(mesher);
        nook_gpu_destroy(gpu);
        assert_int_equal(heap.bytes, 0);
    }
    nook_block_table_destroy(table);
}

// Makes a call while an error of the engine's is pending.
#define assert_ok_after_error(call) assert_ok((nook_gl.Enable(0), call))

static void test_the_engines_pending_error_fails_no_call(void **state) {
    (void)state;
    const nook_view view = nook_view_padded_u16(ids);
    nook_gpu *gpu;
    nook_gpu_mesher *mesher;
    nook_mesh mesh;
    size_t quads;
    assert_ok_after_error(nook_gpu_create(nook_fixture.context.load, NULL, &gpu));
    assert_ok_after_error(
        nook_gpu_mesher_create(gpu, &(nook_gpu_mesher_options){.chunk_capacity = 1}, &mesher));
    assert_ok_after_error(nook_gpu_upload(mesher, key, &view));
    assert_ok_after_error(nook_gpu_mesh(mesher));
    assert_ok_after_error(nook_gpu_mesh_all(mesher));
    assert_ok_after_error(nook_gpu_reserve(mesher, 10));
    assert_ok_after_error(nook_gpu_finish(mesher, &quads));
    assert_ok_after_error(nook_gpu_read_mesh(mesher, key, &mesh));
    assert_true(quads == 6 && mesh.quad_count == 6);
    assert_ok_after_error(nook_gpu_unload(mesher, key));
    nook_gpu_mesher_destroy(mesher);

    enum { SIDE = 1 + 2 * NOOK_SURFACE_HALO, MIDDLE = SIDE * SIDE * SIDE / 2 };
    static float samples[SIDE * SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) samples[i] = i == MIDDLE ? -1 : 1;
    const nook_field field = {.samples = samples + MIDDLE,
                              .size = {1, 1, 1},
                              .halo = NOOK_SURFACE_HALO,
                              .stride = {4, 4 * SIDE, 4 * SIDE * SIDE}};
    nook_gpu_surfacer *surfacer;
    nook_surface_mesh surface;
    nook_gpu_surface_counts counts;
    assert_ok_after_error(nook_gpu_surfacer_create(gpu, &surfacer));
    assert_ok_after_error(nook_gpu_mesh_field(surfacer, &field, NULL, &surface));
    assert_ok_after_error(nook_gpu_surface_finish(surfacer, &counts));
    assert_true(surface.triangle_count == 6 && counts.triangles == 6);

    GLuint texture, buffers[3];
    nook_gl.GenTextures(1, &texture);
    nook_gl.BindTexture(GL_TEXTURE_3D, texture);
    nook_gl.TexImage3D(GL_TEXTURE_3D, 0, GL_R32F, SIDE, SIDE, SIDE, 0, GL_RED, GL_FLOAT, samples);
    for (int i = 0; i < 3; i++) nook_gl_buffer(&buffers[i], GL_ARRAY_BUFFER, NULL, 1024);
    const nook_gpu_field uploaded = {
        texture, 0, {1, 1, 1}, (int[]){SIDE / 2, SIDE / 2, SIDE / 2}, 1};
    assert_ok_after_error(
        nook_gpu_mesh_texture(surfacer, &uploaded, NULL,
                              &(nook_gpu_surface_buffers){buffers[0], buffers[1], buffers[2]}));
    nook_gpu_surfacer_destroy(surfacer);
    nook_gpu_destroy(gpu);
}

// Lone voxels, which make 24,576 quads.
static nook_view crowded_view(void) {
    static uint16_t crowd[NOOK_CHUNK_CELLS];
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) crowd[i] = !(i & 0x421);
    return nook_view_dense(crowd, NULL, 2, 32, NULL);
}

static void APIENTRY get_small_limit(GLenum name, GLint64 *value) {
    assert_int_equal(name, GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
    *value = 2 << 20; // Room for the block table, and for ten crowded chunks.
}

static void test_quads_past_the_gpus_limit_fail_meshing(void **state) {
    (void)state;
    nook_gpu *gpu;
    nook_gpu_mesher *mesher;
    assert_ok(create_with("glGetInteger64v", (nook_gl_function)get_small_limit, &gpu));
    assert_ok(
        nook_gpu_mesher_create(gpu, &(nook_gpu_mesher_options){.chunk_capacity = 11}, &mesher));
    const nook_view view = crowded_view();
    for (int x = 0; x < 11; x++) {
        assert_ok(nook_gpu_upload(mesher, (nook_chunk_key){x, 0, 0}, &view));
        assert_int_equal(nook_gpu_mesh(mesher), x < 10 ? NOOK_OK : NOOK_ERROR_BUFFER_SIZE);
    }
    assert_int_equal(nook_gpu_mesh(mesher), NOOK_ERROR_BUFFER_SIZE);
    assert_six_quads(mesher); // In place of the first.
    assert_ok(nook_gpu_mesh(mesher));
    nook_gpu_mesher_destroy(mesher);
    nook_gpu_destroy(gpu);
}

static bool buffers_fail;

static void APIENTRY give_data_or_fail(GLenum target, GLsizeiptr size, const void *data,
                                       GLenum usage) {
    nook_gl.BufferData(target, buffers_fail ? 0 : size, data, usage);
    if (buffers_fail) nook_gl.Enable(0);
}

static void test_growth_that_fails_keeps_the_old_quads(void **state) {
    (void)state;
    nook_gpu *gpu;
    nook_gpu_mesher *mesher;
    assert_ok(create_with("glBufferData", (nook_gl_function)give_data_or_fail, &gpu));
    assert_ok(
        nook_gpu_mesher_create(gpu, &(nook_gpu_mesher_options){.chunk_capacity = 2}, &mesher));
    assert_six_quads(mesher);
    const nook_view view = crowded_view();
    assert_ok(nook_gpu_upload(mesher, (nook_chunk_key){1, 0, 0}, &view));
    buffers_fail = true;
    assert_int_equal(nook_gpu_mesh(mesher), NOOK_ERROR_GL);
    buffers_fail = false;
    uint64_t record = 0;
    nook_gl.BindBuffer(GL_COPY_READ_BUFFER, nook_gpu_mesher_buffers(mesher).records);
    nook_gl.GetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof record, &record);
    assert_int_equal(nook_quad_unpack(record).texture, 1);
    size_t quads;
    assert_ok(nook_gpu_finish(mesher, &quads));
    assert_int_equal(quads, 6 + 24576);
    nook_gpu_mesher_destroy(mesher);
    nook_gpu_destroy(gpu);
}

static void test_colour_is_refused_by_name(void **state) {
    (void)state;
    static uint16_t light[34 * 34 * 34];
    for (int i = 0; i < 34 * 34 * 34; i++) light[i] = 0x3920;
    const nook_view lit = nook_view_with_colored_light(nook_view_padded_u16(ids), light);
    nook_view painted = lit;
    painted.colors = &(uint32_t){0xff0000ff};
    for (int white = 0; white < 2; white++) {
        nook_gpu_mesher *mesher = nook_fixture_mesher(
            (nook_gpu_mesher_options){.lighting = NOOK_LIGHTING_FLAT, .white_lamps = white});
        assert_int_equal(nook_gpu_upload(mesher, key, &painted), NOOK_ERROR_NO_COLOR);
        assert_non_null(strstr(nook_gpu_message(nook_fixture.gpu), "cell colours"));
        assert_int_equal(nook_gpu_upload(mesher, key, &lit), white ? NOOK_OK : NOOK_ERROR_NO_COLOR);
        nook_mesh mesh;
        assert_ok(nook_gpu_read_mesh(mesher, key, &mesh));
        assert_true(white ? mesh.light[0].emissive == 9 * 17 : mesh.quad_count == 0);
        nook_gpu_mesher_destroy(mesher);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_desktop_gl_from_4_3_will_do),
        cmocka_unit_test(test_a_thread_with_no_context_is_told_so),
        cmocka_unit_test(test_gl_errors_are_named_and_lose_no_work),
        cmocka_unit_test(test_a_shader_that_fails_gives_its_log),
        cmocka_unit_test(test_the_callers_pixel_state_does_no_harm),
        cmocka_unit_test(test_bad_options_are_refused),
        cmocka_unit_test(test_bad_chunks_are_refused_and_change_nothing),
        cmocka_unit_test(test_colour_is_refused_by_name),
        cmocka_unit_test(test_every_allocation_may_fail),
        cmocka_unit_test(test_the_engines_pending_error_fails_no_call),
        cmocka_unit_test(test_quads_past_the_gpus_limit_fail_meshing),
        cmocka_unit_test(test_growth_that_fails_keeps_the_old_quads),
    };
    return cmocka_run_group_tests(tests, nook_open_fixture, nook_close_fixture);
}
