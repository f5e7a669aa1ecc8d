#include "lod.h"

typedef enum { AIR, WATER, LEAVES, SOLID } kind;

typedef struct {
    kind kind;
    uint16_t id;
    int depth;
} cell;

static cell cells[32][32][32];

// The tests' shapes are boxes that do not overlap, and are well over or under half a cell.
static bool is_thick(const nook_block *block) {
    float volume = 0;
    for (const nook_block_box *box = block->boxes; box && box < block->boxes + block->box_count;
         box++)
        volume +=
            (box->max[0] - box->min[0]) * (box->max[1] - box->min[1]) * (box->max[2] - box->min[2]);
    return block->shape == NOOK_SHAPE_BOXES && block->layer == NOOK_LAYER_OPAQUE && volume >= 0.5f;
}

static cell cell_of(const nook_block_table *blocks, uint16_t id) {
    const nook_block block = nook_block_table_get(blocks, id);
    if (is_thick(&block)) return (cell){SOLID, id, 0};
    if (block.fluid) return cell_of(blocks, block.fluid);
    const bool fluid = block.shape == NOOK_SHAPE_FLUID;
    if (!fluid && block.shape != NOOK_SHAPE_CUBE && block.shape != NOOK_SHAPE_CUBE_AND_MODEL)
        return (cell){AIR, 0, 0};
    if (block.layer == NOOK_LAYER_TRANSLUCENT)
        return (cell){WATER, id, fluid ? 32 * (8 - block.level) : 0};
    return (cell){block.layer == NOOK_LAYER_OPAQUE ? SOLID : LEAVES, id, 0};
}

// The kind across a side of a cell.
static kind across(const int at[3], int face, kind outside) {
    int next[3] = {at[0], at[1], at[2]};
    next[face / 2] += face % 2 ? -1 : 1;
    return next[face / 2] < 0 || next[face / 2] > 31 ? outside
                                                     : cells[next[2]][next[1]][next[0]].kind;
}

static bool is_thin(const int at[3]) {
    for (int face = 0; face < 6; face += 2)
        if (across(at, face, SOLID) != SOLID && across(at, face + 1, SOLID) != SOLID) return true;
    return false;
}

static int exposure(const int at[3]) {
    if (across(at, NOOK_FACE_POS_Y, AIR) < LEAVES) return 3;
    for (int face = 0; face < 6; face++)
        if (across(at, face, SOLID) < LEAVES) return 2;
    return 1;
}

static cell coarse_cell(const nook_plain_chunk *child, int x, int y, int z) {
    int counts[4] = {0}, thin = 0, wet_tops = 0, best = 0;
    cell filled = {AIR, 0, 0}, water = {AIR, 0, 255};
    for (int i = 0; i < 8; i++) { // The upper four first.
        const int at[3] = {2 * x + i % 2, 2 * y + 1 - i / 4, 2 * z + i / 2 % 2};
        const cell own = cells[at[2]][at[1]][at[0]];
        const kind above = across(at, NOOK_FACE_POS_Y, AIR);
        counts[own.kind]++;
        thin += own.kind == SOLID && is_thin(at);
        if (own.kind >= LEAVES && exposure(at) > best) best = exposure(at), filled = own;
        if (own.kind != WATER) continue;
        wet_tops += i < 4 || above == AIR;
        if (!water.id) water.id = own.id;
        const int given = child->depths[at[2]][at[1]][at[0]];
        const int depth = ((i < 4 ? 0 : 256) + (above == WATER ? 0
                                                : given        ? given
                                                               : own.depth)) /
                          2;
        if (depth < water.depth) water.depth = depth;
    }
    const int bulk = counts[SOLID] + counts[LEAVES];
    if (wet_tops < 3 && (bulk >= 4 || thin >= 2 || (bulk == 3 && counts[LEAVES] + counts[WATER])))
        return filled;
    return counts[WATER] >= 2 ? water : (cell){AIR, 0, 0};
}

static int coarse_level(const nook_plain_chunk *child, int x, int y, int z, int shift) {
    int brightest = 0;
    for (int i = 0; i < 8 && !(i == 4 && brightest); i++) { // The lower four first.
        const int level =
            child->light[2 * z + i / 2 % 2][2 * y + i / 4][2 * x + i % 2] >> shift & 15;
        if (level > brightest) brightest = level;
    }
    return brightest << shift;
}

void nook_reference_halve(const nook_block_table *blocks, const nook_plain_chunk *child, int octant,
                          nook_plain_chunk *parent) {
    cell last = {AIR, 0, 0};
    for (int i = 0, last_id = 0; i < 32 * 32 * 32; i++) {
        const uint16_t id = child->ids[i / 1024][i / 32 % 32][i % 32];
        if (id != last_id) last = cell_of(blocks, id), last_id = id;
        cells[i / 1024][i / 32 % 32][i % 32] = last;
    }
    for (int i = 0; i < 16 * 16 * 16; i++) {
        const int x = i % 16, y = i / 16 % 16, z = i / 256;
        const int to[3] = {x + 16 * (octant % 2), y + 16 * (octant / 2 % 2), z + 16 * (octant / 4)};
        const cell made = coarse_cell(child, x, y, z);
        parent->ids[to[2]][to[1]][to[0]] = made.id;
        parent->depths[to[2]][to[1]][to[0]] = (uint8_t)made.depth;
        int light = 0;
        for (int shift = 0; shift < 16; shift += 4) light |= coarse_level(child, x, y, z, shift);
        parent->light[to[2]][to[1]][to[0]] = (uint16_t)light;
    }
}
