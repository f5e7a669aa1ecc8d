// 16-bit grey PNG, which stb_image_write lacks. Its rows are laid out and filtered just as those
// of 8-bit grey with alpha are, so only the header differs.
#include <libdeflate.h>
#include <stdlib.h>

#include "export.h"

// Where IHDR, the first chunk, has these.
enum { HEADER_TYPE = 12, BIT_DEPTH = 24, COLOR_TYPE = 25, HEADER_CRC = 29 };

static void put_big_endian(uint8_t *to, uint32_t value, int size) {
    for (int i = 0; i < size; i++) to[i] = (uint8_t)(value >> 8 * (size - 1 - i));
}

nook_status nook_write_png16(FILE *file, const uint16_t *pixels, int width, int height) {
    if (!file || !pixels) return NOOK_ERROR_ARGUMENT;
    if (width < 1 || height < 1) return NOOK_ERROR_VALUE;
    if (width > NOOK_MAX_IMAGE_SIDE || height > NOOK_MAX_IMAGE_SIDE) return NOOK_ERROR_LIMIT;
    const size_t count = (size_t)width * (size_t)height;
    uint8_t *pairs = malloc(2 * count), *png;
    if (!pairs) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++) put_big_endian(pairs + 2 * i, pixels[i], 2);
    size_t size;
    const nook_status status = nook_encode_png(&(nook_image){pairs, width, height, 2}, &png, &size);
    free(pairs);
    if (status != NOOK_OK) return status;

    png[BIT_DEPTH] = 16;
    png[COLOR_TYPE] = 0;
    put_big_endian(png + HEADER_CRC,
                   libdeflate_crc32(0, png + HEADER_TYPE, HEADER_CRC - HEADER_TYPE), 4);
    fwrite(png, 1, size, file);
    free(png);
    return finish_file(file);
}
