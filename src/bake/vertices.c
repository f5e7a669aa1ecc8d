// Baking vertices. The targets are the triangles' corners, each of which is sampled over its third
// of the triangle. Then the vertices are fitted, so that blending them gives those thirds' means.
#include "samples.h"

enum { NOOK_PART_TRIANGLES = 4096 };

// Every corner has a sample, and about this many more are shared out by area.
enum { NOOK_SPARE_SAMPLES = 1 << 16, NOOK_MOST_SAMPLES = 128 };

// Over a corner's third, the mean weight of each other corner.
#define NOOK_OTHER_WEIGHT (7.0 / 36)

// More rounds would fit closer, and ring beside sharp shadows.
enum { NOOK_FIT_ROUNDS = 3 };

static size_t corner_samples(const bake_job *job, size_t triangle) {
    const double share = area_of(job->mesh, triangle) / greater(job->area, DBL_MIN);
    return at_most(1 + (size_t)(share * NOOK_SPARE_SAMPLES / 3), NOOK_MOST_SAMPLES);
}

// A third is where its corner weighs most, so a swap takes any point into it.
static void write_corner(sample_writer *writer, const surface_triangle *surface, size_t corner,
                         size_t index) {
    const point3 point = spread_weights(index);
    double weights[3] = {point.x, point.y, point.z};
    const int most = point.x > greater(point.y, point.z) ? 0 : point.y > point.z ? 1 : 2;
    const double greatest = weights[most];
    weights[most] = weights[corner % 3];
    weights[corner % 3] = greatest;
    write_sample(writer, surface, (float)weights[1], (float)weights[2], corner);
}

static size_t write_corners(const bake_job *job, size_t part, sample_block *blocks) {
    const size_t end = at_most((part + 1) * NOOK_PART_TRIANGLES, job->mesh->triangle_count);
    sample_writer writer = {blocks, 0};
    for (size_t triangle = part * NOOK_PART_TRIANGLES; triangle < end; triangle++) {
        surface_triangle surface;
        if (!read_surface(job, triangle, &surface)) continue;
        const size_t count = corner_samples(job, triangle);
        for (size_t i = 0; i < 3 * count; i++)
            write_corner(&writer, &surface, 3 * triangle + i / count, i % count);
    }
    return writer.count;
}

static void count_task(void *context, size_t part) {
    bake_job *job = context;
    job->parts[part] = (bake_part){.sample_count = write_corners(job, part, NULL)};
}

static nook_status plan(bake_job *job) {
    job->part_count = divide_up(job->mesh->triangle_count, NOOK_PART_TRIANGLES);
    job->parts = nook_bake_allocate(job, job->part_count, sizeof *job->parts);
    if (!job->parts) return NOOK_ERROR_MEMORY;
    job->area = nook_surface_area(job->mesh);
    nook_bake_for(job, job->part_count, count_task, job);
    return NOOK_OK;
}

static void sample(bake_job *job, size_t part) {
    write_corners(job, part, job->parts[part].blocks);
}

// Vertices with one position and normal are fitted as one, so that no seam shows between them.
// Returns the first such for each vertex, or NULL.
static const uint32_t *weld_vertices(bake_job *job) {
    const nook_bake_mesh *mesh = job->mesh;
    float(*keys)[2][3] = nook_bake_allocate(job, mesh->vertex_count, sizeof *keys);
    if (!keys) return NULL;
    memset(keys, 0xff, mesh->vertex_count * sizeof *keys); // No used vertex has this key.
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        point3 corners[3], normals[3];
        read_positions(mesh, triangle, corners);
        const point3 face = point_unit(face_normal(corners), (point3){0});
        if (point_dot(face, face) == 0) continue;
        read_normals(mesh, triangle, face, normals);
        for (int i = 0; i < 3; i++) {
            float(*key)[3] = keys[vertex_at(mesh, triangle, i)];
            point_store(key[0], point_add(corners[i], (point3){0})); // Turns -0 into 0.
            point_store(key[1], point_scale(normals[i], 64));
            for (int axis = 0; axis < 3; axis++) key[1][axis] = floorf(key[1][axis] + 0.5f);
        }
    }
    return nook_find_firsts(&job->arena, keys, 6, mesh->vertex_count);
}

typedef struct fitted_vertex {
    double value;
    double error, weight; // Sums over its corners.
} fitted_vertex;

static bool is_visible(uint8_t state) {
    return state != NOOK_TARGET_EMPTY && state <= NOOK_MAX_MEAN;
}

// A corner counts by its visible area. A buried one counts only where a vertex has no other, and
// then follows the visible part of its triangle, which it would otherwise darken.
static void add_errors(const bake_job *job, size_t triangle, fitted_vertex *const vertices[3]) {
    const uint8_t *states = job->states + 3 * triangle;
    const uint16_t *means = job->values + 3 * triangle;
    if (states[0] == NOOK_TARGET_EMPTY) return;
    const double sample_area = area_of(job->mesh, triangle) / (double)corner_samples(job, triangle);
    int visible = 0, visible_sum = 0;
    for (int i = 0; i < 3; i++) {
        visible += is_visible(states[i]);
        visible_sum += is_visible(states[i]) * means[i];
    }
    const double sum = vertices[0]->value + vertices[1]->value + vertices[2]->value;
    for (int i = 0; i < 3; i++) {
        const double own = vertices[i]->value;
        double error = visible_sum / greater(visible, 1) - own, weight = visible ? 1e-6 : 1e-12;
        if (is_visible(states[i])) {
            error = means[i] - own - (visible == 3 ? NOOK_OTHER_WEIGHT * (sum - 3 * own) : 0);
            weight = states[i];
        }
        vertices[i]->error += error * weight * sample_area;
        vertices[i]->weight += weight * sample_area;
    }
}

// The first round starts from an even value, and so gives each vertex the mean of its corners.
static nook_status finish(bake_job *job) {
    const nook_bake_mesh *mesh = job->mesh;
    const uint32_t *firsts = weld_vertices(job);
    fitted_vertex *fits = nook_bake_allocate(job, mesh->vertex_count, sizeof *fits);
    uint16_t *values = nook_bake_allocate(job, mesh->vertex_count, sizeof *values);
    if (job->arena.failed) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < mesh->vertex_count; i++) fits[i] = (fitted_vertex){.value = NOOK_OPEN};
    for (int round = 0; round < NOOK_FIT_ROUNDS; round++) {
        for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
            fitted_vertex *vertices[3];
            for (int i = 0; i < 3; i++) vertices[i] = &fits[firsts[vertex_at(mesh, triangle, i)]];
            add_errors(job, triangle, vertices);
        }
        for (fitted_vertex *fit = fits; fit < fits + mesh->vertex_count; fit++) {
            const double step = fit->weight > 0 ? fit->error / fit->weight : 0;
            *fit = (fitted_vertex){.value = clamped(fit->value + step, 0, NOOK_OPEN)};
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        values[i] = (uint16_t)(fits[firsts[i]].value + 0.5);
    job->values = values;
    return NOOK_OK;
}

const bake_targets nook_bake_vertex_targets = {false, plan, sample, finish};
