// Stage 4, emit: a batch of listed quads becomes vertices or records, a vector of quads at a time.
#ifndef NOOK_MESH_EMIT_H
#define NOOK_MESH_EMIT_H

#include "emit_atlas.h"
#include "textures.h"

// Where the fields of a vertex start. A record's low word is the same up to the occlusion.
enum { NOOK_VERTEX_FACE = 18, NOOK_VERTEX_OCCLUSION = 21, NOOK_VERTEX_TEXTURE = 23 };
enum {
    NOOK_RECORD_FLIPPED = 29,
    NOOK_RECORD_OPEN = 30,
    NOOK_RECORD_WIDTH = 16,
    NOOK_RECORD_HEIGHT = 22
};

// What is the same for all quads of a batch.
typedef struct {
    int shift[2]; // This and the next line are copied from the sheet, to stay in registers.
    bool swapped, negative;
    texture_source textures;
    uint32_t origin; // The face, the step to a cell's far side, and any flags.
} emit_plan;

// The side streams that are written.
typedef struct {
    bool light, soft_ao;
} streams;

// A vector of quads, with its corners in the caller's order: see nook_quad.
typedef struct {
    vec origin;       // Packed with the face, as in a vertex.
    vec size[2];      // Along our u and v.
    vec occlusion[4]; // Where a vertex has it.
    vec light[4], soft_ao[4];
    vec_condition flipped;
} shaded_quads;

NOOK_INLINE void swap_vectors(vec *a, vec *b) {
    const vec old_a = *a;
    *a = *b;
    *b = old_a;
}

NOOK_INLINE shaded_quads load_quads(const face_scratch *scratch, const emit_plan *plan,
                                    size_t first, streams with) {
    const vec listed = vec_load(scratch->batch.quads + first), one = vec_splat(1);
    shaded_quads quads;
    quads.origin = vec_add(vec_field(listed, 0, NOOK_QUAD_EXTRA_WIDTH), vec_splat(plan->origin));
    quads.size[0] = vec_add(vec_field(listed, NOOK_QUAD_EXTRA_WIDTH, 5), one);
    quads.size[1] = vec_add(vec_load(scratch->batch.extra_height + first), one);
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int ours = our_corner(plan->swapped, corner);
        quads.light[corner] =
            with.light ? vec_load(scratch->shades.light[ours] + first) : vec_zero();
        quads.soft_ao[corner] =
            with.soft_ao ? vec_load(scratch->shades.soft_ao[ours] + first) : vec_zero();
        quads.occlusion[corner] =
            with.soft_ao
                ? vec_shl(nearest_level(quads.soft_ao[corner]), NOOK_VERTEX_OCCLUSION)
                : vec_and(vec_shr(listed, NOOK_QUAD_OCCLUSION + 2 * ours - NOOK_VERTEX_OCCLUSION),
                          vec_splat(3u << NOOK_VERTEX_OCCLUSION));
    }
    quads.flipped = with.soft_ao ? is_flipped(quads.soft_ao, 8, with.light ? quads.light : NULL)
                                 : is_flipped(quads.occlusion, 2, with.light ? quads.light : NULL);
    return quads;
}

// Puts values from the order of corners into the order of vertices, as nook_quad_corner() does.
NOOK_INLINE void wind(const emit_plan *plan, vec_condition flipped, vec values[4]) {
    const bool negative = plan->negative;
    const vec ring[5] = {values[0], negative ? values[2] : values[1], values[3],
                         negative ? values[1] : values[2], values[0]};
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) values[i] = vec_select(flipped, ring[i + 1], ring[i]);
}

NOOK_INLINE void write_vertices(const emit_plan *plan, const shaded_quads *quads, vec textures,
                                void *to) {
    const vec origin = vec_or(quads->origin, vec_shl(textures, NOOK_VERTEX_TEXTURE));
    vec width = vec_shl(quads->size[0], plan->shift[0]);
    vec height = vec_shl(quads->size[1], plan->shift[1]);
    if (plan->swapped) swap_vectors(&width, &height);
    const vec across = vec_add(origin, width);
    vec vertices[4] = {origin, across, vec_add(origin, height), vec_add(across, height)};
    for (int i = 0; i < 4; i++) vertices[i] = vec_or(vertices[i], quads->occlusion[i]);
    wind(plan, quads->flipped, vertices);
    vec_interleave4(to, vertices[0], vertices[1], vertices[2], vertices[3]);
}

NOOK_INLINE void write_records(const emit_plan *plan, const shaded_quads *quads, vec textures,
                               void *to) {
    const vec *occlusion = quads->occlusion;
    const vec low = vec_or3(vec_or3(quads->origin, occlusion[0], vec_shl(occlusion[1], 2)),
                            vec_shl(occlusion[2], 4), vec_shl(occlusion[3], 6));
    const vec high = vec_or3(
        textures, vec_shl(quads->size[0], plan->swapped ? NOOK_RECORD_HEIGHT : NOOK_RECORD_WIDTH),
        vec_shl(quads->size[1], plan->swapped ? NOOK_RECORD_WIDTH : NOOK_RECORD_HEIGHT));
    const vec flipped = vec_or(low, vec_splat(1u << NOOK_RECORD_FLIPPED));
    vec_interleave2(to, vec_select(quads->flipped, flipped, low), high);
}

