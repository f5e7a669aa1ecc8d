// The pixels of nook_mesh_slice(), against the per-cell reference.
#include <limits.h>
#include <math.h>

#include "mesh/generate.h"
#include "support/random.h"
#include "support/test.h"

enum { KINDS = 12, MAX_SIDE = 100, BLANK = 7 };

static nook_cells volume;
static uint8_t pixels[512 * 512 * 3];

// A view from outside, as the world's directions of the picture's right and down.
static const int rights[NOOK_FACE_COUNT][3] = {{0, 0, -1}, {0, 0, 1}, {1, 0, 0},
                                               {1, 0, 0},  {1, 0, 0}, {-1, 0, 0}};
static const int downs[NOOK_FACE_COUNT][3] = {{0, -1, 0}, {0, -1, 0}, {0, 0, 1},
                                              {0, 0, -1}, {0, -1, 0}, {0, -1, 0}};

typedef struct slice_case {
    nook_mesh_options meshing;
    nook_slice_options drawing;
    int face, layer;
} slice_case;

static double to_linear(double srgb) {
    return srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4);
}

static double to_srgb(double linear) {
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static bool uses_atlas(nook_ao ao) {
    return ao == NOOK_AO_ATLAS || ao == NOOK_AO_KERNEL3_ATLAS || ao == NOOK_AO_KERNEL5_ATLAS;
}

static double weight_of(int corner, double u, double v, int diagonal, bool bilinear) {
    if (bilinear) return (corner & 1 ? u : 1 - u) * (corner & 2 ? v : 1 - v);
    if (diagonal == 1) return weight_of(corner ^ 1, 1 - u, v, 0, false);
    const double weights[4] = {1 - fmax(u, v), fmax(u - v, 0), fmax(v - u, 0), fmin(u, v)};
    return weights[corner];
}

// Returns false if no face covers the pixel.
static bool expected_color(const slice_case *slice, int x, int y, double srgb[3]) {
    const nook_slice_options *options = &slice->drawing;
    const int normal = slice->face / 2;
    const double right = (x + 0.5 - options->left) / options->zoom - 16;
    const double down = (y + 0.5 - options->top) / options->zoom - 16;
    if (fabs(right) > 16 || fabs(down) > 16) return false;
    int cell[3];
    double within[3];
    for (int axis = 0; axis < 3; axis++) {
        const double at = 16 + right * rights[slice->face][axis] + down * downs[slice->face][axis];
        cell[axis] = axis == normal ? slice->layer : (int)at;
        within[axis] = at - floor(at);
    }
    nook_reference_face face;
    if (!nook_reference_face_of(&volume, &slice->meshing, cell, slice->face, &face)) return false;

    const bool bilinear = uses_atlas(slice->meshing.ao);
    double shade[NOOK_CHANNELS] = {0}, brightness = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double weight = weight_of(corner, within[(normal + 1) % 3], within[(normal + 2) % 3],
                                        face.diagonal, bilinear);
        for (int i = 0; i < NOOK_CHANNELS; i++) shade[i] += weight * face.shade[corner][i] / 255;
        brightness += weight * nook_brightness_at(options->brightness,
                                                  (float)face.shade[corner][NOOK_OCCLUSION] / 85);
    }
    if (bilinear)
        brightness = nook_brightness_at(options->brightness, 3 * (float)shade[NOOK_OCCLUSION]);
    const float sun = (float)shade[NOOK_SUN], altitude = *options->sun_altitude;
    const double daylight = nook_light_brightness(sun, 0, altitude);
    const double lamps =
        nook_light_brightness(sun, (float)shade[NOOK_EMISSIVE], altitude) - daylight;
    for (int c = 0; c < 3; c++) {
        double linear = options->show == NOOK_SLICE_LIGHT ? 1 : brightness;
        if (options->show != NOOK_SLICE_AO) linear *= daylight + lamps * (double[]){1, .62, .25}[c];
        if (options->palette) linear *= to_linear(options->palette[face.texture].color[c] / 255.0);
        srgb[c] = 255 * to_srgb(linear);
    }
    return true;
}

