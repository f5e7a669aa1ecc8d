// Shapes and fluids as plain triangles.
#include <math.h>

#include "soup.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/test.h"

enum { STONE = 1, SLAB, PLANT, STREAM, WEDGE, FULL_BOX, KINDS };

static uint16_t ids[38][38][38];
static uint8_t light[38][38][38];
static nook_block_table *table;
static nook_mesher *mesher;
static nook_triangulator *triangulator;

static void set(int x, int y, int z, int id) { ids[z + 3][y + 3][x + 3] = (uint16_t)id; }

// Meshes the 16^3 cells from `x` on.
static nook_mesh mesh_from(int x, nook_mesh_options options) {
    nook_view view = nook_view_padded(&ids[0][0][x], &light[0][0][x], 2, 32, 3);
    view.size[0] = view.size[1] = view.size[2] = 16;
    options.blocks = table;
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
    return mesh;
}

static nook_triangle_mesh triangulate(const nook_mesh *mesh, nook_triangle_options options) {
    nook_triangle_mesh triangles;
    assert_ok(nook_triangulate(triangulator, mesh, &options, &triangles));
    return triangles;
}

static void nook_test_lone_shapes_have_their_own_geometry(void **state) {
    (void)state;
    const struct {
        int id;
        nook_layer layer;
        size_t triangles, vertices;
        double area, volume;
    } cases[] = {{SLAB, NOOK_LAYER_OPAQUE, 12, 24, 4, 0.5},
                 {STREAM, NOOK_LAYER_TRANSLUCENT, 12, 24, 2.5, 0.125},
                 {WEDGE, NOOK_LAYER_CUTOUT, 2, 6, 1, 0}};
    memset(ids, 0, sizeof ids);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        set(3, 4, 5, cases[i].id);
        const nook_mesh mesh = mesh_from(0, (nook_mesh_options){0});
        const nook_triangle_mesh triangles =
            triangulate(&mesh, (nook_triangle_options){.origin = {1, 2, 3}, .scale = 2});
        assert_true(triangles.part_count == 1 && triangles.parts->layer == cases[i].layer);
        assert_int_equal(triangles.parts->vertex_count, cases[i].vertices);
        nook_surface surface = {0};
        nook_surface_add_parts(triangles.parts, 1, &surface);
        assert_int_equal(surface.triangles, cases[i].triangles);
        assert_true(surface.area == 4 * cases[i].area && surface.volume == 8 * cases[i].volume);
        assert_true(surface.min[0] == 8 && surface.min[1] == 12 && surface.min[2] == 16);
        assert_true(surface.open_edges == 0 && surface.flat_triangles == 0);
    }
}

// Boxes that fill their cells have corners only at cell corners, so nothing may be left open.
static void nook_test_merged_cubes_are_split_at_the_corners_of_shapes(void **state) {
    (void)state;
    uint64_t random = 1;
    memset(ids, 0, sizeof ids);
    for (int i = 0; i < 32 * 16; i++)
        set(i % 32, 0, i / 32, random_below(&random, 12) ? STONE : FULL_BOX);
    nook_mesh *halves[2];
    for (int i = 0; i < 2; i++) {
        const nook_mesh mesh = mesh_from(16 * i, (nook_mesh_options){0});
        assert_true(mesh.shape_count > 0);
        assert_ok(nook_mesh_copy(&mesh, NULL, &halves[i]));
    }
    nook_surface surface = {0};
    for (int i = 0; i < 2; i++) {
        const nook_mesh *neighbours[NOOK_NEIGHBOUR_COUNT] = {0};
        neighbours[nook_neighbour_index(1 - 2 * i, 0, 0)] = halves[1 - i];
        const nook_triangle_mesh triangles =
            triangulate(halves[i], (nook_triangle_options){.origin = {16.0f * (float)i},
                                                           .neighbours = neighbours,
                                                           .chunk_size = {16, 16, 16}});
        nook_surface_add_parts(triangles.parts, triangles.part_count, &surface);
    }
    nook_assert_closed(&surface, 32 * 16);
    for (int i = 0; i < 2; i++) nook_mesh_destroy(halves[i]);
}

