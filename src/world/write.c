// Writing a box. It prepares every chunk's new ids before it changes any, so that a failed
// allocation leaves the world as it was.
#include "write.h"

#include "../base/memory.h"
#include "box.h"
#include "dirty.h"
#include "history.h"
#include "load.h"
#include "snapshot.h"

// Up to this many cells, setting them one by one beats packing the chunk again. The first limit is
// for a copy of the ids, whose palette may have to grow; the second for writing in place.
enum { NOOK_FEW_CELLS = 256, NOOK_FEW_IN_PLACE = 2048 };

// What a write puts in the box: `ids`, or without them `id`.
typedef struct {
    const uint16_t *ids;
    uint16_t id;
} id_source;

typedef struct {
    nook_slot *slot;
    nook_contents contents; // The new ids, and no light.
    bool created;           // The slot is not in the world yet.
    bool in_place;          // The write needs no memory, so nothing is prepared.
} staged_chunk;

// `x` counts from the part's first cell.
static uint16_t source_id(const box_part *part, id_source source, int x, int y, int z) {
    return source.ids ? source.ids[row_offset(part, y, z) + (size_t)x] : source.id;
}

static void overlay_slab(const box_part *part, id_source source, int z, uint16_t *slab) {
    for (int y = part->min[1]; y < part->max[1]; y++) {
        uint16_t *row = slab + 32 * y + part->min[0];
        if (source.ids)
            copy_row(row, source.ids + row_offset(part, y, z), width_of(part, 0));
        else
            for (int x = 0; x < width_of(part, 0); x++) row[x] = source.id;
    }
}

static bool repack(const nook_settings *settings, const box_part *part, id_source source,
                   const nook_contents *old, nook_contents *staged) {
    const nook_packed_ids packed = packed_ids(old);
    const bool whole_slabs = width_of(part, 0) == 32 && width_of(part, 1) == 32;
    nook_packer packer = {0};
    for (int z = 0; z < 32; z++) {
        uint16_t buffer[NOOK_SLAB_CELLS];
        const uint16_t *slab = buffer;
        const bool inside = z >= part->min[2] && z < part->max[2];
        if (!inside || !whole_slabs) settings->kernels->unpack_ids(&packed, z, buffer);
        if (inside && source.ids && has_plain_slabs(part))
            slab = source.ids + row_offset(part, 0, z);
        else if (inside)
            overlay_slab(part, source, z, buffer);
        if (!nook_ids_pack(settings, &packer, z, slab)) return false;
    }
    nook_ids_finish(settings, packer.array, staged);
    return true;
}

static bool set_each(const nook_settings *settings, const box_part *part, id_source source,
                     const nook_contents *old, nook_contents *staged) {
    staged->uniform_id = old->uniform_id;
    staged->ids = old->ids;
    if (old->ids) old->ids->shared.holders++;
    for (int z = part->min[2]; z < part->max[2]; z++)
        for (int y = part->min[1]; y < part->max[1]; y++)
            for (int x = 0; x < width_of(part, 0); x++) {
                const int cell = cell_number(part->min[0] + x, y, z);
                const uint16_t id = source_id(part, source, x, y, z);
                if (id != id_at(staged, cell) && !nook_ids_set(settings, staged, cell, id))
                    return false;
            }
    return true;
}

static bool has_id(const nook_contents *contents, uint16_t id) {
    return contents->ids ? find_entry(contents->ids, id) != NOOK_NO_ENTRY
                         : id == contents->uniform_id;
}

static bool fits_in_place(const box_part *part, id_source source, const nook_contents *contents) {
    if (contents->ids && contents->ids->shared.holders > 1) return false;
    if (!source.ids) return has_id(contents, source.id);
    for (int z = part->min[2]; z < part->max[2]; z++)
        for (int y = part->min[1]; y < part->max[1]; y++)
            for (int x = 0; x < width_of(part, 0); x++)
                if (!has_id(contents, source_id(part, source, x, y, z))) return false;
    return true;
}

// An entry that loses its last cell stays until the end, since a later cell may want it.
static void write_in_place(nook_world *world, nook_slot *slot, const box_part *part,
                           id_source source) {
    nook_id_array *array = slot->contents.ids;
    if (!array) return;
    assert(array->shared.holders == 1);
    const int plane_count = array->packed.plane_count;
    uint32_t readers = 0;
    bool emptied = false;
    for (int z = part->min[2]; z < part->max[2]; z++)
        for (int y = part->min[1]; y < part->max[1]; y++)
            for (int x = part->min[0]; x < part->max[0]; x++) {
                const uint16_t id = source_id(part, source, x - part->min[0], y, z);
                const uint32_t to = search_palette(array, plane_count, id);
                const uint32_t from = swap_index(array, plane_count, cell_number(x, y, z), to);
                array->entries[to].cells++;
                emptied |= !--array->entries[from].cells;
                readers |= from != to ? readers_at(&world->id_reach, x, y, z) : 0;
            }
    if (emptied) nook_ids_retire_unused(&world->settings, &slot->contents);
    nook_note_new_ids(world, slot, readers);
}

