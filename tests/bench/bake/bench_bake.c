// The baker by instruction set, thread count, option and device.
//   bench_bake OBJ|TRIANGLES [SIZE [RUNNER...]]
// The first runner is the default bake on one thread. With RUNNERs, only those race against it.
#include <nook/unwrap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "host/gl_context.h"
#include "host/pool.h"
#include "race.h"
#include "subject.h"

#ifdef NOOK_HAS_OPENGL
#include <nook/gpu_bake.h>
#endif

enum { MAX_RUNNERS = 16 };

typedef struct variant {
    const char *name;
    nook_bake_options options;
    bool vertices, unwrap, cold;
    nook_gpu *gpu;
    nook_bake_report report;
} variant;

static nook_bake_mesh mesh;
static void *values;
static size_t size;

static nook_status unwrap(int side) {
    nook_unwrapped result;
    const nook_status status = nook_unwrap(&mesh, &(nook_unwrap_options){.width = side}, &result);
    nook_unwrapped_release(&result);
    return status;
}

static nook_status bake(variant *way) {
    if (way->unwrap) return unwrap(way->options.width);
#ifdef NOOK_HAS_OPENGL
    if (way->gpu)
        return nook_gpu_bake_map(way->gpu, &mesh, &way->options, values, size, &way->report);
#endif
    return (way->vertices ? nook_bake_vertices : nook_bake_map)(&mesh, &way->options, values, size,
                                                                &way->report);
}

static double lap(void *context) {
    if (((const variant *)context)->cold) nook_flush_caches();
    const double start = nook_now_us();
    const nook_status status = bake(context);
    if (status == NOOK_OK) return nook_now_us() - start;
    fprintf(stderr, "%s\n", nook_status_string(status));
    exit(EXIT_FAILURE);
}

static bool is_named(const char *name, int argc, char **argv) {
    for (int i = 3; i < argc; i++)
        if (strcmp(argv[i], name) == 0) return true;
    return false;
}

// The GPU runs only when named: on a software renderer it takes far longer than the rest.
static nook_gpu *open_gpu(nook_gl_context *context) {
    nook_gpu *gpu = NULL;
#ifdef NOOK_HAS_OPENGL
    if (!nook_gl_open(context) && nook_gpu_create(context->load, NULL, &gpu) == NOOK_OK)
        printf("The GPU is %s.\n", context->renderer);
#endif
    (void)context;
    return gpu;
}

static float tenth_of_width(const bake_model *model) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < model->vertex_count; i++) {
        least = fminf(least, model->vertices[i].position[0]);
        most = fmaxf(most, model->vertices[i].position[0]);
    }
    return (most - least) / 10;
}

int main(int argc, char **argv) {
    bake_model model = nook_load_subject(argc > 1 ? argv[1] : "10000");
    const int side = argc > 2 ? (int)strtol(argv[2], NULL, 10) : NOOK_BAKE_DEFAULT_SIZE;
    mesh = nook_subject_mesh(&model);
    size = (size_t)side * (size_t)side + model.vertex_count;
    values = nook_bench_allocate(size, 1);
    nook_pool *pool = nook_pool_create(2, NULL);
    nook_gl_context context = {0};

    variant ways[MAX_RUNNERS] = {{.name = "default"},
                                 {"threads", .options.tasks = nook_pool_tasks(pool)},
                                 {"sky", .options.sky = true},
                                 {"distance", .options.max_distance = tenth_of_width(&model)},
                                 {"vertices", .vertices = true},
                                 {"unwrap", .unwrap = true},
                                 {"cold", .cold = true}};
    size_t way_count = 7, count = 0;
    for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++)
        if (nook_simd_supported(simd) && simd != nook_simd_best())
            ways[way_count++] = (variant){nook_simd_name(simd), .options.simd = simd};
    nook_gpu *gpu = is_named("gpu", argc, argv) ? open_gpu(&context) : NULL;
    if (gpu) ways[way_count++] = (variant){"gpu", .gpu = gpu};

    nook_runner runners[MAX_RUNNERS];
    for (variant *way = ways; way < ways + way_count; way++) {
        way->options.width = side;
        if (way == ways || argc <= 3 || is_named(way->name, argc, argv))
            runners[count++] = (nook_runner){way->name, lap, way, 0, 0};
    }
    nook_race(runners, count, count == 2 && !gpu && side <= NOOK_BAKE_DEFAULT_SIZE ? 7 : 1);

    printf("%zu triangles, %dx%d texels, %s\n", model.triangle_count, side, side,
           nook_simd_name(nook_simd_best()));
    for (const nook_runner *runner = runners; runner < runners + count; runner++)
        printf("%-9s %8.3f s  %5.2fx the speed  %5.1f%% traced\n", runner->name, runner->time / 1e6,
               1 / runner->ratio, 100 * ((const variant *)runner->context)->report.traced);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("Peak memory: %ld MiB\n", usage.ru_maxrss / 1024);
    return 0;
}
