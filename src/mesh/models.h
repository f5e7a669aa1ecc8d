// Classify: the list of blocks that the engine draws.
#ifndef NOOK_MESH_MODELS_H
#define NOOK_MESH_MODELS_H

#include "classify_traits.h"
#include "textures.h"

NOOK_INLINE nook_model model_at(nook_mesh_job *job, const plane *const hidden[NOOK_FACE_COUNT],
                                const int cell[3]) {
    uint32_t sides = NOOK_ALL_SIDES, place = 0;
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        sides ^= (hidden[face]->words[inner_row(cell[2], cell[1])] >> cell[0] & 1) << face;
    NOOK_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        place |= (uint32_t)cell[axis] << 8 * job->layout.axis[axis];
        job->corners[axis] |= UINT64_C(3) << cell[axis];
    }
    return (nook_model){(uint8_t)place, (uint8_t)(place >> 8), (uint8_t)(place >> 16),
                        (uint8_t)sides, id_at(job, cell[0], cell[1], cell[2])};
}

// Empties the plane of models as it goes.
NOOK_KERNEL void list_models(nook_mesh_job *job) {
    const int *size = job->layout.size;
    uint32_t *cells = trait_plane(job, NOOK_TRAIT_MODEL)->words;
    bit_queue queue = {job->seeds.queue, 0};
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y += NOOK_LANES)
            queue_rows(&queue, halo_row(z, y),
                       vec_first_lanes(vec_load(cells + halo_row(z, y)), size[1] - y));

    const plane *hidden[NOOK_FACE_COUNT];
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        hidden[callers_face(&job->layout, face)] = &job->cells.hidden[face];
    nook_model *next = job->models;
    while (queue.count) {
        const size_t count = take_round(&queue, cells, job->seeds.found);
        for (size_t i = 0; i < count; i++) {
            const int x = (int)(job->seeds.found[i] % 32), row = (int)(job->seeds.found[i] / 32);
            const int cell[3] = {x, row % NOOK_HALO_PITCH - 1, row / NOOK_HALO_PITCH - 1};
            *next++ = model_at(job, hidden, cell);
        }
    }
    job->mesh->model_count = (size_t)(next - job->models);
}

#endif
