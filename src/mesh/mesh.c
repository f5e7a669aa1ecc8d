// What a caller can do with a finished mesh: read it, copy it and sort it.
#include <math.h>
#include <stdlib.h>

#include "../base/memory.h"
#include "../base/point3.h"
#include "../base/vec_portable.h"
#include "corners.h"
#include "inspect.h"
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
    place_array(block, &used, &mesh->drops, mesh->quad_count);
    place_array(block, &used, &mesh->models, mesh->model_count * sizeof *mesh->models);
    place_array(block, &used, &mesh->shapes, mesh->shape_count * sizeof *mesh->shapes);
    place_array(block, &used, &mesh->shape_lamps,
                mesh->shape_count * 4 * sizeof *mesh->shape_lamps);
    place_array(block, &used, &mesh->shape_colors, mesh->shape_count * sizeof *mesh->shape_colors);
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

// Lowers a fluid's corners to its surface, and finds which way that slopes.
static void lower_fluid(nook_shape_corners *quad) {
    point3 corners[4];
    for (int i = 0; i < 4; i++) {
        const float height = (float)((quad->occlusion[i] & 15) + 1) / 16;
        quad->positions[i][1] *= height;
        quad->occlusion[i] = (uint8_t)(17 * (quad->occlusion[i] >> 4));
        if (quad->face / 2 != 1) quad->uvs[i][1] = 1 - quad->positions[i][1];
        corners[i] = point_load(quad->positions[i]);
    }
    const point3 normal =
        point_cross(point_sub(corners[2], corners[0]), point_sub(corners[3], corners[1]));
    point_store(quad->normal, point_unit(normal, (point3){0, 1, 0}));
    point_store(quad->flow, quad->face / 2 != 1
                                ? (point3){0, -1, 0}
                                : point_unit((point3){normal.x, 0, normal.z}, (point3){0, 0, 0}));
}

nook_shape_corners nook_shape_unpack(const nook_mesh *mesh, size_t number) {
    const nook_shape_quad packed = mesh->shapes[number];
    const nook_template *from = &mesh->templates[packed.place >> 15];
    nook_shape_corners quad = {.face = from->face, .flags = from->flags, .texture = from->texture};
    memcpy(quad.positions, from->corners, sizeof quad.positions);
    memcpy(quad.uvs, from->uvs, sizeof quad.uvs);
    memcpy(quad.normal, from->normal, sizeof quad.normal);
    memcpy(quad.occlusion, packed.occlusion, sizeof quad.occlusion);
    memcpy(quad.light, packed.light, sizeof quad.light);
    if (quad.flags & NOOK_TEMPLATE_FLUID) lower_fluid(&quad);

    vec occlusion[4], light[4]; // In the order of corners.h, where 0 is opposite 3.
    for (int i = 0; i < 4; i++) {
        occlusion[i ^ i >> 1] = quad.occlusion[i];
        light[i ^ i >> 1] = quad.light[i].sun | (vec)quad.light[i].emissive << 16;
    }
    const int first =
        !(quad.flags & NOOK_TEMPLATE_FIXED_DIAGONAL) && is_flipped(occlusion, 8, light);
    nook_shape_corners turned = quad;
    for (int axis = 0; axis < 3; axis++) turned.cell[axis] = packed.place >> 5 * axis & 31;
    for (int i = 0; i < 4; i++) {
        const int k = (first + i) % 4;
        for (int axis = 0; axis < 3; axis++)
            turned.positions[i][axis] = quad.positions[k][axis] + (float)turned.cell[axis];
        memcpy(turned.uvs[i], quad.uvs[k], sizeof quad.uvs[k]);
        turned.occlusion[i] = quad.occlusion[k];
        turned.light[i] = quad.light[k];
        const uint8_t white = quad.light[k].emissive;
        turned.lamps[i] = mesh->shape_lamps ? mesh->shape_lamps[4 * number + (size_t)k]
                                            : (nook_lamp_light){white, white, white, 0};
    }
    turned.color = mesh->shape_colors ? mesh->shape_colors[number] : UINT32_MAX;
    return turned;
}

// A ray from the camera meets cells in strict order of their Manhattan distance from the camera's
// cell. That is a small integer, so a counting sort gives the exact order with no scratch memory.
// A centre is at most 128 half cells from the camera on each axis. Each distance has two keys, or
// with shapes more, to order the quads inside a cell.
enum { NOOK_SORT_DISTANCES = 3 * 128 + 1, NOOK_KEYS_WITH_SHAPES = 12 };

