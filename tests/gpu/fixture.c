#include "fixture.h"

#include <stdio.h>

nook_gpu_fixture nook_fixture;

static void APIENTRY count_texels(GLenum target, GLint level, GLint x, GLint y, GLint z,
                                  GLsizei width, GLsizei height, GLsizei depth, GLenum format,
                                  GLenum type, const void *texels) {
    nook_fixture.texels_sent += (size_t)(width * height * depth);
    ((PFNGLTEXSUBIMAGE3DPROC)nook_fixture.context.load("glTexSubImage3D"))(
        target, level, x, y, z, width, height, depth, format, type, texels);
}

static void APIENTRY count_reads(GLenum target, GLintptr offset, GLsizeiptr size, void *data) {
    nook_fixture.reads++;
    nook_gl.GetBufferSubData(target, offset, size, data);
}

static nook_gl_function load_counting(const char *name) {
    if (!strcmp(name, "glGetBufferSubData")) return (nook_gl_function)count_reads;
    return strcmp(name, "glTexSubImage3D") ? nook_fixture.context.load(name)
                                           : (nook_gl_function)count_texels;
}

int nook_open_fixture(void **state) {
    (void)state;
    const char *problem = nook_gl_open(&nook_fixture.context);
    if (problem) return fprintf(stderr, "%s\n", problem), -1;
    nook_fixture.cpu = nook_mesher_create(NULL);
    if (nook_gpu_create(load_counting, NULL, &nook_fixture.gpu) != NOOK_OK) return -1;
    printf("On %s\n", nook_gpu_renderer(nook_fixture.gpu));
    return 0;
}

int nook_close_fixture(void **state) {
    (void)state;
    nook_mesher_destroy(nook_fixture.cpu);
    nook_gpu_destroy(nook_fixture.gpu);
    nook_gl_close(&nook_fixture.context);
    return 0;
}

nook_gpu_mesher *nook_fixture_mesher(nook_gpu_mesher_options options) {
    nook_gpu_mesher *mesher;
    const nook_status status = nook_gpu_mesher_create(nook_fixture.gpu, &options, &mesher);
    assert_string_equal(nook_gpu_message(nook_fixture.gpu), "");
    assert_ok(status);
    return mesher;
}

// The GPU lists no models, so the check gets the CPU's.
static void add_models(const nook_mesh *from, nook_mesh *to) {
    to->models = from->models;
    to->model_count = from->model_count;
    if (!from->model_count) return;
    memcpy(to->min, from->min, sizeof to->min);
    memcpy(to->max, from->max, sizeof to->max);
}

nook_quad_counts nook_check_gpu_mesh(nook_gpu_mesher *mesher, nook_gpu_mesher_options options,
                                     nook_chunk_key key, const nook_cells *volume,
                                     const nook_view *view) {
    const nook_mesh_options same = {.blocks = options.blocks,
                                    .format = NOOK_FORMAT_RECORDS,
                                    .ao = options.ao,
                                    .merge = options.merge,
                                    .lighting = options.lighting};
    nook_mesh gpu, cpu;
    assert_ok(nook_gpu_read_mesh(mesher, key, &gpu));
    assert_ok(nook_mesh_chunk(nook_fixture.cpu, view, &same, &cpu));
    add_models(&cpu, &gpu);
    nook_check_mesh(volume, &same, &gpu);
    return (nook_quad_counts){gpu.quad_count, cpu.quad_count};
}

void nook_clear_cells(nook_cells *volume) {
    memset(volume, 0, sizeof *volume);
    volume->size[0] = volume->size[1] = volume->size[2] = NOOK_CHUNK_SIZE;
}
