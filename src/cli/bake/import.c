// Has Assimp turn what Nook cannot read into plain glTF: OBJ, FBX, and Draco's compression.
#include <assimp/cexport.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "import_materials.h"
#include "model.h"

#define DRACO "KHR_draco_mesh_compression"

static void *assimp;

static const struct aiScene *import(const char *path, const byte_list *file, const char *format,
                                    unsigned steps) {
    if (!assimp && !(assimp = nook_open_library(path, NOOK_ASSIMP_LIBRARY, "libassimp-dev")))
        return NULL;
    const struct aiScene *scene =
        NOOK_IN(assimp, aiImportFileFromMemory)(file->items, (unsigned)file->count, steps, format);
    if (!scene) nook_cli_fail(path, "%s", NOOK_IN(assimp, aiGetErrorString)());
    return scene;
}

bool nook_document_import(gltf_document *document, const byte_list *file, const char *format) {
    // glTF is in metres, and has four joints a vertex.
    const struct aiScene *scene =
        import(document->path, file, format,
               aiProcess_Triangulate | aiProcess_GlobalScale | aiProcess_LimitBoneWeights);
    if (!scene) return false;
    // An OBJ file that is read from memory gives its root a made-up name.
    if (!strcmp(format, "obj"))
        scene->mRootNode->mName = (struct aiString){sizeof "model" - 1, "model"};
    // Some tools write a third coordinate, which glTF forbids.
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        for (int set = 0; set < AI_MAX_NUMBER_OF_TEXTURECOORDS; set++)
            if (scene->mMeshes[i]->mTextureCoords[set])
                scene->mMeshes[i]->mNumUVComponents[set] = 2;
    const struct aiExportDataBlob *blob =
        scene->mNumMeshes ? NOOK_IN(assimp, aiExportSceneToBlob)(scene, "glb2", 0) : NULL;
    const bool done = blob ? nook_document_parse(document, blob->data, blob->size)
                           : nook_cli_fail(document->path,
                                           scene->mNumMeshes ? "Assimp could not turn it into glTF"
                                                             : "it has no triangles");
    if (done) nook_import_materials(assimp, scene, document);
    NOOK_IN(assimp, aiReleaseExportBlob)(blob);
    NOOK_IN(assimp, aiReleaseImport)(scene);
    return done;
}

// Assimp turns most attributes into something else, and may reorder vertices. So it gets one array
// at a time, as the colours of the compressed mesh: those come back whole, and in the same order.
// `id` is the array's number in Draco's data, or NULL if it is stored beside that.
static const struct aiScene *import_as_colors(const gltf_document *document, const cJSON *primitive,
                                              const cJSON *id, gltf_format format,
                                              const double *values) {
    const cJSON *draco = nook_json_get(primitive, "extensions/" DRACO),
                *view = document_follow(document, GLTF_VIEWS, draco, "bufferView");
    // Assimp 5.2 loses 32-bit indices, so they are asked for only where 16 will not do.
    char text[1024];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'extensionsUsed':['" DRACO
             "'],'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
             "'meshes':[{'primitives':[{'indices':0,'attributes':{'POSITION':1,'COLOR_0':2},"
             "'extensions':{'" DRACO "':{'bufferView':0,'attributes':{'POSITION':%d,'%s':%d}}}}]}],"
             "'accessors':[{'type':'SCALAR','componentType':%d,'count':%zu},{'type':'VEC3','"
             "componentType':5126,'count':%zu}]}",
             (int)clamped(json_number(draco, "attributes/POSITION", 0), 0, INT16_MAX),
             id ? "COLOR_0" : "none", id ? id->valueint : 0,
             format.count <= UINT16_MAX ? GLTF_U16 : GLTF_U32,
             nook_accessor_format(document, nook_json_get(primitive, "indices")).count,
             format.count);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    gltf_document carrier = {.path = document->path};
    byte_list glb = {0};
    nook_document_parse(&carrier, text, strlen(text));
    nook_document_add_view(&carrier, document_bytes(document, view),
                           (size_t)json_number(view, "byteLength", 0));
    if (format.component != GLTF_U8 && format.component != GLTF_U16) format.component = GLTF_FLOAT;
    nook_accessor_add(&carrier, "COLOR_0", format, values);
    nook_document_pack(&carrier, &glb);
    const struct aiScene *scene = import(document->path, &glb, "glb", 0);
    if (!scene && format.count > UINT16_MAX)
        nook_cli_fail(document->path, "a Draco mesh of over 65,535 vertices needs a newer Assimp");
    nook_document_release(&carrier);
    nook_free_list(&glb);
    return scene;
}

