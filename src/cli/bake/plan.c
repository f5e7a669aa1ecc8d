// Decides which of a model's triangles share a map, and whether their own UVs will do for it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "base/text.h"
#include "command.h"

// A .glb gets new UVs rather than over MAX_PIECES maps in place of one.
enum { MAX_MAPS = 1024, MAX_PIECES = 16 };
#define NO_KEY INT64_MAX // Of triangles that only cast shade.

// The ways to divide triangles whose UVs overlap, in the order in which they are tried.
typedef enum division { BY_MESH, BY_PRIMITIVE, BY_TILE, DIVISION_COUNT } division;

typedef struct ranked_triangle {
    int64_t key;
    uint32_t number, part;
    int map; // Or -1.
} ranked_triangle;

typedef struct planning {
    bake_run *run;
    ranked_triangle *order;
    int atlas; // The map that takes new UVs, or -1.
} planning;

static int compare_ranks(const void *left, const void *right) {
    const ranked_triangle *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->number < b->number ? -1 : 1;
}

// Sorts a range by its keys, and returns how many differ.
static size_t arrange(const planning *plan, triangle_range range) {
    ranked_triangle *order = plan->order + range.first;
    qsort(order, range.count, sizeof *order, compare_ranks);
    size_t keys = 0;
    for (size_t i = 0; i < range.count; i++) {
        memcpy(plan->run->indices + 3 * (range.first + i),
               plan->run->model.indices + (size_t)3 * order[i].number, sizeof(uint32_t[3]));
        plan->run->parts[range.first + i] = order[i].part;
        keys += i == 0 || order[i].key != order[i - 1].key;
    }
    return keys;
}

static triangle_range same_key(const planning *plan, size_t first, size_t end) {
    size_t count = 0;
    while (first + count < end && plan->order[first + count].key == plan->order[first].key) count++;
    return (triangle_range){first, count};
}

void nook_prepare_job(const bake_run *run, triangle_range range, bake_job *job) {
    const bake_model *model = &run->model;
    const size_t end = range.first + range.count, stride = sizeof(model_vertex);
    const triangle_range ranges[3] = {range, {0, range.first}, {end, model->triangle_count - end}};
    for (int i = 0; i < 3; i++)
        job->meshes[i] = (nook_bake_mesh){.positions = model->vertices->position,
                                          .normals = model->vertices->normal,
                                          .uvs = model->vertices->uv,
                                          .alpha_uvs = model->vertices->color_uv,
                                          .position_stride = stride,
                                          .normal_stride = stride,
                                          .uv_stride = stride,
                                          .alpha_uv_stride = stride,
                                          .vertex_count = model->vertex_count,
                                          .indices = run->indices + 3 * ranges[i].first,
                                          .triangle_count = ranges[i].count,
                                          .materials = run->materials,
                                          .material_count = model->part_count,
                                          .triangle_materials = run->parts + ranges[i].first};
    job->options = run->request->options;
    job->options.occluders = job->meshes + 1;
    job->options.occluder_count = 2;
    job->options.ground_height -=
        (float)point_dot(model->origin, point_unit(point_load(job->options.up), (point3){0, 1, 0}));
}

bool nook_check_job(const bake_run *run, const bake_job *job, nook_status status,
                    const nook_bake_report *report) {
    if (status != NOOK_ERROR_NOT_FINITE)
        return nook_device_check(run->request->device.gpu, run->path, status);
    const uint32_t part = job->meshes[report->bad_mesh].triangle_materials[report->bad_triangle];
    return nook_cli_fail(run->path, "object '%s': %s", run->model.parts[part].object,
                         nook_status_string(status));
}

uv_source nook_map_uvs(const bake_run *run, const baked_map *map, const model_part *part) {
    const part_look look = nook_part_look(&run->model.document, part);
    const uv_source sources[] = {look.occlusion.uvs, look.colors.uvs, look.normals.uvs};
    for (int i = 0; i < 3 && map->transformed; i++)
        if (sources[i].set == map->uv_set && sources[i].transform) return sources[i];
    return (uv_source){map->uv_set, NULL};
}

bool nook_read_map_uvs(bake_run *run, const baked_map *map) {
    FOR_EACH_PART(piece, run, map->range) {
        const model_part *part = part_at(run, piece.first);
        if (!nook_part_read_uvs(&run->model, part, nook_map_uvs(run, map, part), false))
            return false;
    }
    return true;
}

static bool judge(bake_run *run, const baked_map *map, nook_uv_fit *fit) {
    bool has_transform = false;
    *fit = NOOK_UVS_MISSING;
    FOR_EACH_PART(piece, run, map->range) {
        const model_part *part = part_at(run, piece.first);
        if (!nook_primitive_attribute(part->primitive, "TEXCOORD", map->uv_set)) return true;
        has_transform = has_transform || nook_map_uvs(run, map, part).transform;
    }
    if (map->transformed && !has_transform) return true;
    bake_job job;
    nook_bake_report report;
    nook_prepare_job(run, map->range, &job);
    return nook_read_map_uvs(run, map) &&
           nook_check_job(run, &job, nook_bake_check_uvs(job.meshes, &job.options, fit, &report),
                          &report);
}