// Returns how many pixels are covered.
static int check_slice(const slice_case *slice, const nook_mesh *mesh) {
    const nook_slice_options *options = &slice->drawing;
    const int channels = options->channels, count = options->width * options->height;
    const size_t size = (size_t)count * (size_t)channels;
    memset(pixels, BLANK, size + 1);
    assert_ok(nook_mesh_slice(mesh, (nook_face)slice->face, slice->layer, options, pixels, size));
    assert_int_equal(pixels[size], BLANK);
    int covered = 0;
    for (int i = 0; i < count; i++) {
        double srgb[4] = {BLANK, BLANK, BLANK, BLANK};
        if (expected_color(slice, i % options->width, i / options->width, srgb)) {
            srgb[3] = 255;
            covered++;
        }
        for (int c = 0; c < channels; c++)
            if (fabs(pixels[i * channels + c] - srgb[channels == 1 ? 1 : c]) > 1)
                fail_msg("AO mode %d, format %d, face %d: pixel %d is %d, not %.1f",
                         slice->meshing.ao, slice->meshing.format, slice->face, i,
                         pixels[i * channels + c], srgb[channels == 1 ? 1 : c]);
    }
    return covered;
}

// One that has a quad facing that way, if there is any.
static int pick_layer(uint64_t *random, const nook_mesh *mesh, int face) {
    for (int kind = 0; kind < NOOK_LAYER_COUNT; kind++) {
        const nook_range range = mesh->faces[kind][face];
        if (range.count == 0) continue;
        const size_t i = range.first + (size_t)random_below(random, (int)range.count);
        const int plane = mesh->records
                              ? nook_quad_unpack(mesh->records[i]).position[face / 2]
                              : nook_vertex_unpack(mesh->vertices[4 * i]).position[face / 2];
        return plane - (face % 2 == 0);
    }
    return random_below(random, NOOK_CHUNK_SIZE);
}

static void nook_test_every_mode_is_drawn_as_the_reference_shades_it(void **state) {
    const nook_brightness brightness = {{0.9f, 0.8f, 0.3f, 0.1f}};
    const float altitude = 0.4f;
    int covered[NOOK_AO_COUNT] = {0};
    for (int turn = 0; turn < NOOK_AO_COUNT * NOOK_CASES(60); turn++) {
        uint64_t random = (uint64_t)turn;
        nook_block blocks[KINDS];
        nook_paint palette[KINDS];
        nook_random_blocks(&random, KINDS, blocks, KINDS);
        for (int i = 0; i < 4 * KINDS; i++)
            palette[i / 4].color[i % 4] = (uint8_t)random_below(&random, 256);
        nook_block_table *table;
        assert_ok(nook_block_table_create(blocks, KINDS, NULL, &table));
        volume = (nook_cells){.size = {32, 32, 32}, .blocks = blocks};
        nook_random_cells(&random, KINDS, &volume);
        for (int i = 0; i < NOOK_REFERENCE_CELLS; i += 1 + random_below(&random, 9)) {
            volume.ids[i] = (uint16_t)random_below(&random, turn % 7 < 3 ? KINDS : 1);
            volume.light[i] = (uint8_t)random_below(&random, 256);
        }
        nook_stored_cells stored;
        nook_store_randomly(&random, &volume, KINDS, NOOK_MAX_HALO, &stored);

        const nook_ao ao = (nook_ao)(turn % NOOK_AO_COUNT);
        slice_case slice = {.meshing = {.blocks = table, .ao = ao}};
        slice.meshing.format = (nook_format)(ao == NOOK_AO_SHADER || random_below(&random, 2));
        slice.meshing.lighting = (nook_lighting)random_below(&random, 3);
        nook_mesh mesh;
        assert_ok(nook_mesh_chunk(*state, &stored.view, &slice.meshing, &mesh));
        nook_slice_options *drawing = &slice.drawing;
        *drawing = (nook_slice_options){.channels = (int[]){1, 3, 4}[turn % 3],
                                        .palette = turn % 5 ? NULL : palette,
                                        .palette_size = KINDS,
                                        .brightness = &brightness,
                                        .sun_altitude = &altitude};
        for (slice.face = 0; slice.face < NOOK_FACE_COUNT; slice.face++) {
            slice.layer = pick_layer(&random, &mesh, slice.face);
            drawing->show = (nook_slice_show)random_below(&random, slice.meshing.lighting ? 3 : 1);
            drawing->zoom = 1 + random_below(&random, 3);
            drawing->width = 1 + random_below(&random, MAX_SIDE);
            drawing->height = 1 + random_below(&random, MAX_SIDE);
            drawing->left = random_below(&random, 40) - 30;
            drawing->top = random_below(&random, 40) - 30;
            covered[ao] += check_slice(&slice, &mesh);
        }
        nook_free_stored(&stored);
        nook_block_table_destroy(table);
    }
    for (int ao = 0; ao < NOOK_AO_COUNT; ao++) assert_true(covered[ao] > 100);
}

