// The chunk that a work group meshes: its cells in the textures, and as bits in shared memory.
#ifndef NOOK_MESH_CELLS_GLSL
#define NOOK_MESH_CELLS_GLSL

#include "mesh_control.glsl"

struct chunk_slot {
    ivec3 origin;
    uint size;           // A byte an axis. 0 if the slot is free.
    uvec2 brick;         // The texel of cell (0,0,0): x and y in the halves of one word, then z.
    uint solid, unknown; // Masks of missing neighbours, by NOOK_NEIGHBOUR(). Their ids are 0.
};

// `traits` is, low to high, `layer:2 casts_ao:1 ignores_ao:1 hiding_sides:6 stopping_sides:6
// group:16`. A block that is no cube has layer 3. Blocks of one group, other than 0, hide each
// other's faces, so each translucent block needs one.
struct block_entry {
    uint traits;
    uint textures[3]; // 16 bits for each face.
    uint emission;
};

layout(std430, binding = 1) restrict readonly buffer slot_buffer { chunk_slot slots[]; };
layout(std430, binding = 2) restrict readonly buffer block_buffer { block_entry blocks[]; };
layout(binding = 8) uniform usampler3D id_texture;

const uint OPAQUE_LAYER = 0u, NO_CUBE = 3u, CASTS_AO = 4u, IGNORES_AO = 8u;

uint layer_of(uint traits) { return traits & 3u; }
uint hiding_sides_of(uint traits) { return traits >> 4 & 63u; }
uint stopping_sides_of(uint traits) { return traits >> 10 & 63u; }
uint group_of(uint traits) { return traits >> 16; }

// The same in every thread.
ivec3 chunk_size, chunk_texel;
uint block_count;

uint id_at(ivec3 cell) { return texelFetch(id_texture, chunk_texel + cell, 0).r; }

uint traits_of(uint id) {
    if (block_count == 0u) return id == 0u ? NO_CUBE : OPAQUE_LAYER | CASTS_AO;
    return blocks[min(id, block_count - 1u)].traits;
}

uint emission_of(uint id) {
    if (NOOK_LIGHTING == NOOK_LIGHTING_NONE || block_count == 0u) return 0u;
    return blocks[min(id, block_count - 1u)].emission;
}

uint texture_of(uint id, int face) {
    if (block_count == 0u) return id;
    return blocks[min(id, block_count - 1u)].textures[face >> 1] >> 16 * (face & 1) & 0xffffu;
}

// A cell's kind takes two bits. It settles nearly every face with no look at an id.
const uint EMPTY = 0u, OPAQUE = 1u, GROUPED_CUBE = 2u, OTHER = 3u;

uint kind_of(uint traits) {
    if (layer_of(traits) == OPAQUE_LAYER) return OPAQUE;
    if (layer_of(traits) != NO_CUBE && group_of(traits) != 0u) return GROUPED_CUBE;
    return traits == NO_CUBE ? EMPTY : OTHER;
}

// Three bit planes, x fastest, with no padding. Two hold the kinds of the chunk and one cell of
// halo. The third says which cells cast AO, and covers the whole halo.
const int SIDE = 32 + 2 * HALO, KIND_CELLS = 34 * 34 * 34;
const int CELL_WORDS = (2 * KIND_CELLS + SIDE * SIDE * SIDE) / 32 + 2;
shared uint cell_bits[CELL_WORDS];
shared uint kinds_present; // A mask.
shared uint lowest_group, highest_group; // Of the GROUPED_CUBE cells.

int kind_place(ivec3 cell) { return cell.x + 1 + 34 * (cell.y + 1 + 34 * (cell.z + 1)); }

int casting_place(ivec3 cell) {
    return 2 * KIND_CELLS + cell.x + HALO + SIDE * (cell.y + HALO + SIDE * (cell.z + HALO));
}

uint low_bits(int count) { return count < 32 ? (1u << count) - 1u : ~0u; }

uint read_bit(int place) { return cell_bits[place >> 5] >> (place & 31) & 1u; }

// Shifting by 32 is undefined, so these two do it in two steps.
uint read_bits(int place) {
    int word = place >> 5, shift = place & 31;
    return cell_bits[word] >> shift | cell_bits[word + 1] << 1 << 31 - shift;
}

