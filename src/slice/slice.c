// Finds a layer's quads in a mesh, and reads their shade from wherever the AO mode has put it.
#include "../base/vec_portable.h"

#include <stdlib.h>

#include "../base/float_mode.h"
#include "../mesh/corners.h"
#include "raster.h"

enum { DEFAULT_ZOOM = 16 };

// The layout of a nook_volume.
enum { VOLUME_SIDE = NOOK_CHUNK_SIZE + 2, VOLUME_PLANE = 2 * VOLUME_SIDE * VOLUME_SIDE };
enum { VOLUME_HEADER, VOLUME_WALLS, VOLUME_LIGHT, VOLUME_CASTS_BY_FACE, VOLUME_CASTS_AO };

// Either format's quad with number `number`.
static nook_quad quad_at(const nook_mesh *mesh, size_t number) {
    if (mesh->records) return nook_quad_unpack(mesh->records[number]);
    const nook_vertex a = nook_vertex_unpack(mesh->vertices[4 * number]);
    const nook_vertex b = nook_vertex_unpack(mesh->vertices[4 * number + 2]);
    const int u = (a.face / 2 + 1) % 3, v = (u + 1) % 3;
    nook_quad quad = {.face = a.face,
                      .width = (uint8_t)abs(a.position[u] - b.position[u]),
                      .height = (uint8_t)abs(a.position[v] - b.position[v]),
                      .flipped = a.position[u] > b.position[u] || a.position[v] > b.position[v],
                      .texture = a.texture};
    for (int axis = 0; axis < 3; axis++)
        quad.position[axis] = (a.position[axis] < b.position[axis] ? a : b).position[axis];
    for (int i = 0; i < 4; i++)
        quad.occlusion[nook_quad_corner(&quad, i)] =
            nook_vertex_unpack(mesh->vertices[4 * number + (size_t)i]).occlusion;
    return quad;
}

// Occlusion and light are bytes here.
static raster_corner shade_of(unsigned occlusion, unsigned sun, unsigned emissive) {
    return (raster_corner){
        .ao = (float)occlusion / 85, .sun = (float)sun / 255, .emissive = (float)emissive / 255};
}

// `shades` are by corner, as in nook_quad.
static raster_quad project(const raster_target *target, const nook_quad *quad,
                           const raster_corner shades[4]) {
    const int axis = quad->face / 2, zoom = target->options.zoom;
    const bool mirrored = quad->face == NOOK_FACE_POS_X || quad->face == NOOK_FACE_NEG_Z;
    raster_quad seen = {.texture = quad->texture};
    for (int i = 0; i < 4; i++) {
        const nook_vertex vertex = nook_quad_vertex(quad, i);
        const int x = vertex.position[axis == 0 ? 2 : 0], y = vertex.position[axis == 1 ? 2 : 1];
        seen.corners[i] = shades[nook_quad_corner(quad, i)];
        seen.corners[i].x = (float)(zoom * (mirrored ? NOOK_CHUNK_SIZE - x : x));
        seen.corners[i].y =
            (float)(zoom * (quad->face == NOOK_FACE_POS_Y ? y : NOOK_CHUNK_SIZE - y));
    }
    return seen;
}

static void read_vertices(const nook_mesh *mesh, size_t number, const nook_quad *quad,
                          raster_corner shades[4]) {
    for (int i = 0; i < 4; i++) {
        const int corner = nook_quad_corner(quad, i);
        const size_t at = 4 * number + (size_t)(mesh->records ? corner : i);
        const nook_vertex_light light = mesh->light ? mesh->light[at] : (nook_vertex_light){0};
        shades[corner] = shade_of(mesh->soft_ao ? mesh->soft_ao[at] : 85u * quad->occlusion[corner],
                                  light.sun, light.emissive);
    }
}

// Reads the unit face that is `s` cells along a quad's width and `t` along its height.
static void read_atlas(const nook_atlas *atlas, size_t number, int s, int t,
                       raster_corner shades[4]) {
    for (int corner = 0; corner < 4; corner++) {
        float uv[2];
        nook_atlas_coordinates(atlas, number, (float)(s + (corner & 1)), (float)(t + (corner >> 1)),
                               uv);
        const int x = (int)(uv[0] * (float)atlas->width), y = (int)(uv[1] * (float)atlas->height);
        const uint8_t *texel = atlas->texels + (ptrdiff_t)atlas->channels * (x + atlas->width * y);
        shades[corner] = atlas->channels == 1 ? shade_of(texel[0], 0, 0)
                                              : shade_of(texel[0], texel[1], texel[2]);
    }
}

