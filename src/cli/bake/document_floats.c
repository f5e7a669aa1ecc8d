// Turns vertices that are stored as small integers into floats. Assimp would take their bytes for
// floats as they are.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "document.h"

// Where an accessor's integers are.
typedef struct integer_array {
    const char *first;
    size_t count, stride;
    int type;
    bool normalized;
} integer_array;

static size_t size_of_type(int type) { return type <= GLTF_UNSIGNED_BYTE ? 1 : 2; }

// Returns false unless they are small integers, that lie plainly in a view. An item has `width`.
static bool find_integers(const gltf_document *document, const cJSON *accessor, size_t width,
                          integer_array *array) {
    const int type = json_integer(accessor, "componentType", 0),
              count = json_integer(accessor, "count", 0);
    const int offset = json_integer(accessor, "byteOffset", 0);
    const cJSON *view =
        document_item(document, GLTF_VIEWS, json_integer(accessor, "bufferView", -1));
    if (type < GLTF_BYTE || type > GLTF_UNSIGNED_SHORT || !view || json_member(accessor, "sparse"))
        return false;
    const int size = (int)(width * size_of_type(type)),
              stride = json_integer(view, "byteStride", size);
    if (count < 1 || offset < 0 || stride < size ||
        offset + (count - 1.0) * stride + size > json_integer(view, "byteLength", 0))
        return false;
    *array = (integer_array){
        (const char *)document->bytes.items + json_integer(view, "byteOffset", 0) + offset,
        (size_t)count, (size_t)stride, type, cJSON_IsTrue(json_member(accessor, "normalized"))};
    return true;
}

static float read_number(const integer_array *array, size_t item, size_t component) {
    const size_t size = size_of_type(array->type);
    uint16_t bits = 0;
    memcpy(&bits, array->first + item * array->stride + component * size, size);
    const bool is_signed = array->type == GLTF_BYTE || array->type == GLTF_SHORT;
    const int range = 1 << 8 * size, most = (is_signed ? range / 2 : range) - 1;
    const float value = (float)(bits > most ? bits - range : bits);
    return array->normalized ? fmaxf(value / (float)most, -1) : value;
}

// The accessor itself changes, as other primitives may share it.
static bool convert(gltf_document *document, cJSON *accessor, size_t width) {
    integer_array array;
    if (!find_integers(document, accessor, width, &array)) return true;
    float *floats = calloc(array.count, width * sizeof *floats);
    if (!floats) return false;
    for (size_t i = 0; i < array.count * width; i++)
        floats[i] = read_number(&array, i / width, i % width);
    const int view = nook_document_add_view(document, floats, array.count * width * sizeof *floats);
    free(floats);
    cJSON_DeleteItemFromObjectCaseSensitive(accessor, "byteOffset");
    cJSON_DeleteItemFromObjectCaseSensitive(accessor, "normalized");
    return view >= 0 && nook_json_set(accessor, "bufferView", cJSON_CreateNumber(view)) &&
           nook_json_set(accessor, "componentType", cJSON_CreateNumber(GLTF_FLOAT));
}

bool nook_document_make_floats(gltf_document *document, const cJSON *attributes) {
    const cJSON *attribute;
    cJSON_ArrayForEach(attribute, attributes) {
        const char *name = attribute->string ? attribute->string : "";
        const size_t width = !strcmp(name, "POSITION") || !strcmp(name, "NORMAL") ? 3
                             : !strncmp(name, "TEXCOORD_", 9)                     ? 2
                                                                                  : 0;
        if (width &&
            !convert(document, document_item(document, GLTF_ACCESSORS, attribute->valueint), width))
            return false;
    }
    return true;
}
