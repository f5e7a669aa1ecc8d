// Lamps' and cells' colours in triangles and slices, against the mesh's own values.
#include <math.h>
#include <nook/slice.h>

#include "soup.h"
#include "support/allocator.h"
#include "support/random.h"
#include "support/test.h"

enum { STONE = 1, GLASS, SLAB, PLANT, KINDS };
enum { SIZE = 12, HALO = 2, SIDE = SIZE + 2 * HALO, CELLS = SIDE * SIDE * SIDE };
enum { FIRST = HALO * (1 + SIDE + SIDE * SIDE), ZOOM = 5, PIXELS = 32 * ZOOM };

static const nook_paint palette[KINDS] = {[STONE] = {.color = {250, 200, 160, 255}},
                                          [GLASS] = {.color = {120, 230, 255, 140}},
                                          [SLAB] = {.color = {255, 90, 200, 255}},
                                          [PLANT] = {.color = {100, 255, 70, 200}}};
static const float dusk = 0.2f;
static uint16_t ids[CELLS], light[CELLS];
static uint32_t colors[CELLS];
static nook_block_table *table;
static nook_mesher *mesher;

static int setup(void **state) {
    (void)state;
    static const nook_block_box slab = {{0, 0, 0}, {1, .5f, 1}};
    const nook_block blocks[KINDS] = {
        [STONE] = {.textures = NOOK_TEXTURE(STONE)},
        [GLASS] = {NOOK_TEXTURE(GLASS), .layer = NOOK_LAYER_TRANSLUCENT},
        [SLAB] = {NOOK_TEXTURE(SLAB), .shape = NOOK_SHAPE_BOXES, .boxes = &slab, 1},
        [PLANT] = {NOOK_TEXTURE(PLANT), NOOK_LAYER_CUTOUT, .shape = NOOK_SHAPE_CROSS}};
    mesher = nook_mesher_create(NULL);
    return !mesher || nook_block_table_create(blocks, KINDS, NULL, &table);
}

static int teardown(void **state) {
    (void)state;
    nook_mesher_destroy(mesher);
    nook_block_table_destroy(table);
    return 0;
}

// A floor with blocks strewn on it. The light's highest channel is always the same, so that only
// colour tells vertices apart, and it is never white.
static nook_view fill_cells(uint64_t *random, int kinds) {
    for (int i = 0; i < CELLS; i++) {
        const int strewn = random_below(random, 12 * kinds), patch = i % SIDE / 5;
        ids[i] = (uint16_t)(i / SIDE % SIDE <= HALO ? STONE : strewn < kinds ? strewn : 0);
        const int green = random_below(random, 20) ? 2 * patch : random_below(random, 12);
        light[i] = (uint16_t)(9 | 14 << 4 | green << 8 | (13 - green) << 12);
        colors[i] =
            random_below(random, 9) ? 0xffc0e0f0 : (uint32_t)random_below(random, 1 << 30) * 5;
    }
    nook_view view = nook_view_padded(ids, NULL, 2, SIZE, HALO);
    view.blocks = table;
    return nook_view_with_colored_light(view, light);
}

static nook_view with_colors(nook_view view) {
    view.colors = colors + FIRST;
    for (int axis = 0; axis < 3; axis++) view.color_stride[axis] = 2 * view.stride[axis];
    return view;
}

static nook_mesh mesh_of(nook_view view, nook_mesh_options options) {
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, &options, &mesh));
    return mesh;
}

static double to_linear(uint32_t level) {
    const double value = (level & 255) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

// A cube's quad, in the form of a shape's.
static nook_shape_corners cube_quad(const nook_mesh *mesh, size_t number) {
    nook_shape_corners quad = {.color = mesh->colors ? mesh->colors[number] : UINT32_MAX};
    const nook_quad record = nook_quad_unpack(mesh->records ? mesh->records[number] : 0);
    for (int i = 0; i < 4; i++) {
        const size_t at = 4 * number + (size_t)(mesh->records ? nook_quad_corner(&record, i) : i);
        const nook_vertex vertex =
            mesh->records ? nook_quad_vertex(&record, i) : nook_vertex_unpack(mesh->vertices[at]);
        for (int axis = 0; axis < 3; axis++) quad.positions[i][axis] = vertex.position[axis];
        quad.texture = vertex.texture;
        quad.occlusion[i] = mesh->soft_ao ? mesh->soft_ao[at] : (uint8_t)(85 * vertex.occlusion);
        quad.light[i] = mesh->light[at];
        const uint8_t white = quad.light[i].emissive;
        quad.lamps[i] = mesh->lamps ? mesh->lamps[at] : (nook_lamp_light){white, white, white, 0};
    }
    return quad;
}

// How far a point is along a rectangle's side from corner 0 to corner `to`.
static double share_along(const nook_shape_corners *quad, int to, const float point[3]) {
    double along = 0, length = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double step = quad->positions[to][axis] - quad->positions[0][axis];
        along += step * (point[axis] - quad->positions[0][axis]);
        length += step * step;
    }
    return along / length;
}

