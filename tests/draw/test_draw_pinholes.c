// Case M4: no background shows where a long quad meets short ones.
#include <math.h>

#include "studio.h"
#include "support/random.h"

enum { CAMERAS = 60, PIXELS = 160 };

static const double slab[3] = {4, 1, 2};

static bool hits_slab(const nook_camera *camera, const double origin[3], int x, int y) {
    const double margin = 0.002;
    double ray[3], enters = 0, leaves = INFINITY;
    nook_pixel_ray(camera, x + 0.5, y + 0.5, ray);
    for (int axis = 0; axis < 3; axis++) {
        const double start = origin[axis] - camera->eye[axis];
        const double a = (start + margin) / ray[axis],
                     b = (start + slab[axis] - margin) / ray[axis];
        enters = fmax(enters, fmin(a, b));
        leaves = fmin(leaves, fmax(a, b));
    }
    return enters < leaves;
}

static int count_pinholes(nook_studio *studio, nook_mesh_options options, int32_t shift,
                          bool grow) {
    static const uint16_t cube[4][4][4] = {{{1, 1, 1, 1}}, {{2, 2, 3, 3}}};
    const nook_view view = nook_view_dense(cube, NULL, 2, 4, NULL);
    const nook_chunk_key key = nook_chunk_key_of((nook_cell){shift, 0, shift});
    const nook_mesh mesh = nook_studio_mesh(studio, key, &view, &options);
    assert_int_equal(mesh.faces[NOOK_LAYER_OPAQUE][NOOK_FACE_POS_Y].count, 3);

    const double origin[3] = {shift, 0, shift}, junction[3] = {shift + 2.0, 1, shift + 1.0};
    uint64_t random = 4;
    int holes = 0;
    for (int i = 0; i < CAMERAS; i++) {
        // From close up, so that most of the picture is inside the outline; half are at a slant.
        const double pitch = 2 + random_below(&random, i % 2 ? 7000 : 1500) / 100.0;
        nook_camera camera =
            nook_camera_around(junction, random_below(&random, 36000) / 100.0, pitch, 3, PIXELS);
        camera.eye[0] += random_below(&random, 1000) / 4000.0;
        nook_frame frame = nook_camera_frame(&camera);
        if (!grow) frame.pixel_size = 0;
        nook_studio_shoot(studio, &camera, &frame);
        for (int y = 0; y < PIXELS; y++)
            for (int x = 0; x < PIXELS; x++)
                holes += !pixel_at(studio, x, y)[3] && hits_slab(&camera, origin, x, y);
    }
    return holes;
}

static void use_white(nook_studio *studio, bool instanced) {
    nook_look looks[4];
    for (int i = 0; i < 4; i++) looks[i] = (nook_look){.color = {255, 255, 255, 255}};
    nook_studio_use(studio, &(nook_renderer_options){looks, 4, .instanced = instanced});
}

static void test_these_cameras_see_pinholes_unless_quads_grow(void **state) {
    use_white(*state, false);
    assert_true(count_pinholes(*state, (nook_mesh_options){0}, 0, false) > 0);
}

static void test_no_mode_has_pinholes_near_the_origin_or_far_from_it(void **state) {
    for (int records = 0; records < 2; records++) {
        use_white(*state, records);
        for (nook_ao ao = 0; ao < NOOK_AO_COUNT; ao++) {
            if (ao == NOOK_AO_SHADER && !records) continue;
            const nook_mesh_options options = {.format = (nook_format)records, .ao = ao};
            assert_int_equal(count_pinholes(*state, options, 0, true), 0);
            assert_int_equal(count_pinholes(*state, options, 100000, true), 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_these_cameras_see_pinholes_unless_quads_grow),
        cmocka_unit_test(test_no_mode_has_pinholes_near_the_origin_or_far_from_it)};
    return cmocka_run_group_tests(tests, nook_studio_open, nook_studio_close);
}
