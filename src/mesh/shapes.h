// Shapes: picks the quads of boxes, crosses, free-form blocks and flowing fluids, and shades them.
//
// The table has made each block's quads. Here a cell's neighbours decide which of them show. Those
// are sorted into batches that face one way, and each takes a blend of the shade that a cube's face
// would have in front of the cell, and of the shade in the cell's own layer.
#ifndef NOOK_MESH_SHAPES_H
#define NOOK_MESH_SHAPES_H

#include "classify.h"
#include "shade.h"

// The fields of a batch's `details`.
enum {
    NOOK_DETAIL_HEIGHTS = 0,   // Four nibbles, as in nook_shape_quad.
    NOOK_DETAIL_EMISSION = 16, // A nibble.
    NOOK_DETAIL_FLUID = 20,
    NOOK_DETAIL_IGNORES_AO = 21,
    NOOK_DETAIL_CLOSED =
        22 // One bit a side, from the quad's face: no light comes from that neighbour.
};

// What picking quads keeps at hand.
typedef struct {
    nook_mesh_job *job;
    const nook_block_table *table;
    shape_scratch *scratch;
    id_finder ids;
    int size[3];
    int steps[NOOK_FACE_COUNT][3]; // To the neighbour on each of the caller's sides, in our axes.
} picker;

NOOK_KERNEL const nook_block_shape *shape_in_halo(const nook_mesh_job *job, const int cell[3]) {
    const nook_block_table *table = job->options.blocks;
    const bool hides =
        (job->layout.solid | job->layout.unknown) >> nook_layout_part(&job->layout, cell) & 1;
    return &table->shapes[hides ? table->count
                                : entry_of(table, nook_layout_id(&job->layout, cell))];
}

NOOK_INLINE const nook_block_shape *shape_at(const picker *from, int x, int y, int z) {
    if ((unsigned)x >= (unsigned)from->size[0] || (unsigned)y >= (unsigned)from->size[1] ||
        (unsigned)z >= (unsigned)from->size[2])
        return shape_in_halo(from->job, (int[]){x, y, z});
    return &from->table->shapes[entry_of(from->table, near_id_at(from->job, &from->ids, x, y, z))];
}

NOOK_INLINE const nook_block_shape *shape_towards(const picker *from, const int cell[3], int side) {
    const int *step = from->steps[side];
    return shape_at(from, cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]);
}

NOOK_KERNEL shape_batch *open_batch(nook_mesh_job *job, uint32_t key) {
    shape_scratch *scratch = shape_scratch_of(job);
    shape_batch *batch = job->batch_count < job->batch_room ? &job->shape_batches[job->batch_count]
                                                            : &scratch->spill;
    job->batch_count++;
    batch->key = key;
    batch->count = 0;
    return scratch->open[key] = batch;
}

// A quad that is not `shown` is overwritten by the next, which saves a branch.
NOOK_INLINE void add_to_batch(const picker *from, const nook_shape_use *use, uint32_t place,
                              uint32_t details, bool shown) {
    shape_batch *batch = from->scratch->open[use->key];
    if (!batch || batch->count == NOOK_SHAPE_BATCH) batch = open_batch(from->job, use->key);
    const uint32_t count = batch->count;
    batch->places[count] = place | use->number << 15;
    batch->details[count] = details;
    batch->count = count + shown;
}

NOOK_INLINE uint32_t details_of(const nook_block_shape *own, bool fluid) {
    return (uint32_t)own->emission[fluid] << NOOK_DETAIL_EMISSION |
           (uint32_t)fluid << NOOK_DETAIL_FLUID |
           (uint32_t)own->ignores_ao[fluid] << NOOK_DETAIL_IGNORES_AO;
}

