// The default bake's error against 16,384 rays a texel, and its speed against Embree at that error.
//   bench_bake_embree OBJ|TRIANGLES [CACHE [ROUNDS]]
// The reference takes a while, so it is kept in the file CACHE.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "race.h"
#include "support/random.h"
#include "tracer.h"

enum { SIZE = NOOK_BAKE_DEFAULT_SIZE, REFERENCE_RAYS = 16384 };

// The error is measured on runs of neighbouring texels, which Embree traces several times faster.
enum { RUN = 8, SAMPLE_SIZE = 40000 };

// Embree's time is that of one in this many runs of texels, multiplied.
enum { THINNING = 4, TIMED_RUN = 1024 };

typedef struct trial {
    bake_model model;
    point_list all, sample;
    float reference[SAMPLE_SIZE], found[SAMPLE_SIZE], map[SIZE * SIZE];
    nook_bake_report report;
    int rays;
} trial;

static void choose_sample(trial *t) {
    uint64_t seed = 1;
    t->sample = (point_list){nook_bench_allocate(SAMPLE_SIZE, sizeof(texel_point)), SAMPLE_SIZE};
    for (int i = 0, start = 0; i < SAMPLE_SIZE; i++) {
        if (i % RUN == 0) start = random_below(&seed, (int)t->all.count - RUN);
        t->sample.points[i] = t->all.points[start + i % RUN];
    }
}

static void find_reference(trial *t, RTCScene scene, const char *cache) {
    FILE *file = cache ? fopen(cache, "rb") : NULL;
    const bool cached = file && fread(t->reference, sizeof t->reference, 1, file) == 1;
    if (file) fclose(file);
    if (cached) return;
    nook_trace(scene, t->sample, REFERENCE_RAYS, t->reference);
    file = cache ? fopen(cache, "wb") : NULL;
    if (!file) return;
    fwrite(t->reference, sizeof t->reference, 1, file);
    fclose(file);
}

typedef struct errors {
    double rmse, worst, within; // `within` is the share that is off by 0.06 at most.
    size_t buried;
} errors;

// Buried texels do not count: the baker gives those at the rim their neighbours' values.
static errors measure(const trial *t) {
    errors sums = {0};
    for (size_t i = 0; i < SAMPLE_SIZE; i++) {
        const double error = fabsf(t->found[i] - t->reference[i]);
        if (t->reference[i] < 1.0f / 128) {
            sums.buried++;
            continue;
        }
        sums.rmse += error * error;
        sums.worst = fmax(sums.worst, error);
        sums.within += error <= 0.06;
    }
    const double count = (double)(SAMPLE_SIZE - sums.buried);
    return (errors){sqrt(sums.rmse / count), sums.worst, sums.within / count, sums.buried};
}

static double lap_nook(void *context) {
    trial *t = context;
    const nook_bake_mesh mesh = nook_subject_mesh(&t->model);
    const double start = nook_cpu_us();
    if (nook_bake_map(&mesh, &(nook_bake_options){.format = NOOK_BAKE_FLOAT}, t->map, sizeof t->map,
                      &t->report) != NOOK_OK)
        exit(EXIT_FAILURE);
    return nook_cpu_us() - start;
}

// Only the rays count: not the tree, finding the texels, or padding.
static double lap_embree(void *context) {
    trial *t = context;
    RTCScene scene = nook_tracer_create(&t->model);
    const double start = nook_cpu_us();
    size_t traced = 0;
    for (; (traced + TIMED_RUN) * THINNING <= t->all.count; traced += TIMED_RUN)
        nook_trace(scene, (point_list){t->all.points + traced * THINNING, TIMED_RUN}, t->rays,
                   t->found);
    const double time = (nook_cpu_us() - start) * (double)t->all.count / (double)traced;
    rtcReleaseScene(scene);
    return time;
}

// The fewest rays, in steps of a twentieth, whose error is no greater.
static errors match_error(trial *t, RTCScene scene, double rmse) {
    for (t->rays = 100;; t->rays += t->rays / 20) {
        nook_trace(scene, t->sample, t->rays, t->found);
        const errors found = measure(t);
        if (found.rmse <= rmse) return found;
    }
}

static void show(const nook_runner *runner, errors found) {
    printf("%-8s %7.3f s %6.2fx   RMSE %.4f, worst %.3f, %.3f%% within 0.06\n", runner->name,
           runner->time / 1e6, runner->ratio, found.rmse, found.worst, 100 * found.within);
}

int main(int argc, char **argv) {
    if (argc < 2)
        return fputs("usage: bench_bake_embree MODEL|TRIANGLES [CACHE [ROUNDS]]\n", stderr), 2;
    static trial t;
    t.model = nook_load_subject(argv[1]);
    t.all = nook_list_points(&t.model, SIZE);
    if (t.all.count < SAMPLE_SIZE) return fputs("too few texels have one triangle\n", stderr), 1;
    choose_sample(&t);
    RTCScene scene = nook_tracer_create(&t.model);
    find_reference(&t, scene, argc > 2 ? argv[2] : NULL);

    const double first = lap_nook(&t);
    for (size_t i = 0; i < SAMPLE_SIZE; i++) t.found[i] = t.map[t.sample.points[i].texel];
    const errors ours = measure(&t);
    printf("%s: %zu triangles, %zu texels, %.1f%% traced; %zu of %d sampled are buried\n", argv[1],
           t.model.triangle_count, t.all.count, 100 * t.report.traced, ours.buried, SAMPLE_SIZE);
    nook_runner runners[] = {{"nook", lap_nook, &t, first, 1}, {"embree", lap_embree, &t, 0, 0}};
    const int rounds = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 3;
    if (rounds < 1 || rounds > 100) return show(&runners[0], ours), 0;

    const errors theirs = match_error(&t, scene, ours.rmse);
    nook_race(runners, 2, rounds);
    show(&runners[0], ours);
    show(&runners[1], theirs);
    printf("Embree took %d rays a texel.\n", t.rays);
    rtcReleaseScene(scene);
    return 0;
}
