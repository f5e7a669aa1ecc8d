// A growing array. All zero is an empty one.
#ifndef NOOK_BASE_LIST_H
#define NOOK_BASE_LIST_H

#include <nook/base.h>

typedef struct nook_list {
    void *items;
    size_t count;
    size_t room; // In bytes.
} nook_list;

// Makes room for `more` items. Returns the first of them, or NULL with the list unchanged.
void *nook_list_reserve(const nook_allocator *allocator, nook_list *list, size_t more,
                        size_t item_size);

// Copies an item to the end. Returns false if memory runs out.
bool nook_list_append(const nook_allocator *allocator, nook_list *list, const void *item,
                      size_t item_size);

void nook_list_release(const nook_allocator *allocator, nook_list *list);

#endif
