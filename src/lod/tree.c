// A nook_lod's life, and the calls that tell it of chunks and take its lists.
#include "tree.h"

#include <assert.h>
#include <math.h>

#include "../base/float_mode.h"
#include "../base/memory.h"
#include "../block/layout.h"
#include "../world/state.h"

static bool is_in_bounds(const nook_lod *lod, nook_lod_key key) {
    const nook_box *box = &lod->options.bounds;
    const nook_chunk_key min = ancestor_key(nook_chunk_key_of(box->min), key.level);
    const nook_cell last = {box->max.x - 1, box->max.y - 1, box->max.z - 1};
    const nook_chunk_key max = ancestor_key(nook_chunk_key_of(last), key.level), at = key.chunk;
    return at.x >= min.x && at.x <= max.x && at.y >= min.y && at.y <= max.y && at.z >= min.z &&
           at.z <= max.z;
}

static nook_lod_key key_below(const nook_branch *parent, int child) {
    const nook_chunk_key key = child_key(parent->key.chunk, child);
    if (parent->parent) return (nook_lod_key){key, parent->key.level - 1};
    return (nook_lod_key){{key.x - 1, key.y - 1, key.z - 1}, NOOK_ROOT_LEVEL - 1};
}

static void find_children_in_bounds(const nook_lod *lod, nook_branch *branch) {
    for (int child = 0; branch->key.level && child < 8; child++)
        branch->in_bounds |= (uint8_t)(is_in_bounds(lod, key_below(branch, child)) << child);
}

nook_branch *nook_branch_grow(nook_lod *lod, nook_branch *parent, int child) {
    assert(!parent->children[child] && parent->in_bounds >> child & 1);
    nook_branch *made = nook_allocate(&lod->options.allocator, sizeof *made);
    if (!made) return NULL;
    *made = (nook_branch){.parent = parent, .key = key_below(parent, child)};
    find_children_in_bounds(lod, made);
    parent->has_children |= (uint8_t)(1 << child);
    return parent->children[child] = made;
}

void nook_branch_prune(nook_lod *lod, nook_branch *parent, int child) {
    nook_branch *branch = parent->children[child];
    if (branch->state != NOOK_LACKING || branch->has_children) return;
    parent->has_children &= (uint8_t) ~(1 << child);
    nook_release(&lod->options.allocator, branch, sizeof *branch);
    parent->children[child] = NULL;
}

// Which child of `branch` leads to `key`.
static int child_towards(const nook_branch *branch, nook_lod_key key) {
    const int child = child_number(ancestor_key(key.chunk, branch->key.level - 1 - key.level));
    return branch->parent ? child : child ^ 7;
}

nook_branch *nook_branch_towards(nook_branch *from, nook_lod_key key) {
    while (from->parent &&
           (from->key.level < key.level ||
            !same_key(from->key.chunk, ancestor_key(key.chunk, from->key.level - key.level))))
        from = from->parent;
    while (from->key.level > key.level && from->children[child_towards(from, key)])
        from = from->children[child_towards(from, key)];
    return from;
}

static nook_branch *find(const nook_lod *lod, nook_lod_key key) {
    if (key.level < 0 || key.level > lod->top || !is_in_bounds(lod, key)) return NULL;
    nook_branch *branch = nook_branch_towards(lod->root, key);
    return branch->key.level == key.level ? branch : NULL;
}

static bool settle_bounds(int32_t *min, int32_t *max) {
    if (!*min && !*max) *min = -NOOK_WORLD_EXTENT, *max = NOOK_WORLD_EXTENT;
    return *min >= -NOOK_WORLD_EXTENT && *min < *max && *max <= NOOK_WORLD_EXTENT;
}

static bool settle_distances(nook_lod *lod) {
    nook_lod_options *options = &lod->options;
    if (options->detail_radius == 0) options->detail_radius = 256;
    if (options->view_distance == 0) options->view_distance = 4096;
    if (!(options->detail_radius > 0 && options->detail_radius <= NOOK_MAX_DETAIL_RADIUS &&
          options->view_distance > 0))
        return false;
    while (ldexp(options->detail_radius, lod->top) < options->view_distance) {
        const double reach = ldexp(options->detail_radius, lod->top);
        if (lod->top == NOOK_MAX_LEVEL) return false;
        // In balance, whatever touches a split chunk is needed too, and lies within its diagonal.
        const double touching = lod->split_distances[lod->top] + (56 << lod->top);
        const bool widened = options->balanced && lod->top && touching > reach;
        lod->split_distances[++lod->top] = widened ? touching : reach;
    }
    return true;
}

nook_status nook_lod_create(const nook_lod_options *options, nook_lod **lod) {
    if (!lod) return NOOK_ERROR_ARGUMENT;
    *lod = NULL;
    nook_lod settled = {0};
    if (options) settled.options = *options;
    if (!nook_allocator_valid(&settled.options.allocator)) return NOOK_ERROR_ARGUMENT;
    nook_box *bounds = &settled.options.bounds;
    const nook_float_mode mode = nook_float_mode_reset();
    const bool valid = settle_distances(&settled) &&
                       settle_bounds(&bounds->min.x, &bounds->max.x) &&
                       settle_bounds(&bounds->min.y, &bounds->max.y) &&
                       settle_bounds(&bounds->min.z, &bounds->max.z);
    nook_float_mode_restore(mode);
    if (!valid) return NOOK_ERROR_VALUE;
    const nook_allocator *allocator = &settled.options.allocator;
    settled.root = nook_allocate(allocator, sizeof *settled.root);
    *lod = settled.root ? nook_allocate(allocator, sizeof **lod) : NULL;
    if (!*lod) {
        nook_release(allocator, settled.root, sizeof *settled.root);
        return NOOK_ERROR_MEMORY;
    }
    *settled.root = (nook_branch){.key.level = NOOK_ROOT_LEVEL};
    find_children_in_bounds(&settled, settled.root);
    **lod = settled;
    return NOOK_OK;
}

