// Choosing what to draw, in three passes over the tree: what the camera calls for, how deep what is
// ready lets it go, and which of those chunks can be seen.
#include <math.h>
#include <string.h>

#include "../base/bits.h"
#include "../base/float_mode.h"
#include "tree.h"

// What is split or needed stays so until it is this much further off, so that nothing flickers.
#define NOOK_HYSTERESIS 1.0625

enum { NOOK_FRUSTUM_PLANES = 5 };

typedef struct {
    nook_lod *lod;
    double planes[NOOK_FRUSTUM_PLANES][4]; // Inside, a * x + b * y + c * z + d is at least 0.
    bool see_through;
    bool failed; // Memory ran out.
} choice;

// A branch's place, from the eye.
typedef struct {
    double min[3], size;
} cube;

static inline cube child_cube(const cube *parent, int child) {
    const double half = parent->size / 2;
    return (cube){{parent->min[0] + (child & 1 ? half : 0), parent->min[1] + (child & 2 ? half : 0),
                   parent->min[2] + (child & 4 ? half : 0)},
                  half};
}

static inline double squared_gap(double min, double size) {
    const double before = min > 0 ? min : 0, after = min + size < 0 ? min + size : 0;
    return (before + after) * (before + after);
}

static inline double squared_distance(const cube *at) {
    return squared_gap(at->min[0], at->size) + squared_gap(at->min[1], at->size) +
           squared_gap(at->min[2], at->size);
}

static inline bool is_within(double squared, double distance, bool was) {
    if (was) distance *= NOOK_HYSTERESIS;
    return squared <= distance * distance;
}

// Adds an item to the list that sort_into() will sort. `rank` is not negative.
static void add_item(choice *c, const void *item, size_t size, float rank) {
    nook_lod *lod = c->lod;
    uint32_t bits;
    memcpy(&bits, &rank, sizeof bits);
    const uint64_t ranked = (uint64_t)bits << 32 | lod->unsorted.count;
    c->failed = c->failed ||
                !nook_list_append(&lod->options.allocator, &lod->unsorted, item, size) ||
                !nook_list_append(&lod->options.allocator, &lod->ranks, &ranked, sizeof ranked);
}

// Moves the items to `sorted`, which is empty, by a radix sort of their ranks.
static void sort_into(choice *c, nook_list *sorted, size_t size) {
    nook_lod *lod = c->lod;
    const size_t count = lod->ranks.count;
    uint64_t *to = NULL;
    if (count && !c->failed) {
        to = nook_list_reserve(&lod->options.allocator, &lod->ranks, count, sizeof *to);
        c->failed = !to || !nook_list_reserve(&lod->options.allocator, sorted, count, size);
    }
    lod->ranks.count = lod->unsorted.count = 0;
    if (!count || c->failed) return;
    uint64_t *from = lod->ranks.items;
    uint32_t starts[4][257] = {{0}};
    for (size_t i = 0; i < count; i++)
        for (int pass = 0; pass < 4; pass++) starts[pass][(from[i] >> (32 + 8 * pass) & 255) + 1]++;
    for (int pass = 0; pass < 4; pass++) {
        uint32_t *start = starts[pass];
        for (int i = 0; i < 256; i++) start[i + 1] += start[i];
        for (size_t i = 0; i < count; i++) to[start[from[i] >> (32 + 8 * pass) & 255]++] = from[i];
        uint64_t *const spare = from;
        from = to;
        to = spare;
    }
    for (size_t i = 0; i < count; i++)
        memcpy((char *)sorted->items + i * size,
               (const char *)lod->unsorted.items + (uint32_t)from[i] * size, size);
    sorted->count = count;
}

// The first pass, for the children of a branch whose own `needed` and `split` are settled. They
// stand in for it if `standing_in`.
static void refine(choice *c, nook_branch *parent, const cube *at, bool standing_in) {
    nook_lod *lod = c->lod;
    const int level = parent->key.level - 1;
    double gaps[3][2];
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 2; i++)
            gaps[axis][i] = squared_gap(at->min[axis] + i * at->size / 2, at->size / 2);
    bool whole = true, any_unused = false;
    for (uint32_t left = parent->in_bounds; left; left &= left - 1) {
        const int child = lowest_bit(left);
        const double squared = gaps[0][child & 1] + gaps[1][child >> 1 & 1] + gaps[2][child >> 2];
        nook_branch *branch = parent->children[child];
        const bool needed =
            parent->split && (level < lod->top || is_within(squared, lod->options.view_distance,
                                                            branch && branch->needed));
        if (!branch && needed) c->failed |= !(branch = nook_branch_grow(lod, parent, child));
        whole &= branch != NULL;
        if (!branch) continue;
        const bool ready = branch->state == NOOK_READY;
        branch->needed = needed;
        branch->split =
            needed && level &&
            (level > lod->top || is_within(squared, lod->split_distances[level], branch->split));
        branch->unused = !needed && branch->state != NOOK_LACKING && !(standing_in && ready);
        branch->open = branch->whole_below = branch->unused_below = false;
        branch->exits = 0;
        if (needed && branch->state == NOOK_LACKING && level <= lod->top)
            add_item(c, &branch->key, sizeof branch->key,
                     (float)((sqrt(squared) + NOOK_CHUNK_SIZE) / at->size));
        if (branch->split || branch->has_children) {
            const cube inner = child_cube(at, child);
            refine(c, branch, &inner, !ready && (needed ? level <= lod->top : standing_in));
        }
        whole &= ready || (branch->whole_below && !lod->options.balanced); // That skips a level.
        any_unused |= branch->unused || branch->unused_below;
        if (!needed) nook_branch_prune(lod, parent, child);
    }
    parent->whole_below = whole;
    parent->unused_below = any_unused;
}

