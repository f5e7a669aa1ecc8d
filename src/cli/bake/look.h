// What a part's material says of its colour and opacity.
#ifndef NOOK_CLI_BAKE_LOOK_H
#define NOOK_CLI_BAKE_LOOK_H

#include "image.h"
#include "model.h"

typedef struct texture_use {
    int image; // Or -1 for none.
    uv_source uvs;
    const cJSON *sampler;
} texture_use;

typedef struct part_look {
    double color[4]; // Its alpha is 1 unless it has one of the next two.
    bool has_color, blends;
    double cutoff;       // Above 0 for a cut-out.
    double transmission; // The share of light that glass lets through.
    texture_use colors, normals, occlusion, transmissions;
} part_look;

part_look nook_part_look(const gltf_document *document, const model_part *part);

// A model's images that have been asked for, by number.
typedef struct image_set {
    decoded_image *images;
    bool *wanted;
    size_t count;
} image_set;

image_set nook_image_set(const gltf_document *document);
void nook_image_set_release(image_set *set);

// Measures the wanted images, and then decodes them. Reports its own errors, and returns false.
bool nook_image_set_decode(image_set *set, gltf_document *document);

#endif
