// Classify: from the planes that were read to what they mean for the mesh. That is which cells hide
// faces and cast AO, which faces can be seen, and where light is stopped or changes. classify_job()
// is the classify phase. What follows it here runs in the mesh phase, and only once there are
// faces.
#ifndef NOOK_MESH_CLASSIFY_H
#define NOOK_MESH_CLASSIFY_H

#include "lookup.h"

// Traits.

NOOK_INLINE vec load_trait(nook_mesh_job *job, int trait, int row) {
    if (!has_trait(job->present_traits, trait)) return vec_zero();
    return vec_load(trait_words(job, trait) + row);
}

// 1 where the halo cell at one end of a row (0 is low x) has a trait.
NOOK_INLINE vec load_end_trait(nook_mesh_job *job, int end, int trait, int row) {
    if (!has_trait(job->present_traits, trait)) return vec_zero();
    return vec_field(vec_load(job->traits->ends[end][trait / 32].words + row), trait % 32, 1);
}

NOOK_INLINE halo_rows load_trait_with_halo(nook_mesh_job *job, int trait, int row) {
    return with_halo(load_trait(job, trait, row), load_end_trait(job, 0, trait, row),
                     load_end_trait(job, 1, trait, row), job->layout.size[0]);
}

// The trait of each cell's neighbour towards `face`.
NOOK_INLINE vec trait_of_neighbours(nook_mesh_job *job, int trait, int row, int face) {
    if (face < NOOK_FACE_POS_Y) {
        const halo_rows rows = load_trait_with_halo(job, trait, row);
        return face == NOOK_FACE_POS_X ? rows.after : rows.before;
    }
    return load_trait(job, trait, neighbour_row(row, face));
}

// Works out the traits that the readers leave out, and the planes `opaque` and `casts_ao`.
NOOK_KERNEL void derive_traits(nook_mesh_job *job) {
    const bool own_casts = has_trait(job->present_traits, NOOK_TRAIT_ODD_CASTS_AO);
    job->present_traits |= NOOK_DERIVED_TRAITS;
    NOOK_EACH_PADDED_ROW(job->layout.size) {
        const vec translucent = load_trait(job, NOOK_TRAIT_TRANSLUCENT, row);
        const vec no_cube = load_trait(job, NOOK_TRAIT_NO_CUBE, row);
        const vec opaque =
            vec_and_not(vec_load(job->cells.filled.words + row),
                        vec_or3(load_trait(job, NOOK_TRAIT_CUTOUT, row), translucent, no_cube));
        vec_store(trait_words(job, NOOK_TRAIT_OPAQUE) + row, opaque);
        vec_store(trait_words(job, NOOK_TRAIT_MODEL) + row,
                  vec_xor(no_cube, load_trait(job, NOOK_TRAIT_ODD_MODEL, row)));
        vec_store(trait_words(job, NOOK_TRAIT_GROUPED) + row,
                  vec_xor(translucent, load_trait(job, NOOK_TRAIT_ODD_GROUPED, row)));
        store_halo(&job->cells.opaque, row, load_trait_with_halo(job, NOOK_TRAIT_OPAQUE, row));
        if (!own_casts) continue;
        vec_store(trait_words(job, NOOK_TRAIT_CASTS_AO) + row,
                  vec_xor(opaque, load_trait(job, NOOK_TRAIT_ODD_CASTS_AO, row)));
        store_halo(&job->cells.casts_ao, row, load_trait_with_halo(job, NOOK_TRAIT_CASTS_AO, row));
    }
    if (own_casts) job->casts_ao = &job->cells.casts_ao;
}

// Of the cells in `grouped`, those whose neighbour towards `face` is in the same group.
NOOK_INLINE vec grouped_with_neighbour(nook_mesh_job *job, vec grouped, int row, int face) {
    vec same = vec_and(grouped, trait_of_neighbours(job, NOOK_TRAIT_GROUPED, row, face));
    for (nook_traits bits = job->present_traits & NOOK_GROUP_TRAITS; bits; bits &= bits - 1) {
        const int bit = lowest_bit(bits);
        same = vec_and_not(
            same, vec_xor(load_trait(job, bit, row), trait_of_neighbours(job, bit, row, face)));
    }
    return same;
}

