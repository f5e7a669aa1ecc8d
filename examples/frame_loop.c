// A game's frame loop: edit, light, snapshot, mesh on workers, upload and save.
// A thread for each job stands in for a job system, and arrays for the GPU and the disk.
#include <nook/nook.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { AIR, STONE, WATER, TORCH, BLOCK_COUNT };
enum { WORKERS = 2, CHUNKS = 4, FRAMES = 30 };

typedef struct job {
    pthread_t thread;
    nook_mesher *mesher;
    nook_mesh_options options;
    nook_chunk_key key;
    nook_snapshot *snapshot;
    uint64_t revision;
    nook_mesh mesh;
    bool running;
} job;

static size_t uploaded_quads[CHUNKS], saved_sizes[CHUNKS];
static uint8_t saved_bytes[CHUNKS][NOOK_MAX_ENCODED_SIZE];

static void check(nook_status status) {
    if (status == NOOK_OK) return;
    fprintf(stderr, "%s\n", nook_status_string(status));
    exit(1);
}

// All but the insertion could run on a worker, with a lighter of its own.
static void load_chunk(nook_world *world, nook_lighter *lighter, nook_chunk_key key) {
    static const uint16_t pier[4] = {STONE, STONE, STONE, STONE}; // It crosses a chunk border.
    static uint16_t ids[NOOK_CHUNK_CELLS];
    nook_chunk *chunk;
    if (saved_sizes[key.x]) {
        check(nook_chunk_decode(world, saved_bytes[key.x], saved_sizes[key.x], &chunk));
    } else {
        for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
            const int y = i / 32 % 32;
            ids[i] = y < 8 ? STONE : y < 10 ? WATER : AIR;
        }
        check(nook_chunk_stamp(ids, key, (nook_box){{30, 8, 4}, {34, 9, 5}}, pier));
        check(nook_chunk_create(world, ids, &(nook_chunk_options){.saved = true}, &chunk));
        check(nook_light_chunk(lighter, chunk));
    }
    check(nook_world_insert(world, key, chunk));
}

static bool is_not_water(void *user, nook_cell cell, uint16_t id) {
    (void)user, (void)cell;
    return id != WATER;
}

// The player looks down through the water, and puts a torch on the sea bed.
static void play(nook_world *world, int frame) {
    const nook_ray aim = {{4.0 * frame + 0.5, 14.5, 16.5}, {0.2, -1, 0}, .max_distance = 10};
    nook_ray_hit hit;
    check(nook_world_cast_ray(world, &aim, &(nook_ray_options){.stops = is_not_water}, &hit));
    if (hit.id) check(nook_world_set(world, hit.in_front, TORCH));
}

static void *mesh_on_worker(void *argument) {
    job *work = argument;
    const nook_view view = nook_snapshot_view(work->snapshot);
    check(mesh_chunk(work->mesher, &view, &work->options, &work->mesh));
    nook_snapshot_release(work->snapshot);
    return NULL;
}

static void start_job(nook_world *world, job *work) {
    if (!nook_world_take_dirty(world, &work->key, 1)) return;
    check(nook_world_snapshot(world, work->key, &work->snapshot));
    work->revision = nook_snapshot_revision(work->snapshot);
    if (pthread_create(&work->thread, NULL, mesh_on_worker, work) != 0) exit(1);
    work->running = true;
}

static void finish_job(nook_world *world, job *work) {
    if (!work->running) return;
    pthread_join(work->thread, NULL);
    work->running = false;
    if (nook_world_accept_mesh(world, work->key, work->revision))
        uploaded_quads[work->key.x] = work->mesh.quad_count;
}

// The encoding could run on a worker too.
static void save_chunk(nook_world *world, nook_chunk_key key) {
    nook_snapshot *snapshot;
    check(nook_world_snapshot(world, key, &snapshot));
    check(nook_chunk_encode(nook_snapshot_chunk(snapshot), saved_bytes[key.x],
                            NOOK_MAX_ENCODED_SIZE, &saved_sizes[key.x]));
    check(nook_world_mark_saved(world, key, nook_snapshot_revision(snapshot)));
    nook_snapshot_release(snapshot);
}

static void run_game(const nook_block_table *blocks, int frames) {
    const nook_world_options options = {
        .missing = NOOK_MISSING_UNKNOWN, .light = true, .blocks = blocks};
    nook_world *world;
    check(nook_world_create(&options, &world));
    nook_lighter *lighter = nook_lighter_create(NULL);
    job jobs[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        jobs[i] = (job){.mesher = nook_mesher_create(NULL),
                        .options = {.lighting = NOOK_LIGHTING_SMOOTH}};
    for (int x = 0; x < CHUNKS; x++) load_chunk(world, lighter, (nook_chunk_key){x, 0, 0});

    // A few more frames let the last meshes arrive.
    for (int frame = 0; frame < frames + CHUNKS; frame++) {
        if (frame < frames) play(world, frame);
        check(nook_light_update(lighter, world));
        for (int i = 0; i < WORKERS; i++) {
            finish_job(world, &jobs[i]);
            start_job(world, &jobs[i]);
        }
    }

    nook_chunk_key unsaved[CHUNKS];
    const size_t count = nook_world_list_unsaved(world, unsaved, CHUNKS);
    for (size_t i = 0; i < count; i++) save_chunk(world, unsaved[i]);
    size_t quads = 0;
    for (int x = 0; x < CHUNKS; x++) quads += uploaded_quads[x];
    printf("%zu quads on screen, %zu chunks saved\n", quads, count);

    for (int i = 0; i < WORKERS; i++) {
        finish_job(world, &jobs[i]);
        nook_mesher_destroy(jobs[i].mesher);
    }
    nook_lighter_destroy(lighter);
    nook_world_destroy(world);
}

int main(void) {
    const nook_block kinds[BLOCK_COUNT] = {
        [STONE] = {.textures = NOOK_TEXTURE(1)},
        [WATER] = {.textures = NOOK_TEXTURE(2), .layer = NOOK_LAYER_TRANSLUCENT, .absorption = 2},
        [TORCH] = {.shape = NOOK_SHAPE_MODEL, .emission = 14},
    };
    nook_block_table *blocks;
    check(nook_block_table_create(kinds, BLOCK_COUNT, NULL, &blocks));
    run_game(blocks, FRAMES);
    run_game(blocks, 0); // After a restart, the same world comes back from what was saved.
    nook_block_table_destroy(blocks);
    return 0;
}
