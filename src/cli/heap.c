#include "heap.h"

#include <stdint.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>

// Page faults would take a third of a typical run. So all threads share one heap that never
// shrinks, and its start is backed by huge pages as it comes to be used.
void nook_tune_heap(void) {
    enum { HUGE_PAGE = 2 << 20, START_SIZE = 512 << 20, USUAL_MMAP_MAX = 65536 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, INT32_MAX);
    mallopt(M_MMAP_MAX, 0); // So that this comes from the heap.
    char *start = malloc(START_SIZE);
    mallopt(M_MMAP_MAX, USUAL_MMAP_MAX);
    if (start)
        madvise(start + -(uintptr_t)start % HUGE_PAGE, START_SIZE - HUGE_PAGE, MADV_HUGEPAGE);
    free(start);
}
#else
void nook_tune_heap(void) {}
#endif