// Returns whether any quad shows.
NOOK_INLINE bool pick_quads(const picker *from, const int cell[3], uint32_t place,
                            const nook_block_shape *own) {
    uint16_t outlines[NOOK_FACE_COUNT];
    uint32_t arms = 0, closed = 0;
    for (uint32_t sides = own->read_sides; sides; sides &= sides - 1) {
        const int side = lowest_bit(sides);
        const nook_block_shape *other = shape_towards(from, cell, side);
        const int relation = same_group(own->connect_group, other->connect_group) |
                             same_group(own->hide_group, other->hide_group) << 1;
        outlines[side] = other->outlines[relation][side ^ 1];
        arms |= (uint32_t)connects(own, other, side) << side;
        closed |= (uint32_t)(other->stopping_sides >> (side ^ 1) & 1) << side;
    }
    const nook_block_table *table = from->table;
    const nook_shape_use *use = (const nook_shape_use *)table->uses.items + own->first_use +
                                (is_flowing(own) ? NOOK_FACE_COUNT : 0);
    const bool *covered = table->covered.items;
    const size_t outline_count = table->outline_count;
    const uint32_t details = details_of(own, false);
    bool any = false;
    for (const nook_shape_use *end = use + own->use_count; use < end; use++) {
        const bool shown =
            !covered[outline_count * use->outline + outlines[use->side]] & suits_arms(use, arms);
        add_to_batch(from, use, place, details | closed >> use->face << NOOK_DETAIL_CLOSED, shown);
        any |= shown;
    }
    return any;
}

// The heights of a flowing fluid's surface, in sixteenths, at the corners [x][z] of its cell.
// A corner depends only on the four columns around it, so the cells that share it agree.
NOOK_KERNEL void find_heights(const picker *from, const int cell[3], uint16_t group,
                              uint32_t heights[2][2]) {
    enum { COUNTED = 1 << 8, FULL = 1 << 16 };
    const int *east = from->steps[NOOK_FACE_POS_X], *south = from->steps[NOOK_FACE_POS_Z];
    uint32_t columns[3][3];
    for (int i = 0; i < 9; i++) {
        int at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = cell[axis] + (i / 3 - 1) * east[axis] + (i % 3 - 1) * south[axis];
        const nook_block_shape *shape = shape_at(from, at[0], at[1], at[2]);
        uint32_t column = shape->dams ? 0 : COUNTED;
        if (shape->fluid_group == group && shape->level) {
            const nook_block_shape *above = shape_towards(from, at, NOOK_FACE_POS_Y);
            const bool full = !is_flowing(shape) || (above->fluid_group == group && above->level);
            column = full ? FULL : COUNTED + 2u * shape->level;
        }
        columns[i / 3][i % 3] = column;
    }
    for (int x = 0; x < 2; x++)
        for (int z = 0; z < 2; z++) {
            const uint32_t sum =
                columns[x][z] + columns[x][z + 1] + columns[x + 1][z] + columns[x + 1][z + 1];
            const uint32_t count = sum / COUNTED;
            heights[x][z] = sum >= FULL ? 16 : (sum % COUNTED + count - 1) / count; // Rounded up.
        }
}

NOOK_KERNEL bool pick_fluid(const picker *from, const int cell[3], uint32_t place,
                            const nook_block_shape *own) {
    uint32_t joined = 0, covered = 0, closed = 0, heights[2][2];
    for (int side = 0; side < NOOK_FACE_COUNT; side++) {
        const nook_block_shape *other = shape_towards(from, cell, side);
        joined |= (uint32_t)(other->fluid_group == own->fluid_group) << side;
        covered |= (uint32_t)(other->outlines[0][side ^ 1] == NOOK_WHOLE_SIDE ||
                              (own->use_count && own->outlines[0][side] == NOOK_WHOLE_SIDE))
                   << side;
        closed |= (uint32_t)(other->stopping_sides >> (side ^ 1) & 1) << side;
    }
    const uint32_t top = 1 << NOOK_FACE_POS_Y;
    if ((joined | (covered & ~top)) == NOOK_ALL_SIDES) return false;
    find_heights(from, cell, own->fluid_group, heights);
    if (heights[0][0] + heights[0][1] + heights[1][0] + heights[1][1] < 4 * 16) covered &= ~top;

    const uint32_t shown = NOOK_ALL_SIDES & ~(joined | covered);
    for (uint32_t sides = shown; sides; sides &= sides - 1) {
        const nook_shape_use *use =
            (const nook_shape_use *)from->table->uses.items + own->first_use + lowest_bit(sides);
        const nook_template *side =
            (const nook_template *)from->table->templates.items + use->number;
        uint32_t details = details_of(own, true) | closed >> use->face << NOOK_DETAIL_CLOSED;
        for (int i = 0; i < 4; i++)
            details |= (heights[side->corners[i][0] > 0][side->corners[i][2] > 0] - 1) << 4 * i;
        add_to_batch(from, use, place, details, true);
    }
    return shown;
}

