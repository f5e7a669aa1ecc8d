// Chooses the directions, and fits a depth map to the mesh for each.
#include <float.h>

#include "job.h"

// In pixels. A sample is at most 0.707 from the centre of its pixel, which the bias must cover.
#define NOOK_BIAS 0.75
#define NOOK_CONTACT 2.0
#define NOOK_MARGIN 2.0

// Depth covers this much of scene space on each side of the origin.
#define NOOK_DEPTH_RANGE 1.125

// Finer maps take longer to draw, and leave fewer samples to rays.
#define NOOK_PIXELS_PER_SAMPLE 0.5
enum { NOOK_LEAST_PIXELS = 1 << 16, NOOK_MOST_PIXELS = 1 << 21, NOOK_LONGEST_SIDE = 4096 };

typedef struct frame {
    point3 x, y, z;
} frame;

// `z` must have length 1.
static frame frame_around(point3 z, point3 hint) {
    const point3 spare = fabs(z.x) < 0.5 ? (point3){1, 0, 0} : (point3){0, 1, 0};
    const point3 x = point_unit(point_cross(hint, z), point_unit(point_cross(spare, z), spare));
    return (frame){x, point_cross(z, x), z};
}

// A Fibonacci spiral over the upper hemisphere. It turns by multiplying, as libm's sines differ
// between machines.
static void spread_axes(bake_sky *sky, point3 up) {
    const double golden_cos = -0.7373688780783197, golden_sin = 0.6754902942615238;
    const frame around = frame_around(up, up);
    double x = golden_cos, y = golden_sin;
    for (size_t i = 0; i < sky->view_count; i++) {
        const double rise = 1 - ((double)i + 0.5) / (double)sky->view_count;
        const point3 level = point_add(point_scale(around.x, x), point_scale(around.y, y));
        point_store(sky->views[i].axis,
                    point_add(point_scale(level, sqrt(1 - rise * rise)), point_scale(up, rise)));
        const double turned = x * golden_cos - y * golden_sin;
        y = x * golden_sin + y * golden_cos;
        x = turned;
    }
}

// Maps stand along the mesh's longest side, so that a long mesh fills them.
static frame frame_of(const bake_job *job, const bake_view *view) {
    const point3 size = job->extent;
    const double longest = greater(greater(size.x, size.y), size.z);
    const point3 hint = size.y == longest   ? (point3){0, 1, 0}
                        : size.x == longest ? (point3){1, 0, 0}
                                            : (point3){0, 0, 1};
    return frame_around(point_load(view->axis), hint);
}

static double size_along(const bake_job *job, point3 direction) {
    return 2 * point_dot(point_abs(direction), job->extent);
}

// One size for all maps, so that one bias serves them all.
static double choose_pixel_size(const bake_job *job) {
    double largest = 0;
    for (size_t i = 0; i < job->sky.view_count; i++) {
        const frame axes = frame_of(job, &job->sky.views[i]);
        largest = greater(largest, size_along(job, axes.x) * size_along(job, axes.y));
    }
    // Patches thin the samples out, but not the detail that the texels show.
    const double samples = NOOK_BLOCK * (double)job->block_count;
    const double detail = sqrt(samples * greater(samples, (double)job->layer_count / 4));
    const double pixels =
        clamped(NOOK_PIXELS_PER_SAMPLE * detail, NOOK_LEAST_PIXELS, NOOK_MOST_PIXELS);
    return greater(sqrt(largest / pixels), 2.0 / NOOK_LONGEST_SIDE);
}

static void set_row(float row[4], point3 direction, double scale, double middle) {
    point_store(row, point_scale(direction, scale));
    row[3] = (float)middle;
}

static int fit_side(const bake_job *job, point3 direction, double pixel, float row[4]) {
    const int side = ((int)(size_along(job, direction) / pixel + 2 * NOOK_MARGIN) + 4) & ~3;
    set_row(row, direction, 1 / pixel, side / 2.0);
    return side;
}

static float narrow(double value) { return (float)clamped(value, -FLT_MAX, FLT_MAX); }

static float floor_of(const bake_job *job, const bake_view *view) {
    if (job->options.sky) return FLT_MAX;
    return narrow(job->ground + job->sky.reach * point_dot(point_load(view->axis), job->up));
}

static double reach_of(const bake_job *job) {
    return job->options.max_distance > 0 ? job->options.max_distance * job->scale : INFINITY;
}

bake_sky nook_bake_ray_sky(const bake_job *job, bake_view *views, size_t count, float floor) {
    bake_sky sky = {views, count, .reach = narrow(reach_of(job))};
    point_store(sky.up, job->up);
    spread_axes(&sky, job->up);
    for (size_t i = 0; i < count; i++) views[i].floor = floor;
    return sky;
}

nook_status nook_bake_fit_views(bake_job *job) {
    const nook_bake_options *options = &job->options;
    bake_sky *sky = &job->sky;
    const size_t count = divide_up((size_t)options->directions, 2);
    bake_view *views = nook_bake_allocate(job, count, sizeof *views);
    if (!views) return NOOK_ERROR_MEMORY;
    *sky = nook_bake_ray_sky(job, views, count, 0);

    const double pixel = choose_pixel_size(job),
                 depth_scale = NOOK_MAX_DEPTH / (2 * NOOK_DEPTH_RANGE);
    sky->bias = (float)(NOOK_BIAS * pixel * depth_scale);
    sky->contact = (float)(NOOK_CONTACT * pixel);
    sky->depth_reach = (uint32_t)lesser(reach_of(job) * depth_scale, NOOK_MAX_DEPTH);
    sky->limited = options->sky || options->ground || options->max_distance > 0;

    for (bake_view *view = sky->views; view < sky->views + sky->view_count; view++) {
        const frame axes = frame_of(job, view);
        view->width = fit_side(job, axes.x, pixel, view->to_map[0]);
        view->height = fit_side(job, axes.y, pixel, view->to_map[1]);
        set_row(view->to_map[2], axes.z, depth_scale, NOOK_MAX_DEPTH / 2.0);
        view->floor = floor_of(job, view);
        const size_t words = (size_t)view->width * (size_t)view->height;
        if (words > sky->map_words) sky->map_words = words;
    }
    return NOOK_OK;
}
