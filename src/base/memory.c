#include "memory.h"

#include <stdlib.h>

enum { NOOK_CACHE_LINE = 64 };

bool nook_allocator_valid(const nook_allocator *allocator) {
    return !allocator->allocate == !allocator->release;
}

void *nook_allocate(const nook_allocator *allocator, size_t size) {
    return allocator->allocate ? allocator->allocate(allocator->user, size) : malloc(size);
}

void nook_release(const nook_allocator *allocator, void *memory, size_t size) {
    if (!memory) return;
    if (allocator->release)
        allocator->release(allocator->user, memory, size);
    else
        free(memory);
}

// The byte before the aligned block says how far back the real one starts.
void *nook_allocate_aligned(const nook_allocator *allocator, size_t size) {
    uint8_t *block = nook_allocate(allocator, size + NOOK_CACHE_LINE);
    if (!block) return NULL;
    const size_t skipped = NOOK_CACHE_LINE - (uintptr_t)block % NOOK_CACHE_LINE;
    block[skipped - 1] = (uint8_t)skipped;
    return block + skipped;
}

void nook_release_aligned(const nook_allocator *allocator, void *memory, size_t size) {
    uint8_t *aligned = memory;
    if (aligned) nook_release(allocator, aligned - aligned[-1], size + NOOK_CACHE_LINE);
}
