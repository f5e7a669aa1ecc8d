// Tells whether a triangle would overlap those of a growing chart, which are kept in a quadtree.
#ifndef NOOK_UNWRAP_OVERLAP_H
#define NOOK_UNWRAP_OVERLAP_H

#include "atlas.h"

typedef struct flat_box {
    float min[2], max[2];
} flat_box;

typedef struct overlap_node {
    flat_box bounds;      // Of all the triangles in and under it.
    uint32_t children[4]; // 0 for none.
    uint32_t last;        // Of its own triangles, or NOOK_NONE.
} overlap_node;

typedef struct overlap_item {
    flat_box bounds;
    uint32_t earlier; // In the same node, or NOOK_NONE.
} overlap_item;

typedef struct overlap_tree {
    const flat_triangle *shapes; // The chart's. They wind counter-clockwise.
    double reach;                // No shape is further from the origin along an axis.
    overlap_item *items;         // One for each shape.
    overlap_node *nodes;         // At most one for each shape.
    uint32_t count, node_count;
} overlap_tree;

// Takes in the next of the shapes, unless it overlaps an earlier one or has too many near it to
// tell quickly. Touching is not overlapping.
bool nook_overlap_tree_add(overlap_tree *tree);

#endif
