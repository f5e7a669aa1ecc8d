#include "list.h"

#include <string.h>

#include "memory.h"

void *nook_list_reserve(const nook_allocator *allocator, nook_list *list, size_t more,
                        size_t item_size) {
    const size_t used = list->count * item_size, needed = used + more * item_size;
    if (needed > list->room) {
        const size_t room = needed > 2 * list->room ? needed : 2 * list->room;
        void *items = nook_allocate(allocator, room);
        if (!items) return NULL;
        if (used) memcpy(items, list->items, used);
        nook_release(allocator, list->items, list->room);
        *list = (nook_list){items, list->count, room};
    }
    return (char *)list->items + used;
}

bool nook_list_append(const nook_allocator *allocator, nook_list *list, const void *item,
                      size_t item_size) {
    void *end = nook_list_reserve(allocator, list, 1, item_size);
    if (!end) return false;
    memcpy(end, item, item_size);
    list->count++;
    return true;
}

void nook_list_release(const nook_allocator *allocator, nook_list *list) {
    nook_release(allocator, list->items, list->room);
    *list = (nook_list){0};
}