NOOK_INLINE void write_light(const emit_plan *plan, shaded_quads *quads, nook_format format,
                             void *to) {
    if (format == NOOK_FORMAT_VERTICES) wind(plan, quads->flipped, quads->light);
    const vec *light = quads->light;
    vec_interleave2(to, vec_or(join_light(light[0]), vec_shl(join_light(light[1]), 16)),
                    vec_or(join_light(light[2]), vec_shl(join_light(light[3]), 16)));
}

NOOK_INLINE void write_soft_ao(const emit_plan *plan, shaded_quads *quads, nook_format format,
                               void *to) {
    if (format == NOOK_FORMAT_VERTICES) wind(plan, quads->flipped, quads->soft_ao);
    vec_store(to, pack_bytes(quads->soft_ao));
}

// The last vector of quads goes through the stack, so that nothing after the mesh is written in the
// caller's buffers.
NOOK_INLINE void write_batch(nook_mesh_job *job, const emit_plan plan, size_t count,
                             nook_format format, streams with) {
    const size_t bytes = quad_bytes(format), done = job->mesh->quad_count;
    const size_t whole = count / NOOK_LANES * NOOK_LANES;
    char *const output = (char *)job->options.output.data + done * bytes;
    char *const light =
        with.light ? (char *)job->options.light_output.data + done * NOOK_QUAD_LIGHT_BYTES : NULL;
    vec last[4], last_light[2], texture_bits = vec_zero();
    const uint32_t *offsets = job->faces.batch.textures;
    vec next_textures = load_textures(&plan.textures, offsets); // Early, as they are slow to come.
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec textures = next_textures;
        if (i + NOOK_LANES < count)
            next_textures = load_textures(&plan.textures, offsets + i + NOOK_LANES);
        shaded_quads quads = load_quads(&job->faces, &plan, i, with);
        texture_bits = vec_or(texture_bits, textures);
        void *to = i < whole ? (void *)(output + i * bytes) : last;
        if (format == NOOK_FORMAT_RECORDS)
            write_records(&plan, &quads, textures, to);
        else
            write_vertices(&plan, &quads, textures, to);
        if (with.light)
            write_light(&plan, &quads, format,
                        i < whole ? (void *)(light + i * NOOK_QUAD_LIGHT_BYTES) : last_light);
        if (with.soft_ao) write_soft_ao(&plan, &quads, format, (uint32_t *)job->beside + done + i);
    }
    memcpy(output + whole * bytes, last, (count - whole) * bytes);
    if (with.light)
        memcpy(light + whole * NOOK_QUAD_LIGHT_BYTES, last_light,
               (count - whole) * NOOK_QUAD_LIGHT_BYTES);
    job->texture_too_big |= format == NOOK_FORMAT_VERTICES &&
                            vec_nonzero_lanes(vec_shr(texture_bits, 32 - NOOK_VERTEX_TEXTURE));
}

NOOK_KERNEL void write_quads(nook_mesh_job *job, const sheet *faces, size_t count) {
    const nook_mesh_options *options = &job->options;
    const uint32_t *quads = job->faces.batch.quads;
    const emit_plan plan = {{faces->shift[0], faces->shift[1]},
                            faces->swapped,
                            faces->face & 1,
                            find_textures(job, faces, quads, count, job->faces.batch.textures),
                            (uint32_t)callers_face(&job->layout, faces->face) << NOOK_VERTEX_FACE |
                                (uint32_t)(front_step(faces) > 0) << faces->shift[2] |
                                (uint32_t)(faces->ignores_ao && options->ao == NOOK_AO_SHADER)
                                    << NOOK_RECORD_OPEN};
    const streams with = {has_light_stream(options), has_soft_ao_stream(options->ao)}, none = {0};
    if (with.light) find_corner_light(job, faces, quads, count);
    if (with.soft_ao) find_corner_ao(job, faces, quads, count);
    if (with.soft_ao)
        write_batch(job, plan, count, options->format, (streams){with.light, true});
    else if (with.light)
        write_batch(job, plan, count, options->format, (streams){true, false});
    else if (options->format == NOOK_FORMAT_RECORDS)
        write_batch(job, plan, count, NOOK_FORMAT_RECORDS, none);
    else
        write_batch(job, plan, count, NOOK_FORMAT_VERTICES, none);
}

// Once a buffer is full, quads are only counted.
NOOK_KERNEL void emit(nook_mesh_job *job, const sheet *faces, size_t count) {
    nook_mesh *mesh = job->mesh;
    // Lanes after the last quad look things up too, so they get copies of a real one.
    vec_store(job->faces.batch.quads + count, vec_splat(job->faces.batch.quads[0]));
    mesh->output_size += count * quad_bytes(job->options.format);
    if (has_light_stream(&job->options)) mesh->light_output_size += count * NOOK_QUAD_LIGHT_BYTES;
    if (output_fits(job)) write_quads(job, faces, count);
    if (has_atlas(job->options.ao)) place_in_atlas(job, faces, count);
    mesh->quad_count += count;
}

#endif
