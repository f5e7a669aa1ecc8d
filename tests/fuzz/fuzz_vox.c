// Any bytes, as a .vox file, are refused with a message or give a scene that agrees with itself
// and with the world that it is placed in. The last byte also picks the options.
#include <nook/vox.h>

#include "fuzz.h"
#include "support/allocator.h"

enum { MAIN_SIZE_OFFSET = 16, HEADER_SIZE = 20, MOST_WORK = 2000 };

static bool holds(nook_box box, nook_cell cell) {
    return cell.x >= box.min.x && cell.y >= box.min.y && cell.z >= box.min.z &&
           cell.x < box.max.x && cell.y < box.max.y && cell.z < box.max.z;
}

// Centres are transformed, so that a mirrored voxel lands on a whole cell.
static nook_cell place_of(const nook_vox_node *node, nook_cell pivot, nook_vox_voxel voxel) {
    const double centre[3] = {voxel.x + 0.5 - pivot.x, voxel.y + 0.5 - pivot.y,
                              voxel.z + 0.5 - pivot.z};
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++) {
        const int8_t *row = node->global.rotation[axis];
        assert_int_equal(abs(row[0]) + abs(row[1]) + abs(row[2]), 1);
        at[axis] = (int32_t)floor(row[0] * centre[0] + row[1] * centre[1] + row[2] * centre[2] +
                                  node->global.translation[axis]);
    }
    return (nook_cell){at[0], at[1], at[2]};
}

// Returns how many nodes and voxels there are to place.
static size_t check_scene(const nook_vox *vox) {
    size_t work = vox->node_count;
    for (size_t i = 0; i < vox->node_count; i++) {
        const nook_vox_node *node = &vox->nodes[i];
        assert_in_range(strlen(node->name), 0, 255);
        assert_in_range(node->parent + 1, 0, i);
        assert_in_range(node->model + 1, 0, vox->model_count);
        if (node->model != NOOK_VOX_NONE) work += vox->models[node->model].voxel_count;
    }
    for (size_t number = 0; number < vox->model_count; number++) {
        const nook_vox_model *model = &vox->models[number];
        for (size_t i = 0; i < model->voxel_count; i++) {
            const nook_vox_voxel voxel = model->voxels[i];
            assert_true(voxel.id && holds(model->bounds, (nook_cell){voxel.x, voxel.y, voxel.z}));
        }
    }
    return work;
}

// Takes the voxels out again, last first: each that is still there must be the one on top.
static size_t remove_voxels(const nook_vox *vox, nook_world *world) {
    size_t removed = 0;
    for (const nook_vox_node *node = vox->nodes + vox->node_count; node-- != vox->nodes;) {
        if (node->model == NOOK_VOX_NONE) continue;
        const nook_vox_model *model = &vox->models[node->model];
        for (size_t i = model->voxel_count; i--;) {
            const nook_cell cell = place_of(node, model->pivot, model->voxels[i]);
            const uint16_t id = nook_world_get(world, cell);
            assert_true(holds(vox->bounds, cell) && id);
            if (id == UINT16_MAX) continue;
            assert_int_equal(id, model->voxels[i].id);
            assert_ok(nook_world_set(world, cell, UINT16_MAX));
            removed++;
        }
    }
    return removed;
}

static void check_placing(const nook_vox *vox) {
    nook_world *world;
    assert_ok(nook_world_create(NULL, &world));
    size_t filled;
    assert_ok(nook_vox_place(vox, NULL, world, &filled));
    assert_int_equal(vox->node_count ? remove_voxels(vox, world) : 0, filled);
    nook_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const unsigned choice = size ? data[size - 1] : 0;
    uint8_t *bytes = exact_copy(data, size);
    // Mostly, mend the size of MAIN, which any change of length would spoil.
    if (size >= HEADER_SIZE && choice < 240)
        memcpy(bytes + MAIN_SIZE_OFFSET, &(uint32_t){(uint32_t)size - HEADER_SIZE}, 4);
    nook_test_heap heap = {0};
    nook_vox_error error = {0};
    const nook_vox_options options = {.allocator = nook_test_allocator(&heap),
                                      .frame = choice & 64 ? choice & 3 : 0,
                                      .opaque_glass = choice & 4,
                                      .error = &error};
    nook_vox *vox;
    const nook_status status = nook_vox_read(bytes, size, &options, &vox);
    free(bytes);
    if (status != NOOK_OK)
        assert_true(!vox && status != NOOK_ERROR_MEMORY && *error.message && error.offset <= size);
    else if (check_scene(vox) <= MOST_WORK)
        check_placing(vox);
    nook_vox_destroy(vox);
    assert_int_equal(heap.bytes, 0);
    return 0;
}
