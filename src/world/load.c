#include "load.h"

#include <stdlib.h>
#include <string.h>

#include "../base/memory.h"
#include "dirty.h"
#include "history.h"
#include "light_log.h"
#include "sky.h"
#include "snapshot.h"

static size_t slot_size(const nook_world *world) {
    if (!world->settings.light) return offsetof(nook_slot, unlit);
    return sizeof(nook_slot) + (world->settings.padded ? sizeof(nook_storey) : 0);
}

// Air that is dark until light reaches it, or in full sun if none ever will.
static nook_contents missing_contents(const nook_world *world) {
    return (nook_contents){.uniform_light = world->settings.given_light ? NOOK_FULL_SUN : 0};
}

nook_slot *nook_slot_create(nook_world *world, nook_chunk_key key) {
    nook_slot *slot = nook_allocate(&world->settings.allocator, slot_size(world));
    const nook_slot blank = {.node.key = key, .contents = missing_contents(world)};
    if (slot) memcpy(slot, &blank, offsetof(nook_slot, unlit));
    return slot;
}

void nook_slot_destroy(nook_world *world, nook_slot *slot) {
    nook_contents_drop(&world->settings, &slot->contents);
    nook_release(&world->settings.allocator, slot, slot_size(world));
}

bool nook_reserve_slots(nook_world *world, size_t count) {
    const nook_allocator *allocator = &world->settings.allocator;
    return nook_map_reserve(&world->map, allocator, count) &&
           (!world->settings.padded || nook_map_reserve(&world->columns, allocator, count));
}

// Dirties the chunks whose meshes differ between `slot` and `other` standing in its place.
static void dirty_around(nook_world *world, const nook_slot *slot, const nook_contents *other) {
    uint32_t readers = NOOK_ALL_NEIGHBOURS;
    if (world->settings.missing == NOOK_MISSING_AIR)
        readers = nook_id_change_readers(world, &slot->contents, other) |
                  nook_light_change_readers(world, &slot->contents, other);
    nook_dirty_readers(world, slot->node.key, readers);
}

static void add_slot(nook_world *world, nook_slot *slot) {
    nook_shadow_give_way(world, slot->node.key);
    nook_map_add(&world->map, &slot->node);
    slot->fresh = world->settings.light;
    nook_log_stale(world, slot, NOOK_BY_LOAD);
    if (!world->settings.padded) return;
    *slot->storey = (nook_storey){.slot = slot, .beams = all_beams(true)};
    nook_column_add(world, slot->storey, slot->node.key);
}

// Whether the neighbour across `face` gets the same light now that a slot has left.
static bool is_not_missed(const nook_world *world, const nook_slot *slot, int face,
                          const nook_slot *neighbour) {
    if (slot->fresh || neighbour->fresh || slot->contents.light) return false;
    const uint8_t light = slot->contents.uniform_light;
    if (face != NOOK_FACE_NEG_Y || neighbour->contents.underground) return !light;
    const nook_beams *beams = nook_beams_entering(world, neighbour);
    if (!light) return beams && beams_are(beams, false);
    return light == NOOK_FULL_SUN && !world->settings.sided && (!beams || beams_are(beams, true));
}

// Frees a slot, and puts `shadow` in its place unless that is NULL. `sides` is the mask of those on
// which a neighbour may stay.
static void remove_slot(nook_world *world, nook_slot *slot, nook_shadow *shadow, int sides) {
    nook_chunk_key above = key_across(slot->node.key, NOOK_FACE_POS_Y);
    bool was_lowest = !shadow;
    nook_map_remove(&world->map, &slot->node);
    if (world->settings.padded) {
        nook_column_remove(world, slot->storey);
        was_lowest = !slot->storey->down;
        if (slot->storey->up) above.y = slot->storey->up->y;
    }
    if (shadow) nook_shadow_add(world, shadow);
    if (was_lowest) nook_shadow_drop(world, above, true);
    assert(!slot->loaded_in && !slot->dirty_in && !slot->changed);
    nook_log_forget(world, slot);
    for (int face = 0; world->settings.light && face < NOOK_FACE_COUNT; face++) {
        nook_slot *neighbour = sides >> face & 1 ? slot_across(world, slot, face) : NULL;
        if (neighbour && !is_not_missed(world, slot, face, neighbour))
            nook_log_stale(world, neighbour, NOOK_BY_LOAD);
    }
    nook_slot_destroy(world, slot);
}

