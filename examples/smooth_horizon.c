// Draws a smooth terrain 4,096 cells wide, in six levels of detail and four blended materials.
// Usage: smooth_horizon [OUT.png]. The context and the renderer stand in for an engine's own.
#include <math.h>
#include <nook/export.h>
#include <stdlib.h>

#include "host/camera.h"
#include "host/drawn_surface.h"
#include "host/gl_context.h"
#include "host/picture.h"
#include "host/renderer.h"

enum { HALO = NOOK_SURFACE_HALO, SIDE = 32 + 2 * HALO, TOP_LEVEL = 5, WIDTH = 800, HEIGHT = 400 };
enum { SAND, GRASS, ROCK, SNOW, MATERIAL_COUNT, IMAGE_SIDE = 64 };

static double eye[3] = {-400, 16, 190}; // Its height is above the ground, to start with.

static void check(nook_status status) {
    if (status == NOOK_OK) return;
    (void)fprintf(stderr, "smooth_horizon: %s\n", nook_status_string(status));
    exit(1);
}

// From 0 to 1. It repeats after `mask + 1`.
static float noise(float x, float z, unsigned mask) {
    const float u = x - floorf(x), v = z - floorf(z), s = u * u * (3 - 2 * u),
                t = v * v * (3 - 2 * v);
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t hash = ((unsigned)((int)floorf(x) + i % 2) & mask) * 0x9e3779b1u +
                        ((unsigned)((int)floorf(z) + i / 2) & mask) * 0x85ebca6bu;
        hash = (hash ^ hash >> 15) * 0x2c1b3c6du;
        sum += (float)(hash >> 8) * 0x1p-24f * (i % 2 ? s : 1 - s) * (i / 2 ? t : 1 - t);
    }
    return sum;
}

static float height_at(float x, float z) {
    float height = 0;
    for (int size = 512; size >= 8; size /= 2)
        height += (float)size * noise(x / (float)size + 7.3f, z / (float)size + 3.1f, 0xffff);
    return 4 + height * height * height / 2.2e6f;
}

typedef struct chunk_samples {
    float distances[SIDE * SIDE * SIDE];
    uint8_t materials[SIDE * SIDE * SIDE];
} chunk_samples;

// A generator can sample any level directly. A point has the same value in each.
static nook_field generate(const int origin[3], int level, int size, chunk_samples *to) {
    const int side = size + 2 * HALO, step = 1 << level;
    for (int z = 0; z < side; z++)
        for (int x = 0; x < side; x++) {
            const float at_x = (float)(origin[0] + (x - HALO) * step),
                        at_z = (float)(origin[2] + (z - HALO) * step);
            const float height = height_at(at_x, at_z);
            const float slope =
                hypotf(height_at(at_x + 1, at_z) - height, height_at(at_x, at_z + 1) - height);
            const uint8_t material = height - 20 * slope > 150 ? SNOW
                                     : slope > 0.7f            ? ROCK
                                     : height < 26             ? SAND
                                                               : GRASS;
            for (int y = 0; y < side; y++) {
                to->distances[x + side * (y + side * z)] =
                    (float)(origin[1] + (y - HALO) * step) - height;
                to->materials[x + side * (y + side * z)] = material;
            }
        }
    const nook_field field = nook_field_padded(to->distances, NOOK_SAMPLE_FLOAT, size, HALO);
    return nook_field_with_materials(field, to->materials, 1);
}

// A chunk is split if the eye is within twice its width. That keeps neighbours one level apart.
static bool is_split(const int key[3], int level) {
    bool near = level > 0;
    for (int axis = 0; axis < 3; axis++)
        near = near && fabs(eye[axis] / (32 << level) - (key[axis] + 0.5)) < 2;
    return near;
}

static uint32_t coarser_neighbours(const int key[3], int level) {
    uint32_t coarser = 0;
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT && level < TOP_LEVEL; i++) {
        const int parent[3] = {(key[0] + i % 3 - 1) >> 1, (key[1] + i / 3 % 3 - 1) >> 1,
                               (key[2] + i / 9 - 1) >> 1};
        coarser |= (uint32_t)!is_split(parent, level + 1) << i;
    }
    return coarser;
}

static nook_surfacer *surfacer;
static nook_surface_painter painter;
static size_t triangles;

