// Emit: shades the patch of each quad in a batch, and has it placed in the atlas.
//
// The faces of a quad agree on the corners that they share, so every second one in each direction
// is enough. They are listed and shaded like quads.
#ifndef NOOK_MESH_EMIT_ATLAS_H
#define NOOK_MESH_EMIT_ATLAS_H

#include "shade_corners.h"

NOOK_INLINE vec pack_bytes(const vec bytes[4]) {
    return vec_or(vec_or3(bytes[0], vec_shl(bytes[1], 8), vec_shl(bytes[2], 16)),
                  vec_shl(bytes[3], 24));
}

// Shades the listed faces, and turns each into a block of 2x2 texels.
NOOK_KERNEL void make_blocks(nook_mesh_job *job, const sheet *faces, size_t count) {
    face_scratch *scratch = &job->faces;
    const bool lit = job->options.lighting;
    vec_store(scratch->shades.faces + count, vec_splat(scratch->shades.faces[0]));
    find_corner_ao(job, faces, scratch->shades.faces, count);
    if (lit) find_corner_light(job, faces, scratch->shades.faces, count);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec texels[4];
        for (int corner = 0; corner < 4; corner++) {
            const int ours = our_corner(faces->swapped, corner);
            texels[corner] = vec_load(scratch->shades.soft_ao[ours] + i);
            if (lit)
                texels[corner] =
                    vec_or3(texels[corner], vec_splat(0xff000000),
                            vec_shl(join_light(vec_load(scratch->shades.light[ours] + i)), 8));
        }
        if (lit)
            vec_interleave4(job->atlas->blocks + 4 * i, texels[0], texels[1], texels[2], texels[3]);
        else
            vec_store(job->atlas->blocks + i, pack_bytes(texels));
    }
}

// Orders a batch so that quads with the same number of blocks each way come together, at least the
// small ones. The loops over their blocks are then predictable.
NOOK_KERNEL void order_by_shape(face_scratch *scratch, size_t count) {
    enum { NOOK_SHAPES = 9 };
    uint32_t *shapes = scratch->shades.windows;
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec extra[2] = {
            vec_field(vec_load(scratch->batch.quads + i), NOOK_QUAD_EXTRA_WIDTH, 5),
            vec_load(scratch->batch.extra_height + i)};
        vec blocks[2]; // Less one, and at most 2.
        for (int along = 0; along < 2; along++)
            blocks[along] = vec_select(vec_greater(extra[along], vec_splat(2)), vec_splat(2),
                                       vec_shr(vec_add(extra[along], vec_splat(1)), 1));
        const vec shape = vec_add(vec_mul(blocks[0], vec_splat(3)), blocks[1]);
        vec_store(shapes + i, vec_first_lanes(vec_add(shape, vec_splat(1)), (int)(count - i)));
    }
    bit_queue order = {scratch->batch.order, 0};
    for (uint32_t shape = 1; shape <= NOOK_SHAPES; shape++)
        for (size_t i = 0; i < count; i += NOOK_LANES)
            queue_rows(&order, (int)i,
                       vec_select(vec_equal(vec_load(shapes + i), vec_splat(shape)), vec_splat(1),
                                  vec_zero()));
}

NOOK_KERNEL void place_in_atlas(nook_mesh_job *job, const sheet *faces, size_t count) {
    _Static_assert((int)NOOK_BATCH_ROOM <= NOOK_ATLAS_BATCH, "the packer takes a whole batch");
    face_scratch *scratch = &job->faces;
    const bool swapped = faces->swapped;
    const uint32_t across = 1u << faces->shift[swapped], up = 1u << faces->shift[!swapped];
    uint32_t *list = scratch->shades.faces;
    order_by_shape(scratch, count);
    for (size_t next = 0; next < count;) {
        nook_patch *const patches = job->atlas->patches, *patch = patches;
        size_t listed = 0;
        for (; next < count && listed + NOOK_MAX_PATCH_BLOCKS + NOOK_MAX_LANES <= NOOK_BATCH_ROOM;
             next++) {
            const uint32_t number = scratch->batch.order[next], quad = scratch->batch.quads[number];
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
        make_blocks(job, faces, listed);
        nook_atlas_place(job->atlas, (size_t)(patch - patches),
                         (uint32_t *)job->beside + job->mesh->quad_count);
    }
}

#endif