// A floor of 3 x 3 cells, with a block on the middle one.
static nook_mesh mesh_block_on_floor(nook_mesher *mesher, nook_ao ao) {
    static uint16_t ids[34][34][34];
    for (int i = 0; i < 9; i++) ids[1 + i / 3][1][1 + i % 3] = 1;
    ids[2][2][2] = 1;
    const nook_view view = nook_view_padded_u16(&ids[0][0][0]);
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view, &(nook_mesh_options){.ao = ao}, &mesh));
    return mesh;
}

static int red_at(int x, int y) { return pixels[(size_t)3 * (size_t)(512 * y + x)]; }

static void nook_test_outlines_show_edges_and_the_diagonals_that_matter(void **state) {
    enum { ORANGE = 232 };
    nook_mesh mesh = mesh_block_on_floor(*state, NOOK_AO_VERTEX);
    const nook_slice_options options = {.outline = true, .show = NOOK_SLICE_AO};
    memset(pixels, BLANK, sizeof pixels);
    assert_ok(nook_mesh_slice(&mesh, NOOK_FACE_POS_Y, 0, &options, pixels, sizeof pixels));
    for (int y = 0; y <= 48; y++)
        for (int x = 0; x <= 48; x++) {
            const int u = x % 16, v = y % 16;
            const bool is_floor = x < 48 && y < 48 && (x / 16 != 1 || y / 16 != 1);
            const bool is_edge = u == 0 || u == 15 || v == 0 || v == 15;
            const bool is_dot = y % 2 == 0 && (x == y || x + y == 47);
            const uint8_t *pixel = pixels + (size_t)3 * (size_t)(512 * y + x);
            assert_int_equal(pixel[0] == ORANGE && pixel[2] < 100, is_floor && (is_edge || is_dot));
        }
    // With an atlas the faces merge, so there is no edge between the first two.
    mesh = mesh_block_on_floor(*state, NOOK_AO_ATLAS);
    assert_ok(nook_mesh_slice(&mesh, NOOK_FACE_POS_Y, 0, &options, pixels, sizeof pixels));
    assert_true(red_at(0, 1) == ORANGE && (red_at(16, 1) > ORANGE || red_at(1, 16) > ORANGE));
}

