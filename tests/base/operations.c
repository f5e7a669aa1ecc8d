// Where an operation may give anything, its operands avoid the case or its result is masked.
#include "operations.h"

#if NOOK_SET_IS_BUILT
#include NOOK_SET_HEADER

static uint32_t *begin(nook_results *results, const char *name) {
    results->of[results->count].name = name;
    return results->of[results->count++].words;
}

// Runs a statement for each vector's worth of the operands, from word `i`. It writes to `out`.
#define NOOK_EACH(name, statement)                                                                 \
    out = begin(results, name);                                                                    \
    for (int i = 0; i < NOOK_WORDS; i += NOOK_LANES) statement

#define NOOK_A vec_load(in->a + i)
#define NOOK_B vec_load(in->b + i)
#define NOOK_C vec_load(in->c + i)
#define NOOK_X vecf_load(in->a + i)
#define NOOK_Y vecf_load(in->b + i)

#define NOOK_INTEGERS(value) NOOK_EACH(#value, vec_store(out + i, value))
#define NOOK_FLOATS(value) NOOK_EACH(#value, vecf_store(out + i, with_one_nan(value)))
#define NOOK_CONDITION(value)                                                                      \
    NOOK_EACH(#value, vec_store(out + i, vec_select(value, vec_splat(1), vec_splat(2))))
#define NOOK_LANE_SET(value) NOOK_EACH(#value, *out ^= (value) << i)
#define NOOK_ROW(value) row_store((uint16_t *)begin(results, #value), value)

NOOK_INLINE vec masked(vec a, uint32_t mask) { return vec_and(a, vec_splat(mask)); }

// Machines differ in which NaN they make.
NOOK_INLINE vecf with_one_nan(vecf a) {
    return vecf_select(vecf_at_most(a, a), a, vecf_from_bits(vec_splat(UINT32_MAX)));
}

NOOK_KERNEL void run_arithmetic(const nook_operands *in, nook_results *results) {
    uint32_t *out;
    NOOK_INTEGERS(vec_splat(in->a[0]));
    NOOK_INTEGERS(vec_and(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_and_not(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_or(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_xor(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_blend(NOOK_A, NOOK_B, NOOK_C));
    NOOK_INTEGERS(vec_add(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_sub(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_mul(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_min(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_max(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_shl(NOOK_A, in->count));
    NOOK_INTEGERS(vec_shr(NOOK_A, in->count));
    NOOK_INTEGERS(vec_shr_signed(NOOK_A, in->count));
    NOOK_INTEGERS(vec_shr_each(NOOK_A, vec_load(in->indices + i)));
    NOOK_INTEGERS(vec_max_halves(masked(NOOK_A, 0x7fff7fff), masked(NOOK_B, 0x7fff7fff)));
    NOOK_INTEGERS(vec_max_unsigned_halves(NOOK_A, NOOK_B));
    NOOK_INTEGERS(vec_highest_bit(vec_or(NOOK_A, vec_splat(1))));
    NOOK_CONDITION(vec_equal(NOOK_A, NOOK_B));
    NOOK_CONDITION(vec_greater(NOOK_A, NOOK_B));
    NOOK_CONDITION(vec_both(vec_greater(NOOK_A, NOOK_B), vec_greater(NOOK_B, NOOK_C)));
    NOOK_CONDITION(vec_either(vec_greater(NOOK_A, NOOK_B), vec_greater(NOOK_B, NOOK_C)));
}

NOOK_KERNEL void run_floats(const nook_operands *in, nook_results *results) {
    uint32_t *out;
    NOOK_FLOATS(vecf_splat((float)in->count));
    NOOK_FLOATS(vecf_add(NOOK_X, NOOK_Y));
    NOOK_FLOATS(vecf_sub(NOOK_X, NOOK_Y));
    NOOK_FLOATS(vecf_mul(NOOK_X, NOOK_Y));
    NOOK_FLOATS(vecf_div(NOOK_X, NOOK_Y));
    NOOK_FLOATS(vecf_mul_add(NOOK_X, NOOK_Y, vecf_from_bits(NOOK_C)));
    NOOK_FLOATS(vecf_sqrt(NOOK_X));
    NOOK_FLOATS(vecf_abs(NOOK_X));
    NOOK_FLOATS(vecf_min(NOOK_X, NOOK_Y));
    NOOK_FLOATS(vecf_max(NOOK_X, NOOK_Y));
    NOOK_FLOATS(vecf_from_int(NOOK_A));
    NOOK_CONDITION(vecf_less(NOOK_X, NOOK_Y));
    NOOK_CONDITION(vecf_at_most(NOOK_X, NOOK_Y));
    NOOK_INTEGERS(vec_select(vecf_less(vecf_abs(NOOK_X), vecf_splat(0x1p31f)),
                             vecf_truncate(NOOK_X), vec_splat(0)));
}

// Stores the lanes that are set in `chosen`, in order, and returns where they end.
NOOK_INLINE uint32_t *keep_lanes(uint32_t *to, vec a, vec chosen) {
    const uint32_t lanes = vec_nonzero_lanes(chosen);
    vec_store_lanes(to, a, lanes);
    to += vec_count_lanes(lanes);
    vec_store(to, vec_splat(0));
    return to;
}

NOOK_KERNEL void run_lanes(const nook_operands *in, nook_results *results) {
    uint32_t *out;
    NOOK_INTEGERS(vec_add(vec_lane_numbers(), vec_splat((uint32_t)i)));
    NOOK_INTEGERS(vec_previous_lanes(vec_load(in->a + i - NOOK_LANES), NOOK_A));
    NOOK_INTEGERS(vec_next_lanes(NOOK_A, vec_load(in->a + i + NOOK_LANES)));
    NOOK_INTEGERS(vec_even_lanes(vec_load(in->a + 2 * i), vec_load(in->a + 2 * i + NOOK_LANES)));
    NOOK_INTEGERS(vec_reverse_lanes(vec_load(in->a + NOOK_WORDS - i - NOOK_LANES)));
    NOOK_LANE_SET(vec_nonzero_lanes(NOOK_A));
    NOOK_LANE_SET(vec_true_lanes(vec_greater(NOOK_A, NOOK_B)));
    NOOK_EACH("vec_store_lanes", out = keep_lanes(out, NOOK_A, masked(NOOK_B, 1u << in->count)));
}

NOOK_INLINE void gather4(const uint32_t *words, const uint32_t *indices, uint32_t *out) {
    vec found[4];
    vec_gather4(words, indices, found);
    for (int k = 0; k < 4; k++) vec_store(out + k * NOOK_WORDS, found[k]);
}

// Loads and stores are at every alignment. The narrow stores go backwards, so that one that writes
// too much spoils the one before.
NOOK_KERNEL void run_memory(const nook_operands *in, nook_results *results) {
    const uint8_t *bytes = (const uint8_t *)in->a + in->count;
    const int last = in->count + NOOK_WORDS - NOOK_LANES;
    uint32_t *out;
    NOOK_INTEGERS(vec_load(bytes + 4 * i));
    NOOK_INTEGERS(vec_load_u16(bytes + 2 * i));
    NOOK_INTEGERS(vec_load_u8(bytes + i));
    NOOK_EACH("vec_store", vec_store((char *)out + in->count + 4 * i, NOOK_A));
    NOOK_EACH("vec_store_u16",
              vec_store_u16((char *)out + 1 + 2 * (last - i), vec_load(in->a + last - i)));
    NOOK_EACH("vec_store_u8", vec_store_u8((char *)out + last - i, vec_load(in->a + last - i)));
    NOOK_EACH("vec_interleave2", vec_interleave2(out + 2 * i, NOOK_A, NOOK_B));
    NOOK_EACH("vec_interleave4",
              vec_interleave4(out + 4 * i, NOOK_A, NOOK_B, NOOK_C, vec_add(NOOK_A, NOOK_C)));
    NOOK_EACH("vec_gather4", gather4(in->a, in->indices + i, out + i));
    NOOK_INTEGERS(vec_gather_u16(in->a, in->offsets + i));
    NOOK_INTEGERS(vec_gather(in->a, vec_load(in->offsets + i)));
    NOOK_INTEGERS(vec_look_up16(in->a, masked(NOOK_B, 15)));
}

NOOK_KERNEL void run_rows(const nook_operands *in, nook_results *results) {
    const uint16_t *cells = (const uint16_t *)in->a + in->count;
    const uint8_t *a = (const uint8_t *)in->a + in->count, *b = (const uint8_t *)in->b + in->count;
    const vec_row x = row_load(cells, 32), y = row_load((const uint16_t *)in->b + in->count, 32);
    NOOK_ROW(row_splat(cells[0]));
    NOOK_ROW(row_load(cells, 16));
    NOOK_ROW(row_load(cells, 32));
    NOOK_ROW(row_load_u8(a, 16));
    NOOK_ROW(row_load_u8(a, 32));
    NOOK_ROW(row_max(x, y));
    NOOK_ROW(row_previous(x));
    memset(results->of[results->count - 1].words, 0, sizeof(uint16_t));
    *begin(results, "row_differs") = row_differs(x, y);
    const uint64_t line = line_differs(a, b) & ((UINT64_C(1) << 34) - 1);
    memcpy(begin(results, "line_differs"), &line, sizeof line);
}

NOOK_KERNEL void run_all(const nook_operands *in, nook_results *results) {
    run_arithmetic(in, results);
    run_floats(in, results);
    run_lanes(in, results);
    run_memory(in, results);
    run_rows(in, results);
}

const nook_operations NOOK_SET_TABLE = {run_all};
#endif
