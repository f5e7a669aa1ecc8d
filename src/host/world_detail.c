#include "world_detail.h"

#include <math.h>
#include <nook/light.h>
#include <stdlib.h>
#include <string.h>

int nook_compare_lod_keys(const void *left, const void *right) {
    const nook_lod_key *from = left, *to = right;
    const nook_chunk_key a = from->chunk, b = to->chunk;
    if (from->level != to->level) return from->level - to->level;
    return a.z != b.z ? a.z - b.z : a.y != b.y ? a.y - b.y : a.x - b.x;
}

// Only loaded chunks reach coarser levels, so this loads the missing air that has shadow or lamp
// light in it.
static nook_status load_lit_air(nook_world *world, const nook_world_detail *fine) {
    uint8_t light[NOOK_CHUNK_CELLS];
    nook_status status = NOOK_OK;
    for (size_t i = 0; i < fine->count * NOOK_NEIGHBOUR_COUNT && status == NOOK_OK; i++) {
        const nook_chunk_key from = fine->chunks[i / NOOK_NEIGHBOUR_COUNT].key.chunk;
        const int part = (int)(i % NOOK_NEIGHBOUR_COUNT);
        const nook_chunk_key key = {from.x + part % 3 - 1, from.y + part / 3 % 3 - 1,
                                    from.z + part / 9 - 1};
        if (nook_world_chunk_state(world, key).loaded ||
            nook_world_read_light(world, nook_chunk_box(key), light) != NOOK_OK)
            continue;
        if (light[0] != NOOK_MAX_LIGHT || memcmp(light, light + 1, sizeof light - 1) != 0)
            status = nook_world_fill(world, nook_chunk_box(key), 0);
    }
    nook_lighter *lighter = status == NOOK_OK ? nook_lighter_create(NULL) : NULL;
    status = lighter ? nook_light_update(lighter, world) : NOOK_ERROR_MEMORY;
    nook_lighter_destroy(lighter);
    return status == NOOK_ERROR_NO_LIGHT ? NOOK_OK : status;
}

// All of level 0 must be chosen.
static nook_status make_levels(nook_world *world, int count, nook_world_detail *chosen) {
    nook_status status = load_lit_air(world, chosen);
    if (status == NOOK_OK) status = nook_levels_create(world, count, &chosen->levels);
    return status == NOOK_OK ? nook_levels_update(chosen->levels) : status;
}

static nook_status choose_all(nook_world *world, int level, nook_world_detail *chosen) {
    const size_t count = nook_world_list_chunks(world, NULL, 0);
    nook_chunk_key *keys = calloc(count + 1, sizeof *keys);
    free(chosen->chunks);
    chosen->chunks = keys ? calloc(count + 1, sizeof *chosen->chunks) : NULL;
    if (chosen->chunks) chosen->count = nook_world_list_chunks(world, keys, count);
    for (size_t i = 0; chosen->chunks && i < count; i++)
        chosen->chunks[i] = (nook_chosen_chunk){{keys[i], level}, world, 0};
    free(keys);
    return chosen->chunks ? NOOK_OK : NOOK_ERROR_MEMORY;
}

