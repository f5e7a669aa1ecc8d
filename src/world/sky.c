#include "sky.h"

#include <stdlib.h>
#include <string.h>

#include "../base/memory.h"
#include "dirty.h"
#include "history.h"
#include "light_log.h"

// A shadow that rests on others matters only to a chunk that is generated again between them.
// Keeping a few bounds the memory of an endless descent. The top one stands in for the rest.
enum { NOOK_MAX_STACKED_SHADOWS = 16 };

static bool is_absent(const nook_world *world, nook_chunk_key key) {
    return nook_is_marked(world, key, NOOK_ABSENT);
}

// The slot that sun last passes through before it enters `key`. If there is none, returns NULL and
// sets `*beams` to what enters. In a padded world, `up` is the next storey above `key`.
static const nook_slot *sun_source(const nook_world *world, nook_chunk_key key,
                                   const nook_storey *up, nook_beams *beams) {
    key.y++;
    if (!world->settings.padded) {
        const nook_slot *above = find_slot(world, key);
        if (above) return above;
        const nook_shadow *shadow = map_lookup(&world->shadows, key);
        up = shadow ? &shadow->storey : NULL;
    } else if (!up || up->y != key.y) {
        // Under a loaded chunk, only an absent one can leave a gap in the padding.
        if (is_absent(world, key) || (up && up->slot && !up->slot->padding)) {
            *beams = all_beams(false);
            return NULL;
        }
    }
    if (up && up->slot) return up->slot;
    *beams = up ? up->beams : all_beams(true);
    return NULL;
}

static const nook_slot *slot_above(const nook_world *world, const nook_slot *slot,
                                   nook_beams *beams) {
    return sun_source(world, slot->node.key, world->settings.padded ? slot->storey->up : NULL,
                      beams);
}

const nook_beams *nook_beams_entering(const nook_world *world, const nook_slot *slot) {
    if (world->settings.padded) return &slot->storey->beams;
    const nook_shadow *shadow =
        map_lookup(&world->shadows, key_across(slot->node.key, NOOK_FACE_POS_Y));
    return shadow ? &shadow->storey.beams : NULL;
}

// Whether sun passes from a thick shape to the cell under it. `below` is the next chunk, if known.
static bool drops_sun(const nook_settings *settings, const nook_contents *contents, int cell,
                      const nook_contents *below) {
    const nook_block_light block = block_light(settings, id_at(contents, cell));
    const bool inside = cell >> 5 & 31;
    if (!inside && !below) return surely_drops_sun(block);
    const uint16_t under = inside ? id_at(contents, cell - 32) : id_at(below, cell + 31 * 32);
    return light_crosses(block, block_light(settings, under), NOOK_FACE_NEG_Y);
}

// Takes away the beams that do not fall right through a chunk. Fewer ids pass sun than stop it.
static void block_beams(const nook_settings *settings, const nook_contents *contents,
                        const nook_contents *below, nook_beams *beams) {
    if (passes_as_air(contents)) return;
    const nook_packed_ids ids = packed_ids(contents);
    uint32_t clear[NOOK_PLANE_WORDS] = {0};
    for (int entry = 0; entry < ids.palette_count && !contents->underground; entry++) {
        const nook_block_light block = block_light(settings, ids.palette[entry]);
        if (block.stopping_sides & (1 << NOOK_FACE_POS_Y | 1 << NOOK_FACE_NEG_Y) ||
            block.absorption || (entry && !ids.palette[entry]))
            continue;
        uint32_t cells[NOOK_PLANE_WORDS];
        settings->kernels->match(&ids, (uint32_t)entry, 0, 32, cells);
        for (int word = 0; block.thick && word < NOOK_PLANE_WORDS; word++)
            for (uint32_t left = cells[word]; left; left &= left - 1)
                if (!drops_sun(settings, contents, 32 * word + lowest_bit(left), below))
                    cells[word] ^= 1u << lowest_bit(left);
        for (int word = 0; word < NOOK_PLANE_WORDS; word++) clear[word] |= cells[word];
    }
    for (int z = 0; z < 32; z++)
        for (int y = 0; y < 32; y++) beams->rows[z] &= clear[32 * z + y];
}

