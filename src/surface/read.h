// Reads the caller's samples, of any type and layout, as floats.
#ifndef NOOK_SURFACE_READ_H
#define NOOK_SURFACE_READ_H

#include "job.h"

enum { NOOK_INFINITY_BITS = 0x7f800000 };

typedef struct {
    const char *first;
    int size[3];
    ptrdiff_t stride[3];
} sample_box;

// The chunk, and so many more samples on each side.
static inline sample_box box_around(const nook_field *field, int before, int after) {
    sample_box box = {.first = field->samples};
    for (int axis = 0; axis < 3; axis++) {
        box.first -= before * field->stride[axis];
        box.size[axis] = before + field->size[axis] + after;
        box.stride[axis] = field->stride[axis];
    }
    return box;
}

NOOK_INLINE vecf load_samples(nook_sample_type type, const char *row, int x) {
    if (type == NOOK_SAMPLE_FLOAT) return vecf_load(row + 4 * x);
    return vecf_from_int(type == NOOK_SAMPLE_INT8
                             ? vec_shr_signed(vec_shl(vec_load_u8(row + x), 24), 24)
                             : vec_shr_signed(vec_shl(vec_load_u16(row + 2 * x), 16), 16));
}

// A row that vectors can load: the caller's own, or else a copy of at least one vector.
NOOK_INLINE const char *dense_row(nook_sample_type type, const sample_box *box, int y, int z,
                                  char copy[4 * NOOK_WIDEST_SIDE]) {
    const char *row = box->first + y * box->stride[1] + z * box->stride[2];
    const int bytes = sample_bytes(type), count = box->size[0];
    if (box->stride[0] == bytes && count >= NOOK_LANES) return row;
    for (int x = 0; x < count; x++)
        memcpy(copy + x * bytes, row + x * box->stride[0], (size_t)bytes);
    for (int x = count; x < NOOK_LANES; x++) memcpy(copy + x * bytes, row, (size_t)bytes);
    return copy;
}

// Where the last vector of a row starts. It overlaps the one before, so as to stay in the row.
NOOK_INLINE int last_vector(int count) { return count > NOOK_LANES ? count - NOOK_LANES : 0; }

NOOK_INLINE bool any_greater(vec a, vec b) { return vec_true_lanes(vec_greater(a, b)) != 0; }

// The gaps between a box's rows and slices hide them from the CPU's own prefetching.
NOOK_INLINE void fetch_row(nook_sample_type type, const sample_box *box, int y, int z) {
    const char *row = box->first + y * box->stride[1] + z * box->stride[2];
    NOOK_UNROLL
    for (int x = 0; x <= NOOK_CHUNK_SIZE * sample_bytes(type); x += 64) NOOK_PREFETCH(row + x);
}

// As integers, floats from +0 up to infinity keep their order. Flipping the sign of the first
// sample out of all of them leaves one range to test.
NOOK_INLINE int side_of_box(nook_sample_type type, const sample_box *box) {
    char copy[4 * NOOK_WIDEST_SIDE];
    const char *first = dense_row(type, box, 0, 0, copy);
    const bool inside = vec_true_lanes(vecf_less(load_samples(type, first, 0), vecf_splat(0))) & 1;
    const vec flip = vec_splat((uint32_t)inside << 31), floor = vec_splat(inside);
    const int last = last_vector(box->size[0]);
    const bool full_rows = box->size[0] > NOOK_CHUNK_SIZE && box->stride[0] > 0;
    vec least = floor, most = floor;
    for (int z = 0; z < box->size[2]; z++) {
        for (int y = 0; y < box->size[1]; y++) {
            const char *row = dense_row(type, box, y, z, copy);
            if (full_rows && z + 1 < box->size[2]) fetch_row(type, box, y, z + 1);
            vec low = vec_xor(vecf_bits(load_samples(type, row, last)), flip), high = low;
            for (int x = 0; x < last; x += NOOK_LANES) {
                const vec bits = vec_xor(vecf_bits(load_samples(type, row, x)), flip);
                low = vec_min(low, bits);
                high = vec_max(high, bits);
            }
            least = vec_min(least, low);
            most = vec_max(most, high);
        }
        if (any_greater(floor, least)) return 0;
    }
    return any_greater(most, vec_splat(NOOK_INFINITY_BITS - 1)) ? 0 : inside ? -1 : 1;
}

NOOK_KERNEL int side_of_field(const nook_field *field) {
    sample_box box = box_around(field, 0, 1);
    // Any order will do here, so take that of memory.
    if (field->stride[2] == sample_bytes(field->type))
        box = (sample_box){box.first,
                           {box.size[2], box.size[1], box.size[0]},
                           {box.stride[2], box.stride[1], box.stride[0]}};
    else if (field->stride[1] == sample_bytes(field->type))
        box = (sample_box){box.first,
                           {box.size[1], box.size[0], box.size[2]},
                           {box.stride[1], box.stride[0], box.stride[2]}};
    switch (field->type) {
    case NOOK_SAMPLE_INT8: return side_of_box(NOOK_SAMPLE_INT8, &box);
    case NOOK_SAMPLE_INT16: return side_of_box(NOOK_SAMPLE_INT16, &box);
    default: return side_of_box(NOOK_SAMPLE_FLOAT, &box);
    }
}