// Whether a coarser chunk is drawn against a branch, whose parent is open.
static bool touches_coarser(const nook_branch *branch) {
    const int outwards = child_number(branch->key.chunk);
    for (int axes = 1; axes < 8; axes++) {
        nook_lod_key key = branch->parent->key;
        key.chunk.x += axes & 1 ? (outwards & 1 ? 1 : -1) : 0;
        key.chunk.y += axes & 2 ? (outwards & 2 ? 1 : -1) : 0;
        key.chunk.z += axes & 4 ? (outwards & 4 ? 1 : -1) : 0;
        const nook_branch *other = nook_branch_towards(branch->parent, key);
        // One that the camera does not split is only on its way out.
        if (!other->open && other->split) return true;
    }
    return false;
}

// The second pass goes level by level, since balance looks at the level above.
static void open_branches(choice *c) {
    nook_lod *lod = c->lod;
    nook_branch *root = lod->root;
    lod->open.count = 0;
    c->failed |= !nook_list_append(&lod->options.allocator, &lod->open, &root, sizeof(void *));
    for (size_t next = 0; next < lod->open.count; next++) {
        const nook_branch *parent = ((nook_branch **)lod->open.items)[next];
        for (int child = 0; child < 8; child++) {
            nook_branch *branch = parent->children[child];
            if (!branch || !branch->has_children) continue;
            branch->open = branch->state != NOOK_READY ||
                           (branch->split && branch->whole_below &&
                            !(lod->options.balanced && touches_coarser(branch)));
            if (branch->open && branch->key.level > 1)
                c->failed |=
                    !nook_list_append(&lod->options.allocator, &lod->open, &branch, sizeof(void *));
        }
    }
}

// Returns false if a cube is outside one of a mask of planes, and clears those that it is inside.
static inline bool meets_frustum(const choice *c, const cube *at, uint32_t *planes) {
    const double half = at->size / 2;
    for (uint32_t left = *planes; left; left &= left - 1) {
        const double *plane = c->planes[lowest_bit(left)];
        const double centre = plane[0] * (at->min[0] + half) + plane[1] * (at->min[1] + half) +
                              plane[2] * (at->min[2] + half) + plane[3];
        // A shape may reach a cell out of its chunk.
        const double reach = (fabs(plane[0]) + fabs(plane[1]) + fabs(plane[2])) * (half + 1);
        if (centre < -reach) return false;
        if (centre > reach) *planes &= ~(1u << lowest_bit(left));
    }
    return true;
}

// What is drawn across each side of a branch: an open branch of its level, a chunk of its level or
// coarser, or NULL for nothing.
typedef struct {
    const nook_branch *across[NOOK_FACE_COUNT];
} surroundings;

static inline const nook_branch *if_drawn(const nook_branch *branch) {
    return branch && (branch->open || branch->state == NOOK_READY) ? branch : NULL;
}

static void add_draw(choice *c, const nook_branch *branch, const cube *at,
                     const surroundings *around) {
    nook_lod_draw draw = {.mesh = branch->mesh,
                          .key = branch->key,
                          .offset = {(float)at->min[0], (float)at->min[1], (float)at->min[2]},
                          .distance = (float)sqrt(squared_distance(at))};
    unsigned coarser = 0, finer = 0, present = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const nook_branch *other = around->across[face];
        if (!other) continue;
        coarser |= (unsigned)(other->key.level > branch->key.level) << face;
        finer |= (unsigned)other->open << face;
        present |= 1u << face;
    }
    draw.coarser = (uint8_t)coarser;
    draw.finer = (uint8_t)finer;
    draw.seams = (uint8_t)(coarser | finer | (present & branch->sides.missing));
    add_item(c, &draw, sizeof draw, draw.distance);
}

// The sides by which a ray may leave a chunk, or -1 if none reaches it. A ray enters by a side
// that faces the eye, from a neighbour that has had its turn. Where nothing is drawn, all pass.
static inline int find_exits(const choice *c, const nook_branch *branch, const cube *at,
                             const surroundings *around) {
    int exits = 0;
    bool outside = false, reached = false;
    for (int axis = 0; axis < 3 && !c->see_through; axis++) {
        if (at->min[axis] <= 0 && at->min[axis] + at->size >= 0) continue;
        const int face = 2 * axis + (at->min[axis] > 0);
        const nook_branch *before = around->across[face];
        outside = true;
        if (before && !(before->exits >> (face ^ 1) & 1)) continue;
        reached = true;
        exits |= branch->sides.connected[face];
    }
    return !outside ? NOOK_ALL_SIDES : reached ? exits : -1;
}

