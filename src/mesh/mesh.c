// What a caller can do with a finished mesh: read it, copy it and sort it.
#include <math.h>
#include <stdlib.h>

#include "../base/memory.h"
#include "job.h"

// The exported copies of the inline functions.
extern inline nook_vertex nook_vertex_unpack(uint32_t vertex);
extern inline nook_quad nook_quad_unpack(uint64_t record);
extern inline int nook_quad_corner(const nook_quad *quad, int index);
extern inline nook_vertex nook_quad_vertex(const nook_quad *quad, int index);
extern inline void nook_quad_indices(size_t quad_count, uint32_t *indices);
extern inline nook_brightness nook_brightness_default(void);
extern inline nook_brightness nook_brightness_strong(void);
extern inline float nook_light_brightness(float sun, float emissive, float sun_altitude);
extern inline void nook_atlas_coordinates(const nook_atlas *atlas, size_t quad, float s, float t,
                                          float uv[2]);
extern inline float nook_brightness_at(const nook_brightness *brightness, float occlusion);

// A copy starts with this, and its arrays follow.
typedef struct {
    nook_mesh mesh;
    nook_allocator allocator;
    size_t size;
} mesh_copy;

// Moves the array that `field` points at to `*used` bytes into `block`, or with NULL only counts
// it.
static void place_array(char *block, size_t *used, void *field, size_t size) {
    const void *array;
    memcpy(&array, field, sizeof array);
    if (!array) return;
    *used = (*used + 15) / 16 * 16;
    if (block) array = memcpy(block + *used, array, size);
    memcpy(field, &array, sizeof array);
    *used += size;
}

// Returns the size of the block.
static size_t place_arrays(char *block, nook_mesh *mesh) {
    const nook_atlas *atlas = &mesh->atlas;
    size_t used = sizeof(mesh_copy);
    for (int i = 0; i < NOOK_STREAM_COUNT; i++)
        place_array(block, &used, (char *)mesh + stream_kinds[i].field,
                    mesh->quad_count * stream_kinds[i].quad_bytes);
    place_array(block, &used, &mesh->atlas.texels,
                (size_t)atlas->width * (size_t)(atlas->height * atlas->channels));
    place_array(block, &used, &mesh->volume.words,
                (size_t)mesh->volume.height * NOOK_VOLUME_WIDTH * sizeof(uint32_t));
    place_array(block, &used, &mesh->models, mesh->model_count * sizeof *mesh->models);
    return used;
}

nook_status nook_mesh_copy(const nook_mesh *mesh, const nook_allocator *allocator,
                           nook_mesh **copy) {
    if (copy) *copy = NULL;
    if (!mesh || !copy) return NOOK_ERROR_ARGUMENT;
    mesh_copy head = {*mesh, allocator ? *allocator : (nook_allocator){0}, 0};
    if (!nook_allocator_valid(&head.allocator)) return NOOK_ERROR_ARGUMENT;
    head.size = place_arrays(NULL, &head.mesh);
    mesh_copy *made = nook_allocate(&head.allocator, head.size);
    if (!made) return NOOK_ERROR_MEMORY;
    *made = head;
    place_arrays((char *)made, &made->mesh);
    *copy = &made->mesh;
    return NOOK_OK;
}

void nook_mesh_destroy(nook_mesh *copy) {
    if (!copy) return;
    const mesh_copy head = *(mesh_copy *)copy;
    nook_release(&head.allocator, copy, head.size);
}

// A ray from the camera meets cells in strict order of their Manhattan distance from the camera's
// cell. That is a small integer, so a counting sort gives the exact order with no scratch memory.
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
