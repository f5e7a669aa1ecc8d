// The mesher, once for all instruction sets. A kernel_<set>.c includes its vec_<set>.h and then
// this, which takes each layer and direction through the stages.
#ifndef NOOK_MESH_KERNEL_BODY_H
#define NOOK_MESH_KERNEL_BODY_H

#include "list.h"
#include "shapes.h"
#include "transpose.h"

NOOK_INLINE vec load_visible(const mesh_scratch *scratch, const face_pass *pass, bool has_plane,
                             int slice, int v) {
    const vec valid = vec_load(scratch->valid + v);
    if (has_plane) return vec_and(valid, vec_load(row_at(pass->visible, slice, v)));
    const halo_rows own = load_halo(pass->casts_ao, padded_row(slice, v));
    const halo_rows front = load_halo(pass->casts_ao, padded_row(slice + front_step(pass), v));
    const vec visible = own_cells(
        (halo_rows){vec_and_not(own.before, front.before), vec_and_not(own.after, front.after)});
    return vec_and(valid, visible);
}

// What the inner loop branches on. Each field is a constant on a fast path.
typedef struct {
    uint32_t rules;
    bool has_plane; // The pass has a plane of its visible faces.
    bool shared_textures;
} pass_kind;

// Merges a pass, and queues its rows. Returns the length of the queue.
// A vector is queued one step late, once the next says which of its quads are tall.
NOOK_INLINE size_t merge_pass(nook_mesh_job *job, const face_pass pass, pass_kind kind) {
    mesh_scratch *scratch = mesh_scratch_of(job);
    const vec first_place = first_places(&pass);
    merged_rows late = {vec_zero(), vec_zero(), vec_zero()};
    uint32_t late_step = 0;
    size_t length = 0;
    for (uint32_t slices = pass.slices; slices; slices &= slices - 1) {
        const int slice = lowest_bit(slices);
        const joined_rows none = {vec_zero(), {vec_zero(), vec_zero()}, vec_zero()};
        joined_rows before = none;
        for (int v = pass.rows.begin; v < pass.rows.end; v += NOOK_LANES) {
            if (!(pass.occupied[(unsigned)v / NOOK_LANES] >> slice & 1)) {
                before = none;
                continue;
            }
            const vec visible = load_visible(scratch, &pass, kind.has_plane, slice, v);
            const joined_rows rows =
                find_joins(job, &pass, kind.rules, kind.shared_textures, slice, v, visible, before);
            const merged_rows merged =
                merge(visible, rows.joins[0], rows.joins[1], before.joins[0]);
            length = queue_merged(scratch, length, first_place, late_step, late, merged.continues);
            late = merged;
            late_step = place_step(&pass, slice, v);
            before = rows;
        }
    }
    return queue_merged(scratch, length, first_place, late_step, late, vec_zero());
}

// The usual kinds of pass get code of their own. Any other, so any with a new rule, takes the
// general form.
NOOK_KERNEL void run_pass(nook_mesh_job *job, const face_pass *pass) {
    const uint32_t rules = rules_of(job, pass), lit = NOOK_RULE_EVEN_LEVELS | NOOK_RULE_EVEN_LIGHT;
    const bool has_plane = pass->visible.first;
    const bool shared = job->faces_sharing_textures >> callers_face(&job->layout, pass->face) & 1;
    assert(has_plane || pass->casts_ao);
    size_t length;
    if (rules == NOOK_RULE_EVEN_LEVELS && !has_plane && !shared)
        length = merge_pass(job, *pass, (pass_kind){NOOK_RULE_EVEN_LEVELS, false, false});
    else if (rules == NOOK_RULE_EVEN_LEVELS)
        length = merge_pass(job, *pass, (pass_kind){NOOK_RULE_EVEN_LEVELS, has_plane, shared});
    else if (rules == lit)
        length = merge_pass(job, *pass, (pass_kind){lit, has_plane, shared});
    else if (rules == (lit | NOOK_RULE_WALL_SEAMS))
        length = merge_pass(job, *pass, (pass_kind){lit | NOOK_RULE_WALL_SEAMS, has_plane, shared});
    else if (!rules)
        length = merge_pass(job, *pass, (pass_kind){0, has_plane, shared});
    else
        length = merge_pass(job, *pass, (pass_kind){rules, has_plane, shared});
    drain_queue(job, pass, length);
}

