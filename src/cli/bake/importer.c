#include "importer.h"

#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <dlfcn.h>
#include <string.h>

#include "../report.h"

static void *library;

// A function of the library, with the type that its header gives it.
#define ASSIMP(name) (__extension__(__typeof__(&(name))) dlsym(library, #name))

static bool open_library(const char *path) {
    if (!library) library = dlopen(NOOK_ASSIMP_LIBRARY, RTLD_LAZY);
    return library ||
           nook_cli_fail(path, "reading it needs Assimp (Debian's libassimp-dev): %s", dlerror());
}

// The glTF reader leaves out triangles with a bad index, and says so only in its log.
static void watch_log(const char *message, char *dropped) {
    if (strstr(message, "out-of-range ind")) *dropped = true;
}

const struct aiScene *nook_import(const char *path, const byte_list *file, const char *format) {
    if (!open_library(path)) return NULL;
    char dropped = false;
    const struct aiLogStream log = {watch_log, &dropped};
    ASSIMP(aiAttachLogStream)(&log);
    const struct aiScene *scene = ASSIMP(aiImportFileFromMemory)(file->items, (unsigned)file->count,
                                                                 aiProcess_Triangulate, format);
    ASSIMP(aiDetachLogStream)(&log);
    if (scene && !dropped) return scene;
    nook_cli_fail(path, "%s",
                  dropped ? nook_status_string(NOOK_ERROR_INDEX_RANGE)
                          : ASSIMP(aiGetErrorString)());
    nook_import_release(scene);
    return NULL;
}

bool nook_import_to_document(const char *path, const struct aiScene *scene,
                             gltf_document *document) {
    // A file that is read from memory gives its root a made-up name.
    scene->mRootNode->mName = (struct aiString){sizeof "model" - 1, "model"};
    const struct aiExportDataBlob *blob = ASSIMP(aiExportSceneToBlob)(scene, "glb2", 0);
    if (!blob) return nook_cli_fail(path, "Assimp could not turn it into glTF");
    const bool done = nook_document_parse(path, blob->data, blob->size, document);
    ASSIMP(aiReleaseExportBlob)(blob);
    return done;
}

void nook_import_release(const struct aiScene *scene) {
    if (scene) ASSIMP(aiReleaseImport)(scene);
}

void nook_import_material(const struct aiMaterial *material, struct aiString *name,
                          struct aiString *texture) {
    name->data[0] = texture->data[0] = '\0';
    ASSIMP(aiGetMaterialString)(material, AI_MATKEY_NAME, name);
    ASSIMP(aiGetMaterialString)(material, AI_MATKEY_TEXTURE_DIFFUSE(0), texture);
}
