#include <nook/view.h>

// A cube of `size` cells in an array that is `pitch` cells along each side.
static nook_view view_cube(int id_bytes, int size, ptrdiff_t pitch) {
    nook_view view = {.id_bytes = id_bytes, .size = {size, size, size}};
    // The mesher refuses these; no arithmetic is safe on them.
    if (size < 1 || size > NOOK_CHUNK_SIZE || id_bytes < 1 || id_bytes > 4) return view;
    for (ptrdiff_t axis = 0, step = 1; axis < 3; axis++, step *= pitch) {
        view.stride[axis] = step * id_bytes;
        view.light_stride[axis] = step;
    }
    return view;
}

nook_view nook_view_padded_u16(const uint16_t *ids) {
    return nook_view_padded(ids, NULL, sizeof *ids, NOOK_CHUNK_SIZE);
}

nook_view nook_view_padded(const void *ids, const uint8_t *light, int id_bytes, int size) {
    nook_view view = view_cube(id_bytes, size, (ptrdiff_t)size + 2);
    const ptrdiff_t first = view.light_stride[0] + view.light_stride[1] + view.light_stride[2];
    view.ids = ids ? (const char *)ids + first * id_bytes : NULL;
    view.light = light ? light + first : NULL;
    view.padded = true;
    return view;
}

nook_view nook_view_dense(const void *ids, const uint8_t *light, int id_bytes, int size,
                          const nook_neighbour *neighbours) {
    nook_view view = view_cube(id_bytes, size, size);
    view.ids = ids;
    view.light = light;
    view.neighbours = neighbours;
    return view;
}
