// A smooth surface as a source of triangles.
#include <nook/surface_triangles.h>

#include "../base/float_mode.h"
#include "surfacer.h"

// The four brightnesses are for none, a quarter, a half and three quarters of the light blocked.
static void blend_brightness(vertex_arrays *arrays) {
    for (int occlusion = 0; occlusion < 256; occlusion++) {
        const int level = occlusion < 192 ? 4 * occlusion : 3 * 255; // In 255ths.
        const int below = level < 2 * 255 ? level / 255 : 2;
        const float *ends = &arrays->brightness.at_occlusion[below];
        const float share = (float)(level - 255 * below) / 255;
        arrays->at_occlusion[occlusion] = ends[0] * (1 - share) + ends[1] * share;
    }
}

// Returns false if a material is outside the palette.
static bool unpack(vertex_arrays *arrays, const nook_surface_mesh *mesh) {
    enum { BATCH = 128 };
    const nook_triangle_options options = arrays->options;
    packed_vertex batch[BATCH];
    blend_brightness(arrays);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const nook_surface_vertex vertex = mesh->vertices[i];
        if (options.palette && vertex.material >= options.palette_size) return false;
        if (arrays->normals) nook_surface_normal(vertex, arrays->normals + 3 * i);
        float position[3];
        nook_surface_position(vertex, position);
        for (size_t axis = 0; arrays->positions && axis < 3; axis++)
            arrays->positions[3 * i + axis] =
                (options.origin[axis] + position[axis]) * options.scale;
        batch[i % BATCH] = (packed_vertex)vertex.occlusion << NOOK_SHADE_SHIFT |
                           (packed_vertex)vertex.material << NOOK_TEXTURE_SHIFT;
        if (i % BATCH == BATCH - 1 || i == mesh->vertex_count - 1)
            nook_arrays_paint(arrays, i - i % BATCH, batch, NULL, i % BATCH + 1);
    }
    return true;
}

nook_status nook_triangulate_surface(nook_surfacer *surfacer, const nook_surface_mesh *mesh,
                                     const nook_surface_triangle_options *options,
                                     nook_triangles *triangles) {
    if (triangles) *triangles = (nook_triangles){0};
    if (!surfacer || !mesh || !triangles || (mesh->vertex_count && !mesh->vertices))
        return NOOK_ERROR_ARGUMENT;
    const nook_surface_triangle_options given =
        options ? *options : (nook_surface_triangle_options){0};
    const nook_triangle_options chosen = {
        given.attributes ? given.attributes : NOOK_POSITIONS | NOOK_NORMALS | NOOK_COLORS,
        {given.origin[0], given.origin[1], given.origin[2]},
        given.scale,
        .palette = given.palette,
        .palette_size = given.palette_size,
        .brightness = given.brightness};
    vertex_arrays *arrays = &surfacer->arrays;
    if (chosen.attributes >= NOOK_ATLAS_UVS || chosen.attributes & NOOK_UVS ||
        !nook_arrays_configure(arrays, chosen))
        return NOOK_ERROR_VALUE;
    if (mesh->vertex_count == 0) return NOOK_OK;
    if (!nook_arrays_reserve(arrays, &surfacer->allocator, mesh->vertex_count))
        return NOOK_ERROR_MEMORY;

    const nook_float_mode callers_mode = nook_float_mode_reset();
    const bool in_palette = unpack(arrays, mesh);
    nook_float_mode_restore(callers_mode);
    if (!in_palette) return NOOK_ERROR_VALUE;
    *triangles = (nook_triangles){.vertex_count = mesh->vertex_count,
                                  .indices = mesh->indices,
                                  .triangle_count = mesh->triangle_count};
    nook_arrays_share(arrays, 0, triangles);
    return NOOK_OK;
}
