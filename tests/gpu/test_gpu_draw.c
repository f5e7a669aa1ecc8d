// The GPU mesher's buffers, drawn with no read-back, against the CPU's meshes.
#include "fixture.h"
#include "host/camera.h"
#include "host/picture.h"
#include "host/renderer.h"

enum { NOOK_CHUNKS = 3, NOOK_PIXELS = 200, NOOK_LOOKS = 16 };

typedef struct {
    nook_renderer *renderer;
    nook_frame frame;
    nook_mesh_options options;
    nook_gpu_mesher *mesher;
    nook_mesh_buffer buffer;
    nook_drawn_chunk chunks[NOOK_CHUNKS];
} stage;

static nook_status paint_from_gpu(void *context) {
    const stage *on = context;
    return nook_renderer_draw_gpu(on->renderer, &on->frame, on->mesher, on->options.ao);
}

static nook_status paint_from_cpu(void *context) {
    stage *on = context;
    return nook_renderer_draw(on->renderer, &on->frame, on->chunks, NOOK_CHUNKS);
}

static void load_chunks(stage *on) {
    static nook_cells volume;
    for (int i = 0; i < NOOK_CHUNKS; i++) {
        nook_clear_cells(&volume);
        nook_scene_cells(i, 3, &volume);
        for (int cell = 0; cell < NOOK_REFERENCE_CELLS; cell++)
            volume.light[cell] = (uint8_t)(8 + cell % 38 / 5);
        const nook_view view = nook_view_of_cells(&volume);
        const nook_chunk_key key = {i - 1, i % 2, -2};
        nook_mesh mesh;
        assert_ok(nook_mesh_chunk(nook_fixture.cpu, &view, &on->options, &mesh));
        assert_ok(nook_drawn_chunk_set(&on->chunks[i], &on->buffer, (nook_lod_key){key, 0}, &mesh,
                                       &on->options));
        assert_ok(nook_gpu_upload(on->mesher, key, &view));
    }
    assert_ok(nook_gpu_mesh(on->mesher));
}

static void compare_pictures(stage *on) {
    nook_picture gpu = {.width = NOOK_PIXELS, .height = NOOK_PIXELS}, cpu = gpu;
    assert_ok(nook_picture_draw(&gpu, paint_from_gpu, on));
    assert_ok(nook_picture_draw(&cpu, paint_from_cpu, on));
    int drawn = 0, unlike = 0;
    for (int i = 0; i < 4 * NOOK_PIXELS * NOOK_PIXELS; i++) {
        drawn += cpu.pixels[i] != 0;
        unlike += abs(cpu.pixels[i] - gpu.pixels[i]) > 1;
    }
    assert_true(drawn > NOOK_PIXELS * NOOK_PIXELS / 2);
    // Quads that meet at an edge tie in depth there, and are drawn in another order.
    assert_in_range(unlike, 0, drawn / 100);
    free(gpu.pixels);
    free(cpu.pixels);
}

static void test_indirect_draws_give_the_cpus_picture(void **state) {
    (void)state;
    nook_look looks[NOOK_LOOKS];
    for (int i = 0; i < NOOK_LOOKS; i++)
        looks[i] =
            (nook_look){.color = {(uint8_t)(255 - 13 * i), (uint8_t)(60 + 12 * i), 200, 255}};
    nook_camera camera = {{50, 110, 40}, .field_of_view = 45, .near = 1,
                          .far = 400,    NOOK_PIXELS,         NOOK_PIXELS};
    nook_camera_look_at(&camera, (double[]){16, 20, -48});
    stage on = {.renderer =
                    nook_renderer_create(&(nook_renderer_options){looks, .look_count = NOOK_LOOKS}),
                .frame = nook_camera_frame(&camera)};
    for (int soft = 0; soft < 2; soft++) {
        on.options =
            (nook_mesh_options){.format = NOOK_FORMAT_RECORDS,
                                .ao = soft ? NOOK_AO_KERNEL5 : NOOK_AO_VERTEX,
                                .lighting = soft ? NOOK_LIGHTING_SMOOTH : NOOK_LIGHTING_NONE};
        on.mesher = nook_fixture_mesher((nook_gpu_mesher_options){
            .ao = on.options.ao, .lighting = on.options.lighting, .chunk_capacity = 8});
        load_chunks(&on);
        compare_pictures(&on);
        nook_gpu_mesher_destroy(on.mesher);
    }
    for (int i = 0; i < NOOK_CHUNKS; i++) nook_drawn_chunk_clear(&on.chunks[i]);
    nook_mesh_buffer_release(&on.buffer);
    nook_renderer_destroy(on.renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_indirect_draws_give_the_cpus_picture)};
    return cmocka_run_group_tests(tests, nook_open_fixture, nook_close_fixture);
}
