#include "export.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "atlas.h"
#include "output.h"
#include "save.h"

enum { PALETTE_SIZE = NOOK_VOX_PALETTE_SIZE, MAX_QUADS = 1 << 24 };

typedef struct scene_export {
    const cli_scene *scene;
    const export_settings *settings;
    export_look look;
    nook_triangle_options options;
    float shift[3]; // In cells, to the origin asked for.
    bool has_atlas;
    joined_atlas atlas;
    // One mesh for the flat scene, or one for each model.
    size_t mesh_count, node_count;
    nook_world_mesh *models;
    nook_world_triangles *triangles;
    nook_triangle_mesh *meshes;
    nook_node *nodes;
} scene_export;

static bool same_material(const nook_material *a, const nook_material *b) {
    return a->transparency == b->transparency && a->emission == b->emission &&
           a->metalness == b->metalness && a->roughness == b->roughness && a->power == b->power &&
           a->ior == b->ior && a->cloud == b->cloud &&
           (a->emission == 0 || memcmp(a->color, b->color, sizeof a->color) == 0);
}

static uint16_t find_or_add_material(export_look *look, const nook_material *material) {
    size_t found = 0;
    while (found < look->material_count && !same_material(&look->materials[found], material))
        found++;
    if (found == look->material_count) look->materials[look->material_count++] = *material;
    return (uint16_t)found;
}

void nook_choose_look(const nook_vox *vox, bool color_in_texture, export_look *look) {
    bool used[PALETTE_SIZE] = {false};
    for (const nook_vox_model *model = vox->models; model < vox->models + vox->model_count; model++)
        for (size_t i = 0; i < model->voxel_count; i++) used[model->voxels[i].id] = true;
    for (int id = 0; id < PALETTE_SIZE; id++) {
        const nook_material *material = &vox->materials[id];
        nook_paint *paint = &look->paints[id];
        *paint = (nook_paint){.color = {255, 255, 255, 255},
                              .material = used[id] ? find_or_add_material(look, material) : 0,
                              .uv = {((float)id + 0.5f) / PALETTE_SIZE, 0.5f}};
        memcpy(color_in_texture ? look->texture[id] : paint->color, material->color, 3);
    }
}

cli_option nook_scale_option(export_settings *settings) {
    return (cli_option){"scale",
                        0,
                        "SIZE",
                        "the size of a voxel (default: 1)",
                        .numbers = &settings->scale,
                        .least = 1e-6,
                        .most = 1e6};
}

cli_option nook_origin_option(export_settings *settings) {
    return (cli_option){"origin", 0, "file|center|ground", "where the origin lies (default: file)",
                        .choice = &settings->origin};
}