static void free_branch(const nook_allocator *allocator, nook_branch *branch) {
    for (int child = 0; child < 8; child++)
        if (branch->children[child]) free_branch(allocator, branch->children[child]);
    nook_release(allocator, branch, sizeof *branch);
}

void nook_lod_destroy(nook_lod *lod) {
    if (!lod) return;
    const nook_allocator allocator = lod->options.allocator;
    free_branch(&allocator, lod->root);
    nook_list_release(&allocator, &lod->wanted);
    nook_list_release(&allocator, &lod->draws);
    nook_list_release(&allocator, &lod->unsorted);
    nook_list_release(&allocator, &lod->ranks);
    nook_list_release(&allocator, &lod->open);
    nook_release(&allocator, lod, sizeof *lod);
}

int nook_lod_level_count(const nook_lod *lod) { return lod ? lod->top + 1 : 0; }

static const nook_lod_sides open_sides = {{NOOK_ALL_SIDES, NOOK_ALL_SIDES, NOOK_ALL_SIDES,
                                           NOOK_ALL_SIDES, NOOK_ALL_SIDES, NOOK_ALL_SIDES},
                                          0};

nook_lod_sides nook_lod_sides_of(const nook_view *view, const nook_mesh *mesh) {
    nook_lod_sides sides = open_sides;
    nook_layout layout;
    if (!view || !mesh || nook_layout_unsorted(view, 1, false, &layout) != NOOK_OK) return sides;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        sides.connected[face] = mesh->connected_sides[face];
        sides.missing |=
            (uint8_t)(((layout.solid | layout.unknown) >> neighbour_across(face) & 1) << face);
    }
    return sides;
}

nook_status nook_lod_put(nook_lod *lod, nook_lod_key key, const nook_lod_sides *sides, void *mesh,
                         void **replaced) {
    if (replaced) *replaced = NULL;
    if (!lod) return NOOK_ERROR_ARGUMENT;
    if (key.level < 0 || key.level > lod->top) return NOOK_ERROR_VALUE;
    if (!is_in_bounds(lod, key)) return NOOK_ERROR_COORDINATE_RANGE;
    nook_branch *branch = nook_branch_towards(lod->root, key);
    while (branch && branch->key.level > key.level)
        branch = nook_branch_grow(lod, branch, child_towards(branch, key));
    if (!branch) return NOOK_ERROR_MEMORY; // The next choice prunes what has grown.
    if (replaced) *replaced = branch->mesh;
    branch->mesh = mesh;
    branch->sides = sides ? *sides : open_sides;
    branch->state = NOOK_READY;
    return NOOK_OK;
}

static void *take_mesh(nook_branch *branch) {
    void *mesh = branch->mesh;
    branch->mesh = NULL;
    branch->state = NOOK_LACKING;
    branch->unused = false;
    return mesh;
}

void *nook_lod_remove(nook_lod *lod, nook_lod_key key) {
    nook_branch *branch = lod ? find(lod, key) : NULL;
    return branch ? take_mesh(branch) : NULL;
}

bool nook_lod_awaits(const nook_lod *lod, nook_lod_key key) {
    const nook_branch *branch = find(lod, key);
    return branch && branch->needed && branch->state != NOOK_READY;
}

bool nook_lod_hides(const nook_lod *lod, nook_lod_key key) {
    const nook_branch *branch = find(lod, key);
    return branch && branch->state == NOOK_READY &&
           (branch->open || (branch->split && !branch->whole_below));
}

size_t nook_lod_take_wanted(nook_lod *lod, nook_lod_key *keys, size_t capacity) {
    size_t count = 0;
    while (lod && keys && count < capacity && lod->wanted_taken < lod->wanted.count) {
        const nook_lod_key key = ((const nook_lod_key *)lod->wanted.items)[lod->wanted_taken++];
        nook_branch *branch = find(lod, key);
        assert(branch); // Only a choice prunes.
        if (branch->state != NOOK_LACKING) continue;
        branch->state = NOOK_TAKEN;
        keys[count++] = key;
    }
    return count;
}

static nook_branch *find_unused(nook_branch *branch) {
    for (int child = 0; branch->unused_below && child < 8; child++) {
        nook_branch *found = branch->children[child] ? find_unused(branch->children[child]) : NULL;
        if (found) return found;
    }
    branch->unused_below = false;
    return branch->unused ? branch : NULL;
}

bool nook_lod_take_unused(nook_lod *lod, nook_lod_key *key, void **mesh) {
    nook_branch *branch = lod && key && mesh ? find_unused(lod->root) : NULL;
    if (!branch) return false;
    *key = branch->key;
    *mesh = take_mesh(branch);
    return true;
}

static void make_unused(nook_branch *branch) {
    branch->unused = branch->state != NOOK_LACKING;
    branch->unused_below = true;
    branch->needed = branch->split = false;
    for (int child = 0; child < 8; child++)
        if (branch->children[child]) make_unused(branch->children[child]);
}

void nook_lod_clear(nook_lod *lod) {
    if (!lod) return;
    make_unused(lod->root);
    lod->wanted.count = 0;
}
