// nook mesh and nook smooth: they mesh scenes, as blocks or as smooth surfaces, and export them.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "export.h"
#include "output.h"
#include "save.h"

enum { FORMAT_GLB, FORMAT_OBJ };

typedef struct mesh_request {
    scene_request scenes;
    export_settings export;
    const char *output;
    bool to_folder, format_given;
    int format;
} mesh_request;

static int stem_length(const char *name) { return (int)(nook_path_extension(name) - name); }

static int compare_stems(const void *left, const void *right) {
    const char *a = nook_path_name(*(const char *const *)left);
    const char *b = nook_path_name(*(const char *const *)right);
    const int longer = stem_length(a) - stem_length(b);
    return longer ? longer : memcmp(a, b, (size_t)stem_length(a));
}

static void check_distinct_names(const cli_arguments *arguments) {
    const size_t count = arguments->input_count;
    const char **inputs = malloc(count * sizeof *inputs);
    if (!inputs) {
        nook_cli_check("mesh", NOOK_ERROR_MEMORY);
        exit(NOOK_EXIT_INPUT);
    }
    qsort(memcpy(inputs, arguments->inputs, count * sizeof *inputs), count, sizeof *inputs,
          compare_stems);
    for (size_t i = 1; i < count; i++)
        if (compare_stems(&inputs[i - 1], &inputs[i]) == 0)
            nook_cli_bad_usage(&nook_mesh_command, "%s and %s would have the same output",
                               inputs[i - 1], inputs[i]);
    free(inputs);
}

// Decides whether the output is one file, or a folder with a file for each input.
static void check_output(mesh_request *request) {
    const char *output = request->output;
    const bool names_file = nook_is_glb_path(output) || nook_is_obj_path(output);
    struct stat existing;
    const bool exists = stat(output, &existing) == 0;
    const bool several = request->scenes.arguments.input_count > 1;
    request->to_folder = !names_file && (exists ? S_ISDIR(existing.st_mode)
                                                : !*nook_path_name(output) ||
                                                      (several && !*nook_path_extension(output)));
    if (request->to_folder)
        check_distinct_names(&request->scenes.arguments);
    else if (several)
        nook_cli_bad_usage(&nook_mesh_command, "with several inputs, -o must name a folder/");
    else if (!names_file)
        nook_cli_bad_usage(&nook_mesh_command, "-o must end in .glb or .obj, or name a folder/");
    else if (request->format_given && (request->format == FORMAT_OBJ) != nook_is_obj_path(output))
        nook_cli_bad_usage(&nook_mesh_command, "--format disagrees with the name %s", output);
}

static bool export_scene(const mesh_request *request, cli_scene *scene, char *path,
                         size_t *triangles) {
    const char *name = nook_path_name(scene->path), *output = request->output;
    const bool named = request->to_folder
                           ? nook_output_path(path, "%s%s%.*s.%s", output,
                                              *nook_path_name(output) ? "/" : "", stem_length(name),
                                              name, request->format == FORMAT_OBJ ? "obj" : "glb")
                           : nook_output_path(path, "%s", output);
    return nook_output_finish(named && nook_export_scene(scene, &request->export, path, triangles));
}

static bool export_and_report(void *context, cli_scene *scene, cJSON *result) {
    const mesh_request *request = context;
    const char *gpu = scene->crew->gpu ? request->scenes.device.context.renderer : NULL;
    char output[PATH_MAX];
    size_t triangles = 0;
    if (request->output && !export_scene(request, scene, output, &triangles)) return false;

    nook_cli_summary("%s: %zu voxels", scene->path, scene->voxels);
    if (!scene->settings.smooth)
        nook_cli_summary(", %zu faces, %zu quads", scene->meshed.faces, scene->meshed.quads);
    if (request->output) {
        nook_cli_summary("; wrote %zu triangles to %s", triangles, output);
        nook_json_add_path(result, "output", output);
        if (!scene->settings.smooth)
            cJSON_AddNumberToObject(result, "triangles", (double)triangles);
    }
    nook_cli_summary(" (%.0f ms%s%s)\n", scene_milliseconds(scene), gpu ? ", on " : "",
                     gpu ? gpu : "");
    if (gpu) cJSON_AddStringToObject(result, "gpu", gpu);
    return true;
}

