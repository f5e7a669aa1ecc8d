#include "light.h"

#include <stdlib.h>
#include <string.h>

#include "shapes.h"

typedef struct {
    const nook_light_scene *scene;
    nook_light_kind *kinds; // By id.
    uint8_t *light;
    int shift; // Of the nibble being spread.
    int steps[NOOK_FACE_COUNT];
    int *queue;
    bool *queued;
    int cell_count, head, length;
} search;

nook_light_kind nook_reference_light_kind(const nook_block *blocks, uint16_t id) {
    const nook_block *block = &blocks[id];
    const bool cube = block->shape == NOOK_SHAPE_CUBE || block->shape == NOOK_SHAPE_CUBE_AND_MODEL;
    if (!id) return (nook_light_kind){0};
    if (cube && block->layer == NOOK_LAYER_OPAQUE) return (nook_light_kind){NOOK_ALL_SIDES, false};
    if (block->shape != NOOK_SHAPE_BOXES)
        return (nook_light_kind){block->light_stopping_sides & NOOK_ALL_SIDES, false};
    const nook_reference_shape shape = nook_reference_shape_of(block);
    return (nook_light_kind){shape.stops & NOOK_ALL_SIDES, shape.thick};
}

bool nook_reference_halves_close(nook_light_kind a, nook_light_kind b, int axis) {
    for (int side = 0; side < NOOK_FACE_COUNT && a.thick && b.thick; side++)
        if (side / 2 != axis && a.stops >> side & 1 && b.stops >> (side ^ 1) & 1) return true;
    return false;
}

static nook_light_kind kind_at(const search *s, int cell) { return s->kinds[s->scene->ids[cell]]; }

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
    if (!(scene->flags[cell] & NOOK_CELL_LOADED) || kind_at(s, cell).stops >> face & 1) return;
    const bool sun = s->shift == 0, underground = scene->flags[cell] & NOOK_CELL_UNDERGROUND;
    const bool free_fall = sun && level == 15 && face == NOOK_FACE_POS_Y && !underground;
    const int step = free_fall ? 0 : sun ? scene->sun_decay : 1;
    raise_to(s, cell, level - step - scene->blocks[scene->ids[cell]].absorption);
}

static void spread(search *s) {
    while (s->length) {
        const int cell = s->queue[s->head];
        const nook_light_kind own = kind_at(s, cell);
        s->head = wrap(s, s->head + 1);
        s->length--;
        s->queued[cell] = false;
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            if (own.stops == NOOK_ALL_SIDES ||
                !(own.stops >> face & 1 ||
                  nook_reference_halves_close(own, kind_at(s, cell + s->steps[face]), face / 2)))
                offer(s, cell + s->steps[face], face ^ 1, s->light[cell] >> s->shift & 15);
    }
}

static int count_cells(const nook_light_scene *scene) {
    return scene->size[0] * scene->size[1] * scene->size[2];
}

static int last_id_in(const nook_light_scene *scene) {
    int last_id = 0;
    for (int cell = 0; cell < count_cells(scene); cell++)
        if (scene->ids[cell] > last_id) last_id = scene->ids[cell];
    return last_id;
}

static void search_light(const nook_light_scene *scene, bool with_sun, uint8_t *light) {
    const int row = scene->size[0], slab = row * scene->size[1], count = count_cells(scene);
    const int last_id = last_id_in(scene);
    search s = {.scene = scene,
                .kinds = calloc((size_t)last_id + 1, sizeof(nook_light_kind)),
                .light = light,
                .steps = {1, -1, row, -row, slab, -slab},
                .queue = malloc((size_t)count * sizeof(int)),
                .queued = calloc((size_t)count, sizeof(bool)),
                .cell_count = count};
    if (!s.kinds || !s.queue || !s.queued) abort();
    for (int id = 0; id <= last_id; id++)
        s.kinds[id] = nook_reference_light_kind(scene->blocks, (uint16_t)id);
    memset(light, 0, (size_t)count);
    for (int cell = 0; with_sun && cell < count;
         cell++) // No sky reaches an underground cell directly.
        if (scene->flags[cell] == NOOK_CELL_LOADED && scene->flags[cell + row] == NOOK_CELL_SKY)
            offer(&s, cell, NOOK_FACE_POS_Y, 15);
    spread(&s);
    s.shift = 4;
    for (int cell = 0; cell < count; cell++)
        if (scene->flags[cell] & NOOK_CELL_LOADED)
            raise_to(&s, cell, scene->blocks[scene->ids[cell]].emission);
    spread(&s);
    free(s.kinds);
    free(s.queue);
    free(s.queued);
}

void nook_reference_light(const nook_light_scene *scene, uint8_t *light) {
    search_light(scene, true, light);
}

// The plain block that does to emissive light what `block` does to red, green or blue.
static nook_block as_seen_by(nook_block block, int color) {
    int top = 0;
    for (int i = 0; i < 3; i++)
        if (block.emission_color[i] > top) top = block.emission_color[i];
    if (top)
        block.emission = (uint8_t)((block.emission * block.emission_color[color] + top / 2) / top);
    block.absorption += block.color_absorption[color];
    return block;
}

void nook_reference_colored_light(const nook_light_scene *scene, uint16_t *light) {
    const int count = count_cells(scene), kinds = last_id_in(scene) + 1;
    uint8_t *bytes = malloc((size_t)count);
    nook_block *blocks = malloc((size_t)kinds * sizeof *blocks);
    if (!bytes || !blocks) abort();
    search_light(scene, true, bytes);
    for (int cell = 0; cell < count; cell++) light[cell] = bytes[cell] & 15;
    nook_light_scene one_color = *scene;
    one_color.blocks = blocks;
    for (int color = 0; color < 3; color++) {
        for (int id = 0; id < kinds; id++) blocks[id] = as_seen_by(scene->blocks[id], color);
        search_light(&one_color, false, bytes);
        for (int cell = 0; cell < count; cell++)
            light[cell] |= (uint16_t)(bytes[cell] << 4 * color);
    }
    free(bytes);
    free(blocks);
}

uint8_t nook_reference_light_byte(uint16_t light) {
    int top = 0;
    for (int shift = 4; shift < 16; shift += 4)
        if ((light >> shift & 15) > top) top = light >> shift & 15;
    return (uint8_t)(top << 4 | (light & 15));
}