static void nook_test_bad_calls_draw_nothing(void **state) {
    const nook_mesh mesh = mesh_block_on_floor(*state, NOOK_AO_VERTEX);
    const nook_face up = NOOK_FACE_POS_Y;
    const size_t size = sizeof pixels;
    const struct {
        nook_slice_options options;
        nook_status status;
    } cases[] = {{{.zoom = -1}, NOOK_ERROR_VALUE},
                 {{.zoom = NOOK_MAX_SLICE_ZOOM + 1}, NOOK_ERROR_VALUE},
                 {{.width = -1}, NOOK_ERROR_VALUE},
                 {{.height = -1}, NOOK_ERROR_VALUE},
                 {{.channels = 2}, NOOK_ERROR_VALUE},
                 {{.show = (nook_slice_show)3}, NOOK_ERROR_VALUE},
                 {{.palette = &(nook_paint){.material = 0}, .palette_size = 1}, NOOK_ERROR_VALUE},
                 {{.brightness = &(nook_brightness){{1, NAN}}}, NOOK_ERROR_VALUE},
                 {{.sun_altitude = &(float){NAN}}, NOOK_ERROR_VALUE},
                 {{.channels = 4}, NOOK_ERROR_BUFFER_SIZE},
                 {{.width = INT_MAX, .height = INT_MAX}, NOOK_ERROR_BUFFER_SIZE},
                 {{.show = NOOK_SLICE_LIGHT}, NOOK_ERROR_NO_LIGHT},
                 {{.left = INT_MAX, .top = INT_MIN, .outline = true}, NOOK_OK},
                 {{.left = INT_MIN, .outline = true}, NOOK_OK}};
    memset(pixels, BLANK, size);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(nook_mesh_slice(&mesh, up, 0, &cases[i].options, pixels, size),
                         cases[i].status);
    assert_int_equal(nook_mesh_slice(NULL, up, 0, NULL, pixels, size), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_mesh_slice(&mesh, up, 0, NULL, NULL, size), NOOK_ERROR_ARGUMENT);
    assert_int_equal(nook_mesh_slice(&mesh, up, 0, NULL, pixels, size - 1), NOOK_ERROR_BUFFER_SIZE);
    assert_int_equal(nook_mesh_slice(&mesh, NOOK_FACE_COUNT, 0, NULL, pixels, size),
                     NOOK_ERROR_VALUE);
    for (int layer = -1; layer <= 32; layer += 33)
        assert_int_equal(nook_mesh_slice(&mesh, up, layer, NULL, pixels, size),
                         NOOK_ERROR_COORDINATE_RANGE);
    assert_ok(nook_mesh_slice(&(nook_mesh){0}, up, 0, NULL, pixels, size));
    for (size_t i = 0; i < size; i++) assert_int_equal(pixels[i], BLANK);

    assert_ok(nook_mesh_slice(&mesh, up, 1, NULL, pixels, size));
    assert_true(red_at(16, 16) == 255 && red_at(31, 31) == 255 && red_at(32, 31) == BLANK);
}

enum { PAD = 1, POST, SHEET, CUBE };

// A pad and a post in one cell, a diamond that stands out of the next, and a cube beside that.
static nook_mesh mesh_shapes(nook_mesher *mesher, nook_ao ao, nook_block_table **table) {
    static const nook_block_quad stacked[] = {
        {{{0, 0.75f, 0}, {0, 0.75f, 1}, {0.5f, 0.75f, 1}, {0.5f, 0.75f, 0}}, .texture = POST},
        {{{0, 0, 0}, {0, 0, 1}, {1, 1, 1}, {1, 1, 0}}, .texture = SHEET},
        {{{0, 0.25f, 0}, {0, 0.25f, 1}, {1, 0.25f, 1}, {1, 0.25f, 0}}, .texture = PAD}};
    static const nook_block_quad diamond = {
        {{0, 1.5f, 0.5f}, {1, 1.5f, 0}, {2, 1.5f, 0.5f}, {1, 1.5f, 1}},
        .texture = SHEET,
        .two_sided = true};
    const nook_block blocks[] = {
        [1] = {.layer = NOOK_LAYER_CUTOUT, NOOK_SHAPE_QUADS, .quads = stacked, .quad_count = 3},
        {.layer = NOOK_LAYER_CUTOUT, NOOK_SHAPE_QUADS, .quads = &diamond, .quad_count = 1},
        {.textures = NOOK_TEXTURE(CUBE), NOOK_LAYER_CUTOUT}};
    static const uint16_t ids[4 * 4 * 4] = {1, 2, 3};
    assert_ok(nook_block_table_create(blocks, 4, NULL, table));
    const nook_view view = nook_view_dense(ids, NULL, 2, 4, NULL);
    nook_mesh mesh;
    assert_ok(nook_mesh_chunk(mesher, &view,
                              &(nook_mesh_options){*table, NOOK_FORMAT_RECORDS, .ao = ao}, &mesh));
    return mesh;
}

