#include "weld.h"

enum { AXIS_BITS = 21, WORLD_OFFSET = 1023 };

typedef struct {
    uint64_t key[3];
} sort_key;

static nook_welded_vertex weld_vertex(const nook_surface_vertex *vertex, const int origin[3],
                                      int level) {
    nook_welded_vertex welded = {0, (uint64_t)vertex->material << 8 | vertex->occlusion};
    float position[3];
    nook_surface_position(*vertex, position);
    for (int axis = 0; axis < 3; axis++) {
        const int at = (origin[axis] + WORLD_OFFSET) * NOOK_SURFACE_UNIT +
                       (int)(position[axis] * (float)(NOOK_SURFACE_UNIT << level));
        welded.position |= (uint64_t)at << AXIS_BITS * axis;
        welded.attributes = welded.attributes << 8 | (uint8_t)vertex->normal[axis];
    }
    return welded;
}

size_t nook_weld_level(nook_weld *weld, const nook_surface_mesh *mesh, const int origin[3],
                       int level) {
    const size_t count = 3 * mesh->triangle_count;
    nook_welded_vertex *corners =
        realloc(weld->corners, (weld->count + count + 1) * sizeof *corners);
    char *used = calloc(mesh->vertex_count + 1, 1);
    if (!corners || !used) abort();
    weld->corners = corners;
    for (size_t i = 0; i < count; i++) {
        if (mesh->indices[i] >= mesh->vertex_count) fail_msg("index %zu is out of range", i);
        used[mesh->indices[i]] = 1;
        corners[weld->count++] = weld_vertex(&mesh->vertices[mesh->indices[i]], origin, level);
    }
    size_t unused = 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) unused += !used[i];
    free(used);
    return unused;
}

void nook_weld_add(nook_weld *weld, const nook_surface_mesh *mesh, const int origin[3]) {
    assert_int_equal(nook_weld_level(weld, mesh, origin, 0), 0);
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t *left = a, *right = b;
    for (int i = 0; i < 3; i++)
        if (left[i] != right[i]) return left[i] < right[i] ? -1 : 1;
    return 0;
}

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }
static uint64_t most(uint64_t a, uint64_t b) { return a > b ? a : b; }

static void count_vertices(const nook_weld *weld, sort_key *keys, nook_weld_report *report) {
    for (size_t i = 0; i < weld->count; i++)
        keys[i] = (sort_key){{weld->corners[i].position, weld->corners[i].attributes, 0}};
    qsort(keys, weld->count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < weld->count; i++) {
        if (i == 0 || keys[i].key[0] != keys[i - 1].key[0])
            report->vertices++;
        else
            report->unlike_vertices += keys[i].key[1] != keys[i - 1].key[1];
    }
}

static void count_edges(const nook_weld *weld, sort_key *keys, nook_weld_report *report) {
    for (size_t first = 0; first + 2 < weld->count; first += 3)
        for (size_t k = 0; k < 3; k++) {
            const nook_welded_vertex *triangle = &weld->corners[first];
            const uint64_t from = triangle[k].position, to = triangle[(k + 1) % 3].position;
            keys[first + k] = (sort_key){{least(from, to), most(from, to), from < to}};
        }
    qsort(keys, weld->count, sizeof *keys, compare_keys);
    for (size_t first = 0, end = 0; first < weld->count; first = end) {
        size_t forward = 0;
        for (; end < weld->count && !memcmp(&keys[first], &keys[end], 2 * sizeof(uint64_t)); end++)
            forward += (size_t)keys[end].key[2];
        if (keys[first].key[0] == keys[first].key[1]) continue;
        report->open_edges += 2 * forward != end - first;
        report->crowded_edges += end - first > 2;
    }
}

static double coordinate(uint64_t position, int axis) {
    return (double)(position >> AXIS_BITS * (axis % 3) & ((1 << AXIS_BITS) - 1)) /
               NOOK_SURFACE_UNIT -
           WORLD_OFFSET;
}

static void count_triangles(const nook_weld *weld, sort_key *keys, nook_weld_report *report) {
    report->triangles = weld->count / 3;
    for (size_t i = 0; i < report->triangles; i++) {
        const uint64_t a = weld->corners[3 * i].position, b = weld->corners[3 * i + 1].position,
                       c = weld->corners[3 * i + 2].position;
        keys[i] = (sort_key){{least(a, least(b, c)), most(a, most(b, c)), a ^ b ^ c}};
        bool has_area = false;
        for (int k = 0; k < 3; k++)
            has_area |= (coordinate(b, k) - coordinate(a, k)) *
                            (coordinate(c, k + 1) - coordinate(a, k + 1)) !=
                        (coordinate(c, k) - coordinate(a, k)) *
                            (coordinate(b, k + 1) - coordinate(a, k + 1));
        report->collapsed_triangles += !has_area;
        for (int k = 0; k < 3; k++)
            report->volume += coordinate(a, k) / 6 *
                              (coordinate(b, k + 1) * coordinate(c, k + 2) -
                               coordinate(b, k + 2) * coordinate(c, k + 1));
    }
    qsort(keys, report->triangles, sizeof *keys, compare_keys);
    for (size_t i = 1; i < report->triangles; i++)
        report->doubled_triangles += compare_keys(&keys[i - 1], &keys[i]) == 0;
}

nook_weld_report nook_weld_finish(nook_weld *weld) {
    nook_weld_report report = {0};
    sort_key *keys = calloc(weld->count + 1, sizeof *keys);
    if (!keys) abort();
    count_vertices(weld, keys, &report);
    count_edges(weld, keys, &report);
    count_triangles(weld, keys, &report);
    free(keys);
    free(weld->corners);
    *weld = (nook_weld){0};
    return report;
}

// The array is no larger than the call asks for, so that sanitizers see any read past the halo.
static nook_surface_mesh mesh_alone(nook_surfacer *surfacer, nook_shape_function *shape,
                                    const int origin[3], int size,
                                    const nook_surface_options *options) {
    const int halo = nook_surface_halo(options);
    const size_t side = (size_t)size + 2 * (size_t)halo;
    float *samples = calloc(side * side * side, sizeof *samples);
    const nook_field field = nook_sample_shape(shape, origin, size, halo, samples);
    nook_surface_mesh mesh;
    assert_ok(nook_mesh_field(surfacer, &field, options, &mesh));
    free(samples);
    return mesh;
}

nook_weld_report nook_weld_shape(nook_surfacer *surfacer, nook_shape_function *shape, int count,
                                 int size, const nook_surface_options *options) {
    nook_weld weld = {0};
    for (int i = 0; i < count * count * count; i++) {
        const int origin[3] = {i % count * size, i / count % count * size,
                               i / count / count * size};
        const nook_surface_mesh mesh = mesh_alone(surfacer, shape, origin, size, options);
        nook_weld_add(&weld, &mesh, origin);
    }
    return nook_weld_finish(&weld);
}

nook_surface_mesh nook_mesh_shape(nook_surfacer *surfacer, nook_shape_function *shape,
                                  const nook_surface_options *options) {
    return mesh_alone(surfacer, shape, (const int[3]){0}, NOOK_CHUNK_SIZE, options);
}

int nook_start_surfacer(void **state) {
    *state = nook_surfacer_create(NULL);
    return *state == NULL;
}

int nook_stop_surfacer(void **state) {
    nook_surfacer_destroy(*state);
    return 0;
}
