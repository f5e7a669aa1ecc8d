#include "strip.h"

#include "../base/bits.h"

// Samples move this share of the way to their triangle's middle, so that none is on an edge.
#define NOOK_INSET 1e-4

// The weights of a triangle's second and third corners, as functions of a point on the map.
typedef struct corner_weights {
    point3 origin, second, third;
} corner_weights;

// A triangle on its way onto a strip.
typedef struct laying {
    map_strip *strip;
    const surface_triangle *surface;
    corner_weights weights;
} laying;

static corner_weights weigh_corners(const point3 corners[3]) {
    const point3 a = point_sub(corners[1], corners[0]), b = point_sub(corners[2], corners[0]);
    const double scale = (1 - NOOK_INSET) / face_normal(corners).z;
    return (corner_weights){
        corners[0], {b.y * scale, -b.x * scale, 0}, {-a.y * scale, a.x * scale, 0}};
}

static int wrap(int64_t x, int width) {
    return (int)(x >= 0 && x < width ? x : (x % width + width) % width);
}

static point3 centre_of(int64_t x, int row) { return (point3){(double)x + 0.5, row + 0.5, 0}; }

// Samples the triangle at a point on the map, for the texel in `column` of `row`.
static inline void add_sample(const laying *lay, sample_writer *writer, point3 at, int column,
                              int row) {
    const corner_weights *weights = &lay->weights;
    // The bounds only matter to a sliver, whose weights are mostly rounding.
    const double x = at.x - weights->origin.x, y = at.y - weights->origin.y;
    const double second =
        clamped(x * weights->second.x + y * weights->second.y + NOOK_INSET / 3, 0, 1);
    const double third =
        clamped(x * weights->third.x + y * weights->third.y + NOOK_INSET / 3, 0, 1 - second);
    write_sample(writer, lay->surface, (float)second, (float)third,
                 (size_t)row * (size_t)lay->strip->width + (size_t)column);
}

static uint8_t *layers_at(const map_strip *strip, int column, int row) {
    return strip->layers + column * strip->rows + (row - strip->top);
}

// The first texel whose centre is not before `at`.
static int64_t first_centre(double at) {
    const int64_t whole = (int64_t)(at - 0.5);
    return whole + ((double)whole < at - 0.5);
}

// Where the triangle crosses a column. Each edge is taken from left to right, so two triangles get
// the same number for one that they share, and each texel on it goes to just one of them.
static interval rows_at(const point3 corners[3], double x) {
    interval rows = {INFINITY, -INFINITY};
    for (int i = 0; i < 3; i++) {
        const point3 *a = &corners[i], *b = &corners[(i + 1) % 3];
        const point3 *left = a->x < b->x ? a : b, *right = a->x < b->x ? b : a;
        if (x < left->x || x >= right->x) continue;
        const double y = left->y + (x - left->x) * (right->y - left->y) / (right->x - left->x);
        rows = (interval){lesser(rows.low, y), greater(rows.high, y)};
    }
    return rows;
}

// The strip's first row whose centre is not above `y`, or its end.
static int first_row(const map_strip *strip, double y) {
    return (int)first_centre(clamped(y, strip->top, strip->top + strip->rows));
}

// A square of the strip, with a bit for each texel that still needs a sample from the triangle.
typedef struct strip_tile {
    int64_t x;                      // Of its first column, before wrapping.
    int column;                     // And after.
    uint16_t rows[NOOK_STRIP_ROWS]; // By column.
} strip_tile;

// Adds a layer to those texels of a column that can take one, and returns their bits.
static uint16_t take_texels(map_strip *strip, int column, interval rows) {
    uint8_t *layers = layers_at(strip, column, strip->top);
    const int end = first_row(strip, rows.high) - strip->top;
    unsigned taken = 0, count = 0;
    for (int y = first_row(strip, rows.low) - strip->top; y < end; y++) {
        const unsigned has_room = layers[y] < NOOK_MAX_LAYERS;
        layers[y] = (uint8_t)(layers[y] + has_room);
        taken |= has_room << y;
        count += has_room;
    }
    strip->layer_count += count;
    return (uint16_t)taken;
}

