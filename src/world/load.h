// Loading and unloading chunks.
//
// Where light passes through missing chunks, every loaded chunk has slots at all 26 neighbours,
// except those that history marks absent. The ones that are not loaded are padding: air that is lit
// like any other, but that no call lists, saves or meshes.
#ifndef NOOK_WORLD_LOAD_H
#define NOOK_WORLD_LOAD_H

#include "state.h"

// Pads a key and its neighbours before it is loaded. Returns false if memory runs out.
bool nook_pad_around(nook_world *world, nook_chunk_key key);

// Removes the padding there that no loaded chunk needs.
void nook_unpad_around(nook_world *world, nook_chunk_key key);

// A slot of dark air that is not yet in the world, or NULL.
nook_slot *nook_slot_create(nook_world *world, nook_chunk_key key);
void nook_slot_destroy(nook_world *world, nook_slot *slot);
bool nook_reserve_slots(nook_world *world, size_t count);

// Loads padding, or a new slot for which there is room. Its neighbours' meshes last saw `before`.
void nook_slot_load(nook_world *world, nook_slot *slot, const nook_contents *before);

// Records, for the dirty set and for light, that the cells with these `readers` have new ids.
void nook_note_new_ids(nook_world *world, nook_slot *slot, uint32_t readers);

// Gives a loaded slot the ids of `from`, and takes over its hold on them.
void nook_slot_replace_ids(nook_world *world, nook_slot *slot, const nook_contents *from);

// Exchanges all that a loaded slot holds with a chunk, in a world that computes no light. If memory
// runs out, returns false and changes nothing.
bool nook_slot_swap(nook_world *world, nook_slot *slot, nook_chunk *chunk);

#endif
