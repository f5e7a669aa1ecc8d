// The items of a glTF document, and the numbers in its accessors. The host is little-endian.
#include "document.h"

#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "base/point3.h"

const char *const nook_gltf_array_names[GLTF_ARRAY_COUNT] = {
    "buffers",  "scenes",   "skins",  "nodes",     "meshes",     "materials",
    "textures", "samplers", "images", "accessors", "bufferViews"};

// By width.
static const char *const type_names[17] = {NULL, "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};

cJSON *nook_json_get(const cJSON *object, const char *path) {
    const size_t length = strcspn(path, "/");
    for (cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next)
        if (!strncmp(item->string, path, length) && !item->string[length])
            return path[length] ? nook_json_get(item, path + length + 1) : item;
    return NULL;
}

cJSON *nook_json_set(cJSON *object, const char *key, cJSON *item) {
    // A file may have a key twice.
    for (cJSON *old; (old = cJSON_DetachItemFromObjectCaseSensitive(object, key));)
        cJSON_Delete(old);
    cJSON_AddItemToObject(object, key, item);
    return item;
}

void nook_json_numbers(const cJSON *object, const char *path, double *values, int count) {
    const cJSON *item;
    cJSON_ArrayForEach(item, nook_json_get(object, path)) {
        if (count-- > 0) *values++ = item->valuedouble;
    }
}

void nook_document_release(gltf_document *document) {
    cJSON_Delete(document->json);
    nook_free_list(&document->bytes);
    for (int array = 0; array < GLTF_ARRAY_COUNT; array++) nook_free_list(&document->index[array]);
}

void nook_document_drop_extension(gltf_document *document, const char *name) {
    for (int i = 0; i < 2; i++) {
        const char *key = i ? "extensionsRequired" : "extensionsUsed";
        cJSON *list = nook_json_get(document->json, key), *item = list ? list->child : NULL;
        while (item && !(item->valuestring && !strcmp(item->valuestring, name))) item = item->next;
        cJSON_Delete(cJSON_DetachItemViaPointer(list, item));
        if (list && !list->child) nook_json_set(document->json, key, NULL);
    }
}

int nook_document_add(gltf_document *document, gltf_array array, cJSON *item, int original) {
    const char *name = nook_gltf_array_names[array];
    nook_list *index = &document->index[array];
    if (!index->count) nook_json_set(document->json, name, cJSON_CreateArray());
    cJSON_AddItemToArray(nook_json_get(document->json, name), item);
    *(gltf_entry *)nook_grow(index, 1, sizeof(gltf_entry)) =
        (gltf_entry){item, .is_new = true, .original = original};
    return (int)index->count - 1;
}

int nook_document_add_view(gltf_document *document, const void *data, size_t size) {
    cJSON *view = cJSON_CreateObject();
    json_set_number(view, "buffer", 0);
    json_set_number(view, "byteOffset", (double)document->bytes.count);
    json_set_number(view, "byteLength", (double)size);
    nook_bytes_append(&document->bytes, data, size);
    return nook_document_add(document, GLTF_VIEWS, view, -1);
}

static size_t size_of(int component) {
    return component <= GLTF_U8 ? 1 : component <= GLTF_U16 ? 2 : 4;
}

// The greatest integer of a type.
static double top_of(int component) {
    return ldexp(1, 8 * (int)size_of(component) - (component == GLTF_I8 || component == GLTF_I16)) -
           1;
}

static gltf_format format_of(const cJSON *accessor) {
    gltf_format format = {(size_t)clamped(json_number(accessor, "count", 0), 0, UINT32_MAX), 0,
                          (int)clamped(json_number(accessor, "componentType", 0), 0, INT16_MAX),
                          cJSON_IsTrue(nook_json_get(accessor, "normalized"))};
    for (size_t width = 1; width <= 16; width++)
        if (type_names[width] && !strcmp(type_names[width], json_text(accessor, "type", "")) &&
            format.component >= GLTF_I8 && format.component <= GLTF_FLOAT)
            format.width = width;
    return format;
}

gltf_format nook_accessor_format(const gltf_document *document, const cJSON *reference) {
    return format_of(document_item(document, GLTF_ACCESSORS,
                                   document_number(document, GLTF_ACCESSORS, reference)));
}

// `source` is an accessor, or the indices or values of a sparse one. Element i goes to place i, or
// to `places[i]`. Returns false if anything is out of range.
static bool read_view(const gltf_document *document, const cJSON *source, gltf_format format,
                      const double *places, size_t count, size_t width, double *values) {
    const cJSON *view = document_follow(document, GLTF_VIEWS, source, "bufferView");
    const size_t size = size_of(format.component);
    const double element = (double)(format.width * size), top = top_of(format.component),
                 stride = json_number(view, "byteStride", element),
                 offset = json_number(source, "byteOffset", 0);
    if (!view || offset < 0 || stride < element || stride > 256 || !format.count ||
        offset + (double)(format.count - 1) * stride + element > json_number(view, "byteLength", 0))
        return false;
    const char *at = document_bytes(document, view) + (size_t)offset;
    for (size_t i = 0; i < format.count; i++, at += (size_t)stride) {
        const double place = places ? places[i] : (double)i;
        if (!(place >= 0 && place < (double)count)) return false;
        for (size_t j = 0; j < format.width && j < width; j++) {
            union {
                uint32_t bits;
                float real;
            } number = {0};
            memcpy(&number, at + j * size, size);
            const double whole = number.bits > top ? number.bits - 2 * (top + 1) : number.bits;
            values[(size_t)place * width + j] = format.component == GLTF_FLOAT ? number.real
                                                : format.normalized ? greater(whole / top, -1)
                                                                    : whole;
        }
    }
    return true;
}

bool nook_accessor_read(const gltf_document *document, const cJSON *reference, size_t count,
                        size_t width, double *values) {
    if (!reference) return true;
    const cJSON *accessor = document_item(document, GLTF_ACCESSORS,
                                          document_number(document, GLTF_ACCESSORS, reference));
    gltf_format format = format_of(accessor);
    bool done = format.width && format.count >= count;
    format.count = count;
    if (nook_json_get(accessor, "bufferView"))
        done = done && read_view(document, accessor, format, NULL, count, width, values);
    else
        for (size_t i = 0; i < count * width; i++)
            if (i % width < format.width) values[i] = 0;

    const cJSON *sparse = nook_json_get(accessor, "sparse"),
                *indices = nook_json_get(sparse, "indices");
    if (done && sparse) {
        format.count = format_of(sparse).count;
        const gltf_format of_places = {format.count, 1, format_of(indices).component, false};
        double *places = nook_new(count, sizeof *places);
        done = read_view(document, indices, of_places, NULL, count, 1, places) &&
               read_view(document, nook_json_get(sparse, "values"), format, places, count, width,
                         values);
        free(places);
    }
    return done ||
           nook_cli_fail(document->path, "accessor %d, for %.40s, is missing, damaged or too short",
                         reference->valueint, reference->string);
}

int nook_accessor_add(gltf_document *document, const char *name, gltf_format format,
                      const double *values) {
    enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER };
    const bool is_attribute = strcmp(name, "indices") != 0,
               is_float = format.component == GLTF_FLOAT;
    const size_t size = size_of(format.component), element = format.width * size,
                 stride = is_attribute ? element + -element % 4 : element,
                 start = document->bytes.count;
    const int view = nook_document_add_view(document, NULL, format.count * stride);
    const double top = top_of(format.component);
    double least[16] = {0}, most[16] = {0};
    for (size_t i = 0; i < format.count; i++)
        for (size_t j = 0; j < format.width; j++, values++) {
            const double value =
                is_float ? (float)*values
                         : round(clamped(*values * (format.normalized ? top : 1), -top - 1, top));
            const void *bits =
                is_float ? (void *)&(float){(float)value} : &(int64_t){(int64_t)value};
            memcpy((char *)document->bytes.items + start + i * stride + j * size, bits, size);
            least[j] = i ? lesser(least[j], value) : value;
            most[j] = i ? greater(most[j], value) : value;
        }
    cJSON *accessor = cJSON_CreateObject(), *item = document_item(document, GLTF_VIEWS, view);
    json_set_number(item, "target", is_attribute ? ARRAY_BUFFER : ELEMENT_ARRAY_BUFFER);
    if (stride != element) json_set_number(item, "byteStride", (double)stride);
    json_set_number(accessor, "bufferView", view);
    json_set_number(accessor, "componentType", format.component);
    json_set_number(accessor, "count", (double)format.count);
    cJSON_AddStringToObject(accessor, "type", type_names[format.width]);
    if (format.normalized) cJSON_AddTrueToObject(accessor, "normalized");
    for (int i = 0; i < 2 && !strcmp(name, "POSITION"); i++)
        nook_json_set(accessor, i ? "max" : "min",
                      cJSON_CreateDoubleArray(i ? most : least, (int)format.width));
    return nook_document_add(document, GLTF_ACCESSORS, accessor, -1);
}
