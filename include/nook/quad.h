/** Reading and drawing quads: the two packed formats, their indices, and brightness.
 *  The inline functions are exported too, for bindings. */
#ifndef NOOK_QUAD_H
#define NOOK_QUAD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    NOOK_MAX_VERTEX_TEXTURE = 511,
    /** The most quads in a chunk: every face of every cell, as with leaves. */
    NOOK_MAX_QUADS = 6 * NOOK_CHUNK_CELLS
};

/** A vertex, packed low to high as `x:6 y:6 z:6 face:3 occlusion:2 texture:9`. */
typedef struct nook_vertex {
    uint8_t position[3]; /**< 0..32 within the chunk. */
    uint8_t face;        /**< A nook_face. */
    uint8_t occlusion;   /**< 0 is open, 3 is darkest. */
    uint16_t texture;
} nook_vertex;

/** A quad record. The low word packs `x:6 y:6 z:6 face:3 occlusion:8 flipped:1 open:1`, and the
 *  high word `texture:16 width:6 height:6 emission:4`. The width runs along axis
 *  `(face / 2 + 1) % 3` and the height along the one after. Corner `c` lies `c & 1` widths and
 *  `c >> 1` heights from `position`. With NOOK_AO_SHADER, a seam's record has bit 31 set, and in
 *  place of its occlusion the light byte that its whole face has. */
typedef struct nook_quad {
    uint8_t position[3];
    uint8_t face;
    uint8_t width, height;
    uint8_t occlusion[4]; /**< By corner. */
    bool flipped;         /**< The diagonal joins corners 1 and 2, not 0 and 3. */
    bool open;            /**< With NOOK_AO_SHADER: its block receives no AO. */
    uint16_t texture;
    uint8_t emission; /**< With NOOK_AO_SHADER and light: the least emissive light that it has. */
} nook_quad;

/** Light levels 0..15, scaled to 0..255. */
typedef struct nook_vertex_light {
    uint8_t sun, emissive;
} nook_vertex_light;

/** Lamp light by channel, in the same scale. */
typedef struct nook_lamp_light {
    uint8_t red, green, blue, unused;
} nook_lamp_light;

/** A quad of a shape, in 16 bytes. Its geometry and texture are those of a nook_template, and its
 *  shade is in the order of that template's corners. nook_shape_unpack() reads it. */
typedef struct nook_shape_quad {
    uint32_t place; /**< Its cell and template, packed low to high as `x:5 y:5 z:5 number:17`. */
    /** From 0 (open) to 255 (occlusion 3). A fluid has that as 0..15 in the high nibble. The low
     *  one is the corner's height in sixteenths of a cell, less one, which scales the template's
     *  y. */
    uint8_t occlusion[4];
    nook_vertex_light light[4]; /**< Zero without lighting. */
} nook_shape_quad;

/** A shape quad's vertices wind counter-clockwise, and its diagonal joins 0 and 2. */
typedef struct nook_shape_corners {
    float positions[4][3]; /**< Within the chunk. */
    float uvs[4][2];
    uint8_t occlusion[4]; /**< 0..255. */
    nook_vertex_light light[4];
    nook_lamp_light lamps[4]; /**< Equal to the emissive light if the mesh has no `shape_lamps`. */
    uint32_t color;           /**< Opaque white if the mesh has no `shape_colors`. */
    float normal[3];
    float flow[3]; /**< The way that a fluid runs, with a length of 1; or zero. */
    uint8_t cell[3];
    uint8_t face; /**< This and the next two are its template's. */
    uint8_t flags;
    uint16_t texture;
} nook_shape_corners;

inline nook_vertex nook_vertex_unpack(uint32_t vertex) {
    const nook_vertex unpacked = {
        {(uint8_t)(vertex & 63), (uint8_t)(vertex >> 6 & 63), (uint8_t)(vertex >> 12 & 63)},
        (uint8_t)(vertex >> 18 & 7),
        (uint8_t)(vertex >> 21 & 3),
        (uint16_t)(vertex >> 23)};
    return unpacked;
}

