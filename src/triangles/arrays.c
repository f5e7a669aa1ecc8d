#include "arrays.h"

#include <assert.h>
#include <string.h>

enum { BATCH = 128 };

static bool is_amount(float value) { return isfinite(value) && value >= 0; }

bool nook_arrays_configure(vertex_arrays *arrays, nook_triangle_options options) {
    if (options.scale == 0) options.scale = 1;
    arrays->options = options;
    arrays->brightness = options.brightness ? *options.brightness : nook_brightness_default();
    bool valid = is_amount(options.scale) && (options.palette || !options.palette_uvs);
    for (int i = 0; i < 4; i++) valid = valid && is_amount(arrays->brightness.at_occlusion[i]);
    for (int axis = 0; axis < 3; axis++) valid = valid && isfinite(options.origin[axis]);
    return valid;
}

// Gives an array its place in `memory`, or only counts its bytes if that is NULL.
static void *take(char *memory, size_t *used, unsigned wanted, size_t size) {
    if (!wanted) return NULL;
    *used += size;
    return memory ? memory + *used - size : NULL;
}

// From the widest elements down, so that each array is aligned. Returns the bytes that they take.
static size_t lay_out(vertex_arrays *arrays, char *memory, size_t count) {
    const unsigned wanted = arrays->options.attributes;
    size_t used = 0;
    arrays->positions = take(memory, &used, wanted & NOOK_POSITIONS, 12 * count);
    arrays->normals = take(memory, &used, wanted & NOOK_NORMALS, 12 * count);
    arrays->uvs = take(memory, &used, wanted & NOOK_UVS, 8 * count);
    arrays->atlas_uvs = take(memory, &used, wanted & NOOK_ATLAS_UVS, 8 * count);
    arrays->linear_colors = take(memory, &used, wanted & NOOK_LINEAR_COLORS, 8 * count);
    arrays->colors = take(memory, &used, wanted & NOOK_COLORS, 4 * count);
    arrays->texture_ids = take(memory, &used, wanted & NOOK_TEXTURE_IDS, 2 * count);
    return used;
}

bool nook_arrays_reserve(vertex_arrays *arrays, const nook_allocator *allocator, size_t count) {
    char *memory = nook_list_reserve(allocator, &arrays->memory, lay_out(arrays, NULL, count), 1);
    lay_out(arrays, memory, count);
    return memory != NULL;
}

void nook_arrays_share(const vertex_arrays *arrays, size_t first, nook_triangles *part) {
    if (arrays->positions) part->positions = arrays->positions + 3 * first;
    if (arrays->normals) part->normals = arrays->normals + 3 * first;
    if (arrays->uvs) part->uvs = arrays->uvs + 2 * first;
    if (arrays->atlas_uvs) part->atlas_uvs = arrays->atlas_uvs + 2 * first;
    if (arrays->linear_colors) part->linear_colors = arrays->linear_colors + 4 * first;
    if (arrays->colors) part->colors = arrays->colors + 4 * first;
    if (arrays->texture_ids) part->texture_ids = arrays->texture_ids + first;
}

static const nook_paint *paint_of(const vertex_arrays *arrays, packed_vertex vertex) {
    static const nook_paint white = {.color = {255, 255, 255, 255}};
    if (!arrays->options.palette) return &white;
    assert(vertex >> NOOK_TEXTURE_SHIFT < arrays->options.palette_size);
    return &arrays->options.palette[vertex >> NOOK_TEXTURE_SHIFT];
}

// `lamp` is the vertex's emissive light, or one channel of it.
static inline float brightness_of(const vertex_arrays *arrays, packed_vertex vertex, uint8_t lamp) {
    if (vertex & NOOK_IN_ATLAS) return 1;
    const uint32_t shade = vertex_shade(vertex);
    const float brightness = arrays->at_occlusion[shade & 255];
    if (!arrays->options.sun_altitude) return brightness;
    return brightness * nook_light_brightness((float)(shade >> 8 & 255) / 255, (float)lamp / 255,
                                              *arrays->options.sun_altitude);
}

