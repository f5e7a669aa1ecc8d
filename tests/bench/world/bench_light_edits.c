// Times single edits with light on and off: those that change no light, and the worst known.
#include "common.h"

enum {
    NOOK_QUIET_EDITS = 20000,
    NOOK_ROUNDS = 21,
    NOOK_STONE = 1,
    NOOK_DIRT = 2,
    NOOK_DEPTH = 256
};

typedef struct {
    nook_world *world;
    nook_lighter *lighter; // NULL with light off.
    uint16_t id;
    uint64_t seed;
} editor;

static void edit(const editor *e, nook_cell cell, uint16_t id) {
    must(nook_world_set(e->world, cell, id));
    if (e->lighter) must(nook_light_update(e->lighter, e->world));
}

// Rock up to y = 0, under a layer of sky.
static editor open_editor(const nook_world_options *options, nook_lighter *lighter) {
    editor e = {.lighter = lighter};
    nook_world_options chosen = *options;
    chosen.light = lighter != NULL;
    must(nook_world_create(&chosen, &e.world));
    must(nook_world_fill(e.world, (nook_box){{-64, -NOOK_DEPTH - 32, -64}, {64, 0, 64}},
                         NOOK_STONE));
    must(nook_world_fill(e.world, (nook_box){{-64, 0, -64}, {64, 32, 64}}, 0));
    return e;
}

// Changes a cell deep in the rock and changes it back, with an update after each.
static double quiet_lap(void *context) {
    editor *e = context;
    static nook_cell cells[NOOK_QUIET_EDITS];
    for (int i = 0; i < NOOK_QUIET_EDITS; i++)
        cells[i] = (nook_cell){random_below(&e->seed, 64), -40 - random_below(&e->seed, 64),
                               random_below(&e->seed, 64)};
    const double start = nook_now_us();
    for (int i = 0; i < NOOK_QUIET_EDITS; i++) edit(e, cells[i], e->id);
    for (int i = 0; i < NOOK_QUIET_EDITS; i++) edit(e, cells[i], NOOK_STONE);
    return (nook_now_us() - start) / (2 * NOOK_QUIET_EDITS);
}

static void race_quiet(const nook_world_options *options, nook_lighter *lighter, uint16_t id,
                       const char *name) {
    editor editors[] = {open_editor(options, NULL), open_editor(options, lighter)};
    editors[0].id = editors[1].id = id;
    nook_runner runners[] = {{.lap = quiet_lap, .context = &editors[0]},
                             {.lap = quiet_lap, .context = &editors[1]}};
    nook_race(runners, 2, NOOK_ROUNDS);
    printf("%-44s %7.1f ns, %.2fx the %.1f ns with light off\n", name, 1e3 * runners[1].time,
           runners[1].ratio, 1e3 * runners[0].time);
    for (int i = 0; i < 2; i++) nook_world_destroy(editors[i].world);
}

static double lid_lap(void *context) {
    const editor *e = context;
    const double start = nook_now_us();
    edit(e, (nook_cell){0, -1, 0}, e->id);
    return nook_now_us() - start;
}

// A hole in the ground, at the corner of four chunks, leads to a square shaft.
static void race_shaft(const nook_world_options *options, nook_lighter *lighter, int width,
                       const char *name) {
    editor opening = open_editor(options, lighter), closing = opening;
    closing.id = NOOK_STONE;
    const int min = -width / 2, max = min + width;
    must(
        nook_world_fill(opening.world, (nook_box){{min, -NOOK_DEPTH - 1, min}, {max, -1, max}}, 0));
    must(nook_light_update(lighter, opening.world));
    nook_runner runners[] = {{.lap = lid_lap, .context = &opening},
                             {.lap = lid_lap, .context = &closing}};
    nook_race(runners, 2, NOOK_ROUNDS);
    printf("%-44s %7.1f us to open, %.1f us to close\n", name, runners[0].time, runners[1].time);
    nook_world_destroy(opening.world);
}

int main(int argc, char **argv) {
    const nook_world_options options = {.simd = simd_argument(argc, argv),
                                        .missing = NOOK_MISSING_UNKNOWN};
    nook_lighter *lighter = nook_lighter_create(&(nook_lighter_options){.simd = options.simd});
    race_quiet(&options, lighter, NOOK_DIRT, "one opaque block for another");
    race_quiet(&options, lighter, 0, "digging and filling in the dark");
    race_shaft(&options, lighter, 1, "a shaft 256 deep and 1 wide");
    race_shaft(&options, lighter, 64, "a hole over a cavern 256 deep and 64 wide");
    nook_lighter_destroy(lighter);
    return 0;
}
