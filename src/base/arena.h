// Memory that a job takes piece by piece, and gives back all at once.
#ifndef NOOK_BASE_ARENA_H
#define NOOK_BASE_ARENA_H

#include "list.h"

// All zero but for the allocator is an empty one.
typedef struct nook_arena {
    const nook_allocator *allocator;
    nook_list pieces;
    bool failed; // A piece could not be had, so one check serves for several.
} nook_arena;

// Returns memory that is aligned for vectors, or NULL.
void *nook_arena_take(nook_arena *arena, size_t count, size_t item_size);

void nook_arena_release(nook_arena *arena);

#endif
