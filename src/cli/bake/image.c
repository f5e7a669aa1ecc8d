// A private copy of stb_image: its shared library would add to the start of every run.
#include "image.h"

#include <nook/export.h>

#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_MAX_DIMENSIONS NOOK_MAX_IMAGE_SIDE
#ifndef __clang_analyzer__ // Its code is not ours to check.
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

double nook_count_pixels(const void *file, size_t size) {
    int width, height;
    return stbi_info_from_memory(file, (int)size, &width, &height, NULL) ? (double)width * height
                                                                         : 0;
}

uint8_t *nook_decode_image(const void *file, size_t size, int *width, int *height) {
    return stbi_load_from_memory(file, (int)size, width, height, NULL, 4);
}
