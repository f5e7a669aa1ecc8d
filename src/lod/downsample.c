// Eight chunks to one. Each child becomes an octant in bit planes, under the coarse chunk's own
// palette, and the octants are then joined.
#include <assert.h>
#include <nook/downsample.h>

#include "../base/memory.h"
#include "../block/layout.h"
#include "../world/chunk.h"
#include "kernel.h"

// One of the views, in the form of a snapshot.
typedef struct {
    nook_packed_ids ids;
    nook_packed_light light;
    nook_drops drops;
    const nook_block_table *blocks;
    nook_contents packed; // Holds the ids of a view of arrays.
} source;

struct nook_downsampler {
    // The child in hand. `child_depths` is written only where `kinds.lowered` is set.
    nook_kind_planes kinds;
    nook_octant octant;
    uint16_t child_ids[NOOK_CHUNK_CELLS];
    uint8_t child_light[2][NOOK_CHUNK_CELLS], child_depths[NOOK_CHUNK_CELLS];

    // The coarse chunk. Entry 0 is kept for air. `depths` is written only where `dropped` is set.
    nook_octant_plane octants[8][NOOK_MAX_PLANES];
    uint32_t planes[NOOK_MAX_PLANES * NOOK_PLANE_WORDS], dropped[NOOK_PLANE_WORDS];
    uint8_t light[2][NOOK_CHUNK_CELLS], depths[NOOK_CHUNK_CELLS];
    int pair_count; // Of `light`: none, its bytes, or two pairs of channels if it is in colour.
    uint16_t palette[NOOK_CHUNK_CELLS], cell_counts[NOOK_CHUNK_CELLS];
    uint16_t entries[NOOK_MAX_BLOCKS]; // By id. Right only if `palette` agrees.
    nook_drop drops[NOOK_CHUNK_CELLS];
    uint32_t palette_count, air_cells;

    const source *source; // The one whose cells are being entered.
    bool halved;          // They are a child's, and not kept from before.
    const nook_lod_kernels *kernels;
    nook_settings settings; // For packing.
};

nook_downsampler *nook_downsampler_create(const nook_downsampler_options *options) {
    static const nook_lod_kernels *const kernels[] = NOOK_KERNELS(nook_lod_kernels);
    static const nook_world_kernels *const world_kernels[] = NOOK_KERNELS(nook_world_kernels);
    const nook_downsampler_options given = options ? *options : (nook_downsampler_options){0};
    nook_simd simd;
    if (!nook_allocator_valid(&given.allocator) || nook_simd_resolve(given.simd, &simd) != NOOK_OK)
        return NULL;
    nook_downsampler *made = nook_allocate_aligned(&given.allocator, sizeof *made);
    if (!made) return NULL;
    made->kernels = kernels[simd];
    made->settings = (nook_settings){.allocator = given.allocator, .kernels = world_kernels[simd]};
    memset(made->entries, 0, sizeof made->entries);
    memset(&made->octant, 0, sizeof made->octant);
    memset(&made->kinds, 0, sizeof made->kinds);
    memset(&made->kinds.solid, 0xff, sizeof made->kinds.solid);
    memset(&made->kinds.filled, 0xff, sizeof made->kinds.filled);
    for (int z = 0; z < 32; z++) made->kinds.filled.rows[bordered_row(32, z)] = 0;
    return made;
}

void nook_downsampler_destroy(nook_downsampler *downsampler) {
    if (!downsampler) return;
    const nook_allocator allocator = downsampler->settings.allocator;
    nook_release_aligned(&allocator, downsampler, sizeof *downsampler);
}

// Spreads the cells of a view that is smaller than a chunk over a whole one, in place.
static void fill_up(void *cells, size_t bytes, const int size[3], int filler) {
    if (size[0] * size[1] * size[2] == NOOK_CHUNK_CELLS) return;
    for (int row = NOOK_PLANE_WORDS; row--;) {
        const int y = row % 32, z = row / 32;
        const size_t width = y < size[1] && z < size[2] ? (size_t)size[0] * bytes : 0;
        char *to = (char *)cells + 32 * bytes * (size_t)row;
        memmove(to, (char *)cells + width * (size_t)(y + size[1] * z), width);
        memset(to + width, filler, 32 * bytes - width);
    }
}

