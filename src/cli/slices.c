// nook slices: a picture of each layer of a scene, and a contact sheet of them all.
#include <limits.h>
#include <string.h>

#include "host/canvas.h"
#include "output.h"
#include "scene.h"

enum { MAX_SLICES = 4096, MAX_SIDE = 8192, USUAL_SIDE = 4096, USUAL_ZOOM = 16 };
enum { SHEET_SIDE = 2400, SHEET_GAP = 4, LABEL_WIDTH = 48, LABEL_HEIGHT = 12 };
enum { OPEN_SKY = NOOK_MAX_LIGHT };

enum { SHOW_AO, SHOW_LIGHT, SHOW_COLOR };

// One of the picture's two directions: the scene's axis, and the cells that it covers.
typedef struct slice_span {
    int axis, min, max;
    bool reversed;
} slice_span;

typedef struct slice_frame {
    slice_span right, down;
    int axis; // Through the layers.
} slice_frame;

static int cell_along(nook_cell cell, int axis) {
    return axis == 0 ? cell.x : axis == 1 ? cell.y : cell.z;
}

typedef struct slice_job {
    const cli_scene *scene;
    const char *folder;
    int face; // The faces that look at the viewer.
    int show;
    int zoom; // Pixels a cell.
    bool outline;
    slice_frame frame;
    nook_paint palette[NOOK_VOX_PALETTE_SIZE];
    int first, last, count; // Layers.
    int width, height;      // Of a slice, in pixels.
    nook_canvas canvases[NOOK_MAX_THREADS];
    nook_canvas sheet;
    int columns, divisor, tile_width, tile_height;
} slice_job;

static const nook_rgb air_color = {{24, 28, 38}}, cut_color = {{74, 56, 104}};

static slice_span span_of(nook_box bounds, int axis, bool reversed) {
    return (slice_span){axis, cell_along(bounds.min, axis), cell_along(bounds.max, axis), reversed};
}

// From the side +Y is up. From above or below, +X is right.
static slice_frame frame_of(nook_box bounds, int face) {
    const int axis = face / 2;
    const bool backwards = face == NOOK_FACE_POS_X || face == NOOK_FACE_NEG_Z;
    return (slice_frame){span_of(bounds, axis == 0 ? 2 : 0, backwards),
                         span_of(bounds, axis == 1 ? 2 : 1, face != NOOK_FACE_POS_Y), axis};
}

static int to_pixels(const slice_job *job, const slice_span *span, nook_cell point) {
    const int along = cell_along(point, span->axis);
    return job->zoom * (span->reversed ? span->max - along : along - span->min);
}

static nook_rect box_rect(const slice_job *job, nook_box box) {
    const slice_span *right = &job->frame.right, *down = &job->frame.down;
    return rect_between(to_pixels(job, right, box.min), to_pixels(job, down, box.min),
                        to_pixels(job, right, box.max), to_pixels(job, down, box.max));
}

static void choose_colors(slice_job *job) {
    for (int id = 0; id < NOOK_VOX_PALETTE_SIZE; id++)
        memcpy(job->palette[id].color, job->scene->vox->materials[id].color, sizeof(nook_rgb));
}

// Air is bluish and dimmer than a face in the same light, so that faces stand out.
static nook_rgb air_in(const slice_job *job, uint16_t light) {
    if (job->show != SHOW_LIGHT) return air_color;
    float levels[4], color[3] = {0.36f, 0.42f, 0.52f};
    for (int i = 0; i < 4; i++) levels[i] = (float)(light >> 4 * i & 15) / 15;
    tint_by_light(levels[0], levels + 1, job->scene->sun_altitude, color);
    nook_rgb lit;
    for (int c = 0; c < 3; c++) lit.channels[c] = encode_srgb(&job->sheet.srgb, color[c]);
    return lit;
}

// Where light is shown, glass is drawn as the light in it.
static nook_rgb cell_color(const slice_job *job, uint16_t id, uint16_t light) {
    const bool is_glass = job->scene->vox->materials[id].transparency > 0;
    const bool is_clear = id == 0 || (is_glass && job->show == SHOW_LIGHT);
    return is_clear ? air_in(job, light) : cut_color;
}