static void add_corners(const laying *lay, sample_writer *writer, const strip_tile *tile, int left,
                        int top, int side) {
    for (int i = 0; i < NOOK_PATCH_CORNERS; i++) {
        const int x = left + i % 2 * (side - 1), row = lay->strip->top + top + i / 2 * (side - 1);
        add_sample(lay, writer, centre_of(tile->x + x, row), tile->column + x, row);
    }
}

// Makes a patch of a square of the tile, or else of what it can of its quarters.
static void take_patches(const laying *lay, strip_tile *tile, int left, int top, int side) {
    const uint32_t rows = low_bits(side) << top;
    uint32_t all = rows, any = 0;
    for (int x = left; x < left + side; x++) {
        all &= tile->rows[x];
        any |= tile->rows[x] & rows;
    }
    if (all == rows) {
        sample_block corners;
        add_corners(lay, &(sample_writer){&corners, 0}, tile, left, top, side);
        if (nook_bake_is_smooth(lay->strip->job, &corners)) {
            add_corners(lay, &lay->strip->corners, tile, left, top, side);
            for (int x = left; x < left + side; x++) tile->rows[x] &= (uint16_t)~rows;
            return;
        }
    }
    for (int i = 0, half = side / 2; any && half >= NOOK_LEAST_PATCH_SIDE && i < 4; i++)
        take_patches(lay, tile, left + i / 2 * half, top + i % 2 * half, half);
}

static void sample_tile(const laying *lay, strip_tile *tile, int columns) {
    if (columns >= NOOK_LEAST_PATCH_SIDE) take_patches(lay, tile, 0, 0, NOOK_STRIP_ROWS);
    for (int x = 0; x < columns; x++)
        for (uint32_t rows = tile->rows[x]; rows; rows &= rows - 1) {
            const int row = lay->strip->top + lowest_bit(rows);
            add_sample(lay, &lay->strip->singles, centre_of(tile->x + x, row), tile->column + x,
                       row);
        }
}

void nook_strip_cover(map_strip *strip, const point3 corners[3], const surface_triangle *surface) {
    const interval columns = columns_between(corners, strip->top, strip->top + strip->rows);
    if (columns.low > columns.high) return;
    const laying lay = {strip, surface, weigh_corners(corners)};
    const int64_t end = first_centre(columns.high + 0.01);
    for (int64_t x = first_centre(columns.low - 0.01); x < end && !is_finished(strip);) {
        strip_tile tile = {.x = x, .column = wrap(x, strip->width)};
        int count = 0;
        for (; count < NOOK_STRIP_ROWS && tile.column + count < strip->width && x < end; count++)
            tile.rows[count] =
                take_texels(strip, tile.column + count, rows_at(corners, (double)x++ + 0.5));
        sample_tile(&lay, &tile, count);
    }
}

static point3 nearest_on_outline(const point3 corners[3], point3 to) {
    point3 best = point_sub(corners[0], to);
    for (int i = 0; i < 3; i++) {
        const point3 gap =
            nearest_to_origin(point_sub(corners[i], to), point_sub(corners[(i + 1) % 3], to));
        if (point_dot(gap, gap) < point_dot(best, best)) best = gap;
    }
    return point_add(to, best);
}

void nook_strip_touch(map_strip *strip, const point3 corners[3], const surface_triangle *surface) {
    const laying lay = {strip, surface, weigh_corners(corners)};
    const int end_row = first_row(strip, max_corner(corners).y + 0.5);
    for (int row = first_row(strip, min_corner(corners).y - 0.5); row < end_row; row++) {
        const interval columns = columns_between(corners, row, row + 1);
        if (columns.low > columns.high) continue;
        // Once round the map leaves no texel of the row free.
        const int64_t end = first_centre(lesser(columns.high, columns.low + strip->width) + 0.5);
        for (int64_t x = first_centre(columns.low - 0.5); x < end; x++) {
            const int column = wrap(x, strip->width);
            uint8_t *layers = layers_at(strip, column, row);
            if (*layers) continue;
            *layers = NOOK_LAYER_BORROWED;
            add_sample(&lay, &strip->singles, nearest_on_outline(corners, centre_of(x, row)),
                       column, row);
        }
    }
}