// Finds the sides that a neighbour hides: as an opaque cube, by a side of its own or by its group.
// The group of a block that is both cube and model is its cube's: water hides the water around a
// fence, not the fence.
NOOK_KERNEL void find_hidden(nook_mesh_job *job, bool for_models) {
    const int rows = job->layout.size[1], slices = job->layout.size[2];
    const bool by_sides = job->present_traits & NOOK_HIDING_TRAITS;
    for (int y = 0; y < rows; y += NOOK_LANES)
        for (int z = 0; z < slices; z++) {
            const int row = padded_row(z, y);
            vec grouped = load_trait(job, NOOK_TRAIT_GROUPED, row);
            if (for_models)
                grouped = vec_and_not(grouped, load_trait(job, NOOK_TRAIT_ODD_MODEL, row));
            const bool by_group = vec_nonzero_lanes(grouped);
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++) {
                const int facing_side = NOOK_TRAIT_HIDES + callers_face(&job->layout, face ^ 1);
                vec hidden = neighbours_in(&job->cells.opaque, row, face);
                if (by_group)
                    hidden = vec_or(hidden, grouped_with_neighbour(job, grouped, row, face));
                if (by_sides)
                    hidden = vec_or(hidden, trait_of_neighbours(job, facing_side, row, face));
                vec_store(job->traits->hidden[face].words + inner_row(z, y), hidden);
            }
        }
}

// Models.

NOOK_INLINE nook_model model_at(nook_mesh_job *job, const plane *const hidden[NOOK_FACE_COUNT],
                                const int cell[3]) {
    uint32_t sides = NOOK_ALL_SIDES, place = 0;
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        sides ^= (hidden[face]->words[inner_row(cell[2], cell[1])] >> cell[0] & 1) << face;
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        place |= (uint32_t)cell[axis] << 8 * job->layout.axis[axis];
        job->reached[axis] |= UINT64_C(3) << cell[axis];
    }
    return (nook_model){(uint8_t)place, (uint8_t)(place >> 8), (uint8_t)(place >> 16),
                        (uint8_t)sides, id_at(job, cell[0], cell[1], cell[2])};
}

// Empties the plane of models as it goes.
NOOK_KERNEL void list_models(nook_mesh_job *job) {
    const int *size = job->layout.size;
    uint32_t *cells = trait_words(job, NOOK_TRAIT_MODEL);
    bit_queue queue = {classify_scratch_of(job)->queue, 0};
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y += NOOK_LANES)
            queue_rows(&queue, padded_row(z, y),
                       vec_first_lanes(vec_load(cells + padded_row(z, y)), size[1] - y));

    const plane *hidden[NOOK_FACE_COUNT];
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        hidden[callers_face(&job->layout, face)] = &job->traits->hidden[face];
    nook_model *next = job->models;
    while (queue.count) {
        const size_t count = take_round(&queue, cells, classify_scratch_of(job)->found);
        for (size_t i = 0; i < count; i++) {
            const int x = (int)(classify_scratch_of(job)->found[i] % 32),
                      row = (int)(classify_scratch_of(job)->found[i] / 32);
            const int cell[3] = {x, row % NOOK_PITCH - 1, row / NOOK_PITCH - 1};
            *next++ = model_at(job, hidden, cell);
        }
    }
    job->mesh->model_count = (size_t)(next - job->models);
}

// The whole chunk.

// Every cell that is not air is an opaque cube.
NOOK_KERNEL void take_filled_as_opaque(nook_mesh_job *job) {
    cell_planes *cells = &job->cells;
    const int size[3] = {job->layout.size[0], job->layout.size[1], job->layout.size[2]};
    NOOK_EACH_PADDED_ROW(size) {
        vec ends[2];
        for (int end = 0; end < 2; end++)
            ends[end] = vec_shr(vec_sub(vec_zero(), load_end_ids(cells, end, row)), 31);
        store_halo(&cells->opaque, row,
                   with_halo(vec_load(cells->filled.words + row), ends[0], ends[1], size[0]));
    }
}

// Sets every cell of the halo parts in the mask `parts`.
NOOK_KERNEL void fill_parts(const nook_layout *layout, uint32_t parts, halo_plane *to) {
    const int *size = layout->size;
    for (int z = -1; z <= size[2] && parts; z++) {
        halo_rows band[3];
        for (int side = -1; side <= 1; side++) {
            const uint32_t along_x = parts >> NOOK_NEIGHBOUR(-1, side, side_of_cell(z, size[2]));
            band[side + 1] =
                with_halo(vec_splat(along_x & 2 ? low_bits(size[0]) : 0), vec_splat(along_x & 1),
                          vec_splat(along_x >> 2 & 1), size[0]);
        }
        for (int y = -1; y <= size[1]; y += NOOK_LANES) {
            const vec_condition below = vec_greater(vec_zero(), vec_count_from(y));
            const vec_condition above = vec_greater(vec_count_from(y - size[1] + 1), vec_zero());
            const halo_rows set = {
                vec_select(below, band[0].before,
                           vec_select(above, band[2].before, band[1].before)),
                vec_select(below, band[0].after, vec_select(above, band[2].after, band[1].after))};
            store_halo(to, padded_row(z, y), halo_or(load_halo(to, padded_row(z, y)), set));
        }
    }
}

