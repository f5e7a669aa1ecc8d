// Bakes the planned maps, and writes them out.
#include <nook/gpu_bake.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../output.h"
#include "../report.h"
#include "command.h"

// The model's triangles with one map's first. The rest cast shade.
static void sort_triangles(const bake_run *run, int map, uint32_t *indices) {
    const bake_model *model = &run->model;
    uint32_t *next[2] = {indices + 3 * run->maps[map].triangles, indices};
    for (size_t i = 0; i < model->part_count; i++) {
        const size_t count = 3 * model->parts[i].triangle_count;
        uint32_t **to = &next[run->plans[i].map == map];
        memcpy(*to, model->indices + 3 * model->parts[i].first_triangle, count * sizeof *indices);
        *to += count;
    }
}

static const char *object_with_vertex(const bake_model *model, uint32_t vertex) {
    const model_part *part = model->parts;
    while (vertex >= part->first_vertex + part->vertex_count) part++;
    return part->object;
}

typedef struct map_progress {
    int map, count;
} map_progress;

static bool show_progress(void *user, double done) {
    const map_progress *progress = user;
    nook_cli_progress((size_t)(1000 * (progress->map + done)), 1000 * (size_t)progress->count);
    return true;
}

static nook_status call_baker(const bake_run *run, const nook_bake_mesh *mesh,
                              const nook_bake_options *options, void *values, size_t size,
                              nook_bake_report *report) {
    const bool vertices = run->request->vertices;
#ifdef NOOK_HAS_OPENGL
    nook_gpu *gpu = run->request->device.gpu;
    if (gpu)
        return (vertices ? nook_gpu_bake_vertices : nook_gpu_bake_map)(gpu, mesh, options, values,
                                                                       size, report);
#endif
    return (vertices ? nook_bake_vertices : nook_bake_map)(mesh, options, values, size, report);
}

// What is used again for each map.
typedef struct bake_room {
    uint32_t *indices;
    void *values;
    size_t size;
} bake_room;

static bool skip_unusable_uvs(const bake_run *run, int map, nook_status status) {
    const char *cause = status == NOOK_ERROR_NO_UVS
                            ? "the UVs have no area, so there is nothing to bake a map on"
                            : "the UVs repeat too many times for a map";
    if (run->map_count == 1)
        return nook_cli_fail(run->model.path, "%s; --vertices bakes without UVs", cause);
    nook_cli_fail(run->model.path, "warning: '%s' gets no map: %s", run->maps[map].name, cause);
    return true;
}

static bool bake_one(bake_run *run, int map, const bake_room *room) {
    const bake_model *model = &run->model;
    baked_map *result = &run->maps[map];
    sort_triangles(run, map, room->indices);
    const nook_bake_mesh meshes[2] = {nook_model_mesh(model, room->indices, result->triangles),
                                      nook_model_mesh(model, room->indices + 3 * result->triangles,
                                                      model->triangle_count - result->triangles)};
    nook_bake_options options = run->request->options;
    options.occluders = &meshes[1];
    options.occluder_count = 1;
    options.progress = (nook_progress){show_progress, &(map_progress){map, run->map_count}};
    const point3 up = point_unit(point_load(options.up), (point3){0, 1, 0});
    options.ground_height -= (float)point_dot(model->origin, up);

    const nook_status status =
        call_baker(run, meshes, &options, room->values, room->size, &result->report);
    result->baked = status == NOOK_OK;
    if (status == NOOK_ERROR_NO_UVS || status == NOOK_ERROR_UV_REPEATS)
        return skip_unusable_uvs(run, map, status);
    if (status != NOOK_ERROR_NOT_FINITE)
        return nook_device_check(run->request->device.gpu, model->path, status);
    const uint32_t vertex =
        meshes[result->report.bad_mesh].indices[3 * result->report.bad_triangle];
    return nook_cli_fail(model->path, "object '%s': %s", object_with_vertex(model, vertex),
                         nook_status_string(status));
}

