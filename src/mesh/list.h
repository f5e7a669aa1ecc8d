// Turns merged rows into a list of quads, and hands it to emit a batch at a time.
//
// Rows with quads wait in a queue. A round takes the first quad left in each row of a group, which
// keeps all lanes busy and gives the same order at any vector width. While a third of a group's
// rows have more, it gets another round; then those that still do go back in the queue.
#ifndef NOOK_MESH_LIST_H
#define NOOK_MESH_LIST_H

#include "emit.h"

// A row's place is its packed position, with its number in a halo plane above that.
enum { NOOK_PLACE_ROW = 18 };

typedef struct {
    vec place, quads, starts;
    vec tall; // The quads that go on into the next row.
} queued_rows;

NOOK_INLINE vec place_step(const sheet *faces, int slices, int rows) {
    const int step = (slices << faces->shift[2]) + (rows << faces->shift[1]);
    return vec_splat((uint32_t)(step + ((slices * NOOK_HALO_PITCH + rows) << NOOK_PLACE_ROW)));
}

// The places of the first vector of rows in slice 0.
NOOK_INLINE vec first_places(const sheet *faces) {
    return vec_add(vec_mul(vec_count_from(faces->rows.begin), place_step(faces, 0, 1)),
                   vec_splat((uint32_t)halo_row(0, 0) << NOOK_PLACE_ROW));
}

// Appends the rows that have quads left. Returns the new length of the queue.
NOOK_INLINE size_t enqueue(face_scratch *scratch, size_t length, queued_rows rows) {
    const uint32_t lanes = vec_nonzero_lanes(rows.quads);
    vec_store_lanes(scratch->queue.place + length, rows.place, lanes);
    vec_store_lanes(scratch->queue.quads + length, rows.quads, lanes);
    vec_store_lanes(scratch->queue.starts + length, rows.starts, lanes);
    vec_store_lanes(scratch->queue.tall + length, rows.tall, lanes);
    return length + vec_count_lanes(lanes);
}

NOOK_INLINE queued_rows queued_at(const face_scratch *scratch, size_t i) {
    return (queued_rows){vec_load(scratch->queue.place + i), vec_load(scratch->queue.quads + i),
                         vec_load(scratch->queue.starts + i), vec_load(scratch->queue.tall + i)};
}

// Some of the queue. The lanes after its last row have no quads.
typedef struct {
    size_t first, count;
} row_group;

// Fetches the three rows in front of each row of a group. Of a wide plane's two words, the first
// serves quads that end before u = 30, and the second serves a row with none before u = 2.
NOOK_KERNEL void fetch_fronts(face_scratch *scratch, const sheet *faces, row_group rows) {
    const vec to_front = vec_splat((uint32_t)(front_step(faces) * NOOK_HALO_PITCH - 1));
    uint32_t words[NOOK_GROUP_ROWS];
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        const queued_rows some = queued_at(scratch, rows.first + i);
        const vec_condition second = vec_equal(vec_and(some.quads, vec_splat(3)), vec_zero());
        const vec row = vec_add(vec_shr(some.place, NOOK_PLACE_ROW), to_front);
        vec_store(words + i, vec_select(second, vec_add(row, vec_splat(NOOK_AFTER)), row));
        vec_store(scratch->group.first_cell + i, vec_select(second, vec_splat(2), vec_zero()));
        const vec ready = vec_select(second, some.quads, vec_field(some.quads, 0, 30));
        vec_store(scratch->group.ready + i, ready);
        vec_store(scratch->queue.quads + rows.first + i, vec_xor(some.quads, ready));
    }
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        vec front[4] = {vec_zero(), vec_zero(), vec_zero()};
        if (faces->casts_ao && faces->at_vertices)
            vec_gather4(faces->casts_ao->words, words + i, front);
        for (int v = 0; v < 3; v++) vec_store(scratch->group.window_rows[v] + i, front[v]);
    }
}

