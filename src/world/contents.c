#include "contents.h"

#include <assert.h>
#include <string.h>

#include "../base/bits.h"
#include "../base/memory.h"

void *nook_array_create(const nook_settings *settings, size_t size) {
    nook_shared *shared = nook_allocate_aligned(&settings->allocator, size);
    if (shared) *shared = (nook_shared){.holders = 1, .size = (uint32_t)size};
    return shared;
}

void nook_array_drop(const nook_settings *settings, void *array) {
    nook_shared *shared = array;
    assert(!shared || shared->holders);
    if (shared && !--shared->holders)
        nook_release_aligned(&settings->allocator, shared, shared->size);
}

void nook_contents_drop(const nook_settings *settings, const nook_contents *contents) {
    nook_array_drop(settings, contents->ids);
    nook_light_drop(settings, contents->light);
}

nook_light_array *nook_light_create(const nook_settings *settings) {
    nook_light_array *light = nook_array_create(settings, sizeof *light);
    if (light) light->color = NULL;
    return light;
}

void nook_light_drop(const nook_settings *settings, nook_light_array *light) {
    if (!light) return;
    assert(!light->color || light->color->shared.holders == light->shared.holders);
    nook_array_drop(settings, light->color);
    nook_array_drop(settings, light);
}

static nook_color_array *create_color(const nook_settings *settings) {
    nook_color_array *color = nook_array_create(settings, sizeof *color);
    if (color) color->tinted_slabs = 0;
    return color;
}

bool nook_spares_fill(const nook_settings *settings, nook_spares *spares, bool colored) {
    if (!spares->light) spares->light = nook_light_create(settings);
    if (spares->light && colored && !spares->color) spares->color = create_color(settings);
    return spares->light && (spares->color || !colored);
}

void nook_spares_drop(const nook_settings *settings, nook_spares *spares) {
    nook_light_drop(settings, spares->light);
    nook_array_drop(settings, spares->color);
    *spares = (nook_spares){0};
}

static bool copy_light(const nook_settings *settings, nook_contents *contents) {
    const nook_color_array *color = color_of(contents);
    nook_spares own = {0};
    if (!nook_spares_fill(settings, &own, color)) {
        nook_spares_drop(settings, &own);
        return false;
    }
    if (contents->light)
        memcpy(own.light->bytes, contents->light->bytes, NOOK_CHUNK_CELLS);
    else
        memset(own.light->bytes, contents->uniform_light, NOOK_CHUNK_CELLS);
    if (color) {
        memcpy(own.color->pairs, color->pairs, sizeof color->pairs);
        own.color->tinted_slabs = color->tinted_slabs;
    }
    own.light->color = own.color;
    nook_light_drop(settings, contents->light);
    contents->light = own.light;
    return true;
}

bool nook_light_own(const nook_settings *settings, nook_contents *contents, bool colored) {
    if ((!contents->light || contents->light->shared.holders > 1) &&
        !copy_light(settings, contents))
        return false;
    nook_light_array *light = contents->light;
    if (!colored || light->color) return true;
    nook_color_array *color = light->color = create_color(settings);
    if (!color) return false;
    memcpy(color->pairs[0], light->bytes, NOOK_CHUNK_CELLS);
    for (int cell = 0; cell < NOOK_CHUNK_CELLS; cell++)
        color->pairs[1][cell] = white_pair(color->pairs[0][cell]);
    return true;
}

void nook_color_settle(const nook_settings *settings, nook_light_array *light, uint32_t slabs) {
    nook_color_array *color = light->color;
    assert(color->shared.holders == 1);
    color->tinted_slabs &= ~slabs;
    for (; slabs; slabs &= slabs - 1) {
        const int z = lowest_bit(slabs), first = NOOK_SLAB_CELLS * z;
        const bool tinted = settings->kernels->highest(
            color->pairs[0] + first, color->pairs[1] + first, light->bytes + first);
        color->tinted_slabs |= (uint32_t)tinted << z;
    }
}

void nook_color_drop(const nook_settings *settings, nook_contents *contents) {
    if (!color_of(contents)) return;
    assert(contents->light->shared.holders == 1);
    nook_array_drop(settings, contents->light->color);
    contents->light->color = NULL;
}

static bool is_uniform(const nook_light_array *light, int suspect) {
    const uint8_t *bytes = light->bytes, first = bytes[0];
    if (bytes[suspect] != first || bytes[suspect ^ 1] != first || bytes[suspect ^ 32] != first ||
        bytes[suspect ^ 1024] != first)
        return false;
    // The bytes are all equal if the first 64 are, and each later one equals the one 64 before it.
    // An offset of 64 keeps both sides aligned, which is much quicker than an offset of 1.
    return !memcmp(bytes, bytes + 1, 63) && !memcmp(bytes, bytes + 64, NOOK_CHUNK_CELLS - 64);
}

void nook_light_compact(const nook_settings *settings, nook_contents *contents, int suspect) {
    const nook_color_array *color = color_of(contents);
    if (color && color->tinted_slabs) return;
    nook_color_drop(settings, contents);
    if (!contents->light || !is_uniform(contents->light, suspect)) return;
    contents->uniform_light = contents->light->bytes[0];
    nook_array_drop(settings, contents->light);
    contents->light = NULL;
}

void nook_join_planes(const nook_settings *settings, const uint32_t *planes, size_t pitch,
                      uint8_t *bytes) {
    for (int z = 0; z < 32; z++)
        settings->kernels->join_bytes(planes + 32 * z, pitch, bytes + NOOK_SLAB_CELLS * z);
}

void nook_light_adopt(const nook_settings *settings, nook_spares *spares, bool colored,
                      nook_contents *contents) {
    nook_light_array *light = spares->light;
    assert(light && !light->color && !contents->light);
    if (colored) {
        light->color = spares->color;
        nook_color_settle(settings, light, UINT32_MAX);
        *(light->color->tinted_slabs ? &spares->color : &light->color) = NULL;
    }
    contents->uniform_light = light->bytes[0];
    if (!light->color && is_uniform(light, NOOK_CHUNK_CELLS - 1)) return;
    contents->light = light;
    spares->light = NULL;
}
