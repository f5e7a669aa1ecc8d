// Puts a scene into a world. Packing a chunk costs as much as moving thousands of voxels, so voxels
// are dealt into a bin for each chunk first. Bins take pages from a small pool, and are written to
// the world when it runs out.
#include <string.h>

#include "../base/memory.h"
#include "vox_reader.h"

// A cell is packed as three fields of FIELD bits, each with BIAS added. A rotation is then three
// multiplications, and a mask gives the chunk.
enum { FIELD = 21, BIAS = 1 << (FIELD - 1) };
_Static_assert(NOOK_VOX_MAX_TRANSLATION + 256 < BIAS, "every cell must fit");

enum { PAGE_VOXELS = 126, LEAST_PAGES = 3072, MAX_BINS = 1024, SLOTS = 2 * MAX_BINS };

typedef struct bin_page {
    struct bin_page *next;
    uint32_t voxels[PAGE_VOXELS]; // Each is its index in the chunk * 256 + its id.
} bin_page;

typedef struct chunk_bin {
    uint64_t chunk; // Its first cell, packed.
    bin_page *first, *last;
    uint32_t in_last;
} chunk_bin;

typedef struct voxel_dealer {
    nook_world *world;
    nook_status status;
    nook_progress progress;
    size_t dealt, total, filled; // Voxels, voxels, and cells of air.
    size_t bin_count, bins_written, page_count, pages_started;
    bin_page *free_pages;
    uint16_t slots[SLOTS]; // A hash table of the bins' numbers, plus 1.
    chunk_bin bins[MAX_BINS];
    uint16_t ids[NOOK_CHUNK_CELLS];
    bin_page pages[];
} voxel_dealer;

static uint64_t pack(int64_t x, int64_t y, int64_t z) {
    return (uint64_t)x + ((uint64_t)y << FIELD) + ((uint64_t)z << 2 * FIELD);
}

static int32_t unpack(uint64_t cell, int axis) {
    return (int32_t)(cell >> axis * FIELD & ((1u << FIELD) - 1)) - BIAS;
}

static nook_cell cell_in(const chunk_bin *bin, uint32_t index) {
    const uint64_t cell = bin->chunk + pack(index & 31, index >> 5 & 31, index >> 10);
    return (nook_cell){unpack(cell, 0), unpack(cell, 1), unpack(cell, 2)};
}

static bool may_go_on(voxel_dealer *dealer) {
    const nook_progress *progress = &dealer->progress;
    if (dealer->status == NOOK_OK && progress->report &&
        !progress->report(progress->user, (double)dealer->dealt / (double)(dealer->total + 1)))
        dealer->status = NOOK_ERROR_CANCELLED;
    return dealer->status == NOOK_OK;
}

// For a bin of one page, which is not worth packing a chunk for.
static nook_status set_each(voxel_dealer *dealer, const chunk_bin *bin) {
    nook_status status = NOOK_OK;
    for (size_t i = 0; i < bin->in_last && status == NOOK_OK; i++) {
        const uint32_t voxel = bin->first->voxels[i];
        const nook_cell cell = cell_in(bin, voxel >> 8);
        dealer->filled += nook_world_get(dealer->world, cell) == 0;
        status = nook_world_set(dealer->world, cell, voxel & 0xff);
    }
    return status;
}

static nook_status rewrite_chunk(voxel_dealer *dealer, const chunk_bin *bin) {
    const nook_chunk_key key = nook_chunk_key_of(cell_in(bin, 0));
    const nook_box box = nook_chunk_box(key);
    const bool loaded = nook_world_chunk_state(dealer->world, key).loaded;
    if (!loaded) memset(dealer->ids, 0, sizeof dealer->ids);
    // The scene gives only part of a chunk. Writing one cell of a missing chunk loads it as air, or
    // is refused if the world does not know it to be air.
    const nook_status status = loaded ? nook_world_read(dealer->world, box, dealer->ids)
                                      : nook_world_set(dealer->world, box.min, 0);
    if (status != NOOK_OK) return status;
    size_t filled = 0;
    for (const bin_page *page = bin->first; page; page = page->next) {
        const size_t count = page->next ? PAGE_VOXELS : bin->in_last;
        for (size_t i = 0; i < count; i++) {
            uint16_t *id = &dealer->ids[page->voxels[i] >> 8];
            filled += *id == 0;
            *id = page->voxels[i] & 0xff;
        }
    }
    dealer->filled += filled;
    return nook_world_write(dealer->world, box, dealer->ids);
}

static void empty_bin(voxel_dealer *dealer, chunk_bin *bin) {
    if (!bin->first) return;
    if (may_go_on(dealer))
        dealer->status = bin->first->next ? rewrite_chunk(dealer, bin) : set_each(dealer, bin);
    bin->last->next = dealer->free_pages;
    dealer->free_pages = bin->first;
    *bin = (chunk_bin){bin->chunk, .in_last = PAGE_VOXELS};
}

static void empty_all_bins(voxel_dealer *dealer) {
    for (size_t i = 0; i < dealer->bin_count; i++) empty_bin(dealer, &dealer->bins[i]);
    dealer->bin_count = dealer->bins_written = 0;
    memset(dealer->slots, 0, sizeof dealer->slots);
}

