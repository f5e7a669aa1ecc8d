// A glTF file as its own JSON and one run of bytes. Geometry is read from it and shade is added to
// it, so materials, skins, animations and extensions come out as they went in.
#ifndef NOOK_CLI_BAKE_DOCUMENT_H
#define NOOK_CLI_BAKE_DOCUMENT_H

#include <cJSON.h>

#include "bytes.h"

enum { GLTF_I8 = 5120, GLTF_U8, GLTF_I16, GLTF_U16, GLTF_U32 = 5125, GLTF_FLOAT };
enum { GLTF_NEAREST = 9728, GLTF_REPEAT = 10497, GLTF_CLAMP = 33071, GLTF_MIRROR = 33648 };

// The arrays whose items are known by number. From meshes on, they refer only to later ones.
typedef enum gltf_array {
    GLTF_BUFFERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_NODES,
    GLTF_MESHES,
    GLTF_MATERIALS,
    GLTF_TEXTURES,
    GLTF_SAMPLERS,
    GLTF_IMAGES,
    GLTF_ACCESSORS,
    GLTF_VIEWS,
    GLTF_ARRAY_COUNT
} gltf_array;

extern const char *const nook_gltf_array_names[GLTF_ARRAY_COUNT];

typedef struct gltf_entry {
    cJSON *item;
    bool is_new, was_used; // Whether the file lacked it, and whether it referred to it.
    bool is_missing;       // An image whose file could not be taken in.
    int original;          // What it is an edited copy of, or -1.
} gltf_entry;

typedef struct gltf_document {
    const char *path;
    cJSON *json;
    nook_list index[GLTF_ARRAY_COUNT]; // Of gltf_entry, as cJSON finds items only by walking.
    byte_list bytes;                   // All views lie within them.
} gltf_document;

// The layout of an accessor. Its width is 0 if it is not one of glTF's.
typedef struct gltf_format {
    size_t count, width;
    int component;
    bool normalized;
} gltf_format;

// A `reference` is a JSON number, or NULL for none. A call that returns bool reports its errors.

// Reads a .gltf or .glb file's contents, which a NUL must follow, with its buffers, and undoes
// meshoptimizer's compression. Release the document even after an error.
bool nook_document_parse(gltf_document *document, const char *file, size_t size);
// Has Assimp make a document of an OBJ or FBX file, or undo Draco's compression in one.
bool nook_document_import(gltf_document *document, const byte_list *file, const char *format);
bool nook_document_decode_draco(gltf_document *document);
void nook_document_release(gltf_document *document);

// Notes what the file itself refers to, before any edit.
void nook_document_note_uses(gltf_document *document);
// Appends the whole as a .glb file, without the items that edits have left unused.
void nook_document_pack(gltf_document *document, byte_list *glb);

// Each returns the new item's number. If `original` ends up unused, the item takes its place.
int nook_document_add(gltf_document *document, gltf_array array, cJSON *item, int original);
int nook_document_add_view(gltf_document *document, const void *data, size_t size);
// For indices if `name` is "indices", and otherwise for the attribute of that name.
int nook_accessor_add(gltf_document *document, const char *name, gltf_format format,
                      const double *values);

gltf_format nook_accessor_format(const gltf_document *document, const cJSON *reference);
// Reads `count` elements into `width` numbers each. What the accessor lacks is left as it was.
bool nook_accessor_read(const gltf_document *document, const cJSON *reference, size_t count,
                        size_t width, double *values);

// Takes an extension off the lists of those used and required.
void nook_document_drop_extension(gltf_document *document, const char *name);

// Follows a path such as "extensions/KHR_texture_transform". NULL if nothing is there.
cJSON *nook_json_get(const cJSON *object, const char *path);
// Sets, replaces or, for NULL, deletes a member. Returns `item`.
cJSON *nook_json_set(cJSON *object, const char *key, cJSON *item);
// Overwrites as many of `values` as the array at `path` has.
void nook_json_numbers(const cJSON *object, const char *path, double *values, int count);

static inline void json_set_number(cJSON *object, const char *key, double value) {
    nook_json_set(object, key, cJSON_CreateNumber(value));
}

static inline double json_number(const cJSON *object, const char *path, double absent) {
    const cJSON *item = nook_json_get(object, path);
    return cJSON_IsNumber(item) ? item->valuedouble : absent;
}

static inline const char *json_text(const cJSON *object, const char *path, const char *absent) {
    const cJSON *item = nook_json_get(object, path);
    return cJSON_IsString(item) ? item->valuestring : absent;
}

// Where a view starts. Valid until the document grows.
static inline const char *document_bytes(const gltf_document *document, const cJSON *view) {
    return (char *)document->bytes.items + (size_t)json_number(view, "byteOffset", 0);
}

// The number of the item that is referred to, or -1 if there is none.
static inline int document_number(const gltf_document *document, gltf_array array,
                                  const cJSON *reference) {
    const int number = reference && cJSON_IsNumber(reference) ? reference->valueint : -1;
    return number >= 0 && (size_t)number < document->index[array].count ? number : -1;
}

static inline cJSON *document_item(const gltf_document *document, gltf_array array, int number) {
    return number < 0 ? NULL : ((const gltf_entry *)document->index[array].items)[number].item;
}

// The item that the number at `path` refers to, or NULL.
static inline cJSON *document_follow(const gltf_document *document, gltf_array array,
                                     const cJSON *object, const char *path) {
    return document_item(document, array,
                         document_number(document, array, nook_json_get(object, path)));
}

#endif
