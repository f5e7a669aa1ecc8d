// The block table, as mesh_cells.glsl reads it.
#include <string.h>

#include "../base/memory.h"
#include "mesher.h"

typedef struct {
    uint32_t traits;
    uint16_t textures[NOOK_FACE_COUNT];
} block_entry;

static block_entry entry_of(nook_block block) {
    const bool cube = block.shape == NOOK_SHAPE_CUBE || block.shape == NOOK_SHAPE_CUBE_AND_MODEL;
    block_entry entry = {.traits = (uint32_t)(cube ? block.layer : NOOK_LAYER_COUNT) |
                                   (uint32_t)(block.casts_ao == NOOK_YES) << 2 |
                                   (uint32_t)(block.receives_ao == NOOK_NO) << 3 |
                                   (uint32_t)block.hiding_sides << 4 |
                                   (uint32_t)block.light_stopping_sides << 10 |
                                   (uint32_t)block.hide_group << 16};
    memcpy(entry.textures, block.textures, sizeof entry.textures);
    return entry;
}

nook_status nook_gpu_create_block_buffer(nook_gpu *gpu, const nook_block_table *table,
                                         GLuint *buffer) {
    if (!table) return nook_gpu_create_buffer(gpu, sizeof(block_entry), NULL, buffer);
    const size_t count = nook_block_table_count(table), size = count * sizeof(block_entry);
    block_entry *entries = nook_allocate(&gpu->allocator, size);
    if (!entries) return NOOK_ERROR_MEMORY;
    for (uint32_t id = 0; id < count; id++) entries[id] = entry_of(nook_block_table_get(table, id));
    const nook_status status = nook_gpu_create_buffer(gpu, size, entries, buffer);
    nook_release(&gpu->allocator, entries, size);
    return status;
}