nook_beams nook_beams_leaving(const nook_world *world, const nook_slot *slot) {
    nook_beams beams = all_beams(true), top = beams;
    const nook_contents *below = NULL;
    for (; slot && !beams_are(&beams, false); slot = slot_above(world, slot, &top)) {
        block_beams(&world->settings, &slot->contents, below, &beams);
        below = &slot->contents;
    }
    for (int z = 0; z < 32; z++) beams.rows[z] &= top.rows[z];
    return beams;
}

// Brings a storey's copy of the beams up to date, if it is a slot under a gap.
static void receive_beams(nook_world *world, nook_storey *storey, nook_cause cause) {
    if (!storey || !storey->slot) return;
    if (storey->up && storey->up->slot && storey->up->y == storey->y + 1) return;
    nook_beams beams;
    const nook_slot *source = slot_above(world, storey->slot, &beams);
    // A fresh slot passes its beams down once it is lit.
    if (source && source->fresh) return;
    if (source) beams = nook_beams_under(&world->settings, &source->contents);
    if (!memcmp(&beams, &storey->beams, sizeof beams)) return;
    storey->beams = beams;
    nook_log_stale(world, storey->slot, cause);
}

void nook_pass_beams_down(nook_world *world, const nook_slot *slot, nook_cause cause) {
    if (world->settings.padded) receive_beams(world, slot->storey->down, cause);
}

// Finds the storeys on either side of `key`: `*down` is not above it. Returns the one by which the
// world knows the column. That is at or next to the last one added, so the walk is short.
static nook_storey *find_storeys(const nook_world *world, nook_chunk_key key, nook_storey **down,
                                 nook_storey **up) {
    nook_storey *known = map_lookup(&world->columns, (nook_chunk_key){key.x, 0, key.z});
    *down = known;
    *up = known ? known->up : NULL;
    while (*down && (*down)->y > key.y) *up = *down, *down = (*down)->down;
    while (*up && (*up)->y <= key.y) *down = *up, *up = (*up)->up;
    return known;
}

void nook_column_add(nook_world *world, nook_storey *storey, nook_chunk_key key) {
    const nook_storey *known = find_storeys(world, key, &storey->down, &storey->up);
    assert(!storey->down || storey->down->y < key.y);
    const bool beside_known = known && (known == storey->down || known == storey->up);
    if (known && !beside_known) nook_map_remove(&world->columns, &known->column);
    storey->column.key = (nook_chunk_key){key.x, 0, key.z};
    storey->y = key.y;
    if (!beside_known) nook_map_add(&world->columns, &storey->column);
    if (storey->down) storey->down->up = storey;
    if (storey->up) storey->up->down = storey;
    receive_beams(world, storey, NOOK_BY_LOAD);
    // New padding changes nothing under it until it is lit.
    if (!storey->slot || !storey->slot->padding) receive_beams(world, storey->down, NOOK_BY_LOAD);
}

void nook_column_remove(nook_world *world, nook_storey *storey) {
    nook_storey *down = storey->down, *up = storey->up;
    if (down) down->up = up;
    if (up) up->down = down;
    if (map_find(&world->columns, storey->column.key) == storey) {
        nook_map_remove(&world->columns, &storey->column);
        if (down || up) nook_map_add(&world->columns, &(down ? down : up)->column);
    }
    receive_beams(world, down, NOOK_BY_LOAD);
}

nook_shadow *nook_shadow_create(nook_world *world, nook_chunk_key key, const nook_beams *beams) {
    const nook_allocator *allocator = &world->settings.allocator;
    nook_shadow *shadow = nook_map_reserve(&world->shadows, allocator, 1)
                              ? nook_allocate(allocator, sizeof *shadow)
                              : NULL;
    if (shadow) *shadow = (nook_shadow){.node.key = key, .storey.beams = *beams, .top = key.y};
    return shadow;
}

