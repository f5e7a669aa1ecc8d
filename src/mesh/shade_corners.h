// Works out the light and the 8-bit AO at the corners of a list of faces, into `shades`.
// The list is in the form of listed quads, of which only the positions are read.
#ifndef NOOK_MESH_SHADE_CORNERS_H
#define NOOK_MESH_SHADE_CORNERS_H

#include "sheet.h"
#include "soft_ao.h"
#include "stage.h"

// Finds the word of each face's window, given that of the face at (0,0,0). A window lies whole in a
// plane's first word if u < 16, and else in its second, which is `after` words on.
NOOK_KERNEL void find_windows(const sheet *faces, const uint32_t *list, size_t count, int first,
                              int after, uint32_t *windows) {
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec listed = vec_load(list + i);
        const vec word =
            vec_mul(vec_field(listed, faces->shift[0] + 4, 1), vec_splat((uint32_t)after));
        const vec slice =
            vec_mul(vec_field(listed, faces->shift[2], 5), vec_splat(NOOK_HALO_PITCH));
        vec_store(windows + i, vec_add(vec_add(word, vec_splat((uint32_t)first)),
                                       vec_add(slice, vec_field(listed, faces->shift[1], 5))));
    }
}

// The bit of its word at which each face's window starts.
NOOK_INLINE vec window_start(const sheet *faces, const uint32_t *list, int halo) {
    const vec u = vec_field(vec_load(list), faces->shift[0], 5);
    return vec_select(vec_greater(u, vec_splat(15)), vec_sub(u, vec_splat(2 * (uint32_t)halo)), u);
}

// Loads up to four rows of each window.
NOOK_INLINE void load_window(const uint32_t *words, const uint32_t *windows, vec start, int count,
                             vec *rows) {
    vec whole[4];
    vec_gather4(words, windows, whole);
    NOOK_UNROLL
    for (int i = 0; i < count; i++) rows[i] = vec_shr_each(whole[i], start);
}

NOOK_INLINE void find_soft_ao(face_scratch *scratch, const sheet *faces, const uint32_t *list,
                              size_t count, int halo) {
    const int step = front_step(faces);
    uint32_t *windows = scratch->shades.windows;
    find_windows(faces, list, count, 0, NOOK_DEEP_AFTER, windows);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec start = window_start(faces, list + i, NOOK_MAX_HALO);
        const vec first_cell = vec_add(start, vec_splat((uint32_t)(NOOK_MAX_HALO - halo)));
        soft_window window;
        NOOK_UNROLL
        for (int n = 0; n < halo; n++) {
            const uint32_t *words = faces->deep->words + deep_row(step * (n + 1), -halo);
            load_window(words, windows + i, first_cell, 4, window.rows[n]);
            load_window(words + 4, windows + i, first_cell, 2 * halo - 3, window.rows[n] + 4);
        }
        vec soft_ao[4];
        corner_soft_ao(&window, halo, soft_ao);
        for (int corner = 0; corner < 4; corner++)
            vec_store(scratch->shades.soft_ao[corner] + i, soft_ao[corner]);
    }
}

// Four levels, spread over 0..255; or none.
NOOK_KERNEL void find_levels(face_scratch *scratch, const sheet *faces, const uint32_t *list,
                             size_t count) {
    uint32_t *windows = scratch->shades.windows;
    find_windows(faces, list, count, halo_row(front_step(faces), -1), NOOK_AFTER, windows);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec rows[3] = {vec_zero(), vec_zero(), vec_zero()};
        if (faces->casts_ao)
            load_window(faces->casts_ao->words, windows + i, window_start(faces, list + i, 1), 3,
                        rows);
        const vec occlusion = corner_occlusion(rows);
        for (int corner = 0; corner < 4; corner++)
            vec_store(scratch->shades.soft_ao[corner] + i,
                      vec_mul(vec_field(occlusion, 2 * corner, 2), vec_splat(85)));
    }
}

