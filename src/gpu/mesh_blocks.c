// What the GPU mesher knows of blocks: the table that mesh_cells.glsl reads, and how many faces a
// chunk can have. That is counted on the CPU so that buffers can grow without waiting for the GPU.
#include <string.h>

#include "mesher.h"

// A cube's face is hidden by an opaque cube, or by one of its own kind from FIRST_GROUP on.
enum { UNSEEN, NO_CUBE, OPAQUE_CUBE, LOOSE_CUBE, FIRST_GROUP };

static nook_block_entry entry_of(const nook_block_table *table, uint32_t id) {
    const nook_block block = nook_block_table_get(table, id);
    const bool cube = block.shape == NOOK_SHAPE_CUBE || block.shape == NOOK_SHAPE_CUBE_AND_MODEL;
    nook_block_entry entry = {.traits = (uint32_t)(cube ? block.layer : NOOK_LAYER_COUNT) |
                                        (uint32_t)(block.casts_ao == NOOK_YES) << 2 |
                                        (uint32_t)(block.receives_ao == NOOK_NO) << 3 |
                                        (uint32_t)block.hiding_sides << 4 |
                                        (uint32_t)block.light_stopping_sides << 10 |
                                        (uint32_t)block.hide_group << 16,
                              .emission = block.emission};
    memcpy(entry.textures, block.textures, sizeof entry.textures);
    return entry;
}

// A group that does not fit a byte counts as none, which can only raise the bound.
static uint8_t kind_of(nook_block_entry entry) {
    const uint32_t layer = entry.traits & 3, grouped = LOOSE_CUBE + (entry.traits >> 16);
    if (layer == NOOK_LAYER_COUNT) return NO_CUBE;
    return (uint8_t)(layer == NOOK_LAYER_OPAQUE ? OPAQUE_CUBE
                     : grouped <= UINT8_MAX     ? grouped
                                                : LOOSE_CUBE);
}

nook_status nook_gpu_create_blocks(nook_gpu_mesher *mesher, const nook_block_table *table) {
    nook_gpu_blocks *blocks = &mesher->blocks;
    blocks->from_options = table != NULL;
    mesher->control->block_count = table ? NOOK_MAX_BLOCKS : 0;
    for (uint32_t id = 0; table && id < NOOK_MAX_BLOCKS; id++)
        blocks->entries[id] = entry_of(table, id);
    return nook_gpu_size_buffer(mesher->gpu, sizeof blocks->entries, blocks->entries,
                                &mesher->buffers[NOOK_BLOCK_BUFFER]);
}

// Returns false if the id is known as another block. A table's address would not tell: a new table
// may be where a destroyed one was.
static bool learn(nook_gpu_blocks *blocks, const nook_block_table *table, uint16_t id) {
    const nook_block_entry entry = entry_of(table, id);
    if (blocks->known[id]) return !memcmp(&entry, &blocks->entries[id], sizeof entry);
    blocks->entries[id] = entry;
    add_to_span(&blocks->unsent, id);
    return true;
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
    if (!*block_count) { // The fast path: with no table there is nothing to look up.
        for (int i = 0, end = mesher->grows ? count : 0; i < end; i++)
            brick->kinds[i] = brick->ids[i] ? OPAQUE_CUBE : NO_CUBE;
        return NOOK_OK;
    }
    if (blocks->from_options && !mesher->grows) return NOOK_OK;

    memset(blocks->kinds, UNSEEN, sizeof blocks->kinds);
    for (int i = 0; i < count; i++) {
        const uint16_t id = brick->ids[i];
        if (blocks->kinds[id] == UNSEEN) {
            if (!blocks->from_options && !learn(blocks, table, id))
                return nook_gpu_fail(
                    mesher->gpu, NOOK_ERROR_VALUE,
                    "id %d is another block in the table of the chunks already uploaded", id);
            blocks->kinds[id] = kind_of(blocks->entries[id]);
        }
        brick->kinds[i] = blocks->kinds[id];
    }
    return NOOK_OK;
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

uint32_t nook_brick_face_bound(const nook_brick *brick) {
    const int halo = brick->halo, up = brick_row(brick, 1, 0), on = brick_row(brick, 0, 1);
    uint32_t faces = 0;
    for (int z = halo; z < brick->sides[2] - halo; z++) {
        // Whole rows of bytes vectorise well. A column has at most 6 * 32 faces.
        uint8_t columns[NOOK_CHUNK_SIZE] = {0};
        for (int y = halo; y < brick->sides[1] - halo; y++) {
            const uint8_t *row = brick->kinds + brick_row(brick, y, z) + halo;
            for (int x = 0; x < NOOK_CHUNK_SIZE; x++)
                columns[x] =
                    (uint8_t)(columns[x] + shows(row[x], row[x - 1]) + shows(row[x], row[x + 1]) +
                              shows(row[x], row[x - up]) + shows(row[x], row[x + up]) +
                              shows(row[x], row[x - on]) + shows(row[x], row[x + on]));
        }
        for (int x = 0; x < brick->sides[0] - 2 * halo; x++) faces += columns[x];
    }
    return faces;
}
