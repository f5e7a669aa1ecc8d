#include "light_model.h"

#include "reference/light.h"

// One layer of missing air is enough to hold every shortest path, and the reference wants a shell.
enum { MARGIN = 2, SIDE = 64 + 2 * MARGIN, MOST_CELLS = SIDE * SIDE * SIDE };

static nook_chunk_key moved(nook_chunk_key key, int x, int y, int z) {
    return (nook_chunk_key){key.x + x, key.y + y, key.z + z};
}

static nook_chunk_key across(nook_chunk_key key, int face) {
    const int step = face & 1 ? -1 : 1;
    return moved(key, step * (face / 2 == 0), step * (face / 2 == 1), step * (face / 2 == 2));
}

static nook_chunk_key key_at(const nook_light_model *m, int i) {
    return moved(nook_chunk_key_of(m->box.min), i % 4 - 1, i / 4 % 4 - 1, i / 16 - 1);
}

static bool is_known(const nook_light_model *m, nook_chunk_key key) {
    return key.y >= key_at(m, 0).y && key.y < key_at(m, 0).y + 4;
}

static nook_model_chunk *chunk_at(nook_light_model *m, nook_chunk_key key) {
    const nook_chunk_key first = key_at(m, 0);
    return &m->chunks[key.z - first.z][key.y - first.y][key.x - first.x];
}

static bool in_air(const nook_light_model *m) { return m->options.missing == NOOK_MISSING_AIR; }

static bool is_loaded(const nook_light_model *m, nook_chunk_key key) {
    return nook_world_chunk_state(m->world, key).loaded;
}

static bool is_air(nook_light_model *m, nook_chunk_key key) {
    static uint16_t ids[NOOK_CHUNK_CELLS], air[NOOK_CHUNK_CELLS];
    assert_ok(nook_world_read(m->world, nook_chunk_box(key), ids));
    return !chunk_at(m, key)->absent && !nook_world_chunk_state(m->world, key).underground &&
           !memcmp(ids, air, sizeof ids);
}

// The full sun that comes out of the bottom of a chunk. In the `last` chunk of a column, any thick
// shape at the bottom is taken to close with the block under it.
static nook_model_shade shade_of(nook_light_model *m, nook_chunk_key key, bool last) {
    static uint16_t ids[NOOK_CHUNK_CELLS], under[NOOK_CHUNK_CELLS];
    nook_model_shade shade = {.present = true};
    if (is_known(m, key) && chunk_at(m, key)->shade.present) return chunk_at(m, key)->shade;
    if (is_known(m, key) && chunk_at(m, key)->absent) return shade;
    if (nook_world_chunk_state(m->world, key).underground) return shade;
    if (!is_known(m, key) || (!is_loaded(m, key) && !in_air(m))) {
        memset(shade.sun, true, sizeof shade.sun);
        return shade;
    }
    shade = shade_of(m, moved(key, 0, 1, 0), false);
    assert_ok(nook_world_read(m->world, nook_chunk_box(key), ids));
    nook_box lowered = nook_chunk_box(key);
    lowered.min.y--, lowered.max.y--;
    assert_ok(nook_world_read(m->world, lowered, under));
    nook_light_kind kinds[NOOK_BLOCK_KINDS];
    for (size_t id = 0; id < nook_block_table_count(m->options.blocks); id++)
        kinds[id] = nook_reference_light_kind(m->blocks, (uint16_t)id);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        const nook_light_kind own = kinds[ids[i]], any = {NOOK_ALL_SIDES, true};
        if (own.stops & (1 << NOOK_FACE_POS_Y | 1 << NOOK_FACE_NEG_Y) ||
            m->blocks[ids[i]].absorption ||
            nook_reference_halves_close(own, last && i / 32 % 32 == 0 ? any : kinds[under[i]], 1))
            shade.sun[i / 1024][i % 32] = false;
    }
    return shade;
}

static bool shades_nothing(const nook_model_shade *shade) {
    return !memchr(shade->sun, false, sizeof shade->sun);
}

// Whether a shade is still worth remembering.
static bool falls_on_something(nook_light_model *m, nook_chunk_key key) {
    key.y--;
    if (!is_known(m, key)) return false;
    if (is_loaded(m, key)) return true;
    if (!in_air(m)) return chunk_at(m, key)->shade.present && falls_on_something(m, key);
    for (int i = 0; i < 27 && !chunk_at(m, key)->absent; i++)
        if (is_loaded(m, moved(key, i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1))) return true;
    return falls_on_something(m, key);
}

