#include "allocator.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(void *user, size_t size) {
    nook_test_heap *heap = user;
    void *memory = ++heap->calls == heap->fail_at ? NULL : malloc(size);
    if (!memory) return NULL;
    heap->bytes += size;
    return memset(memory, 0xa5, size); // Nothing may count on fresh memory being zero.
}

// A wrong size shows as `bytes` that do not return to zero.
static void release(void *user, void *memory, size_t size) {
    nook_test_heap *heap = user;
    heap->bytes -= size;
    free(memory);
}

nook_allocator nook_test_allocator(nook_test_heap *heap) {
    return (nook_allocator){allocate, release, heap};
}
