#include "queue_light.h"

#include <stdbool.h>
#include <string.h>

static bool is_open(uint16_t id) { return !id || id == NOOK_LAMP_ID; }

static inline void spread(const nook_queue_light *scene, int count, int shift) {
    const int row = scene->size[0], slab = row * scene->size[1];
    const int steps[6] = {1, -1, row, -row, slab, -slab};
    const uint16_t *ids = scene->ids;
    uint8_t *light = scene->light;
    int *queue = scene->queue;
    for (int head = 0; head < count; head++) {
        const int cell = queue[head], level = (light[cell] >> shift & 15) - 1;
        for (int face = 0; face < 6; face++) {
            const int next = cell + steps[face];
            if ((light[next] >> shift & 15) >= level || !is_open(ids[next])) continue;
            light[next] = (uint8_t)((light[next] & ~(15 << shift)) | level << shift);
            queue[count++] = next;
        }
    }
}

// Sun goes down each column first, so that the search visits every cell once.
void nook_queue_light_all(nook_queue_light *scene) {
    const int row = scene->size[0], slab = row * scene->size[1], cells = slab * scene->size[2];
    memset(scene->light, 0, (size_t)cells);
    int count = 0;
    for (int z = 0; z < scene->size[2]; z++)
        for (int x = 0; x < row; x++)
            for (int cell = (z + 1) * slab - 2 * row + x; is_open(scene->ids[cell]); cell -= row)
                scene->light[scene->queue[count++] = cell] = 15;
    spread(scene, count, 0);
    count = 0;
    for (int cell = 0; cell < cells; cell++)
        if (scene->ids[cell] == NOOK_LAMP_ID) scene->light[scene->queue[count++] = cell] |= 0xf0;
    spread(scene, count, 4);
}

void nook_queue_place_lamp(nook_queue_light *scene, int cell) {
    scene->ids[cell] = NOOK_LAMP_ID;
    scene->light[scene->queue[0] = cell] |= 0xf0;
    spread(scene, 1, 4);
}

// One queue darkens what the lamp lit, and fills the other with the light that it runs into.
void nook_queue_remove_lamp(nook_queue_light *scene, int cell) {
    const int row = scene->size[0], slab = row * scene->size[1];
    const int steps[6] = {1, -1, row, -row, slab, -slab};
    uint8_t *light = scene->light;
    int *removals = scene->removals, count = 0, relit = 0;
    scene->ids[cell] = 0;
    light[cell] &= 15;
    removals[count++] = cell << 4 | 15;
    for (int head = 0; head < count; head++) {
        const int from = removals[head] >> 4, had = removals[head] & 15;
        for (int face = 0; face < 6; face++) {
            const int next = from + steps[face], level = light[next] >> 4;
            if (level >= had) {
                scene->queue[relit++] = next;
            } else if (level) {
                light[next] &= 15;
                removals[count++] = next << 4 | level;
            }
        }
    }
    spread(scene, relit, 4);
}
