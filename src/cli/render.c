// nook render: draws a scene with Nook's shaders, and no window.
#include "render.h"

#include <nook/export.h>
#include <string.h>
#include <strings.h>

#include "bake/model.h"
#include "output.h"

static const double max_coordinate = NOOK_WORLD_EXTENT;

static void check_request(const render_request *request) {
    const cli_command *command = &nook_render_command;
    const scene_settings *settings = &request->scenes.settings;
    const bool is_model = nook_is_model_path(request->scenes.arguments.inputs[0]);
    if (!request->output || strcasecmp(nook_path_extension(request->output), ".png") != 0)
        nook_cli_bad_usage(command, "-o must name a .png file");
    if (settings->smooth && is_model) nook_cli_bad_usage(command, "--smooth is for a .vox scene");
    if (request->map && !is_model)
        nook_cli_bad_usage(command, "--map is for an .obj, .fbx, .gltf or .glb model");
    const nook_ao ao = nook_scene_ao(settings);
    if (!settings->smooth && settings->smooth_tuned)
        nook_cli_bad_usage(command, "--method, --ao-range and --ao-cones need --smooth");
    if (settings->smooth && ao != NOOK_AO_VERTEX && ao != NOOK_AO_NONE)
        nook_cli_bad_usage(command, "with --smooth, --ao is vertex or none");
    if (settings->smooth && (settings->lit || settings->sun_given))
        nook_cli_bad_usage(command, "a smooth surface has no sun or lamp light");
    nook_check_detail_usage(command, settings);
    if (is_model && (settings->lod_given || settings->detail_at_given))
        nook_cli_bad_usage(command, "--lod and --detail-at are for a .vox scene");
    nook_check_device_usage(command, &request->scenes);
    if (request->target_given && !request->eye_given)
        nook_cli_bad_usage(command, "--target needs --eye");
    const double *eye = request->eye, *target = request->target;
    if (request->target_given && eye[0] == target[0] && eye[1] == target[1] && eye[2] == target[2])
        nook_cli_bad_usage(command, "--eye and --target are the same point");
}

static render_request parse_request(int argc, const char **argv) {
    render_request request = {.scenes = {.device.draws = true, .settings.sortable = true},
                              .size = {1280, 960},
                              .samples = 4,
                              .background = {226, 231, 238},
                              .yaw = 35,
                              .pitch = 28,
                              .field_of_view = 30,
                              .zoom = 1};
    scene_settings *settings = &request.scenes.settings;
    const cli_option options[] = {
        {"output", 'o', "OUT.png", "the picture to write", .text = &request.output},
        nook_ao_option(settings, NOOK_DRAWN_AO_MODES),
        nook_brightness_option(settings),
        {"light", 0, NULL, "show sun and lamp light", .flag = &settings->lit},
        nook_sun_option(settings),
        nook_white_lamps_option(settings),
        {"flat", 0, NULL, "make all sides equally bright", .flag = &request.flat},
        {"smooth", 0, NULL, "draw a smooth surface instead of blocks", .flag = &settings->smooth},
        nook_method_option(settings),
        nook_ao_range_option(settings),
        nook_ao_cones_option(settings),
        nook_lod_option(settings),
        nook_detail_at_option(settings),
        nook_detail_radius_option(settings),
        nook_frame_option(settings),
        nook_device_option(&request.scenes.device),
        {"map", 0, "AO.png", "for a model: its AO map (default: those of its materials)",
         .text = &request.map},
        {"uv", 0, "N", "the UV set of --map, from 0", .integers = &request.uv_set,
         .most = NOOK_MAX_UV_SET},
        {"size", 0, "W,H", "in pixels (default: 1280,960)", .integers = request.size, .count = 2,
         .least = 1, .most = NOOK_MAX_IMAGE_SIDE},
        {"samples", 0, "N", "samples a pixel; 1 turns anti-aliasing off (default: 4)",
         .integers = &request.samples, .least = 1, .most = 32},
        {"yaw", 0, "DEGREES", "seen from +Z at 0, from +X at 90 (default: 35)",
         .numbers = &request.yaw, .least = -360, .most = 360},
        {"pitch", 0, "DEGREES", "seen from above at 90 (default: 28)", .numbers = &request.pitch,
         .least = -90, .most = 90},
        {"fov", 0, "DEGREES", "the vertical field of view (default: 30)",
         .numbers = &request.field_of_view, .least = 1, .most = 150},
        {"zoom", 0, "FACTOR", "above 1 crops the scene, below 1 leaves room (default: 1)",
         .numbers = &request.zoom, .least = 0.01, .most = 100},
        {"eye", 0, "X,Y,Z", "put the camera here (default: where it sees the whole scene)",
         .numbers = request.eye, .count = 3, .least = -max_coordinate, .most = max_coordinate,
         .given = &request.eye_given},
        {"target", 0, "X,Y,Z", "look from --eye at this, whatever the yaw and pitch",
         .numbers = request.target, .count = 3, .least = -max_coordinate, .most = max_coordinate,
         .given = &request.target_given},
        {"background", 0, "R,G,B", "its colour (default: 226,231,238)",
         .integers = request.background, .count = 3, .most = 255},
        {"transparent", 0, NULL, "leave the background clear", .flag = &request.transparent},
        {0}};
    request.scenes.arguments = nook_cli_parse(&nook_render_command, argc, argv, options);
    check_request(&request);
    return request;
}

