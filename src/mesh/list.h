// Turns the merged planes into a list of quads, and hands it to emit a batch at a time.
//
// Each round takes the first quad left in every row. That keeps all lanes busy, and gives the same
// order at any vector width.
#ifndef NOOK_MESH_LIST_H
#define NOOK_MESH_LIST_H

#include "emit.h"

typedef struct {
    vec place, quads, starts;
    vec tall; // The quads that go on into the next row.
} queued_rows;

// Appends the rows that have quads left. Returns the new length of the queue.
NOOK_INLINE size_t requeue(face_scratch *scratch, size_t length, queued_rows rows) {
    const uint32_t lanes = vec_nonzero_lanes(rows.quads);
    vec_store_lanes(scratch->queue.place + length, rows.place, lanes);
    vec_store_lanes(scratch->queue.quads + length, rows.quads, lanes);
    vec_store_lanes(scratch->queue.starts + length, rows.starts, lanes);
    vec_store_lanes(scratch->queue.tall + length, rows.tall, lanes);
    return length + vec_count_lanes(lanes);
}

NOOK_INLINE queued_rows dequeue(const face_scratch *scratch, size_t first, size_t length) {
    return (queued_rows){
        vec_load(scratch->queue.place + first),
        vec_first_lanes(vec_load(scratch->queue.quads + first), (int)(length - first)),
        vec_load(scratch->queue.starts + first), vec_load(scratch->queue.tall + first)};
}

NOOK_KERNEL size_t queue_quad_rows(face_scratch *scratch, const sheet faces) {
    size_t length = 0;
    for (uint32_t slices = faces.slices; slices; slices &= slices - 1) {
        const int slice = lowest_bit(slices), end = inner_row(slice, faces.rows.end);
        for (int row = inner_row(slice, faces.rows.begin); row < end; row += NOOK_LANES)
            length = requeue(scratch, length,
                             (queued_rows){vec_shl(vec_count_from(row), NOOK_QUAD_PLACE),
                                           vec_load(scratch->quads.words + row),
                                           vec_load(scratch->starts.words + row),
                                           vec_load(scratch->continues.words + row + 1)});
    }
    return length;
}

typedef struct {
    size_t quads, tall;
} batch_size;

// Moves each row's first quad to the batch, and notes the tall ones.
NOOK_INLINE void take_first_quads(face_scratch *scratch, queued_rows *rows, batch_size *size) {
    const vec below_end = vec_sub(rows->quads, vec_splat(1));
    const vec end = vec_and_not(rows->quads, below_end);
    const vec u = vec_highest_bit(vec_and(rows->starts, vec_xor(rows->quads, below_end)));
    const vec width = vec_sub(vec_highest_bit(end), u);
    const uint32_t lanes = vec_nonzero_lanes(end);
    const uint32_t tall = vec_nonzero_lanes(vec_and(end, rows->tall));
    const vec quads = vec_or3(rows->place, u, vec_shl(width, NOOK_QUAD_WIDTH));
    vec_store(scratch->batch.quads + size->quads, quads);
    vec_store_lanes(scratch->batch.tall + size->tall, vec_count_from((int)size->quads), tall);
    size->quads += vec_count_lanes(lanes);
    size->tall += vec_count_lanes(tall);
    rows->quads = vec_xor(rows->quads, end);
}

// Follows each tall quad down its column of `continues`.
NOOK_KERNEL void measure_heights(face_scratch *scratch, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t *quad = &scratch->batch.quads[scratch->batch.tall[i]];
        const vec end = vec_splat(1u << ((*quad + (*quad >> NOOK_QUAD_WIDTH)) & 31));
        const uint32_t *rows = scratch->continues.words + (*quad >> NOOK_QUAD_PLACE & 1023) + 1;
        int more = 0, step;
        do {
            step = lowest_bit(~vec_nonzero_lanes(vec_and(vec_load(rows + more), end)));
            more += step;
        } while (step == NOOK_LANES);
        *quad |= (uint32_t)more << NOOK_QUAD_HEIGHT;
    }
}

NOOK_KERNEL void flush_batch(nook_mesh_job *job, const sheet *faces, batch_size size) {
    measure_heights(&job->faces, size.tall);
    emit(job, faces, size.quads);
}

NOOK_KERNEL void list_and_emit(nook_mesh_job *job, const sheet *faces) {
    face_scratch *scratch = &job->faces;
    batch_size size = {0, 0};
    for (size_t length = queue_quad_rows(scratch, *faces); length;) {
        size_t kept = 0;
        for (size_t first = 0; first < length; first += NOOK_LANES) {
            queued_rows rows = dequeue(scratch, first, length);
            take_first_quads(scratch, &rows, &size);
            kept = requeue(scratch, kept, rows);
            if (size.quads < NOOK_BATCH_QUADS) continue;
            flush_batch(job, faces, size);
            size = (batch_size){0, 0};
        }
        length = kept;
    }
    if (size.quads) flush_batch(job, faces, size);
}

#endif