// The same, for a slot that a loaded chunk may have in its halo.
static void make_missing(nook_world *world, nook_slot *slot, nook_shadow *shadow) {
    const nook_contents missing = missing_contents(world);
    dirty_around(world, slot, &missing);
    move_dirty(world, slot, 0);
    remove_slot(world, slot, shadow, NOOK_ALL_SIDES);
}

bool nook_pad_around(nook_world *world, nook_chunk_key key) {
    if (!world->settings.padded || find_loaded(world, key)) return true;
    // Going down a column, only its first slot has to look for beams.
    for (int i = NOOK_NEIGHBOUR_COUNT; i--;) {
        const nook_chunk_key near = neighbour_key(key, i);
        if (find_slot(world, near) || nook_is_marked(world, near, NOOK_ABSENT)) continue;
        nook_slot *slot = nook_reserve_slots(world, 1) ? nook_slot_create(world, near) : NULL;
        if (!slot) return false;
        slot->padding = true;
        slot->contents.uniform_light = NOOK_FULL_SUN;
        add_slot(world, slot);
    }
    return true;
}

// Sets bit `stride * (at + 1)` for each `at` in -1..1 that is at most 1 from `offset`. The product
// of three of these is a mask of neighbours.
static uint32_t within_a_step(int offset, int stride) {
    uint32_t bits = 0;
    for (int at = -1; at <= 1; at++) bits |= (uint32_t)(abs(at - offset) <= 1) << stride * (at + 1);
    return bits;
}

// The mask of the neighbours of `key` that other loaded chunks need as padding.
static uint32_t padding_needed(const nook_world *world, nook_chunk_key key) {
    uint32_t needed = 0;
    for (int z = -2; z <= 2; z++)
        for (int y = -2; y <= 2; y++)
            for (int x = -2; x <= 2; x++) {
                if (!find_loaded(world, (nook_chunk_key){key.x + x, key.y + y, key.z + z}) ||
                    !(x | y | z))
                    continue;
                needed |= within_a_step(x, 1) * within_a_step(y, 3) * within_a_step(z, 9);
            }
    return needed;
}

static void unpad(nook_world *world, nook_chunk_key key, uint32_t needed) {
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        nook_slot *slot = needed >> i & 1 ? NULL : find_slot(world, neighbour_key(key, i));
        // If all of the padding goes, only the sides that face away from it have neighbours left.
        static const uint8_t outwards[3] = {2, 0, 1};
        const int sides = outwards[i % 3] | outwards[i / 3 % 3] << 2 | outwards[i / 9] << 4;
        if (slot) remove_slot(world, slot, NULL, needed ? NOOK_ALL_SIDES : sides);
    }
}

void nook_unpad_around(nook_world *world, nook_chunk_key key) {
    if (world->settings.padded && !find_loaded(world, key))
        unpad(world, key, padding_needed(world, key));
}

void nook_slot_load(nook_world *world, nook_slot *slot, const nook_contents *before) {
    assert(!slot->loaded_in);
    nook_unmark(world, slot->node.key);
    if (!slot->padding) add_slot(world, slot);
    slot->padding = false;
    slot->first_current = slot->first_unseen = revision_at(world->clock) & NOOK_REVISION_MASK;
    move_loaded(world, slot, NOOK_UNSAVED);
    dirty_around(world, slot, before);
    nook_dirty_wake(world, slot);
    nook_note_loaded(world, slot);
}

