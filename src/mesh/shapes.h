// Shapes: picks the quads of boxes, crosses, free-form blocks and flowing fluids, and shades them.
//
// The table has made each block's quads. Here a cell's neighbours decide which of them show. Those
// are sorted into batches that face one way, and each takes a blend of the shade that a cube's face
// would have in front of the cell, and of the shade in the cell's own layer.
#ifndef NOOK_MESH_SHAPES_H
#define NOOK_MESH_SHAPES_H

#include "../block/fluid.h"
#include "color.h"
#include "shade.h"

// A picked quad is its use, and a word for its cell. That has the position as in nook_shape_quad,
// and then bit `side ^ 2` for each side that no light comes from. A fluid needs only the top's bit,
// which is the first, and has its corners' heights in place of the others.
enum { NOOK_PICK_CLOSED = 15, NOOK_PICK_HEIGHTS = 16 };

// Picking works in the caller's axes, as the table's shapes do. Cells are packed as listed quads
// are.
static inline void unpack_cell(uint32_t listed, int cell[3]) {
    for (int axis = 0; axis < 3; axis++) cell[axis] = (int)(listed >> 6 * axis & 31);
}

// The table's entry for any cell of the chunk or its halo.
NOOK_INLINE uint32_t entry_at(const nook_mesh_job *job, const id_finder *finder,
                              const int cell[3]) {
    const nook_block_table *table = job->options.blocks;
    const nook_layout *layout = &job->layout;
    const int ours[3] = {cell[layout->axis[0]], cell[layout->axis[1]], cell[layout->axis[2]]};
    const int part = NOOK_NEIGHBOUR(side_of_cell(ours[0], layout->size[0]),
                                    side_of_cell(ours[1], layout->size[1]),
                                    side_of_cell(ours[2], layout->size[2]));
    if (part == NOOK_CENTRE)
        return entry_of(table, near_id_at(job, finder, ours[0], ours[1], ours[2]));
    if ((layout->solid | layout->unknown) >> part & 1) return table->count;
    const nook_packed_ids *ids = layout->packed ? layout->packed->ids[part] : NULL;
    return entry_of(table, ids ? packed_id(ids, ours[0] & 31, ours[1] & 31, ours[2] & 31)
                               : nook_layout_id(layout, ours));
}

NOOK_INLINE uint32_t entry_towards(const nook_mesh_job *job, const id_finder *finder,
                                   const int cell[3], int side) {
    const int step = side & 1 ? -1 : 1;
    return entry_at(job, finder,
                    (int[]){cell[0] + (side / 2 == 0) * step, cell[1] + (side / 2 == 1) * step,
                            cell[2] + (side / 2 == 2) * step});
}

// Fills `outlines[side]` for the cells being picked, and adds that side's bit to their `words`.
NOOK_KERNEL void find_outlines(nook_mesh_job *job, const id_finder *finder, int side,
                               size_t count) {
    shape_scratch *scratch = shape_scratch_of(job);
    const uint16_t *shows = job->options.blocks->shows[side];
    const int shift = 6 * (side / 2);
    uint32_t last = 0, *outlines = scratch->picking.outlines[side];
    for (int axis = 0; axis < 3; axis++)
        if (job->layout.axis[axis] == side / 2 && !(side & 1))
            last = (uint32_t)job->layout.size[axis] - 1;
    // A cell whose neighbour is in the halo first looks at itself, and is then put right.
    bit_queue on_side = {scratch->picking.on_side, 0};
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec cells = vec_load(scratch->picking.cells + i),
                  next = vec_add(cells, vec_splat((side & 1 ? ~0u : 1) << shift));
        const vec_condition is_last = vec_equal(vec_field(cells, shift, 5), vec_splat(last));
        vec_store(scratch->picking.neighbours + i, vec_select(is_last, cells, next));
        queue_rows(&on_side, (int)i, vec_select(is_last, vec_splat(1), vec_zero()));
    }
    const id_lookup lookup =
        find_values(job, shows, scratch->picking.neighbours, count, &scratch->picking.lookup);
    for (size_t i = 0; i < count; i += NOOK_LANES) vec_store(outlines + i, load_values(&lookup, i));
    for (size_t i = 0; i < on_side.count; i++) {
        int cell[3];
        unpack_cell(scratch->picking.cells[on_side.rows[i]], cell);
        outlines[on_side.rows[i]] = shows[entry_towards(job, finder, cell, side)];
    }
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec found = vec_load(outlines + i),
                  dark = vec_and(found, vec_splat(NOOK_SHOWS_NO_LIGHT));
        vec_store(outlines + i, vec_xor(found, dark));
        vec_store(scratch->picking.words + i,
                  vec_or(vec_load(scratch->picking.words + i), vec_shl(dark, side ^ 2)));
    }
}

