// The kernels of kernel.h, once for every instruction set. Include a vec_<set>.h first.
// A lane holds one row of a plane. docs/lod.md has the rules that pick() follows.
#include "kernel.h"

NOOK_INLINE vec vec_not(vec a) { return vec_xor(a, vec_splat(UINT32_MAX)); }

// Sets `cells[i]` to the cells whose bits in `count` planes spell i.
NOOK_INLINE void spell_out(const uint32_t *words, int count, vec cells[16]) {
    cells[0] = vec_splat(UINT32_MAX);
    NOOK_UNROLL
    for (int plane = 0; plane < 4; plane++) {
        if (plane >= count) break;
        const vec bits = vec_load(words + plane * NOOK_PLANE_WORDS);
        NOOK_UNROLL
        for (int i = 0; i < 1 << plane; i++) {
            cells[i + (1 << plane)] = vec_and(cells[i], bits);
            cells[i] = vec_and_not(cells[i], bits);
        }
    }
}

NOOK_KERNEL void sort(const nook_packed_ids *ids, const nook_kind_lists *lists,
                      nook_kind_planes *kinds) {
    // Each entry costs one AND of the cells that have its low bits with those that have its high
    // ones. Several vectors are spelled out first, so that the lists are walked once for them all.
    enum { NOOK_STEPS = 32 / NOOK_LANES, NOOK_BATCH = NOOK_STEPS < 4 ? NOOK_STEPS : 4 };
    const int low_count = ids->plane_count / 2, high_count = ids->plane_count - low_count;
    for (int word = 0; word < NOOK_PLANE_WORDS; word += NOOK_BATCH * NOOK_LANES) {
        vec low[NOOK_BATCH][16], high[NOOK_BATCH][16], of_kind[NOOK_KIND_SOLID][NOOK_BATCH];
        for (int i = 0; i < NOOK_BATCH; i++) {
            const uint32_t *words = ids->planes + word + i * NOOK_LANES;
            spell_out(words, low_count, low[i]);
            spell_out(words + low_count * NOOK_PLANE_WORDS, high_count, high[i]);
        }
        NOOK_UNROLL
        for (int kind = 0; kind < NOOK_KIND_SOLID; kind++) {
            vec *cells = of_kind[kind];
            NOOK_UNROLL
            for (int i = 0; i < NOOK_BATCH; i++) cells[i] = vec_zero();
            for (int at = 0; at < lists->counts[kind]; at++) {
                const int entry = lists->entries[kind][at];
                NOOK_UNROLL
                for (int i = 0; i < NOOK_BATCH; i++)
                    cells[i] = vec_or(cells[i], vec_and(low[i][entry & (int)low_bits(low_count)],
                                                        high[i][entry >> low_count]));
            }
        }
        NOOK_UNROLL
        for (int i = 0; i < NOOK_BATCH; i++) {
            const int row = bordered_row(word % 32 + i * NOOK_LANES, word / 32);
            const vec water = vec_or(of_kind[NOOK_KIND_WATER][i], of_kind[NOOK_KIND_FLOWING][i]);
            const vec filled = vec_not(vec_or(of_kind[NOOK_KIND_AIR][i], water));
            vec_store(kinds->solid.rows + row, vec_and_not(filled, of_kind[NOOK_KIND_LEAVES][i]));
            vec_store(kinds->filled.rows + row, filled);
            vec_store(kinds->water.rows + row, water);
            vec_store(kinds->lowered.rows + row, of_kind[NOOK_KIND_FLOWING][i]);
        }
    }
}

// The eight children of a row of coarse cells: [z][y], where y is 1 for the upper. The two along x
// are bits 2 * i and 2 * i + 1 of each. A mask of coarse cells has their even bits, and junk
// between.
typedef struct {
    vec at[2][2];
} children;

NOOK_INLINE vec every_other_row(const uint32_t *rows) {
    return vec_even_lanes(vec_load(rows), vec_load(rows + NOOK_LANES));
}

NOOK_INLINE children load_children(const uint32_t *rows, int pitch) {
    return (children){{{every_other_row(rows), every_other_row(rows + 1)},
                       {every_other_row(rows + pitch), every_other_row(rows + pitch + 1)}}};
}

