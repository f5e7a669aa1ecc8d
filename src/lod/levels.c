// Keeps coarse worlds current. A world queues the chunks whose cells or light have changed, and a
// job halves those that share a parent into it. An unload cannot wait for a job, so it does that
// work on the spot.
#include <nook/levels.h>

#include "../base/memory.h"
#include "../world/chunk.h"
#include "../world/dirty.h"
#include "../world/history.h"
#include "../world/load.h"
#include "../world/snapshot.h"
#include "kinds.h"
#include "tree.h"

struct nook_level_job {
    nook_link link;
    nook_world *world; // The coarse one.
    nook_chunk_key key;
    nook_snapshot *children[8], *previous;
    nook_chunk *made;
    nook_status status;
    bool outdated; // The coarse chunk has been updated or unloaded since.
};

enum { NOOK_JOB_OUT = 1, NOOK_JOB_QUEUES };

struct nook_levels {
    nook_watcher watcher; // First, so that a pointer to it is one to the levels.
    int count;
    nook_world *worlds[NOOK_MAX_LEVEL + 1];
    nook_block_table *tables[NOOK_MAX_LEVEL + 1];
    nook_downsampler *downsampler; // For the work that is done on the worlds' thread.
    nook_queue jobs[NOOK_JOB_QUEUES];
    const nook_lod *lod; // Only compared: the one for which dirty chunks were set aside,
    uint64_t choices;    // and when.
};

static nook_level_job *find_job(const nook_levels *levels, const nook_world *world,
                                nook_chunk_key key) {
    const nook_link *ends = &levels->jobs[NOOK_JOB_OUT].ends;
    for (nook_link *link = ends->next; link != ends; link = link->next) {
        nook_level_job *job = NOOK_OWNER(link, nook_level_job, link);
        if (job->world == world && same_key(job->key, key) && !job->outdated) return job;
    }
    return NULL;
}

// Makes a job's work due again, and its result void.
static void give_up(nook_level_job *job) {
    for (int i = 0; i < 8 && !job->outdated; i++) {
        nook_slot *child = find_child(job->world, job->key, i);
        if (child && job->children[i]) move_changed(job->world->finer, child, true);
    }
    job->outdated = true;
}

static void free_job(nook_levels *levels, nook_level_job *job) {
    queue_move(levels->jobs, &job->link, NOOK_JOB_OUT, 0, false);
    for (int i = 0; i < 8; i++) nook_snapshot_release(job->children[i]);
    nook_snapshot_release(job->previous);
    nook_chunk_destroy(job->made);
    nook_release(&job->world->settings.allocator, job, sizeof *job);
}

// Sets `*job` to one for the changed children of a coarse chunk. It is NULL if that chunk must
// first be loaded, which queues its children again.
static nook_status start_job(nook_levels *levels, nook_world *world, nook_chunk_key key,
                             nook_level_job **job) {
    nook_slot *children[8];
    bool any_changed = false, all_loaded = true;
    for (int i = 0; i < 8; i++) {
        children[i] = find_child(world, key, i);
        all_loaded &= children[i] != NULL;
        any_changed |= children[i] && children[i]->changed;
    }
    *job = NULL;
    if (!any_changed) return NOOK_OK;
    const bool loaded = find_loaded(world, key);
    const bool rest_is_air =
        world->settings.missing == NOOK_MISSING_AIR && !nook_is_marked(world, key, NOOK_UNLOADED);
    if (loaded || all_loaded || rest_is_air) {
        nook_level_job *made = nook_allocate(&world->settings.allocator, sizeof *made);
        if (!made) return NOOK_ERROR_MEMORY;
        *made = (nook_level_job){.world = world, .key = key};
        queue_move(levels->jobs, &made->link, 0, NOOK_JOB_OUT, false);
        nook_status status = loaded ? nook_world_snapshot(world, key, &made->previous) : NOOK_OK;
        for (int i = 0; i < 8 && status == NOOK_OK; i++)
            if (children[i] && (children[i]->changed || !loaded))
                status = nook_world_snapshot(world->finer, child_key(key, i), &made->children[i]);
        if (status != NOOK_OK) {
            free_job(levels, made);
            return status;
        }
        *job = made;
    }
    for (int i = 0; i < 8; i++)
        if (children[i]) move_changed(world->finer, children[i], false);
    return NOOK_OK;
}

// Looks through one of the finer world's queues of changed chunks. Those that must wait go last.
static nook_status take_from(nook_levels *levels, nook_world *world, int queue,
                             nook_level_job **job) {
    nook_queue *queues = world->finer->loaded;
    nook_status status = NOOK_OK;
    for (size_t left = queues[queue].count; left && queues[queue].count && !status && !*job;
         left--) {
        nook_slot *child = NOOK_OWNER(queues[queue].ends.next, nook_slot, loaded);
        const nook_chunk_key key = ancestor_key(child->node.key, 1);
        if (is_lit(child) && !find_job(levels, world, key))
            status = start_job(levels, world, key, job);
        else
            queue_move(queues, &child->loaded, queue, queue, false);
    }
    return status;
}