// A block in a group may see more of its neighbours. Returns the sides that it connects on.
NOOK_KERNEL uint32_t meet_neighbours(nook_mesh_job *job, const id_finder *finder,
                                     const nook_block_shape *own, size_t i) {
    shape_scratch *scratch = shape_scratch_of(job);
    uint32_t arms = 0;
    int cell[3];
    unpack_cell(scratch->picking.cells[i], cell);
    NOOK_UNROLL
    for (int side = 0; side < NOOK_FACE_COUNT; side++) {
        const nook_block_shape *other =
            &job->options.blocks->shapes[entry_towards(job, finder, cell, side)];
        const int relation = same_group(own->connect_group, other->connect_group) |
                             same_group(own->hide_group, other->hide_group) << 1;
        scratch->picking.outlines[side][i] = other->outlines[relation][side ^ 1];
        arms |= (uint32_t)connects(own, other, side) << side;
    }
    return arms;
}

// Where a list's next quads go. Once it is past its room, they are only counted.
static inline size_t end_of(const nook_mesh_job *job, pick_list list) {
    return list.count < job->pick_room ? list.count : job->pick_room;
}

NOOK_KERNEL pick_list pick_fluid(const nook_mesh_job *job, const id_finder *finder,
                                 const nook_block_shape *own, size_t i, pick_list list) {
    const shape_scratch *scratch = shape_scratch_of(job);
    const nook_block_table *table = job->options.blocks;
    const uint32_t top = 1 << NOOK_FACE_POS_Y;
    uint32_t joined = 0, covered = 0, columns[3][3], heights[2][2];
    int cell[3];
    unpack_cell(scratch->picking.cells[i], cell);
    NOOK_UNROLL
    for (int side = 0; side < NOOK_FACE_COUNT; side++) {
        const nook_block_shape *other = &table->shapes[entry_towards(job, finder, cell, side)];
        joined |= (uint32_t)(other->fluid_group == own->fluid_group) << side;
        covered |= (uint32_t)(other->outlines[0][side ^ 1] == NOOK_WHOLE_SIDE ||
                              (own->first_set && own->outlines[0][side] == NOOK_WHOLE_SIDE))
                   << side;
    }
    if ((joined | (covered & ~top)) == NOOK_ALL_SIDES) return list;
    for (int k = 0; k < 9; k++) {
        const int at[3] = {cell[0] + k / 3 - 1, cell[1], cell[2] + k % 3 - 1};
        const nook_block_shape *shape = &table->shapes[entry_at(job, finder, at)];
        columns[k / 3][k % 3] = fluid_column(
            shape,
            is_flowing(shape) ? &table->shapes[entry_towards(job, finder, at, NOOK_FACE_POS_Y)]
                              : shape,
            own->fluid_group);
    }
    corner_heights(columns, heights);
    if (heights[0][0] + heights[0][1] + heights[1][0] + heights[1][1] < 4 * 16) covered &= ~top;

    const uint32_t *uses = (const uint32_t *)table->uses.items + own->first_fluid_use;
    const nook_template *templates = table->templates.items;
    for (uint32_t sides = NOOK_ALL_SIDES & ~(joined | covered); sides; sides &= sides - 1) {
        const uint32_t use = uses[lowest_bit(sides)];
        uint32_t word = scratch->picking.words[i] & low_bits(NOOK_PICK_HEIGHTS);
        for (int k = 0; k < 4; k++) {
            const float *corner = templates[use >> NOOK_USE_TEMPLATE].corners[k];
            word |= (heights[corner[0] > 0][corner[2] > 0] - 1) << (NOOK_PICK_HEIGHTS + 4 * k);
        }
        list.uses[end_of(job, list)] = use;
        list.cells[end_of(job, list)] = word;
        list.count++;
    }
    return list;
}

