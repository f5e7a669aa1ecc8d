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
static int find_map(const bake_run *run, size_t index) {
    const model_part *parts = run->model.parts;
    const map_sharing sharing = (map_sharing)run->request->sharing;
    for (size_t i = 0; sharing == NOOK_MAP_BY_OBJECT && i < index; i++)
        if (run->map_of_part[i] != NOOK_NO_MAP && parts[i].source == parts[index].source)
            return run->map_of_part[i];
    for (size_t i = 0; i < index; i++)
        if (run->map_of_part[i] != NOOK_NO_MAP && share_a_map(sharing, &parts[i], &parts[index]))
            return run->map_of_part[i];
    return run->map_count;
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
        planned += run->map_of_part[i] != NOOK_NO_MAP;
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

bool nook_plan_maps(bake_run *run) {
    const bake_model *model = &run->model;
    run->map_of_part = calloc(model->part_count, sizeof *run->map_of_part);
    run->maps = calloc(NOOK_MAX_MAPS, sizeof *run->maps);
    if (!run->map_of_part || !run->maps) return nook_cli_check(model->path, NOOK_ERROR_MEMORY);
    for (size_t i = 0; i < model->part_count; i++) {
        const model_part *part = &model->parts[i];
        run->map_of_part[i] = NOOK_NO_MAP;
        if (!part->chosen || !(part->has_uvs || model->settings.sources)) continue;
        const int map = run->map_of_part[i] = find_map(run, i);
        if (map == NOOK_MAX_MAPS)
            return nook_cli_fail(model->path, "it needs over %d maps; see --maps and --object",
                                 map);
        if (map == run->map_count)
            run->maps[run->map_count++].name =
                run->request->sharing == NOOK_MAP_BY_OBJECT ? part->object : part->material;
        run->maps[map].triangles += part->triangle_count;
    }
    return check_plan(run);
}
