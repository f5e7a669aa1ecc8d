// The public calls: a triangulator's life, and the checking of options.
#include "triangulator.h"

#include <string.h>

#include "../base/float_mode.h"
#include "../base/memory.h"

nook_triangulator *nook_triangulator_create(const nook_triangulator_options *options) {
    const nook_allocator allocator = options ? options->allocator : (nook_allocator){0};
    if (!nook_allocator_valid(&allocator)) return NULL;
    nook_triangulator *triangulator = nook_allocate(&allocator, sizeof *triangulator);
    if (!triangulator) return NULL;
    memset(triangulator, 0, sizeof *triangulator);
    triangulator->allocator = allocator;
    fill_srgb_tables(&triangulator->srgb);
    return triangulator;
}

void nook_triangulator_destroy(nook_triangulator *triangulator) {
    if (!triangulator) return;
    const nook_allocator allocator = triangulator->allocator;
    nook_list_release(&allocator, &triangulator->order);
    nook_list_release(&allocator, &triangulator->vertices);
    nook_list_release(&allocator, &triangulator->indices);
    nook_list_release(&allocator, &triangulator->parts);
    nook_list_release(&allocator, &triangulator->arrays);
    nook_release(&allocator, triangulator, sizeof *triangulator);
}

static bool is_amount(float value) { return isfinite(value) && value >= 0; }

// Returns false if an option has a value that it cannot take.
static bool fill_in_defaults(nook_triangle_options *options, const nook_mesh *mesh,
                             const nook_brightness *brightness) {
    if (options->attributes == 0)
        options->attributes = NOOK_POSITIONS | NOOK_NORMALS | NOOK_UVS | NOOK_COLORS |
                              (mesh->atlas.places ? NOOK_ATLAS_UVS : 0);
    if (options->scale == 0) options->scale = 1;
    if (!options->brightness) options->brightness = brightness;

    bool valid = options->attributes < 2 * NOOK_ATLAS_UVS && is_amount(options->scale) &&
                 (options->palette || !options->palette_uvs);
    for (int i = 0; i < 4; i++) valid = valid && is_amount(options->brightness->at_occlusion[i]);
    for (int axis = 0; axis < 3; axis++) {
        int *size = &options->chunk_size[axis];
        if (*size == 0) *size = NOOK_CHUNK_SIZE;
        valid = valid && *size > 0 && *size <= NOOK_CHUNK_SIZE && isfinite(options->origin[axis]);
    }
    return valid;
}

// Whether the mesh can give these arrays, without colours that silently lack its shade.
static bool can_give(const nook_mesh *mesh, unsigned attributes) {
    if (attributes & NOOK_ATLAS_UVS) return mesh->atlas.places != NULL;
    return !(attributes & (NOOK_COLORS | NOOK_LINEAR_COLORS)) ||
           (!mesh->atlas.places && !mesh->volume.words);
}

static bool lacks_quads(const nook_mesh *mesh) {
    return mesh && mesh->quad_count > 0 && !mesh->vertices && !mesh->records;
}

nook_status nook_triangulate(nook_triangulator *triangulator, const nook_mesh *mesh,
                             const nook_triangle_options *options, nook_triangle_mesh *triangles) {
    if (triangles) *triangles = (nook_triangle_mesh){0};
    if (!triangulator || !mesh || !triangles || lacks_quads(mesh)) return NOOK_ERROR_ARGUMENT;
    nook_triangle_options chosen = options ? *options : (nook_triangle_options){0};
    for (int i = 0; chosen.neighbours && i < NOOK_NEIGHBOUR_COUNT; i++)
        if (i != NOOK_NEIGHBOUR(0, 0, 0) && lacks_quads(chosen.neighbours[i]))
            return NOOK_ERROR_ARGUMENT;
    const nook_brightness brightness = nook_brightness_default();
    if (!fill_in_defaults(&chosen, mesh, &brightness)) return NOOK_ERROR_VALUE;
    if (mesh->quad_count == 0) return NOOK_OK;
    if (!can_give(mesh, chosen.attributes)) return NOOK_ERROR_VALUE;
    const float overhead = 1;
    if (!chosen.sun_altitude) chosen.sun_altitude = &overhead;
    if (!mesh->light) chosen.sun_altitude = NULL;

    const nook_float_mode callers_mode = nook_float_mode_reset();
    if (!chosen.keep_t_junctions) nook_mark_corners(triangulator, mesh, &chosen);
    nook_status status = nook_cut_parts(triangulator, mesh, &chosen);
    if (status == NOOK_OK) status = nook_expand_parts(triangulator, mesh, &chosen);
    nook_float_mode_restore(callers_mode);
    if (status == NOOK_OK)
        *triangles = (nook_triangle_mesh){triangulator->parts.items, triangulator->parts.count};
    return status;
}
