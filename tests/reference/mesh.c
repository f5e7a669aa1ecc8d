#include "mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int at[3];
} place;

static place moved(place cell, int axis, int step) {
    cell.at[axis] += step;
    return cell;
}

static place beside(place cell, int face) { return moved(cell, face / 2, face & 1 ? -1 : 1); }

int nook_cells_part(const nook_cells *volume, const int cell[3]) {
    int side[3];
    for (int axis = 0; axis < 3; axis++)
        side[axis] = cell[axis] < 0 ? -1 : cell[axis] >= volume->size[axis];
    return NOOK_NEIGHBOUR(side[0], side[1], side[2]);
}

static int id_of(const nook_cells *volume, place cell) {
    return volume->absent[nook_cells_part(volume, cell.at)] ? 0
                                                            : volume->ids[volume_index(cell.at)];
}

static const nook_block *block_of(const nook_cells *volume, place cell) {
    static const nook_block air = {.shape = NOOK_SHAPE_NONE}, stone,
                            unknown = {.casts_ao = NOOK_NO};
    const int part = nook_cells_part(volume, cell.at), id = volume->ids[volume_index(cell.at)];
    if (volume->absent[part])
        return volume->missing[part] == NOOK_MISSING_AIR     ? &air
               : volume->missing[part] == NOOK_MISSING_SOLID ? &stone
                                                             : &unknown;
    return !id ? &air : volume->blocks ? &volume->blocks[id] : &stone;
}

// The fluid that a block stands in, or else the block.
static const nook_block *body_of(const nook_cells *volume, place cell) {
    const nook_block *block = block_of(volume, cell);
    return block->fluid ? &volume->blocks[block->fluid] : block;
}

static bool is_cube(const nook_block *block) {
    return block->shape == NOOK_SHAPE_CUBE || block->shape == NOOK_SHAPE_CUBE_AND_MODEL ||
           (block->shape == NOOK_SHAPE_FLUID && block->level == 8);
}

static bool has_quads(const nook_block *block) {
    return block->shape == NOOK_SHAPE_BOXES || block->shape == NOOK_SHAPE_CROSS ||
           block->shape == NOOK_SHAPE_QUADS;
}

static bool is_opaque(const nook_cells *volume, place cell) {
    const nook_block *body = body_of(volume, cell);
    return is_cube(body) && body->layer == NOOK_LAYER_OPAQUE;
}

static nook_reference_shape shape_of(const nook_cells *volume, place cell) {
    const nook_block *block = block_of(volume, cell);
    nook_reference_shape shape = {.hides = block->hiding_sides & NOOK_ALL_SIDES,
                                  .stops = block->light_stopping_sides & NOOK_ALL_SIDES};
    if (block->shape == NOOK_SHAPE_BOXES) shape = volume->shapes[block - volume->blocks];
    if (is_opaque(volume, cell)) {
        shape.hides = shape.stops = NOOK_ALL_SIDES;
        shape.thick = false;
    }
    return shape;
}

static bool hides(const nook_cells *volume, place cell, int face) {
    return shape_of(volume, cell).hides >> face & 1;
}

static bool same_group(const nook_block *a, const nook_block *b) {
    if (a->hide_group) return a->hide_group == b->hide_group;
    return a == b && (a->layer == NOOK_LAYER_TRANSLUCENT || a->shape == NOOK_SHAPE_FLUID);
}

static bool same_body(const nook_cells *volume, place a, place b) {
    return !has_quads(body_of(volume, b)) && same_group(body_of(volume, a), body_of(volume, b));
}

static bool is_hidden(const nook_cells *volume, place cell, int face, bool by_group_too) {
    const place front = beside(cell, face);
    if (hides(volume, front, face ^ 1)) return true;
    if (nook_reference_has_quads(volume, cell.at) && hides(volume, cell, face)) return true;
    return by_group_too && same_body(volume, cell, front);
}

