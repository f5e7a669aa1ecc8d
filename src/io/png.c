// PNG by stb_image_write, with libdeflate in place of its own, far slower, compressor.
#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

#include "export.h"

// What compress() last gave to stb, which does not free it if its own next allocation fails.
static _Thread_local unsigned char *compressed;

static unsigned char *compress(unsigned char *data, int size, int *compressed_size, int level) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    const size_t room = libdeflate_zlib_compress_bound(NULL, (size_t)size);
    compressed = compressor ? malloc(room) : NULL;
    if (compressed)
        *compressed_size =
            (int)libdeflate_zlib_compress(compressor, data, (size_t)size, compressed, room);
    libdeflate_free_compressor(compressor);
    return compressed;
}

// A private copy, so that its settings are not those of an engine that uses stb too.
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBIW_ZLIB_COMPRESS compress
#include <stb_image_write.h>

static void choose_settings(void) {
    enum { FILTER_UP = 2 }; // Trying all five filters on each row would take most of the time.
    stbi_write_force_png_filter = FILTER_UP;
    stbi_write_png_compression_level = 2;
}

nook_status nook_encode_png(const nook_image *image, uint8_t **png, size_t *size) {
    if (!image || !image->pixels) return NOOK_ERROR_ARGUMENT;
    const int width = image->width, height = image->height, channels = image->channels;
    if (width < 1 || height < 1 || channels < 1 || channels > 4) return NOOK_ERROR_VALUE;
    if (width > NOOK_MAX_IMAGE_SIDE || height > NOOK_MAX_IMAGE_SIDE) return NOOK_ERROR_LIMIT;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_settings);
    int length = 0;
    compressed = NULL;
    *png = stbi_write_png_to_mem(image->pixels, 0, width, height, channels, &length);
    if (!*png) free(compressed);
    *size = (size_t)length;
    return *png ? NOOK_OK : NOOK_ERROR_MEMORY;
}

nook_status nook_write_png(FILE *file, const nook_image *image) {
    uint8_t *png;
    size_t size;
    const nook_status status = file ? nook_encode_png(image, &png, &size) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    fwrite(png, 1, size, file);
    free(png);
    return finish_file(file);
}