// Moves each row's first quad to the batch. Returns the number of rows with more to give.
NOOK_KERNEL size_t take_quads(face_scratch *scratch, int shift_u, row_group rows,
                              size_t *batch_size) {
    size_t listed = *batch_size, more = 0;
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        const queued_rows some = queued_at(scratch, rows.first + i);
        const vec first_cell = vec_load(scratch->group.first_cell + i);
        const vec ready = vec_load(scratch->group.ready + i),
                  below_end = vec_sub(ready, vec_splat(1));
        const vec end = vec_and_not(ready, below_end), left = vec_and(ready, below_end);
        vec_store(scratch->group.ready + i, left);
        more += vec_count_lanes(vec_nonzero_lanes(left));

        const vec last_u = vec_highest_bit(end);
        const vec u = vec_highest_bit(vec_and(some.starts, vec_xor(ready, below_end)));
        const vec skipped = vec_sub(last_u, first_cell);
        vec window[3];
        for (int v = 0; v < 3; v++)
            window[v] = vec_shr_each(vec_load(scratch->group.window_rows[v] + i), skipped);
        const vec flat =
            vec_or3(vec_or(vec_field(some.place, 0, NOOK_PLACE_ROW), vec_shl(u, shift_u)),
                    vec_shl(vec_sub(last_u, u), NOOK_QUAD_EXTRA_WIDTH),
                    vec_shl(corner_occlusion(window), NOOK_QUAD_OCCLUSION));
        const vec quads = vec_select(vec_equal(vec_and(end, some.tall), vec_zero()), flat,
                                     vec_or(flat, vec_splat(1u << NOOK_QUAD_TALL)));
        const uint32_t lanes = vec_nonzero_lanes(end);
        vec_store_lanes(scratch->batch.quads + listed, quads, lanes);
        listed += vec_count_lanes(lanes);
    }
    *batch_size = listed;
    return more;
}

// Follows each tall quad down its column. Returns their numbers in the batch.
NOOK_KERNEL bit_queue measure_heights(face_scratch *scratch, const sheet *faces, size_t count) {
    bit_queue tall = {scratch->batch.tall, 0};
    uint32_t *ends = scratch->shades.faces, *first_rows = scratch->shades.windows;
    vec_store(scratch->batch.quads + count, vec_zero());
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec quads = vec_load(scratch->batch.quads + i);
        const vec flags = vec_and(quads, vec_splat(1u << NOOK_QUAD_TALL));
        vec_store_lanes(ends + tall.count, quads, vec_nonzero_lanes(flags));
        queue_rows(&tall, (int)i, flags);
    }
    for (size_t i = 0; i < tall.count; i += NOOK_LANES) {
        const vec quads = vec_load(ends + i);
        const vec last_u =
            vec_add(vec_shr(quads, faces->shift[0]), vec_shr(quads, NOOK_QUAD_EXTRA_WIDTH));
        vec_store(ends + i, vec_shr_each(vec_splat(1u << 31), vec_and_not(vec_splat(31), last_u)));
        vec_store(first_rows + i,
                  vec_add(vec_mul(vec_field(quads, faces->shift[2], 5), vec_splat(NOOK_HALO_PITCH)),
                          vec_field(quads, faces->shift[1], 5)));
    }
    for (size_t i = 0; i < tall.count; i++) {
        const uint32_t *rows = scratch->goes_on.words + halo_row(0, -1) + first_rows[i];
        int more = 0, step;
        do {
            step =
                lowest_bit(~vec_nonzero_lanes(vec_and(vec_load(rows + more), vec_splat(ends[i]))));
            more += step;
        } while (step == NOOK_LANES);
        scratch->batch.extra_height[tall.rows[i]] = (uint32_t)more;
    }
    return tall;
}

NOOK_KERNEL void flush_batch(nook_mesh_job *job, const sheet *faces, size_t count) {
    const bit_queue tall = measure_heights(&job->faces, faces, count);
    emit(job, faces, count);
    for (size_t i = 0; i < tall.count; i++) job->faces.batch.extra_height[tall.rows[i]] = 0;
}

// Lists and emits all quads of the `length` rows in the queue.
NOOK_KERNEL void drain_queue(nook_mesh_job *job, const sheet *faces, size_t length) {
    face_scratch *scratch = &job->faces;
    size_t listed = 0;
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
                if (listed < NOOK_BATCH_QUADS) continue;
                flush_batch(job, faces, listed);
                listed = 0;
            } while (more && (3 * more >= rows.count || rows.count <= NOOK_MAX_LANES));
            for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
                queued_rows some = queued_at(scratch, rows.first + i);
                some.quads = vec_or(some.quads, vec_load(scratch->group.ready + i));
                kept = enqueue(scratch, kept, some);
            }
        }
        length = kept;
    }
    if (listed) flush_batch(job, faces, listed);
}

#endif
