// Shade: the AO and light at the corners of listed quads, by the rules in corners.h. Only the first
// face of each is looked at, since merging has made sure that it stands for the whole quad.
#ifndef NOOK_MESH_SHADE_H
#define NOOK_MESH_SHADE_H

#include "corners.h"
#include "lookup.h"

// Four levels of AO. These come so cheaply with a whole row that the list stage asks for them as it
// takes each quad, and keeps them in the listed quad.

// A window of three cells fits a halo plane's first word for u < 30, and its second for u >= 2.
// A row with quads that need both gives some of them now, and is queued again.
NOOK_INLINE vec_condition uses_second_word(vec quads) {
    return vec_equal(vec_and(quads, vec_splat(3)), vec_zero());
}

NOOK_INLINE vec served_quads(vec quads) {
    return vec_select(uses_second_word(quads), quads, vec_field(quads, 0, 30));
}

// Fetches the three rows in front of each of a group's rows, given their words in `casts_ao`.
NOOK_INLINE void fetch_fronts(mesh_scratch *scratch, const halo_plane *casts_ao, size_t count) {
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec front[4] = {vec_zero(), vec_zero(), vec_zero()};
        if (casts_ao) vec_gather4(casts_ao->words, scratch->group.front_words + i, front);
        for (int v = 0; v < 3; v++) vec_store(scratch->group.fronts[v] + i, front[v]);
    }
}

// The occlusion of the faces at `u` in a group's rows from number `i`, whose quads are `quads`.
NOOK_INLINE vec occlusion_in_rows(const mesh_scratch *scratch, size_t i, vec quads, vec u) {
    const vec skipped = vec_select(uses_second_word(quads), vec_sub(u, vec_splat(2)), u);
    vec window[3];
    for (int v = 0; v < 3; v++)
        window[v] = vec_shr_each(vec_load(scratch->group.fronts[v] + i), skipped);
    return corner_occlusion(window);
}

// Any list of faces.

// Finds the word of each face's window, given that of the face at (0,0,0). A window lies whole in a
// plane's first word if u < 16, and else in its second, which is `after` words on.
NOOK_KERNEL void find_windows(const face_pass *pass, const uint32_t *list, size_t count, int first,
                              int after, uint32_t *windows) {
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec listed = vec_load(list + i);
        const vec word =
            vec_mul(vec_field(listed, pass->shift[0] + 4, 1), vec_splat((uint32_t)after));
        const vec slice = vec_mul(vec_field(listed, pass->shift[2], 5), vec_splat(NOOK_PITCH));
        vec_store(windows + i, vec_add(vec_add(word, vec_splat((uint32_t)first)),
                                       vec_add(slice, vec_field(listed, pass->shift[1], 5))));
    }
}

// The bit of its word at which each face's window starts.
NOOK_INLINE vec window_start(const face_pass *pass, const uint32_t *list, int halo) {
    const vec u = vec_field(vec_load(list), pass->shift[0], 5);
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

NOOK_INLINE void find_soft_ao(mesh_scratch *scratch, const face_pass *pass, const uint32_t *list,
                              size_t count, int halo, corner_values ao) {
    const int step = front_step(pass);
    uint32_t *windows = scratch->shades.windows;
    find_windows(pass, list, count, 0, NOOK_HALO3_AFTER, windows);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        const vec start = window_start(pass, list + i, NOOK_MAX_HALO);
        const vec first_cell = vec_add(start, vec_splat((uint32_t)(NOOK_MAX_HALO - halo)));
        soft_window window;
        NOOK_UNROLL
        for (int n = 0; n < halo; n++) {
            const uint32_t *words =
                pass->halo3->words + halo3_row(step * n + shading_step(pass), -halo);
            load_window(words, windows + i, first_cell, 4, window.rows[n]);
            load_window(words + 4, windows + i, first_cell, 2 * halo - 3, window.rows[n] + 4);
        }
        vec soft_ao[4];
        corner_soft_ao(&window, halo, soft_ao);
        for (int corner = 0; corner < 4; corner++) vec_store(ao[corner] + i, soft_ao[corner]);
    }
}

// Four levels, spread over 0..255; or none.
NOOK_KERNEL void find_levels(mesh_scratch *scratch, const face_pass *pass, const uint32_t *list,
                             size_t count, corner_values ao) {
    uint32_t *windows = scratch->shades.windows;
    find_windows(pass, list, count, padded_row(shading_step(pass), -1), NOOK_AFTER, windows);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec rows[3] = {vec_zero(), vec_zero(), vec_zero()};
        if (pass->casts_ao)
            load_window(pass->casts_ao->words, windows + i, window_start(pass, list + i, 1), 3,
                        rows);
        const vec occlusion = corner_occlusion(rows);
        for (int corner = 0; corner < 4; corner++)
            vec_store(ao[corner] + i, vec_mul(vec_field(occlusion, 2 * corner, 2), vec_splat(85)));
    }
}

// From 0 (open) to 255.
NOOK_KERNEL void find_corner_ao(nook_mesh_job *job, const face_pass *pass, const uint32_t *list,
                                size_t count, corner_values ao) {
    if (!pass->halo3)
        find_levels(mesh_scratch_of(job), pass, list, count, ao);
    else if (job->halo == 2)
        find_soft_ao(mesh_scratch_of(job), pass, list, count, 2, ao);
    else
        find_soft_ao(mesh_scratch_of(job), pass, list, count, 3, ao);
}