static cli_option scale_option(export_settings *export) {
    return (cli_option){"scale",
                        0,
                        "SIZE",
                        "the size of a voxel (default: 1)",
                        .numbers = &export->scale,
                        .least = 1e-6,
                        .most = 1e6};
}

static cli_option origin_option(export_settings *export) {
    return (cli_option){"origin", 0, "file|center|ground", "where the origin lies (default: file)",
                        .choice = &export->origin};
}

static int run_mesh(int argc, const char **argv) {
    const cli_command *command = &nook_mesh_command;
    mesh_request request = {.export.scale = 1};
    scene_settings *settings = &request.scenes.settings;
    export_settings *export = &request.export;
    const cli_option options[] = {
        {"output", 'o', "PATH", "export to a .glb or .obj file, or into a folder/",
         .text = &request.output},
        {"format", 0, "glb|obj", "the format for a folder (default: glb)",
         .choice = &request.format, .given = &request.format_given},
        nook_frame_option(settings),
        nook_exported_ao_option(settings),
        nook_device_option(&request.scenes.device),
        nook_brightness_option(settings),
        nook_opaque_option(settings),
        {"light", 0, NULL, "bake sun and lamp light into the colours", .flag = &settings->lit},
        nook_sun_option(settings),
        {"objects", 0, NULL, "keep named nodes, pivots and shared meshes",
         .flag = &export->objects},
        {"palette", 0, NULL, "put colour in a texture, and only shade in the vertices",
         .flag = &export->palette},
        {"fewest", 0, NULL, "give the fewest triangles, leaving T-junctions",
         .flag = &export->fewest},
        scale_option(export),
        origin_option(export),
        {0}};
    request.scenes.arguments = nook_cli_parse(command, argc, argv, options);
    if (export->objects && (settings->lit || settings->sun_given))
        nook_cli_bad_usage(
            command, "--objects shares meshes between places, so light cannot be baked into them");
    if (nook_scene_ao(settings) == NOOK_AO_ATLAS && export->palette)
        nook_cli_bad_usage(command,
                           "--ao atlas puts colour in its own texture, so leave out --palette");
    nook_check_device_usage(command, &request.scenes);
    if (request.output) check_output(&request);
    return nook_run_on_scenes(&request.scenes, export_and_report, &request);
}

static int run_smooth(int argc, const char **argv) {
    const cli_command *command = &nook_smooth_command;
    mesh_request request = {.scenes.settings.smooth = true, .export.scale = 1};
    scene_settings *settings = &request.scenes.settings;
    const cli_option options[] = {
        {"output", 'o', "OUT.glb|OUT.obj", "the file to write", .text = &request.output},
        nook_method_option(settings),
        {"ao", 0, "cones|none", "ambient occlusion (default: cones)", .choice = &settings->ao},
        nook_ao_range_option(settings),
        nook_ao_cones_option(settings),
        nook_brightness_option(settings),
        nook_opaque_option(settings),
        nook_frame_option(settings),
        nook_device_option(&request.scenes.device),
        scale_option(&request.export),
        origin_option(&request.export),
        {0}};
    request.scenes.arguments = nook_cli_parse(command, argc, argv, options);
    if (!request.output || !(nook_is_glb_path(request.output) || nook_is_obj_path(request.output)))
        nook_cli_bad_usage(command, "-o must name a .glb or .obj file");
    nook_check_device_usage(command, &request.scenes);
    return nook_run_on_scenes(&request.scenes, export_and_report, &request);
}

const cli_command nook_mesh_command = {
    .name = "mesh",
    .usage = "mesh IN.vox... [OPTION...]",
    .summary = "Mesh scenes, and export them as glTF or OBJ.",
    .examples = "  nook mesh castle.vox -o castle.glb\n"
                "  nook mesh knight.vox -o knight.obj --scale 0.1 --origin ground\n"
                "  nook mesh castle.vox -o castle.glb --ao atlas --light\n"
                "  nook mesh props/*.vox -o assets/ --objects --palette\n",
    .run = run_mesh,
    .takes_several_inputs = true};

const cli_command nook_smooth_command = {
    .name = "smooth",
    .usage = "smooth IN.vox -o OUT.glb|OUT.obj [OPTION...]",
    .summary = "Turn a scene into a smooth surface, and export it.",
    .examples = "  nook smooth teapot.vox -o teapot.glb\n"
                "  nook smooth cave.vox -o cave.obj --method cubes --ao-range 8 --ao-cones 16\n",
    .run = run_smooth};
