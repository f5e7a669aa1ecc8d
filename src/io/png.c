// PNG files: a header, one chunk of compressed rows, and an end.
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "deflate.h"
#include "export.h"

static uint8_t *put_big_endian(uint8_t *to, uint32_t value, int size) {
    for (int i = 0; i < size; i++) to[i] = (uint8_t)(value >> 8 * (size - 1 - i));
    return to + size;
}

static uint8_t *put_chunk(uint8_t *to, const char type[4], const void *data, size_t size) {
    to = put_big_endian(to, (uint32_t)size, 4);
    memcpy(to, type, 4);
    memcpy(to + 4, data, size);
    return put_big_endian(to + 4 + size, libdeflate_crc32(0, to, 4 + size), 4);
}

static nook_status check_size(int width, int height) {
    if (width < 1 || height < 1) return NOOK_ERROR_VALUE;
    return width > NOOK_MAX_IMAGE_SIDE || height > NOOK_MAX_IMAGE_SIDE ? NOOK_ERROR_LIMIT : NOOK_OK;
}

// With a `depth` of 16 bits, two of the image's channels are one of the file's.
static nook_status encode(const nook_image *image, uint8_t depth, uint8_t **png, size_t *size) {
    static const uint8_t signature[8] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    static const uint8_t color_types[5] = {[1] = 0, [2] = 4, [3] = 2, [4] = 6}; // By channels.
    enum { CHUNK_FRAME = 12 };
    if (!image || !image->pixels) return NOOK_ERROR_ARGUMENT;
    if (image->channels < 1 || image->channels > 4) return NOOK_ERROR_VALUE;
    const nook_status status = check_size(image->width, image->height);
    if (status != NOOK_OK) return status;

    uint8_t header[13] = {[8] = depth, color_types[image->channels * 8 / depth]}, *stream;
    put_big_endian(header, (uint32_t)image->width, 4);
    put_big_endian(header + 4, (uint32_t)image->height, 4);
    const size_t stream_size = nook_deflate_image(image, &stream);
    *size = sizeof signature + sizeof header + stream_size + (size_t)3 * CHUNK_FRAME;
    *png = stream_size ? malloc(*size) : NULL;
    if (*png) {
        memcpy(*png, signature, sizeof signature);
        uint8_t *next = put_chunk(*png + sizeof signature, "IHDR", header, sizeof header);
        put_chunk(put_chunk(next, "IDAT", stream, stream_size), "IEND", "", 0);
    }
    free(stream);
    return *png ? NOOK_OK : NOOK_ERROR_MEMORY;
}

static nook_status write_file(FILE *file, const nook_image *image, uint8_t depth) {
    uint8_t *png;
    size_t size;
    const nook_status status = file ? encode(image, depth, &png, &size) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    fwrite(png, 1, size, file);
    free(png);
    return finish_file(file);
}

nook_status nook_encode_png(const nook_image *image, uint8_t **png, size_t *size) {
    return encode(image, 8, png, size);
}

nook_status nook_write_png(FILE *file, const nook_image *image) {
    return write_file(file, image, 8);
}

nook_status nook_write_png16(FILE *file, const uint16_t *pixels, int width, int height) {
    nook_status status = file && pixels ? check_size(width, height) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    const size_t count = (size_t)width * (size_t)height;
    uint8_t *pairs = malloc(2 * count);
    if (!pairs) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) put_big_endian(pairs + 2 * i, pixels[i], 2);
    status = write_file(file, &(nook_image){pairs, width, height, 2}, 16);
    free(pairs);
    return status;
}
