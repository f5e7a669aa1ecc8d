// Welds a chunk to coarser neighbours, which are meshed as if it were not there.
//
// Space is `covered` where the coarse level has the vertices: in those neighbours, and for Surface
// Nets also in the layer of coarse cells before them, whose vertices their quads use.
//
// 1. Covered samples take the sign that the coarse samples around them agree on. The fine surface
//    there is then the coarse one, cut into smaller pieces.
// 2. A second job makes the coarse vertices, from the same samples by the same code as their own
//    chunks do, and so to the same bytes.
// 3. Each covered vertex is replaced by a coarse one of the same piece, and the triangles that
//    collapse are dropped. Merging vertices never opens a closed surface, so this needs no tables.
//
// Each step depends only on where a sample lies in the world, so fine neighbours agree as well.
#ifndef NOOK_SURFACE_SEAMS_H
#define NOOK_SURFACE_SEAMS_H

#include <float.h>

#include "sheets.h"
#include "trace.h"

// The neighbours, as a mask of all 27, that cover a coordinate of the grid along one axis. Each
// covers from `before` its start to just short of `after` its end.
NOOK_INLINE uint32_t covering(const nook_field *field, int axis, int at, int before, int after) {
    static const uint32_t low_side[3] = {0x1249249, 0x01c0e07, 0x00001ff};
    const int step = axis == 0 ? 1 : axis == 1 ? 3 : 9, size = field->size[axis];
    at -= NOOK_GRID_HALO;
    const int sides = (at < after) | (at >= -before && at < size + after) << step |
                      (at >= size - before && at < size + NOOK_GRID_HALO) << 2 * step;
    return low_side[axis] * (uint32_t)sides;
}

// Most slices and rows are the same as the one before.
NOOK_KERNEL void cover(grid_bits rows, const nook_field *field, uint32_t coarser, int before,
                       int after) {
    const int size = field->size[0], first = NOOK_GRID_HALO - before;
    const uint64_t one = 1, end = one << (NOOK_GRID_HALO + after);
    const uint64_t spans[3] = {end - 1, (end << size) - (one << first),
                               ((one << 2 * NOOK_GRID_HALO) - (one << first)) << size};
    uint32_t at_y[NOOK_GRID_SIDE];
    for (int y = 0; y < NOOK_GRID_SIDE; y++) at_y[y] = covering(field, 1, y, before, after);
    for (uint32_t z = 0, last = UINT32_MAX; z < NOOK_GRID_SIDE; z++) {
        const uint32_t at_z = coarser & covering(field, 2, (int)z, before, after);
        if (at_z == last) memcpy(rows[z], rows[z - 1], sizeof *rows);
        for (int y = 0; at_z != last && y < NOOK_GRID_SIDE; y++) {
            const uint32_t over = at_z & at_y[y];
            rows[z][y] = (over & 0x1249249 ? spans[0] : 0) | (over & 0x2492492 ? spans[1] : 0) |
                         (over & 0x4924924 ? spans[2] : 0);
        }
        last = at_z;
    }
}

// Marks what is covered in both jobs.
NOOK_KERNEL void cover_seams(nook_surface_job *job) {
    const uint32_t coarser = job->field.coarser;
    const int before = job->options.method == NOOK_SURFACE_NETS;
    nook_surface_job *coarse = job->coarse;
    cover(job->covered, &job->field, coarser, 2 * before, 1);
    if (before) cover(job->covered_cells, &job->field, coarser, 2, 0);
    cover(before ? coarse->covered_cells : coarse->covered, &coarse->field, coarser, before,
          !before);
}

// The coarse sample at or before a fine one, and so the coarse cell that a fine one lies in.
static inline uint32_t coarse_place(uint32_t place) {
    return (place >> 1 & 0x7f7f7f) + place_of(1, 1, 1);
}

// The rows of `inside` at one coarse z, with their bits moved to the fine samples that they lie on.
NOOK_INLINE void spread_slice(const uint64_t *coarse, uint64_t spread[NOOK_GRID_SIDE / 2 + 2]) {
    for (int y = 0; y < NOOK_GRID_SIDE / 2 + 2; y++) {
        uint64_t bits = coarse[y + 1] >> 1 & 0xfffff;
        bits = (bits | bits << 16) & 0x0000ffff0000ffff;
        bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
        bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
        bits = (bits | bits << 2) & 0x3333333333333333;
        spread[y] = (bits | bits << 1) & 0x5555555555555555;
    }
}