// Runs `pass` on those of its faces that are set in `marks` XOR `flip`.
NOOK_KERNEL void run_part_of_pass(nook_mesh_job *job, face_pass pass, plane_rows marks,
                                  uint32_t flip) {
    mesh_scratch *scratch = mesh_scratch_of(job);
    uint32_t occupied[32 / NOOK_LANES], all_slices = 0;
    for (int v = pass.rows.begin; v < pass.rows.end; v += NOOK_LANES) {
        uint32_t slices = 0;
        for (uint32_t left = pass.occupied[v / NOOK_LANES]; left; left &= left - 1) {
            const int slice = lowest_bit(left);
            const vec wanted = vec_xor(vec_load(row_at(marks, slice, v)), vec_splat(flip));
            const vec chosen = vec_and(load_visible(scratch, &pass, true, slice, v), wanted);
            vec_store(scratch->chosen.words + inner_row(slice, v), chosen);
            slices |= (uint32_t)(vec_nonzero_lanes(chosen) != 0) << slice;
        }
        occupied[v / NOOK_LANES] = slices;
        all_slices |= slices;
    }
    pass.visible = rows_of(&scratch->chosen);
    pass.occupied = occupied;
    pass.slices = all_slices;
    if (all_slices) run_pass(job, &pass);
}

// Faces that take no AO get a pass of their own, so that no stage needs a case for them.
NOOK_KERNEL void run_with_and_without_ao(nook_mesh_job *job, face_pass pass,
                                         plane_rows ignores_ao) {
    run_part_of_pass(job, pass, ignores_ao, ~0u);
    pass.ignores_ao = true;
    pass.casts_ao = NULL;
    pass.halo3 = NULL;
    run_part_of_pass(job, pass, ignores_ao, 0);
}

// The halo planes that all layers share. Each is transposed once for a normal, when first needed.
enum {
    NOOK_SHARED_CASTERS,
    NOOK_SHARED_CASTERS_ON,
    NOOK_SHARED_CLOSED = 3,
    NOOK_SHARED_WALLS,
    NOOK_SHARED_STEPS = 6
};

NOOK_KERNEL const halo_plane *transpose_once(nook_mesh_job *job, int which, int normal,
                                             const halo_plane *from, halo_plane *to) {
    if (normal == 2) return from;
    const uint32_t bit = 1u << (2 * which + normal);
    if (!(job->transposed & bit)) transpose_halo(job, normal, from, job->exposed, to);
    job->transposed |= bit;
    return to;
}

// The cells that cast AO on faces of every direction.
NOOK_KERNEL const halo_plane *transposed_casters(nook_mesh_job *job, int normal) {
    return transpose_once(job, NOOK_SHARED_CASTERS, normal, job->casts_ao,
                          &mesh_scratch_of(job)->transposed.casts_ao[normal % 2]);
}

// Sets up the two passes along an axis, with the planes that they share for the shade in `needs`.
NOOK_KERNEL face_pass start_shading(nook_mesh_job *job, uint32_t needs, int normal, extent where) {
    face_pass pass = {.axis = {u_axis(normal), v_axis(normal), normal}};
    for (int i = 0; i < 3; i++) pass.shift[i] = 6 * job->layout.axis[pass.axis[i]];
    pass.swapped = job->layout.axis[pass.axis[0]] != (job->layout.axis[normal] + 1) % 3;
    if (needs & NOOK_NEED_SOFT_AO)
        pass.halo3 = transpose_halo3(normal, &job->cells.casts_soft_ao, where,
                                     &mesh_scratch_of(job)->transposed.casts_soft_ao);
    if (!(needs & NOOK_NEED_LIGHT)) return pass;

    light_scratch *light = light_scratch_of(job);
    for (int i = 0; i < 2 && has_thin_walls(job); i++)
        pass.walls[i] =
            transpose_once(job, NOOK_SHARED_WALLS + i, normal, &light->walls[pass.axis[i]],
                           &light->transposed[normal % 2].walls[i]);
    // Without a step in the light, only a thin wall can part two faces.
    if (!has_thin_walls(job) && job->light_varies)
        pass.closed = job->casts_ao == &job->cells.opaque
                          ? transposed_casters(job, normal)
                          : transpose_once(job, NOOK_SHARED_CLOSED, normal, &job->cells.opaque,
                                           &light->transposed[normal % 2].closed);
    return pass;
}

// Points a pass at one of its axis's two faces.
NOOK_KERNEL void start_face(nook_mesh_job *job, uint32_t needs, int face, face_pass *pass) {
    pass->face = face;
    if (!(needs & NOOK_NEED_LEVELS)) return;
    pass->casts_ao =
        job->casts_on[face] == job->casts_ao
            ? transposed_casters(job, face / 2)
            : transpose_once(job, NOOK_SHARED_CASTERS_ON + face % 2, face / 2, job->casts_on[face],
                             &job->traits->transposed_casts_ao[face % 4]);
}

