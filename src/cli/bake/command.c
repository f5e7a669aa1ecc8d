// nook bake: bakes a model's ambient occlusion into maps, or into its vertices.
#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "../output.h"
#include "../report.h"
#include "host/pool.h"

static void check_request(const bake_request *request, bool map_options_given, const double up[3]) {
    const cli_command *command = &nook_bake_command;
    const char *output = request->output;
    if (!output || !(nook_is_glb_path(output) || !strcasecmp(nook_path_extension(output), ".png")))
        nook_cli_bad_usage(command, "-o must name a .png or .glb file");
    if (request->vertices && !nook_is_glb_path(output))
        nook_cli_bad_usage(command,
                           "--vertices goes in vertex colours, so -o must name a .glb file");
    if (request->vertices && map_options_given)
        nook_cli_bad_usage(command, "--vertices makes no map, so it takes no option for one");
    if (up[0] == 0 && up[1] == 0 && up[2] == 0) nook_cli_bad_usage(command, "--up has no length");
}

static bake_request parse_request(int argc, const char **argv) {
    bake_request request = {.options.flip_v = true};
    nook_bake_options *bake = &request.options;
    double distance = 0, ground = 0, up[3] = {0, 1, 0};
    int sixteen_bits = 0;
    bool for_map = false;
    const cli_option options[] = {
        {"output", 'o', "OUT.png|.glb", "the map, or the model with it", .text = &request.output},
        {"size", 0, "N", "the map's width and height (default: 1024)", .integers = &bake->width,
         .least = 1, .most = NOOK_BAKE_MAX_SIZE, .given = &for_map},
        {"height", 0, "N", "its height, if that differs", .integers = &bake->height, .least = 1,
         .most = NOOK_BAKE_MAX_SIZE, .given = &for_map},
        {"bits", 0, "8|16", "bits a texel (default: 8)", .choice = &sixteen_bits,
         .given = &for_map},
        {"uv", 0, "N", "the UV set, from 0", .integers = &request.model.uv_set,
         .most = NOOK_MAX_UV_SET, .given = &for_map},
        {"maps", 0, "texture|object|one",
         "a map for each colour texture (default) or object, or one", .choice = &request.sharing,
         .given = &for_map},
        {"vertices", 0, NULL, "bake into vertex colours, which needs no UVs",
         .flag = &request.vertices},
        {"object", 0, "NAME", "bake only this; the rest still casts shade",
         .text = &request.model.object},
        {"directions", 0, "N", "over the whole sphere (default: 784)",
         .integers = &bake->directions, .least = 2, .most = NOOK_BAKE_MAX_DIRECTIONS},
        {"distance", 0, "LENGTH", "what is further away casts no shade", .numbers = &distance,
         .least = 1e-12, .most = 1e12},
        {"sky", 0, NULL, "light comes only from above the horizon", .flag = &bake->sky},
        {"ground", 0, "HEIGHT", "add an endless floor at this height", .numbers = &ground,
         .least = -1e12, .most = 1e12, .given = &bake->ground},
        {"up", 0, "X,Y,Z", "for the sky and the ground (default: 0,1,0)", .numbers = up, .count = 3,
         .least = -1e12, .most = 1e12},
        nook_device_option(&request.device),
        {0}};
    request.arguments = nook_cli_parse(&nook_bake_command, argc, argv, options);
    check_request(&request, for_map, up);

    request.model.sources = request.vertices;
    request.model.document = nook_is_glb_path(request.output);
    if (request.vertices) request.sharing = NOOK_MAP_FOR_ALL;
    if (!bake->directions) bake->directions = NOOK_BAKE_DEFAULT_DIRECTIONS;
    if (!bake->width) bake->width = NOOK_BAKE_DEFAULT_SIZE;
    if (!bake->height) bake->height = bake->width;
    bake->format = request.vertices ? NOOK_BAKE_FLOAT : sixteen_bits ? NOOK_BAKE_U16 : NOOK_BAKE_U8;
    bake->max_distance = (float)distance;
    bake->ground_height = (float)ground;
    point_store(bake->up, (point3){up[0], up[1], up[2]});
    return request;
}

