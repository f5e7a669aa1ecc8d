// Emit: a batch of listed quads becomes the mesh's streams, a vector of quads at a time. The atlas
// and the volume, which hold the shade in some AO modes, are written here too.
#ifndef NOOK_MESH_EMIT_H
#define NOOK_MESH_EMIT_H

#include "color.h"
#include "shade.h"

// Where the fields of a vertex start. A record's low word is the same up to the occlusion.
enum { NOOK_VERTEX_FACE = 18, NOOK_VERTEX_OCCLUSION = 21, NOOK_VERTEX_TEXTURE = 23 };
enum {
    NOOK_RECORD_FLIPPED = 29,
    NOOK_RECORD_OPEN = 30,
    NOOK_RECORD_WIDTH = 16,
    NOOK_RECORD_HEIGHT = 22,
    NOOK_RECORD_EMISSION = 28
};

// What is the same for all quads of a batch. Some is copied from the pass, to stay in registers.
typedef struct {
    int shift[2];
    bool swapped, negative;
    id_lookup textures;
    uint32_t origin; // The face, the step to a cell's far side, and any flags.
    const mesh_scratch *scratch;
    const light_scratch *light;
    const uint32_t *emission; // For each quad, if records must have it.
} emit_plan;

static inline bool has_stream(uint32_t needs, int stream) {
    return has_all(needs, stream_kinds[stream].needs);
}

// A vector of quads, with its corners in the caller's order: see nook_quad.
typedef struct {
    vec origin;       // Packed with the face, as in a vertex.
    vec size[2];      // Along our u and v.
    vec occlusion[4]; // Where a vertex has it.
    vec light[4], lamps[4], soft_ao[4];
    vec_condition flipped;
} shaded_quads;

NOOK_INLINE void swap_vectors(vec *a, vec *b) {
    const vec old_a = *a;
    *a = *b;
    *b = old_a;
}

NOOK_INLINE shaded_quads load_quads(const emit_plan *plan, size_t first, uint32_t needs) {
    const mesh_scratch *scratch = plan->scratch;
    const bool lit = has_stream(needs, NOOK_STREAM_LIGHT),
               soft = has_stream(needs, NOOK_STREAM_SOFT_AO);
    const vec listed = vec_load(scratch->batch.quads + first), one = vec_splat(1);
    shaded_quads quads;
    quads.origin = vec_add(vec_field(listed, 0, NOOK_QUAD_EXTRA_WIDTH), vec_splat(plan->origin));
    quads.size[0] = vec_add(vec_field(listed, NOOK_QUAD_EXTRA_WIDTH, 5), one);
    quads.size[1] = vec_add(vec_load(scratch->batch.extra_height + first), one);
    NOOK_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        const int ours = our_corner(plan->swapped, corner);
        quads.light[corner] = lit ? vec_load(plan->light->corners[0][ours] + first) : vec_zero();
        quads.lamps[corner] = vec_zero();
        if (has_stream(needs, NOOK_STREAM_LAMPS)) {
            const vec green_blue = vec_load(plan->light->corners[1][ours] + first);
            quads.lamps[corner] = as_lamp_light(quads.light[corner], green_blue);
            quads.light[corner] = as_white(quads.light[corner], green_blue);
        }
        quads.soft_ao[corner] = soft ? vec_load(scratch->shades.ao[ours] + first) : vec_zero();
        quads.occlusion[corner] =
            soft ? vec_shl(nearest_level(quads.soft_ao[corner]), NOOK_VERTEX_OCCLUSION)
                 : vec_and(vec_shr(listed, NOOK_QUAD_OCCLUSION + 2 * ours - NOOK_VERTEX_OCCLUSION),
                           vec_splat(3u << NOOK_VERTEX_OCCLUSION));
    }
    quads.flipped = soft ? is_flipped(quads.soft_ao, 8, lit ? quads.light : NULL)
                         : is_flipped(quads.occlusion, 2, lit ? quads.light : NULL);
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

