#include "scene.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "output.h"

// How well cells and light pack is not known until they are packed, so the worlds' allocator
// holds them to a limit.
enum { MAX_WORLD_BYTES = 1 << 30 };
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
                                     .blocks = scene->vox->blocks,
                                     .colored_light = scene->colored_light};
    if (!nook_cli_check(scene->path, nook_world_create(&kind, world))) return false;
    const nook_vox_place_options options = {model,
                                            .progress = nook_pool_progress_hook(scene->crew->pool)};
    nook_cli_stage("Placing voxels");
    return check_world(scene, nook_vox_place(scene->vox, &options, *world, voxels));
}

// Only sun that falls straight down goes further than 15 cells.
static bool can_affect(nook_chunk_key key, nook_cell cell) {
    const nook_chunk_key own = nook_chunk_key_of(cell);
    return abs(key.x - own.x) <= 1 && abs(key.z - own.z) <= 1 && key.y >= own.y - 1;
}

// A probe has no use for the chunks far from it.
static nook_status trim_to_probe(nook_world *world, nook_cell probe) {
    const size_t count = nook_world_list_chunks(world, NULL, 0);
    nook_chunk_key *keys = calloc(count + 1, sizeof *keys);
    if (!keys) return NOOK_ERROR_MEMORY;
    nook_world_list_chunks(world, keys, count);
    nook_status status =
        nook_world_set(world, probe, nook_world_get(world, probe)); // Loads its chunk.
    for (size_t i = 0; i < count && status == NOOK_OK; i++)
        if (!can_affect(keys[i], probe)) status = nook_world_discard(world, keys[i]);
    free(keys);
    return status;
}

