// Which chunk has which of the GPU mesher's slots.
#ifndef NOOK_GPU_MESH_SLOTS_H
#define NOOK_GPU_MESH_SLOTS_H

#include <nook/world.h>

enum { NOOK_NO_SLOT = -1 };

// A chained hash table of fixed size. Free slots are chained too.
typedef struct nook_slot_map {
    struct nook_slot_link {
        nook_chunk_key key;
        int next;   // The slot after this one in its chain.
        int bucket; // The first slot of the chain with this number.
    } * links;
    int capacity;
    int count; // Slots that have ever been taken: the lowest ones.
    int taken; // Those that are now.
    int first_free;
} nook_slot_map;

// Returns false if memory runs out. Release the map even then.
bool nook_slot_map_init(const nook_allocator *allocator, int capacity, nook_slot_map *map);
void nook_slot_map_release(const nook_allocator *allocator, nook_slot_map *map);

// Each returns the key's slot, or NOOK_NO_SLOT if it has none. Taking a new one needs a free slot.
int nook_slot_map_find(const nook_slot_map *map, nook_chunk_key key);
int nook_slot_map_take(nook_slot_map *map, nook_chunk_key key);
int nook_slot_map_remove(nook_slot_map *map, nook_chunk_key key);

#endif
