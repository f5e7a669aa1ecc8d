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
            const int ours = our_corner(faces, corner);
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

NOOK_KERNEL void place_in_atlas(nook_mesh_job *job, const sheet *faces, size_t count) {
    _Static_assert((int)NOOK_BATCH_ROOM <= NOOK_ATLAS_BATCH, "the packer takes a whole batch");
    face_scratch *scratch = &job->faces;
    const int across = faces->shift[faces->swapped], up = faces->shift[!faces->swapped];
    uint32_t *places = (uint32_t *)job->beside + job->mesh->quad_count,
             *list = scratch->shades.faces;
    for (size_t next = 0; next < count;) {
        size_t patches = 0, listed = 0;
        for (; next < count && listed + NOOK_MAX_PATCH_BLOCKS + NOOK_LANES <= NOOK_BATCH_ROOM;
             next++) {
            const uint32_t quad = scratch->batch.quads[next];
            const int along_u = (int)(quad >> NOOK_QUAD_EXTRA_WIDTH & 31) + 1;
            const int along_v = (int)scratch->batch.extra_height[next] + 1;
            const nook_patch patch = {(uint8_t)(faces->swapped ? along_v : along_u),
                                      (uint8_t)(faces->swapped ? along_u : along_v)};
            job->atlas->patches[patches++] = patch;
            if (along_u + along_v == 2) {
                list[listed++] = quad;
                continue;
            }
            for (int t = 0; t <= patch.height; t += 2)
                for (int s = 0; s <= patch.width; s += 2)
                    list[listed++] = quad + (uint32_t)((block_start(s, patch.width) << across) +
                                                       (block_start(t, patch.height) << up));
        }
        make_blocks(job, faces, listed);
        nook_atlas_place(job->atlas, patches, places + next - patches);
    }
}

#endif