NOOK_INLINE void write_light(const emit_plan *plan, shaded_quads *quads, uint32_t needs, void *to) {
    if (needs & NOOK_NEED_VERTICES) wind(plan, quads->flipped, quads->light);
    const vec *light = quads->light;
    vec_interleave2(to, vec_or(join_light(light[0]), vec_shl(join_light(light[1]), 16)),
                    vec_or(join_light(light[2]), vec_shl(join_light(light[3]), 16)));
}

NOOK_INLINE void write_lamps(const emit_plan *plan, shaded_quads *quads, uint32_t needs, void *to) {
    if (needs & NOOK_NEED_VERTICES) wind(plan, quads->flipped, quads->lamps);
    vec_interleave4(to, quads->lamps[0], quads->lamps[1], quads->lamps[2], quads->lamps[3]);
}

NOOK_INLINE void write_soft_ao(const emit_plan *plan, shaded_quads *quads, uint32_t needs,
                               void *to) {
    if (needs & NOOK_NEED_VERTICES) wind(plan, quads->flipped, quads->soft_ao);
    vec_store(to, pack_bytes(quads->soft_ao));
}

// `needs` selects the same streams as the job's, and is a constant on a fast path. Each writer
// stores a whole vector of quads.
NOOK_INLINE void write_batch(nook_mesh_job *job, const emit_plan plan, size_t count,
                             uint32_t needs) {
    const size_t whole = count / NOOK_LANES * NOOK_LANES;
    // A last vector that is not full goes through the stack, so that nothing is written after the
    // mesh.
    vec last[NOOK_STREAM_COUNT][4], texture_bits = vec_zero();
    char *first[NOOK_STREAM_COUNT];
    NOOK_UNROLL
    for (int s = 0; s < NOOK_STREAM_COUNT; s++)
        first[s] = has_stream(needs, s)
                       ? job->streams[s] + job->mesh->quad_count * stream_kinds[s].quad_bytes
                       : NULL;

    vec next_textures = load_values(&plan.textures, 0); // Early, as they are slow to come.
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec textures = next_textures;
        if (i + NOOK_LANES < count) next_textures = load_values(&plan.textures, i + NOOK_LANES);
        texture_bits = vec_or(texture_bits, textures);
        shaded_quads quads = load_quads(&plan, i, needs);
        NOOK_UNROLL
        for (int s = 0; s < NOOK_STREAM_COUNT; s++) {
            if (!has_stream(needs, s)) continue;
            void *to = i < whole ? (void *)(first[s] + i * stream_kinds[s].quad_bytes) : last[s];
            switch ((nook_stream)s) {
            case NOOK_STREAM_VERTICES: write_vertices(&plan, &quads, textures, to); break;
            case NOOK_STREAM_RECORDS:
                write_records(&plan, &quads,
                              plan.emission ? vec_or(textures, vec_shl(vec_load(plan.emission + i),
                                                                       NOOK_RECORD_EMISSION))
                                            : textures,
                              to);
                break;
            case NOOK_STREAM_LIGHT: write_light(&plan, &quads, needs, to); break;
            case NOOK_STREAM_SOFT_AO: write_soft_ao(&plan, &quads, needs, to); break;
            case NOOK_STREAM_LAMPS: write_lamps(&plan, &quads, needs, to); break;
            // With no default, the compiler names a stream that is missing.
            case NOOK_STREAM_ATLAS_PLACES:
            case NOOK_STREAM_COLORS:
            case NOOK_STREAM_COUNT: assert(false);
            }
        }
    }
    NOOK_UNROLL
    for (int s = 0; s < NOOK_STREAM_COUNT; s++)
        if (has_stream(needs, s))
            memcpy(first[s] + whole * stream_kinds[s].quad_bytes, last[s],
                   (count - whole) * stream_kinds[s].quad_bytes);
    job->texture_too_big |= needs & NOOK_NEED_VERTICES &&
                            vec_nonzero_lanes(vec_shr(texture_bits, 32 - NOOK_VERTEX_TEXTURE));
}

