// Shades single points with the kernel's own rules for corners, on one lane.
#include "../base/vec_portable.h"

#include <nook/point.h>

#include "corners.h"
#include "job.h"

typedef struct {
    nook_layout layout;
    nook_mesh_options options;
    nook_brightness brightness;
    bool unknown_id;
} shader;

// A face as the mesher would make it, with corners as in nook_quad.
typedef struct {
    nook_shade corners[4];
    bool flipped;
    bool dark; // The cell in front is closed to light.
} unit_face;

typedef struct {
    nook_traits traits;
    uint8_t light;
} cell_facts;

// From the caller's axes to the layout's.
static void reorder(const nook_layout *layout, const int cell[3], int ours[3]) {
    for (int axis = 0; axis < 3; axis++) ours[axis] = cell[layout->axis[axis]];
}

static nook_traits read_traits(shader *context, const int cell[3]) {
    const nook_layout *layout = &context->layout;
    const nook_block_table *table = context->options.blocks;
    int ours[3];
    reorder(layout, cell, ours);
    const int part = nook_layout_part(layout, ours);
    if (layout->solid >> part & 1) return NOOK_PLAIN_TRAITS;
    if (layout->unknown >> part & 1) return NOOK_TRAIT(OPAQUE);
    const uint32_t id = nook_layout_id(layout, ours);
    const bool known = id <= UINT16_MAX;
    context->unknown_id |= !known;
    return known ? traits_of_id(table, id) : 0;
}

static cell_facts read_facts(shader *context, const int cell[3]) {
    int ours[3];
    reorder(&context->layout, cell, ours);
    return (cell_facts){read_traits(context, cell),
                        context->options.lighting ? nook_layout_light(&context->layout, ours) : 0};
}

static bool stops_light(cell_facts cell, int face) {
    return has_trait(cell.traits, NOOK_TRAIT_OPAQUE) ||
           has_trait(cell.traits, NOOK_TRAIT_STOPS + face);
}

static uint32_t wall_between(cell_facts first, cell_facts next, int axis) {
    return stops_light(first, 2 * axis) || stops_light(next, 2 * axis + 1);
}

// The windows of corners.h around the cell `front`.
typedef struct {
    vec casts_ao[3], light[3], walls_u[3], walls_v[3];
    bool dark;
} windows;

static windows read_windows(shader *context, const int front[3], int normal) {
    const int axis_u = (normal + 1) % 3, axis_v = (normal + 2) % 3;
    cell_facts cells[3][3];
    windows found = {0};
    for (int v = 0; v < 3; v++)
        for (int u = 0; u < 3; u++) {
            int cell[3] = {front[0], front[1], front[2]};
            cell[axis_u] += u - 1;
            cell[axis_v] += v - 1;
            cells[v][u] = read_facts(context, cell);
            found.casts_ao[v] |= (vec)has_trait(cells[v][u].traits, NOOK_TRAIT_CASTS_AO) << u;
            found.light[v] |= (vec)cells[v][u].light << 8 * u;
            if (u)
                found.walls_u[v] |= wall_between(cells[v][u - 1], cells[v][u], axis_u) << (u - 1);
            if (v) found.walls_v[v - 1] |= wall_between(cells[v - 1][u], cells[v][u], axis_v) << u;
        }
    found.dark = has_trait(cells[1][1].traits, NOOK_TRAIT_OPAQUE);
    return found;
}

static void find_soft_ao(shader *context, const int front[3], nook_face face, vec soft_ao[4]) {
    const int halo = nook_ao_halo(context->options.ao), normal = (int)face / 2;
    soft_window window = {0};
    for (int n = 0; n < halo; n++)
        for (int v = 0; v <= 2 * halo; v++)
            for (int u = 0; u <= 2 * halo; u++) {
                int cell[3] = {front[0], front[1], front[2]};
                cell[normal] += face & 1 ? -n : n;
                cell[(normal + 1) % 3] += u - halo;
                cell[(normal + 2) % 3] += v - halo;
                window.rows[n][v] |= (vec)has_trait(read_traits(context, cell), NOOK_TRAIT_CASTS_AO)
                                     << u;
            }
    corner_soft_ao(&window, halo == 2 ? 2 : 3, soft_ao);
}

