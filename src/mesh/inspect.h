// Questions that the readers of a finished mesh share.
#ifndef NOOK_MESH_INSPECT_H
#define NOOK_MESH_INSPECT_H

#include <nook/mesh.h>

// The first words of a nook_volume.
enum { VOLUME_HEADER, VOLUME_WALLS, VOLUME_LIGHT, VOLUME_CASTS_BY_FACE, VOLUME_CASTS_AO };

static inline bool mesh_has_light(const nook_mesh *mesh) {
    return mesh->light || mesh->shapes_lit || mesh->atlas.channels > 1 ||
           (mesh->volume.words && mesh->volume.words[VOLUME_LIGHT]);
}

// Whether it counts quads that it does not point at.
static inline bool mesh_lacks_quads(const nook_mesh *mesh) {
    return (mesh->quad_count && !mesh->vertices && !mesh->records) ||
           (mesh->shape_count && (!mesh->shapes || !mesh->templates));
}

#endif
