// Reads a .gltf or .glb file into a document with one buffer, and no compressed views.
#include <errno.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "document.h"

#define MESHOPT "EXT_meshopt_compression"

typedef struct byte_span {
    const char *data;
    size_t size;
} byte_span;

static uint32_t word_at(const char *at) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

// Returns false if the file is cut short. Chunks of unknown types are skipped, as glTF asks.
static bool find_chunks(byte_span file, byte_span *json, byte_span *binary) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    if (file.size < HEADER || word_at(file.data + 8) > file.size) return false;
    const size_t end = word_at(file.data + 8);
    for (size_t at = HEADER; at + CHUNK_HEADER <= end;) {
        const byte_span chunk = {file.data + at + CHUNK_HEADER, word_at(file.data + at)};
        if (chunk.size > end - at - CHUNK_HEADER) return false;
        if (!memcmp(file.data + at + 4, "JSON", 4)) *json = chunk;
        if (!memcmp(file.data + at + 4, "BIN", 4)) *binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return true;
}

// Appends a buffer to the document's bytes. It then holds its place in them, for its views. One
// that only stands in for compressed data stays empty.
static bool take_buffer(gltf_document *document, cJSON *buffer, byte_span binary) {
    byte_list *bytes = &document->bytes;
    const char *uri = json_text(buffer, "uri", NULL);
    const size_t start = bytes->count;
    if ((!uri && !binary.data) ||
        cJSON_IsTrue(nook_json_get(buffer, "extensions/" MESHOPT "/fallback")))
        json_set_number(buffer, "byteLength", 0);
    else if (!uri)
        nook_bytes_append(bytes, binary.data, binary.size);
    else if (!nook_bytes_append_uri(bytes, document->path, uri))
        return nook_cli_fail(document->path, "buffer %.200s: %s", uri, strerror(errno));
    json_set_number(buffer, "start", (double)start);
    return json_number(buffer, "byteLength", 0) <= (double)(bytes->count - start) ||
           nook_cli_check(document->path, NOOK_ERROR_TRUNCATED);
}

// Appends a view's bytes as they were before compression. The library only asserts its rules.
static bool decompress(gltf_document *document, const cJSON *packing, size_t start, double length) {
    const char *mode = json_text(packing, "mode", ""),
               *filter = json_text(packing, "filter", "NONE");
    const double step = json_number(packing, "byteStride", 0);
    const size_t stride = step >= 2 && step <= 256 ? (size_t)step : 1,
                 size = (size_t)json_number(packing, "byteLength", 0);
    if (length + (double)document->bytes.count > (double)NOOK_MAX_MODEL_BYTES)
        return nook_cli_fail(document->path, "uncompressed, it is past the limit of 2 GiB");
    void *library = nook_open_library(document->path, NOOK_MESHOPT_LIBRARY, "libmeshoptimizer-dev");
    if (!library) return false;
    const size_t count = (size_t)length / stride;
    // The decoders store whole words, so they need aligned memory.
    void *to = nook_new((size_t)length, 1);
    const uint8_t *from = (uint8_t *)document->bytes.items + start;
    const bool for_indices = stride == 2 || stride == 4;
    int failed = true;
    if (!strcmp(mode, "ATTRIBUTES") && stride % 4 == 0)
        failed = NOOK_IN(library, meshopt_decodeVertexBuffer)(to, count, stride, from, size);
    else if (!strcmp(mode, "TRIANGLES") && for_indices && count % 3 == 0)
        failed = NOOK_IN(library, meshopt_decodeIndexBuffer)(to, count, stride, from, size);
    else if (!strcmp(mode, "INDICES") && for_indices)
        failed = NOOK_IN(library, meshopt_decodeIndexSequence)(to, count, stride, from, size);

    if (!strcmp(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8))
        NOOK_IN(library, meshopt_decodeFilterOct)(to, count, stride);
    else if (!strcmp(filter, "QUATERNION") && stride == 8)
        NOOK_IN(library, meshopt_decodeFilterQuat)(to, count, stride);
    else if (!strcmp(filter, "EXPONENTIAL") && stride % 4 == 0)
        NOOK_IN(library, meshopt_decodeFilterExp)(to, count, stride);
    else
        failed = failed || strcmp(filter, "NONE") != 0;
    nook_bytes_append(&document->bytes, to, (size_t)length);
    free(to);
    return !failed || nook_cli_fail(document->path, "its " MESHOPT " data is damaged");
}

static bool place_view(gltf_document *document, cJSON *view) {
    const cJSON *packing = nook_json_get(view, "extensions/" MESHOPT),
                *stored = packing ? packing : view;
    const cJSON *buffer = document_follow(document, GLTF_BUFFERS, stored, "buffer");
    const double offset = json_number(stored, "byteOffset", 0),
                 size = json_number(stored, "byteLength", -1),
                 length = json_number(view, "byteLength", -1),
                 start = json_number(buffer, "start", 0) + offset;
    if (offset < 0 || size < 0 || length < 0 ||
        offset + size > json_number(buffer, "byteLength", -1))
        return nook_cli_fail(document->path, "a buffer view is out of range");
    json_set_number(view, "byteOffset", packing ? (double)document->bytes.count : start);
    json_set_number(view, "buffer", 0);
    if (packing && !decompress(document, packing, (size_t)start, length)) return false;
    if (packing) nook_json_set(view, "extensions", NULL);
    return true;
}

static void *allocate_json(size_t size) { return nook_need(malloc(size)); }

bool nook_document_parse(gltf_document *document, const char *file, size_t size) {
    byte_span json = {file, size}, binary = {0};
    if (size >= 4 && !memcmp(file, "glTF", 4) && !find_chunks(json, &json, &binary))
        return nook_cli_check(document->path, NOOK_ERROR_TRUNCATED);
    byte_list raw = {0}, text = {0};
    nook_bytes_append_utf8(&text, nook_bytes_append(&raw, json.data, json.size), json.size);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_json, free});
    document->json = cJSON_Parse(text.items);
    nook_free_list(&raw);
    nook_free_list(&text);
    if (*json_text(document->json, "asset/version", "") != '2')
        return nook_cli_fail(document->path, "this is not a glTF 2 file");
    cJSON *item;
    cJSON_ArrayForEach(item, nook_json_get(document->json, "extensionsRequired")) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        if (strstr(name, "compression") && strcmp(name, MESHOPT) != 0 && !strstr(name, "draco"))
            return nook_cli_fail(document->path, "it needs %.60s, which Nook cannot read", name);
    }
    for (int array = 0; array < GLTF_ARRAY_COUNT; array++) {
        const cJSON *items = nook_json_get(document->json, nook_gltf_array_names[array]);
        cJSON_ArrayForEach(item, items) {
            if (!cJSON_IsArray(items) || !cJSON_IsObject(item))
                return nook_cli_fail(document->path, "its %s are damaged", items->string);
            *(gltf_entry *)nook_grow(&document->index[array], 1, sizeof(gltf_entry)) =
                (gltf_entry){item, .original = -1};
            if (array == GLTF_VIEWS && !place_view(document, item)) return false;
            if (array == GLTF_BUFFERS && !take_buffer(document, item, binary)) return false;
            binary.data = NULL; // It is the first buffer's.
        }
    }
    nook_document_drop_extension(document, MESHOPT);
    nook_document_note_uses(document);
    return true;
}
