#include "arena.h"

#include "memory.h"

typedef struct piece {
    void *memory;
    size_t size;
} piece;

void *nook_arena_take(nook_arena *arena, size_t count, size_t item_size) {
    piece *next = arena->failed || count > SIZE_MAX / 2 / item_size
                      ? NULL
                      : nook_list_reserve(arena->allocator, &arena->pieces, 1, sizeof *next);
    void *memory = next ? nook_allocate_aligned(arena->allocator, count * item_size) : NULL;
    arena->failed = !memory;
    if (!memory) return NULL;
    *next = (piece){memory, count * item_size};
    arena->pieces.count++;
    return memory;
}

void nook_arena_release(nook_arena *arena) {
    const piece *pieces = arena->pieces.items;
    for (size_t i = 0; i < arena->pieces.count; i++)
        nook_release_aligned(arena->allocator, pieces[i].memory, pieces[i].size);
    nook_list_release(arena->allocator, &arena->pieces);
}