// Stores samples so that no later sum overflows, and with -0 as +0, so that a sign bit means
// inside. Returns their magnitudes' bits.
NOOK_INLINE vec store_tamed(nook_sample_type type, float *to, vecf samples) {
    if (type != NOOK_SAMPLE_FLOAT) {
        vecf_store(to, samples);
        return vec_splat(0);
    }
    const vecf bounded = vecf_max(vecf_min(samples, vecf_splat(1e36f)), vecf_splat(-1e36f));
    vecf_store(to, vecf_add(bounded, vecf_splat(0)));
    return vecf_bits(vecf_abs(samples));
}

NOOK_INLINE bool read_slice_as(nook_sample_type type, sample_box box, int z, float *to, int pitch) {
    char copy[4 * NOOK_WIDEST_SIDE];
    const int last = last_vector(box.size[0]);
    vec largest = vec_splat(0);
    for (int y = 0; y < box.size[1]; y++, to += pitch) {
        const char *row = dense_row(type, &box, y, z, copy);
        for (int x = 0; x < last; x += NOOK_LANES)
            largest = vec_max(largest, store_tamed(type, to + x, load_samples(type, row, x)));
        largest = vec_max(largest, store_tamed(type, to + last, load_samples(type, row, last)));
    }
    return !any_greater(largest, vec_splat(NOOK_INFINITY_BITS - 1));
}

// Returns whether all its samples are finite.
NOOK_KERNEL bool read_slice(nook_sample_type type, const sample_box *box, int z, float *to,
                            int pitch) {
    switch (type) {
    case NOOK_SAMPLE_INT8: return read_slice_as(NOOK_SAMPLE_INT8, *box, z, to, pitch);
    case NOOK_SAMPLE_INT16: return read_slice_as(NOOK_SAMPLE_INT16, *box, z, to, pitch);
    default: return read_slice_as(NOOK_SAMPLE_FLOAT, *box, z, to, pitch);
    }
}

NOOK_INLINE uint64_t inside_bits(const float *row, int count) {
    uint64_t bits = 0;
    NOOK_UNROLL
    for (int x = 0; x < count; x += NOOK_LANES)
        bits |= (uint64_t)vec_true_lanes(vecf_less(vecf_load(row + x), vecf_splat(0))) << x;
    return bits;
}

// Fills a slice of `grid` and `inside`. Returns whether all its samples are finite.
NOOK_KERNEL bool read_grid_slice(nook_surface_job *job, int z) {
    const sample_box box = box_around(&job->field, NOOK_GRID_HALO, NOOK_GRID_HALO);
    float *slice = job->grid + z * NOOK_GRID_SLICE;
    if (!read_slice(job->field.type, &box, z, slice, NOOK_GRID_SIDE)) return false;
    const int half = NOOK_GRID_SIDE - NOOK_CHUNK_SIZE / 2;
    for (int y = 0; y < box.size[1]; y++, slice += NOOK_GRID_SIDE)
        job->inside[z][y] =
            box.size[0] > half ? inside_bits(slice, NOOK_GRID_SIDE) : inside_bits(slice, half);
    return true;
}

// The same for `pairs`.
NOOK_KERNEL bool read_pairs_slice(nook_surface_job *job, int z) {
    const sample_box box = box_around(&job->field, job->halo, job->halo);
    const int side = pairs_side(job->halo), count = side * (box.size[1] - 1);
    if (!read_slice(job->field.type, &box, z, job->slice, side)) return false;
    uint32_t *pairs = job->pairs + z * side * side;
    for (int i = 0; i < count; i += NOOK_LANES)
        vec_store(pairs + i, vec_blend(vec_splat(0xffff), vec_shr(vec_load(job->slice + i), 16),
                                       vec_load(job->slice + side + i)));
    return true;
}

// Reads a slice for both while it is in the cache.
NOOK_KERNEL bool read_samples(nook_surface_job *job) {
    const int depth = job->field.size[2], beyond_grid = job->halo - NOOK_GRID_HALO;
    for (int z = 0; z < depth + 2 * job->halo; z++) {
        const bool in_grid = z >= beyond_grid && z < beyond_grid + depth + 2 * NOOK_GRID_HALO;
        if (!job->options.no_ao && !read_pairs_slice(job, z)) return false;
        if (in_grid && !read_grid_slice(job, z - beyond_grid)) return false;
    }
    return true;
}

#endif
