// Turns merged rows into a list of quads, and hands it to emit a batch at a time.
//
// Rows with quads wait in a queue. A round takes the first quad left in each row of a group, which
// keeps all lanes busy and gives the same order at any vector width. While a third of a group's
// rows have more, it gets another round; then those that still do go back in the queue.
#ifndef NOOK_MESH_LIST_H
#define NOOK_MESH_LIST_H

#include "batch.h"
#include "merge.h"

// A row's place is its packed position, with its number in a halo plane above that.
enum { NOOK_PLACE_ROW = 18 };

typedef struct {
    vec place, quads;
    vec grows; // At a face in `quads`, the quad goes on along v; at others, the run along u.
} queued_rows;

static inline uint32_t place_step(const sheet *faces, int slices, int rows) {
    const int step = (slices << faces->shift[2]) + (rows << faces->shift[1]);
    return (uint32_t)(step + ((slices * NOOK_HALO_PITCH + rows) << NOOK_PLACE_ROW));
}

// The places of the first vector of rows in slice 0.
NOOK_INLINE vec first_places(const sheet *faces) {
    return vec_add(vec_mul(vec_lane_numbers(), vec_splat(place_step(faces, 0, 1))),
                   vec_splat((uint32_t)halo_row(0, 0) << NOOK_PLACE_ROW));
}

// Appends the rows that have quads left. Returns the new length of the queue.
NOOK_INLINE size_t enqueue(face_scratch *scratch, size_t length, queued_rows rows) {
    const uint32_t lanes = vec_nonzero_lanes(rows.quads);
    vec_store_lanes(scratch->queue.place + length, rows.place, lanes);
    vec_store_lanes(scratch->queue.quads + length, rows.quads, lanes);
    vec_store_lanes(scratch->queue.grows + length, rows.grows, lanes);
    return length + vec_count_lanes(lanes);
}

// Queues the vector that lies `step` from `first_place`, given what continues in the next one.
NOOK_INLINE size_t queue_merged(face_scratch *scratch, size_t length, vec first_place,
                                uint32_t step, merged_rows rows, vec continues_after) {
    const vec goes_on = vec_next_lanes(rows.continues, continues_after);
    vec_store(scratch->goes_on.words + halo_row(0, -1) + (step >> NOOK_PLACE_ROW), goes_on);
    return enqueue(scratch, length,
                   (queued_rows){vec_add(first_place, vec_splat(step)), rows.quads,
                                 vec_blend(rows.quads, goes_on, rows.inner)});
}

NOOK_INLINE queued_rows queued_at(const face_scratch *scratch, size_t i) {
    return (queued_rows){vec_load(scratch->queue.place + i), vec_load(scratch->queue.quads + i),
                         vec_load(scratch->queue.grows + i)};
}

// Some of the queue. The lanes after its last row have no quads.
typedef struct {
    size_t first, count;
} row_group;

// Of a wide plane's two words, the first serves quads that end before u = 30, and the second serves
// a row with none before u = 2.
NOOK_INLINE vec_condition uses_second_word(vec quads) {
    return vec_equal(vec_and(quads, vec_splat(3)), vec_zero());
}

NOOK_INLINE vec served_quads(vec quads) {
    return vec_select(uses_second_word(quads), quads, vec_field(quads, 0, 30));
}

// Fetches the three rows in front of each row of a group.
NOOK_KERNEL void fetch_fronts(face_scratch *scratch, const sheet *faces, row_group rows) {
    const vec to_front = vec_splat((uint32_t)(front_step(faces) * NOOK_HALO_PITCH - 1));
    const uint32_t *casts_ao =
        faces->casts_ao && faces->at_vertices ? faces->casts_ao->words : NULL;
    uint32_t *words = scratch->group.window_rows[0];
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        const queued_rows some = queued_at(scratch, rows.first + i);
        const vec row = vec_add(vec_shr(some.place, NOOK_PLACE_ROW), to_front);
        vec_store(words + i, vec_select(uses_second_word(some.quads),
                                        vec_add(row, vec_splat(NOOK_AFTER)), row));
        vec_store(scratch->group.ready + i, served_quads(some.quads));
    }
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        vec front[4] = {vec_zero(), vec_zero(), vec_zero()};
        if (casts_ao) vec_gather4(casts_ao, words + i, front);
        for (int v = 0; v < 3; v++) vec_store(scratch->group.window_rows[v] + i, front[v]);
    }
}

