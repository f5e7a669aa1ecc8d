// The kernels of kernel.h, once for every instruction set. Include a vec_<set>.h first.
// A lane holds one row of a plane, or four light bytes.
#include "kernel.h"

enum { NOOK_VEC_BYTES = 4 * NOOK_LANES };

// All ones in those rows from `y` on that lie in `first` to `end - 1`.
NOOK_INLINE vec rows_between(int y, int first, int end) {
    const vec rows = vec_add(vec_lane_numbers(), vec_splat((uint32_t)y));
    const vec none = vec_splat(0), all = vec_splat(UINT32_MAX);
    return vec_select(vec_greater(vec_splat((uint32_t)first), rows), none,
                      vec_select(vec_greater(vec_splat((uint32_t)end), rows), all, none));
}

NOOK_KERNEL void stamp(nook_window *window, const nook_overlap *overlap, int plane) {
    const nook_overlap at = *overlap;
    const uint32_t *from = plane_of(window, NOOK_PLANE_MATCH);
    uint32_t *to = plane_of(window, plane), slabs = 0;
    const int right = at.shift[0] > 0 ? at.shift[0] : 0, left = right - at.shift[0];
    for (int y = at.min[1] & -NOOK_LANES; y < at.end[1]; y += NOOK_LANES) {
        const vec inside = rows_between(y, at.min[1], at.end[1]);
        for (int z = at.min[2]; z < at.end[2]; z++) {
            const vec rows = vec_load(from + (32 * (z + at.shift[2]) + y + at.shift[1]));
            const vec cells = vec_and(vec_shl(vec_shr(rows, right), left), inside);
            vec_store(to + 32 * z + y, vec_or(vec_load(to + 32 * z + y), cells));
            slabs |= (uint32_t)(vec_nonzero_lanes(cells) != 0) << z;
        }
    }
    window->slabs[plane] |= slabs;
}

// The cells that light enters through their side `face`. Both pointers are at the cells' word.
NOOK_INLINE vec entering(const uint32_t *front, const uint32_t *stops, int face, bool sided) {
    const int sign = face & 1 ? -1 : 1, offset = face < 2 ? 0 : face < 4 ? sign : 32 * sign;
    vec cells = vec_load(front + offset);
    if (sided) cells = vec_and_not(cells, vec_load(stops + (face ^ 1) * NOOK_PLANE_PITCH + offset));
    if (face == NOOK_FACE_POS_X) cells = vec_shr(cells, 1);
    if (face == NOOK_FACE_NEG_X) cells = vec_shl(cells, 1);
    return sided ? vec_and_not(cells, vec_load(stops + face * NOOK_PLANE_PITCH)) : cells;
}

// Adds to `cells` those of `brighter`, and those of `open` next to `source`. Returns whether the
// result has more than `brighter`.
NOOK_INLINE bool grow(uint32_t *cells, const uint32_t *brighter, const uint32_t *source,
                      const uint32_t *open, const uint32_t *stops, uint32_t slabs, bool sided) {
    vec added = vec_splat(0);
    const int end = 32 * highest_bit(slabs) + 32;
    for (int slab = 32 * lowest_bit(slabs); slab < end; slab += 32) {
        NOOK_UNROLL
        for (int y = 0; y < 32; y += NOOK_LANES) {
            const int word = slab + y;
            vec entered = vec_splat(0);
            NOOK_UNROLL
            for (int face = 0; face < NOOK_FACE_COUNT; face++) {
                vec more = entering(source + word, stops + word, face, sided);
                // The word after a slab's top row is the next slab's bottom row.
                if (face == NOOK_FACE_POS_Y && y + NOOK_LANES == 32)
                    more = vec_and(more, rows_between(y, 0, 31));
                if (face == NOOK_FACE_NEG_Y && y == 0) more = vec_and(more, rows_between(y, 1, 32));
                entered = vec_or(entered, more);
            }
            const vec lit = vec_or(vec_and(entered, vec_load(open + word)), vec_load(cells + word));
            const vec before = vec_load(brighter + word);
            vec_store(cells + word, vec_or(lit, before));
            added = vec_or(added, vec_and_not(lit, before));
        }
    }
    return vec_nonzero_lanes(added) != 0;
}