// Tries each UV set that is allowed, under its textures' transform and then bare. Leaves in `map`
// the first that fits; or else the first that only overlaps, or that is there at all.
static bool choose_uvs(bake_run *run, baked_map *map, nook_uv_fit *best) {
    const bake_request *request = run->request;
    const int last = request->to_glb && !request->uv_given ? NOOK_MAX_UV_SET : request->uv_set;
    baked_map trial = *map;
    *best = NOOK_UVS_MISSING;
    for (int i = 2 * request->uv_set; i < 2 * last + 2 && *best != NOOK_UVS_FIT; i++) {
        trial.uv_set = i / 2;
        trial.transformed = i % 2 == 0;
        nook_uv_fit fit;
        if (!judge(run, &trial, &fit)) return false;
        if (fit != NOOK_UVS_FIT && fit <= *best) continue;
        *best = fit;
        *map = trial;
    }
    return true;
}

// The number of the UDIM tile that holds the whole of a triangle, or NO_KEY.
static int64_t tile_of(const bake_run *run, size_t triangle) {
    double tile[2];
    for (size_t axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 3 * triangle; i < 3 * triangle + 3; i++) {
            const double uv = run->model.vertices[run->indices[i]].uv[axis],
                         at = axis ? 1 - uv : uv;
            low = lesser(low, at), high = greater(high, at);
        }
        tile[axis] = floor((low + high) / 2);
        if (!(low > tile[axis] - 1e-3 && high < tile[axis] + 1 + 1e-3 && tile[axis] >= 0 &&
              tile[axis] < (axis ? 100 : 10)))
            return NO_KEY;
    }
    return (int64_t)(1001 + tile[0] + 10 * tile[1]);
}

// Returns the number of pieces, or 0 if they are not UDIM tiles.
static size_t divide(const planning *plan, triangle_range range, division way) {
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const model_part *part = part_at(plan->run, i);
        plan->order[i].key = way == BY_MESH        ? part->mesh
                             : way == BY_PRIMITIVE ? (int64_t)part->first_copy
                                                   : tile_of(plan->run, i);
        if (plan->order[i].key == NO_KEY) return 0;
    }
    return arrange(plan, range);
}

// A map that unwraps joins the atlas, if there is one.
static bool add_map(planning *plan, const baked_map *map) {
    nook_list *maps = &plan->run->maps;
    const int number = map->unwraps && plan->atlas >= 0 ? plan->atlas : (int)maps->count;
    if (number == MAX_MAPS)
        return nook_cli_fail(plan->run->path, "it needs over %d maps; see --maps and --object",
                             MAX_MAPS);
    if ((size_t)number == maps->count) *(baked_map *)nook_grow(maps, 1, sizeof *map) = *map;
    if (map->unwraps) plan->atlas = number;
    for (size_t i = 0; i < map->range.count; i++) plan->order[map->range.first + i].map = number;
    return true;
}

static bool settle_unfit(planning *plan, baked_map *map, nook_uv_fit fit) {
    const bake_run *run = plan->run;
    const char *object = part_at(run, map->range.first)->object,
               *fault = fit == NOOK_UVS_SHARED ? "overlap where the shade differs"
                                               : "give surfaces next to no texels";
    if (run->request->uv_given)
        nook_cli_fail(run->path, "warning: the UVs of '%s' %s; a .glb without --uv gets new ones",
                      object, fault);
    else if (!run->request->to_glb)
        return nook_cli_fail(run->path,
                             "the UVs of '%s' %s, and a PNG cannot carry new ones; use -o OUT.glb, "
                             "or --uv N to bake on a set as it is",
                             object, fault);
    else
        map->unwraps = true;
    return add_map(plan, map);
}

static const char *material_name(const model_part *part) {
    return json_text(part->material, "name", part->object);
}