typedef struct {
    const nook_mesh *mesh;
    int eye[3]; // The centre of the camera's cell, in half cells.
    int keys;   // For each distance.
} sorter;

// `centre` is in half cells.
static int face_key(const sorter *by, const int centre[3], int face) {
    int distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int offset = abs(by->eye[axis] - centre[axis]);
        distance += offset < 128 ? offset : 128;
    }
    // Where two blocks touch, the face towards the camera is the farther block's.
    return by->keys * distance + ((by->eye[face / 2] < centre[face / 2]) == (face & 1));
}

static int cube_key(const sorter *by, size_t number) {
    // The ends of the diagonal.
    const nook_vertex a = mesh_vertex(by->mesh, number, 0), b = mesh_vertex(by->mesh, number, 2);
    const int centre[3] = {a.position[0] + b.position[0], a.position[1] + b.position[1],
                           a.position[2] + b.position[2]};
    return face_key(by, centre, a.face);
}

static int shape_key_of(const sorter *by, size_t number) {
    const nook_shape_corners quad = nook_shape_unpack(by->mesh, number);
    const int normal = quad.face / 2, outwards = quad.face & 1 ? -1 : 1;
    int centre[3], distance = 0;
    float middle[3], farther = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = 2 * quad.cell[axis] + 1;
        middle[axis] = -(float)centre[axis];
        for (int i = 0; i < 4; i++) middle[axis] += quad.positions[i][axis] / 2;
        const int offset = centre[axis] - by->eye[axis];
        distance += abs(offset);
        farther += offset > 0 ? middle[axis] : offset < 0 ? -middle[axis] : fabsf(middle[axis]);
    }
    if (middle[normal] == (float)outwards) {
        centre[normal] += outwards;
        return face_key(by, centre, quad.face);
    }
    return by->keys * distance +
           (int)clamped(((double)farther + 1.5) / 3 * by->keys, 0, by->keys - 1);
}

static void write_indices(uint32_t *indices, uint32_t place, uint32_t first_index) {
    nook_quad_indices(1, indices + 6 * (size_t)place);
    for (size_t i = 0; i < 6; i++) indices[6 * (size_t)place + i] += first_index;
}

nook_status nook_sort_translucent(const nook_mesh *mesh, const float camera[3], uint32_t *indices) {
    if (!mesh || !camera) return NOOK_ERROR_ARGUMENT;
    const nook_range cubes = mesh->layers[NOOK_LAYER_TRANSLUCENT],
                     shapes = mesh->shape_layers[NOOK_LAYER_TRANSLUCENT];
    if (cubes.count && (!indices || (!mesh->vertices && !mesh->records)))
        return NOOK_ERROR_ARGUMENT;
    if (shapes.count && (!indices || !mesh->shapes || !mesh->templates)) return NOOK_ERROR_ARGUMENT;
    sorter by = {mesh, .keys = shapes.count ? NOOK_KEYS_WITH_SHAPES : 2};
    for (int axis = 0; axis < 3; axis++) {
        if (isnan(camera[axis])) return NOOK_ERROR_VALUE;
        // From farther out the order is the same.
        by.eye[axis] = 2 * (int)floorf(fminf(fmaxf(camera[axis], -1), NOOK_CHUNK_SIZE)) + 1;
    }

    uint32_t next[NOOK_SORT_DISTANCES * NOOK_KEYS_WITH_SHAPES], total = cubes.count + shapes.count;
    const uint32_t cubes_end = cubes.first + cubes.count, shapes_end = shapes.first + shapes.count;
    memset(next, 0, NOOK_SORT_DISTANCES * (size_t)by.keys * sizeof *next);
    for (uint32_t i = cubes.first; i < cubes_end; i++) next[cube_key(&by, i)]++;
    for (uint32_t i = shapes.first; i < shapes_end; i++) next[shape_key_of(&by, i)]++;
    for (int key = 0; key < NOOK_SORT_DISTANCES * by.keys; key++) next[key] = total -= next[key];
    for (uint32_t i = cubes.first; i < cubes_end; i++)
        write_indices(indices, next[cube_key(&by, i)]++, 4 * i);
    for (uint32_t i = shapes.first; i < shapes_end; i++)
        write_indices(indices, next[shape_key_of(&by, i)]++, NOOK_SHAPE_INDEX + 4 * i);
    return NOOK_OK;
}
