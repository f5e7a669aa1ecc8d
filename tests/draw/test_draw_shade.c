// Every AO mode's pixels, against rays traced in C through the reference's faces.
#include <math.h>
#include <stdio.h>

#include "mesh/generate.h"
#include "studio.h"
#include "support/random.h"

enum { KINDS = 12, PIXELS = 96 };

static const nook_brightness table = {{0.95f, 0.6f, 0.45f, 0.1f}};
static const float sun_altitude = 0.6f;

static nook_cells volume;
static nook_block blocks[KINDS];
static nook_look looks[KINDS];

typedef struct hit {
    int cell[3], face; // The face is -1 for a miss.
    double u, v;
} hit;

static bool shows_face(const int cell[3], int face) {
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < 0 || cell[axis] >= volume.size[axis]) return false;
    nook_reference_face unused;
    return nook_reference_face_of(&volume, &(nook_mesh_options){.ao = NOOK_AO_NONE}, cell, face,
                                  &unused);
}

static hit trace(const nook_camera *camera, double x, double y) {
    double ray[3];
    nook_pixel_ray(camera, x, y, ray);
    hit found = {.face = -1};
    for (int axis = 0; axis < 3; axis++) found.cell[axis] = (int)floor(camera->eye[axis]);
    for (double reached = 0; reached < camera->far / 4;) {
        int axis = 0;
        reached = INFINITY;
        for (int i = 0; i < 3; i++) {
            const double next = fabs((found.cell[i] + (ray[i] > 0) - camera->eye[i]) / ray[i]);
            if (next < reached) reached = next, axis = i;
        }
        found.cell[axis] += ray[axis] > 0 ? 1 : -1;
        if (!shows_face(found.cell, 2 * axis + (ray[axis] > 0))) continue;
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        found.face = 2 * axis + (ray[axis] > 0);
        found.u = camera->eye[u] + reached * ray[u] - found.cell[u];
        found.v = camera->eye[v] + reached * ray[v] - found.cell[v];
        return found;
    }
    return (hit){.face = -1};
}

// What each pixel's centre shows, unless an edge is near it.
static hit hits[PIXELS][PIXELS];
static bool at_edge[PIXELS][PIXELS];

static void trace_picture(const nook_camera *camera) {
    for (int y = 0; y < PIXELS; y++)
        for (int x = 0; x < PIXELS; x++) {
            const hit middle = hits[y][x] = trace(camera, x + 0.5, y + 0.5);
            at_edge[y][x] = false;
            for (int i = 0; i < 4 && !at_edge[y][x]; i++) {
                const hit near = trace(camera, x + (i & 1 ? 0.7 : 0.3), y + (i & 2 ? 0.7 : 0.3));
                at_edge[y][x] = memcmp(&near, &middle, offsetof(hit, u)) != 0;
            }
        }
}

static double brightness_of(double occlusion) {
    const double level = occlusion / 85;
    const int below = level < 2 ? (int)level : 2;
    return table.at_occlusion[below] * (below + 1 - level) +
           table.at_occlusion[below + 1] * (level - below);
}

static bool uses_atlas(nook_ao ao) { return ao == NOOK_AO_ATLAS || ao >= NOOK_AO_KERNEL3_ATLAS; }

// An atlas blends bilinearly. Otherwise the face is two triangles.
static double corner_weight(const nook_reference_face *face, nook_ao ao, hit at, int corner) {
    const double near_u = corner & 1 ? at.u : 1 - at.u, near_v = corner & 2 ? at.v : 1 - at.v;
    if (uses_atlas(ao)) return near_u * near_v;
    const bool on_diagonal = (corner == 1 || corner == 2) == (face->diagonal == 1);
    return on_diagonal ? fmin(near_u, near_v) : fmax(near_u + near_v - 1, 0);
}

static void assert_shade(const uint8_t *pixel, const nook_mesh_options *options, hit at,
                         int tolerance) {
    nook_mesh_options at_vertices = *options;
    if (options->ao == NOOK_AO_ATLAS || options->ao == NOOK_AO_SHADER)
        at_vertices.ao = NOOK_AO_VERTEX;
    nook_reference_face face;
    assert_true(nook_reference_face_of(&volume, &at_vertices, at.cell, at.face, &face));
    double shade[NOOK_CHANNELS] = {0}, brightness = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double weight = corner_weight(&face, options->ao, at, corner);
        for (int i = 0; i < NOOK_CHANNELS; i++) shade[i] += weight * face.shade[corner][i];
        brightness += weight * brightness_of(face.shade[corner][NOOK_OCCLUSION]);
    }
    if (uses_atlas(options->ao)) brightness = brightness_of(shade[NOOK_OCCLUSION]);
    if (options->lighting)
        brightness *= nook_light_brightness((float)shade[NOOK_SUN] / 255,
                                            (float)shade[NOOK_EMISSIVE] / 255, sun_altitude);
    for (int i = 0; i < 3; i++) {
        const int wanted = nook_to_level(brightness * nook_to_linear(looks[face.texture].color[i]));
        if (abs(pixel[i] - wanted) > tolerance)
            fail_msg("AO %d, format %d, lighting %d: face %d of (%d,%d,%d) is %d, not %d",
                     options->ao, options->format, options->lighting, at.face, at.cell[0],
                     at.cell[1], at.cell[2], pixel[i], wanted);
    }
}

