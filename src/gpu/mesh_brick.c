#include "mesh_brick.h"

#include <string.h>

nook_status nook_brick_fill(nook_brick *brick, const nook_view *view, uint16_t highest_id) {
    const nook_status status = nook_view_read(view, brick->halo, brick->ids,
                                              brick->lit ? brick->light : NULL, brick->missing);
    if (status != NOOK_OK) return status;
    for (int axis = 0; axis < 3; axis++) brick->sides[axis] = view->size[axis] + 2 * brick->halo;
    const int count = highest_id < UINT16_MAX ? brick_row(brick, 0, brick->sides[2]) : 0;
    uint16_t above = 0;
    for (int i = 0; i < count; i++) above |= brick->ids[i] > highest_id;
    return above ? NOOK_ERROR_BLOCK_ID : NOOK_OK;
}

bool nook_brick_is_air(const nook_brick *brick) {
    static const uint16_t air[NOOK_CHUNK_SIZE];
    const int halo = brick->halo;
    const size_t row_size = (size_t)(brick->sides[0] - 2 * halo) * sizeof *air;
    for (int z = halo; z < brick->sides[2] - halo; z++)
        for (int y = halo; y < brick->sides[1] - halo; y++)
            if (memcmp(&brick->ids[brick_row(brick, y, z) + halo], air, row_size) != 0)
                return false;
    return true;
}
