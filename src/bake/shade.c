// Takes the parts through sampling, depth maps and rays to their targets, a batch at a time.
#include "../base/bits.h"
#include "samples.h"

// Blocks for each task of rays, and tasks between reports of progress for each of a loop's width.
enum { NOOK_TRACE_BLOCKS = 128, NOOK_TRACE_TASKS = 16, NOOK_MAX_TRACE_TASKS = 256 };

#define NOOK_DIM_SHARE (1.0f / 12)

typedef struct bake_batch {
    bake_job *job;
    size_t first_part, part_count;
    sample_block *blocks;
    size_t block_count;
    size_t first_task;                   // Of the loop of rays under way.
    size_t traced[NOOK_MAX_TRACE_TASKS]; // By each of its tasks.
} bake_batch;

static size_t blocks_of(const bake_part *part) { return divide_up(part->sample_count, NOOK_BLOCK); }

static void sample_task(void *context, size_t index) {
    const bake_batch *batch = context;
    const bake_part *part = &batch->job->parts[batch->first_part + index];
    batch->job->targets->sample(batch->job, batch->first_part + index);
    pad_samples(part->blocks, part->sample_count);
}

// Samples that wait for rays, packed together so that no lane is idle.
typedef struct ray_queue {
    sample_block block;
    float *results[NOOK_BLOCK];
    size_t count;
} ray_queue;

static void flush_rays(const bake_job *job, ray_queue *queue) {
    if (!queue->count) return;
    pad_samples(&queue->block, queue->count);
    job->kernels->trace(&job->scene, &job->sky, &queue->block);
    for (size_t i = 0; i < queue->count; i++) *queue->results[i] = queue->block.seen[i];
    queue->count = 0;
}

// The maps' bias lets a little light in under the foot of a wall. That could make a buried sample
// pass for a visible one, so a dim sample takes rays if a blocker is even fairly near.
static uint32_t lanes_for_rays(const bake_job *job, const sample_block *block) {
    uint32_t unsure = 0, dim = 0;
    for (int i = 0; i < NOOK_BLOCK; i++) {
        const float seen = block->seen[i], total = block->total[i];
        unsure |= (uint32_t)(seen < 0) << i;
        dim |=
            (uint32_t)((seen > total * (NOOK_BURIED_SHARE / 4)) & (seen < total * NOOK_DIM_SHARE))
            << i;
    }
    const float radius = job->sky.contact;
    if (dim) dim &= job->kernels->find_contacts(&job->scene, block, 5 * radius);
    return unsure | dim | job->kernels->find_contacts(&job->scene, block, radius);
}

static void trace_task(void *context, size_t index) {
    bake_batch *batch = context;
    const bake_job *job = batch->job;
    const size_t first = (batch->first_task + index) * NOOK_TRACE_BLOCKS;
    const size_t end = at_most(first + NOOK_TRACE_BLOCKS, batch->block_count);
    ray_queue queue = {0};
    size_t traced = 0;
    for (sample_block *block = batch->blocks + first; block < batch->blocks + end; block++) {
        for (uint32_t lanes = lanes_for_rays(job, block); lanes; lanes &= lanes - 1) {
            const size_t lane = (size_t)lowest_bit(lanes);
            if (block->target[lane] == NOOK_NO_TARGET) continue;
            copy_sample(&queue.block, queue.count, block, lane);
            queue.results[queue.count++] = &block->seen[lane];
            traced++;
            if (queue.count == NOOK_BLOCK) flush_rays(job, &queue);
        }
    }
    flush_rays(job, &queue);
    batch->traced[index] = traced;
}

static nook_status trace_batch(bake_batch *batch) {
    bake_job *job = batch->job;
    const size_t tasks = divide_up(batch->block_count, NOOK_TRACE_BLOCKS);
    const size_t width =
        at_most(NOOK_TRACE_TASKS * nook_bake_loop_width(job), NOOK_MAX_TRACE_TASKS);
    for (batch->first_task = 0; batch->first_task < tasks; batch->first_task += width) {
        const nook_status status = nook_bake_advance(job, batch->first_task, tasks);
        if (status != NOOK_OK) return status;
        const size_t count = at_most(tasks - batch->first_task, width);
        nook_bake_for(job, count, trace_task, batch);
        for (size_t i = 0; i < count; i++) job->report.traced += (double)batch->traced[i];
    }
    return NOOK_OK;
}

static void deliver_task(void *context, size_t index) {
    const bake_batch *batch = context;
    nook_bake_deliver(batch->job, &batch->job->parts[batch->first_part + index]);
}

static void start_step(bake_job *job, double span) {
    job->done += job->span;
    job->span = span;
}

static nook_status shade_batch(bake_batch *batch) {
    bake_job *job = batch->job;
    nook_bake_for(job, batch->part_count, sample_task, batch);

    // With a maximum distance, rays do most of the work.
    const double share = (double)batch->block_count / (double)job->block_count;
    const double ray_share = job->options.max_distance > 0 ? 0.7 : 0.25;
    start_step(job, share * (0.99 - ray_share));
    const depth_pass pass = {job, &job->scene, &job->sky, batch->blocks, batch->block_count};
    nook_status status = job->device.gather(job->device.user, &pass);
    start_step(job, share * ray_share);
    if (status == NOOK_OK) status = trace_batch(batch);
    if (status != NOOK_OK) return status;

    nook_bake_for(job, batch->part_count, deliver_task, batch);
    return NOOK_OK;
}

// Moves on to as many parts as fit the batch's blocks. Returns false if no samples are left.
static bool next_batch(bake_batch *batch, size_t room) {
    batch->first_part += batch->part_count;
    batch->part_count = batch->block_count = 0;
    bake_part *part = batch->job->parts + batch->first_part;
    const bake_part *end = batch->job->parts + batch->job->part_count;
    for (; part < end && batch->block_count + blocks_of(part) <= room; part++) {
        part->blocks = batch->blocks + batch->block_count;
        batch->block_count += blocks_of(part);
        batch->part_count++;
    }
    return batch->block_count > 0;
}

nook_status nook_bake_shade(bake_job *job) {
    size_t sample_count = 0;
    for (size_t i = 0; i < job->part_count; i++) {
        sample_count += job->parts[i].sample_count;
        job->block_count += blocks_of(&job->parts[i]);
    }
    nook_status status = nook_bake_fit_views(job);
    if (status != NOOK_OK) return status;

    const size_t room = at_most(job->block_count, NOOK_BATCH_BLOCKS);
    bake_batch batch = {.job = job, .blocks = nook_bake_allocate(job, room, sizeof(sample_block))};
    if (!batch.blocks) return NOOK_ERROR_MEMORY;
    while (status == NOOK_OK && next_batch(&batch, room)) status = shade_batch(&batch);
    job->report.traced /= greater(greater((double)sample_count, (double)job->layer_count), 1);
    return status;
}
