// Checking a view of a field.
#ifndef NOOK_SURFACE_FIELD_H
#define NOOK_SURFACE_FIELD_H

#include <nook/surface.h>

static inline int sample_bytes(nook_sample_type type) {
    return type == NOOK_SAMPLE_INT8 ? 1 : type == NOOK_SAMPLE_INT16 ? 2 : 4;
}

// Returns NOOK_ERROR_ARGUMENT, _VALUE, _VIEW_SIZE, _VIEW_STRIDE or _HALO for a bad field.
nook_status nook_field_check(const nook_field *field, int halo);

#endif