nook_status nook_levels_take_job(nook_levels *levels, nook_level_job **job) {
    if (job) *job = NULL;
    if (!levels || !job) return NOOK_ERROR_ARGUMENT;
    nook_status status = NOOK_OK;
    for (int level = 1; level < levels->count; level++) // Edits go before loads.
        for (int queue = NOOK_UNSAVED_AND_CHANGED; queue > NOOK_ONLY_SAVED && !status; queue--)
            status = take_from(levels, levels->worlds[level], queue, job);
    return status;
}

void nook_downsample_job(nook_downsampler *downsampler, nook_level_job *job) {
    if (!job || job->made) return;
    nook_view views[8];
    const nook_view previous = nook_snapshot_view(job->previous);
    nook_octants octants = {.previous = job->previous ? &previous : NULL};
    for (int i = 0; i < 8; i++) {
        views[i] = nook_snapshot_view(job->children[i]);
        if (job->children[i]) octants.children[i] = &views[i];
    }
    job->status = nook_downsample(downsampler, &octants, job->world, &job->made);
}

// Whether a job's coarse chunk is as it was. Its snapshot holds the arrays, so they cannot have
// been changed in place.
static bool is_as_it_was(const nook_level_job *job, const nook_slot *slot) {
    if (!slot || !job->previous) return !slot && !job->previous;
    const nook_chunk *chunk = nook_snapshot_chunk(job->previous);
    const nook_contents *then = &chunk->contents, *now = &slot->contents;
    return then->ids == now->ids && then->uniform_id == now->uniform_id &&
           then->light == now->light && then->uniform_light == now->uniform_light &&
           chunk->drops == find_drops(job->world, job->key);
}

// An insert queues all of a chunk's children, but this one has just been made from them.
static nook_status insert_made(nook_level_job *job) {
    nook_slot *unchanged[8];
    for (int i = 0; i < 8; i++) {
        nook_slot *child = find_child(job->world, job->key, i);
        unchanged[i] = child && !child->changed && job->children[i] ? child : NULL;
    }
    const nook_status status = nook_world_insert(job->world, job->key, job->made);
    if (status != NOOK_OK) return status;
    job->made = NULL;
    for (int i = 0; i < 8; i++)
        if (unchanged[i]) move_changed(job->world->finer, unchanged[i], false);
    return NOOK_OK;
}

nook_status nook_levels_finish_job(nook_levels *levels, nook_level_job *job) {
    if (!levels || !job) return NOOK_ERROR_ARGUMENT;
    nook_slot *slot = find_loaded(job->world, job->key);
    nook_status status = job->status;
    const bool current = job->made && !job->outdated && is_as_it_was(job, slot);
    if (current && slot)
        status = nook_slot_swap(job->world, slot, job->made) ? NOOK_OK : NOOK_ERROR_MEMORY;
    else if (current)
        status = insert_made(job);
    if (!current || status != NOOK_OK) give_up(job);
    free_job(levels, job);
    return status;
}

static nook_status do_job(nook_levels *levels, nook_level_job *job) {
    nook_downsample_job(levels->downsampler, job);
    return nook_levels_finish_job(levels, job);
}

nook_status nook_levels_update(nook_levels *levels) {
    nook_level_job *job;
    nook_status status;
    do status = nook_levels_take_job(levels, &job);
    while (job && (status = do_job(levels, job)) == NOOK_OK);
    return status;
}

// Brings one coarse chunk up to date with its children, in place of any job that is out.
static nook_status update_now(nook_levels *levels, nook_world *world, nook_chunk_key key) {
    nook_level_job *job = find_job(levels, world, key);
    if (job) give_up(job);
    const nook_status status = start_job(levels, world, key, &job);
    return job ? do_job(levels, job) : status;
}

// The same, after doing so for all that is loaded under it.
static nook_status update_from_below(nook_levels *levels, nook_world *world, nook_chunk_key key) {
    if (!world->finer) return NOOK_OK;
    nook_status status = NOOK_OK;
    for (int i = 0; i < 8 && status == NOOK_OK; i++)
        if (find_child(world, key, i))
            status = update_from_below(levels, world->finer, child_key(key, i));
    return status == NOOK_OK ? update_now(levels, world, key) : status;
}

static nook_status before_unload(nook_watcher *watcher, nook_world *world, nook_slot *slot) {
    nook_levels *levels = (nook_levels *)watcher;
    const nook_chunk_key parent = ancestor_key(slot->node.key, 1);
    const nook_status status = update_from_below(levels, world, slot->node.key);
    if (status != NOOK_OK || !world->coarser) return status;
    const nook_level_job *job = find_job(levels, world->coarser, parent);
    const bool due = slot->changed || (job && job->children[child_number(slot->node.key)]);
    return due ? update_now(levels, world->coarser, parent) : NOOK_OK;
}

