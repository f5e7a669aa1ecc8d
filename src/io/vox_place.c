// Puts a scene into a world. Voxels are first dealt into a bin for each chunk, so that each chunk
// is written once, and memory follows the number of voxels however far apart they are.
#include <nook/chunk.h>
#include <string.h>

#include "../base/memory.h"
#include "vox_reader.h"

// A cell is packed as three fields of FIELD bits, each with BIAS added. A rotation is then three
// multiplications, and a mask gives the chunk.
enum { FIELD = 21, BIAS = 1 << (FIELD - 1), PAGE_VOXELS = 254, SLAB_PAGES = 256 };
_Static_assert(NOOK_VOX_MAX_TRANSLATION + 256 < BIAS, "every cell must fit");

typedef struct bin_page {
    struct bin_page *next;
    uint32_t voxels[PAGE_VOXELS]; // Each is its index in the chunk * 256 + its id.
} bin_page;

typedef struct page_slab {
    struct page_slab *previous;
    size_t used;
    bin_page pages[SLAB_PAGES];
} page_slab;

typedef struct chunk_bin {
    uint64_t chunk; // Its first cell, packed.
    bin_page *first, *last;
    size_t in_last;
} chunk_bin;

typedef struct voxel_dealer {
    const vox_scene *scene;
    vox_fault fault;
    nook_progress progress;
    chunk_bin *bins; // A hash table, at most half full. An empty slot has no page.
    size_t slots, bin_count;
    page_slab *slab;
} voxel_dealer;

static uint64_t pack(int64_t x, int64_t y, int64_t z) {
    return (uint64_t)x + ((uint64_t)y << FIELD) + ((uint64_t)z << 2 * FIELD);
}

static int32_t unpack(uint64_t cell, int axis) {
    return (int32_t)(cell >> axis * FIELD & ((1u << FIELD) - 1)) - BIAS;
}

static void *allocate(voxel_dealer *dealer, size_t size) {
    void *memory = nook_allocate(&dealer->scene->allocator, size);
    if (!memory) nook_vox_check(&dealer->fault, NOOK_ERROR_MEMORY);
    return memory;
}

// Dealing is the first half of the job, and writing the second.
static bool may_go_on(voxel_dealer *dealer, int half, size_t done, size_t count) {
    const nook_progress *progress = &dealer->progress;
    if (dealer->fault.status == NOOK_OK && progress->report &&
        !progress->report(progress->user, (half + (double)done / (double)count) / 2))
        nook_vox_check(&dealer->fault, NOOK_ERROR_CANCELLED);
    return dealer->fault.status == NOOK_OK;
}

