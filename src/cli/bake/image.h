// A document's images, by number. One that cannot be read gets a warning, and stays as it is.
#ifndef NOOK_CLI_BAKE_IMAGE_H
#define NOOK_CLI_BAKE_IMAGE_H

#include "document.h"

// RGBA rows from the top, for free(). All zero if there are none.
typedef struct decoded_image {
    uint8_t (*pixels)[4];
    size_t width, height;
} decoded_image;

// Puts a file in `image`, as a PNG if it is a TGA or BMP. Returns false if it is no image.
bool nook_image_store(gltf_document *document, cJSON *image, const void *file, size_t size);

// Takes in the file that an image links to.
void nook_image_embed(gltf_document *document, int number);

// Adds a PNG of the pixels, and frees them.
int nook_image_add(gltf_document *document, decoded_image pixels);

// From its header.
double nook_image_count_pixels(gltf_document *document, int image);

decoded_image nook_image_decode(gltf_document *document, int image);
decoded_image nook_image_decode_file(const void *file, size_t size);

#endif