static int cells_in(const box_part *part) {
    return width_of(part, 0) * width_of(part, 1) * width_of(part, 2);
}

static bool stage(nook_world *world, const box_part *part, id_source source, staged_chunk *staged) {
    if (world->settings.padded && !nook_pad_around(world, part->key)) {
        *staged = (staged_chunk){0};
        return false;
    }
    nook_slot *slot = find_slot(world, part->key);
    *staged = (staged_chunk){.slot = slot ? slot : nook_slot_create(world, part->key),
                             .contents = {.uniform_id = source.id},
                             .created = !slot};
    if (!staged->slot) return false;
    const int cells = cells_in(part);
    if (cells == NOOK_CHUNK_CELLS && !source.ids) return true;
    staged->in_place =
        cells <= NOOK_FEW_IN_PLACE && fits_in_place(part, source, &staged->slot->contents);
    if (staged->in_place) return true;
    return (cells <= NOOK_FEW_CELLS ? set_each : repack)(
        &world->settings, part, source, &staged->slot->contents, &staged->contents);
}

static void discard(nook_world *world, const staged_chunk *staged) {
    nook_contents_drop(&world->settings, &staged->contents);
    if (staged->slot && staged->created) nook_slot_destroy(world, staged->slot);
}

static void commit(nook_world *world, nook_box box, id_source source, const staged_chunk *staged) {
    nook_slot *slot = staged->slot;
    if (!slot->loaded_in) nook_slot_load(world, slot, &slot->contents);
    if (staged->in_place) {
        const box_part part = nook_box_part(box, slot->node.key);
        write_in_place(world, slot, &part, source);
    } else {
        nook_slot_replace_ids(world, slot, &staged->contents);
    }
}

// Whether writing a box would have to make up cells that the world does not have.
static bool needs_unloaded_cells(const nook_world *world, nook_box box, const chunk_span *span) {
    for (size_t i = 0; i < span->count; i++) {
        const nook_chunk_key key = span_key(span, i);
        if (find_loaded(world, key)) continue;
        if (world->settings.missing == NOOK_MISSING_AIR &&
            !nook_is_marked(world, key, NOOK_UNLOADED))
            continue;
        const box_part part = nook_box_part(box, key);
        if (cells_in(&part) < NOOK_CHUNK_CELLS) return true;
    }
    return false;
}

static nook_status write_box(nook_world *world, nook_box box, id_source source) {
    chunk_span span;
    const nook_status status = nook_span_box(box, &span);
    if (status != NOOK_OK || !span.count) return status;
    if (needs_unloaded_cells(world, box, &span)) return NOOK_ERROR_NOT_LOADED;
    const nook_allocator *allocator = &world->settings.allocator;
    staged_chunk *staged = nook_allocate(allocator, span.count * sizeof *staged);
    if (!staged) return NOOK_ERROR_MEMORY;

    nook_snapshots_collect(world); // That may save copies.
    bool ready = true;
    size_t count = 0, created = 0;
    for (; ready && count < span.count; count++) {
        const box_part part = nook_box_part(box, span_key(&span, count));
        ready = stage(world, &part, source, &staged[count]);
        created += staged[count].created;
    }
    ready = ready && (!created || nook_reserve_slots(world, created));
    for (size_t i = 0; i < count; i++) {
        if (ready)
            commit(world, box, source, &staged[i]);
        else
            discard(world, &staged[i]);
    }
    for (size_t i = 0; !ready && i < count; i++) nook_unpad_around(world, span_key(&span, i));
    nook_release(allocator, staged, span.count * sizeof *staged);
    return ready ? NOOK_OK : NOOK_ERROR_MEMORY;
}

nook_status nook_world_fill(nook_world *world, nook_box box, uint16_t id) {
    return world ? write_box(world, box, (id_source){.id = id}) : NOOK_ERROR_ARGUMENT;
}

nook_status nook_world_write(nook_world *world, nook_box box, const uint16_t *ids) {
    return world && ids ? write_box(world, box, (id_source){.ids = ids}) : NOOK_ERROR_ARGUMENT;
}

nook_status nook_set_unloaded(nook_world *world, int32_t x, int32_t y, int32_t z, uint16_t id) {
    if (!key_in_range(key_of((nook_cell){x, y, z}))) return NOOK_ERROR_COORDINATE_RANGE;
    return nook_world_fill(world, (nook_box){{x, y, z}, {x + 1, y + 1, z + 1}}, id);
}
