// Reads a .gltf or .glb file into a document that refers to no other file.
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "document.h"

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

static bool holds_data(const char *uri) { return !strncmp(uri, "data:", 5) && strchr(uri, ','); }

// Returns false, with errno set. Models from Windows may have its slashes.
static bool append_uri(const char *model, const char *uri, byte_list *bytes) {
    if (holds_data(uri)) return nook_bytes_append_base64(bytes, strchr(uri, ',') + 1);
    const char *slash = strrchr(model, '/');
    char path[PATH_MAX];
    size_t length = slash && *uri != '/' ? (size_t)(slash + 1 - model) : 0;
    errno = ENAMETOOLONG;
    if (length + strlen(uri) >= sizeof path) return false;
    memcpy(path, model, length);
    for (; *uri; uri++) {
        const bool escaped = *uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2]);
        const long byte = escaped ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri;
        path[length++] = (char)(byte == '\\' ? '/' : byte);
        uri += escaped ? 2 : 0;
    }
    path[length] = '\0';
    return nook_bytes_append_file(bytes, path);
}

// Appends a buffer to the document's bytes. It then holds its place in them, for its views.
static bool take_buffer(const char *path, byte_span binary, cJSON *buffer,
                        gltf_document *document) {
    byte_list *bytes = &document->bytes;
    const char *uri = cJSON_GetStringValue(json_member(buffer, "uri"));
    const size_t start = bytes->count;
    if (uri ? !append_uri(path, uri, bytes) : !nook_bytes_append(bytes, binary.data, binary.size))
        return nook_cli_fail(path, "buffer %.200s: %s", uri ? uri : "0", strerror(errno));
    const size_t size = (size_t)json_integer(buffer, "byteLength", 0);
    if (size > bytes->count - start) return nook_cli_check(path, NOOK_ERROR_TRUNCATED);
    bytes->count = start + size;
    const bool done = nook_bytes_append(bytes, "\0\0\0", -size % 4) &&
                      nook_json_set(buffer, "start", cJSON_CreateNumber((double)start));
    return done || nook_cli_check(path, NOOK_ERROR_MEMORY);
}

static bool join_buffers(const char *path, byte_span binary, gltf_document *document) {
    cJSON *item;
    cJSON_ArrayForEach(item, json_member(document->json, "buffers")) {
        if (!take_buffer(path, binary, item, document)) return false;
        binary.size = 0;
    }
    cJSON_ArrayForEach(item, json_member(document->json, "bufferViews")) {
        const cJSON *buffer =
            document_item(document, GLTF_BUFFERS, json_integer(item, "buffer", -1));
        const double offset = json_integer(item, "byteOffset", 0);
        const int size = json_integer(item, "byteLength", -1);
        if (offset < 0 || size < 0 || offset + size > json_integer(buffer, "byteLength", -1))
            return nook_cli_fail(path, "a buffer view is out of range");
        const double start = json_integer(buffer, "start", 0);
        if (!nook_json_set(item, "buffer", cJSON_CreateNumber(0)) ||
            !nook_json_set(item, "byteOffset", cJSON_CreateNumber(start + offset)))
            return nook_cli_check(path, NOOK_ERROR_MEMORY);
    }
    return true;
}

// These change where the vertices are, and Assimp does not know them.
static bool check_extensions(const char *path, const gltf_document *document) {
    const cJSON *extension;
    cJSON_ArrayForEach(extension, json_member(document->json, "extensionsRequired")) {
        const char *name = cJSON_IsString(extension) ? extension->valuestring : "";
        if (!strcmp(name, "EXT_meshopt_compression") || !strcmp(name, "EXT_mesh_gpu_instancing"))
            return nook_cli_fail(
                path, "it needs %s, which Nook cannot read; export it without that", name);
    }
    return true;
}

bool nook_document_parse(const char *path, const char *file, size_t size, gltf_document *document) {
    byte_span json = {file, size}, binary = {0};
    if (size >= 4 && !memcmp(file, "glTF", 4) &&
        !find_chunks((byte_span){file, size}, &json, &binary))
        return nook_cli_check(path, NOOK_ERROR_TRUNCATED);
    document->json = cJSON_ParseWithLength(json.data, json.size);
    const char *version =
        cJSON_GetStringValue(json_member(json_member(document->json, "asset"), "version"));
    if (!version || *version != '2') return nook_cli_fail(path, "this is not a glTF 2 file");
    if (!nook_document_index(document)) return nook_cli_check(path, NOOK_ERROR_MEMORY);
    return check_extensions(path, document) && join_buffers(path, binary, document);
}

// The kinds that glTF and its extensions allow, or NULL. No other file is copied into the output.
static const char *image_type(const byte_list *file) {
    const char *start = file->items;
    if (file->count < 12) return NULL;
    if (!memcmp(start, "\x89PNG", 4)) return "image/png";
    if (!memcmp(start, "\xff\xd8\xff", 3)) return "image/jpeg";
    if (!memcmp(start + 8, "WEBP", 4)) return "image/webp";
    return memcmp(start, "\xabKTX 20", 7) ? NULL : "image/ktx2";
}

bool nook_document_embed_image(const char *path, gltf_document *document, cJSON *image) {
    const char *uri = cJSON_GetStringValue(json_member(image, "uri"));
    if (!uri) return true;
    byte_list file = {0};
    const bool found = append_uri(path, uri, &file);
    const char *type = image_type(&file);
    if (!type)
        nook_cli_fail(path, "warning: image %.200s stays a link: %s", uri,
                      found ? "it is not PNG or JPEG" : strerror(errno));
    const int view = type ? nook_document_add_view(document, file.items, file.count) : -1;
    nook_bytes_release(&file);
    if (view < 0) return !type;
    cJSON_DeleteItemFromObjectCaseSensitive(image, "uri");
    return nook_json_set(image, "bufferView", cJSON_CreateNumber(view)) &&
           nook_json_set(image, "mimeType", cJSON_CreateString(type));
}
