#include "slice_picture.h"

#include <string.h>

enum { OPEN_SKY = NOOK_MAX_LIGHT };

typedef struct slice_painter {
    const cli_scene *scene;
    const slice_style *style;
    slice_frame frame;
    int layer;
    nook_canvas *canvas;
    nook_rgb air_colors[256]; // By light byte.
} slice_painter;

static const nook_rgb air_color = {{24, 28, 38}}, cut_color = {{74, 56, 104}};
static const nook_rgb outline_color = {{232, 93, 47}};

static slice_span span_of(nook_box bounds, int axis, bool reversed) {
    return (slice_span){axis, cell_along(bounds.min, axis), cell_along(bounds.max, axis), reversed};
}

// From the side +Y is up. From above or below, +X is right.
slice_frame nook_slice_frame(nook_box bounds, int face) {
    const int axis = face / 2;
    const bool backwards = face == NOOK_FACE_POS_X || face == NOOK_FACE_NEG_Z;
    return (slice_frame){span_of(bounds, axis == 0 ? 2 : 0, backwards),
                         span_of(bounds, axis == 1 ? 2 : 1, face != NOOK_FACE_POS_Y), axis};
}

static int to_pixels(const slice_painter *painter, const slice_span *span, const int point[3]) {
    const int along = point[span->axis];
    return painter->style->zoom * (span->reversed ? span->max - along : along - span->min);
}

static nook_rect cell_rect(const slice_painter *painter, const int cell[3]) {
    const int far[3] = {cell[0] + 1, cell[1] + 1, cell[2] + 1};
    const slice_span *right = &painter->frame.right, *down = &painter->frame.down;
    return rect_between(to_pixels(painter, right, cell), to_pixels(painter, down, cell),
                        to_pixels(painter, right, far), to_pixels(painter, down, far));
}

// Sun is white and lamps are warm, so that the two can be told apart.
static void tint_by_light(const cli_scene *scene, nook_vertex_light light, float color[3]) {
    static const float warmth[3] = {1, 0.62f, 0.25f};
    const float sun = scene_light(scene, (nook_vertex_light){light.sun, 0});
    const float lamps = scene_light(scene, light) - sun;
    for (int c = 0; c < 3; c++) color[c] *= sun + lamps * warmth[c];
}

// Air is bluish and dimmer than a face in the same light, so that faces stand out.
static void choose_air_colors(slice_painter *painter) {
    for (int light = 0; light < 256; light++) {
        float color[3] = {0.36f, 0.42f, 0.52f};
        tint_by_light(painter->scene, light_of_cell((uint8_t)light), color);
        nook_rgb *chosen = &painter->air_colors[light];
        for (int c = 0; c < 3; c++)
            chosen->channels[c] = encode_srgb(&painter->canvas->srgb, color[c]);
        if (painter->style->show != NOOK_SHOW_LIGHT) *chosen = air_color;
    }
}

// Where light is shown, glass is drawn as the light in it.
static nook_rgb cell_color(const slice_painter *painter, uint16_t id, uint8_t light) {
    const bool is_glass = painter->scene->vox->materials[id].transparency > 0;
    const bool is_clear = id == 0 || (is_glass && painter->style->show == NOOK_SHOW_LIGHT);
    return is_clear ? painter->air_colors[light] : cut_color;
}

