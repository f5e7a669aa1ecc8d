// Times smooth meshing by instruction set, option and kind of field.
#include <nook/nook.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "race.h"
#include "support/scenes.h"
#include "surface/shapes.h"

// A lap takes several chunks, so that neither caches nor the branch predictor learn one.
enum { CHUNKS = 8, ROUNDS = 21, MOST_TRIALS = 4 * NOOK_SIMD_COUNT };

typedef struct trial {
    char name[48];
    nook_surfacer *surfacer;
    nook_surface_options options;
    nook_field fields[CHUNKS], coarse[CHUNKS];
    void *memory[CHUNKS];
    bool cold;
    size_t triangles;
} trial;

static trial trials[MOST_TRIALS];
static nook_runner runners[MOST_TRIALS];
static size_t trial_count;

static double lap_meshing(void *context) {
    trial *run = context;
    run->triangles = 0;
    if (run->cold) nook_flush_caches();
    const double start = nook_now_us();
    for (int i = 0; i < CHUNKS; i++) {
        nook_surface_mesh mesh;
        if (nook_mesh_field(run->surfacer, &run->fields[i], &run->options, &mesh) != NOOK_OK)
            abort();
        run->triangles += mesh.triangle_count;
    }
    return (nook_now_us() - start) / CHUNKS;
}

// Terrain and caves go on along x. Other shapes are the same in each chunk.
static trial *add_trial(const char *name, nook_shape_function *shape, nook_sample_type type,
                        nook_simd simd, nook_surface_options options) {
    trial *run = &trials[trial_count];
    *run =
        (trial){.surfacer = nook_surfacer_create(&(nook_surfacer_options){.simd = simd}), options};
    snprintf(run->name, sizeof run->name, "%s", name);
    const int halo = nook_surface_halo(&options), step = shape == nook_shape_sphere ? 0 : 32;
    const size_t side = 32 + 2 * (size_t)halo, count = side * side * side;
    for (int i = 0; i < CHUNKS; i++) {
        float *samples = run->memory[i] = malloc(count * (sizeof(float) + sizeof(int16_t)));
        run->fields[i] = nook_sample_shape(shape, (int[]){step * i, 0, 0}, 32, halo, samples);
        if (type != NOOK_SAMPLE_FLOAT)
            run->fields[i] = nook_to_fixed_point(&run->fields[i], type, 16, samples + count);
    }
    runners[trial_count++] = (nook_runner){run->name, lap_meshing, run, 0, 0};
    return run;
}

static void finish_race(const char *title) {
    size_t warm = 0; // The cold ones come last, and race apart so as not to cool the others.
    while (warm < trial_count && !trials[warm].cold) warm++;
    nook_race(runners, warm, ROUNDS);
    for (size_t i = warm; i < trial_count; i++) {
        nook_race(&runners[i], 1, ROUNDS);
        runners[i].ratio = runners[i].time / runners[0].time;
    }
    printf("%s\n", title);
    for (size_t i = 0; i < trial_count; i++) {
        printf("  %-26s %7.1f us %5.2f %6zu triangles\n", runners[i].name, runners[i].time,
               runners[i].ratio, trials[i].triangles / CHUNKS);
        nook_surfacer_destroy(trials[i].surfacer);
        for (int k = 0; k < CHUNKS; k++) free(trials[i].memory[k]);
    }
    trial_count = 0;
}

static void race_sets(const char *title, nook_shape_function *shape) {
    for (nook_simd simd = NOOK_SIMD_COUNT - 1; simd > NOOK_SIMD_BEST; simd--)
        for (int i = 0; i < 4 && nook_simd_supported(simd); i++) {
            char name[48];
            snprintf(name, sizeof name, "%s %s%s", nook_simd_name(simd), i % 2 ? "cubes" : "nets",
                     i / 2 ? " with AO" : "");
            add_trial(name, shape, NOOK_SAMPLE_FLOAT, simd,
                      (nook_surface_options){(nook_surface_method)(i % 2), .no_ao = i < 2});
        }
    add_trial("best nets, cold", shape, NOOK_SAMPLE_FLOAT, NOOK_SIMD_BEST,
              (nook_surface_options){.no_ao = true})
        ->cold = true;
    add_trial("best nets with AO, cold", shape, NOOK_SAMPLE_FLOAT, NOOK_SIMD_BEST,
              (nook_surface_options){0})
        ->cold = true;
    finish_race(title);
}

static trial *add_plain(const char *name, nook_shape_function *shape, nook_sample_type type) {
    return add_trial(name, shape, type, NOOK_SIMD_BEST, (nook_surface_options){0});
}

static void make_z_fastest(trial *run) {
    for (nook_field *field = run->fields; field < run->fields + CHUNKS; field++) {
        const ptrdiff_t along_x = field->stride[0];
        field->stride[0] = field->stride[2];
        field->stride[2] = along_x;
    }
}

static void race_inputs(void) {
    add_plain("float", nook_shape_cave, NOOK_SAMPLE_FLOAT);
    add_plain("16 bits", nook_shape_cave, NOOK_SAMPLE_INT16);
    add_plain("8 bits", nook_shape_cave, NOOK_SAMPLE_INT8);
    make_z_fastest(add_plain("float, z fastest", nook_shape_cave, NOOK_SAMPLE_FLOAT));
    add_trial("range 8, 16 cones", nook_shape_cave, NOOK_SAMPLE_FLOAT, NOOK_SIMD_BEST,
              (nook_surface_options){.ao_range = 8, .ao_cones = 16});
    finish_race("Caves, by kind of field:");
}