// Replaces an array of the primitive; and its indices too, with the last.
static bool decode_array(gltf_document *document, cJSON *primitive, cJSON *array, const cJSON *id,
                         bool is_last) {
    gltf_format format = nook_accessor_format(document, array);
    const gltf_format of_indices = {
        nook_accessor_format(document, nook_json_get(primitive, "indices")).count, 1, GLTF_U32,
        false};
    if (!nook_model_fits(document->path, (double)of_indices.count / 3, (double)format.count))
        return false;
    double *values = nook_new(format.count * format.width + of_indices.count, sizeof *values);
    const struct aiScene *scene =
        nook_accessor_read(document, array, format.count, format.width, values)
            ? import_as_colors(document, primitive, id, format, values)
            : NULL;
    const struct aiMesh *mesh = scene && scene->mNumMeshes ? scene->mMeshes[0] : NULL;
    const bool done = mesh && mesh->mColors[0] && format.width <= 4 &&
                      mesh->mNumVertices <= format.count &&
                      3 * (size_t)mesh->mNumFaces == of_indices.count;
    // Assimp divides unsigned colours by their greatest value.
    const double scale = format.normalized              ? 1
                         : format.component == GLTF_U8  ? UINT8_MAX
                         : format.component == GLTF_U16 ? UINT16_MAX
                                                        : 1;
    for (size_t i = 0; done && i < mesh->mNumVertices * format.width; i++) {
        const struct aiColor4D color = mesh->mColors[0][i / format.width];
        values[i] = scale * (float[]){color.r, color.g, color.b, color.a}[i % format.width];
    }
    if (done)
        cJSON_SetNumberHelper(array, nook_accessor_add(document, array->string, format, values));
    for (size_t face = 0; done && face < mesh->mNumFaces; face++)
        for (size_t i = 0; i < 3; i++) values[3 * face + i] = mesh->mFaces[face].mIndices[i];
    if (done && is_last)
        json_set_number(primitive, "indices",
                        nook_accessor_add(document, "indices", of_indices, values));
    free(values);
    if (scene) NOOK_IN(assimp, aiReleaseImport)(scene);
    return done || (scene && nook_cli_fail(document->path, "its " DRACO " data is damaged"));
}

static bool decode_primitive(gltf_document *document, cJSON *primitive) {
    cJSON *extensions = nook_json_get(primitive, "extensions"), *target, *array;
    const cJSON *ids = nook_json_get(extensions, DRACO "/attributes");
    if (!ids) return true;
    cJSON_ArrayForEach(target, nook_json_get(primitive, "targets")) {
        cJSON_ArrayForEach(array, target) {
            if (array->string && !decode_array(document, primitive, array, NULL, false))
                return false;
        }
    }
    cJSON_ArrayForEach(array, nook_json_get(primitive, "attributes")) {
        if (array->string && !decode_array(document, primitive, array,
                                           nook_json_get(ids, array->string), !array->next))
            return false;
    }
    nook_json_set(primitive, "mode", NULL);
    nook_json_set(extensions, DRACO, NULL);
    if (!extensions->child) nook_json_set(primitive, "extensions", NULL);
    return true;
}

bool nook_document_decode_draco(gltf_document *document) {
    cJSON *mesh, *primitive;
    cJSON_ArrayForEach(mesh, nook_json_get(document->json, "meshes")) {
        cJSON_ArrayForEach(primitive, nook_json_get(mesh, "primitives")) {
            if (!decode_primitive(document, primitive)) return false;
        }
    }
    nook_document_drop_extension(document, DRACO);
    return true;
}
