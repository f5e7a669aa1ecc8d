// Doubly linked lists whose links lie in their members, so that joining one cannot fail.
#ifndef NOOK_WORLD_LIST_H
#define NOOK_WORLD_LIST_H

#include <stdbool.h>
#include <stddef.h>

// The struct that has `pointer` as its `field`.
#define NOOK_OWNER(pointer, type, field) ((type *)((char *)(pointer)-offsetof(type, field)))

typedef struct nook_link {
    struct nook_link *previous, *next;
} nook_link;

// The links form a ring through `ends`.
typedef struct nook_queue {
    nook_link ends;
    size_t count;
} nook_queue;

// A member is in at most one of an array of queues, and knows it by its index. 0 stands for none.
static inline void queues_init(nook_queue *queues, int count) {
    for (nook_queue *queue = queues; queue < queues + count; queue++)
        *queue = (nook_queue){{&queue->ends, &queue->ends}, 0};
}

// Moves a link from one of the queues to the back or the front of another, or of the same.
static inline void queue_move(nook_queue *queues, nook_link *link, int from, int to,
                              bool to_front) {
    if (from) {
        link->previous->next = link->next;
        link->next->previous = link->previous;
        queues[from].count--;
    }
    if (!to) return;
    nook_link *next = to_front ? queues[to].ends.next : &queues[to].ends;
    *link = (nook_link){next->previous, next};
    link->previous->next = next->previous = link;
    queues[to].count++;
}

#endif