static const nook_brightness brightness = {{0.9f, 0.6f, 0.4f, 0.1f}};

static float brightness_of(int occlusion, int sun, int emissive, bool lit) {
    return nook_brightness_at(&brightness, (float)occlusion / 85) *
           (lit ? nook_light_brightness((float)sun / 255, (float)emissive / 255, 1) : 1);
}

// The vertex's colour, times its texel of any atlas.
static float drawn_brightness(const nook_mesh *mesh, const nook_triangles *part, size_t vertex) {
    const float color = (float)part->linear_colors[4 * vertex] / UINT16_MAX;
    const nook_atlas atlas = mesh->atlas;
    if (!atlas.places) return color;
    const int x = (int)(part->atlas_uvs[2 * vertex] * (float)atlas.width);
    const int y = (int)(part->atlas_uvs[2 * vertex + 1] * (float)atlas.height);
    uint8_t texel[4] = {0};
    memcpy(texel, atlas.texels + (ptrdiff_t)atlas.channels * (x + atlas.width * y),
           (size_t)atlas.channels);
    return color * brightness_of(texel[0], texel[1], texel[2], atlas.channels > 1);
}

// The part must be the mesh's quads with its texture, in order, each cut along its diagonal.
static void check_part(const nook_mesh *mesh, const nook_triangles *part, bool lit) {
    static const int corners[12] = {0, 1, 2, 0, 2, 3, 0, 2, 1, 0, 3, 2};
    size_t next = 0;
    for (size_t i = 0; i < mesh->shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(mesh, i);
        const int count = quad.texture != part->material ? 0 : quad.texture == PLANT ? 12 : 6;
        for (int k = 0; k < count; k++) {
            assert_true(next < 3 * part->triangle_count);
            const size_t vertex = part->short_indices[next++];
            const int c = corners[k];
            assert_memory_equal(part->positions + 3 * vertex, quad.positions[c], sizeof(float[3]));
            assert_memory_equal(part->uvs + 2 * vertex, quad.uvs[c], sizeof(float[2]));
            assert_int_equal(part->texture_ids[vertex], quad.texture);
            for (size_t axis = 0; axis < 3; axis++)
                assert_true(part->normals[3 * vertex + axis] ==
                            (k < 6 ? 1.0f : -1.0f) * quad.normal[axis]);
            if (!part->linear_colors) continue;
            const float wanted =
                brightness_of(quad.occlusion[c], quad.light[c].sun, quad.light[c].emissive, lit);
            assert_true(fabsf(drawn_brightness(mesh, part, vertex) - wanted) < 1e-4f);
        }
    }
    assert_int_equal(next, 3 * part->triangle_count);
}

static void nook_test_every_mode_gives_shapes_their_shade_and_attributes(void **state) {
    (void)state;
    const nook_paint palette[] = {[SLAB] = {{255}, .material = SLAB},
                                  [PLANT] = {{255}, .material = PLANT},
                                  [STREAM] = {{255}, .material = STREAM}};
    uint64_t random = 2;
    for (int run = 0; run < 8 * NOOK_AO_COUNT; run++) {
        const bool lit = run & 1, with_cubes = run & 2;
        const nook_ao ao = (nook_ao)(run / 8);
        memset(ids, 0, sizeof ids);
        for (int i = 0; i < 6 * 6 * 6; i++) {
            const int id = random_below(&random, STREAM + 1);
            set(i % 6, i / 6 % 6, i / 36, id == STONE && !with_cubes ? 0 : id);
            light[3 + i / 36][3 + i / 6 % 6][3 + i % 6] = (uint8_t)random_below(&random, 256);
        }
        const nook_mesh mesh = mesh_from(
            0, (nook_mesh_options){.format = (nook_format)(run & 4 || ao == NOOK_AO_SHADER),
                                   .ao = ao,
                                   .lighting = (nook_lighting)lit});
        const unsigned attributes = NOOK_POSITIONS | NOOK_NORMALS | NOOK_UVS | NOOK_TEXTURE_IDS |
                                    (mesh.volume.words ? 0 : NOOK_LINEAR_COLORS) |
                                    (mesh.atlas.places ? NOOK_ATLAS_UVS : 0);
        const nook_triangle_mesh triangles = triangulate(
            &mesh, (nook_triangle_options){attributes, .short_indices = true, .palette = palette,
                                           .palette_size = STREAM + 1, .brightness = &brightness});
        assert_int_equal(triangles.part_count, 3 + with_cubes);
        for (size_t i = with_cubes; i < triangles.part_count; i++)
            check_part(&mesh, &triangles.parts[i], lit);
    }
}