// As start_shading(), for a layer's cubes, which also need the planes that merging reads.
NOOK_KERNEL face_pass start_axis(nook_mesh_job *job, nook_layer layer, int normal, extent where) {
    mesh_scratch *scratch = mesh_scratch_of(job);
    face_pass pass = start_shading(job, job->needs, normal, where);
    pass.merges = job->options.merge == NOOK_MERGE_ALL ||
                  (job->options.merge == NOOK_MERGE_SORTABLE && layer != NOOK_LAYER_TRANSLUCENT);
    if (!pass.merges) return pass;
    if (rules_of(job, &pass) & NOOK_RULE_EVEN_SOFT_AO) prepare_soft_masks(job, &pass, where);
    // An atlas can hold smooth light that is uneven, but not a step of flat light.
    const bool needs_steps = job->needs & NOOK_NEED_LIGHT && job->light_varies &&
                             (job->needs & NOOK_NEED_CORNERS || !(job->needs & NOOK_NEED_SMOOTH));
    for (int i = 0; i < 2; i++) {
        pass.differs[i] = transpose(job, normal, inner_rows_of(&job->cells.differs[pass.axis[i]]),
                                    where, &scratch->transposed.differs[i]);
        if (job->needs & NOOK_NEED_COLORS &&
            job->faces_sharing_textures >> (callers_face(&job->layout, 2 * normal)) & 3)
            pass.color_differs[i] =
                transpose(job, normal, rows_of(&job->color_scratch->differs[pass.axis[i]]), where,
                          &job->color_scratch->transposed[i]);
        if (needs_steps)
            pass.light_steps[i] = transpose_once(
                job, NOOK_SHARED_STEPS + i, normal, &light_scratch_of(job)->steps[pass.axis[i]],
                &light_scratch_of(job)->transposed[normal % 2].steps[i]);
    }
    return pass;
}

NOOK_KERNEL void grow_bounds(nook_mesh_job *job, int face, extent where) {
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t low = where.mask[axis], high = low << 1;
        job->reached[axis] |= axis != face / 2 ? low | high : face & 1 ? low : high;
    }
}

// Planes are transposed only where there are faces, so the rest of a pass's vectors is masked.
NOOK_KERNEL void mark_valid_cells(nook_mesh_job *job, const face_pass *pass, extent where) {
    const vec rows = vec_splat(where.mask[pass->axis[1]]);
    const vec inside = vec_splat(low_bits(job->layout.size[pass->axis[0]]));
    for (int v = pass->rows.begin; v < pass->rows.end; v += NOOK_LANES) {
        const vec has_faces = vec_field(vec_shr_each(rows, vec_count_from(v)), 0, 1);
        vec_store(mesh_scratch_of(job)->valid + v, vec_and(inside, vec_sub(vec_zero(), has_faces)));
    }
}

NOOK_KERNEL void mesh_axis(nook_mesh_job *job, nook_layer layer, int normal,
                           const face_places sides[2], bool some_ignore_ao) {
    const extent both = both_extents(sides[0].where, sides[1].where);
    if (!both.mask[0]) return;
    mesh_scratch *scratch = mesh_scratch_of(job);
    face_pass pass = start_axis(job, layer, normal, both);
    plane_rows ignores_ao = {NULL, 0};
    if (some_ignore_ao)
        ignores_ao =
            transpose(job, normal, inner_rows_of(&job->traits->cells[NOOK_TRAIT_IGNORES_AO]), both,
                      &scratch->transposed.ignores_ao);
    for (int side = 0; side < 2; side++) {
        const extent where = sides[side].where;
        if (!where.mask[0]) continue;
        start_face(job, job->needs, 2 * normal + side, &pass);
        pass.slices = where.mask[normal];
        pass.occupied = sides[side].slices;
        pass.rows = vector_span(where.mask[pass.axis[1]]);
        mark_valid_cells(job, &pass, where);
        if (!faces_follow_casters(job))
            pass.visible = transpose(job, normal, rows_of(&scratch->visible[pass.face]), where,
                                     &scratch->transposed.visible);
        const size_t first = job->mesh->quad_count;
        if (ignores_ao.first)
            run_with_and_without_ao(job, pass, ignores_ao);
        else
            run_pass(job, &pass);
        job->mesh->faces[layer][callers_face(&job->layout, pass.face)].count =
            (uint32_t)(job->mesh->quad_count - first);
        grow_bounds(job, pass.face, where);
    }
}

