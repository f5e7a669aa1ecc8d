// nook bake: bakes a model's ambient occlusion into maps, or into its vertices.
#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "../output.h"
#include "../report.h"
#include "host/pool.h"

enum { FORMAT_GLB, FORMAT_PNG };

static void check_request(bake_request *request, bool map_options_given, const int *format,
                          const double up[3]) {
    const cli_command *command = &nook_bake_command;
    const char *output = request->output ? request->output : "";
    const bool is_glb = nook_is_glb_path(output),
               names_file = is_glb || !strcasecmp(nook_path_extension(output), ".png");
    request->to_folder =
        *output && nook_output_is_folder(command, &request->arguments, output, names_file);
    request->to_glb = request->to_folder ? !format || *format == FORMAT_GLB : is_glb;
    if (!names_file && !request->to_folder)
        nook_cli_bad_usage(command, "-o must name a .png or .glb file, or a folder/");
    if (format && (*format == FORMAT_GLB) != request->to_glb)
        nook_cli_bad_usage(command, "--format disagrees with the name %s", output);
    if (request->vertices && !request->to_glb)
        nook_cli_bad_usage(command,
                           "--vertices goes in vertex colours, so -o must name a .glb file");
    if (request->vertices && (map_options_given || request->size_given || request->uv_given))
        nook_cli_bad_usage(command, "--vertices makes no map, so it takes no option for one");
    if (up[0] == 0 && up[1] == 0 && up[2] == 0) nook_cli_bad_usage(command, "--up has no length");
}

