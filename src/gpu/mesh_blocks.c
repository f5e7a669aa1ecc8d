// What the GPU mesher knows of blocks: the table that mesh_cells.glsl reads, and how many faces a
// chunk can have. That is counted on the CPU so that buffers can grow without waiting for the GPU.
#include <string.h>

#include "../block/table.h"
#include "mesher.h"

// A cube's face is hidden by an opaque cube, or by one of its own kind from FIRST_GROUP on.
enum { NO_CUBE, OPAQUE_CUBE, LOOSE_CUBE, FIRST_GROUP, UNSEEN = UINT8_MAX };

// Where the shaders would get a block wrong: a shape has quads, and a thick one also shades the
// cubes beside it by rules of its own.
enum { NOWHERE, IN_CHUNK, NEAR_CHUNK };

static uint8_t refusal_of(const nook_block_table *table, uint32_t id) {
    const nook_traits traits = traits_of_id(table, id);
    return has_trait(traits, NOOK_TRAIT_THICK)   ? NEAR_CHUNK
           : has_trait(traits, NOOK_TRAIT_SHAPE) ? IN_CHUNK
                                                 : NOWHERE;
}

// A block that stands in a fluid has that fluid's cube, if it is a source.
static nook_block_entry gpu_entry_of(const nook_block_table *table, uint32_t id) {
    const nook_block block = nook_block_table_get(table, id);
    const nook_block body = block.fluid ? nook_block_table_get(table, block.fluid) : block;
    const nook_traits traits = traits_of_id(table, id);
    nook_block_entry entry = {
        .traits = (uint32_t)(traits & NOOK_CUBE_TRAITS ? body.layer : NOOK_LAYER_COUNT) |
                  (uint32_t)(block.casts_ao == NOOK_YES) << 2 |
                  (uint32_t)(body.receives_ao == NOOK_NO) << 3 |
                  (uint32_t)(block.hiding_sides & NOOK_ALL_SIDES) << 4 |
                  (uint32_t)(block.light_stopping_sides & NOOK_ALL_SIDES) << 10 |
                  (uint32_t)(has_trait(traits, NOOK_TRAIT_GROUPED) ? body.hide_group : 0) << 16,
        .emission = body.emission};
    memcpy(entry.textures, body.textures, sizeof entry.textures);
    return entry;
}

// A group that does not fit a byte counts as none, which can only raise the bound.
static uint8_t kind_of(nook_block_entry entry) {
    const uint32_t layer = entry.traits & 3, grouped = LOOSE_CUBE + (entry.traits >> 16);
    if (layer == NOOK_LAYER_COUNT) return NO_CUBE;
    return (uint8_t)(layer == NOOK_LAYER_OPAQUE ? OPAQUE_CUBE
                     : grouped < UNSEEN         ? grouped
                                                : LOOSE_CUBE);
}

nook_status nook_gpu_create_blocks(nook_gpu_mesher *mesher, const nook_block_table *table) {
    nook_gpu_blocks *blocks = &mesher->blocks;
    blocks->from_options = table != NULL;
    mesher->control->block_count = table ? NOOK_MAX_BLOCKS : 0;
    for (uint32_t id = 0; table && id < NOOK_MAX_BLOCKS; id++) {
        blocks->entries[id] = gpu_entry_of(table, id);
        blocks->refusals[id] = refusal_of(table, id);
        blocks->has_shapes |= blocks->refusals[id] != NOWHERE;
    }
    return nook_gpu_size_buffer(mesher->gpu, sizeof blocks->entries, blocks->entries,
                                &mesher->buffers[NOOK_BLOCK_BUFFER]);
}

// Returns false if the id is known as another block. A table's address would not tell: a new table
// may be where a destroyed one was.
static bool learn(nook_gpu_blocks *blocks, const nook_block_table *table, uint16_t id) {
    const nook_block_entry entry = gpu_entry_of(table, id);
    blocks->refusals[id] = refusal_of(table, id);
    if (blocks->known[id]) return !memcmp(&entry, &blocks->entries[id], sizeof entry);
    blocks->entries[id] = entry;
    add_to_span(&blocks->unsent, id);
    return true;
}

static nook_status refuse_shapes(const nook_gpu_mesher *mesher) {
    const nook_brick *brick = &mesher->brick;
    const int halo = brick->halo, *sides = brick->sides;
    for (int z = halo - 1; z <= sides[2] - halo; z++)
        for (int y = halo - 1; y <= sides[1] - halo; y++)
            for (int x = halo - 1; x <= sides[0] - halo; x++) {
                const uint16_t id = brick->ids[brick_row(brick, y, z) + x];
                if (mesher->blocks.refusals[id] == NOWHERE) continue;
                const bool inside = x >= halo && y >= halo && z >= halo && x < sides[0] - halo &&
                                    y < sides[1] - halo && z < sides[2] - halo;
                if (inside ||
                    (mesher->blocks.refusals[id] == NEAR_CHUNK && mesher->shades_by_shape))
                    return nook_gpu_fail(mesher->gpu, NOOK_ERROR_NEEDS_CPU,
                                         "id %d %s the chunk is a shape, and the GPU meshes only "
                                         "cubes: use the CPU mesher",
                                         id, inside ? "in" : "beside");
            }
    return NOOK_OK;
}

