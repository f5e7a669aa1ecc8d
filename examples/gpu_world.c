// Meshes a world on the GPU, edits it, and draws it with no read-back. Usage: gpu_world [OUT.png]
// The context and the renderer stand in for an engine's own.
#include <math.h>
#include <nook/export.h>
#include <nook/gpu_mesh.h>
#include <stdlib.h>

#include "host/camera.h"
#include "host/gl_context.h"
#include "host/picture.h"
#include "host/renderer.h"

enum { GRASS = 1, BRICK, SIDE = 96, WIDTH = 640, HEIGHT = 400 };

static nook_gpu *gpu;
static nook_gpu_mesher *mesher;

static void check(nook_status status) {
    if (status == NOOK_OK) return;
    (void)fprintf(stderr, "gpu_world: %s. %s\n", nook_status_string(status), nook_gpu_message(gpu));
    exit(1);
}

static void start(nook_gl_loader *loader) {
    check(nook_gpu_create(loader, NULL, &gpu)); // Such as glfwGetProcAddress.
    const nook_gpu_mesher_options options = {.ao = NOOK_AO_KERNEL3, .chunk_capacity = 64};
    check(nook_gpu_mesher_create(gpu, &options, &mesher));
}

static void update(nook_world *world) {
    for (nook_chunk_key key; nook_world_take_dirty(world, &key, 1);) {
        nook_snapshot *snapshot;
        check(nook_world_snapshot(world, key, &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        check(nook_gpu_upload(mesher, key, &view));
        nook_snapshot_release(snapshot);
    }
    check(nook_gpu_mesh(mesher));
}

static nook_world *make_hills(void) {
    nook_world *world;
    check(nook_world_create(&(nook_world_options){.halo = nook_ao_halo(NOOK_AO_KERNEL3)}, &world));
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) {
            const int height = (int)(10 + 8 * sin(x / 11.0) * cos(z / 14.0));
            check(nook_world_fill(world, (nook_box){{x, 0, z}, {x + 1, height, z + 1}}, GRASS));
        }
    return world;
}

static nook_status paint(void *renderer) {
    nook_camera camera = {{130, 75, 150}, .field_of_view = 35, .near = 1, .far = 400, WIDTH,
                          HEIGHT};
    nook_camera_look_at(&camera, (double[]){SIDE / 2.0, 5, SIDE / 2.0});
    const nook_frame frame = nook_camera_frame(&camera);
    return nook_renderer_draw_gpu(renderer, &frame, mesher, NOOK_AO_KERNEL3);
}

static void save_picture(const char *path) {
    const nook_look looks[] = {
        [GRASS] = {.color = {130, 190, 90, 255}}, [BRICK] = {.color = {200, 110, 90, 255}}};
    nook_renderer *renderer =
        nook_renderer_create(&(nook_renderer_options){looks, .look_count = 3});
    nook_picture picture = {WIDTH, HEIGHT, .samples = 4, .background = {200, 220, 245, 255}};
    check(renderer ? nook_picture_draw(&picture, paint, renderer) : NOOK_ERROR_MEMORY);
    FILE *file = fopen(path, "wb");
    const nook_image image = {
        .pixels = picture.pixels, .width = WIDTH, .height = HEIGHT, .channels = 4};
    check(file ? nook_write_png(file, &image) : NOOK_ERROR_FILE);
    check(fclose(file) ? NOOK_ERROR_FILE : NOOK_OK);
    free(picture.pixels);
    nook_renderer_destroy(renderer);
}

int main(int argc, char **argv) {
    nook_gl_context context;
    const char *problem = nook_gl_open(&context);
    if (problem) return (void)fprintf(stderr, "gpu_world: %s\n", problem), 1;
    start(context.load);
    nook_world *world = make_hills();
    update(world);
    printf("Meshed on %s\n", nook_gpu_renderer(gpu));

    check(nook_world_fill(world, (nook_box){{58, 0, 58}, {68, 36, 68}}, BRICK));
    update(world); // Of the hills, only the rows that the tower changed go up.
    save_picture(argc > 1 ? argv[1] : "gpu_world.png");

    nook_world_destroy(world);
    nook_gpu_mesher_destroy(mesher);
    nook_gpu_destroy(gpu);
    nook_gl_close(&context);
    return 0;
}