NOOK_INLINE vec either_x(vec a) { return vec_or(a, vec_shr(a, 1)); }

NOOK_INLINE vec any_child(children c) {
    return either_x(vec_or(vec_or(c.at[0][0], c.at[0][1]), vec_or(c.at[1][0], c.at[1][1])));
}

// Spreads a mask of coarse cells to both of each one's bits.
NOOK_INLINE vec to_both_x(vec cells) {
    cells = vec_and(cells, vec_splat(0x55555555));
    return vec_or(cells, vec_shl(cells, 1));
}

// Whether at least 1, 2, 3 and 4 of some children are set.
typedef struct {
    vec one, two, three, four;
} tally;

NOOK_INLINE tally tally_pair(vec a, vec b) {
    return (tally){vec_or(a, b), vec_and(a, b), vec_zero(), vec_zero()};
}

NOOK_INLINE tally tally_sum(tally a, tally b) {
    return (tally){
        vec_or(a.one, b.one), vec_or(vec_or(a.two, b.two), vec_and(a.one, b.one)),
        vec_or(vec_or(a.three, b.three), vec_or(vec_and(a.two, b.one), vec_and(a.one, b.two))),
        vec_or(vec_or(vec_or(a.four, b.four), vec_and(a.two, b.two)),
               vec_or(vec_and(a.three, b.one), vec_and(a.one, b.three)))};
}

NOOK_INLINE tally tally_along_x(tally a) {
    return tally_sum(
        a, (tally){vec_shr(a.one, 1), vec_shr(a.two, 1), vec_shr(a.three, 1), vec_shr(a.four, 1)});
}

NOOK_INLINE tally tally_children(children c) {
    return tally_along_x(
        tally_sum(tally_pair(c.at[0][0], c.at[0][1]), tally_pair(c.at[1][0], c.at[1][1])));
}

// A plane at the children's six neighbours, by face. Past the ends of a row it is set.
NOOK_INLINE void load_around(const uint32_t *rows, children own, children around[NOOK_FACE_COUNT]) {
    const children below = load_children(rows - 1, NOOK_BORDERED_PITCH),
                   above = load_children(rows + 1, NOOK_BORDERED_PITCH),
                   outer = load_children(rows - NOOK_BORDERED_PITCH, 3 * NOOK_BORDERED_PITCH);
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) {
        const int z = i / 2, y = i % 2;
        around[NOOK_FACE_POS_X].at[z][y] = vec_or(vec_shr(own.at[z][y], 1), vec_splat(1u << 31));
        around[NOOK_FACE_NEG_X].at[z][y] = vec_or(vec_shl(own.at[z][y], 1), vec_splat(1));
        around[NOOK_FACE_POS_Y].at[z][y] = y ? above.at[z][1] : own.at[z][1];
        around[NOOK_FACE_NEG_Y].at[z][y] = y ? own.at[z][0] : below.at[z][0];
        around[NOOK_FACE_POS_Z].at[z][y] = z ? outer.at[1][y] : own.at[1][y];
        around[NOOK_FACE_NEG_Z].at[z][y] = z ? own.at[0][y] : outer.at[0][y];
    }
}

// The coarse cells with two or more solid children that have nothing solid on two opposite sides.
NOOK_INLINE vec find_thin(const uint32_t *rows, children solid) {
    children around[NOOK_FACE_COUNT], thin;
    load_around(rows, solid, around);
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) {
        const int z = i / 2, y = i % 2;
        vec backed = vec_splat(UINT32_MAX);
        NOOK_UNROLL
        for (int face = 0; face < NOOK_FACE_COUNT; face += 2)
            backed = vec_and(backed, vec_or(around[face].at[z][y], around[face + 1].at[z][y]));
        thin.at[z][y] = vec_and_not(solid.at[z][y], backed);
    }
    return tally_children(thin).two;
}

// Narrows each coarse cell's candidates to those that are `preferred`, if it has any.
NOOK_INLINE children prefer(children candidates, children preferred) {
    NOOK_UNROLL
    for (int i = 0; i < 4; i++)
        preferred.at[i / 2][i % 2] =
            vec_and(preferred.at[i / 2][i % 2], candidates.at[i / 2][i % 2]);
    const vec narrowed = to_both_x(any_child(preferred));
    NOOK_UNROLL
    for (int i = 0; i < 4; i++)
        preferred.at[i / 2][i % 2] =
            vec_or(preferred.at[i / 2][i % 2], vec_and_not(candidates.at[i / 2][i % 2], narrowed));
    return preferred;
}

