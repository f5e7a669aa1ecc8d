// Cells' colours: where they keep faces apart, and which one each quad has. Only the colours of
// cells with a visible face are read, so an engine need not work out the rest.
#ifndef NOOK_MESH_COLOR_H
#define NOOK_MESH_COLOR_H

#include "classify.h"

// The colours along our axes, in cells.
static inline int32_t color_step(const nook_layout *layout, int axis) {
    return (int32_t)(layout->color_stride[layout->axis[axis]] / 4);
}

// The cubes in a vector of rows that have a visible face.
NOOK_INLINE vec exposed_cubes(nook_mesh_job *job, int z, int y) {
    vec cubes =
        job->present_traits ? vec_zero() : vec_load(job->cells.filled.words + padded_row(z, y));
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++)
        cubes = vec_or(cubes, load_trait(job, layer, padded_row(z, y)));
    vec buried = vec_splat(~0u);
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        buried = vec_and(buried, hidden_sides(job, z, y, face, job->present_traits));
    return vec_and_not(cubes, buried);
}

// Reads the colours of a row's `cells`, and marks those that equal the one before them along each
// axis. The bit of any other cell is anything. `step` is a constant on the fast path.
NOOK_INLINE void compare_colors(color_scratch *scratch, const uint32_t *from, ptrdiff_t step,
                                uint32_t cells, int z, int y) {
    uint32_t *own = scratch->rows[z & 1][y + 1], same[3] = {0};
    for (uint32_t left = step == 1 ? 0 : cells; left; left &= left - 1)
        own[lowest_bit(left)] = from[lowest_bit(left) * step];
    vec last = vec_zero();
    NOOK_UNROLL
    for (int x = 0; x < 32; x += NOOK_LANES) {
        const vec colors = step == 1 ? vec_load_lanes(from + x, cells >> x & low_bits(NOOK_LANES))
                                     : vec_load(own + x);
        const vec before[3] = {vec_previous_lanes(last, colors),
                               vec_load(scratch->rows[z & 1][y] + x),
                               vec_load(scratch->rows[~z & 1][y + 1] + x)};
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            same[axis] |= vec_true_lanes(vec_equal(colors, before[axis])) << x;
        vec_store(own + x, colors);
        last = colors;
    }
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++) scratch->differs[axis].words[inner_row(z, y)] = same[axis];
}

// Fills the colours' `differs`, and adds them to the ids'.
NOOK_KERNEL void find_color_changes(nook_mesh_job *job) {
    color_scratch *scratch = job->color_scratch;
    const ptrdiff_t step[3] = {color_step(&job->layout, 0), color_step(&job->layout, 1),
                               color_step(&job->layout, 2)};
    for (uint32_t slices = job->exposed.mask[2]; slices; slices &= slices - 1) {
        const int z = lowest_bit(slices);
        if (!job->cells.rows_with_faces[z]) continue;
        const nook_span span = vector_span(job->cells.rows_with_faces[z]);
        uint32_t exposed[32];
        for (int y = span.begin; y < span.end; y += NOOK_LANES)
            vec_store(exposed + y, exposed_cubes(job, z, y));
        const uint32_t *slice = (const uint32_t *)job->layout.colors + z * step[2];
        for (uint32_t rows = job->cells.rows_with_faces[z]; rows; rows &= rows - 1) {
            const int y = lowest_bit(rows);
            if (step[0] == 1)
                compare_colors(scratch, slice + y * step[1], 1, exposed[y], z, y);
            else
                compare_colors(scratch, slice + y * step[1], step[0], exposed[y], z, y);
        }
    }
    // Apart from that loop, so that no load waits for its narrow stores.
    for (uint32_t slices = job->exposed.mask[2]; slices; slices &= slices - 1) {
        const int z = lowest_bit(slices);
        for (int y = 0; y < 32; y += NOOK_LANES)
            for (int axis = 0;
                 axis < 3 && job->cells.rows_with_faces[z] >> y & low_bits(NOOK_LANES); axis++) {
                uint32_t *own = scratch->differs[axis].words + inner_row(z, y),
                         *all = job->cells.differs[axis].words + padded_row(z, y);
                const vec differs = vec_xor(vec_load(own), vec_splat(~0u));
                vec_store(own, differs);
                vec_store(all, vec_or(vec_load(all), differs));
            }
    }
}

// Writes the colour of each listed quad's first cell.
NOOK_KERNEL void copy_colors(const nook_mesh_job *job, const uint32_t *quads, size_t count,
                             uint32_t *to) {
    const nook_layout *layout = &job->layout;
    const uint32_t *colors = (const uint32_t *)layout->colors;
    uint32_t *offsets = job->color_scratch->offsets;
    find_offsets(layout, quads, count,
                 (int32_t[]){color_step(layout, 0), color_step(layout, 1), color_step(layout, 2)},
                 offsets);
    NOOK_UNROLL
    for (size_t i = 0; i < count; i++) to[i] = colors[(int32_t)offsets[i]];
}

#endif
