#include "yardstick.h"

#include "mesh/textbook.h"
#include "race.h"
#include "support/scenes.h"

static double time_of(const nook_snapshot *snapshot) {
    static uint16_t ids[NOOK_PADDED_CELLS];
    static uint32_t vertices[4 * NOOK_MAX_QUADS];
    const nook_view view = nook_snapshot_view(snapshot);
    nook_require(nook_view_read(&view, 1, ids, NULL, NULL));
    for (int i = 0; i < NOOK_PADDED_CELLS; i++)
        ids[i] = (uint16_t)(ids[i] ? 1 + (ids[i] - 1) % NOOK_MAX_VERTEX_TEXTURE : 0);
    const double start = nook_now_us();
    nook_textbook_mesh(ids, vertices);
    return nook_now_us() - start;
}

double nook_textbook_lap(void *sample) {
    const nook_sample *chunks = sample;
    double time = 0;
    for (size_t i = 0; i < chunks->count; i++) {
        nook_snapshot *snapshot;
        nook_require(nook_world_snapshot(chunks->world, chunks->keys[i], &snapshot));
        time += time_of(snapshot);
        nook_snapshot_release(snapshot);
    }
    return time / (double)chunks->count;
}
