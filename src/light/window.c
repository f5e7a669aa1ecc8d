// From palettes to the planes that a flood reads.
#include <string.h>

#include "../base/bits.h"
#include "lighter.h"

void nook_window_clear(nook_window *window) {
    for (int plane = NOOK_PLANE_OPEN; plane < NOOK_PLANE_MATCH; plane++) {
        if (window->slabs[plane])
            memset(plane_of(window, plane), 0, NOOK_PLANE_WORDS * sizeof(uint32_t));
        window->slabs[plane] = 0;
    }
    window->sided = false;
}

// The mask of the planes that a block's cells belong in.
static uint64_t planes_for(nook_block_light block, bool paths) {
    const uint64_t lamp = (uint64_t)(block.emission > 0) << (NOOK_PLANE_LEVEL + block.emission);
    if (is_closed(block) || !paths) return lamp;
    return lamp | UINT64_C(1) << (NOOK_PLANE_OPEN + block.absorption) |
           (uint64_t)block.stopping_sides << NOOK_PLANE_STOPS |
           (uint64_t)block.thick << NOOK_PLANE_THICK;
}

int nook_color_traits(const nook_settings *settings, const nook_contents *contents) {
    const nook_packed_ids ids = packed_ids(contents);
    int traits = 0;
    for (int entry = 0; keeps_color(settings) && entry < ids.palette_count; entry++) {
        const nook_block_light white = block_light(settings, ids.palette[entry]);
        for (int channel = 1; channel < NOOK_COLOR_CHANNELS; channel++) {
            const nook_block_light block = channel_light(settings, ids.palette[entry], channel);
            if (block.emission) traits |= NOOK_HAS_LAMP;
            if (block.emission != white.emission) traits |= NOOK_HAS_TINTED_LAMP;
            if (block.absorption != white.absorption && !is_closed(block))
                traits |= NOOK_HAS_FILTER;
        }
    }
    return traits;
}

void nook_window_add_chunk(nook_flooder *flooder, const nook_settings *settings,
                           const nook_contents *contents, const nook_overlap *overlap, int channel,
                           bool paths) {
    nook_window *window = &flooder->window;
    const nook_packed_ids ids = packed_ids(contents);
    for (int entry = 0; entry < ids.palette_count; entry++) {
        if (entry && !ids.palette[entry]) continue; // No cell uses it.
        const nook_block_light block = channel_light(settings, ids.palette[entry], channel);
        uint64_t planes = planes_for(block, paths);
        if (!planes) continue;
        window->sided |= is_sided(block);
        settings->kernels->match(&ids, (uint32_t)entry, overlap->min[2] + overlap->shift[2],
                                 overlap->end[2] + overlap->shift[2],
                                 plane_of(window, NOOK_PLANE_MATCH));
        for (; planes; planes &= planes - 1)
            flooder->kernels->stamp(window, overlap, lowest_bit(planes));
    }
}

// The cells of a word whose next cell along `axis` is in `plane`.
static uint32_t next_along(const uint32_t *plane, int word, int axis) {
    if (axis == 0) return plane[word] >> 1;
    return axis == 2 ? plane[word + 32] : word % 32 < 31 ? plane[word + 1] : 0;
}

// Each wall becomes a stopping side of the cell before it. No later word reads that cell again.
void nook_window_join_halves(nook_window *window) {
    const uint32_t *thick = plane_of(window, NOOK_PLANE_THICK);
    uint32_t *stops = plane_of(window, NOOK_PLANE_STOPS);
    for (uint32_t slabs = window->slabs[NOOK_PLANE_THICK]; slabs; slabs &= slabs - 1)
        for (int z = lowest_bit(slabs), word = 32 * z; word < 32 * z + 32; word++) {
            if (!thick[word]) continue;
            uint32_t walls[3] = {0};
            for (int axis = 0; axis < 3; axis++) {
                for (int side = 0; side < NOOK_FACE_COUNT; side++)
                    if (side / 2 != axis)
                        walls[axis] |=
                            stops[side * NOOK_PLANE_PITCH + word] &
                            next_along(stops + (side ^ 1) * NOOK_PLANE_PITCH, word, axis);
                walls[axis] &= thick[word] & next_along(thick, word, axis);
            }
            for (int axis = 0; axis < 3; axis++) {
                stops[2 * axis * NOOK_PLANE_PITCH + word] |= walls[axis];
                window->slabs[NOOK_PLANE_STOPS + 2 * axis] |= (uint32_t)(walls[axis] != 0) << z;
            }
        }
}
