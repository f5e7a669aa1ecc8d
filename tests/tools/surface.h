// Measures a soup of triangles, knowing nothing of how it was made.
#ifndef NOOK_TESTS_SURFACE_H
#define NOOK_TESTS_SURFACE_H

#include <nook/triangles.h>

// All zero is an empty one.
typedef struct nook_surface {
    size_t triangles, flat_triangles;
    // Each edge adds a hash, and the same edge reversed takes it away: 0 means no open edge.
    uint64_t open_edges;
    double area, volume;
    float min[3], max[3];
} nook_surface;

// Returns the triangle's area, and its normal unless that is NULL.
double nook_surface_add(nook_surface *surface, const float *a, const float *b, const float *c,
                        double normal[3]);

// Measure the files that the writers make, with node transforms applied.
nook_surface nook_surface_of_glb(const char *path);
nook_surface nook_surface_of_obj(const char *path);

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

// Follows a printf-style path such as "meshes/0/name". NULL if nothing is there.
const struct cJSON *nook_json_at(const struct cJSON *json, const char *format, ...);

#endif
