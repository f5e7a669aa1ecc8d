// Any field, in any layout, gives well-formed vertices and the same bytes on every instruction set.
// One with air all around gives a closed surface, and one made from blocks keeps them inside.
#include "fuzz.h"
#include "support/random.h"
#include "surface/weld.h"

// The first is the portable one. They are kept between inputs, so that stale memory would show.
static nook_surfacer *surfacers[NOOK_SIMD_COUNT];

static nook_surface_options take_options(fuzz_input *input) {
    nook_surface_options options = {.method = (nook_surface_method)take(input, 2)};
    options.no_ao = take_chance(input, 4);
    options.ao_range = take_chance(input, 8) ? take_any_float(input) : (float)take(input, 24) / 4;
    if (take_chance(input, 16)) options.ao_range = (float)take(input, NOOK_MAX_AO_RANGE + 2);
    options.ao_cones = take(input, 2) ? take(input, NOOK_MAX_AO_CONES + 2) : 0;
    return options;
}

// Picks the order of the axes, their directions and any gaps. Returns memory with no byte to spare.
static char *lay_out(fuzz_input *input, const int size[3], int halo, int bytes, ptrdiff_t stride[3],
                     char **origin) {
    const int first = take(input, 3), turn = 1 + take(input, 2);
    ptrdiff_t step = bytes + (take_chance(input, 4) ? take(input, 5) : 0), offset = 0, end = bytes;
    for (int i = 0; i < 3; i++) {
        const int axis = (first + i * turn) % 3, count = size[axis] + 2 * halo;
        const bool backwards = take_chance(input, 8);
        stride[axis] = backwards ? -step : step;
        offset += step * (backwards ? count - 1 - halo : halo);
        end += step * (count - 1);
        step *= count;
    }
    char *memory = memset(exact_memory((size_t)end), take(input, 256), (size_t)end);
    *origin = memory + offset;
    return memory;
}

// Fills a field from a few values, in cubes of some size. Returns whether all were finite.
static bool fill_field(fuzz_input *input, const nook_field *field, char *origin, bool boxed) {
    float values[16];
    const int count = 2 + take(input, 15), shift = take(input, 4), halo = field->halo;
    const bool floats = field->type == NOOK_SAMPLE_FLOAT, wild = floats && take_chance(input, 2);
    const int span = field->type == NOOK_SAMPLE_INT8 ? 256 : 65536, bytes = (int)field->type;
    bool finite = true;
    for (int i = 0; i < count; i++) {
        values[i] = wild ? take_any_float(input) : (float)take(input, span) - (float)span / 2;
        finite &= (bool)isfinite(values[i]);
    }
    const uint64_t seed = take_bytes(input, 2) << 32;
    const int *size = field->size;
    for (int z = -halo; z < size[2] + halo; z++)
        for (int y = -halo; y < size[1] + halo; y++)
            for (int x = -halo; x < size[0] + halo; x++) {
                uint64_t random = seed + (uint64_t)(((x + 40) >> shift) + ((y + 40) >> shift << 8) +
                                                    ((z + 40) >> shift << 16));
                const bool rim = x < 1 || y < 1 || z < 1 || x > size[0] - 2 || y > size[1] - 2 ||
                                 z > size[2] - 2;
                const float value = boxed && rim ? 1 : values[random_below(&random, count)];
                char *to =
                    origin + (x * field->stride[0] + y * field->stride[1] + z * field->stride[2]);
                if (floats) memcpy(to, &value, sizeof value);
                if (!floats) memcpy(to, &(int16_t){(int16_t)value}, (size_t)bytes);
            }
    return finite;
}

static void check_vertices(const nook_field *field, const nook_surface_options *options,
                           const nook_surface_mesh *mesh) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const nook_surface_vertex vertex = mesh->vertices[i];
        const int8_t *n = vertex.normal;
        assert_in_range(n[0] * n[0] + n[1] * n[1] + n[2] * n[2], 126 * 126, 128 * 128);
        assert_true(!options->no_ao || !vertex.occlusion);
        float at[3];
        nook_surface_position(vertex, at);
        for (int axis = 0; axis < 3; axis++)
            assert_true(at[axis] >= (field->coarser ? -2 : -1) &&
                        at[axis] <= (float)field->size[axis]);
    }
}

