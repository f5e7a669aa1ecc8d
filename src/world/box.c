#include "box.h"

static bool in_extent(int32_t at) { return at >= -NOOK_WORLD_EXTENT && at <= NOOK_WORLD_EXTENT; }

nook_status nook_span_box(nook_box box, chunk_span *span) {
    const int32_t min[3] = {box.min.x, box.min.y, box.min.z};
    const int32_t max[3] = {box.max.x, box.max.y, box.max.z};
    size_t along[3];
    for (int axis = 0; axis < 3; axis++) {
        if (!in_extent(min[axis]) || !in_extent(max[axis])) return NOOK_ERROR_COORDINATE_RANGE;
        if (max[axis] < min[axis]) return NOOK_ERROR_VALUE;
        const int32_t chunks = ((max[axis] - 1) >> 5) - (min[axis] >> 5) + 1;
        along[axis] = max[axis] > min[axis] ? (size_t)chunks : 0;
    }
    if ((double)along[0] * (double)along[1] * (double)along[2] > NOOK_MAX_BOX_CHUNKS)
        return NOOK_ERROR_LIMIT;
    *span = (chunk_span){key_of(box.min), along[0], along[1], along[0] * along[1] * along[2]};
    return NOOK_OK;
}

box_part nook_box_part(nook_box box, nook_chunk_key key) {
    box_part part = {.key = key};
    part.row_pitch = (size_t)((int64_t)box.max.x - box.min.x);
    part.slab_pitch = part.row_pitch * (size_t)((int64_t)box.max.y - box.min.y);
    const int64_t min[3] = {box.min.x, box.min.y, box.min.z};
    const int64_t max[3] = {box.max.x, box.max.y, box.max.z};
    const int64_t origin[3] = {32 * part.key.x, 32 * part.key.y, 32 * part.key.z};
    const size_t pitch[3] = {1, part.row_pitch, part.slab_pitch};
    for (int axis = 0; axis < 3; axis++) {
        part.min[axis] = min[axis] > origin[axis] ? (int)(min[axis] - origin[axis]) : 0;
        part.max[axis] = max[axis] < origin[axis] + 32 ? (int)(max[axis] - origin[axis]) : 32;
        part.offset += (size_t)(origin[axis] + part.min[axis] - min[axis]) * pitch[axis];
    }
    return part;
}
