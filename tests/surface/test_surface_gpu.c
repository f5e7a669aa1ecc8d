// Surface Nets on the GPU, against the CPU.
#include <nook/gpu_surface.h>
#include <stdio.h>

#include "gpu/fixture.h"
#include "support/allocator.h"
#include "weld.h"

enum { HALO = 7, SIDE = 32 + 2 * HALO, COUNT = SIDE * SIDE * SIDE };

static nook_surfacer *cpu;
static nook_gpu_surfacer *gpu;
static float samples[COUNT];

static int start(void **state) {
    cpu = nook_surfacer_create(NULL);
    return nook_open_fixture(state) || nook_gpu_surfacer_create(nook_fixture.gpu, &gpu) != NOOK_OK;
}

static int stop(void **state) {
    nook_surfacer_destroy(cpu);
    nook_gpu_surfacer_destroy(gpu);
    return nook_close_fixture(state);
}

// Where the diagonals are about equally long, rounding may pick the other one.
static void assert_same_quad(const uint32_t *a, const uint32_t *b, size_t *turned) {
    const uint32_t ring[2][4] = {{a[0], a[1], a[2], a[5]}, {b[0], b[1], b[2], b[5]}};
    const int turn = b[0] == a[0] ? 0 : b[0] == a[1] ? 1 : 3;
    for (int i = 0; i < 4; i++) assert_int_equal(ring[1][i], ring[0][(i + turn) % 4]);
    assert_true(b[3] == b[0] && b[4] == b[2]);
    *turned += turn != 0;
}

static void assert_like_cpu(const nook_field *field, const nook_surface_options *options,
                            const nook_surface_mesh *mesh) {
    nook_surface_mesh expected;
    assert_ok(nook_mesh_field(cpu, field, options, &expected));
    assert_true(expected.triangle_count > 0);
    assert_int_equal(mesh->vertex_count, expected.vertex_count);
    assert_int_equal(mesh->triangle_count, expected.triangle_count);
    int worst = 0;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        const nook_surface_vertex a = expected.vertices[v], b = mesh->vertices[v];
        for (int k = 0; k < 3; k++)
            assert_true(abs(a.position[k] - b.position[k]) <= 1 &&
                        abs(a.normal[k] - b.normal[k]) <= 1);
        assert_int_equal(a.material, b.material);
        worst = abs(a.occlusion - b.occlusion) > worst ? abs(a.occlusion - b.occlusion) : worst;
    }
    size_t turned = 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i += 6)
        assert_same_quad(expected.indices + i, mesh->indices + i, &turned);
    printf("%zu vertices: AO within %d/255, %zu diagonals differ\n", mesh->vertex_count, worst,
           turned);
    assert_in_range(worst, 0, 1);
    assert_true(turned <= mesh->triangle_count / 200);
}

static void check_round_trip(const nook_field *field, const nook_surface_options *options) {
    nook_surface_mesh mesh;
    assert_ok(nook_gpu_mesh_field(gpu, field, options, &mesh));
    assert_like_cpu(field, options, &mesh);
}

static double ball_through_samples(double x, double y, double z) {
    return nook_ball(x, y, z, 16, 5);
}
static double checkerboard(double x, double y, double z) { return (int)(x + y + z) & 1 ? 1 : -3; }
static double white_noise(double x, double y, double z) { return nook_smooth_noise(8, 1, x, y, z); }

static void nook_test_the_gpu_gives_the_cpus_surface(void **state) {
    (void)state;
    static uint16_t materials[COUNT];
    for (int i = 0; i < COUNT; i++) materials[i] = (uint16_t)i;
    nook_shape_function *const shapes[] = {nook_shape_terrain,   nook_shape_cave,
                                           ball_through_samples, nook_shape_ball_on_plane,
                                           white_noise,          checkerboard};
    const nook_surface_options options[] = {{0},
                                            {.ao_range = 6, .ao_cones = 5},
                                            {0},
                                            {.ao_range = 1},
                                            {.no_ao = true},
                                            {.no_ao = true}};
    for (int i = 0; i < 6; i++) {
        const nook_field field = nook_field_with_materials(
            nook_sample_shape(shapes[i], (int[3]){0}, 32, HALO, samples), materials, 2);
        check_round_trip(&field, &options[i]);
    }
}

static void nook_test_fixed_point_and_odd_layouts_upload(void **state) {
    (void)state;
    static int16_t fixed[COUNT];
    const nook_field floats = nook_sample_shape(nook_shape_cave, (int[3]){0}, 32, HALO, samples);
    for (int i = 0; i < 2; i++) {
        nook_field field = nook_to_fixed_point(&floats, i ? NOOK_SAMPLE_INT8 : NOOK_SAMPLE_INT16,
                                               i ? 15 : 900, fixed);
        field.size[0] = 31, field.size[1] = 1 + 12 * i, field.size[2] = 20;
        const ptrdiff_t along_x = field.stride[0];
        field.stride[0] = field.stride[2], field.stride[2] = along_x;
        check_round_trip(&field, NULL);
    }
}