void add_bits(int place, uint bits) {
    int word = place >> 5, shift = place & 31;
    uvec2 halves = uvec2(bits << shift, bits >> 1 >> 31 - shift);
    if (halves.x != 0u) atomicOr(cell_bits[word], halves.x);
    if (halves.y != 0u) atomicOr(cell_bits[word + 1], halves.y);
}

// The low and high bits of the kinds of 32 cells along x.
uvec2 kinds_from(ivec3 cell) {
    return uvec2(read_bits(kind_place(cell)), read_bits(kind_place(cell) + KIND_CELLS));
}

uint kind_at(ivec3 cell) {
    return read_bit(kind_place(cell)) | read_bit(kind_place(cell) + KIND_CELLS) << 1;
}

// The kinds and groups in one thread's cells, gathered first so that it needs few atomics.
struct cell_summary {
    uint kinds, lowest_group, highest_group;
};

// The three planes' bits for `count` cells along x.
uvec3 classify(ivec3 first, int count, inout cell_summary summary) {
    uvec3 bits = uvec3(0);
    for (int i = 0; i < count; i++) {
        uint traits = traits_of(id_at(first + ivec3(i, 0, 0))), kind = kind_of(traits);
        bits |= uvec3(kind & 1u, kind >> 1, uint((traits & CASTS_AO) != 0u)) << i;
        summary.kinds |= 1u << kind;
        if (kind != GROUPED_CUBE) continue;
        summary.lowest_group = min(summary.lowest_group, group_of(traits));
        summary.highest_group = max(summary.highest_group, group_of(traits));
    }
    return bits;
}

// Loads the part of a row that lies before the chunk (`side` 0), in it (1) or after it (2).
void load_span(chunk_slot slot, int side, ivec2 row, inout cell_summary summary) {
    ivec3 first = ivec3(side == 0 ? -HALO : side == 1 ? 0 : chunk_size.x, row);
    int count = side == 1 ? chunk_size.x : HALO;
    uvec3 bits = classify(first, count, summary);

    ivec2 row_side = 1 + ivec2(greaterThanEqual(row, chunk_size.yz)) - ivec2(row.x < 0, row.y < 0);
    uint neighbour = 1u << side + 3 * row_side.x + 9 * row_side.y;
    if (((slot.solid | slot.unknown) & neighbour) != 0u) bits.x = low_bits(count);
    if ((slot.solid & neighbour) != 0u) bits.z = low_bits(count);
    add_bits(casting_place(first), bits.z);

    if (any(lessThan(row, ivec2(-1))) || any(greaterThan(row, chunk_size.yz))) return;
    uvec2 kinds = side == 0 ? bits.xy >> HALO - 1 : side == 1 ? bits.xy : bits.xy & 1u;
    int place = kind_place(ivec3(max(first.x, -1), row));
    add_bits(place, kinds.x);
    add_bits(place + KIND_CELLS, kinds.y);
}

void load_chunk(chunk_slot slot) {
    chunk_size = ivec3(uvec3(slot.size) >> uvec3(0, 8, 16) & 255u);
    chunk_texel = ivec3(slot.brick.x & 0xffffu, slot.brick.x >> 16, slot.brick.y);
    block_count = control.block_count;
    for (int i = thread(); i < CELL_WORDS; i += THREADS) cell_bits[i] = 0u;
    if (thread() == 0) kinds_present = 0u, lowest_group = ~0u, highest_group = 0u;
    sync_threads();

    cell_summary summary = cell_summary(0u, ~0u, 0u);
    for (int i = thread(); i < SIDE * SIDE && slot.size != 0u; i += THREADS) {
        ivec2 row = ivec2(i % SIDE, i / SIDE) - HALO;
        if (any(greaterThanEqual(row, chunk_size.yz + HALO))) continue;
        for (int side = 0; side < 3; side++) load_span(slot, side, row, summary);
    }
    atomicOr(kinds_present, summary.kinds);
    if (summary.highest_group != 0u) {
        atomicMin(lowest_group, summary.lowest_group);
        atomicMax(highest_group, summary.highest_group);
    }
    sync_threads();
}

#endif
