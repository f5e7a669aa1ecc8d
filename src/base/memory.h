// Allocation through the caller's hook.
#ifndef NOOK_BASE_MEMORY_H
#define NOOK_BASE_MEMORY_H

#include <nook/base.h>

// Whether both calls are set, or neither.
bool nook_allocator_valid(const nook_allocator *allocator);

void *nook_allocate(const nook_allocator *allocator, size_t size);
void nook_release(const nook_allocator *allocator, void *memory, size_t size); // Ignores NULL.

// The same on a cache-line boundary, where vectors load fastest.
void *nook_allocate_aligned(const nook_allocator *allocator, size_t size);
void nook_release_aligned(const nook_allocator *allocator, void *memory, size_t size);

#endif
