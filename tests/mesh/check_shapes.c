// Checks a mesh's shape quads against the reference, however their boxes were cut into quads.
#include <math.h>

#include "check.h"
#include "support/test.h"

// What the mesh has in one cell.
typedef struct {
    uint64_t small_faces[6], quads; // The second is a mask of a block's free-form quads.
    int fluid_sides;
} cell_survey;

typedef struct {
    const nook_cells *volume;
    const nook_mesh_options *options;
    const nook_shape_corners *quad;
    int cell[3];
    float points[4][3]; // In the cell.
    const nook_block *block;
    cell_survey *seen;
} checked_quad;

static void check_shade(const checked_quad *it, nook_shape_place where) {
    for (int i = 0; i < 4; i++) {
        float point[3] = {it->points[i][0], it->points[i][1], it->points[i][2]};
        // A fluid is shaded as if it filled its cell.
        if (where == NOOK_OF_FLUID) point[1] = ceilf(point[1]);
        double wanted[NOOK_CHANNELS];
        nook_reference_shape_shade(it->volume, it->options, it->cell, it->quad->face, where, point,
                                   wanted);
        bool at_corner = true;
        for (int axis = 0; axis < 3; axis++) at_corner &= point[axis] == 0 || point[axis] == 1;
        const double slack = at_corner ? 1e-9 : 2.5;
        expect(fabs(it->quad->occlusion[i] - wanted[NOOK_OCCLUSION]) <=
               (where == NOOK_OF_FLUID ? 8.5 : slack));
        expect(fabs(it->quad->light[i].sun - wanted[NOOK_SUN]) <= slack);
        expect(fabs(it->quad->light[i].emissive - wanted[NOOK_EMISSIVE]) <= slack);
    }
    const uint8_t *ao = it->quad->occlusion;
    expect(it->quad->flags & NOOK_TEMPLATE_FIXED_DIAGONAL || ao[0] + ao[2] >= ao[1] + ao[3]);
}

// Both triangles must wind counter-clockwise, seen from outside.
static void check_winding(const checked_quad *it) {
    const int face = it->quad->face, u = (face / 2 + 1) % 3, v = (face / 2 + 2) % 3;
    for (int i = 1; i < 3; i++) {
        const float *a = it->points[0], *b = it->points[i], *c = it->points[i + 1];
        const float area = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        expect(face & 1 ? area < 0 : area > 0);
    }
}

static void check_fluid(const checked_quad *it, int layer) {
    const nook_block *fluid = it->block->fluid ? &it->volume->blocks[it->block->fluid] : it->block;
    const int face = it->quad->face;
    float heights[2][2];
    expect(nook_reference_fluid(it->volume, it->cell, heights) >> face & 1 &&
           !(it->seen->fluid_sides >> face & 1));
    expect(layer == (int)fluid->layer && it->quad->texture == fluid->textures[face]);
    it->seen->fluid_sides |= 1 << face;
    int raised = 0;
    for (int i = 0; i < 4; i++) {
        const float *point = it->points[i];
        expect(point[1] == 0 || point[1] == heights[(int)point[0]][(int)point[2]]);
        expect(face / 2 == 1 || point[face / 2] == (float)!(face & 1));
        raised += point[1] > 0;
    }
    expect(raised == (face == NOOK_FACE_POS_Y ? 4 : face == NOOK_FACE_NEG_Y ? 0 : 2));
    check_winding(it);
    check_shade(it, NOOK_OF_FLUID);
}

static void check_box_face(const checked_quad *it) {
    const int face = it->quad->face, normal = face / 2, u = (normal + 1) % 3, v = (normal + 2) % 3;
    int low[3], high[3], voxel[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = (int)(NOOK_GRID * fminf(it->points[0][axis], it->points[2][axis]));
        high[axis] = (int)(NOOK_GRID * fmaxf(it->points[0][axis], it->points[2][axis]));
    }
    expect(low[normal] == high[normal] && it->quad->texture == it->block->textures[face]);
    voxel[normal] = low[normal] - !(face & 1);
    bool needed = false;
    for (voxel[v] = low[v]; voxel[v] < high[v]; voxel[v]++)
        for (voxel[u] = low[u]; voxel[u] < high[u]; voxel[u]++) {
            const nook_small_face kind =
                nook_reference_small_face(it->volume, it->cell, voxel, face);
            expect(kind != NOOK_NOT_SOLID && !(it->seen->small_faces[face] & small_voxel(voxel)));
            it->seen->small_faces[face] |= small_voxel(voxel);
            needed |= kind == NOOK_SHOWN;
        }
    expect(needed);
    check_winding(it);
    check_shade(it, low[normal] == (face & 1 ? 0 : NOOK_GRID) ? NOOK_ON_SIDE : NOOK_INSIDE);
}