static bool settle(planning *plan, baked_map map, division way) {
    bake_run *run = plan->run;
    const bake_request *request = run->request;
    nook_uv_fit fit;
    if (!choose_uvs(run, &map, &fit)) return false;
    if (fit == NOOK_UVS_FIT) return add_map(plan, &map);
    const bool may_divide =
        fit == NOOK_UVS_SHARED && !request->uv_given && request->sharing != NOOK_MAP_FOR_ALL;
    if (may_divide && !nook_read_map_uvs(run, &map)) return false;
    size_t pieces = 0;
    while (may_divide && way < DIVISION_COUNT && (pieces = divide(plan, map.range, way)) < 2) way++;
    if (pieces < 2 || (request->to_glb && pieces > MAX_PIECES))
        return settle_unfit(plan, &map, fit);

    const size_t end = map.range.first + map.range.count;
    for (triangle_range range = same_key(plan, map.range.first, end); range.count;
         range = same_key(plan, range.first + range.count, end)) {
        const model_part *part = part_at(run, range.first);
        baked_map piece = {.range = range};
        copy_printable(piece.name, NOOK_MODEL_NAME_SIZE,
                       way == BY_MESH        ? part->object
                       : way == BY_PRIMITIVE ? material_name(part)
                                             : map.name);
        if (way == BY_TILE)
            snprintf(strchr(piece.name, '\0'), 16, ".%d", (int)plan->order[range.first].key);
        if (!settle(plan, piece, way + 1)) return false;
    }
    return true;
}

// Parts start out together if they have one occlusion or colour image, or none; or as --maps says.
static int64_t first_key(const bake_run *run, const model_part *part, int64_t object) {
    const bake_request *request = run->request;
    const bool has_uvs = nook_primitive_attribute(part->primitive, "TEXCOORD", request->uv_set);
    if (!part->chosen || (!has_uvs && (request->uv_given || !request->to_glb))) return NO_KEY;
    if (request->sharing != NOOK_MAP_BY_TEXTURE)
        return request->sharing == NOOK_MAP_BY_OBJECT ? object : 0;
    const part_look look = nook_part_look(&run->model.document, part);
    return !has_uvs ? -2 : look.occlusion.image >= 0 ? look.occlusion.image : look.colors.image;
}

static bool fail_for_object(const bake_run *run) {
    const model_part *parts = run->model.parts;
    char names[400] = "";
    for (size_t i = 0, length = 0; i < run->model.part_count && length < sizeof names; i++)
        if (i == 0 || strcmp(parts[i].object, parts[i - 1].object) != 0)
            length += (size_t)snprintf(names + length, sizeof names - length, "%s'%s'",
                                       i ? ", " : "", parts[i].object);
    return nook_cli_fail(run->path, "no object is named '%s'; there are %s", run->request->object,
                         names);
}

static bool rank_triangles(const planning *plan) {
    const bake_run *run = plan->run;
    const bake_model *model = &run->model;
    size_t chosen = 0, planned = 0;
    for (uint32_t i = 0, object = 0; i < model->part_count; i++) {
        const model_part *part = &model->parts[i];
        object += i > 0 && part->node != part[-1].node;
        const int64_t key = first_key(run, part, object);
        for (size_t t = part->first_triangle; t < part->first_triangle + part->triangle_count; t++)
            plan->order[t] = (ranked_triangle){key, (uint32_t)t, i, -1};
        chosen += part->chosen;
        planned += key != NO_KEY;
    }
    const char *advice =
        run->request->uv_given ? "-o OUT.glb without --uv makes UVs" : "-o OUT.glb makes UVs";
    if (!chosen) return fail_for_object(run);
    if (!planned)
        return nook_cli_fail(run->path, "it has no UV set %d; %s", run->request->uv_set, advice);
    if (planned < chosen)
        nook_cli_fail(run->path,
                      "warning: %zu of %zu meshes have no UV set %d, and only cast shade; %s",
                      chosen - planned, chosen, run->request->uv_set, advice);
    return true;
}

bool nook_plan_maps(bake_run *run) {
    const bake_request *request = run->request;
    const size_t count = run->model.triangle_count;
    planning plan = {run, nook_new(count, sizeof(ranked_triangle)), -1};
    run->indices = nook_new(count, sizeof(uint32_t[3]));
    run->parts = nook_new(count, sizeof(uint32_t));
    bool done = rank_triangles(&plan) && arrange(&plan, (triangle_range){0, count});
    for (triangle_range range = same_key(&plan, 0, count);
         done && range.count && plan.order[range.first].key != NO_KEY;
         range = same_key(&plan, range.first + range.count, count)) {
        const model_part *part = part_at(run, range.first);
        const bool by_object = request->sharing == NOOK_MAP_BY_OBJECT;
        baked_map map = {.range = range};
        copy_printable(map.name, NOOK_MODEL_NAME_SIZE,
                       by_object ? part->object : material_name(part));
        if (by_object) plan.atlas = -1;
        done = request->vertices ? add_map(&plan, &map) : settle(&plan, map, BY_MESH);
    }

    for (size_t i = 0; i < count; i++)
        plan.order[i].key = plan.order[i].map < 0 ? NO_KEY : plan.order[i].map;
    arrange(&plan, (triangle_range){0, count});
    baked_map *maps = run->maps.items;
    for (size_t i = 0, first = 0; done && i < run->maps.count; first += maps[i++].range.count)
        maps[i].range = same_key(&plan, first, count);
    free(plan.order);
    return done;
}
