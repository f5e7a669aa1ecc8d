// How sun gets down through the chunks that are not loaded.
//
// A chunk that unloads leaves a shadow: the beams that last came out of its bottom. That lights the
// chunk below until it is back, and is dropped once nothing lies under it.
//
// A padded world must also carry beams down through any height of missing air. So the slots and
// shadows of each column form a list, and a slot under a gap keeps a copy of the beams that leave
// the storey above it. Other light travels at most 14 cells, which the padding covers.
#ifndef NOOK_WORLD_SKY_H
#define NOOK_WORLD_SKY_H

#include "chunk.h"

typedef struct nook_shadow {
    nook_node node;
    nook_storey storey;
    int32_t top; // It also stands for the forgotten shadows above it, up to this y.
} nook_shadow;

// The beams that enter a slot that has none right above it. NULL is open sky.
const nook_beams *nook_beams_entering(const nook_world *world, const nook_slot *slot);

// The beams that leave a slot, from the blocks in and above it, even if its light is out of date.
nook_beams nook_beams_leaving(const nook_world *world, const nook_slot *slot);

// Hands a slot's beams on across the gap under it, if there is one. Call it when its light changes.
void nook_pass_beams_down(nook_world *world, const nook_slot *slot, nook_cause cause);

// For a padded world only. Its `columns` must have room.
void nook_column_add(nook_world *world, nook_storey *storey, nook_chunk_key key);
void nook_column_remove(nook_world *world, nook_storey *storey);

// A shadow that is not yet in the world, and room for it there. NULL if memory runs out.
nook_shadow *nook_shadow_create(nook_world *world, nook_chunk_key key, const nook_beams *beams);
void nook_shadow_add(nook_world *world, nook_shadow *shadow);

// Drops the shadow at `key`, if there is one. With `stacked`, those that rest on it go too.
void nook_shadow_drop(nook_world *world, nook_chunk_key key, bool stacked);

// Makes way for a slot at `key`. A shadow there goes, or moves up if it stands for others.
void nook_shadow_give_way(nook_world *world, nook_chunk_key key);

// The beams that last fell right through an absent chunk of a padded world, or NULL for none. They
// are all the light that it shows.
const nook_beams *nook_absent_beams(const nook_world *world, nook_chunk_key key);
void nook_beams_row(const nook_beams *beams, int z, uint8_t sun[32]);

// Records in a snapshot's chunk what keeps the sun from its slot.
void nook_capture_cover(const nook_world *world, const nook_slot *slot, nook_chunk *chunk);

// The sun in a missing chunk of a padded world, as far as it comes from beams.
// That is the same at every height. Writes sun[z][x] for x and z from `min` up to `max`.
void nook_far_sun(const nook_world *world, nook_chunk_key key, const int min[3], const int max[3],
                  uint8_t sun[32][32]);

#endif