// Whether `needs` ask for the same streams as the constant `wanted`.
NOOK_INLINE bool same_streams(uint32_t needs, uint32_t wanted) {
    bool same = true;
    NOOK_UNROLL
    for (int s = 0; s < NOOK_STREAM_COUNT; s++)
        same &= has_stream(needs, s) == has_stream(wanted, s);
    return same;
}

NOOK_KERNEL void write_quads(nook_mesh_job *job, const face_pass *pass, size_t count) {
    // The packer writes the places, and colours need no vectors.
    const uint32_t needs = job->needs & ~(uint32_t)(NOOK_NEED_ATLAS | NOOK_NEED_COLORS);
    const uint32_t *quads = mesh_scratch_of(job)->batch.quads;
    const nook_block_table *table = job->options.blocks;
    const int face = callers_face(&job->layout, pass->face);
    const emit_plan plan = {
        {pass->shift[0], pass->shift[1]},
        pass->swapped,
        pass->face & 1,
        find_values(job, table ? table->textures[face] : NULL, quads, count,
                    &mesh_scratch_of(job)->batch.textures),
        (uint32_t)face << NOOK_VERTEX_FACE | (uint32_t)(front_step(pass) > 0) << pass->shift[2] |
            (uint32_t)(pass->ignores_ao && needs & NOOK_NEED_VOLUME) << NOOK_RECORD_OPEN,
        mesh_scratch_of(job),
        job->light_scratch,
        needs & NOOK_NEED_VOLUME && job->options.lighting ? find_emission(job, pass, quads, count)
                                                          : NULL};
    if (job->needs & NOOK_NEED_COLORS)
        copy_colors(job, quads, count,
                    (uint32_t *)job->streams[NOOK_STREAM_COLORS] + job->mesh->quad_count);
    if (has_stream(needs, NOOK_STREAM_LIGHT)) find_cube_light(job, pass, quads, count);
    if (has_stream(needs, NOOK_STREAM_SOFT_AO))
        find_corner_ao(job, pass, quads, count, mesh_scratch_of(job)->shades.ao);
    // The usual sets of streams get code of their own. Any other takes the general form.
    const uint32_t lit_records = NOOK_NEED_RECORDS | stream_kinds[NOOK_STREAM_LIGHT].needs;
    if (same_streams(needs, NOOK_NEED_VERTICES))
        write_batch(job, plan, count, NOOK_NEED_VERTICES);
    else if (same_streams(needs, NOOK_NEED_RECORDS))
        write_batch(job, plan, count, NOOK_NEED_RECORDS);
    else if (same_streams(needs, lit_records))
        write_batch(job, plan, count, lit_records);
    else if (same_streams(needs, lit_records | NOOK_NEED_LAMPS))
        write_batch(job, plan, count, lit_records | NOOK_NEED_LAMPS);
    else
        write_batch(job, plan, count, needs);
}

// The atlas. The faces of a quad agree on the corners that they share, so every second one in each
// direction is enough. They are listed and shaded like quads.

// Shades the listed faces, and turns each into a block of 2x2 texels.
NOOK_KERNEL void make_blocks(nook_mesh_job *job, const face_pass *pass, size_t count) {
    mesh_scratch *scratch = mesh_scratch_of(job);
    const bool lit = job->options.lighting;
    vec_store(scratch->patches.faces + count, vec_splat(scratch->patches.faces[0]));
    find_corner_ao(job, pass, scratch->patches.faces, count, scratch->shades.ao);
    if (lit) find_cube_light(job, pass, scratch->patches.faces, count);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec texels[4];
        for (int corner = 0; corner < 4; corner++) {
            const int ours = our_corner(pass->swapped, corner);
            texels[corner] = vec_load(scratch->shades.ao[ours] + i);
            if (lit)
                texels[corner] = vec_or3(
                    texels[corner], vec_splat(0xff000000),
                    vec_shl(join_light(vec_load(light_scratch_of(job)->corners[0][ours] + i)), 8));
        }
        if (lit)
            vec_interleave4(job->atlas->blocks + 4 * i, texels[0], texels[1], texels[2], texels[3]);
        else
            vec_store(job->atlas->blocks + i, pack_bytes(texels));
    }
}

