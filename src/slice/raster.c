// A scanline rasterizer. Blending down a polygon's edges and then along each row gives barycentric
// weights in a triangle, and bilinear ones in an upright rectangle.
#include "raster.h"

#include <assert.h>
#include <string.h>

static const uint8_t orange[4] = {232, 93, 47, UINT8_MAX};

// The pixels of `limits` whose centres lie from `from` up to `to`.
static pixel_range pixels_between(float from, float to, pixel_range limits) {
    const int begin = (int)ceilf(from - 0.5f), end = (int)ceilf(to - 0.5f);
    if (begin >= limits.end || end <= limits.begin) return (pixel_range){0};
    return (pixel_range){begin > limits.begin ? begin : limits.begin,
                         end < limits.end ? end : limits.end};
}

static pixel_range columns_between(const raster_target *target, float from, float to) {
    return pixels_between(from, to, target->columns);
}

static uint8_t *pixel_at(const raster_target *target, int x, int y) {
    const nook_slice_options *options = &target->options;
    const int column = options->left + x, row = options->top + y;
    assert(column >= 0 && column < options->width && row >= 0 && row < options->height);
    return target->pixels +
           ((size_t)row * (size_t)options->width + (size_t)column) * (size_t)options->channels;
}

static void paint(const raster_target *target, pixel_range columns, int y, const uint8_t rgba[4]) {
    if (columns.begin >= columns.end) return;
    const size_t channels = (size_t)target->options.channels;
    const size_t size = channels * (size_t)(columns.end - columns.begin);
    uint8_t *to = pixel_at(target, columns.begin, y);
    for (size_t c = 0; c < channels; c++) to[c] = rgba[channels == 1 ? 1 : c]; // Green is grey.
    for (size_t done = channels; done < size; done *= 2)
        memcpy(to + done, to, done < size - done ? done : size - done);
}

static inline raster_corner blend(raster_corner a, raster_corner b, float share) {
    return (raster_corner){a.x + share * (b.x - a.x),
                           a.y + share * (b.y - a.y),
                           a.ao + share * (b.ao - a.ao),
                           a.sun + share * (b.sun - a.sun),
                           {a.lamp[0] + share * (b.lamp[0] - a.lamp[0]),
                            a.lamp[1] + share * (b.lamp[1] - a.lamp[1]),
                            a.lamp[2] + share * (b.lamp[2] - a.lamp[2])},
                           a.height + share * (b.height - a.height)};
}

static bool same_shade(raster_corner a, raster_corner b) {
    return a.ao == b.ao && a.sun == b.sun && a.lamp[0] == b.lamp[0] && a.lamp[1] == b.lamp[1] &&
           a.lamp[2] == b.lamp[2];
}

// Finds where a convex polygon's edges cross the middle of row `y`, left first.
static void cross_row(const raster_corner *corners, int count, int y, raster_corner ends[2]) {
    const float middle = (float)y + 0.5f;
    ends[0] = (raster_corner){.x = 1};
    ends[1] = (raster_corner){.x = 0};
    for (int i = 0, last = count - 1; i < count; last = i++) {
        // From the top down, so that two polygons round the edge that they share alike.
        const bool falls = corners[last].y < corners[i].y;
        const raster_corner top = corners[falls ? last : i], bottom = corners[falls ? i : last];
        if (top.y <= middle && middle < bottom.y)
            ends[falls] = blend(top, bottom, (middle - top.y) / (bottom.y - top.y));
    }
    if (ends[0].x <= ends[1].x) return;
    const raster_corner left = ends[1];
    ends[1] = ends[0];
    ends[0] = left;
}

static void find_extent(const raster_corner *corners, int count, float *top, float *bottom) {
    *top = *bottom = corners[0].y;
    for (int i = 1; i < count; i++) {
        if (corners[i].y < *top) *top = corners[i].y;
        if (corners[i].y > *bottom) *bottom = corners[i].y;
    }
}

// A texture is filtered before its occlusion becomes brightness, and vertices are blended after.
static inline void find_color(const raster_target *target, const raster_quad *quad,
                              raster_corner point, uint8_t rgba[4]) {
    const nook_slice_options *options = &target->options;
    float brightness =
        quad->bilinear ? nook_brightness_at(options->brightness, point.ao) : point.ao;
    if (options->show == NOOK_SLICE_LIGHT) brightness = 1;
    float color[3] = {brightness, brightness, brightness};
    if (options->channels == 1) // Grey shows a lamp of any colour.
        point.lamp[0] = point.lamp[1] = point.lamp[2] =
            fmaxf(fmaxf(point.lamp[0], point.lamp[1]), point.lamp[2]);
    if (options->show != NOOK_SLICE_AO)
        tint_by_light(point.sun, point.lamp, *options->sun_altitude, color);
    for (int c = 0; c < 3; c++) {
        color[c] *= quad->color[c];
        rgba[c] = encode_srgb(&target->srgb, color[c] > 0 ? color[c] : 0);
    }
    rgba[3] = UINT8_MAX;
}

