// Classify: from the planes that were read to what they mean for the mesh. That is which cells hide
// faces and cast AO, which faces can be seen, and where light is stopped or changes. classify_job()
// is the classify phase. What follows it here runs in the mesh phase, and only once there are
// faces.
#ifndef NOOK_MESH_CLASSIFY_H
#define NOOK_MESH_CLASSIFY_H

#include "corners.h"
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
    const nook_traits not_opaque =
        job->present_traits & (NOOK_TRAIT(ALSO_OPAQUE) - NOOK_TRAIT(CUTOUT));
    const bool own_casts = has_trait(job->present_traits, NOOK_TRAIT_ODD_CASTS_AO);
    const bool groups = job->present_traits & (NOOK_TRAIT(TRANSLUCENT) | NOOK_TRAIT(ODD_GROUPED));
    job->present_traits |= NOOK_TRAIT(OPAQUE) | (own_casts ? NOOK_TRAIT(CASTS_AO) : 0) |
                           (groups ? NOOK_TRAIT(GROUPED) : 0);
    NOOK_EACH_PADDED_ROW(job->layout.size) {
        vec opaque = vec_load(job->cells.filled.words + row);
        for (nook_traits traits = not_opaque; traits; traits &= traits - 1)
            opaque = vec_and_not(opaque, vec_load(trait_words(job, lowest_bit(traits)) + row));
        opaque = vec_or(opaque, load_trait(job, NOOK_TRAIT_ALSO_OPAQUE, row));
        vec_store(trait_words(job, NOOK_TRAIT_OPAQUE) + row, opaque);
        store_halo(&job->cells.opaque, row, load_trait_with_halo(job, NOOK_TRAIT_OPAQUE, row));
        if (groups)
            vec_store(trait_words(job, NOOK_TRAIT_GROUPED) + row,
                      vec_xor(load_trait(job, NOOK_TRAIT_TRANSLUCENT, row),
                              load_trait(job, NOOK_TRAIT_ODD_GROUPED, row)));
        if (!own_casts) continue;
        vec_store(trait_words(job, NOOK_TRAIT_CASTS_AO) + row,
                  vec_xor(opaque, load_trait(job, NOOK_TRAIT_ODD_CASTS_AO, row)));
        store_halo(&job->cells.casts_ao, row, load_trait_with_halo(job, NOOK_TRAIT_CASTS_AO, row));
    }
    if (own_casts) job->casts_ao = &job->cells.casts_ao;
}

// The open cells whose side towards our `face` hides.
NOOK_INLINE int hiding_trait(const nook_mesh_job *job, int face) {
    return NOOK_TRAIT_HIDES + callers_face(&job->layout, face);
}

