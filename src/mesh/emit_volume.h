// Emit: the side data for shader AO, as nook_volume describes it.
#ifndef NOOK_MESH_EMIT_VOLUME_H
#define NOOK_MESH_EMIT_VOLUME_H

#include "stage.h"

// Copies a plane's rows within `cells`, and zeros for the rest. Returns the word after it.
NOOK_KERNEL uint32_t *write_plane(const wide_plane *from, const int cells[3], uint32_t *to) {
    const uint64_t line = (UINT64_C(1) << cells[0]) - 1;
    for (int z = 0; z < 34; z++, to += 2 * 34)
        for (int y = 0; y < 34; y += NOOK_LANES) {
            const wide_rows rows = load_wide(from, halo_row(z - 1, y - 1));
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
    stage_light(job, (uint8_t *)to);
    return to + bytes / sizeof *to;
}

NOOK_KERNEL void write_volume(nook_mesh_job *job) {
    const int *axis = job->layout.axis, *size = job->layout.size;
    const int cells[3] = {size[0] + 2, size[1] + 2, size[2] + 2};
    const nook_lighting lighting = job->options.lighting;
    uint32_t *const words = job->beside;
    words[0] = (uint32_t)(axis[0] | axis[1] << 2 | axis[2] << 4 | (int)lighting << 6);
    words[1] = words[2] = words[3] = 0;
    uint32_t *next = write_plane(job->casts_ao, cells, words + 4);
    if (lighting == NOOK_LIGHTING_SMOOTH &&
        (job->casts_ao != &job->cells.opaque || job->present & NOOK_STOPPING_TRAITS)) {
        words[1] = (uint32_t)(next - words);
        for (int along = 0; along < 3; along++) {
            int gaps[3] = {cells[0], cells[1], cells[2]};
            gaps[along]--;
            next = write_plane(&job->walls[along], gaps, next);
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
