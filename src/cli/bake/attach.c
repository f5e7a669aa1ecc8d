// Puts baked shade into a model's glTF document.
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "base/color.h"
#include "command.h"

// With no sampler, a texture repeats and is filtered, as a map expects.
static int add_texture(gltf_document *document, const void *png, size_t size) {
    const int view = nook_document_add_view(document, png, size);
    if (view < 0) return -1;
    cJSON *image = cJSON_CreateObject();
    cJSON_AddStringToObject(image, "name", "occlusion");
    cJSON_AddStringToObject(image, "mimeType", "image/png");
    cJSON_AddNumberToObject(image, "bufferView", view);
    const int source = nook_document_add(document, "images", image);
    if (source < 0) return -1;
    cJSON *texture = cJSON_CreateObject();
    cJSON_AddNumberToObject(texture, "source", source);
    return nook_document_add(document, "textures", texture);
}

// Gives material `to` to each of the map's primitives that has `material`.
static void reassign(bake_run *run, int map, int material, int to) {
    for (size_t i = 0; i < run->model.part_count; i++) {
        cJSON *primitive = run->model.parts[i].primitive;
        if (run->map_of_part[i] == map && json_integer(primitive, "material", -1) == material)
            nook_json_set(primitive, "material", cJSON_CreateNumber(to));
    }
}

static bool is_used(const gltf_document *document, int material) {
    const cJSON *mesh, *primitive;
    cJSON_ArrayForEach(mesh, json_member(document->json, "meshes")) {
        cJSON_ArrayForEach(primitive, json_member(mesh, "primitives")) {
            if (json_integer(primitive, "material", -1) == material) return true;
        }
    }
    return false;
}

// Gives a map's primitives a material that no others have: their own if none else uses it, or a
// copy. Returns it, or NULL.
static cJSON *claim_material(bake_run *run, int map, int material) {
    gltf_document *document = &run->model.document;
    cJSON *own = document_item(document, "materials", material);
    const int copy = cJSON_GetArraySize(json_member(document->json, "materials"));
    reassign(run, map, material, copy);
    if (own && !is_used(document, material)) {
        reassign(run, map, copy, material);
        return own;
    }
    cJSON *added = own ? cJSON_Duplicate(own, true) : cJSON_CreateObject();
    return nook_document_add(document, "materials", added) < 0 ? NULL : added;
}

static bool set_occlusion(bake_run *run, int map, const cJSON *primitive, int texture) {
    const int material = json_integer(primitive, "material", -1);
    const cJSON *old =
        json_member(document_item(&run->model.document, "materials", material), "occlusionTexture");
    if (json_integer(old, "index", -1) == texture) return true;
    cJSON *occlusion = cJSON_CreateObject();
    cJSON_AddNumberToObject(occlusion, "index", texture);
    cJSON_AddNumberToObject(occlusion, "texCoord", run->model.settings.uv_set);
    return nook_json_set(claim_material(run, map, material), "occlusionTexture", occlusion);
}

bool nook_attach_map(bake_run *run, int map, const void *png, size_t size) {
    const int texture = add_texture(&run->model.document, png, size);
    bool done = texture >= 0;
    for (size_t i = 0; done && i < run->model.part_count; i++)
        if (run->map_of_part[i] == map)
            done = set_occlusion(run, map, run->model.parts[i].primitive, texture);
    return nook_cli_check(run->model.path, done ? NOOK_OK : NOOK_ERROR_MEMORY);
}

static bool is_copy(const bake_run *run, size_t part, size_t of) {
    return run->map_of_part[part] != NOOK_NO_MAP &&
           run->model.parts[part].source == run->model.parts[of].source;
}

// Assimp gives colours that have no alpha an alpha of 0.
static bool has_alpha(const gltf_document *document, const cJSON *attributes) {
    const cJSON *colors =
        document_item(document, "accessors", json_integer(attributes, "COLOR_0", -1));
    const char *type = cJSON_GetStringValue(json_member(colors, "type"));
    return type && strcmp(type, "VEC4") == 0;
}

// Copies of a mesh share its colours, which take their mean.
static bool attach_part_colors(bake_run *run, size_t first, const float *values) {
    bake_model *model = &run->model;
    const model_part *part = &model->parts[first];
    cJSON *attributes = json_member(part->primitive, "attributes");
    const size_t count = nook_document_vertex_count(&model->document, attributes);
    uint16_t(*colors)[4] = calloc(count + 1, sizeof *colors);
    float *sums = calloc(part->vertex_count, sizeof *sums), copies = 0;
    for (size_t i = first; sums && i < model->part_count; i++) {
        if (!is_copy(run, i, first)) continue;
        for (size_t j = 0; j < part->vertex_count; j++)
            sums[j] += values[model->parts[i].first_vertex + j];
        copies++;
    }
    const bool keeps_alpha = has_alpha(&model->document, attributes);
    for (size_t j = 0; colors && sums && j < part->vertex_count; j++) {
        const vertex_source *source = &model->sources[part->first_vertex + j];
        for (int k = 0; k < 4 && source->index < count; k++) {
            const float value = k < 3         ? source->color[k] * sums[j] / copies
                                : keeps_alpha ? source->color[k]
                                              : 1;
            colors[source->index][k] = (uint16_t)quantize(fmaxf(value, 0), UINT16_MAX);
        }
    }
    const int accessor =
        colors && sums ? nook_document_add_colors(&model->document, *colors, count) : -1;
    free(colors);
    free(sums);
    return accessor >= 0 && nook_json_set(attributes, "COLOR_0", cJSON_CreateNumber(accessor));
}

bool nook_attach_colors(bake_run *run, const float *values) {
    bool done = true;
    for (size_t i = 0; done && i < run->model.part_count; i++) {
        size_t first = 0;
        while (first <= i && !is_copy(run, first, i)) first++;
        if (first == i) done = attach_part_colors(run, i, values);
    }
    return nook_cli_check(run->model.path, done ? NOOK_OK : NOOK_ERROR_MEMORY);
}
