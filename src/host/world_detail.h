// Which chunks, of which levels of detail, stand for a whole world.
#ifndef NOOK_HOST_WORLD_DETAIL_H
#define NOOK_HOST_WORLD_DETAIL_H

#include <nook/nook.h>

// All zero is full detail.
typedef struct nook_detail {
    int level; // Of every chunk, unless there is a radius.
    // Full detail this near `at`, and a level coarser each time the distance doubles.
    double radius, at[3];
    // For smooth surfaces, which reach into air: where levels mix, chunks that touch are at most
    // one level apart, and those of the air in and around the world are chosen too.
    bool smooth;
} nook_detail;

typedef struct nook_chosen_chunk {
    nook_lod_key key;
    nook_world *world; // Of its level.
    uint8_t seam_sides;
} nook_chosen_chunk;

typedef struct nook_world_detail {
    nook_levels *levels;       // NULL if it is all in full detail.
    nook_chosen_chunk *chunks; // In the order of nook_compare_lod_keys().
    size_t count;
} nook_world_detail;

// By level, then z, y and x. It also compares any structs that start with a nook_lod_key.
int nook_compare_lod_keys(const void *left, const void *right);

// Makes the levels that it takes, of a world whose light is done. Returns NOOK_ERROR_LIMIT if the
// radius leaves some of the world coarse, and is too large or would take too many levels.
// Release the result even after an error, and before the world is destroyed.
nook_status nook_choose_detail(nook_world *world, nook_detail detail, nook_world_detail *chosen);
void nook_world_detail_release(nook_world_detail *chosen);

#endif