void nook_note_new_ids(nook_world *world, nook_slot *slot, uint32_t readers) {
    if (!readers) return;
    nook_note_edit(world, slot, readers);
    nook_log_stale(world, slot, NOOK_BY_EDIT);
}

void nook_slot_replace_ids(nook_world *world, nook_slot *slot, const nook_contents *from) {
    const uint32_t readers = nook_id_change_readers(world, &slot->contents, from);
    nook_array_drop(&world->settings, slot->contents.ids);
    slot->contents.ids = from->ids;
    slot->contents.uniform_id = from->uniform_id;
    nook_note_new_ids(world, slot, readers);
}

// Puts `drops`, which may be NULL, in a slot's place in the map, which has room. Returns the old.
static nook_drop_array *exchange_drops(nook_world *world, nook_slot *slot, nook_drop_array *drops) {
    nook_drop_array *old = find_drops(world, slot->node.key);
    if (old) nook_map_remove(&world->drops, &old->node);
    if (drops) drops->node.key = slot->node.key;
    if (drops) nook_map_add(&world->drops, &drops->node);
    if (slot->loaded_in && !nook_same_drops(drops_of(old), drops_of(drops)))
        nook_note_edit(world, slot, 1u << NOOK_MIDDLE);
    return old;
}

static bool reserve_drops(nook_world *world, const nook_chunk *chunk) {
    return !chunk->drops || nook_map_reserve(&world->drops, &world->settings.allocator, 1);
}

static void swap_contents(nook_world *world, nook_slot *slot, nook_contents *other) {
    assert(!world->settings.light);
    const nook_contents old = slot->contents;
    const uint32_t readers =
        nook_id_change_readers(world, &old, other) | nook_light_change_readers(world, &old, other);
    slot->contents = *other;
    *other = old;
    if (readers) nook_note_edit(world, slot, readers);
}

bool nook_slot_swap(nook_world *world, nook_slot *slot, nook_chunk *chunk) {
    if (!reserve_drops(world, chunk)) return false;
    swap_contents(world, slot, &chunk->contents);
    chunk->drops = exchange_drops(world, slot, chunk->drops);
    return true;
}

// Sets `*shadow` to what a slot must leave when it goes, or to NULL if nothing would notice.
// `needed` is the padding that stays.
static bool cast_shadow(nook_world *world, const nook_slot *slot, uint32_t needed,
                        nook_shadow **shadow) {
    const nook_chunk_key below = key_across(slot->node.key, NOOK_FACE_NEG_Y);
    *shadow = NULL;
    const nook_storey *down = world->settings.padded ? slot->storey->down : NULL;
    if (down && down->slot && down->y == below.y &&
        !(needed >> neighbour_across(NOOK_FACE_NEG_Y) & 1))
        down = down->down;
    if (world->settings.padded ? !down
                               : !find_slot(world, below) && !map_lookup(&world->shadows, below))
        return true;
    const nook_beams beams = nook_beams_leaving(world, slot);
    if (!world->settings.padded && beams_are(&beams, true)) return true;
    *shadow = nook_shadow_create(world, slot->node.key, &beams);
    return *shadow != NULL;
}

