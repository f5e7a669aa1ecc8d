// Working through an unlit queue in batches. A batch is made of runs, each a column of chunks from
// the top down, since sun comes from above. No two runs touch or share a neighbour, so tasks can
// mend them at once. Without tasks, a batch is one chunk.
#include "lighter.h"

enum {
    NOOK_BATCH_LOOKS = 16 * NOOK_BATCH_CAPACITY, // Chunks looked at before a batch goes as it is.
    NOOK_LEAST_SHARED = 16                       // Fewer are mended sooner than threads wake.
};

typedef struct {
    nook_lighter *lighter;
    nook_world *world;
    nook_cause cause;
    int capacity, count, looks;
    int spare_count; // The mends that may have spares.
    int run_count;
    uint8_t run_starts[NOOK_BATCH_CAPACITY + 1];
    nook_atomic_count runs_taken;
} mend_batch;

static nook_slot *unlit_slot(nook_link *link) { return NOOK_OWNER(link, nook_slot, unlit); }
static nook_slot *if_fresh(nook_slot *slot) { return slot && slot->fresh ? slot : NULL; }

static bool is_free(const nook_slot *slot, uint8_t claim) {
    return !slot || !slot->claim || slot->claim == claim;
}

static void set_claims(const nook_mend *mend, uint8_t claim) {
    mend->slot->claim = claim;
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        if (mend->across[face]) mend->across[face]->claim = claim;
}

// Returns NULL if the chunk is too near another run.
static const nook_mend *add_chunk(mend_batch *batch, nook_slot *slot) {
    const uint8_t claim = (uint8_t)(batch->run_count + 1);
    assert(batch->count < batch->capacity);
    if (!is_free(slot, claim)) return NULL;
    nook_mend *mend = &batch->lighter->mends[batch->count];
    *mend = (nook_mend){slot, .spares = mend->spares};
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        mend->across[face] = slot_across(batch->world, slot, face);
        if (!is_free(mend->across[face], claim)) return NULL;
    }
    assert(slot->unlit_in);
    set_claims(mend, claim);
    batch->count++;
    return mend;
}

static void add_run(mend_batch *batch, nook_slot *slot) {
    for (nook_slot *above;
         !slot->claim && (above = if_fresh(slot_across(batch->world, slot, NOOK_FACE_POS_Y)));) {
        slot = above;
        batch->looks++;
    }
    while (slot && batch->count < batch->capacity) {
        const nook_mend *mend = add_chunk(batch, slot);
        slot = mend ? if_fresh(mend->across[NOOK_FACE_NEG_Y]) : NULL;
    }
    if (batch->count > batch->run_starts[batch->run_count])
        batch->run_starts[++batch->run_count] = (uint8_t)batch->count;
}

// A batch keeps to one stage: fresh, stale, or only to be checked. A chunk that was mended ahead of
// a neighbour at an earlier stage would have to be mended again.
static int stage_of(const nook_slot *slot) { return slot->fresh ? 0 : slot->stale ? 1 : 2; }

// Fresh chunks go in the order they came. The others go newest first: that sweeps back over the
// same ground, and leaves fewest to do again.
static void fill_batch(mend_batch *batch) {
    nook_link *list = &batch->world->unlit[batch->cause].ends;
    const bool forwards = unlit_slot(list->next)->fresh;
    nook_link *link = forwards ? list->next : list->previous;
    const int stage = stage_of(unlit_slot(link));
    batch->count = batch->run_count = batch->looks = 0;
    do {
        add_run(batch, unlit_slot(link));
        link = forwards ? link->next : link->previous;
    } while (batch->count < batch->capacity && ++batch->looks < NOOK_BATCH_LOOKS && link != list &&
             stage_of(unlit_slot(link)) == stage);
    for (int i = 0; i < batch->count; i++) set_claims(&batch->lighter->mends[i], 0);
}

static bool allocate_spares(mend_batch *batch) {
    if (batch->count > batch->spare_count) batch->spare_count = batch->count;
    const nook_settings *settings = &batch->world->settings;
    for (int i = 0; i < batch->count; i++)
        if (!nook_spares_fill(settings, &batch->lighter->mends[i].spares, keeps_color(settings)))
            return false;
    return true;
}

// Each task has a flooder of its own, and takes runs until none is left.
static void mend_runs(void *context, size_t index) {
    mend_batch *batch = context;
    nook_lighter *lighter = batch->lighter;
    nook_flooder *flooder = index ? lighter->helpers[index - 1] : &lighter->own;
    for (int64_t run; (run = count_add(&batch->runs_taken, 1) - 1) < batch->run_count;)
        for (int i = batch->run_starts[run]; i < batch->run_starts[run + 1]; i++)
            nook_mend_chunk(flooder, batch->world, &lighter->mends[i]);
}

static void run_batch(mend_batch *batch) {
    nook_lighter *lighter = batch->lighter;
    const nook_tasks *tasks = &lighter->options.tasks;
    if (batch->count >= NOOK_LEAST_SHARED && lighter->helper_count) {
        batch->runs_taken = 0;
        tasks->parallel_for(tasks->user, lighter->helper_count + 1, mend_runs, batch);
    } else {
        for (int i = 0; i < batch->count; i++)
            nook_mend_chunk(&lighter->own, batch->world, &lighter->mends[i]);
    }
    for (int i = 0; i < batch->count; i++) {
        nook_commit_mend(batch->world, &lighter->mends[i], batch->cause);
        nook_slot *rest_of_column = if_fresh(lighter->mends[i].across[NOOK_FACE_NEG_Y]);
        if (rest_of_column) move_unlit(batch->world, rest_of_column, NOOK_BY_LOAD, true);
    }
    // This comes last, since the slot under a gap may be in the same batch.
    for (int i = 0; i < batch->count; i++)
        nook_pass_beams_down(batch->world, lighter->mends[i].slot, batch->cause);
    lighter->mended += (size_t)batch->count;
}

// Mending a chunk can add others to the list, so the share that is done is only an estimate.
bool nook_may_go_on(nook_lighter *lighter, const nook_world *world) {
    const nook_progress *progress = &lighter->options.progress;
    if (!progress->report || !lighter->mended) return true;
    const size_t left =
        world->log_count + world->unlit[NOOK_BY_EDIT].count + world->unlit[NOOK_BY_LOAD].count;
    const double done = (double)lighter->mended / (double)(lighter->mended + left);
    if (done > lighter->done) lighter->done = done;
    return progress->report(progress->user, lighter->done);
}

static nook_status mend_batches(mend_batch *batch) {
    // The first batch of loads is not asked for, so that an edit in every frame cannot starve them.
    for (bool ask = batch->cause == NOOK_BY_EDIT; batch->world->unlit[batch->cause].count;
         ask = true) {
        if (ask && !nook_may_go_on(batch->lighter, batch->world)) return NOOK_ERROR_CANCELLED;
        fill_batch(batch);
        if (!allocate_spares(batch)) return NOOK_ERROR_MEMORY;
        run_batch(batch);
    }
    return NOOK_OK;
}

nook_status nook_mend_chunks(nook_lighter *lighter, nook_world *world, nook_cause cause) {
    mend_batch batch = {lighter, world, cause,
                        .capacity = lighter->options.tasks.parallel_for ? NOOK_BATCH_CAPACITY : 1};
    const nook_status status = mend_batches(&batch);
    for (int i = 0; i < batch.spare_count; i++)
        nook_spares_drop(&world->settings, &lighter->mends[i].spares);
    return status;
}
