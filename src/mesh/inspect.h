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

static inline bool mesh_has_color(const nook_mesh *mesh) {
    return mesh->lamps || mesh->colors || mesh->shape_lamps || mesh->shape_colors;
}

// One of a quad's four vertices, in either format.
static inline nook_vertex mesh_vertex(const nook_mesh *mesh, size_t number, int index) {
    if (!mesh->records) return nook_vertex_unpack(mesh->vertices[4 * number + (size_t)index]);
    const nook_quad quad = nook_quad_unpack(mesh->records[number]);
    return nook_quad_vertex(&quad, index);
}

static inline nook_lamp_light white_lamp(uint8_t level) {
    return (nook_lamp_light){level, level, level, 0};
}

// Entry `at` of a mesh's lamp light, whether or not that has colour.
static inline nook_lamp_light mesh_lamp_light(const nook_mesh *mesh, size_t at) {
    if (mesh->lamps) return mesh->lamps[at];
    return white_lamp(mesh->light ? mesh->light[at].emissive : 0);
}

static inline uint32_t mesh_cell_color(const nook_mesh *mesh, size_t quad) {
    return mesh->colors ? mesh->colors[quad] : UINT32_MAX;
}

// Whether it counts quads that it does not point at.
static inline bool mesh_lacks_quads(const nook_mesh *mesh) {
    return (mesh->quad_count && !mesh->vertices && !mesh->records) ||
           (mesh->shape_count && (!mesh->shapes || !mesh->templates));
}

#endif
