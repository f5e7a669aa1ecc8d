#include "model.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../output.h"
#include "../report.h"

static bool ends_with(const char *path, const char *extension) {
    return !strcasecmp(nook_path_extension(path), extension);
}

bool nook_is_model_path(const char *path) {
    return ends_with(path, ".obj") || ends_with(path, ".fbx") || ends_with(path, ".gltf") ||
           ends_with(path, ".glb");
}

bool nook_model_load(const char *path, const char *object, bake_model *model) {
    *model = (bake_model){.document.path = path};
    if (!nook_is_model_path(path))
        return nook_cli_fail(path, "a model must be .obj, .fbx, .gltf or .glb");
    gltf_document *document = &model->document;
    byte_list file = {0};
    bool done = nook_bytes_append_file(&file, path) || nook_cli_fail(path, "%s", strerror(errno));
    if (ends_with(path, ".obj"))
        done =
            done && nook_tidy_obj_text(path, &file) && nook_document_import(document, &file, "obj");
    else if (ends_with(path, ".fbx"))
        done = done && nook_document_import(document, &file, "fbx");
    else
        done = done && nook_document_parse(document, file.items, file.count) &&
               nook_document_decode_draco(document);
    nook_free_list(&file);
    return done && nook_model_flatten(model, object);
}

void nook_model_release(bake_model *model) {
    nook_document_release(&model->document);
    free(model->parts);
    free(model->vertices);
    free(model->indices);
}