static nook_status check_field(fuzz_input *input, const nook_field *field,
                               const nook_surface_options *options, bool boxed) {
    nook_surfacer *other = surfacers[1 + take(input, NOOK_SIMD_COUNT - 1)];
    nook_surface_mesh mesh, same;
    const nook_status status = nook_mesh_field(surfacers[0], field, options, &mesh);
    assert_int_equal(nook_mesh_field(other, field, options, &same), status);
    assert_true(mesh.vertex_count == same.vertex_count);
    assert_true(mesh.triangle_count == same.triangle_count);
    assert_same_bytes(mesh.vertices, same.vertices, mesh.vertex_count * sizeof *mesh.vertices);
    assert_same_bytes(mesh.indices, same.indices, 3 * mesh.triangle_count * sizeof *mesh.indices);
    check_vertices(field, options, &mesh);
    if (mesh.triangle_count && mesh.triangle_count < 10000) {
        nook_weld weld = {0};
        assert_true(!nook_weld_level(&weld, &mesh, (int[3]){0}, 0) || field->coarser);
        assert_true(!nook_weld_finish(&weld).open_edges || !boxed);
    }
    assert_ok(nook_blend_materials(other, &mesh));
    nook_triangles triangles;
    assert_ok(nook_triangulate_surface(other, &mesh, NULL, &triangles));
    assert_int_equal(triangles.triangle_count, mesh.triangle_count);
    return status;
}

static void mesh_samples(fuzz_input *input, nook_field field, const nook_surface_options *options) {
    field.type = (nook_sample_type)take(input, 3);
    const int bytes = field.type == NOOK_SAMPLE_FLOAT ? 4 : (int)field.type;
    if (take_chance(input, 2)) { // Seams, with every other sample as the coarse level.
        field.coarser = (uint32_t)take_bytes(input, 4) & 0x7ffdfff;
        field.halo *= 2;
        for (int axis = 0; axis < 3; axis++)
            field.size[axis] = field.size[axis] < 8 ? 8 : field.size[axis] & ~1;
    }
    char *origin, *materials = NULL;
    field.material_bytes = take(input, 3);
    if (field.material_bytes) {
        materials = lay_out(input, field.size, field.coarser ? 2 : 1, field.material_bytes,
                            field.material_stride, &origin);
        field.materials = origin;
    }
    char *samples = lay_out(input, field.size, field.halo, bytes, field.stride, &origin);
    field.samples = origin;
    const bool boxed = take(input, 2) && !field.coarser,
               finite = fill_field(input, &field, origin, boxed);
    const nook_status status = check_field(input, &field, options, boxed);
    assert_true(status == NOOK_OK || (status == NOOK_ERROR_NOT_FINITE && !finite));
    free(samples);
    free(materials);
}

static void mesh_blocks(fuzz_input *input, const nook_field *shape,
                        const nook_surface_options *options) {
    nook_view view = {.id_bytes = 1, .halo = shape->halo + NOOK_BLOCK_FIELD_REACH};
    nook_field ids = *shape, field; // The ids are filled in as if they were samples.
    char *origin, *memory = lay_out(input, ids.size, view.halo, 1, ids.stride, &origin);
    ids.type = NOOK_SAMPLE_INT8;
    ids.halo = view.halo;
    fill_field(input, &ids, origin, false);
    view.ids = origin;
    memcpy(view.size, ids.size, sizeof view.size);
    memcpy(view.stride, ids.stride, sizeof view.stride);
    const nook_block_field_options settings = {.halo = shape->halo};
    assert_ok(nook_field_from_blocks(surfacers[take(input, 4)], &view, &settings, &field));
    for (int i = 0; i < ids.size[0] * ids.size[1] * ids.size[2]; i++) {
        const int x = i % ids.size[0], y = i / ids.size[0] % ids.size[1];
        const int z = i / ids.size[0] / ids.size[1];
        const int8_t *sample = (const int8_t *)field.samples +
                               (x * field.stride[0] + y * field.stride[1] + z * field.stride[2]);
        const char id = origin[x * view.stride[0] + y * view.stride[1] + z * view.stride[2]];
        assert_true(field.type == NOOK_SAMPLE_INT8 && (*sample < 0) == (id != 0));
    }
    assert_ok(check_field(input, &field, options, false));
    free(memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (int i = 0; i < NOOK_SIMD_COUNT; i++)
        if (!surfacers[i])
            surfacers[i] =
                nook_surfacer_create(&(nook_surfacer_options){.simd = nook_test_simd(i)});
    fuzz_input *input = &(fuzz_input){data, size};
    const nook_surface_options options = take_options(input);
    nook_field field = {.halo = nook_surface_halo(&options)};
    if (!field.halo) return 0;
    for (int axis = 0; axis < 3; axis++)
        field.size[axis] = take_chance(input, 4) ? 32 - take(input, 32) : 1 + take(input, 8);
    if (take_chance(input, 4))
        mesh_blocks(input, &field, &options);
    else
        mesh_samples(input, field, &options);
    return 0;
}