// A ball across eight chunks of 16, in a texture that keeps GL's default filters.
enum { CHUNKS = 8, SIZE = 16, VERTICES = 1400, QUADS = 1200, COMMAND_WORDS = 5 };

static struct {
    int origins[CHUNKS][3];
    nook_gpu_field field;
    nook_gpu_surface_buffers buffers;
} batch;

static double ball_across_chunks(double x, double y, double z) {
    return nook_ball(x, y, z, 16, 5.5);
}

static void upload_samples(GLint format) {
    nook_gl.BindTexture(GL_TEXTURE_3D, batch.field.samples);
    nook_gl.TexImage3D(GL_TEXTURE_3D, 0, format, SIDE, SIDE, SIDE, 0, GL_RED, GL_FLOAT, samples);
}

static void size_buffer(GLuint buffer, size_t bytes) {
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    nook_gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, NULL, GL_DYNAMIC_COPY);
}

static void read_buffer(GLuint buffer, size_t bytes, void *data) {
    nook_gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    nook_gl.GetBufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)bytes, data);
}

static int start_batch(void **state) {
    (void)state;
    nook_sample_shape(ball_across_chunks, (int[3]){0}, 32, HALO, samples);
    for (int i = 0; i < 3 * CHUNKS; i++)
        batch.origins[i / 3][i % 3] = HALO + SIZE * (i / 3 >> i % 3 & 1);
    batch.field = (nook_gpu_field){.size = {SIZE, SIZE, SIZE}, batch.origins[0], CHUNKS};
    nook_gl.GenTextures(1, &batch.field.samples);
    upload_samples(GL_R32F);
    GLuint names[3];
    nook_gl.GenBuffers(3, names);
    batch.buffers = (nook_gpu_surface_buffers){names[0], names[1], names[2]};
    size_buffer(names[0], VERTICES * sizeof(nook_surface_vertex));
    size_buffer(names[1], sizeof(uint32_t[QUADS][6]));
    size_buffer(names[2], sizeof(uint32_t[CHUNKS][COMMAND_WORDS]));
    return 0;
}

static nook_status mesh_batch(const nook_surface_options *options,
                              nook_gpu_surface_counts *counts) {
    const nook_status status = nook_gpu_mesh_texture(gpu, &batch.field, options, &batch.buffers);
    return status == NOOK_OK ? nook_gpu_surface_finish(gpu, counts) : status;
}

static void nook_test_s1_from_a_texture_into_buffers(void **state) {
    (void)state;
    static nook_surface_vertex vertices[VERTICES];
    static uint32_t indices[6 * QUADS], commands[CHUNKS][COMMAND_WORDS];
    nook_gpu_surface_counts counts = {0};
    assert_ok(mesh_batch(NULL, &counts));
    assert_int_equal(counts.triangles, 1164);
    read_buffer(batch.buffers.vertices, sizeof vertices, vertices);
    read_buffer(batch.buffers.indices, sizeof indices, indices);
    read_buffer(batch.buffers.commands, sizeof commands, commands);
    nook_weld weld = {0};
    for (uint32_t i = 0; i < CHUNKS; i++) {
        assert_true(commands[i][1] == 1 && commands[i][4] == i);
        nook_surface_mesh mesh = {vertices + commands[i][3], 0, indices + commands[i][2],
                                  commands[i][0] / 3, NULL};
        for (size_t k = 0; k < commands[i][0]; k++)
            if (mesh.indices[k] >= mesh.vertex_count) mesh.vertex_count = mesh.indices[k] + 1;
        counts.vertices -= mesh.vertex_count;
        nook_weld_add(&weld, &mesh, batch.origins[i]);
    }
    const nook_weld_report report = nook_weld_finish(&weld);
    assert_int_equal(counts.vertices, 0);
    assert_int_equal(report.vertices, 584);
    assert_int_equal(report.open_edges + report.crowded_edges + report.unlike_vertices, 0);
}

static void nook_test_full_buffers_are_reported_with_the_room_needed(void **state) {
    const GLuint *const buffers[] = {&batch.buffers.vertices, &batch.buffers.indices,
                                     &batch.buffers.commands};
    for (int i = 0; i < 3; i++) {
        start_batch(state);
        size_buffer(*buffers[i], sizeof(uint32_t[CHUNKS - 1][COMMAND_WORDS]));
        nook_gpu_surface_counts counts = {0};
        assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_BUFFER_SIZE);
        assert_int_equal(counts.triangles, 1164);
        uint32_t first_count;
        read_buffer(batch.buffers.commands, sizeof first_count, &first_count);
        assert_int_equal(first_count == 0, i < 2);
    }
}

