// List: merged rows become a list of quads, which goes to emit a batch at a time.
//
// Rows with quads wait in a queue. A round takes the first quad left in each row of a group, which
// keeps all lanes busy and gives the same order at any vector width. While a third of a group's
// rows have more, it gets another round; then those that still do go back in the queue.
#ifndef NOOK_MESH_LIST_H
#define NOOK_MESH_LIST_H

#include "emit.h"
#include "merge.h"

// A row's place is its packed position, and from this bit up its number in a padded plane.
enum { NOOK_PLACE_ROW = 18 };

typedef struct {
    vec place;
    vec ends;  // The last face of each quad's first row.
    vec grows; // At those, the quad goes on in the next row. At any other, the next face joins it.
} queued_rows;

static inline uint32_t place_step(const face_pass *pass, int slices, int rows) {
    const int step = (slices << pass->shift[2]) + (rows << pass->shift[1]);
    return (uint32_t)(step + ((slices * NOOK_PITCH + rows) << NOOK_PLACE_ROW));
}

// The places of the first vector of rows in slice 0.
NOOK_INLINE vec first_places(const face_pass *pass) {
    return vec_add(vec_mul(vec_lane_numbers(), vec_splat(place_step(pass, 0, 1))),
                   vec_splat((uint32_t)padded_row(0, 0) << NOOK_PLACE_ROW));
}

// Appends the rows that have quads left. Returns the new length of the queue.
NOOK_INLINE size_t enqueue(mesh_scratch *scratch, size_t length, queued_rows rows) {
    const uint32_t lanes = vec_nonzero_lanes(rows.ends);
    assert(length + NOOK_LANES <= NOOK_QUEUE_ROWS);
    vec_store_lanes(scratch->queue.place + length, rows.place, lanes);
    vec_store_lanes(scratch->queue.quads + length, rows.ends, lanes);
    vec_store_lanes(scratch->queue.grows + length, rows.grows, lanes);
    return length + vec_count_lanes(lanes);
}

// Queues the vector that lies `step` from `first_place`, given what continues in the next one.
NOOK_INLINE size_t queue_merged(mesh_scratch *scratch, size_t length, vec first_place,
                                uint32_t step, merged_rows rows, vec continues_after) {
    const vec goes_on = vec_next_lanes(rows.continues, continues_after);
    vec_store(scratch->goes_on.words + padded_row(0, -1) + (step >> NOOK_PLACE_ROW), goes_on);
    return enqueue(scratch, length,
                   (queued_rows){vec_add(first_place, vec_splat(step)), rows.ends,
                                 vec_blend(rows.ends, goes_on, rows.inner)});
}

NOOK_INLINE queued_rows queued_at(const mesh_scratch *scratch, size_t i) {
    return (queued_rows){vec_load(scratch->queue.place + i), vec_load(scratch->queue.quads + i),
                         vec_load(scratch->queue.grows + i)};
}

// Some of the queue. The lanes after its last row have no quads.
typedef struct {
    size_t first, count;
} row_group;

// Picks the quads that each row of a group can give now, and fetches what shades them.
NOOK_KERNEL void start_group(mesh_scratch *scratch, const face_pass *pass,
                             const halo_plane *casts_ao, row_group rows) {
    const vec to_front = vec_splat((uint32_t)(front_step(pass) * NOOK_PITCH - 1));
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        const queued_rows some = queued_at(scratch, rows.first + i);
        const vec row = vec_add(vec_shr(some.place, NOOK_PLACE_ROW), to_front);
        vec_store(
            scratch->group.front_words + i,
            vec_select(uses_second_word(some.ends), vec_add(row, vec_splat(NOOK_AFTER)), row));
        vec_store(scratch->group.ready + i, served_quads(some.ends));
    }
    fetch_fronts(scratch, casts_ao, rows.count);
}

// The listed quads that end at the one face of each row in `end`. The rows are from `i` in a group.
NOOK_INLINE vec quads_ending_at(const mesh_scratch *scratch, size_t i, queued_rows rows, vec end,
                                int shift_u) {
    const vec last_u = vec_highest_bit(end), up_to_end = vec_or(end, vec_sub(end, vec_splat(1)));
    const vec joined = vec_shl(vec_and_not(rows.grows, rows.ends), 1);
    const vec u = vec_highest_bit(vec_and_not(up_to_end, joined));
    return vec_or3(vec_or(vec_field(rows.place, 0, NOOK_PLACE_ROW), vec_shl(u, shift_u)),
                   vec_shl(vec_sub(last_u, u), NOOK_QUAD_EXTRA_WIDTH),
                   vec_shl(occlusion_in_rows(scratch, i, rows.ends, last_u), NOOK_QUAD_OCCLUSION));
}

