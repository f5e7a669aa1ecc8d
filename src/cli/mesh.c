// nook mesh: meshes scenes, and exports them.
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "device.h"
#include "export.h"
#include "output.h"
#include "save.h"

enum { FORMAT_GLB, FORMAT_OBJ };

typedef struct mesh_request {
    cli_arguments arguments;
    scene_settings scene;
    export_settings export;
    cli_device device;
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
    const bool several = request->arguments.input_count > 1;
    request->to_folder = !names_file && (exists ? S_ISDIR(existing.st_mode)
                                                : !*nook_path_name(output) ||
                                                      (several && !*nook_path_extension(output)));
    if (request->to_folder)
        check_distinct_names(&request->arguments);
    else if (several)
        nook_cli_bad_usage(&nook_mesh_command, "with several inputs, -o must name a folder/");
    else if (!names_file)
        nook_cli_bad_usage(&nook_mesh_command, "-o must end in .glb or .obj, or name a folder/");
    else if (request->format_given && (request->format == FORMAT_OBJ) != nook_is_obj_path(output))
        nook_cli_bad_usage(&nook_mesh_command, "--format disagrees with the name %s", output);
}

static void check_combination(const mesh_request *request) {
    const bool has_atlas = nook_scene_ao(&request->scene) == NOOK_AO_ATLAS;
    if (request->export.objects && (request->scene.lit || request->scene.sun_given))
        nook_cli_bad_usage(
            &nook_mesh_command,
            "--objects shares meshes between places, so light cannot be baked into them");
    if (has_atlas && request->export.palette)
        nook_cli_bad_usage(&nook_mesh_command,
                           "--ao atlas puts colour in its own texture, so leave out --palette");
    nook_check_ao_usage(&nook_mesh_command, &request->scene, &request->device);
}

static mesh_request parse_request(int argc, const char **argv) {
    mesh_request request = {.export.scale = 1};
    export_settings *export = &request.export;
    const cli_option options[] = {
        {"output", 'o', "PATH", "export to a .glb or .obj file, or into a folder/",
         .text = &request.output},
        {"format", 0, "glb|obj", "the format for a folder (default: glb)",
         .choice = &request.format, .given = &request.format_given},
        nook_frame_option(&request.scene),
        nook_exported_ao_option(&request.scene),
        nook_device_option(&request.device),
        nook_brightness_option(&request.scene),
        nook_opaque_option(&request.scene),
        {"light", 0, NULL, "bake sun and lamp light into the colours", .flag = &request.scene.lit},
        nook_sun_option(&request.scene),
        {"objects", 0, NULL, "keep named nodes, pivots and shared meshes",
         .flag = &export->objects},
        {"palette", 0, NULL, "put colour in a texture, and only shade in the vertices",
         .flag = &export->palette},
        {"fewest", 0, NULL, "give the fewest triangles, leaving T-junctions",
         .flag = &export->fewest},
        nook_scale_option(export),
        nook_origin_option(export),
        {0}};
    request.arguments = nook_cli_parse(&nook_mesh_command, argc, argv, options);
    check_combination(&request);
    if (request.output) check_output(&request);
    return request;
}

static bool export_one(const mesh_request *request, const cli_scene *scene, char *path,
                       size_t *triangles) {
    const char *name = nook_path_name(scene->path), *output = request->output;
    const bool named = request->to_folder
                           ? nook_output_path(path, "%s%s%.*s.%s", output,
                                              *nook_path_name(output) ? "/" : "", stem_length(name),
                                              name, request->format == FORMAT_OBJ ? "obj" : "glb")
                           : nook_output_path(path, "%s", output);
    return nook_output_finish(named && nook_export_scene(scene, &request->export, path, triangles));
}

// Prints a summary, or for --json adds it to `results`.
static bool mesh_one(const mesh_request *request, nook_crew *crew, const char *input,
                     cJSON *results) {
    const double start = nook_cli_seconds();
    cli_scene scene;
    char output[PATH_MAX];
    size_t triangles = 0;
    const bool done = nook_scene_open(crew, input, request->scene, &scene) &&
                      (!request->output || export_one(request, &scene, output, &triangles));
    nook_cli_stage(NULL);
    if (done && request->arguments.json) {
        cJSON *result = cJSON_CreateObject();
        nook_scene_describe(&scene, result);
        if (crew->gpu) cJSON_AddStringToObject(result, "gpu", request->device.context.renderer);
        if (request->output) nook_json_add_path(result, "output", output);
        if (request->output) cJSON_AddNumberToObject(result, "triangles", (double)triangles);
        cJSON_AddItemToArray(results, result);
    } else if (done && !request->arguments.quiet) {
        printf("%s: %zu voxels, %zu faces, %zu quads", input, scene.voxels, scene.meshed.faces,
               scene.meshed.quads);
        if (request->output) printf("; wrote %zu triangles to %s", triangles, output);
        printf(" (%.0f ms", 1e3 * (nook_cli_seconds() - start));
        if (crew->gpu) printf(", on %s", request->device.context.renderer);
        printf(")\n");
    }
    nook_scene_close(&scene);
    return done;
}

static int run(int argc, const char **argv) {
    mesh_request request = parse_request(argc, argv);
    const cli_arguments *arguments = &request.arguments;
    if (request.output) nook_output_begin(arguments);
    nook_crew crew;
    if (!nook_device_open(&request.device) || !nook_crew_start(&crew, arguments)) {
        nook_device_close(&request.device);
        return NOOK_EXIT_INPUT;
    }
    crew.gpu = request.device.gpu;

    cJSON *all = cJSON_CreateObject(), *results = cJSON_AddArrayToObject(all, "files");
    bool done = true;
    for (size_t i = 0; i < arguments->input_count; i++)
        if (!mesh_one(&request, &crew, arguments->inputs[i], results)) done = false;
    nook_crew_release(&crew);
    nook_device_close(&request.device);

    if (arguments->json && arguments->input_count > 1)
        done = nook_json_print(all) && done;
    else if (arguments->json && done)
        done = nook_json_print(cJSON_GetArrayItem(results, 0));
    cJSON_Delete(all);
    return done ? NOOK_EXIT_OK : NOOK_EXIT_INPUT;
}

const cli_command nook_mesh_command = {
    .name = "mesh",
    .usage = "mesh IN.vox... [OPTION...]",
    .summary = "Mesh scenes, and export them as glTF or OBJ.",
    .examples = "  nook mesh castle.vox -o castle.glb\n"
                "  nook mesh knight.vox -o knight.obj --scale 0.1 --origin ground\n"
                "  nook mesh castle.vox -o castle.glb --ao atlas --light\n"
                "  nook mesh props/*.vox -o assets/ --objects --palette\n",
    .run = run};
