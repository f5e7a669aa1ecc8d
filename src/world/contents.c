#include "contents.h"

#include <assert.h>
#include <string.h>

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
    nook_array_drop(settings, contents->light);
}

bool nook_light_own(const nook_settings *settings, nook_contents *contents) {
    nook_light_array *old = contents->light;
    if (old && old->shared.holders == 1) return true;
    nook_light_array *own = light_array_create(settings);
    if (!own) return false;
    if (old)
        memcpy(own->bytes, old->bytes, sizeof own->bytes);
    else
        memset(own->bytes, contents->uniform_light, sizeof own->bytes);
    nook_array_drop(settings, old);
    contents->light = own;
    return true;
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
    if (!contents->light || !is_uniform(contents->light, suspect)) return;
    contents->uniform_light = contents->light->bytes[0];
    nook_array_drop(settings, contents->light);
    contents->light = NULL;
}

void nook_light_from_planes(const nook_settings *settings, const uint32_t *planes, size_t pitch,
                            nook_light_array **spare, nook_contents *contents) {
    nook_light_array *light = *spare;
    assert(light && !contents->light);
    for (int z = 0; z < 32; z++)
        settings->kernels->join_bytes(planes + 32 * z, pitch, light->bytes + NOOK_SLAB_CELLS * z);
    contents->uniform_light = light->bytes[0];
    if (is_uniform(light, NOOK_CHUNK_CELLS - 1)) return;
    contents->light = light;
    *spare = NULL;
}