// An engine would keep each mesh until its mask of coarser neighbours changes.
static void draw_chunk(const int key[3], int level) {
    static chunk_samples own, next_level;
    const int origin[3] = {key[0] * (32 << level), key[1] * (32 << level), key[2] * (32 << level)};
    nook_field field = generate(origin, level, 32, &own), coarse;
    field.coarser = coarser_neighbours(key, level);
    if (field.coarser) {
        coarse = generate(origin, level + 1, 16, &next_level);
        field.coarse = &coarse;
    }
    nook_surface_mesh mesh;
    check(nook_mesh_field(surfacer, &field, NULL, &mesh));
    check(nook_blend_materials(surfacer, &mesh));
    if (mesh.triangle_count) check(nook_draw_surface(&painter, &mesh, origin, level));
    triangles += mesh.triangle_count;
}

static void draw_tree(const int key[3], int level) {
    if (!is_split(key, level))
        draw_chunk(key, level);
    else
        for (int i = 0; i < 8; i++)
            draw_tree((int[]){2 * key[0] + i % 2, 2 * key[1] + i / 2 % 2, 2 * key[2] + i / 4},
                      level - 1);
}

static nook_status paint(void *renderer) {
    const nook_camera camera = {{eye[0], eye[1], eye[2]},
                                .yaw = 228,
                                .pitch = 6,
                                .field_of_view = 55,
                                .near = 1,
                                .far = 4000,
                                WIDTH,
                                HEIGHT};
    nook_frame frame = nook_camera_frame(&camera);
    nook_shade_sides(&frame);
    nook_renderer_begin(renderer, &frame);
    triangles = 0;
    for (int i = 0; i < 16; i++) draw_tree((int[]){i % 4 - 2, 0, i / 4 - 2}, TOP_LEVEL);
    return NOOK_OK;
}

// Each material's image is noise of its own grain.
static nook_renderer *make_renderer(void) {
    static const float colors[][3] = {
        {222, 200, 150}, {105, 160, 70}, {150, 135, 125}, {250, 250, 255}};
    static const unsigned grains[] = {32, 32, 16, 8};
    static uint8_t pixels[MATERIAL_COUNT][IMAGE_SIDE][IMAGE_SIDE][4];
    nook_look looks[MATERIAL_COUNT];
    for (int m = 0; m < MATERIAL_COUNT; m++) {
        looks[m] = (nook_look){.color = {255, 255, 255, 255}, .image = (uint16_t)m};
        for (unsigned y = 0; y < IMAGE_SIDE; y++)
            for (unsigned x = 0; x < IMAGE_SIDE; x++) {
                const float grain = noise((float)(x * grains[m]) / IMAGE_SIDE,
                                          (float)(y * grains[m]) / IMAGE_SIDE, grains[m] - 1);
                for (int k = 0; k < 4; k++)
                    pixels[m][y][x][k] =
                        k < 3 ? (uint8_t)(colors[m][k] * (1 - (m == SNOW ? 0.05f : 0.3f) * grain))
                              : 255;
            }
    }
    return nook_renderer_create(&(nook_renderer_options){
        looks, MATERIAL_COUNT, .images = {&pixels[0][0][0][0], IMAGE_SIDE, MATERIAL_COUNT}});
}

int main(int argc, char **argv) {
    nook_gl_context context;
    const char *problem = nook_gl_open(&context), *path = argc > 1 ? argv[1] : "smooth_horizon.png";
    if (problem) return (void)fprintf(stderr, "smooth_horizon: %s\n", problem), 1;
    eye[1] += height_at((float)eye[0], (float)eye[2]);
    surfacer = nook_surfacer_create(NULL);
    nook_renderer *renderer = make_renderer();
    nook_picture picture = {WIDTH, HEIGHT, .samples = 4, .background = {190, 215, 245, 255}};
    check(surfacer && renderer ? nook_picture_draw(&picture, paint, renderer) : NOOK_ERROR_MEMORY);
    FILE *file = fopen(path, "wb");
    const nook_image image = {
        .pixels = picture.pixels, .width = WIDTH, .height = HEIGHT, .channels = 4};
    check(file ? nook_write_png(file, &image) : NOOK_ERROR_FILE);
    check(fclose(file) ? NOOK_ERROR_FILE : NOOK_OK);
    printf("%s: %zu triangles\n", path, triangles);
    free(picture.pixels);
    nook_renderer_destroy(renderer);
    nook_surfacer_destroy(surfacer);
    nook_gl_close(&context);
    return 0;
}
