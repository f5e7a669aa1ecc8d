#include "palette.h"

#include <assert.h>
#include <string.h>

enum { NOOK_PLANE_BYTES = NOOK_PLANE_WORDS * sizeof(uint32_t) };

static uint32_t capacity_of(const nook_id_array *array) { return 1u << array->packed.plane_count; }

nook_id_array *nook_ids_allocate(const nook_settings *settings, int plane_count) {
    const size_t capacity = (size_t)1 << plane_count;
    const size_t size = planes_offset(plane_count) + (size_t)plane_count * NOOK_PLANE_BYTES;
    nook_id_array *array = nook_array_create(settings, size);
    if (!array) return NULL;
    array->entries = entries_in(array, plane_count);
    array->packed =
        (nook_packed_ids){first_word(array, plane_count, 0), array->palette, plane_count, 0};
    array->used = array->first_free = 0;
    for (size_t entry = 0; entry < capacity; entry++) {
        array->palette[entry] = 0;
        array->entries[entry] = (nook_entry){0, NOOK_NO_ENTRY, NOOK_NO_ENTRY};
    }
    return array;
}

static nook_entry *bucket_of(nook_id_array *array, uint16_t id) {
    return bucket_in(array, array->packed.plane_count, id);
}

static void open_entry(nook_id_array *array, uint32_t entry, uint16_t id, uint16_t cells) {
    array->palette[entry] = id;
    array->entries[entry].cells = cells;
    array->entries[entry].next = bucket_of(array, id)->bucket;
    bucket_of(array, id)->bucket = (uint16_t)entry;
    array->used++;
    if ((int)entry >= array->packed.palette_count) array->packed.palette_count = (int)entry + 1;
}

static void close_entry(nook_id_array *array, uint32_t entry) {
    uint16_t *link = &bucket_of(array, array->palette[entry])->bucket;
    while (*link != entry) link = &array->entries[*link].next;
    *link = array->entries[entry].next;
    array->palette[entry] = array->entries[entry].cells = 0;
    array->used--;
    if (entry < array->first_free) array->first_free = entry;
}

static uint32_t free_entry(nook_id_array *array) {
    assert(array->used < capacity_of(array));
    while (array->entries[array->first_free].cells) array->first_free++;
    return array->first_free;
}

static void move_to_free_entry(const nook_settings *settings, nook_id_array *array, uint32_t from) {
    const uint32_t to = free_entry(array);
    settings->kernels->renumber(&array->packed, planes_of(array), from, to);
    open_entry(array, to, array->palette[from], array->entries[from].cells);
    close_entry(array, from);
}

// The palette must have room, and the caller must give the entry a cell.
static uint32_t add_entry(const nook_settings *settings, nook_id_array *array, uint16_t id) {
    if (!id && array->entries[0].cells) move_to_free_entry(settings, array, 0); // Air is entry 0.
    const uint32_t entry = free_entry(array);
    assert(id || !entry);
    open_entry(array, entry, id, 0);
    return entry;
}

// Replaces `*array` with a copy that has `plane_count` planes, in which its entries must fit.
static bool resize(const nook_settings *settings, nook_id_array **array, int plane_count) {
    nook_id_array *old = *array, *copy = nook_ids_allocate(settings, plane_count);
    if (!copy) return false;
    const int kept = plane_count < old->packed.plane_count ? plane_count : old->packed.plane_count;
    memcpy(planes_of(copy), planes_of(old), (size_t)kept * NOOK_PLANE_BYTES);
    memset(planes_of(copy) + kept * NOOK_PLANE_WORDS, 0,
           (size_t)(plane_count - kept) * NOOK_PLANE_BYTES);
    for (uint32_t entry = 0; entry < (uint32_t)old->packed.palette_count; entry++)
        if (old->entries[entry].cells)
            open_entry(copy, entry, old->palette[entry], old->entries[entry].cells);
    nook_array_drop(settings, old);
    *array = copy;
    return true;
}

void nook_ids_finish(const nook_settings *settings, nook_id_array *array, nook_contents *contents) {
    const int plane_count = planes_for_entries(array->used);
    if (!plane_count) {
        contents->uniform_id = array->palette[entry_at(array, 0)];
        nook_array_drop(settings, array);
        array = NULL;
    } else if (plane_count < array->packed.plane_count) {
        for (uint32_t entry = 1u << plane_count; entry < capacity_of(array); entry++)
            if (array->entries[entry].cells) move_to_free_entry(settings, array, entry);
        resize(settings, &array, plane_count); // If this fails, the larger array still works.
    }
    contents->ids = array;
}

void nook_ids_retire(const nook_settings *settings, nook_contents *contents, uint32_t entry) {
    close_entry(contents->ids, entry);
    nook_ids_finish(settings, contents->ids, contents);
}

