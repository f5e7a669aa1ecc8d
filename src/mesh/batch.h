// Finds the heights of a batch of listed quads, and hands it to emit.
#ifndef NOOK_MESH_BATCH_H
#define NOOK_MESH_BATCH_H

#include "emit.h"

// How many quads wait in the batch: those of one row, and the taller ones that are kept apart.
typedef struct {
    size_t low, tall;
} batch_size;

// Puts the tall quads after the others, and follows each down its column.
NOOK_KERNEL void add_tall_quads(face_scratch *scratch, const sheet *faces, batch_size size) {
    uint32_t *ends = scratch->shades.faces, *first_rows = scratch->shades.windows;
    for (size_t i = 0; i < size.tall; i += NOOK_LANES) {
        const vec quads = vec_load(scratch->batch.tall + i);
        vec_store(scratch->batch.quads + size.low + i, quads);
        const vec last_u =
            vec_add(vec_shr(quads, faces->shift[0]), vec_shr(quads, NOOK_QUAD_EXTRA_WIDTH));
        vec_store(ends + i, vec_shr_each(vec_splat(1u << 31), vec_and_not(vec_splat(31), last_u)));
        vec_store(first_rows + i,
                  vec_add(vec_mul(vec_field(quads, faces->shift[2], 5), vec_splat(NOOK_HALO_PITCH)),
                          vec_field(quads, faces->shift[1], 5)));
    }
    for (size_t i = 0; i < size.tall; i++) {
        const uint32_t *rows = scratch->goes_on.words + halo_row(0, -1) + first_rows[i];
        int more = 0, step;
        do {
            step =
                lowest_bit(~vec_nonzero_lanes(vec_and(vec_load(rows + more), vec_splat(ends[i]))));
            more += step;
        } while (step == NOOK_LANES);
        scratch->batch.extra_height[size.low + i] = (uint32_t)more;
    }
}

NOOK_KERNEL void flush_batch(nook_mesh_job *job, const sheet *faces, batch_size size) {
    add_tall_quads(&job->faces, faces, size);
    emit(job, faces, size.low + size.tall);
    for (size_t i = 0; i < size.tall; i += NOOK_LANES)
        vec_store(job->faces.batch.extra_height + size.low + i, vec_zero());
}

#endif