// Splits an array's coloured light into its two pairs of channels.
static nook_status read_colors(nook_downsampler *d, const nook_view *view,
                               nook_packed_light *light) {
    nook_layout layout;
    const nook_status status = nook_layout_unsorted(view, 0, true, &layout);
    if (status != NOOK_OK) return status;
    memset(d->child_light[0], NOOK_FULL_SUN, sizeof *d->child_light);
    memset(d->child_light[1], 0, sizeof *d->child_light);
    for (int z = 0; z < view->size[2]; z++)
        for (int y = 0; y < view->size[1]; y++) {
            const uint8_t *row =
                view->light + y * view->light_stride[1] + z * view->light_stride[2];
            for (int x = 0, cell = cell_number(0, y, z); x < view->size[0]; x++, cell++) {
                d->child_light[0][cell] = row[x * view->light_stride[0]];
                d->child_light[1][cell] = row[x * view->light_stride[0] + 1];
            }
        }
    *light = (nook_packed_light){.sun_red = d->child_light[0], .green_blue = d->child_light[1]};
    return NOOK_OK;
}

static bool has_colors(const nook_view *view) {
    if (!view || !view->packed) return view && view->light && view->colored_light;
    return view->packed->lit && view->packed->light[NOOK_MIDDLE].sun_red;
}

static nook_status open_source(nook_downsampler *d, const nook_view *view, source *from) {
    static const uint16_t air = 0;
    *from = (source){.ids = {.palette = &air, .palette_count = 1}, .light.uniform = NOOK_FULL_SUN};
    if (!view) return NOOK_OK;
    if (view->colors) return NOOK_ERROR_NO_COLOR;
    const nook_status checked = nook_check_drops(view->drops);
    if (checked != NOOK_OK) return checked;
    from->drops = view->drops;
    from->blocks = view->blocks;
    if (view->packed) {
        from->ids = *view->packed->ids[NOOK_MIDDLE];
        if (view->packed->lit) from->light = view->packed->light[NOOK_MIDDLE];
        return nook_check_packed(view, 0, false);
    }
    const bool colored = d->pair_count == 2 && has_colors(view);
    uint8_t *light = view->light && d->pair_count && !colored ? d->child_light[0] : NULL;
    const nook_status status = nook_view_read(view, 0, d->child_ids, light, NULL);
    if (status != NOOK_OK) return status;
    fill_up(d->child_ids, sizeof *d->child_ids, view->size, 0);
    if (light) fill_up(light, 1, view->size, NOOK_FULL_SUN);
    if (!nook_ids_pack_chunk(&d->settings, d->child_ids, &from->packed)) return NOOK_ERROR_MEMORY;
    from->ids = packed_ids(&from->packed);
    from->light.bytes = light;
    return colored ? read_colors(d, view, &from->light) : NOOK_OK;
}

static uint32_t enter(void *context, uint32_t source_entry, uint32_t cells) {
    nook_downsampler *d = context;
    uint16_t id = d->source->ids.palette[source_entry];
    if (d->halved) id = nook_coarse_block_of(d->source->blocks, id).id;
    if (!id) return 0;
    uint32_t entry = d->entries[id];
    if (entry >= d->palette_count || d->palette[entry] != id) {
        // Only the very last cell can find the palette full, and then none is air.
        entry = d->palette_count < NOOK_CHUNK_CELLS ? d->palette_count++ : 0;
        const int planes = planes_for_entries(d->palette_count);
        for (int i = 0; i < 8 && planes > planes_for_entries(entry) && entry; i++)
            d->octants[i][planes - 1] = (nook_octant_plane){{0}};
        d->entries[id] = (uint16_t)entry;
        d->palette[entry] = id;
        d->cell_counts[entry] = 0;
    }
    d->cell_counts[entry] = (uint16_t)(d->cell_counts[entry] + cells);
    d->air_cells -= cells;
    return entry;
}

// The number of an octant's first cell.
static int corner_of(int octant) {
    return cell_number(16 * (octant & 1), 8 * (octant & 2), 4 * (octant & 4));
}

static void add_drop(nook_downsampler *d, int cell, int depth) {
    if (!depth) return;
    d->dropped[cell / 32] |= 1u << cell % 32;
    d->depths[cell] = (uint8_t)depth;
}