static bake_request parse_request(int argc, const char **argv) {
    bake_request request = {0};
    nook_bake_options *bake = &request.options;
    double distance = 0, ground = 0, up[3] = {0, 1, 0};
    int sixteen_bits = 0, format = FORMAT_GLB;
    bool for_map = false, format_given = false;
    const cli_option options[] = {
        {"output", 'o', "PATH",
         "the model with its shade (.glb), the map alone (.png), or a folder/",
         .text = &request.output},
        {"format", 0, "glb|png", "the format for a folder (default: glb)", .choice = &format,
         .given = &format_given},
        {"size", 0, "N", "the map's width and height (default: 1024, or more for new UVs)",
         .integers = &bake->width, .least = 1, .most = NOOK_BAKE_MAX_SIZE,
         .given = &request.size_given},
        {"height", 0, "N", "its height, if that differs", .integers = &bake->height, .least = 1,
         .most = NOOK_BAKE_MAX_SIZE, .given = &request.size_given},
        {"bits", 0, "8|16", "bits a texel (default: 8)", .choice = &sixteen_bits,
         .given = &for_map},
        {"uv", 0, "N", "bake on this UV set as it is, from 0", .integers = &request.uv_set,
         .most = NOOK_MAX_UV_SET, .given = &request.uv_given},
        {"maps", 0, "texture|object|one",
         "a map for each colour texture (default) or object, or one", .choice = &request.sharing,
         .given = &for_map},
        {"vertices", 0, NULL, "bake into vertex colours, and make no map",
         .flag = &request.vertices},
        {"object", 0, "NAME", "bake only this; the rest still casts shade",
         .text = &request.object},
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
    check_request(&request, for_map, format_given ? &format : NULL, up);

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

// Glass may have a map of where it is clear, which counts if nothing else makes it so.
static texture_use opacity_map(const part_look *look) {
    return look->blends || look->cutoff > 0 ? look->colors
           : look->transmission > 0         ? look->transmissions
                                            : (texture_use){.image = -1};
}

static nook_bake_wrap wrap_of(const cJSON *sampler, const char *key) {
    const double wrap = json_number(sampler, key, GLTF_REPEAT);
    return wrap == GLTF_CLAMP    ? NOOK_BAKE_CLAMP
           : wrap == GLTF_MIRROR ? NOOK_BAKE_MIRROR
                                 : NOOK_BAKE_REPEAT;
}

static bool describe_material(bake_run *run, const model_part *part, nook_bake_material *material) {
    const part_look look = nook_part_look(&run->model.document, part);
    const texture_use map = opacity_map(&look);
    const decoded_image image = map.image < 0 ? (decoded_image){0} : run->images.images[map.image];
    const bool has_alpha = look.blends || look.cutoff > 0, maps_glass = image.pixels && !has_alpha;
    double alpha = 0; // The baker has none for each vertex, so their mean stands in.
    for (size_t i = 0; i < part->vertex_count; i++)
        alpha += has_alpha ? run->model.vertices[part->first_vertex + i].color[3] : 1;
    const double opacity = alpha / (double)part->vertex_count * look.color[3] *
                           (maps_glass ? 1 : 1 - look.transmission);
    *material = (nook_bake_material){
        .transparency = (float)(look.cutoff > 1 ? 1 : 1 - opacity),
        .cutoff = (float)lesser(look.cutoff, 1),
        .alpha = image.pixels ? *image.pixels + (maps_glass ? 1 : 3) : NULL,
        .alpha_width = (int)image.width,
        .alpha_height = (int)image.height,
        .alpha_stride = 4,
        .wrap_u = wrap_of(map.sampler, "wrapS"),
        .wrap_v = wrap_of(map.sampler, "wrapT"),
        .double_sided = cJSON_IsTrue(nook_json_get(part->material, "doubleSided"))};
    // Transmission is in red, and its opacity goes in green, which nothing else here reads.
    if (maps_glass && run->images.wanted[map.image]) {
        for (size_t i = 0; i < image.width * image.height; i++)
            image.pixels[i][1] = (uint8_t)(255 - image.pixels[i][0] * look.transmission);
        run->images.wanted[map.image] = false;
    }
    return !image.pixels || nook_part_read_uvs(&run->model, part, map.uvs, true);
}

static bool describe_materials(bake_run *run) {
    bake_model *model = &run->model;
    run->materials = nook_new(model->part_count, sizeof *run->materials);
    run->images = nook_image_set(&model->document);
    for (size_t i = 0; i < model->part_count; i++) {
        const part_look look = nook_part_look(&model->document, &model->parts[i]);
        if (opacity_map(&look).image >= 0) run->images.wanted[opacity_map(&look).image] = true;
    }
    bool done = nook_image_set_decode(&run->images, &model->document);
    for (size_t i = 0; done && i < model->part_count; i++)
        done = describe_material(run, &model->parts[i], &run->materials[i]);
    return done;
}

static void describe_map(const bake_request *request, const baked_map *map, cJSON *object) {
    nook_json_add_path(object, "output", map->path);
    json_set_number(object, "traced", map->report.traced);
    json_set_number(object, "enclosed", map->report.enclosed);
    if (request->vertices) return;
    cJSON_AddStringToObject(object, "name", map->name);
    json_set_number(object, "width", map->width);
    json_set_number(object, "height", map->height);
    cJSON_AddBoolToObject(object, "unwrapped", map->unwraps);
    if (!map->unwraps) json_set_number(object, "uv", map->uv_set);
    json_set_number(object, "coverage", map->report.coverage);
    json_set_number(object, "overlap", map->report.overlap);
}

static void report(const bake_run *run, double seconds, cJSON *result) {
    const bake_request *request = run->request;
    const char *gpu = request->device.gpu ? request->device.context.renderer : NULL;
    nook_json_add_path(result, "file", run->path);
    json_set_number(result, "triangles", (double)run->model.triangle_count);
    json_set_number(result, "directions", request->options.directions);
    if (gpu) cJSON_AddStringToObject(result, "renderer", gpu);
    if (!request->vertices) {
        json_set_number(result, "width", request->options.width);
        json_set_number(result, "height", request->options.height);
    }
    const baked_map *maps = run->maps.items;
    if (run->maps.count == 1) describe_map(request, maps, result);
    nook_cli_summary("%s: %zu triangles, baked on %s (%.0f ms)\n", run->path,
                     run->model.triangle_count, gpu ? gpu : "the CPU", 1e3 * seconds);
    if (request->vertices) {
        nook_cli_summary("  wrote vertex colours to %s\n", maps->path);
        return;
    }
    cJSON *list = cJSON_AddArrayToObject(result, "maps");
    for (const baked_map *map = maps; map < maps + run->maps.count; map++) {
        if (!map->baked) continue;
        cJSON *item = cJSON_CreateObject();
        describe_map(request, map, item);
        cJSON_AddItemToArray(list, item);
        nook_cli_summary(map->unwraps ? "  wrote a %dx%d map to %s: %.1f%% covered, on new UVs\n"
                                      : "  wrote a %dx%d map to %s: %.1f%% covered, on UV set %d\n",
                         map->width, map->height, map->path, 100 * map->report.coverage,
                         map->uv_set);
    }
}

static bool bake_file(const bake_request *request, const char *path, cJSON *result) {
    const double start = nook_cli_seconds();
    char output[PATH_MAX];
    bake_run run = {
        .request = request, .path = path, .output = request->to_folder ? output : request->output};
    nook_cli_stage(request->arguments.quiet ? NULL : "Baking");
    bool done = (!request->to_folder || nook_output_in_folder(output, request->output, path,
                                                              request->to_glb ? "glb" : "png")) &&
                nook_model_load(path, request->object, &run.model);
    run.primitives = nook_new(run.model.part_count, sizeof(cJSON *));
    done = done && describe_materials(&run) && nook_plan_maps(&run) && nook_bake_maps(&run);
    nook_cli_stage(NULL);
    done = nook_output_finish(done);
    if (done) report(&run, nook_cli_seconds() - start, result);

    for (size_t i = 0; i < run.model.part_count; i++) cJSON_Delete(run.primitives[i]);
    free(run.primitives), free(run.materials), free(run.indices), free(run.parts);
    nook_free_list(&run.maps);
    nook_image_set_release(&run.images);
    nook_model_release(&run.model);
    return done;
}

static int run(int argc, const char **argv) {
    bake_request request = parse_request(argc, argv);
    const cli_arguments *arguments = &request.arguments;
    nook_output_begin(arguments);
    nook_pool *pool = nook_pool_create(arguments->threads, NULL);
    if (pool) request.options.tasks = nook_pool_tasks(pool);
    const bool started = nook_device_open(&request.device);
    bool all_done = started;
    cJSON *results = cJSON_CreateArray();
    for (size_t i = 0; started && i < arguments->input_count; i++) {
        cJSON *result = cJSON_CreateObject();
        const bool done = bake_file(&request, arguments->inputs[i], result);
        if (!done || !cJSON_AddItemToArray(results, result)) cJSON_Delete(result);
        all_done = all_done && done;
    }
    nook_device_close(&request.device);
    nook_pool_destroy(pool);
    all_done =
        nook_json_print_results(results, started && arguments->json ? arguments->input_count : 0) &&
        all_done;
    return all_done ? NOOK_EXIT_OK : NOOK_EXIT_INPUT;
}

const cli_command nook_bake_command = {
    .name = "bake",
    .usage = "bake IN.obj|.fbx|.glb|.gltf... -o OUT.glb|.png [OPTION...]",
    .summary = "Bake a model's ambient occlusion into a map, or into its vertices.",
    .examples = "  nook bake house.obj -o house.glb\n"
                "  nook bake crate.obj -o crate_ao.png\n"
                "  nook bake car.glb -o shaded.glb --size 2048 --ground 0 --distance 0.5\n"
                "  nook bake kit/*.glb -o shaded/ --vertices\n",
    .run = run,
    .takes_several_inputs = true};
