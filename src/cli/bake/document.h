// A glTF file as its own JSON and one run of bytes. Shade is added to this, rather than to Assimp's
// scene, so that materials, skins, animations and extensions come out just as they went in.
#ifndef NOOK_CLI_BAKE_DOCUMENT_H
#define NOOK_CLI_BAKE_DOCUMENT_H

#include <cJSON.h>

#include "bytes.h"

enum { GLTF_BYTE = 5120, GLTF_UNSIGNED_BYTE, GLTF_SHORT, GLTF_UNSIGNED_SHORT, GLTF_FLOAT = 5126 };

// The arrays whose items are known by number.
typedef enum gltf_array {
    GLTF_ACCESSORS,
    GLTF_BUFFERS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_VIEWS,
    GLTF_ARRAY_COUNT
} gltf_array;

typedef struct gltf_document {
    cJSON *json;                       // NULL if there is no document.
    nook_list index[GLTF_ARRAY_COUNT]; // Each one's items, as cJSON finds them only by walking.
    byte_list bytes;
} gltf_document;

// Parses the contents of the .gltf or .glb file at `path`, and takes in the buffers that it
// refers to. Reports its own errors, and returns false. Release the document even after one.
bool nook_document_parse(const char *path, const char *file, size_t size, gltf_document *document);
void nook_document_release(gltf_document *document);

// The rest return false, or -1, only if memory runs out or the file passes 2 GiB.

// Makes the index of a new document.
bool nook_document_index(gltf_document *document);

// Deletes one of its arrays.
void nook_document_drop(gltf_document *document, gltf_array array);

// Takes in one of its images. If the image's file cannot be read, it warns and keeps the link.
bool nook_document_embed_image(const char *path, gltf_document *document, cJSON *image);

// Stores a primitive's positions, normals and UVs as floats, if they are quantized.
bool nook_document_make_floats(gltf_document *document, const cJSON *attributes);

// Appends the whole as a .glb file.
bool nook_document_pack(gltf_document *document, byte_list *glb);

// Each returns the new item's index. An item is owned by the document, even after an error.
int nook_document_add(gltf_document *document, gltf_array array, cJSON *item);
int nook_document_add_view(gltf_document *document, const void *data, size_t size);
// Four 16-bit fractions for each vertex.
int nook_document_add_colors(gltf_document *document, const uint16_t *colors, size_t count);
int nook_document_add_identities(gltf_document *document, size_t count); // 4x4 matrices.

// Of a primitive, by its attributes; 0 if it has none.
size_t nook_document_vertex_count(const gltf_document *document, const cJSON *attributes);

// Sets or replaces a member.
bool nook_json_set(cJSON *object, const char *key, cJSON *item);

static inline cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

// A member that is a whole number, or `absent`.
static inline int json_integer(const cJSON *object, const char *key, int absent) {
    const cJSON *item = json_member(object, key);
    return cJSON_IsNumber(item) ? item->valueint : absent;
}

static inline int document_count(const gltf_document *document, gltf_array array) {
    return (int)document->index[array].count;
}

// NULL if there is none.
static inline cJSON *document_item(const gltf_document *document, gltf_array array, int index) {
    cJSON *const *items = document->index[array].items;
    return index >= 0 && index < document_count(document, array) ? items[index] : NULL;
}

#endif
