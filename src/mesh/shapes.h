// Shapes: picks the quads of boxes, crosses, free-form blocks and flowing fluids, and shades them.
//
// The table has made each block's quads. Here a cell's neighbours decide which of them show. Those
// are sorted into batches that face one way, and each takes a blend of the shade that a cube's face
// would have in front of the cell, and of the shade in the cell's own layer.
#ifndef NOOK_MESH_SHAPES_H
#define NOOK_MESH_SHAPES_H

#include "../block/fluid.h"
#include "classify.h"
#include "shade.h"

// A picked quad is its use, and a word for its cell. That has the position, in the caller's axes as
// in nook_shape_quad; then `closes` of the neighbours; and for a fluid, in place of all of that but
// the top's bit, the four corners' heights.
enum { NOOK_PICK_CLOSED = 15, NOOK_PICK_HEIGHTS = 16 };

// What picking quads keeps at hand.
typedef struct {
    nook_mesh_job *job;
    const nook_block_table *table;
    id_finder ids;
    const nook_block_shape *const *of_index; // Set if `ids` has a palette and indices.
    int size[3], shifts[3];
    int steps[NOOK_FACE_COUNT][3]; // To the neighbour on each of the caller's sides, in our axes.
} picker;

NOOK_KERNEL const nook_block_shape *shape_in_halo(const nook_mesh_job *job, const int cell[3]) {
    const nook_block_table *table = job->options.blocks;
    const nook_layout *layout = &job->layout;
    const int part = NOOK_NEIGHBOUR(side_of_cell(cell[0], layout->size[0]),
                                    side_of_cell(cell[1], layout->size[1]),
                                    side_of_cell(cell[2], layout->size[2]));
    if ((layout->solid | layout->unknown) >> part & 1) return &table->shapes[table->count];
    const nook_packed_ids *ids = layout->packed ? layout->packed->ids[part] : NULL;
    return &table->shapes[entry_of(table,
                                   ids ? packed_id(ids, cell[0] & 31, cell[1] & 31, cell[2] & 31)
                                       : nook_layout_id(layout, cell))];
}

// `inside` is a constant, and promises that the cell is in the chunk.
NOOK_INLINE const nook_block_shape *shape_at(const picker *from, bool inside, int x, int y, int z) {
    if (!inside && ((unsigned)x >= (unsigned)from->size[0]) |
                       ((unsigned)y >= (unsigned)from->size[1]) |
                       ((unsigned)z >= (unsigned)from->size[2]))
        return shape_in_halo(from->job, (int[]){x, y, z});
    if (from->of_index) return from->of_index[near_index_at(&from->ids, x, y, z)];
    return &from->table->shapes[entry_of(from->table, near_id_at(from->job, &from->ids, x, y, z))];
}

NOOK_INLINE const nook_block_shape *shape_towards(const picker *from, const int cell[3], int side) {
    const int *step = from->steps[side];
    return shape_at(from, false, cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]);
}

NOOK_INLINE uint32_t position_of(const picker *from, const int cell[3]) {
    return (uint32_t)(cell[0] << from->shifts[0] | cell[1] << from->shifts[1] |
                      cell[2] << from->shifts[2]);
}