// `scene` is NULL for a model.
static bool draw(void *context, cli_scene *scene, cJSON *result) {
    const render_request *request = context;
    bool drawn = false;
#ifdef NOOK_HAS_OPENGL
    drawn = scene ? nook_render_scene(request, scene, result) : nook_render_model(request, result);
#else // No context opens, so this is not reached.
    (void)scene;
#endif
    if (!nook_output_finish(drawn)) return false;
    const char *renderer = request->scenes.device.context.renderer;
    nook_json_add_path(result, "output", request->output);
    cJSON_AddNumberToObject(result, "width", request->size[0]);
    cJSON_AddNumberToObject(result, "height", request->size[1]);
    cJSON_AddStringToObject(result, "renderer", renderer);
    nook_cli_summary("%s: wrote %dx%d pixels to %s, on %s (%.0f ms)\n",
                     request->scenes.arguments.inputs[0], request->size[0], request->size[1],
                     request->output, renderer, 1e3 * nook_cli_seconds());
    return true;
}

static int run(int argc, const char **argv) {
    render_request request = parse_request(argc, argv);
    const cli_arguments *arguments = &request.scenes.arguments;
    if (!nook_is_model_path(arguments->inputs[0]))
        return nook_run_on_scenes(&request.scenes, draw, &request);

    nook_output_begin(arguments);
    if (request.map) nook_output_protect(request.map);
    cJSON *result = cJSON_CreateObject();
    const bool done = nook_device_open(&request.scenes.device) && draw(&request, NULL, result) &&
                      (!arguments->json || nook_json_print(result));
    cJSON_Delete(result);
    nook_device_close(&request.scenes.device);
    return done ? NOOK_EXIT_OK : NOOK_EXIT_INPUT;
}

const cli_command nook_render_command = {
    .name = "render",
    .usage = "render IN.vox|.obj|.glb -o OUT.png [OPTION...]",
    .summary = "Draw a picture of a scene.",
    .examples = "  nook render castle.vox -o castle.png\n"
                "  nook render castle.vox -o dusk.png --ao kernel5 --sun 0.1 --yaw 120\n"
                "  nook render castle.vox -o hall.png --eye 0,4,12 --target 0,6,0 --fov 70\n"
                "  nook render crate.obj --map crate_ao.png -o crate.png\n",
    .run = run};
