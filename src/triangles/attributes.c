// Expands packed vertices into the arrays that the caller asked for.
#include <string.h>

#include "triangulator.h"

enum { BATCH = 128 };

typedef struct vertex_run {
    const nook_triangulator *triangulator;
    const nook_mesh *mesh;
    const nook_triangle_options *options;
    float at_occlusion[256]; // The brightness. Filled in only for colours.
    const packed_vertex *vertices;
    size_t count;
    char *unused; // Where the next array goes.
} vertex_run;

static void *take_array(vertex_run *run, size_t size) {
    void *array = run->unused;
    run->unused += size;
    return array;
}

static const float *expand_positions(vertex_run *run) {
    float *positions = take_array(run, run->count * 3 * sizeof(float));
    const float scale = run->options->scale;
    float origin[3];
    memcpy(origin, run->options->origin, sizeof origin);
    for (size_t i = 0; i < run->count; i++)
        for (int axis = 0; axis < 3; axis++)
            positions[3 * i + (size_t)axis] =
                (origin[axis] + (float)point_at((grid_point)run->vertices[i], axis)) * scale;
    return positions;
}

static const float *expand_normals(vertex_run *run) {
    static const float by_face[NOOK_FACE_COUNT][3] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                                      {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    float *normals = take_array(run, run->count * sizeof *by_face);
    for (size_t i = 0; i < run->count; i++)
        memcpy(&normals[3 * i], by_face[vertex_face(run->vertices[i])], sizeof *by_face);
    return normals;
}

static const nook_paint *paint_of(const vertex_run *run, packed_vertex vertex) {
    static const nook_paint white = {.color = {255, 255, 255, 255}};
    return run->options->palette ? &run->options->palette[vertex_texture(vertex)] : &white;
}

// Seen from outside, u runs right and v down. The top is seen with -Z up, the bottom with +Z.
static void tiled_uv(packed_vertex vertex, float uv[2]) {
    static const struct {
        int axis;
        float sign;
    } along[NOOK_FACE_COUNT][2] = {{{2, -1}, {1, -1}}, {{2, 1}, {1, -1}}, {{0, 1}, {2, 1}},
                                   {{0, 1}, {2, -1}},  {{0, 1}, {1, -1}}, {{0, -1}, {1, -1}}};
    const int face = vertex_face(vertex);
    for (int i = 0; i < 2; i++)
        uv[i] = along[face][i].sign * (float)point_at((grid_point)vertex, along[face][i].axis);
}

static const float *expand_uvs(vertex_run *run) {
    float *uvs = take_array(run, run->count * 2 * sizeof(float));
    for (size_t i = 0; i < run->count; i++) {
        if (run->options->palette_uvs)
            memcpy(&uvs[2 * i], paint_of(run, run->vertices[i])->uv, 2 * sizeof(float));
        else
            tiled_uv(run->vertices[i], &uvs[2 * i]);
    }
    return uvs;
}

// A quad's corner 0, which is its lowest on every axis.
static grid_point quad_position(const nook_mesh *mesh, size_t quad) {
    if (mesh->records) return mesh->records[quad] & NOOK_POINT_MASK;
    grid_point lowest = NOOK_POINT_MASK;
    for (size_t i = 0; i < 4; i++) {
        const grid_point corner = mesh->vertices[4 * quad + i] & NOOK_POINT_MASK;
        lowest = corner < lowest ? corner : lowest;
    }
    return lowest;
}

static const float *expand_atlas_uvs(vertex_run *run) {
    float *uvs = take_array(run, run->count * 2 * sizeof(float));
    for (size_t i = 0; i < run->count; i++) {
        const packed_vertex vertex = run->vertices[i];
        const size_t quad = vertex_shade(vertex);
        const grid_point along = (grid_point)vertex - quad_position(run->mesh, quad);
        const int normal = vertex_face(vertex) / 2;
        nook_atlas_coordinates(&run->mesh->atlas, quad, (float)point_at(along, (normal + 1) % 3),
                               (float)point_at(along, (normal + 2) % 3), &uvs[2 * i]);
    }
    return uvs;
}

// With an atlas, colours are not shaded.
static void choose_brightness(vertex_run *run) {
    for (int i = 0; i < 256; i++)
        run->at_occlusion[i] = run->mesh->atlas.places
                                   ? 1
                                   : nook_brightness_at(run->options->brightness, (float)i / 85);
}

static inline float brightness_of(const vertex_run *run, packed_vertex vertex) {
    const uint32_t shade = vertex_shade(vertex);
    const float brightness = run->at_occlusion[shade & 255];
    if (!run->options->sun_altitude) return brightness;
    return brightness * nook_light_brightness((float)(shade >> 8 & 255) / 255,
                                              (float)(shade >> 16) / 255,
                                              *run->options->sun_altitude);
}

// The shaded colours of some vertices, linear and from 0 to `top`. Alpha is left to the caller.
// Gathering, clamping and rounding are separate loops, so that the last two become vector code.
static void shade_batch(const vertex_run *run, size_t first, size_t count, int top,
                        uint16_t *levels) {
    const float *linear = run->triangulator->srgb.linear;
    float values[4 * BATCH];
    for (size_t i = 0; i < count; i++) {
        const uint8_t *color = paint_of(run, run->vertices[first + i])->color;
        const float brightness = brightness_of(run, run->vertices[first + i]);
        for (size_t c = 0; c < 4; c++) values[4 * i + c] = linear[color[c]] * brightness;
    }
    for (size_t i = 0; i < 4 * count; i++) values[i] = values[i] < 1 ? values[i] : 1;
    for (size_t i = 0; i < 4 * count; i++)
        levels[i] = (uint16_t)(((int)(values[i] * (float)(2 * top)) + 1) >> 1);
}

static size_t batch_size(const vertex_run *run, size_t first) {
    return run->count - first < BATCH ? run->count - first : BATCH;
}

static const uint8_t *expand_colors(vertex_run *run) {
    uint8_t *colors = take_array(run, run->count * 4);
    const uint8_t *encoded = run->triangulator->srgb.encoded;
    for (size_t first = 0; first < run->count; first += BATCH) {
        uint16_t levels[4 * BATCH];
        const size_t count = batch_size(run, first);
        shade_batch(run, first, count, NOOK_LINEAR_STEPS - 1, levels);
        for (size_t i = 0; i < count; i++) {
            const uint8_t color[4] = {encoded[levels[4 * i]], encoded[levels[4 * i + 1]],
                                      encoded[levels[4 * i + 2]],
                                      paint_of(run, run->vertices[first + i])->color[3]};
            memcpy(&colors[4 * (first + i)], color, sizeof color);
        }
    }
    return colors;
}

static const uint16_t *expand_linear_colors(vertex_run *run) {
    uint16_t *colors = take_array(run, run->count * 4 * sizeof *colors);
    for (size_t first = 0; first < run->count; first += BATCH)
        shade_batch(run, first, batch_size(run, first), UINT16_MAX, colors + 4 * first);
    for (size_t i = 0; i < run->count; i++)
        colors[4 * i + 3] = (uint16_t)(paint_of(run, run->vertices[i])->color[3] * 257);
    return colors;
}

static const uint16_t *expand_texture_ids(vertex_run *run) {
    uint16_t *ids = take_array(run, run->count * sizeof *ids);
    for (size_t i = 0; i < run->count; i++) ids[i] = vertex_texture(run->vertices[i]);
    return ids;
}

static const uint16_t *shorten_indices(vertex_run *run, const uint32_t *indices, size_t count) {
    uint16_t *shortened = take_array(run, count * sizeof *shortened);
    for (size_t i = 0; i < count; i++) shortened[i] = (uint16_t)indices[i];
    return shortened;
}

// Only the last two arrays have sizes that could misalign a float.
static void expand_part(vertex_run *run, const uint32_t *indices, nook_triangles *part) {
    const unsigned wanted = run->options->attributes;
    take_array(run, (uintptr_t)run->unused % sizeof(float));
    if (wanted & NOOK_POSITIONS) part->positions = expand_positions(run);
    if (wanted & NOOK_NORMALS) part->normals = expand_normals(run);
    if (wanted & NOOK_UVS) part->uvs = expand_uvs(run);
    if (wanted & NOOK_ATLAS_UVS) part->atlas_uvs = expand_atlas_uvs(run);
    if (wanted & NOOK_COLORS) part->colors = expand_colors(run);
    if (wanted & NOOK_LINEAR_COLORS) part->linear_colors = expand_linear_colors(run);
    if (wanted & NOOK_TEXTURE_IDS) part->texture_ids = expand_texture_ids(run);
    if (run->options->short_indices)
        part->short_indices = shorten_indices(run, indices, 3 * part->triangle_count);
    else
        part->indices = indices;
}

static size_t arrays_size(const nook_triangulator *triangulator,
                          const nook_triangle_options *options) {
    static const size_t sizes[] = {12, 12, 8, 4, 8, 2, 8}; // By bit of nook_attribute.
    size_t size = triangulator->parts.count * sizeof(float);
    for (size_t bit = 0; bit < sizeof sizes / sizeof *sizes; bit++)
        if (options->attributes >> bit & 1) size += sizes[bit] * triangulator->vertices.count;
    return size + (options->short_indices ? triangulator->indices.count * sizeof(uint16_t) : 0);
}

nook_status nook_expand_parts(nook_triangulator *triangulator, const nook_mesh *mesh,
                              const nook_triangle_options *options) {
    char *arrays = nook_list_reserve(&triangulator->allocator, &triangulator->arrays,
                                     arrays_size(triangulator, options), 1);
    if (!arrays) return NOOK_ERROR_MEMORY;
    vertex_run run = {triangulator, mesh, options, .vertices = triangulator->vertices.items,
                      .unused = arrays};
    if (options->attributes & (NOOK_COLORS | NOOK_LINEAR_COLORS)) choose_brightness(&run);
    const uint32_t *indices = triangulator->indices.items;
    for (size_t i = 0; i < triangulator->parts.count; i++) {
        nook_triangles *part = (nook_triangles *)triangulator->parts.items + i;
        run.count = part->vertex_count;
        expand_part(&run, indices, part);
        run.vertices += part->vertex_count;
        indices += 3 * part->triangle_count;
    }
    return NOOK_OK;
}
