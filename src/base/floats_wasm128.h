// The float operations in WebAssembly's 128-bit SIMD. floats_portable.h describes them.
#ifndef NOOK_BASE_FLOATS_WASM128_H
#define NOOK_BASE_FLOATS_WASM128_H

#include "vec_wasm128.h"

typedef v128_t vecf;

NOOK_INLINE vecf vecf_splat(float value) { return wasm_f32x4_splat(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return a; }
NOOK_INLINE vec vecf_bits(vecf a) { return a; }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return wasm_f32x4_add(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return wasm_f32x4_sub(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return wasm_f32x4_mul(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return wasm_f32x4_div(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return wasm_f32x4_sqrt(a); }

// These give their first operand for a tie or a NaN.
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return wasm_f32x4_pmin(b, a); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return wasm_f32x4_pmax(b, a); }

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return wasm_f32x4_lt(a, b); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return wasm_f32x4_le(a, b); }

NOOK_INLINE vecf vecf_from_int(vec a) { return wasm_f32x4_convert_i32x4(a); }
NOOK_INLINE vec vecf_truncate(vecf a) { return wasm_i32x4_trunc_sat_f32x4(a); }

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return vec_and(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return vec_or(a, b); }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) { return (uint32_t)wasm_i32x4_bitmask(a); }

NOOK_INLINE vec vec_min(vec a, vec b) { return wasm_i32x4_min(a, b); }
NOOK_INLINE vec vec_max(vec a, vec b) { return wasm_i32x4_max(a, b); }
NOOK_INLINE vec vec_shr_signed(vec a, int count) { return wasm_i32x4_shr(a, (uint8_t)count); }
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return vec_max_halves(a, b); }

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    return wasm_u32x4_make(load_word_at(words, wasm_i32x4_extract_lane(indices, 0)),
                           load_word_at(words, wasm_i32x4_extract_lane(indices, 1)),
                           load_word_at(words, wasm_i32x4_extract_lane(indices, 2)),
                           load_word_at(words, wasm_i32x4_extract_lane(indices, 3)));
}

#include "floats.h"

#endif
