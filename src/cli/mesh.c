// nook mesh and nook smooth: they mesh scenes, as blocks or as smooth surfaces, turn them into
// triangles, materials and nodes, and save those.
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "host/world_triangles.h"
#include "output.h"
#include "scene.h"

enum { ORIGIN_FILE, ORIGIN_CENTER, ORIGIN_GROUND };
enum { PALETTE_SIZE = NOOK_VOX_PALETTE_SIZE, MAX_QUADS = 1 << 24 };
enum { FORMAT_GLB, FORMAT_OBJ };

typedef struct mesh_request {
    scene_request scenes;
    const char *output;
    bool to_folder, format_given;
    int format, origin;
    double scale;
    bool objects, palette, fewest;
} mesh_request;

typedef struct scene_export {
    cli_scene *scene;
    const mesh_request *request;
    bool is_obj, has_atlas;
    nook_triangle_options options;
    nook_paint paints[PALETTE_SIZE];
    nook_material materials[PALETTE_SIZE];
    uint8_t texture[PALETTE_SIZE][3];
    joined_atlas atlas;
    char name[NAME_MAX + 1]; // Of the flat scene's node.
    // One mesh for the flat scene, or one for each model.
    nook_world_mesh *models;
    nook_world_triangles *triangles;
    nook_triangle_mesh *meshes;
    nook_node *nodes;
    nook_scene file;
} scene_export;

static bool same_material(const nook_material *a, const nook_material *b) {
    return a->transparency == b->transparency && a->emission == b->emission &&
           a->metalness == b->metalness && a->roughness == b->roughness && a->power == b->power &&
           a->ior == b->ior && a->cloud == b->cloud &&
           (a->emission == 0 || memcmp(a->color, b->color, sizeof a->color) == 0);
}

// Palette entries that differ only in colour share a material, and so a draw call.
static void choose_materials(scene_export *job) {
    const nook_vox *vox = job->scene->vox;
    bool used[PALETTE_SIZE] = {false};
    for (size_t model = 0; model < vox->model_count; model++)
        for (size_t i = 0; i < vox->models[model].voxel_count; i++)
            used[vox->models[model].voxels[i].id] = true;
    size_t *count = &job->file.material_count;
    for (int id = 0; id < PALETTE_SIZE; id++) {
        const nook_material *material = &vox->materials[id];
        uint16_t found = 0;
        while (used[id] && found < *count && !same_material(&job->materials[found], material))
            found++;
        if (used[id] && found == *count) job->materials[(*count)++] = *material;
        job->paints[id] =
            (nook_paint){{255, 255, 255, 255}, found, {((float)id + 0.5f) / PALETTE_SIZE, 0.5f}};
        memcpy(job->request->palette ? job->texture[id] : job->paints[id].color, material->color,
               3);
    }
}

// Makes the nodes, and moves the scene to have the origin asked for.
static void place_nodes(scene_export *job) {
    const nook_box box = job->scene->vox->bounds;
    float shift[3] = {-(float)(box.min.x + box.max.x) / 2, -(float)(box.min.y + box.max.y) / 2,
                      -(float)(box.min.z + box.max.z) / 2};
    if (job->request->origin == ORIGIN_GROUND) shift[1] = -(float)box.min.y;
    if (job->request->origin == ORIGIN_FILE) memset(shift, 0, sizeof shift);
    if (!job->request->objects) {
        const char *file = nook_path_name(job->scene->path);
        snprintf(job->name, sizeof job->name, "%.*s", nook_stem_length(file), file);
        job->nodes[0] = (nook_node){job->name, -1, 0, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
        memcpy(job->options.origin, shift, sizeof shift);
        return;
    }
    for (size_t i = 0; i < job->file.node_count; i++) {
        const nook_vox_node *from = &job->scene->vox->nodes[i];
        nook_node *node = &job->nodes[i];
        *node = (nook_node){.name = from->name, .parent = from->parent, .mesh = from->model};
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                node->matrix[row][column] = from->local.rotation[row][column];
            const float moved = from->parent == NOOK_VOX_NONE ? shift[row] : 0;
            node->matrix[row][3] =
                ((float)from->local.translation[row] + moved) * job->options.scale;
        }
    }
}