static void nook_test_bad_samples_are_refused_by_name(void **state) {
    (void)state;
    nook_gpu_surface_counts counts;
    // The first is only where cones reach: above a chunk that ends at the top of the ball.
    const int heights[] = {24, 3};
    batch.field.chunk_count = 1;
    batch.origins[0][0] = batch.origins[0][2] = HALO + 8;
    for (int i = 0; i < 2; i++) {
        batch.origins[0][1] = HALO + (i ? 0 : 6);
        for (int k = 0; k < SIDE * SIDE; k++)
            samples[k % SIDE + SIDE * (HALO + heights[i] + SIDE * (k / SIDE))] = i ? INFINITY : NAN;
        upload_samples(GL_R32F);
        assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_NOT_FINITE);
        uint32_t index_count;
        read_buffer(batch.buffers.commands, sizeof index_count, &index_count);
        assert_int_equal(index_count, 0);
    }
}

static void nook_test_bad_calls_are_refused_by_name(void **state) {
    (void)state;
    nook_gpu_surface_counts counts;
    assert_int_equal(mesh_batch(&(nook_surface_options){.ao_range = HALO}, &counts),
                     NOOK_ERROR_HALO);
    assert_int_equal(mesh_batch(&(nook_surface_options){.ao_cones = 1}, &counts), NOOK_ERROR_VALUE);
    assert_int_equal(mesh_batch(&(nook_surface_options){.method = NOOK_SURFACE_CUBES}, &counts),
                     NOOK_ERROR_VALUE);
    assert_non_null(strstr(nook_gpu_message(nook_fixture.gpu), "only Surface Nets"));
    batch.origins[7][2] += 3;
    assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_HALO);
    batch.field.size[1] = 33;
    assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_VIEW_SIZE);
    batch.field.chunk_count = NOOK_GPU_MAX_FIELD_CHUNKS + 1;
    assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_LIMIT);
    batch.field.materials = batch.field.samples;
    assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_VALUE);
    batch.field.materials = 0;
    upload_samples(GL_R8); // It has no sign.
    assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_VALUE);
    nook_gl.DeleteBuffers(1, &batch.buffers.indices);
    assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_GL);
    batch.buffers.indices = 0;
    assert_int_equal(mesh_batch(NULL, &counts), NOOK_ERROR_ARGUMENT);
}

static void nook_test_every_allocation_may_fail(void **state) {
    (void)state;
    const nook_field field =
        nook_sample_shape(nook_shape_ball_on_plane, (int[3]){0}, 32, HALO, samples);
    nook_test_heap heap = {0};
    nook_gpu *device;
    nook_gpu_surfacer *surfacer;
    assert_ok(nook_gpu_create(nook_fixture.context.load,
                              &(nook_gpu_options){nook_test_allocator(&heap)}, &device));
    heap.fail_at = heap.calls + 1;
    assert_int_equal(nook_gpu_surfacer_create(device, &surfacer), NOOK_ERROR_MEMORY);
    assert_null(surfacer);
    assert_ok(nook_gpu_surfacer_create(device, &surfacer));
    // The surfacer keeps what it gets, so each call that gets one more fails one step later.
    nook_surface_mesh mesh;
    nook_status status = NOOK_ERROR_MEMORY;
    for (size_t allowed = 0; status != NOOK_OK; allowed = 1) {
        heap.fail_at = heap.calls + allowed + 1;
        status = nook_gpu_mesh_field(surfacer, &field, NULL, &mesh);
        assert_int_equal(status, heap.calls >= heap.fail_at ? NOOK_ERROR_MEMORY : NOOK_OK);
        assert_int_equal(mesh.triangle_count > 0, status == NOOK_OK);
    }
    assert_like_cpu(&field, NULL, &mesh);
    nook_gpu_surfacer_destroy(surfacer);
    nook_gpu_destroy(device);
    assert_int_equal(heap.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_the_gpu_gives_the_cpus_surface),
        cmocka_unit_test(nook_test_fixed_point_and_odd_layouts_upload),
        cmocka_unit_test(nook_test_every_allocation_may_fail),
        cmocka_unit_test_setup(nook_test_s1_from_a_texture_into_buffers, start_batch),
        cmocka_unit_test(nook_test_full_buffers_are_reported_with_the_room_needed),
        cmocka_unit_test_setup(nook_test_bad_samples_are_refused_by_name, start_batch),
        cmocka_unit_test_setup(nook_test_bad_calls_are_refused_by_name, start_batch)};
    return cmocka_run_group_tests(tests, start, stop);
}
