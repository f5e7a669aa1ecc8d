#include "drops.h"

#include <string.h>

#include "../base/bits.h"

nook_status nook_check_drops(nook_drops drops) {
    if (drops.count && !drops.items) return NOOK_ERROR_ARGUMENT;
    for (size_t i = 0; i < drops.count; i++)
        if (!drops.items[i].depth || drops.items[i].cell >= NOOK_CHUNK_CELLS ||
            (i && drops.items[i].cell <= drops.items[i - 1].cell))
            return NOOK_ERROR_VALUE;
    return NOOK_OK;
}

size_t nook_list_drops(const uint32_t *plane, const uint8_t *depths, nook_drop *drops) {
    size_t count = 0;
    for (int word = 0; word < NOOK_PLANE_WORDS; word++)
        for (uint32_t cells = plane[word]; cells; cells &= cells - 1, count++) {
            const int cell = 32 * word + lowest_bit(cells);
            if (drops) drops[count] = (nook_drop){(uint16_t)cell, depths[cell]};
        }
    return count;
}

nook_drop_array *nook_drops_allocate(const nook_settings *settings, size_t count) {
    nook_drop_array *array = nook_array_create(settings, sizeof *array + count * sizeof(nook_drop));
    if (array) array->count = (uint32_t)count;
    return array;
}

bool nook_drops_copy(const nook_settings *settings, nook_drops drops, nook_drop_array **array) {
    nook_drop_array *copy = drops.count ? nook_drops_allocate(settings, drops.count) : NULL;
    if (drops.count && !copy) return false;
    if (copy) memcpy(copy->items, drops.items, drops.count * sizeof(nook_drop));
    nook_array_drop(settings, *array);
    *array = copy;
    return true;
}

bool nook_same_drops(nook_drops a, nook_drops b) {
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = a.items[i].cell == b.items[i].cell && a.items[i].depth == b.items[i].depth;
    return same;
}