static nook_shadow *shadow_above(const nook_world *world, const nook_shadow *shadow) {
    if (!world->settings.padded)
        return map_lookup(&world->shadows, key_across(shadow->node.key, NOOK_FACE_POS_Y));
    nook_storey *up = shadow->storey.up;
    return up && !up->slot ? NOOK_OWNER(up, nook_shadow, storey) : NULL;
}

// In a padded world, meshes show a shadow's beams.
static void dirty_beside(nook_world *world, const nook_shadow *shadow) {
    if (!beams_are(&shadow->storey.beams, false))
        nook_dirty_readers(world, shadow->node.key, NOOK_ALL_NEIGHBOURS & ~(1 << NOOK_MIDDLE));
}

void nook_shadow_add(nook_world *world, nook_shadow *shadow) {
    nook_map_add(&world->shadows, &shadow->node);
    if (world->settings.padded) {
        nook_column_add(world, &shadow->storey, shadow->node.key);
        dirty_beside(world, shadow);
    }
    for (int i = 1; shadow && i < NOOK_MAX_STACKED_SHADOWS; i++)
        shadow = shadow_above(world, shadow);
    const nook_shadow *extra = shadow ? shadow_above(world, shadow) : NULL;
    for (const nook_shadow *up = extra; up; up = shadow_above(world, up))
        if (up->top > shadow->top) shadow->top = up->top;
    if (extra) nook_shadow_drop(world, extra->node.key, true);
}

void nook_shadow_drop(nook_world *world, nook_chunk_key key, bool stacked) {
    for (nook_shadow *shadow = map_lookup(&world->shadows, key), *next; shadow; shadow = next) {
        next = stacked ? shadow_above(world, shadow) : NULL;
        nook_map_remove(&world->shadows, &shadow->node);
        if (world->settings.padded) {
            nook_column_remove(world, &shadow->storey);
            dirty_beside(world, shadow);
        }
        nook_release(&world->settings.allocator, shadow, sizeof *shadow);
    }
}

// The beams that left a chunk also left those above it, so they let no new sun in there. A padded
// world has no need of this, since it knows which chunks are absent.
void nook_shadow_give_way(nook_world *world, nook_chunk_key key) {
    nook_shadow *shadow = map_lookup(&world->shadows, key);
    if (!shadow) return;
    nook_chunk_key to = key_across(key, NOOK_FACE_POS_Y);
    nook_slot *under = NULL;
    for (nook_slot *slot; to.y <= shadow->top && (slot = find_slot(world, to)); to.y++)
        under = slot;
    nook_shadow *there = map_find(&world->shadows, to);
    if (there && there->top < shadow->top) there->top = shadow->top;
    if (there || to.y > shadow->top || world->settings.padded) {
        nook_shadow_drop(world, key, false);
        return;
    }
    nook_map_remove(&world->shadows, &shadow->node);
    shadow->node.key = to;
    nook_map_add(&world->shadows, &shadow->node);
    if (under) nook_log_stale(world, under, NOOK_BY_LOAD);
}

const nook_beams *nook_absent_beams(const nook_world *world, nook_chunk_key key) {
    const nook_shadow *shadow = map_lookup(&world->shadows, key);
    return shadow && !beams_are(&shadow->storey.beams, false) ? &shadow->storey.beams : NULL;
}

void nook_beams_row(const nook_beams *beams, int z, uint8_t sun[32]) {
    for (int x = 0; x < 32; x++) sun[x] = beams->rows[z] >> x & 1 ? NOOK_FULL_SUN : 0;
}