static void forget(nook_light_model *m) {
    for (int i = 0; i < 64; i++)
        if (is_loaded(m, key_at(m, i))) *chunk_at(m, key_at(m, i)) = (nook_model_chunk){0};
    for (int i = 0; i < 64; i++) {
        nook_model_shade *shade = &chunk_at(m, key_at(m, i))->shade;
        shade->present = shade->present && falls_on_something(m, key_at(m, i));
    }
}

static bool write_box(nook_light_model *m, nook_box box, uint16_t id, bool by_set) {
    bool refused = false;
    for (int i = 0; i < 64; i++) {
        const nook_box own = nook_chunk_box(key_at(m, i));
        const bool touches = box.min.x < own.max.x && box.min.y < own.max.y &&
                             box.min.z < own.max.z && box.max.x > own.min.x &&
                             box.max.y > own.min.y && box.max.z > own.min.z;
        const bool covers = box.min.x <= own.min.x && box.min.y <= own.min.y &&
                            box.min.z <= own.min.z && box.max.x >= own.max.x &&
                            box.max.y >= own.max.y && box.max.z >= own.max.z;
        refused |= touches && !covers && !is_loaded(m, key_at(m, i)) &&
                   (!in_air(m) || chunk_at(m, key_at(m, i))->was_unloaded);
    }
    const size_t before = nook_world_list_chunks(m->world, NULL, 0);
    assert_int_equal(by_set ? nook_world_set(m->world, box.min, id)
                            : nook_world_fill(m->world, box, id),
                     refused ? NOOK_ERROR_NOT_LOADED : NOOK_OK);
    if (nook_world_list_chunks(m->world, NULL, 0) != before) forget(m);
    return !refused;
}

bool nook_model_set(nook_light_model *model, nook_cell cell, uint16_t id) {
    return write_box(model, (nook_box){cell, {cell.x + 1, cell.y + 1, cell.z + 1}}, id, true);
}

bool nook_model_fill(nook_light_model *model, nook_box box, uint16_t id) {
    return write_box(model, box, id, false);
}

static void insert(nook_light_model *m, nook_chunk_key key, nook_chunk *chunk, int sides, int roof,
                   const nook_model_shade *shade) {
    if (is_loaded(m, key)) nook_mark_saved(m->world, key);
    assert_ok(nook_world_insert(m->world, key, chunk));
    const nook_chunk_key roof_key = moved(key, 0, roof, 0);
    nook_model_chunk *above = chunk_at(m, roof_key);
    const bool left_as_air = in_air(m) && above->was_unloaded && !above->absent;
    if (roof && !is_loaded(m, roof_key) && !above->shade.present && !left_as_air) {
        above->shade = *shade;
        above->absent = in_air(m);
    }
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        nook_model_chunk *neighbour = chunk_at(m, across(key, face));
        neighbour->absent |= sides >> face & 1 && !neighbour->was_unloaded;
    }
    forget(m);
}

void nook_model_insert(nook_light_model *model, nook_chunk_key key, nook_chunk *chunk,
                       bool covered) {
    insert(model, key, chunk, 0, covered, &(nook_model_shade){.present = true});
}

void nook_model_unload(nook_light_model *model, nook_chunk_key key) {
    nook_model_chunk gone = {true, in_air(model) && !is_air(model, key),
                             shade_of(model, key, true)};
    gone.shade.present = in_air(model) ? gone.absent : !shades_nothing(&gone.shade);
    assert_ok(nook_world_discard(model->world, key));
    *chunk_at(model, key) = gone;
    forget(model);
}

void nook_model_encode(nook_light_model *model, nook_chunk_key key, nook_model_save *save) {
    save->size = nook_encode_at(model->world, key, save->bytes);
    save->key = key;
    save->shade = shade_of(model, moved(key, 0, 1, 0), true);
    save->sides = 0;
    save->roof = 1;
    for (int face = 0; face < NOOK_FACE_COUNT && in_air(model); face++)
        save->sides |= !is_air(model, across(key, face)) << face;
    if (shades_nothing(&save->shade) && !(save->sides >> NOOK_FACE_POS_Y & 1)) save->roof = 0;
    while (save->roof && in_air(model) && is_air(model, moved(key, 0, save->roof, 0))) save->roof++;
}

