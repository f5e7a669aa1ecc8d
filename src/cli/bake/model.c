// Loads a model through Assimp, and ties its parts back to the glTF document that they came from.
#include "model.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../report.h"
#include "base/text.h"
#include "flatten.h"
#include "obj_text.h"

static bool ends_with(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, extension);
}

bool nook_is_model_path(const char *path) {
    return ends_with(path, ".obj") || ends_with(path, ".gltf") || ends_with(path, ".glb");
}

static void name_obj_parts(const struct aiScene *scene, bake_model *model) {
    for (size_t i = 0; i < model->part_count; i++) {
        model_part *part = &model->parts[i];
        struct aiString name, texture, other;
        nook_import_material(scene->mMaterials[scene->mMeshes[part->source]->mMaterialIndex], &name,
                             &texture);
        copy_printable(part->material, sizeof part->material, name.data);
        for (part->texture = 0;; part->texture++) {
            nook_import_material(scene->mMaterials[part->texture], &name, &other);
            if (strcmp(other.data, texture.data) == 0) break;
        }
    }
}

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
    static const char *const unused[] = {"materials", "textures", "images", "animations", NULL};
    for (const char *const *key = unused; *key; key++)
        cJSON_DeleteItemFromObjectCaseSensitive(copy->json, *key);
    int index = 0;
    cJSON *mesh, *primitive;
    cJSON_ArrayForEach(mesh, json_member(copy->json, "meshes")) {
        char name[16];
        snprintf(name, sizeof name, "%d", index++);
        if (!nook_json_set(mesh, "name", cJSON_CreateString(name))) return false;
        cJSON_ArrayForEach(primitive, json_member(mesh, "primitives")) {
            cJSON_DeleteItemFromObjectCaseSensitive(primitive, "material");
            if (with_numbers && !number_vertices(copy, json_member(primitive, "attributes")))
                return false;
        }
    }
    return complete_skins(copy);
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

static const struct aiScene *import_document(const bake_model *model) {
    const gltf_document *document = &model->document;
    if (!skins_have_joints(model) || !nook_document_check_limits(model->path, document))
        return NULL;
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
static void name_gltf_part(const gltf_document *document, const char *mesh_name, model_part *part) {
    char *rest;
    const cJSON *mesh = document_item(document, "meshes", (int)strtol(mesh_name, &rest, 10));
    part->primitive =
        cJSON_GetArrayItem(json_member(mesh, "primitives"), (int)-strtol(rest, NULL, 10));
    const cJSON *material =
        document_item(document, "materials", json_integer(part->primitive, "material", -1));
    const char *name = cJSON_GetStringValue(json_member(material, "name"));
    copy_printable(part->material, sizeof part->material, name ? name : part->object);
    const cJSON *color =
        json_member(json_member(material, "pbrMetallicRoughness"), "baseColorTexture");
    const int texture = json_integer(color, "index", -1);
    part->texture = json_integer(document_item(document, "textures", texture), "source",
                                 texture < 0 ? -1 : -2 - texture);
}

// Each layer of surface is drawn into every depth map, so a few bytes of stacked triangles would
// take minutes.
static bool check_layers(const bake_model *model, double limit) {
    point3 min = point_load(model->vertices[model->indices[0]].position), max = min;
    double area = 0;
    for (size_t i = 0; i < model->triangle_count; i++) {
        point3 at[3];
        for (size_t k = 0; k < 3; k++) {
            at[k] = point_load(model->vertices[model->indices[3 * i + k]].position);
            min = point_min(min, at[k]);
            max = point_max(max, at[k]);
        }
        area += point_length(point_cross(point_sub(at[1], at[0]), point_sub(at[2], at[0]))) / 2;
    }
    const point3 size = point_sub(max, min);
    const double layers = area / (2 * point_dot(size, (point3){size.y, size.z, size.x}));
    if (isnan(layers) || layers <= limit) return true; // The baker names what is not finite.
    return nook_cli_fail(model->path,
                         "its surface is %.0f times its bounding box's, past the limit of %.0f "
                         "for a file of its size",
                         layers, limit);
}

static bool flatten(const struct aiScene *scene, size_t file_size, bake_model *model) {
    const double size = (double)file_size;
    model->most_triangles = (size_t)clamped(size * size / 64, 1 << 18, NOOK_BAKE_MAX_TRIANGLES);
    const nook_status status = nook_model_flatten(scene, model);
    if (status == NOOK_ERROR_LIMIT)
        return nook_cli_fail(model->path,
                             "it is past the limit of %zu triangles for a file of its size",
                             model->most_triangles);
    if (!nook_cli_check(model->path, status)) return false;
    if (!model->part_count) return nook_cli_fail(model->path, "it has no triangles");
    return check_layers(model, 16 + size / 256);
}

static bool load_obj(bake_model *model) {
    byte_list text = {0};
    const struct aiScene *scene =
        nook_read_obj_text(model->path, &text) ? nook_import(model->path, &text, "obj") : NULL;
    const size_t size = text.count;
    nook_bytes_release(&text);
    bool done = false;
    if (scene && model->settings.document) {
        done = nook_import_to_document(model->path, scene, &model->document);
    } else if (scene && flatten(scene, size, model)) {
        name_obj_parts(scene, model);
        done = true;
    }
    nook_import_release(scene);
    return done;
}

static bool load_gltf(bake_model *model) {
    byte_list file = {0};
    const bool done =
        nook_bytes_append_file(&file, model->path)
            ? nook_document_parse(model->path, file.items, file.count, &model->document)
            : nook_cli_fail(model->path, "%s", strerror(errno));
    nook_bytes_release(&file);
    return done;
}

bool nook_model_load(const char *path, model_settings settings, bake_model *model) {
    *model = (bake_model){.path = path, .settings = settings};
    if (!nook_is_model_path(path))
        return nook_cli_fail(path, "a model must be .obj, .gltf or .glb");
    if (!(ends_with(path, ".obj") ? load_obj(model) : load_gltf(model))) return false;
    if (!model->document.json) return true;

    const struct aiScene *scene = import_document(model);
    const bool done = scene && flatten(scene, model->document.file_size, model);
    for (model_part *part = model->parts; done && part < model->parts + model->part_count; part++)
        name_gltf_part(&model->document, scene->mMeshes[part->source]->mName.data, part);
    nook_import_release(scene);
    return done;
}

void nook_model_release(bake_model *model) {
    nook_document_release(&model->document);
    free(model->parts);
    free(model->vertices);
    free(model->sources);
    free(model->indices);
}

nook_bake_mesh nook_model_mesh(const bake_model *model, const uint32_t *indices, size_t triangles) {
    return (nook_bake_mesh){.positions = model->vertices->position,
                            .normals = model->vertices->normal,
                            .uvs = model->vertices->uv,
                            .position_stride = sizeof(model_vertex),
                            .normal_stride = sizeof(model_vertex),
                            .uv_stride = sizeof(model_vertex),
                            .vertex_count = model->vertex_count,
                            .indices = indices,
                            .triangle_count = triangles};
}