// The samples of a fine row that have the wrong sign, given the coarse rows around it: `a` and `d`
// lie opposite, and so do `b` and `c`. They are the same where the row is on a coarse face or edge.
// The middle of a face whose inside corners lie diagonally must join them, as in cases.c.
NOOK_INLINE uint64_t wrong_signs(uint64_t inside, uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
    const uint64_t all = a & b & c & d, any = a | b | c | d;
    const uint64_t saddles = ((a & d) ^ (b & c)) & ((a | d) ^ (b | c));
    const uint64_t ad = a & ~d, da = d & ~a;
    const uint64_t long_saddles = (ad << 1 & da >> 1) | (da << 1 & ad >> 1);
    const uint64_t must = all | (all << 1 & all >> 1) | saddles | long_saddles;
    return (must & ~inside) | (inside & ~(any | any << 1 | any >> 1));
}

// Mirroring a sample moves the surface only as far as the sample was from it.
NOOK_KERNEL void flip_samples(nook_surface_job *job, int y, int z, uint64_t wrong) {
    const uint64_t carved = wrong & job->inside[z][y];
    for (int cell_z = z - (z > 0); cell_z <= z; cell_z++)
        for (int cell_y = y - (y > 0); cell_y <= y; cell_y++)
            job->carved_cells[cell_z][cell_y] |= carved | carved >> 1;
    job->inside[z][y] ^= wrong;
    for (; wrong; wrong &= wrong - 1) {
        float *sample = &job->grid[index_of_place(place_of(lowest_bit(wrong), y, z))];
        *sample = *sample == 0 ? -FLT_MIN : -*sample;
    }
}

NOOK_KERNEL void match_signs(nook_surface_job *job) {
    uint64_t slices[2][NOOK_GRID_SIDE / 2 + 2], wrong[NOOK_GRID_SIDE];
    memset(job->carved_cells, 0, sizeof job->carved_cells);
    spread_slice(job->coarse->inside[1], slices[0]);
    for (int z = 0; z < job->field.size[2] + 2 * NOOK_GRID_HALO; z++) {
        const uint64_t *near = slices[z / 2 % 2];
        uint64_t *far = slices[(z + 1) / 2 % 2];
        if (z % 2) spread_slice(job->coarse->inside[z / 2 + 2], far);
        const uint64_t *inside = job->inside[z], *covered = job->covered[z];
        uint64_t any = 0;
        for (int y = 0; y < NOOK_GRID_SIDE; y += 2) {
            const uint64_t a = near[y / 2], b = near[y / 2 + 1], c = far[y / 2], d = far[y / 2 + 1];
            any |= wrong[y] = covered[y] & wrong_signs(inside[y], a, a, c, c);
            any |= wrong[y + 1] = covered[y + 1] & wrong_signs(inside[y + 1], a, b, c, d);
        }
        for (int y = 0; any && y < NOOK_GRID_SIDE; y++)
            if (wrong[y]) flip_samples(job, y, z, wrong[y]);
    }
}

static inline bool is_crossed(const nook_surface_job *job, uint32_t start, int axis) {
    return (job->grid[index_of_place(start)] < 0) !=
           (job->grid[index_of_place(start + place_step(axis))] < 0);
}

// The crossed coarse edge that stands for a covered fine one: the one that it lies on; or, if it
// lies in a coarse face, the side that it ends at, or else one that runs beside it.
static inline uint32_t coarse_edge(const nook_surface_job *coarse, uint32_t edge) {
    const int axis = place_byte(edge, NOOK_PLACE_AXIS);
    const int across = (axis + (edge & place_step(axis + 1) ? 1 : 2)) % 3;
    const uint32_t start = coarse_place(edge), side = start + (edge & place_step(axis));
    if (!(edge & place_step(across))) return edge_at(start, axis);
    if (is_crossed(coarse, side, across)) return edge_at(side, across);
    return edge_at(is_crossed(coarse, start, axis) ? start : start + place_step(across), axis);
}

// The coarse job's vertices are numbered on from the chunk's own.
static inline uint32_t vertex_for_edge(const nook_surface_job *job, uint32_t cell, uint32_t edge) {
    const int x = place_byte(cell, 0), y = place_byte(cell, 1), z = place_byte(cell, 2);
    if (!job->coarse || !(job->covered_cells[z][y] >> x & 1))
        return vertex_of_sheet(job, cell, edge);
    return (uint32_t)job->vertex_count +
           vertex_of_sheet(job->coarse, coarse_place(cell), coarse_edge(job->coarse, edge));
}