NOOK_INLINE halo_rows thick_casters(nook_mesh_job *job, int row) {
    const halo_rows thick = load_trait_with_halo(job, NOOK_TRAIT_THICK, row);
    return has_trait(job->present_traits, NOOK_TRAIT_SPARES_AO)
               ? halo_xor(thick, load_trait_with_halo(job, NOOK_TRAIT_SPARES_AO, row))
               : thick;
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

// Finds the sides that a neighbour hides, by a side of its own or by its group, and from them
// `rows_with_faces` and `exposed`. The group of a block that is both cube and model is its cube's:
// water hides the water around a chest, not the chest. Returns whether `for_models` met such a
// block.
NOOK_KERNEL bool find_hidden(nook_mesh_job *job, bool for_models) {
    const int rows = job->layout.size[1], slices = job->layout.size[2];
    const bool by_sides = job->present_traits & NOOK_HIDING_TRAITS;
    const vec end_cells[2] = {vec_splat(1), vec_splat(1u << (job->layout.size[0] - 1))};
    memset(job->cells.rows_with_end_faces, 0, sizeof job->cells.rows_with_end_faces);
    memset(job->cells.rows_with_faces, 0, sizeof job->cells.rows_with_faces);
    plane *const to = job->traits->hidden;
    vec xs = vec_zero(), left_out = vec_zero();
    for (int y = 0; y < rows; y += NOOK_LANES)
        for (int z = 0; z < slices; z++) {
            const int row = padded_row(z, y);
            const vec see_through = vec_or(load_trait(job, NOOK_TRAIT_CUTOUT, row),
                                           load_trait(job, NOOK_TRAIT_TRANSLUCENT, row));
            const vec cubes = vec_or(see_through, load_trait(job, NOOK_TRAIT_OPAQUE, row));
            const vec shapes = load_trait(job, NOOK_TRAIT_SHAPE, row),
                      in_fluid = vec_and(shapes, see_through);
            vec grouped = load_trait(job, NOOK_TRAIT_GROUPED, row), buried = vec_splat(~0u);
            if (for_models) {
                const vec both =
                    vec_and(vec_and(grouped, cubes), load_trait(job, NOOK_TRAIT_MODEL, row));
                left_out = vec_or(left_out, both);
                grouped = vec_xor(grouped, both);
            }
            const bool by_group = vec_nonzero_lanes(grouped),
                       by_own_side = vec_nonzero_lanes(in_fluid);
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++) {
                vec hidden = neighbours_in(&job->cells.opaque, row, face);
                if (by_sides)
                    hidden = vec_or(
                        hidden, trait_of_neighbours(job, hiding_trait(job, face ^ 1), row, face));
                if (by_group)
                    hidden = vec_or(hidden, grouped_with_neighbour(job, grouped, row, face));
                // The water around a slab has no face where the slab has one.
                if (by_own_side)
                    hidden = vec_or(
                        hidden, vec_and(in_fluid, load_trait(job, hiding_trait(job, face), row)));
                vec_store(to[face].words + inner_row(z, y), hidden);
                buried = vec_and(buried, hidden);
            }
            const vec exposed =
                vec_first_lanes(vec_or(vec_and_not(cubes, buried), shapes), rows - y);
            job->cells.rows_with_faces[z] |= vec_nonzero_lanes(exposed) << y;
            for (int end = 0; end < 2; end++)
                job->cells.rows_with_end_faces[end][z] |=
                    vec_nonzero_lanes(vec_and(exposed, end_cells[end])) << y;
            xs = vec_or(xs, exposed);
        }
    job->exposed = (extent){{vec_or_of_lanes(xs)}};
    for (int z = 0; z < slices; z++) {
        job->exposed.mask[1] |= job->cells.rows_with_faces[z];
        job->exposed.mask[2] |= (uint32_t)(job->cells.rows_with_faces[z] != 0) << z;
    }
    return vec_nonzero_lanes(left_out);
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

// Queues the rows of the chunk that have a trait.
NOOK_KERNEL bit_queue queue_trait(nook_mesh_job *job, int trait, uint32_t *rows) {
    const int *size = job->layout.size;
    const uint32_t *cells = trait_words(job, trait);
    bit_queue queue = {rows, 0};
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y += NOOK_LANES)
            queue_rows(&queue, padded_row(z, y),
                       vec_first_lanes(vec_load(cells + padded_row(z, y)), size[1] - y));
    return queue;
}

