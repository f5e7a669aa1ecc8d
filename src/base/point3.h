// Points and directions in doubles, for the work that is done once.
#ifndef NOOK_BASE_POINT3_H
#define NOOK_BASE_POINT3_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

typedef struct point3 {
    double x, y, z;
} point3;

// Unlike fmin and fmax, these are one instruction each.
static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline double clamped(double a, double low, double high) {
    return lesser(greater(a, low), high);
}

static inline point3 point_load(const float from[3]) { return (point3){from[0], from[1], from[2]}; }
static inline void point_store(float to[3], point3 a) {
    to[0] = (float)a.x;
    to[1] = (float)a.y;
    to[2] = (float)a.z;
}

static inline point3 point_add(point3 a, point3 b) {
    return (point3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline point3 point_sub(point3 a, point3 b) {
    return (point3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline point3 point_scale(point3 a, double factor) {
    return (point3){a.x * factor, a.y * factor, a.z * factor};
}
static inline point3 point_middle(point3 a, point3 b) { return point_scale(point_add(a, b), 0.5); }
static inline point3 point_min(point3 a, point3 b) {
    return (point3){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}
static inline point3 point_max(point3 a, point3 b) {
    return (point3){greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}
static inline point3 point_abs(point3 a) { return (point3){fabs(a.x), fabs(a.y), fabs(a.z)}; }

// For coordinates that were floats, whose sum cannot overflow.
static inline bool point_finite(point3 a) { return fabs(a.x + a.y + a.z) <= DBL_MAX; }

static inline double point_dot(point3 a, point3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline point3 point_cross(point3 a, point3 b) {
    return (point3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double point_length(point3 a) { return sqrt(point_dot(a, a)); }

// `fallback` if `a` has no length.
static inline point3 point_unit(point3 a, point3 fallback) {
    const double length = point_length(a);
    return length > 0 ? point_scale(a, 1 / length) : fallback;
}

// Of the box around a triangle.
static inline point3 min_corner(const point3 corners[3]) {
    return point_min(point_min(corners[0], corners[1]), corners[2]);
}
static inline point3 max_corner(const point3 corners[3]) {
    return point_max(point_max(corners[0], corners[1]), corners[2]);
}

// On the segment between two points.
static inline point3 nearest_to_origin(point3 from, point3 to) {
    const point3 way = point_sub(to, from);
    const double along = -point_dot(from, way) / greater(point_dot(way, way), DBL_MIN);
    return point_add(from, point_scale(way, clamped(along, 0, 1)));
}

// On the side from which the corners wind counter-clockwise, and as long as twice their area.
static inline point3 face_normal(const point3 corners[3]) {
    return point_cross(point_sub(corners[1], corners[0]), point_sub(corners[2], corners[0]));
}

#endif
