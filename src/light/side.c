// The light on a chunk's sides, where it passes to the next chunk.
#include <string.h>

#include "../base/bits.h"
#include "lighter.h"

void nook_side_cut(const nook_flooder *flooder, const uint32_t *plane, int face,
                   uint32_t rows[32]) {
    if (face / 2 == 0)
        flooder->kernels->cut(plane, side_cell(face, 0, 0), rows);
    else
        for (int row = 0; row < 32; row++) rows[row] = plane[side_cell(face, row, 0) >> 5];
}

static void read_bytes(const uint8_t *bytes, int face, uint8_t *side) {
    if (face / 2 == 0) {
        bytes += side_cell(face, 0, 0);
        for (int i = 0; i < NOOK_SLAB_CELLS; i++) side[i] = bytes[32 * i];
    } else {
        for (int row = 0; row < 32; row++)
            memcpy(side + 32 * row, bytes + side_cell(face, row, 0), 32);
    }
}

void nook_side_read(const nook_contents *contents, int face, nook_side_light *side) {
    const nook_color_array *color = color_of(contents);
    uint8_t tint = 0;
    if (color) {
        for (int pair = 0; pair < 2; pair++)
            read_bytes(color->pairs[pair], face, side->pairs[pair]);
        for (int i = 0; i < NOOK_SLAB_CELLS; i++)
            tint |= side->pairs[1][i] ^ white_pair(side->pairs[0][i]);
    } else if (contents->light) {
        read_bytes(contents->light->bytes, face, side->pairs[0]);
    } else {
        memset(side->pairs[0], contents->uniform_light, NOOK_SLAB_CELLS);
    }
    side->tinted = tint;
}

static bool may_stop(const nook_settings *settings, const nook_contents *contents, int face) {
    const nook_packed_ids ids = packed_ids(contents);
    for (int entry = 0; entry < ids.palette_count; entry++) {
        const nook_block_light block = block_light(settings, ids.palette[entry]);
        if (is_sided(block) && (block.thick || block.stopping_sides >> face & 1)) return true;
    }
    return false;
}

const nook_side_light *nook_side_outgoing(const nook_settings *settings,
                                          const nook_contents *contents, const nook_contents *into,
                                          int face, const nook_side_light *side,
                                          nook_side_light *buffer) {
    if (!settings->sided || !may_stop(settings, contents, face)) return side;
    *buffer = *side;
    for (int i = 0; i < NOOK_SLAB_CELLS; i++) {
        if (!(side->pairs[0][i] | side->pairs[side->tinted][i])) continue;
        const nook_block_light block =
            block_light(settings, id_at(contents, side_cell(face, i / 32, i % 32)));
        // Only a thick shape depends on the block that it faces.
        const uint16_t facing = block.thick ? id_at(into, side_cell(face ^ 1, i / 32, i % 32)) : 0;
        if (!lets_out(block, block_light(settings, facing), face))
            buffer->pairs[0][i] = buffer->pairs[1][i] = 0;
    }
    return buffer;
}

// Takes the closed blocks out of some of a side's cells, since no neighbour changes their light.
static void keep_open(const nook_flooder *flooder, const nook_settings *settings,
                      const nook_contents *contents, int face, uint32_t rows[32]) {
    const nook_packed_ids ids = packed_ids(contents);
    uint32_t bits[NOOK_MAX_PLANES][32], open[32] = {0};
    for (int plane = 0; plane < ids.plane_count; plane++)
        nook_side_cut(flooder, ids.planes + plane * NOOK_PLANE_WORDS, face, bits[plane]);
    for (int entry = 0; entry < ids.palette_count; entry++) {
        if ((entry && !ids.palette[entry]) || is_closed(block_light(settings, ids.palette[entry])))
            continue;
        uint32_t others[32] = {0};
        for (int plane = 0; plane < ids.plane_count; plane++)
            for (int row = 0; row < 32; row++)
                // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): all are cut.
                others[row] |= bits[plane][row] ^ (entry >> plane & 1 ? UINT32_MAX : 0);
        for (int row = 0; row < 32; row++) open[row] |= ~others[row];
    }
    for (int row = 0; row < 32; row++) rows[row] &= open[row];
}

nook_verdict nook_side_check(const nook_flooder *flooder, const nook_world *world, nook_slot *slot,
                             int face, const nook_side_light *held, const nook_side_light *before,
                             const nook_side_light *after) {
    const nook_contents *contents = &slot->contents;
    if (!contents->ids && is_closed(block_light(&world->settings, contents->uniform_id)))
        return NOOK_SIDE_RIGHT;
    uint32_t rows[32];
    flooder->kernels->unsettled(held, before, after,
                                least_sun_step(&world->settings, contents, face), rows);
    uint32_t any = 0;
    for (int row = 0; row < 32; row++) any |= rows[row];
    if (!any) return NOOK_SIDE_RIGHT;
    keep_open(flooder, &world->settings, contents, face, rows);
    for (int row = 0; row < 32; row++)
        for (uint32_t left = rows[row]; left; left &= left - 1) {
            const nook_place place = {slot, side_cell(face, row, lowest_bit(left))};
            const unsigned due = nook_light_due(world, place), has = levels_in(world, place);
            if (due != has)
                return dimmer_channels(due, has) ? NOOK_SIDE_TOO_BRIGHT : NOOK_SIDE_TOO_DIM;
        }
    return NOOK_SIDE_RIGHT;
}