// Finds which of a cell's quads show. `sides` has the caller's number for each of our faces.
NOOK_INLINE struct picked_cell pick_cell(const picker *from, const int sides[NOOK_FACE_COUNT],
                                         bool inside, const int cell[3],
                                         const nook_block_shape *own) {
    const nook_block_shape *others[NOOK_FACE_COUNT];
    uint32_t outlines[NOOK_FACE_COUNT], arms = 0, closed = 0;
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const int step = face & 1 ? -1 : 1;
        others[face] = shape_at(from, inside, cell[0] + (face / 2 == 0) * step,
                                cell[1] + (face / 2 == 1) * step, cell[2] + (face / 2 == 2) * step);
        outlines[face] = others[face]->outlines[0][sides[face] ^ 1];
        closed |= others[face]->closes & 1u << (sides[face] ^ 2);
    }
    for (int face = 0;
         (own->connect_group | own->hide_group | own->arm_sides) && face < NOOK_FACE_COUNT;
         face++) {
        const nook_block_shape *other = others[face];
        const int relation = same_group(own->connect_group, other->connect_group) |
                             same_group(own->hide_group, other->hide_group) << 1;
        outlines[face] = other->outlines[relation][sides[face] ^ 1];
        arms |= (uint32_t)connects(own, other, sides[face]) << sides[face];
    }
    const nook_quad_set *set = quad_set_of(from->table, own, arms);
    const uint16_t *covered = from->table->covered.items;
    uint64_t shown = set->count < 64 ? (UINT64_C(1) << set->count) - 1 : UINT64_MAX;
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        shown ^=
            (uint64_t)covered[from->table->outline_count * set->sides[sides[face]] + outlines[face]]
            << set->starts[sides[face]];
    return (struct picked_cell){shown, set, position_of(from, cell) | closed << NOOK_PICK_CLOSED};
}

// Appends the quads of picked cells. Once the list is past its room, they are only counted.
NOOK_KERNEL void list_picked(const picker *from, const struct picked_cell *cells, size_t count,
                             pick_list *list) {
    enum { USUAL = 6 }; // So many are written whether they show or not, which saves a branch.
    const uint32_t *const all_uses = from->table->uses.items;
    const size_t room = from->job->pick_room;
    size_t length = list->count;
    for (const struct picked_cell *cell = cells; cell < cells + count; cell++) {
        uint32_t *const uses = list->uses + (length < room ? length : room), *const words =
                                                                                 list->cells +
                                                                                 (uses -
                                                                                  list->uses);
        const uint32_t *given = all_uses + cell->set->first_use, word = cell->cell;
        uint64_t left = cell->shown;
        size_t added = 0;
        NOOK_UNROLL
        for (int i = 0; i < USUAL; i++) {
            uses[i] = given[lowest_bit(left | (left == 0))];
            words[i] = word;
            added += left != 0;
            left &= left - 1;
        }
        for (; left; left &= left - 1, added++) {
            uses[added] = given[lowest_bit(left)];
            words[added] = word;
        }
        for (int i = 64; i < cell->set->count; i++, added++) {
            uses[added] = given[i];
            words[added] = word;
        }
        length += added;
    }
    list->count = length;
}

NOOK_KERNEL void find_heights(const picker *from, const int cell[3], uint16_t group,
                              uint32_t heights[2][2]) {
    const int *east = from->steps[NOOK_FACE_POS_X], *south = from->steps[NOOK_FACE_POS_Z];
    uint32_t columns[3][3];
    for (int i = 0; i < 9; i++) {
        int at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = cell[axis] + (i / 3 - 1) * east[axis] + (i % 3 - 1) * south[axis];
        const nook_block_shape *shape = shape_at(from, false, at[0], at[1], at[2]);
        const nook_block_shape *above =
            holds_fluid(shape, group) ? shape_towards(from, at, NOOK_FACE_POS_Y) : shape;
        columns[i / 3][i % 3] = fluid_column(shape, above, group);
    }
    corner_heights(columns, heights);
}

