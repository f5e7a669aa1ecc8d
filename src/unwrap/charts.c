// Cuts the surface into charts. Each starts from the largest triangle left, and grows across edges
// for as long as it can be projected onto that one's plane.
#include <assert.h>

#include "overlap.h"

// Cosines. A face may lean 48 degrees from the plane, which takes in bevels. A small one that would
// be left in a notch between charts may lean 60. Shade breaks at a sharper fold, so it is a seam.
#define NOOK_LEAN 0.67
#define NOOK_NOTCH_LEAN 0.5
#define NOOK_FOLD 0.45

// A chart that is longer than the map would shrink all the others, so it stops growing. One that
// long triangles make longer still is squeezed, and widened to keep its area.
#define NOOK_LONGEST_CHART 1.3

typedef struct grower {
    atlas *job;
    double scale;  // From the mesh's units.
    double aspect; // The map's longer side, over that of a square of its area.
    const uint32_t *neighbours;
    float *areas;
    bool *taken;

    // The chart under way.
    point3 origin, x, y, normal;
    point3 min, max, room; // Its box, and how large that may become.
    double area;
    overlap_tree tree;
} grower;

static point3 unit_face(const grower *g, uint32_t triangle) {
    return point_unit(face_of(g->job->mesh, triangle), (point3){0});
}

static flat_triangle project(const grower *g, uint32_t triangle) {
    flat_triangle shape;
    read_positions(g->job->mesh, triangle, shape.corners);
    for (int i = 0; i < 3; i++) {
        const point3 offset = point_scale(point_sub(shape.corners[i], g->origin), g->scale);
        shape.corners[i] = (point3){point_dot(offset, g->x), point_dot(offset, g->y), 0};
    }
    return shape;
}

static void try_to_add(grower *g, uint32_t triangle) {
    atlas *job = g->job;
    const flat_triangle *shape = &job->shapes[job->member_count];
    job->shapes[job->member_count] = project(g, triangle);
    const point3 min = point_min(g->min, min_corner(shape->corners));
    const point3 max = point_max(g->max, max_corner(shape->corners));
    if (max.x - min.x > g->room.x || max.y - min.y > g->room.y) return;
    if (!nook_overlap_tree_add(&g->tree)) return;
    g->min = min;
    g->max = max;
    g->area += g->areas[triangle];
    g->taken[triangle] = true;
    job->members[job->member_count++] = triangle;
}

// x runs along the seed's second longest edge, which is a side if the seed is half a rectangle.
static void start_chart(grower *g, uint32_t seed) {
    atlas *job = g->job;
    point3 corners[3], edges[3];
    double lengths[3];
    read_positions(job->mesh, seed, corners);
    int longest = 0;
    for (int i = 0; i < 3; i++) {
        edges[i] = point_sub(corners[(i + 1) % 3], corners[i]);
        lengths[i] = point_length(edges[i]);
        if (lengths[i] > lengths[longest]) longest = i;
    }
    const int next = (longest + 1) % 3, last = (longest + 2) % 3;
    g->origin = corners[0];
    g->normal = unit_face(g, seed);
    g->x = point_unit(edges[lengths[next] > lengths[last] ? next : last], (point3){0});
    g->y = point_cross(g->normal, g->x);
    g->min = g->max = (point3){0};
    g->area = 0;

    const point3 map = {g->aspect, 1 / g->aspect, 0};
    const double least = 1.01 * lengths[longest] * g->scale;
    g->room = point_max(point_scale(map, 0.9 * NOOK_LONGEST_CHART), (point3){least, least, 0});
    g->tree.shapes = job->shapes + job->member_count;
    g->tree.reach = g->room.x;
    g->tree.count = g->tree.node_count = 0;
    try_to_add(g, seed);
    assert(g->taken[seed]);
}

static bool is_in_notch(const grower *g, uint32_t triangle) {
    int free_sides = 0;
    for (const uint32_t *other = g->neighbours + 3 * triangle;
         other < g->neighbours + 3 * triangle + 3; other++)
        free_sides += *other != NOOK_NONE && !g->taken[*other];
    return free_sides <= 1 && g->areas[triangle] < g->area / 64;
}

static void grow_from(grower *g, uint32_t triangle) {
    const point3 own = unit_face(g, triangle);
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t other = g->neighbours[3 * triangle + i];
        if (other == NOOK_NONE || g->taken[other]) continue;
        const point3 normal = unit_face(g, other);
        const double lean = point_dot(normal, g->normal);
        if (point_dot(normal, own) > NOOK_FOLD &&
            (lean > NOOK_LEAN || (lean > NOOK_NOTCH_LEAN && is_in_notch(g, other))))
            try_to_add(g, other);
    }
}