// Gives a vertex's linear red, green and blue, and returns its alpha.
static inline uint8_t shade_plain(const vertex_arrays *arrays, packed_vertex vertex,
                                  float value[4]) {
    const uint8_t *color = paint_of(arrays, vertex)->color;
    const float brightness = brightness_of(arrays, vertex, (uint8_t)(vertex_shade(vertex) >> 16));
    for (size_t c = 0; c < 4; c++) value[c] = arrays->srgb.linear[color[c]] * brightness;
    return color[3];
}

static inline uint8_t shade_tinted(const vertex_arrays *arrays, packed_vertex vertex,
                                   vertex_tint tint, float value[4]) {
    const uint8_t *color = paint_of(arrays, vertex)->color;
    const float *linear = arrays->srgb.linear;
    for (size_t c = 0; c < 4; c++)
        value[c] = linear[color[c]] * linear[tint >> 8 * c & 255] *
                   brightness_of(arrays, vertex, (uint8_t)(tint >> (32 + 8 * c)));
    return (uint8_t)((color[3] * (tint >> 24 & 255) + 127) / 255);
}

static void round_levels(const float *values, size_t count, int top, uint16_t *levels) {
    for (size_t i = 0; i < count; i++)
        levels[i] = (uint16_t)(((int)(values[i] * (float)(2 * top)) + 1) >> 1);
}

// Gathering, clamping and rounding are separate loops, so that the last two become vector code.
static void shade_batch(const vertex_arrays *arrays, size_t first, const packed_vertex *vertices,
                        const vertex_tint *tints, size_t count) {
    float values[4 * BATCH];
    uint8_t alphas[BATCH];
    for (size_t i = 0; i < count; i++)
        alphas[i] = tints ? shade_tinted(arrays, vertices[i], tints[i], values + 4 * i)
                          : shade_plain(arrays, vertices[i], values + 4 * i);
    for (size_t i = 0; i < 4 * count; i++) values[i] = values[i] < 1 ? values[i] : 1;
    if (arrays->linear_colors) {
        uint16_t *colors = arrays->linear_colors + 4 * first;
        round_levels(values, 4 * count, UINT16_MAX, colors);
        for (size_t i = 0; i < count; i++) colors[4 * i + 3] = (uint16_t)(alphas[i] * 257);
    }
    if (arrays->colors) {
        const uint8_t *encoded = arrays->srgb.encoded;
        uint8_t *colors = arrays->colors + 4 * first;
        uint16_t levels[4 * BATCH];
        round_levels(values, 4 * count, NOOK_LINEAR_STEPS - 1, levels);
        for (size_t i = 0; i < count; i++) {
            const uint8_t color[4] = {encoded[levels[4 * i]], encoded[levels[4 * i + 1]],
                                      encoded[levels[4 * i + 2]], alphas[i]};
            memcpy(colors + 4 * i, color, sizeof color);
        }
    }
}

void nook_arrays_paint(const vertex_arrays *arrays, size_t first, const packed_vertex *vertices,
                       const vertex_tint *tints, size_t count) {
    for (size_t i = 0; (arrays->colors || arrays->linear_colors) && i < count; i += BATCH)
        shade_batch(arrays, first + i, vertices + i, tints ? tints + i : NULL,
                    count - i < BATCH ? count - i : BATCH);
    for (size_t i = 0; arrays->texture_ids && i < count; i++)
        arrays->texture_ids[first + i] = (uint16_t)(vertices[i] >> NOOK_TEXTURE_SHIFT);
    for (size_t i = 0; arrays->uvs && arrays->options.palette_uvs && i < count; i++)
        memcpy(arrays->uvs + 2 * (first + i), paint_of(arrays, vertices[i])->uv, sizeof(float[2]));
}