static void nook_test_each_pixel_shows_the_nearest_shape_that_faces_it(void **state) {
    const nook_paint palette[] = {
        [PAD] = {.color = {50}}, {.color = {100}}, {.color = {150}}, {.color = {200}}};
    nook_slice_options options = {
        .zoom = 80, .width = 512, .height = 512, .palette = palette, .palette_size = 5};
    for (nook_ao ao = 0; ao < NOOK_AO_COUNT; ao++) {
        nook_block_table *table;
        const nook_mesh mesh = mesh_shapes(*state, ao, &table);
        memset(pixels, BLANK, sizeof pixels);
        assert_ok(nook_mesh_slice(&mesh, NOOK_FACE_POS_Y, 1, &options, pixels, sizeof pixels));
        assert_int_equal(red_at(10, 10), BLANK);
        assert_ok(nook_mesh_slice(&mesh, NOOK_FACE_POS_Y, 0, &options, pixels, sizeof pixels));
        for (int y = 0; y < 80; y++)
            for (int x = 0; x < 240; x++) {
                const bool in_diamond = fabs(x + 0.5 - 160) / 2 + fabs(y + 0.5 - 40) < 40;
                const int beside = x < 160 ? BLANK : 200;
                assert_int_equal(red_at(x, y), x < 40 ? 100 : x < 80 || in_diamond ? 150 : beside);
            }
        // From below, only the two-sided quad shows, and the cube covers that.
        memset(pixels, BLANK, sizeof pixels);
        options.top = -31 * 80;
        assert_ok(nook_mesh_slice(&mesh, NOOK_FACE_NEG_Y, 0, &options, pixels, sizeof pixels));
        assert_true(red_at(40, 40) == BLANK && red_at(150, 40) == 150 && red_at(170, 40) == 200);
        options.top = 0;
        nook_block_table_destroy(table);
    }
}

static void nook_test_slanted_outlines_have_no_gaps(void **state) {
    nook_block_table *table;
    const nook_mesh mesh = mesh_shapes(*state, NOOK_AO_VERTEX, &table);
    memset(pixels, BLANK, sizeof pixels);
    assert_ok(nook_mesh_slice(&mesh, NOOK_FACE_POS_Y, 0, &(nook_slice_options){.outline = true},
                              pixels, sizeof pixels));
    for (int x = 17; x < 32; x++) { // The diamond's left half.
        int top = 0;
        while (top < 8 && red_at(x, top) == BLANK) top++;
        assert_true(red_at(x, top) == 232 && red_at(x, 15 - top) == 232);
        assert_true(top >= 7 || red_at(x, top + 1) == 255);
    }
    nook_block_table_destroy(table);
}

static int create_mesher(void **state) { return (*state = nook_mesher_create(NULL)) == NULL; }

static int destroy_mesher(void **state) {
    nook_mesher_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_every_mode_is_drawn_as_the_reference_shades_it),
        cmocka_unit_test(nook_test_outlines_show_edges_and_the_diagonals_that_matter),
        cmocka_unit_test(nook_test_each_pixel_shows_the_nearest_shape_that_faces_it),
        cmocka_unit_test(nook_test_slanted_outlines_have_no_gaps),
        cmocka_unit_test(nook_test_bad_calls_draw_nothing)};
    return cmocka_run_group_tests(tests, create_mesher, destroy_mesher);
}