// For a kernel, and for the cells that darken faces of every direction.
enum { NOOK_ANY_FACE = -1, NOOK_EVERY_FACE = -2 };

static int casts_ao(const nook_cells *volume, place cell, int face) {
    const nook_choice choice = block_of(volume, cell)->casts_ao;
    if (choice == NOOK_NO) return false;
    if (!shape_of(volume, cell).thick) return choice == NOOK_YES || is_opaque(volume, cell);
    return face == NOOK_ANY_FACE || (face >= 0 && hides(volume, cell, face ^ 1));
}

static bool light_passes(const nook_cells *volume, place from, place to) {
    int face = 0;
    while (memcmp(beside(from, face).at, to.at, sizeof to.at) != 0) face++;
    const nook_reference_shape a = shape_of(volume, from), b = shape_of(volume, to);
    for (int side = 0; side < 6 && a.thick && b.thick; side++)
        if (side / 2 != face / 2 && a.stops >> side & 1 && b.stops >> (side ^ 1) & 1) return false;
    return !(a.stops >> face & 1) && !(b.stops >> (face ^ 1) & 1);
}

// `ring` goes round a vertex, from the cell in front of the face. Walks it both ways until stopped.
static void mean_light(const nook_cells *volume, const place ring[4], bool smooth, int *shade) {
    bool seen[4] = {true};
    for (int i = 0; smooth && i < 3 && light_passes(volume, ring[i], ring[i + 1]); i++)
        seen[i + 1] = true;
    for (int i = 4; smooth && i > 1 && light_passes(volume, ring[i % 4], ring[i - 1]); i--)
        seen[i - 1] = true;
    int sun = 0, emissive = 0, count = 0;
    for (int i = 0; i < 4; i++) {
        if (!seen[i]) continue;
        const bool sky = volume->absent[nook_cells_part(volume, ring[i].at)];
        const int light = sky ? 15 : volume->light[volume_index(ring[i].at)];
        sun += light % 16;
        emissive += light / 16;
        count++;
    }
    shade[NOOK_SUN] = (int)(255.0 * sun / (15 * count) + 0.5);
    shade[NOOK_EMISSIVE] = (int)(255.0 * emissive / (15 * count) + 0.5);
}

// The weighted share of solid cells in the half sphere around `centre`, as a sum and its limit.
static int density(const nook_cells *volume, place centre, int face, int radius, int *limit) {
    static const int small[] = {0, 4, 2, 1}, large[] = {0, 4, 3, 2, 2, 1, 1};
    const int side = 2 * radius + 1;
    int sum = 0;
    *limit = 0;
    for (int i = 0; i < side * side * side; i++) {
        const int step[3] = {i % side - radius, i / side % side - radius, i / side / side - radius};
        const int square = step[0] * step[0] + step[1] * step[1] + step[2] * step[2];
        if (square > 3 * radius || step[face / 2] * (face & 1 ? -1 : 1) < 0) continue;
        place cell = centre, nearer = centre;
        for (int axis = 0; axis < 3; axis++) {
            cell.at[axis] += step[axis];
            nearer.at[axis] += abs(step[axis]) == 2 ? step[axis] / 2 : step[axis];
        }
        const int weight = (radius == 1 ? small : large)[square];
        sum += weight *
               (casts_ao(volume, cell, NOOK_ANY_FACE) || casts_ao(volume, nearer, NOOK_ANY_FACE));
        *limit += weight;
    }
    return sum;
}

