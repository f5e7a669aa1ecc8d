#include "stream.h"

#include <string.h>

#include "jobs.h"

enum { MAX_JOBS = 256 }; // This bounds a frame's work.

typedef struct chunk_job {
    job base;
    stream *chunks;
    nook_lod_key key;
    nook_chunk *loaded;
    nook_snapshot *snapshot; // To mesh; or to load, of the scene.
    nook_level_job *coarsening;
    nook_mesh_options options;
    nook_mesh *mesh;
    nook_lod_sides sides;
    double seconds;
} chunk_job;

static nook_world *world_of(const stream *chunks, nook_lod_key key) {
    return nook_levels_world(chunks->levels, key.level);
}

static bool is_loaded(const nook_world *world, nook_lod_key key) {
    return nook_world_chunk_state(world, key.chunk).loaded;
}

static void add_chunk_job(chunk_job contents, bool urgent) {
    chunk_job *added = must_have(malloc(sizeof *added));
    *added = contents;
    added->chunks->waiting++;
    add_job(&added->base, urgent);
}

// Every level is generated as it is, so far land never exists in full.
static void run_load(job *base, worker *tools) {
    chunk_job *self = (chunk_job *)base;
    const stream *chunks = self->chunks;
    const nook_world *world = world_of(chunks, self->key);
    if (self->key.level == 0)
        self->loaded = load_chunk(chunks->save_folder, world, self->key.chunk);
    if (self->loaded) return;
    const nook_view scene = self->snapshot ? nook_snapshot_view(self->snapshot) : (nook_view){0};
    if (self->snapshot)
        CHECK(nook_view_read(&scene, 0, tools->ids, NULL, NULL));
    else if (chunks->scene)
        memset(tools->ids, 0, sizeof tools->ids);
    else
        generate_terrain(self->key, tools->ids);
    const nook_chunk_options options = {.covered = !chunks->scene && self->key.chunk.y < -1,
                                        .saved = true};
    CHECK(nook_chunk_create(world, tools->ids, &options, &self->loaded));
    if (scene.drops.count) CHECK(nook_chunk_set_drops(self->loaded, scene.drops));
    CHECK(nook_light_chunk(tools->lighter, self->loaded));
}

static void finish_load(job *base) {
    const chunk_job *self = (chunk_job *)base;
    nook_world *world = world_of(self->chunks, self->key);
    nook_snapshot_release(self->snapshot);
    // A chunk that was dropped and wanted again while it loaded comes twice.
    if (is_loaded(world, self->key)) {
        nook_chunk_destroy(self->loaded);
        CHECK(nook_world_set_dirty(world, self->key.chunk, true));
    } else {
        CHECK(nook_world_insert(world, self->key.chunk, self->loaded));
    }
}

static void load(stream *chunks, nook_lod_key key) {
    chunk_job loading = {{run_load, finish_load, NULL}, chunks, .key = key};
    nook_world *scene = chunks->scene ? nook_levels_world(chunks->scene, key.level) : NULL;
    if (is_loaded(scene, key)) CHECK(nook_world_snapshot(scene, key.chunk, &loading.snapshot));
    add_chunk_job(loading, false);
}

static void run_coarsening(job *base, worker *tools) {
    nook_downsample_job(tools->downsampler, ((chunk_job *)base)->coarsening);
}

static void finish_coarsening(job *base) {
    const chunk_job *self = (chunk_job *)base;
    CHECK(nook_levels_finish_job(self->chunks->levels, self->coarsening));
}

static void run_mesh(job *base, worker *tools) {
    chunk_job *self = (chunk_job *)base;
    const nook_view view = nook_snapshot_view(self->snapshot);
    const double start = seconds_now();
    nook_mesh mesh;
    CHECK(mesh_chunk(tools->mesher, &view, &self->options, &mesh));
    self->seconds = seconds_now() - start;
    self->sides = nook_lod_sides_of(&view, &mesh);
    if (mesh.quad_count || mesh.shape_count) CHECK(nook_mesh_copy(&mesh, NULL, &self->mesh));
}

static void finish_mesh(job *base) {
    const chunk_job *self = (chunk_job *)base;
    stream *chunks = self->chunks;
    const uint64_t revision = nook_snapshot_revision(self->snapshot);
    if (nook_world_accept_mesh(world_of(chunks, self->key), self->key.chunk, revision)) {
        void *uploaded = self->mesh
                             ? chunks->upload(chunks->user, self->key, self->mesh, &self->options)
                             : NULL,
             *old;
        CHECK(nook_lod_put(chunks->lod, self->key, &self->sides, uploaded, &old));
        if (old) chunks->release(old);
        chunks->mesh_seconds += self->mesh ? self->seconds : 0;
        chunks->mesh_count += self->mesh != NULL;
    }
    nook_snapshot_release(self->snapshot);
    nook_mesh_destroy(self->mesh);
}

static void mesh_on_workers(stream *chunks, const nook_lod_key *keys, size_t count) {
    // An atlas or a volume has no room for the colour of light.
    const bool at_vertices = chunks->ao <= NOOK_AO_NONE || chunks->ao == NOOK_AO_KERNEL3 ||
                             chunks->ao == NOOK_AO_KERNEL5;
    const nook_mesh_options options = {.format = NOOK_FORMAT_RECORDS,
                                       .ao = chunks->ao,
                                       .lighting = chunks->lighting,
                                       .find_connected_sides = true,
                                       .seam_sides = NOOK_ALL_SIDES,
                                       .white_lamps = !at_vertices};
    for (size_t i = 0; i < count; i++) {
        chunk_job meshing = {{run_mesh, finish_mesh, NULL}, chunks, keys[i], .options = options};
        CHECK(nook_world_snapshot(world_of(chunks, keys[i]), keys[i].chunk, &meshing.snapshot));
        add_chunk_job(meshing, true);
    }
}

