// The usual way to light voxels, to race against: queue searches on flat arrays, built with -O2.
// It knows only what the races use: air, opaque blocks, one kind of lamp, and open sky on top.
#ifndef NOOK_TESTS_BENCH_QUEUE_LIGHT_H
#define NOOK_TESTS_BENCH_QUEUE_LIGHT_H

#include <stdint.h>

enum { NOOK_WALL_ID = 1, NOOK_LAMP_ID = 20 }; // The lamp gives 15 and is not opaque.

// Cells go x fastest, then y, then z. The outermost ones are walls, so that no step needs a check.
typedef struct nook_queue_light {
    int size[3];
    uint16_t *ids;
    uint8_t *light;
    int *queue, *removals; // One element a cell.
} nook_queue_light;

void nook_queue_light_all(nook_queue_light *scene);
void nook_queue_place_lamp(nook_queue_light *scene, int cell);
void nook_queue_remove_lamp(nook_queue_light *scene, int cell);

#endif