static void fill_polygon(const raster_target *target, const raster_quad *quad,
                         const raster_corner *corners, int count) {
    float top, bottom;
    find_extent(corners, count, &top, &bottom);
    const pixel_range rows = pixels_between(top, bottom, target->rows);
    for (int y = rows.begin; y < rows.end; y++) {
        raster_corner ends[2];
        cross_row(corners, count, y, ends);
        const pixel_range columns = columns_between(target, ends[0].x, ends[1].x);
        const int step = same_shade(ends[0], ends[1]) ? columns.end - columns.begin : 1;
        for (int x = columns.begin; x < columns.end; x += step) {
            const float share = ((float)x + 0.5f - ends[0].x) / (ends[1].x - ends[0].x);
            uint8_t rgba[4];
            find_color(target, quad, blend(ends[0], ends[1], share), rgba);
            paint(target, (pixel_range){x, x + step}, y, rgba);
        }
    }
}

// Whether the shade changes along one pair of sides only, so that no diagonal shows.
static bool is_gradient(const raster_corner at[4]) {
    return (same_shade(at[0], at[1]) && same_shade(at[2], at[3])) ||
           (same_shade(at[1], at[2]) && same_shade(at[3], at[0]));
}

// Gives the corners as find_color() blends them, and the first again, to close the second triangle.
static void brighten(const raster_target *target, const raster_quad *quad,
                     raster_corner corners[5]) {
    memcpy(corners, quad->corners, sizeof quad->corners);
    for (int i = 0; i < 4 && !quad->bilinear; i++)
        corners[i].ao = nook_brightness_at(target->options.brightness, corners[i].ao);
    corners[4] = corners[0];
}

void nook_raster_fill(const raster_target *target, const raster_quad *quad) {
    raster_corner corners[5];
    brighten(target, quad, corners);
    if (quad->bilinear || is_gradient(corners)) {
        fill_polygon(target, quad, corners, 4);
    } else {
        fill_polygon(target, quad, corners, 3);
        fill_polygon(target, quad, corners + 2, 3);
    }
}

void nook_raster_outline(const raster_target *target, const raster_quad *quad) {
    const raster_corner *corners = quad->corners;
    float top, bottom;
    find_extent(corners, 4, &top, &bottom);
    const pixel_range rows = pixels_between(top, bottom, target->rows);
    for (int y = rows.begin; y < rows.end; y++) {
        const float middle = (float)y + 0.5f;
        raster_corner ends[2];
        cross_row(corners, 4, y, ends);
        const float left = ends[0].x, right = ends[1].x;
        const bool is_whole = middle - 1 < top || middle + 1 >= bottom;
        paint(target, columns_between(target, left, is_whole ? right : left + 1), y, orange);
        paint(target, columns_between(target, right - 1, right), y, orange);
        if (y % 2 || is_gradient(corners)) continue;
        cross_row((const raster_corner[]){corners[0], corners[2]}, 2, y, ends);
        paint(target, columns_between(target, ends[0].x - 0.5f, ends[0].x + 0.5f), y, orange);
    }
}

// Whether a point is less than `reach` pixels from a line, along the axis that crosses it most
// steeply. That leaves no gap at any slope.
static bool is_near(raster_corner point, raster_corner from, raster_corner to, float reach) {
    const float dx = to.x - from.x, dy = to.y - from.y, x = point.x - from.x, y = point.y - from.y;
    const bool steep = fabsf(dy) > fabsf(dx);
    const float length = steep ? dy : dx, along = steep ? y : x;
    return fabsf(along - length / 2) <= fabsf(length) / 2 + 0.5f &&
           fabsf(x * dy - y * dx) < reach * fabsf(length);
}

static bool is_on_outline(const raster_corner corners[4], raster_corner point, int y) {
    for (int i = 0; i < 4; i++)
        if (is_near(point, corners[i], corners[(i + 1) % 4], 1)) return true;
    return y % 2 == 0 && !is_gradient(corners) && is_near(point, corners[0], corners[2], 0.5f);
}

void nook_raster_shape(const raster_target *target, const raster_quad *quad, bool two_sided) {
    raster_corner corners[5];
    brighten(target, quad, corners);
    for (const raster_corner *at = corners; at <= corners + 2; at += 2) {
        // As y runs down, this is negative for a triangle that is seen from its front.
        const float area =
            (at[1].x - at[0].x) * (at[2].y - at[0].y) - (at[1].y - at[0].y) * (at[2].x - at[0].x);
        if (area == 0 || (area > 0 && !two_sided)) continue;
        float top, bottom;
        find_extent(at, 3, &top, &bottom);
        const pixel_range rows = pixels_between(top, bottom, target->rows);
        for (int y = rows.begin; y < rows.end; y++) {
            raster_corner ends[2];
            cross_row(at, 3, y, ends);
            const pixel_range columns = columns_between(target, ends[0].x, ends[1].x);
            for (int x = columns.begin; x < columns.end; x++) {
                const float share = ((float)x + 0.5f - ends[0].x) / (ends[1].x - ends[0].x);
                const raster_corner point = blend(ends[0], ends[1], share);
                float *nearest =
                    &target->nearest[y - target->rows.begin][x - target->columns.begin];
                if (point.height < *nearest) continue;
                *nearest = point.height;
                uint8_t rgba[4];
                find_color(target, quad, point, rgba);
                const bool outlined = target->options.outline && is_on_outline(corners, point, y);
                paint(target, (pixel_range){x, x + 1}, y, outlined ? orange : rgba);
            }
        }
    }
}
