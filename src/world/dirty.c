#include "dirty.h"

#include <string.h>

#include "../base/bits.h"

static void set_reach(nook_reach *reach, int cells) {
    reach->cells = cells;
    for (int neighbour = 0; neighbour < NOOK_NEIGHBOUR_COUNT; neighbour++) {
        const nook_chunk_key key = neighbour_key((nook_chunk_key){0, 0, 0}, neighbour);
        const int first[3] = {32 * key.x, 32 * key.y, 32 * key.z};
        for (int axis = 0; axis < 3; axis++)
            for (int at = 0; at < 32; at++)
                if (at >= first[axis] - cells && at < first[axis] + 32 + cells)
                    reach->readers[axis][at] |= 1u << neighbour;
    }
}

void nook_dirty_init(nook_world *world) {
    queues_init(world->dirty, NOOK_DIRTY_QUEUES);
    set_reach(&world->id_reach, world->settings.halo);
    set_reach(&world->light_reach, 1); // Only AO looks further.
}

static uint32_t row_readers(const nook_reach *reach, uint32_t row) {
    return row ? reach->readers[0][lowest_bit(row)] | reach->readers[0][highest_bit(row)] : 0;
}

static uint32_t slab_readers(const nook_reach *reach, const uint32_t rows[32], int z) {
    uint32_t any = 0, low = 0, high = 0;
    for (int y = 0; y < 32; y++) any |= rows[y];
    for (int y = 0; y < reach->cells; y++) low |= rows[y], high |= rows[31 - y];
    const uint32_t readers = (row_readers(reach, any) & reach->readers[1][16]) |
                             (row_readers(reach, low) & reach->readers[1][0]) |
                             (row_readers(reach, high) & reach->readers[1][31]);
    return readers & reach->readers[2][z];
}

uint32_t nook_changes_readers(const nook_reach *reach, const nook_changes *changes) {
    return slab_readers(reach, changes->rows[0], 0) | slab_readers(reach, changes->rows[1], 16) |
           slab_readers(reach, changes->rows[2], 31);
}

// Sets the bits of the cells that have the same id in both, with a pass for each id of `first`.
static void match_ids(const nook_world_kernels *kernels, const nook_contents *first,
                      const nook_contents *other, uint32_t same[NOOK_PLANE_WORDS]) {
    const nook_packed_ids a = packed_ids(first), b = packed_ids(other);
    memset(same, 0, NOOK_PLANE_WORDS * sizeof *same);
    for (int entry = 0; entry < a.palette_count; entry++) {
        const uint32_t twin = find_entry(other->ids, a.palette[entry]);
        if (twin == NOOK_NO_ENTRY) continue;
        uint32_t in_a[NOOK_PLANE_WORDS], in_b[NOOK_PLANE_WORDS];
        kernels->match(&a, (uint32_t)entry, 0, 32, in_a);
        kernels->match(&b, twin, 0, 32, in_b);
        for (int word = 0; word < NOOK_PLANE_WORDS; word++) same[word] |= in_a[word] & in_b[word];
    }
}

// The same, cell by cell.
static void compare_ids(const nook_world_kernels *kernels, const nook_packed_ids *a,
                        const nook_packed_ids *b, uint32_t same[NOOK_PLANE_WORDS]) {
    for (int z = 0; z < 32; z++) {
        uint16_t slab_a[NOOK_SLAB_CELLS], slab_b[NOOK_SLAB_CELLS];
        kernels->unpack_ids(a, z, slab_a);
        kernels->unpack_ids(b, z, slab_b);
        kernels->match_cells(slab_a, slab_b, same + 32 * z);
    }
}

uint32_t nook_id_change_readers(const nook_world *world, const nook_contents *a,
                                const nook_contents *b) {
    if (!a->ids && !b->ids) return a->uniform_id == b->uniform_id ? 0 : NOOK_ALL_NEIGHBOURS;
    if (!a->ids) return nook_id_change_readers(world, b, a);
    const uint32_t entry = b->ids ? 0 : find_entry(a->ids, b->uniform_id);
    if (entry == NOOK_NO_ENTRY) return NOOK_ALL_NEIGHBOURS;
    uint32_t same[NOOK_PLANE_WORDS];
    if (!b->ids)
        world->settings.kernels->match(&a->ids->packed, entry, 0, 32, same);
    else if (a->ids->packed.palette_count <= NOOK_SMALL_PALETTE)
        match_ids(world->settings.kernels, a, b, same);
    else
        compare_ids(world->settings.kernels, &a->ids->packed, &b->ids->packed, same);
    nook_changes changes = {0};
    for (int z = 0; z < 32; z++) {
        uint32_t *rows = changed_rows(&world->id_reach, &changes, z);
        for (int y = 0; y < 32; y++) rows[y] |= ~same[32 * z + y];
    }
    return nook_changes_readers(&world->id_reach, &changes);
}

// One pair of channels of a slab. `spare[0]` holds uniform light, and `spare[1]` may be written.
static const uint8_t *slab_pair(const nook_contents *contents, int pair, int z,
                                uint8_t spare[2][NOOK_SLAB_CELLS]) {
    const int first = NOOK_SLAB_CELLS * z;
    if (color_of(contents)) return color_of(contents)->pairs[pair] + first;
    const uint8_t *bytes = contents->light ? contents->light->bytes + first : spare[0];
    for (int cell = 0; pair && cell < NOOK_SLAB_CELLS; cell++)
        spare[1][cell] = white_pair(bytes[cell]);
    return pair ? spare[1] : bytes;
}