// Narrows them to one: the upper, and then the lowest z and x.
NOOK_INLINE children keep_first(children candidates) {
    vec found = vec_zero();
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) {
        vec *row = &candidates.at[i % 2][1 - i / 2];
        const vec left = vec_and_not(*row, found);
        *row = vec_and_not(left, vec_and(vec_shl(left, 1), vec_splat(0xaaaaaaaa)));
        found = vec_or(found, to_both_x(either_x(left)));
    }
    return candidates;
}

// The filled children that are best seen: from above, or else from any side.
NOOK_INLINE children best_seen(const uint32_t *rows, children filled) {
    children around[NOOK_FACE_COUNT], from_above, from_anywhere;
    load_around(rows, filled, around);
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) {
        const int z = i / 2, y = i % 2;
        vec buried = vec_splat(UINT32_MAX);
        NOOK_UNROLL
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            buried = vec_and(buried, around[face].at[z][y]);
        from_above.at[z][y] = vec_not(around[NOOK_FACE_POS_Y].at[z][y]);
        from_anywhere.at[z][y] = vec_not(buried);
    }
    return prefer(prefer(filled, from_above), from_anywhere);
}

// Stores a mask of coarse cells as rows of an octant.
NOOK_INLINE void store_rows(uint16_t *rows, vec cells) {
    cells = vec_and(cells, vec_splat(0x55555555));
    cells = vec_and(vec_or(cells, vec_shr(cells, 1)), vec_splat(0x33333333));
    cells = vec_and(vec_or(cells, vec_shr(cells, 2)), vec_splat(0x0f0f0f0f));
    cells = vec_and(vec_or(cells, vec_shr(cells, 4)), vec_splat(0x00ff00ff));
    vec_store_u16(rows, vec_or(cells, vec_shr(cells, 8)));
}

// Returns the children that stand for a row of coarse cells, and sets those that have a drop.
NOOK_INLINE children pick_row(const nook_kind_planes *kinds, int row, vec *lowered) {
    const children solid = load_children(kinds->solid.rows + row, NOOK_BORDERED_PITCH),
                   filled = load_children(kinds->filled.rows + row, NOOK_BORDERED_PITCH),
                   water = load_children(kinds->water.rows + row, NOOK_BORDERED_PITCH),
                   low = load_children(kinds->lowered.rows + row, NOOK_BORDERED_PITCH);
    children soft;
    vec wet_tops[2], brimming[2];
    NOOK_UNROLL
    for (int z = 0; z < 2; z++) {
        NOOK_UNROLL
        for (int y = 0; y < 2; y++)
            soft.at[z][y] = vec_or(vec_and_not(filled.at[z][y], solid.at[z][y]), water.at[z][y]);
        wet_tops[z] = vec_or(water.at[z][1], vec_and_not(water.at[z][0], filled.at[z][1]));
        brimming[z] = vec_and_not(water.at[z][1], low.at[z][1]);
    }
    const tally count = tally_children(filled);
    const vec flooded = tally_along_x(tally_pair(wet_tops[0], wet_tops[1])).three;
    const vec bulky = vec_or(count.four, vec_and(count.three, any_child(soft)));
    const bool any_sparse = vec_nonzero_lanes(to_both_x(vec_and_not(count.two, bulky)));
    const vec thin = any_sparse ? find_thin(kinds->solid.rows + row, solid) : vec_zero();
    const vec is_filled = vec_and_not(vec_or(bulky, thin), flooded);
    const vec is_water = vec_and_not(tally_children(water).two, is_filled);
    *lowered = vec_and_not(is_water, either_x(vec_or(brimming[0], brimming[1])));

    const vec from_filled = to_both_x(is_filled), from_water = to_both_x(is_water);
    children candidates = best_seen(kinds->filled.rows + row, filled);
    NOOK_UNROLL
    for (int i = 0; i < 4; i++)
        candidates.at[i / 2][i % 2] = vec_or(vec_and(candidates.at[i / 2][i % 2], from_filled),
                                             vec_and(water.at[i / 2][i % 2], from_water));
    return keep_first(candidates);
}

