// Sorts translucent quads back to front.
//
// A ray from the camera meets cells in strict order of their Manhattan distance from the camera's
// cell. That is a small integer, so a counting sort gives the exact order with no scratch memory.
#include <math.h>
#include <nook/mesh.h>
#include <stdlib.h>

// A centre is at most 128 half cells from the camera on each axis, and each distance has two keys.
enum { NOOK_SORT_KEYS = 2 * (3 * 128 + 1) };

// `eye` is the centre of the camera's cell, in half cells.
static int distance_key(const nook_mesh *mesh, size_t number, const int eye[3]) {
    nook_vertex a, b; // The ends of the diagonal.
    if (mesh->records) {
        const nook_quad quad = nook_quad_unpack(mesh->records[number]);
        a = nook_quad_vertex(&quad, 0);
        b = nook_quad_vertex(&quad, 2);
    } else {
        a = nook_vertex_unpack(mesh->vertices[4 * number]);
        b = nook_vertex_unpack(mesh->vertices[4 * number + 2]);
    }
    int distance = 0, towards_camera = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int offset = eye[axis] - a.position[axis] - b.position[axis];
        distance += abs(offset) < 128 ? abs(offset) : 128;
        if (axis == a.face / 2) towards_camera = (offset < 0) == (a.face & 1);
    }
    // Where two blocks touch, the face towards the camera is the farther block's.
    return 2 * distance + towards_camera;
}

nook_status nook_sort_translucent(const nook_mesh *mesh, const float camera[3], uint32_t *indices) {
    if (!mesh || !camera) return NOOK_ERROR_ARGUMENT;
    const nook_range range = mesh->layers[NOOK_LAYER_TRANSLUCENT];
    if (range.count && (!indices || (!mesh->vertices && !mesh->records)))
        return NOOK_ERROR_ARGUMENT;
    int eye[3];
    for (int axis = 0; axis < 3; axis++) {
        if (isnan(camera[axis])) return NOOK_ERROR_VALUE;
        // From farther out the order is the same.
        eye[axis] = 2 * (int)floorf(fminf(fmaxf(camera[axis], -1), NOOK_CHUNK_SIZE)) + 1;
    }

    uint32_t next[NOOK_SORT_KEYS] = {0}, total = range.count, pattern[6];
    for (uint32_t i = 0; i < range.count; i++) next[distance_key(mesh, range.first + i, eye)]++;
    for (int key = 0; key < NOOK_SORT_KEYS; key++) next[key] = total -= next[key];
    nook_quad_indices(1, pattern);
    for (uint32_t quad = range.first; quad < range.first + range.count; quad++) {
        uint32_t *to = indices + 6 * (size_t)next[distance_key(mesh, quad, eye)]++;
        for (int i = 0; i < 6; i++) to[i] = 4 * quad + pattern[i];
    }
    return NOOK_OK;
}