NOOK_KERNEL void pick_fluid(const picker *from, const int cell[3], pick_list *list) {
    const nook_block_shape *own = shape_at(from, true, cell[0], cell[1], cell[2]);
    uint32_t joined = 0, covered = 0, roofed = 0, heights[2][2];
    for (int side = 0; side < NOOK_FACE_COUNT; side++) {
        const nook_block_shape *other = shape_towards(from, cell, side);
        joined |= (uint32_t)(other->fluid_group == own->fluid_group) << side;
        covered |= (uint32_t)(other->outlines[0][side ^ 1] == NOOK_WHOLE_SIDE ||
                              (own->first_set && own->outlines[0][side] == NOOK_WHOLE_SIDE))
                   << side;
        if (side == NOOK_FACE_POS_Y) roofed = other->closes & 1;
    }
    const uint32_t top = 1 << NOOK_FACE_POS_Y;
    if ((joined | (covered & ~top)) == NOOK_ALL_SIDES) return;
    find_heights(from, cell, own->fluid_group, heights);
    if (heights[0][0] + heights[0][1] + heights[1][0] + heights[1][1] < 4 * 16) covered &= ~top;

    for (uint32_t sides = NOOK_ALL_SIDES & ~(joined | covered); sides; sides &= sides - 1) {
        const uint32_t use =
            ((const uint32_t *)
                 from->table->uses.items)[own->first_fluid_use + (uint32_t)lowest_bit(sides)];
        const nook_template *side =
            (const nook_template *)from->table->templates.items + (use >> NOOK_USE_TEMPLATE);
        uint32_t word = position_of(from, cell) | roofed << NOOK_PICK_CLOSED;
        for (int i = 0; i < 4; i++)
            word |= (heights[side->corners[i][0] > 0][side->corners[i][2] > 0] - 1)
                    << (NOOK_PICK_HEIGHTS + 4 * i);
        const size_t place =
            list->count < from->job->pick_room ? list->count : from->job->pick_room;
        list->uses[place] = use;
        list->cells[place] = word;
        list->count++;
    }
}

// Picks the quads of `count` cells that take_round() found. The flags are constants: `inside` says
// that no cell touches the halo, and `in_order` that our axes are the caller's.
NOOK_INLINE void pick_cells(const picker from, bool inside, bool in_order, const uint32_t *found,
                            size_t count, pick_list *list) {
    shape_scratch *scratch = shape_scratch_of(from.job);
    int sides[NOOK_FACE_COUNT], cell[3];
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        sides[face] = in_order ? face : callers_face(&from.job->layout, face);
    size_t flowing = 0;
    for (size_t i = 0; i < count; i++) {
        find_cell(found[i], cell);
        const nook_block_shape *own = shape_at(&from, true, cell[0], cell[1], cell[2]);
        scratch->round.picked[i] = pick_cell(&from, sides, inside, cell, own);
        if (is_flowing(own)) scratch->round.flowing[flowing++] = found[i];
    }
    list_picked(&from, scratch->round.picked, count, list);
    for (size_t i = 0; i < flowing; i++) {
        find_cell(scratch->round.flowing[i], cell);
        pick_fluid(&from, cell, list);
    }
}

NOOK_KERNEL void pick_round(const picker *from, size_t count, pick_list *list) {
    shape_scratch *scratch = shape_scratch_of(from->job);
    size_t inner = 0, outer = 0;
    for (size_t i = 0; i < count; i++) {
        int cell[3];
        find_cell(scratch->found[i], cell);
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= (cell[axis] > 0) & (cell[axis] < from->size[axis] - 1);
        scratch->round.inner[inner] = scratch->round.outer[outer] = scratch->found[i];
        inner += inside;
        outer += !inside;
    }
    if (from->shifts[0] == 0 && from->shifts[1] == 5)
        pick_cells(*from, true, true, scratch->round.inner, inner, list);
    else
        pick_cells(*from, true, false, scratch->round.inner, inner, list);
    pick_cells(*from, false, false, scratch->round.outer, outer, list);
}

// `number` is 0 or 1.
static inline pick_list empty_pick_list(const nook_mesh_job *job, size_t number) {
    const size_t size = job->pick_room + NOOK_PICK_SLACK;
    return (pick_list){job->pick_memory + 2 * number * size,
                       job->pick_memory + (2 * number + 1) * size, 0};
}

// Lists every quad that shows. The list's count may be past the job's room.
NOOK_KERNEL pick_list pick_shapes(nook_mesh_job *job) {
    const nook_layout *layout = &job->layout;
    shape_scratch *scratch = shape_scratch_of(job);
    picker from = {job, job->options.blocks, id_finder_of(job),
                   .size = {layout->size[0], layout->size[1], layout->size[2]},
                   .shifts = {5 * layout->axis[0], 5 * layout->axis[1], 5 * layout->axis[2]}};
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        from.steps[callers_face(layout, face)][face / 2] = face & 1 ? -1 : 1;
    if (from.ids.cells && from.ids.palette) {
        from.of_index = scratch->of_index;
        for (int i = 0; i < layout->packed->ids[NOOK_CENTRE]->palette_count; i++)
            scratch->of_index[i] = &from.table->shapes[entry_of(from.table, from.ids.palette[i])];
    }
    pick_list list = empty_pick_list(job, 0);
    for (bit_queue queue = queue_trait(job, NOOK_TRAIT_SHAPE, scratch->queue); queue.count;)
        pick_round(&from, take_round(&queue, trait_words(job, NOOK_TRAIT_SHAPE), scratch->found),
                   &list);
    return list;
}

