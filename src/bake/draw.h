// Draws the scene into a depth map: triangles are set up a block at a time, and filled by tiles.
#ifndef NOOK_BAKE_DRAW_H
#define NOOK_BAKE_DRAW_H

#include "lanes.h"

// Triangles at least this many pixels wide find where each row of tiles starts and ends.
enum { NOOK_WIDE_TRIANGLE = 24 };

// A plane is a * x + b * y + c, with x and y counted from the triangle's first pixel.
enum { NOOK_EDGES = 3, NOOK_DEPTH_PLANE = NOOK_EDGES };

typedef struct {
    float planes[NOOK_EDGES + 1][3][NOOK_BLOCK]; // An edge's is not negative inside.
    float least_depth[NOOK_BLOCK], most_depth[NOOK_BLOCK];
    int32_t first_word[NOOK_BLOCK]; // That of its first tile.
    int32_t width[NOOK_BLOCK], height[NOOK_BLOCK];
} triangle_setup;

typedef struct {
    vec first; // Rounded down to a tile.
    vec size;
    vec_condition any;
} pixel_range;

// The pixels whose centres lie among three coordinates, which then count from the first centre.
NOOK_INLINE pixel_range enclose(vecf *a, vecf *b, vecf *c, int limit) {
    const vecf half = vecf_splat(0.5f), top = vecf_splat((float)limit);
    const vec first =
        vecf_truncate(vecf_clamp(vecf_add(vecf_min3(*a, *b, *c), half), vecf_zero(), top));
    const vec end =
        vecf_truncate(vecf_clamp(vecf_add(vecf_max3(*a, *b, *c), half), vecf_zero(), top));
    const vec tile = vec_and(first, vec_splat(~3u));
    const vecf origin = vecf_add(vecf_from_int(tile), half);
    *a = vecf_sub(*a, origin);
    *b = vecf_sub(*b, origin);
    *c = vecf_sub(*c, origin);
    return (pixel_range){tile, vec_sub(end, tile), vec_greater(end, first)};
}

NOOK_INLINE void store_plane(float plane[3][NOOK_BLOCK], int first, vecf a, vecf b, vec3 through,
                             vecf value) {
    vecf_store(plane[0] + first, a);
    vecf_store(plane[1] + first, b);
    vecf_store(plane[2] + first,
               vecf_sub(value, vecf_mul_add(a, through.x, vecf_mul(b, through.y))));
}

NOOK_INLINE void store_edge(float plane[3][NOOK_BLOCK], int first, vec3 from, vec3 to, vecf area) {
    store_plane(plane, first, vecf_times_sign(vecf_sub(from.y, to.y), area),
                vecf_times_sign(vecf_sub(to.x, from.x), area), from, vecf_zero());
}

// Returns the lanes whose triangles may cover a pixel.
NOOK_INLINE uint32_t set_up(const bake_view *view, const triangle_block *block, int first,
                            triangle_setup *setup) {
    vec3 a = project(view, vec3_load(block->corners[0], first));
    vec3 b = project(view, vec3_load(block->corners[1], first));
    vec3 c = project(view, vec3_load(block->corners[2], first));
    const pixel_range x = enclose(&a.x, &b.x, &c.x, view->width);
    const pixel_range y = enclose(&a.y, &b.y, &c.y, view->height);
    vec_store(setup->first_word + first,
              vec_add(vec_mul(y.first, vec_splat((uint32_t)view->width)), vec_shl(x.first, 2)));
    vec_store(setup->width + first, x.size);
    vec_store(setup->height + first, y.size);

    const vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    store_edge(setup->planes[0], first, a, b, normal.z);
    store_edge(setup->planes[1], first, b, c, normal.z);
    store_edge(setup->planes[2], first, c, a, normal.z);
    const vecf scale = vecf_div(vecf_splat(-1), normal.z);
    store_plane(setup->planes[NOOK_DEPTH_PLANE], first, vecf_mul(normal.x, scale),
                vecf_mul(normal.y, scale), a, a.z);

    // These bound the error of a triangle seen edge on, and flatten what lies past the map's depth.
    const vecf deepest = vecf_splat(NOOK_MAX_DEPTH);
    vecf_store(setup->least_depth + first,
               vecf_clamp(vecf_min3(a.z, b.z, c.z), vecf_zero(), deepest));
    vecf_store(setup->most_depth + first,
               vecf_clamp(vecf_max3(a.z, b.z, c.z), vecf_zero(), deepest));
    const vec_condition has_area = vecf_less(vecf_splat(1e-9f), vecf_abs(normal.z));
    return vec_true_lanes(vec_both(vec_both(x.any, y.any), has_area));
}