// Gives an octant its light, a pair of channels at a time. Unless that is halved, it is the light
// at the same place.
static void add_light(nook_downsampler *d, const nook_packed_light *light, int octant) {
    const int corner = corner_of(octant);
    const bool colored = d->pair_count == 2 && light->sun_red;
    for (int pair = 0; pair < d->pair_count; pair++) {
        const uint8_t *from = !colored ? light->bytes : pair ? light->green_blue : light->sun_red;
        uint8_t *to = d->light[pair];
        const bool white = pair && !colored;
        if (from && d->halved && !white) {
            d->kernels->halve_light(from, to + corner);
            continue;
        }
        for (int row = 0; row < NOOK_OCTANT_ROWS; row++) {
            const int cell = corner + cell_number(0, row % 16, row / 16);
            if (white)
                for (int x = cell; x < cell + 16; x++) to[x] = white_pair(d->light[0][x]);
            else if (from)
                memcpy(to + cell, from + cell, 16);
            else
                memset(to + cell, light->uniform, 16);
        }
    }
}

// Takes an octant of the previous chunk as it is.
static void keep(nook_downsampler *d, const source *from, int octant) {
    const int corner = corner_of(octant);
    for (int plane = 0; plane < from->ids.plane_count; plane++)
        for (int z = 0; z < 16; z++) {
            const uint32_t *rows = from->ids.planes + plane * NOOK_PLANE_WORDS + corner / 32;
            for (int y = 0; y < 16; y++)
                d->octant.indices[plane].rows[16 * z + y] =
                    (uint16_t)(rows[32 * z + y] >> corner % 32);
        }
    memset(&d->octant.present, 0xff, sizeof d->octant.present);
    for (size_t i = 0; i < from->drops.count; i++)
        if ((from->drops.items[i].cell & corner_of(7)) == corner)
            add_drop(d, from->drops.items[i].cell, from->drops.items[i].depth);
}

// What the kernel's sort() does, for a palette that is too long for it.
static void sort_each_cell(nook_downsampler *d, const source *from) {
    for (int z = 0; z < 32; z++) {
        uint16_t slab[NOOK_SLAB_CELLS];
        d->settings.kernels->unpack_ids(&from->ids, z, slab);
        for (int y = 0; y < 32; y++) {
            uint32_t rows[NOOK_KIND_COUNT] = {0};
            for (int x = 0; x < 32; x++)
                rows[nook_coarse_block_of(from->blocks, slab[32 * y + x]).kind] |= 1u << x;
            const int row = bordered_row(y, z);
            d->kinds.solid.rows[row] = rows[NOOK_KIND_SOLID];
            d->kinds.filled.rows[row] = rows[NOOK_KIND_SOLID] | rows[NOOK_KIND_LEAVES];
            d->kinds.water.rows[row] = rows[NOOK_KIND_WATER] | rows[NOOK_KIND_FLOWING];
            d->kinds.lowered.rows[row] = rows[NOOK_KIND_FLOWING];
        }
    }
}

// Fills the planes of kinds, and returns whether any cell may be flowing.
static bool sort_cells(nook_downsampler *d, const source *from) {
    if (from->ids.plane_count > NOOK_MAX_SORTED_PLANES) {
        sort_each_cell(d, from);
        return true;
    }
    nook_kind_lists lists;
    memset(lists.counts, 0, sizeof lists.counts);
    for (int entry = 0; entry < from->ids.palette_count; entry++) {
        const int kind = nook_coarse_block_of(from->blocks, from->ids.palette[entry]).kind;
        if (kind != NOOK_KIND_SOLID) lists.entries[kind][lists.counts[kind]++] = (uint8_t)entry;
    }
    nook_packed_ids ids = from->ids;
    if (!ids.plane_count) ids.planes = d->planes; // Never read, but NULL takes no offset.
    d->kernels->sort(&ids, &lists, &d->kinds);
    return lists.counts[NOOK_KIND_FLOWING];
}

// Leaves `kinds.lowered` with the child's water that has a depth and no water above it.
static void find_depths(nook_downsampler *d, const source *from, bool flowing) {
    uint32_t *lowered = d->kinds.lowered.rows;
    const uint32_t *water = d->kinds.water.rows;
    for (int z = 0; flowing && z < 32; z++)
        for (int y = 0, row = bordered_row(0, z); y < 32; y++, row++) {
            if (!lowered[row]) continue;
            lowered[row] &= ~water[row + 1];
            for (uint32_t cells = lowered[row]; cells; cells &= cells - 1) {
                const uint16_t id = packed_id(&from->ids, lowest_bit(cells), y, z);
                d->child_depths[cell_number(lowest_bit(cells), y, z)] =
                    nook_coarse_block_of(from->blocks, id).depth;
            }
        }
    for (size_t i = 0; i < from->drops.count; i++) {
        const nook_drop drop = from->drops.items[i];
        const int row = bordered_row(drop.cell / 32 % 32, drop.cell / NOOK_SLAB_CELLS);
        lowered[row] |= water[row] & ~water[row + 1] & 1u << drop.cell % 32;
        d->child_depths[drop.cell] = drop.depth;
    }
}

