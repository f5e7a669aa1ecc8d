// Meshes one chunk of a field: reads its samples, lists where the surface crosses them, makes a
// vertex for each of those places, and joins the vertices.
#ifndef NOOK_SURFACE_KERNEL_BODY_H
#define NOOK_SURFACE_KERNEL_BODY_H

#include "cubes.h"
#include "distance.h"
#include "nets.h"
#include "read.h"
#include "trace.h"

NOOK_KERNEL void read_materials(const nook_field *field, vertex_batch *batch, size_t count) {
    const ptrdiff_t *stride = field->material_stride;
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t offset = 0;
        for (int axis = 0; axis < 3; axis++)
            offset += (place_byte(batch->source[i], axis) - NOOK_GRID_HALO) * stride[axis];
        const uint8_t *material = (const uint8_t *)field->materials + offset;
        batch->material[i] = field->material_bytes == 1 ? *material : load_u16_at(material, 0);
    }
}

NOOK_INLINE vec byte_of(const float *values, float scale, int byte) {
    const vec rounded = nearest_integer(vecf_mul(vecf_load(values), vecf_splat(scale)));
    return vec_shl(vec_and(rounded, vec_splat(0xff)), 8 * byte);
}

NOOK_KERNEL void pack_vertices(const vertex_batch *batch, size_t count, nook_surface_vertex *out) {
    const vec bias = vec_splat((NOOK_GRID_HALO - 1) * NOOK_SURFACE_UNIT);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec position[3], shading = byte_of(batch->occlusion + i, 255, 3);
        NOOK_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            position[axis] = vec_sub(vec_load(batch->position[axis] + i), bias);
            shading = vec_or(shading, byte_of(batch->normal[axis] + i, 127, axis));
        }
        // Each vertex overwrites the spare word of the one before.
        uint32_t words[NOOK_LANES][4];
        vec_interleave4(words, vec_or(position[0], vec_shl(position[1], 16)),
                        vec_or(position[2], vec_shl(vec_load(batch->material + i), 16)), shading,
                        shading);
        NOOK_UNROLL
        for (size_t lane = 0; lane < NOOK_LANES; lane++)
            memcpy(out + i + lane, words[lane], sizeof *words);
    }
}

NOOK_KERNEL void make_vertices(nook_surface_job *job, place_filter filter) {
    const bool nets = job->options.method == NOOK_SURFACE_NETS;
    find_edges(job, !nets || job->is_coarse);
    job->vertex_count = nets ? list_cells(job, false, filter) : list_edges(job, filter);
    memset(job->batch.material, 0, sizeof job->batch.material);
    memset(job->batch.occlusion, 0, sizeof job->batch.occlusion);
    // Cells with several sheets lengthen the list on the way.
    for (size_t first = 0, count; first < job->vertex_count; first += count) {
        count = batch_size(first, job->vertex_count);
        if (nets)
            place_in_cells(job, first, count);
        else
            place_on_edges(job, first, count);
        find_normals(job, count);
        if (!job->options.no_ao) trace_cones(job, count);
        if (job->field.materials) read_materials(&job->field, &job->batch, count);
        pack_vertices(&job->batch, count, job->vertices + first);
    }
}

NOOK_KERNEL nook_status mesh_field(nook_surface_job *job) {
    nook_surface_job *coarse = job->coarse;
    if (!read_samples(job) || (coarse && !read_samples(coarse))) return NOOK_ERROR_NOT_FINITE;
    const bool nets = job->options.method == NOOK_SURFACE_NETS;
    if (coarse) {
        cover_seams(job);
        match_signs(job);
        make_vertices(coarse, NOOK_COVERED);
    }
    make_vertices(job, coarse ? NOOK_UNCOVERED : NOOK_EVERY);
    if (coarse && !job->options.no_ao) shade_carved(job);
    if (coarse) append_coarse_vertices(job);
    if (nets)
        join_nets(job);
    else
        join_cubes(job);
    if (coarse) {
        job->vertex_count += coarse->vertex_count;
        drop_collapsed(job);
    }
    return NOOK_OK;
}

#define NOOK_SURFACE_KERNEL                                                                        \
    { side_of_field, mesh_field, measure_distances }

#endif
