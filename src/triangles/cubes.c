#include "cubes.h"

#include <string.h>

#include "../base/bits.h"
#include "../base/vec_portable.h"
#include "../mesh/inspect.h"

// A point of a chunk's grid, packed as the low 18 bits of a vertex or record are. A packed vertex's
// place is that and the face. With an atlas, its shade is the number of its quad.
typedef uint32_t grid_point;
enum { NOOK_POINT_MASK = (1 << 18) - 1, NOOK_PLACE_MASK = (1 << 21) - 1 };

static inline int point_at(grid_point point, int axis) { return (int)(point >> 6 * axis & 63); }
static inline int vertex_face(packed_vertex vertex) { return (int)(vertex >> 18 & 7); }

// The steps from a record's corner 0 to its corners 1 and 2.
static inline void record_sides(uint64_t record, grid_point *across, grid_point *up) {
    static const uint8_t shifts[8] = {6, 6, 12, 12, 0, 0, 6, 6};
    const unsigned face = record >> 18 & 7;
    *across = (grid_point)(record >> 48 & 63) << shifts[face];
    *up = (grid_point)(record >> 54 & 63) << shifts[(face + 2) & 7];
}

// The word of `corners` for the line through a point.
static inline uint64_t *corner_line(cube_grid *grid, grid_point point, int axis) {
    return &grid->corners[axis][point_at(point, axis ? 0 : 1)][point_at(point, axis < 2 ? 2 : 1)];
}

static inline void mark(cube_grid *grid, grid_point point) {
    *corner_line(grid, point, 0) |= UINT64_C(1) << point_at(point, 0);
    *corner_line(grid, point, 1) |= UINT64_C(1) << point_at(point, 1);
    *corner_line(grid, point, 2) |= UINT64_C(1) << point_at(point, 2);
}

void nook_cubes_mark_point(cube_grid *grid, const int point[3]) {
    mark(grid, (grid_point)(point[0] | point[1] << 6 | point[2] << 12));
}

// In either winding.
static inline void quad_corners(const nook_mesh *mesh, size_t quad, grid_point corners[4]) {
    if (mesh->records) {
        grid_point across, up;
        record_sides(mesh->records[quad], &across, &up);
        corners[0] = mesh->records[quad] & NOOK_POINT_MASK;
        corners[1] = corners[0] + across;
        corners[2] = corners[1] + up;
        corners[3] = corners[0] + up;
    } else {
        for (size_t i = 0; i < 4; i++) corners[i] = mesh->vertices[4 * quad + i] & NOOK_POINT_MASK;
    }
}

// Whether a record reaches the points whose bits under `mask` are `bits`. On each axis those are
// 0, or under `high`, the chunk's far side.
static inline bool reaches(uint64_t record, grid_point mask, grid_point high, grid_point bits) {
    if (record & mask & ~high) return false;
    grid_point across, up;
    record_sides(record, &across, &up);
    return (((grid_point)record + across + up) & high) == bits;
}

// A neighbour's point is ours too if it lies on the side or edge that we share: if its bits under
// `mask` are `theirs`. In our grid those bits are `ours`.
static void mark_shared(cube_grid *grid, const nook_mesh *neighbour, const int offset[3],
                        const int chunk_size[3]) {
    grid_point mask = 0, high = 0, theirs = 0, ours = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (offset[axis] != 0) mask |= 63u << 6 * axis;
        if (offset[axis] < 0) high |= 63u << 6 * axis;
        if (offset[axis] < 0) theirs |= (grid_point)chunk_size[axis] << 6 * axis;
        if (offset[axis] > 0) ours |= (grid_point)chunk_size[axis] << 6 * axis;
    }
    const uint64_t *records = neighbour->records;
    const size_t quad_count = neighbour->quad_count;
    for (size_t quad = 0; quad < quad_count; quad++) {
        if (records && !reaches(records[quad], mask, high, theirs)) continue;
        grid_point corners[4];
        quad_corners(neighbour, quad, corners);
        for (int i = 0; i < 4; i++)
            if ((corners[i] & mask) == theirs) mark(grid, corners[i] - theirs + ours);
    }
}

