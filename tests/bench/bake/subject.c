#include "subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double tau = 6.283185307179586;

void *nook_bench_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) abort();
    return memory;
}

double nook_cpu_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec * 1e-3;
}

static point3 knot_centre(double t) {
    return (point3){sin(t) + 2 * sin(2 * t), -sin(3 * t), cos(t) - 2 * cos(2 * t)};
}

static point3 knot_surface(double u, double v) {
    const point3 centre = knot_centre(tau * u), up = {0, 1, 0};
    const point3 along = point_unit(point_sub(knot_centre(tau * u + 1e-4), centre), up);
    const point3 side = point_unit(point_cross(along, up), up), top = point_cross(along, side);
    const double radius = 0.55 + 0.08 * sin(40 * tau * u) * sin(5 * tau * v);
    return point_add(centre, point_add(point_scale(side, radius * cos(tau * v)),
                                       point_scale(top, radius * sin(tau * v))));
}

static bake_model make_knot(double triangles) {
    const uint32_t around = (uint32_t)ceil(sqrt(triangles / 10)), along = 5 * around;
    bake_model model = {.vertex_count = (size_t)(along + 1) * (around + 1),
                        .triangle_count = 2 * (size_t)along * around};
    model_vertex *vertex = model.vertices = nook_bench_allocate(model.vertex_count, sizeof *vertex);
    uint32_t *index = model.indices = nook_bench_allocate(model.triangle_count, 3 * sizeof *index);
    for (uint32_t i = 0; i <= along; i++)
        for (uint32_t j = 0; j <= around; j++, vertex++) {
            point_store(vertex->position,
                        knot_surface((double)(i % along) / along, (double)(j % around) / around));
            vertex->uv[0] = 0.05f + 0.9f * (float)i / (float)along;
            vertex->uv[1] = 0.1f + 0.8f * (float)j / (float)around;
            const uint32_t a = i * (around + 1) + j, b = a + around + 1;
            const uint32_t quad[6] = {a, a + 1, b + 1, a, b + 1, b};
            for (int k = 0; k < 6 && i < along && j < around; k++) *index++ = quad[k];
        }
    return model;
}

// In the order of a face's indices, and with room for as many as the file has bytes.
typedef struct obj_lists {
    float (*items[3])[3];
    long counts[3];
} obj_lists;

// Reads "1", "1/2", "1/2/3" or "1//3". Returns false at the end of the line.
static bool read_corner(char **text, const obj_lists *lists, model_vertex *vertex) {
    float *const fields[3] = {vertex->position, vertex->uv, vertex->normal};
    *vertex = (model_vertex){0};
    for (int i = 0; i < 3 && (i == 0 || **text == '/'); i++) {
        const long index = strtol(*text + (i > 0), text, 10);
        if (index > 0 && index <= lists->counts[i])
            memcpy(fields[i], lists->items[i][index - 1], (i == 1 ? 2 : 3) * sizeof(float));
        else if (i == 0)
            return false;
    }
    return true;
}

static void read_face(char *text, const obj_lists *lists, bake_model *model) {
    model_vertex corners[3];
    for (int i = 0; read_corner(&text, lists, &corners[i < 2 ? i : 2]); i++) {
        if (i < 2) continue;
        for (int j = 0; j < 3; j++) {
            model->indices[model->vertex_count] = (uint32_t)model->vertex_count;
            model->vertices[model->vertex_count++] = corners[j];
        }
        model->triangle_count++;
        corners[1] = corners[2];
    }
}

static bake_model read_obj(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file || fseek(file, 0, SEEK_END) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    const size_t room = (size_t)ftell(file);
    fseek(file, 0, SEEK_SET);
    obj_lists lists = {0};
    for (int i = 0; i < 3; i++) lists.items[i] = nook_bench_allocate(room, sizeof(float[3]));
    bake_model model = {.vertices = nook_bench_allocate(2 * room, sizeof(model_vertex)),
                        .indices = nook_bench_allocate(2 * room, sizeof(uint32_t))};
    for (char line[4096]; fgets(line, sizeof line, file);) {
        if (line[0] == 'f') read_face(line + 1, &lists, &model);
        if (line[0] != 'v' || !line[1]) continue;
        const int kind = line[1] == 't' ? 1 : line[1] == 'n' ? 2 : 0;
        float *item = lists.items[kind][lists.counts[kind]++];
        char *text = line + 2;
        for (int i = 0; i < 3; i++) item[i] = strtof(text, &text);
    }
    fclose(file);
    for (int i = 0; i < 3; i++) free(lists.items[i]);
    return model;
}

bake_model nook_load_subject(const char *name) {
    char *end;
    const double triangles = strtod(name, &end);
    return !*end && triangles >= 100 && triangles <= 1e7 ? make_knot(triangles) : read_obj(name);
}

nook_bake_mesh nook_subject_mesh(const bake_model *model) {
    const model_vertex *first = model->vertices;
    return (nook_bake_mesh){
        first->position,     first->normal,  first->uv,
        sizeof *first,       sizeof *first,  sizeof *first,
        model->vertex_count, model->indices, .triangle_count = model->triangle_count};
}