// Fills a pair's `windows` with the light in front of each face at `offsets`. Unless `whole`, only
// the middle byte.
NOOK_INLINE void fetch_light(light_scratch *light, const face_pass *pass, int pair, size_t count,
                             bool whole) {
    const ptrdiff_t step_u = staged_stride[pass->axis[0]], step_v = staged_stride[pass->axis[1]];
    const uint8_t *front =
        light->staged[pair] +
        (staged_cell(0, 0, 0) + shading_step(pass) * staged_stride[pass->axis[2]]);
    uint32_t(*windows)[NOOK_BATCH_ROOM] = light->windows[pair];
    for (size_t i = 0; i < count && !whole; i += NOOK_LANES)
        vec_store(windows[1] + i, vec_shl(vec_gather_u16(front, light->offsets + i), 8));
    for (size_t i = 0; i < count && whole; i++) {
        const uint8_t *cell = front + light->offsets[i] - step_u - step_v;
        NOOK_UNROLL
        for (int v = 0; v < 3; v++, cell += step_v) {
            if (step_u == 1)
                memcpy(&windows[v][i], cell, sizeof(uint32_t));
            else
                windows[v][i] = (uint32_t)(cell[0] | cell[step_u] << 8 | cell[2 * step_u] << 16);
        }
    }
}

NOOK_INLINE void load_wall_windows(const face_pass *pass, const uint32_t *windows, vec start,
                                   vec walls[2][3]) {
    if (!pass->closed) {
        for (int along = 0; along < 2; along++)
            load_window(pass->walls[along]->words, windows, start, 3, walls[along]);
        return;
    }
    vec closed[3];
    load_window(pass->closed->words, windows, start, 3, closed);
    for (int v = 0; v < 3; v++) {
        walls[0][v] = vec_or(closed[v], vec_shr(closed[v], 1));
        walls[1][v] = vec_or(closed[v], closed[v < 2 ? v + 1 : v]);
    }
}

// Each pair, split and scaled, as corners.h has it.
NOOK_KERNEL void find_corner_light(nook_mesh_job *job, const face_pass *pass, const uint32_t *list,
                                   size_t count, corner_values corners[2]) {
    light_scratch *light = light_scratch_of(job);
    const int pairs = light_pairs(job);
    const bool smooth = job->needs & NOOK_NEED_SMOOTH && job->light_varies;
    find_offsets(&job->layout, list, count, staged_stride, light->offsets);
    for (int pair = 0; pair < pairs; pair++) {
        fetch_light(light, pass, pair, count, smooth);
        for (size_t i = 0; i < count && !smooth; i += NOOK_LANES) {
            const vec front = scale_light(split_light(vec_load(light->windows[pair][1] + i), 1));
            for (int corner = 0; corner < 4; corner++) vec_store(corners[pair][corner] + i, front);
        }
    }
    if (!smooth) return;
    uint32_t *windows = mesh_scratch_of(job)->shades.windows;
    find_windows(pass, list, count, padded_row(shading_step(pass), -1), NOOK_AFTER, windows);
    for (size_t i = 0; i < count; i += NOOK_LANES) {
        vec walls[2][3];
        load_wall_windows(pass, windows + i, window_start(pass, list + i, 1), walls);
        const corner_sight sight = corner_sight_of(walls[0], walls[1]);
        for (int pair = 0; pair < pairs; pair++) {
            vec bytes[3], found[4];
            for (int v = 0; v < 3; v++) bytes[v] = vec_load(light->windows[pair][v] + i);
            corner_lights(bytes, &sight, found);
            for (int corner = 0; corner < 4; corner++)
                vec_store(corners[pair][corner] + i, found[corner]);
        }
    }
}

// Returns the lamp_levels() of each listed cube, or NULL if the pass has no lamps.
NOOK_KERNEL const uint32_t *find_emission(nook_mesh_job *job, const face_pass *pass,
                                          const uint32_t *list, size_t count) {
    // Lamps that take no AO have a pass of their own, unless no face takes any.
    const nook_block_table *table = job->options.blocks;
    const bool among_open = job->options.ao == NOOK_AO_NONE
                                ? has_trait(job->present_traits, NOOK_TRAIT_IGNORES_AO)
                                : pass->ignores_ao;
    if (!among_open && !(table && table->lamps_take_ao)) return NULL;
    light_scratch *light = light_scratch_of(job);
    const id_lookup lookup =
        find_values(job, lamp_levels(job), list, count, &light->emission_lookup);
    for (size_t i = 0; i < count; i += NOOK_LANES)
        vec_store(light->emission + i, load_values(&lookup, i));
    return light->emission;
}

// Fills the light's `corners` for the faces of cubes. A lamp's have at least its own light.
NOOK_KERNEL void find_cube_light(nook_mesh_job *job, const face_pass *pass, const uint32_t *list,
                                 size_t count) {
    corner_values *corners = light_scratch_of(job)->corners;
    find_corner_light(job, pass, list, count, corners);
    const uint32_t *emission = find_emission(job, pass, list, count);
    for (int pair = 0; emission && pair < light_pairs(job); pair++)
        for (int corner = 0; corner < 4; corner++)
            for (size_t i = 0; i < count; i += NOOK_LANES)
                vec_store(corners[pair][corner] + i,
                          at_least_lamp(vec_load(corners[pair][corner] + i), pair,
                                        vec_load(emission + i)));
}

NOOK_INLINE vec pack_bytes(const vec bytes[4]) {
    return vec_or(vec_or3(bytes[0], vec_shl(bytes[1], 8), vec_shl(bytes[2], 16)),
                  vec_shl(bytes[3], 24));
}

// Our number for one of the caller's corners.
static inline int our_corner(bool swapped, int corner) {
    return swapped ? (corner & 1) << 1 | corner >> 1 : corner;
}

#endif