// How far the highest water among a coarse cell's children lies below its top, in 256ths of a
// child.
static int least_depth(const nook_downsampler *d, int x, int y, int z) {
    int least = 2 * 256;
    for (int i = 0; i < 4; i++) {
        const int child_y = 2 * y + i / 2, child_z = 2 * z + i % 2, above = i / 2 ? 0 : 256;
        const int row = bordered_row(child_y, child_z);
        for (uint32_t wet = d->kinds.water.rows[row] & 3u << 2 * x; wet; wet &= wet - 1) {
            const int child_x = lowest_bit(wet);
            const int depth = d->kinds.lowered.rows[row] >> child_x & 1
                                  ? above + d->child_depths[cell_number(child_x, child_y, child_z)]
                                  : above;
            least = depth < least ? depth : least;
        }
    }
    assert(least < 2 * 256);
    return least;
}

static void halve(nook_downsampler *d, const source *from, int octant) {
    const nook_coarse_block first = nook_coarse_block_of(from->blocks, from->ids.palette[0]);
    if (!from->ids.plane_count && !from->drops.count && !first.depth) {
        memset(&d->octant.present, 0xff, sizeof d->octant.present);
        return;
    }
    find_depths(d, from, sort_cells(d, from));
    d->kernels->pick(&from->ids, &d->kinds, d->pair_count ? from->light.bytes : NULL, &d->octant);
    for (int row = 0; row < NOOK_OCTANT_ROWS; row++)
        for (uint32_t cells = d->octant.lowered.rows[row]; cells; cells &= cells - 1) {
            const int x = lowest_bit(cells), y = row % 16, z = row / 16;
            add_drop(d, corner_of(octant) + cell_number(x, y, z), least_depth(d, x, y, z) / 2);
        }
}

// Makes the octants in a mask from one view: a child, or the previous chunk.
static nook_status add_view(nook_downsampler *d, const nook_view *view, int octants, bool halved) {
    source from;
    const nook_status status = open_source(d, view, &from);
    d->source = &from;
    d->halved = halved;
    for (; status == NOOK_OK && octants; octants &= octants - 1) {
        const int octant = lowest_bit((uint32_t)octants);
        (halved ? halve : keep)(d, &from, octant);
        d->kernels->renumber(&d->octant, from.ids.plane_count, enter, d, d->octants[octant]);
        add_light(d, &from.light, octant);
    }
    d->source = NULL;
    nook_contents_drop(&d->settings, &from.packed);
    return status;
}

static nook_status make_octants(nook_downsampler *d, const nook_octants *octants, int pair_count) {
    d->pair_count = pair_count;
    d->palette[0] = 0;
    d->palette_count = 1;
    d->air_cells = NOOK_CHUNK_CELLS;
    memset(d->dropped, 0, sizeof d->dropped);
    nook_status status = NOOK_OK;
    int kept = 0;
    for (int i = 0; i < 8 && status == NOOK_OK; i++) {
        if (octants->children[i])
            status = add_view(d, octants->children[i], 1 << i, true);
        else
            kept |= 1 << i;
    }
    if (status == NOOK_OK && kept) status = add_view(d, octants->previous, kept, false);
    if (!d->palette[0]) d->cell_counts[0] = (uint16_t)d->air_cells;
    return status;
}

static void join_octants(const nook_downsampler *d, uint32_t *restrict planes) {
    for (int plane = 0; plane < planes_for_entries(d->palette_count); plane++)
        for (int octant = 0; octant < 8; octant += 2)
            for (int z = 0; z < 16; z++) {
                const uint16_t *left = d->octants[octant][plane].rows + 16 * z,
                               *right = d->octants[octant + 1][plane].rows + 16 * z;
                uint32_t *rows =
                    planes + plane * NOOK_PLANE_WORDS + corner_of(octant) / 32 + 32 * z;
                for (int y = 0; y < 16; y++) rows[y] = left[y] | (uint32_t)right[y] << 16;
            }
}