// Reads a unit face and picks its diagonal, by the mesher's own rules for the cells in front of it.
static void read_volume(const uint32_t *words, nook_quad *unit, raster_corner shades[4]) {
    const int normal = unit->face / 2, axes[2] = {(normal + 1) % 3, (normal + 2) % 3};
    vec casts_ao[3] = {0}, light[3] = {0}, walls[2][3] = {{0}};
    int stored_as[3] = {0};
    for (int i = 0; i < 3; i++) stored_as[words[VOLUME_HEADER] >> 2 * i & 3] = i;
    const size_t casters = words[VOLUME_CASTS_BY_FACE]
                               ? words[VOLUME_CASTS_BY_FACE] +
                                     (size_t)(2 * stored_as[normal] + unit->face % 2) * VOLUME_PLANE
                               : VOLUME_CASTS_AO;
    for (int v = 0; v < 3; v++)
        for (int u = 0; u < 3; u++) {
            int cell[3] = {0}; // In the volume's axes, from the corner of its halo.
            cell[stored_as[normal]] = unit->position[normal] + !(unit->face & 1);
            cell[stored_as[axes[0]]] = unit->position[axes[0]] + u;
            cell[stored_as[axes[1]]] = unit->position[axes[1]] + v;
            const int row = cell[1] + VOLUME_SIDE * cell[2], high = cell[0] / 32;
            const uint32_t *in_plane = words + (2 * row + high);
            const int bit = cell[0] - 2 * high;
            casts_ao[v] |= (in_plane[casters] >> bit & 1) << u;
            for (int i = 0; i < 2 && words[VOLUME_WALLS]; i++) {
                const size_t start =
                    words[VOLUME_WALLS] + (size_t)stored_as[axes[i]] * VOLUME_PLANE;
                walls[i][v] |= (in_plane[start] >> bit & 1) << u;
            }
            const uint8_t *lights = (const uint8_t *)(words + words[VOLUME_LIGHT]);
            if (words[VOLUME_LIGHT]) light[v] |= (vec)lights[cell[0] + VOLUME_SIDE * row] << 8 * u;
        }
    for (int v = 0; v < 3 && !words[VOLUME_WALLS]; v++) {
        walls[0][v] = casts_ao[v] | casts_ao[v] >> 1;
        walls[1][v] = casts_ao[v] | casts_ao[(v + 1) % 3];
    }
    vec occlusion[4], lit[4];
    corner_lights(light, walls[0], walls[1], lit);
    for (int corner = 0; corner < 4; corner++) {
        occlusion[corner] = unit->open ? 0 : 85 * (corner_occlusion(casts_ao) >> 2 * corner & 3);
        if (words[VOLUME_HEADER] >> 6 != NOOK_LIGHTING_SMOOTH)
            lit[corner] = scale_light(split_light(light[1], 1));
        lit[corner] = at_least_emission(lit[corner], unit->emission);
        shades[corner] = shade_of(occlusion[corner], lit[corner] & 0xff, lit[corner] >> 16);
    }
    unit->flipped = is_flipped(occlusion, 8, lit);
}

// An atlas or a volume shades each of a quad's unit faces on its own.
static void draw_unit_faces(const raster_target *target, const nook_mesh *mesh, size_t number,
                            const nook_quad *quad) {
    const int u = (quad->face / 2 + 1) % 3, v = (u + 1) % 3;
    nook_quad unit = *quad;
    unit.width = unit.height = 1;
    for (int t = 0; t < quad->height; t++)
        for (int s = 0; s < quad->width; s++) {
            unit.position[u] = (uint8_t)(quad->position[u] + s);
            unit.position[v] = (uint8_t)(quad->position[v] + t);
            raster_corner shades[4];
            if (mesh->atlas.places)
                read_atlas(&mesh->atlas, number, s, t, shades);
            else
                read_volume(mesh->volume.words, &unit, shades);
            raster_quad seen = project(target, &unit, shades);
            seen.bilinear = mesh->atlas.places != NULL;
            nook_raster_fill(target, &seen);
        }
}

