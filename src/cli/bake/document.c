// Adding to a glTF document, and packing it. The host is little-endian.
#include "document.h"

#include <stdlib.h>
#include <string.h>

enum { GLTF_ARRAY_BUFFER = 34962 };

static const char *const array_names[GLTF_ARRAY_COUNT] = {
    "accessors", "buffers", "images", "materials", "meshes", "skins", "textures", "bufferViews"};

static const nook_allocator heap;

void nook_document_release(gltf_document *document) {
    cJSON_Delete(document->json);
    nook_bytes_release(&document->bytes);
    for (int array = 0; array < GLTF_ARRAY_COUNT; array++)
        nook_list_release(&heap, &document->index[array]);
    *document = (gltf_document){0};
}

bool nook_json_set(cJSON *object, const char *key, cJSON *item) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (cJSON_AddItemToObject(object, key, item)) return true;
    cJSON_Delete(item);
    return false;
}

bool nook_document_index(gltf_document *document) {
    for (int array = 0; array < GLTF_ARRAY_COUNT; array++) {
        cJSON *item;
        cJSON_ArrayForEach(item, json_member(document->json, array_names[array])) {
            if (!nook_list_append(&heap, &document->index[array], &item, sizeof(cJSON *)))
                return false;
        }
    }
    return true;
}

void nook_document_drop(gltf_document *document, gltf_array array) {
    cJSON_DeleteItemFromObjectCaseSensitive(document->json, array_names[array]);
    document->index[array].count = 0;
}

int nook_document_add(gltf_document *document, gltf_array array, cJSON *item) {
    const char *name = array_names[array];
    if (!cJSON_IsArray(json_member(document->json, name))) {
        nook_document_drop(document, array);
        cJSON_AddArrayToObject(document->json, name);
    }
    if (!cJSON_AddItemToArray(json_member(document->json, name), item)) {
        cJSON_Delete(item);
        return -1;
    }
    const int number = document_count(document, array);
    return nook_list_append(&heap, &document->index[array], &item, sizeof(cJSON *)) ? number : -1;
}

static bool append_padded(byte_list *bytes, const void *data, size_t size, const char *padding) {
    return nook_bytes_append(bytes, data, size) && nook_bytes_append(bytes, padding, -size % 4);
}

int nook_document_add_view(gltf_document *document, const void *data, size_t size) {
    const size_t offset = document->bytes.count;
    if (!append_padded(&document->bytes, data, size, "\0\0\0")) return -1;
    cJSON *view = cJSON_CreateObject();
    cJSON_AddNumberToObject(view, "buffer", 0);
    cJSON_AddNumberToObject(view, "byteOffset", (double)offset);
    cJSON_AddNumberToObject(view, "byteLength", (double)size);
    return nook_document_add(document, GLTF_VIEWS, view);
}

static int add_accessor(gltf_document *document, int view, const char *type, int component,
                        size_t count) {
    if (view < 0) return -1;
    cJSON *accessor = cJSON_CreateObject();
    cJSON_AddNumberToObject(accessor, "bufferView", view);
    cJSON_AddStringToObject(accessor, "type", type);
    cJSON_AddNumberToObject(accessor, "componentType", component);
    cJSON_AddBoolToObject(accessor, "normalized", component != GLTF_FLOAT);
    cJSON_AddNumberToObject(accessor, "count", (double)count);
    return nook_document_add(document, GLTF_ACCESSORS, accessor);
}

int nook_document_add_colors(gltf_document *document, const uint16_t *colors, size_t count) {
    const int view = nook_document_add_view(document, colors, 4 * count * sizeof *colors);
    cJSON_AddNumberToObject(document_item(document, GLTF_VIEWS, view), "target", GLTF_ARRAY_BUFFER);
    return add_accessor(document, view, "VEC4", GLTF_UNSIGNED_SHORT, count);
}

int nook_document_add_identities(gltf_document *document, size_t count) {
    float *matrices = calloc(count, sizeof(float[16]));
    if (!matrices) return -1;
    for (size_t i = 0; i < 16 * count; i++) matrices[i] = i % 16 % 5 ? 0.0f : 1.0f;
    const int view = nook_document_add_view(document, matrices, count * sizeof(float[16]));
    free(matrices);
    return add_accessor(document, view, "MAT4", GLTF_FLOAT, count);
}

size_t nook_document_vertex_count(const gltf_document *document, const cJSON *attributes) {
    const int positions = json_integer(attributes, "POSITION", -1);
    const int count = json_integer(document_item(document, GLTF_ACCESSORS, positions), "count", 0);
    return count > 0 ? (size_t)count : 0;
}

static bool append_chunk(byte_list *glb, const char type[4], const void *data, size_t size,
                         const char *padding) {
    return nook_bytes_append(glb, &(uint32_t){(uint32_t)(size + -size % 4)}, 4) &&
           nook_bytes_append(glb, type, 4) && append_padded(glb, data, size, padding);
}

bool nook_document_pack(gltf_document *document, byte_list *glb) {
    cJSON *buffer = cJSON_CreateObject();
    cJSON_AddNumberToObject(buffer, "byteLength", (double)document->bytes.count);
    nook_document_drop(document, GLTF_BUFFERS);
    if (nook_document_add(document, GLTF_BUFFERS, buffer) < 0) return false;

    char *text = cJSON_PrintUnformatted(document->json);
    const bool done =
        text && nook_bytes_append(glb, "glTF\2\0\0\0size", 12) &&
        append_chunk(glb, "JSON", text, strlen(text), "   ") &&
        append_chunk(glb, "BIN", document->bytes.items, document->bytes.count, "\0\0\0");
    if (done) memcpy((char *)glb->items + 8, &(uint32_t){(uint32_t)glb->count}, 4);
    cJSON_free(text);
    return done;
}