// Fills the layer's cells, which the faces are then drawn over. Blocks that still show are cut.
static nook_status draw_cells(const slice_painter *painter, nook_box chunk) {
    int min[3] = {chunk.min.x, chunk.min.y, chunk.min.z};
    int max[3] = {chunk.max.x, chunk.max.y, chunk.max.z};
    min[painter->frame.axis] = painter->layer;
    max[painter->frame.axis] = painter->layer + 1;
    const nook_box sheet = {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
    uint16_t ids[NOOK_CHUNK_SIZE * NOOK_CHUNK_SIZE];
    uint8_t light[NOOK_CHUNK_SIZE * NOOK_CHUNK_SIZE];
    memset(light, OPEN_SKY, sizeof light);
    nook_status status = nook_world_read(painter->scene->world, sheet, ids);
    if (status == NOOK_OK && painter->style->show == NOOK_SHOW_LIGHT)
        status = nook_world_read_light(painter->scene->world, sheet, light);
    if (status != NOOK_OK) return status;

    for (int z = min[2], i = 0; z < max[2]; z++)
        for (int y = min[1]; y < max[1]; y++)
            for (int x = min[0]; x < max[0]; x++, i++)
                if (ids[i] || light[i] != OPEN_SKY)
                    nook_canvas_fill(painter->canvas, cell_rect(painter, (int[]){x, y, z}),
                                     cell_color(painter, ids[i], light[i]));
    return NOOK_OK;
}

// Its four edges, and its diagonal if that changes how it is shaded.
static void draw_outline(nook_canvas *canvas, const nook_canvas_vertex corners[4], bool diagonal) {
    const int x0 = corners[0].x, y0 = corners[0].y;
    const int x2 = corners[2].x, y2 = corners[2].y;
    const nook_rect rect = rect_between(x0, y0, x2, y2);
    const int right = rect.x + rect.width - 1, bottom = rect.y + rect.height - 1;
    nook_canvas_fill(canvas, (nook_rect){rect.x, rect.y, rect.width, 1}, outline_color);
    nook_canvas_fill(canvas, (nook_rect){rect.x, bottom, rect.width, 1}, outline_color);
    nook_canvas_fill(canvas, (nook_rect){rect.x, rect.y, 1, rect.height}, outline_color);
    nook_canvas_fill(canvas, (nook_rect){right, rect.y, 1, rect.height}, outline_color);
    const bool falls = (x0 < x2) == (y0 < y2);
    for (int i = 0; diagonal && i < rect.width; i += 2)
        nook_canvas_fill(canvas, (nook_rect){rect.x + i, falls ? rect.y + i : bottom - i, 1, 1},
                         outline_color);
}

static void draw_quad(const slice_painter *painter, nook_cell origin, const nook_mesh *mesh,
                      size_t number) {
    const nook_quad quad = nook_quad_unpack(mesh->records[number]);
    const uint8_t *color = painter->scene->vox->materials[quad.texture].color;
    const float *linear = painter->canvas->srgb.linear;
    nook_canvas_vertex corners[4];
    float ao[4];
    for (int i = 0; i < 4; i++) {
        const nook_vertex vertex = nook_quad_vertex(&quad, i);
        const int corner = nook_quad_corner(&quad, i);
        const int point[3] = {origin.x + vertex.position[0], origin.y + vertex.position[1],
                              origin.z + vertex.position[2]};
        corners[i] = (nook_canvas_vertex){.x = to_pixels(painter, &painter->frame.right, point),
                                          .y = to_pixels(painter, &painter->frame.down, point)};
        ao[corner] = occlusion_at(mesh, number, corner);
        const float brightness = nook_brightness_at(&painter->scene->brightness, ao[corner]);
        for (int c = 0; c < 3; c++)
            corners[i].color[c] =
                brightness * (painter->style->show == NOOK_SHOW_COLOR ? linear[color[c]] : 1);
        if (mesh->light)
            tint_by_light(painter->scene, mesh->light[4 * number + (size_t)corner],
                          corners[i].color);
    }
    nook_canvas_quad(painter->canvas, corners);
    const bool is_gradient =
        (ao[0] == ao[1] && ao[2] == ao[3]) || (ao[0] == ao[2] && ao[1] == ao[3]);
    if (painter->style->outline) draw_outline(painter->canvas, corners, !is_gradient);
}

static void draw_faces(const slice_painter *painter, const nook_mesh *mesh, nook_cell origin) {
    const int face = painter->style->face, axis = painter->frame.axis;
    const int plane = painter->layer - cell_along(origin, axis) + (face % 2 == 0);
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        const nook_range range = mesh->faces[layer][face];
        for (size_t i = range.first; i < range.first + range.count; i++)
            if (nook_quad_unpack(mesh->records[i]).position[axis] == plane)
                draw_quad(painter, origin, mesh, i);
    }
}

nook_status nook_draw_slice(const cli_scene *scene, const slice_style *style, int layer,
                            nook_canvas *canvas) {
    slice_painter painter = {scene, style, nook_slice_frame(scene->vox->bounds, style->face), layer,
                             .canvas = canvas};
    choose_air_colors(&painter);
    nook_canvas_fill(canvas, (nook_rect){0, 0, canvas->width, canvas->height},
                     painter.air_colors[OPEN_SKY]);
    for (size_t i = 0; i < scene->meshed.chunk_count; i++) {
        const nook_chunk_mesh *chunk = &scene->meshed.chunks[i];
        const nook_box box = nook_chunk_box(chunk->key);
        const int depth = layer - cell_along(box.min, painter.frame.axis);
        if (depth < 0 || depth >= NOOK_CHUNK_SIZE) continue;
        const nook_status status = draw_cells(&painter, box);
        if (status != NOOK_OK) return status;
        draw_faces(&painter, &chunk->mesh, box.min);
    }
    return NOOK_OK;
}
