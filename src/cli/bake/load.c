#include "load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../report.h"
#include "base/text.h"
#include "document_import.h"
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

static bool flatten(const struct aiScene *scene, bake_model *model) {
    if (!nook_cli_check(model->path, nook_model_flatten(scene, model))) return false;
    return model->part_count || nook_cli_fail(model->path, "it has no triangles");
}

static bool load_obj(bake_model *model) {
    byte_list text = {0};
    const struct aiScene *scene =
        nook_read_obj_text(model->path, &text) ? nook_import(model->path, &text, "obj") : NULL;
    nook_bytes_release(&text);
    bool done = false;
    if (scene && model->settings.document) {
        done = nook_import_to_document(model->path, scene, &model->document);
    } else if (scene && flatten(scene, model)) {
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

    const struct aiScene *scene = nook_import_document(model);
    const bool done = scene && flatten(scene, model);
    for (model_part *part = model->parts; done && part < model->parts + model->part_count; part++)
        nook_trace_part(&model->document, scene->mMeshes[part->source]->mName.data, part);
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
