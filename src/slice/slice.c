// Finds a layer's quads in a mesh, and reads their shade from wherever the AO mode has put it.
#include "../base/vec_portable.h"

#include <float.h>
#include <stdlib.h>

#include "../base/float_mode.h"
#include "../mesh/corners.h"
#include "../mesh/inspect.h"
#include "raster.h"

enum { DEFAULT_ZOOM = 16 };

// The layout of a nook_volume.
enum { VOLUME_SIDE = NOOK_CHUNK_SIZE + 2, VOLUME_PLANE = 2 * VOLUME_SIDE * VOLUME_SIDE };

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
static raster_corner shade_of(unsigned occlusion, unsigned sun, nook_lamp_light lamp) {
    return (raster_corner){
        .ao = (float)occlusion / 85,
        .sun = (float)sun / 255,
        .lamp = {(float)lamp.red / 255, (float)lamp.green / 255, (float)lamp.blue / 255}};
}

// Puts a corner where a point of the chunk is seen in the picture.
static void place(const raster_target *target, nook_face face, const float point[3],
                  raster_corner *corner) {
    const float x = point[face / 2 == 0 ? 2 : 0], y = point[face / 2 == 1 ? 2 : 1];
    const float zoom = (float)target->options.zoom;
    const bool mirrored = face == NOOK_FACE_POS_X || face == NOOK_FACE_NEG_Z;
    corner->x = zoom * (mirrored ? NOOK_CHUNK_SIZE - x : x);
    corner->y = zoom * (face == NOOK_FACE_POS_Y ? y : NOOK_CHUNK_SIZE - y);
}

// A quad with its colour, and no corners yet.
static raster_quad painted(const raster_target *target, uint16_t texture, uint32_t cell_color) {
    const nook_paint *palette = target->options.palette;
    const float *linear = target->srgb.linear;
    raster_quad quad = {0};
    for (int c = 0; c < 3; c++)
        quad.color[c] =
            linear[palette ? palette[texture].color[c] : 255] * linear[cell_color >> 8 * c & 255];
    return quad;
}

// `shades` are by corner, as in nook_quad.
static raster_quad project(const raster_target *target, const nook_quad *quad, uint32_t color,
                           const raster_corner shades[4]) {
    raster_quad seen = painted(target, quad->texture, color);
    for (int i = 0; i < 4; i++) {
        const nook_vertex vertex = nook_quad_vertex(quad, i);
        const float point[3] = {vertex.position[0], vertex.position[1], vertex.position[2]};
        seen.corners[i] = shades[nook_quad_corner(quad, i)];
        place(target, (nook_face)quad->face, point, &seen.corners[i]);
    }
    return seen;
}

