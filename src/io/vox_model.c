// Models: the SIZE and XYZI chunks, and the TDCZ chunk that Teardown's tools write for XYZI.
#include <libdeflate.h>
#include <string.h>

#include "../base/memory.h"
#include "vox_reader.h"

// Compressed models may hold as many voxels as the largest plain file.
enum { MAX_SIZE = 256, MAX_INFLATED_VOXELS = NOOK_VOX_MAX_FILE_SIZE / 4 };
static const uint64_t max_inflated_cells = UINT64_C(1) << 32;

static void take_size(vox_reader *reader, vox_cursor *content) {
    for (int axis = 0; axis < 3; axis++) {
        const size_t offset = content->at;
        const int32_t size = reader->model_size[axis] = nook_vox_int(content);
        if (size < 0)
            nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, offset,
                          "damaged: a model's size is %d", size);
        if (size > MAX_SIZE)
            nook_vox_fail(&reader->fault, NOOK_ERROR_LIMIT, offset,
                          "a model's size is %d, past the limit of %d", size, MAX_SIZE);
    }
}

void nook_vox_read_size(vox_reader *reader, vox_cursor *content) {
    if (reader->awaits_voxels)
        nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, content->at,
                      "damaged: the model before this one has no XYZI chunk");
    take_size(reader, content);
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

// `bytes` are voxels as XYZI has them, inside the model's size. They are rewritten where they lie.
static void add_model(vox_reader *reader, uint8_t *bytes, size_t count, byte_range range) {
    if (range.least[3] == 0) {
        count = drop_air(bytes, count);
        range = range_of(bytes, count);
    }
    const int32_t *size = reader->model_size;
    turn_y_up(bytes, count, (uint32_t)size[1] - 1);
    nook_vox_model model = {(const nook_vox_voxel *)bytes, count,
                            .pivot = {size[0] / 2, size[2] / 2, size[1] - size[1] / 2}};
    if (count)
        model.bounds = (nook_box){{range.least[0], range.least[2], size[1] - 1 - range.most[1]},
                                  {range.most[0] + 1, range.most[2] + 1, size[1] - range.least[1]}};
    vox_append(reader, &reader->scene->models, &model, sizeof model);
    reader->awaits_voxels = false;

    // Without a scene graph, model N is frame N, and the corner of its box is at the origin.
    if (reader->scene->models.count - 1 == reader->frame)
        reader->lone_model_place = vox_shift(model.pivot.x, model.pivot.y, model.pivot.z - size[1]);
}

void nook_vox_read_voxels(vox_reader *reader, vox_cursor *content) {
    if (!reader->awaits_voxels)
        nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, content->at,
                      "damaged: an XYZI chunk has no SIZE chunk before it");
    const size_t count = nook_vox_count(content, 4);
    if (!cursor_ok(content)) return;
    uint8_t *bytes = vox_bytes_to_rewrite(reader, *content);
    const byte_range range = range_of(bytes, count);
    if (count && !is_inside(range.most, reader->model_size))
        refuse_first_outside(reader, *content);
    else
        add_model(reader, bytes, count, range);
}

// Returns whether the rest of `content` is a zlib stream of exactly `size` bytes.
static bool inflate_cells(vox_cursor content, uint8_t *cells, size_t size) {
    struct libdeflate_decompressor *zlib = cells ? libdeflate_alloc_decompressor() : NULL;
    if (!zlib)
        nook_vox_check(content.fault, NOOK_ERROR_MEMORY);
    else if (libdeflate_zlib_decompress(zlib, content.file + content.at, cursor_left(&content),
                                        cells, size, NULL) != LIBDEFLATE_SUCCESS)
        nook_vox_fail(content.fault, NOOK_ERROR_DAMAGED, content.at,
                      "a compressed Teardown model (TDCZ) does not inflate to its %zu cells", size);
    libdeflate_free_decompressor(zlib);
    return cursor_ok(&content);
}

static void add_dense_model(vox_reader *reader, const uint8_t *cells, size_t cell_count) {
    size_t count = 0;
    for (size_t i = 0; i < cell_count; i++) count += cells[i] != 0;
    reader->inflated_voxels += count;
    if (reader->inflated_voxels > MAX_INFLATED_VOXELS) {
        nook_vox_fail(&reader->fault, NOOK_ERROR_LIMIT, NOOK_VOX_NO_OFFSET,
                      "the compressed models are past the limit of %d voxels", MAX_INFLATED_VOXELS);
        return;
    }
    vox_scene *scene = reader->scene;
    nook_list voxels = {0};
    uint8_t *bytes = nook_list_reserve(&scene->allocator, &voxels, count + 1, 4);
    if (!bytes || !nook_list_append(&scene->allocator, &scene->inflated, &voxels, sizeof voxels)) {
        nook_list_release(&scene->allocator, &voxels);
        nook_vox_check(&reader->fault, NOOK_ERROR_MEMORY);
        return;
    }
    const int32_t *size = reader->model_size;
    uint8_t *next = bytes;
    for (int row = 0; next < bytes + 4 * count; row++) {
        const uint8_t y = (uint8_t)(row % size[1]), z = (uint8_t)(row / size[1]);
        for (int x = 0; x < size[0]; x++, cells++) {
            memcpy(next, (uint8_t[]){(uint8_t)x, y, z, *cells}, 4);
            next += *cells ? 4 : 0;
        }
    }
    add_model(reader, bytes, count, range_of(bytes, count));
}

// The model's size again, then a zlib stream of every cell's colour: x fastest, then y, then z.
void nook_vox_read_compressed_voxels(vox_reader *reader, vox_cursor *content) {
    take_size(reader, content);
    if (!cursor_ok(content)) return;
    const int32_t *size = reader->model_size;
    const size_t count = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    reader->inflated_cells += count;
    if (reader->inflated_cells > max_inflated_cells) {
        nook_vox_fail(&reader->fault, NOOK_ERROR_LIMIT, content->at,
                      "the compressed models are past the limit of %llu cells",
                      (unsigned long long)max_inflated_cells);
        return;
    }
    uint8_t *cells = nook_allocate(&reader->scene->allocator, count + 1);
    if (inflate_cells(*content, cells, count)) add_dense_model(reader, cells, count);
    nook_release(&reader->scene->allocator, cells, count + 1);
}