// Bins give their pages back oldest first, as those are the least likely to get more voxels.
static bin_page *take_page(voxel_dealer *dealer) {
    if (!dealer->free_pages && dealer->pages_started < dealer->page_count)
        return &dealer->pages[dealer->pages_started++];
    while (!dealer->free_pages) {
        if (dealer->bins_written == dealer->bin_count) dealer->bins_written = 0;
        empty_bin(dealer, &dealer->bins[dealer->bins_written++]);
    }
    bin_page *page = dealer->free_pages;
    dealer->free_pages = page->next;
    return page;
}

// The bin of a chunk, with room for a voxel.
static chunk_bin *open_bin(voxel_dealer *dealer, uint64_t chunk) {
    if (dealer->bin_count == MAX_BINS) empty_all_bins(dealer);
    size_t slot = (size_t)((chunk ^ chunk >> 31) * UINT64_C(0x9e3779b97f4a7c15) >> 40) % SLOTS;
    while (dealer->slots[slot] && dealer->bins[dealer->slots[slot] - 1].chunk != chunk)
        slot = (slot + 1) % SLOTS;
    if (!dealer->slots[slot]) {
        dealer->bins[dealer->bin_count++] = (chunk_bin){chunk, .in_last = PAGE_VOXELS};
        dealer->slots[slot] = (uint16_t)dealer->bin_count;
    }
    chunk_bin *bin = &dealer->bins[dealer->slots[slot] - 1];
    if (bin->in_last < PAGE_VOXELS) return bin;

    bin_page *page = take_page(dealer);
    page->next = NULL;
    *(bin->first ? &bin->last->next : &bin->first) = page;
    bin->last = page;
    bin->in_last = 0;
    return bin;
}

static uint64_t packed_cell(uint64_t base, const uint64_t step[3], nook_vox_voxel voxel) {
    return base + voxel.x * step[0] + voxel.y * step[1] + voxel.z * step[2];
}

static void deal_model(voxel_dealer *dealer, const nook_vox_model *model,
                       const nook_vox_transform *transform) {
    int32_t origin[3];
    nook_vox_locate(transform, model->pivot, (nook_cell){0, 0, 0}, origin);
    const uint64_t base = pack(origin[0] + BIAS, origin[1] + BIAS, origin[2] + BIAS);
    uint64_t step[3];
    for (int i = 0; i < 3; i++)
        step[i] =
            pack(transform->rotation[0][i], transform->rotation[1][i], transform->rotation[2][i]);

    const uint64_t within_chunk = pack(31, 31, 31);
    const nook_vox_voxel *voxel = model->voxels, *const end = voxel + model->voxel_count;
    while (voxel < end && dealer->status == NOOK_OK) {
        const uint64_t chunk = packed_cell(base, step, *voxel) & ~within_chunk;
        chunk_bin *bin = open_bin(dealer, chunk);
        uint32_t *dealt = bin->last->voxels;
        uint32_t count = bin->in_last;
        for (; voxel < end && count < PAGE_VOXELS; voxel++) {
            const uint64_t local = packed_cell(base, step, *voxel) - chunk;
            if (local & ~within_chunk) break;
            const uint64_t index = local | local >> (FIELD - 5) | local >> (2 * FIELD - 10);
            dealt[count++] = (uint32_t)(index % NOOK_CHUNK_CELLS) << 8 | voxel->id;
        }
        dealer->dealt += count - bin->in_last;
        bin->in_last = count;
    }
}

nook_status nook_vox_place(const nook_vox *vox, const nook_vox_place_options *options,
                           nook_world *world, size_t *filled) {
    const nook_vox_place_options chosen = options ? *options : (nook_vox_place_options){0};
    vox_fault fault = {.error = chosen.error};
    if (filled) *filled = 0;
    if (!vox || !world) return nook_vox_check(&fault, NOOK_ERROR_ARGUMENT);
    const nook_vox_node lone = {.model = 0, .global = vox_shift(0, 0, 0)};
    const nook_vox_node *nodes = vox->nodes;
    const nook_vox_model *models = vox->models;
    size_t node_count = vox->node_count;
    if (chosen.model) nodes = &lone, models = chosen.model, node_count = 1;

    // Files list voxels layer by layer. With room for an eighth of the largest model, which is a
    // layer of chunks, each chunk is packed only once or twice.
    size_t total = 0, page_count = LEAST_PAGES;
    for (size_t i = 0; i < node_count; i++) {
        const size_t count = nodes[i].model < 0 ? 0 : models[nodes[i].model].voxel_count;
        if (count / 8 / PAGE_VOXELS > page_count) page_count = count / 8 / PAGE_VOXELS;
        total += count;
    }
    const nook_allocator *allocator = &((const vox_scene *)vox)->allocator;
    const size_t size = sizeof(voxel_dealer) + page_count * sizeof(bin_page);
    voxel_dealer *dealer = nook_allocate(allocator, size);
    if (!dealer) return nook_vox_check(&fault, NOOK_ERROR_MEMORY);
    memset(dealer, 0, offsetof(voxel_dealer, bins));
    dealer->world = world;
    dealer->progress = chosen.progress;
    dealer->total = total;
    dealer->page_count = page_count;
    for (size_t i = 0; i < node_count && may_go_on(dealer); i++)
        if (nodes[i].model >= 0) deal_model(dealer, &models[nodes[i].model], &nodes[i].global);
    empty_all_bins(dealer);
    if (filled) *filled = dealer->filled;
    nook_vox_check(&fault, dealer->status);
    nook_release(allocator, dealer, size);
    return fault.status;
}