static int soft_occlusion(const nook_cells *volume, const place ring[4], int face, int radius) {
    bool seen[4] = {true, !casts_ao(volume, ring[1], NOOK_ANY_FACE), false,
                    !casts_ao(volume, ring[3], NOOK_ANY_FACE)};
    seen[2] = (seen[1] || seen[3]) && !casts_ao(volume, ring[2], NOOK_ANY_FACE);
    int sum = 0, count = 0, limit = 1;
    for (int i = 0; i < 4; i++)
        if (seen[i]) {
            sum += density(volume, ring[i], face, radius, &limit);
            count++;
        }
    // Twice the mean share, in 16.16 fixed point.
    const int soft = (sum * (int)(65536.0 * 510 / (limit * count) + 0.5) + 32768) / 65536;
    return soft < 255 ? soft : 255;
}

static int occlusion(const nook_cells *volume, const place ring[4], int face, nook_ao ao) {
    if (ao == NOOK_AO_NONE) return 0;
    if (ao == NOOK_AO_KERNEL3 || ao == NOOK_AO_KERNEL3_ATLAS)
        return soft_occlusion(volume, ring, face, 1);
    if (ao == NOOK_AO_KERNEL5 || ao == NOOK_AO_KERNEL5_ATLAS)
        return soft_occlusion(volume, ring, face, 2);
    const int side1 = casts_ao(volume, ring[1], face), side2 = casts_ao(volume, ring[3], face);
    return 85 * (side1 && side2 ? 3 : side1 + side2 + casts_ao(volume, ring[2], face));
}

static int larger(int a, int b) { return a > b ? a : b; }

int nook_reference_diagonal(const nook_reference_face *face) {
    int darkness[2][5];
    for (int corner = 0; corner < 2; corner++) {
        const int *a = face->shade[corner], *b = face->shade[3 - corner];
        const int unlit_a = -a[NOOK_SUN] - a[NOOK_EMISSIVE],
                  unlit_b = -b[NOOK_SUN] - b[NOOK_EMISSIVE];
        darkness[corner][0] = a[NOOK_OCCLUSION] + b[NOOK_OCCLUSION];
        darkness[corner][1] = larger(a[NOOK_OCCLUSION], b[NOOK_OCCLUSION]);
        darkness[corner][2] = unlit_a + unlit_b;
        darkness[corner][3] = larger(unlit_a, unlit_b);
        darkness[corner][4] = -a[NOOK_SUN] - b[NOOK_SUN];
    }
    for (int rule = 0; rule < 5; rule++)
        if (darkness[0][rule] != darkness[1][rule]) return darkness[1][rule] > darkness[0][rule];
    return -1;
}

static bool receives_ao(const nook_block *block) {
    return block->receives_ao == NOOK_DEFAULT ? !block->emission : block->receives_ao == NOOK_YES;
}

static void ring_around(place front, int face, int corner, place ring[4]) {
    const int u = (face / 2 + 1) % 3, v = (face / 2 + 2) % 3;
    const int du = corner & 1 ? 1 : -1, dv = corner & 2 ? 1 : -1;
    ring[0] = front;
    ring[1] = moved(front, u, du);
    ring[2] = moved(ring[1], v, dv);
    ring[3] = moved(front, v, dv);
}

bool nook_reference_face_of(const nook_cells *volume, const nook_mesh_options *options,
                            const int cell[3], int face, nook_reference_face *result) {
    if (!volume->ids[volume_index(cell)]) return false;
    const place here = {{cell[0], cell[1], cell[2]}};
    const nook_block *block = body_of(volume, here);
    if (!is_cube(block) || is_hidden(volume, here, face, true)) return false;

    *result = (nook_reference_face){.layer = (int)block->layer};
    result->texture = volume->blocks ? block->textures[face] : id_of(volume, here);
    for (int corner = 0; corner < 4; corner++) {
        place ring[4];
        int *shade = result->shade[corner];
        ring_around(beside(here, face), face, corner, ring);
        if (receives_ao(block)) shade[NOOK_OCCLUSION] = occlusion(volume, ring, face, options->ao);
        if (!options->lighting) continue;
        mean_light(volume, ring, options->lighting == NOOK_LIGHTING_SMOOTH, shade);
        shade[NOOK_EMISSIVE] = larger(shade[NOOK_EMISSIVE], 17 * block->emission);
    }
    result->diagonal = nook_reference_diagonal(result);
    return true;
}