// How many quads wait in the batch: those of one row, and the taller ones that are kept apart.
typedef struct {
    size_t low, tall;
} batch_size;

// Puts the tall quads after the others, and follows each down its column.
NOOK_KERNEL void add_tall_quads(mesh_scratch *scratch, const face_pass *pass, batch_size size) {
    uint32_t *ends = scratch->tall.ends, *first_rows = scratch->tall.first_rows;
    for (size_t i = 0; i < size.tall; i += NOOK_LANES) {
        const vec quads = vec_load(scratch->tall.quads + i);
        vec_store(scratch->batch.quads + size.low + i, quads);
        const vec last_u =
            vec_add(vec_shr(quads, pass->shift[0]), vec_shr(quads, NOOK_QUAD_EXTRA_WIDTH));
        vec_store(ends + i, vec_shr_each(vec_splat(1u << 31), vec_and_not(vec_splat(31), last_u)));
        vec_store(first_rows + i,
                  vec_add(vec_mul(vec_field(quads, pass->shift[2], 5), vec_splat(NOOK_PITCH)),
                          vec_field(quads, pass->shift[1], 5)));
    }
    for (size_t i = 0; i < size.tall; i++) {
        const uint32_t *rows = scratch->goes_on.words + padded_row(0, -1) + first_rows[i];
        int more = 0, step;
        do {
            step =
                lowest_bit(~vec_nonzero_lanes(vec_and(vec_load(rows + more), vec_splat(ends[i]))));
            more += step;
        } while (step == NOOK_LANES);
        scratch->batch.extra_height[size.low + i] = (uint32_t)more;
    }
}

NOOK_KERNEL void flush_batch(nook_mesh_job *job, const face_pass *pass, batch_size size) {
    add_tall_quads(mesh_scratch_of(job), pass, size);
    emit(job, pass, size.low + size.tall);
    for (size_t i = 0; i < size.tall; i += NOOK_LANES)
        vec_store(mesh_scratch_of(job)->batch.extra_height + size.low + i, vec_zero());
}

// Moves each row's first quad to the batch. Returns the number of rows with more to give.
NOOK_KERNEL size_t take_quads(mesh_scratch *scratch, int shift_u, row_group rows,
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
        vec_store_lanes(scratch->tall.quads + listed.tall, quads, tall);
        listed.low += vec_count_lanes(low);
        listed.tall += vec_count_lanes(tall);
    }
    *size = listed;
    return more;
}

// Moves the rows of a group that have quads left to `length` in the queue. Returns the new length.
NOOK_KERNEL size_t requeue(mesh_scratch *scratch, row_group rows, size_t length) {
    for (size_t i = 0; i < rows.count; i += NOOK_LANES) {
        queued_rows some = queued_at(scratch, rows.first + i);
        const vec taken = vec_xor(served_quads(some.ends), vec_load(scratch->group.ready + i));
        some.ends = vec_xor(some.ends, taken);
        some.grows = vec_and_not(some.grows, taken);
        length = enqueue(scratch, length, some);
    }
    return length;
}

// Lists and emits all quads of the `length` rows in the queue.
NOOK_KERNEL void drain_queue(nook_mesh_job *job, const face_pass *pass, size_t length) {
    mesh_scratch *scratch = mesh_scratch_of(job);
    const halo_plane *casts_ao = job->needs & NOOK_NEED_CORNERS ? pass->casts_ao : NULL;
    batch_size listed = {0, 0};
    while (length) {
        vec_store(scratch->queue.quads + length, vec_zero());
        vec_store(scratch->queue.place + length, first_places(pass));
        size_t kept = 0;
        for (row_group rows = {0, 0}; rows.first < length; rows.first += NOOK_GROUP_ROWS) {
            rows.count =
                length - rows.first < NOOK_GROUP_ROWS ? length - rows.first : NOOK_GROUP_ROWS;
            start_group(scratch, pass, casts_ao, rows);
            size_t more;
            do {
                more = take_quads(scratch, pass->shift[0], rows, &listed);
                if (listed.low + listed.tall < NOOK_BATCH_QUADS) continue;
                flush_batch(job, pass, listed);
                listed = (batch_size){0, 0};
            } while (more && (3 * more >= rows.count || rows.count <= NOOK_MAX_LANES));
            kept = requeue(scratch, rows, kept);
        }
        length = kept;
    }
    if (listed.low + listed.tall) flush_batch(job, pass, listed);
}

#endif