void nook_ids_retire_unused(const nook_settings *settings, nook_contents *contents) {
    nook_id_array *array = contents->ids;
    for (uint32_t entry = 0; entry < (uint32_t)array->packed.palette_count; entry++)
        if (!array->entries[entry].cells && find_entry(array, array->palette[entry]) == entry)
            close_entry(array, entry);
    nook_ids_finish(settings, array, contents);
}

// Leaves `contents` with an array of its own that can take `id` at `cell`.
static bool make_room(const nook_settings *settings, nook_contents *contents, int cell,
                      uint16_t id) {
    nook_id_array *array = contents->ids;
    if (!array) {
        array = contents->ids = nook_ids_allocate(settings, 1);
        if (!array) return false;
        memset(planes_of(array), 0, NOOK_PLANE_BYTES);
        open_entry(array, 0, contents->uniform_id, NOOK_CHUNK_CELLS);
        return true;
    }
    const bool grow = array->used == capacity_of(array) && find_entry(array, id) == NOOK_NO_ENTRY &&
                      array->entries[entry_at(array, cell)].cells > 1;
    if (!grow && array->shared.holders == 1) return true;
    return resize(settings, &contents->ids, array->packed.plane_count + grow);
}

static void write_cell(nook_id_array *array, int cell, uint32_t entry) {
    assert(array->shared.holders == 1);
    swap_index(array, array->packed.plane_count, cell, entry);
    array->entries[entry].cells++;
}

bool nook_ids_set(const nook_settings *settings, nook_contents *contents, int cell, uint16_t id) {
    if (!make_room(settings, contents, cell, id)) return false;
    nook_id_array *array = contents->ids;
    const uint32_t old = entry_at(array, cell);
    if (!--array->entries[old].cells) close_entry(array, old);
    const uint32_t entry = find_entry(array, id);
    write_cell(array, cell, entry != NOOK_NO_ENTRY ? entry : add_entry(settings, array, id));
    nook_ids_finish(settings, array, contents);
    return true;
}

// Adds an entry for a new id. If memory runs out, drops the array and returns NOOK_NO_ENTRY.
static uint32_t grow_palette(const nook_settings *settings, nook_id_array **array, uint16_t id) {
    if ((*array)->used < capacity_of(*array) ||
        resize(settings, array, (*array)->packed.plane_count + 1))
        return add_entry(settings, *array, id);
    nook_array_drop(settings, *array);
    return NOOK_NO_ENTRY;
}

// Looks up every cell of a slab, and transposes the indices into the planes. Only the cells in
// `left` have yet to be counted.
static bool pack_mixed(const nook_settings *settings, nook_id_array **array, int z,
                       const uint16_t *slab, const uint32_t left[32]) {
    uint16_t indices[NOOK_SLAB_CELLS];
    for (int cell = 0; cell < NOOK_SLAB_CELLS;) {
        nook_id_array *known = *array;
        const int plane_count = known->packed.plane_count;
        for (uint32_t entry; cell < NOOK_SLAB_CELLS; cell++) {
            entry = search_palette(known, plane_count, slab[cell]);
            if (entry == NOOK_NO_ENTRY) break;
            indices[cell] = (uint16_t)entry;
            entries_in(known, plane_count)[entry].cells++;
        }
        if (cell == NOOK_SLAB_CELLS) break;
        if (grow_palette(settings, array, slab[cell]) == NOOK_NO_ENTRY) return false;
        for (int before = 0; !slab[cell] && before < cell; before++) // Air has taken over entry 0.
            indices[before] = (uint16_t)find_entry(*array, slab[before]);
    }
    for (int y = 0; y < 32; y++)
        for (uint32_t done = ~left[y]; done; done &= done - 1)
            (*array)->entries[indices[32 * y + lowest_bit(done)]].cells--;

    uint32_t rows[16][32];
    for (int shift = 0; shift < (*array)->packed.plane_count; shift += 8) {
        uint8_t bytes[NOOK_SLAB_CELLS];
        for (int cell = 0; cell < NOOK_SLAB_CELLS; cell++)
            bytes[cell] = (uint8_t)(indices[cell] >> shift);
        settings->kernels->split_bytes(bytes, &rows[0][0] + 32 * shift, 32);
    }
    for (int plane = 0; plane < (*array)->packed.plane_count; plane++)
        memcpy(planes_of(*array) + plane * NOOK_PLANE_WORDS + 32 * z, rows[plane], sizeof *rows);
    return true;
}

// Gives an entry the cells in `left` that hold its id, and returns how many they are.
static uint32_t paint_entry(const nook_settings *settings, nook_packer *packer, int z,
                            const uint16_t *slab, uint32_t entry, uint32_t left[32]) {
    nook_id_array *array = packer->array;
    const uint32_t painted =
        settings->kernels->paint(slab, array->palette[entry], entry, planes_of(array) + 32 * z,
                                 array->packed.plane_count, left);
    array->entries[entry].cells += (uint16_t)painted;
    if (entry < 32) packer->recent |= (uint32_t)(painted != 0) << entry;
    return painted;
}