bool nook_reference_has_quads(const nook_cells *volume, const int cell[3]) {
    const place here = {{cell[0], cell[1], cell[2]}};
    return has_quads(block_of(volume, here)) && !is_opaque(volume, here);
}

static bool are_joined(const nook_block *a, const nook_block *b) {
    return a->connect_group && a->connect_group == b->connect_group;
}

// The small voxels that a neighbour shows to the cell's shape, which lies across its side `face`.
static uint64_t voxels_shown(const nook_cells *volume, place cell, place neighbour, int face) {
    const nook_block *own = block_of(volume, cell), *other = block_of(volume, neighbour);
    const nook_reference_shape shape = shape_of(volume, neighbour);
    if (shape.hides >> face & 1 || (same_group(own, other) && is_cube(other))) return UINT64_MAX;
    const bool to_all =
        other->layer == NOOK_LAYER_OPAQUE && !(other->hiding_sides & NOOK_ONLY_THESE_SIDES);
    return to_all || same_group(own, other)
               ? shape.solid | (are_joined(own, other) ? shape.arms[face] : 0)
               : 0;
}

nook_small_face nook_reference_small_face(const nook_cells *volume, const int cell[3],
                                          const int voxel[3], int face) {
    const place here = {{cell[0], cell[1], cell[2]}};
    const nook_reference_shape shape = shape_of(volume, here);
    uint64_t solid = shape.solid;
    for (int side = 0; side < 6; side++)
        if (shape.arms[side] &&
            (hides(volume, beside(here, side), side ^ 1) ||
             are_joined(block_of(volume, here), block_of(volume, beside(here, side)))))
            solid |= shape.arms[side];
    if (!(solid & small_voxel(voxel))) return NOOK_NOT_SOLID;
    place next = beside((place){{voxel[0], voxel[1], voxel[2]}}, face);
    if (next.at[face / 2] < 0 || next.at[face / 2] == NOOK_GRID) {
        next.at[face / 2] = (next.at[face / 2] + NOOK_GRID) % NOOK_GRID;
        solid = voxels_shown(volume, here, beside(here, face), face ^ 1);
    }
    return solid & small_voxel(next.at) ? NOOK_COVERED : NOOK_SHOWN;
}

bool nook_reference_side_is_hidden(const nook_cells *volume, const int cell[3], int face) {
    const place here = {{cell[0], cell[1], cell[2]}};
    const uint64_t shown = voxels_shown(volume, here, beside(here, face), face ^ 1);
    bool hidden = true;
    for (int i = 0; i < NOOK_GRID * NOOK_GRID; i++) {
        int voxel[3];
        voxel[face / 2] = face & 1 ? NOOK_GRID - 1 : 0;
        voxel[(face / 2 + 1) % 3] = i % NOOK_GRID;
        voxel[(face / 2 + 2) % 3] = i / NOOK_GRID;
        hidden &= (shown & small_voxel(voxel)) != 0;
    }
    return hidden;
}

// Of the fluid of `own` in another cell; 0 if there is none.
static int level_in(const nook_cells *volume, place own, place other) {
    const nook_block *body = body_of(volume, other);
    return !same_body(volume, own, other)    ? 0
           : is_cube(body)                   ? 8
           : body->shape == NOOK_SHAPE_FLUID ? body->level
                                             : 0;
}

static float corner_height(const nook_cells *volume, place cell, int x, int z) {
    int sixteenths = 0, count = 0;
    for (int i = 0; i < 4; i++) {
        const place column = moved(moved(cell, 0, x - i % 2), 2, z - i / 2);
        const int level = level_in(volume, cell, column);
        if (level == 8 || (level && level_in(volume, cell, moved(column, 1, 1)))) return 1;
        sixteenths += 2 * level;
        count += level || !(is_cube(body_of(volume, column)) || shape_of(volume, column).thick);
    }
    return ceilf((float)sixteenths / (float)count) / 16;
}