static void shoot(nook_studio *studio, const nook_camera *camera) {
    nook_frame frame = nook_camera_frame(camera);
    frame.brightness = table;
    frame.sun_altitude = sun_altitude;
    nook_studio_shoot(studio, camera, &frame);
}

static void assert_picture(const nook_studio *studio, const nook_mesh_options *options) {
    int shaded = 0;
    for (int y = 0; y < PIXELS; y++)
        for (int x = (y & 1); x < PIXELS; x += 2) {
            if (at_edge[y][x]) continue;
            const uint8_t *pixel = pixel_at(studio, x, y);
            assert_int_equal(pixel[3], hits[y][x].face < 0 ? 0 : 255);
            // Filtering may round an atlas's weights, and its result, to eight bits.
            if (pixel[3]) assert_shade(pixel, options, hits[y][x], uses_atlas(options->ao) ? 3 : 1);
            shaded += pixel[3] != 0;
        }
    assert_true(shaded > 200);
}

static void use_random_looks(nook_studio *studio, bool instanced, nook_dialect dialect) {
    uint64_t random = 5;
    for (int i = 0; i < 4 * KINDS; i++)
        looks[i / 4].color[i % 4] = (uint8_t)(128 + random_below(&random, 128));
    nook_studio_use(
        studio, &(nook_renderer_options){looks, KINDS, .dialect = dialect, .instanced = instanced});
}

// Fills the last six cells of each axis, and the halo there, with faces of the opaque layer. Unless
// `plain`, what casts AO differs from what stops light.
static nook_block_table *random_scene(uint64_t *random, int size, bool plain) {
    volume = (nook_cells){.size = {size, size, size}, .blocks = blocks};
    nook_random_blocks(random, KINDS, blocks, KINDS);
    for (int i = 0; i < KINDS; i++) {
        if (plain) blocks[i] = (nook_block){.textures = NOOK_TEXTURE((uint16_t)i)};
        if (blocks[i].layer != NOOK_LAYER_OPAQUE) blocks[i].shape = NOOK_SHAPE_MODEL;
    }
    blocks[1] = (nook_block){.textures = {0, 1, 2, 3, 4, 5}};
    for (int i = 0; i < NOOK_REFERENCE_CELLS; i++) {
        const bool wanted =
            i % 38 >= size - 3 && i / 38 % 38 >= size - 3 && i / 38 / 38 >= size - 3;
        const int pick = wanted ? random_below(random, 20) : 20;
        volume.ids[i] = (uint16_t)(pick < 5 ? 1 : pick < 8 ? random_below(random, KINDS) : 0);
        volume.light[i] = (uint8_t)random_below(random, 256);
    }
    nook_block_table *made;
    assert_ok(nook_block_table_create(blocks, KINDS, NULL, &made));
    return made;
}

// Every fourth scene lies in the last corner of a whole chunk.
static void check_scene(nook_studio *studio, uint64_t seed, const nook_mesh_options *modes,
                        size_t mode_count) {
    uint64_t random = seed;
    const int size = seed % 4 ? 6 : 32;
    nook_block_table *made = random_scene(&random, size, seed % 3 == 0);
    nook_stored_cells stored;
    nook_store_randomly(&random, &volume, KINDS, NOOK_MAX_HALO, &stored);
    const double middle[3] = {size - 2.9, size - 3.1, size - 3.0};
    const nook_camera camera =
        nook_camera_around(middle, 33 + 90.0 * (double)(seed % 4), seed % 2 ? -27 : 31, 9, PIXELS);
    trace_picture(&camera);
    for (size_t i = 0; i < mode_count; i++) {
        nook_mesh_options options = modes[i];
        options.blocks = made;
        nook_studio_mesh(studio, (nook_chunk_key){0}, &stored.view, &options);
        shoot(studio, &camera);
        assert_picture(studio, &options);
    }
    nook_free_stored(&stored);
    nook_block_table_destroy(made);
}

#define RECORDS .format = NOOK_FORMAT_RECORDS
#define SMOOTH .lighting = NOOK_LIGHTING_SMOOTH

