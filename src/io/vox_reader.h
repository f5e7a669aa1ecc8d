// What the parts of the .vox reader share. vox.c walks the file's chunks and reads their
// models and materials. It hands the nodes to vox_graph.c, which then unfolds them into a tree.
#ifndef NOOK_IO_VOX_READER_H
#define NOOK_IO_VOX_READER_H

#include "../base/list.h"
#include "vox_cursor.h"

enum {
    NOOK_VOX_MAX_FILE_SIZE = 1 << 30,
    NOOK_VOX_MAX_DEPTH = 256,
    NOOK_VOX_MAX_NAME = 255,
    NOOK_VOX_MAX_TRANSLATION = 1000000,
    // These count each copy.
    NOOK_VOX_MAX_NODES = 1 << 21,
    NOOK_VOX_MAX_VOXELS = 1 << 30,
    NOOK_VOX_MAX_CHUNKS = 1 << 19
};

typedef struct vox_scene {
    nook_vox vox; // First, so that a nook_vox is its scene.
    nook_allocator allocator;
    nook_list models, nodes;
    nook_block_table *blocks;
    nook_list file;     // Its bytes. Voxels and names are rewritten where they lie in it.
    nook_list inflated; // A nook_list of voxels for each compressed model.
} vox_scene;

typedef struct vox_reader {
    vox_scene *scene;
    vox_fault fault;
    uint32_t frame;
    bool opaque_glass;
    int32_t model_size[3]; // From the last SIZE chunk, Z up.
    bool awaits_voxels;
    uint64_t inflated_cells, inflated_voxels;
    nook_vox_transform lone_model_place; // Used if there is no scene graph.
    nook_list records, hidden_layers;
} vox_reader;

static inline void vox_append(vox_reader *reader, nook_list *list, const void *item, size_t size) {
    if (!nook_list_append(&reader->scene->allocator, list, item, size))
        nook_vox_check(&reader->fault, NOOK_ERROR_MEMORY);
}

static inline uint8_t *vox_bytes_to_rewrite(vox_reader *reader, vox_cursor cursor) {
    return (uint8_t *)reader->scene->file.items + cursor.at;
}

static inline nook_vox_transform vox_shift(int32_t x, int32_t y, int32_t z) {
    return (nook_vox_transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {x, y, z}};
}

// One for each of the scene graph's kinds of chunk, given its content.
void nook_vox_read_transform(vox_reader *reader, vox_cursor *content);
void nook_vox_read_group(vox_reader *reader, vox_cursor *content);
void nook_vox_read_shape(vox_reader *reader, vox_cursor *content);
void nook_vox_read_layer(vox_reader *reader, vox_cursor *content);

void nook_vox_unfold_graph(vox_reader *reader);

// The cell in which voxel `voxel` of a model lands.
void nook_vox_locate(const nook_vox_transform *transform, nook_cell pivot, nook_cell voxel,
                     int32_t cell[3]);

#endif
