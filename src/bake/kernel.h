// The baker's vector kernels and their data. All of it is in scene space, where the mesh being
// baked fits in the unit ball, so that every tolerance is a constant.
#ifndef NOOK_BAKE_KERNEL_H
#define NOOK_BAKE_KERNEL_H

#include "../base/cpu.h"

// Triangles and samples lie in blocks of this many, so that every vector width sees one layout.
enum { NOOK_BLOCK = 16 };

static inline size_t divide_up(size_t count, size_t size) { return (count + size - 1) / size; }
static inline size_t at_most(size_t count, size_t limit) { return count < limit ? count : limit; }

// The unused triangles of a last block are all zero.
typedef struct triangle_block {
    float corners[3][3][NOOK_BLOCK];
} triangle_block;

typedef struct ray_triangle {
    float corner[3];
    float edges[2][3]; // From `corner` to the other two.
    float normal[3];   // Their cross product.
} ray_triangle;

// Nodes lie depth first, so a node's first child follows it.
typedef struct tree_node {
    float min[3], max[3];
    uint32_t link;  // A leaf's first triangle; otherwise the node after this one's subtree.
    uint32_t count; // A leaf's triangles; otherwise 0.
} tree_node;

// The first node after the subtree at `index`. That after a first child's is the second child.
static inline size_t after_subtree(const tree_node *nodes, size_t index) {
    return nodes[index].count ? index + 1 : nodes[index].link;
}

// Everything that casts shade: for drawing, and the same again in a tree for rays.
typedef struct bake_scene {
    triangle_block *blocks;
    ray_triangle *triangles;
    uint32_t *screens; // For each triangle. NULL if all are opaque.
    tree_node *nodes;
    size_t triangle_count, node_count;
} bake_scene;

// A see-through triangle is solid in its share of the views, and absent from the others. Its screen
// says which: the low 8 bits are its opacity, and the next 16 a seed.
enum { NOOK_OPAQUE = 255 };

// Each run of 16 views, whose directions weigh about the same, gets thresholds that are evenly
// spaced, in an order that the seed picks. bake_depth.vert does the same.
static inline bool blocks_view(uint32_t screen, size_t view) {
    uint32_t hash = (screen >> 8) * 0x9e3779b9u + (uint32_t)view / 16 * 0x85ebca6bu;
    hash = (hash ^ hash >> 16) * 0x7feb352du;
    hash = (hash ^ hash >> 15) * 0x846ca68bu;
    const uint32_t threshold = hash + ((uint32_t)view * (hash >> 8 | 1) << 28);
    return (threshold >> 16) * NOOK_OPAQUE >> 16 < (screen & 255);
}

// Points on the surface. The unused ones of a last block repeat a real one, with no target.
typedef struct sample_block {
    float position[3][NOOK_BLOCK];
    float face[3][NOOK_BLOCK];   // The triangle's own normal, of length 1.
    float normal[3][NOOK_BLOCK]; // The one that weighs directions, of any length.
    // Sums of weights, over the open directions and over all. Until rays have been traced, a
    // negative `seen` says that the depth maps could not tell.
    float seen[NOOK_BLOCK], total[NOOK_BLOCK];
    uint32_t target[NOOK_BLOCK]; // A texel or a corner.
} sample_block;

#define NOOK_NO_TARGET UINT32_MAX

// Rays start some tens of a float's steps above their face.
#define NOOK_RAY_LIFT 1e-5f

enum { NOOK_MAX_DEPTH = 65535 };

// One depth map serves a direction and its opposite. A pixel holds the greatest depth in its upper
// half, and the complement of the least in its lower. Pixel (x,y) is word
// (y & ~3) * width + 4 * x + (y & 3), so that each 4x4 tile is one cache line.
typedef struct bake_view {
    float axis[3]; // Points above the horizon. Depth grows along it.
    float floor;   // Below this height, the ground or the horizon blocks the opposite direction.
    float to_map[3][4]; // From a point to x and y in pixels, and to depth.
    int width, height;  // Multiples of 4.
} bake_view;

// All the directions, and what they share.
typedef struct bake_sky {
    bake_view *views;
    size_t view_count;
    size_t map_words; // In the largest map.
    float up[3];
    // A pixel's centre is beside the sample, so it may show the sample's own face further on. That
    // is at most this depth, divided by the cosine between the face's normal and the axis.
    float bias;
    float contact;        // Blockers nearer than this need rays.
    float reach;          // The maximum distance; FLT_MAX if there is none.
    uint32_t depth_reach; // The same as a depth, and at most NOOK_MAX_DEPTH.
    bool limited;         // A view's floor, or the reach, can matter.
} bake_sky;

// A run of views, with a map of `map_words` for each.
typedef struct bake_sweep {
    const bake_sky *sky;
    size_t first, count;
    uint32_t *maps;
} bake_sweep;

typedef struct nook_bake_kernels {
    void (*draw)(const bake_scene *scene, const bake_sky *sky, size_t view, uint32_t *map);
    // Adds a sweep's directions to the samples' sums.
    void (*gather)(const bake_sweep *sweep, sample_block *blocks, size_t count);
    // The samples that have a blocker within about `radius`: bit i for sample i.
    uint32_t (*find_contacts)(const bake_scene *scene, const sample_block *block, float radius);
    // Sets `seen` from a ray in each direction.
    void (*trace)(const bake_scene *scene, const bake_sky *sky, sample_block *block);
} nook_bake_kernels;

NOOK_DECLARE_KERNELS(nook_bake_kernels, nook_bake_kernels);

#endif
