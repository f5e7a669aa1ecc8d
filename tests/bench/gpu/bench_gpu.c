// Races the GPU mesher against one CPU core. Usage: bench_gpu [CHUNKS [SEED]]
#include <nook/gpu_mesh.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/gl.h"
#include "host/gl_context.h"
#include "race.h"
#include "support/scenes.h"

// The chunks of a race repeat a square of this many.
enum { NOOK_ACROSS = 4, NOOK_DISTINCT = NOOK_ACROSS * NOOK_ACROSS, NOOK_PADDED = 38 };

typedef struct {
    nook_gpu *gpu;
    nook_mesher *cpu;
    nook_gpu_mesher_options options;
    nook_gpu_mesher *resident;
    uint16_t ids[NOOK_DISTINCT][NOOK_PADDED * NOOK_PADDED * NOOK_PADDED];
    nook_snapshot *snapshots[NOOK_DISTINCT];
} track;

static track race;

static void require(nook_status status) {
    if (status == NOOK_OK) return;
    (void)fprintf(stderr, "bench_gpu: %s. %s\n", nook_status_string(status),
                  nook_gpu_message(race.gpu));
    exit(1);
}

static nook_chunk_key key_of(size_t chunk) {
    return (nook_chunk_key){(int32_t)(chunk % NOOK_ACROSS), 0, (int32_t)(chunk / NOOK_ACROSS)};
}

static nook_view view_of(size_t chunk, bool snapshot) {
    return snapshot ? nook_snapshot_view(race.snapshots[chunk % NOOK_DISTINCT])
                    : nook_view_padded(race.ids[chunk % NOOK_DISTINCT], NULL, 2, 32, 3);
}

static void load_scene(int scene, uint32_t seed) {
    nook_world *world;
    require(nook_world_create(&(nook_world_options){.halo = 3}, &world));
    for (size_t chunk = 0; chunk < NOOK_DISTINCT; chunk++) {
        const nook_cell first = nook_chunk_box(key_of(chunk)).min;
        const nook_box box = {{first.x - 3, -3, first.z - 3}, {first.x + 35, 35, first.z + 35}};
        uint16_t *id = race.ids[chunk];
        for (int z = box.min.z; z < box.max.z; z++)
            for (int y = box.min.y; y < box.max.y; y++)
                for (int x = box.min.x; x < box.max.x; x++)
                    *id++ = nook_scene_voxel(scene, seed, x, y, z);
        require(nook_world_write(world, box, race.ids[chunk]));
    }
    for (size_t chunk = 0; chunk < NOOK_DISTINCT; chunk++) {
        nook_snapshot_release(race.snapshots[chunk]);
        require(nook_world_snapshot(world, key_of(chunk), &race.snapshots[chunk]));
    }
    nook_world_destroy(world);
}

static void upload_all(nook_gpu_mesher *mesher, bool snapshots) {
    for (size_t chunk = 0; chunk < race.options.chunk_capacity; chunk++) {
        const nook_view view = view_of(chunk, snapshots);
        require(nook_gpu_upload(mesher, key_of(chunk), &view));
    }
}

static double time_each(double start) {
    nook_gl.Finish();
    return (nook_now_us() - start) / (double)race.options.chunk_capacity;
}

static double lap_on_cpu(void *quads) {
    const nook_mesh_options options = {.format = NOOK_FORMAT_RECORDS, .ao = race.options.ao};
    const double start = nook_now_us();
    *(size_t *)quads = 0;
    for (size_t chunk = 0; chunk < race.options.chunk_capacity; chunk++) {
        const nook_view view = view_of(chunk, false);
        nook_mesh mesh;
        require(nook_mesh_chunk(race.cpu, &view, &options, &mesh));
        *(size_t *)quads += mesh.quad_count;
    }
    return time_each(start);
}

static double lap_resident(void *unused) {
    (void)unused;
    const double start = nook_now_us();
    require(nook_gpu_mesh_all(race.resident));
    return time_each(start);
}

typedef struct {
    bool snapshots, meshes;
} upload_kind;

// Into a new mesher, so that every row is sent.
static double lap_with_upload(void *context) {
    const upload_kind *kind = context;
    nook_gpu_mesher *mesher;
    require(nook_gpu_mesher_create(race.gpu, &race.options, &mesher));
    nook_gl.Finish();
    const double start = nook_now_us();
    upload_all(mesher, kind->snapshots);
    if (kind->meshes) require(nook_gpu_mesh(mesher));
    const double time = time_each(start);
    nook_gpu_mesher_destroy(mesher);
    return time;
}

static void race_mode(const char *scene, const char *mode, nook_ao ao) {
    size_t cpu_quads, gpu_quads;
    race.options.ao = ao;
    lap_on_cpu(&cpu_quads);
    race.options.quad_capacity = cpu_quads + cpu_quads / 20 + 1;
    require(nook_gpu_mesher_create(race.gpu, &race.options, &race.resident));
    upload_all(race.resident, false);
    require(nook_gpu_finish(race.resident, &gpu_quads));

    nook_runner runners[] = {{.lap = lap_on_cpu, .context = &cpu_quads},
                             {.lap = lap_resident},
                             {.lap = lap_with_upload, .context = &(upload_kind){false, true}},
                             {.lap = lap_with_upload, .context = &(upload_kind){false, false}},
                             {.lap = lap_with_upload, .context = &(upload_kind){true, false}}};
    nook_race(runners, 5, 5);
    printf("%-6s %-8s", scene, mode);
    for (int i = 0; i < 5; i++) printf(" %12.0f", 1e6 / runners[i].time);
    printf(" %13.4g %13.3f\n", 1 / runners[1].ratio, (double)gpu_quads / (double)cpu_quads);
    nook_gpu_mesher_destroy(race.resident);
}

int main(int argc, char **argv) {
    nook_gl_context context;
    const char *problem = nook_gl_open(&context);
    if (problem) return (void)fprintf(stderr, "bench_gpu: %s\n", problem), 1;
    require(nook_gpu_create(context.load, NULL, &race.gpu));
    race.cpu = nook_mesher_create(NULL);
    // A GPU needs thousands of chunks to be busy, which would keep a software renderer for minutes.
    const size_t usual = strstr(context.renderer, "llvmpipe") ? NOOK_DISTINCT : 2048;
    race.options.chunk_capacity = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    if (!race.options.chunk_capacity) race.options.chunk_capacity = usual;

    printf("Chunks a second, %zu to a dispatch, on %s and on one core with %s:\n",
           race.options.chunk_capacity, context.renderer, nook_simd_name(nook_simd_best()));
    printf("%28s %12s %12s %12s %12s %13s %13s\n", "CPU", "resident", "with upload", "upload only",
           "of snapshots", "resident/CPU", "quads GPU/CPU");
    for (int scene = NOOK_SCENE_HILLS; scene <= NOOK_SCENE_CITY; scene++) {
        load_scene(scene, argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 1);
        race_mode(nook_scene_name(scene), "vertex", NOOK_AO_VERTEX);
        race_mode(nook_scene_name(scene), "kernel3", NOOK_AO_KERNEL3);
        race_mode(nook_scene_name(scene), "kernel5", NOOK_AO_KERNEL5);
    }
    for (int chunk = 0; chunk < NOOK_DISTINCT; chunk++)
        nook_snapshot_release(race.snapshots[chunk]);
    nook_mesher_destroy(race.cpu);
    nook_gpu_destroy(race.gpu);
    nook_gl_close(&context);
    return 0;
}