// The third pass, for the children of an open branch, in the order in which any ray meets them.
static void visit(choice *c, nook_branch *parent, const cube *at, const surroundings *outer,
                  uint32_t planes) {
    const double half = at->size / 2;
    const int nearest =
        (at->min[0] + half < 0) | (at->min[1] + half < 0) << 1 | (at->min[2] + half < 0) << 2;
    for (int turn = 0; turn < 8; turn++) {
        const int child = turn ^ nearest;
        nook_branch *branch = parent->children[child];
        const int outer_sides = (child & 1 ? 1 : 2) | (child & 2 ? 4 : 8) | (child & 4 ? 16 : 32);
        if (!if_drawn(branch)) {
            parent->exits |= (uint8_t)outer_sides;
            continue;
        }
        const cube inner = child_cube(at, child);
        uint32_t crossed = planes;
        if (!meets_frustum(c, &inner, &crossed)) continue;
        surroundings around;
        for (int axis = 0; axis < 3; axis++) {
            const int inwards = 2 * axis + (child >> axis & 1), mirrored = child ^ 1 << axis;
            const nook_branch *other = outer->across[inwards ^ 1];
            around.across[inwards] = if_drawn(parent->children[mirrored]);
            around.across[inwards ^ 1] =
                other && other->open ? if_drawn(other->children[mirrored]) : other;
        }
        const int exits = find_exits(c, branch, &inner, &around);
        if (exits < 0) continue;
        if (branch->open) {
            visit(c, branch, &inner, &around, crossed);
        } else {
            branch->exits = (uint8_t)exits;
            if (branch->mesh) add_draw(c, branch, &inner, &around);
        }
        parent->exits |= (uint8_t)(branch->exits & outer_sides);
    }
}

// Clip space has -w <= x <= w, the same for y, and w >= 0. An all-zero matrix gives planes that
// every point is inside.
static nook_status aim(choice *c, const nook_lod_camera *camera) {
    const float *m = camera->view_projection;
    for (int i = 0; i < 16; i++)
        if (!isfinite(m[i]) || !isfinite(camera->eye[i % 3])) return NOOK_ERROR_NOT_FINITE;
    for (int axis = 0; axis < 3; axis++)
        if (fabs(camera->eye[axis]) > NOOK_WORLD_EXTENT) return NOOK_ERROR_COORDINATE_RANGE;
    for (int plane = 0; plane < NOOK_FRUSTUM_PLANES; plane++)
        for (int i = 0; i < 4; i++) {
            const double side = plane < 4 ? m[4 * i + plane / 2] : 0;
            c->planes[plane][i] = m[4 * i + 3] + (plane & 1 ? -side : side);
        }
    // Rays start at the eye if x, y and w are zero there, to within a thousandth of a cell.
    const float depth = fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]);
    c->see_through =
        camera->see_through || fabsf(m[12]) + fabsf(m[13]) + fabsf(m[15]) >= depth / 1000;
    return NOOK_OK;
}

static nook_status choose(nook_lod *lod, const nook_lod_camera *camera) {
    choice c = {.lod = lod};
    const nook_status status = aim(&c, camera);
    if (status != NOOK_OK) return status;
    const double *eye = camera->eye, extent = NOOK_WORLD_EXTENT;
    const cube world = {{-extent - eye[0], -extent - eye[1], -extent - eye[2]}, 2 * extent};
    lod->choices++;
    lod->wanted.count = lod->wanted_taken = lod->draws.count = 0;
    lod->root->split = lod->root->open = true;
    refine(&c, lod->root, &world, false);
    sort_into(&c, &lod->wanted, sizeof(nook_lod_key));
    open_branches(&c);
    visit(&c, lod->root, &world, &(surroundings){0}, low_bits(NOOK_FRUSTUM_PLANES));
    sort_into(&c, &lod->draws, sizeof(nook_lod_draw));
    return c.failed ? NOOK_ERROR_MEMORY : NOOK_OK;
}

nook_status nook_lod_choose(nook_lod *lod, const nook_lod_camera *camera,
                            const nook_lod_draw **draws, size_t *count) {
    if (draws) *draws = NULL;
    if (count) *count = 0;
    if (!lod || !camera || !draws || !count) return NOOK_ERROR_ARGUMENT;
    const nook_float_mode mode = nook_float_mode_reset();
    const nook_status status = choose(lod, camera);
    nook_float_mode_restore(mode);
    if (status != NOOK_OK) return status;
    *draws = lod->draws.items;
    *count = lod->draws.count;
    return NOOK_OK;
}
