// The float operations in NEON. floats_portable.h describes them.
#ifndef NOOK_BASE_FLOATS_NEON_H
#define NOOK_BASE_FLOATS_NEON_H

#include "vec_neon.h"

typedef float32x4_t vecf;

NOOK_INLINE vecf vecf_splat(float value) { return vdupq_n_f32(value); }
NOOK_INLINE vecf vecf_from_bits(vec a) { return vreinterpretq_f32_u32(a); }
NOOK_INLINE vec vecf_bits(vecf a) { return vreinterpretq_u32_f32(a); }

NOOK_INLINE vecf vecf_add(vecf a, vecf b) { return vaddq_f32(a, b); }
NOOK_INLINE vecf vecf_sub(vecf a, vecf b) { return vsubq_f32(a, b); }
NOOK_INLINE vecf vecf_mul(vecf a, vecf b) { return vmulq_f32(a, b); }
NOOK_INLINE vecf vecf_div(vecf a, vecf b) { return vdivq_f32(a, b); }
NOOK_INLINE vecf vecf_sqrt(vecf a) { return vsqrtq_f32(a); }

// NEON's own minimum and maximum treat NaN and signed zeroes differently.
NOOK_INLINE vecf vecf_min(vecf a, vecf b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
NOOK_INLINE vecf vecf_max(vecf a, vecf b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }

NOOK_INLINE vec_condition vecf_less(vecf a, vecf b) { return vcltq_f32(a, b); }
NOOK_INLINE vec_condition vecf_at_most(vecf a, vecf b) { return vcleq_f32(a, b); }

NOOK_INLINE vec neon_unsigned(int32x4_t a) { return vreinterpretq_u32_s32(a); }

NOOK_INLINE vecf vecf_from_int(vec a) { return vcvtq_f32_s32(neon_signed(a)); }
NOOK_INLINE vec vecf_truncate(vecf a) { return neon_unsigned(vcvtq_s32_f32(a)); }

NOOK_INLINE vec_condition vec_both(vec_condition a, vec_condition b) { return vec_and(a, b); }
NOOK_INLINE vec_condition vec_either(vec_condition a, vec_condition b) { return vec_or(a, b); }
NOOK_INLINE uint32_t vec_true_lanes(vec_condition a) { return neon_true_lanes(a); }

NOOK_INLINE vec vec_min(vec a, vec b) {
    return neon_unsigned(vminq_s32(neon_signed(a), neon_signed(b)));
}
NOOK_INLINE vec vec_max(vec a, vec b) {
    return neon_unsigned(vmaxq_s32(neon_signed(a), neon_signed(b)));
}
NOOK_INLINE vec vec_shr_signed(vec a, int count) {
    return neon_unsigned(vshlq_s32(neon_signed(a), vdupq_n_s32(-count)));
}
NOOK_INLINE vec vec_max_unsigned_halves(vec a, vec b) { return vec_max_halves(a, b); }

NOOK_INLINE vec vec_gather(const void *words, vec indices) {
    const int32x4_t at = neon_signed(indices);
    vec a = vec_splat(load_word_at(words, vgetq_lane_s32(at, 0)));
    a = vsetq_lane_u32(load_word_at(words, vgetq_lane_s32(at, 1)), a, 1);
    a = vsetq_lane_u32(load_word_at(words, vgetq_lane_s32(at, 2)), a, 2);
    return vsetq_lane_u32(load_word_at(words, vgetq_lane_s32(at, 3)), a, 3);
}

#include "floats.h"

#endif
