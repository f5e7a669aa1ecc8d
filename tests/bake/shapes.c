#include "shapes.h"

#include "support/random.h"

const uv_box nook_whole_map = {0, 0, 1, 1}, nook_no_map = {0, 0, 0, 0};

void nook_add_quad(shape *to, const float corners[12], uv_box uvs) {
    static const int order[6] = {0, 1, 2, 0, 2, 3};
    assert_true(to->count + 6 <= NOOK_SHAPE_VERTICES);
    for (int i = 0; i < 6; i++, to->count++) {
        memcpy(to->positions[to->count], corners + 3 * order[i], sizeof(float[3]));
        to->uvs[to->count][0] = order[i] < 2 ? uvs.u0 : uvs.u1;
        to->uvs[to->count][1] = order[i] % 3 == 0 ? uvs.v0 : uvs.v1;
    }
}

void nook_add_floor(shape *to, float half, float y, uv_box uvs) {
    nook_add_quad(to, (float[]){-half, y, -half, -half, y, half, half, y, half, half, y, -half},
                  uvs);
}

void nook_add_box(shape *to, float half, float height) {
    nook_add_floor(to, half, height, nook_no_map);
    float x = half, z = half;
    for (int side = 0; side < 4; side++) {
        nook_add_quad(to, (float[]){x, 0, z, z, 0, -x, z, height, -x, x, height, z}, nook_no_map);
        const float turned = z;
        z = -x;
        x = turned;
    }
}

static float random_between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)random_below(seed, 10001) / 10000;
}

void nook_add_clutter(shape *to, uint64_t seed, size_t count) {
    assert_true(to->count + 3 * count <= NOOK_SHAPE_VERTICES);
    for (size_t i = 0; i < count; i++) {
        float middle[3];
        for (int axis = 0; axis < 3; axis++)
            middle[axis] = random_between(&seed, axis == 1 ? 0 : -1, 1);
        for (int corner = 0; corner < 3; corner++, to->count++)
            for (int axis = 0; axis < 3; axis++)
                to->positions[to->count][axis] = middle[axis] + random_between(&seed, -0.6f, 0.6f);
    }
}

shape nook_cluttered_floor(uint64_t seed, size_t count) {
    shape scene = {0};
    nook_add_floor(&scene, 1, 0, nook_whole_map);
    nook_add_clutter(&scene, seed, count);
    return scene;
}

void nook_move_shape(shape *moved, float scale, float shift) {
    for (size_t i = 0; i < moved->count; i++)
        for (int axis = 0; axis < 3; axis++)
            moved->positions[i][axis] = moved->positions[i][axis] * scale + shift;
}

nook_bake_mesh nook_mesh_of(const shape *from) {
    return (nook_bake_mesh){.positions = from->positions[0],
                            .uvs = from->uvs[0],
                            .vertex_count = from->count,
                            .triangle_count = from->count / 3};
}
