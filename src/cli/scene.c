#include "scene.h"

#include <nook/export.h>
#include <stdatomic.h>
#include <stdlib.h>

bool nook_crew_start(nook_crew *crew, const cli_arguments *arguments) {
    nook_cli_seconds();
    *crew = (nook_crew){
        .pool = nook_pool_create(arguments->threads, arguments->quiet ? NULL : nook_cli_progress)};
    return nook_cli_check("threads", crew->pool ? NOOK_OK : NOOK_ERROR_MEMORY);
}

// How well cells and light pack is not known until they are packed, so the worlds' allocator
// holds them to a limit.
enum { MAX_WORLD_BYTES = 1 << 30, MAX_CHUNKS_TO_LIGHT = 1 << 18 };
static atomic_size_t world_bytes;
static atomic_bool world_too_large;

static void *allocate_for_world(void *user, size_t size) {
    (void)user;
    const bool fits = world_bytes + size <= MAX_WORLD_BYTES;
    void *memory = fits ? malloc(size) : NULL;
    if (memory) world_bytes += size;
    if (!fits) world_too_large = true;
    return memory;
}

static void release_for_world(void *user, void *memory, size_t size) {
    (void)user;
    world_bytes -= size;
    free(memory);
}

static bool check_world(const cli_scene *scene, nook_status status) {
    if (atomic_exchange(&world_too_large, false) && status == NOOK_ERROR_MEMORY)
        return nook_cli_fail(scene->path,
                             "the scene's cells and light are past the limit of 1 GiB");
    return nook_device_check(scene->crew->gpu, scene->path, status);
}

// `model` is NULL for the whole scene. The caller destroys `*world`, even after an error.
static bool build_world(const cli_scene *scene, const nook_vox_model *model, nook_world **world,
                        size_t *voxels) {
    const nook_world_options kind = {.allocator = {allocate_for_world, release_for_world, NULL},
                                     .halo = nook_ao_halo(nook_scene_ao(&scene->settings)),
                                     .light = scene->settings.lit,
                                     .blocks = scene->vox->blocks};
    if (!nook_cli_check(scene->path, nook_world_create(&kind, world))) return false;
    const nook_vox_place_options options = {model,
                                            .progress = nook_pool_progress_hook(scene->crew->pool)};
    nook_cli_stage("Placing voxels");
    return check_world(scene, nook_vox_place(scene->vox, &options, *world, voxels));
}

static nook_status load_cell(nook_world *world, nook_cell cell) {
    return nook_world_set(world, cell, nook_world_get(world, cell));
}

// Only sun that falls straight down goes further than 15 cells.
static bool can_affect(nook_chunk_key key, nook_cell cell) {
    const nook_chunk_key own = nook_chunk_key_of(cell);
    return abs(key.x - own.x) <= 1 && abs(key.z - own.z) <= 1 && key.y >= own.y - 1;
}

// Shadows fall only through loaded chunks, so this loads air down to the foot of the scene, or to
// the probe. A probe has no use for the chunks far from it.
static nook_status load_air(const cli_scene *scene) {
    const nook_cell *probe = scene->settings.probe;
    const size_t count = nook_world_list_chunks(scene->world, NULL, 0);
    nook_chunk_key *keys = calloc(count + 1, sizeof *keys);
    if (!keys) return NOOK_ERROR_MEMORY;
    nook_world_list_chunks(scene->world, keys, count);
    nook_status status = probe ? load_cell(scene->world, *probe) : NOOK_OK;
    for (size_t i = 0; i < count && status == NOOK_OK; i++) {
        nook_cell foot = nook_chunk_box(keys[i]).min;
        foot.y = probe ? probe->y : scene->vox->bounds.min.y;
        status = !probe || can_affect(keys[i], *probe) ? load_cell(scene->world, foot)
                                                       : nook_world_unload(scene->world, keys[i]);
    }
    free(keys);
    return status == NOOK_OK ? nook_world_pad_with_air(scene->world) : status;
}

