#include "overlap.h"

// Long slivers side by side all share their boxes. This keeps the time for them linear.
enum { NOOK_MOST_LOOKS = 1024 };

// Rounding to floats keeps the order of numbers, so boxes that meet still do.
static flat_box box_of(const flat_triangle *shape) {
    const point3 min = min_corner(shape->corners), max = max_corner(shape->corners);
    return (flat_box){{(float)min.x, (float)min.y}, {(float)max.x, (float)max.y}};
}

static bool boxes_meet(const flat_box *a, const flat_box *b) {
    return (a->min[0] <= b->max[0]) & (b->min[0] <= a->max[0]) & (a->min[1] <= b->max[1]) &
           (b->min[1] <= a->max[1]);
}

// Whether an edge of `a` has all of `b` on its outside. A shared corner gives exactly 0.
static bool edge_separates(const point3 a[3], const point3 b[3]) {
    for (int i = 0; i < 3; i++) {
        const point3 edge = point_sub(a[(i + 1) % 3], a[i]);
        double inside = 0;
        for (int j = 0; j < 3; j++)
            inside = greater(inside, point_cross(edge, point_sub(b[j], a[i])).z);
        if (inside <= 1e-12 * point_dot(edge, edge)) return true;
    }
    return false;
}

// Tests the next shape against those in and under a node.
static bool is_clear(const overlap_tree *tree, const overlap_node *node, int *looks) {
    const flat_box *bounds = &tree->items[tree->count].bounds;
    const point3 *own = tree->shapes[tree->count].corners;
    for (uint32_t i = node->last; i != NOOK_NONE; i = tree->items[i].earlier) {
        const point3 *other = tree->shapes[i].corners;
        if (++*looks > NOOK_MOST_LOOKS) return false;
        if (boxes_meet(bounds, &tree->items[i].bounds) && !edge_separates(own, other) &&
            !edge_separates(other, own))
            return false;
    }
    for (int i = 0; i < 4; i++) {
        const overlap_node *child = &tree->nodes[node->children[i]];
        if (node->children[i] && boxes_meet(bounds, &child->bounds) &&
            !is_clear(tree, child, looks))
            return false;
    }
    return true;
}

// A shape goes down by its middle, until a node's square is as small as it is or a node is new.
static void insert(overlap_tree *tree, overlap_item *item) {
    const flat_box *box = &item->bounds;
    const double size = greater(box->max[0] - box->min[0], box->max[1] - box->min[1]);
    double centre[2] = {0, 0}, half = tree->reach;
    overlap_node *node = tree->nodes;
    for (int depth = 0; tree->count; depth++) {
        int quarter = 0;
        half /= 2;
        for (int axis = 0; axis < 2; axis++) {
            node->bounds.min[axis] = (float)lesser(node->bounds.min[axis], box->min[axis]);
            node->bounds.max[axis] = (float)greater(node->bounds.max[axis], box->max[axis]);
            const bool after = box->min[axis] + box->max[axis] > 2 * centre[axis];
            centre[axis] += after ? half : -half;
            quarter |= after << axis;
        }
        if (half < size / 2 || depth == 32) {
            item->earlier = node->last;
            node->last = tree->count;
            return;
        }
        if (!node->children[quarter]) {
            node->children[quarter] = tree->node_count;
            break;
        }
        node = &tree->nodes[node->children[quarter]];
    }
    tree->nodes[tree->node_count++] = (overlap_node){*box, .last = tree->count};
}

bool nook_overlap_tree_add(overlap_tree *tree) {
    overlap_item *item = &tree->items[tree->count];
    *item = (overlap_item){box_of(&tree->shapes[tree->count]), NOOK_NONE};
    if (tree->count && !is_clear(tree, tree->nodes, &(int){0})) return false;
    insert(tree, item);
    tree->count++;
    return true;
}