static void read_vertices(const nook_mesh *mesh, size_t number, const nook_quad *quad,
                          raster_corner shades[4]) {
    for (int i = 0; i < 4; i++) {
        const int corner = nook_quad_corner(quad, i);
        const size_t at = 4 * number + (size_t)(mesh->records ? corner : i);
        shades[corner] = shade_of(mesh->soft_ao ? mesh->soft_ao[at] : 85u * quad->occlusion[corner],
                                  mesh->light ? mesh->light[at].sun : 0, mesh_lamp_light(mesh, at));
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
        shades[corner] = atlas->channels == 1 ? shade_of(texel[0], 0, white_lamp(0))
                                              : shade_of(texel[0], texel[1], white_lamp(texel[2]));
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
    const corner_sight sight = corner_sight_of(walls[0], walls[1]);
    corner_lights(light, &sight, lit);
    for (int corner = 0; corner < 4; corner++) {
        occlusion[corner] = unit->open ? 0 : 85 * (corner_occlusion(casts_ao) >> 2 * corner & 3);
        if (words[VOLUME_HEADER] >> 6 != NOOK_LIGHTING_SMOOTH)
            lit[corner] = scale_light(split_light(light[1], 1));
        lit[corner] = at_least_lamp(lit[corner], 0, unit->emission);
        shades[corner] = shade_of(occlusion[corner], lit[corner] & 0xff,
                                  white_lamp((uint8_t)(lit[corner] >> 16)));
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
            raster_quad seen = project(target, &unit, mesh_cell_color(mesh, number), shades);
            seen.bilinear = mesh->atlas.places != NULL;
            nook_raster_fill(target, &seen);
        }
}

static void draw_quad(const raster_target *target, const nook_mesh *mesh, size_t number,
                      const nook_quad *quad) {
    raster_corner shades[4];
    read_vertices(mesh, number, quad, shades);
    const raster_quad seen = project(target, quad, mesh_cell_color(mesh, number), shades);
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

static int cell_on(nook_shape_quad quad, int axis) { return (int)(quad.place >> 5 * axis & 31); }

// One more than the highest texture id of the layer's shapes, or 0 if there are none.
static size_t count_shape_textures(const nook_mesh *mesh, nook_face face, int layer) {
    size_t textures = 0;
    for (size_t i = 0; i < mesh->shape_count; i++) {
        const size_t texture = mesh->templates[mesh->shapes[i].place >> 15].texture;
        if (cell_on(mesh->shapes[i], (int)face / 2) == layer && texture >= textures)
            textures = texture + 1;
    }
    return textures;
}

// Whether a quad in this cell, which may reach into the next, can touch the target's pixels.
static bool may_touch(const raster_target *target, nook_face face, nook_shape_quad quad) {
    float centre[3];
    for (int axis = 0; axis < 3; axis++) centre[axis] = (float)cell_on(quad, axis) + 0.5f;
    raster_corner seen;
    place(target, face, centre, &seen);
    const int x = (int)seen.x, y = (int)seen.y, reach = 2 * target->options.zoom;
    return x + reach >= target->columns.begin && x - reach < target->columns.end &&
           y + reach >= target->rows.begin && y - reach < target->rows.end;
}

// Draws what is at least `lowest` high of the layer's shapes. Returns whether any stands out.
static bool draw_tile(const raster_target *target, const nook_mesh *mesh, nook_face face, int layer,
                      float lowest) {
    for (int i = 0; i < NOOK_TILE_SIDE * NOOK_TILE_SIDE; i++)
        target->nearest[i / NOOK_TILE_SIDE][i % NOOK_TILE_SIDE] = lowest;
    bool stands_out = false;
    for (size_t i = 0; i < mesh->shape_count; i++) {
        if (cell_on(mesh->shapes[i], (int)face / 2) != layer ||
            !may_touch(target, face, mesh->shapes[i]))
            continue;
        const nook_shape_corners quad = nook_shape_unpack(mesh, i);
        raster_quad seen = painted(target, quad.texture, quad.color);
        for (int k = 0; k < 4; k++) {
            raster_corner *corner = &seen.corners[k];
            *corner = shade_of(quad.occlusion[k], quad.light[k].sun, quad.lamps[k]);
            place(target, face, quad.positions[k], corner);
            const float within = quad.positions[k][face / 2] - (float)layer;
            corner->height = face & 1 ? -within : within - 1;
            stands_out = stands_out || corner->height > 0;
        }
        nook_raster_shape(target, &seen, quad.flags & NOOK_TEMPLATE_TWO_SIDED);
    }
    return stands_out;
}

static pixel_range tile_at(int begin, pixel_range all) {
    return (pixel_range){begin,
                         begin + NOOK_TILE_SIDE < all.end ? begin + NOOK_TILE_SIDE : all.end};
}

// The same for the whole picture. It goes by tiles, so that their heights fit on the stack.
static bool draw_shapes(raster_target target, const nook_mesh *mesh, nook_face face, int layer,
                        float lowest) {
    float nearest[NOOK_TILE_SIDE][NOOK_TILE_SIDE];
    target.nearest = nearest;
    const pixel_range columns = target.columns, rows = target.rows;
    bool stands_out = false;
    for (int y = rows.begin; y < rows.end; y += NOOK_TILE_SIDE)
        for (int x = columns.begin; x < columns.end; x += NOOK_TILE_SIDE) {
            target.columns = tile_at(x, columns);
            target.rows = tile_at(y, rows);
            stands_out |= draw_tile(&target, mesh, face, layer, lowest);
        }
    return stands_out;
}

// The pixels along one axis that are in the picture, and in the chunk or a cell beyond it.
static pixel_range visible_pixels(int offset, int size, int zoom) {
    const int64_t first = -(int64_t)offset, end = first + size;
    const int least = -zoom, most = (NOOK_CHUNK_SIZE + 1) * zoom;
    if (first >= most || end <= least) return (pixel_range){0};
    return (pixel_range){first > least ? (int)first : least, end < most ? (int)end : most};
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

nook_status nook_mesh_slice(const nook_mesh *mesh, nook_face face, int layer,
                            const nook_slice_options *options, uint8_t *pixels, size_t size) {
    if (!mesh || !pixels || mesh_lacks_quads(mesh)) return NOOK_ERROR_ARGUMENT;
    if (layer < 0 || layer >= NOOK_CHUNK_SIZE) return NOOK_ERROR_COORDINATE_RANGE;
    const nook_brightness brightness = nook_brightness_default();
    nook_slice_options chosen = options ? *options : (nook_slice_options){0};
    if ((unsigned)face >= NOOK_FACE_COUNT || !fill_in_defaults(&chosen, &brightness))
        return NOOK_ERROR_VALUE;
    if (size / (size_t)chosen.channels / (size_t)chosen.width < (size_t)chosen.height)
        return NOOK_ERROR_BUFFER_SIZE;
    if (chosen.show != NOOK_SLICE_AO && (mesh->quad_count || mesh->shape_count) &&
        !mesh_has_light(mesh))
        return NOOK_ERROR_NO_LIGHT;
    const size_t textures = visit_quads(mesh, face, layer, NULL);
    const size_t shape_textures = count_shape_textures(mesh, face, layer);
    if (textures == 0 && shape_textures == 0) return NOOK_OK;
    if (chosen.palette && (textures > chosen.palette_size || shape_textures > chosen.palette_size))
        return NOOK_ERROR_VALUE;

    const nook_float_mode callers_mode = nook_float_mode_reset();
    raster_target target = {.options = chosen,
                            .pixels = pixels,
                            .columns = visible_pixels(chosen.left, chosen.width, chosen.zoom),
                            .rows = visible_pixels(chosen.top, chosen.height, chosen.zoom)};
    fill_srgb_tables(&target.srgb);
    // Cubes' faces cover all of the shapes but what stands out of the layer.
    const bool stands_out = shape_textures && draw_shapes(target, mesh, face, layer, -INFINITY);
    visit_quads(mesh, face, layer, &target);
    if (stands_out) draw_shapes(target, mesh, face, layer, FLT_MIN);
    nook_float_mode_restore(callers_mode);
    return NOOK_OK;
}
