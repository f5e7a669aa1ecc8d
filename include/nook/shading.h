/** Shade that lies beside a mesh, so that quads can merge whatever their AO and light. */
#ifndef NOOK_SHADING_H
#define NOOK_SHADING_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A texture with one texel for each cell corner of a quad, to be sampled with bilinear filtering
 *  and no mipmaps. Quads that are shaded alike share texels. */
typedef struct nook_atlas {
    /** Rows from y = 0, with no padding. A texel is its occlusion, from 0 (open) to 255 (occlusion
     *  3). With light, sun, emissive and 255 follow. If the mesh has shapes, the last row is
     *  open and fully lit. */
    const uint8_t *texels;
    int width, height;
    int channels; /**< 1, or 4 with light. */
    /** One a quad, packed low to high as `x:14 y:14 across:1 up:1`. A point `s` cells along the
     *  quad's width and `t` along its height (see nook_quad) is at the centre of texel
     *  (x + across * s, y + up * t). No point reaches another quad's texels, so nothing bleeds. */
    const uint32_t *places;
} nook_atlas;

/** The texture coordinates, 0..1, of the point (s, t) on the quad with number `quad`. */
inline void nook_atlas_coordinates(const nook_atlas *atlas, size_t quad, float s, float t,
                                   float uv[2]) {
    const uint32_t place = atlas->places[quad];
    uv[0] = ((float)(place & 0x3fff) + (float)(place >> 28 & 1) * s + 0.5f) / (float)atlas->width;
    uv[1] = ((float)(place >> 14 & 0x3fff) + (float)(place >> 29 & 1) * t + 0.5f) /
            (float)atlas->height;
}

/** What a fragment shader needs to shade any face of a chunk: an integer texture (R32UI) that is
 *  NOOK_VOLUME_WIDTH words wide and `height` high. Nook's shaders read it.
 *
 *  Word 0 holds, in two bits each, the axes that the rest calls x, y and z, and then the
 *  nook_lighting. Word 1 is where the walls start, or 0 if the cells that cast AO are exactly those
 *  that stop light, on all sides. Word 2 is where the light starts. Word 3 is 0, or where six
 *  planes start that replace the next one for the faces along +x, -x, +y and so on, as shapes
 *  darken only some of those. From word 4 comes a plane of the cells that cast AO. A plane has two
 *  words for each row, number `34 * (z + 1) + y + 1`: bit i is cell x = i - 1 in the first, and
 *  x = i + 1 in the second. The walls are three planes, of the cells from which no light passes to
 *  the next along x, y and z. The light is 34^3 bytes, x fastest. */
typedef struct nook_volume {
    const uint32_t *words;
    int height;
} nook_volume;

enum { NOOK_VOLUME_WIDTH = 64 };

#ifdef __cplusplus
}
#endif

#endif
