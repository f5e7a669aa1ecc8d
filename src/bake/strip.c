#include "strip.h"

// Samples move this share of the way to their triangle's middle, so that none is on an edge.
#define NOOK_INSET 1e-4

// The weights of a triangle's second and third corners, as functions of a point on the map.
typedef struct corner_weights {
    point3 origin, second, third;
} corner_weights;

typedef struct span {
    double low, high;
} span;

static corner_weights weigh_corners(const point3 corners[3]) {
    const point3 a = point_sub(corners[1], corners[0]), b = point_sub(corners[2], corners[0]);
    const double scale = (1 - NOOK_INSET) / face_normal(corners).z;
    return (corner_weights){
        corners[0], {b.y * scale, -b.x * scale, 0}, {-a.y * scale, a.x * scale, 0}};
}

static inline void add_sample(map_strip *strip, const corner_weights *weights,
                              const surface_triangle *surface, point3 at, int column, int row) {
    // The bounds only matter to a sliver, whose weights are mostly rounding.
    const double x = at.x - weights->origin.x, y = at.y - weights->origin.y;
    const double second =
        clamped(x * weights->second.x + y * weights->second.y + NOOK_INSET / 3, 0, 1);
    const double third =
        clamped(x * weights->third.x + y * weights->third.y + NOOK_INSET / 3, 0, 1 - second);
    write_sample(&strip->writer, surface, (float)second, (float)third,
                 (size_t)row * (size_t)strip->width + (size_t)column);
}

static uint8_t *layers_at(const map_strip *strip, int column, int row) {
    return strip->layers + column * strip->rows + (row - strip->top);
}

static int wrap(int64_t x, int width) {
    return (int)(x >= 0 && x < width ? x : (x % width + width) % width);
}

// The first texel whose centre is not before `at`.
static int64_t first_centre(double at) {
    const int64_t whole = (int64_t)(at - 0.5);
    return whole + ((double)whole < at - 0.5);
}

// How far the triangle's part between two heights reaches in x. It is empty if there is none.
static span columns_between(const point3 corners[3], double top, double bottom) {
    span columns = {INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        const point3 a = corners[i], b = corners[(i + 1) % 3];
        if (greater(a.y, b.y) < top || lesser(a.y, b.y) > bottom || a.y == b.y) continue;
        const double slope = (b.x - a.x) / (b.y - a.y);
        const double from = a.x + (clamped(a.y, top, bottom) - a.y) * slope;
        const double to = a.x + (clamped(b.y, top, bottom) - a.y) * slope;
        columns =
            (span){lesser(columns.low, lesser(from, to)), greater(columns.high, greater(from, to))};
    }
    return columns;
}

// Where the triangle crosses a column. Each edge is taken from left to right, so two triangles get
// the same number for one that they share, and each texel on it goes to just one of them.
static span rows_at(const point3 corners[3], double x) {
    span rows = {INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        const point3 *a = &corners[i], *b = &corners[(i + 1) % 3];
        const point3 *left = a->x < b->x ? a : b, *right = a->x < b->x ? b : a;
        if (x < left->x || x >= right->x) continue;
        const double y = left->y + (x - left->x) * (right->y - left->y) / (right->x - left->x);
        rows = (span){lesser(rows.low, y), greater(rows.high, y)};
    }
    return rows;
}

// The strip's first row whose centre is not above `y`, or its end.
static int first_row(const map_strip *strip, double y) {
    return (int)first_centre(clamped(y, strip->top, strip->top + strip->rows));
}

void nook_strip_cover(map_strip *strip, const point3 corners[3], const surface_triangle *surface) {
    const span columns = columns_between(corners, strip->top, strip->top + strip->rows);
    if (columns.low > columns.high) return;
    const corner_weights weights = weigh_corners(corners);
    const int64_t end = first_centre(columns.high + 0.01);
    for (int64_t x = first_centre(columns.low - 0.01); x < end && !is_full(strip); x++) {
        const span rows = rows_at(corners, (double)x + 0.5);
        const int column = wrap(x, strip->width), end_row = first_row(strip, rows.high);
        for (int row = first_row(strip, rows.low); row < end_row; row++) {
            uint8_t *layers = layers_at(strip, column, row);
            if (*layers == NOOK_MAX_LAYERS) continue;
            ++*layers;
            add_sample(strip, &weights, surface, (point3){(double)x + 0.5, row + 0.5, 0}, column,
                       row);
        }
    }
}

static point3 nearest_on_outline(const point3 corners[3], point3 to) {
    point3 nearest = corners[0];
    for (int i = 0; i < 3; i++) {
        const point3 edge = point_sub(corners[(i + 1) % 3], corners[i]);
        const double along = point_dot(point_sub(to, corners[i]), edge) / point_dot(edge, edge);
        const point3 point = point_add(corners[i], point_scale(edge, clamped(along, 0, 1)));
        const point3 gap = point_sub(point, to), best = point_sub(nearest, to);
        if (point_dot(gap, gap) < point_dot(best, best)) nearest = point;
    }
    return nearest;
}

void nook_strip_touch(map_strip *strip, const point3 corners[3], const surface_triangle *surface) {
    const corner_weights weights = weigh_corners(corners);
    const double top = lesser(lesser(corners[0].y, corners[1].y), corners[2].y);
    const double bottom = greater(greater(corners[0].y, corners[1].y), corners[2].y);
    for (int row = first_row(strip, top - 0.5), end_row = first_row(strip, bottom + 0.5);
         row < end_row; row++) {
        const span columns = columns_between(corners, row, row + 1);
        if (columns.low > columns.high) continue;
        const int64_t end = first_centre(columns.high + 0.5);
        for (int64_t x = first_centre(columns.low - 0.5); x < end; x++) {
            const int column = wrap(x, strip->width);
            uint8_t *layers = layers_at(strip, column, row);
            if (*layers) continue;
            *layers = NOOK_LAYER_BORROWED;
            const point3 centre = {(double)x + 0.5, row + 0.5, 0};
            add_sample(strip, &weights, surface, nearest_on_outline(corners, centre), column, row);
        }
    }
}