// Appends to `to` the quads of one vector of `from` whose uses have `value` in the bits of `mask`.
NOOK_INLINE void sift_picks(pick_list from, size_t first, uint32_t mask, uint32_t value,
                            pick_list *to) {
    const vec uses = vec_load(from.uses + first);
    const uint32_t lanes =
        low_bits(NOOK_LANES) ^
        vec_nonzero_lanes(vec_xor(vec_and(uses, vec_splat(mask)), vec_splat(value)));
    vec_store_lanes(to->uses + to->count, uses, lanes);
    vec_store_lanes(to->cells + to->count, vec_load(from.cells + first), lanes);
    to->count += vec_count_lanes(lanes);
}

// Ends a list with a vector of uses that have no face and no kind, so that none is ever sifted.
NOOK_INLINE void close_picks(pick_list list) {
    vec_store(list.uses + list.count, vec_splat(~0u));
    vec_store(list.cells + list.count, vec_splat(list.cells[0]));
}

// A mask of the values that the uses have in a field.
NOOK_INLINE uint32_t values_in(pick_list list, int field, int width) {
    vec found = vec_zero();
    for (size_t i = 0; i < list.count; i += NOOK_LANES)
        found = vec_or(found, vec_bit(vec_field(vec_load(list.uses + i), field, width)));
    return vec_or_of_lanes(found) & low_bits((1 << width) - 1);
}

// Counts the quads of each layer, and returns the extent of their cells, in our axes.
NOOK_KERNEL extent survey_picks(const nook_layout *layout, pick_list list,
                                nook_range layers[NOOK_LAYER_COUNT]) {
    vec masks[3] = {vec_zero(), vec_zero(), vec_zero()};
    size_t before[NOOK_LAYER_COUNT] = {0};
    for (size_t i = 0; i < list.count; i += NOOK_LANES) {
        const vec kind = vec_field(vec_load(list.uses + i), NOOK_USE_KIND, 4),
                  cells = vec_load(list.cells + i);
        NOOK_UNROLL
        for (int layer = 1; layer < NOOK_LAYER_COUNT; layer++)
            before[layer] += vec_count_lanes(vec_nonzero_lanes(
                vec_shr(vec_sub(kind, vec_splat((uint32_t)layer * NOOK_SOURCE_COUNT)), 31)));
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++)
            masks[axis] = vec_or(masks[axis], vec_bit(vec_field(cells, 5 * axis, 5)));
    }
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++)
        layers[layer] = (nook_range){
            (uint32_t)before[layer],
            (uint32_t)((layer + 1 < NOOK_LAYER_COUNT ? before[layer + 1] : list.count) -
                       before[layer])};
    extent where;
    for (int axis = 0; axis < 3; axis++)
        where.mask[axis] = vec_or_of_lanes(masks[layout->axis[axis]]);
    return where;
}

// Blending works on both halves of a lane at once. Each is 0..255, and the weights add up to 256.
NOOK_INLINE vec unweighted(vec sum) {
    return vec_and(vec_shr(vec_add(sum, vec_splat(0x00800080)), 8), vec_splat(0x00ff00ff));
}

NOOK_INLINE vec blend_corners(const vec corners[4], const vec weights[4]) {
    return unweighted(
        vec_add(vec_add(vec_mul(corners[0], weights[0]), vec_mul(corners[1], weights[1])),
                vec_add(vec_mul(corners[2], weights[2]), vec_mul(corners[3], weights[3]))));
}