static nook_drops list_drops(nook_downsampler *d) {
    return (nook_drops){d->drops, nook_list_drops(d->dropped, d->depths, d->drops)};
}

static bool fill_light(const nook_downsampler *d, nook_chunk *chunk) {
    nook_spares spares = {0};
    const bool colored = d->pair_count == 2,
               ready = nook_spares_fill(&chunk->settings, &spares, colored);
    for (int pair = 0; ready && pair < d->pair_count; pair++)
        memcpy(spare_pair(&spares, colored, pair), d->light[pair], sizeof *d->light);
    if (ready) nook_light_adopt(&chunk->settings, &spares, colored, &chunk->contents);
    nook_spares_drop(&chunk->settings, &spares);
    return ready;
}

static bool fill_chunk(nook_downsampler *d, nook_chunk *chunk) {
    const nook_settings *settings = &chunk->settings;
    nook_contents *contents = &chunk->contents;
    nook_id_array *ids = nook_ids_allocate(settings, planes_for_entries(d->palette_count));
    if (!ids) return false;
    join_octants(d, planes_of(ids));
    nook_ids_open(ids, d->palette, d->cell_counts, d->palette_count);
    nook_ids_finish(settings, ids, contents);
    return (!holds_light(settings) || fill_light(d, chunk)) &&
           nook_drops_copy(settings, list_drops(d), &chunk->drops);
}

nook_status nook_downsample(nook_downsampler *downsampler, const nook_octants *octants,
                            const nook_world *world, nook_chunk **chunk) {
    if (chunk) *chunk = NULL;
    if (!downsampler || !octants || !world || !chunk) return NOOK_ERROR_ARGUMENT;
    const bool lit = holds_light(&world->settings);
    bool colored = has_colors(octants->previous);
    for (int i = 0; i < 8; i++) colored |= has_colors(octants->children[i]);
    const nook_status status =
        make_octants(downsampler, octants, colored && keeps_color(&world->settings) ? 2 : lit);
    if (status != NOOK_OK) return status;
    nook_chunk *made = nook_chunk_allocate(&world->settings);
    if (!made || !fill_chunk(downsampler, made)) {
        nook_chunk_destroy(made);
        return NOOK_ERROR_MEMORY;
    }
    made->light = lit ? NOOK_CHUNK_LIT_BEFORE : NOOK_CHUNK_UNLIT;
    *chunk = made;
    return NOOK_OK;
}

// All that the two calls below do, but for writing the light.
static nook_status make_cells(nook_downsampler *d, const nook_octants *octants, int pair_count,
                              uint16_t *ids, nook_drops *drops) {
    if (!d || !octants || !ids || !drops) return NOOK_ERROR_ARGUMENT;
    const nook_status status = make_octants(d, octants, pair_count);
    if (status != NOOK_OK) return status;
    join_octants(d, d->planes);
    const nook_packed_ids packed = {d->planes, d->palette, planes_for_entries(d->palette_count),
                                    (int)d->palette_count};
    for (int z = 0; z < 32; z++)
        d->settings.kernels->unpack_ids(&packed, z, ids + NOOK_SLAB_CELLS * z);
    *drops = list_drops(d);
    return NOOK_OK;
}

nook_status nook_downsample_cells(nook_downsampler *downsampler, const nook_octants *octants,
                                  uint16_t *ids, uint8_t *light, nook_drops *drops) {
    const nook_status status = make_cells(downsampler, octants, light != NULL, ids, drops);
    if (status == NOOK_OK && light) memcpy(light, downsampler->light[0], NOOK_CHUNK_CELLS);
    return status;
}

nook_status nook_downsample_colored_cells(nook_downsampler *downsampler,
                                          const nook_octants *octants, uint16_t *ids,
                                          uint16_t *light, nook_drops *drops) {
    const nook_status status =
        light ? make_cells(downsampler, octants, 2, ids, drops) : NOOK_ERROR_ARGUMENT;
    for (int cell = 0; status == NOOK_OK && cell < NOOK_CHUNK_CELLS; cell++)
        light[cell] = (uint16_t)(downsampler->light[0][cell] | downsampler->light[1][cell] << 8);
    return status;
}