// The listed quads that end at the one face of each row in `end`. The rows are from `i` in a group.
NOOK_INLINE vec quads_ending_at(const face_scratch *scratch, size_t i, queued_rows rows, vec end,
                                int shift_u) {
    const vec last_u = vec_highest_bit(end), up_to_end = vec_or(end, vec_sub(end, vec_splat(1)));
    const vec joined = vec_shl(vec_and_not(rows.grows, rows.quads), 1);
    const vec u = vec_highest_bit(vec_and_not(up_to_end, joined));
    const vec skipped =
        vec_select(uses_second_word(rows.quads), vec_sub(last_u, vec_splat(2)), last_u);
    vec window[3];
    for (int v = 0; v < 3; v++)
        window[v] = vec_shr_each(vec_load(scratch->group.window_rows[v] + i), skipped);
    return vec_or3(vec_or(vec_field(rows.place, 0, NOOK_PLACE_ROW), vec_shl(u, shift_u)),
                   vec_shl(vec_sub(last_u, u), NOOK_QUAD_EXTRA_WIDTH),
                   vec_shl(corner_occlusion(window), NOOK_QUAD_OCCLUSION));
}

// Moves each row's first quad to the batch. Returns the number of rows with more to give.
NOOK_KERNEL size_t take_quads(face_scratch *scratch, int shift_u, row_group rows,
                              batch_size *size) {
    batch_size listed = *size;
    size_t more = 0;
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        const queued_rows some = queued_at(scratch, rows.first + i);
        const vec ready = vec_load(scratch->group.ready + i);
        const vec left = vec_and(ready, vec_sub(ready, vec_splat(1))), end = vec_xor(ready, left);
        vec_store(scratch->group.ready + i, left);
        more += vec_count_lanes(vec_nonzero_lanes(left));

        const vec quads = quads_ending_at(scratch, i, some, end, shift_u);
        const uint32_t tall = vec_nonzero_lanes(vec_and(end, some.grows));
        const uint32_t low = vec_nonzero_lanes(vec_and_not(end, some.grows));
        vec_store_lanes(scratch->batch.quads + listed.low, quads, low);
        vec_store_lanes(scratch->batch.tall + listed.tall, quads, tall);
        listed.low += vec_count_lanes(low);
        listed.tall += vec_count_lanes(tall);
    }
    *size = listed;
    return more;
}

// Moves the rows of a group that have quads left to `length` in the queue. Returns the new length.
NOOK_KERNEL size_t requeue(face_scratch *scratch, row_group rows, size_t length) {
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        queued_rows some = queued_at(scratch, rows.first + i);
        const vec taken = vec_xor(served_quads(some.quads), vec_load(scratch->group.ready + i));
        some.quads = vec_xor(some.quads, taken);
        some.grows = vec_and_not(some.grows, taken);
        length = enqueue(scratch, length, some);
    }
    return length;
}

// Lists and emits all quads of the `length` rows in the queue.
NOOK_KERNEL void drain_queue(nook_mesh_job *job, const sheet *faces, size_t length) {
    face_scratch *scratch = &job->faces;
    batch_size listed = {0, 0};
    while (length) {
        vec_store(scratch->queue.quads + length, vec_zero());
        vec_store(scratch->queue.place + length, first_places(faces));
        size_t kept = 0;
        for (row_group rows = {0, 0}; rows.first < length; rows.first += NOOK_GROUP_ROWS) {
            rows.count =
                length - rows.first < NOOK_GROUP_ROWS ? length - rows.first : NOOK_GROUP_ROWS;
            fetch_fronts(scratch, faces, rows);
            size_t more;
            do {
                more = take_quads(scratch, faces->shift[0], rows, &listed);
                if (listed.low + listed.tall < NOOK_BATCH_QUADS) continue;
                flush_batch(job, faces, listed);
                listed = (batch_size){0, 0};
            } while (more && (3 * more >= rows.count || rows.count <= NOOK_MAX_LANES));
            kept = requeue(scratch, rows, kept);
        }
        length = kept;
    }
    if (listed.low + listed.tall) flush_batch(job, faces, listed);
}

#endif
