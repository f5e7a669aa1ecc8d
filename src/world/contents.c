#include "contents.h"

#include <string.h>

#include "../base/memory.h"

void *nook_array_create(const nook_settings *settings, size_t size) {
    nook_shared *shared = nook_allocate_aligned(&settings->allocator, size);
    if (shared) *shared = (nook_shared){.holders = 1, .size = (uint32_t)size};
    return shared;
}

void nook_array_drop(const nook_settings *settings, void *array) {
    nook_shared *shared = array;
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
    nook_light_array *own = nook_array_create(settings, sizeof *own);
    if (!own) return false;
    if (old)
        memcpy(own->bytes, old->bytes, sizeof own->bytes);
    else
        memset(own->bytes, contents->uniform_light, sizeof own->bytes);
    nook_array_drop(settings, old);
    contents->light = own;
    return true;
}

void nook_light_compact(const nook_settings *settings, nook_contents *contents, int suspect) {
    if (!contents->light) return;
    const uint8_t *bytes = contents->light->bytes, first = bytes[0];
    if (bytes[suspect] != first || bytes[suspect ^ 1] != first || bytes[suspect ^ 32] != first ||
        bytes[suspect ^ 1024] != first)
        return;
    // Comparing with a shift of a whole cache line is much quicker than with a shift of one.
    if (memcmp(bytes, bytes + 1, 63) != 0 || memcmp(bytes, bytes + 64, NOOK_CHUNK_CELLS - 64) != 0)
        return;
    contents->uniform_light = first;
    nook_array_drop(settings, contents->light);
    contents->light = NULL;
}

bool nook_light_from_planes(const nook_settings *settings, const uint32_t *planes, size_t pitch,
                            nook_contents *contents) {
    contents->light = nook_array_create(settings, sizeof *contents->light);
    if (!contents->light) return false;
    for (int z = 0; z < 32; z++)
        settings->kernels->join_bytes(planes + 32 * z, pitch,
                                      contents->light->bytes + NOOK_SLAB_CELLS * z);
    nook_light_compact(settings, contents, NOOK_CHUNK_CELLS - 1);
    return true;
}
