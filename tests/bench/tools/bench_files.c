// Times each step from a .vox file to an exported one, on one thread: bench_files FILE.vox...
// The second column starts each step with the caches cold.
#include <nook/export.h>
#include <nook/vox.h>
#include <stdlib.h>
#include <string.h>

#include "host/world_triangles.h"
#include "race.h"

enum { ROUNDS = 7 };

// Each step replaces its own result, and uses those of the steps before it.
typedef struct pipeline {
    const char *path;
    bool cold;
    nook_crew crew;
    nook_vox *vox;
    nook_world *world;
    size_t voxels;
    nook_world_mesh meshed;
    nook_world_triangles triangles;
} pipeline;

static double begin(const pipeline *state) {
    if (state->cold) nook_flush_caches();
    return nook_now_us();
}

static double since(double start, const pipeline *state, nook_status status) {
    if (status == NOOK_OK) return nook_now_us() - start;
    fprintf(stderr, "%s: %s\n", state->path, nook_status_string(status));
    exit(1);
}

static double read_lap(void *context) {
    pipeline *state = context;
    nook_vox_destroy(state->vox);
    const double start = begin(state);
    return since(start, state, nook_vox_load(state->path, NULL, &state->vox));
}

static double place_lap(void *context) {
    pipeline *state = context;
    nook_world_destroy(state->world);
    since(0, state, nook_world_create(NULL, &state->world));
    const double start = begin(state);
    return since(start, state, nook_vox_place(state->vox, NULL, state->world, &state->voxels));
}

// Of a world of its own. `threads` is as a pool takes it.
static double light_lap(const pipeline *state, int threads) {
    nook_world *world;
    since(0, state,
          nook_world_create(&(nook_world_options){.light = true, .blocks = state->vox->blocks},
                            &world));
    since(0, state, nook_vox_place(state->vox, NULL, world, NULL));
    nook_pool *pool = nook_pool_create(threads, NULL);
    nook_lighter *lighter = nook_lighter_create(
        &(nook_lighter_options){.tasks = threads == 1 ? (nook_tasks){0} : nook_pool_tasks(pool)});
    const double start = begin(state);
    const double time = since(start, state, nook_light_update(lighter, world));
    nook_lighter_destroy(lighter);
    nook_pool_destroy(pool);
    nook_world_destroy(world);
    return time;
}

static double mesh_lap(void *context) {
    pipeline *state = context;
    nook_world_mesh_release(&state->meshed);
    const nook_mesh_options options = {.blocks = state->vox->blocks, .merge = NOOK_MERGE_ALL};
    const double start = begin(state);
    return since(
        start, state,
        nook_mesh_world(&state->crew, state->world, (nook_detail){0}, options, &state->meshed));
}

static double triangles_lap(pipeline *state, bool keep_t_junctions) {
    nook_world_triangles_release(&state->triangles);
    const nook_triangle_options options = {.attributes = NOOK_POSITIONS | NOOK_NORMALS |
                                                         NOOK_COLORS | NOOK_LINEAR_COLORS,
                                           .keep_t_junctions = keep_t_junctions};
    const double start = begin(state);
    return since(start, state,
                 nook_triangulate_world(&state->crew, &state->meshed, options, &state->triangles));
}

static double write_lap(const pipeline *state, bool obj) {
    const nook_triangle_mesh mesh = {state->triangles.parts, state->triangles.part_count};
    const nook_scene scene = {.meshes = &mesh, .mesh_count = 1};
    FILE *file = tmpfile();
    const double start = begin(state);
    const double time = since(
        start, state, obj ? nook_write_obj(file, &scene, NULL) : nook_write_glb(file, &scene));
    fclose(file);
    return time;
}

static double light_alone_lap(void *context) { return light_lap(context, 1); }
static double light_shared_lap(void *context) { return light_lap(context, 0); }
static double fewest_lap(void *context) { return triangles_lap(context, true); }
static double watertight_lap(void *context) { return triangles_lap(context, false); }
static double glb_lap(void *context) { return write_lap(context, false); }
static double obj_lap(void *context) { return write_lap(context, true); }

static void time_file(const char *path) {
    pipeline state = {.path = path, .crew.pool = nook_pool_create(1, NULL)};
    nook_runner steps[] = {{"read", read_lap, .context = &state},
                           {"place", place_lap, .context = &state},
                           {"light", light_alone_lap, .context = &state},
                           {"light, on all cores", light_shared_lap, .context = &state},
                           {"mesh", mesh_lap, .context = &state},
                           {"fewest triangles", fewest_lap, .context = &state},
                           {"watertight triangles", watertight_lap, .context = &state},
                           {"write glb", glb_lap, .context = &state},
                           {"write obj", obj_lap, .context = &state}};
    const size_t count = sizeof steps / sizeof *steps;
    nook_runner warm[sizeof steps / sizeof *steps];
    nook_race(memcpy(warm, steps, sizeof warm), count, ROUNDS);
    state.cold = true;
    nook_race(steps, count, ROUNDS);
    printf("%s: %zu voxels, %zu quads, %zu triangles\n", path, state.voxels, state.meshed.quads,
           state.triangles.triangle_count);
    for (size_t i = 0; i < count; i++)
        printf("  %-22s%8.2f %8.2f ms\n", steps[i].name, warm[i].time / 1e3, steps[i].time / 1e3);

    nook_world_triangles_release(&state.triangles);
    nook_world_mesh_release(&state.meshed);
    nook_world_destroy(state.world);
    nook_vox_destroy(state.vox);
    nook_crew_release(&state.crew);
}

int main(int argc, char **argv) {
    if (argc < 2) fputs("Usage: bench_files FILE.vox...\n", stderr);
    for (int i = 1; i < argc; i++) time_file(argv[i]);
    return argc < 2 ? 2 : 0;
}