inline nook_quad nook_quad_unpack(uint64_t record) {
    const nook_quad unpacked = {
        {(uint8_t)(record & 63), (uint8_t)(record >> 6 & 63), (uint8_t)(record >> 12 & 63)},
        (uint8_t)(record >> 18 & 7),
        (uint8_t)(record >> 48 & 63),
        (uint8_t)(record >> 54 & 63),
        {(uint8_t)(record >> 21 & 3), (uint8_t)(record >> 23 & 3), (uint8_t)(record >> 25 & 3),
         (uint8_t)(record >> 27 & 3)},
        (record >> 29 & 1) != 0,
        (record >> 30 & 1) != 0,
        (uint16_t)(record >> 32),
        (uint8_t)(record >> 60)};
    return unpacked;
}

/** The corner that is vertex `index` (0..3) of a quad. Vertices wind counter-clockwise seen from
 *  outside, and the diagonal joins 0 and 2, as in the 32-bit format. */
inline int nook_quad_corner(const nook_quad *quad, int index) {
    const int turn = (quad->face & 1 ? -(index + quad->flipped) : index + quad->flipped) & 3;
    return turn ^ turn >> 1;
}

/** Vertex `index` (0..3) of a quad. */
inline nook_vertex nook_quad_vertex(const nook_quad *quad, int index) {
    const int corner = nook_quad_corner(quad, index);
    const int across = (quad->face / 2 + 1) % 3, up = (across + 1) % 3;
    nook_vertex vertex = {{quad->position[0], quad->position[1], quad->position[2]},
                          quad->face,
                          quad->occlusion[corner],
                          quad->texture};
    if (corner & 1) vertex.position[across] = (uint8_t)(vertex.position[across] + quad->width);
    if (corner & 2) vertex.position[up] = (uint8_t)(vertex.position[up] + quad->height);
    return vertex;
}

/** Writes six indices a quad: 0,1,2, 0,2,3, then the same plus 4, and so on. One buffer of
 *  NOOK_MAX_QUADS quads serves every chunk. */
inline void nook_quad_indices(size_t quad_count, uint32_t *indices) {
    const uint8_t pattern[6] = {0, 1, 2, 0, 2, 3};
    for (size_t i = 0; i < 6 * quad_count; i++) indices[i] = (uint32_t)(i / 6 * 4 + pattern[i % 6]);
}

/** What linear colour is multiplied by at occlusion 0..3. Use a preset, or any four values. */
typedef struct nook_brightness {
    float at_occlusion[4];
} nook_brightness;

inline nook_brightness nook_brightness_default(void) {
    const nook_brightness preset = {{1.0f, 0.7f, 0.5f, 0.2f}};
    return preset;
}

inline nook_brightness nook_brightness_strong(void) {
    const nook_brightness preset = {{1.0f, 0.5f, 0.25f, 0.1f}};
    return preset;
}

/** The brightness at an occlusion of 0..3 that may lie between two levels. */
inline float nook_brightness_at(const nook_brightness *brightness, float occlusion) {
    const int level = occlusion >= 2 ? 2 : occlusion >= 1;
    const float *at = brightness->at_occlusion + level, past = occlusion - (float)level;
    return at[0] * (1 - past) + at[1] * past;
}

/** What light multiplies linear colour by, beside the AO's brightness. `sun` and `emissive` are
 *  0..1. `sun_altitude` is 0 at the horizon and 1 overhead, and anything below 0 is night. It is
 *  applied only here, so day and night need no new mesh. */
inline float nook_light_brightness(float sun, float emissive, float sun_altitude) {
    const float moonlight = 0.04f, darkest = 0.01f;
    const float altitude = sun_altitude > 1 ? 1 : sun_altitude > 0 ? sun_altitude : 0;
    const float from_sky = sun * sun * (moonlight + (1 - moonlight) * altitude);
    return 1 - (1 - darkest) * (1 - from_sky) * (1 - emissive * emissive);
}

#ifdef __cplusplus
}
#endif

#endif
