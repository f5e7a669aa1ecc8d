// Reads exported files back.
#ifndef NOOK_TESTS_SURFACE_H
#define NOOK_TESTS_SURFACE_H

#include "triangles/soup.h"

// Measure the files that the writers make, with node transforms applied.
nook_surface nook_surface_of_glb(const char *path);
nook_surface nook_surface_of_obj(const char *path);
nook_surface nook_surface_of_smooth_obj(const char *path);

// The whole of a file, with a NUL after it, for the caller to free.
char *nook_read_file(const char *path, size_t *size);

typedef struct nook_glb {
    char *bytes;
    struct cJSON *json;
    const char *binary;
} nook_glb;

nook_glb nook_glb_open(const char *path);
void nook_glb_close(nook_glb *glb);

// The data of the accessor with this number.
const void *nook_glb_data(const nook_glb *glb, int accessor, size_t *count);

// The same for a member of the first mesh's first primitive, such as "attributes/COLOR_0".
const void *nook_glb_array(const nook_glb *glb, const char *name, size_t *count);

// The RGB texels of its first image, for stbi_image_free().
uint8_t *nook_glb_texture(const nook_glb *glb, int *width, int *height);

// Follows a printf-style path such as "meshes/0/name". NULL if nothing is there.
const struct cJSON *nook_json_at(const struct cJSON *json, const char *format, ...);

#endif
