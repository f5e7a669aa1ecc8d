// Models: the SIZE and XYZI chunks.
#include <string.h>

#include "vox_reader.h"

enum { MAX_SIZE = 256 };

void nook_vox_read_size(vox_reader *reader, vox_cursor *content) {
    if (reader->awaits_voxels)
        nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, content->at,
                      "damaged: the model before this one has no XYZI chunk");
    for (int axis = 0; axis < 3; axis++) {
        const size_t offset = content->at;
        const int32_t size = reader->model_size[axis] = nook_vox_int(content);
        if (size < 0 || size > MAX_SIZE)
            nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, offset,
                          "damaged: a model's size is %d, but %d is the most", size, MAX_SIZE);
    }
    reader->awaits_voxels = true;
}

// The least and the most of each of a voxel's four bytes: x, y, z and colour.
typedef struct byte_range {
    uint8_t least[4], most[4];
} byte_range;

static inline void widen(uint8_t *least, uint8_t *most, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        least[i] = bytes[i] < least[i] ? bytes[i] : least[i];
        most[i] = bytes[i] > most[i] ? bytes[i] : most[i];
    }
}

// It takes a run of voxels at a time, which compilers turn into vector code.
static byte_range range_of(const uint8_t *bytes, size_t count) {
    enum { RUN = 64 };
    uint8_t least[RUN], most[RUN] = {0};
    memset(least, UINT8_MAX, RUN);
    size_t at = 0;
    for (; at + RUN <= 4 * count; at += RUN) widen(least, most, bytes + at, RUN);
    widen(least, most, bytes + at, 4 * count - at);
    byte_range range = {.least = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    for (size_t i = 0; i < RUN; i++) {
        if (least[i] < range.least[i % 4]) range.least[i % 4] = least[i];
        if (most[i] > range.most[i % 4]) range.most[i % 4] = most[i];
    }
    return range;
}

static bool is_inside(const uint8_t at[3], const int32_t size[3]) {
    return at[0] < size[0] && at[1] < size[1] && at[2] < size[2];
}

static void refuse_first_outside(vox_reader *reader, vox_cursor source) {
    const int32_t *size = reader->model_size;
    while (is_inside(source.file + source.at, size)) source.at += 4;
    const uint8_t *at = source.file + source.at;
    nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, source.at,
                  "damaged: voxel (%d,%d,%d) lies outside its model of %dx%dx%d", at[0], at[1],
                  at[2], size[0], size[1], size[2]);
}

// Colour 0 is air. Returns how many voxels are left.
static size_t drop_air(uint8_t *bytes, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (bytes[4 * i + 3]) memmove(bytes + 4 * kept++, bytes + 4 * i, 4);
    return kept;
}

// (x, y, z) becomes (x, z, last_y - y). A voxel is taken as a little-endian word, for vector code.
static void turn_y_up(uint8_t *bytes, size_t count, uint32_t last_y) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, bytes + 4 * i, sizeof word);
        word = (word & 0xff0000ff) | (word >> 8 & 0xff00) | (last_y - (word >> 8 & 0xff)) << 16;
        memcpy(bytes + 4 * i, &word, sizeof word);
    }
}

static void keep_voxels(vox_reader *reader, vox_cursor source, nook_vox_model *model) {
    uint8_t *bytes = vox_bytes_to_rewrite(reader, source);
    size_t count = cursor_left(&source) / 4;
    byte_range range = range_of(bytes, count);
    if (count && !is_inside(range.most, reader->model_size)) {
        refuse_first_outside(reader, source);
        return;
    }
    if (range.least[3] == 0) {
        count = drop_air(bytes, count);
        range = range_of(bytes, count);
    }
    const int32_t size_y = reader->model_size[1];
    turn_y_up(bytes, count, (uint32_t)size_y - 1);
    model->voxels = (const nook_vox_voxel *)bytes;
    model->voxel_count = count;
    if (count)
        model->bounds = (nook_box){{range.least[0], range.least[2], size_y - 1 - range.most[1]},
                                   {range.most[0] + 1, range.most[2] + 1, size_y - range.least[1]}};
}

void nook_vox_read_voxels(vox_reader *reader, vox_cursor *content) {
    if (!reader->awaits_voxels)
        nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, content->at,
                      "damaged: an XYZI chunk has no SIZE chunk before it");
    reader->awaits_voxels = false;
    if (!cursor_ok(content)) return;

    const int32_t *size = reader->model_size;
    nook_vox_model model = {.pivot = {size[0] / 2, size[2] / 2, size[1] - size[1] / 2}};
    keep_voxels(reader, nook_vox_take(content, 4 * nook_vox_count(content, 4)), &model);
    vox_append(reader, &reader->scene->models, &model, sizeof model);

    // Without a scene graph, model N is frame N, and the corner of its box is at the origin.
    if (reader->scene->models.count - 1 == reader->frame)
        reader->lone_model_place = vox_shift(model.pivot.x, model.pivot.y, model.pivot.z - size[1]);
}