static const nook_block_quad *quads_of(const nook_block *block, size_t *count) {
    static const nook_block_quad cross[2] = {{{{0, 0, 0}, {1, 0, 1}, {1, 1, 1}, {0, 1, 0}},
                                              {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                              .two_sided = true},
                                             {{{0, 0, 1}, {1, 0, 0}, {1, 1, 0}, {0, 1, 1}},
                                              {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                              .two_sided = true}};
    *count = block->shape == NOOK_SHAPE_CROSS ? 2 : block->quad_count;
    return block->shape == NOOK_SHAPE_CROSS ? cross : block->quads;
}

static bool has_corners_of(const checked_quad *it, const nook_block_quad *given, int first) {
    bool same = true;
    for (int i = 0; i < 12; i++)
        same &= it->points[i / 3][i % 3] == given->corners[(first + i / 3) % 4][i % 3] &&
                it->quad->uvs[i / 3][i % 2] == given->uvs[(first + i / 3) % 4][i % 2];
    return same;
}

static void check_free_quad(const checked_quad *it) {
    size_t count, number = 0;
    const nook_block_quad *given = quads_of(it->block, &count);
    while (number < count &&
           (it->seen->quads >> number & 1 ||
            !(has_corners_of(it, &given[number], 0) || has_corners_of(it, &given[number], 1))))
        number++;
    assert_true(number < count);
    it->seen->quads |= UINT64_C(1) << number;
    expect(it->quad->texture ==
           (it->block->shape == NOOK_SHAPE_CROSS ? it->block->textures[0] : given[number].texture));
    expect(given[number].two_sided == ((it->quad->flags & NOOK_TEMPLATE_TWO_SIDED) != 0));
    for (int axis = 0; axis < 3 && !given[number].two_sided; axis++)
        expect(it->quad->normal[it->quad->face / 2] * (it->quad->face & 1 ? -1.0f : 1.0f) >=
               fabsf(it->quad->normal[axis]));
    expect(!given[number].two_sided || it->quad->face == NOOK_FACE_POS_Y);
    check_shade(it, NOOK_INSIDE);
}

static void check_nothing_is_missing(const nook_cells *volume, const int cell[3],
                                     const cell_survey *seen) {
    float heights[2][2];
    expect(seen->fluid_sides == nook_reference_fluid(volume, cell, heights));
    if (!nook_reference_has_quads(volume, cell)) return;
    const nook_block *block = &volume->blocks[volume->ids[volume_index(cell)]];
    size_t count;
    const nook_block_quad *given = quads_of(block, &count);
    for (size_t i = 0; i < count; i++) {
        bool culled = false;
        for (int face = 0; face < 6; face++)
            culled |=
                given[i].cull_side >> face & 1 && nook_reference_side_is_hidden(volume, cell, face);
        expect((seen->quads >> i & 1) != culled);
    }
    for (int i = 0; i < 6 * NOOK_GRID * NOOK_GRID * NOOK_GRID && block->shape == NOOK_SHAPE_BOXES;
         i++) {
        const int face = i % 6, voxel[3] = {i / 6 % NOOK_GRID, i / 6 / NOOK_GRID % NOOK_GRID,
                                            i / 6 / NOOK_GRID / NOOK_GRID};
        expect(seen->small_faces[face] & small_voxel(voxel) ||
               nook_reference_small_face(volume, cell, voxel, face) != NOOK_SHOWN);
    }
}

void nook_check_shapes(const nook_cells *volume, const nook_mesh_options *options,
                       const nook_mesh *mesh, int min[3], int max[3]) {
    static cell_survey seen[NOOK_CHUNK_CELLS];
    if (!volume->shapes) {
        assert_int_equal(mesh->shape_count, 0);
        return;
    }
    memset(seen, 0, sizeof seen);
    uint32_t next = 0;
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        expect(mesh->shape_layers[layer].first == next);
        for (uint32_t i = 0; i < mesh->shape_layers[layer].count; i++) {
            const nook_shape_corners quad = nook_shape_unpack(mesh, next++);
            checked_quad it = {volume, options, &quad,
                               .cell = {quad.cell[0], quad.cell[1], quad.cell[2]}};
            for (int axis = 0; axis < 3; axis++) {
                expect(it.cell[axis] < volume->size[axis]);
                for (int k = 0; k < 4; k++)
                    it.points[k][axis] = quad.positions[k][axis] - (float)it.cell[axis];
                if (it.cell[axis] < min[axis]) min[axis] = it.cell[axis];
                if (it.cell[axis] >= max[axis]) max[axis] = it.cell[axis] + 1;
            }
            it.block = &volume->blocks[volume->ids[volume_index(it.cell)]];
            it.seen = &seen[it.cell[0] + 32 * (it.cell[1] + 32 * it.cell[2])];
            if (quad.flags & NOOK_TEMPLATE_FLUID) {
                check_fluid(&it, layer);
                continue;
            }
            expect(nook_reference_has_quads(volume, it.cell) && layer == (int)it.block->layer);
            (it.block->shape == NOOK_SHAPE_BOXES ? check_box_face : check_free_quad)(&it);
        }
    }
    expect(next == mesh->shape_count && mesh->shape_output_size == 16 * mesh->shape_count);
    for (int i = 0; i < NOOK_CHUNK_CELLS; i++) {
        const int cell[3] = {i % 32, i / 32 % 32, i / 1024};
        if (cell[0] < volume->size[0] && cell[1] < volume->size[1] && cell[2] < volume->size[2])
            check_nothing_is_missing(volume, cell, &seen[i]);
    }
}
