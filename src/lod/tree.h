// The octree behind a nook_lod. Its nodes are chunks up to the level `top`. Those above only hold
// it together, up to one root whose eight children meet at the origin and span the world.
#ifndef NOOK_LOD_TREE_H
#define NOOK_LOD_TREE_H

#include <nook/lod.h>

#include "../base/list.h"

enum { NOOK_ROOT_LEVEL = 26 };

typedef enum nook_readiness { NOOK_LACKING, NOOK_TAKEN, NOOK_READY } nook_readiness;

typedef struct nook_branch {
    struct nook_branch *children[8]; // By `x + 2 * y + 4 * z`.
    struct nook_branch *parent;
    void *mesh;
    nook_lod_key key;
    nook_lod_sides sides;
    uint8_t state;        // A nook_readiness.
    uint8_t in_bounds;    // Mask of the places for children that are in bounds.
    uint8_t has_children; // Mask of those that hold one.

    // The rest is as of the last choice.
    bool needed;       // The camera calls for it.
    bool split;        // The camera calls for its children.
    bool unused;       // It is ready or taken, but neither needed nor standing in for one that is.
    bool unused_below; // That may be so of a descendant.
    bool whole_below;  // Ready descendants cover all of it.
    bool open;         // What is drawn of it is drawn by its descendants.
    uint8_t exits;     // Mask of the sides by which a ray from the eye may leave it.
} nook_branch;

struct nook_lod {
    nook_lod_options options; // With the defaults filled in.
    int top;
    double split_distances[NOOK_MAX_LEVEL + 1]; // By level.
    nook_branch *root;
    uint64_t choices; // How many have been made.

    nook_list wanted; // Of nook_lod_key, in the order in which they are taken.
    size_t wanted_taken;
    nook_list draws;    // Of nook_lod_draw.
    nook_list unsorted; // Of either, before they are sorted.
    nook_list ranks;    // Of uint64_t: an item's rank in the high word, and its index in the low.
    nook_list open;     // Of pointers to branches, from coarse to fine.
};

// Adds a child that is in bounds, or returns NULL if memory runs out.
nook_branch *nook_branch_grow(nook_lod *lod, nook_branch *parent, int child);

// Frees a child if it stands for nothing and has no children.
void nook_branch_prune(nook_lod *lod, nook_branch *parent, int child);

// The branch at `key` if there is one, and otherwise its nearest ancestor. `from` is any branch.
nook_branch *nook_branch_towards(nook_branch *from, nook_lod_key key);

// Whether the last choice called for a chunk that is not yet ready.
bool nook_lod_awaits(const nook_lod *lod, nook_lod_key key);

// Whether a chunk is ready, but the last choice drew finer ones in its place or awaits them.
bool nook_lod_hides(const nook_lod *lod, nook_lod_key key);

static inline nook_chunk_key ancestor_key(nook_chunk_key key, int levels) {
    return (nook_chunk_key){key.x >> levels, key.y >> levels, key.z >> levels};
}

// Which child of its parent a chunk is.
static inline int child_number(nook_chunk_key key) {
    return (key.x & 1) | (key.y & 1) << 1 | (key.z & 1) << 2;
}

static inline bool same_key(nook_chunk_key a, nook_chunk_key b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

#endif
