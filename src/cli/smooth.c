// nook smooth: turns a scene into a smooth, coloured surface, and exports it.
#include <limits.h>
#include <stdlib.h>

#include "export.h"
#include "host/keep.h"
#include "output.h"
#include "save.h"
#include "smooth_scene.h"

typedef struct smooth_request {
    cli_arguments arguments;
    cli_device device;
    scene_settings scene;
    smooth_settings smooth;
    export_settings export;
    const char *output;
} smooth_request;

static smooth_request parse_request(int argc, const char **argv) {
    const cli_command *command = &nook_smooth_command;
    smooth_request request = {.export.scale = 1};
    const cli_option options[] = {
        {"output", 'o', "OUT.glb|OUT.obj", "the file to write", .text = &request.output},
        nook_method_option(&request.smooth),
        {"ao", 0, "cones|none", "ambient occlusion (default: cones)",
         .choice = &request.smooth.no_ao},
        nook_ao_range_option(&request.smooth),
        nook_ao_cones_option(&request.smooth),
        nook_brightness_option(&request.scene),
        nook_frame_option(&request.scene),
        nook_device_option(&request.device),
        nook_scale_option(&request.export),
        nook_origin_option(&request.export),
        {0}};
    request.arguments = nook_cli_parse(command, argc, argv, options);
    if (request.arguments.input_count > 1) nook_cli_bad_usage(command, "it takes one input file");
    if (!request.output || !(nook_is_glb_path(request.output) || nook_is_obj_path(request.output)))
        nook_cli_bad_usage(command, "-o must name a .glb or .obj file");
    nook_check_smooth_usage(command, &request.smooth, &request.device);
    return request;
}

typedef struct smooth_export {
    smooth_scene *scene;
    nook_surface_triangle_options options;
    nook_triangles *parts; // One for each chunk.
    void **memory;         // Holds each part's vertices.
} smooth_export;

static nook_status unpack_one(void *context, size_t index, int worker) {
    const smooth_export *job = context;
    const smooth_chunk *chunk = &job->scene->chunks[index];
    const nook_cell corner = chunk->box.min;
    nook_surface_triangle_options options = job->options;
    options.origin[0] += (float)corner.x + 0.5f;
    options.origin[1] += (float)corner.y + 0.5f;
    options.origin[2] += (float)corner.z + 0.5f;
    nook_surfacer *surfacer = nook_smooth_surfacer(job->scene, worker);
    if (!surfacer) return NOOK_ERROR_MEMORY;
    nook_triangles *part = &job->parts[index];
    const nook_status status = nook_triangulate_surface(surfacer, &chunk->mesh, &options, part);
    if (status != NOOK_OK) return status;

    const size_t count = part->vertex_count, vectors = count * 3 * sizeof(float);
    char *memory = job->memory[index] = malloc(2 * vectors + count * 4 * sizeof(uint16_t));
    if (!memory) return NOOK_ERROR_MEMORY;
    size_t used = 0;
    part->positions = keep_array(memory, &used, part->positions, vectors);
    part->normals = keep_array(memory, &used, part->normals, vectors);
    part->colors = keep_array(memory, &used, part->colors, count * 4);
    part->linear_colors =
        keep_array(memory, &used, part->linear_colors, count * 4 * sizeof(uint16_t));
    return NOOK_OK;
}

static bool unpack_and_save(const smooth_request *request, smooth_export *job) {
    const cli_scene *blocks = &job->scene->blocks;
    nook_paint paints[NOOK_VOX_PALETTE_SIZE];
    for (int id = 0; id < NOOK_VOX_PALETTE_SIZE; id++) {
        const uint8_t *color = blocks->vox->materials[id].color;
        paints[id] = (nook_paint){.color = {color[0], color[1], color[2], 255}};
    }
    job->options = (nook_surface_triangle_options){
        .attributes = NOOK_POSITIONS | NOOK_NORMALS |
                      (nook_is_obj_path(request->output) ? NOOK_COLORS : NOOK_LINEAR_COLORS),
        .scale = (float)request->export.scale,
        .palette = paints,
        .palette_size = NOOK_VOX_PALETTE_SIZE,
        .brightness = &blocks->brightness};
    nook_origin_shift(blocks->vox->bounds, request->export.origin, job->options.origin);
    nook_cli_stage("Making triangles");
    const size_t count = job->scene->chunk_count;
    if (!nook_cli_check(blocks->path, nook_pool_for(blocks->crew->pool, count, unpack_one, job)))
        return false;

    char name[NAME_MAX + 1];
    const nook_node node = nook_root_node(blocks->path, name);
    const nook_triangle_mesh mesh = {job->parts, count};
    nook_cli_stage("Writing");
    return nook_save_scene(
        request->output,
        &(nook_scene){.meshes = &mesh, .mesh_count = 1, .nodes = &node, .node_count = 1});
}

static bool export_surface(const smooth_request *request, smooth_scene *scene) {
    smooth_export job = {scene, .parts = calloc(scene->chunk_count + 1, sizeof *job.parts),
                         .memory = calloc(scene->chunk_count + 1, sizeof *job.memory)};
    const bool done = job.parts && job.memory
                          ? unpack_and_save(request, &job)
                          : nook_cli_check(scene->blocks.path, NOOK_ERROR_MEMORY);
    for (size_t i = 0; job.memory && i < scene->chunk_count; i++) free(job.memory[i]);
    free(job.memory);
    free(job.parts);
    return done;
}

static bool report(const smooth_request *request, const smooth_scene *scene) {
    const char *renderer = request->device.gpu ? request->device.context.renderer : NULL;
    if (request->arguments.json) {
        cJSON *result = cJSON_CreateObject();
        nook_smooth_describe(scene, result);
        nook_json_add_path(result, "output", request->output);
        if (renderer) cJSON_AddStringToObject(result, "gpu", renderer);
        const bool printed = nook_json_print(result);
        cJSON_Delete(result);
        return printed;
    }
    if (!request->arguments.quiet)
        printf("%s: %zu voxels; wrote %zu triangles to %s (%.0f ms%s%s)\n", scene->blocks.path,
               scene->blocks.voxels, scene->triangles, request->output, 1e3 * nook_cli_seconds(),
               renderer ? ", on " : "", renderer ? renderer : "");
    return true;
}

static int run(int argc, const char **argv) {
    smooth_request request = parse_request(argc, argv);
    nook_output_begin(&request.arguments);
    nook_crew crew;
    smooth_scene scene = {0};
    bool done = nook_crew_start(&crew, &request.arguments) && nook_device_open(&request.device);
    crew.gpu = request.device.gpu;
    done = done &&
           nook_smooth_open(&crew, request.arguments.inputs[0], request.scene, request.smooth,
                            &scene) &&
           export_surface(&request, &scene);
    done = nook_output_finish(done);
    nook_cli_stage(NULL);
    done = done && report(&request, &scene);
    nook_smooth_close(&scene);
    nook_crew_release(&crew);
    nook_device_close(&request.device);
    return done ? NOOK_EXIT_OK : NOOK_EXIT_INPUT;
}

const cli_command nook_smooth_command = {
    .name = "smooth",
    .usage = "smooth IN.vox -o OUT.glb|OUT.obj [OPTION...]",
    .summary = "Turn a scene into a smooth surface, and export it.",
    .examples = "  nook smooth teapot.vox -o teapot.glb\n"
                "  nook smooth cave.vox -o cave.obj --method cubes --ao-range 8 --ao-cones 16\n",
    .run = run};