void nook_model_decode(nook_light_model *model, nook_chunk_key key, const nook_model_save *save) {
    nook_chunk *chunk;
    assert_ok(nook_chunk_decode(model->world, save->bytes, save->size, &chunk));
    const bool applies = !in_air(model) || !memcmp(&key, &save->key, sizeof key);
    insert(model, key, chunk, applies * save->sides, applies * save->roof, &save->shade);
}

static uint8_t flags_at(nook_light_model *m, nook_cell cell, const nook_chunk_state *state) {
    const nook_model_chunk *chunk = chunk_at(m, nook_chunk_key_of(cell));
    if (state->loaded) return NOOK_CELL_LOADED | state->underground * NOOK_CELL_UNDERGROUND;
    if (chunk->shade.present) return chunk->shade.sun[cell.z & 31][cell.x & 31] * NOOK_CELL_SKY;
    if (chunk->absent) return 0;
    if (!in_air(m) || cell.y > m->box.max.y) return NOOK_CELL_SKY;
    const nook_cell min = m->box.min, max = m->box.max;
    const bool in_shell = cell.x < min.x - 1 || cell.y < min.y - 1 || cell.z < min.z - 1 ||
                          cell.x > max.x || cell.z > max.z;
    return in_shell ? 0 : NOOK_CELL_LOADED;
}

// Far from every loaded chunk, missing air gets no sun round the edge of an unloaded one.
static bool may_be_dimmer(nook_light_model *m, nook_cell at) {
    for (int i = 0; i < 8; i++) {
        const nook_cell corner = {at.x + (i & 1 ? 14 : -14), at.y + (i & 2 ? 14 : -14),
                                  at.z + (i & 4 ? 14 : -14)};
        if (is_loaded(m, nook_chunk_key_of(corner))) return false;
    }
    for (int i = 0; i < 64; i++)
        if (chunk_at(m, key_at(m, i))->absent) return true;
    return false;
}

void nook_model_check(nook_light_model *model) {
    static uint16_t ids[MOST_CELLS];
    static uint16_t expected[MOST_CELLS], actual[MOST_CELLS];
    static uint8_t flags[MOST_CELLS], bytes[MOST_CELLS];
    const nook_cell min = model->box.min, max = model->box.max;
    const nook_box all = {{min.x - MARGIN, min.y - MARGIN, min.z - MARGIN},
                          {max.x + MARGIN, max.y + MARGIN, max.z + MARGIN}};
    const nook_light_scene scene = {
        {all.max.x - all.min.x, all.max.y - all.min.y, all.max.z - all.min.z},
        ids,
        flags,
        model->blocks,
        model->options.sun_decay};
    assert_ok(nook_world_read(model->world, all, ids));
    assert_ok(nook_world_read_light(model->world, all, bytes));
    assert_ok(nook_world_read_colored_light(model->world, all, actual));
    int count = 0;
    nook_chunk_state state = {0};
    for (nook_cell at = all.min; at.z < all.max.z; at.z++)
        for (at.y = all.min.y; at.y < all.max.y; at.y++)
            for (at.x = all.min.x; at.x < all.max.x; at.x++, count++) {
                if (at.x == all.min.x || !(at.x & 31)) {
                    state = nook_world_chunk_state(model->world, nook_chunk_key_of(at));
                    assert_true(state.lit == state.loaded);
                }
                const bool as_before = state.loaded && at.x & 31;
                flags[count] = as_before ? flags[count - 1] : flags_at(model, at, &state);
            }
    for (int i = 0; i < count; i++)
        if (bytes[i] != nook_reference_light_byte(actual[i]))
            fail_msg("the byte of light %04x is %02x", actual[i], bytes[i]);
    if (model->options.colored_light) {
        nook_reference_colored_light(&scene, expected);
    } else {
        nook_reference_light(&scene, bytes);
        for (int i = 0; i < count; i++)
            expected[i] = (uint16_t)((bytes[i] >> 4) * 0x1100 | bytes[i]);
    }
    for (int i = 0; i < count; i++) {
        if (!(flags[i] & NOOK_CELL_LOADED) || actual[i] == expected[i]) continue;
        const int row = i / scene.size[0];
        const nook_cell at = {all.min.x + i % scene.size[0], all.min.y + row % scene.size[1],
                              all.min.z + row / scene.size[1]};
        if (actual[i] > expected[i] || actual[i] >> 4 != expected[i] >> 4 ||
            !may_be_dimmer(model, at))
            fail_msg("light at (%d,%d,%d) is %04x, not %04x", at.x, at.y, at.z, actual[i],
                     expected[i]);
    }
}
