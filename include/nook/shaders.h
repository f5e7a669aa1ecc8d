/** GLSL that draws Nook's meshes, and the data that it reads. docs/drawing.md shows how to bind it.
 *  The same files are installed in share/nook/shaders. Any thread may make these calls. */
#ifndef NOOK_SHADERS_H
#define NOOK_SHADERS_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

/** No shader, with all that it includes, is longer. */
enum { NOOK_MAX_SHADER_SIZE = 32768 };

typedef enum nook_dialect { NOOK_GLSL_330, NOOK_GLSL_ES_300, NOOK_GLSL_VULKAN } nook_dialect;

/** How the vertex shader gets its quad. GLSL ES 300 has only the first. */
typedef enum nook_fetch {
    NOOK_FETCH_INSTANCED, /**< From attributes: each quad is an instance of a 4-vertex strip. */
    /** From buffer textures, by nook_quad_indices() or nook_sort_translucent(). */
    NOOK_FETCH_INDEXED,
    NOOK_FETCH_ARRAYS /**< From buffer textures, six vertices a quad, as nook::gpu draws. */
} nook_fetch;

typedef struct nook_shader_options {
    nook_dialect dialect;
    nook_fetch fetch;
    nook_format format; /**< This and the next two are those that the mesh was made with. */
    nook_ao ao;
    nook_lighting lighting;
    nook_layer layer;
    bool encode_srgb; /**< For a framebuffer that does not. Otherwise the output is linear. */
    /** Draws `nook_mesh.shapes` and not the cubes. With NOOK_FETCH_INDEXED it draws both, and an
     *  index with NOOK_SHAPE_INDEX is a shape's. */
    bool shapes;
    bool levels; /**< The chunk's origin has a fourth number: its level of detail. */
    bool drops;  /**< Reads `nook_mesh.drops`, so that coarse water has its true height. */
    /** All chunks and streams may lie in one buffer: attributes 4 to 6 have the texel at which each
     *  of the chunk's streams starts. Not for NOOK_FETCH_INSTANCED. */
    bool one_buffer;
    bool lamps;  /**< Reads `nook_mesh.lamps` and `shape_lamps`. Set it for a mesh that has them. */
    bool colors; /**< The same for `nook_mesh.colors` and `shape_colors`. */
} nook_shader_options;

/** Writes "block.vert", "block.frag", "surface.vert" or "surface.frag" to `text`, ready to compile:
 *  with its #version, the macros for `options`, the files that it includes, and a final zero.
 *  Returns NOOK_ERROR_ARGUMENT for a NULL other than `options`, NOOK_ERROR_VALUE for an unknown
 *  name or a bad option, NOOK_ERROR_NO_COLOR for `lamps` with an atlas or shader AO, or
 *  NOOK_ERROR_BUFFER_SIZE. After an error `text` is empty. */
nook_status nook_shader_source(const char *name, const nook_shader_options *options, char *text,
                               size_t capacity);

/** One file as it is installed, such as "quad.glsl", as a static string; NULL if there is none. */
const char *nook_shader_file(const char *name);

/** The uniform block `nook_frame`, in its std140 layout. */
typedef struct nook_frame {
    float view_projection[16]; /**< By column, for an eye at the origin. */
    /** The eye lies `eye_offset` into `eye_cell`, so that no float grows far from the origin. */
    int32_t eye_cell[3];
    int32_t tint_period; /**< Cells after which the tint map repeats: a power of two. */
    float eye_offset[3];
    float pixel_size; /**< At a distance of 1. Quads grow by a little of it to close pinholes. */
    nook_brightness brightness;
    float side_brightness[4]; /**< Of faces along X, of tops, of faces along Z, and of bottoms. */
    float fog_color[3];       /**< Linear. */
    float fog_distance;       /**< Where only fog is left. 0 means no fog. */
    float sun_altitude;       /**< As nook_light_brightness() takes it. */
    float time;        /**< In seconds. The image of a flowing fluid moves one cell in each. */
    int32_t tint_maps; /**< How many the tint texture holds, one below another. */
    /** Not 0 while the eye is inside a translucent block, whose faces then show from behind. */
    int32_t submerged;
} nook_frame;

/** The frame for an eye inside the world, whose `view_projection` has no translation, and a
 *  viewport `height` pixels high. It has the default brightness, equally bright sides, the sun
 *  overhead, no fog and one tint map with a period of 1024. Neither pointer may be NULL. */
nook_frame nook_frame_make(const double eye[3], const float view_projection[16], int height);

typedef enum nook_look_flag {
    NOOK_LOOK_TURN_90 = 1, /**< Clockwise, seen from outside. Both together make 270. */
    NOOK_LOOK_TURN_180 = 2,
    NOOK_LOOK_MIRROR = 4, /**< Left to right, before any turn. */
    NOOK_LOOK_TINT = 8, /**< Multiply by the first tint map, at the point's x and z in the world. */
    /** Lay the next image over this one, by its alpha, and tint only that: a grass block's side. */
    NOOK_LOOK_OVERLAY = 64,
    /** For glass. Otherwise a translucent top is also seen from below, as water's must be. */
    NOOK_LOOK_ONE_SIDED = 128
} nook_look_flag;

/** In place of NOOK_LOOK_TINT, which is map 0: the flags for tint map 0..6. */
#define NOOK_LOOK_TINT_MAP(map) (NOOK_LOOK_TINT * ((map) + 1))

/** How the faces with one texture id are drawn. The shaders read a table of these, by texture id,
 *  from an RG32UI texture that is NOOK_LOOKS_WIDTH wide. */
typedef struct nook_look {
    uint8_t color[4]; /**< sRGB, and alpha. It multiplies the image. */
    uint16_t image;   /**< A layer of the array texture. */
    uint8_t flags;    /**< A mask of nook_look_flag. */
    uint8_t glow;     /**< The least light that it is drawn with, 0..255. */
} nook_look;

enum {
    NOOK_LOOKS_WIDTH = 256,
    NOOK_TEMPLATES_WIDTH = 6 * 256 /**< Of the RGBA32UI texture of a table's nook_template array. */
};

#ifdef __cplusplus
}
#endif

#endif
