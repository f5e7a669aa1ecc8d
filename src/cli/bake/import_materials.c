#include "import_materials.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../output.h"
#include "base/point3.h"
#include "image.h"

typedef struct material_import {
    void *assimp;
    const struct aiScene *scene;
    const struct aiMaterial *material;
    gltf_document *document;
    cJSON *known; // The number of each image that has been added, by its name.
} material_import;

// Overwrites `values` if the material has them.
static void get(const material_import *job, const char *key, unsigned type, unsigned index,
                float *values, unsigned count) {
    NOOK_IN(job->assimp, aiGetMaterialFloatArray)(job->material, key, type, index, values, &count);
}

// A file may be named in Latin-1 and stored in UTF-8, or by where it was on its maker's disk.
static void link_to(const gltf_document *document, const char *name, cJSON *image) {
    for (int attempt = 0, found = false; attempt < 3 && !found; attempt++) {
        byte_list utf8 = {0}, uri = {0}, file = {0};
        nook_bytes_append_utf8(&utf8, name, strlen(name));
        for (const char *at = attempt == 0   ? name
                              : attempt == 1 ? nook_path_name(utf8.items)
                                             : utf8.items;
             *at; at++) {
            char code[4];
            const bool is_plain = isalnum((uint8_t)*at) || strchr("/.-_", *at);
            nook_bytes_append(
                &uri, code,
                (size_t)snprintf(code, sizeof code, is_plain ? "%c" : "%%%02X", (uint8_t)*at));
        }
        nook_bytes_append(&uri, NULL, 0);
        found = nook_bytes_append_uri(&file, document->path, uri.items);
        nook_json_set(image, "uri", cJSON_CreateString(uri.items));
        nook_free_list(&utf8), nook_free_list(&uri), nook_free_list(&file);
    }
}

// The image for one of the material's maps, or -1.
static int image_of(const material_import *job, enum aiTextureType type) {
    struct aiString name = {0};
    NOOK_IN(job->assimp, aiGetMaterialString)(job->material, AI_MATKEY_TEXTURE(type, 0), &name);
    if (!name.length) return -1;
    const cJSON *known = cJSON_GetObjectItemCaseSensitive(job->known, name.data);
    if (known) return known->valueint;
    cJSON *number = cJSON_AddNumberToObject(job->known, name.data, 0),
          *image = cJSON_CreateObject();
    for (unsigned i = 0; i < job->scene->mNumTextures && !image->child; i++) {
        const struct aiTexture *own = job->scene->mTextures[i];
        // One with no height is a file, and its width is its size.
        if (!own->mHeight && (*name.data == '*' ? strtoul(name.data + 1, NULL, 10) == i
                                                : !strcmp(own->mFilename.data, name.data)))
            nook_image_store(job->document, image, own->pcData, own->mWidth);
    }
    for (char *slash = name.data; (slash = strchr(slash, '\\'));) *slash = '/';
    if (!image->child) link_to(job->document, name.data, image);
    return (int)cJSON_SetNumberHelper(number,
                                      nook_document_add(job->document, GLTF_IMAGES, image, -1));
}

// glTF packs maps into the channels of one image. Channel `to` of `base`, or of white, becomes the
// alpha of `map` if it has any, or else its grey. Returns the new image.
static int merge(gltf_document *document, int base, int map, size_t to) {
    if (map < 0) return base;
    decoded_image under = nook_image_decode(document, base),
                  over = nook_image_decode(document, map);
    size_t from = 0;
    for (size_t i = 0; i < over.width * over.height; i++)
        if (over.pixels[i][3] < 255) from = 3;
    if (over.pixels && !(base == map && from == to)) {
        const size_t width = under.width > over.width ? under.width : over.width,
                     height = under.height > over.height ? under.height : over.height;
        const decoded_image merged = {nook_new(width * height, 4), width, height};
        for (size_t y = 0; y < height; y++)
            for (size_t x = 0; x < width; x++) {
                uint8_t *pixel = memset(merged.pixels[y * width + x], 255, 4);
                if (under.pixels)
                    memcpy(pixel,
                           under.pixels[y * under.height / height * under.width +
                                        x * under.width / width],
                           4);
                pixel[to] = over.pixels[y * over.height / height * over.width +
                                        x * over.width / width][from];
            }
        base = nook_image_add(document, merged);
    }
    free(under.pixels), free(over.pixels);
    return base;
}

// An OBJ's bump map is a normal map from some tools, and heights in grey from others.
static int normals_from_bump(gltf_document *document, int image) {
    const decoded_image bump = nook_image_decode(document, image);
    const size_t width = bump.width, count = width * bump.height;
    bool is_grey = count > 0;
    for (size_t i = 0; i < count; i++)
        is_grey = is_grey && abs(bump.pixels[i][0] - bump.pixels[i][2]) < 8;
    const decoded_image normals = {is_grey ? nook_new(count, 4) : NULL, width, bump.height};
    for (size_t i = 0; is_grey && i < count; i++) {
        // White stands four texels above black.
        const int here = *bump.pixels[i], right = *bump.pixels[i - i % width + (i + 1) % width],
                  below = *bump.pixels[(i + width) % count];
        const point3 n = point_unit((point3){here - right, below - here, 64}, (point3){0});
        for (int c = 0; c < 4; c++)
            normals.pixels[i][c] = (uint8_t)(128 + 127 * (double[]){n.x, n.y, n.z, 1}[c]);
    }
    free(bump.pixels);
    return is_grey ? nook_image_add(document, normals) : image;
}