NOOK_INLINE vec blend_layers(vec front, vec own, vec depth) {
    return unweighted(vec_add(vec_shl(front, 8), vec_mul(vec_sub(own, front), depth)));
}

NOOK_INLINE vec_condition has_bit(vec word, int bit) {
    return vec_greater(vec_and(word, vec_splat(1u << bit)), vec_zero());
}

// Writes a vector of quads from number `i` of a batch whose cells are shaded.
NOOK_INLINE void write_shapes(nook_mesh_job *job, const face_pass *pass, size_t i, bool both_layers,
                              bool lit, void *to) {
    const shape_scratch *scratch = shape_scratch_of(job);
    vec ao[4], front_light[4], own_light[4], points[4], shade[4], light[4];
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int ours = our_corner(pass->swapped, corner);
        ao[corner] = vec_load(mesh_scratch_of(job)->shades.ao[ours] + i);
        if (both_layers)
            ao[corner] = vec_or(ao[corner], vec_shl(vec_load(scratch->batch.own_ao[ours] + i), 16));
        front_light[corner] = lit ? vec_load(light_scratch_of(job)->corners[ours] + i) : vec_zero();
        own_light[corner] =
            lit && both_layers ? vec_load(scratch->batch.own_light[ours] + i) : vec_zero();
    }
    const vec uses = vec_load(scratch->batch.uses + i), cells = vec_load(scratch->batch.cells + i),
              whole = vec_splat(256);
    const vec_condition closed =
        has_bit(cells, NOOK_PICK_CLOSED + (callers_face(&job->layout, pass->face) ^ 2));
    vec_gather4(job->options.blocks->weights.items, scratch->batch.first_weights + i, points);
    NOOK_UNROLL
    for (int k = 0; k < 4; k++) {
        const vec u = vec_field(points[k], 0, NOOK_WEIGHT_BITS),
                  v = vec_field(points[k], NOOK_WEIGHT_BITS, NOOK_WEIGHT_BITS);
        const vec uv = vec_shr(vec_add(vec_mul(u, v), vec_splat(128)), 8);
        const vec weights[4] = {vec_add(vec_sub(whole, vec_add(u, v)), uv), vec_sub(u, uv),
                                vec_sub(v, uv), uv};
        const vec depth = vec_select(closed, whole, vec_shr(points[k], 2 * NOOK_WEIGHT_BITS));
        shade[k] = blend_corners(ao, weights);
        if (both_layers)
            shade[k] = blend_layers(vec_field(shade[k], 0, 8), vec_shr(shade[k], 16), depth);
        light[k] = lit ? blend_corners(front_light, weights) : vec_zero();
        if (lit && both_layers)
            light[k] = blend_layers(light[k], blend_corners(own_light, weights), depth);
        if (lit)
            light[k] =
                join_light(at_least_emission(light[k], vec_field(uses, NOOK_USE_EMISSION, 4)));
    }
    if (vec_nonzero_lanes(vec_and(uses, vec_splat(1 << NOOK_USE_FLUID | 1 << NOOK_USE_IGNORES_AO))))
        for (int k = 0; k < 4; k++) {
            shade[k] = vec_select(has_bit(uses, NOOK_USE_IGNORES_AO), vec_zero(), shade[k]);
            // Divides by 17, to the nearest.
            const vec nibble = vec_shr(
                vec_mul(vec_add(shade[k], vec_splat(8)), vec_splat((1 << 16) / 17 + 1)), 16);
            shade[k] = vec_select(
                has_bit(uses, NOOK_USE_FLUID),
                vec_or(vec_shl(nibble, 4), vec_field(cells, NOOK_PICK_HEIGHTS + 4 * k, 4)),
                shade[k]);
        }
    vec_interleave4(to, vec_blend(vec_splat(low_bits(NOOK_USE_TEMPLATE)), cells, uses),
                    pack_bytes(shade), vec_or(light[0], vec_shl(light[1], 16)),
                    vec_or(light[2], vec_shl(light[3], 16)));
}