NOOK_KERNEL void add_missing_neighbours(nook_mesh_job *job) {
    const nook_layout *layout = &job->layout;
    cell_planes *cells = &job->cells;
    if (layout->unknown && job->casts_ao == &cells->opaque) {
        cells->casts_ao = cells->opaque;
        job->casts_ao = &cells->casts_ao;
    }
    fill_parts(layout, layout->solid | layout->unknown, &cells->opaque);
    if (job->casts_ao != &cells->opaque) fill_parts(layout, layout->solid, &cells->casts_ao);
    if (job->present_traits || !(layout->solid | layout->unknown)) return;
    // Without traits, hidden_sides() reads `filled`, which is quicker to load than `opaque`.
    NOOK_EACH_PADDED_ROW(layout->size) {
        const vec opaque = own_cells(load_halo(&cells->opaque, row));
        vec_store(cells->filled.words + row, vec_field(opaque, 0, layout->size[0]));
    }
}

// The classify phase: fills `job->cells` and `job->traits`, and lists the models.
NOOK_TARGET static nook_status classify_job(nook_mesh_job *job) {
    job->present_traits = job->own_group = 0;
    job->only_id = 0;
    job->faces_sharing_textures = job->options.blocks ? job->options.blocks->shared_faces : 0;
    memset(job->reached, 0, sizeof job->reached);
    if (job->layout.packed)
        read_packed(job);
    else if (!read_arrays(job))
        return NOOK_ERROR_BLOCK_ID;

    job->casts_ao = &job->cells.opaque;
    if (job->present_traits)
        derive_traits(job);
    else
        take_filled_as_opaque(job);
    add_missing_neighbours(job);
    if (job->present_traits) {
        const bool odd_models = has_trait(job->present_traits, NOOK_TRAIT_ODD_MODEL);
        find_hidden(job, odd_models);
        if (odd_models || has_trait(job->present_traits, NOOK_TRAIT_NO_CUBE)) list_models(job);
        if (odd_models) find_hidden(job, false);
    }
    return job->needs & NOOK_NEED_SOFT_AO && !read_halo3(job) ? NOOK_ERROR_BLOCK_ID : NOOK_OK;
}

// Visible faces.

// Whether the faces are just the outline of the cells that cast AO. Each pass then has that plane,
// and finding its faces there again is quicker than keeping and transposing them.
static inline bool faces_follow_casters(const nook_mesh_job *job) {
    return !job->present_traits && job->casts_ao == &job->cells.opaque &&
           job->needs & NOOK_NEED_LEVELS;
}

// Where the faces of one direction are.
typedef struct {
    extent where;                     // The faces along x and y share one mask along z.
    uint32_t slices[32 / NOOK_LANES]; // For each vector of their pass's rows, a mask of slices.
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

NOOK_INLINE vec hidden_sides(const nook_mesh_job *job, int z, int y, int face, bool has_traits) {
    const cell_planes *cells = &job->cells;
    if (has_traits) return vec_load(job->traits->hidden[face].words + inner_row(z, y));
    if (face < NOOK_FACE_POS_Y) return neighbours_in(&cells->opaque, padded_row(z, y), face);
    return vec_load(cells->filled.words + neighbour_row(padded_row(z, y), face));
}

// Where each of a vector of rows has had faces, in the slices so far: masks along x and along z.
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
        visible[face] = vec_and_not(own, hidden_sides(job, z, y, face, search.has_traits));
        if (search.keeps)
            vec_store(mesh_scratch_of(job)->visible[face].words + inner_row(z, y), visible[face]);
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
    // A pass along y has its rows along z, so it needs a mask for each vector's worth of slices.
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
NOOK_KERNEL extent find_faces(nook_mesh_job *job, nook_layer layer,
                              face_places faces[NOOK_FACE_COUNT]) {
    extent all = {{0}};
    if (layer != NOOK_LAYER_OPAQUE && !has_trait(job->present_traits, (int)layer)) return all;
    const plane_rows cubes =
        inner_rows_of(job->present_traits ? &job->traits->cells[layer] : &job->cells.filled);
    const uint32_t rows = rows_with(job->layout.size, cubes);
    if (!rows) return all;
    if (job->present_traits)
        find_visible(job, (face_search){cubes, true, true}, vector_span(rows), faces);
    else if (faces_follow_casters(job))
        find_visible(job, (face_search){cubes, false, false}, vector_span(rows), faces);
    else
        find_visible(job, (face_search){cubes, false, true}, vector_span(rows), faces);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) all = both_extents(all, faces[face].where);
    return all;
}