static nook_status unload(nook_world *world, nook_chunk_key key, bool even_if_unsaved) {
    nook_slot *slot;
    nook_status status = require_loaded(world, key, &slot);
    if (status == NOOK_OK && world->watcher)
        status = world->watcher->before_unload(world->watcher, world, slot);
    if (status != NOOK_OK) return status;
    if (slot->loaded_in == NOOK_UNSAVED && !even_if_unsaved) return NOOK_ERROR_UNSAVED;
    const bool remembers = world->settings.missing == NOOK_MISSING_AIR;
    const bool becomes_padding = world->settings.padded && passes_as_air(&slot->contents);
    const uint32_t needed = world->settings.padded ? padding_needed(world, key) : 0;
    nook_shadow *shadow = NULL;
    if (remembers && !nook_reserve_mark(world, key)) return NOOK_ERROR_MEMORY;
    if (world->settings.light && !becomes_padding && !cast_shadow(world, slot, needed, &shadow))
        return NOOK_ERROR_MEMORY;

    if (remembers) nook_mark_chunk(world, key, NOOK_UNLOADED);
    if (world->settings.padded && !becomes_padding) nook_mark_chunk(world, key, NOOK_ABSENT);
    move_changed(world, slot, false);
    move_loaded(world, slot, 0);
    nook_array_drop(&world->settings, exchange_drops(world, slot, NULL));
    move_dirty(world, slot, 0);
    slot->padding = becomes_padding;
    const bool alone = world->settings.padded && !(needed >> NOOK_MIDDLE & 1); // In nobody's halo.
    if (!becomes_padding && alone) remove_slot(world, slot, shadow, NOOK_ALL_SIDES);
    if (!becomes_padding && !alone) make_missing(world, slot, shadow);
    if (world->settings.padded) unpad(world, key, needed);
    nook_snapshots_collect(world);
    return NOOK_OK;
}

nook_status nook_world_unload(nook_world *world, nook_chunk_key key) {
    return unload(world, key, false);
}

nook_status nook_world_discard(nook_world *world, nook_chunk_key key) {
    return unload(world, key, true);
}

// What a chunk's cover tells the world about the chunks around it that are not loaded.
typedef struct {
    nook_chunk_key absent[NOOK_FACE_COUNT + 1];
    int absent_count;
    nook_shadow *shadow;
} cover_news;

static bool add_absent(nook_world *world, nook_chunk_key key, cover_news *news) {
    const nook_slot *slot = find_slot(world, key);
    if (!world->settings.padded || (slot && !slot->padding) || !key_in_range(key)) return true;
    // What the world saw for itself is newer than any save.
    if (nook_is_marked(world, key, NOOK_UNLOADED)) return true;
    news->absent[news->absent_count++] = key;
    return nook_reserve_mark(world, key);
}

// Allocates all that apply_cover() needs.
static bool prepare_cover(nook_world *world, nook_chunk_key key, const nook_cover *cover,
                          cover_news *news) {
    const bool padded = world->settings.padded;
    if (!world->settings.light || (padded && cover->place && cover->place != place_of(key)))
        return true;
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        if (cover->sides >> face & 1 && !add_absent(world, key_across(key, face), news))
            return false;
    if (!cover->roof || cover->roof >= NOOK_WORLD_EXTENT) return true;
    key.y += padded ? (int32_t)cover->roof : 1;
    if (!key_in_range(key) || find_loaded(world, key) || map_lookup(&world->shadows, key))
        return true;
    if (nook_is_marked(world, key, NOOK_UNLOADED) && !nook_is_marked(world, key, NOOK_ABSENT))
        return true; // It was air when it left.
    news->shadow =
        add_absent(world, key, news) ? nook_shadow_create(world, key, &cover->beams) : NULL;
    return news->shadow != NULL;
}

static void apply_cover(nook_world *world, const cover_news *news) {
    for (int i = 0; i < news->absent_count; i++) {
        nook_mark_chunk(world, news->absent[i], NOOK_ABSENT);
        nook_slot *padding = find_slot(world, news->absent[i]);
        if (padding) make_missing(world, padding, NULL);
    }
    if (news->shadow) nook_shadow_add(world, news->shadow);
}

static bool same_light_rules(const nook_settings *a, const nook_settings *b) {
    return a->blocks == b->blocks && a->missing == b->missing && a->sun_decay == b->sun_decay &&
           a->channels == b->channels;
}

// For a slot whose neighbours' light follows from its own, which it therefore keeps.
static void insert_over(nook_world *world, nook_slot *slot, const nook_chunk *chunk, bool relight) {
    if (slot->padding) {
        const nook_contents before = slot->contents;
        slot->contents.ids = chunk->contents.ids;
        slot->contents.uniform_id = chunk->contents.uniform_id;
        nook_slot_load(world, slot, &before);
        nook_log_stale(world, slot, NOOK_BY_LOAD);
    } else {
        nook_slot_replace_ids(world, slot, &chunk->contents);
        if (relight || slot->contents.underground != chunk->contents.underground)
            nook_log_stale(world, slot, NOOK_BY_EDIT);
    }
    slot->contents.underground = chunk->contents.underground;
    nook_light_drop(&world->settings, chunk->contents.light);
}