static void test_indexed_quads_have_the_reference_shade(void **state) {
    const nook_mesh_options modes[] = {{.ao = NOOK_AO_VERTEX},
                                       {.ao = NOOK_AO_VERTEX, SMOOTH},
                                       {.ao = NOOK_AO_VERTEX, RECORDS, SMOOTH},
                                       {.ao = NOOK_AO_NONE, RECORDS, SMOOTH},
                                       {.ao = NOOK_AO_ATLAS},
                                       {.ao = NOOK_AO_ATLAS, RECORDS, SMOOTH},
                                       {.ao = NOOK_AO_SHADER, RECORDS},
                                       {.ao = NOOK_AO_SHADER, RECORDS, SMOOTH},
                                       {.ao = NOOK_AO_KERNEL3, SMOOTH},
                                       {.ao = NOOK_AO_KERNEL5, RECORDS},
                                       {.ao = NOOK_AO_KERNEL3_ATLAS, RECORDS, SMOOTH},
                                       {.ao = NOOK_AO_KERNEL5_ATLAS}};
    use_random_looks(*state, false, NOOK_GLSL_330);
    for (uint64_t seed = 0; seed < 4; seed++)
        check_scene(*state, seed, modes, sizeof modes / sizeof *modes);
}

static void test_instances_have_it_in_glsl_es(void **state) {
    const nook_mesh_options modes[] = {{.ao = NOOK_AO_VERTEX, SMOOTH},
                                       {.ao = NOOK_AO_ATLAS, SMOOTH},
                                       {.ao = NOOK_AO_SHADER, RECORDS, SMOOTH},
                                       {.ao = NOOK_AO_KERNEL3, RECORDS, SMOOTH}};
    use_random_looks(*state, true, NOOK_GLSL_ES_300);
    for (uint64_t seed = 5; seed < 7; seed++)
        check_scene(*state, seed, modes, sizeof modes / sizeof *modes);
}

// Both are within 1/255 of the same reference, so within 2/255 of each other.
static void test_shader_ao_matches_vertex_ao_in_every_layout(void **state) {
    const nook_mesh_options modes[] = {
        {.ao = NOOK_AO_VERTEX, RECORDS, SMOOTH},
        {.ao = NOOK_AO_SHADER, RECORDS, SMOOTH},
        {.ao = NOOK_AO_SHADER, RECORDS, .lighting = NOOK_LIGHTING_FLAT}};
    use_random_looks(*state, true, NOOK_GLSL_330);
    for (uint64_t seed = 8; seed < 20; seed++)
        check_scene(*state, seed, modes, sizeof modes / sizeof *modes);
}

// A floor under unseen blocks that cast AO, with a pixel's centre just inside each corner.
static void test_the_atlas_matches_vertex_ao_at_every_cell_corner(void **state) {
    enum { SIDE = 16, CELL_PIXELS = 32 };
    uint64_t random = 1;
    volume = (nook_cells){.size = {SIDE, 2, SIDE}, .blocks = blocks};
    blocks[1] = (nook_block){.textures = NOOK_TEXTURE(1)};
    blocks[2] = (nook_block){.shape = NOOK_SHAPE_MODEL, .casts_ao = NOOK_YES};
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int above = volume_index((int[]){i % SIDE, 1, i / SIDE});
        volume.ids[volume_index((int[]){i % SIDE, 0, i / SIDE})] = 1;
        volume.ids[above] = random_below(&random, 3) ? 0 : 2;
        volume.light[above] = (uint8_t)random_below(&random, 256);
    }
    nook_block_table *made;
    assert_ok(nook_block_table_create(blocks, 3, NULL, &made));
    nook_view view = nook_view_of_cells(&volume);
    memcpy(view.size, volume.size, sizeof view.size);
    const nook_mesh_options vertex = {made, SMOOTH}, atlas = {made, .ao = NOOK_AO_ATLAS, SMOOTH};
    use_random_looks(*state, false, NOOK_GLSL_330);
    nook_studio_mesh(*state, (nook_chunk_key){0}, &view, &atlas);

    for (int corner = 0; corner < 4; corner++) {
        const int u = corner & 1, v = corner >> 1; // Along z and x.
        const double shift = 0.45 / CELL_PIXELS;
        const double middle[3] = {SIDE / 2.0 + (v ? shift : -shift), 1,
                                  SIDE / 2.0 + (u ? shift : -shift)};
        const nook_camera camera = nook_camera_around(middle, 0, 90, SIDE, SIDE * CELL_PIXELS);
        shoot(*state, &camera);
        for (int x = 0; x < SIDE; x++)
            for (int z = 0; z < SIDE; z++)
                assert_shade(pixel_at(*state, (x + v) * CELL_PIXELS - v, (z + u) * CELL_PIXELS - u),
                             &vertex, (hit){{x, 0, z}, NOOK_FACE_POS_Y, u, v}, 1);
    }
    nook_block_table_destroy(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_indexed_quads_have_the_reference_shade),
        cmocka_unit_test(test_instances_have_it_in_glsl_es),
        cmocka_unit_test(test_shader_ao_matches_vertex_ao_in_every_layout),
        cmocka_unit_test(test_the_atlas_matches_vertex_ao_at_every_cell_corner)};
    return cmocka_run_group_tests(tests, nook_studio_open, nook_studio_close);
}
