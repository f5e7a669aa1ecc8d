// Decides which of a model's parts get a map, and which share one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "command.h"

static bool share_a_map(map_sharing sharing, const model_part *a, const model_part *b) {
    return sharing == NOOK_MAP_BY_TEXTURE  ? a->texture == b->texture
           : sharing == NOOK_MAP_BY_OBJECT ? strcmp(a->object, b->object) == 0
                                           : true;
}

// Copies of a mesh share its material, so they must share its map.
static int find_map(const bake_run *run, size_t part) {
    if (!is_first_copy(run, part)) return run->plans[run->plans[part].first_copy].map;
    const model_part *parts = run->model.parts;
    int map = 0;
    while (map < run->map_count && !share_a_map((map_sharing)run->request->sharing,
                                                &parts[run->maps[map].first_part], &parts[part]))
        map++;
    return map;
}

static bool fail_for_object(const bake_model *model) {
    char names[400] = "";
    for (size_t i = 0, length = 0; i < model->part_count && length < sizeof names; i++)
        if (i == 0 || strcmp(model->parts[i].object, model->parts[i - 1].object) != 0)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s'%s'",
                                       i ? ", " : "", model->parts[i].object);
    return nook_cli_fail(model->path, "no object is named '%s'; there are %s",
                         model->settings.object, names);
}

static bool check_plan(const bake_run *run) {
    const bake_model *model = &run->model;
    size_t chosen = 0, planned = 0;
    for (size_t i = 0; i < model->part_count; i++) {
        chosen += model->parts[i].chosen;
        planned += run->plans[i].map != NOOK_NO_MAP;
    }
    if (!chosen) return fail_for_object(model);
    if (!planned)
        return nook_cli_fail(model->path, "it has no UV set %d; --vertices bakes without UVs",
                             model->settings.uv_set);
    if (planned < chosen)
        nook_cli_fail(model->path,
                      "warning: %zu of %zu meshes have no UV set %d, and only cast shade",
                      chosen - planned, chosen, model->settings.uv_set);
    return true;
}

// `firsts` has each mesh's first copy so far, plus 1.
static bool plan_part(bake_run *run, size_t index, size_t *firsts) {
    const model_part *part = &run->model.parts[index];
    part_plan *plan = &run->plans[index];
    plan->map = NOOK_NO_MAP;
    if (!part->chosen || !(part->has_uvs || run->request->vertices)) return true;
    if (!firsts[part->source]) firsts[part->source] = index + 1;
    plan->first_copy = firsts[part->source] - 1;
    run->plans[plan->first_copy].copies++;

    plan->map = find_map(run, index);
    if (plan->map == NOOK_MAX_MAPS)
        return nook_cli_fail(run->model.path, "it needs over %d maps; see --maps and --object",
                             NOOK_MAX_MAPS);
    baked_map *map = &run->maps[plan->map];
    if (plan->map == run->map_count) {
        run->map_count++;
        map->first_part = index;
        map->name = run->request->sharing == NOOK_MAP_BY_OBJECT ? part->object : part->material;
    }
    map->triangles += part->triangle_count;
    return true;
}

bool nook_plan_maps(bake_run *run) {
    const bake_model *model = &run->model;
    run->plans = calloc(model->part_count, sizeof *run->plans);
    run->maps = calloc(NOOK_MAX_MAPS, sizeof *run->maps);
    size_t *firsts = calloc(model->source_count, sizeof *firsts);
    bool done = run->plans && run->maps && firsts;
    if (!done) nook_cli_check(model->path, NOOK_ERROR_MEMORY);
    for (size_t i = 0; done && i < model->part_count; i++) done = plan_part(run, i, firsts);
    free(firsts);
    return done && check_plan(run);
}
