// What the writers share.
#ifndef NOOK_IO_EXPORT_H
#define NOOK_IO_EXPORT_H

#include <nook/export.h>

enum { NOOK_NAME_SIZE = 260 };

// Checks that every part, node and material that the scene refers to is there, and is finite.
nook_status nook_check_scene(const FILE *file, const nook_scene *scene);
nook_status nook_check_materials(const FILE *file, const nook_scene *scene);

// A scene without materials or nodes acts as if it had some, which these give.
size_t nook_material_count(const nook_scene *scene);
nook_material nook_material_at(const nook_scene *scene, size_t index);
size_t nook_material_of(const nook_scene *scene, const nook_triangles *part);
size_t nook_node_count(const nook_scene *scene);
nook_node nook_node_at(const nook_scene *scene, size_t index);

// Such as "glass3": the same in every format.
void nook_material_name(const nook_scene *scene, size_t index, char name[NOOK_NAME_SIZE]);

// The linear colour that a material gives off, before its power.
void nook_material_glow(const nook_material *material, float glow[3]);

// The `*count` parts to write for a mesh, in order of material: its own, each followed by any
// underside. The caller frees them. Returns NULL if memory runs out.
nook_triangles *nook_sort_parts(const nook_scene *scene, const nook_triangle_mesh *mesh,
                                size_t *count);

// `*png` is for the caller to free.
nook_status nook_encode_png(const nook_image *image, uint8_t **png, size_t *size);

static inline nook_status finish_file(FILE *file) {
    return fflush(file) == 0 && !ferror(file) ? NOOK_OK : NOOK_ERROR_FILE;
}

#endif
