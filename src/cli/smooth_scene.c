#include "smooth_scene.h"

#include <nook/gpu_surface.h>
#include <stdlib.h>
#include <string.h>

#ifndef NOOK_HAS_OPENGL // There is no nook::gpu, and no crew ever has one.
#define nook_gpu_surfacer_create(gpu, surfacer) NOOK_ERROR_GL_CONTEXT
#define nook_gpu_surfacer_destroy(surfacer) (void)(surfacer)
#define nook_gpu_mesh_field(surfacer, field, options, mesh) NOOK_ERROR_GL_CONTEXT
#endif

enum { MAX_FACES = 1 << 24 };

cli_option nook_method_option(smooth_settings *settings) {
    return (cli_option){"method",
                        0,
                        "nets|cubes",
                        "Surface Nets or Marching Cubes (default: nets)",
                        .choice = &settings->method,
                        .given = &settings->tuned};
}

cli_option nook_ao_range_option(smooth_settings *settings) {
    return (cli_option){"ao-range",
                        0,
                        "CELLS",
                        "how far smooth shapes cast shade (default: 4)",
                        .numbers = &settings->range,
                        .least = 1,
                        .most = NOOK_MAX_AO_RANGE,
                        .given = &settings->tuned};
}

cli_option nook_ao_cones_option(smooth_settings *settings) {
    return (cli_option){"ao-cones",
                        0,
                        "N",
                        "cones traced from each smooth vertex (default: 8)",
                        .integers = &settings->cones,
                        .least = NOOK_MIN_AO_CONES,
                        .most = NOOK_MAX_AO_CONES,
                        .given = &settings->tuned};
}

void nook_check_smooth_usage(const cli_command *command, const smooth_settings *settings,
                             const cli_device *device) {
    if (device->is_gpu && settings->method != NOOK_SURFACE_NETS)
        nook_cli_bad_usage(command, "--device gpu has only --method nets");
}

nook_surfacer *nook_smooth_surfacer(smooth_scene *scene, int worker) {
    if (!scene->surfacers[worker]) scene->surfacers[worker] = nook_surfacer_create(NULL);
    return scene->surfacers[worker];
}

static int compare_chunks(const void *left, const void *right) {
    const smooth_chunk *a = left, *b = right;
    return nook_compare_keys(&a->key, &b->key);
}

