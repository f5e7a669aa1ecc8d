// nook bake: what its parts share.
#ifndef NOOK_CLI_BAKE_COMMAND_H
#define NOOK_CLI_BAKE_COMMAND_H

#include <limits.h>

#include "../device.h"
#include "load.h"

// Which parts share a map, in the order of the option's words.
typedef enum map_sharing { NOOK_MAP_BY_TEXTURE, NOOK_MAP_BY_OBJECT, NOOK_MAP_FOR_ALL } map_sharing;

enum { NOOK_MAX_MAPS = 1024, NOOK_NO_MAP = -1 };

typedef struct bake_request {
    cli_arguments arguments;
    cli_device device;
    const char *output;
    bool vertices; // They are baked, and not maps.
    model_settings model;
    nook_bake_options options;
    int sharing;
} bake_request;

// A map, or the values of all the model's vertices.
typedef struct baked_map {
    const char *name;
    size_t first_part;
    bool baked;
    nook_bake_report report;
    size_t triangles;
    char path[PATH_MAX]; // Of the file that holds it.
} baked_map;

typedef struct part_plan {
    int map; // Or NOOK_NO_MAP, for a part that only casts shade. The rest is for those with one.
    size_t first_copy; // The first such part with the same mesh, which may be itself.
    size_t copies;     // In that first one: how many there are.
} part_plan;

typedef struct bake_run {
    const bake_request *request;
    bake_model model;
    part_plan *plans; // For each part.
    baked_map *maps;
    int map_count;
} bake_run;

// All of these report their own errors, and return false.

// Shares the parts out among maps.
bool nook_plan_maps(bake_run *run);

// Bakes each, and writes the pending outputs (output.h).
bool nook_bake_maps(bake_run *run);

static inline bool is_first_copy(const bake_run *run, size_t part) {
    return run->plans[part].copies > 0;
}

// Each adds a result to the model's document.
bool nook_attach_map(bake_run *run, int map, const void *png, size_t size);
bool nook_attach_colors(bake_run *run, float *values); // It overwrites them.

#endif