// The box around the chosen chunks, which are of level 0, and how far from `at` it reaches.
static nook_box bounds_of(const nook_world_detail *chosen, const double at[3], double *reach) {
    int32_t low[3] = {INT32_MAX, INT32_MAX, INT32_MAX}, high[3] = {INT32_MIN, INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < chosen->count; i++) {
        const nook_cell first = nook_chunk_box(chosen->chunks[i].key.chunk).min;
        const int32_t cell[3] = {first.x, first.y, first.z};
        for (int axis = 0; axis < 3; axis++) {
            if (cell[axis] < low[axis]) low[axis] = cell[axis];
            if (cell[axis] + NOOK_CHUNK_SIZE > high[axis])
                high[axis] = cell[axis] + NOOK_CHUNK_SIZE;
        }
    }
    *reach = 0;
    for (int axis = 0; axis < 3; axis++)
        *reach = hypot(*reach, fmax(at[axis] - low[axis], high[axis] - at[axis]));
    return (nook_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

// Tells the tree of each chunk that it wants, until it wants no more. A chunk's "mesh" is its
// world.
static nook_status choose_by_tree(nook_lod *lod, nook_detail detail, nook_world_detail *chosen) {
    const nook_lod_camera camera = {.eye = {detail.at[0], detail.at[1], detail.at[2]}};
    const nook_lod_draw *draws;
    size_t count;
    for (bool wanted = true; wanted;) {
        nook_status status = nook_lod_choose(lod, &camera, &draws, &count);
        nook_lod_key key;
        for (wanted = false; status == NOOK_OK && nook_lod_take_wanted(lod, &key, 1);
             wanted = true) {
            nook_world *world = nook_levels_world(chosen->levels, key.level);
            const bool loaded = nook_world_chunk_state(world, key.chunk).loaded;
            status = nook_lod_put(lod, key, NULL, loaded || detail.smooth ? world : NULL, NULL);
        }
        if (status != NOOK_OK) return status;
    }
    free(chosen->chunks);
    chosen->chunks = calloc(count + 1, sizeof *chosen->chunks);
    if (!chosen->chunks) return NOOK_ERROR_MEMORY;
    chosen->count = count;
    for (size_t i = 0; i < count; i++)
        chosen->chunks[i] = (nook_chosen_chunk){draws[i].key, draws[i].mesh, draws[i].seams};
    return NOOK_OK;
}

static nook_cell moved_within(nook_cell cell, double by) {
    int32_t at[3] = {cell.x, cell.y, cell.z};
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (int32_t)fmax(-NOOK_WORLD_EXTENT, fmin(at[axis] + by, NOOK_WORLD_EXTENT));
    return (nook_cell){at[0], at[1], at[2]};
}

// All of level 0 is chosen to start with.
static nook_status choose_around(nook_world *world, nook_detail detail, nook_world_detail *chosen) {
    double reach;
    nook_box bounds = bounds_of(chosen, detail.at, &reach);
    if (!chosen->count || reach <= detail.radius) return NOOK_OK;
    if (detail.smooth) {
        const double margin = reach / 4 + 8; // More than a few of the coarsest cells.
        bounds = (nook_box){moved_within(bounds.min, -margin), moved_within(bounds.max, margin)};
        reach += 2 * margin;
    }
    if (detail.radius > NOOK_MAX_DETAIL_RADIUS || reach + 1 > ldexp(detail.radius, NOOK_MAX_LEVEL))
        return NOOK_ERROR_LIMIT;
    const nook_lod_options options = {.detail_radius = (float)detail.radius,
                                      .view_distance = (float)(reach + 1),
                                      .bounds = bounds,
                                      .balanced = detail.smooth};
    nook_lod *lod;
    nook_status status = nook_lod_create(&options, &lod);
    if (status == NOOK_OK) status = make_levels(world, nook_lod_level_count(lod), chosen);
    if (status == NOOK_OK) status = choose_by_tree(lod, detail, chosen);
    nook_lod_destroy(lod);
    return status;
}

nook_status nook_choose_detail(nook_world *world, nook_detail detail, nook_world_detail *chosen) {
    *chosen = (nook_world_detail){0};
    const int level = detail.radius > 0 ? 0 : detail.level;
    nook_status status = choose_all(world, 0, chosen);
    if (status == NOOK_OK && level) status = make_levels(world, level + 1, chosen);
    if (status == NOOK_OK && level)
        status = choose_all(nook_levels_world(chosen->levels, level), level, chosen);
    if (status == NOOK_OK && detail.radius > 0) status = choose_around(world, detail, chosen);
    if (status == NOOK_OK)
        qsort(chosen->chunks, chosen->count, sizeof *chosen->chunks, nook_compare_lod_keys);
    return status;
}

void nook_world_detail_release(nook_world_detail *chosen) {
    nook_levels_destroy(chosen->levels);
    free(chosen->chunks);
    *chosen = (nook_world_detail){0};
}
