// Stage 4, emit: a batch of listed quads becomes vertices or records, a vector of quads at a time.
#ifndef NOOK_MESH_EMIT_H
#define NOOK_MESH_EMIT_H

#include "corners.h"
#include "stage.h"
#include "textures.h"

// Where the fields of a vertex start. A record's low word is the same up to the occlusion.
enum { NOOK_VERTEX_FACE = 18, NOOK_VERTEX_OCCLUSION = 21, NOOK_VERTEX_TEXTURE = 23 };
enum { NOOK_RECORD_FLIPPED = 29, NOOK_RECORD_WIDTH = 16, NOOK_RECORD_HEIGHT = 22 };

// Fills `batch.light` with each quad's window of light bytes, and `batch.windows` with the place of
// its walls. A window lies whole in a wide plane's first word if u < 16, and else in its second.
NOOK_KERNEL void look_up_light(nook_mesh_job *job, const sheet *faces, size_t count) {
    static const int32_t stride[3] = {1, NOOK_STAGED_PITCH, NOOK_STAGED_PITCH * NOOK_STAGED_PITCH};
    const uint32_t *quads = job->faces.batch.quads;
    const vec first_row = vec_splat((uint32_t)halo_row(front_step(faces), -1));
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec listed = vec_load(quads + i);
        const vec word = vec_mul(vec_field(listed, faces->shift[0] + 4, 1), vec_splat(NOOK_AFTER));
        const vec slice =
            vec_mul(vec_field(listed, faces->shift[2], 5), vec_splat(NOOK_HALO_PITCH));
        vec_store(job->faces.batch.windows + i,
                  vec_add(vec_add(word, first_row),
                          vec_add(slice, vec_field(listed, faces->shift[1], 5))));
    }

    const ptrdiff_t step_u = stride[faces->axis[0]], step_v = stride[faces->axis[1]];
    const uint8_t *first = job->faces.light + staged_cell(0, 0, 0) - step_u - step_v +
                           front_step(faces) * stride[faces->axis[2]];
    uint32_t(*rows)[NOOK_BATCH_ROOM] = job->faces.batch.light;
    find_offsets(&job->layout, quads, count, stride, rows[0]);
    for (size_t i = 0; i < count; i++) {
        const uint8_t *cell = first + rows[0][i];
        NOOK_UNROLL
        for (int v = 0; v < 3; v++, cell += step_v) {
            if (step_u == 1)
                memcpy(&rows[v][i], cell, sizeof rows[v][i]);
            else
                rows[v][i] = (uint32_t)(cell[0] | cell[step_u] << 8 | cell[2 * step_u] << 16);
        }
    }
}

NOOK_INLINE void load_window(const wide_plane *from, const uint32_t *windows, vec u, vec rows[3]) {
    const vec shift = vec_sub(u, vec_and(vec_shr(u, 3), vec_splat(2)));
    vec words[4];
    vec_gather4(from->words, windows, words);
    for (int i = 0; i < 3; i++) rows[i] = vec_shr_each(words[i], shift);
}

// A vector of quads, with its corners in the caller's order: see nook_quad.
typedef struct {
    vec origin;       // Packed with the face, as in a vertex.
    vec size[2];      // Along our u and v.
    vec occlusion[4]; // Where a vertex has it.
    vec light[4];     // As nook_vertex_light.
    vec_condition flipped;
} shaded_quads;

// What is the same for all quads of a sheet.
typedef struct {
    sheet faces;
    texture_source textures;
    uint32_t origin; // The face, and the step to a cell's far side.
    bool swapped;    // Our u is the caller's height.
    bool smooth;     // Light can differ between corners.
} emit_plan;

NOOK_KERNEL emit_plan plan_emit(const nook_mesh_job *job, const sheet *faces) {
    const int *axis = job->layout.axis;
    emit_plan plan = {.faces = *faces};
    plan.origin = (uint32_t)callers_face(&job->layout, faces->face) << NOOK_VERTEX_FACE |
                  (uint32_t)(front_step(faces) > 0) << faces->shift[2];
    plan.swapped = axis[faces->axis[0]] != (axis[faces->axis[2]] + 1) % 3;
    plan.smooth = job->options.lighting == NOOK_LIGHTING_SMOOTH && job->light_varies;
    return plan;
}

NOOK_INLINE void find_light(const face_scratch *scratch, const emit_plan *plan, size_t first, vec u,
                            vec light[4]) {
    vec bytes[3], walls_u[3], walls_v[3];
    for (int v = 0; v < 3; v++) bytes[v] = vec_load(scratch->batch.light[v] + first);
    if (!plan->smooth) {
        for (int corner = 0; corner < 4; corner++)
            light[corner] = scale_light(split_light(bytes[1], 1));
        return;
    }
    load_window(plan->faces.walls[0], scratch->batch.windows + first, u, walls_u);
    load_window(plan->faces.walls[1], scratch->batch.windows + first, u, walls_v);
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++)
        light[corner] = corner_light(bytes, walls_u, walls_v, corner);
}

NOOK_INLINE void swap_vectors(vec *a, vec *b) {
    const vec old_a = *a;
    *a = *b;
    *b = old_a;
}

