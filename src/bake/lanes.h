// A point in each lane, and what the kernels all do with samples and triangles.
#ifndef NOOK_BAKE_LANES_H
#define NOOK_BAKE_LANES_H

#include "kernel.h"

typedef struct {
    vecf x, y, z;
} vec3;

NOOK_INLINE vec3 vec3_splat(const float a[3]) {
    return (vec3){vecf_splat(a[0]), vecf_splat(a[1]), vecf_splat(a[2])};
}
NOOK_INLINE vec3 vec3_load(const float rows[3][NOOK_BLOCK], int first) {
    return (vec3){vecf_load(rows[0] + first), vecf_load(rows[1] + first),
                  vecf_load(rows[2] + first)};
}
NOOK_INLINE vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){vecf_sub(a.x, b.x), vecf_sub(a.y, b.y), vecf_sub(a.z, b.z)};
}
// from + along * distance.
NOOK_INLINE vec3 vec3_step(vec3 from, vec3 along, vecf distance) {
    return (vec3){vecf_mul_add(along.x, distance, from.x), vecf_mul_add(along.y, distance, from.y),
                  vecf_mul_add(along.z, distance, from.z)};
}
NOOK_INLINE vecf vec3_dot(vec3 a, vec3 b) {
    return vecf_mul_add(a.z, b.z, vecf_mul_add(a.y, b.y, vecf_mul(a.x, b.x)));
}
NOOK_INLINE vecf vecf_cross(vecf ax, vecf ay, vecf bx, vecf by) {
    return vecf_sub(vecf_mul(ax, by), vecf_mul(ay, bx));
}
NOOK_INLINE vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){vecf_cross(a.y, a.z, b.y, b.z), vecf_cross(a.z, a.x, b.z, b.x),
                  vecf_cross(a.x, a.y, b.x, b.y)};
}

NOOK_INLINE vecf vecf_zero(void) { return vecf_splat(0); }
NOOK_INLINE vecf vecf_min3(vecf a, vecf b, vecf c) { return vecf_min(vecf_min(a, b), c); }
NOOK_INLINE vecf vecf_max3(vecf a, vecf b, vecf c) { return vecf_max(vecf_max(a, b), c); }
NOOK_INLINE vecf vecf_clamp(vecf a, vecf low, vecf high) {
    return vecf_min(vecf_max(a, low), high);
}
// `a`, negated where `sign` is negative.
NOOK_INLINE vecf vecf_times_sign(vecf a, vecf sign) {
    return vecf_from_bits(vec_xor(vecf_bits(a), vec_and(vecf_bits(sign), vec_splat(1u << 31))));
}

NOOK_INLINE vecf project_row(const float row[4], vec3 point) {
    return vecf_add(vec3_dot(vec3_splat(row), point), vecf_splat(row[3]));
}
NOOK_INLINE vec3 project(const bake_view *view, vec3 point) {
    return (vec3){project_row(view->to_map[0], point), project_row(view->to_map[1], point),
                  project_row(view->to_map[2], point)};
}

typedef struct {
    vec3 position, face, normal;
    vecf height;
} sample_lanes;

NOOK_INLINE sample_lanes load_samples(const bake_sky *sky, const sample_block *block, int first) {
    const vec3 position = vec3_load(block->position, first);
    return (sample_lanes){position, vec3_load(block->face, first), vec3_load(block->normal, first),
                          vec3_dot(position, vec3_splat(sky->up))};
}

NOOK_INLINE vec3 ray_origin(vec3 position, vec3 face) {
    return vec3_step(position, face, vecf_splat(NOOK_RAY_LIFT));
}

// Of a view's two directions, each sample takes the one in front of its face. A smooth normal
// also weighs some directions behind the face; leaving those out keeps facets from showing.
typedef struct {
    vecf side; // Negative where it is the opposite of the axis.
    vecf weight;
} heading;

NOOK_INLINE heading head_along(const bake_view *view, const sample_lanes *samples) {
    const vec3 axis = vec3_splat(view->axis);
    const vecf side = vec3_dot(samples->face, axis);
    return (heading){side,
                     vecf_max(vecf_times_sign(vec3_dot(samples->normal, axis), side), vecf_zero())};
}

// The weight that the ground and the horizon leave.
NOOK_INLINE vecf weight_above_floor(const bake_view *view, const sample_lanes *samples,
                                    heading way) {
    const vec_condition down = vec_greater(vec_splat(0), vecf_bits(way.side));
    const vec_condition low = vecf_less(samples->height, vecf_splat(view->floor));
    return vecf_select(vec_both(down, low), vecf_zero(), way.weight);
}

#endif
