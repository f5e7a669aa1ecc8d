// The shaders of smooth surfaces, by their pixels.
#include "draw/studio.h"
#include "host/drawn_surface.h"

enum { PIXELS = 64, UNIT = NOOK_SURFACE_UNIT };

typedef struct {
    nook_studio *studio;
    nook_camera camera;
    nook_surface_mesh mesh;
    int origin[3], level;
} shot;

static nook_status paint(void *context) {
    static nook_surface_painter painter;
    const shot *taken = context;
    const nook_frame frame = nook_camera_frame(&taken->camera);
    nook_renderer_begin(taken->studio->renderer, &frame);
    return nook_draw_surface(&painter, &taken->mesh, taken->origin, taken->level);
}

static void shoot(shot *taken) {
    nook_picture *picture = &taken->studio->picture;
    free(picture->pixels);
    *picture = (nook_picture){.width = PIXELS, .height = PIXELS};
    assert_ok(nook_picture_draw(picture, paint, taken));
}

// Where a pixel's ray meets the plane at 0 along an axis.
static void find_hit(const nook_camera *camera, int pixel, int axis, double hit[3]) {
    double ray[3];
    const int row = pixel / PIXELS;
    nook_pixel_ray(camera, pixel % PIXELS + 0.5, row + 0.5, ray);
    for (int k = 0; k < 3; k++) hit[k] = camera->eye[k] - ray[k] * camera->eye[axis] / ray[axis];
}

static void nook_test_images_blend_by_the_distance_to_each_corner(void **state) {
    static const uint8_t images[3][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}};
    nook_look looks[3];
    for (uint16_t i = 0; i < 3; i++)
        looks[i] = (nook_look){.color = {255, 255, 255, 255}, .image = (uint16_t)(2 - i)};
    nook_studio_use(*state, &(nook_renderer_options){looks, 3, .images = {images[0], 1, 3}});
    nook_surfacer *surfacer = nook_surfacer_create(NULL);
    for (int i = 0; i < 27; i++) {
        const uint16_t materials[3] = {(uint16_t)(i % 3), (uint16_t)(i / 3 % 3), (uint16_t)(i / 9)};
        const nook_surface_vertex vertices[3] = {
            {{UNIT, UNIT, UNIT}, materials[0], {0, 0, 127}, 0},
            {{9 * UNIT, UNIT, UNIT}, materials[1], {0, 0, 127}, 0},
            {{UNIT, 9 * UNIT, UNIT}, materials[2], {0, 0, 127}, 0}};
        shot taken = {*state, nook_camera_around((double[]){4, 4, 0}, 0, 0, 8, PIXELS),
                      .mesh = {vertices, 3, (uint32_t[]){0, 1, 2}, 1, NULL}};
        assert_ok(nook_blend_materials(surfacer, &taken.mesh));
        shoot(&taken);
        int compared = 0;
        for (int pixel = 0; pixel < PIXELS * PIXELS; pixel++) {
            double hit[3], expected[3] = {0};
            find_hit(&taken.camera, pixel, 2, hit);
            const double weights[3] = {1 - (hit[0] + hit[1]) / 8, hit[0] / 8, hit[1] / 8};
            if (fmin(weights[0], fmin(weights[1], weights[2])) < 0.02) continue;
            for (int k = 0; k < 3; k++) expected[2 - materials[k]] += weights[k];
            for (int k = 0; k < 3; k++)
                assert_true(fabs(nook_to_linear(pixel_at(*state, pixel, 0)[k]) - expected[k]) <
                            0.012);
            compared++;
        }
        assert_true(compared > 1000);
    }
    nook_surfacer_destroy(surfacer);
}

// The triangle reaches down to -2, as at a seam. The image's top half is white.
static void nook_test_an_image_stands_upright_and_keeps_its_place_at_any_level(void **state) {
    uint8_t image[8][8][4] = {0};
    memset(image, 255, sizeof image / 2);
    nook_studio_use(*state, &(nook_renderer_options){&(nook_look){.color = {255, 255, 255, 255}}, 1,
                                                     .images = {image[0][0], 8, 1}});
    for (int i = 0; i < 6; i++) {
        const int axis = i % 2 * 2, across = 2 - axis, level = i / 2;
        nook_surface_vertex vertices[3] = {0};
        for (int k = 0; k < 3; k++) {
            vertices[k].normal[axis] = 127, vertices[k].position[axis] = UNIT;
            vertices[k].position[across] = (uint16_t)(k == 1 ? 32 * UNIT : -UNIT);
            vertices[k].position[1] = (uint16_t)(k == 2 ? 32 * UNIT : -UNIT);
        }
        shot taken = {*state,
                      nook_camera_around((double[]){axis ? 2 : 0, -1, axis ? 0 : 2}, axis ? 0 : 90,
                                         0, 6, PIXELS),
                      {vertices, 3, (uint32_t[]){0, axis ? 1 : 2, axis ? 2 : 1}, 1, NULL},
                      {0, -3, 0},
                      level};
        shoot(&taken);
        for (int pixel = 0; pixel < PIXELS * PIXELS; pixel++) {
            double hit[3];
            find_hit(&taken.camera, pixel, axis, hit);
            const double height = fmod(hit[1] + 16, 4);
            if (fabs(fmod(height, 2) - 1) < 0.7)
                assert_int_equal(pixel_at(*state, pixel, 0)[0], height > 2 ? 255 : 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_images_blend_by_the_distance_to_each_corner),
        cmocka_unit_test(nook_test_an_image_stands_upright_and_keeps_its_place_at_any_level)};
    return cmocka_run_group_tests(tests, nook_studio_open, nook_studio_close);
}
