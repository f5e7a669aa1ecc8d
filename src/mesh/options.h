// What nook_mesh_options ask of the mesher.
#ifndef NOOK_MESH_OPTIONS_H
#define NOOK_MESH_OPTIONS_H

#include <nook/mesh.h>

enum { NOOK_MIN_ATLAS_WIDTH = NOOK_CHUNK_SIZE + 1, NOOK_MAX_ATLAS_SIDE = 1 << 14 };

static inline bool options_valid(const nook_mesh_options *options) {
    const bool records = options->format == NOOK_FORMAT_RECORDS;
    const int width = options->atlas_width, height = options->atlas_height;
    return (unsigned)options->format <= NOOK_FORMAT_RECORDS &&
           (unsigned)options->ao < NOOK_AO_COUNT && (unsigned)options->merge <= NOOK_MERGE_NONE &&
           (unsigned)options->lighting <= NOOK_LIGHTING_FLAT &&
           (records || options->ao != NOOK_AO_SHADER) &&
           !((uintptr_t)options->output.data & (records ? 7 : 3)) &&
           (!width || (width >= NOOK_MIN_ATLAS_WIDTH && width <= NOOK_MAX_ATLAS_SIDE)) &&
           height >= 0 && height <= NOOK_MAX_ATLAS_SIDE;
}

// 1 unless AO comes from a kernel.
static inline int halo_of(nook_ao ao) {
    if (ao == NOOK_AO_KERNEL3 || ao == NOOK_AO_KERNEL3_ATLAS) return 2;
    return ao == NOOK_AO_KERNEL5 || ao == NOOK_AO_KERNEL5_ATLAS ? 3 : 1;
}

static inline bool has_atlas(nook_ao ao) {
    return ao == NOOK_AO_ATLAS || ao == NOOK_AO_KERNEL3_ATLAS || ao == NOOK_AO_KERNEL5_ATLAS;
}

static inline bool shades_vertices(nook_ao ao) { return ao != NOOK_AO_SHADER && !has_atlas(ao); }

static inline bool has_soft_ao_stream(nook_ao ao) { return halo_of(ao) > 1 && !has_atlas(ao); }

static inline bool has_light_stream(const nook_mesh_options *options) {
    return options->lighting && shades_vertices(options->ao);
}

static inline size_t quad_bytes(nook_format format) {
    return format == NOOK_FORMAT_RECORDS ? sizeof(uint64_t) : 4 * sizeof(uint32_t);
}
enum { NOOK_QUAD_LIGHT_BYTES = 4 * sizeof(nook_vertex_light) };

#endif
