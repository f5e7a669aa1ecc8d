// Copies any view's cells into the caller's plain arrays.
#include "../base/cpu.h"

// No context has asked the CPU what it runs, so this takes the set that every such CPU has.
#if NOOK_X86
#include "../base/vec_sse2.h"
#elif NOOK_NEON
#include "../base/vec_neon.h"
#else
#include "../base/vec_portable.h"
#endif

#include "copy.h"

static void unpack_part(const nook_layout *layout, int part, dense_array array) {
    const nook_packed_ids *ids = layout->packed->ids[part];
    const int halo = array.halo;
    const nook_span xs = span_with_halo(layout, part, 0, halo),
                    ys = span_with_halo(layout, part, 1, halo),
                    zs = span_with_halo(layout, part, 2, halo);
    const int width = xs.end - xs.begin, first_x = xs.begin & 31;
    // An edge's few cells are quicker to pick out than a whole slab is to unpack.
    const bool by_slab = ids && ids->plane_count && width * (ys.end - ys.begin) >= 32;
    uint16_t slab[NOOK_PLANE_WORDS];
    for (int z = zs.begin; z < zs.end; z++) {
        if (by_slab) layout->packed->unpack_ids(ids, z & 31, slab);
        for (int y = ys.begin; y < ys.end; y++) {
            uint16_t *to = (uint16_t *)array.cells +
                           ((z + halo) * array.slice + (y + halo) * array.row + xs.begin + halo);
            if (by_slab && width == 32)
                memcpy(to, slab + 32 * (y & 31), 32 * sizeof *to);
            else if (by_slab)
                for (int x = 0; x < width; x++) to[x] = slab[32 * (y & 31) + first_x + x];
            else if (ids && ids->plane_count)
                for (int x = 0; x < width; x++) to[x] = packed_id(ids, first_x + x, y & 31, z & 31);
            else
                for (int x = 0, id = ids ? ids->palette[0] : 0; x < width; x++)
                    to[x] = (uint16_t)id;
        }
    }
}

nook_status nook_view_read(const nook_view *view, int halo, uint16_t *ids, uint8_t *light,
                           nook_missing *missing) {
    if (!view || !ids) return NOOK_ERROR_ARGUMENT;
    if (halo < 0 || halo > NOOK_CHUNK_SIZE) return NOOK_ERROR_VALUE;
    nook_layout layout;
    const nook_status status = nook_layout_unsorted(view, halo, light != NULL, &layout);
    if (status != NOOK_OK) return status;
    for (int part = 0; missing && part < NOOK_NEIGHBOUR_COUNT; part++)
        missing[part] = layout.solid >> part & 1     ? NOOK_MISSING_SOLID
                        : layout.unknown >> part & 1 ? NOOK_MISSING_UNKNOWN
                                                     : NOOK_MISSING_AIR;

    const ptrdiff_t row = layout.size[0] + 2 * halo, slice = row * (layout.size[1] + 2 * halo);
    if (light) copy_grid(&layout, &layout.light, (dense_array){light, 1, halo, row, slice, NULL});
    for (ptrdiff_t i = 0; light && view->colored_light && i < slice * (layout.size[2] + 2 * halo);
         i++)
        light[i] =
            nook_layout_light(&layout, (int[]){(int)(i % row) - halo, (int)(i % slice / row) - halo,
                                               (int)(i / slice) - halo});
    const dense_array array = {ids, 2, halo, row, slice, NULL};
    if (!layout.packed)
        return copy_grid(&layout, &layout.ids, array) ? NOOK_OK : NOOK_ERROR_BLOCK_ID;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++) unpack_part(&layout, part, array);
    return NOOK_OK;
}