bool nook_ids_pack(const nook_settings *settings, nook_packer *packer, int z,
                   const uint16_t slab[NOOK_SLAB_CELLS]) {
    // pack_mixed() costs as much as this many steps below, each of which may do only one cell.
    enum { NOOK_MIXED_STEPS = 96 };
    nook_id_array **array = &packer->array;
    if (!*array) *array = nook_ids_allocate(settings, 0);
    if (!*array) return false;
    uint32_t left[32];
    memset(left, 0xff, sizeof left);
    int patience = packer->mixed ? NOOK_MIXED_STEPS / 8 : NOOK_MIXED_STEPS;
    // A slab mostly has the ids of the one before. Their passes overlap in the CPU, since none has
    // to wait for the last to find out which id is next.
    uint32_t cells_left = NOOK_SLAB_CELLS, recent = packer->mixed ? 0 : packer->recent;
    *packer = (nook_packer){.array = packer->array};
    for (; recent; recent &= recent - 1)
        cells_left -= paint_entry(settings, packer, z, slab, (uint32_t)lowest_bit(recent), left);
    for (uint32_t y = 0; cells_left; y++)
        while (left[y]) {
            if (!patience-- && cells_left > NOOK_SLAB_CELLS / 4) {
                packer->mixed = true;
                return pack_mixed(settings, array, z, slab, left);
            }
            const int cell = 32 * (int)y + lowest_bit(left[y]);
            uint32_t entry = find_entry(*array, slab[cell]);
            if (entry == NOOK_NO_ENTRY) entry = grow_palette(settings, array, slab[cell]);
            if (entry == NOOK_NO_ENTRY) return false;
            // A vector pass over the slab pays only for an id that has proved common.
            if ((*array)->used <= NOOK_SMALL_PALETTE ||
                (*array)->entries[entry].cells > 2 * (z + 1)) {
                cells_left -= paint_entry(settings, packer, z, slab, entry, left);
            } else {
                cells_left--;
                write_cell(*array, NOOK_SLAB_CELLS * z + cell, entry);
                left[y] &= left[y] - 1;
            }
        }
    return true;
}

static void count_cells(const nook_world_kernels *kernels, nook_id_array *array) {
    if (capacity_of(array) <= NOOK_SMALL_PALETTE) {
        uint32_t plane[NOOK_PLANE_WORDS];
        for (uint32_t entry = 0; entry < capacity_of(array); entry++) {
            kernels->match(&array->packed, entry, 0, 32, plane);
            array->entries[entry].cells = (uint16_t)kernels->count(plane);
        }
        return;
    }
    // Neighbouring cells often share an entry, and adding to one counter twice in a row stalls. So
    // the first entries, which most cells use, have four counters each, taken in turn.
    enum { NOOK_FIRST_ENTRIES = 512 };
    uint16_t counts[4][NOOK_FIRST_ENTRIES] = {{0}};
    for (int z = 0; z < 32; z++) {
        uint16_t slab[NOOK_SLAB_CELLS];
        kernels->unpack_indices(&array->packed, z, slab);
        for (int cell = 0; cell < NOOK_SLAB_CELLS; cell++) {
            const uint16_t entry = slab[cell];
            if (entry < NOOK_FIRST_ENTRIES)
                counts[cell & 3][entry]++;
            else
                array->entries[entry].cells++;
        }
    }
    for (uint32_t entry = 0; entry < NOOK_FIRST_ENTRIES && entry < capacity_of(array); entry++)
        for (int way = 0; way < 4; way++) array->entries[entry].cells += counts[way][entry];
}

bool nook_ids_adopt(const nook_settings *settings, nook_id_array *array, uint32_t palette_count) {
    count_cells(settings->kernels, array);
    for (uint32_t entry = 0; entry < capacity_of(array); entry++) {
        const uint16_t id = array->palette[entry], cells = array->entries[entry].cells;
        array->palette[entry] = 0;
        if (!cells) continue;
        if (entry >= palette_count || (entry && !id) || find_entry(array, id) != NOOK_NO_ENTRY)
            return false;
        open_entry(array, entry, id, cells);
    }
    return true;
}

void nook_ids_open(nook_id_array *array, const uint16_t *palette, const uint16_t *cell_counts,
                   uint32_t palette_count) {
    for (uint32_t entry = 0; entry < palette_count; entry++)
        if (cell_counts[entry]) open_entry(array, entry, palette[entry], cell_counts[entry]);
}

bool nook_ids_pack_chunk(const nook_settings *settings, const uint16_t *ids,
                         nook_contents *contents) {
    nook_packer packer = {0};
    for (int z = 0; z < 32; z++)
        if (!nook_ids_pack(settings, &packer, z, ids + NOOK_SLAB_CELLS * z)) return false;
    nook_ids_finish(settings, packer.array, contents);
    return true;
}