static void describe_map(const bake_request *request, const baked_map *map, cJSON *object) {
    nook_json_add_path(object, "output", map->path);
    cJSON_AddNumberToObject(object, "traced", map->report.traced);
    if (request->vertices) return;
    cJSON_AddStringToObject(object, "name", map->name);
    cJSON_AddNumberToObject(object, "coverage", map->report.coverage);
    cJSON_AddNumberToObject(object, "overlap", map->report.overlap);
}

static bool print_json(const bake_run *run) {
    const bake_request *request = run->request;
    cJSON *result = cJSON_CreateObject();
    nook_json_add_path(result, "file", run->model.path);
    cJSON_AddNumberToObject(result, "triangles", (double)run->model.triangle_count);
    cJSON_AddNumberToObject(result, "directions", request->options.directions);
    if (request->device.gpu)
        cJSON_AddStringToObject(result, "renderer", request->device.context.renderer);
    if (run->map_count == 1) describe_map(request, run->maps, result);
    if (!request->vertices) {
        cJSON_AddNumberToObject(result, "width", request->options.width);
        cJSON_AddNumberToObject(result, "height", request->options.height);
        cJSON *maps = cJSON_AddArrayToObject(result, "maps");
        for (const baked_map *map = run->maps; map < run->maps + run->map_count; map++) {
            if (!map->baked) continue;
            cJSON *item = cJSON_CreateObject();
            describe_map(request, map, item);
            cJSON_AddItemToArray(maps, item);
        }
    }
    const bool printed = nook_json_print(result);
    cJSON_Delete(result);
    return printed;
}

static void print_summary(const bake_run *run) {
    const bake_request *request = run->request;
    printf("%s: %zu triangles, baked on %s (%.0f ms)\n", run->model.path, run->model.triangle_count,
           request->device.gpu ? request->device.context.renderer : "the CPU",
           1e3 * nook_cli_seconds());
    for (const baked_map *map = run->maps; map < run->maps + run->map_count; map++) {
        if (map->baked && request->vertices)
            printf("  wrote vertex colours to %s\n", map->path);
        else if (map->baked)
            printf(
                "  wrote a %dx%d map to %s: %.1f%% covered, with %.1f%% overlap%s\n",
                request->options.width, request->options.height, map->path,
                100 * map->report.coverage, 100 * map->report.overlap,
                map->report.overlap > 0.5
                    ? "; faces that share texels get their mean, so try --uv, --maps or --vertices"
                    : "");
    }
}

static int run(int argc, const char **argv) {
    bake_request request = parse_request(argc, argv);
    const cli_arguments *arguments = &request.arguments;
    nook_output_begin(arguments);
    nook_pool *pool = nook_pool_create(arguments->threads, NULL);
    if (pool) request.options.tasks = nook_pool_tasks(pool);

    bake_run job = {.request = &request};
    nook_cli_stage(arguments->quiet ? NULL : "Baking");
    bool done = nook_model_load(arguments->inputs[0], request.model, &job.model) &&
                nook_plan_maps(&job) && nook_device_open(&request.device) && nook_bake_maps(&job);
    nook_cli_stage(NULL);
    done = nook_output_finish(done);
    if (done && arguments->json)
        done = print_json(&job);
    else if (done && !arguments->quiet)
        print_summary(&job);

    free(job.maps);
    free(job.plans);
    nook_model_release(&job.model);
    nook_device_close(&request.device);
    nook_pool_destroy(pool);
    return done ? NOOK_EXIT_OK : NOOK_EXIT_INPUT;
}

const cli_command nook_bake_command = {
    .name = "bake",
    .usage = "bake IN.obj|.glb|.gltf -o OUT.png|.glb [OPTION...]",
    .summary = "Bake a model's ambient occlusion into a map, or into its vertices.",
    .examples = "  nook bake crate.obj -o crate_ao.png\n"
                "  nook bake car.glb -o shaded.glb --size 2048 --uv 1 --ground 0 --distance 0.5\n"
                "  nook bake rock.glb -o shaded.glb --vertices\n",
    .run = run};