static void set_texture(gltf_document *document, cJSON *object, const char *key, int image) {
    if (image < 0) return;
    cJSON *texture = cJSON_CreateObject();
    json_set_number(texture, "source", image);
    json_set_number(cJSON_AddObjectToObject(object, key), "index",
                    nook_document_add(document, GLTF_TEXTURES, texture, -1));
}

// A colour that multiplies a map is white if the file has black, or Assimp's default, for none.
static void set_factor(cJSON *object, const char *key, const float *color, int count,
                       bool has_map) {
    const bool is_unset = has_map && color[0] == color[1] && color[0] == color[2] &&
                          (color[0] == 0 || color[0] == 0.6f);
    double factor[4];
    for (int i = 0; i < count; i++)
        factor[i] = is_unset && i < 3 ? 1 : round(1e6 * clamped(color[i], 0, 1)) / 1e6;
    nook_json_set(object, key, cJSON_CreateDoubleArray(factor, count));
}

static void convert(const material_import *job, cJSON *material) {
    gltf_document *document = job->document;
    cJSON *name = cJSON_DetachItemFromObject(material, "name");
    while (material->child) cJSON_DeleteItemFromArray(material, 0);
    float color[4] = {1, 1, 1, 1}, glow[3] = {0}, shininess = 0, roughness = 0, metal = 0;
    get(job, AI_MATKEY_COLOR_DIFFUSE, color, 3);
    get(job, AI_MATKEY_OPACITY, color + 3, 1);
    get(job, AI_MATKEY_COLOR_EMISSIVE, glow, 3);
    get(job, AI_MATKEY_SHININESS, &shininess, 1);
    get(job, AI_MATKEY_METALLIC_FACTOR, &metal, 1);

    get(job, AI_MATKEY_ROUGHNESS_FACTOR, &roughness, 1);
    // Some versions of Assimp give 0 where the file says nothing.
    if (roughness == 0) roughness = 1 - sqrtf(fmaxf(shininess, 0) / 1000);
    const int colors = image_of(job, aiTextureType_DIFFUSE),
              opacities = image_of(job, aiTextureType_OPACITY),
              glows = image_of(job, aiTextureType_EMISSIVE),
              normals = image_of(job, aiTextureType_NORMALS),
              roughnesses = image_of(job, aiTextureType_DIFFUSE_ROUGHNESS),
              metals = image_of(job, aiTextureType_METALNESS),
              speculars = image_of(job, aiTextureType_SPECULAR);

    cJSON *pbr = cJSON_AddObjectToObject(material, "pbrMetallicRoughness");
    if (!cJSON_IsString(name) || strcmp(name->valuestring, AI_DEFAULT_MATERIAL_NAME) != 0)
        set_factor(pbr, "baseColorFactor", color, 4, colors >= 0);
    json_set_number(pbr, "metallicFactor", metals >= 0 ? 1 : clamped(metal, 0, 1));
    json_set_number(pbr, "roughnessFactor", roughnesses >= 0 ? 1 : clamped(roughness, 0, 1));
    set_factor(material, "emissiveFactor", glow, 3, glows >= 0);
    set_texture(document, pbr, "baseColorTexture", merge(document, colors, opacities, 3));
    set_texture(document, pbr, "metallicRoughnessTexture",
                merge(document, merge(document, -1, roughnesses, 1), metals, 2));
    set_texture(document, material, "emissiveTexture", glows);
    set_texture(document, material, "normalTexture",
                normals >= 0 ? normals
                             : normals_from_bump(document, image_of(job, aiTextureType_HEIGHT)));
    if (color[3] < 1 || opacities >= 0) cJSON_AddStringToObject(material, "alphaMode", "BLEND");

    nook_json_set(material, "name", name);
    if (speculars < 0) return;
    const char *specular = "KHR_materials_specular";
    set_texture(document,
                cJSON_AddObjectToObject(cJSON_AddObjectToObject(material, "extensions"), specular),
                "specularColorTexture", speculars);
    nook_json_set(document->json, "extensionsUsed", cJSON_CreateStringArray(&specular, 1));
}

void nook_import_materials(void *assimp, const struct aiScene *scene, gltf_document *document) {
    nook_json_set(document->json, "extensionsUsed", NULL);
    nook_json_set(document->json, "extensionsRequired", NULL);
    for (gltf_array array = GLTF_TEXTURES; array <= GLTF_IMAGES; array++)
        document->index[array].count = 0;
    cJSON *mesh, *primitive;
    cJSON_ArrayForEach(mesh, nook_json_get(document->json, "meshes")) {
        cJSON_ArrayForEach(primitive, nook_json_get(mesh, "primitives"))
            nook_json_set(primitive, "extensions", NULL);
    }
    material_import job = {assimp, scene, NULL, document, cJSON_CreateObject()};
    for (unsigned i = 0; i < scene->mNumMaterials && i < document->index[GLTF_MATERIALS].count;
         i++) {
        job.material = scene->mMaterials[i];
        convert(&job, document_item(document, GLTF_MATERIALS, (int)i));
    }
    cJSON_Delete(job.known);
}