void nook_cubes_mark_corners(cube_grid *grid, const nook_mesh *mesh,
                             const nook_triangle_options *options) {
    memset(grid->corners, 0, sizeof grid->corners);
    for (size_t quad = 0; quad < mesh->quad_count; quad++) {
        grid_point corners[4];
        quad_corners(mesh, quad, corners);
        for (int i = 0; i < 4; i++) mark(grid, corners[i]);
    }
    for (int i = 0; options->neighbours && i < NOOK_NEIGHBOUR_COUNT; i++) {
        const int offset[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        // One that shares only a point cannot split an edge.
        const bool shares_a_line = offset[0] * offset[1] * offset[2] == 0;
        if (options->neighbours[i] && shares_a_line && i != NOOK_NEIGHBOUR(0, 0, 0))
            mark_shared(grid, options->neighbours[i], offset, options->chunk_size);
    }
}

// `place` is the vertex's among its quad's four in the side streams, and `level` its 2-bit AO.
static inline packed_vertex packed_shade(const nook_mesh *mesh, size_t quad, int place,
                                         uint64_t level) {
    if (mesh->atlas.places) return NOOK_IN_ATLAS | (packed_vertex)quad << NOOK_SHADE_SHIFT;
    const size_t at = 4 * quad + (size_t)place;
    packed_vertex shade = mesh->soft_ao ? mesh->soft_ao[at] : 85 * level;
    if (mesh->light) shade |= (uint32_t)(mesh->light[at].sun << 8 | mesh->light[at].emissive << 16);
    return shade << NOOK_SHADE_SHIFT;
}

NOOK_INLINE void quad_vertices(const nook_mesh *mesh, size_t quad, packed_vertex vertices[4]) {
    if (mesh->records) {
        const uint64_t record = mesh->records[quad];
        const nook_quad unpacked = nook_quad_unpack(record);
        grid_point across, up;
        record_sides(record, &across, &up);
        const packed_vertex first = (record & NOOK_PLACE_MASK) | record >> 32 << NOOK_TEXTURE_SHIFT;
        const grid_point steps[4] = {0, across, up, across + up};
        for (int i = 0; i < 4; i++) {
            const int corner = nook_quad_corner(&unpacked, i);
            vertices[i] = (first + steps[corner]) |
                          packed_shade(mesh, quad, corner, record >> (21 + 2 * corner) & 3);
        }
    } else {
        for (int i = 0; i < 4; i++) {
            const packed_vertex vertex = mesh->vertices[4 * quad + (size_t)i];
            vertices[i] = (vertex & NOOK_PLACE_MASK) | vertex >> 23 << NOOK_TEXTURE_SHIFT |
                          packed_shade(mesh, quad, i, vertex >> 21 & 3);
        }
    }
}

static void quad_tints(const nook_mesh *mesh, size_t quad, vertex_tint tints[4]) {
    const nook_quad unpacked = nook_quad_unpack(mesh->records ? mesh->records[quad] : 0);
    for (int i = 0; i < 4; i++) {
        const int place = mesh->records ? nook_quad_corner(&unpacked, i) : i;
        tints[i] =
            tint_of(mesh_cell_color(mesh, quad), mesh_lamp_light(mesh, 4 * quad + (size_t)place));
    }
}

NOOK_INLINE uint32_t add_vertex(part_builder *part, packed_vertex vertex, vertex_tint tint) {
    const grid_point point = (grid_point)vertex;
    uint32_t *last =
        &part->grid->last_vertex[point_at(point, 2)][point_at(point, 1)][point_at(point, 0)];
    // Stored first and counted if new, because a branch here would be taken at random. Going by
    // `shareable` and not by the count lets a quad's vertices be looked up at the same time.
    const uint32_t count = part->vertex_count, guess = *last, in_range = guess < part->shareable;
    part->vertices[count] = vertex;
    uint32_t found = in_range & (part->vertices[guess & (0 - in_range)] == vertex);
    if (part->tints) {
        part->tints[count] = tint;
        found &= part->tints[guess & (0 - in_range)] == tint;
    }
    part->vertex_count += 1 - found;
    return *last = count - ((count - guess) & (0 - found));
}

// Appends to `outline` the corners that lie strictly between two vertices. They take the shade of
// `from`: faces merge only along directions in which what their vertices hold does not change.
NOOK_INLINE uint32_t *add_splits(part_builder *part, packed_vertex from, vertex_tint tint,
                                 packed_vertex to, uint32_t *outline) {
    const grid_point start = from & NOOK_POINT_MASK, end = to & NOOK_POINT_MASK;
    const grid_point length = start < end ? end - start : start - end;
    if (!(length & ~(1u | 1u << 6 | 1u << 12))) return outline;

    const int axis = lowest_bit(length) / 6, first = point_at(start, axis);
    const uint64_t a = UINT64_C(1) << first, b = UINT64_C(1) << point_at(end, axis);
    const uint64_t between = a < b ? b - 2 * a : a - 2 * b;
    const packed_vertex line = from - ((packed_vertex)first << 6 * axis);
    for (uint64_t left = *corner_line(part->grid, start, axis) & between; left;) {
        const int next = a < b ? lowest_bit(left) : highest_bit(left);
        left ^= UINT64_C(1) << next;
        *outline++ = add_vertex(part, line + ((packed_vertex)next << 6 * axis), tint);
    }
    return outline;
}

// Zips the outline together from vertex 1 to vertex 3, along both of its sides. Each triangle has
// points of both, so none is flat; and a quad with no split keeps its diagonal from 0 to 2.
NOOK_INLINE void add_quad(part_builder *part, const packed_vertex quad[4],
                          const vertex_tint tints[4], bool split) {
    uint32_t outline[NOOK_MAX_OUTLINE], *end = outline;
    const uint32_t *opposite = outline;
    part->shareable = part->vertex_count;
    for (int i = 1; i <= 4; i++) {
        if (i == 3) opposite = end;
        *end++ = add_vertex(part, quad[i & 3], tints[i & 3]);
        if (split) end = add_splits(part, quad[i & 3], tints[i & 3], quad[(i + 1) & 3], end);
    }
    const uint32_t *right = outline + 1, *left = end - 1;
    add_triangle(part, *left, outline[0], *right);
    while (left - right > 2) {
        if (opposite - right > left - opposite) {
            add_triangle(part, *left, right[0], right[1]);
            right++;
        } else {
            add_triangle(part, left[0], *right, left[-1]);
            left--;
        }
    }
    add_triangle(part, *left, *right, *opposite);
}

NOOK_INLINE void cut(part_builder *part, const nook_mesh *mesh, const uint64_t *quads, size_t count,
                     bool split, bool tinted) {
    part_builder builder = *part; // A copy can stay in registers.
    if (!tinted) builder.tints = NULL;
    for (size_t i = 0; i < count; i++) {
        packed_vertex quad[4];
        vertex_tint tints[4] = {0};
        quad_vertices(mesh, (uint32_t)quads[i], quad);
        if (tinted) quad_tints(mesh, (uint32_t)quads[i], tints);
        add_quad(&builder, quad, tints, split);
    }
    *part = builder;
}

// The loop is compiled twice, so that a mesh without colour pays nothing for it.
void nook_cubes_cut(part_builder *part, const nook_mesh *mesh, const uint64_t *quads, size_t count,
                    bool split) {
    if (part->tints)
        cut(part, mesh, quads, count, split, true);
    else
        cut(part, mesh, quads, count, split, false);
}

// Seen from outside, u runs right and v down. The top is seen with -Z up, the bottom with +Z.
static void tiled_uv(packed_vertex vertex, float uv[2]) {
    static const struct {
        int axis;
        float sign;
    } along[NOOK_FACE_COUNT][2] = {{{2, -1}, {1, -1}}, {{2, 1}, {1, -1}}, {{0, 1}, {2, 1}},
                                   {{0, 1}, {2, -1}},  {{0, 1}, {1, -1}}, {{0, -1}, {1, -1}}};
    const int face = vertex_face(vertex);
    for (int i = 0; i < 2; i++)
        uv[i] = along[face][i].sign * (float)point_at((grid_point)vertex, along[face][i].axis);
}

static void atlas_uv(const nook_mesh *mesh, packed_vertex vertex, float uv[2]) {
    const size_t quad = vertex_shade(vertex);
    grid_point corners[4], lowest = NOOK_POINT_MASK; // That is the quad's corner 0.
    quad_corners(mesh, quad, corners);
    for (int i = 0; i < 4; i++) lowest = corners[i] < lowest ? corners[i] : lowest;
    const grid_point along = (grid_point)vertex - lowest;
    const int normal = vertex_face(vertex) / 2;
    nook_atlas_coordinates(&mesh->atlas, quad, (float)point_at(along, (normal + 1) % 3),
                           (float)point_at(along, (normal + 2) % 3), uv);
}

void nook_cubes_place(const vertex_arrays *arrays, const nook_mesh *mesh,
                      const packed_vertex *vertices, size_t count) {
    static const float by_face[NOOK_FACE_COUNT][3] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                                      {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    const nook_triangle_options options = arrays->options;
    float *const positions = arrays->positions, *const normals = arrays->normals;
    for (size_t i = 0; positions && i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            positions[3 * i + (size_t)axis] =
                (options.origin[axis] + (float)point_at((grid_point)vertices[i], axis)) *
                options.scale;
    for (size_t i = 0; normals && i < count; i++)
        memcpy(normals + 3 * i, by_face[vertex_face(vertices[i])], sizeof *by_face);
    for (size_t i = 0; arrays->uvs && !options.palette_uvs && i < count; i++)
        tiled_uv(vertices[i], arrays->uvs + 2 * i);
    for (size_t i = 0; arrays->atlas_uvs && i < count; i++)
        if (vertices[i] & NOOK_IN_ATLAS) atlas_uv(mesh, vertices[i], arrays->atlas_uvs + 2 * i);
}

// `origin` is where the mesh's chunk starts in the grid.
static void mark_drops(cube_grid *grid, const nook_mesh *mesh, const int origin[3]) {
    const nook_range range = mesh->layers[NOOK_LAYER_TRANSLUCENT];
    for (size_t quad = range.first; quad < range.first + range.count; quad++) {
        grid_point corners[4];
        quad_corners(mesh, quad, corners);
        int low[3], high[3], top = 0;
        for (int axis = 0; axis < 3; axis++) {
            const int a = origin[axis] + point_at(corners[0], axis),
                      b = origin[axis] + point_at(corners[2], axis);
            const int least = a < b ? a : b, most = a + b - least;
            if (axis == 1) top = most;
            low[axis] = least > 0 ? least : 0;
            high[axis] = most < NOOK_CHUNK_SIZE ? most : NOOK_CHUNK_SIZE;
        }
        for (int z = low[2]; z <= high[2]; z++)
            for (int y = low[1]; y <= high[1]; y++)
                for (int x = low[0]; x <= high[0]; x++) {
                    const uint8_t drop = mesh->drops && y == top ? mesh->drops[quad] : 0;
                    if (drop < grid->drops[z][y][x]) grid->drops[z][y][x] = drop;
                }
    }
}

void nook_cubes_mark_drops(cube_grid *grid, const nook_mesh *mesh,
                           const nook_triangle_options *options) {
    const int *size = options->chunk_size;
    memset(grid->drops, UINT8_MAX, sizeof grid->drops);
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        const nook_mesh *next = i == NOOK_NEIGHBOUR(0, 0, 0) ? mesh
                                : options->neighbours        ? options->neighbours[i]
                                                             : NULL;
        const int origin[3] = {(i % 3 - 1) * size[0], (i / 3 % 3 - 1) * size[1],
                               (i / 9 - 1) * size[2]};
        if (next) mark_drops(grid, next, origin);
    }
}

void nook_cubes_lower(const vertex_arrays *arrays, const cube_grid *grid,
                      const packed_vertex *vertices, size_t first, size_t count) {
    const nook_triangle_options *options = &arrays->options;
    for (size_t i = first; i < first + count; i++) {
        if (vertices[i] & NOOK_SHAPE_PLACE) continue;
        const grid_point point = (grid_point)vertices[i];
        const int y = point_at(point, 1);
        const float drop = (float)grid->drops[point_at(point, 2)][y][point_at(point, 0)] / 256;
        if (arrays->positions)
            arrays->positions[3 * i + 1] = (options->origin[1] + (float)y - drop) * options->scale;
        if (arrays->uvs && !options->palette_uvs && vertex_face(vertices[i]) / 2 != 1)
            arrays->uvs[2 * i + 1] += drop;
    }
}