static void check_vertex(const nook_shape_corners *quad, const nook_triangles *part,
                         size_t vertex) {
    const float *point = part->positions + 3 * vertex;
    const double s = share_along(quad, 1, point), t = share_along(quad, 3, point);
    const double weights[4] = {(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t};
    const nook_brightness brightness = nook_brightness_default();
    const uint8_t *paint = palette[quad->texture].color;
    for (size_t c = 0; c < 3; c++) {
        double shade = 0;
        for (int i = 0; i < 4; i++) {
            const uint8_t lamp[3] = {quad->lamps[i].red, quad->lamps[i].green, quad->lamps[i].blue};
            shade +=
                weights[i] * nook_brightness_at(&brightness, (float)quad->occlusion[i] / 85) *
                nook_light_brightness((float)quad->light[i].sun / 255, (float)lamp[c] / 255, dusk);
        }
        const double wanted = shade * to_linear(paint[c]) * to_linear(quad->color >> 8 * c);
        assert_true(fabs(part->linear_colors[4 * vertex + c] / 65535.0 - wanted) < 1e-4);
        assert_true(fabs(to_linear(part->colors[4 * vertex + c]) - wanted) < 0.006);
    }
    assert_int_equal(part->colors[4 * vertex + 3], lround(paint[3] * (quad->color >> 24) / 255.0));
}

// A part's triangles come in the order of its quads, so their area tells whose they are.
static void check_part(const nook_mesh *mesh, const nook_triangles *part) {
    const nook_range cubes = mesh->layers[part->layer], shapes = mesh->shape_layers[part->layer];
    const uint32_t *index = part->indices;
    nook_surface soup = {0};
    for (size_t i = 0; i < cubes.count + shapes.count; i++) {
        const nook_shape_corners quad =
            i < cubes.count ? cube_quad(mesh, cubes.first + i)
                            : nook_shape_unpack(mesh, shapes.first + i - cubes.count);
        double area =
            (quad.flags & NOOK_TEMPLATE_TWO_SIDED ? 4 : 2) *
            nook_surface_add(&soup, quad.positions[0], quad.positions[1], quad.positions[2], NULL);
        for (; area > 1e-3; index += 3) {
            const float *at[3];
            for (int k = 0; k < 3; k++) {
                at[k] = part->positions + 3 * (size_t)index[k];
                check_vertex(&quad, part, index[k]);
            }
            area -= nook_surface_add(&soup, at[0], at[1], at[2], NULL);
        }
    }
    assert_ptr_equal(index, part->indices + 3 * part->triangle_count);
}

static const nook_triangle_options painted = {.attributes =
                                                  NOOK_POSITIONS | NOOK_COLORS | NOOK_LINEAR_COLORS,
                                              .palette = palette,
                                              .palette_size = KINDS,
                                              .sun_altitude = &dusk};

static void test_every_vertex_has_its_quads_colours(void **state) {
    (void)state;
    nook_triangulator *triangulator = nook_triangulator_create(NULL);
    for (uint64_t form = 0, random = 0; form < 16; form++) {
        const nook_view view = fill_cells(&random, KINDS);
        const nook_mesh mesh =
            mesh_of(form & 1 ? with_colors(view) : view,
                    (nook_mesh_options){.format = (nook_format)(form / 2 % 2),
                                        .ao = form & 8 ? NOOK_AO_KERNEL3 : NOOK_AO_VERTEX,
                                        .lighting = NOOK_LIGHTING_SMOOTH,
                                        .white_lamps = form & 4});
        nook_triangle_mesh triangles;
        assert_ok(nook_triangulate(triangulator, &mesh, &painted, &triangles));
        assert_int_equal(triangles.part_count, NOOK_LAYER_COUNT);
        for (size_t i = 0; i < triangles.part_count; i++) check_part(&mesh, &triangles.parts[i]);
    }
    nook_triangulator_destroy(triangulator);
}

static void test_every_allocation_may_fail(void **state) {
    (void)state;
    const nook_mesh mesh = mesh_of(with_colors(fill_cells(&(uint64_t){1}, KINDS)),
                                   (nook_mesh_options){.lighting = NOOK_LIGHTING_SMOOTH});
    nook_status status = NOOK_ERROR_MEMORY;
    for (size_t call = 2; status != NOOK_OK; call++) {
        nook_test_heap heap = {.fail_at = call};
        nook_triangulator *triangulator =
            nook_triangulator_create(&(nook_triangulator_options){nook_test_allocator(&heap)});
        nook_triangle_mesh triangles;
        status = nook_triangulate(triangulator, &mesh, &painted, &triangles);
        assert_int_equal(status, heap.calls < call ? NOOK_OK : NOOK_ERROR_MEMORY);
        assert_ok(nook_triangulate(triangulator, &mesh, &painted, &triangles));
        check_part(&mesh, &triangles.parts[0]);
        nook_triangulator_destroy(triangulator);
        assert_int_equal(heap.bytes, 0);
    }
}

typedef struct picture {
    uint8_t pixels[PIXELS * PIXELS][3];
} picture;

// The floor, and then what stands on it.
static void draw(nook_mesh mesh, nook_slice_options options, picture *to) {
    options.zoom = ZOOM;
    options.sun_altitude = &dusk;
    memset(to, 0, sizeof *to);
    for (int layer = 0; layer < 3; layer++)
        assert_ok(
            nook_mesh_slice(&mesh, NOOK_FACE_POS_Y, layer, &options, to->pixels[0], sizeof *to));
}

// Warmth leaves red as it is, so each channel is the red of white light with its levels. Flat light
// keeps the diagonals the same.
static void test_slices_have_each_channel_of_the_light(void **state) {
    (void)state;
    static picture colored, white;
    const nook_mesh_options options = {.lighting = NOOK_LIGHTING_FLAT};
    const nook_slice_options lit = {.show = NOOK_SLICE_LIGHT};
    for (int c = 0; c < 3; c++) {
        const nook_view view = fill_cells(&(uint64_t){2}, KINDS);
        draw(mesh_of(view, options), lit, &colored);
        for (int i = 0; i < CELLS; i++)
            light[i] = (uint16_t)((light[i] & 15) | (light[i] >> 4 * c & 0xf0) * 0x111);
        draw(mesh_of(view, options), lit, &white);
        for (int i = 0; i < PIXELS * PIXELS; i++)
            assert_true(abs(colored.pixels[i][c] - white.pixels[i][0]) <= 1);
        assert_true(white.pixels[0][0] > 0 && (c || white.pixels[0][2] < white.pixels[0][0]));
    }
}

static void test_slices_take_cell_colours_as_they_take_a_palette(void **state) {
    (void)state;
    static picture by_cell, by_palette;
    const nook_view view = fill_cells(&(uint64_t){3}, KINDS);
    for (int i = 0; i < CELLS; i++) memcpy(&colors[i], palette[ids[i]].color, sizeof *colors);
    for (nook_ao ao = 0; ao <= NOOK_AO_KERNEL3; ao++) {
        const nook_mesh_options options = {.format = NOOK_FORMAT_RECORDS, .ao = ao};
        draw(mesh_of(with_colors(view), options), (nook_slice_options){0}, &by_cell);
        draw(mesh_of(view, options),
             (nook_slice_options){.palette = palette, .palette_size = KINDS}, &by_palette);
        assert_memory_equal(&by_cell, &by_palette, sizeof by_cell);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_vertex_has_its_quads_colours),
        cmocka_unit_test(test_every_allocation_may_fail),
        cmocka_unit_test(test_slices_have_each_channel_of_the_light),
        cmocka_unit_test(test_slices_take_cell_colours_as_they_take_a_palette)};
    return cmocka_run_group_tests(tests, setup, teardown);
}
