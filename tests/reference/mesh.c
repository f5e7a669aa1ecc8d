#include "mesh.h"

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

static bool is_cube(const nook_block *block) {
    return block->shape == NOOK_SHAPE_CUBE || block->shape == NOOK_SHAPE_CUBE_AND_MODEL;
}

static bool is_opaque(const nook_block *block) {
    return is_cube(block) && block->layer == NOOK_LAYER_OPAQUE;
}

static bool is_hidden(const nook_cells *volume, place cell, int face, bool by_group_too) {
    const place front = beside(cell, face);
    const nook_block *own = block_of(volume, cell), *other = block_of(volume, front);
    if (is_opaque(other) || other->hiding_sides >> (face ^ 1) & 1) return true;
    if (!by_group_too) return false;
    if (own->hide_group) return own->hide_group == other->hide_group;
    return own->layer == NOOK_LAYER_TRANSLUCENT && id_of(volume, cell) == id_of(volume, front);
}

static int casts_ao(const nook_cells *volume, place cell) {
    const nook_block *block = block_of(volume, cell);
    return block->casts_ao == NOOK_DEFAULT ? is_opaque(block) : block->casts_ao == NOOK_YES;
}

static bool light_passes(const nook_cells *volume, place from, place to) {
    int face = 0;
    while (memcmp(beside(from, face).at, to.at, sizeof to.at) != 0) face++;
    const nook_block *a = block_of(volume, from), *b = block_of(volume, to);
    return !is_opaque(a) && !is_opaque(b) && !(a->light_stopping_sides >> face & 1) &&
           !(b->light_stopping_sides >> (face ^ 1) & 1);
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
        sum += weight * (casts_ao(volume, cell) || casts_ao(volume, nearer));
        *limit += weight;
    }
    return sum;
}

static int soft_occlusion(const nook_cells *volume, const place ring[4], int face, int radius) {
    bool seen[4] = {true, !casts_ao(volume, ring[1]), false, !casts_ao(volume, ring[3])};
    seen[2] = (seen[1] || seen[3]) && !casts_ao(volume, ring[2]);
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
    const int side1 = casts_ao(volume, ring[1]), side2 = casts_ao(volume, ring[3]);
    return 85 * (side1 && side2 ? 3 : side1 + side2 + casts_ao(volume, ring[2]));
}

static int larger(int a, int b) { return a > b ? a : b; }

static int choose_diagonal(const nook_reference_face *face) {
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

bool nook_reference_face_of(const nook_cells *volume, const nook_mesh_options *options,
                            const int cell[3], int face, nook_reference_face *result) {
    if (!volume->ids[volume_index(cell)]) return false;
    const place here = {{cell[0], cell[1], cell[2]}}, front = beside(here, face);
    const nook_block *block = block_of(volume, here);
    if (!is_cube(block) || is_hidden(volume, here, face, true)) return false;

    *result = (nook_reference_face){.layer = (int)block->layer};
    result->texture = volume->blocks ? block->textures[face] : id_of(volume, here);
    const bool receives_ao =
        block->receives_ao == NOOK_DEFAULT ? !block->emission : block->receives_ao == NOOK_YES;
    const int u = (face / 2 + 1) % 3, v = (face / 2 + 2) % 3;
    for (int corner = 0; corner < 4; corner++) {
        const int du = corner & 1 ? 1 : -1, dv = corner & 2 ? 1 : -1;
        const place ring[4] = {front, moved(front, u, du), moved(moved(front, u, du), v, dv),
                               moved(front, v, dv)};
        if (receives_ao)
            result->shade[corner][NOOK_OCCLUSION] = occlusion(volume, ring, face, options->ao);
        if (options->lighting)
            mean_light(volume, ring, options->lighting == NOOK_LIGHTING_SMOOTH,
                       result->shade[corner]);
    }
    result->diagonal = choose_diagonal(result);
    return true;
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
            const place next = beside(queue[i], face);
            if (next.at[face / 2] < 0 || next.at[face / 2] >= volume->size[face / 2]) {
                sides |= 1 << face;
            } else if (!visited[volume_index(next.at)] && !is_opaque(block_of(volume, next))) {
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
        if (visited[volume_index(cell.at)] || is_opaque(block_of(volume, cell))) continue;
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
