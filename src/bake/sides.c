// Chooses the side from which double-sided faces are baked. A texel has one value for both, and
// exporters mark even floors and solids as double-sided, so the front keeps it unless it is in deep
// shade and the back is far more in view. Connected faces are a sheet, and turn together.
#include "samples.h"

enum { NOOK_PROBE_VIEWS = 16, NOOK_TASK_SHEETS = 64 };

typedef struct sheet_list {
    bake_job *job;
    uint32_t *triangles; // Sheet by sheet.
    uint32_t *starts;    // In `triangles`, with one more for the end.
    size_t count, first_task;
    bake_sky all_round, from_above;
} sheet_list;

static void find_sheets(sheet_list *sheets, const uint32_t *neighbours) {
    const nook_bake_mesh *mesh = sheets->job->mesh;
    uint8_t *listed = sheets->job->sides;
    uint32_t end = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        listed[i] = !material_of(mesh, i)->double_sided;
    for (uint32_t seed = 0; seed < mesh->triangle_count; seed++) {
        if (listed[seed]) continue;
        listed[seed] = true;
        sheets->starts[sheets->count++] = end;
        sheets->triangles[end++] = seed;
        for (uint32_t next = end - 1; next < end; next++)
            for (uint32_t i = 0; i < 3; i++) {
                const uint32_t other = neighbours[3 * sheets->triangles[next] + i];
                if (other == NOOK_NONE || listed[other]) continue;
                listed[other] = true;
                sheets->triangles[end++] = other;
            }
    }
    sheets->starts[sheets->count] = end;
    memset(listed, NOOK_SIDE_FRONT, mesh->triangle_count);
}

// Spreads a block of samples evenly over the triangles. Returns false if they have no area.
static bool place_probes(const bake_job *job, const uint32_t *triangles, size_t count,
                         sample_block *probes) {
    double area = 0, passed = 0;
    for (size_t i = 0; i < count; i++) area += area_of(job->mesh, triangles[i]);
    sample_writer writer = {probes, 0};
    for (size_t i = 0; i < count; i++) {
        passed += area_of(job->mesh, triangles[i]);
        surface_triangle surface;
        while (passed * NOOK_BLOCK > area * ((double)writer.count + 0.5) &&
               read_surface(job, triangles[i], &surface)) {
            const point3 weights = spread_weights(writer.count);
            write_sample(&writer, &surface, (float)weights.y, (float)weights.z, 0);
        }
    }
    pad_samples(probes, writer.count);
    return writer.count > 0;
}

// The mean over the probes. Directions weigh a half on average.
static double open_share(const bake_job *job, const bake_sky *sky, sample_block *probes) {
    job->kernels->trace(&job->scene, sky, probes);
    double sum = 0;
    for (int i = 0; i < NOOK_BLOCK; i++) sum += probes->seen[i];
    return sum / (NOOK_BLOCK * NOOK_PROBE_VIEWS / 2.0);
}

// Models are mostly seen from above, so the open underside of a floor counts for little.
static double exposure(const sheet_list *sheets, sample_block *probes, double open) {
    return open_share(sheets->job, &sheets->from_above, probes) + open / 16;
}

static uint8_t choose_side(const sheet_list *sheets, sample_block *probes) {
    const double open = open_share(sheets->job, &sheets->all_round, probes);
    if (open > 0.5) return NOOK_SIDE_FRONT;
    const double front = exposure(sheets, probes, open);
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < NOOK_BLOCK; i++)
            probes->normal[axis][i] = probes->face[axis][i] = -probes->face[axis][i];
    const double back =
        exposure(sheets, probes, open_share(sheets->job, &sheets->all_round, probes));
    if (back <= 4 * front) return NOOK_SIDE_FRONT;
    return open < NOOK_ENCLOSED_SHARE ? NOOK_SIDE_OUTSIDE : NOOK_SIDE_BACK;
}

static void sheet_task(void *context, size_t index) {
    const sheet_list *sheets = context;
    const size_t first = (sheets->first_task + index) * NOOK_TASK_SHEETS;
    for (size_t i = first; i < at_most(first + NOOK_TASK_SHEETS, sheets->count); i++) {
        const uint32_t *triangles = sheets->triangles + sheets->starts[i];
        const size_t count = sheets->starts[i + 1] - sheets->starts[i];
        sample_block probes;
        if (!place_probes(sheets->job, triangles, count, &probes)) continue;
        const uint8_t side = choose_side(sheets, &probes);
        for (size_t j = 0; j < count; j++) sheets->job->sides[triangles[j]] = side;
    }
}

nook_status nook_bake_choose_sides(bake_job *job) {
    const nook_bake_mesh *mesh = job->mesh;
    bool any = false;
    for (size_t i = 0; i < mesh->material_count; i++) any |= mesh->materials[i].double_sided;
    if (!any) return NOOK_OK;

    const uint32_t *neighbours = nook_find_neighbours(&job->arena, mesh);
    sheet_list sheets = {.job = job};
    sheets.triangles = nook_bake_allocate(job, mesh->triangle_count, sizeof *sheets.triangles);
    sheets.starts = nook_bake_allocate(job, mesh->triangle_count + 1, sizeof *sheets.starts);
    job->sides = nook_bake_allocate(job, mesh->triangle_count, sizeof *job->sides);
    if (job->arena.failed) return NOOK_ERROR_MEMORY;
    find_sheets(&sheets, neighbours);

    bake_view views[2][NOOK_PROBE_VIEWS];
    sheets.all_round = nook_bake_ray_sky(job, views[0], NOOK_PROBE_VIEWS, -FLT_MAX);
    sheets.from_above = nook_bake_ray_sky(job, views[1], NOOK_PROBE_VIEWS, FLT_MAX);
    const size_t tasks = divide_up(sheets.count, NOOK_TASK_SHEETS);
    const size_t width = nook_bake_loop_width(job);
    nook_status status = NOOK_OK;
    for (; sheets.first_task < tasks && status == NOOK_OK; sheets.first_task += width) {
        nook_bake_for(job, at_most(tasks - sheets.first_task, width), sheet_task, &sheets);
        status = nook_bake_advance(job, 0, 1);
    }
    return status;
}
