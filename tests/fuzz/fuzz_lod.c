// Edits, loads, unloads, jobs and failed allocations on a world's levels; then any camera.
#include "fuzz.h"
#include "lod/model.h"

static int roll(void *input, int limit) { return take(input, limit); }

static void choose_for_any_camera(fuzz_input *input) {
    const nook_lod_options options = {.detail_radius = (float)take(input, 40) + 1,
                                      .view_distance = take_any_float(input),
                                      .bounds.max.y = take(input, 256),
                                      .balanced = take_chance(input, 2)};
    nook_lod *lod;
    if (nook_lod_create(&options, &lod) != NOOK_OK) return;
    for (int frame = 0; frame < 3; frame++) {
        nook_lod_camera camera = {
            .eye = {take_any_float(input), take(input, 256), take_any_float(input)}};
        for (int i = 0; i < 16 && take_chance(input, 2); i++)
            camera.view_projection[take(input, 16)] = take_any_float(input);
        const nook_lod_draw *draws;
        size_t count;
        if (nook_lod_choose(lod, &camera, &draws, &count) != NOOK_OK) assert_int_equal(count, 0);
        for (size_t i = 1; i < count; i++) assert_true(draws[i - 1].distance <= draws[i].distance);
        nook_lod_key key;
        while (nook_lod_take_wanted(lod, &key, 1))
            assert_ok(nook_lod_put(lod, key, NULL, lod, NULL));
        for (void *mesh; nook_lod_take_unused(lod, &key, &mesh);) assert_ptr_equal(mesh, lod);
    }
    nook_lod_destroy(lod);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_input input = {data, size};
    if (take_chance(&input, 2))
        choose_for_any_camera(&input);
    else
        nook_play_levels(roll, &input, size < 400 ? (int)size / 4 : 100);
    return 0;
}