// Appends the quads that the cells being picked show.
NOOK_KERNEL pick_list list_shown(const nook_mesh_job *job, size_t count, pick_list list) {
    enum { USUAL = 8 }; // So many are written whether they show or not, which saves a branch.
    const shape_scratch *scratch = shape_scratch_of(job);
    const uint32_t *const all_uses = job->options.blocks->uses.items;
    for (size_t i = 0; i < count; i++) {
        uint32_t *const uses = list.uses + end_of(job, list), *const words =
                                                                  list.cells + end_of(job, list);
        const nook_quad_set *set = scratch->picking.sets[i];
        const uint32_t *given = all_uses + set->first_use, word = scratch->picking.words[i];
        uint64_t left = scratch->picking.shown[i];
        size_t added = 0;
        for (int k = 0; k < USUAL; k += NOOK_LANES) vec_store(words + k, vec_splat(word));
        NOOK_UNROLL
        for (int k = 0; k < USUAL; k++) {
            uses[k] =
                given[lowest_bit(left | UINT64_C(1) << 63)]; // The table has spare uses at its end.
            added += left != 0;
            left &= left - 1;
        }
        for (int k = 64; left || k < set->count; left &= left - 1) {
            uses[added] = given[left ? lowest_bit(left) : k++];
            words[added++] = word;
        }
        list.count += added;
    }
    return list;
}

// Appends the quads of the first `count` of `picking.cells`.
NOOK_KERNEL pick_list pick_cells(nook_mesh_job *job, size_t count, pick_list list) {
    shape_scratch *scratch = shape_scratch_of(job);
    const nook_block_table *table = job->options.blocks;
    const id_finder finder = id_finder_of(job);
    vec_store(scratch->picking.cells + count, vec_splat(scratch->picking.cells[0]));
    const id_lookup ids =
        find_values(job, NULL, scratch->picking.cells, count, &scratch->picking.lookup);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec cells = vec_load(scratch->picking.cells + i);
        vec_store(scratch->picking.ids + i, load_values(&ids, i));
        vec_store(scratch->picking.words + i,
                  vec_or3(vec_field(cells, 0, 5), vec_shl(vec_field(cells, 6, 5), 5),
                          vec_shl(vec_field(cells, 12, 5), 10)));
    }
    for (int side = 0; side < NOOK_FACE_COUNT; side++) find_outlines(job, &finder, side, count);

    const uint16_t *const covered = table->covered.items;
    const size_t outline_count = table->outline_count;
    for (size_t i = 0; i < count; i++) {
        const nook_block_shape *own = &table->shapes[scratch->picking.ids[i]];
        if (is_flowing(own)) list = pick_fluid(job, &finder, own, i, list);
        const bool in_group =
            own->first_set && (own->connect_group | own->hide_group | own->arm_sides);
        const nook_quad_set *set =
            quad_set_of(table, own, in_group ? meet_neighbours(job, &finder, own, i) : 0);
        uint64_t shown = set->count < 64 ? (UINT64_C(1) << set->count) - 1 : UINT64_MAX;
        NOOK_UNROLL
        for (int side = 0; side < NOOK_FACE_COUNT; side++)
            shown ^=
                (uint64_t)
                    covered[outline_count * set->sides[side] + scratch->picking.outlines[side][i]]
                << set->starts[side];
        scratch->picking.sets[i] = set;
        scratch->picking.shown[i] = shown;
    }
    return list_shown(job, count, list);
}

// `number` is 0 or 1.
static inline pick_list empty_pick_list(const nook_mesh_job *job, size_t number) {
    const size_t size = job->pick_room + NOOK_PICK_SLACK;
    return (pick_list){job->pick_memory + 2 * number * size,
                       job->pick_memory + (2 * number + 1) * size, 0};
}

// Appends the rows that have cells left. Returns the new length of the queue.
NOOK_INLINE size_t queue_shape_rows(shape_scratch *scratch, size_t length, vec places, vec cells) {
    const uint32_t lanes = vec_nonzero_lanes(cells);
    vec_store_lanes(scratch->rows.places + length, places, lanes);
    vec_store_lanes(scratch->rows.cells + length, cells, lanes);
    return length + vec_count_lanes(lanes);
}