int nook_reference_fluid(const nook_cells *volume, const int cell[3], float heights[2][2]) {
    const place here = {{cell[0], cell[1], cell[2]}};
    const nook_block *fluid = body_of(volume, here);
    if (fluid->shape != NOOK_SHAPE_FLUID || is_cube(fluid)) return 0;
    bool full = true;
    for (int i = 0; i < 4; i++) {
        heights[i / 2][i % 2] = corner_height(volume, here, i / 2, i % 2);
        full &= heights[i / 2][i % 2] == 1;
    }
    int sides = 0;
    for (int face = 0; face < 6; face++)
        sides |= (face == NOOK_FACE_POS_Y && !full ? !same_body(volume, here, beside(here, face))
                                                   : !is_hidden(volume, here, face, true))
                 << face;
    return sides;
}

void nook_reference_shape_shade(const nook_cells *volume, const nook_mesh_options *options,
                                const int cell[3], int face, nook_shape_place where,
                                const float point[3], double shade[NOOK_CHANNELS]) {
    const place here = {{cell[0], cell[1], cell[2]}}, front = beside(here, face);
    const nook_block *block =
        where == NOOK_OF_FLUID ? body_of(volume, here) : block_of(volume, here);
    const nook_reference_shape shape = shape_of(volume, here);
    double at[3];
    for (int axis = 0; axis < 3; axis++) at[axis] = fmin(fmax(point[axis], 0), 1);
    double depth = face & 1 ? at[face / 2] : 1 - at[face / 2];
    if (shape_of(volume, front).stops >> (face ^ 1) & 1 ||
        (where == NOOK_INSIDE && (shape.stops & shape.hides) >> face & 1))
        depth = 1;
    if (where == NOOK_OF_FLUID ? face != NOOK_FACE_POS_Y
                               : where == NOOK_ON_SIDE || (shape.stops & ~shape.hides) >> face & 1)
        depth = 0;

    memset(shade, 0, NOOK_CHANNELS * sizeof *shade);
    for (int i = 0; i < 8; i++) {
        const double u = at[(face / 2 + 1) % 3], v = at[(face / 2 + 2) % 3];
        const double weight =
            (i & 1 ? u : 1 - u) * (i & 2 ? v : 1 - v) * (i & 4 ? depth : 1 - depth);
        if (weight == 0) continue;
        place ring[4];
        int corner[NOOK_CHANNELS] = {0};
        ring_around(i & 4 ? here : front, face, i % 4, ring);
        if (receives_ao(block) && options->ao != NOOK_AO_NONE)
            corner[NOOK_OCCLUSION] = i & 4 && shape.thick && where != NOOK_OF_FLUID
                                         ? occlusion(volume, ring, NOOK_EVERY_FACE, NOOK_AO_VERTEX)
                                         : occlusion(volume, ring, face, options->ao);
        if (options->lighting)
            mean_light(volume, ring, options->lighting == NOOK_LIGHTING_SMOOTH, corner);
        for (int channel = 0; channel < NOOK_CHANNELS; channel++)
            shade[channel] += weight * corner[channel];
    }
    if (options->lighting) shade[NOOK_EMISSIVE] = fmax(shade[NOOK_EMISSIVE], 17 * block->emission);
}

int nook_reference_model(const nook_cells *volume, const int cell[3]) {
    const place here = {{cell[0], cell[1], cell[2]}};
    const nook_shape shape = block_of(volume, here)->shape;
    if (shape != NOOK_SHAPE_MODEL && shape != NOOK_SHAPE_CUBE_AND_MODEL) return -1;
    int exposed = 0;
    for (int face = 0; face < 6; face++)
        exposed |= !is_hidden(volume, here, face, shape == NOOK_SHAPE_MODEL) << face;
    return exposed;
}

