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
    const int source = nook_document_add(document, GLTF_IMAGES, image);
    if (source < 0) return -1;
    cJSON *texture = cJSON_CreateObject();
    cJSON_AddNumberToObject(texture, "source", source);
    return nook_document_add(document, GLTF_TEXTURES, texture);
}

// What a map does with one of the materials that the document had, or with none.
typedef struct material_claim {
    int other_uses; // By primitives that do not have the map.
    bool settled;
    int material; // The one that has the map.
} material_claim;

// The last claim is for primitives with no material.
static int claim_of(const cJSON *primitive, int material_count) {
    const int material = json_integer(primitive, "material", -1);
    return material >= 0 && material < material_count ? material : material_count;
}

static bool has_map(const bake_run *run, size_t part, int map) {
    return is_first_copy(run, part) && run->plans[part].map == map;
}

static void count_other_uses(const bake_run *run, int map, material_claim *claims, int count) {
    const cJSON *mesh, *primitive;
    cJSON_ArrayForEach(mesh, json_member(run->model.document.json, "meshes")) {
        cJSON_ArrayForEach(primitive, json_member(mesh, "primitives")) {
            claims[claim_of(primitive, count)].other_uses++;
        }
    }
    for (size_t i = 0; i < run->model.part_count; i++)
        if (has_map(run, i, map))
            claims[claim_of(run->model.parts[i].primitive, count)].other_uses--;
}

// Puts the texture in the material, or in a copy if others use that. -1 stands for none.
static bool settle_claim(bake_model *model, int material, int texture, material_claim *claim) {
    gltf_document *document = &model->document;
    const cJSON *own = document_item(document, GLTF_MATERIALS, material);
    if (!own || claim->other_uses)
        material = nook_document_add(document, GLTF_MATERIALS,
                                     own ? cJSON_Duplicate(own, true) : cJSON_CreateObject());
    *claim = (material_claim){.settled = true, .material = material};
    cJSON *occlusion = cJSON_CreateObject();
    cJSON_AddNumberToObject(occlusion, "index", texture);
    cJSON_AddNumberToObject(occlusion, "texCoord", model->settings.uv_set);
    return nook_json_set(document_item(document, GLTF_MATERIALS, material), "occlusionTexture",
                         occlusion);
}

bool nook_attach_map(bake_run *run, int map, const void *png, size_t size) {
    bake_model *model = &run->model;
    const int texture = add_texture(&model->document, png, size);
    const int count = document_count(&model->document, GLTF_MATERIALS);
    material_claim *claims = calloc((size_t)count + 1, sizeof *claims);
    bool done = texture >= 0 && claims;
    if (done) count_other_uses(run, map, claims, count);
    for (size_t i = 0; done && i < model->part_count; i++) {
        if (!has_map(run, i, map)) continue;
        cJSON *primitive = model->parts[i].primitive;
        const int old = claim_of(primitive, count);
        done = (claims[old].settled ||
                settle_claim(model, old < count ? old : -1, texture, &claims[old])) &&
               nook_json_set(primitive, "material", cJSON_CreateNumber(claims[old].material));
    }
    free(claims);
    return nook_cli_check(model->path, done ? NOOK_OK : NOOK_ERROR_MEMORY);
}

// Assimp gives colours that have no alpha an alpha of 0.
static bool has_alpha(const gltf_document *document, const cJSON *attributes) {
    const cJSON *colors =
        document_item(document, GLTF_ACCESSORS, json_integer(attributes, "COLOR_0", -1));
    const char *type = cJSON_GetStringValue(json_member(colors, "type"));
    return type && strcmp(type, "VEC4") == 0;
}

// `sums` is each vertex's shade, over the part's copies.
static bool attach_part_colors(bake_model *model, const model_part *part, const float *sums,
                               float copies) {
    cJSON *attributes = json_member(part->primitive, "attributes");
    const size_t count = nook_document_vertex_count(&model->document, attributes);
    uint16_t(*colors)[4] = calloc(count + 1, sizeof *colors);
    if (!colors) return false;
    const bool keeps_alpha = has_alpha(&model->document, attributes);
    for (size_t j = 0; j < part->vertex_count; j++) {
        const vertex_source *source = &model->sources[part->first_vertex + j];
        for (int k = 0; k < 4 && source->index < count; k++) {
            const float value = k < 3         ? source->color[k] * sums[j] / copies
                                : keeps_alpha ? source->color[k]
                                              : 1;
            colors[source->index][k] = (uint16_t)quantize(fmaxf(value, 0), UINT16_MAX);
        }
    }
    const int accessor = nook_document_add_colors(&model->document, *colors, count);
    free(colors);
    return accessor >= 0 && nook_json_set(attributes, "COLOR_0", cJSON_CreateNumber(accessor));
}

// Copies of a mesh share its colours, which take their mean.
bool nook_attach_colors(bake_run *run, float *values) {
    const model_part *parts = run->model.parts;
    for (size_t i = 0; i < run->model.part_count; i++) {
        if (run->plans[i].map == NOOK_NO_MAP || is_first_copy(run, i)) continue;
        float *sums = values + parts[run->plans[i].first_copy].first_vertex;
        for (size_t j = 0; j < parts[i].vertex_count; j++)
            sums[j] += values[parts[i].first_vertex + j];
    }
    bool done = true;
    for (size_t i = 0; done && i < run->model.part_count; i++)
        if (is_first_copy(run, i))
            done = attach_part_colors(&run->model, &parts[i], values + parts[i].first_vertex,
                                      (float)run->plans[i].copies);
    return nook_cli_check(run->model.path, done ? NOOK_OK : NOOK_ERROR_MEMORY);
}