NOOK_INLINE void write_shape_batch(nook_mesh_job *job, const face_pass *pass, size_t count,
                                   bool both_layers, bool lit, nook_shape_quad *to) {
    const size_t whole = count / NOOK_LANES * NOOK_LANES;
    vec last[4];
    for (size_t i = 0; i < count; i += NOOK_LANES)
        write_shapes(job, pass, i, both_layers, lit, i < whole ? (void *)(to + i) : last);
    memcpy(to + whole, last, (count - whole) * sizeof *to);
}

// Shades and writes the batch. `cubes` has only the cells that cast AO on faces of every direction.
// Those alone darken a thick shape from its own layer, or a floor of slabs would darken itself.
NOOK_KERNEL void shade_shapes(nook_mesh_job *job, const face_pass *front, const halo_plane *cubes,
                              int source, size_t count, nook_shape_quad *to) {
    shape_scratch *scratch = shape_scratch_of(job);
    const uint32_t *faces = scratch->batch.faces;
    const bool lit = job->options.lighting;
    // Lanes after the last quad look things up too, so they get copies of a real one.
    vec_store(scratch->batch.uses + count, vec_splat(scratch->batch.uses[0]));
    vec_store(scratch->batch.cells + count, vec_splat(scratch->batch.cells[0]));
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec cells = vec_load(scratch->batch.cells + i);
        vec_store(scratch->batch.faces + i,
                  vec_or3(vec_field(cells, 0, 5), vec_shl(vec_field(cells, 5, 5), 6),
                          vec_shl(vec_field(cells, 10, 5), 12)));
        vec_store(scratch->batch.first_weights + i,
                  vec_shl(vec_shr(vec_load(scratch->batch.uses + i), NOOK_USE_TEMPLATE), 2));
    }
    find_corner_ao(job, front, faces, count, mesh_scratch_of(job)->shades.ao);
    if (lit) find_corner_light(job, front, faces, count, light_scratch_of(job)->corners);
    if (source == NOOK_FROM_FRONT) {
        write_shape_batch(job, front, count, false, lit, to);
        return;
    }
    face_pass own = *front;
    own.own_layer = true;
    if (source == NOOK_FROM_BOTH_THICK) {
        own.casts_ao = cubes;
        own.halo3 = NULL;
    }
    find_corner_ao(job, &own, faces, count, scratch->batch.own_ao);
    if (lit) find_corner_light(job, &own, faces, count, scratch->batch.own_light);
    write_shape_batch(job, front, count, true, lit, to);
}

// Writes those of `all` that face as `pass` does. `next` has each layer's next free place.
NOOK_KERNEL void emit_shapes(nook_mesh_job *job, const face_pass *pass, const halo_plane *cubes,
                             pick_list all, uint32_t next[NOOK_LAYER_COUNT]) {
    shape_scratch *scratch = shape_scratch_of(job);
    pick_list facing = empty_pick_list(job, 1);
    const uint32_t face = (uint32_t)callers_face(&job->layout, pass->face);
    for (size_t i = 0; i < all.count; i += NOOK_LANES)
        sift_picks(all, i, 7 << NOOK_USE_FACE, face << NOOK_USE_FACE, &facing);
    close_picks(facing);
    for (uint32_t kinds = values_in(facing, NOOK_USE_KIND, 4); kinds; kinds &= kinds - 1) {
        const int kind = lowest_bit(kinds);
        for (size_t i = 0; i < facing.count;) {
            pick_list batch = {scratch->batch.uses, scratch->batch.cells, 0};
            for (; i < facing.count && batch.count < NOOK_BATCH_QUADS; i += NOOK_LANES)
                sift_picks(facing, i, 15 << NOOK_USE_KIND, (uint32_t)kind << NOOK_USE_KIND, &batch);
            uint32_t *place = &next[kind / NOOK_SOURCE_COUNT];
            if (batch.count)
                shade_shapes(job, pass, cubes, kind % NOOK_SOURCE_COUNT, batch.count,
                             (nook_shape_quad *)job->shapes.data + *place);
            *place += (uint32_t)batch.count;
        }
    }
}

#endif