// Searches from one cell. Returns the sides of the chunk that the search tried to leave by.
static int search_cavity(const nook_cells *volume, place start, bool *visited) {
    static place queue[NOOK_CHUNK_CELLS];
    int count = 0, sides = 0;
    queue[count++] = start;
    visited[volume_index(start.at)] = true;
    for (int i = 0; i < count; i++)
        for (int face = 0; face < 6; face++) {
            if (hides(volume, queue[i], face)) continue;
            const place next = beside(queue[i], face);
            if (next.at[face / 2] < 0 || next.at[face / 2] >= volume->size[face / 2]) {
                sides |= 1 << face;
            } else if (!visited[volume_index(next.at)] && !is_opaque(volume, next) &&
                       !hides(volume, next, face ^ 1)) {
                visited[volume_index(next.at)] = true;
                queue[count++] = next;
            }
        }
    return sides;
}

void nook_reference_connected_sides(const nook_cells *volume, uint8_t connected[6]) {
    bool visited[NOOK_REFERENCE_CELLS] = {false};
    const int *size = volume->size;
    memset(connected, 0, 6);
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        const place cell = {{i % size[0], i / size[0] % size[1], i / size[0] / size[1]}};
        if (visited[volume_index(cell.at)] || is_opaque(volume, cell)) continue;
        const int sides = search_cavity(volume, cell, visited);
        for (int face = 0; face < 6; face++)
            if (sides >> face & 1) connected[face] |= (uint8_t)sides;
    }
}

typedef struct {
    bool shown[32][32];
    nook_reference_face faces[32][32];
} slice;

static bool matches(const slice *s, int u, int v, const nook_reference_face *face) {
    return u < 32 && v < 32 && s->shown[v][u] && !memcmp(&s->faces[v][u], face, sizeof *face);
}

// Whether the shade is the same at both ends along u (`bit` 1) or v (`bit` 2).
static bool is_even(const nook_reference_face *face, int bit) {
    return !memcmp(face->shade[0], face->shade[bit], sizeof *face->shade) &&
           !memcmp(face->shade[3], face->shade[3 - bit], sizeof *face->shade);
}

static void take_quad(slice *s, int u, int v, nook_merge merge) {
    const nook_reference_face face = s->faces[v][u];
    const bool merges = merge == NOOK_MERGE_ALL ||
                        (merge == NOOK_MERGE_SORTABLE && face.layer != NOOK_LAYER_TRANSLUCENT);
    int width = 1;
    while (merges && is_even(&face, 1) && matches(s, u + width, v, &face)) width++;
    for (int whole = width; whole == width;) {
        memset(&s->shown[v++][u], 0, (size_t)width);
        whole = 0;
        while (merges && is_even(&face, 2) && whole < width && matches(s, u + whole, v, &face))
            whole++;
    }
}

size_t nook_reference_greedy_count(const nook_cells *volume, const nook_mesh_options *options) {
    static slice s;
    size_t count = 0;
    for (int face = 0; face < 6; face++) {
        const int normal = face / 2, u = (normal + 1) % 3, v = (normal + 2) % 3;
        int cell[3];
        for (cell[normal] = 0; cell[normal] < volume->size[normal]; cell[normal]++) {
            for (cell[v] = 0; cell[v] < volume->size[v]; cell[v]++)
                for (cell[u] = 0; cell[u] < volume->size[u]; cell[u]++)
                    s.shown[cell[v]][cell[u]] = nook_reference_face_of(volume, options, cell, face,
                                                                       &s.faces[cell[v]][cell[u]]);
            for (int i = 0; i < 32 * 32; i++)
                if (s.shown[i / 32][i % 32]) {
                    take_quad(&s, i % 32, i / 32, options->merge);
                    count++;
                }
        }
    }
    return count;
}
