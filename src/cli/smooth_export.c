#include "smooth_export.h"

#include <stdlib.h>

#include "host/keep.h"
#include "save.h"

typedef struct smooth_export {
    smooth_scene *scene;
    export_look look;
    nook_surface_triangle_options options;
    size_t *first_parts;   // For each chunk, and one more.
    nook_triangles *parts; // For each material of each chunk.
    void **memory;         // Holds each part's arrays.
} smooth_export;

// That of most of its corners, or else of its first.
static uint16_t material_of(const smooth_export *job, const nook_surface_mesh *mesh,
                            size_t triangle) {
    if (job->look.material_count == 1) return 0;
    uint16_t of[3];
    for (size_t i = 0; i < 3; i++)
        of[i] = job->look.paints[mesh->vertices[mesh->indices[3 * triangle + i]].material].material;
    return of[1] == of[2] ? of[1] : of[0];
}

// Marks the materials that a mesh has, and returns how many.
static size_t find_materials(const smooth_export *job, const nook_surface_mesh *mesh, bool *used) {
    size_t count = 0;
    for (size_t i = 0; i < mesh->triangle_count && count < job->look.material_count; i++) {
        bool *mark = &used[material_of(job, mesh, i)];
        count += !*mark;
        *mark = true;
    }
    return count;
}

// Copies the triangles of one material, with the vertices that they use, into the memory returned.
static void *pick_triangles(const smooth_export *job, const nook_surface_mesh *mesh,
                            uint16_t material, nook_surface_mesh *picked) {
    const size_t words = mesh->vertex_count + 3 * mesh->triangle_count;
    uint32_t *numbers =
        calloc(1, words * sizeof *numbers + mesh->vertex_count * sizeof *mesh->vertices);
    if (!numbers) return NULL;
    uint32_t *indices = numbers + mesh->vertex_count;
    nook_surface_vertex *vertices = (nook_surface_vertex *)(numbers + words);
    *picked = (nook_surface_mesh){.vertices = vertices, .indices = indices};
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        if (material_of(job, mesh, i) != material) continue;
        for (const uint32_t *old = mesh->indices + 3 * i; old < mesh->indices + 3 * i + 3; old++) {
            if (!numbers[*old]) { // They count from 1.
                vertices[picked->vertex_count++] = mesh->vertices[*old];
                numbers[*old] = (uint32_t)picked->vertex_count;
            }
            *indices++ = numbers[*old] - 1;
        }
        picked->triangle_count++;
    }
    return numbers;
}

// Returns the bytes that a part's arrays take. Unless `memory` is NULL, copies them there.
static size_t move_arrays(nook_triangles *to, const nook_triangles *from, char *memory) {
    const size_t count = from->vertex_count;
    size_t used = 0;
    to->positions = keep_array(memory, &used, from->positions, count * sizeof(float[3]));
    to->normals = keep_array(memory, &used, from->normals, count * sizeof(float[3]));
    to->colors = keep_array(memory, &used, from->colors, count * sizeof(uint8_t[4]));
    to->linear_colors = keep_array(memory, &used, from->linear_colors, count * sizeof(uint16_t[4]));
    to->indices =
        keep_array(memory, &used, from->indices, from->triangle_count * sizeof(uint32_t[3]));
    return used;
}

static nook_status make_part(const smooth_export *job, nook_cell corner,
                             const nook_surface_mesh *mesh, size_t index, int worker) {
    nook_surface_triangle_options options = job->options;
    options.origin[0] += (float)corner.x + 0.5f;
    options.origin[1] += (float)corner.y + 0.5f;
    options.origin[2] += (float)corner.z + 0.5f;
    nook_surfacer *surfacer = nook_smooth_surfacer(job->scene, worker);
    if (!surfacer) return NOOK_ERROR_MEMORY;
    nook_triangles *part = &job->parts[index];
    const nook_status status = nook_triangulate_surface(surfacer, mesh, &options, part);
    if (status != NOOK_OK) return status;
    job->memory[index] = malloc(move_arrays(&(nook_triangles){0}, part, NULL) + 1);
    if (!job->memory[index]) return NOOK_ERROR_MEMORY;
    move_arrays(part, part, job->memory[index]);
    return NOOK_OK;
}