// Each chunk's coarse samples are in an array of their own, as its parent's would be.
static void add_seams(trial *run, nook_shape_function *shape, uint32_t coarser) {
    for (int i = 0; i < CHUNKS; i++) {
        const int halo = run->fields[i].halo, side = 16 + 2 * halo, fine_side = 32 + 2 * halo;
        float *samples = (float *)run->memory[i] + (ptrdiff_t)fine_side * fine_side * fine_side;
        for (int k = 0; k < side * side * side; k++) {
            const int x = k % side - halo, y = k / side % side - halo, z = k / side / side - halo;
            samples[k] = (float)shape(32 * i + 2 * x, 2 * y, 2 * z);
        }
        run->coarse[i] = nook_field_padded(samples, NOOK_SAMPLE_FLOAT, 16, halo);
        run->fields[i].coarse = &run->coarse[i];
        run->fields[i].coarser = coarser;
    }
}

// The neighbours beyond the sides in a mask of faces.
static uint32_t beyond(unsigned faces) {
    uint32_t neighbours = 0;
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++)
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= 3)
            if (rest % 3 != 1 && faces >> (2 * axis + (rest % 3 == 0)) & 1) neighbours |= 1u << i;
    return neighbours;
}

static void race_seams(const char *name, nook_shape_function *shape) {
    static const char *const names[] = {"none", "+X", "-Z", "+X +Y +Z", "-X -Y -Z"};
    static const unsigned faces[] = {0, 0x01, 0x20, 0x15, 0x2a};
    for (int i = 0; i < 4; i++) {
        const nook_surface_options options = {(nook_surface_method)(i % 2), .no_ao = i < 2};
        for (int k = 0; k < 5; k++)
            add_seams(add_trial(names[k], shape, NOOK_SAMPLE_FLOAT, NOOK_SIMD_BEST, options), shape,
                      beyond(faces[k]));
        char title[80];
        snprintf(title, sizeof title, "%s, %s%s, by coarser sides:", name, i % 2 ? "cubes" : "nets",
                 i / 2 ? " with AO" : "");
        finish_race(title);
    }
}

static double sky(double x, double y, double z) { return y + 40 + sin(x + z); }

// The C library's fastest read of the same slices: a search for a byte that is not there.
static double lap_reading(void *context) {
    const trial *run = context;
    const double start = nook_now_us();
    for (const nook_field *field = run->fields; field < run->fields + CHUNKS; field++)
        for (int z = 0; z <= 32; z++) {
            const char *slice = (const char *)field->samples + z * field->stride[2];
            if (memchr(slice, 1, 33 * (size_t)field->stride[1])) abort();
        }
    return (nook_now_us() - start) / CHUNKS;
}

static double level_sky(double x, double y, double z) { return 2 + 0 * (x + y + z); }

static void race_empty(void) {
    add_plain("memchr over the samples", level_sky, NOOK_SAMPLE_FLOAT);
    runners[0].lap = lap_reading;
    add_plain("float", sky, NOOK_SAMPLE_FLOAT);
    make_z_fastest(add_plain("float, z fastest", sky, NOOK_SAMPLE_FLOAT));
    add_plain("16 bits", sky, NOOK_SAMPLE_INT16);
    add_plain("8 bits", sky, NOOK_SAMPLE_INT8);
    add_plain("float, cold", sky, NOOK_SAMPLE_FLOAT)->cold = true;
    finish_race("A chunk with no surface:");
}

enum { REACH = NOOK_SURFACE_HALO + NOOK_BLOCK_FIELD_REACH, SIDE = 32 + 2 * REACH };
static uint16_t ids[SIDE * SIDE * SIDE];

static double lap_blocks(void *surfacer) {
    const nook_view view = nook_view_padded(ids, NULL, sizeof *ids, 32, REACH);
    nook_field field;
    const double start = nook_now_us();
    if (nook_field_from_blocks(surfacer, &view, NULL, &field) != NOOK_OK) abort();
    return nook_now_us() - start;
}

static double lap_cold_blocks(void *surfacer) {
    nook_flush_caches();
    return lap_blocks(surfacer);
}

static void race_blocks(void) {
    for (int i = 0; i < SIDE * SIDE * SIDE; i++)
        ids[i] = nook_scene_voxel(NOOK_SCENE_CAVES, 1, i % SIDE, i / SIDE % SIDE, i / SIDE / SIDE);
    nook_runner runner = {.lap = lap_blocks, .context = nook_surfacer_create(NULL)};
    nook_race(&runner, 1, ROUNDS);
    nook_runner cold = {.lap = lap_cold_blocks, .context = runner.context};
    nook_race(&cold, 1, ROUNDS);
    printf("Blocks to a field: %.1f us, or %.1f cold\n", runner.time, cold.time);
    nook_surfacer_destroy(runner.context);
}

int main(int argc, char **argv) {
    puts("Time a chunk, and as a share of the first line.");
    race_seams("Noisy terrain", nook_shape_terrain);
    race_seams("Caves", nook_shape_cave);
    if (argc > 1 && !strcmp(argv[1], "seams")) return 0;
    race_sets("A sphere:", nook_shape_sphere);
    race_sets("Noisy terrain:", nook_shape_terrain);
    race_inputs();
    race_empty();
    race_blocks();
    return 0;
}
