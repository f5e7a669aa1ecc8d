// The float operations that follow from those of a vec_<set>.h.
#ifndef NOOK_BASE_FLOATS_H
#define NOOK_BASE_FLOATS_H

NOOK_INLINE vecf vecf_load(const void *from) { return vecf_from_bits(vec_load(from)); }
NOOK_INLINE void vecf_store(void *to, vecf a) { vec_store(to, vecf_bits(a)); }

NOOK_INLINE vecf vecf_gather(const float *values, vec indices) {
    return vecf_from_bits(vec_gather(values, indices));
}

NOOK_INLINE vecf vecf_select(vec_condition condition, vecf yes, vecf no) {
    return vecf_from_bits(vec_select(condition, vecf_bits(yes), vecf_bits(no)));
}

NOOK_INLINE vecf vecf_abs(vecf a) {
    return vecf_from_bits(vec_and(vecf_bits(a), vec_splat(INT32_MAX)));
}

// a * b + c, rounded twice: not every set can fuse them.
NOOK_INLINE vecf vecf_mul_add(vecf a, vecf b, vecf c) { return vecf_add(vecf_mul(a, b), c); }

#endif
