#include "document_import.h"

#include <stdio.h>
#include <stdlib.h>

#include "../report.h"
#include "base/text.h"
#include "caps.h"

// Gives each vertex its number as a further colour.
static bool number_vertices(gltf_document *document, cJSON *attributes) {
    const size_t count = nook_document_vertex_count(document, attributes);
    if (count == 0) return true;
    uint16_t(*numbers)[4] = calloc(count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++) {
        numbers[i][0] = (uint16_t)(i % NOOK_NUMBER_BASE);
        numbers[i][1] = (uint16_t)(i / NOOK_NUMBER_BASE);
    }
    const int accessor = numbers ? nook_document_add_colors(document, *numbers, count) : -1;
    free(numbers);
    const char *key = json_member(attributes, "COLOR_0") ? "COLOR_1" : "COLOR_0";
    return accessor >= 0 && nook_json_set(attributes, key, cJSON_CreateNumber(accessor));
}

// Assimp knows a bone only by its name, which two skeletons may share.
static bool number_nodes(gltf_document *document) {
    int index = 0;
    cJSON *node;
    cJSON_ArrayForEach(node, json_member(document->json, "nodes")) {
        const char *own = cJSON_GetStringValue(json_member(node, "name"));
        char name[sizeof(struct aiString){0}.data];
        if (own && *own)
            snprintf(name, sizeof name, "%d:%s", index, own);
        else
            snprintf(name, sizeof name, "%d:nodes[%d]", index, index);
        if (!nook_json_set(node, "name", cJSON_CreateString(name))) return false;
        index++;
    }
    return true;
}

// A skin may leave out its bind matrices, but Assimp then crashes.
static bool complete_skins(gltf_document *document) {
    cJSON *skin;
    cJSON_ArrayForEach(skin, json_member(document->json, "skins")) {
        if (json_integer(skin, "inverseBindMatrices", -1) >= 0) continue;
        const int matrices = nook_document_add_identities(
            document, (size_t)cJSON_GetArraySize(json_member(skin, "joints")));
        if (matrices < 0 ||
            !nook_json_set(skin, "inverseBindMatrices", cJSON_CreateNumber(matrices)))
            return false;
    }
    return true;
}

// Assimp reorders meshes, and from 5.3 on vertices too, so the copy that it reads has them
// numbered. The copy also goes without all that has no bearing on shape.
static bool prepare_copy(gltf_document *copy, bool with_numbers) {
    if (!nook_document_index(copy)) return false;
    nook_document_drop(copy, GLTF_MATERIALS);
    nook_document_drop(copy, GLTF_TEXTURES);
    nook_document_drop(copy, GLTF_IMAGES);
    cJSON_DeleteItemFromObjectCaseSensitive(copy->json, "animations");
    int index = 0;
    cJSON *mesh, *primitive;
    cJSON_ArrayForEach(mesh, json_member(copy->json, "meshes")) {
        char name[16];
        snprintf(name, sizeof name, "%d", index++);
        if (!nook_json_set(mesh, "name", cJSON_CreateString(name))) return false;
        cJSON_ArrayForEach(primitive, json_member(mesh, "primitives")) {
            cJSON_DeleteItemFromObjectCaseSensitive(primitive, "material");
            cJSON_DeleteItemFromObjectCaseSensitive(primitive, "targets");
            cJSON *attributes = json_member(primitive, "attributes");
            if (!nook_document_make_floats(copy, attributes) ||
                (with_numbers && !number_vertices(copy, attributes)))
                return false;
        }
    }
    return number_nodes(copy) && complete_skins(copy);
}

// Assimp crashes on a skin that has none.
static bool skins_have_joints(const bake_model *model) {
    const cJSON *skin;
    cJSON_ArrayForEach(skin, json_member(model->document.json, "skins")) {
        const cJSON *joints = json_member(skin, "joints");
        if (!cJSON_IsArray(joints) || !cJSON_IsNumber(joints->child))
            return nook_cli_fail(model->path, "a skin has no joints");
    }
    return true;
}

const struct aiScene *nook_import_document(const bake_model *model) {
    const gltf_document *document = &model->document;
    if (!skins_have_joints(model) || !nook_document_fits(model->path, document)) return NULL;
    gltf_document copy = {.json = cJSON_Duplicate(document->json, true)};
    byte_list glb = {0};
    const bool packed =
        copy.json && nook_bytes_append(&copy.bytes, document->bytes.items, document->bytes.count) &&
        prepare_copy(&copy, model->settings.sources) && nook_document_pack(&copy, &glb);
    nook_document_release(&copy);
    const struct aiScene *scene = NULL;
    if (nook_cli_check(model->path, packed ? NOOK_OK : NOOK_ERROR_MEMORY))
        scene = nook_import(model->path, &glb, "glb");
    nook_bytes_release(&glb);
    return scene;
}

// Assimp names the primitives of a mesh that has several NAME-0, NAME-1 and so on.
void nook_trace_part(const gltf_document *document, const char *mesh_name, model_part *part) {
    char *rest;
    const cJSON *mesh = document_item(document, GLTF_MESHES, (int)strtol(mesh_name, &rest, 10));
    part->primitive =
        cJSON_GetArrayItem(json_member(mesh, "primitives"), (int)-strtol(rest, NULL, 10));
    const cJSON *material =
        document_item(document, GLTF_MATERIALS, json_integer(part->primitive, "material", -1));
    const char *name = cJSON_GetStringValue(json_member(material, "name"));
    copy_printable(part->material, sizeof part->material, name ? name : part->object);
    const cJSON *color =
        json_member(json_member(material, "pbrMetallicRoughness"), "baseColorTexture");
    const int texture = json_integer(color, "index", -1);
    part->texture = json_integer(document_item(document, GLTF_TEXTURES, texture), "source",
                                 texture < 0 ? -1 : -2 - texture);
}
