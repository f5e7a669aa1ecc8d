// nook slices: a picture of each layer of a scene, and a contact sheet of them all.
#include <limits.h>

#include "output.h"
#include "save.h"
#include "slice_picture.h"

enum { MAX_SLICES = 4096, MAX_SIDE = 8192, USUAL_SIDE = 4096, USUAL_ZOOM = 16 };
enum { SHEET_SIDE = 2400, SHEET_GAP = 4, LABEL_WIDTH = 48, LABEL_HEIGHT = 12 };

typedef struct slice_job {
    const cli_scene *scene;
    const char *folder;
    slice_style style;
    int first, last, count; // Layers.
    int width, height;      // Of a slice, in pixels.
    nook_canvas canvases[NOOK_MAX_THREADS];
    nook_canvas sheet;
    int columns, divisor, tile_width, tile_height;
} slice_job;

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
    const slice_frame frame = nook_slice_frame(bounds, job->style.face);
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
    int *zoom = &job->style.zoom;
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
    return true;
}

static char axis_name(const slice_job *job) { return "xyz"[job->style.face / 2]; }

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
                                   ? nook_draw_slice(job->scene, &job->style, layer, canvas)
                                   : NOOK_ERROR_MEMORY;
    if (!nook_cli_check(job->scene->path, status)) return status;
    add_to_sheet(job, (int)index, canvas);
    char name[48];
    snprintf(name, sizeof name, "%04d_%c%d",
             layer - cell_along(job->scene->vox->bounds.min, job->style.face / 2), axis_name(job),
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
    cJSON_AddNumberToObject(result, "zoom", job->style.zoom);
    return true;
}

static int run(int argc, const char **argv) {
    slice_job job = {0};
    scene_request request = {0};
    int side = 1, layers[2] = {INT_MIN, INT_MAX};
    const cli_option options[] = {
        {"output", 'o', "DIR", "the folder for the pictures", .text = &job.folder},
        {"axis", 0, "x|y|z|-x|-y|-z", "the side to look from (default: y, above)", .choice = &side},
        {"show", 0, "ao|light|color", "what to draw (default: ao)", .choice = &job.style.show},
        {"outline", 0, NULL, "outline the quads and their diagonals", .flag = &job.style.outline},
        {"layers", 0, "FIRST,LAST", "draw only these layers", .integers = layers, .count = 2,
         .least = -1e9, .most = 1e9},
        {"zoom", 0, "N", "pixels a cell (default: to suit the scene)", .integers = &job.style.zoom,
         .least = 1, .most = 256},
        nook_frame_option(&request.settings),
        nook_ao_option(&request.settings),
        nook_brightness_option(&request.settings),
        nook_sun_option(&request.settings),
        {0}};
    request.arguments = nook_cli_parse(&nook_slices_command, argc, argv, options);
    if (!job.folder) nook_cli_bad_usage(&nook_slices_command, "where to? Give -o DIR");
    if (layers[0] > layers[1])
        nook_cli_bad_usage(&nook_slices_command, "--layers takes the lower one first");
    job.style.face = side % 3 * 2 + side / 3;
    request.settings.lit = job.style.show == NOOK_SHOW_LIGHT;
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
