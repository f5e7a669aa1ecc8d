// Reading and writing boxes of cells. A write prepares every chunk's new ids before it changes any,
// so that a failed allocation leaves the world as it was.
#include <string.h>

#include "../base/memory.h"
#include "world.h"

// Up to this many cells, setting them one by one beats packing the chunk again.
enum { NOOK_FEW_CELLS = 256 };

// A box, and the chunks that it touches.
typedef struct {
    nook_box box;
    nook_chunk_key first;
    size_t along_x, along_y, count;
} chunk_span;

// The part of a box that lies in one chunk.
typedef struct {
    nook_chunk_key key;
    int min[3], max[3];           // Within the chunk.
    size_t offset;                // Of its first cell, in the box's array.
    size_t row_pitch, slab_pitch; // Of that array.
} box_part;

// What a write puts in the box: `ids`, or without them `id`.
typedef struct {
    const uint16_t *ids;
    uint16_t id;
} id_source;

typedef struct {
    nook_slot *slot;
    nook_contents contents; // The new ids, and no light.
    bool loaded;
} staged_chunk;

static bool in_extent(int32_t at) { return at >= -NOOK_WORLD_EXTENT && at <= NOOK_WORLD_EXTENT; }

static nook_status span_box(nook_box box, chunk_span *span) {
    const int32_t min[3] = {box.min.x, box.min.y, box.min.z};
    const int32_t max[3] = {box.max.x, box.max.y, box.max.z};
    size_t along[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!in_extent(min[axis]) || !in_extent(max[axis])) return NOOK_ERROR_COORDINATE_RANGE;
        if (max[axis] < min[axis]) return NOOK_ERROR_VALUE;
        const int32_t chunks = ((max[axis] - 1) >> 5) - (min[axis] >> 5) + 1;
        along[axis] = max[axis] > min[axis] ? (size_t)chunks : 0;
    }
    if ((double)along[0] * (double)along[1] * (double)along[2] > NOOK_MAX_BOX_CHUNKS)
        return NOOK_ERROR_LIMIT;
    *span = (chunk_span){box, key_of(box.min), along[0], along[1], along[0] * along[1] * along[2]};
    return NOOK_OK;
}

static box_part part_of(const chunk_span *span, size_t index) {
    const nook_box box = span->box;
    box_part part = {.key = {span->first.x + (int32_t)(index % span->along_x),
                             span->first.y + (int32_t)(index / span->along_x % span->along_y),
                             span->first.z + (int32_t)(index / span->along_x / span->along_y)}};
    part.row_pitch = (size_t)((int64_t)box.max.x - box.min.x);
    part.slab_pitch = part.row_pitch * (size_t)((int64_t)box.max.y - box.min.y);
    const int64_t min[3] = {box.min.x, box.min.y, box.min.z};
    const int64_t max[3] = {box.max.x, box.max.y, box.max.z};
    const int64_t origin[3] = {32 * part.key.x, 32 * part.key.y, 32 * part.key.z};
    const size_t pitch[3] = {1, part.row_pitch, part.slab_pitch};
    for (int axis = 0; axis < 3; axis++) {
        part.min[axis] = min[axis] > origin[axis] ? (int)(min[axis] - origin[axis]) : 0;
        part.max[axis] = max[axis] < origin[axis] + 32 ? (int)(max[axis] - origin[axis]) : 32;
        part.offset += (size_t)(origin[axis] + part.min[axis] - min[axis]) * pitch[axis];
    }
    return part;
}

static int width_of(const box_part *part, int axis) { return part->max[axis] - part->min[axis]; }

// Where a row of the part starts in the box's array.
static size_t row_offset(const box_part *part, int y, int z) {
    return part->offset + (size_t)(y - part->min[1]) * part->row_pitch +
           (size_t)(z - part->min[2]) * part->slab_pitch;
}

static void copy_row(uint16_t *to, const uint16_t *from, int count) {
    if (count == 32) // A constant size compiles to a few moves.
        memcpy(to, from, 32 * sizeof *to);
    else
        memcpy(to, from, (size_t)count * sizeof *to);
}

typedef void part_reader(const nook_world *world, const box_part *part, void *cells);

static nook_status read_box(const nook_world *world, nook_box box, part_reader *read, void *cells) {
    chunk_span span;
    const nook_status status = span_box(box, &span);
    for (size_t i = 0; status == NOOK_OK && i < span.count; i++) {
        const box_part part = part_of(&span, i);
        read(world, &part, cells);
    }
    return status;
}