static void draw_quad(const raster_target *target, const nook_mesh *mesh, size_t number,
                      const nook_quad *quad) {
    raster_corner shades[4];
    read_vertices(mesh, number, quad, shades);
    const raster_quad seen = project(target, quad, shades);
    if (mesh->atlas.places || mesh->volume.words)
        draw_unit_faces(target, mesh, number, quad);
    else
        nook_raster_fill(target, &seen);
    if (target->options.outline) nook_raster_outline(target, &seen);
}

// Draws the slice's quads, or with no target only looks at them. Returns one more than their
// highest texture id, or 0 if there are none.
static size_t visit_quads(const nook_mesh *mesh, nook_face face, int layer,
                          const raster_target *target) {
    const int depth = layer + !(face & 1);
    size_t textures = 0;
    for (int kind = 0; kind < NOOK_LAYER_COUNT; kind++) {
        const nook_range range = mesh->faces[kind][face];
        for (size_t i = range.first; i < range.first + range.count; i++) {
            const nook_quad quad = quad_at(mesh, i);
            if (quad.position[face / 2] != depth) continue;
            if (quad.texture >= textures) textures = quad.texture + 1u;
            if (target) draw_quad(target, mesh, i, &quad);
        }
    }
    return textures;
}

// Returns false if an option has a value that it cannot take.
static bool fill_in_defaults(nook_slice_options *options, const nook_brightness *brightness) {
    static const float overhead = 1;
    if (options->zoom < 0 || options->zoom > NOOK_MAX_SLICE_ZOOM) return false;
    if (!options->zoom) options->zoom = DEFAULT_ZOOM;
    if (!options->width) options->width = NOOK_CHUNK_SIZE * options->zoom;
    if (!options->height) options->height = NOOK_CHUNK_SIZE * options->zoom;
    if (!options->channels) options->channels = 3;
    if (!options->brightness) options->brightness = brightness;
    if (!options->sun_altitude) options->sun_altitude = &overhead;
    for (int i = 0; i < 4; i++) {
        const float value = options->brightness->at_occlusion[i];
        if (!isfinite(value) || value < 0) return false;
    }
    return (unsigned)options->show <= NOOK_SLICE_AO_AND_LIGHT && options->width > 0 &&
           options->height > 0 && !isnan(*options->sun_altitude) &&
           (options->channels == 1 || options->channels == 3 || options->channels == 4);
}

static bool has_light(const nook_mesh *mesh) {
    return mesh->light || mesh->atlas.channels > 1 ||
           (mesh->volume.words && mesh->volume.words[VOLUME_LIGHT]);
}

nook_status nook_mesh_slice(const nook_mesh *mesh, nook_face face, int layer,
                            const nook_slice_options *options, uint8_t *pixels, size_t size) {
    if (!mesh || !pixels || (mesh->quad_count && !mesh->vertices && !mesh->records))
        return NOOK_ERROR_ARGUMENT;
    if (layer < 0 || layer >= NOOK_CHUNK_SIZE) return NOOK_ERROR_COORDINATE_RANGE;
    const nook_brightness brightness = nook_brightness_default();
    nook_slice_options chosen = options ? *options : (nook_slice_options){0};
    if ((unsigned)face >= NOOK_FACE_COUNT || !fill_in_defaults(&chosen, &brightness))
        return NOOK_ERROR_VALUE;
    if (size / (size_t)chosen.channels / (size_t)chosen.width < (size_t)chosen.height)
        return NOOK_ERROR_BUFFER_SIZE;
    if (chosen.show != NOOK_SLICE_AO && mesh->quad_count && !has_light(mesh))
        return NOOK_ERROR_NO_LIGHT;
    const size_t textures = visit_quads(mesh, face, layer, NULL);
    if (textures == 0) return NOOK_OK;
    if (chosen.palette && textures > chosen.palette_size) return NOOK_ERROR_VALUE;

    const nook_float_mode callers_mode = nook_float_mode_reset();
    raster_target target = {.options = chosen, .pixels = pixels};
    fill_srgb_tables(&target.srgb);
    visit_quads(mesh, face, layer, &target);
    nook_float_mode_restore(callers_mode);
    return NOOK_OK;
}