static bool make_meshes(scene_export *job) {
    cli_scene *scene = job->scene;
    // Each model that a node shows is meshed once.
    for (size_t i = 0; job->request->objects && i < job->file.node_count; i++) {
        const int32_t model = job->nodes[i].mesh;
        if (model >= 0 && !job->models[model].chunks &&
            !nook_scene_mesh_model(scene, (size_t)model, &job->models[model]))
            return false;
    }
    nook_world_mesh *worlds = job->request->objects ? job->models : &scene->meshed;
    if (job->has_atlas && !nook_join_atlases(scene, worlds, job->file.mesh_count, &job->atlas))
        return false;
    nook_cli_stage("Making triangles");
    for (size_t i = 0; i < job->file.mesh_count; i++) {
        nook_world_triangles *made = &job->triangles[i];
        const nook_status status =
            scene->settings.smooth
                ? nook_triangulate_world_surface(scene->crew, &scene->surface, job->options, made)
                : nook_triangulate_world(scene->crew, &worlds[i], job->options, made);
        if (!nook_cli_check(scene->path, status)) return false;
        for (size_t j = 0; job->has_atlas && j < made->part_count; j++)
            made->parts[j].uvs = made->parts[j].atlas_uvs;
        job->meshes[i] = (nook_triangle_mesh){made->parts, made->part_count};
    }
    return true;
}

static bool build_and_save(scene_export *job, const char *path) {
    const mesh_request *request = job->request;
    const unsigned colors =
        (request->palette ? NOOK_UVS : 0) | (job->is_obj ? NOOK_COLORS : NOOK_LINEAR_COLORS);
    job->options = (nook_triangle_options){.attributes = NOOK_POSITIONS | NOOK_NORMALS |
                                                         (job->has_atlas ? NOOK_ATLAS_UVS : colors),
                                           .scale = (float)request->scale,
                                           .palette = job->paints,
                                           .palette_size = PALETTE_SIZE,
                                           .palette_uvs = true,
                                           .brightness = &job->scene->brightness,
                                           .sun_altitude = &job->scene->sun_altitude,
                                           .keep_t_junctions = request->fewest};
    choose_materials(job);
    place_nodes(job);
    if (!make_meshes(job)) return false;

    const nook_image palette = {job->texture[0], PALETTE_SIZE, 1, 3};
    nook_scene file = job->file;
    file.meshes = job->meshes;
    file.nodes = job->nodes;
    file.materials = job->materials;
    file.texture = job->has_atlas ? &job->atlas.image : request->palette ? &palette : NULL;
    file.smooth_texture = job->has_atlas;
    nook_cli_stage("Writing");
    return nook_save_scene(path, &file);
}

// OBJ cannot share a mesh, and has it once for each node that shows it.
static size_t count_triangles(const scene_export *job) {
    size_t count = 0;
    for (size_t i = 0; i < (job->is_obj ? job->file.node_count : job->file.mesh_count); i++) {
        const int32_t mesh = job->is_obj ? job->nodes[i].mesh : (int32_t)i;
        if (mesh >= 0) count += job->triangles[mesh].triangle_count;
    }
    return count;
}

// Writes pending outputs (output.h), and gives the number of triangles in them. With an atlas, the
// scene's meshes cannot be used afterwards.
static bool export_scene(cli_scene *scene, const mesh_request *request, const char *path,
                         size_t *triangle_count) {
    scene_export job = {scene, request, nook_is_obj_path(path),
                        nook_scene_ao(&scene->settings) == NOOK_AO_ATLAS,
                        .file = {.mesh_count = request->objects ? scene->vox->model_count : 1,
                                 .node_count = request->objects ? scene->vox->node_count : 1}};
    if (scene->meshed.quads > MAX_QUADS && (!request->objects || job.is_obj))
        return nook_cli_fail(scene->path,
                             "%zu quads are past the limit of %d for an export; a .glb with "
                             "--objects stores each model only once",
                             scene->meshed.quads, MAX_QUADS);
    job.models = calloc(job.file.mesh_count + 1, sizeof *job.models);
    job.triangles = calloc(job.file.mesh_count + 1, sizeof *job.triangles);
    job.meshes = calloc(job.file.mesh_count + 1, sizeof *job.meshes);
    job.nodes = calloc(job.file.node_count + 1, sizeof *job.nodes);
    const bool allocated = job.models && job.triangles && job.meshes && job.nodes;
    if (!allocated) nook_cli_check(scene->path, NOOK_ERROR_MEMORY);
    const bool done = allocated && build_and_save(&job, path);
    *triangle_count = done ? count_triangles(&job) : 0;
    for (size_t i = 0; allocated && i < job.file.mesh_count; i++) {
        nook_world_triangles_release(&job.triangles[i]);
        nook_world_mesh_release(&job.models[i]);
    }
    free(job.atlas.places);
    free(job.atlas.pixels);
    free(job.models);
    free(job.triangles);
    free(job.meshes);
    free(job.nodes);
    return done;
}

// Decides whether the output is one file, or a folder with a file for each input.
static void check_output(mesh_request *request) {
    const char *output = request->output;
    const bool names_file = nook_is_glb_path(output) || nook_is_obj_path(output);
    request->to_folder =
        nook_output_is_folder(&nook_mesh_command, &request->scenes.arguments, output, names_file);
    if (request->to_folder) return;
    if (!names_file)
        nook_cli_bad_usage(&nook_mesh_command, "-o must end in .glb or .obj, or name a folder/");
    else if (request->format_given && (request->format == FORMAT_OBJ) != nook_is_obj_path(output))
        nook_cli_bad_usage(&nook_mesh_command, "--format disagrees with the name %s", output);
}

