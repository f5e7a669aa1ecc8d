// Reading the ids of a box, and the light of a box or a cell.
#include "box.h"
#include "sky.h"

// Up to this many cells of a slab, reading them one by one beats unpacking it.
enum { NOOK_FEW_IN_SLAB = 96 };

typedef void part_reader(const nook_world *world, const box_part *part, void *cells);

static nook_status read_box(const nook_world *world, nook_box box, part_reader *read, void *cells) {
    chunk_span span;
    const nook_status status = nook_span_box(box, &span);
    for (size_t i = 0; status == NOOK_OK && i < span.count; i++) {
        const box_part part = nook_box_part(box, span_key(&span, i));
        read(world, &part, cells);
    }
    return status;
}

static void read_each(const nook_contents *contents, const box_part *part, uint16_t *ids) {
    for (int z = part->min[2]; z < part->max[2]; z++)
        for (int y = part->min[1]; y < part->max[1]; y++) {
            uint16_t *row = ids + row_offset(part, y, z);
            for (int x = part->min[0]; x < part->max[0]; x++)
                *row++ = id_at(contents, cell_number(x, y, z));
        }
}

static void read_part_ids(const nook_world *world, const box_part *part, void *cells) {
    uint16_t *ids = cells;
    const nook_slot *slot = find_slot(world, part->key);
    const nook_contents contents = slot ? slot->contents : (nook_contents){0};
    if (width_of(part, 0) * width_of(part, 1) <= NOOK_FEW_IN_SLAB) {
        read_each(&contents, part, ids);
        return;
    }
    const nook_packed_ids packed = packed_ids(&contents);
    const bool plain = has_plain_slabs(part);
    for (int z = part->min[2]; z < part->max[2]; z++) {
        uint16_t slab[NOOK_SLAB_CELLS];
        world->settings.kernels->unpack_ids(&packed, z,
                                            plain ? ids + row_offset(part, 0, z) : slab);
        for (int y = part->min[1]; !plain && y < part->max[1]; y++)
            copy_row(ids + row_offset(part, y, z), slab + 32 * y + part->min[0], width_of(part, 0));
    }
}

nook_status nook_world_read(const nook_world *world, nook_box box, uint16_t *ids) {
    return world && ids ? read_box(world, box, read_part_ids, ids) : NOOK_ERROR_ARGUMENT;
}

// Padding holds exact light only as far from the loaded chunks as a block can cast it. Returns
// whether the part needs `sun` as well.
static bool find_far_sun(const nook_world *world, const nook_slot *slot, const box_part *part,
                         uint8_t sun[32][32]) {
    if (!world->settings.padded || (slot && !slot->padding)) return false;
    nook_far_sun(world, part->key, part->min, part->max, sun);
    return true;
}

static unsigned with_sun(unsigned levels, unsigned sun) {
    return sun > (levels & 15) ? (levels & ~15u) | sun : levels;
}

static void read_part_light(const nook_world *world, const box_part *part, void *cells) {
    uint8_t *light = cells;
    const nook_slot *slot = find_slot(world, part->key);
    const nook_contents contents = slot ? slot->contents : (nook_contents){0};
    const size_t width = (size_t)width_of(part, 0);
    uint8_t sun[32][32];
    const bool far_sun = find_far_sun(world, slot, part, sun);
    for (int z = part->min[2]; z < part->max[2]; z++)
        for (int y = part->min[1]; y < part->max[1]; y++) {
            uint8_t *row = light + row_offset(part, y, z);
            if (contents.light)
                memcpy(row, contents.light->bytes + cell_number(part->min[0], y, z), width);
            else
                memset(row, contents.uniform_light, width);
            for (int x = part->min[0]; far_sun && x < part->max[0]; x++, row++)
                *row = (uint8_t)with_sun(*row, sun[z][x]);
        }
}

static void read_part_levels(const nook_world *world, const box_part *part, void *cells) {
    const nook_slot *slot = find_slot(world, part->key);
    const nook_contents contents = slot ? slot->contents : (nook_contents){0};
    uint8_t sun[32][32];
    const bool far_sun = find_far_sun(world, slot, part, sun);
    for (int z = part->min[2]; z < part->max[2]; z++)
        for (int y = part->min[1]; y < part->max[1]; y++) {
            uint16_t *row = (uint16_t *)cells + row_offset(part, y, z);
            for (int x = part->min[0]; x < part->max[0]; x++)
                *row++ = (uint16_t)with_sun(
                    levels_at(&contents, cell_number(x, y, z), NOOK_COLOR_CHANNELS),
                    far_sun ? sun[z][x] : 0);
        }
}

static box_part lone_cell(nook_cell cell) {
    const int x = cell.x & 31, y = cell.y & 31, z = cell.z & 31;
    return (box_part){.key = key_of(cell), .min = {x, y, z}, .max = {x + 1, y + 1, z + 1}};
}

uint8_t nook_world_get_light(const nook_world *world, nook_cell cell) {
    if (!world) return 0;
    const nook_slot *slot = find_loaded(world, key_of(cell));
    if (slot) return light_at(&slot->contents, number_of(cell));
    const box_part part = lone_cell(cell);
    uint8_t light = 0;
    read_part_light(world, &part, &light);
    return light;
}

uint16_t nook_world_get_colored_light(const nook_world *world, nook_cell cell) {
    const box_part part = lone_cell(cell);
    uint16_t light = 0;
    if (world) read_part_levels(world, &part, &light);
    return light;
}

static nook_status read_lit_box(const nook_world *world, nook_box box, part_reader *read,
                                void *cells) {
    if (!world || !cells) return NOOK_ERROR_ARGUMENT;
    return holds_light(&world->settings) ? read_box(world, box, read, cells) : NOOK_ERROR_NO_LIGHT;
}

nook_status nook_world_read_light(const nook_world *world, nook_box box, uint8_t *light) {
    return read_lit_box(world, box, read_part_light, light);
}

nook_status nook_world_read_colored_light(const nook_world *world, nook_box box, uint16_t *light) {
    return read_lit_box(world, box, read_part_levels, light);
}