// Orders a batch so that quads with the same number of blocks each way come together, at least the
// small ones. The loops over their blocks are then predictable.
NOOK_KERNEL void order_by_size(mesh_scratch *scratch, size_t count) {
    enum { NOOK_SIZES = 9 };
    uint32_t *sizes = scratch->patches.sizes;
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec extra[2] = {
            vec_field(vec_load(scratch->batch.quads + i), NOOK_QUAD_EXTRA_WIDTH, 5),
            vec_load(scratch->batch.extra_height + i)};
        vec blocks[2]; // Less one, and at most 2.
        for (int along = 0; along < 2; along++)
            blocks[along] = vec_select(vec_greater(extra[along], vec_splat(2)), vec_splat(2),
                                       vec_shr(vec_add(extra[along], vec_splat(1)), 1));
        const vec size = vec_add(vec_mul(blocks[0], vec_splat(3)), blocks[1]);
        vec_store(sizes + i, vec_first_lanes(vec_add(size, vec_splat(1)), (int)(count - i)));
    }
    bit_queue order = {scratch->patches.order, 0};
    for (uint32_t size = 1; size <= NOOK_SIZES; size++)
        for (size_t i = 0; i < count; i += NOOK_LANES)
            queue_rows(&order, (int)i,
                       vec_select(vec_equal(vec_load(sizes + i), vec_splat(size)), vec_splat(1),
                                  vec_zero()));
}

NOOK_KERNEL void place_in_atlas(nook_mesh_job *job, const face_pass *pass, size_t count) {
    _Static_assert((int)NOOK_BATCH_ROOM <= NOOK_ATLAS_BATCH, "the packer takes a whole batch");
    mesh_scratch *scratch = mesh_scratch_of(job);
    const bool swapped = pass->swapped;
    const uint32_t across = 1u << pass->shift[swapped], up = 1u << pass->shift[!swapped];
    uint32_t *list = scratch->patches.faces;
    order_by_size(scratch, count);
    for (size_t next = 0; next < count;) {
        nook_patch *const patches = job->atlas->patches, *patch = patches;
        size_t listed = 0;
        for (; next < count && listed + NOOK_MAX_PATCH_BLOCKS + NOOK_MAX_LANES <= NOOK_BATCH_ROOM;
             next++) {
            const uint32_t number = scratch->patches.order[next],
                           quad = scratch->batch.quads[number];
            const int along_u = (int)(quad >> NOOK_QUAD_EXTRA_WIDTH & 31) + 1;
            const int along_v = (int)scratch->batch.extra_height[number] + 1;
            const int width = swapped ? along_v : along_u, height = swapped ? along_u : along_v;
            *patch++ = (nook_patch){(uint16_t)number, (uint8_t)width, (uint8_t)height};
            if (width + height == 2) {
                list[listed++] = quad;
                continue;
            }
            for (int t = 0; t <= height; t += 2) {
                const uint32_t row = quad + up * (uint32_t)block_start(t, height);
                for (int block = 0; block < width / 2; block += NOOK_LANES)
                    vec_store(list + listed + block,
                              vec_add(vec_mul(vec_count_from(block), vec_splat(2 * across)),
                                      vec_splat(row)));
                listed += (size_t)width / 2;
                list[listed++] = row + across * (uint32_t)(width - 1);
            }
        }
        make_blocks(job, pass, listed);
        nook_atlas_place(job->atlas, (size_t)(patch - patches),
                         (uint32_t *)job->streams[NOOK_STREAM_ATLAS_PLACES] +
                             job->mesh->quad_count);
    }
}

