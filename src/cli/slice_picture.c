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
    nook_paint palette[NOOK_VOX_PALETTE_SIZE];
} slice_painter;

static const nook_rgb air_color = {{24, 28, 38}}, cut_color = {{74, 56, 104}};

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

static int to_pixels(const slice_painter *painter, const slice_span *span, nook_cell point) {
    const int along = cell_along(point, span->axis);
    return painter->style->zoom * (span->reversed ? span->max - along : along - span->min);
}

static nook_rect box_rect(const slice_painter *painter, nook_box box) {
    const slice_span *right = &painter->frame.right, *down = &painter->frame.down;
    return rect_between(to_pixels(painter, right, box.min), to_pixels(painter, down, box.min),
                        to_pixels(painter, right, box.max), to_pixels(painter, down, box.max));
}

// Air is bluish and dimmer than a face in the same light, so that faces stand out.
static void choose_air_colors(slice_painter *painter) {
    for (int light = 0; light < 256; light++) {
        float color[3] = {0.36f, 0.42f, 0.52f};
        tint_by_light((float)(light & 15) / 15, (float)(light >> 4) / 15,
                      painter->scene->sun_altitude, color);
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
                    nook_canvas_fill(
                        painter->canvas,
                        box_rect(painter, (nook_box){{x, y, z}, {x + 1, y + 1, z + 1}}),
                        cell_color(painter, ids[i], light[i]));
    return NOOK_OK;
}

static nook_status draw_faces(const slice_painter *painter, const nook_mesh *mesh, nook_box chunk) {
    const slice_style *style = painter->style;
    const nook_canvas *canvas = painter->canvas;
    const nook_rect place = box_rect(painter, chunk);
    const nook_slice_options options = {
        .show = mesh->light ? NOOK_SLICE_AO_AND_LIGHT : NOOK_SLICE_AO,
        .outline = style->outline,
        .zoom = style->zoom,
        .width = canvas->width,
        .height = canvas->height,
        .left = place.x,
        .top = place.y,
        .palette = style->show == NOOK_SHOW_COLOR ? painter->palette : NULL,
        .palette_size = NOOK_VOX_PALETTE_SIZE,
        .brightness = &painter->scene->brightness,
        .sun_altitude = &painter->scene->sun_altitude};
    return nook_mesh_slice(mesh, (nook_face)style->face,
                           painter->layer - cell_along(chunk.min, painter->frame.axis), &options,
                           canvas->pixels->channels,
                           sizeof(nook_rgb) * (size_t)canvas->width * (size_t)canvas->height);
}

nook_status nook_draw_slice(const cli_scene *scene, const slice_style *style, int layer,
                            nook_canvas *canvas) {
    slice_painter painter = {scene, style, nook_slice_frame(scene->vox->bounds, style->face), layer,
                             .canvas = canvas};
    choose_air_colors(&painter);
    for (int id = 0; id < NOOK_VOX_PALETTE_SIZE; id++)
        memcpy(painter.palette[id].color, scene->vox->materials[id].color, sizeof(nook_rgb));
    nook_canvas_fill(canvas, (nook_rect){0, 0, canvas->width, canvas->height},
                     painter.air_colors[OPEN_SKY]);
    for (size_t i = 0; i < scene->meshed.chunk_count; i++) {
        const nook_chunk_mesh *chunk = &scene->meshed.chunks[i];
        const nook_box box = nook_chunk_box(chunk->key);
        const int depth = layer - cell_along(box.min, painter.frame.axis);
        if (depth < 0 || depth >= NOOK_CHUNK_SIZE) continue;
        nook_status status = draw_cells(&painter, box);
        if (status == NOOK_OK) status = draw_faces(&painter, &chunk->mesh, box);
        if (status != NOOK_OK) return status;
    }
    return NOOK_OK;
}
