#include "stream.h"

#include <GLFW/glfw3.h>

#include "jobs.h"

enum { MAX_JOBS = 128 }; // This bounds a frame's work.

typedef struct slot {
    nook_chunk_key key;
    enum { EMPTY, LOADING, LOADED } state;
} slot;

typedef struct chunk_job {
    job base;
    stream *chunks;
    nook_chunk_key key;
    nook_chunk *loaded;
    nook_snapshot *snapshot;
    nook_mesh_options options;
    nook_mesh *mesh;
    double seconds;
} chunk_job;

static size_t slot_of(const stream *chunks, nook_chunk_key key) {
    const int side = 2 * chunks->radius + 1;
    const int x = (key.x % side + side) % side, y = (key.y % side + side) % side;
    return (size_t)x + (size_t)(side * (y + side * ((key.z % side + side) % side)));
}

static void add_chunk_job(chunk_job contents, bool urgent) {
    chunk_job *added = must_have(malloc(sizeof *added));
    *added = contents;
    added->chunks->waiting++;
    add_job(&added->base, urgent);
}

static void run_load(job *base, worker *tools) {
    chunk_job *self = (chunk_job *)base;
    const stream *chunks = self->chunks;
    self->loaded = load_chunk(chunks->save_folder, chunks->world, self->key);
    if (self->loaded) return;
    if (chunks->scene)
        CHECK(nook_world_read(chunks->scene, nook_chunk_box(self->key), tools->ids));
    else
        generate_terrain(self->key, tools->ids);
    const nook_chunk_options options = {.covered = !chunks->scene && self->key.y < -1,
                                        .saved = true};
    CHECK(nook_chunk_create(chunks->world, tools->ids, &options, &self->loaded));
    CHECK(nook_light_chunk(tools->lighter, self->loaded));
}

static void finish_load(job *base) {
    const chunk_job *self = (chunk_job *)base;
    CHECK(nook_world_insert(self->chunks->world, self->key, self->loaded));
    self->chunks->slots[slot_of(self->chunks, self->key)].state = LOADED;
}

static void want_chunk(stream *chunks, nook_chunk_key key) {
    const size_t index = slot_of(chunks, key);
    const slot old = chunks->slots[index];
    if (old.state == LOADING) return;
    if (old.state == LOADED) {
        if (old.key.x == key.x && old.key.y == key.y && old.key.z == key.z) return;
        CHECK(nook_world_unload(chunks->world, old.key));
        if (chunks->gpu_mesher) CHECK(nook_gpu_unload(chunks->gpu_mesher, old.key));
        chunks->show(chunks->user, index, old.key, &(nook_mesh){0}, NULL);
    }
    chunks->slots[index] = (slot){key, LOADING};
    add_chunk_job((chunk_job){{run_load, finish_load, NULL}, chunks, .key = key}, false);
}

static void run_mesh(job *base, worker *tools) {
    chunk_job *self = (chunk_job *)base;
    const nook_view view = nook_snapshot_view(self->snapshot);
    const double start = glfwGetTime();
    nook_mesh mesh;
    CHECK(mesh_chunk(tools->mesher, &view, &self->options, &mesh));
    self->seconds = glfwGetTime() - start;
    CHECK(nook_mesh_copy(&mesh, NULL, &self->mesh));
}

static void finish_mesh(job *base) {
    const chunk_job *self = (chunk_job *)base;
    stream *chunks = self->chunks;
    if (nook_world_accept_mesh(chunks->world, self->key, nook_snapshot_revision(self->snapshot))) {
        chunks->show(chunks->user, slot_of(chunks, self->key), self->key, self->mesh,
                     &self->options);
        chunks->mesh_seconds += self->seconds;
        chunks->mesh_count++;
    }
    nook_snapshot_release(self->snapshot);
    nook_mesh_destroy(self->mesh);
}

static void mesh_on_workers(stream *chunks, const nook_chunk_key *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        chunk_job meshing = {
            {run_mesh, finish_mesh, NULL}, chunks, keys[i], .options = chunks->meshing};
        CHECK(nook_world_snapshot(chunks->world, keys[i], &meshing.snapshot));
        add_chunk_job(meshing, true);
    }
}