// Emits the batch. Once a caller's buffer is full, quads are only counted.
NOOK_KERNEL void emit(nook_mesh_job *job, const face_pass *pass, size_t count) {
    uint32_t *quads = mesh_scratch_of(job)->batch.quads;
    assert(count > 0 && count + NOOK_LANES <= NOOK_BATCH_ROOM);
    // Lanes after the last quad look things up too, so they get copies of a real one.
    vec_store(quads + count, vec_splat(quads[0]));
    if (job->mesh->quad_count + count <= job->quad_room) write_quads(job, pass, count);
    if (job->needs & NOOK_NEED_ATLAS) place_in_atlas(job, pass, count);
    job->mesh->quad_count += count;
}

// The volume, as nook_volume describes it.

// Copies a plane's rows within `cells`, and zeros for the rest. Returns the word after it.
NOOK_KERNEL uint32_t *write_plane(const halo_plane *from, const int cells[3], uint32_t *to) {
    const uint64_t line = (UINT64_C(1) << cells[0]) - 1;
    for (int z = 0; z < 34; z++, to += 2 * 34)
        for (int y = 0; y < 34; y += NOOK_LANES) {
            const halo_rows rows = load_halo(from, padded_row(z - 1, y - 1));
            const int count = z < cells[2] ? cells[1] - y : 0;
            vec_interleave2(
                to + 2 * y, vec_first_lanes(vec_and(rows.before, vec_splat((uint32_t)line)), count),
                vec_first_lanes(vec_and(rows.after, vec_splat((uint32_t)(line >> 2))), count));
        }
    return to;
}

NOOK_KERNEL uint32_t *write_light_bytes(nook_mesh_job *job, const int cells[3], uint32_t *to) {
    const size_t bytes = (size_t)34 * 34 * 34;
    if (cells[0] + cells[1] + cells[2] < 3 * 34) memset(to, 0, bytes);
    stage_light(job, NULL, (uint8_t *)to);
    return to + bytes / sizeof *to;
}

NOOK_KERNEL void write_volume(nook_mesh_job *job) {
    const int *axis = job->layout.axis, *size = job->layout.size;
    const int cells[3] = {size[0] + 2, size[1] + 2, size[2] + 2};
    const nook_lighting lighting = job->options.lighting;
    uint32_t *const words = job->volume;
    words[0] = (uint32_t)(axis[0] | axis[1] << 2 | axis[2] << 4 | (int)lighting << 6);
    words[1] = words[2] = words[3] = 0;
    uint32_t *next = write_plane(job->casts_ao, cells, words + 4);
    if (has_trait(job->present_traits, NOOK_TRAIT_THICK)) {
        words[3] = (uint32_t)(next - words);
        for (int face = 0; face < NOOK_FACE_COUNT; face++)
            next = write_plane(job->casts_on[face], cells, next);
    }
    if (lighting == NOOK_LIGHTING_SMOOTH &&
        (job->casts_ao != &job->cells.opaque || has_thin_walls(job) || words[3])) {
        words[1] = (uint32_t)(next - words);
        for (int along = 0; along < 3; along++) {
            int gaps[3] = {cells[0], cells[1], cells[2]};
            gaps[along]--;
            next = write_plane(&light_scratch_of(job)->walls[along], gaps, next);
        }
    }
    if (lighting) {
        words[2] = (uint32_t)(next - words);
        next = write_light_bytes(job, cells, next);
    }
    while ((next - words) % NOOK_VOLUME_WIDTH) *next++ = 0;
    job->mesh->volume = (nook_volume){words, (int)((next - words) / NOOK_VOLUME_WIDTH)};
}

#endif
