// Decides which planes the faces along an axis need, and turns those.
#ifndef NOOK_MESH_TURN_AXIS_H
#define NOOK_MESH_TURN_AXIS_H

#include "breaks_soft.h"
#include "turn.h"

// Where to do work that all layers share, given the first one's extent. With several, doing it for
// the whole chunk once is cheaper than doing some of it for each.
NOOK_KERNEL extent for_every_layer(const nook_mesh_job *job, extent where) {
    if (job->present & (NOOK_TRAIT(CUTOUT) | NOOK_TRAIT(TRANSLUCENT)))
        for (int axis = 0; axis < 3; axis++) where.mask[axis] = low_bits(job->layout.size[axis]);
    return where;
}

NOOK_KERNEL const wide_plane *turn_casts_ao(nook_mesh_job *job, int normal, extent where) {
    if (!job->turned_casts_ao[normal])
        job->turned_casts_ao[normal] =
            turn_wide(job, normal, job->casts_ao, for_every_layer(job, where),
                      &job->faces.turned.casts_ao[normal % 2]);
    return job->turned_casts_ao[normal];
}

NOOK_KERNEL void turn_light(nook_mesh_job *job, extent where, sheet *faces) {
    face_scratch *scratch = &job->faces;
    // Without a step in the light, only a wall between two open cells can part two faces.
    const bool thin_walls = job->present & NOOK_STOPPING_TRAITS;
    if (!job->light_varies && !thin_walls) return;
    if (!thin_walls && job->casts_ao == &job->cells.opaque) faces->closed = faces->casts_ao;
    const bool needs_steps = job->light_varies && faces->merges &&
                             (faces->at_vertices || job->options.lighting == NOOK_LIGHTING_FLAT);
    for (int i = 0; i < 2; i++) {
        const int axis = faces->axis[i], normal = faces->axis[2];
        if (!faces->closed)
            faces->walls[i] =
                turn_wide(job, normal, &job->walls[axis], where, &scratch->turned.walls[i]);
        if (needs_steps)
            faces->light_steps[i] = turn_wide(job, normal, &scratch->light_steps[axis], where,
                                              &scratch->turned.light_steps[i]);
    }
}

// Turns what the two faces along an axis share.
NOOK_KERNEL sheet turn_axis(nook_mesh_job *job, nook_layer layer, int normal, extent where) {
    const nook_mesh_options *options = &job->options;
    face_scratch *scratch = &job->faces;
    sheet faces = {.axis = {u_axis(normal), v_axis(normal), normal}};
    for (int i = 0; i < 3; i++) faces.shift[i] = 6 * job->layout.axis[faces.axis[i]];
    faces.merges = options->merge == NOOK_MERGE_ALL ||
                   (options->merge == NOOK_MERGE_SORTABLE && layer != NOOK_LAYER_TRANSLUCENT);
    faces.swapped = job->layout.axis[faces.axis[0]] != (job->layout.axis[normal] + 1) % 3;
    faces.at_vertices = shades_vertices(options->ao);
    if (options->ao == NOOK_AO_VERTEX || options->ao == NOOK_AO_ATLAS)
        faces.casts_ao = turn_casts_ao(job, normal, where);
    if (halo_of(options->ao) > 1)
        faces.deep = turn_deep(normal, &scratch->deep, where, &scratch->turned.deep);
    if (faces.deep && faces.merges && faces.at_vertices) prepare_soft_breaks(job, &faces, where);
    for (int i = 0; i < 2 && faces.merges; i++)
        faces.differs[i] = turn(job, normal, inner_rows_of(&job->cells.differs[faces.axis[i]]),
                                where, &scratch->turned.differs[i]);
    if (job->reads_light) turn_light(job, where, &faces);
    return faces;
}

#endif
