#include "export.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "atlas.h"
#include "host/world_triangles.h"
#include "output.h"
#include "save.h"

enum { PALETTE_SIZE = NOOK_VOX_PALETTE_SIZE, MAX_QUADS = 1 << 24 };

typedef struct scene_export {
    cli_scene *scene;
    const export_settings *settings;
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
        memcpy(job->settings->palette ? job->texture[id] : job->paints[id].color, material->color,
               3);
    }
}

// Makes the nodes, and moves the scene to have the origin asked for.
static void place_nodes(scene_export *job) {
    const nook_box box = job->scene->vox->bounds;
    float shift[3] = {-(float)(box.min.x + box.max.x) / 2, -(float)(box.min.y + box.max.y) / 2,
                      -(float)(box.min.z + box.max.z) / 2};
    if (job->settings->origin == NOOK_ORIGIN_GROUND) shift[1] = -(float)box.min.y;
    if (job->settings->origin == NOOK_ORIGIN_FILE) memset(shift, 0, sizeof shift);
    if (!job->settings->objects) {
        const char *file = nook_path_name(job->scene->path);
        snprintf(job->name, sizeof job->name, "%.*s", (int)(nook_path_extension(file) - file),
                 file);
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
    for (size_t i = 0; job->settings->objects && i < job->file.node_count; i++) {
        const int32_t model = job->nodes[i].mesh;
        if (model >= 0 && !job->models[model].chunks &&
            !nook_scene_mesh_model(scene, (size_t)model, &job->models[model]))
            return false;
    }
    nook_world_mesh *worlds = job->settings->objects ? job->models : &scene->meshed;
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
    const export_settings *settings = job->settings;
    const unsigned colors =
        (settings->palette ? NOOK_UVS : 0) | (job->is_obj ? NOOK_COLORS : NOOK_LINEAR_COLORS);
    job->options = (nook_triangle_options){.attributes = NOOK_POSITIONS | NOOK_NORMALS |
                                                         (job->has_atlas ? NOOK_ATLAS_UVS : colors),
                                           .scale = (float)settings->scale,
                                           .palette = job->paints,
                                           .palette_size = PALETTE_SIZE,
                                           .palette_uvs = true,
                                           .brightness = &job->scene->brightness,
                                           .sun_altitude = &job->scene->sun_altitude,
                                           .keep_t_junctions = settings->fewest};
    choose_materials(job);
    place_nodes(job);
    if (!make_meshes(job)) return false;

    const nook_image palette = {job->texture[0], PALETTE_SIZE, 1, 3};
    nook_scene file = job->file;
    file.meshes = job->meshes;
    file.nodes = job->nodes;
    file.materials = job->materials;
    file.texture = job->has_atlas ? &job->atlas.image : settings->palette ? &palette : NULL;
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

bool nook_export_scene(cli_scene *scene, const export_settings *settings, const char *path,
                       size_t *triangle_count) {
    scene_export job = {scene, settings, nook_is_obj_path(path),
                        nook_scene_ao(&scene->settings) == NOOK_AO_ATLAS,
                        .file = {.mesh_count = settings->objects ? scene->vox->model_count : 1,
                                 .node_count = settings->objects ? scene->vox->node_count : 1}};
    if (scene->meshed.quads > MAX_QUADS && (!settings->objects || job.is_obj))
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
