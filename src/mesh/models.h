// Classify: the list of blocks that the engine draws.
#ifndef NOOK_MESH_MODELS_H
#define NOOK_MESH_MODELS_H

#include "classify_traits.h"
#include "textures.h"

NOOK_KERNEL void list_vector_of_models(nook_mesh_job *job, int z, int first_y, vec cells) {
    uint32_t rows[NOOK_LANES], hidden[NOOK_FACE_COUNT][NOOK_LANES];
    vec_store(rows, cells);
    NOOK_UNROLL
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        vec_store(hidden[callers_face(&job->layout, face)],
                  hidden_sides(job, job->partly_hidden, z, first_y, face));

    const int *axis = job->layout.axis;
    nook_model *model = job->models + job->mesh->model_count;
    uint64_t xs = 0, ys = 0;
    for (uint32_t lanes = vec_nonzero_lanes(cells); lanes;) {
        const int lane = lowest_bit(lanes), x = lowest_bit(rows[lane]), y = first_y + lane;
        uint32_t sides = NOOK_ALL_SIDES;
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            sides ^= (hidden[face][lane] >> x & 1) << face;
        uint8_t cell[3];
        cell[axis[0]] = (uint8_t)x;
        cell[axis[1]] = (uint8_t)y;
        cell[axis[2]] = (uint8_t)z;
        *model++ = (nook_model){cell[0], cell[1], cell[2], (uint8_t)sides, id_at(job, x, y, z)};
        xs |= UINT64_C(3) << x;
        ys |= UINT64_C(3) << y;
        rows[lane] &= rows[lane] - 1;
        lanes ^= (uint32_t)!rows[lane] << lane;
    }
    job->mesh->model_count = (size_t)(model - job->models);
    job->corners[0] |= xs;
    job->corners[1] |= ys;
    job->corners[2] |= UINT64_C(3) << z;
}

NOOK_KERNEL void list_models(nook_mesh_job *job) {
    const int *size = job->layout.size;
    for (int z = 0; z < size[2]; z++)
        for (int y = 0; y < size[1]; y += NOOK_LANES) {
            const vec cells =
                vec_first_lanes(load_trait(job, NOOK_TRAIT_MODEL, halo_row(z, y)), size[1] - y);
            if (vec_nonzero_lanes(cells)) list_vector_of_models(job, z, y, cells);
        }
}

#endif
