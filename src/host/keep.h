// Packing copies of arrays into one allocation.
#ifndef NOOK_HOST_KEEP_H
#define NOOK_HOST_KEEP_H

#include <string.h>

// Copies an array to `*used` bytes into `memory`, or only counts it if that is NULL.
static inline const void *keep_array(char *memory, size_t *used, const void *array, size_t size) {
    if (!array) return NULL;
    *used += size;
    return memory ? memcpy(memory + *used - size, array, size) : NULL;
}

#endif
