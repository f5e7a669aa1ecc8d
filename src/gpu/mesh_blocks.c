// The block table, as mesh_cells.glsl reads it.
#include "../base/memory.h"
#include "../block/table.h"
#include "mesher.h"

typedef struct {
    uint32_t traits;
    uint16_t textures[NOOK_FACE_COUNT];
} block_entry;

static uint32_t field_of(nook_traits traits, int first, int bits) {
    return (uint32_t)(traits >> first) & ((1u << bits) - 1);
}

static uint32_t pack_traits(nook_traits traits) {
    const uint32_t layer = has_trait(traits, NOOK_TRAIT_OPAQUE)        ? NOOK_LAYER_OPAQUE
                           : has_trait(traits, NOOK_TRAIT_CUTOUT)      ? NOOK_LAYER_CUTOUT
                           : has_trait(traits, NOOK_TRAIT_TRANSLUCENT) ? NOOK_LAYER_TRANSLUCENT
                                                                       : NOOK_LAYER_COUNT;
    const uint32_t group =
        has_trait(traits, NOOK_TRAIT_GROUPED) ? field_of(traits, NOOK_TRAIT_GROUP, 16) + 1 : 0;
    return layer | field_of(traits, NOOK_TRAIT_CASTS_AO, 1) << 2 |
           field_of(traits, NOOK_TRAIT_IGNORES_AO, 1) << 3 |
           field_of(traits, NOOK_TRAIT_HIDES, 6) << 4 |
           field_of(traits, NOOK_TRAIT_STOPS, 6) << 10 | group << 16;
}

nook_status nook_gpu_create_block_buffer(nook_gpu *gpu, const nook_block_table *table,
                                         GLuint *buffer) {
    if (!table) return nook_gpu_create_buffer(gpu, sizeof(block_entry), NULL, buffer);
    const size_t size = table->count * sizeof(block_entry);
    block_entry *entries = nook_allocate(&gpu->allocator, size);
    if (!entries) return NOOK_ERROR_MEMORY;
    for (uint32_t id = 0; id < table->count; id++) {
        entries[id].traits = pack_traits(table->traits[id]);
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            entries[id].textures[face] = table->textures[face][id];
    }
    const nook_status status = nook_gpu_create_buffer(gpu, size, entries, buffer);
    nook_release(&gpu->allocator, entries, size);
    return status;
}