static bool name_and_export(const mesh_request *request, cli_scene *scene, char *path,
                            size_t *triangles) {
    const bool named = request->to_folder
                           ? nook_output_in_folder(path, request->output, scene->path,
                                                   request->format == FORMAT_OBJ ? "obj" : "glb")
                           : nook_output_path(path, "%s", request->output);
    return nook_output_finish(named && export_scene(scene, request, path, triangles));
}

static bool export_and_report(void *context, cli_scene *scene, cJSON *result) {
    const mesh_request *request = context;
    const char *gpu = scene->crew->gpu ? request->scenes.device.context.renderer : NULL;
    char output[PATH_MAX];
    size_t triangles = 0;
    if (request->output && !name_and_export(request, scene, output, &triangles)) return false;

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

static cli_option scale_option(mesh_request *request) {
    return (cli_option){"scale",
                        0,
                        "SIZE",
                        "the size of a voxel (default: 1)",
                        .numbers = &request->scale,
                        .least = 1e-6,
                        .most = 1e6};
}

static cli_option origin_option(mesh_request *request) {
    return (cli_option){"origin", 0, "file|center|ground", "where the origin lies (default: file)",
                        .choice = &request->origin};
}

static int run_mesh(int argc, const char **argv) {
    const cli_command *command = &nook_mesh_command;
    mesh_request request = {.scale = 1};
    scene_settings *settings = &request.scenes.settings;
    const cli_option options[] = {
        {"output", 'o', "PATH", "export to a .glb or .obj file, or into a folder/",
         .text = &request.output},
        {"format", 0, "glb|obj", "the format for a folder (default: glb)",
         .choice = &request.format, .given = &request.format_given},
        nook_frame_option(settings),
        nook_ao_option(settings, NOOK_EXPORTED_AO_MODES),
        nook_device_option(&request.scenes.device),
        nook_brightness_option(settings),
        nook_opaque_option(settings),
        {"light", 0, NULL, "bake sun and lamp light into the colours", .flag = &settings->lit},
        nook_sun_option(settings),
        nook_lod_option(settings),
        nook_detail_at_option(settings),
        nook_detail_radius_option(settings),
        nook_white_lamps_option(settings),
        {"objects", 0, NULL, "keep named nodes, pivots and shared meshes",
         .flag = &request.objects},
        {"palette", 0, NULL, "put colour in a texture, and only shade in the vertices",
         .flag = &request.palette},
        {"fewest", 0, NULL, "give the fewest triangles, leaving T-junctions",
         .flag = &request.fewest},
        scale_option(&request),
        origin_option(&request),
        {0}};
    request.scenes.arguments = nook_cli_parse(command, argc, argv, options);
    if (request.objects && (settings->lit || settings->sun_given))
        nook_cli_bad_usage(
            command, "--objects shares meshes between places, so light cannot be baked into them");
    nook_check_detail_usage(command, settings);
    if (request.objects && settings->detail_at_given)
        nook_cli_bad_usage(command,
                           "--objects shares meshes between places, so use --lod, not --detail-at");
    if (nook_scene_ao(settings) == NOOK_AO_ATLAS && request.palette)
        nook_cli_bad_usage(command,
                           "--ao atlas puts colour in its own texture, so leave out --palette");
    nook_check_device_usage(command, &request.scenes);
    if (request.output) check_output(&request);
    return nook_run_on_scenes(&request.scenes, export_and_report, &request);
}

static int run_smooth(int argc, const char **argv) {
    const cli_command *command = &nook_smooth_command;
    mesh_request request = {.scenes.settings.smooth = true, .scale = 1};
    scene_settings *settings = &request.scenes.settings;
    const cli_option options[] = {
        {"output", 'o', "OUT.glb|OUT.obj", "the file to write", .text = &request.output},
        nook_method_option(settings),
        {"ao", 0, "cones|none", "ambient occlusion (default: cones)", .choice = &settings->ao},
        nook_ao_range_option(settings),
        nook_ao_cones_option(settings),
        nook_lod_option(settings),
        nook_detail_at_option(settings),
        nook_detail_radius_option(settings),
        nook_brightness_option(settings),
        nook_opaque_option(settings),
        nook_frame_option(settings),
        nook_device_option(&request.scenes.device),
        scale_option(&request),
        origin_option(&request),
        {0}};
    request.scenes.arguments = nook_cli_parse(command, argc, argv, options);
    if (!request.output || !(nook_is_glb_path(request.output) || nook_is_obj_path(request.output)))
        nook_cli_bad_usage(command, "-o must name a .glb or .obj file");
    nook_check_detail_usage(command, settings);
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
                "  nook mesh castle.vox -o castle_lod2.glb --lod 2\n"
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
