// A binary glTF file in the making: gltf_json.c describes it, and gltf.c lays out its bytes.
#ifndef NOOK_IO_GLTF_H
#define NOOK_IO_GLTF_H

#include "export.h"

// The arrays of a primitive, in the order that they are stored.
typedef enum gltf_stream {
    NOOK_GLTF_POSITIONS,
    NOOK_GLTF_NORMALS,
    NOOK_GLTF_UVS,
    NOOK_GLTF_COLORS,
    NOOK_GLTF_INDICES,
    NOOK_GLTF_STREAM_COUNT
} gltf_stream;

// The parts of one mesh that have one material, joined.
typedef struct gltf_primitive {
    size_t mesh, material;
    const nook_triangles *parts;
    size_t part_count, vertex_count, index_count;
    float min[3], max[3];
    uint64_t offsets[NOOK_GLTF_STREAM_COUNT], sizes[NOOK_GLTF_STREAM_COUNT]; // Absent: size 0.
} gltf_primitive;

typedef struct gltf_layout {
    const nook_scene *scene;
    gltf_primitive *primitives; // In order of mesh.
    size_t primitive_count;
    uint8_t *png; // The texture, which comes last.
    size_t png_size;
    uint64_t size; // Of all binary data.
} gltf_layout;

// Returns the JSON, to be freed by cJSON_free; or NULL if memory runs out.
char *nook_gltf_describe(const gltf_layout *layout);

#endif