// Turns the planes of cells that have at least each level into four planes of the level's bits, and
// clears them. Counting up, bit b flips at each multiple of 2^b, so it is the XOR of those planes.
NOOK_INLINE void count_levels(uint32_t *const at_least[], uint32_t slabs, uint32_t *result) {
    for (int word = 0; word < NOOK_PLANE_WORDS; word += NOOK_LANES) {
        vec bits[4] = {vec_splat(0), vec_splat(0), vec_splat(0), vec_splat(0)};
        if (slabs >> word / 32 & 1) {
            NOOK_UNROLL
            for (int level = 1; level <= NOOK_MAX_LIGHT; level++)
                bits[lowest_bit((uint64_t)level)] =
                    vec_xor(bits[lowest_bit((uint64_t)level)], vec_load(at_least[level] + word));
            NOOK_UNROLL
            for (int level = 1; level <= NOOK_MAX_LIGHT; level++)
                vec_store(at_least[level] + word, vec_splat(0));
        }
        vec bit = vec_splat(0);
        NOOK_UNROLL
        for (int plane = 3; plane >= 0; plane--) {
            bit = vec_xor(bit, bits[plane]);
            vec_store(result + plane * NOOK_PLANE_PITCH + word, bit);
        }
    }
}

// Grows each level's sources into all the cells that have at least that level, brightest first.
// A level that can add nothing shares the plane of the one above.
NOOK_KERNEL void flood(nook_window *window, int step, int result) {
    const uint32_t *stops = plane_of(window, NOOK_PLANE_STOPS);
    uint32_t *at_least[NOOK_MAX_LIGHT + 2], *none = plane_of(window, NOOK_PLANE_LEVEL);
    uint32_t grown = 0, absorptions = 0, slabs = 0;
    for (int absorption = 0; absorption <= NOOK_MAX_LIGHT; absorption++)
        absorptions |= (uint32_t)(window->slabs[NOOK_PLANE_OPEN + absorption] != 0) << absorption;
    at_least[NOOK_MAX_LIGHT + 1] = none;
    for (int level = NOOK_MAX_LIGHT; level > 0; level--) {
        const uint32_t sources = window->slabs[NOOK_PLANE_LEVEL + level];
        uint32_t passes = absorptions & grown >> (level + step);
        at_least[level] =
            sources || passes ? plane_of(window, NOOK_PLANE_LEVEL + level) : at_least[level + 1];
        window->slabs[NOOK_PLANE_LEVEL + level] = 0;
        slabs |= sources | (passes ? slabs << 1 | slabs >> 1 : 0);
        if (sources && !passes) passes = 1;
        for (; passes; passes &= passes - 1) {
            const int absorption = lowest_bit(passes), from = level + step + absorption;
            const uint32_t *source = from <= NOOK_MAX_LIGHT ? at_least[from] : none;
            const uint32_t *open = plane_of(window, NOOK_PLANE_OPEN + absorption);
            const bool more =
                window->sided
                    ? grow(at_least[level], at_least[level + 1], source, open, stops, slabs, true)
                    : grow(at_least[level], at_least[level + 1], source, open, stops, slabs, false);
            grown |= (uint32_t)more << level;
        }
    }
    count_levels(at_least, slabs, plane_of(window, result));
}

NOOK_KERNEL void cut(const uint32_t *plane, int x, uint32_t rows[32]) {
    for (int z = 0; z < 32; z++) {
        uint32_t row = 0;
        for (int y = 0; y < 32; y += NOOK_LANES)
            row |= vec_nonzero_lanes(vec_and(vec_load(plane + 32 * z + y), vec_splat(1u << x)))
                   << y;
        rows[z] = row;
    }
}

NOOK_INLINE vec splat_bytes(int value) { return vec_splat(0x01010101u * (uint32_t)value); }

NOOK_INLINE vec load_nibbles(nook_nibbles nibbles, int at) {
    return vec_and(vec_shr(vec_load(nibbles.bytes + at), nibbles.shift), splat_bytes(15));
}

// The top bit of each byte in which `a` is greater. Both are below 128.
NOOK_INLINE vec bytes_greater(vec a, vec b) {
    return vec_and(vec_sub(vec_add(a, splat_bytes(127)), b), splat_bytes(128));
}

NOOK_INLINE void nonzero_bytes(const uint8_t *bytes, uint32_t rows[32]) {
    for (int row = 0; row < 32; row++)
        rows[row] = row_differs(row_load_u8(bytes + 32 * row, 32), row_splat(0));
}