// Lists every quad that shows. The list's count may be past the job's room.
// Cells are taken in rounds, as list.h takes quads.
NOOK_KERNEL pick_list pick_shapes(nook_mesh_job *job) {
    const int *size = job->layout.size, *axis = job->layout.axis;
    shape_scratch *scratch = shape_scratch_of(job);
    const uint32_t *shapes = trait_words(job, NOOK_TRAIT_SHAPE);
    size_t length = 0, count = 0;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y += NOOK_LANES)
            length =
                queue_shape_rows(scratch, length,
                                 vec_or(vec_shl(vec_count_from(y), 6 * axis[1]),
                                        vec_splat((uint32_t)z << 6 * axis[2])),
                                 vec_first_lanes(vec_load(shapes + padded_row(z, y)), size[1] - y));
    pick_list list = empty_pick_list(job, 0);
    while (length) {
        size_t kept = 0;
        vec_store(scratch->rows.cells + length, vec_zero());
        for (size_t i = 0; i < length; i += NOOK_LANES) {
            const vec places = vec_load(scratch->rows.places + i),
                      cells = vec_load(scratch->rows.cells + i);
            const vec left = vec_and(cells, vec_sub(cells, vec_splat(1)));
            const uint32_t lanes = vec_nonzero_lanes(cells);
            vec_store_lanes(
                scratch->picking.cells + count,
                vec_or(places, vec_shl(vec_highest_bit(vec_xor(cells, left)), 6 * axis[0])), lanes);
            count += vec_count_lanes(lanes);
            kept = queue_shape_rows(scratch, kept, places, left);
            // Cut at the same cells at any vector width, so that the order is the same.
            if (count < NOOK_BATCH_QUADS || (i + NOOK_LANES) % NOOK_MAX_LANES) continue;
            list = pick_cells(job, count, list);
            count = 0;
        }
        length = kept;
        if (count && (!length || count >= NOOK_BATCH_QUADS)) {
            list = pick_cells(job, count, list);
            count = 0;
        }
    }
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

NOOK_INLINE vec blend_light(corner_values light, size_t i, bool swapped, const vec weights[4]) {
    const vec corners[4] = {vec_load(light[0] + i), vec_load(light[our_corner(swapped, 1)] + i),
                            vec_load(light[our_corner(swapped, 2)] + i), vec_load(light[3] + i)};
    return blend_corners(corners, weights);
}

// Writes a vector of quads from number `i` of a batch whose cells are shaded, and with two pairs of
// light their lamps.
NOOK_INLINE void write_shapes(nook_mesh_job *job, const face_pass *pass, size_t i, bool both_layers,
                              int pairs, void *to, void *lamps_to) {
    shape_scratch *scratch = shape_scratch_of(job);
    vec ao[4], points[4], shade[4], light[4], lamps[4];
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int ours = our_corner(pass->swapped, corner);
        ao[corner] = vec_load(mesh_scratch_of(job)->shades.ao[ours] + i);
        if (both_layers)
            ao[corner] = vec_or(ao[corner], vec_shl(vec_load(scratch->batch.own_ao[ours] + i), 16));
    }
    const vec uses = vec_load(scratch->batch.uses + i), cells = vec_load(scratch->batch.cells + i),
              whole = vec_splat(256);
    const vec own_lamp =
        pairs == 2 ? vec_load(scratch->batch.lamps + i) : vec_field(uses, NOOK_USE_EMISSION, 4);
    const vec_condition closed =
        vec_either(has_bit(uses, NOOK_USE_ENCLOSED),
                   has_bit(cells, NOOK_PICK_CLOSED + (callers_face(&job->layout, pass->face) ^ 2)));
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
        vec blended[2] = {vec_zero(), vec_zero()};
        NOOK_UNROLL
        for (int pair = 0; pair < 2; pair++) {
            if (pair >= pairs) continue;
            vec here = blend_light(light_scratch_of(job)->corners[pair], i, pass->swapped, weights);
            if (both_layers)
                here = blend_layers(
                    here, blend_light(scratch->batch.own_light[pair], i, pass->swapped, weights),
                    depth);
            blended[pair] = at_least_lamp(here, pair, own_lamp);
        }
        lamps[k] = pairs == 2 ? as_lamp_light(blended[0], blended[1]) : vec_zero();
        light[k] = join_light(pairs == 2 ? as_white(blended[0], blended[1]) : blended[0]);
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
    if (pairs == 2) vec_interleave4(lamps_to, lamps[0], lamps[1], lamps[2], lamps[3]);
}

