// Bakes the planned maps, and writes them out.
#include <nook/gpu_bake.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../output.h"
#include "../report.h"
#include "command.h"

enum { ROOMY_SIZE = 4096, ROOMY_CHART_TEXELS = 32 * 32, SAFE_MIP_LEVELS = 3 };

typedef struct map_progress {
    size_t map, count;
} map_progress;

static bool show_progress(void *user, double done) {
    const map_progress *progress = user;
    nook_cli_progress(1000 * progress->map + (size_t)(1000 * done), 1000 * progress->count);
    return true;
}

static nook_status call_baker(const bake_run *run, const bake_job *job, void *values, size_t size,
                              nook_bake_report *report) {
    const bool vertices = run->request->vertices;
#ifdef NOOK_HAS_OPENGL
    nook_gpu *gpu = run->request->device.gpu;
    if (gpu)
        return (vertices ? nook_gpu_bake_vertices : nook_gpu_bake_map)(
            gpu, job->meshes, &job->options, values, size, report);
#endif
    return (vertices ? nook_bake_vertices : nook_bake_map)(job->meshes, &job->options, values, size,
                                                           report);
}

// Unless the user chose a size, the map grows until its charts have room.
static nook_status unwrap(const bake_run *run, bake_job *job, nook_unwrapped *unwrapped) {
    for (nook_bake_options *options = &job->options;; options->height = options->width *= 2) {
        const nook_status status = nook_unwrap(
            job->meshes, &(nook_unwrap_options){.width = options->width, .height = options->height},
            unwrapped);
        const bool is_tight =
            status == NOOK_OK
                ? unwrapped->mip_levels < SAFE_MIP_LEVELS && options->width < ROOMY_SIZE &&
                      (size_t)options->width * (size_t)options->width <
                          ROOMY_CHART_TEXELS * unwrapped->chart_count
                : status == NOOK_ERROR_MAP_FULL && options->width < NOOK_BAKE_MAX_SIZE;
        if (!is_tight || run->request->size_given) return status;
        nook_unwrapped_release(unwrapped);
    }
}

// One of several PNG files has its map's name added, and its number too if that is taken.
static bool name_png(const bake_run *run, baked_map *map) {
    const char *extension = nook_path_extension(run->output);
    char name[sizeof map->name];
    memcpy(name, map->name, sizeof name);
    for (char *bad = name; (bad = strpbrk(bad, " /\\:*?\"<>|"));) *bad = '_';
    const int stem = (int)(extension - run->output);
    bool named = nook_output_path(map->path, "%.*s_%s%s", stem, run->output, name, extension);
    const baked_map *maps = run->maps.items;
    for (int other = 0, number = 2; named && other < map - maps; other++)
        if (strcasecmp(maps[other].path, map->path) == 0) {
            named = nook_output_path(map->path, "%.*s_%s_%d%s", stem, run->output, name, number++,
                                     extension);
            other = -1;
        }
    return named;
}

static nook_status write_map(FILE *file, const nook_bake_options *options, const void *values) {
    return options->format == NOOK_BAKE_U16
               ? nook_write_png16(file, values, options->width, options->height)
               : nook_write_png(file, &(nook_image){values, options->width, options->height, 1});
}

static bool keep_map(bake_run *run, baked_map *map, const nook_bake_options *options,
                     const nook_unwrapped *unwrapped, const void *values) {
    if (!nook_output_path(map->path, "%s", run->output)) return false;
    if (run->request->vertices) return nook_attach_colors(run, values);
    if (!run->request->to_glb) {
        FILE *file =
            run->maps.count == 1 || name_png(run, map) ? nook_output_open(map->path) : NULL;
        return file && nook_output_close(file, map->path, write_map(file, options, values));
    }
    char *png = NULL;
    size_t size = 0;
    FILE *file = nook_need(open_memstream(&png, &size));
    const nook_status status = write_map(file, options, values);
    fclose(file);
    const bool done =
        nook_cli_check(run->path, status) && nook_attach_map(run, map, unwrapped, png, size);
    free(png);
    return done;
}

