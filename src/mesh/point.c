// Shades single points with the kernel's own rules for corners, on one lane.
#include "../base/vec_portable.h"

#include <nook/point.h>

#include "corners.h"
#include "options.h"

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

// `cell` is in the caller's axes.
static cell_facts read_facts(shader *context, const int cell[3]) {
    const nook_layout *layout = &context->layout;
    const nook_block_table *table = context->options.blocks;
    const int ours[3] = {cell[layout->axis[0]], cell[layout->axis[1]], cell[layout->axis[2]]};
    const int part = nook_layout_part(layout, ours);
    if (layout->solid >> part & 1) return (cell_facts){NOOK_PLAIN_TRAITS, 0};
    if (layout->unknown >> part & 1) return (cell_facts){NOOK_TRAIT(OPAQUE), 0};
    const uint32_t id = nook_layout_id(layout, ours);
    const bool known = id < (table ? table->count : NOOK_MAX_BLOCKS);
    context->unknown_id |= !known;
    return (cell_facts){known ? traits_of_id(table, id) : 0,
                        context->options.lighting ? nook_layout_light(layout, ours) : 0};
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

static unit_face shade_face(shader *context, const int front[3], int normal, bool takes_ao) {
    const windows around = read_windows(context, front, normal);
    const vec all_occlusion = takes_ao ? corner_occlusion(around.casts_ao) : 0;
    unit_face face = {.dark = around.dark};
    vec occlusion[4], light[4];
    for (int corner = 0; corner < 4; corner++) {
        occlusion[corner] = all_occlusion >> 2 * corner & 3;
        light[corner] = context->options.lighting == NOOK_LIGHTING_SMOOTH
                            ? corner_light(around.light, around.walls_u, around.walls_v, corner)
                            : scale_light(split_light(around.light[1], 1));
        face.corners[corner] = (nook_shade){
            (float)occlusion[corner], context->brightness.at_occlusion[occlusion[corner]],
            (float)(light[corner] & 0xff) / 255, (float)(light[corner] >> 16) / 255};
    }
    face.flipped = is_flipped(occlusion, light);
    return face;
}

// The two faces between which a point lies: the cube's own, and the one behind the cell.
static void shade_both_faces(shader *context, const nook_point *point, unit_face faces[2]) {
    const int normal = (int)point->face / 2;
    const bool takes_ao =
        context->options.ao == NOOK_AO_VERTEX &&
        !has_trait(read_facts(context, point->cell).traits, NOOK_TRAIT_IGNORES_AO);
    int front[3] = {point->cell[0], point->cell[1], point->cell[2]};
    front[normal] += point->face & 1 ? -1 : 1;
    faces[0] = shade_face(context, front, normal, takes_ao);
    faces[1] = shade_face(context, point->cell, normal, takes_ao);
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
    if (!options_valid(&context.options)) return NOOK_ERROR_VALUE;
    nook_status status = nook_layout_of(view, context.options.lighting, &context.layout);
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