// One of several PNG files has its map's name added, and its number too if that is taken.
static bool name_png(const bake_run *run, int map) {
    const char *output = run->request->output, *extension = nook_path_extension(output);
    char *path = run->maps[map].path, name[NOOK_MODEL_NAME_SIZE];
    snprintf(name, sizeof name, "%s", run->maps[map].name);
    for (char *bad = name; (bad = strpbrk(bad, " /\\:*?\"<>|"));) *bad = '_';
    const int stem = (int)(extension - output);
    bool named = nook_output_path(path, "%.*s_%s%s", stem, output, name, extension);
    for (int other = 0, number = 2; named && other < map; other++)
        if (strcasecmp(run->maps[other].path, path) == 0) {
            named = nook_output_path(path, "%.*s_%s_%d%s", stem, output, name, number++, extension);
            other = -1;
        }
    return named;
}

static nook_status write_map(FILE *file, const nook_bake_options *options, const void *values) {
    return options->format == NOOK_BAKE_U16
               ? nook_write_png16(file, values, options->width, options->height)
               : nook_write_png(file, &(nook_image){values, options->width, options->height, 1});
}

static bool attach_png(bake_run *run, int map, const void *values) {
    char *png = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&png, &size);
    const nook_status status =
        file ? write_map(file, &run->request->options, values) : NOOK_ERROR_MEMORY;
    if (file) fclose(file);
    const bool done =
        nook_cli_check(run->model.path, status) && nook_attach_map(run, map, png, size);
    free(png);
    return done;
}

static bool keep_map(bake_run *run, int map, void *values) {
    const bake_request *request = run->request;
    char *path = run->maps[map].path;
    if (!nook_output_path(path, "%s", request->output)) return false;
    if (request->vertices) return nook_attach_colors(run, values);
    if (request->model.document) return attach_png(run, map, values);
    if (run->map_count > 1 && !name_png(run, map)) return false;
    FILE *file = nook_output_open(path);
    return file && nook_output_close(file, path, write_map(file, &request->options, values));
}

static bool save_document(bake_model *model, const char *path) {
    byte_list glb = {0};
    bool packed = true;
    cJSON *image;
    cJSON_ArrayForEach(image, json_member(model->document.json, "images")) {
        packed = packed && nook_document_embed_image(model->path, &model->document, image);
    }
    packed = packed && nook_document_pack(&model->document, &glb);
    FILE *file =
        nook_cli_check(path, packed ? NOOK_OK : NOOK_ERROR_MEMORY) ? nook_output_open(path) : NULL;
    const bool done =
        file && nook_output_close(
                    file, path, fwrite(glb.items, glb.count, 1, file) ? NOOK_OK : NOOK_ERROR_FILE);
    nook_bytes_release(&glb);
    return done;
}

bool nook_bake_maps(bake_run *run) {
    const bake_request *request = run->request;
    bake_model *model = &run->model;
    const size_t texels = (size_t)request->options.width * (size_t)request->options.height;
    const size_t size = request->vertices ? model->vertex_count * sizeof(float)
                        : request->options.format == NOOK_BAKE_U16 ? 2 * texels
                                                                   : texels;
    const bake_room room = {calloc(model->triangle_count, 3 * sizeof(uint32_t)), malloc(size),
                            size};
    bool done = room.indices && room.values, any = false;
    if (!done) nook_cli_check(model->path, NOOK_ERROR_MEMORY);
    for (int map = 0; done && map < run->map_count; map++) {
        done =
            bake_one(run, map, &room) && (!run->maps[map].baked || keep_map(run, map, room.values));
        any = any || run->maps[map].baked;
    }
    free(room.indices);
    free(room.values);
    if (done && !any)
        return nook_cli_fail(model->path, "it has no usable UVs; --vertices bakes without them");
    return done && (!request->model.document || save_document(model, request->output));
}
