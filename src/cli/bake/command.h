// nook bake: what its parts share.
#ifndef NOOK_CLI_BAKE_COMMAND_H
#define NOOK_CLI_BAKE_COMMAND_H

#include <limits.h>
#include <nook/unwrap.h>

#include "../device.h"
#include "look.h"

// Which parts share a map, in the order of the option's words.
typedef enum map_sharing { NOOK_MAP_BY_TEXTURE, NOOK_MAP_BY_OBJECT, NOOK_MAP_FOR_ALL } map_sharing;

typedef struct bake_request {
    cli_arguments arguments;
    cli_device device;
    const char *output, *object;
    bool to_folder, to_glb;
    bool vertices; // They are baked, and not maps.
    bool size_given, uv_given;
    int uv_set, sharing;
    nook_bake_options options;
} bake_request;

// A run of triangles in the order of a bake_run.
typedef struct triangle_range {
    size_t first, count;
} triangle_range;

// A map, or the values of all the chosen vertices.
typedef struct baked_map {
    char name[NOOK_MODEL_NAME_SIZE + 16];
    triangle_range range;
    bool unwraps; // It gets new UVs, and not those of the next two.
    int uv_set;
    bool transformed; // As each material's textures on that set are.
    bool baked;
    int width, height;
    nook_bake_report report;
    char path[PATH_MAX]; // Of the file that holds it.
} baked_map;

typedef struct bake_run {
    const bake_request *request;
    const char *path, *output;
    bake_model model;
    image_set images;
    nook_bake_material *materials; // For each part.
    // The model's triangles, in an order that keeps each map's together and within it each part's.
    uint32_t *indices, *parts;
    nook_list maps;     // Of baked_map.
    cJSON **primitives; // For each part, an array of those that replace its own; or NULL.
} bake_run;

// What the baker takes for a range. The other triangles cast shade.
typedef struct bake_job {
    nook_bake_mesh meshes[3];
    nook_bake_options options;
} bake_job;

// Those that return bool report their own errors.

// Decides on the maps and their UVs, and orders the triangles.
bool nook_plan_maps(bake_run *run);
void nook_prepare_job(const bake_run *run, triangle_range range, bake_job *job);
// Reports a status from the baker, with the object at fault.
bool nook_check_job(const bake_run *run, const bake_job *job, nook_status status,
                    const nook_bake_report *report);
// Which of a part's own UVs the map takes, and reading them for all its parts.
uv_source nook_map_uvs(const bake_run *run, const baked_map *map, const model_part *part);
bool nook_read_map_uvs(bake_run *run, const baked_map *map);

// Bakes each map, and writes the pending outputs (output.h).
bool nook_bake_maps(bake_run *run);

// These edit the document, in this order. `unwrapped` is for a map that unwraps.
bool nook_mend_attributes(bake_model *model);
bool nook_attach_map(bake_run *run, const baked_map *map, const nook_unwrapped *unwrapped,
                     const void *png, size_t size);
bool nook_attach_colors(bake_run *run, const float *values);
bool nook_attach_meshes(bake_run *run);

// The triangles of `range` that belong to the same part as its `first`, from that one on.
static inline triangle_range part_within(const bake_run *run, triangle_range range, size_t first) {
    size_t end = first;
    while (end < range.first + range.count && run->parts[end] == run->parts[first]) end++;
    return (triangle_range){first, end - first};
}

#define FOR_EACH_PART(piece, run, range)                                                           \
    for (triangle_range piece = part_within(run, range, (range).first); (piece).count;             \
         (piece) = part_within(run, range, (piece).first + (piece).count))

static inline const model_part *part_at(const bake_run *run, size_t triangle) {
    return &run->model.parts[run->parts[triangle]];
}

#endif