NOOK_KERNEL void brighter(nook_nibbles side, int level, uint32_t rows[32]) {
    uint8_t flags[NOOK_SLAB_CELLS];
    for (int at = 0; at < NOOK_SLAB_CELLS; at += NOOK_VEC_BYTES)
        vec_store(flags + at, bytes_greater(load_nibbles(side, at), splat_bytes(level)));
    nonzero_bytes(flags, rows);
}

// A cell may get brighter if it is now offered more than it has. It may get darker if the offer has
// dropped, and was high enough to be the source of its light.
NOOK_INLINE vec unsettled_levels(vec has, vec was, vec is, int step) {
    const vec needs = vec_add(has, splat_bytes(step));
    const vec fell = vec_and(bytes_greater(was, is), bytes_greater(has, vec_splat(0)));
    return vec_or(bytes_greater(is, needs), vec_and_not(fell, bytes_greater(needs, was)));
}

NOOK_KERNEL void unsettled(const nook_side_light *held, const nook_side_light *before,
                           const nook_side_light *after, int sun_step, uint32_t rows[32]) {
    uint8_t flags[NOOK_SLAB_CELLS];
    const int channels = channels_for(held->tinted || before->tinted || after->tinted);
    for (int channel = 0; channel < channels; channel++) {
        const nook_nibbles has = side_channel(held, channel), was = side_channel(before, channel),
                           is = side_channel(after, channel);
        const int step = channel == NOOK_SUN ? sun_step : 1;
        for (int at = 0; at < NOOK_SLAB_CELLS; at += NOOK_VEC_BYTES) {
            const vec more = unsettled_levels(load_nibbles(has, at), load_nibbles(was, at),
                                              load_nibbles(is, at), step);
            vec_store(flags + at, channel ? vec_or(vec_load(flags + at), more) : more);
        }
    }
    nonzero_bytes(flags, rows);
}

NOOK_INLINE vec supporting_levels(const nook_side_light *held, const nook_side_light *offered,
                                  int channel, int at, int step) {
    const vec needs = vec_add(load_nibbles(side_channel(held, channel), at), splat_bytes(step));
    const vec is = load_nibbles(side_channel(offered, channel), at),
              too_dim = bytes_greater(needs, is);
    return vec_and_not(is, vec_sub(too_dim, vec_shr(too_dim, 7)));
}

// The first pair comes last, since `kept` may be `offered`, whose red may stand for all three.
NOOK_KERNEL void keep_supports(const nook_side_light *held, const nook_side_light *offered,
                               int sun_step, nook_side_light *kept) {
    const bool tinted = held->tinted || offered->tinted;
    for (int pair = tinted; pair >= 0; pair--)
        for (int at = 0; at < NOOK_SLAB_CELLS; at += NOOK_VEC_BYTES) {
            const vec low = supporting_levels(held, offered, 2 * pair, at, pair ? 1 : sun_step);
            const vec high = supporting_levels(held, offered, 2 * pair + 1, at, 1);
            vec_store(kept->pairs[pair] + at, vec_or(low, vec_shl(high, 4)));
        }
    kept->tinted = tinted;
}

NOOK_KERNEL void merge(uint8_t *slab, int shift, const uint8_t *update, const uint8_t columns[64],
                       int first, int last, uint32_t changed[32]) {
    for (int y = first & -2; y <= last; y += 2) {
        uint8_t differences[64];
        NOOK_UNROLL
        for (int at = 0; at < 64; at += NOOK_VEC_BYTES) {
            const vec old = vec_load(slab + 32 * y + at), new = vec_load(update + 32 * y + at);
            const vec mask = vec_shr(vec_and(new, vec_load(columns + at)), 4 - shift);
            const vec difference = vec_and(vec_xor(old, vec_shl(new, shift)), mask);
            vec_store(slab + 32 * y + at, vec_xor(old, difference));
            vec_store(differences + at, difference);
        }
        changed[y] |= row_differs(row_load_u8(differences, 32), row_splat(0));
        changed[y + 1] |= row_differs(row_load_u8(differences + 32, 32), row_splat(0));
    }
}

#define NOOK_LIGHT_KERNELS                                                                         \
    { stamp, flood, cut, brighter, unsettled, keep_supports, merge }