static unit_face shade_face(shader *context, const int front[3], nook_face side, bool takes_ao) {
    const windows around = read_windows(context, front, (int)side / 2);
    unit_face face = {.dark = around.dark};
    vec soft_ao[4] = {0}, light[4];
    if (takes_ao && nook_ao_halo(context->options.ao) > 1)
        find_soft_ao(context, front, side, soft_ao);
    else if (takes_ao)
        for (int corner = 0; corner < 4; corner++)
            soft_ao[corner] = 85 * (corner_occlusion(around.casts_ao) >> 2 * corner & 3);
    for (int corner = 0; corner < 4; corner++) {
        light[corner] = context->options.lighting == NOOK_LIGHTING_SMOOTH
                            ? corner_light(around.light, around.walls_u, around.walls_v, corner)
                            : scale_light(split_light(around.light[1], 1));
        const float occlusion = (float)soft_ao[corner] / 85;
        face.corners[corner] =
            (nook_shade){occlusion, nook_brightness_at(&context->brightness, occlusion),
                         (float)(light[corner] & 0xff) / 255, (float)(light[corner] >> 16) / 255};
    }
    face.flipped = is_flipped(soft_ao, 8, light);
    return face;
}

// The two faces between which a point lies: the cube's own, and the one behind the cell.
static void shade_both_faces(shader *context, const nook_point *point, unit_face faces[2]) {
    const int normal = (int)point->face / 2;
    const bool takes_ao = context->options.ao != NOOK_AO_NONE &&
                          !has_trait(read_traits(context, point->cell), NOOK_TRAIT_IGNORES_AO);
    int front[3] = {point->cell[0], point->cell[1], point->cell[2]};
    front[normal] += point->face & 1 ? -1 : 1;
    faces[0] = shade_face(context, front, point->face, takes_ao);
    faces[1] = shade_face(context, point->cell, point->face, takes_ao);
    // An opaque cell has no light to give: a slab under a ceiling is lit by its own cell.
    for (int side = 0; side < 2; side++)
        for (int corner = 0; corner < 4 && faces[side].dark && !faces[!side].dark; corner++) {
            faces[side].corners[corner].sun = faces[!side].corners[corner].sun;
            faces[side].corners[corner].emissive = faces[!side].corners[corner].emissive;
        }
}

static void add_shade(nook_shade *sum, nook_shade shade, float weight) {
    sum->occlusion += weight * shade.occlusion;
    sum->brightness += weight * shade.brightness;
    sum->sun += weight * shade.sun;
    sum->emissive += weight * shade.emissive;
}

// Blends over whichever of the face's two triangles holds (u, v).
static void add_face(nook_shade *sum, const unit_face *face, float u, float v, float weight) {
    const int mirror = face->flipped; // Mirrored along u, a flipped face is an ordinary one.
    if (mirror) u = 1 - u;
    const float most = u > v ? u : v, least = u > v ? v : u;
    add_shade(sum, face->corners[0 ^ mirror], weight * (1 - most));
    add_shade(sum, face->corners[(u > v ? 1 : 2) ^ mirror], weight * (most - least));
    add_shade(sum, face->corners[3 ^ mirror], weight * least);
}

static nook_status check_point(const nook_layout *layout, const nook_point *point) {
    if ((unsigned)point->face >= NOOK_FACE_COUNT) return NOOK_ERROR_VALUE;
    for (int axis = 0; axis < 3; axis++) {
        const int cell = point->cell[layout->axis[axis]];
        const float offset = point->offset[axis];
        if (cell < 0 || cell >= layout->size[axis] || !(offset >= 0 && offset <= 1))
            return NOOK_ERROR_COORDINATE_RANGE;
    }
    return NOOK_OK;
}

static bool on_same_face(const nook_point *a, const nook_point *b) {
    return a->face == b->face && !memcmp(a->cell, b->cell, sizeof a->cell);
}

nook_status nook_shade_points(const nook_view *view, const nook_point *points, size_t count,
                              const nook_mesh_options *options, const nook_brightness *brightness,
                              nook_shade *shades) {
    if (!view || (count && (!points || !shades))) return NOOK_ERROR_ARGUMENT;
    shader context = {.options = options ? *options : (nook_mesh_options){0},
                      .brightness = brightness ? *brightness : nook_brightness_default()};
    context.options.blocks = blocks_of(view, context.options.blocks);
    if (!nook_needs_of(&context.options)) return NOOK_ERROR_VALUE;
    nook_status status = nook_layout_of(view, nook_ao_halo(context.options.ao),
                                        context.options.lighting, &context.layout);
    unit_face faces[2];
    for (size_t i = 0; i < count && status == NOOK_OK; i++) {
        const nook_point *point = &points[i];
        status = check_point(&context.layout, point);
        if (status != NOOK_OK) break;
        if (!i || !on_same_face(point, point - 1)) shade_both_faces(&context, point, faces);
        const int normal = (int)point->face / 2;
        const float u = point->offset[(normal + 1) % 3], v = point->offset[(normal + 2) % 3];
        const float depth = point->face & 1 ? point->offset[normal] : 1 - point->offset[normal];
        shades[i] = (nook_shade){0};
        add_face(&shades[i], &faces[0], u, v, 1 - depth);
        add_face(&shades[i], &faces[1], u, v, depth);
    }
    return status == NOOK_OK && context.unknown_id ? NOOK_ERROR_BLOCK_ID : status;
}
