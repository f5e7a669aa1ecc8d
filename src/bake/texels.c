// The texels of a map as targets. A part is a strip of rows, which any triangle may reach.
#include "strip.h"

// In whole maps, over all triangles. Past these the layout is a tiled material's, and laying it
// out would take minutes.
enum { NOOK_MAX_UV_AREA = 4096, NOOK_MAX_UV_LENGTH = 1 << 20 };

// A triangle narrower than this many texels may miss the centres along it.
#define NOOK_THIN 1.5

// The corners in texels, moved by whole maps to start in the first one.
static void read_uvs(const bake_job *job, size_t triangle, point3 corners[3]) {
    for (int i = 0; i < 3; i++) {
        corners[i] = uv_of(job->mesh, vertex_at(job->mesh, triangle, i));
        if (job->options.flip_v) corners[i].y = 1 - corners[i].y;
    }
    const point3 min = min_corner(corners);
    const point3 start = {floor(min.x), floor(min.y), 0};
    for (int i = 0; i < 3; i++)
        corners[i] = (point3){(corners[i].x - start.x) * job->options.width,
                              (corners[i].y - start.y) * job->options.height, 0};
}

static point3 size_of(const point3 corners[3]) {
    return point_sub(max_corner(corners), min_corner(corners));
}

static bool is_thin(const point3 corners[3]) {
    return fabs(face_normal(corners).z) < NOOK_THIN * point_length(size_of(corners));
}

// Lays a triangle over the strip once for each time that its rows wrap round to there.
static void lay_triangle(const bake_job *job, map_strip *strip, size_t triangle, bool thin) {
    point3 corners[3];
    surface_triangle surface;
    read_uvs(job, triangle, corners);
    if ((thin && !is_thin(corners)) || !read_surface(job, triangle, &surface)) return;
    while (max_corner(corners).y > strip->top && !is_finished(strip)) {
        (thin ? nook_strip_touch : nook_strip_cover)(strip, corners, &surface);
        for (int i = 0; i < 3; i++) corners[i].y -= job->options.height;
    }
}

// The strip's share of the states serves as its layers, and is left to the caller to clear.
static map_strip lay_strip(const bake_job *job, size_t part, sample_block *blocks) {
    const int width = job->options.width, height = job->options.height;
    const int top = (int)part * NOOK_STRIP_ROWS;
    map_strip strip = {.job = job,
                       .width = width,
                       .top = top,
                       .rows = (int)at_most((size_t)(height - top), NOOK_STRIP_ROWS),
                       .layers = job->states + (size_t)top * (size_t)width,
                       .corners = {blocks, 0},
                       .singles = {blocks, blocks ? job->parts[part].corner_count : 0}};
    const float from = (float)top, to = (float)(top + strip.rows), again = (float)(top + height);
    for (int thin = 0; thin < 2; thin++)
        for (size_t i = 0; i < job->mesh->triangle_count && !is_finished(&strip); i++) {
            const float *range = job->row_ranges[i];
            if (((range[0] <= to) & (range[1] >= from)) | (range[1] >= again))
                lay_triangle(job, &strip, i, thin);
        }
    return strip;
}

// Each strip is laid twice: here to count its samples, and later to make them.
static void count_task(void *context, size_t part) {
    bake_job *job = context;
    const map_strip strip = lay_strip(job, part, NULL);
    bake_part counts = {.sample_count = strip.corners.count + strip.singles.count,
                        .corner_count = strip.corners.count,
                        .layers = strip.layer_count};
    for (size_t i = 0; i < texels_in(&strip); i++) {
        counts.covered += strip.layers[i] != 0;
        counts.overlapping += strip.layers[i] > 1 && strip.layers[i] != NOOK_LAYER_BORROWED;
        counts.clashes += strip.layers[i] == NOOK_MAX_LAYERS;
    }
    job->parts[part] = counts;
    memset(strip.layers, NOOK_TARGET_EMPTY, texels_in(&strip));
}

static void sample(bake_job *job, size_t part) {
    const map_strip strip = lay_strip(job, part, job->parts[part].blocks);
    memset(strip.layers, NOOK_TARGET_EMPTY, texels_in(&strip));
}

// A triangle with no area in UV space gets a range that reaches no strip.
static nook_status find_row_ranges(bake_job *job) {
    const double width = job->options.width, height = job->options.height;
    double area = 0, length = 0;
    for (size_t i = 0; i < job->mesh->triangle_count; i++) {
        point3 corners[3];
        read_uvs(job, i, corners);
        float *range = job->row_ranges[i];
        range[0] = range[1] = -1;
        const double doubled_area = fabs(face_normal(corners).z);
        if (doubled_area == 0) continue;
        const point3 size = size_of(corners);
        area += doubled_area / (2 * width * height);
        length += size.x / width + size.y / height;
        if (area > NOOK_MAX_UV_AREA || length > NOOK_MAX_UV_LENGTH) return NOOK_ERROR_UV_REPEATS;
        const double top = min_corner(corners).y;
        range[0] = (float)top;
        range[1] = (float)(top + size.y);
    }
    return NOOK_OK;
}

static nook_status add_up_strips(bake_job *job) {
    size_t covered = 0, overlapping = 0;
    for (const bake_part *part = job->parts; part < job->parts + job->part_count; part++) {
        covered += part->covered;
        overlapping += part->overlapping;
        job->layer_count += part->layers;
    }
    if (!covered) return NOOK_ERROR_NO_UVS;
    job->report.coverage = (double)covered / (double)job->target_count;
    job->report.overlap = (double)overlapping / (double)covered;
    return NOOK_OK;
}

static nook_status plan(bake_job *job) {
    job->part_count = divide_up((size_t)job->options.height, NOOK_STRIP_ROWS);
    job->parts = nook_bake_allocate(job, job->part_count, sizeof *job->parts);
    job->row_ranges = nook_bake_allocate(job, job->mesh->triangle_count, sizeof *job->row_ranges);
    if (!job->parts || !job->row_ranges) return NOOK_ERROR_MEMORY;
    const nook_status status = find_row_ranges(job);
    if (status != NOOK_OK) return status;
    nook_bake_for(job, job->part_count, count_task, job);
    return add_up_strips(job);
}

const bake_targets nook_bake_texel_targets = {true, plan, sample, nook_bake_clean_map};