static bool light_scene(const cli_scene *scene) {
    nook_cli_stage("Lighting");
    const nook_cell *probe = scene->settings.probe;
    nook_status status = probe ? trim_to_probe(scene->world, *probe) : NOOK_OK;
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

static bool fail_for_radius(const cli_scene *scene) {
    return nook_cli_fail(scene->path,
                         "--detail-radius must reach the whole scene, or be at most %d and "
                         "reach it when doubled %d times",
                         NOOK_MAX_DETAIL_RADIUS, NOOK_MAX_LEVEL);
}

static bool mesh_world(const cli_scene *scene, nook_world *world, nook_world_mesh *meshed) {
    const nook_mesh_options options = nook_scene_mesh_options(scene);
    nook_detail detail = nook_scene_detail(&scene->settings);
    if (scene->settings.smooth) detail.radius = 0; // A smooth surface mixes levels by itself.
    nook_cli_stage("Meshing");
    const nook_status status = nook_mesh_world(scene->crew, world, detail, options, meshed);
    if (status == NOOK_ERROR_LIMIT && !meshed->quads) return fail_for_radius(scene);
    if (status != NOOK_ERROR_LIMIT || meshed->quads <= NOOK_MAX_WORLD_QUADS)
        return check_world(scene, status);
    return nook_cli_fail(scene->path, "the scene is past the limit of %d quads",
                         NOOK_MAX_WORLD_QUADS);
}

// Meshing the blocks first takes little time, and tells how large the surface will be and where.
static bool smooth_scene(cli_scene *scene) {
    enum { MAX_FACES = 1 << 24 };
    nook_gpu *gpu = scene->crew->gpu;
    scene->crew->gpu = NULL;
    const bool meshed = mesh_world(scene, scene->world, &scene->meshed);
    scene->crew->gpu = gpu;
    if (!meshed) return false;
    if (scene->meshed.faces > MAX_FACES)
        return nook_cli_fail(scene->path, "%zu faces are past the limit of %d for a smooth surface",
                             scene->meshed.faces, MAX_FACES);
    nook_cli_stage("Smoothing");
    const scene_settings *settings = &scene->settings;
    const nook_surface_options options = {(nook_surface_method)settings->method,
                                          nook_scene_ao(settings) == NOOK_AO_NONE,
                                          (float)settings->range, settings->cones};
    const nook_status status =
        nook_smooth_world(scene->crew, scene->world, nook_scene_detail(settings),
                          scene->vox->blocks, &scene->meshed, options, &scene->surface);
    return status == NOOK_ERROR_LIMIT ? fail_for_radius(scene) : check_world(scene, status);
}

// Whether its weakest channel rounds to a lower level than its strongest.
static bool is_colored_lamp(nook_block block) {
    const uint8_t *color = block.emission_color;
    const double least = fmin(color[0], fmin(color[1], color[2])),
                 most = fmax(color[0], fmax(color[1], color[2]));
    return block.emission * least < (block.emission - 0.5) * most;
}

static bool has_colored_lamp(const nook_vox *vox) {
    bool colored[NOOK_VOX_PALETTE_SIZE], any = false;
    for (uint32_t id = 0; id < NOOK_VOX_PALETTE_SIZE; id++)
        any |= colored[id] = is_colored_lamp(nook_block_table_get(vox->blocks, id));
    for (size_t model = 0; any && model < vox->model_count; model++)
        for (size_t i = 0; i < vox->models[model].voxel_count; i++)
            if (colored[vox->models[model].voxels[i].id]) return true;
    return false;
}

// Lamps shine in colour, or the user is told why they cannot.
static bool lights_in_color(const cli_scene *scene) {
    if (!scene->settings.lit || scene->settings.white_lamps || !has_colored_lamp(scene->vox))
        return false;
    const nook_ao ao = nook_scene_ao(&scene->settings);
    const char *obstacle = scene->crew->gpu       ? "--device gpu"
                           : ao == NOOK_AO_ATLAS  ? "--ao atlas"
                           : ao == NOOK_AO_SHADER ? "--ao shader"
                                                  : NULL;
    if (obstacle)
        nook_cli_fail(scene->path,
                      "%s cannot carry coloured light, so lamps shine white. Leave it out for "
                      "colour, or add --white-lamps to hide this warning",
                      obstacle);
    return !obstacle;
}

// Close the scene even after an error.
static bool open_scene(nook_crew *crew, const char *path, scene_settings settings,
                       cli_scene *scene) {
    settings.lit = settings.lit || settings.sun_given;
    *scene = (cli_scene){.path = path,
                         .start = nook_cli_seconds(),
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
    scene->colored_light = lights_in_color(scene);
    return build_world(scene, NULL, &scene->world, &scene->voxels) &&
           (!settings.lit || light_scene(scene)) &&
           (settings.smooth ? smooth_scene(scene)
                            : mesh_world(scene, scene->world, &scene->meshed));
}

static void close_scene(cli_scene *scene) {
    nook_cli_stage(NULL);
    nook_world_surface_release(&scene->surface);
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

// Each triangle adds the column between itself and the plane y = 0.
static double volume_below(const nook_smooth_chunk *chunk) {
    const nook_surface_mesh *mesh = &chunk->mesh;
    double volume = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        float p[3][3];
        for (size_t k = 0; k < 3; k++)
            nook_surface_position(mesh->vertices[mesh->indices[3 * i + k]], p[k]);
        const double twice_area = (double)(p[1][2] - p[0][2]) * (p[2][0] - p[0][0]) -
                                  (double)(p[1][0] - p[0][0]) * (p[2][2] - p[0][2]);
        volume += twice_area / 2 * ((p[0][1] + p[1][1] + p[2][1]) / 3.0 + chunk->box.min.y);
    }
    return ldexp(volume, 3 * chunk->key.level);
}

static void describe(const cli_scene *scene, cJSON *object) {
    nook_json_add_path(object, "file", scene->path);
    cJSON_AddNumberToObject(object, "voxels", (double)scene->voxels);
    cJSON_AddNumberToObject(object, "faces", (double)scene->meshed.faces);
    if (!scene->settings.smooth)
        cJSON_AddNumberToObject(object, "quads", (double)scene->meshed.quads);
    nook_json_add_cell(object, "min", scene->vox->bounds.min);
    nook_json_add_cell(object, "max", scene->vox->bounds.max);
    cJSON_AddNumberToObject(object, "frame", scene->settings.frame);
    cJSON_AddNumberToObject(object, "frames", scene->vox->frame_count);
    if (!scene->settings.smooth) return;
    double volume = 0;
    for (size_t i = 0; i < scene->surface.chunk_count; i++)
        volume += volume_below(&scene->surface.chunks[i]);
    cJSON_AddNumberToObject(object, "vertices", (double)scene->surface.vertices);
    cJSON_AddNumberToObject(object, "triangles", (double)scene->surface.triangles);
    cJSON_AddNumberToObject(object, "volume", round(volume * 1000) / 1000);
}

int nook_run_on_scenes(scene_request *request, scene_action *act, void *context) {
    const cli_arguments *arguments = &request->arguments;
    nook_output_begin(arguments);
    nook_crew crew = {
        .pool = nook_pool_create(arguments->threads, arguments->quiet ? NULL : nook_cli_progress)};
    const bool started = nook_cli_check("threads", crew.pool ? NOOK_OK : NOOK_ERROR_MEMORY) &&
                         nook_device_open(&request->device);
    crew.gpu = request->device.gpu;
    cJSON *results = cJSON_CreateArray();
    bool all_done = started;
    for (size_t i = 0; started && i < arguments->input_count; i++) {
        cli_scene scene;
        cJSON *result = cJSON_CreateObject();
        bool done = open_scene(&crew, arguments->inputs[i], request->settings, &scene);
        // A probe keeps only part of the scene, so its counts would mislead.
        if (done && arguments->json && !request->settings.probe) describe(&scene, result);
        done = done && act(context, &scene, result);
        if (!done || !cJSON_AddItemToArray(results, result)) cJSON_Delete(result);
        close_scene(&scene);
        all_done = all_done && done;
    }
    nook_crew_release(&crew);
    nook_device_close(&request->device);

    all_done =
        nook_json_print_results(results, started && arguments->json ? arguments->input_count : 0) &&
        all_done;
    return all_done ? NOOK_EXIT_OK : NOOK_EXIT_INPUT;
}
