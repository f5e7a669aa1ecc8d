// Reading the GPU mesher's results back.
#include <string.h>

#include "mesher.h"

static void read_results(nook_gpu_mesher *mesher, int first, int count,
                         nook_chunk_result *results) {
    memset(results, 0, (size_t)count * sizeof *results); // A GL error leaves them unwritten.
    nook_gpu_read_buffer(mesher->gpu, mesher->buffers[NOOK_RESULT_BUFFER],
                         (size_t)first * sizeof *results, (size_t)count * sizeof *results, results);
}

// Sets a mesh's ranges and count.
static void count_quads(const nook_chunk_result *result, nook_mesh *mesh) {
    uint32_t next = 0;
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        const uint32_t first = next;
        for (int face = 0; face < NOOK_FACE_COUNT; face++) {
            mesh->faces[layer][face] = (nook_range){next, result->quad_counts[layer][face]};
            next += result->quad_counts[layer][face];
        }
        mesh->layers[layer] = (nook_range){first, next - first};
    }
    mesh->quad_count = next;
}

nook_status nook_gpu_finish(nook_gpu_mesher *mesher, size_t *quad_count) {
    if (quad_count) *quad_count = 0;
    nook_status status = quad_count ? nook_gpu_dispatch(mesher) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    enum { batch = 256 };
    uint64_t total = 0;
    for (int first = 0; first < mesher->map.count; first += batch) {
        nook_chunk_result results[batch];
        const int count = mesher->map.count - first < batch ? mesher->map.count - first : batch;
        read_results(mesher, first, count, results);
        for (int i = 0; i < count; i++) {
            nook_mesh mesh;
            count_quads(&results[i], &mesh);
            total += mesh.quad_count;
        }
    }
    status = nook_gpu_check(mesher->gpu);
    if (status != NOOK_OK) return status;
    *quad_count = total < SIZE_MAX ? (size_t)total : SIZE_MAX;
    if (total <= mesher->control->quad_capacity) return NOOK_OK;
    return nook_gpu_fail(mesher->gpu, NOOK_ERROR_BUFFER_SIZE, "%zu quads, with room for %zu",
                         *quad_count, (size_t)mesher->control->quad_capacity);
}

static nook_status read_quads(nook_gpu_mesher *mesher, size_t first, nook_mesh *mesh) {
    size_t size = 0;
    for (int i = 0; i < NOOK_QUAD_BUFFERS; i++) size += quad_size(mesher, i);
    char *next =
        nook_list_reserve(&mesher->gpu->allocator, &mesher->read_back, mesh->quad_count, size);
    if (!next) return NOOK_ERROR_MEMORY;
    const void *arrays[NOOK_QUAD_BUFFERS] = {NULL};
    for (int i = 0; i < NOOK_QUAD_BUFFERS; i++) {
        const size_t each = quad_size(mesher, i);
        if (!each) continue;
        nook_gpu_read_buffer(mesher->gpu, mesher->buffers[NOOK_RECORD_BUFFER + i], first * each,
                             mesh->quad_count * each, next);
        arrays[i] = next;
        next += mesh->quad_count * each;
    }
    mesh->records = arrays[0];
    mesh->light = arrays[1];
    mesh->soft_ao = arrays[2];
    mesh->output_size = mesh->quad_count * quad_size(mesher, 0);
    mesh->light_output_size = mesh->quad_count * quad_size(mesher, 1);
    return nook_gpu_check(mesher->gpu);
}

static void find_bounds(nook_mesh *mesh) {
    memset(mesh->min, NOOK_CHUNK_SIZE, sizeof mesh->min);
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const nook_quad quad = nook_quad_unpack(mesh->records[i]);
        const int extent[3] = {0, quad.width, quad.height}; // From the normal's axis on.
        for (int step = 0; step < 3; step++) {
            const int axis = (quad.face / 2 + step) % 3, end = quad.position[axis] + extent[step];
            if (quad.position[axis] < mesh->min[axis]) mesh->min[axis] = quad.position[axis];
            if (end > mesh->max[axis]) mesh->max[axis] = (uint8_t)end;
        }
    }
}

nook_status nook_gpu_read_mesh(nook_gpu_mesher *mesher, nook_chunk_key key, nook_mesh *mesh) {
    if (!mesh) return NOOK_ERROR_ARGUMENT;
    *mesh = (nook_mesh){0};
    nook_status status = nook_gpu_dispatch(mesher);
    const int slot = nook_gpu_slot(mesher, key);
    if (status != NOOK_OK || slot == NOOK_NO_SLOT) return status;

    nook_chunk_result result;
    read_results(mesher, slot, 1, &result);
    nook_mesh read = {0};
    count_quads(&result, &read);
    status = nook_gpu_check(mesher->gpu);
    if (status != NOOK_OK || !read.quad_count) return status;
    if (result.first == UINT32_MAX) return NOOK_ERROR_BUFFER_SIZE;
    status = read_quads(mesher, result.first, &read);
    if (status != NOOK_OK) return status;
    find_bounds(&read);
    *mesh = read;
    return NOOK_OK;
}
