#include "history.h"

#include <string.h>

#include "../base/memory.h"

static nook_chunk_key record_key(nook_chunk_key key) {
    return (nook_chunk_key){key.x >> 3, key.y >> 3, key.z >> 3};
}

static nook_history_record *find_record(const nook_world *world, nook_chunk_key key) {
    return map_lookup(&world->history, record_key(key));
}

static uint64_t bit_of(nook_chunk_key key) {
    return UINT64_C(1) << ((key.x & 7) + 8 * (key.y & 7));
}

bool nook_is_marked(const nook_world *world, nook_chunk_key key, nook_mark mark) {
    const nook_history_record *found = find_record(world, key);
    return found && found->marks[mark][key.z & 7] & bit_of(key);
}

bool nook_reserve_mark(nook_world *world, nook_chunk_key key) {
    if (find_record(world, key)) return true;
    if (!nook_map_reserve(&world->history, &world->settings.allocator, 1)) return false;
    nook_history_record *made = nook_allocate(&world->settings.allocator, sizeof *made);
    if (!made) return false;
    *made = (nook_history_record){.node.key = record_key(key)};
    nook_map_add(&world->history, &made->node);
    return true;
}

void nook_mark_chunk(nook_world *world, nook_chunk_key key, nook_mark mark) {
    nook_history_record *found = find_record(world, key);
    assert(found);
    found->marks[mark][key.z & 7] |= bit_of(key);
}

void nook_unmark(nook_world *world, nook_chunk_key key) {
    static const nook_history_record blank = {0};
    nook_history_record *found = find_record(world, key);
    if (!found) return;
    for (int mark = 0; mark < NOOK_MARK_COUNT; mark++)
        found->marks[mark][key.z & 7] &= ~bit_of(key);
    if (memcmp(found->marks, blank.marks, sizeof blank.marks) != 0) return;
    nook_map_remove(&world->history, &found->node);
    nook_release(&world->settings.allocator, found, sizeof *found);
}
