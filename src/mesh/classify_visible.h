// Classify: which faces of a layer can be seen, and where they lie.
#ifndef NOOK_MESH_CLASSIFY_VISIBLE_H
#define NOOK_MESH_CLASSIFY_VISIBLE_H

#include "plane_ops.h"

// Where the faces of one direction are.
typedef struct {
    extent where;                     // The four that look along x or y share their mask along z.
    uint32_t slices[32 / NOOK_LANES]; // For each vector of their sheet's rows, a mask.
} face_places;

// The rows along y that have any of `cells`.
NOOK_KERNEL uint32_t rows_with(const int size[3], plane_rows cells) {
    uint32_t rows = 0;
    for (int y = 0; y < size[1]; y += NOOK_LANES) {
        vec any = vec_zero();
        for (int z = 0; z < size[2]; z++) any = vec_or(any, vec_load(row_at(cells, z, y)));
        rows |= vec_nonzero_lanes(any) << y;
    }
    return rows & low_bits(size[1]);
}

// How faces are found. The flags are constants.
typedef struct {
    plane_rows cubes;
    bool has_traits;
    bool keeps; // The `visible` planes are filled.
} face_search;

NOOK_INLINE vec hidden_sides(const cell_planes *cells, int z, int y, int face, bool has_traits) {
    if (has_traits) return vec_load(cells->hidden[face].words + inner_row(z, y));
    if (face < NOOK_FACE_POS_Y) return wide_beside(&cells->opaque, halo_row(z, y), face);
    return vec_load(cells->filled.words + row_beside(halo_row(z, y), face));
}

// What a vector of rows has had in the slices so far: for each row, masks along x and along z.
typedef struct {
    vec xs[NOOK_FACE_COUNT];
    vec zs[3]; // Of the four faces that look along x or y, and of the two that look along z.
} face_trail;

NOOK_INLINE void add_slice(nook_mesh_job *job, face_search search, int z, int y, vec inside,
                           face_trail *trail) {
    const vec own = vec_and(inside, vec_load(row_at(search.cubes, z, y)));
    vec visible[NOOK_FACE_COUNT];
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        visible[face] = vec_and_not(own, hidden_sides(&job->cells, z, y, face, search.has_traits));
        if (search.keeps)
            vec_store(job->faces.visible[face].words + inner_row(z, y), visible[face]);
        trail->xs[face] = vec_or(trail->xs[face], visible[face]);
    }
    const vec kinds[3] = {vec_or(vec_or3(visible[0], visible[1], visible[2]), visible[3]),
                          visible[NOOK_FACE_POS_Z], visible[NOOK_FACE_NEG_Z]};
    NOOK_UNROLL
    for (int i = 0; i < 3; i++)
        trail->zs[i] = vec_select(vec_equal(kinds[i], vec_zero()), trail->zs[i],
                                  vec_or(trail->zs[i], vec_splat(1u << z)));
    if (!search.has_traits)
        job->cells.rows_with_faces[z] |= vec_nonzero_lanes(vec_or3(kinds[0], kinds[1], kinds[2]))
                                         << y;
}

// Takes a vector of rows through every slice.
NOOK_INLINE face_trail trace_rows(nook_mesh_job *job, face_search search, int y, int rows_left,
                                  face_places faces[NOOK_FACE_COUNT]) {
    const int slices = job->layout.size[2];
    const vec inside = vec_first_lanes(vec_splat(~0u), rows_left);
    face_trail trail = {{vec_zero()}, {vec_zero()}};
    // The sheets that look along y have their rows along z, so they are noted a vector at a time.
    for (int first = 0; first < slices; first += NOOK_LANES) {
        const int end = first + NOOK_LANES < slices ? first + NOOK_LANES : slices;
        vec *along_y = trail.xs + NOOK_FACE_POS_Y;
        const vec earlier[2] = {along_y[0], along_y[1]};
        along_y[0] = along_y[1] = vec_zero();
        for (int z = first; z < end; z++) add_slice(job, search, z, y, inside, &trail);
        NOOK_UNROLL
        for (int side = 0; side < 2; side++) {
            faces[NOOK_FACE_POS_Y + side].slices[first / NOOK_LANES] |=
                vec_nonzero_lanes(along_y[side]) << y;
            along_y[side] = vec_or(along_y[side], earlier[side]);
        }
    }
    return trail;
}

NOOK_INLINE void find_visible(nook_mesh_job *job, face_search search, nook_span rows,
                              face_places faces[NOOK_FACE_COUNT]) {
    memset(faces, 0, NOOK_FACE_COUNT * sizeof *faces);
    memset(job->cells.rows_with_faces, 0, sizeof job->cells.rows_with_faces);
    for (int y = rows.begin; y < rows.end; y += NOOK_LANES) {
        const face_trail trail = trace_rows(job, search, y, rows.end - y, faces);
        const uint32_t sideways = vec_or_of_lanes(trail.zs[0]);
        NOOK_UNROLL
        for (int face = 0; face < NOOK_FACE_COUNT; face++) {
            const extent found = {
                {vec_or_of_lanes(trail.xs[face]), vec_nonzero_lanes(trail.xs[face]) << y,
                 face < NOOK_FACE_POS_Z ? sideways : vec_or_of_lanes(trail.zs[1 + face % 2])}};
            faces[face].where = both_extents(faces[face].where, found);
            if (face / 2 != 1) faces[face].slices[y / NOOK_LANES] = found.mask[face / 2];
        }
    }
}

// Finds a layer's faces. Returns the extent of them all.
NOOK_KERNEL extent classify_faces(nook_mesh_job *job, nook_layer layer,
                                  face_places faces[NOOK_FACE_COUNT]) {
    extent all = {{0}};
    if (layer != NOOK_LAYER_OPAQUE && !has_trait(job->present, (int)layer)) return all;
    const plane_rows cubes =
        inner_rows_of(job->present ? &job->cells.traits[layer] : &job->cells.filled);
    const uint32_t rows = rows_with(job->layout.size, cubes);
    if (!rows) return all;
    if (job->present)
        find_visible(job, (face_search){cubes, true, true}, vector_span(rows), faces);
    else if (job->bare)
        find_visible(job, (face_search){cubes, false, false}, vector_span(rows), faces);
    else
        find_visible(job, (face_search){cubes, false, true}, vector_span(rows), faces);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) all = both_extents(all, faces[face].where);
    return all;
}

#endif
