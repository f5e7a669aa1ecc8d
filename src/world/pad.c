// Loading the air that light needs around a sparse scene.
#include <stdlib.h>

#include "../base/memory.h"
#include "world.h"

// The chunks from `key` up to the height `top`, inclusive.
typedef struct {
    nook_chunk_key key;
    int32_t top;
} column;

static int compare(int32_t a, int32_t b) { return (a > b) - (a < b); }

static int by_place(const void *first, const void *second) {
    const nook_chunk_key a = ((const column *)first)->key, b = ((const column *)second)->key;
    return 4 * compare(a.z, b.z) + 2 * compare(a.x, b.x) + compare(a.y, b.y);
}

// Lists a column three chunks tall at each loaded chunk and at the eight beside it.
static void list_columns(const nook_world *world, column *columns) {
    for (nook_slot *slot = NULL; (slot = nook_map_next(&world->map, slot));)
        for (int i = 0; i < 9; i++) {
            const nook_chunk_key key = slot->key;
            *columns++ = (column){{key.x + i % 3 - 1, key.y - 1, key.z + i / 3 - 1}, key.y + 1};
        }
}

// Joins the columns that lie above one another. Returns how many chunks lay between them.
static uint64_t join_columns(column *columns, size_t *count) {
    qsort(columns, *count, sizeof *columns, by_place);
    uint64_t gaps = 0;
    column *last = columns;
    for (const column *next = columns + 1; next < columns + *count; next++) {
        if (next->key.x != last->key.x || next->key.z != last->key.z) {
            *++last = *next;
            continue;
        }
        if (next->key.y > last->top) gaps += (uint64_t)(next->key.y - last->top - 1);
        last->top = next->top;
    }
    *count = (size_t)(last - columns) + 1;
    return gaps;
}

// Makes every slot before it loads any, so that a failure changes nothing.
static nook_status load_columns(nook_world *world, const column *columns, size_t count) {
    nook_slot *made = NULL;
    size_t made_count = 0;
    bool ready = true;
    for (size_t i = 0; i < count; i++)
        for (nook_chunk_key key = columns[i].key; ready && key.y <= columns[i].top; key.y++) {
            if (!key_in_range(key) || map_find(&world->map, key)) continue;
            nook_slot *slot = nook_slot_create(world, key);
            ready = slot != NULL;
            if (!ready) break;
            slot->next = made;
            made = slot;
            made_count++;
        }
    ready = ready && nook_map_reserve(&world->map, &world->settings.allocator, made_count);
    for (nook_slot *next; made; made = next) {
        next = made->next;
        (ready ? nook_slot_load : nook_slot_destroy)(world, made);
    }
    return ready ? NOOK_OK : NOOK_ERROR_MEMORY;
}

nook_status nook_world_pad_with_air(nook_world *world) {
    if (!world) return NOOK_ERROR_ARGUMENT;
    size_t count = 9 * world->map.count;
    if (!count) return NOOK_OK;
    const size_t size = count * sizeof(column);
    column *columns = nook_allocate(&world->settings.allocator, size);
    if (!columns) return NOOK_ERROR_MEMORY;
    list_columns(world, columns);
    const nook_status status = join_columns(columns, &count) > NOOK_MAX_GAP_CHUNKS
                                   ? NOOK_ERROR_LIMIT
                                   : load_columns(world, columns, count);
    nook_release(&world->settings.allocator, columns, size);
    return status;
}