// Writes the batch from the mesh's quad number `first`. `pairs` is a constant on a fast path.
NOOK_INLINE void write_shape_batch(nook_mesh_job *job, const face_pass *pass, size_t count,
                                   bool both_layers, int pairs, size_t first) {
    const size_t whole = count / NOOK_LANES * NOOK_LANES;
    nook_shape_quad *to = (nook_shape_quad *)job->shapes.data + first;
    nook_lamp_light *lamps = pairs == 2 ? job->shape_lamps + 4 * first : NULL;
    vec last[2][4];
    for (size_t i = 0; i < count; i += NOOK_LANES)
        write_shapes(job, pass, i, both_layers, pairs, i < whole ? (void *)(to + i) : last[0],
                     i < whole && lamps ? (void *)(lamps + 4 * i) : last[1]);
    memcpy(to + whole, last[0], (count - whole) * sizeof *to);
    if (lamps) memcpy(lamps + 4 * whole, last[1], (count - whole) * 4 * sizeof *lamps);
}

// A use has no room for a lamp's colour, so the few that shine look it up.
NOOK_KERNEL void find_shape_lamps(nook_mesh_job *job, size_t count) {
    shape_scratch *scratch = shape_scratch_of(job);
    const nook_block_table *table = job->options.blocks;
    const id_finder finder = id_finder_of(job);
    for (size_t first = 0; first < count; first += NOOK_LANES) {
        const vec levels = vec_field(vec_load(scratch->batch.uses + first), NOOK_USE_EMISSION, 4);
        vec_store(scratch->batch.lamps + first, levels);
        for (uint32_t lanes = vec_nonzero_lanes(levels); lanes; lanes &= lanes - 1) {
            const size_t i = first + (size_t)lowest_bit(lanes);
            int cell[3];
            unpack_cell(scratch->batch.faces[i], cell);
            const uint32_t entry = entry_at(job, &finder, cell);
            const bool in_fluid =
                table->blocks[entry].fluid && !(scratch->batch.uses[i] >> NOOK_USE_FLUID & 1);
            scratch->batch.lamps[i] =
                in_fluid ? lamp_of(&table->blocks[entry]) : table->lamp[entry];
        }
    }
}

// Shades and writes the batch. `cubes` has only the cells that cast AO on faces of every direction.
// Those alone darken a thick shape from its own layer, or a floor of slabs would darken itself.
NOOK_KERNEL void shade_shapes(nook_mesh_job *job, const face_pass *front, const halo_plane *cubes,
                              int source, size_t count, size_t first) {
    shape_scratch *scratch = shape_scratch_of(job);
    const uint32_t *faces = scratch->batch.faces;
    const int pairs = light_pairs(job);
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
    if (job->needs & NOOK_NEED_COLORS) copy_colors(job, faces, count, job->shape_colors + first);
    if (pairs == 2) find_shape_lamps(job, count);
    find_corner_ao(job, front, faces, count, mesh_scratch_of(job)->shades.ao);
    if (pairs) find_corner_light(job, front, faces, count, light_scratch_of(job)->corners);
    if (source != NOOK_FROM_FRONT) {
        face_pass own = *front;
        own.own_layer = true;
        if (source == NOOK_FROM_BOTH_THICK) {
            own.casts_ao = cubes;
            own.halo3 = NULL;
        }
        find_corner_ao(job, &own, faces, count, scratch->batch.own_ao);
        if (pairs) find_corner_light(job, &own, faces, count, scratch->batch.own_light);
    }
    if (pairs != 1)
        write_shape_batch(job, front, count, source != NOOK_FROM_FRONT, pairs, first);
    else if (source == NOOK_FROM_FRONT)
        write_shape_batch(job, front, count, false, 1, first);
    else
        write_shape_batch(job, front, count, true, 1, first);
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
                shade_shapes(job, pass, cubes, kind % NOOK_SOURCE_COUNT, batch.count, *place);
            *place += (uint32_t)batch.count;
        }
    }
}

#endif