// Gives the covered edges of Marching Cubes their entries in `vertex_at`.
NOOK_KERNEL void link_covered_edges(nook_surface_job *job) {
    const size_t count = list_edges(job, NOOK_COVERED);
    for (size_t i = 0; i < count; i++) {
        const uint32_t edge = job->places[i];
        job->vertex_at[entry_of_edge(edge)] =
            (uint32_t)job->vertex_count +
            job->coarse->vertex_at[entry_of_edge(coarse_edge(job->coarse, edge))];
    }
}

NOOK_KERNEL void shade_from_coarse(nook_surface_job *job, const uint32_t *vertices, size_t count) {
    vertex_batch *batch = &job->coarse->batch;
    const uint32_t offset = NOOK_GRID_HALO * NOOK_SURFACE_UNIT - NOOK_SURFACE_UNIT / 2;
    for (size_t i = 0; i < NOOK_BATCH_VERTICES; i++)
        for (int axis = 0; axis < 3; axis++)
            batch->position[axis][i] =
                job->vertices[vertices[i < count ? i : 0]].position[axis] / 2u + offset;
    find_normals(job->coarse, count);
    trace_cones(job->coarse, count);
    for (size_t i = 0; i < count; i++) {
        const uint8_t occlusion = (uint8_t)(255 * batch->occlusion[i] + 0.5f);
        if (occlusion < job->vertices[vertices[i]].occlusion)
            job->vertices[vertices[i]].occlusion = occlusion;
    }
}

// Where the ground was cut down to meet the coarse level, a vertex lies buried in the fine samples
// that its cones see, and would be black. It is in the open among the coarse ones.
NOOK_KERNEL void shade_carved(nook_surface_job *job) {
    uint32_t vertices[NOOK_BATCH_VERTICES];
    size_t count = 0;
    for (uint32_t i = 0; i < job->vertex_count; i++) {
        const uint32_t place = job->places[i];
        if (!(job->carved_cells[place_byte(place, 2)][place_byte(place, 1)] >>
                  place_byte(place, 0) &
              1))
            continue;
        vertices[count++] = i;
        if (count < NOOK_BATCH_VERTICES) continue;
        shade_from_coarse(job, vertices, count);
        count = 0;
    }
    if (count) shade_from_coarse(job, vertices, count);
}

NOOK_KERNEL void append_coarse_vertices(nook_surface_job *job) {
    nook_surface_vertex *to = job->vertices + job->vertex_count;
    for (size_t i = 0; i < job->coarse->vertex_count; i++) {
        to[i] = job->coarse->vertices[i];
        for (int axis = 0; axis < 3; axis++) // Below -1 it wraps round.
            to[i].position[axis] = (uint16_t)(2 * to[i].position[axis] - NOOK_SURFACE_UNIT);
    }
}

// Lists the triangles that have a vertex twice, then fills each gap with the last triangle.
NOOK_KERNEL void drop_collapsed(nook_surface_job *job) {
    uint32_t *indices = job->indices, *gaps = job->coarse->indices, *end = gaps;
    size_t count = job->index_count;
    for (uint32_t i = 0; i < 3 * NOOK_LANES + 2; i++) indices[count + i] = i;
    for (size_t first = 0; first < count; first += 3 * NOOK_LANES) {
        uint64_t starts = 0;
        NOOK_UNROLL
        for (size_t i = 0; i < 3 * NOOK_LANES; i += NOOK_LANES) {
            const uint32_t *at = indices + first + i;
            const vec a = vec_load(at), b = vec_load(at + 1), c = vec_load(at + 2);
            const vec_condition same =
                vec_either(vec_equal(a, b), vec_either(vec_equal(b, c), vec_equal(c, a)));
            starts |= (uint64_t)vec_true_lanes(same) << i;
        }
        for (starts &= 0x249249249249; starts; starts &= starts - 1)
            *end++ = (uint32_t)first + (uint32_t)lowest_bit(starts);
    }
    while (end > gaps) {
        count -= 3;
        uint32_t last[3];
        memcpy(last, indices + count, sizeof last);
        memcpy(indices + *--end, last, sizeof last);
    }
    job->index_count = count;
}

#endif
