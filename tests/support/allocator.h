// An allocator that counts, checks sizes, and fails on demand. For one thread.
#ifndef NOOK_TESTS_ALLOCATOR_H
#define NOOK_TESTS_ALLOCATOR_H

#include <nook/base.h>

typedef struct nook_test_heap {
    size_t calls;   // Allocations asked for so far.
    size_t fail_at; // The call that fails, counting from 1; 0 for none.
    size_t bytes;   // Held now.
} nook_test_heap;

nook_allocator nook_test_allocator(nook_test_heap *heap);

#endif
