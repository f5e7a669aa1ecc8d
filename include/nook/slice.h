/** Pictures of a mesh's AO and light, a layer of cells at a time, drawn without a GPU. */
#ifndef NOOK_SLICE_H
#define NOOK_SLICE_H

#include "triangles.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NOOK_MAX_SLICE_ZOOM = 512 };

typedef enum nook_slice_show {
    NOOK_SLICE_AO,
    NOOK_SLICE_LIGHT, /**< Sun is white, white lamps are warm, and others have their colour. */
    NOOK_SLICE_AO_AND_LIGHT
} nook_slice_show;

/** All zero draws the AO of the whole chunk, as 512 x 512 RGB pixels. */
typedef struct nook_slice_options {
    nook_slice_show show;
    bool outline; /**< Draw each quad's edges, and its diagonal where that affects its shade. */
    int zoom;     /**< Pixels a cell. 0 means 16. */
    int width, height; /**< Of the picture. 0 means 32 cells. */
    int left, top;     /**< The pixel where the chunk's 32 x 32 cells start. It may be outside. */
    int channels;      /**< 1 (grey), 3 (RGB) or 4 (RGBA). 0 means 3. */
    const nook_paint *palette; /**< By texture id, times any cell colour. NULL: all white. */
    size_t palette_size;
    const nook_brightness *brightness; /**< NULL: the default preset. */
    const float *sun_altitude;         /**< As for nook_light_brightness(). NULL: overhead. */
} nook_slice_options;

/** Draws side `face` of the cells whose coordinate on that face's axis is `layer` (0..31), as seen
 *  from outside and shaded as Nook's shaders do it. The mesh may have any format and AO mode.
 *  Of those cells' shapes and fluids, each pixel shows the nearest quad that faces the viewer.
 *  +Y is up; from above or below, +X is right.
 *
 *  `pixels` has `size` bytes: sRGB rows from the top, with no padding. Those that no face covers
 *  are left alone, so chunks can share a picture. It allocates nothing, and any thread may call it.
 *
 *  Returns NOOK_ERROR_ARGUMENT for a NULL other than `options`; NOOK_ERROR_COORDINATE_RANGE for the
 *  layer; NOOK_ERROR_VALUE for a bad face or option, or a texture id past the palette;
 *  NOOK_ERROR_BUFFER_SIZE; or NOOK_ERROR_NO_LIGHT. After an error nothing is drawn. */
nook_status nook_mesh_slice(const nook_mesh *mesh, nook_face face, int layer,
                            const nook_slice_options *options, uint8_t *pixels, size_t size);

#ifdef __cplusplus
}
#endif

#endif