// Whether the children of a vector of coarse rows are all air.
NOOK_INLINE bool is_air(const nook_kind_planes *kinds, int row) {
    vec any = vec_zero();
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) {
        const int at = row + i / 2 * NOOK_BORDERED_PITCH + i % 2 * NOOK_LANES;
        any = vec_or3(any, vec_load(kinds->filled.rows + at), vec_load(kinds->water.rows + at));
    }
    return !vec_nonzero_lanes(any);
}

// Whether they are all solid, and so are their neighbours.
NOOK_INLINE bool is_buried(const nook_kind_planes *kinds, int row) {
    vec all = vec_splat(UINT32_MAX);
    NOOK_UNROLL
    for (int z = -1; z <= 2; z++) {
        const uint32_t *rows = kinds->solid.rows + row + z * NOOK_BORDERED_PITCH;
        all = vec_and(all, vec_and(vec_load(rows), vec_load(rows + NOOK_LANES)));
        if (z == 0 || z == 1)
            all = vec_and(all, vec_and(vec_load(rows - 1), vec_load(rows + NOOK_LANES + 1)));
    }
    return !vec_nonzero_lanes(vec_not(all));
}

NOOK_KERNEL void pick(const nook_packed_ids *ids, const nook_kind_planes *kinds,
                      const uint8_t *light, nook_octant *octant) {
    const nook_packed_ids local = *ids; // The stores below could alias the original.
    for (int row = 0; row < NOOK_OCTANT_ROWS; row += NOOK_LANES) {
        const int y = 2 * (row % 16), z = 2 * (row / 16);
        for (int line = 0; light && line < 2 * NOOK_LANES; line++)
            NOOK_PREFETCH(light + 128 * row + 64 * line);
        if (is_air(kinds, bordered_row(y, z))) {
            vec_store_u16(octant->lowered.rows + row, vec_zero());
            vec_store_u16(octant->present.rows + row, vec_zero());
            continue;
        }
        vec lowered = vec_zero();
        children picked = {{{lowered, vec_splat(0x55555555)}, {lowered, lowered}}}; // The first.
        if (!is_buried(kinds, bordered_row(y, z)))
            picked = pick_row(kinds, bordered_row(y, z), &lowered);
        store_rows(octant->lowered.rows + row, lowered);
        store_rows(octant->present.rows + row, any_child(picked));
        // Back in the order of a plane's rows, which then need no shuffling but once at the end.
        uint32_t masks[2][2 * NOOK_LANES];
        vec_interleave2(masks[0], picked.at[0][0], picked.at[0][1]);
        vec_interleave2(masks[1], picked.at[1][0], picked.at[1][1]);
        for (int plane = 0; plane < local.plane_count; plane++) {
            const uint32_t *words = local.planes + plane * NOOK_PLANE_WORDS + 32 * z + y;
            vec bits[2];
            NOOK_UNROLL
            for (int half = 0; half < 2; half++) {
                const int at = half * NOOK_LANES;
                bits[half] = vec_or(vec_and(vec_load(words + at), vec_load(masks[0] + at)),
                                    vec_and(vec_load(words + 32 + at), vec_load(masks[1] + at)));
            }
            const vec lower = vec_even_lanes(bits[0], bits[1]),
                      upper = vec_even_lanes(vec_next_lanes(bits[0], bits[1]),
                                             vec_next_lanes(bits[1], bits[1]));
            store_rows(octant->indices[plane].rows + row, either_x(vec_or(lower, upper)));
        }
    }
}

enum { NOOK_OCTANT_STEP = 2 * NOOK_LANES }; // Rows in a vector.

typedef struct {
    const nook_octant *octant;
    nook_enter *enter;
    void *context;
    nook_octant_plane *planes;
} renumbering;

