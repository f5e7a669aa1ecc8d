// The dirty set of a world with a wide halo, under random edits, loads and unloads around the point
// where eight chunks meet.
#include "fixture.h"

enum { NOOK_CHUNKS = 8, NOOK_NEAR = 5, NOOK_STEPS = 60 };

typedef struct chunk_copy {
    bool loaded;
    uint16_t ids[NOOK_CHUNK_CELLS];
    uint8_t light[NOOK_CHUNK_CELLS];
} chunk_copy;

typedef struct trial {
    nook_fixture fixture;
    nook_world_options options;
    nook_mesh_options meshing;
    nook_mesher *mesher;
    uint64_t seed, meshes[NOOK_CHUNKS];
    chunk_copy copies[NOOK_CHUNKS];
} trial;

static nook_chunk_key key_at(int i) { return (nook_chunk_key){-(i & 1), -(i >> 1 & 1), -(i >> 2)}; }
static uint32_t mask_at(int i) { return nook_chunk_mask(key_at(i), key_at(i)); }

static int near_zero(trial *t) { return random_below(&t->seed, 2 * NOOK_NEAR) - NOOK_NEAR; }

static nook_cell near_cell(trial *t) {
    nook_cell cell;
    cell.x = near_zero(t);
    cell.y = near_zero(t);
    cell.z = near_zero(t);
    return cell;
}

static uint16_t random_id(trial *t) {
    static const uint16_t ids[] = {NOOK_AIR,  NOOK_AIR,   NOOK_STONE,   NOOK_STONE,
                                   NOOK_DIRT, NOOK_GLASS, NOOK_TORCH_3, NOOK_TORCH_10};
    return ids[random_below(&t->seed, sizeof ids / sizeof *ids)];
}

// A few blocks near the meeting point, so that they are in reach of only some neighbours.
static void insert_chunk(trial *t, nook_chunk_key key) {
    static uint16_t ids[NOOK_CHUNK_CELLS];
    memset(ids, 0, sizeof ids);
    for (int i = 0; i < 24; i++) {
        const nook_cell cell = near_cell(t);
        const nook_chunk_key home = nook_chunk_key_of(cell);
        if (!memcmp(&home, &key, sizeof key))
            ids[(cell.x & 31) + 32 * (cell.y & 31) + 1024 * (cell.z & 31)] = random_id(t);
    }
    nook_chunk *chunk;
    assert_ok(nook_chunk_create(t->fixture.world, ids, NULL, &chunk));
    if (nook_world_chunk_state(t->fixture.world, key).loaded)
        nook_mark_saved(t->fixture.world, key);
    assert_ok(nook_world_insert(t->fixture.world, key, chunk));
}

// Returns whether it only set one cell of a loaded chunk. Chunk 0 stays loaded.
static bool change(trial *t) {
    nook_world *world = t->fixture.world;
    const int kind = random_below(&t->seed, 8), chunk = random_below(&t->seed, NOOK_CHUNKS);
    const nook_cell cell = near_cell(t);
    const bool loaded = nook_world_chunk_state(world, nook_chunk_key_of(cell)).loaded;
    if (kind == 0 && chunk != 0 && t->copies[chunk].loaded)
        assert_ok(nook_world_discard(world, key_at(chunk)));
    else if (kind <= 1)
        insert_chunk(t, key_at(chunk));
    else if (kind == 2)
        assert_ok_if_loaded(nook_world_fill(
            world, (nook_box){cell, {cell.x + 3, cell.y + 1, cell.z + 2}}, random_id(t)));
    else
        assert_ok_if_loaded(nook_world_set(world, cell, random_id(t)));
    return kind > 2 && loaded;
}

// The chunks that are at most `reach` cells from a cell of chunk `home`.
static uint32_t chunks_near(int home, int number, int reach) {
    const nook_cell min = nook_chunk_box(key_at(home)).min;
    const nook_cell at = {min.x + number % 32, min.y + number / 32 % 32, min.z + number / 1024};
    const nook_chunk_key first = {-(at.x < reach), -(at.y < reach), -(at.z < reach)};
    const nook_chunk_key last = {-(at.x < -reach), -(at.y < -reach), -(at.z < -reach)};
    return nook_chunk_mask(first, last);
}

static uint32_t chunks_near_changes(const trial *t, int home, const chunk_copy *now) {
    const chunk_copy *old = &t->copies[home];
    if (old->loaded != now->loaded && t->options.missing != NOOK_MISSING_AIR) return UINT32_MAX;
    uint32_t near = 0;
    for (int row = 0; row < NOOK_CHUNK_CELLS; row += 256) {
        if (!memcmp(old->ids + row, now->ids + row, 256 * sizeof *old->ids) &&
            !memcmp(old->light + row, now->light + row, 256))
            continue;
        for (int i = row; i < row + 256; i++) {
            if (old->ids[i] != now->ids[i]) near |= chunks_near(home, i, t->options.halo);
            if (old->light[i] != now->light[i]) near |= chunks_near(home, i, 1);
        }
    }
    return near;
}

