// Builds a tree of boxes over the scene's triangles, by the surface area heuristic.
#include <float.h>
#include <string.h>

#include "../base/memory.h"
#include "job.h"

enum { NOOK_BINS = 16, NOOK_LEAF_SIZE = 4 };

// Past this depth a node is simply halved, which bounds the time and the stack.
enum { NOOK_MAX_CHOSEN_DEPTH = 40 };

typedef struct box {
    float min[3], max[3];
} box;

typedef struct tree_item {
    box bounds;
    uint32_t triangle;
} tree_item;

typedef struct tree_builder {
    bake_scene *scene;
    tree_item *items;
} tree_builder;

// Sorts items into bins along an axis. Those before bin `at` go to the first child.
typedef struct tree_split {
    int axis, at;
    float start, scale;
    float cost;
} tree_split;

static const box empty_box = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void grow(box *bounds, const float min[3], const float max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = min[axis] < bounds->min[axis] ? min[axis] : bounds->min[axis];
        bounds->max[axis] = max[axis] > bounds->max[axis] ? max[axis] : bounds->max[axis];
    }
}

static float half_area(const box *bounds) {
    const float x = bounds->max[0] - bounds->min[0], y = bounds->max[1] - bounds->min[1];
    return x * y + (x + y) * (bounds->max[2] - bounds->min[2]);
}

static int bin_of(const tree_split *split, const tree_item *item) {
    const float middle = (item->bounds.min[split->axis] + item->bounds.max[split->axis]) / 2;
    return (int)clamped((middle - split->start) * split->scale, 0, NOOK_BINS - 1);
}

// A sample of a large node's items finds nearly the same split as all would.
static tree_split split_along(int axis, const box *bounds, const tree_item *items, size_t count) {
    const float size = bounds->max[axis] - bounds->min[axis];
    tree_split split = {axis, 0, bounds->min[axis], NOOK_BINS / (size + 1e-20f), FLT_MAX};
    box bins[NOOK_BINS];
    int sizes[NOOK_BINS] = {0}, total = 0;
    for (int bin = 0; bin < NOOK_BINS; bin++) bins[bin] = empty_box;
    for (size_t i = 0; i < count; i += 1 + count / 256, total++) {
        const int bin = bin_of(&split, &items[i]);
        grow(&bins[bin], items[i].bounds.min, items[i].bounds.max);
        sizes[bin]++;
    }
    float later_areas[NOOK_BINS];
    box later = empty_box, earlier = empty_box;
    for (int bin = NOOK_BINS - 1; bin > 0; bin--) {
        if (!sizes[bin]) continue;
        grow(&later, bins[bin].min, bins[bin].max);
        later_areas[bin] = half_area(&later);
    }
    for (int bin = 0, before = 0; bin < NOOK_BINS; before += sizes[bin++]) {
        if (!sizes[bin]) continue;
        const float cost = before ? half_area(&earlier) * (float)before +
                                        later_areas[bin] * (float)(total - before)
                                  : FLT_MAX;
        if (cost < split.cost) split.at = bin;
        if (cost < split.cost) split.cost = cost;
        grow(&earlier, bins[bin].min, bins[bin].max);
    }
    return split;
}

// Moves the first child's items to the front, and returns how many they are.
static size_t divide(const box *bounds, tree_item *items, size_t count) {
    tree_split best = {.cost = FLT_MAX};
    for (int axis = 0; axis < 3; axis++) {
        const tree_split split = split_along(axis, bounds, items, count);
        if (split.cost < best.cost) best = split;
    }
    if (best.at == 0) return count / 2;
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
        const tree_item item = items[i];
        items[i] = items[moved];
        items[moved] = item;
        moved += bin_of(&best, &item) < best.at;
    }
    return moved;
}

static void add_subtree(tree_builder *builder, size_t first, size_t count, int depth) {
    tree_item *items = builder->items + first;
    box bounds = empty_box;
    for (size_t i = 0; i < count; i++) grow(&bounds, items[i].bounds.min, items[i].bounds.max);
    tree_node *node = &builder->scene->nodes[builder->scene->node_count++];
    *node = (tree_node){.link = (uint32_t)first, .count = (uint32_t)count};
    memcpy(node->min, bounds.min, sizeof node->min);
    memcpy(node->max, bounds.max, sizeof node->max);
    if (count <= NOOK_LEAF_SIZE) return;

    const size_t half = depth < NOOK_MAX_CHOSEN_DEPTH ? divide(&bounds, items, count) : count / 2;
    add_subtree(builder, first, half, depth + 1);
    add_subtree(builder, first + half, count - half, depth + 1);
    node->link = (uint32_t)builder->scene->node_count;
    node->count = 0;
}

static void place_triangle(bake_scene *scene, size_t place, const scene_triangle *from) {
    if (scene->screens) scene->screens[place] = from->screen;
    point3 points[3];
    for (int i = 0; i < 3; i++) {
        points[i] = point_load(from->corners[i]);
        for (int axis = 0; axis < 3; axis++)
            scene->blocks[place / NOOK_BLOCK].corners[i][axis][place % NOOK_BLOCK] =
                from->corners[i][axis];
    }
    ray_triangle *triangle = &scene->triangles[place];
    point_store(triangle->corner, points[0]);
    point_store(triangle->edges[0], point_sub(points[1], points[0]));
    point_store(triangle->edges[1], point_sub(points[2], points[0]));
    point_store(triangle->normal, face_normal(points));
}

nook_status nook_bake_build_tree(bake_job *job, const scene_triangle *triangles, size_t count) {
    if (count == 0) return NOOK_OK;
    bake_scene *scene = &job->scene;
    const size_t block_count = divide_up(count, NOOK_BLOCK);
    scene->triangle_count = count;
    scene->blocks = nook_bake_allocate(job, block_count, sizeof *scene->blocks);
    scene->triangles = nook_bake_allocate(job, count, sizeof *scene->triangles);
    scene->nodes = nook_bake_allocate(job, 2 * count, sizeof *scene->nodes);
    bool opaque = true;
    for (size_t i = 0; i < count; i++) opaque &= triangles[i].screen == NOOK_OPAQUE;
    if (!opaque) scene->screens = nook_bake_allocate(job, count, sizeof *scene->screens);
    if (job->arena.failed) return NOOK_ERROR_MEMORY;
    tree_item *items = nook_allocate(&job->options.allocator, count * sizeof *items);
    if (!items) return NOOK_ERROR_MEMORY;

    for (size_t i = 0; i < count; i++) {
        items[i] = (tree_item){empty_box, (uint32_t)i};
        for (int j = 0; j < 3; j++)
            grow(&items[i].bounds, triangles[i].corners[j], triangles[i].corners[j]);
    }
    add_subtree(&(tree_builder){scene, items}, 0, count, 0);
    memset(&scene->blocks[block_count - 1], 0, sizeof *scene->blocks);
    for (size_t i = 0; i < count; i++) place_triangle(scene, i, &triangles[items[i].triangle]);
    nook_release(&job->options.allocator, items, count * sizeof *items);
    return NOOK_OK;
}