// Splits `cells`, which are not none, by each of their first `plane_count` planes in turn. So the
// work follows the entries that are used, however long the palette is.
NOOK_KERNEL void split(const renumbering *job, const nook_octant_plane *cells, int plane_count,
                       uint32_t entry) {
    if (!plane_count) {
        const uint32_t count = vec_count_bits(cells->rows, NOOK_OCTANT_ROWS / 2);
        for (uint32_t bits = job->enter(job->context, entry, count); bits; bits &= bits - 1) {
            uint16_t *rows = job->planes[lowest_bit(bits)].rows;
            NOOK_UNROLL
            for (int row = 0; row < NOOK_OCTANT_ROWS; row += NOOK_OCTANT_STEP)
                vec_store(rows + row, vec_or(vec_load(rows + row), vec_load(cells->rows + row)));
        }
        return;
    }
    const uint16_t *bits = job->octant->indices[--plane_count].rows;
    _Alignas(vec) nook_octant_plane clear, set;
    vec any_clear = vec_zero(), any_set = any_clear;
    NOOK_UNROLL
    for (int row = 0; row < NOOK_OCTANT_ROWS; row += NOOK_OCTANT_STEP) {
        const vec all = vec_load(cells->rows + row), ones = vec_and(all, vec_load(bits + row));
        vec_store(set.rows + row, ones);
        vec_store(clear.rows + row, vec_xor(all, ones));
        any_set = vec_or(any_set, ones);
        any_clear = vec_or(any_clear, vec_xor(all, ones));
    }
    if (vec_nonzero_lanes(any_clear)) split(job, &clear, plane_count, entry);
    if (vec_nonzero_lanes(any_set)) split(job, &set, plane_count, entry | 1u << plane_count);
}

NOOK_KERNEL void renumber(const nook_octant *octant, int plane_count, nook_enter *enter,
                          void *context, nook_octant_plane *planes) {
    if (vec_count_bits(octant->present.rows, NOOK_OCTANT_ROWS / 2))
        split(&(renumbering){octant, enter, context, planes}, &octant->present, plane_count, 0);
}

// The greatest level of one channel among two bytes of `a` and two of `b`, in each half's top
// nibble. `shift` is the channel's distance from the top of a byte.
NOOK_INLINE vec brightest(vec a, vec b, int shift) {
    const vec odd = vec_max_unsigned_halves(vec_shl(a, shift), vec_shl(b, shift)),
              even = vec_max_unsigned_halves(vec_shl(a, shift + 8), vec_shl(b, shift + 8));
    return vec_and(vec_max_unsigned_halves(odd, even), vec_splat(0xf000f000));
}

// It takes each nibble as a channel of its own, whatever that means.
NOOK_KERNEL void halve_light(const uint8_t *light, uint8_t *corner) {
    enum { NOOK_SLAB = 32 * 32, NOOK_BYTES = 4 * NOOK_LANES };
    uint8_t layers[NOOK_SLAB / 2 + NOOK_BYTES + 16] = {0}; // Halved along x and z.
    for (int z = 0; z < 16; z++, light += 2 * NOOK_SLAB, corner += NOOK_SLAB) {
        for (int at = 0; at < NOOK_SLAB; at += NOOK_BYTES) {
            const vec a = vec_load(light + at), b = vec_load(light + NOOK_SLAB + at);
            const vec halves =
                vec_or(vec_shr(brightest(a, b, 0), 8), vec_shr(brightest(a, b, 4), 12));
            vec_store_u16(layers + at / 2, vec_or(halves, vec_shr(halves, 8)));
        }
        uint8_t mixed[NOOK_SLAB / 2];
        for (int at = 0; at < NOOK_SLAB / 2; at += NOOK_BYTES < 32 ? 32 : NOOK_BYTES)
            for (int x = at; x < at + 16; x += NOOK_BYTES) {
                const vec lower = vec_load(layers + x), pairs = vec_or(lower, vec_shr(lower, 1));
                const vec lit = vec_and(vec_or(pairs, vec_shr(pairs, 2)), vec_splat(0x11111111));
                const vec upper =
                    vec_and_not(vec_load(layers + x + 16), vec_sub(vec_shl(lit, 4), lit));
                vec_store(mixed + x, vec_or(lower, upper));
            }
        for (int y = 0; y < 16; y++) memcpy(corner + 32 * y, mixed + 32 * y, 16);
    }
}

#define NOOK_LOD_KERNELS                                                                           \
    { sort, pick, renumber, halve_light }
