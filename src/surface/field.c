// Making and checking views of fields.
#include "job.h"

// Any offset within a field then fits a ptrdiff_t.
#define NOOK_MAX_FIELD_STRIDE (PTRDIFF_MAX / 256)

enum { NOOK_MAX_PADDING = 256, NOOK_LEAST_SEAM_SIZE = 8 };

extern inline void nook_surface_position(nook_surface_vertex vertex, float position[3]);
extern inline void nook_surface_normal(nook_surface_vertex vertex, float normal[3]);

static bool is_size(int size) { return size >= 1 && size <= NOOK_CHUNK_SIZE; }

// Sets the strides of a padded array, and returns its entry (0,0,0). With a size that no arithmetic
// is safe on, it leaves them 0, which is refused later.
static const void *lay_out(const nook_field *field, const void *array, int bytes,
                           ptrdiff_t stride[3]) {
    if (!array || !is_size(field->size[0]) || field->halo < 0 || field->halo > NOOK_MAX_PADDING ||
        bytes < 1 || bytes > 4)
        return array;
    const ptrdiff_t pitch = field->size[0] + 2 * field->halo;
    stride[0] = bytes;
    stride[1] = bytes * pitch;
    stride[2] = bytes * pitch * pitch;
    return (const char *)array + field->halo * (stride[0] + stride[1] + stride[2]);
}

nook_field nook_field_padded(const void *samples, nook_sample_type type, int size, int halo) {
    nook_field field = {.type = type, .size = {size, size, size}, .halo = halo};
    field.samples = lay_out(&field, samples, sample_bytes(type), field.stride);
    return field;
}

nook_field nook_field_with_materials(nook_field field, const void *materials, int material_bytes) {
    field.material_bytes = material_bytes;
    field.materials = lay_out(&field, materials, material_bytes, field.material_stride);
    return field;
}

static bool strides_valid(const ptrdiff_t stride[3], int bytes) {
    for (int axis = 0; axis < 3; axis++) {
        const ptrdiff_t step = stride[axis];
        if (step < -NOOK_MAX_FIELD_STRIDE || step > NOOK_MAX_FIELD_STRIDE) return false;
        if (step > -bytes && step < bytes) return false;
    }
    return true;
}

// A view too wrong to work on is left as it is, or with no size, and refused when it is meshed.
static bool can_divide(nook_field *field) {
    bool even = true;
    for (int axis = 0; axis < 3; axis++)
        even = even && is_size(field->size[axis]) && field->size[axis] % 2 == 0;
    if (!even) field->size[0] = 0;
    field->coarser = 0;
    field->coarse = NULL;
    return even && field->samples && strides_valid(field->stride, 0) &&
           (!field->materials || strides_valid(field->material_stride, 0));
}

nook_field nook_field_halved(nook_field field) {
    if (!can_divide(&field)) return field;
    field.halo /= 2;
    for (int axis = 0; axis < 3; axis++) {
        field.size[axis] /= 2;
        field.stride[axis] *= 2;
        if (field.materials) field.material_stride[axis] *= 2;
    }
    return field;
}

nook_field nook_field_octant(nook_field field, int x, int y, int z) {
    if (!can_divide(&field)) return field;
    const int odd[3] = {x % 2 != 0, y % 2 != 0, z % 2 != 0};
    for (int axis = 0; axis < 3; axis++) {
        field.size[axis] /= 2;
        const int first = odd[axis] * field.size[axis];
        field.samples = (const char *)field.samples + first * field.stride[axis];
        if (field.materials)
            field.materials = (const char *)field.materials + first * field.material_stride[axis];
    }
    return field;
}

static nook_status check_level(const nook_field *field, const nook_surface_options *options) {
    if (!field || !field->samples) return NOOK_ERROR_ARGUMENT;
    const int halo = nook_surface_halo(options);
    if (!halo || (unsigned)field->type > NOOK_SAMPLE_INT16) return NOOK_ERROR_VALUE;
    for (int axis = 0; axis < 3; axis++)
        if (!is_size(field->size[axis])) return NOOK_ERROR_VIEW_SIZE;
    if (field->halo < halo) return NOOK_ERROR_HALO;
    if (!strides_valid(field->stride, sample_bytes(field->type))) return NOOK_ERROR_VIEW_STRIDE;
    if (!field->materials) return NOOK_OK;
    if (field->material_bytes != 1 && field->material_bytes != 2) return NOOK_ERROR_VIEW_SIZE;
    return strides_valid(field->material_stride, field->material_bytes) ? NOOK_OK
                                                                        : NOOK_ERROR_VIEW_STRIDE;
}

nook_status nook_field_check(const nook_field *field, const nook_surface_options *options) {
    const nook_status status = check_level(field, options);
    if (status != NOOK_OK || !field->coarser) return status;
    if (field->coarser >> NOOK_NEIGHBOUR_COUNT || field->coarser >> NOOK_NEIGHBOUR(0, 0, 0) & 1)
        return NOOK_ERROR_VALUE;
    const nook_field coarse = coarse_field(field);
    for (int axis = 0; axis < 3; axis++)
        if (field->size[axis] < NOOK_LEAST_SEAM_SIZE || field->size[axis] % 2 ||
            field->size[axis] / 2 != coarse.size[axis])
            return NOOK_ERROR_VIEW_SIZE;
    return check_level(&coarse, options);
}
