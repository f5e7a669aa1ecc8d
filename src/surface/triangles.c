// Unpacks a surface's vertices into the arrays that the caller asked for.
#include <nook/surface_triangles.h>

#include "../base/float_mode.h"
#include "surfacer.h"

// Those not asked for are NULL.
typedef struct vertex_arrays {
    float *positions, *normals;
    uint16_t *linear_colors;
    uint8_t *colors;
    uint16_t *materials;
} vertex_arrays;

typedef struct unpacking {
    nook_surface_triangle_options options;
    const srgb_tables *srgb;
    float brightness[256]; // By occlusion.
    vertex_arrays out;
} unpacking;

static bool is_amount(float value) { return isfinite(value) && value >= 0; }

// Returns false if an option has a value that it cannot take.
static bool settle_options(unpacking *job) {
    nook_surface_triangle_options *options = &job->options;
    if (options->attributes == 0) options->attributes = NOOK_POSITIONS | NOOK_NORMALS | NOOK_COLORS;
    if (options->scale == 0) options->scale = 1;
    const nook_brightness table =
        options->brightness ? *options->brightness : nook_brightness_default();
    for (int occlusion = 0; occlusion < 256; occlusion++) {
        const int level = occlusion < 192 ? 4 * occlusion : 3 * 255; // In 255ths.
        const int below = level < 2 * 255 ? level / 255 : 2;
        const float *ends = &table.at_occlusion[below], share = (float)(level - 255 * below) / 255;
        job->brightness[occlusion] = ends[0] * (1 - share) + ends[1] * share;
        if (!is_amount(job->brightness[occlusion])) return false;
    }
    return options->attributes < 2 * NOOK_TEXTURE_IDS && !(options->attributes & NOOK_UVS) &&
           is_amount(options->scale) && isfinite(options->origin[0]) &&
           isfinite(options->origin[1]) && isfinite(options->origin[2]);
}

static bool provide_arrays(nook_surfacer *surfacer, size_t count, unpacking *job) {
    // From the widest elements down, so that each array is aligned.
    static const struct {
        unsigned attribute;
        size_t size;
    } kinds[] = {{NOOK_POSITIONS, 12},
                 {NOOK_NORMALS, 12},
                 {NOOK_LINEAR_COLORS, 8},
                 {NOOK_COLORS, 4},
                 {NOOK_TEXTURE_IDS, 2}};
    enum { KINDS = sizeof kinds / sizeof *kinds };
    size_t start[KINDS + 1] = {0};
    for (int i = 0; i < KINDS; i++)
        start[i + 1] =
            start[i] + (job->options.attributes & kinds[i].attribute ? kinds[i].size : 0);
    char *memory =
        nook_list_reserve(&surfacer->allocator, &surfacer->triangles, count, start[KINDS]);
    if (!memory) return false;
    void *arrays[KINDS];
    for (int i = 0; i < KINDS; i++)
        arrays[i] = start[i + 1] > start[i] ? memory + start[i] * count : NULL;
    job->out = (vertex_arrays){arrays[0], arrays[1], arrays[2], arrays[3], arrays[4]};
    return true;
}

static void unpack_geometry(const unpacking *job, nook_surface_vertex vertex, size_t i) {
    if (job->out.normals) nook_surface_normal(vertex, job->out.normals + 3 * i);
    if (!job->out.positions) return;
    float position[3];
    nook_surface_position(vertex, position);
    for (size_t axis = 0; axis < 3; axis++)
        job->out.positions[3 * i + axis] =
            (job->options.origin[axis] + position[axis]) * job->options.scale;
}

static void unpack_look(const unpacking *job, nook_surface_vertex vertex, size_t i) {
    static const nook_paint white = {.color = {255, 255, 255, 255}};
    const nook_paint *palette = job->options.palette;
    const uint8_t *color = (palette ? &palette[vertex.material] : &white)->color;
    const vertex_arrays *out = &job->out;
    for (size_t c = 0; c < 3; c++) {
        const float shaded = job->srgb->linear[color[c]] * job->brightness[vertex.occlusion];
        if (out->colors) out->colors[4 * i + c] = encode_srgb(job->srgb, shaded);
        if (out->linear_colors)
            out->linear_colors[4 * i + c] = (uint16_t)quantize(shaded, UINT16_MAX);
    }
    if (out->colors) out->colors[4 * i + 3] = color[3];
    if (out->linear_colors) out->linear_colors[4 * i + 3] = (uint16_t)(color[3] * 257);
    if (out->materials) out->materials[i] = vertex.material;
}

static nook_status unpack(nook_surfacer *surfacer, const nook_surface_mesh *mesh, unpacking *job) {
    if (!settle_options(job)) return NOOK_ERROR_VALUE;
    if (mesh->vertex_count == 0) return NOOK_OK;
    if (!provide_arrays(surfacer, mesh->vertex_count, job)) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const nook_surface_vertex vertex = mesh->vertices[i];
        if (job->options.palette && vertex.material >= job->options.palette_size)
            return NOOK_ERROR_VALUE;
        unpack_geometry(job, vertex, i);
        unpack_look(job, vertex, i);
    }
    return NOOK_OK;
}

nook_status nook_triangulate_surface(nook_surfacer *surfacer, const nook_surface_mesh *mesh,
                                     const nook_surface_triangle_options *options,
                                     nook_triangles *triangles) {
    if (triangles) *triangles = (nook_triangles){0};
    if (!surfacer || !mesh || !triangles || (mesh->vertex_count && !mesh->vertices))
        return NOOK_ERROR_ARGUMENT;
    unpacking job = {.options = options ? *options : (nook_surface_triangle_options){0},
                     .srgb = &surfacer->srgb};
    const nook_float_mode callers_mode = nook_float_mode_reset();
    const nook_status status = unpack(surfacer, mesh, &job);
    nook_float_mode_restore(callers_mode);
    if (status != NOOK_OK || mesh->vertex_count == 0) return status;
    *triangles = (nook_triangles){.positions = job.out.positions,
                                  .normals = job.out.normals,
                                  .colors = job.out.colors,
                                  .linear_colors = job.out.linear_colors,
                                  .texture_ids = job.out.materials,
                                  .vertex_count = mesh->vertex_count,
                                  .indices = mesh->indices,
                                  .triangle_count = mesh->triangle_count};
    return NOOK_OK;
}