static void read_part_ids(const nook_world *world, const box_part *part, void *cells) {
    uint16_t *ids = cells;
    static const nook_contents air = {0};
    const nook_slot *slot = map_find(&world->map, part->key);
    const nook_packed_ids packed = packed_ids(slot ? &slot->contents : &air);
    for (int z = part->min[2]; z < part->max[2]; z++) {
        uint16_t slab[NOOK_SLAB_CELLS];
        world->settings.kernels->unpack_ids(&packed, z, slab);
        for (int y = part->min[1]; y < part->max[1]; y++)
            copy_row(ids + row_offset(part, y, z), slab + 32 * y + part->min[0], width_of(part, 0));
    }
}

nook_status nook_world_read(const nook_world *world, nook_box box, uint16_t *ids) {
    return world && ids ? read_box(world, box, read_part_ids, ids) : NOOK_ERROR_ARGUMENT;
}

static void read_part_light(const nook_world *world, const box_part *part, void *cells) {
    uint8_t *light = cells;
    const nook_slot *slot = map_find(&world->map, part->key);
    const nook_contents contents = slot ? slot->contents : unloaded_contents(&world->settings);
    const size_t width = (size_t)width_of(part, 0);
    for (int z = part->min[2]; z < part->max[2]; z++)
        for (int y = part->min[1]; y < part->max[1]; y++) {
            uint8_t *row = light + row_offset(part, y, z);
            if (contents.light)
                memcpy(row, contents.light->bytes + cell_number(part->min[0], y, z), width);
            else
                memset(row, contents.uniform_light, width);
        }
}

nook_status nook_world_read_light(const nook_world *world, nook_box box, uint8_t *light) {
    if (!world || !light) return NOOK_ERROR_ARGUMENT;
    return world->settings.light ? read_box(world, box, read_part_light, light)
                                 : NOOK_ERROR_NO_LIGHT;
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
    nook_id_array *array = NULL;
    for (int z = 0; z < 32; z++) {
        uint16_t buffer[NOOK_SLAB_CELLS];
        const uint16_t *slab = buffer;
        const bool inside = z >= part->min[2] && z < part->max[2];
        if (!inside || !whole_slabs) settings->kernels->unpack_ids(&packed, z, buffer);
        if (inside && whole_slabs && source.ids && part->row_pitch == 32)
            slab = source.ids + row_offset(part, 0, z);
        else if (inside)
            overlay_slab(part, source, z, buffer);
        if (!nook_ids_pack(settings, &array, z, slab)) return false;
    }
    nook_ids_finish(settings, array, staged);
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
                const uint16_t id =
                    source.ids ? source.ids[row_offset(part, y, z) + (size_t)x] : source.id;
                if (id != id_at(staged, cell) && !nook_ids_set(settings, staged, cell, id))
                    return false;
            }
    return true;
}

static bool stage(nook_world *world, const box_part *part, id_source source, staged_chunk *staged) {
    nook_slot *slot = map_find(&world->map, part->key);
    *staged = (staged_chunk){.slot = slot ? slot : nook_slot_create(world, part->key),
                             .contents = {.uniform_id = source.id},
                             .loaded = slot != NULL};
    if (!staged->slot) return false;
    const int cells = width_of(part, 0) * width_of(part, 1) * width_of(part, 2);
    if (cells == NOOK_CHUNK_CELLS && !source.ids) return true;
    return (cells <= NOOK_FEW_CELLS ? set_each : repack)(
        &world->settings, part, source, &staged->slot->contents, &staged->contents);
}

static void discard(nook_world *world, const staged_chunk *staged) {
    nook_contents_drop(&world->settings, &staged->contents);
    if (staged->slot && !staged->loaded) nook_slot_destroy(world, staged->slot);
}

static void commit(nook_world *world, const staged_chunk *staged) {
    if (!staged->loaded) nook_slot_load(world, staged->slot);
    nook_slot_replace_ids(world, staged->slot, &staged->contents);
}

static nook_status write_box(nook_world *world, nook_box box, id_source source) {
    chunk_span span;
    const nook_status status = span_box(box, &span);
    if (status != NOOK_OK || !span.count) return status;
    const nook_allocator *allocator = &world->settings.allocator;
    staged_chunk *staged = nook_allocate(allocator, span.count * sizeof *staged);
    if (!staged) return NOOK_ERROR_MEMORY;

    bool ready = true;
    size_t count = 0, unloaded = 0;
    for (; ready && count < span.count; count++) {
        const box_part part = part_of(&span, count);
        ready = stage(world, &part, source, &staged[count]);
        unloaded += !staged[count].loaded;
    }
    ready = ready && nook_map_reserve(&world->map, allocator, unloaded);
    for (size_t i = 0; i < count; i++) (ready ? commit : discard)(world, &staged[i]);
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