static uint32_t tinted_slabs(const nook_contents *contents) {
    return color_of(contents) ? color_of(contents)->tinted_slabs : 0;
}

uint32_t nook_light_change_readers(const nook_world *world, const nook_contents *a,
                                   const nook_contents *b) {
    if (!a->light && !b->light)
        return a->uniform_light == b->uniform_light ? 0 : NOOK_ALL_NEIGHBOURS;
    uint8_t spare[2][NOOK_SLAB_CELLS];
    memset(spare[0], a->light ? b->uniform_light : a->uniform_light, sizeof *spare);
    const uint32_t tinted = tinted_slabs(a) | tinted_slabs(b);
    uint32_t readers = 0;
    for (int z = 0; z < 32; z++)
        for (int pair = (int)(tinted >> z & 1);
             pair >= 0 && world->light_reach.readers[2][z] & ~readers; pair--) {
            uint32_t rows[32];
            world->settings.kernels->compare_bytes(slab_pair(a, pair, z, spare),
                                                   slab_pair(b, pair, z, spare), rows);
            readers |= slab_readers(&world->light_reach, rows, z);
        }
    return readers;
}

static void make_dirty(nook_world *world, nook_slot *slot) {
    assert(!slot->padding);
    slot->first_current = revision_at(world->clock) & NOOK_REVISION_MASK;
    if (!slot->dirty_in) move_dirty(world, slot, NOOK_DIRTY_NEW);
}

void nook_dirty_readers(nook_world *world, nook_chunk_key key, uint32_t readers) {
    nook_slot *own = world->coarser && readers >> NOOK_MIDDLE & 1 ? find_loaded(world, key) : NULL;
    if (own && own->loaded_in) move_changed(world, own, true); // It may be on its way out.
    for (; readers; readers &= readers - 1) {
        nook_slot *slot = find_slot(world, neighbour_key(key, lowest_bit(readers)));
        if (slot && (!is_empty(&slot->contents) || (is_smooth(world) && slot->loaded_in)))
            make_dirty(world, slot);
    }
}

void nook_note_edit(nook_world *world, nook_slot *slot, uint32_t readers) {
    move_loaded(world, slot, NOOK_UNSAVED);
    make_dirty(world, slot); // Even if it is now empty: its mesh must go.
    move_changed(world, slot, true);
    slot->node.value |= 1u << NOOK_MIDDLE;
    nook_dirty_readers(world, slot->node.key, readers & ~slot->node.value);
    slot->node.value |= readers;
}

void nook_dirty_wake(nook_world *world, nook_slot *slot) {
    const nook_queue *waiting = &world->dirty[NOOK_DIRTY_WAITING];
    slot->awaited = false;
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT && waiting->count; i++) {
        nook_slot *neighbour = find_slot(world, neighbour_key(slot->node.key, i));
        if (neighbour && neighbour->dirty_in == NOOK_DIRTY_WAITING)
            move_dirty(world, neighbour, NOOK_DIRTY_WOKEN);
    }
}

void nook_dirty_wake_all(nook_world *world) {
    const nook_queue *waiting = &world->dirty[NOOK_DIRTY_WAITING];
    while (waiting->count)
        move_dirty(world, NOOK_OWNER(waiting->ends.next, nook_slot, dirty), NOOK_DIRTY_WOKEN);
}

void nook_note_loaded(nook_world *world, nook_slot *slot) {
    if (!world->watcher) return;
    make_dirty(world, slot); // Even if it is empty: its parent is drawn until it is ready.
    move_changed(world, slot, true);
    // It may be older than its children, or a generator's guess at them.
    for (int i = 0; i < 8; i++) {
        nook_slot *child = find_child(world, slot->node.key, i);
        if (child) move_changed(world->finer, child, true);
    }
}

static bool is_ready(nook_world *world, const nook_patience *patience, nook_chunk_key key) {
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        nook_slot *neighbour = find_loaded(world, neighbour_key(key, i));
        if (neighbour ? is_lit(neighbour) : !patience->waits_for(patience, neighbour_key(key, i)))
            continue;
        if (neighbour) neighbour->awaited = true;
        return false;
    }
    return true;
}

size_t nook_dirty_take(nook_world *world, const nook_patience *patience, nook_chunk_key *keys,
                       size_t capacity) {
    size_t count = 0;
    for (int queue = 1; queue < NOOK_DIRTY_QUEUES; queue++) {
        if (patience && queue == NOOK_DIRTY_WAITING) continue;
        while (world->dirty[queue].count && count < capacity) {
            nook_slot *slot = NOOK_OWNER(world->dirty[queue].ends.next, nook_slot, dirty);
            const bool taken = !patience || is_ready(world, patience, slot->node.key);
            move_dirty(world, slot, taken ? 0 : NOOK_DIRTY_WAITING);
            if (taken) keys[count++] = slot->node.key;
        }
    }
    world->clock += count != 0;
    return count;
}

nook_status nook_world_set_dirty(nook_world *world, nook_chunk_key key, bool dirty) {
    nook_slot *slot;
    const nook_status status = require_loaded(world, key, &slot);
    if (status != NOOK_OK) return status;
    world->clock += !dirty && slot->dirty_in;
    if (dirty)
        make_dirty(world, slot);
    else
        move_dirty(world, slot, 0);
    return NOOK_OK;
}
