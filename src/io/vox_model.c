// Models: the SIZE and XYZI chunks.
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

static void widen(int32_t *min, int32_t *max, int32_t value) {
    *min = value < *min ? value : *min;
    *max = value >= *max ? value + 1 : *max;
}

// Copies voxels to the scene's store, turned to +Y up, and drops those of colour 0, which is air.
static void store_voxels(vox_reader *reader, vox_cursor source, nook_vox_model *model) {
    const int32_t size_x = reader->model_size[0], size_y = reader->model_size[1],
                  size_z = reader->model_size[2];
    nook_vox_voxel *voxels = (nook_vox_voxel *)(reader->scene->store + reader->scene->stored);
    nook_box bounds = {{MAX_SIZE, MAX_SIZE, MAX_SIZE}, {0, 0, 0}};
    size_t count = 0;
    for (size_t at = source.at; at < source.end; at += 4) {
        const uint8_t *bytes = source.file + at;
        const uint8_t x = bytes[0], y = bytes[1], z = bytes[2], id = bytes[3];
        if (x >= size_x || y >= size_y || z >= size_z) {
            nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, at,
                          "damaged: voxel (%d,%d,%d) lies outside its model of %dx%dx%d", x, y, z,
                          size_x, size_y, size_z);
            return;
        }
        if (id == 0) continue;
        const nook_vox_voxel voxel = voxels[count++] =
            (nook_vox_voxel){x, z, (uint8_t)(size_y - 1 - y), id};
        widen(&bounds.min.x, &bounds.max.x, voxel.x);
        widen(&bounds.min.y, &bounds.max.y, voxel.y);
        widen(&bounds.min.z, &bounds.max.z, voxel.z);
    }
    reader->scene->stored += count * sizeof *voxels;
    model->voxels = voxels;
    model->voxel_count = count;
    if (count) model->bounds = bounds;
}

void nook_vox_read_voxels(vox_reader *reader, vox_cursor *content) {
    if (!reader->awaits_voxels)
        nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, content->at,
                      "damaged: an XYZI chunk has no SIZE chunk before it");
    reader->awaits_voxels = false;
    if (!cursor_ok(content)) return;

    const int32_t *size = reader->model_size;
    nook_vox_model model = {.pivot = {size[0] / 2, size[2] / 2, size[1] - size[1] / 2}};
    store_voxels(reader, nook_vox_take(content, 4 * nook_vox_count(content, 4)), &model);
    vox_append(reader, &reader->scene->models, &model, sizeof model);

    // Without a scene graph, model N is frame N, and the corner of its box is at the origin.
    if (reader->scene->models.count - 1 == reader->frame)
        reader->lone_model_place = vox_shift(model.pivot.x, model.pivot.y, model.pivot.z - size[1]);
}
