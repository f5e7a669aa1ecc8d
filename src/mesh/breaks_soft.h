// Shade: where a kernel's AO keeps faces apart.
#ifndef NOOK_MESH_BREAKS_SOFT_H
#define NOOK_MESH_BREAKS_SOFT_H

#include "breaks_ao.h"

// The cells of a deep plane's rows that have a set bit from `before` cells before them to `after`
// cells after them.
NOOK_INLINE vec any_nearby(wide_rows rows, int before, int after) {
    vec low = vec_zero(), high = vec_zero();
    NOOK_UNROLL
    for (int step = -before; step <= after; step++) {
        low = vec_or(low, vec_shr(rows.before, NOOK_MAX_HALO + step));
        high = vec_or(high, vec_shl(rows.after, NOOK_MAX_HALO - step));
    }
    return vec_blend(vec_splat(0xffff), low, high);
}

NOOK_INLINE wide_rows load_deep(const deep_plane *from, int slice, int v) {
    const uint32_t *words = from->words + deep_row(slice, v);
    return (wide_rows){vec_load(words), vec_load(words + NOOK_DEEP_AFTER)};
}

// Marks the cells that have, within `halo` cells in their slice, a step along u or v.
NOOK_INLINE void find_deep_steps(const deep_plane *cells, uint64_t slices, nook_span rows, int halo,
                                 deep_steps *to) {
    for (; slices; slices &= slices - 1)
        for (int v = rows.begin, slice = lowest_bit(slices) - NOOK_MAX_HALO; v < rows.end;
             v += NOOK_LANES) {
            wide_rows along_u = {vec_zero(), vec_zero()}, along_v = along_u;
            wide_rows before = load_deep(cells, slice, v - halo);
            NOOK_UNROLL
            for (int dv = -halo; dv <= halo; dv++) {
                const wide_rows here = load_deep(cells, slice, v + dv);
                const wide_rows next = {vec_shr(here.before, 1), vec_shr(here.after, 1)};
                along_u = wide_or(along_u, wide_xor(here, next));
                along_v = wide_or(along_v, wide_xor(here, before));
                before = here;
            }
            vec_store(to->nearby[0][slice + NOOK_MAX_HALO] + v,
                      any_nearby(along_u, halo, halo - 1));
            vec_store(to->nearby[1][slice + NOOK_MAX_HALO] + v, any_nearby(along_v, halo, halo));
        }
}

// Gets `deep_steps` ready for the faces in `where`, which look along `normal` in either direction.
NOOK_KERNEL void prepare_soft_breaks(nook_mesh_job *job, const sheet *faces, extent where) {
    const int halo = halo_of(job->options.ao);
    uint64_t slices = 0;
    for (int n = -halo; n <= halo; n++)
        slices |= (uint64_t)where.mask[faces->axis[2]] << (NOOK_MAX_HALO + n);
    const nook_span rows = vector_span(where.mask[faces->axis[1]]);
    if (halo == 2)
        find_deep_steps(faces->deep, slices, rows, 2, &job->faces.turned.deep_steps);
    else
        find_deep_steps(faces->deep, slices, rows, 3, &job->faces.turned.deep_steps);
}

// Soft AO is even along an axis if no cell that it depends on differs from the next along it.
NOOK_INLINE void add_soft_ao_breaks(const nook_mesh_job *job, const sheet *faces, int slice, int v,
                                    shade_breaks *breaks) {
    const int step = front_step(faces), halo = halo_of(job->options.ao);
    NOOK_UNROLL
    for (int along = 0; along < 2; along++) {
        const uint32_t(*nearby)[32] =
            job->faces.turned.deep_steps.nearby[along] + (slice + NOOK_MAX_HALO);
        breaks->uneven[along] = vec_or3(vec_load(nearby[step] + v), vec_load(nearby[2 * step] + v),
                                        vec_load(nearby[halo * step] + v));
    }
}

// A cell that casts AO is seen only from its own face, so that face shares no corner with another.
NOOK_INLINE void add_soft_ao_seams(const sheet *faces, int slice, int v, shade_breaks *breaks) {
    const wide_rows front = load_deep(faces->deep, slice + front_step(faces), v);
    const wide_rows below = load_deep(faces->deep, slice + front_step(faces), v - 1);
    breaks->seam[0] = any_nearby(front, 1, 0);
    breaks->seam[1] = any_nearby(wide_or(front, below), 0, 0);
}

#endif
