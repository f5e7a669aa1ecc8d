#include <nook/view.h>

nook_view nook_view_padded_u16(const uint16_t *ids) {
    return nook_view_padded(ids, NULL, sizeof *ids, NOOK_CHUNK_SIZE, 1);
}

nook_view nook_view_padded(const void *ids, const uint8_t *light, int id_bytes, int size,
                           int halo) {
    nook_view view = {.ids = ids, .id_bytes = id_bytes, .size = {size, size, size}, .halo = halo};
    // The mesher refuses these; no arithmetic is safe on them.
    if (size < 1 || size > NOOK_CHUNK_SIZE || halo < 0 || halo > NOOK_CHUNK_SIZE || id_bytes < 1 ||
        id_bytes > 4)
        return view;
    ptrdiff_t first = 0;
    for (ptrdiff_t axis = 0, step = 1; axis < 3; axis++, step *= size + 2 * halo) {
        view.stride[axis] = step * id_bytes;
        view.light_stride[axis] = step;
        first += step * halo;
    }
    view.ids = ids ? (const char *)ids + first * id_bytes : NULL;
    view.light = light ? light + first : NULL;
    return view;
}

nook_view nook_view_dense(const void *ids, const uint8_t *light, int id_bytes, int size,
                          const nook_neighbour *neighbours) {
    nook_view view = nook_view_padded(ids, light, id_bytes, size, 0);
    view.neighbours = neighbours;
    return view;
}

nook_view nook_view_with_colored_light(nook_view view, const uint16_t *light) {
    ptrdiff_t first = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!view.colored_light) view.light_stride[axis] *= (ptrdiff_t)sizeof *light;
        first += view.light_stride[axis] * view.halo;
    }
    view.light = light ? (const uint8_t *)light + first : NULL;
    view.colored_light = true;
    return view;
}

int nook_neighbour_index(int dx, int dy, int dz) { return NOOK_NEIGHBOUR(dx, dy, dz); }