static nook_status add_level(nook_levels *levels) {
    const int level = levels->count;
    const nook_settings *fine = &levels->worlds[0]->settings;
    nook_status status = nook_block_table_coarsen(
        fine->blocks, level, &(nook_block_table_options){.allocator = fine->allocator},
        &levels->tables[level]);
    const nook_world_options options = {.allocator = fine->allocator,
                                        .simd = fine->simd,
                                        .missing = fine->missing,
                                        .halo = fine->halo,
                                        .sun_decay = scaled_loss(fine->sun_decay, level),
                                        .blocks = levels->tables[level]};
    if (status == NOOK_OK) status = nook_world_create(&options, &levels->worlds[level]);
    levels->count++;
    if (status != NOOK_OK) return status;
    levels->worlds[level]->settings.given_light = fine->light;
    levels->worlds[level]->settings.channels = fine->channels;
    return NOOK_OK;
}

nook_status nook_levels_create(nook_world *world, int count, nook_levels **levels) {
    if (levels) *levels = NULL;
    if (!world || !levels) return NOOK_ERROR_ARGUMENT;
    if (count < 1 || count > NOOK_MAX_LEVEL + 1 || world->watcher) return NOOK_ERROR_VALUE;
    const nook_settings *settings = &world->settings;
    nook_levels *made = nook_allocate(&settings->allocator, sizeof *made);
    if (!made) return NOOK_ERROR_MEMORY;
    *made = (nook_levels){.watcher = {before_unload}, .count = 1, .worlds = {world}};
    queues_init(made->jobs, NOOK_JOB_QUEUES);
    made->downsampler =
        nook_downsampler_create(&(nook_downsampler_options){settings->allocator, settings->simd});
    nook_status status = made->downsampler ? NOOK_OK : NOOK_ERROR_MEMORY;
    while (status == NOOK_OK && made->count < count) status = add_level(made);
    if (status != NOOK_OK) {
        nook_levels_destroy(made);
        return status;
    }
    for (int level = 0; level < count; level++) {
        made->worlds[level]->watcher = &made->watcher;
        made->worlds[level]->finer = level ? made->worlds[level - 1] : NULL;
        made->worlds[level]->coarser = level + 1 < count ? made->worlds[level + 1] : NULL;
    }
    for (size_t i = 0; i < world->map.bucket_count; i++)
        for (nook_node *node = world->map.buckets[i]; node; node = node->next)
            if (((nook_slot *)node)->loaded_in) nook_note_loaded(world, (nook_slot *)node);
    *levels = made;
    return NOOK_OK;
}

void nook_levels_destroy(nook_levels *levels) {
    if (!levels) return;
    nook_world *world = levels->worlds[0];
    for (int i = NOOK_SAVED_AND_CHANGED; i <= NOOK_UNSAVED_AND_CHANGED; i++)
        while (world->loaded[i].count)
            move_changed(world, NOOK_OWNER(world->loaded[i].ends.next, nook_slot, loaded), false);
    world->watcher = NULL;
    world->coarser = NULL;
    for (int level = 1; level < levels->count; level++) {
        nook_world_destroy(levels->worlds[level]);
        nook_block_table_destroy(levels->tables[level]);
    }
    nook_downsampler_destroy(levels->downsampler);
    nook_release(&world->settings.allocator, levels, sizeof *levels);
}

nook_world *nook_levels_world(const nook_levels *levels, int level) {
    return levels && level >= 0 && level < levels->count ? levels->worlds[level] : NULL;
}

typedef struct {
    nook_patience patience; // First, as `watcher` is.
    const nook_lod *lod;
    int level;
} lod_patience;

static bool is_wanted(const nook_patience *patience, nook_chunk_key key) {
    const lod_patience *own = (const lod_patience *)patience;
    return own->lod && nook_lod_awaits(own->lod, (nook_lod_key){key, own->level});
}

size_t nook_levels_take_dirty(nook_levels *levels, const nook_lod *lod, nook_lod_key *keys,
                              size_t capacity) {
    if (!levels || !keys) return 0;
    // What a chunk was waiting for may no longer be wanted, and a hidden one may show.
    const bool rethink = lod != levels->lod || (lod && lod->choices != levels->choices);
    levels->lod = lod;
    levels->choices = lod ? lod->choices : 0;
    size_t count = 0;
    for (int level = 0; level < levels->count; level++) {
        nook_world *world = levels->worlds[level];
        const lod_patience rule = {{is_wanted}, lod, level};
        if (rethink) nook_dirty_wake_all(world);
        nook_snapshots_collect(world);
        nook_lod_key key = {.level = level};
        while (count < capacity && nook_dirty_take(world, &rule.patience, &key.chunk, 1)) {
            if (lod && nook_lod_hides(lod, key))
                move_dirty(world, find_slot(world, key.chunk), NOOK_DIRTY_WAITING);
            else
                keys[count++] = key;
        }
    }
    return count;
}