// Fills the layer's cells, which the faces are then drawn over. Blocks that still show are cut.
static nook_status draw_cells(const slice_job *job, int layer, nook_box chunk,
                              nook_canvas *canvas) {
    int min[3] = {chunk.min.x, chunk.min.y, chunk.min.z};
    int max[3] = {chunk.max.x, chunk.max.y, chunk.max.z};
    min[job->frame.axis] = layer;
    max[job->frame.axis] = layer + 1;
    const nook_box sheet = {{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
    uint16_t ids[NOOK_CHUNK_SIZE * NOOK_CHUNK_SIZE];
    uint16_t light[NOOK_CHUNK_SIZE * NOOK_CHUNK_SIZE];
    for (int i = 0; i < NOOK_CHUNK_SIZE * NOOK_CHUNK_SIZE; i++) light[i] = OPEN_SKY;
    nook_status status = nook_world_read(job->scene->world, sheet, ids);
    if (status == NOOK_OK && job->show == SHOW_LIGHT)
        status = nook_world_read_colored_light(job->scene->world, sheet, light);
    if (status != NOOK_OK) return status;

    for (int z = min[2], i = 0; z < max[2]; z++)
        for (int y = min[1]; y < max[1]; y++)
            for (int x = min[0]; x < max[0]; x++, i++)
                if (ids[i] || light[i] != OPEN_SKY)
                    nook_canvas_fill(canvas,
                                     box_rect(job, (nook_box){{x, y, z}, {x + 1, y + 1, z + 1}}),
                                     cell_color(job, ids[i], light[i]));
    return NOOK_OK;
}

static nook_status draw_faces(const slice_job *job, int layer, const nook_mesh *mesh,
                              nook_box chunk, nook_canvas *canvas) {
    const nook_rect place = box_rect(job, chunk);
    const nook_slice_options options = {.show =
                                            mesh->light ? NOOK_SLICE_AO_AND_LIGHT : NOOK_SLICE_AO,
                                        .outline = job->outline,
                                        .zoom = job->zoom,
                                        .width = canvas->width,
                                        .height = canvas->height,
                                        .left = place.x,
                                        .top = place.y,
                                        .palette = job->show == SHOW_COLOR ? job->palette : NULL,
                                        .palette_size = NOOK_VOX_PALETTE_SIZE,
                                        .brightness = &job->scene->brightness,
                                        .sun_altitude = &job->scene->sun_altitude};
    return nook_mesh_slice(mesh, (nook_face)job->face,
                           layer - cell_along(chunk.min, job->frame.axis), &options,
                           canvas->pixels->channels,
                           sizeof(nook_rgb) * (size_t)canvas->width * (size_t)canvas->height);
}

// Draws a layer as seen with those before it taken away. Any thread may draw.
static nook_status draw_slice(const slice_job *job, int layer, nook_canvas *canvas) {
    nook_canvas_fill(canvas, (nook_rect){0, 0, canvas->width, canvas->height},
                     air_in(job, OPEN_SKY));
    for (size_t i = 0; i < job->scene->meshed.chunk_count; i++) {
        const nook_chunk_mesh *chunk = &job->scene->meshed.chunks[i];
        const nook_box box = nook_chunk_box(chunk->key.chunk);
        const int depth = layer - cell_along(box.min, job->frame.axis);
        if (depth < 0 || depth >= NOOK_CHUNK_SIZE) continue;
        nook_status status = draw_cells(job, layer, box, canvas);
        if (status == NOOK_OK) status = draw_faces(job, layer, &chunk->mesh, box, canvas);
        if (status != NOOK_OK) return status;
    }
    return NOOK_OK;
}

static int at_most(int value, int most) { return value < most ? value : most; }
static int divide_up(int value, int by) { return (value + by - 1) / by; }

static const double max_cells = 4294967296.0; // In all slices.

// The largest zoom at which drawing takes a few seconds at most.
static int choose_zoom(int side, double cells) {
    const int zoom = at_most((int)sqrt(5e8 / cells), USUAL_SIDE / side);
    return zoom < 1 ? 1 : at_most(zoom, side < 32 ? 2 * USUAL_ZOOM : USUAL_ZOOM);
}

static bool plan_slices(slice_job *job) {
    const char *path = job->scene->path;
    const nook_box bounds = job->scene->vox->bounds;
    const slice_frame frame = job->frame = frame_of(bounds, job->face);
    const int min = cell_along(bounds.min, frame.axis), max = cell_along(bounds.max, frame.axis);
    if (job->scene->voxels == 0) return nook_cli_fail(path, "the scene has no voxels to draw");
    job->first = job->first > min ? job->first : min;
    job->count = at_most(job->last, max - 1) + 1 - job->first;
    if (job->count < 1)
        return nook_cli_fail(path, "--layers misses the scene's, which are %d to %d", min, max - 1);
    if (job->count > MAX_SLICES)
        return nook_cli_fail(path, "%d slices are past the limit of %d; pick some with --layers",
                             job->count, MAX_SLICES);

    const int columns = frame.right.max - frame.right.min, rows = frame.down.max - frame.down.min;
    const int side = columns > rows ? columns : rows;
    int *zoom = &job->zoom;
    const double cells = (double)columns * rows * job->count;
    if (*zoom == 0) *zoom = choose_zoom(side, cells);
    if (side <= MAX_SIDE && side * *zoom > MAX_SIDE)
        return nook_cli_fail(
            path, "--zoom %d is past the limit of %d pixels a side; %d is the most for this scene",
            *zoom, MAX_SIDE, MAX_SIDE / side);
    if (side > MAX_SIDE)
        return nook_cli_fail(path, "slices of %dx%d cells are past the limit of %d pixels a side",
                             columns, rows, MAX_SIDE);
    if (cells > max_cells)
        return nook_cli_fail(
            path, "%dx%dx%d cells to draw are past the limit of %.0f; pick some with --layers",
            columns, rows, job->count, max_cells);
    job->width = columns * *zoom;
    job->height = rows * *zoom;
    return true;
}

// Shrinks the slices until they fit, each in a tile under its label.
static bool prepare_sheet(slice_job *job) {
    int rows;
    do {
        job->divisor++;
        const int width = divide_up(job->width, job->divisor);
        job->tile_width = (width > LABEL_WIDTH ? width : LABEL_WIDTH) + SHEET_GAP;
        job->tile_height = divide_up(job->height, job->divisor) + LABEL_HEIGHT + SHEET_GAP;
        const double square = sqrt((double)job->count * job->tile_height / job->tile_width);
        job->columns = at_most((int)ceil(square), job->count);
        rows = divide_up(job->count, job->columns);
    } while (job->columns * job->tile_width > SHEET_SIDE || rows * job->tile_height > SHEET_SIDE);

    nook_canvas *sheet = &job->sheet;
    if (!nook_canvas_init(sheet, job->columns * job->tile_width + SHEET_GAP,
                          rows * job->tile_height + SHEET_GAP))
        return nook_cli_check(job->folder, NOOK_ERROR_MEMORY);
    nook_canvas_fill(sheet, (nook_rect){0, 0, sheet->width, sheet->height}, (nook_rgb){{8, 9, 12}});
    choose_colors(job); // With the sheet's sRGB tables.
    return true;
}

static char axis_name(const slice_job *job) { return "xyz"[job->frame.axis]; }

static void add_to_sheet(slice_job *job, int index, const nook_canvas *slice) {
    const int x = SHEET_GAP + index % job->columns * job->tile_width;
    const int y = SHEET_GAP + index / job->columns * job->tile_height;
    char label[16];
    snprintf(label, sizeof label, "%c %d", axis_name(job), job->first + index);
    nook_canvas_text(&job->sheet, x, y + 1, label, (nook_rgb){{200, 205, 215}});
    nook_canvas_shrink(&job->sheet, x, y + LABEL_HEIGHT, slice, job->divisor);
}

static bool save_picture(const slice_job *job, const char *name, const nook_canvas *canvas) {
    const nook_image image = nook_canvas_image(canvas);
    char path[PATH_MAX];
    return nook_output_path(path, "%s/%s.png", job->folder, name) && nook_save_png(path, &image);
}

// Files are numbered from the scene's lowest layer, so that they sort.
static nook_status make_slice(void *context, size_t index, int worker) {
    slice_job *job = context;
    nook_canvas *canvas = &job->canvases[worker];
    const int layer = job->first + (int)index;
    const nook_status status = canvas->pixels || nook_canvas_init(canvas, job->width, job->height)
                                   ? draw_slice(job, layer, canvas)
                                   : NOOK_ERROR_MEMORY;
    if (!nook_cli_check(job->scene->path, status)) return status;
    add_to_sheet(job, (int)index, canvas);
    char name[48];
    snprintf(name, sizeof name, "%04d_%c%d",
             layer - cell_along(job->scene->vox->bounds.min, job->frame.axis), axis_name(job),
             layer);
    return save_picture(job, name, canvas) ? NOOK_OK : NOOK_ERROR_FILE;
}

static bool make_slices(void *context, cli_scene *scene, cJSON *result) {
    slice_job *job = context;
    job->scene = scene;
    nook_cli_stage("Drawing slices");
    const bool done =
        plan_slices(job) && prepare_sheet(job) &&
        nook_pool_for(job->scene->crew->pool, (size_t)job->count, make_slice, job) == NOOK_OK &&
        save_picture(job, "sheet", &job->sheet);
    for (int i = 0; i < NOOK_MAX_THREADS; i++) nook_canvas_release(&job->canvases[i]);
    nook_canvas_release(&job->sheet);
    if (!nook_output_finish(done)) return false;

    nook_cli_summary("%s: wrote %d slices of %dx%d pixels, and sheet.png, to %s (%.0f ms)\n",
                     scene->path, job->count, job->width, job->height, job->folder,
                     scene_milliseconds(scene));
    nook_json_add_path(result, "output", job->folder);
    cJSON_AddNumberToObject(result, "slices", job->count);
    cJSON_AddNumberToObject(result, "zoom", job->zoom);
    return true;
}

static int run(int argc, const char **argv) {
    slice_job job = {0};
    scene_request request = {0};
    int side = 1, layers[2] = {INT_MIN, INT_MAX};
    const cli_option options[] = {
        {"output", 'o', "DIR", "the folder for the pictures", .text = &job.folder},
        {"axis", 0, "x|y|z|-x|-y|-z", "the side to look from (default: y, above)", .choice = &side},
        {"show", 0, "ao|light|color", "what to draw (default: ao)", .choice = &job.show},
        {"outline", 0, NULL, "outline the quads and their diagonals", .flag = &job.outline},
        {"layers", 0, "FIRST,LAST", "draw only these layers", .integers = layers, .count = 2,
         .least = -1e9, .most = 1e9},
        {"zoom", 0, "N", "pixels a cell (default: to suit the scene)", .integers = &job.zoom,
         .least = 1, .most = 256},
        nook_frame_option(&request.settings),
        nook_ao_option(&request.settings, NOOK_VERTEX_AO_MODES),
        nook_brightness_option(&request.settings),
        nook_sun_option(&request.settings),
        {0}};
    request.arguments = nook_cli_parse(&nook_slices_command, argc, argv, options);
    if (!job.folder) nook_cli_bad_usage(&nook_slices_command, "where to? Give -o DIR");
    if (layers[0] > layers[1])
        nook_cli_bad_usage(&nook_slices_command, "--layers takes the lower one first");
    job.face = side % 3 * 2 + side / 3;
    request.settings.lit = job.show == SHOW_LIGHT;
    job.first = layers[0];
    job.last = layers[1];
    return nook_run_on_scenes(&request, make_slices, &job);
}

const cli_command nook_slices_command = {
    .name = "slices",
    .usage = "slices IN.vox -o DIR [OPTION...]",
    .summary = "Draw each layer of a scene as a PNG, and a contact sheet of them all.",
    .examples = "  nook slices castle.vox -o slices\n"
                "  nook slices castle.vox -o slices --axis z --layers -20,-10 --outline\n",
    .run = run};