// Fills the job's batches. Returns the extent of the cells that have quads.
NOOK_KERNEL extent pick_shapes(nook_mesh_job *job) {
    const nook_layout *layout = &job->layout;
    shape_scratch *scratch = shape_scratch_of(job);
    picker from = {job,
                   job->options.blocks,
                   scratch,
                   id_finder_of(job),
                   {layout->size[0], layout->size[1], layout->size[2]},
                   {{0}}};
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        from.steps[callers_face(layout, face)][face / 2] = face & 1 ? -1 : 1;
    memset(scratch->open, 0, sizeof scratch->open);
    const int shifts[3] = {5 * layout->axis[0], 5 * layout->axis[1], 5 * layout->axis[2]};
    extent where = {{0}};
    for (bit_queue queue = queue_trait(job, NOOK_TRAIT_SHAPE, scratch->queue); queue.count;) {
        const size_t count = take_round(&queue, trait_words(job, NOOK_TRAIT_SHAPE), scratch->found);
        for (size_t i = 0; i < count; i++) {
            int cell[3];
            find_cell(scratch->found[i], cell);
            const nook_block_shape *own = shape_at(&from, cell[0], cell[1], cell[2]);
            const uint32_t place =
                (uint32_t)(cell[0] << shifts[0] | cell[1] << shifts[1] | cell[2] << shifts[2]);
            bool any = pick_quads(&from, cell, place, own);
            if (is_flowing(own)) any |= pick_fluid(&from, cell, place, own);
            for (int axis = 0; axis < 3; axis++) where.mask[axis] |= (uint32_t)any << cell[axis];
        }
    }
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

NOOK_INLINE vec_condition has_detail(vec details, int bit) {
    return vec_greater(vec_and(details, vec_splat(1u << bit)), vec_zero());
}

// Writes a vector of quads from number `i` of a batch whose cells are shaded.
NOOK_INLINE void write_shapes(nook_mesh_job *job, const face_pass *pass, const shape_batch *batch,
                              size_t i, bool both_layers, bool lit, void *to) {
    const shape_scratch *scratch = shape_scratch_of(job);
    vec ao[4], front_light[4], own_light[4], points[4], shade[4], light[4];
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int ours = our_corner(pass->swapped, corner);
        ao[corner] = vec_load(mesh_scratch_of(job)->shades.ao[ours] + i);
        if (both_layers)
            ao[corner] = vec_or(ao[corner], vec_shl(vec_load(scratch->own_ao[ours] + i), 16));
        front_light[corner] = lit ? vec_load(light_scratch_of(job)->corners[ours] + i) : vec_zero();
        own_light[corner] =
            lit && both_layers ? vec_load(scratch->own_light[ours] + i) : vec_zero();
    }
    const vec details = vec_load(batch->details + i), whole = vec_splat(256);
    vec_gather4(job->options.blocks->weights.items, scratch->first_weights + i, points);
    NOOK_UNROLL
    for (int k = 0; k < 4; k++) {
        const vec u = vec_field(points[k], 0, NOOK_WEIGHT_BITS),
                  v = vec_field(points[k], NOOK_WEIGHT_BITS, NOOK_WEIGHT_BITS);
        const vec uv = vec_shr(vec_add(vec_mul(u, v), vec_splat(128)), 8);
        const vec weights[4] = {vec_add(vec_sub(whole, vec_add(u, v)), uv), vec_sub(u, uv),
                                vec_sub(v, uv), uv};
        const vec depth = vec_select(has_detail(details, NOOK_DETAIL_CLOSED), whole,
                                     vec_shr(points[k], 2 * NOOK_WEIGHT_BITS));
        shade[k] = blend_corners(ao, weights);
        if (both_layers)
            shade[k] = blend_layers(vec_field(shade[k], 0, 8), vec_shr(shade[k], 16), depth);
        light[k] = lit ? blend_corners(front_light, weights) : vec_zero();
        if (lit && both_layers)
            light[k] = blend_layers(light[k], blend_corners(own_light, weights), depth);
        if (lit)
            light[k] = join_light(
                at_least_emission(light[k], vec_field(details, NOOK_DETAIL_EMISSION, 4)));
    }
    if (vec_nonzero_lanes(
            vec_and(details, vec_splat(1 << NOOK_DETAIL_FLUID | 1 << NOOK_DETAIL_IGNORES_AO))))
        for (int k = 0; k < 4; k++) {
            shade[k] =
                vec_select(has_detail(details, NOOK_DETAIL_IGNORES_AO), vec_zero(), shade[k]);
            // Divides by 17, to the nearest.
            const vec nibble = vec_shr(
                vec_mul(vec_add(shade[k], vec_splat(8)), vec_splat((1 << 16) / 17 + 1)), 16);
            shade[k] = vec_select(
                has_detail(details, NOOK_DETAIL_FLUID),
                vec_or(vec_shl(nibble, 4), vec_field(details, NOOK_DETAIL_HEIGHTS + 4 * k, 4)),
                shade[k]);
        }
    vec_interleave4(to, vec_load(batch->places + i), pack_bytes(shade),
                    vec_or(light[0], vec_shl(light[1], 16)),
                    vec_or(light[2], vec_shl(light[3], 16)));
}

