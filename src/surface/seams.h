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

#include "../block/layout.h"
#include "sheets.h"
#include "trace.h"

// `before` is how many cells before each neighbour are covered too.
NOOK_KERNEL void cover(nook_surface_job *job, uint32_t neighbours, int before) {
    memset(job->covered, 0, sizeof job->covered);
    for (; neighbours; neighbours &= neighbours - 1) {
        int first[3], end[3];
        for (int axis = 0; axis < 3; axis++) {
            const int side = side_of_part(lowest_bit(neighbours), axis);
            const int size = job->field.size[axis];
            first[axis] = side < 0 ? 0 : NOOK_GRID_HALO + side * size - before;
            end[axis] = NOOK_GRID_HALO + (side < 0 ? 1 : size + 1 + side);
        }
        const uint64_t row = (UINT64_C(1) << end[0]) - (UINT64_C(1) << first[0]);
        for (int z = first[2]; z < end[2]; z++)
            for (int y = first[1]; y < end[1]; y++) job->covered[z][y] |= row;
    }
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
            job->carved[cell_z][cell_y] |= carved | carved >> 1;
    job->inside[z][y] ^= wrong;
    for (; wrong; wrong &= wrong - 1) {
        float *sample = &job->grid[index_of_place(place_of(lowest_bit(wrong), y, z))];
        *sample = *sample == 0 ? -FLT_MIN : -*sample;
    }
}

NOOK_KERNEL void match_signs(nook_surface_job *job) {
    uint64_t slices[2][NOOK_GRID_SIDE / 2 + 2], wrong[NOOK_GRID_SIDE];
    memset(job->carved, 0, sizeof job->carved);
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

// Until close_seams(), the coarse job's vertices are numbered on from the chunk's own.
static inline uint32_t vertex_for_edge(const nook_surface_job *job, uint32_t cell, uint32_t edge) {
    const int x = place_byte(cell, 0), y = place_byte(cell, 1), z = place_byte(cell, 2);
    if (!job->coarse || !(covered_cells(job, y, z) >> x & 1))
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
        if (!(job->carved[place_byte(place, 2)][place_byte(place, 1)] >> place_byte(place, 0) & 1))
            continue;
        vertices[count++] = i;
        if (count < NOOK_BATCH_VERTICES) continue;
        shade_from_coarse(job, vertices, count);
        count = 0;
    }
    if (count) shade_from_coarse(job, vertices, count);
}

static inline uint32_t take_coarse_vertex(nook_surface_job *job, uint32_t coarse_index) {
    uint32_t *taken = &job->coarse->indices[coarse_index];
    if (*taken != UINT32_MAX) return *taken;
    nook_surface_vertex vertex = job->coarse->vertices[coarse_index];
    for (int axis = 0; axis < 3; axis++) // Below -1 it wraps round.
        vertex.position[axis] = (uint16_t)(2 * vertex.position[axis] - NOOK_SURFACE_UNIT);
    job->vertices[job->vertex_count] = vertex;
    return *taken = (uint32_t)job->vertex_count++;
}

// Drops the triangles that have collapsed, and copies the coarse vertices that the rest use. It
// goes backwards, so that the last triangle, which fills a gap, has had its turn.
NOOK_KERNEL void close_seams(nook_surface_job *job) {
    const uint32_t own = (uint32_t)job->vertex_count;
    memset(job->coarse->indices, 0xff, job->coarse->vertex_count * sizeof(uint32_t));
    for (ptrdiff_t done = (ptrdiff_t)job->index_count; done > 0;) {
        const ptrdiff_t first = done > NOOK_LANES ? done - NOOK_LANES : 0;
        uint32_t lanes =
            vec_true_lanes(vec_greater(vec_load(job->indices + first), vec_splat(own - 1)));
        if (!first) lanes &= low_bits((int)done);
        if (!lanes) {
            done = first;
            continue;
        }
        done = (first + highest_bit(lanes)) / 3 * 3;
        uint32_t *corners = job->indices + done;
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
            job->index_count -= 3;
            memmove(corners, job->indices + job->index_count, 3 * sizeof *corners);
            continue;
        }
        for (int k = 0; k < 3; k++)
            if (corners[k] >= own) corners[k] = take_coarse_vertex(job, corners[k] - own);
    }
}

#endif
