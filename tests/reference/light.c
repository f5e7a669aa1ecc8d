#include "light.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const nook_light_scene *scene;
    uint8_t *light;
    int shift; // Of the nibble being spread.
    int steps[NOOK_FACE_COUNT];
    int *queue;
    bool *queued;
    int cell_count, head, length;
} search;

int nook_reference_stopping_sides(const nook_block *blocks, uint16_t id) {
    const nook_block *block = &blocks[id];
    const bool cube = block->shape == NOOK_SHAPE_CUBE || block->shape == NOOK_SHAPE_CUBE_AND_MODEL;
    if (!id) return 0;
    return cube && block->layer == NOOK_LAYER_OPAQUE ? NOOK_ALL_SIDES : block->light_stopping_sides;
}

static int stopping_sides(const nook_light_scene *scene, int cell) {
    return nook_reference_stopping_sides(scene->blocks, scene->ids[cell]);
}

static int wrap(const search *s, int at) { return at < s->cell_count ? at : at - s->cell_count; }

static void raise_to(search *s, int cell, int level) {
    if (level <= (s->light[cell] >> s->shift & 15)) return;
    s->light[cell] = (uint8_t)((s->light[cell] & ~(15 << s->shift)) | level << s->shift);
    if (!s->queued[cell]) s->queue[wrap(s, s->head + s->length++)] = cell;
    s->queued[cell] = true;
}

// Light of `level` comes to a cell's side `face`.
static void offer(search *s, int cell, int face, int level) {
    const nook_light_scene *scene = s->scene;
    if (level <= (s->light[cell] >> s->shift & 15)) return;
    if (!(scene->flags[cell] & NOOK_CELL_LOADED) || stopping_sides(scene, cell) >> face & 1) return;
    const bool sun = s->shift == 0, underground = scene->flags[cell] & NOOK_CELL_UNDERGROUND;
    const bool free_fall = sun && level == 15 && face == NOOK_FACE_POS_Y && !underground;
    const int step = free_fall ? 0 : sun ? scene->sun_decay : 1;
    raise_to(s, cell, level - step - scene->blocks[scene->ids[cell]].absorption);
}

static void spread(search *s) {
    while (s->length) {
        const int cell = s->queue[s->head], stops = stopping_sides(s->scene, cell);
        s->head = wrap(s, s->head + 1);
        s->length--;
        s->queued[cell] = false;
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            if (stops == NOOK_ALL_SIDES || !(stops >> face & 1))
                offer(s, cell + s->steps[face], face ^ 1, s->light[cell] >> s->shift & 15);
    }
}

void nook_reference_light(const nook_light_scene *scene, uint8_t *light) {
    const int row = scene->size[0], slab = row * scene->size[1], count = slab * scene->size[2];
    search s = {.scene = scene,
                .light = light,
                .steps = {1, -1, row, -row, slab, -slab},
                .queue = malloc((size_t)count * sizeof(int)),
                .queued = calloc((size_t)count, sizeof(bool)),
                .cell_count = count};
    if (!s.queue || !s.queued) abort();
    memset(light, 0, (size_t)count);
    for (int cell = 0; cell < count; cell++) // No sky reaches an underground cell directly.
        if (scene->flags[cell] == NOOK_CELL_LOADED && scene->flags[cell + row] == NOOK_CELL_SKY)
            offer(&s, cell, NOOK_FACE_POS_Y, 15);
    spread(&s);
    s.shift = 4;
    for (int cell = 0; cell < count; cell++)
        if (scene->flags[cell] & NOOK_CELL_LOADED)
            raise_to(&s, cell, scene->blocks[scene->ids[cell]].emission);
    spread(&s);
    free(s.queue);
    free(s.queued);
}
