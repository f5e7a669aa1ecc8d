// Patches of about one height go side by side on a shelf. The atlas is split into columns, and a
// new shelf goes on top of the lowest, so that few texels are left empty.
#include "atlas.h"

#include <nook/quad.h>
#include <string.h>

#include "../base/vec_portable.h"

enum { NOOK_COLUMN_WIDTH = 64, NOOK_PROBES = 4 };
enum { NOOK_PLACE_Y = 14, NOOK_PLACE_STEPS = 3 << 28 };

static const uint8_t shelf_heights[NOOK_SHELF_KINDS] = {2, 3, 4, 6, 9, 17, 33};
static const nook_patch unit_patch = {.width = 1, .height = 1};

size_t nook_atlas_packer_size(int width, int channels) {
    // A face takes at most 4 texels of shelf, and a closed shelf is over half full.
    const size_t rows = 8 * (size_t)NOOK_MAX_QUADS / (size_t)width + 128;
    return sizeof(nook_atlas_packer) + rows * (size_t)(width * channels);
}

void nook_atlas_start(nook_atlas_packer *packer, int width, int channels) {
    packer->width = width;
    packer->height = 0;
    packer->channels = channels;
    packer->column_count = width < NOOK_COLUMN_WIDTH ? 1 : width / NOOK_COLUMN_WIDTH;
    memset(packer->shelves, 0, sizeof packer->shelves);
    memset(packer->column_heights, 0, (size_t)packer->column_count * sizeof(int));
    memset(packer->known, 0, sizeof packer->known);
}

static struct nook_shelf open_shelf(nook_atlas_packer *packer, int height) {
    int *heights = packer->column_heights, lowest = 0;
    for (int column = 1; column < packer->column_count; column++)
        if (heights[column] < heights[lowest]) lowest = column;
    const int width = packer->width / packer->column_count;
    const struct nook_shelf shelf = {lowest * width, heights[lowest], (lowest + 1) * width};
    heights[lowest] += height;
    if (heights[lowest] > packer->height) {
        const size_t row = (size_t)packer->width * (size_t)packer->channels;
        memset(packer->texels + row * (size_t)packer->height, 0,
               row * (size_t)(heights[lowest] - packer->height));
        packer->height = heights[lowest];
    }
    return shelf;
}

static nook_atlas_spot find_room(nook_atlas_packer *packer, nook_patch patch) {
    int kind = 0;
    while (shelf_heights[kind] <= patch.height) kind++;
    struct nook_shelf *shelf = &packer->shelves[kind];
    if (shelf->x + patch.width >= shelf->end) *shelf = open_shelf(packer, shelf_heights[kind]);
    const nook_atlas_spot spot = {(uint16_t)shelf->x, (uint16_t)shelf->y};
    shelf->x += patch.width + 1;
    return spot;
}

// Writes a patch at `spot`, or only tells whether it is there already.
NOOK_INLINE bool visit_patch(nook_atlas_packer *packer, nook_atlas_spot spot, nook_patch patch,
                             const uint32_t *blocks, size_t channels, bool write) {
    const size_t pitch = (size_t)packer->width * channels, half = 2 * channels;
    uint8_t *first = packer->texels + spot.y * pitch + spot.x * channels;
    const uint8_t *block = (const uint8_t *)blocks;
    uint64_t differences = 0;
    for (int t = 0; t <= patch.height; t += 2)
        for (int s = 0; s <= patch.width; s += 2, block += 2 * half) {
            uint8_t *texels = first + (size_t)block_start(t, patch.height) * pitch +
                              (size_t)block_start(s, patch.width) * channels;
            for (size_t row = 0; row < 2; row++) {
                uint64_t new_texels = 0, old_texels = 0;
                memcpy(&new_texels, block + row * half, half);
                if (write)
                    memcpy(texels + row * pitch, &new_texels, half);
                else
                    memcpy(&old_texels, texels + row * pitch, half);
                differences |= new_texels ^ old_texels;
            }
        }
    return !differences;
}

// Finds a patch in the atlas, or adds it. If its slots in `known` are taken, it is not shared.
NOOK_INLINE nook_atlas_spot share_patch(nook_atlas_packer *packer, nook_patch patch,
                                        const uint32_t *blocks, uint64_t sum, size_t channels) {
    const uint32_t size = (uint32_t)(patch.width << 6 | patch.height);
    const uint64_t hash = (sum + size) * UINT64_C(0x9e3779b97f4a7c15);
    const uint32_t key = (uint32_t)(hash >> 32) << 12 | size;
    struct nook_known_patch *slot = NULL;
    for (uint32_t probe = 0; probe < NOOK_PROBES; probe++) {
        slot = &packer->known[((hash >> 52) + probe) % NOOK_KNOWN_PATCHES];
        if (!slot->key) break;
        if (slot->key == key && visit_patch(packer, slot->spot, patch, blocks, channels, false))
            return slot->spot;
    }
    *slot = (struct nook_known_patch){key, find_room(packer, patch)};
    visit_patch(packer, slot->spot, patch, blocks, channels, true);
    return slot->spot;
}

// Returns the patch's place, and moves `*blocks` past it.
NOOK_INLINE uint32_t place_patch(nook_atlas_packer *packer, nook_patch patch,
                                 const uint32_t **blocks, size_t channels) {
    const uint32_t *words = *blocks;
    const size_t count = (size_t)((patch.width / 2 + 1) * (patch.height / 2 + 1)) * channels;
    const uint32_t if_uniform = channels == 1 ? (words[0] & 0xff) * 0x01010101 : words[0];
    uint64_t sum = 0, first_block = 0;
    uint32_t varies = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (sum << 13 | sum >> 51) + words[i];
        if (i < channels) first_block = sum;
        varies |= words[i] ^ if_uniform;
    }
    *blocks += count;
    // All that a uniform patch needs is in its first block.
    const nook_atlas_spot spot = count == channels || !varies
                                     ? share_patch(packer, unit_patch, words, first_block, channels)
                                     : share_patch(packer, patch, words, sum, channels);
    return spot.x | (uint32_t)spot.y << NOOK_PLACE_Y | (varies ? NOOK_PLACE_STEPS : 0);
}

NOOK_INLINE void place_patches(nook_atlas_packer *packer, size_t count, uint32_t *places,
                               size_t channels) {
    const uint32_t *blocks = packer->blocks;
    for (size_t i = 0; i < count; i++) {
        const nook_patch patch = packer->patches[i];
        places[patch.quad] = patch.width + patch.height == 2
                                 ? place_patch(packer, unit_patch, &blocks, channels)
                                 : place_patch(packer, patch, &blocks, channels);
    }
}

void nook_atlas_place(nook_atlas_packer *packer, size_t count, uint32_t *places) {
    if (packer->channels == 1)
        place_patches(packer, count, places, 1);
    else
        place_patches(packer, count, places, 4);
}

void nook_atlas_add_open_row(nook_atlas_packer *packer) {
    const size_t channels = (size_t)packer->channels, size = (size_t)packer->width * channels;
    uint8_t *row = packer->texels + size * (size_t)packer->height++;
    for (size_t i = 0; i < size; i++) row[i] = i % channels ? UINT8_MAX : 0;
}