// Fills the tiles from x = `begin` to `end` in the row of tiles at `y`.
NOOK_INLINE void fill_tiles(const triangle_setup *setup, int which, int y, int begin, int end,
                            uint32_t *row) {
    const vecf least = vecf_splat(setup->least_depth[which]);
    const vecf most = vecf_splat(setup->most_depth[which]);
    for (int part = 0; part < NOOK_BLOCK; part += NOOK_LANES) {
        const vec pixel = vec_add(vec_lane_numbers(), vec_splat((uint32_t)part));
        const vecf ys =
            vecf_from_int(vec_add(vec_and(pixel, vec_splat(3)), vec_splat((uint32_t)y)));
        vecf xs = vecf_from_int(vec_add(vec_shr(pixel, 2), vec_splat((uint32_t)begin)));
        vecf slopes[NOOK_EDGES + 1], starts[NOOK_EDGES + 1];
        NOOK_UNROLL for (int i = 0; i <= NOOK_EDGES; i++) {
            slopes[i] = vecf_splat(setup->planes[i][0][which]);
            starts[i] = vecf_mul_add(vecf_splat(setup->planes[i][1][which]), ys,
                                     vecf_splat(setup->planes[i][2][which]));
        }
        for (int x = begin; x < end; x += 4, xs = vecf_add(xs, vecf_splat(4))) {
            vec outside = vec_splat(0);
            NOOK_UNROLL for (int i = 0; i < NOOK_EDGES; i++) outside =
                vec_or(outside, vecf_bits(vecf_mul_add(slopes[i], xs, starts[i])));
            const vec depth = vecf_truncate(vecf_clamp(
                vecf_mul_add(slopes[NOOK_DEPTH_PLANE], xs, starts[NOOK_DEPTH_PLANE]), least, most));
            const vec both = vec_xor(vec_or(vec_shl(depth, 16), depth), vec_splat(NOOK_MAX_DEPTH));
            uint32_t *tile = row + 4 * x + part;
            vec_store(tile, vec_max_unsigned_halves(
                                vec_load(tile), vec_and_not(both, vec_shr_signed(outside, 31))));
        }
    }
}

// Each edge bounds a row of tiles on one side, at slope * y + start.
typedef struct {
    float slope, start;
} row_bound;

NOOK_KERNEL void fill_wide(const triangle_setup *setup, int which, int map_width, uint32_t *tiles) {
    const float width = (float)setup->width[which];
    row_bound left[NOOK_EDGES], right[NOOK_EDGES];
    for (int i = 0; i < NOOK_EDGES; i++) {
        const float a = setup->planes[i][0][which], b = setup->planes[i][1][which];
        const float c = setup->planes[i][2][which] + (b > 0 ? 3 * b : 0);
        left[i] = a > 1e-3f ? (row_bound){-b / a, -c / a} : (row_bound){0, 0};
        right[i] = a < -1e-3f ? (row_bound){-b / a, 1 - c / a} : (row_bound){0, width};
    }
    for (int y = 0; y < setup->height[which]; y += 4) {
        float begin = 0, end = width;
        NOOK_UNROLL for (int i = 0; i < NOOK_EDGES; i++) {
            const float from = left[i].slope * (float)y + left[i].start;
            const float to = right[i].slope * (float)y + right[i].start;
            begin = from > begin ? from : begin;
            end = to < end ? to : end;
        }
        if (begin < end)
            fill_tiles(setup, which, y, (int)begin & ~3, (int)end, tiles + y * map_width);
    }
}

NOOK_KERNEL void draw(const bake_scene *scene, const bake_sky *sky, size_t index, uint32_t *map) {
    const bake_view *view = &sky->views[index];
    const int map_width = view->width;
    memset(map, 0, (size_t)map_width * (size_t)view->height * sizeof *map);
    for (size_t done = 0; done < scene->triangle_count; done += NOOK_BLOCK) {
        triangle_setup setup;
        uint32_t waiting = 0;
        for (int first = 0; first < NOOK_BLOCK; first += NOOK_LANES)
            waiting |= set_up(view, &scene->blocks[done / NOOK_BLOCK], first, &setup) << first;
        for (; waiting; waiting &= waiting - 1) {
            const int which = lowest_bit(waiting);
            if (scene->screens && !blocks_view(scene->screens[done + (size_t)which], index))
                continue;
            const int width = setup.width[which], height = setup.height[which];
            uint32_t *tiles = map + setup.first_word[which];
            if (width >= NOOK_WIDE_TRIANGLE)
                fill_wide(&setup, which, map_width, tiles);
            else
                for (int y = 0; y < height; y += 4)
                    fill_tiles(&setup, which, y, 0, width, tiles + y * map_width);
        }
    }
}

#endif
