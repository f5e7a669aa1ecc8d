#include "vox_file.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void put_bytes(nook_vox_file *file, const void *bytes, size_t size) {
    if (size > sizeof file->bytes - file->size) abort();
    if (size) memcpy(file->bytes + file->size, bytes, size);
    file->size += size;
}

static void set_int(nook_vox_file *file, size_t offset, size_t value) {
    for (size_t i = 0; i < 4; i++) file->bytes[offset + i] = (uint8_t)(value >> 8 * i);
}

static void put_int(nook_vox_file *file, size_t value) {
    put_bytes(file, "    ", 4);
    set_int(file, file->size - 4, value);
}

static void put_dict(nook_vox_file *file, const char *text) {
    const size_t start = file->size;
    size_t strings = 0;
    put_int(file, 0);
    for (; *text; strings++) {
        const size_t length = strcspn(text, "=;");
        put_int(file, length);
        put_bytes(file, text, length);
        text += length + (text[length] != '\0');
    }
    set_int(file, start, strings / 2);
}

void nook_file_begin(nook_vox_file *file, int version) {
    file->size = 0;
    put_bytes(file, "VOX ", 4);
    put_int(file, (size_t)version);
    put_bytes(file, "MAIN\0\0\0\0\0\0\0\0", 12);
}

size_t nook_file_chunk(nook_vox_file *file, const char *id, const char *layout, ...) {
    put_bytes(file, id, 4);
    put_int(file, 0);
    put_int(file, 0);
    const size_t content = file->size;
    va_list arguments;
    va_start(arguments, layout);
    for (; *layout; layout++) {
        if (*layout == 'i') put_int(file, (size_t)va_arg(arguments, int));
        if (*layout == 'd') put_dict(file, va_arg(arguments, const char *));
        if (*layout == 'b') {
            const size_t size = va_arg(arguments, size_t);
            put_bytes(file, va_arg(arguments, const void *), size);
        }
    }
    va_end(arguments);
    set_int(file, content - 8, file->size - content);
    set_int(file, 16, file->size - 20);
    return content;
}

size_t nook_file_model(nook_vox_file *file, int size_x, int size_y, int size_z, const void *voxels,
                       size_t count) {
    nook_file_chunk(file, "SIZE", "iii", size_x, size_y, size_z);
    return nook_file_chunk(file, "XYZI", "ib", (int)count, 4 * count, voxels) + 4;
}

// A zlib stream of one stored block (RFC 1950 and 1951).
void nook_file_compressed_model(nook_vox_file *file, int size_x, int size_y, int size_z,
                                const uint8_t *cells, size_t count) {
    uint32_t a = 1, b = 0;
    for (size_t i = 0; i < count; i++) {
        a = (a + cells[i]) % 65521;
        b = (b + a) % 65521;
    }
    const uint8_t low = (uint8_t)count, high = (uint8_t)(count >> 8);
    const uint8_t head[] = {0x78, 0x01, 0x01, low, high, (uint8_t)~low, (uint8_t)~high};
    const uint8_t sum[] = {(uint8_t)(b >> 8), (uint8_t)b, (uint8_t)(a >> 8), (uint8_t)a};
    nook_file_chunk(file, "SIZE", "iii", size_x, size_y, size_z);
    nook_file_chunk(file, "TDCZ", "iiibbb", size_x, size_y, size_z, sizeof head, head, count, cells,
                    sizeof sum, sum);
}

size_t nook_file_transform(nook_vox_file *file, int id, const char *attributes, int child,
                           int layer, const char *frame) {
    return nook_file_chunk(file, "nTRN", "idiiiid", id, attributes, child, -1, layer, 1, frame);
}

size_t nook_file_group(nook_vox_file *file, int id, const int32_t *children, size_t count) {
    return nook_file_chunk(file, "nGRP", "idib", id, "", (int)count, 4 * count, children);
}

size_t nook_file_shape(nook_vox_file *file, int id, int model) {
    return nook_file_chunk(file, "nSHP", "idiid", id, "", 1, model, "");
}

void nook_file_sample(nook_vox_file *file) {
    uint8_t floor[40 * 6][4];
    for (int i = 0; i < 40 * 6; i++)
        memcpy(floor[i], (uint8_t[]){(uint8_t)(i % 40), (uint8_t)(i / 40), 0, 1}, 4);
    nook_file_begin(file, 200);
    nook_file_model(file, 40, 6, 1, floor, 40 * 6);
    nook_file_model(file, 1, 1, 3, (uint8_t[]){0, 0, 0, 2, 0, 0, 1, 3, 0, 0, 2, 4}, 3);
    nook_file_transform(file, 0, "", 1, -1, "");
    nook_file_group(file, 1, (int32_t[]){2, 4, 6}, 3);
    nook_file_transform(file, 2, "_name=floor", 3, 0, "");
    nook_file_shape(file, 3, 0);
    nook_file_transform(file, 4, "_name=a \"post\"\nv 1 2 \xe9", 5, 0, "_t=5 0 2;_r=20");
    nook_file_shape(file, 5, 1);
    nook_file_chunk(file, "nTRN", "idiiiidd", 6, "_name=r\xc3\xb4ti", 5, -1, 0, 2, "_t=-9 0 2",
                    "_f=2;_t=-9 0 22");
    nook_file_chunk(file, "MATL", "id", 2, "_type=_metal;_metal=0.75;_rough=0.25");
    nook_file_chunk(file, "MATL", "id", 3, "_type=_glass;_trans=0.25");
    nook_file_chunk(file, "MATL", "id", 4, "_type=_emit;_emit=1");
}