static nook_status unpack_chunk(void *context, size_t index, int worker) {
    const smooth_export *job = context;
    const smooth_chunk *chunk = &job->scene->chunks[index];
    bool used[NOOK_VOX_PALETTE_SIZE] = {false};
    const bool mixed = find_materials(job, &chunk->mesh, used) > 1;
    size_t part = job->first_parts[index];
    nook_status status = NOOK_OK;
    for (uint16_t material = 0; material < NOOK_VOX_PALETTE_SIZE && status == NOOK_OK; material++) {
        if (!used[material]) continue;
        nook_surface_mesh mesh = chunk->mesh;
        void *picked = mixed ? pick_triangles(job, &chunk->mesh, material, &mesh) : NULL;
        if (mixed && !picked) return NOOK_ERROR_MEMORY;
        status = make_part(job, chunk->box.min, &mesh, part, worker);
        job->parts[part++].material = material;
        free(picked);
    }
    return status;
}

static nook_status make_parts(smooth_export *job) {
    const smooth_scene *scene = job->scene;
    size_t count = 0;
    for (size_t i = 0; i < scene->chunk_count; i++) {
        count += find_materials(job, &scene->chunks[i].mesh, (bool[NOOK_VOX_PALETTE_SIZE]){false});
        job->first_parts[i + 1] = count;
    }
    job->parts = calloc(count + 1, sizeof *job->parts);
    job->memory = calloc(count + 1, sizeof *job->memory);
    if (!job->parts || !job->memory) return NOOK_ERROR_MEMORY;
    return nook_pool_for(scene->blocks.crew->pool, scene->chunk_count, unpack_chunk, job);
}

static bool save_parts(const smooth_export *job, size_t count, const char *path) {
    char name[NAME_MAX + 1];
    const nook_node node = nook_root_node(job->scene->blocks.path, name);
    nook_cli_stage("Writing");
    return nook_save_scene(path, &(nook_scene){.meshes = &(nook_triangle_mesh){job->parts, count},
                                               .mesh_count = 1,
                                               .nodes = &node,
                                               .node_count = 1,
                                               .materials = job->look.materials,
                                               .material_count = job->look.material_count});
}

bool nook_export_smooth(smooth_scene *scene, const export_settings *settings, const char *path) {
    const cli_scene *blocks = &scene->blocks;
    smooth_export job = {scene, .first_parts = calloc(scene->chunk_count + 1, sizeof(size_t))};
    if (!job.first_parts) return nook_cli_check(blocks->path, NOOK_ERROR_MEMORY);
    nook_choose_look(blocks->vox, false, &job.look);
    job.options = (nook_surface_triangle_options){
        .attributes = NOOK_POSITIONS | NOOK_NORMALS |
                      (nook_is_obj_path(path) ? NOOK_COLORS : NOOK_LINEAR_COLORS),
        .scale = (float)settings->scale,
        .palette = job.look.paints,
        .palette_size = NOOK_VOX_PALETTE_SIZE,
        .brightness = &blocks->brightness};
    nook_origin_shift(blocks->vox->bounds, settings->origin, job.options.origin);

    nook_cli_stage("Making triangles");
    const nook_status status = make_parts(&job);
    const size_t count = job.first_parts[scene->chunk_count];
    const bool done = nook_cli_check(blocks->path, status) && save_parts(&job, count, path);
    for (size_t i = 0; job.memory && i < count; i++) free(job.memory[i]);
    free(job.memory);
    free(job.parts);
    free(job.first_parts);
    return done;
}
