// A coarse chunk's drops. Few chunks have any, so a world keeps them in a map beside its slots.
#ifndef NOOK_WORLD_DROPS_H
#define NOOK_WORLD_DROPS_H

#include "contents.h"
#include "map.h"

// It is shared as the arrays of contents.h are, and its items never change.
typedef struct nook_drop_array {
    nook_shared shared;
    nook_node node;
    uint32_t count;
    nook_drop items[];
} nook_drop_array;

// `array` may be NULL.
static inline nook_drops drops_of(const nook_drop_array *array) {
    return array ? (nook_drops){array->items, array->count} : (nook_drops){0};
}

// `node` may be NULL.
static inline nook_drop_array *drops_in(nook_node *node) {
    return node ? (nook_drop_array *)((char *)node - offsetof(nook_drop_array, node)) : NULL;
}

nook_status nook_check_drops(nook_drops drops);
bool nook_same_drops(nook_drops a, nook_drops b);

// Lists the drops of the cells that are set in a plane, from an array of a depth for each cell.
// Returns how many they are. `drops` may be NULL, to count them.
size_t nook_list_drops(const uint32_t *plane, const uint8_t *depths, nook_drop *drops);

// An array with room for `count` drops, or NULL.
nook_drop_array *nook_drops_allocate(const nook_settings *settings, size_t count);

// Replaces `*array` with a copy of `drops`. If memory runs out, returns false and changes nothing.
bool nook_drops_copy(const nook_settings *settings, nook_drops drops, nook_drop_array **array);

#endif