static void mesh_on_gpu(stream *chunks, const nook_lod_key *keys, size_t count) {
    const double start = seconds_now();
    for (size_t i = 0; i < count; i++) {
        nook_snapshot *snapshot;
        CHECK(nook_world_snapshot(chunks->world, keys[i].chunk, &snapshot));
        const nook_view view = nook_snapshot_view(snapshot);
        CHECK(nook_gpu_upload(chunks->gpu_mesher, keys[i].chunk, &view));
        CHECK(nook_lod_put(chunks->lod, keys[i], NULL, NULL, NULL));
        nook_snapshot_release(snapshot);
    }
    size_t quads; // This waits, to time it. A game calls nook_gpu_mesh(), which does not.
    check_status("meshing on the GPU", nook_gpu_finish(chunks->gpu_mesher, &quads));
    chunks->mesh_seconds += seconds_now() - start;
    chunks->mesh_count += count;
    chunks->waiting += (int)count;
}

// Every edit is saved already, and a coarse chunk can be made again.
static void drop_unused(stream *chunks) {
    nook_lod_key key;
    for (void *uploaded; nook_lod_take_unused(chunks->lod, &key, &uploaded);) {
        if (uploaded) chunks->release(uploaded);
        if (!is_loaded(world_of(chunks, key), key)) continue;
        CHECK(nook_world_discard(world_of(chunks, key), key.chunk));
        if (chunks->gpu_mesher) CHECK(nook_gpu_unload(chunks->gpu_mesher, key.chunk));
    }
}

void update_stream(stream *chunks, const nook_lod_camera *camera) {
    chunks->waiting = finish_jobs();
    CHECK(nook_lod_choose(chunks->lod, camera, &chunks->draws, &chunks->draw_count));
    drop_unused(chunks);
    nook_lod_key keys[MAX_JOBS];
    while (chunks->waiting < MAX_JOBS && nook_lod_take_wanted(chunks->lod, keys, 1))
        load(chunks, keys[0]);

    const double start = seconds_now();
    CHECK(nook_light_update(chunks->lighter, chunks->world));
    chunks->light_ms = 1e3 * (seconds_now() - start);

    const size_t count = nook_levels_take_dirty(chunks->levels, chunks->lod, keys, MAX_JOBS);
    if (count) (chunks->gpu_mesher ? mesh_on_gpu : mesh_on_workers)(chunks, keys, count);

    // Edits reach the coarser levels when there is time.
    while (chunks->waiting < MAX_JOBS) {
        chunk_job next = {{run_coarsening, finish_coarsening, NULL}, .chunks = chunks};
        CHECK(nook_levels_take_job(chunks->levels, &next.coarsening));
        if (!next.coarsening) break;
        add_chunk_job(next, false);
    }
}

void edit_cell(stream *chunks, nook_cell cell, uint16_t id) {
    const nook_chunk_key key = nook_chunk_key_of(cell);
    if (!nook_world_chunk_state(chunks->world, key).loaded) return;
    CHECK(nook_world_set(chunks->world, cell, id));
    save_chunk(chunks->save_folder, chunks->world, key);
}

// Makes a new one for each AO mode, if the GPU meshes.
static void make_gpu_mesher(stream *chunks) {
    const size_t side = (size_t)chunks->view.view_distance / 16 + 4;
    const nook_gpu_mesher_options options = {
        chunks->gpu_blocks, chunks->ao, .lighting = chunks->lighting,
        .chunk_capacity = side * side * side, .white_lamps = true};
    nook_gpu_mesher_destroy(chunks->gpu_mesher);
    chunks->gpu_mesher = NULL;
    if (chunks->gpu) CHECK(nook_gpu_mesher_create(chunks->gpu, &options, &chunks->gpu_mesher));
}

void set_shading(stream *chunks, nook_ao ao, nook_lighting lighting) {
    chunks->lighting = lighting;
    chunks->ao = ao;
    chunks->mesh_seconds = 0;
    chunks->mesh_count = 0;
    make_gpu_mesher(chunks);
    for (int level = 0; level < nook_lod_level_count(chunks->lod); level++) {
        nook_world *world = nook_levels_world(chunks->levels, level);
        const size_t count = nook_world_list_chunks(world, NULL, 0);
        nook_chunk_key *keys = must_have(calloc(count + 1, sizeof *keys));
        nook_world_list_chunks(world, keys, count);
        for (size_t i = 0; i < count; i++) CHECK(nook_world_set_dirty(world, keys[i], true));
        free(keys);
    }
}

void open_stream(stream *chunks) {
    const nook_world_options options = {.missing = NOOK_MISSING_UNKNOWN,
                                        .halo = nook_ao_halo(NOOK_AO_KERNEL5),
                                        .colored_light = true,
                                        .blocks = chunks->blocks};
    CHECK(nook_world_create(&options, &chunks->world));
    CHECK(nook_lod_create(&chunks->view, &chunks->lod));
    CHECK(nook_levels_create(chunks->world, nook_lod_level_count(chunks->lod), &chunks->levels));
    chunks->lighter = must_have(nook_lighter_create(NULL));
    set_shading(chunks, chunks->ao, chunks->lighting);
    start_workers();
}

void close_stream(stream *chunks) {
    stop_workers();
    nook_lod_clear(chunks->lod);
    drop_unused(chunks);
    nook_gpu_mesher_destroy(chunks->gpu_mesher);
    chunks->gpu_mesher = NULL;
    nook_lighter_destroy(chunks->lighter);
    nook_lod_destroy(chunks->lod);
    nook_levels_destroy(chunks->levels);
    nook_world_destroy(chunks->world);
}
