// nook smooth: turns a scene into a smooth, coloured surface, and exports it.
#include "output.h"
#include "save.h"
#include "smooth_export.h"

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
        nook_opaque_option(&request.scene),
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
           nook_export_smooth(&scene, &request.export, request.output);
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