nook_node nook_root_node(const char *path, char name[NAME_MAX + 1]) {
    const char *file = nook_path_name(path);
    snprintf(name, NAME_MAX + 1, "%.*s", (int)(nook_path_extension(file) - file), file);
    return (nook_node){name, -1, 0, {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
}

void nook_origin_shift(nook_box box, int origin, float shift[3]) {
    if (origin == NOOK_ORIGIN_FILE) return;
    shift[0] = -(float)(box.min.x + box.max.x) / 2;
    shift[1] =
        origin == NOOK_ORIGIN_GROUND ? -(float)box.min.y : -(float)(box.min.y + box.max.y) / 2;
    shift[2] = -(float)(box.min.z + box.max.z) / 2;
}

// Meshes each model that a node shows, once.
static bool mesh_models(scene_export *job) {
    const nook_vox *vox = job->scene->vox;
    for (size_t i = 0; i < vox->node_count; i++) {
        const int32_t model = vox->nodes[i].model;
        if (model != NOOK_VOX_NONE && !job->models[model].chunks &&
            !nook_scene_mesh_model(job->scene, (size_t)model, &job->models[model]))
            return false;
    }
    return true;
}

static void place_objects(scene_export *job) {
    for (size_t i = 0; i < job->node_count; i++) {
        const nook_vox_node *from = &job->scene->vox->nodes[i];
        nook_node *node = &job->nodes[i];
        *node = (nook_node){.name = from->name, .parent = from->parent, .mesh = from->model};
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                node->matrix[row][column] = from->local.rotation[row][column];
            const float shift = from->parent == NOOK_VOX_NONE ? job->shift[row] : 0;
            node->matrix[row][3] =
                ((float)from->local.translation[row] + shift) * job->options.scale;
        }
    }
}

static void place_flat_scene(scene_export *job, char name[NAME_MAX + 1]) {
    job->nodes[0] = nook_root_node(job->scene->path, name);
    memcpy(job->options.origin, job->shift, sizeof job->shift);
}

static bool add_mesh(scene_export *job, size_t index, const nook_world_mesh *meshed) {
    nook_world_triangles *triangles = &job->triangles[index];
    const nook_status status =
        nook_triangulate_world(job->scene->crew, meshed, job->options, triangles);
    for (size_t i = 0; job->has_atlas && i < triangles->part_count; i++)
        triangles->parts[i].uvs = triangles->parts[i].atlas_uvs;
    job->meshes[index] = (nook_triangle_mesh){triangles->parts, triangles->part_count};
    return nook_cli_check(job->scene->path, status);
}

static bool add_meshes(scene_export *job) {
    if (job->settings->objects && !mesh_models(job)) return false;
    const nook_world_mesh *worlds = job->settings->objects ? job->models : &job->scene->meshed;
    if (job->has_atlas) {
        if (!nook_join_atlases(job->scene, worlds, job->mesh_count, &job->atlas)) return false;
        worlds = job->atlas.worlds;
    }
    nook_cli_stage("Making triangles");
    for (size_t i = 0; i < job->mesh_count; i++)
        if (!add_mesh(job, i, &worlds[i])) return false;
    return true;
}

static unsigned color_attributes(const scene_export *job, const char *path) {
    if (job->has_atlas) return NOOK_ATLAS_UVS;
    return (job->settings->palette ? NOOK_UVS : 0) |
           (nook_is_obj_path(path) ? NOOK_COLORS : NOOK_LINEAR_COLORS);
}

static bool build_and_save(scene_export *job, const char *path) {
    const export_settings *settings = job->settings;
    nook_choose_look(job->scene->vox, settings->palette, &job->look);
    nook_origin_shift(job->scene->vox->bounds, settings->origin, job->shift);
    job->options = (nook_triangle_options){.attributes = NOOK_POSITIONS | NOOK_NORMALS |
                                                         color_attributes(job, path),
                                           .scale = (float)settings->scale,
                                           .palette = job->look.paints,
                                           .palette_size = PALETTE_SIZE,
                                           .palette_uvs = true,
                                           .brightness = &job->scene->brightness,
                                           .sun_altitude = &job->scene->sun_altitude,
                                           .keep_t_junctions = settings->fewest};
    char name[NAME_MAX + 1];
    if (settings->objects)
        place_objects(job);
    else
        place_flat_scene(job, name);
    if (!add_meshes(job)) return false;

    const nook_image palette = {job->look.texture[0], PALETTE_SIZE, 1, 3};
    nook_scene scene = {.meshes = job->meshes,
                        .mesh_count = job->mesh_count,
                        .nodes = job->nodes,
                        .node_count = job->node_count,
                        .materials = job->look.materials,
                        .material_count = job->look.material_count,
                        .texture = settings->palette ? &palette : NULL,
                        .smooth_texture = job->has_atlas};
    if (job->has_atlas) scene.texture = &job->atlas.image;
    nook_cli_stage("Writing");
    return nook_save_scene(path, &scene);
}

// OBJ cannot share a mesh, and has it once for each node that shows it.
static size_t count_triangles(const scene_export *job, const char *path) {
    size_t count = 0;
    if (nook_is_obj_path(path)) {
        for (const nook_node *node = job->nodes; node < job->nodes + job->node_count; node++)
            if (node->mesh >= 0) count += job->triangles[node->mesh].triangle_count;
    } else {
        for (size_t i = 0; i < job->mesh_count; i++) count += job->triangles[i].triangle_count;
    }
    return count;
}

bool nook_export_scene(const cli_scene *scene, const export_settings *settings, const char *path,
                       size_t *triangle_count) {
    if (scene->meshed.quads > MAX_QUADS && (!settings->objects || nook_is_obj_path(path)))
        return nook_cli_fail(scene->path,
                             "%zu quads are past the limit of %d for an export; a .glb with "
                             "--objects stores each model only once",
                             scene->meshed.quads, MAX_QUADS);
    scene_export job = {.scene = scene,
                        .settings = settings,
                        .has_atlas = nook_scene_ao(&scene->settings) == NOOK_AO_ATLAS,
                        .mesh_count = settings->objects ? scene->vox->model_count : 1,
                        .node_count = settings->objects ? scene->vox->node_count : 1};
    job.models = calloc(job.mesh_count + 1, sizeof *job.models);
    job.triangles = calloc(job.mesh_count + 1, sizeof *job.triangles);
    job.meshes = calloc(job.mesh_count + 1, sizeof *job.meshes);
    job.nodes = calloc(job.node_count + 1, sizeof *job.nodes);
    const bool allocated = job.models && job.triangles && job.meshes && job.nodes;
    if (!allocated) nook_cli_check(scene->path, NOOK_ERROR_MEMORY);
    const bool done = allocated && build_and_save(&job, path);
    *triangle_count = done ? count_triangles(&job, path) : 0;
    for (size_t i = 0; job.models && job.triangles && i < job.mesh_count; i++) {
        nook_world_triangles_release(&job.triangles[i]);
        nook_world_mesh_release(&job.models[i]);
    }
    nook_joined_atlas_release(&job.atlas);
    free(job.models);
    free(job.triangles);
    free(job.meshes);
    free(job.nodes);
    return done;
}
