// Circular doubly linked lists whose links lie in their members, so that joining one cannot fail.
#ifndef NOOK_WORLD_LIST_H
#define NOOK_WORLD_LIST_H

#include <stdbool.h>
#include <stddef.h>

// A list's head, or a member's place in it. A member in no list has NULL links.
typedef struct nook_link {
    struct nook_link *previous, *next;
} nook_link;

static inline void list_init(nook_link *list) { list->previous = list->next = list; }
static inline bool is_listed(const nook_link *link) { return link->next != NULL; }

// A member that is already listed keeps its place.
static inline void list_append(nook_link *list, nook_link *link) {
    if (is_listed(link)) return;
    *link = (nook_link){list->previous, list};
    list->previous->next = link;
    list->previous = link;
}

// The member must be in no list.
static inline void list_prepend(nook_link *list, nook_link *link) { list_append(list->next, link); }

static inline void list_remove(nook_link *link) {
    if (!is_listed(link)) return;
    link->previous->next = link->next;
    link->next->previous = link->previous;
    *link = (nook_link){NULL, NULL};
}

#endif
