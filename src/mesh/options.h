// Checking nook_mesh_options.
#ifndef NOOK_MESH_OPTIONS_H
#define NOOK_MESH_OPTIONS_H

#include <nook/mesh.h>

static inline bool options_valid(const nook_mesh_options *options) {
    const uintptr_t alignment = options->format == NOOK_FORMAT_RECORDS ? 8 : 4;
    return (unsigned)options->format <= NOOK_FORMAT_RECORDS &&
           (unsigned)options->ao <= NOOK_AO_NONE && (unsigned)options->merge <= NOOK_MERGE_NONE &&
           (unsigned)options->lighting <= NOOK_LIGHTING_FLAT &&
           !((uintptr_t)options->output.data & (alignment - 1));
}

#endif