NOOK_KERNEL void find_corner_ao(nook_mesh_job *job, const sheet *faces, const uint32_t *list,
                                size_t count) {
    if (!faces->deep)
        find_levels(&job->faces, faces, list, count);
    else if (halo_of(job->options.ao) == 2)
        find_soft_ao(&job->faces, faces, list, count, 2);
    else
        find_soft_ao(&job->faces, faces, list, count, 3);
}

// Puts each face's window of light bytes in the first three arrays of `shades.light`.
// Unless `whole`, only the middle byte matters.
NOOK_INLINE void fetch_light(nook_mesh_job *job, const sheet *faces, const uint32_t *list,
                             size_t count, bool whole) {
    static const int32_t stride[3] = {1, NOOK_STAGED_PITCH, NOOK_STAGED_PITCH * NOOK_STAGED_PITCH};
    const ptrdiff_t step_u = stride[faces->axis[0]], step_v = stride[faces->axis[1]];
    const uint8_t *front =
        job->faces.light + (staged_cell(0, 0, 0) + front_step(faces) * stride[faces->axis[2]]);
    uint32_t(*rows)[NOOK_BATCH_ROOM] = job->faces.shades.light;
    find_offsets(&job->layout, list, count, stride, rows[3]);
    for (size_t i = 0; i < count && !whole; i += NOOK_LANES)
        vec_store(rows[1] + i, vec_shl(vec_gather_u16(front, rows[3] + i), 8));
    for (size_t i = 0; i < count && whole; i++) {
        const uint8_t *cell = front + rows[3][i] - step_u - step_v;
        NOOK_UNROLL
        for (int v = 0; v < 3; v++, cell += step_v) {
            if (step_u == 1)
                memcpy(&rows[v][i], cell, sizeof rows[v][i]);
            else
                rows[v][i] = (uint32_t)(cell[0] | cell[step_u] << 8 | cell[2 * step_u] << 16);
        }
    }
}

NOOK_INLINE void load_wall_windows(const sheet *faces, const uint32_t *windows, vec start,
                                   vec walls[2][3]) {
    if (!faces->closed) {
        for (int along = 0; along < 2; along++)
            load_window(faces->walls[along]->words, windows, start, 3, walls[along]);
        return;
    }
    vec closed[3];
    load_window(faces->closed->words, windows, start, 3, closed);
    for (int v = 0; v < 3; v++) {
        walls[0][v] = vec_or(closed[v], vec_shr(closed[v], 1));
        walls[1][v] = vec_or(closed[v], closed[v < 2 ? v + 1 : v]);
    }
}

// The light is split and scaled, as corners.h has it.
NOOK_KERNEL void find_corner_light(nook_mesh_job *job, const sheet *faces, const uint32_t *list,
                                   size_t count) {
    uint32_t(*light)[NOOK_BATCH_ROOM] = job->faces.shades.light;
    if (job->options.lighting == NOOK_LIGHTING_FLAT || !job->light_varies) {
        fetch_light(job, faces, list, count, false);
        for (size_t i = 0; i < count; i += NOOK_LANES) {
            const vec front = scale_light(split_light(vec_load(light[1] + i), 1));
            for (int corner = 0; corner < 4; corner++) vec_store(light[corner] + i, front);
        }
        return;
    }
    uint32_t *windows = job->faces.shades.windows;
    find_windows(faces, list, count, halo_row(front_step(faces), -1), NOOK_AFTER, windows);
    fetch_light(job, faces, list, count, true);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec bytes[3] = {vec_load(light[0] + i), vec_load(light[1] + i),
                              vec_load(light[2] + i)};
        vec walls[2][3];
        load_wall_windows(faces, windows + i, window_start(faces, list + i, 1), walls);
        NOOK_UNROLL
        for (int corner = 0; corner < 4; corner++)
            vec_store(light[corner] + i, corner_light(bytes, walls[0], walls[1], corner));
    }
}

// From split light to a nook_vertex_light.
NOOK_INLINE vec join_light(vec split) { return vec_field(vec_or(split, vec_shr(split, 8)), 0, 16); }

// Our number for one of the caller's corners.
static inline int our_corner(bool swapped, int corner) {
    return swapped ? (corner & 1) << 1 | corner >> 1 : corner;
}

#endif