static bool light_scene(const cli_scene *scene) {
    nook_cli_stage("Lighting");
    nook_status status = load_air(scene);
    if (status == NOOK_ERROR_LIMIT ||
        nook_world_list_chunks(scene->world, NULL, 0) > MAX_CHUNKS_TO_LIGHT)
        return nook_cli_fail(
            scene->path,
            "the scene and the air in its shadow are past the limit of chunks to light");
    nook_lighter *lighter = nook_lighter_create(
        &(nook_lighter_options){.tasks = nook_pool_tasks(scene->crew->pool),
                                .progress = nook_pool_progress_hook(scene->crew->pool)});
    if (status == NOOK_OK && !lighter) status = NOOK_ERROR_MEMORY;
    if (status == NOOK_OK) status = nook_light_update(lighter, scene->world);
    nook_lighter_destroy(lighter);
    return check_world(scene, status);
}

nook_mesh_options nook_scene_mesh_options(const cli_scene *scene) {
    const nook_merge merge = scene->settings.sortable ? NOOK_MERGE_SORTABLE : NOOK_MERGE_ALL;
    return (nook_mesh_options){.blocks = scene->vox->blocks,
                               .ao = nook_scene_ao(&scene->settings),
                               .merge = scene->settings.probe ? NOOK_MERGE_NONE : merge,
                               .lighting =
                                   scene->settings.lit ? NOOK_LIGHTING_SMOOTH : NOOK_LIGHTING_NONE,
                               .atlas_height = NOOK_MAX_IMAGE_SIDE};
}

static bool mesh_world(const cli_scene *scene, nook_world *world, nook_world_mesh *meshed) {
    const nook_mesh_options options = nook_scene_mesh_options(scene);
    nook_cli_stage("Meshing");
    const nook_status status = nook_mesh_world(scene->crew, world, options, meshed);
    if (status != NOOK_ERROR_LIMIT || meshed->quads <= NOOK_MAX_WORLD_QUADS)
        return check_world(scene, status);
    return nook_cli_fail(scene->path, "the scene is past the limit of %d quads",
                         NOOK_MAX_WORLD_QUADS);
}

bool nook_scene_open(nook_crew *crew, const char *path, scene_settings settings, cli_scene *scene) {
    settings.lit = settings.lit || settings.sun_given;
    *scene = (cli_scene){.path = path,
                         .sun_altitude = settings.sun_given ? (float)settings.sun : 1,
                         .crew = crew,
                         .settings = settings,
                         .brightness = settings.brightness ? nook_brightness_strong()
                                                           : nook_brightness_default()};
    nook_vox_error error;
    const nook_vox_options options = {
        .frame = (uint32_t)settings.frame, .opaque_glass = settings.opaque, .error = &error};
    if (nook_vox_load(path, &options, &scene->vox) != NOOK_OK)
        return nook_cli_fail(path, "%s", error.message);
    if (scene->vox->frame_count > 1)
        nook_cli_summary("%s: an animation; kept frame %d of 0 to %u, and --frame picks another\n",
                         path, settings.frame, scene->vox->frame_count - 1);
    return build_world(scene, NULL, &scene->world, &scene->voxels) &&
           (!settings.lit || light_scene(scene)) && mesh_world(scene, scene->world, &scene->meshed);
}

void nook_scene_close(cli_scene *scene) {
    nook_cli_stage(NULL);
    nook_world_mesh_release(&scene->meshed);
    nook_world_destroy(scene->world);
    nook_vox_destroy(scene->vox);
}

bool nook_scene_mesh_model(const cli_scene *scene, size_t model, nook_world_mesh *meshed) {
    nook_world *world;
    *meshed = (nook_world_mesh){0};
    const bool done = build_world(scene, &scene->vox->models[model], &world, NULL) &&
                      mesh_world(scene, world, meshed);
    nook_world_destroy(world);
    return done;
}

void nook_scene_describe(const cli_scene *scene, cJSON *object) {
    nook_json_add_path(object, "file", scene->path);
    cJSON_AddNumberToObject(object, "voxels", (double)scene->voxels);
    cJSON_AddNumberToObject(object, "faces", (double)scene->meshed.faces);
    cJSON_AddNumberToObject(object, "quads", (double)scene->meshed.quads);
    nook_json_add_cell(object, "min", scene->vox->bounds.min);
    nook_json_add_cell(object, "max", scene->vox->bounds.max);
    cJSON_AddNumberToObject(object, "frame", scene->settings.frame);
    cJSON_AddNumberToObject(object, "frames", scene->vox->frame_count);
}