NOOK_INLINE shaded_quads shade_quads(const face_scratch *scratch, const emit_plan *plan,
                                     size_t first, bool lit) {
    const vec listed = vec_load(scratch->batch.quads + first), one = vec_splat(1);
    shaded_quads quads;
    quads.origin = vec_add(vec_field(listed, 0, NOOK_QUAD_EXTRA_WIDTH), vec_splat(plan->origin));
    quads.size[0] = vec_add(vec_field(listed, NOOK_QUAD_EXTRA_WIDTH, 5), one);
    quads.size[1] = vec_add(vec_load(scratch->batch.extra_height + first), one);
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++)
        quads.occlusion[corner] =
            vec_and(vec_shr(listed, NOOK_QUAD_OCCLUSION + 2 * corner - NOOK_VERTEX_OCCLUSION),
                    vec_splat(3u << NOOK_VERTEX_OCCLUSION));
    if (lit)
        find_light(scratch, plan, first, vec_field(listed, plan->faces.shift[0], 5), quads.light);
    quads.flipped = is_flipped(quads.occlusion, lit ? quads.light : NULL);
    for (int corner = 0; corner < 4 && lit; corner++)
        quads.light[corner] =
            vec_field(vec_or(quads.light[corner], vec_shr(quads.light[corner], 8)), 0, 16);
    if (plan->swapped) {
        swap_vectors(&quads.occlusion[1], &quads.occlusion[2]);
        if (lit) swap_vectors(&quads.light[1], &quads.light[2]);
    }
    return quads;
}

// Puts values from the order of corners into the order of vertices, as nook_quad_corner() does.
NOOK_INLINE void wind(const emit_plan *plan, vec_condition flipped, vec values[4]) {
    const bool negative = plan->faces.face & 1;
    const vec ring[5] = {values[0], negative ? values[2] : values[1], values[3],
                         negative ? values[1] : values[2], values[0]};
    NOOK_UNROLL
    for (int i = 0; i < 4; i++) values[i] = vec_select(flipped, ring[i + 1], ring[i]);
}

NOOK_INLINE void write_vertices(const emit_plan *plan, const shaded_quads *quads, vec textures,
                                void *to) {
    const vec origin = vec_or(quads->origin, vec_shl(textures, NOOK_VERTEX_TEXTURE));
    vec width = vec_shl(quads->size[0], plan->faces.shift[0]);
    vec height = vec_shl(quads->size[1], plan->faces.shift[1]);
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

// The last vector of quads goes through the stack, so that nothing after the mesh is written.
NOOK_INLINE void write_batch(nook_mesh_job *job, const emit_plan plan, size_t count,
                             nook_format format, bool lit) {
    const size_t bytes = quad_bytes(format), done = job->mesh->quad_count;
    char *const output = (char *)job->options.output.data + done * bytes;
    char *const light =
        lit ? (char *)job->options.light_output.data + done * NOOK_QUAD_LIGHT_BYTES : NULL;
    const size_t whole = count / NOOK_LANES * NOOK_LANES;
    vec last[4], last_light[2], texture_bits = vec_zero();
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        shaded_quads quads = shade_quads(&job->faces, &plan, i, lit);
        const vec textures = load_textures(&plan.textures, job->faces.batch.textures + i);
        texture_bits = vec_or(texture_bits, textures);
        void *to = i < whole ? (void *)(output + i * bytes) : last;
        if (format == NOOK_FORMAT_RECORDS)
            write_records(&plan, &quads, textures, to);
        else
            write_vertices(&plan, &quads, textures, to);
        if (!lit) continue;
        if (format == NOOK_FORMAT_VERTICES) wind(&plan, quads.flipped, quads.light);
        vec_interleave2(i < whole ? (void *)(light + i * NOOK_QUAD_LIGHT_BYTES) : last_light,
                        vec_or(quads.light[0], vec_shl(quads.light[1], 16)),
                        vec_or(quads.light[2], vec_shl(quads.light[3], 16)));
    }
    memcpy(output + whole * bytes, last, (count - whole) * bytes);
    if (lit)
        memcpy(light + whole * NOOK_QUAD_LIGHT_BYTES, last_light,
               (count - whole) * NOOK_QUAD_LIGHT_BYTES);
    job->texture_too_big |= format == NOOK_FORMAT_VERTICES &&
                            vec_nonzero_lanes(vec_shr(texture_bits, 32 - NOOK_VERTEX_TEXTURE));
}

NOOK_KERNEL void write_quads(nook_mesh_job *job, const sheet *faces, size_t count) {
    uint32_t *quads = job->faces.batch.quads;
    // Lanes after the last quad look things up too, so they get copies of a real one.
    vec_store(quads + count, vec_splat(quads[0]));
    emit_plan plan = plan_emit(job, faces);
    plan.textures = find_textures(job, faces, quads, count, job->faces.batch.textures);
    const bool records = job->options.format == NOOK_FORMAT_RECORDS;
    if (job->options.lighting) {
        look_up_light(job, faces, count);
        write_batch(job, plan, count, job->options.format, true);
    } else if (records) {
        write_batch(job, plan, count, NOOK_FORMAT_RECORDS, false);
    } else {
        write_batch(job, plan, count, NOOK_FORMAT_VERTICES, false);
    }
}

// Once a buffer is full, quads are only counted.
NOOK_KERNEL void emit(nook_mesh_job *job, const sheet *faces, size_t count) {
    nook_mesh *mesh = job->mesh;
    mesh->output_size += count * quad_bytes(job->options.format);
    if (job->options.lighting) mesh->light_output_size += count * NOOK_QUAD_LIGHT_BYTES;
    if (output_fits(job)) write_quads(job, faces, count);
    mesh->quad_count += count;
}

#endif