static void mesh_on_gpu(stream *chunks, const nook_chunk_key *keys, size_t count) {
    const double start = glfwGetTime();
    for (size_t i = 0; i < count; i++) {
        nook_snapshot *snapshot;
        CHECK(nook_world_snapshot(chunks->world, keys[i], &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        CHECK(nook_gpu_upload(chunks->gpu_mesher, keys[i], &view));
        nook_snapshot_release(snapshot);
    }
    size_t quads; // This waits, to time it. A game calls nook_gpu_mesh(), which does not.
    check_status("meshing on the GPU", nook_gpu_finish(chunks->gpu_mesher, &quads));
    chunks->mesh_seconds += glfwGetTime() - start;
    chunks->mesh_count += count;
    chunks->waiting += (int)count;
}

void update_stream(stream *chunks, nook_cell player) {
    chunks->waiting = finish_jobs();
    const nook_chunk_key middle = nook_chunk_key_of(player);
    for (size_t i = 0; i < chunks->slot_count && chunks->waiting < MAX_JOBS; i++) {
        const nook_chunk_key by = chunks->offsets[i];
        want_chunk(chunks, (nook_chunk_key){middle.x + by.x, middle.y + by.y, middle.z + by.z});
    }

    const double start = glfwGetTime();
    CHECK(nook_light_update(chunks->lighter, chunks->world));
    chunks->light_ms = 1e3 * (glfwGetTime() - start);

    nook_chunk_key keys[MAX_JOBS];
    const size_t count = nook_world_take_ready(chunks->world, keys, MAX_JOBS);
    if (count) (chunks->gpu_mesher ? mesh_on_gpu : mesh_on_workers)(chunks, keys, count);
}

void edit_cell(stream *chunks, nook_cell cell, uint16_t id) {
    const nook_chunk_key key = nook_chunk_key_of(cell);
    if (!nook_world_chunk_state(chunks->world, key).loaded) return;
    CHECK(nook_world_set(chunks->world, cell, id));
    save_chunk(chunks->save_folder, chunks->world, key);
}

void set_meshing(stream *chunks, nook_ao ao, nook_gpu *gpu) {
    chunks->meshing = (nook_mesh_options){chunks->blocks, NOOK_FORMAT_RECORDS, ao,
                                          .lighting = NOOK_LIGHTING_SMOOTH};
    chunks->mesh_seconds = 0;
    chunks->mesh_count = 0;
    nook_gpu_mesher_destroy(chunks->gpu_mesher);
    chunks->gpu_mesher = NULL;
    const nook_gpu_mesher_options options = {chunks->gpu_blocks, ao,
                                             .lighting = NOOK_LIGHTING_SMOOTH,
                                             .chunk_capacity = chunks->slot_count};
    if (gpu) CHECK(nook_gpu_mesher_create(gpu, &options, &chunks->gpu_mesher));
    for (size_t i = 0; i < chunks->slot_count; i++) {
        if (gpu) chunks->show(chunks->user, i, chunks->slots[i].key, &(nook_mesh){0}, NULL);
        if (chunks->slots[i].state == LOADED)
            CHECK(nook_world_set_dirty(chunks->world, chunks->slots[i].key, true));
    }
}

static int compare_lengths(const void *left, const void *right) {
    const nook_chunk_key *a = left, *b = right;
    return a->x * a->x + a->y * a->y + a->z * a->z - b->x * b->x - b->y * b->y - b->z * b->z;
}

void open_stream(stream *chunks) {
    const nook_world_options options = {.missing = NOOK_MISSING_UNKNOWN,
                                        .halo = nook_ao_halo(NOOK_AO_KERNEL5),
                                        .light = true,
                                        .blocks = chunks->blocks};
    CHECK(nook_world_create(&options, &chunks->world));
    chunks->lighter = must_have(nook_lighter_create(NULL));

    const int radius = chunks->radius, side = 2 * radius + 1, count = side * side * side;
    chunks->slot_count = (size_t)count;
    chunks->slots = must_have(calloc(chunks->slot_count, sizeof *chunks->slots));
    chunks->offsets = must_have(calloc(chunks->slot_count, sizeof *chunks->offsets));
    for (int i = 0; i < count; i++)
        chunks->offsets[i] =
            (nook_chunk_key){i % side - radius, i / side % side - radius, i / side / side - radius};
    qsort(chunks->offsets, chunks->slot_count, sizeof *chunks->offsets, compare_lengths);
    set_meshing(chunks, NOOK_AO_VERTEX, NULL);
    start_workers();
}

void close_stream(stream *chunks) {
    stop_workers();
    free(chunks->offsets);
    free(chunks->slots);
    nook_gpu_mesher_destroy(chunks->gpu_mesher);
    nook_lighter_destroy(chunks->lighter);
    nook_world_destroy(chunks->world);
}
