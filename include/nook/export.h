/** Writing pictures and triangles to PNG, binary glTF and OBJ. Part of nook::io.
 *
 *  Each call writes to a stream opened in binary mode, which it flushes and leaves open, and may
 *  run on any thread. They take their working memory from malloc. Each returns
 *  NOOK_ERROR_ARGUMENT, NOOK_ERROR_VALUE or NOOK_ERROR_NOT_FINITE, with nothing written;
 *  NOOK_ERROR_LIMIT; NOOK_ERROR_MEMORY; or NOOK_ERROR_FILE, with errno set. */
#ifndef NOOK_EXPORT_H
#define NOOK_EXPORT_H

#include <stdio.h>

#include "material.h"
#include "triangles.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { NOOK_MAX_IMAGE_SIDE = 16384 };

typedef struct nook_image {
    const uint8_t *pixels; /**< Rows from the top, with no gaps. */
    int width, height;
    int channels; /**< 1 for grey, 3 for RGB or 4 for RGBA. */
} nook_image;

/** A named place in a scene. */
typedef struct nook_node {
    const char *name;   /**< May be NULL. Bytes that are not printable UTF-8 are written as '_'. */
    int32_t parent;     /**< An earlier node, or -1. */
    int32_t mesh;       /**< What it shows, or -1. */
    float matrix[3][4]; /**< To its parent, by row: a rotation or mirror, then a translation. */
} nook_node;

/** Parts need positions and 32-bit indices; those of one mesh must have the same arrays. */
typedef struct nook_scene {
    const nook_triangle_mesh *meshes;
    size_t mesh_count;
    const nook_node *nodes; /**< With none, each mesh is shown once, where it is. */
    size_t node_count;
    /** Indexed by `nook_triangles.material`. With none, every part is plain and matt. The colour
     *  of a material is only what it glows in: a surface's comes from its vertices or texture. */
    const nook_material *materials;
    size_t material_count;
    const nook_image *texture; /**< If not NULL, multiplies the colour of parts with UVs. */
    bool smooth_texture;       /**< glTF filters it bilinearly. It never has mipmaps. */
    /** Leaves out the undersides of translucent tops, which show water from below. */
    bool no_undersides;
} nook_scene;

/** The names by which OBJ files refer to each other. Either may be NULL, for none. */
typedef struct nook_obj_options {
    const char *material_file; /**< Where nook_write_mtl() goes. */
    const char *texture_file;  /**< Where nook_write_png() of the scene's texture goes. */
} nook_obj_options;

/** Writes an image whose sides are at most NOOK_MAX_IMAGE_SIDE. */
nook_status nook_write_png(FILE *file, const nook_image *image);

/** The same for 16-bit grey. */
nook_status nook_write_png16(FILE *file, const uint16_t *pixels, int width, int height);

/** Writes a whole scene as one file, of under 4 GiB. It prefers `linear_colors` to `colors`. */
nook_status nook_write_glb(FILE *file, const nook_scene *scene);

/** Writes a scene's geometry, an object for each node. It prefers `colors` to `linear_colors`. */
nook_status nook_write_obj(FILE *file, const nook_scene *scene, const nook_obj_options *options);

/** Writes the materials that an OBJ file refers to. */
nook_status nook_write_mtl(FILE *file, const nook_scene *scene, const nook_obj_options *options);

#ifdef __cplusplus
}
#endif

#endif
