// With a private copy of stb_image: its shared library would add to the start of every run.
#include "image.h"

#include <errno.h>
#include <nook/export.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"

#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS NOOK_MAX_IMAGE_SIDE
#ifndef __clang_analyzer__ // Its code is not ours to check.
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

decoded_image nook_image_decode_file(const void *file, size_t size) {
    int width, height;
    void *pixels = stbi_load_from_memory(file, (int)size, &width, &height, NULL, 4);
    return (decoded_image){pixels, pixels ? (size_t)width : 0, pixels ? (size_t)height : 0};
}

// The kinds that glTF and its extensions allow, or NULL. No other file is copied into the output.
static const char *type_of(const char *file, size_t size) {
    if (size < 12) return NULL;
    if (!memcmp(file, "\x89PNG", 4)) return "image/png";
    if (!memcmp(file, "\xff\xd8\xff", 3)) return "image/jpeg";
    if (!memcmp(file + 8, "WEBP", 4)) return "image/webp";
    return memcmp(file, "\xabKTX 20", 7) ? NULL : "image/ktx2";
}

static void store_as(gltf_document *document, cJSON *image, const void *file, size_t size,
                     const char *type) {
    json_set_number(image, "bufferView", nook_document_add_view(document, file, size));
    nook_json_set(image, "mimeType", cJSON_CreateString(type));
    nook_json_set(image, "uri", NULL);
}

static bool store_pixels(gltf_document *document, cJSON *image, decoded_image from) {
    if (!from.pixels) return false;
    char *png = NULL;
    size_t size = 0;
    FILE *file = nook_need(open_memstream(&png, &size));
    const nook_status status =
        nook_write_png(file, &(nook_image){*from.pixels, (int)from.width, (int)from.height, 4});
    fclose(file);
    if (status == NOOK_OK) store_as(document, image, png, size, "image/png");
    free(png), free(from.pixels);
    return nook_cli_check(document->path, status);
}

bool nook_image_store(gltf_document *document, cJSON *image, const void *file, size_t size) {
    const char *type = type_of(file, size);
    if (type) store_as(document, image, file, size, type);
    return type || (size && store_pixels(document, image, nook_image_decode_file(file, size)));
}

int nook_image_add(gltf_document *document, decoded_image pixels) {
    cJSON *image = cJSON_CreateObject();
    store_pixels(document, image, pixels);
    return nook_document_add(document, GLTF_IMAGES, image, -1);
}

void nook_image_embed(gltf_document *document, int number) {
    gltf_entry *entries = document->index[GLTF_IMAGES].items;
    cJSON *image = document_item(document, GLTF_IMAGES, number);
    const char *uri = json_text(image, "uri", NULL);
    if (!uri || entries[number].is_missing) return;
    byte_list file = {0};
    const bool found = nook_bytes_append_uri(&file, document->path, uri);
    entries[number].is_missing =
        !found || !nook_image_store(document, image, file.items, file.count);
    if (entries[number].is_missing)
        nook_cli_fail(document->path, "warning: image %.200s stays a link: %s", uri,
                      found ? "it is not PNG, JPEG, TGA or BMP" : strerror(errno));
    nook_free_list(&file);
}

// Valid until the document grows. NULL if the image is not in it.
static const uint8_t *file_of(gltf_document *document, int image, size_t *size) {
    nook_image_embed(document, image);
    const cJSON *item = document_item(document, GLTF_IMAGES, image);
    const cJSON *view = document_follow(document, GLTF_VIEWS, item, "bufferView");
    *size = (size_t)json_number(view, "byteLength", 0);
    return view ? (const uint8_t *)document_bytes(document, view) : NULL;
}

double nook_image_count_pixels(gltf_document *document, int image) {
    size_t size;
    int width, height;
    const uint8_t *file = file_of(document, image, &size);
    return file && stbi_info_from_memory(file, (int)size, &width, &height, NULL)
               ? (double)width * height
               : 0;
}

decoded_image nook_image_decode(gltf_document *document, int image) {
    size_t size;
    const uint8_t *file = file_of(document, image, &size);
    const decoded_image decoded = file ? nook_image_decode_file(file, size) : (decoded_image){0};
    if (file && !decoded.pixels)
        nook_cli_fail(
            document->path,
            "warning: image %d is not a PNG or JPEG that can be read, and counts as white", image);
    return decoded;
}
