// A radix sort. qsort() may allocate behind the caller's hook, and orders ties as it likes.
#include "atlas.h"

// The bits of floats that are not negative order as their values do.
static size_t digit_of(float size, int shift) {
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return ~bits >> shift & 255;
}

uint32_t *nook_order_by_size(nook_arena *arena, const float *sizes, size_t count) {
    uint32_t *order = nook_arena_take(arena, count, sizeof *order);
    uint32_t *spare = nook_arena_take(arena, count, sizeof *spare);
    if (arena->failed) return NULL;
    for (uint32_t i = 0; i < count; i++) order[i] = i;
    for (int shift = 0; shift < 32; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[digit_of(sizes[i], shift) + 1]++;
        for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < count; i++)
            spare[starts[digit_of(sizes[order[i]], shift)]++] = order[i];
        uint32_t *sorted = spare;
        spare = order;
        order = sorted;
    }
    return order;
}
