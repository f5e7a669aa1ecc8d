// The pieces that a saved chunk is made of: little-endian numbers, planes and a checksum.
// docs/chunk-format.md specifies them.
#ifndef NOOK_WORLD_STREAM_H
#define NOOK_WORLD_STREAM_H

#include "../block/packed.h"

// It counts all that is written, but stores only what fits.
typedef struct nook_writer {
    uint8_t *bytes;
    size_t capacity, size;
} nook_writer;

// Reading past the end gives zeroes and sets `overrun`.
typedef struct nook_reader {
    const uint8_t *next, *end;
    bool overrun;
} nook_reader;

void nook_write_number(nook_writer *writer, uint32_t value, int width);
uint32_t nook_read_number(nook_reader *reader, int width);

void nook_write_plane(nook_writer *writer, const uint32_t plane[NOOK_PLANE_WORDS]);
void nook_read_plane(nook_reader *reader, uint32_t plane[NOOK_PLANE_WORDS]);

// XXH32 with seed 0.
uint32_t nook_checksum(const uint8_t *bytes, size_t size);

static inline uint32_t load_u32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
