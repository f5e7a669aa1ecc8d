// Checks a mesh against the reference, whichever way its faces were merged.
#ifndef NOOK_TESTS_MESH_CHECK_H
#define NOOK_TESTS_MESH_CHECK_H

#include "reference/mesh.h"

// cmocka's own assertion is a call, which is too slow to make for every face.
#define expect(condition)                                                                          \
    ((condition) ? (void)0 : (void)_assert_true(0, #condition, __FILE__, __LINE__))

// The four vertices of a quad in either format, with their occlusion, sun and emissive light.
typedef struct nook_drawn_quad {
    nook_vertex vertices[4];
    int shade[4][NOOK_CHANNELS];
    int min[3], max[3];
} nook_drawn_quad;

nook_drawn_quad nook_drawn_quad_of(const nook_mesh *mesh, size_t number);

// The number of unit faces that a mesh covers.
size_t nook_count_faces(const nook_mesh *mesh);

// Fails the test unless the mesh has exactly the reference's faces, shades, models, ranges and
// bounds.
void nook_check_mesh(const nook_cells *volume, const nook_mesh_options *options,
                     const nook_mesh *mesh);

// The part of that for shape quads. Grows `min` and `max` by the cells that have any.
void nook_check_shapes(const nook_cells *volume, const nook_mesh_options *options,
                       const nook_mesh *mesh, int min[3], int max[3]);

// A mesher for each instruction set that this CPU runs.
typedef struct nook_meshers {
    nook_mesher *each[NOOK_SIMD_COUNT];
    int count;
} nook_meshers;

// A cmocka group's set-up and tear-down, with a nook_meshers as its state.
int nook_create_meshers(void **state);
int nook_destroy_meshers(void **state);

// Meshes with each, and fails the test unless all succeed with the same bytes.
nook_mesh nook_mesh_on_every_set(const nook_meshers *meshers, const nook_view *view,
                                 const nook_mesh_options *options);

#endif