static void nook_test_refusals_and_failed_allocations_leave_it_working(void **state) {
    (void)state;
    memset(ids, 0, sizeof ids);
    set(1, 1, 1, SLAB);
    nook_mesh mesh = mesh_from(0, (nook_mesh_options){0});
    nook_triangle_mesh triangles;
    nook_status status = NOOK_ERROR_MEMORY;
    for (size_t fail_at = 2; status != NOOK_OK; fail_at++) {
        nook_test_heap heap = {.fail_at = fail_at};
        nook_triangulator *failing =
            nook_triangulator_create(&(nook_triangulator_options){nook_test_allocator(&heap)});
        status = nook_triangulate(failing, &mesh, NULL, &triangles);
        assert_int_equal(status, heap.calls < fail_at ? NOOK_OK : NOOK_ERROR_MEMORY);
        heap.fail_at = 0;
        assert_ok(nook_triangulate(failing, &mesh, NULL, &triangles));
        assert_int_equal(triangles.parts->triangle_count, 12);
        nook_triangulator_destroy(failing);
        assert_int_equal(heap.bytes, 0);
    }
    const nook_triangle_options too_few = {.palette = (nook_paint[SLAB]){{.material = 0}},
                                           .palette_size = SLAB};
    assert_int_equal(nook_triangulate(triangulator, &mesh, &too_few, &triangles), NOOK_ERROR_VALUE);
    mesh.templates = NULL;
    assert_int_equal(nook_triangulate(triangulator, &mesh, NULL, &triangles), NOOK_ERROR_ARGUMENT);
}

int main(void) {
    const nook_block_box boxes[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0, 0, 0}, {1, 1, 1}}};
    const nook_block_quad wedge = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 1, 0}}, .two_sided = true};
    const nook_block blocks[KINDS] = {
        [SLAB] = {NOOK_TEXTURE(SLAB), .shape = NOOK_SHAPE_BOXES, .boxes = boxes, .box_count = 1},
        [PLANT] = {NOOK_TEXTURE(PLANT), NOOK_LAYER_CUTOUT, .shape = NOOK_SHAPE_CROSS},
        [STREAM] = {NOOK_TEXTURE(STREAM), NOOK_LAYER_TRANSLUCENT, NOOK_SHAPE_FLUID, .level = 4},
        [WEDGE] = {.layer = NOOK_LAYER_CUTOUT, NOOK_SHAPE_QUADS, .quads = &wedge, .quad_count = 1},
        [FULL_BOX] = {.shape = NOOK_SHAPE_BOXES, .boxes = boxes + 1, .box_count = 1}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_lone_shapes_have_their_own_geometry),
        cmocka_unit_test(nook_test_merged_cubes_are_split_at_the_corners_of_shapes),
        cmocka_unit_test(nook_test_every_mode_gives_shapes_their_shade_and_attributes),
        cmocka_unit_test(nook_test_refusals_and_failed_allocations_leave_it_working)};
    if (nook_block_table_create(blocks, KINDS, NULL, &table) != NOOK_OK) return 1;
    mesher = nook_mesher_create(NULL);
    triangulator = nook_triangulator_create(NULL);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    nook_triangulator_destroy(triangulator);
    nook_mesher_destroy(mesher);
    nook_block_table_destroy(table);
    return failures;
}
