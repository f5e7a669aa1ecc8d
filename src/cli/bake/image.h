// Reading the images that glTF allows.
#ifndef NOOK_CLI_BAKE_IMAGE_H
#define NOOK_CLI_BAKE_IMAGE_H

#include <stddef.h>
#include <stdint.h>

// From the header of a PNG or JPEG; 0 if it is neither.
double nook_count_pixels(const void *file, size_t size);

// Returns a PNG's or JPEG's RGBA rows from the top, to be freed; or NULL.
uint8_t *nook_decode_image(const void *file, size_t size, int *width, int *height);

#endif