// Writes the shapes' quads, unless they do not fit. `normals` has our axis for each of the
// caller's.
NOOK_KERNEL void mesh_shapes(nook_mesh_job *job, const int normals[3]) {
    nook_mesh *mesh = job->mesh;
    const pick_list picks = pick_shapes(job);
    mesh->shape_count = picks.count;
    if (!picks.count || picks.count > job->pick_room ||
        picks.count > job->shapes.size / sizeof *mesh->shapes)
        return;
    close_picks(picks);
    const extent where = survey_picks(&job->layout, picks, mesh->shape_layers);
    const uint32_t faces = values_in(picks, NOOK_USE_FACE, 3);
    uint32_t next[NOOK_LAYER_COUNT];
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++)
        next[layer] = mesh->shape_layers[layer].first;

    // Shapes have their shade at their corners, even if the cubes' is left to a shader.
    uint32_t needs = job->needs | (job->options.lighting ? NOOK_NEED_LIGHT : 0);
    if (needs & NOOK_NEED_VOLUME) needs |= NOOK_NEED_LEVELS;
    for (int axis = 0; axis < 3; axis++) {
        job->reached[axis] |= where.mask[axis] | (uint64_t)where.mask[axis] << 1;
        if (!(faces >> 2 * axis & 3)) continue;
        face_pass pass = start_shading(job, needs, normals[axis], where);
        const halo_plane *cubes =
            job->options.ao == NOOK_AO_NONE ? NULL : transposed_casters(job, normals[axis]);
        for (int side = 0; side < 2; side++) {
            if (!(faces >> (2 * axis + side) & 1)) continue;
            start_face(job, needs, 2 * normals[axis] + side, &pass);
            emit_shapes(job, &pass, cubes, picks, next);
        }
    }
}

// Work that waits until `exposed` is known, and has something in it.
NOOK_KERNEL void prepare_for_faces(nook_mesh_job *job) {
    mesh_scratch *scratch = mesh_scratch_of(job);
    const bool shapes = job->present_traits & (NOOK_TRAIT(SHAPE) | NOOK_TRAIT(THICK)),
               lit = job->options.lighting;
    memset(scratch->batch.extra_height, 0, sizeof scratch->batch.extra_height);
    for (int i = 0; i < 3 && (lit || shapes); i++)
        find_near_rows(i == 1 || !job->present_traits ? job->cells.rows_with_faces
                                                      : job->cells.rows_with_end_faces[i / 2],
                       job->near_rows[i]);
    // A volume has whole planes.
    for (int z = 0; z < job->layout.size[2] + 2 && job->needs & NOOK_NEED_VOLUME; z++)
        job->near_rows[1][z] = (UINT64_C(4) << job->layout.size[1]) - 1;
    find_casters_by_face(job);
    if (lit && has_thin_walls(job))
        find_walls(job, true);
    else if (lit)
        find_walls(job, false);
    if (job->needs & NOOK_NEED_LIGHT || (lit && shapes)) find_light_steps(job);
    prepare_lookups(job);
    if (job->needs & NOOK_NEED_COLORS && job->options.merge != NOOK_MERGE_NONE)
        find_color_changes(job);
}

// The mesh phase: writes the quads, and sets the count of each face's range.
NOOK_TARGET static void mesh_job(nook_mesh_job *job) {
    job->light_varies = job->texture_too_big = false;
    job->transposed = 0;
    int normals[3]; // Quads come in the order of the caller's axes.
    for (int axis = 0; axis < 3; axis++) normals[job->layout.axis[axis]] = axis;

    face_places faces[NOOK_FACE_COUNT];
    extent found = find_faces(job, NOOK_LAYER_OPAQUE, faces);
    if (!job->present_traits) job->exposed = found; // With traits, classifying has set it.
    if (!job->exposed.mask[0]) return;
    prepare_for_faces(job);
    for (nook_layer layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        if (layer != NOOK_LAYER_OPAQUE) found = find_faces(job, layer, faces);
        if (!found.mask[0]) continue;
        const bool some_ignore_ao =
            job->options.ao != NOOK_AO_NONE && layer_has(job, layer, NOOK_TRAIT_IGNORES_AO, found);
        for (int i = 0; i < 3; i++)
            mesh_axis(job, layer, normals[i], faces + 2 * normals[i], some_ignore_ao);
    }
    if (has_trait(job->present_traits, NOOK_TRAIT_SHAPE)) mesh_shapes(job, normals);
    if (job->mesh->quad_count && job->needs & NOOK_NEED_VOLUME) write_volume(job);
}

#endif