// Turns a point so that `way`, of length 1, becomes the x axis.
static point3 turn_to(point3 way, point3 point) {
    return (point3){point_dot(way, point), point_cross(way, point).z, 0};
}

typedef struct turned_box {
    point3 way, min, size;
} turned_box;

static turned_box box_along(point3 way, const flat_triangle *shapes, size_t count) {
    point3 min = turn_to(way, shapes->corners[0]), max = min;
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < 3; j++) {
            const point3 corner = turn_to(way, shapes[i].corners[j]);
            min = point_min(min, corner);
            max = point_max(max, corner);
        }
    return (turned_box){way, min, point_sub(max, min)};
}

// The smallest of the boxes that lie along the edges of a few of the triangles, lying flat.
static turned_box find_box(const flat_triangle *shapes, size_t count) {
    turned_box best = box_along((point3){1, 0, 0}, shapes, count);
    for (size_t i = 0; i < count; i += 1 + count / 8)
        for (int j = 0; j < 3; j++) {
            const point3 edge = point_sub(shapes[i].corners[(j + 1) % 3], shapes[i].corners[j]);
            const turned_box box = box_along(point_unit(edge, best.way), shapes, count);
            if (box.size.x * box.size.y < 0.99 * best.size.x * best.size.y) best = box;
        }
    if (best.size.x >= best.size.y) return best;
    return box_along((point3){-best.way.y, best.way.x, 0}, shapes, count);
}

// Moves the chart into its box, and gives back the area that the projection took from it.
static chart finish_chart(const grower *g, size_t first) {
    flat_triangle *shapes = g->job->shapes + first;
    const size_t count = g->job->member_count - first;
    double flat_area = 0;
    for (size_t i = 0; i < count; i++) flat_area += face_normal(shapes[i].corners).z / 2;
    const double gain = clamped(g->area / greater(flat_area, DBL_MIN), 1, 2);
    const turned_box box = find_box(shapes, count);
    const double longest = NOOK_LONGEST_CHART * g->aspect;
    const double x = lesser(sqrt(gain), longest / box.size.x);
    const double y = lesser(gain / x, x * box.size.x / greater(box.size.y, DBL_MIN));
    for (size_t i = 0; i < count; i++)
        for (point3 *corner = shapes[i].corners; corner < shapes[i].corners + 3; corner++) {
            const point3 inside = point_sub(turn_to(box.way, *corner), box.min);
            *corner = (point3){inside.x * x, inside.y * y, 0};
        }
    return (chart){(uint32_t)first, (uint32_t)count, {box.size.x * x, box.size.y * y, 0}};
}

nook_status nook_unwrap_grow_charts(atlas *job) {
    enum { REPORT_EVERY = 1 << 14 };
    const size_t count = job->mesh->triangle_count;
    const double area = greater(nook_surface_area(job->mesh), DBL_MIN);
    nook_arena *arena = &job->arena;
    const double aspect = sqrt((double)job->options.width / job->options.height);
    grower g = {job, 1 / sqrt(area), greater(aspect, 1 / aspect),
                .neighbours = nook_find_neighbours(arena, job->mesh)};
    g.areas = nook_arena_take(arena, count, sizeof *g.areas);
    g.taken = nook_arena_take(arena, count, sizeof *g.taken);
    g.tree.items = nook_arena_take(arena, count, sizeof *g.tree.items);
    g.tree.nodes = nook_arena_take(arena, count, sizeof *g.tree.nodes);
    job->charts = nook_arena_take(arena, count, sizeof *job->charts);
    job->members = nook_arena_take(arena, count, sizeof *job->members);
    job->shapes = nook_arena_take(arena, count, sizeof *job->shapes);
    if (arena->failed) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) {
        const double share = area_of(job->mesh, i) / area;
        g.areas[i] = (float)share;
        g.taken[i] = share == 0;
    }
    const uint32_t *seeds = nook_order_by_size(arena, g.areas, count);
    if (!seeds) return NOOK_ERROR_MEMORY;

    for (size_t i = 0; i < count; i++) {
        if (g.taken[seeds[i]]) continue;
        const size_t first = job->member_count;
        start_chart(&g, seeds[i]);
        for (size_t next = first; next < job->member_count; next++) {
            if (next % REPORT_EVERY == 0 &&
                report_progress(job, 0.5 * (double)next / (double)count) != NOOK_OK)
                return NOOK_ERROR_CANCELLED;
            grow_from(&g, job->members[next]);
        }
        job->charts[job->chart_count++] = finish_chart(&g, first);
    }
    return NOOK_OK;
}