// Makes a chunk's `contents` evenly lit at `level`, unless it has light and the world holds any.
static void settle_light(const nook_world *world, const nook_chunk *chunk, uint8_t level,
                         nook_contents *contents) {
    if (!keeps_color(&world->settings)) nook_color_drop(&world->settings, contents);
    if (chunk->light != NOOK_CHUNK_UNLIT && holds_light(&world->settings)) return;
    nook_light_drop(&world->settings, contents->light);
    contents->light = NULL;
    contents->uniform_light = level;
}

// For a coarse level, where a chunk's light comes with it.
static void insert_whole(nook_world *world, nook_slot *slot, nook_chunk *chunk) {
    settle_light(world, chunk, NOOK_FULL_SUN, &chunk->contents);
    swap_contents(world, slot, &chunk->contents);
    nook_contents_drop(&world->settings, &chunk->contents);
}

// Whether a coarse chunk can be made again from what is loaded.
static bool has_all_children(const nook_world *world, nook_chunk_key key) {
    for (int i = 0; i < 8; i++)
        if (!find_child(world, key, i)) return false;
    return true;
}

static void insert_fresh(nook_world *world, nook_slot *slot, const nook_chunk *chunk) {
    const nook_contents before = slot->contents;
    assert(!before.ids); // It has light if it was air that came and went between two updates.
    slot->contents = chunk->contents;
    settle_light(world, chunk, before.uniform_light, &slot->contents);
    nook_slot_load(world, slot, &before);
    slot->lit_alone = chunk->light == NOOK_CHUNK_LIT_ALONE &&
                      same_light_rules(&chunk->settings, &world->settings);
    slot->stale = world->settings.light && !slot->lit_alone;
    nook_light_drop(&world->settings, before.light);
}

nook_status nook_world_insert(nook_world *world, nook_chunk_key key, nook_chunk *chunk) {
    if (!world || !chunk) return NOOK_ERROR_ARGUMENT;
    if (!key_in_range(key)) return NOOK_ERROR_COORDINATE_RANGE;
    const nook_allocator *allocator = &world->settings.allocator;
    if (chunk->settings.allocator.release != allocator->release ||
        chunk->settings.allocator.user != allocator->user)
        return NOOK_ERROR_VALUE;
    nook_slot *slot = find_slot(world, key), *made = NULL;
    if (slot && slot->loaded_in == NOOK_UNSAVED && !has_all_children(world, key))
        return NOOK_ERROR_UNSAVED;

    cover_news news = {0};
    bool ready =
        reserve_drops(world, chunk) && nook_pad_around(world, key) && nook_reserve_slots(world, 2);
    if (ready && !(slot = find_slot(world, key))) slot = made = nook_slot_create(world, key);
    if (!ready || !slot || !prepare_cover(world, key, &chunk->cover, &news)) {
        if (made) nook_slot_destroy(world, made);
        nook_unpad_around(world, key);
        return NOOK_ERROR_MEMORY;
    }
    apply_cover(world, &news);
    if (made || (slot->padding && slot->fresh))
        insert_fresh(world, slot, chunk);
    else if (world->settings.given_light)
        insert_whole(world, slot, chunk);
    else
        insert_over(world, slot, chunk, news.shadow);
    nook_array_drop(&world->settings, exchange_drops(world, slot, chunk->drops));
    nook_note_loaded(world, slot);
    move_loaded(world, slot, chunk->saved ? NOOK_SAVED : NOOK_UNSAVED);
    nook_release(allocator, chunk, sizeof *chunk);
    return NOOK_OK;
}
