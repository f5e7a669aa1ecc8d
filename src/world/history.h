// Which missing chunks are not just air, in a world whose missing chunks otherwise are. It takes
// two bits a chunk, in records of 8^3 chunks.
#ifndef NOOK_WORLD_HISTORY_H
#define NOOK_WORLD_HISTORY_H

#include "state.h"

typedef enum nook_mark {
    NOOK_UNLOADED, // It was loaded once, so the engine may have a save of it.
    NOOK_ABSENT,   // It holds blocks, so light must not pass through it as through air.
    NOOK_MARK_COUNT
} nook_mark;

typedef struct nook_history_record {
    nook_node node;
    uint64_t marks[NOOK_MARK_COUNT][8]; // Bit x + 8 * y of word z.
} nook_history_record;

bool nook_is_marked(const nook_world *world, nook_chunk_key key, nook_mark mark);

// Makes room to mark a chunk, until the next nook_unmark(). Returns false if memory runs out.
bool nook_reserve_mark(nook_world *world, nook_chunk_key key);
void nook_mark_chunk(nook_world *world, nook_chunk_key key, nook_mark mark);
void nook_unmark(nook_world *world, nook_chunk_key key);

#endif
