// Times whole-chunk operations against meshing a caves chunk. An argument names the instruction
// set.
#include "common.h"

// A warm world has NOOK_CHUNKS. A cold one repeats them, until it outgrows a cache of 32 MiB.
enum {
    NOOK_CHUNKS = 16,
    NOOK_COLD_CHUNKS = 4096,
    NOOK_COLD_LAP = 256,
    NOOK_ROUNDS = 31,
    NOOK_UNIFORM_LAPS = 4096
};

typedef struct {
    nook_world *world;
    nook_mesher *mesher;
    int count;
    uint16_t (*ids)[NOOK_CHUNK_CELLS], read[NOOK_CHUNK_CELLS];
    uint8_t (*bytes)[NOOK_MAX_ENCODED_SIZE];
    size_t sizes[NOOK_COLD_CHUNKS];
} bench;

typedef void chunk_job(bench *b, int index);

typedef struct {
    bench *b;
    chunk_job *job;
    int count;
    int next; // A lap goes on from where the last one ended.
} lap_plan;

// Tiles of 4 x 4 chunks, in a row along z.
static nook_chunk_key key_at(int index) { return (nook_chunk_key){index & 3, 0, index >> 2}; }

static void mesh_key(bench *b, nook_chunk_key key) {
    nook_snapshot *snapshot;
    must(nook_world_snapshot(b->world, key, &snapshot));
    const nook_view view = nook_snapshot_view(snapshot);
    nook_mesh mesh;
    must(nook_mesh_chunk(b->mesher, &view, NULL, &mesh));
    nook_snapshot_release(snapshot);
}

static void mesh(bench *b, int index) { mesh_key(b, key_at(index)); }

static void take_snapshot(bench *b, int index) {
    nook_snapshot *snapshot;
    must(nook_world_snapshot(b->world, key_at(index), &snapshot));
    nook_snapshot_release(snapshot);
}

static void create(bench *b, int index) {
    nook_chunk *chunk;
    must(nook_chunk_create(b->world, b->ids[index], NULL, &chunk));
    nook_chunk_destroy(chunk);
}

static void write_new(bench *b, int index) {
    const nook_chunk_key key = {0, 9, 0};
    must(nook_world_write(b->world, nook_chunk_box(key), b->ids[index]));
    must(nook_world_discard(b->world, key));
}

static void write_over(bench *b, int index) {
    must(nook_world_write(b->world, nook_chunk_box((nook_chunk_key){0, 7, 0}), b->ids[index]));
}

static void read_ids(bench *b, int index) {
    must(nook_world_read(b->world, nook_chunk_box(key_at(index)), b->read));
}

static void encode(bench *b, int index) {
    nook_snapshot *snapshot;
    must(nook_world_snapshot(b->world, key_at(index), &snapshot));
    must(nook_chunk_encode(nook_snapshot_chunk(snapshot), b->bytes[index], NOOK_MAX_ENCODED_SIZE,
                           &b->sizes[index]));
    nook_snapshot_release(snapshot);
}

static void decode(bench *b, int index) {
    nook_chunk *chunk;
    must(nook_chunk_decode(b->world, b->bytes[index], b->sizes[index], &chunk));
    nook_chunk_destroy(chunk);
}

static double lap(void *context) {
    lap_plan *plan = context;
    const double start = nook_now_us();
    for (int i = 0; i < plan->count; i++) plan->job(plan->b, plan->next++ & (plan->b->count - 1));
    return (nook_now_us() - start) / plan->count;
}

static bench *open_bench(nook_simd simd, bool light, int count) {
    bench *b = must_allocate(1, sizeof *b);
    b->count = count;
    b->ids = must_allocate((size_t)count, sizeof *b->ids);
    b->bytes = must_allocate((size_t)count, sizeof *b->bytes);
    must(nook_world_create(&(nook_world_options){.simd = simd, .light = light}, &b->world));
    b->mesher = nook_mesher_create(&(nook_mesher_options){.simd = simd});
    return b;
}

static void close_bench(bench *b) {
    nook_mesher_destroy(b->mesher);
    nook_world_destroy(b->world);
    free(b->ids);
    free(b->bytes);
    free(b);
}