static chunk_bin *find_slot(chunk_bin *bins, size_t slots, uint64_t chunk) {
    const uint64_t hash = (chunk ^ chunk >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    size_t slot = (size_t)(hash >> 40) & (slots - 1);
    while (bins[slot].first && bins[slot].chunk != chunk) slot = (slot + 1) & (slots - 1);
    return &bins[slot];
}

static bool resize_table(voxel_dealer *dealer, size_t slots) {
    chunk_bin *bins = allocate(dealer, slots * sizeof *bins);
    if (!bins) return false;
    memset(bins, 0, slots * sizeof *bins);
    for (size_t i = 0; i < dealer->slots; i++)
        if (dealer->bins[i].first) *find_slot(bins, slots, dealer->bins[i].chunk) = dealer->bins[i];
    nook_release(&dealer->scene->allocator, dealer->bins, dealer->slots * sizeof *bins);
    dealer->bins = bins;
    dealer->slots = slots;
    return true;
}

static bool add_page(voxel_dealer *dealer, chunk_bin *bin) {
    if (!dealer->slab || dealer->slab->used == SLAB_PAGES) {
        page_slab *fresh = allocate(dealer, sizeof *fresh);
        if (!fresh) return false;
        fresh->previous = dealer->slab;
        fresh->used = 0;
        dealer->slab = fresh;
    }
    bin_page *added = &dealer->slab->pages[dealer->slab->used++];
    added->next = NULL;
    *(bin->first ? &bin->last->next : &bin->first) = added;
    bin->last = added;
    bin->in_last = 0;
    return true;
}

// The bin of a chunk, with room for a voxel; or NULL after a fault.
static chunk_bin *open_bin(voxel_dealer *dealer, uint64_t chunk) {
    if (2 * dealer->bin_count == dealer->slots && !resize_table(dealer, 2 * dealer->slots))
        return NULL;
    chunk_bin *found = find_slot(dealer->bins, dealer->slots, chunk);
    if (found->first && found->in_last < PAGE_VOXELS) return found;
    const size_t limit = vox_max_chunks(dealer->scene->vox.file_size);
    if (!found->first && ++dealer->bin_count > limit) {
        nook_vox_fail(&dealer->fault, NOOK_ERROR_LIMIT, NOOK_VOX_NO_OFFSET,
                      "the scene is past the limit of %zu chunks for a file of its size", limit);
        return NULL;
    }
    found->chunk = chunk;
    return add_page(dealer, found) ? found : NULL;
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
    while (voxel < end) {
        const uint64_t chunk = packed_cell(base, step, *voxel) & ~within_chunk;
        chunk_bin *bin = open_bin(dealer, chunk);
        if (!bin) return;
        uint32_t *dealt = bin->last->voxels;
        size_t count = bin->in_last;
        for (; voxel < end && count < PAGE_VOXELS; voxel++) {
            const uint64_t local = packed_cell(base, step, *voxel) - chunk;
            if (local & ~within_chunk) break;
            const uint64_t index = local | local >> (FIELD - 5) | local >> (2 * FIELD - 10);
            dealt[count++] = (uint32_t)(index % NOOK_CHUNK_CELLS) << 8 | voxel->id;
        }
        bin->in_last = count;
    }
}

static void deal_scene(voxel_dealer *dealer, const nook_vox *vox) {
    for (size_t i = 0; i < vox->node_count && may_go_on(dealer, 0, i, vox->node_count); i++)
        if (vox->nodes[i].model != NOOK_VOX_NONE)
            deal_model(dealer, &vox->models[vox->nodes[i].model], &vox->nodes[i].global);
}

// Returns how many cells of air it filled.
static size_t empty_bin(const chunk_bin *bin, uint16_t *ids) {
    size_t filled = 0;
    for (const bin_page *page = bin->first; page; page = page->next) {
        const size_t count = page->next ? PAGE_VOXELS : bin->in_last;
        for (size_t i = 0; i < count; i++) {
            uint16_t *id = &ids[page->voxels[i] >> 8];
            filled += *id == 0;
            *id = page->voxels[i] & 0xff;
        }
    }
    return filled;
}

static nook_status insert_chunk(nook_world *world, nook_chunk_key key, const uint16_t *ids) {
    nook_chunk *chunk;
    nook_status status = nook_chunk_create(world, ids, NULL, &chunk);
    if (status == NOOK_OK) status = nook_world_insert(world, key, chunk);
    if (status != NOOK_OK) nook_chunk_destroy(chunk);
    return status;
}

static nook_status write_bin(const chunk_bin *bin, uint16_t *ids, nook_world *world,
                             size_t *filled) {
    const nook_chunk_key key = nook_chunk_key_of(
        (nook_cell){unpack(bin->chunk, 0), unpack(bin->chunk, 1), unpack(bin->chunk, 2)});
    if (!nook_world_chunk_state(world, key).loaded) {
        memset(ids, 0, NOOK_CHUNK_CELLS * sizeof *ids);
        *filled += empty_bin(bin, ids);
        return insert_chunk(world, key, ids);
    }
    const nook_status status = nook_world_read(world, nook_chunk_box(key), ids);
    if (status != NOOK_OK) return status;
    *filled += empty_bin(bin, ids);
    return nook_world_write(world, nook_chunk_box(key), ids);
}

static size_t write_bins(voxel_dealer *dealer, nook_world *world) {
    size_t filled = 0;
    uint16_t *ids = allocate(dealer, NOOK_CHUNK_CELLS * sizeof *ids);
    for (size_t i = 0; ids && i < dealer->slots; i++)
        if (dealer->bins[i].first && may_go_on(dealer, 1, i, dealer->slots))
            nook_vox_check(&dealer->fault, write_bin(&dealer->bins[i], ids, world, &filled));
    nook_release(&dealer->scene->allocator, ids, NOOK_CHUNK_CELLS * sizeof *ids);
    return filled;
}

static void release_bins(voxel_dealer *dealer) {
    const nook_allocator *allocator = &dealer->scene->allocator;
    nook_release(allocator, dealer->bins, dealer->slots * sizeof *dealer->bins);
    while (dealer->slab) {
        page_slab *last = dealer->slab;
        dealer->slab = last->previous;
        nook_release(allocator, last, sizeof *last);
    }
}

nook_status nook_vox_place(const nook_vox *vox, const nook_vox_place_options *options,
                           nook_world *world, size_t *filled) {
    const nook_vox_place_options chosen = options ? *options : (nook_vox_place_options){0};
    voxel_dealer dealer = {
        .scene = (const vox_scene *)vox, .fault.error = chosen.error, .progress = chosen.progress};
    size_t count = 0;
    if (!vox || !world) {
        nook_vox_check(&dealer.fault, NOOK_ERROR_ARGUMENT);
    } else if (resize_table(&dealer, 64)) {
        const nook_vox_transform unmoved = vox_shift(0, 0, 0);
        if (chosen.model)
            deal_model(&dealer, chosen.model, &unmoved);
        else
            deal_scene(&dealer, vox);
        count = write_bins(&dealer, world);
        release_bins(&dealer);
    }
    if (filled) *filled = count;
    return dealer.fault.status;
}