nook_status nook_gpu_classify_brick(nook_gpu_mesher *mesher, const nook_block_table *table) {
    nook_gpu_blocks *blocks = &mesher->blocks;
    nook_brick *brick = &mesher->brick;
    const int count = brick_row(brick, 0, brick->sides[2]);
    uint32_t *block_count = &mesher->control->block_count;
    blocks->unsent = (index_span){0, 0};
    if (!blocks->from_options && !mesher->map.taken) {
        memset(blocks->known, 0, sizeof blocks->known);
        *block_count = table ? NOOK_MAX_BLOCKS : 0;
    }
    if (!blocks->from_options && !table != !*block_count)
        return nook_gpu_fail(mesher->gpu, NOOK_ERROR_VALUE,
                             "views with and without a table of blocks cannot share a mesher");
    brick->plain = true;
    if (!*block_count) { // The fast path: with no table there is nothing to look up.
        for (int i = 0, end = mesher->grows ? count : 0; i < end; i++)
            brick->kinds[i] = brick->ids[i] ? OPAQUE_CUBE : NO_CUBE;
        return NOOK_OK;
    }
    if (blocks->from_options && !mesher->grows && !blocks->has_shapes) return NOOK_OK;

    memset(blocks->kinds, UNSEEN, sizeof blocks->kinds);
    bool any_shape = false;
    for (int i = 0; i < count; i++) {
        const uint16_t id = brick->ids[i];
        if (blocks->kinds[id] == UNSEEN) {
            if (!blocks->from_options && !learn(blocks, table, id))
                return nook_gpu_fail(
                    mesher->gpu, NOOK_ERROR_VALUE,
                    "id %d is another block in the table of the chunks already uploaded", id);
            blocks->kinds[id] = kind_of(blocks->entries[id]);
            brick->plain &= blocks->kinds[id] <= OPAQUE_CUBE;
            any_shape |= blocks->refusals[id] != NOWHERE;
        }
        brick->kinds[i] = blocks->kinds[id];
    }
    return any_shape ? refuse_shapes(mesher) : NOOK_OK;
}

nook_status nook_gpu_send_blocks(nook_gpu_mesher *mesher) {
    nook_gpu_blocks *blocks = &mesher->blocks;
    const index_span ids = blocks->unsent;
    const size_t each = sizeof *blocks->entries;
    if (ids.begin == ids.end) return NOOK_OK;
    nook_gpu_write_buffer(mesher->gpu, mesher->buffers[NOOK_BLOCK_BUFFER], (size_t)ids.begin * each,
                          (size_t)(ids.end - ids.begin) * each, &blocks->entries[ids.begin]);
    const nook_status status = nook_gpu_check(mesher->gpu);
    for (int id = ids.begin; id < ids.end && status == NOOK_OK; id++)
        blocks->known[id] |= blocks->kinds[id] != UNSEEN;
    return status;
}

static inline uint8_t shows(uint8_t own, uint8_t front) {
    return (own != NO_CUBE) & (front != OPAQUE_CUBE) & ((own != front) | (own < FIRST_GROUP));
}

static inline uint8_t faces_at(const uint8_t *at, int up, int on, bool plain) {
    if (plain) return (uint8_t)(-*at & (6 - at[-1] - at[1] - at[-up] - at[up] - at[-on] - at[on]));
    return (uint8_t)(shows(*at, at[-1]) + shows(*at, at[1]) + shows(*at, at[-up]) +
                     shows(*at, at[up]) + shows(*at, at[-on]) + shows(*at, at[on]));
}

static inline uint32_t count_faces(const nook_brick *brick, bool plain) {
    const int halo = brick->halo, up = brick_row(brick, 1, 0), on = brick_row(brick, 0, 1);
    uint32_t faces = 0;
    for (int z = halo; z < brick->sides[2] - halo; z++) {
        // Whole rows of bytes vectorise well. A column has at most 6 * 32 faces.
        uint8_t columns[NOOK_CHUNK_SIZE] = {0};
        for (int y = halo; y < brick->sides[1] - halo; y++) {
            const uint8_t *row = brick->kinds + brick_row(brick, y, z) + halo;
            for (int x = 0; x < NOOK_CHUNK_SIZE; x++)
                columns[x] = (uint8_t)(columns[x] + faces_at(row + x, up, on, plain));
        }
        for (int x = 0; x < brick->sides[0] - 2 * halo; x++) faces += columns[x];
    }
    return faces;
}

uint32_t nook_brick_face_bound(const nook_brick *brick) {
    return brick->plain ? count_faces(brick, true) : count_faces(brick, false);
}