static int32_t least(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t most(int32_t a, int32_t b) { return a > b ? a : b; }

static nook_cell least_cell(nook_cell a, nook_cell b) {
    return (nook_cell){least(a.x, b.x), least(a.y, b.y), least(a.z, b.z)};
}

static nook_cell most_cell(nook_cell a, nook_cell b) {
    return (nook_cell){most(a.x, b.x), most(a.y, b.y), most(a.z, b.z)};
}

static nook_cell moved(nook_cell cell, int x, int y, int z) {
    return (nook_cell){cell.x + x, cell.y + y, cell.z + z};
}

// The surface at a corner of a face belongs to the sample before it, which may be in another chunk.
// Adds a part for each of the up to eight chunks, and returns the new end of the list.
static smooth_chunk *list_parts(const nook_chunk_mesh *blocks, smooth_chunk *end) {
    const nook_cell corner = nook_chunk_box(blocks->key).min;
    const uint8_t *min = blocks->mesh.min, *max = blocks->mesh.max;
    const nook_box samples = {moved(corner, min[0] - 1, min[1] - 1, min[2] - 1),
                              moved(corner, max[0], max[1], max[2])};
    for (int back = 0; back < 8 && blocks->mesh.quad_count; back++) {
        const nook_chunk_key key = {blocks->key.x - back % 2, blocks->key.y - back / 2 % 2,
                                    blocks->key.z - back / 4};
        const nook_box whole = nook_chunk_box(key);
        const nook_box box = {most_cell(whole.min, samples.min),
                              least_cell(whole.max, samples.max)};
        if (box.min.x < box.max.x && box.min.y < box.max.y && box.min.z < box.max.z)
            *end++ = (smooth_chunk){.key = key, .box = box};
    }
    return end;
}

static void add_glass_chunks(smooth_scene *scene) {
    const nook_world_mesh *meshed = &scene->blocks.meshed;
    size_t quads = 0;
    for (size_t i = 0; i < meshed->chunk_count; i++)
        quads += meshed->chunks[i].mesh.layers[NOOK_LAYER_TRANSLUCENT].count;
    for (size_t i = 0, count = scene->chunk_count; quads && i < count; i++) {
        scene->chunks[scene->chunk_count] = scene->chunks[i];
        scene->chunks[scene->chunk_count++].layer = NOOK_LAYER_TRANSLUCENT;
    }
}

static nook_status list_chunks(smooth_scene *scene) {
    const nook_world_mesh *meshed = &scene->blocks.meshed;
    smooth_chunk *parts = scene->chunks = calloc(16 * meshed->chunk_count + 1, sizeof *parts);
    if (!parts) return NOOK_ERROR_MEMORY;
    smooth_chunk *end = parts, *last = parts;
    for (size_t i = 0; i < meshed->chunk_count; i++) end = list_parts(&meshed->chunks[i], end);
    qsort(parts, (size_t)(end - parts), sizeof *parts, compare_chunks);
    for (const smooth_chunk *part = parts; part < end; part++) {
        if (compare_chunks(last, part) != 0) *++last = *part;
        last->box = (nook_box){least_cell(last->box.min, part->box.min),
                               most_cell(last->box.max, part->box.max)};
    }
    scene->chunk_count = end > parts ? (size_t)(last - parts) + 1 : 0;
    add_glass_chunks(scene);
    return NOOK_OK;
}

typedef struct smoothing {
    smooth_scene *scene;
    nook_surface_options options;
    nook_gpu_surfacer *gpu;
    uint16_t *ids[NOOK_MAX_THREADS];
} smoothing;

static nook_status make_field(smoothing *job, const smooth_chunk *chunk, int halo, int worker,
                              nook_field *field) {
    const nook_box own = chunk->box;
    const nook_block_field_options options = {job->scene->blocks.vox->blocks, 1u << chunk->layer,
                                              halo};
    const int reach = halo + NOOK_BLOCK_FIELD_REACH;
    const size_t side = NOOK_CHUNK_SIZE + 2 * (NOOK_MAX_AO_RANGE + 1 + NOOK_BLOCK_FIELD_REACH);
    if (!job->ids[worker]) job->ids[worker] = malloc(side * side * side * sizeof(uint16_t));
    nook_surfacer *surfacer = nook_smooth_surfacer(job->scene, worker);
    if (!job->ids[worker] || !surfacer) return NOOK_ERROR_MEMORY;

    const nook_box box = {moved(own.min, -reach, -reach, -reach),
                          moved(own.max, reach, reach, reach)};
    const ptrdiff_t row = box.max.x - box.min.x, slice = row * (box.max.y - box.min.y);
    const nook_view view = {
        .ids = job->ids[worker] + reach * (1 + row + slice),
        .id_bytes = 2,
        .size = {own.max.x - own.min.x, own.max.y - own.min.y, own.max.z - own.min.z},
        .stride = {2, 2 * row, 2 * slice},
        .halo = reach};
    const nook_status status = nook_world_read(job->scene->blocks.world, box, job->ids[worker]);
    return status == NOOK_OK ? nook_field_from_blocks(surfacer, &view, &options, field) : status;
}

static nook_status keep_mesh(smooth_chunk *chunk, const nook_surface_mesh *mesh) {
    const size_t vertex_bytes = mesh->vertex_count * sizeof *mesh->vertices;
    const size_t index_bytes = 3 * mesh->triangle_count * sizeof *mesh->indices;
    char *memory = chunk->memory = malloc(vertex_bytes + index_bytes);
    if (!memory) return NOOK_ERROR_MEMORY;
    chunk->mesh = (nook_surface_mesh){
        memcpy(memory, mesh->vertices, vertex_bytes), mesh->vertex_count,
        memcpy(memory + vertex_bytes, mesh->indices, index_bytes), mesh->triangle_count};
    return NOOK_OK;
}

static nook_status smooth_one(void *context, size_t index, int worker) {
    smoothing *job = context;
    smooth_chunk *chunk = &job->scene->chunks[index];
    nook_field field;
    nook_surface_mesh mesh = {0};
    nook_surface_options options = job->options;
    options.no_ao = options.no_ao || chunk->layer == NOOK_LAYER_TRANSLUCENT; // Glass casts none.
    nook_status status = make_field(job, chunk, nook_surface_halo(&options), worker, &field);
    if (status != NOOK_OK) return status;
    status = job->gpu ? nook_gpu_mesh_field(job->gpu, &field, &options, &mesh)
                      : nook_mesh_field(job->scene->surfacers[worker], &field, &options, &mesh);
    return mesh.triangle_count ? keep_mesh(chunk, &mesh) : status;
}

// The GPU's context belongs to this thread.
static nook_status smooth_on_gpu(smoothing *job, nook_gpu *gpu) {
    (void)gpu;
    nook_status status = nook_gpu_surfacer_create(gpu, &job->gpu);
    for (size_t i = 0; i < job->scene->chunk_count && status == NOOK_OK; i++)
        status = smooth_one(job, i, 0);
    nook_gpu_surfacer_destroy(job->gpu);
    return status;
}

static void drop_empty_chunks(smooth_scene *scene) {
    size_t kept = 0;
    for (size_t i = 0; i < scene->chunk_count; i++) {
        const smooth_chunk chunk = scene->chunks[i];
        scene->vertices += chunk.mesh.vertex_count;
        scene->triangles += chunk.mesh.triangle_count;
        if (chunk.memory) scene->chunks[kept++] = chunk;
    }
    scene->chunk_count = kept;
}

// Meshing the blocks first takes little time, and tells how large the surface will be and where.
static bool open_blocks(nook_crew *crew, const char *path, scene_settings settings,
                        cli_scene *blocks) {
    nook_gpu *gpu = crew->gpu;
    crew->gpu = NULL;
    const bool opened = nook_scene_open(crew, path,
                                        (scene_settings){.frame = settings.frame,
                                                         .brightness = settings.brightness,
                                                         .opaque = settings.opaque},
                                        blocks);
    crew->gpu = gpu;
    if (!opened || blocks->meshed.faces <= MAX_FACES) return opened;
    return nook_cli_fail(path, "%zu faces are past the limit of %d for a smooth surface",
                         blocks->meshed.faces, MAX_FACES);
}

bool nook_smooth_open(nook_crew *crew, const char *path, scene_settings common,
                      smooth_settings settings, smooth_scene *scene) {
    *scene = (smooth_scene){0};
    if (!open_blocks(crew, path, common, &scene->blocks)) return false;
    nook_cli_stage("Smoothing");
    smoothing job = {scene, .options = {(nook_surface_method)settings.method, settings.no_ao,
                                        (float)settings.range, settings.cones}};
    nook_status status = list_chunks(scene);
    if (status == NOOK_OK)
        status = crew->gpu ? smooth_on_gpu(&job, crew->gpu)
                           : nook_pool_for(crew->pool, scene->chunk_count, smooth_one, &job);
    for (int i = 0; i < NOOK_MAX_THREADS; i++) free(job.ids[i]);
    drop_empty_chunks(scene);
    return nook_device_check(crew->gpu, path, status);
}

void nook_smooth_close(smooth_scene *scene) {
    for (size_t i = 0; i < scene->chunk_count; i++) free(scene->chunks[i].memory);
    for (int i = 0; i < NOOK_MAX_THREADS; i++) nook_surfacer_destroy(scene->surfacers[i]);
    free(scene->chunks);
    nook_scene_close(&scene->blocks);
}

// Each triangle adds the column between itself and the plane y = 0.
static double volume_below(const smooth_chunk *chunk) {
    const nook_surface_mesh *mesh = &chunk->mesh;
    double volume = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        float p[3][3];
        for (size_t k = 0; k < 3; k++)
            nook_surface_position(mesh->vertices[mesh->indices[3 * i + k]], p[k]);
        const double twice_area = (double)(p[1][2] - p[0][2]) * (p[2][0] - p[0][0]) -
                                  (double)(p[1][0] - p[0][0]) * (p[2][2] - p[0][2]);
        volume += twice_area / 2 * ((p[0][1] + p[1][1] + p[2][1]) / 3.0 + chunk->box.min.y);
    }
    return volume;
}

void nook_smooth_describe(const smooth_scene *scene, cJSON *object) {
    double volume = 0;
    for (size_t i = 0; i < scene->chunk_count; i++) volume += volume_below(&scene->chunks[i]);
    nook_scene_describe(&scene->blocks, object);
    cJSON_DeleteItemFromObject(object, "quads");
    cJSON_AddNumberToObject(object, "vertices", (double)scene->vertices);
    cJSON_AddNumberToObject(object, "triangles", (double)scene->triangles);
    cJSON_AddNumberToObject(object, "volume", round(volume * 1000) / 1000);
}