NOOK_INLINE void write_shape_batch(nook_mesh_job *job, const face_pass *pass,
                                   const shape_batch *batch, bool both_layers, bool lit,
                                   nook_shape_quad *to) {
    const size_t count = batch->count, whole = count / NOOK_LANES * NOOK_LANES;
    vec last[4];
    for (size_t i = 0; i < count; i += NOOK_LANES)
        write_shapes(job, pass, batch, i, both_layers, lit, i < whole ? (void *)(to + i) : last);
    memcpy(to + whole, last, (count - whole) * sizeof *to);
}

// `cubes` has only the cells that cast AO on faces of every direction. Those alone darken a thick
// shape from its own layer, or a floor of slabs would darken itself.
NOOK_KERNEL void shade_shapes(nook_mesh_job *job, const face_pass *front, const halo_plane *cubes,
                              shape_batch *batch, nook_shape_quad *to) {
    shape_scratch *scratch = shape_scratch_of(job);
    const size_t count = batch->count;
    const uint32_t source = batch->key % NOOK_SOURCE_COUNT;
    const bool lit = job->options.lighting;
    // Lanes after the last quad look things up too, so they get copies of a real one.
    vec_store(batch->places + count, vec_splat(batch->places[0]));
    vec_store(batch->details + count, vec_zero());
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec place = vec_load(batch->places + i);
        vec_store(scratch->cells + i,
                  vec_or3(vec_field(place, 0, 5), vec_shl(vec_field(place, 5, 5), 6),
                          vec_shl(vec_field(place, 10, 5), 12)));
        vec_store(scratch->first_weights + i, vec_shl(vec_shr(place, 15), 2));
    }
    find_corner_ao(job, front, scratch->cells, count, mesh_scratch_of(job)->shades.ao);
    if (lit) find_corner_light(job, front, scratch->cells, count, light_scratch_of(job)->corners);
    if (source == NOOK_FROM_FRONT) {
        write_shape_batch(job, front, batch, false, lit, to);
        return;
    }
    face_pass own = *front;
    own.own_layer = true;
    if (source == NOOK_FROM_BOTH_THICK) {
        own.casts_ao = cubes;
        own.halo3 = NULL;
    }
    find_corner_ao(job, &own, scratch->cells, count, scratch->own_ao);
    if (lit) find_corner_light(job, &own, scratch->cells, count, scratch->own_light);
    write_shape_batch(job, front, batch, true, lit, to);
}

#endif