// Empties the plane of models as it goes.
NOOK_KERNEL void list_models(nook_mesh_job *job) {
    classify_scratch *scratch = classify_scratch_of(job);
    const plane *hidden[NOOK_FACE_COUNT];
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        hidden[callers_face(&job->layout, face)] = &job->traits->hidden[face];
    nook_model *next = job->models;
    for (bit_queue queue = queue_trait(job, NOOK_TRAIT_MODEL, scratch->queue); queue.count;) {
        const size_t count = take_round(&queue, trait_words(job, NOOK_TRAIT_MODEL), scratch->found);
        for (size_t i = 0; i < count; i++) {
            const int x = (int)(scratch->found[i] % 32), row = (int)(scratch->found[i] / 32);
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

// Fills `casts_soft_ao` as far as the planes go.
NOOK_KERNEL void start_halo3(nook_mesh_job *job) {
    const int *size = job->layout.size;
    uint32_t *words = job->cells.casts_soft_ao.words;
    memset(words, 0, sizeof job->cells.casts_soft_ao);
    for (int z = -1; z <= size[2]; z++)
        for (int y = -1; y <= size[1]; y += NOOK_LANES) {
            halo_rows rows = load_halo(job->casts_ao, padded_row(z, y));
            if (has_trait(job->present_traits, NOOK_TRAIT_THICK))
                rows = halo_or(rows, thick_casters(job, padded_row(z, y)));
            const int count = size[1] + 1 - y;
            vec_store(words + halo3_row(z, y), vec_first_lanes(vec_shl(rows.before, 2), count));
            vec_store(words + halo3_row(z, y) + NOOK_HALO3_AFTER,
                      vec_first_lanes(vec_shr(rows.after, 2), count));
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
        const bool models = has_trait(job->present_traits, NOOK_TRAIT_MODEL);
        const bool cubes_differ = find_hidden(job, models);
        if (models) list_models(job);
        if (cubes_differ) find_hidden(job, false);
    }
    if (!(job->needs & NOOK_NEED_SOFT_AO)) return NOOK_OK;
    start_halo3(job);
    return read_halo3(job) ? NOOK_OK : NOOK_ERROR_BLOCK_ID;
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
    if (!search.has_traits)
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
    const uint32_t rows =
        rows_with(job->layout.size, cubes) & (job->present_traits ? job->exposed.mask[1] : ~0u);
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

// Whether a cube of a layer has a trait, in the slices and rows of an extent.
NOOK_KERNEL bool layer_has(nook_mesh_job *job, nook_layer layer, int trait, extent where) {
    if (!has_trait(job->present_traits, trait)) return false;
    const uint32_t *cubes = trait_words(job, (int)layer), *cells = trait_words(job, trait);
    const nook_span rows = vector_span(where.mask[1]);
    vec any = vec_zero();
    for (int z = lowest_bit(where.mask[2]); z <= highest_bit(where.mask[2]); z++)
        for (int row = padded_row(z, rows.begin); row < padded_row(z, rows.end); row += NOOK_LANES)
            any = vec_or(any, vec_and(vec_load(cubes + row), vec_load(cells + row)));
    return vec_nonzero_lanes(any);
}

// What lies near the faces: the casters of each direction, and light.

// Whether some cell stops light on only some of its sides.
static inline bool has_thin_walls(const nook_mesh_job *job) {
    return job->present_traits & NOOK_SIDE_TRAITS;
}

NOOK_KERNEL void find_near_rows(const uint32_t with_faces[32], uint64_t near_rows[34]) {
    uint64_t before = 0, here = 0;
    for (int z = -1; z <= 32; z++) {
        const uint64_t rows = z < 31 ? with_faces[z + 1] : 0, after = rows | rows << 1 | rows << 2;
        near_rows[z + 1] = before | here | after;
        before = here;
        here = after;
    }
}

// The vectors that cover a mask of `near_rows`, which must not be empty.
NOOK_INLINE nook_span near_span(uint64_t rows) {
    const nook_span from_halo = tight_span((nook_span){lowest_bit(rows), highest_bit(rows) + 1});
    return (nook_span){from_halo.begin - 1, from_halo.end - 1};
}

// The rows that have the next cells along an axis. The last cell has none, and gets anything.
static inline int next_row(int row, int axis) {
    return axis == 0                  ? row
           : axis == 1                ? row + 1
           : row < padded_row(32, -1) ? row + NOOK_PITCH
                                      : row;
}

NOOK_INLINE halo_rows next_cells(halo_rows rows, int axis) {
    return axis == 0 ? (halo_rows){own_cells(rows), vec_shr(rows.after, 1)} : rows;
}

// The open cells whose side towards our `face` stops light.
NOOK_INLINE halo_rows load_thin_walls(nook_mesh_job *job, int face, int row) {
    const int hides = hiding_trait(job, face),
              odd = hides + (NOOK_TRAIT_ODD_STOPS - NOOK_TRAIT_HIDES);
    const halo_rows rows = load_trait_with_halo(job, hides, row);
    return has_trait(job->present_traits, odd) ? halo_xor(rows, load_trait_with_halo(job, odd, row))
                                               : rows;
}

// The walls that shapes add along an axis. The rule is light_crosses().
NOOK_INLINE halo_rows thin_walls_along(nook_mesh_job *job, int axis, int row,
                                       const halo_rows stops[NOOK_FACE_COUNT], halo_rows thick) {
    const int next = next_row(row, axis);
    halo_rows walls =
        halo_or(stops[2 * axis], next_cells(load_thin_walls(job, 2 * axis + 1, next), axis));
    const halo_rows both =
        halo_and(thick, next_cells(load_trait_with_halo(job, NOOK_TRAIT_THICK, next), axis));
    if (!vec_nonzero_lanes(vec_or(both.before, both.after))) return walls;
    NOOK_UNROLL
    for (int side = 0; side < NOOK_FACE_COUNT; side++)
        if (side / 2 != axis)
            walls =
                halo_or(walls, halo_and(halo_and(both, stops[side]),
                                        next_cells(load_thin_walls(job, side ^ 1, next), axis)));
    return walls;
}

// Fills `walls` in `near_rows`. `thin` is a constant.
NOOK_INLINE void find_walls(nook_mesh_job *job, bool thin) {
    halo_plane *const to = light_scratch_of(job)->walls;
    for (int z = -1; z <= 32; z++) {
        if (!job->near_rows[1][z + 1]) continue;
        const nook_span rows = near_span(job->near_rows[1][z + 1]);
        for (int row = padded_row(z, rows.begin); row < padded_row(z, rows.end);
             row += NOOK_LANES) {
            const halo_rows opaque = load_halo(&job->cells.opaque, row);
            const halo_rows thick =
                thin ? load_trait_with_halo(job, NOOK_TRAIT_THICK, row) : opaque;
            halo_rows stops[NOOK_FACE_COUNT];
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++)
                stops[face] = thin ? load_thin_walls(job, face, row) : opaque;
            NOOK_UNROLL
            for (int axis = 0; axis < 3; axis++) {
                const halo_rows walls = halo_or(
                    opaque, next_cells(load_halo(&job->cells.opaque, next_row(row, axis)), axis));
                store_halo(&to[axis], row,
                           thin ? halo_or(walls, thin_walls_along(job, axis, row, stops, thick))
                                : walls);
            }
        }
    }
}

// Sets `casts_on`, for `near_rows`. A thick shape darkens the faces of a direction only if it would
// hide one of them. So no shown face has a caster in front of it, and the AO has no seam.
NOOK_KERNEL void find_casters_by_face(nook_mesh_job *job) {
    uint32_t faces = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const bool differs = has_trait(job->present_traits, NOOK_TRAIT_THICK) &&
                             has_trait(job->present_traits, hiding_trait(job, face ^ 1));
        job->casts_on[face] = differs ? &job->traits->casts_ao[face] : job->casts_ao;
        faces |= (uint32_t)differs << face;
    }
    for (int z = -1; z <= 32 && faces; z++) {
        if (!job->near_rows[1][z + 1]) continue;
        const nook_span rows = near_span(job->near_rows[1][z + 1]);
        for (int row = padded_row(z, rows.begin); row < padded_row(z, rows.end);
             row += NOOK_LANES) {
            const halo_rows all_round = load_halo(job->casts_ao, row),
                            thick = thick_casters(job, row);
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++)
                if (faces >> face & 1)
                    store_halo(
                        &job->traits->casts_ao[face], row,
                        halo_or(all_round,
                                halo_and(thick, load_trait_with_halo(
                                                    job, hiding_trait(job, face ^ 1), row))));
        }
    }
}

// `lines` has a bit for each cell of a slice whose light differs from the next cell's along `axis`.
// Stores as steps those that cross no wall, in the mask of rows `known`. Returns them all ORed.
NOOK_INLINE vec keep_open_steps(nook_mesh_job *job, int axis, int z, nook_span rows, uint64_t known,
                                const uint64_t *lines) {
    light_scratch *light = light_scratch_of(job);
    const uint64_t in_line = (UINT64_C(1) << (job->layout.size[0] + 1 + (axis != 0))) - 1;
    vec any = vec_zero();
    for (int y = rows.begin; y < rows.end; y += NOOK_LANES) {
        const uint32_t *words = (const uint32_t *)(lines + (y + 1));
        const vec low = vec_even_lanes(vec_load(words), vec_load(words + NOOK_LANES));
        const vec high = vec_even_lanes(vec_load(words + 1), vec_load(words + NOOK_LANES + 1));
        const halo_rows walls = load_halo(&light->walls[axis], padded_row(z, y));
        const vec wanted = vec_sub(
            vec_zero(),
            vec_field(vec_shr_each(vec_splat((uint32_t)(known >> (y + 1))), vec_lane_numbers()), 0,
                      1));
        const halo_rows open = {
            vec_and(vec_and_not(low, walls.before), vec_and(wanted, vec_splat((uint32_t)in_line))),
            vec_and(vec_and_not(vec_or(vec_shr(low, 2), vec_shl(high, 30)), walls.after),
                    vec_and(wanted, vec_splat((uint32_t)(in_line >> 2))))};
        store_halo(&light->steps[axis], padded_row(z, y), open);
        any = vec_or3(any, open.before, open.after);
    }
    return any;
}

// Gives the parts of a snapshot that have only white light their green and blue, in `near_rows`.
NOOK_KERNEL void stage_white_parts(nook_mesh_job *job) {
    light_scratch *light = light_scratch_of(job);
    for (uint32_t parts = job->layout.white_parts; parts; parts &= parts - 1) {
        const int part = lowest_bit(parts), end = side_of_part(part, 0);
        const nook_span ys = span_of_part(&job->layout, part, 1),
                        zs = span_of_part(&job->layout, part, 2);
        const uint64_t in_part = ((UINT64_C(1) << (ys.end - ys.begin)) - 1) << (ys.begin + 1);
        for (int z = zs.begin; z < zs.end; z++)
            for (uint64_t rows = job->near_rows[end + 1][z + 1] & in_part; rows; rows &= rows - 1) {
                const int first = staged_cell(end > 0 ? 32 : end, lowest_bit(rows) - 1, z);
                if (end) light->staged[1][first] = (uint8_t)(17 * (light->staged[0][first] >> 4));
                for (int i = first; i < first + 32 && !end; i += NOOK_LANES)
                    vec_store_u8(light->staged[1] + i,
                                 scale_light(vec_shr(vec_load_u8(light->staged[0] + i), 4)));
            }
    }
}

// Copies the first pair to `staged`, and any second to its own place. `rows` is NULL for all of
// them, or as `near_rows`.
NOOK_KERNEL void stage_light(nook_mesh_job *job, const uint64_t *rows, uint8_t *staged) {
    const nook_layout *layout = &job->layout;
    const bool lamps = job->needs & NOOK_NEED_LAMPS;
    // A snapshot has its light as white too, but coloured arrays do not.
    const bool whiten = !lamps && layout->colored && !layout->packed;
    const nook_grid *const grids[2] = {lamps ? &layout->sun_red : &layout->light,
                                       &layout->green_blue};
    uint8_t *const to[2] = {staged, light_scratch_of(job)->staged[1]};
    for (int pair = 0; pair <= (lamps || whiten); pair++)
        copy_grid(layout, grids[pair],
                  (dense_array){to[pair], 1, 1, staged_stride[1], staged_stride[2], rows});
    if (lamps) stage_white_parts(job);
    for (int z = -1; z <= layout->size[2] && whiten; z++)
        for (int y = -1; y <= layout->size[1]; y++)
            for (int x = -1; x <= layout->size[0] && (!rows || rows[34 + z + 1] >> (y + 1) & 1);
                 x++) {
                const int i = staged_cell(x, y, z);
                staged[i] = whitened((uint32_t)(staged[i] | to[1][i] << 8));
            }
}

// Stages the light in `near_rows`, and fills `steps` there.
NOOK_KERNEL void find_light_steps(nook_mesh_job *job) {
    uint8_t(*staged)[NOOK_STAGED_CELLS] = light_scratch_of(job)->staged;
    const bool lamps = job->needs & NOOK_NEED_LAMPS;
    stage_light(job, job->near_rows[0], staged[0]);
    uint64_t lines[3][NOOK_PITCH + NOOK_MAX_LANES] = {{0}};
    vec any = vec_zero();
    for (int z = -1; z <= 32; z++) {
        const uint64_t rows_here = job->near_rows[1][z + 1];
        if (!rows_here) continue;
        const int next[3] = {1, NOOK_STAGED_PITCH,
                             z < 32 ? NOOK_STAGED_PITCH * NOOK_STAGED_PITCH : 0};
        const uint64_t known[3] = {rows_here, rows_here & rows_here >> 1,
                                   z < 32 ? rows_here & job->near_rows[1][z + 2] : 0};
        for (uint64_t rows = rows_here; rows; rows &= rows - 1) {
            const int row = lowest_bit(rows);
            const int line = staged_cell(-1, row - 1, z);
            NOOK_UNROLL
            for (int axis = 0; axis < 3; axis++)
                lines[axis][row] =
                    line_differs(staged[0] + line, staged[0] + line + next[axis]) |
                    (lamps ? line_differs(staged[1] + line, staged[1] + line + next[axis]) : 0);
        }
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            any = vec_or(
                any, keep_open_steps(job, axis, z, near_span(rows_here), known[axis], lines[axis]));
    }
    job->light_varies = vec_nonzero_lanes(any);
}

#endif