static bench *open_scene(nook_simd simd, int scene, bool light, int count) {
    bench *b = open_bench(simd, light, count);
    for (int index = 0; index < count; index++) {
        if (index < NOOK_CHUNKS)
            nook_scene_chunk(b->ids[index], scene, key_at(index));
        else
            memcpy(b->ids[index], b->ids[index % NOOK_CHUNKS], sizeof *b->ids);
        must(nook_world_write(b->world, nook_chunk_box(key_at(index)), b->ids[index]));
    }
    nook_lighter *lighter = nook_lighter_create(NULL);
    if (light) must(nook_light_update(lighter, b->world));
    nook_lighter_destroy(lighter);
    for (int index = 0; index < count; index++) encode(b, index);
    return b;
}

static void race_scene(lap_plan *yardstick, nook_simd simd, int scene, bool light, bool cold) {
    static chunk_job *const jobs[] = {create, write_new, write_over, read_ids,
                                      encode, decode,    mesh};
    enum { NOOK_JOBS = sizeof jobs / sizeof *jobs };
    bench *b = open_scene(simd, scene, light, cold ? NOOK_COLD_CHUNKS : NOOK_CHUNKS);
    lap_plan plans[NOOK_JOBS];
    nook_runner runners[1 + NOOK_JOBS] = {{.lap = lap, .context = yardstick}};
    for (int i = 0; i < NOOK_JOBS; i++) {
        plans[i] =
            (lap_plan){b, jobs[i], cold ? NOOK_COLD_LAP : NOOK_CHUNKS, i * b->count / NOOK_JOBS};
        runners[1 + i] = (nook_runner){.lap = lap, .context = &plans[i]};
    }
    nook_race(runners, 1 + NOOK_JOBS, NOOK_ROUNDS);
    printf("%-8s%-4s%-5s", nook_scene_name(scene), light ? "lit" : "", cold ? "cold" : "");
    for (int i = 1; i <= NOOK_JOBS; i++) printf(" %5.1f %4.2fx", runners[i].time, runners[i].ratio);
    size_t size = 0;
    for (int i = 0; i < NOOK_CHUNKS; i++) size += b->sizes[i];
    printf(" %7zu\n", size / NOOK_CHUNKS);
    close_bench(b);
}

static void race_uniform(lap_plan *yardstick, nook_simd simd) {
    bench *air = open_bench(simd, false, NOOK_CHUNKS),
          *stone = open_bench(simd, false, NOOK_CHUNKS);
    const nook_box box = {{-32, -32, -32}, {160, 64, 160}};
    must(nook_world_fill(air->world, box, 0));
    must(nook_world_fill(stone->world, box, 1));
    lap_plan plans[] = {{air, mesh, NOOK_UNIFORM_LAPS, 0},
                        {stone, mesh, NOOK_UNIFORM_LAPS, 0},
                        {stone, take_snapshot, NOOK_UNIFORM_LAPS, 0},
                        {yardstick->b, take_snapshot, NOOK_UNIFORM_LAPS, 0}};
    nook_runner runners[] = {
        {.name = "snapshot, mesh, release: caves", .lap = lap, .context = yardstick},
        {.name = "snapshot, mesh, release: empty", .lap = lap, .context = &plans[0]},
        {.name = "snapshot, mesh, release: buried", .lap = lap, .context = &plans[1]},
        {.name = "snapshot, release: buried", .lap = lap, .context = &plans[2]},
        {.name = "snapshot, release: caves", .lap = lap, .context = &plans[3]}};
    nook_race(runners, 5, NOOK_ROUNDS);
    for (int i = 0; i < 5; i++)
        printf("%-32s %8.3f us %7.2f%%\n", runners[i].name, runners[i].time,
               100 * runners[i].ratio);
    close_bench(air);
    close_bench(stone);
}

int main(int argc, char **argv) {
    const nook_simd simd = simd_argument(argc, argv);
    lap_plan yardstick = {open_scene(simd, NOOK_SCENE_CAVES, false, NOOK_CHUNKS), mesh, NOOK_CHUNKS,
                          0};
    race_uniform(&yardstick, simd);
    printf("\n%s: us a chunk, and times as long as meshing "
           "caves\n%17s%12s%12s%12s%12s%12s%12s%12s%8s\n",
           nook_simd_name(simd), "", "create", "write new", "write over", "read", "encode",
           "decode", "mesh", "bytes");
    for (int scene = 0; scene < NOOK_SCENE_COUNT; scene++)
        race_scene(&yardstick, simd, scene, false, false);
    for (int scene = 0; scene <= NOOK_SCENE_CITY; scene++)
        race_scene(&yardstick, simd, scene, true, false);
    for (int scene = 0; scene <= NOOK_SCENE_CITY; scene++)
        race_scene(&yardstick, simd, scene, scene == NOOK_SCENE_CAVES, true);
    close_bench(yardstick.b);
    return 0;
}