static bool bake_one(bake_run *run, size_t number) {
    baked_map *map = (baked_map *)run->maps.items + number;
    const bool vertices = run->request->vertices;
    if (!vertices && !map->unwraps && !nook_read_map_uvs(run, map)) return false;
    bake_job job;
    nook_prepare_job(run, map->range, &job);
    job.options.progress = (nook_progress){show_progress, &(map_progress){number, run->maps.count}};
    nook_unwrapped unwrapped = {0};
    nook_status status = map->unwraps ? unwrap(run, &job, &unwrapped) : NOOK_OK;
    if (status == NOOK_ERROR_MAP_FULL)
        return nook_cli_fail(
            run->path,
            "its new UVs do not fit in %dx%d texels; see --size, --maps object and --vertices",
            job.options.width, job.options.height);
    if (map->unwraps && status == NOOK_OK) job.meshes[0] = unwrapped.mesh;
    map->width = job.options.width;
    map->height = job.options.height;
    const size_t size = vertices ? run->model.vertex_count * sizeof(float)
                                 : (size_t)map->width * (size_t)map->height *
                                       (job.options.format == NOOK_BAKE_U16 ? 2 : 1);
    void *values = nook_new(size, 1);
    // The baker refuses a NaN as the unwrapper does, and also says where it is.
    if (status == NOOK_OK || status == NOOK_ERROR_NOT_FINITE)
        status = call_baker(run, &job, values, size, &map->report);
    map->baked = status == NOOK_OK;
    bool done =
        run->maps.count > 1 && (status == NOOK_ERROR_NO_UVS || status == NOOK_ERROR_UV_REPEATS);
    if (done)
        nook_cli_fail(run->path, "warning: '%s' gets no map: %s", map->name,
                      nook_status_string(status));
    else
        done = nook_check_job(run, &job, status, &map->report) &&
               keep_map(run, map, &job.options, &unwrapped, values);
    nook_unwrapped_release(&unwrapped);
    free(values);
    return done;
}

static bool save_document(gltf_document *document, const char *path) {
    for (int i = 0; (size_t)i < document->index[GLTF_IMAGES].count; i++)
        nook_image_embed(document, i);
    byte_list glb = {0};
    nook_document_pack(document, &glb);
    FILE *file = glb.count <= UINT32_MAX || nook_cli_fail(path, "it is past the limit of 4 GiB")
                     ? nook_output_open(path)
                     : NULL;
    const bool done =
        file && nook_output_close(
                    file, path, fwrite(glb.items, glb.count, 1, file) ? NOOK_OK : NOOK_ERROR_FILE);
    nook_free_list(&glb);
    return done;
}

static double area_of(const bake_run *run, triangle_range range) {
    double area = 0;
    for (size_t t = range.first; t < range.first + range.count; t++) {
        point3 corners[3];
        for (size_t i = 0; i < 3; i++)
            corners[i] = point_load(run->model.vertices[run->indices[3 * t + i]].position);
        area += point_length(face_normal(corners)) / 2;
    }
    return area;
}

bool nook_bake_maps(bake_run *run) {
    const bake_request *request = run->request;
    if (request->to_glb && !nook_mend_attributes(&run->model)) return false;
    double area = 0, enclosed = 0;
    bool any = false;
    for (size_t i = 0; i < run->maps.count; i++) {
        if (!bake_one(run, i)) return false;
        const baked_map *map = (baked_map *)run->maps.items + i;
        const double own = map->baked ? area_of(run, map->range) : 0;
        area += own;
        enclosed += own * map->report.enclosed;
        any = any || map->baked;
    }
    if (!any)
        return nook_cli_fail(run->path, "it has no usable UVs; -o OUT.glb without --uv makes some");
    // A third of the side of a cube with that area, to one digit.
    const double reach = sqrt(enclosed / 6) / 3, unit = pow(10, floor(log10(reach)));
    if (enclosed > area / 2 && request->options.max_distance == 0)
        nook_cli_fail(run->path,
                      "warning: %.0f%% of its surface faces a closed space; for an interior, try "
                      "--distance %g",
                      100 * enclosed / area, round(reach / unit) * unit);
    return !request->to_glb ||
           (nook_attach_meshes(run) && save_document(&run->model.document, run->output));
}