static bool has_blocks(const chunk_copy *copy) {
    return copy->ids[0] ||
           memcmp(copy->ids, copy->ids + 1, sizeof copy->ids - sizeof *copy->ids) != 0;
}

// What the changes since the last call must have dirtied, from comparing every cell.
static uint32_t expected_dirty(trial *t) {
    static chunk_copy now;
    const nook_world *world = t->fixture.world;
    uint32_t near = 0, with_mesh = 0;
    for (int i = 0; i < NOOK_CHUNKS; i++) {
        const nook_box box = nook_chunk_box(key_at(i));
        now.loaded = nook_world_chunk_state(world, key_at(i)).loaded;
        assert_ok(nook_world_read(world, box, now.ids));
        memset(now.light, 0, sizeof now.light);
        if (t->options.light) assert_ok(nook_world_read_light(world, box, now.light));
        near |= chunks_near_changes(t, i, &now);
        if (now.loaded && (has_blocks(&now) || has_blocks(&t->copies[i]))) with_mesh |= mask_at(i);
        t->copies[i] = now;
    }
    return near & with_mesh;
}

// While light settles after a large change, it may alter cells and then put them back.
static void remesh_dirty(trial *t, bool one_cell) {
    if (t->options.light) assert_ok(nook_light_update(t->fixture.lighter, t->fixture.world));
    const uint32_t dirty = nook_take_dirty_mask(t->fixture.world), expected = expected_dirty(t);
    assert_int_equal(one_cell || !t->options.light ? dirty : dirty & expected, expected);
    for (int i = 0; i < NOOK_CHUNKS; i++) {
        if (!t->copies[i].loaded) t->meshes[i] = 0;
        if (dirty & mask_at(i))
            t->meshes[i] =
                nook_hash_chunk_mesh(t->mesher, t->fixture.world, key_at(i), &t->meshing);
    }
}

// A fresh world knows nothing of the shade that unloaded chunks have left.
static void check_against_a_fresh_world(const trial *t) {
    nook_world *afresh = nook_rebuild_world(t->fixture.world, &t->options);
    const bool remembers =
        t->options.light && nook_world_list_chunks(afresh, NULL, 0) < NOOK_CHUNKS;
    for (int i = 0; i < NOOK_CHUNKS; i++)
        if (t->copies[i].loaded)
            assert_int_equal(t->meshes[i],
                             nook_hash_chunk_mesh(t->mesher, remembers ? t->fixture.world : afresh,
                                                  key_at(i), &t->meshing));
    nook_world_destroy(afresh);
}

static void run_trial(trial *t, nook_ao ao, nook_missing missing, bool lit) {
    t->options = (nook_world_options){.halo = nook_ao_halo(ao), .missing = missing, .light = lit};
    nook_fixture_open(&t->fixture, t->options, NOOK_SLAB);
    t->options.blocks = t->fixture.table;
    t->meshing = (nook_mesh_options){.blocks = t->fixture.table,
                                     .ao = ao,
                                     .lighting = lit ? NOOK_LIGHTING_SMOOTH : NOOK_LIGHTING_NONE};
    memset(t->meshes, 0, sizeof t->meshes);
    memset(t->copies, 0, sizeof t->copies);
    expected_dirty(t);
    for (int i = 0; i < NOOK_CHUNKS; i++) insert_chunk(t, key_at(i));
    remesh_dirty(t, false);
    for (int step = 0; step < NOOK_CASES(NOOK_STEPS); step++) {
        remesh_dirty(t, change(t));
        if (step % 10 == 0) check_against_a_fresh_world(t);
    }
    check_against_a_fresh_world(t);
    nook_fixture_close(&t->fixture);
}

static void run_trials(bool lit) {
    static trial t;
    t.mesher = nook_mesher_create(NULL);
    for (nook_ao ao = NOOK_AO_KERNEL3; ao <= NOOK_AO_KERNEL5; ao++)
        for (nook_missing missing = NOOK_MISSING_AIR; missing <= NOOK_MISSING_UNKNOWN; missing++)
            run_trial(&t, ao, missing, lit);
    nook_mesher_destroy(t.mesher);
}

static void nook_test_ids_dirty_exactly_as_far_as_the_halo(void **state) {
    (void)state;
    run_trials(false);
}

static void nook_test_light_dirties_one_cell_far_whatever_the_halo(void **state) {
    (void)state;
    run_trials(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nook_test_ids_dirty_exactly_as_far_as_the_halo),
        cmocka_unit_test(nook_test_light_dirties_one_cell_far_whatever_the_halo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
