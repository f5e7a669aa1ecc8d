#include "look.h"

#include <stdlib.h>
#include <string.h>

#include "../report.h"

#define MAX_PIXELS 0x1p31

static texture_use use_of(const gltf_document *document, const cJSON *info) {
    const cJSON *texture = document_follow(document, GLTF_TEXTURES, info, "index"),
                *transform = nook_json_get(info, "extensions/KHR_texture_transform"),
                *source = nook_json_get(texture, "source"),
                *extensions = nook_json_get(texture, "extensions");
    if (!source && extensions) source = nook_json_get(extensions->child, "source"); // WebP or KTX.
    const double set = json_number(transform, "texCoord", json_number(info, "texCoord", 0));
    return (texture_use){document_number(document, GLTF_IMAGES, source),
                         {(int)clamped(set, 0, INT16_MAX), transform},
                         document_follow(document, GLTF_SAMPLERS, texture, "sampler")};
}

part_look nook_part_look(const gltf_document *document, const model_part *part) {
    const cJSON *material = part->material,
                *glass = nook_json_get(material, "extensions/KHR_materials_transmission"),
                *glossy = nook_json_get(material, "extensions/KHR_materials_pbrSpecularGlossiness"),
                *pbr = glossy ? glossy : nook_json_get(material, "pbrMetallicRoughness");
    const char *mode = json_text(material, "alphaMode", ""),
               *factor = glossy ? "diffuseFactor" : "baseColorFactor";
    part_look look = {
        {1, 1, 1, 1},
        .blends = !strcmp(mode, "BLEND"),
        .cutoff =
            strcmp(mode, "MASK") ? 0 : clamped(json_number(material, "alphaCutoff", 0.5), 0, 2),
        .transmission = clamped(json_number(glass, "transmissionFactor", 0), 0, 1),
        .colors =
            use_of(document, nook_json_get(pbr, glossy ? "diffuseTexture" : "baseColorTexture")),
        .normals = use_of(document, nook_json_get(material, "normalTexture")),
        .occlusion = use_of(document, nook_json_get(material, "occlusionTexture")),
        .transmissions = use_of(document, nook_json_get(glass, "transmissionTexture"))};
    look.has_color = nook_json_get(pbr, factor) || look.colors.image >= 0;
    nook_json_numbers(pbr, factor, look.color, look.blends || look.cutoff > 0 ? 4 : 3);
    for (int c = 0; c < 4; c++) look.color[c] = clamped(look.color[c], 0, 1);
    return look;
}

image_set nook_image_set(const gltf_document *document) {
    const size_t count = document->index[GLTF_IMAGES].count;
    return (image_set){nook_new(count, sizeof(decoded_image)), nook_new(count, sizeof(bool)),
                       count};
}

void nook_image_set_release(image_set *set) {
    for (size_t i = 0; i < set->count; i++) free(set->images[i].pixels);
    free(set->images);
    free(set->wanted);
}

bool nook_image_set_decode(image_set *set, gltf_document *document) {
    double pixels = 0;
    for (size_t i = 0; i < set->count; i++)
        if (set->wanted[i]) pixels += nook_image_count_pixels(document, (int)i);
    if (pixels > MAX_PIXELS)
        return nook_cli_fail(document->path, "its images are past the limit of %.0f pixels",
                             MAX_PIXELS);
    for (size_t i = 0; i < set->count; i++)
        if (set->wanted[i]) set->images[i] = nook_image_decode(document, (int)i);
    return true;
}