// Light.

// The cells that let no light through their side `face`.
NOOK_INLINE halo_rows stopping_cells(nook_mesh_job *job, int face, int row) {
    const int trait = NOOK_TRAIT_STOPS + callers_face(&job->layout, face);
    const halo_rows opaque = load_halo(&job->cells.opaque, row);
    if (!has_trait(job->present_traits, trait)) return opaque;
    return halo_or(opaque, load_trait_with_halo(job, trait, row));
}

// Fills `walls`. The last cell on each axis has no next one, so its bit means nothing.
NOOK_KERNEL void find_walls(nook_mesh_job *job) {
    const int last_slice = padded_row(job->layout.size[2], -1);
    NOOK_EACH_PADDED_ROW(job->layout.size) {
        const halo_rows x = stopping_cells(job, NOOK_FACE_NEG_X, row);
        const halo_rows next[3] = {
            {own_cells(x), vec_shr(x.after, 1)},
            stopping_cells(job, NOOK_FACE_NEG_Y, row + 1),
            stopping_cells(job, NOOK_FACE_NEG_Z, row < last_slice ? row + NOOK_PITCH : row)};
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            store_halo(&light_scratch_of(job)->walls[axis], row,
                       halo_or(stopping_cells(job, 2 * axis, row), next[axis]));
    }
}

// `lines` has a bit for each cell of a slice whose light differs from the next cell's along `axis`.
// Stores as steps those that cross no wall and stay in the halo. Returns them all ORed.
NOOK_INLINE vec keep_open_steps(nook_mesh_job *job, int axis, int z, const uint64_t *lines) {
    const int *size = job->layout.size;
    const uint64_t in_line = (UINT64_C(1) << (size[0] + 1 + (axis != 0))) - 1;
    vec any = vec_zero();
    for (int y = -1; y <= size[1]; y += NOOK_LANES) {
        const uint32_t *words = (const uint32_t *)(lines + (y + 1));
        const vec low = vec_even_lanes(vec_load(words), vec_load(words + NOOK_LANES));
        const vec high = vec_even_lanes(vec_load(words + 1), vec_load(words + NOOK_LANES + 1));
        const halo_rows walls = load_halo(&light_scratch_of(job)->walls[axis], padded_row(z, y));
        const int rows = size[1] + (axis != 1) - y;
        const halo_rows open = {
            vec_and(vec_and_not(low, walls.before),
                    vec_first_lanes(vec_splat((uint32_t)in_line), rows)),
            vec_and(vec_and_not(vec_or(vec_shr(low, 2), vec_shl(high, 30)), walls.after),
                    vec_first_lanes(vec_splat((uint32_t)(in_line >> 2)), rows))};
        store_halo(&light_scratch_of(job)->steps[axis], padded_row(z, y), open);
        any = vec_or3(any, open.before, open.after);
    }
    return any;
}

NOOK_KERNEL void stage_light(const nook_mesh_job *job, uint8_t *staged) {
    const ptrdiff_t row = NOOK_STAGED_PITCH;
    copy_grid(&job->layout, &job->layout.light, (dense_array){staged, 1, 1, row, row * row});
}

// Stages the light, and fills `steps`.
NOOK_KERNEL void find_light_steps(nook_mesh_job *job) {
    const int rows = job->layout.size[1] + 2, last_z = job->layout.size[2];
    uint8_t *staged = light_scratch_of(job)->staged;
    stage_light(job, staged);
    uint64_t lines[3][NOOK_PITCH + 8] = {{0}};
    vec any = vec_zero();
    for (int z = -1; z <= last_z; z++) {
        const int next[3] = {1, NOOK_STAGED_PITCH,
                             z < last_z ? NOOK_STAGED_PITCH * NOOK_STAGED_PITCH : 0};
        const uint8_t *line = staged + staged_cell(-1, -1, z);
        for (int row = 0; row < rows; row++, line += NOOK_STAGED_PITCH) {
            NOOK_UNROLL
            for (int axis = 0; axis < 3; axis++)
                lines[axis][row] = line_differs(line, line + next[axis]);
        }
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            any = vec_or(any, keep_open_steps(job, axis, z, lines[axis]));
    }
    job->light_varies = vec_nonzero_lanes(any);
}

#endif