static void capture_padded_cover(const nook_world *world, const nook_slot *slot,
                                 nook_cover *cover) {
    cover->place = place_of(slot->node.key);
    cover->sides = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const nook_slot *neighbour = slot_across(world, slot, face);
        cover->sides |= (uint32_t)(!neighbour || !passes_as_air(&neighbour->contents)) << face;
    }
    // The roof is the first thing above that is not air.
    const nook_storey *storey = slot->storey;
    cover->roof = 0;
    for (nook_chunk_key key = slot->node.key; storey && !cover->roof; storey = storey->up) {
        key.y = storey->y + 1;
        if (storey != slot->storey && !(storey->slot && passes_as_air(&storey->slot->contents)))
            cover->roof = (uint32_t)(storey->y - slot->storey->y);
        else if (is_absent(world, key))
            cover->roof = (uint32_t)(key.y - slot->storey->y);
    }
}

void nook_capture_cover(const nook_world *world, const nook_slot *slot, nook_chunk *chunk) {
    const nook_slot *above = slot_above(world, slot, &chunk->cover.beams);
    chunk->has_above = above && is_lit(above);
    if (chunk->has_above)
        chunk->above = above->contents;
    else if (above)
        chunk->cover.beams = nook_beams_leaving(world, above);
    assert(!above ||
           above->node.key.y == slot->node.key.y + 1); // So the snapshot holds its arrays.
    chunk->cover.roof = 1;
    if (world->settings.padded) capture_padded_cover(world, slot, &chunk->cover);
}

// Sets the beams that fall through a missing chunk, or returns false if it is not air.
static bool beams_in_air(const nook_world *world, nook_chunk_key key, nook_beams *beams) {
    const nook_slot *source = find_slot(world, key);
    if (source ? !source->padding : is_absent(world, key)) return false;
    if (!source) {
        nook_storey *down, *up;
        find_storeys(world, key, &down, &up);
        source = sun_source(world, key, up, beams);
    }
    if (source) *beams = nook_beams_under(&world->settings, &source->contents);
    return true;
}

void nook_far_sun(const nook_world *world, nook_chunk_key key, const int min[3], const int max[3],
                  uint8_t sun[32][32]) {
    enum { NOOK_REACH = NOOK_MAX_LIGHT - 1 };
    nook_beams beams[3][3] = {0}; // By z and x.
    bool air[3][3] = {0};
    air[1][1] = beams_in_air(world, key, &beams[1][1]);
    const bool uniform = !air[1][1] || beams_are(&beams[1][1], true);
    for (int z = min[2]; z < max[2]; z++) memset(sun[z], air[1][1] ? NOOK_FULL_SUN : 0, 32);
    const nook_beams *kept = air[1][1] ? NULL : nook_absent_beams(world, key);
    for (int z = min[2]; kept && z < max[2]; z++) nook_beams_row(kept, z, sun[z]);
    if (uniform) return;

    // The sides come before the corners, whose sun can only come round through one of them.
    static const uint8_t order[8] = {1, 3, 5, 7, 0, 2, 6, 8};
    for (int i = 0; i < 8; i++) {
        const int x = order[i] % 3, z = order[i] / 3;
        const nook_chunk_key beside = {key.x + x - 1, key.y, key.z + z - 1};
        air[z][x] = (air[1][x] || air[z][1]) && beams_in_air(world, beside, &beams[z][x]);
    }
    for (int z = min[2]; z < max[2]; z++)
        for (int x = min[0]; x < max[0]; x++) {
            int steps = NOOK_MAX_LIGHT; // To the nearest beam.
            for (int at = 32 + z - NOOK_REACH; at <= 32 + z + NOOK_REACH; at++) {
                const nook_beams *row = beams[at / 32];
                const uint64_t own = row[1].rows[at % 32];
                const uint64_t right = (own | (uint64_t)row[2].rows[at % 32] << 32) >> x;
                const uint64_t left = (own << 32 | row[0].rows[at % 32]) << (31 - x);
                const int dz = abs(at - 32 - z);
                if (right && dz + lowest_bit(right) < steps) steps = dz + lowest_bit(right);
                if (left && dz + 63 - highest_bit(left) < steps)
                    steps = dz + 63 - highest_bit(left);
            }
            const int level = NOOK_MAX_LIGHT - steps * world->settings.sun_decay;
            sun[z][x] = (uint8_t)(level > 0 ? level : 0);
        }
}
