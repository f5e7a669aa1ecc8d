#include "shapes.h"

#include <assert.h>
#include <string.h>

#include "../base/point3.h"

// `origin` is where the mesh's chunk starts in the grid.
static void mark_mesh(cube_grid *grid, const nook_mesh *mesh, const int origin[3]) {
    for (size_t i = 0; i < mesh->shape_count; i++) {
        bool in_reach = true; // A quad may reach one cell beyond its own.
        for (int axis = 0; axis < 3; axis++) {
            const int cell = origin[axis] + (int)(mesh->shapes[i].place >> 5 * axis & 31);
            in_reach = in_reach && cell >= -2 && cell <= NOOK_GRID_SIDE;
        }
        if (!in_reach) continue;
        const nook_shape_corners quad = nook_shape_unpack(mesh, i);
        for (int corner = 0; corner < 4; corner++) {
            int point[3];
            bool on_grid = true;
            for (int axis = 0; axis < 3; axis++) {
                const float at = quad.positions[corner][axis];
                point[axis] = origin[axis] + (int)at;
                on_grid = on_grid && at == (float)(int)at && (unsigned)point[axis] < NOOK_GRID_SIDE;
            }
            if (on_grid) nook_cubes_mark_point(grid, point);
        }
    }
}

void nook_shapes_mark_corners(cube_grid *grid, const nook_mesh *mesh,
                              const nook_triangle_options *options) {
    const int *size = options->chunk_size;
    mark_mesh(grid, mesh, (const int[3]){0});
    for (int i = 0; options->neighbours && i < NOOK_NEIGHBOUR_COUNT; i++) {
        const int origin[3] = {(i % 3 - 1) * size[0], (i / 3 % 3 - 1) * size[1],
                               (i / 9 - 1) * size[2]};
        if (i != NOOK_NEIGHBOUR(0, 0, 0) && options->neighbours[i])
            mark_mesh(grid, options->neighbours[i], origin);
    }
}

static bool has_area(const float a[3], const float b[3], const float c[3]) {
    const point3 from = point_load(a);
    const point3 normal =
        point_cross(point_sub(point_load(b), from), point_sub(point_load(c), from));
    return normal.x != 0 || normal.y != 0 || normal.z != 0;
}

void nook_shapes_cut(part_builder *part, const nook_shape_corners *quad, size_t first,
                     nook_list *geometry) {
    // A triangle is a quad of which one half has no area.
    const float(*at)[3] = quad->positions;
    const bool halves[2] = {has_area(at[0], at[1], at[2]), has_area(at[0], at[2], at[3])};
    const int sides = quad->flags & NOOK_TEMPLATE_TWO_SIDED ? 2 : 1;
    for (int back = 0; back < sides && (halves[0] || halves[1]); back++) {
        const uint32_t start = part->vertex_count;
        for (int i = 0; i < 4; i++) {
            if (i % 2 && !halves[i / 2]) continue;
            shape_vertex *vertex = (shape_vertex *)geometry->items + geometry->count++;
            vertex->number = first + part->vertex_count;
            memcpy(vertex->position, at[i], sizeof vertex->position);
            memcpy(vertex->uv, quad->uvs[i], sizeof vertex->uv);
            for (int axis = 0; axis < 3; axis++)
                vertex->normal[axis] = back ? 0 - quad->normal[axis] : quad->normal[axis];
            const packed_vertex shade = (uint32_t)(quad->occlusion[i] | quad->light[i].sun << 8 |
                                                   quad->light[i].emissive << 16);
            if (part->tints) part->tints[part->vertex_count] = tint_of(quad->color, quad->lamps[i]);
            part->vertices[part->vertex_count++] = NOOK_SHAPE_PLACE | shade << NOOK_SHADE_SHIFT |
                                                   (packed_vertex)quad->texture
                                                       << NOOK_TEXTURE_SHIFT;
        }
        for (uint32_t last = start + 2; last < part->vertex_count; last++)
            add_triangle(part, start, back ? last : last - 1, back ? last - 1 : last);
    }
}

void nook_shapes_place(const vertex_arrays *arrays, const nook_mesh *mesh,
                       const nook_list *geometry) {
    const nook_triangle_options *options = &arrays->options;
    for (size_t i = 0; i < geometry->count; i++) {
        const shape_vertex *vertex = (const shape_vertex *)geometry->items + i;
        const size_t to = vertex->number;
        for (size_t axis = 0; arrays->positions && axis < 3; axis++)
            arrays->positions[3 * to + axis] =
                (options->origin[axis] + vertex->position[axis]) * options->scale;
        if (arrays->normals)
            memcpy(arrays->normals + 3 * to, vertex->normal, sizeof vertex->normal);
        if (arrays->uvs && !options->palette_uvs)
            memcpy(arrays->uvs + 2 * to, vertex->uv, sizeof vertex->uv);
        if (!arrays->atlas_uvs) continue;
        // Its shade is in its colour, so it takes the atlas's last row, which has none.
        assert(mesh->atlas.height > 0);
        arrays->atlas_uvs[2 * to] = 0.5f;
        arrays->atlas_uvs[2 * to + 1] = 1 - 0.5f / (float)mesh->atlas.height;
    }
}
