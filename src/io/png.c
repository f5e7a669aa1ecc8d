// PNG files: a header, one chunk of compressed rows, and an end. Every row has the Up filter: the
// row above is subtracted from it.
//
// libdeflate hashes every byte, which takes most of the time for a large picture of flat colours,
// such as a slice. So a picture is first tried as runs (RFC 1950 and 1951), where a row that
// repeats the one above costs only a memcmp. If that shrinks it too little, libdeflate does the
// job.
#include <assert.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

#include "../base/bits.h"
#include "export.h"

enum { FILTER_UP = 2, LEVEL = 2, LEAST_RATIO = 48 };
enum { END_OF_BLOCK = 256, LONGEST_MATCH = 285, SYMBOLS = 286, MIN_RUN = 3, MAX_RUN = 258 };

typedef struct run_coder {
    uint8_t *next;
    uint64_t pending; // Bits that are not yet a whole byte.
    int pending_count;
    uint16_t codes[SYMBOLS]; // With their first bit lowest.
    uint8_t lengths[SYMBOLS];
} run_coder;

static void put_bits(run_coder *coder, size_t bits, int count) {
    coder->pending |= (uint64_t)bits << coder->pending_count;
    for (coder->pending_count += count; coder->pending_count >= 8; coder->pending_count -= 8) {
        *coder->next++ = (uint8_t)coder->pending;
        coder->pending >>= 8;
    }
}

static void put_symbol(run_coder *coder, size_t symbol) {
    put_bits(coder, coder->codes[symbol], coder->lengths[symbol]);
}

static uint16_t reverse_bits(unsigned bits, int count) {
    unsigned reversed = 0;
    for (int i = 0; i < count; i++) reversed |= (bits >> i & 1) << (count - 1 - i);
    return (uint16_t)reversed;
}

// One Huffman code serves all pictures. Its shares must add up to exactly 1:
// 1/2 + 2/16 + 24/256 + 4/128 + 1/512 + 254/1024.
static uint8_t code_length(int symbol) {
    if (symbol == LONGEST_MATCH) return 1;
    if (symbol == 0 || symbol == FILTER_UP) return 4;
    if (symbol > END_OF_BLOCK) return symbol > LONGEST_MATCH - 5 ? 7 : 8;
    return symbol == 1 ? 9 : 10;
}

// Starts the stream's only block. Its two distances, 1 and `far`, have one bit each.
static void put_header(run_coder *coder, int far) {
    unsigned code = 0;
    for (int length = 1; length <= 10; length++, code *= 2)
        for (int symbol = 0; symbol < SYMBOLS; symbol++) {
            if (code_length(symbol) != length) continue;
            coder->lengths[symbol] = (uint8_t)length;
            coder->codes[symbol] = reverse_bits(code++, length);
        }
    assert(code == 1 << 11);
    put_bits(coder, 0x0178, 16);    // zlib, with no dictionary.
    put_bits(coder, 1 | 2 << 1, 3); // The last block, with codes of its own.
    put_bits(coder, SYMBOLS - 257, 5);
    put_bits(coder, (size_t)far - 1, 5);
    // The code for code lengths has no repeats, which come first, and four bits for each length.
    put_bits(coder, 19 - 4, 4);
    for (int i = 0; i < 19; i++) put_bits(coder, i < 3 ? 0 : 4, 3);
    for (int i = 0; i < SYMBOLS; i++) put_bits(coder, reverse_bits(coder->lengths[i], 4), 4);
    for (int i = 1; i <= far; i++) put_bits(coder, reverse_bits(i == 1 || i == far, 4), 4);
}

// Returns the bytes left over, which are too few for a match.
static size_t put_run(run_coder *coder, size_t size, bool is_far) {
    for (; size >= MAX_RUN; size -= MAX_RUN)
        put_bits(coder, coder->codes[LONGEST_MATCH] | (size_t)is_far << 1, 2);
    if (size < MIN_RUN) return size;
    const size_t past_least = size - MIN_RUN;
    const int extra_bits = past_least < 8 ? 0 : highest_bit(past_least) - 2;
    put_symbol(coder, END_OF_BLOCK + 1 + 4 * (size_t)extra_bits + (past_least >> extra_bits));
    put_bits(coder, past_least & low_bits(extra_bits), extra_bits);
    put_bits(coder, is_far, 1);
    return 0;
}

// How many of `size` bytes in a row equal those `distance` before them.
static size_t run_length(const uint8_t *bytes, size_t size, size_t distance) {
    const uint8_t *before = bytes - distance;
    size_t length = 0;
    while (length + 16 <= size && !memcmp(bytes + length, before + length, 16)) length += 16;
    while (length < size && bytes[length] == before[length]) length++;
    return length;
}

static void put_row(run_coder *coder, const uint8_t *row, size_t size, size_t far) {
    for (size_t i = 0; i < size;) {
        size_t length = i >= 1 ? run_length(row + i, size - i, 1) : 0;
        const bool is_far = length < MIN_RUN && i >= far;
        if (is_far) length = run_length(row + i, size - i, far);
        if (length >= MIN_RUN)
            i += length - put_run(coder, length, is_far);
        else
            put_symbol(coder, row[i++]);
    }
}

// A filtered row starts with its filter's number.
static size_t filtered_size(const nook_image *image) {
    return 1 + (size_t)image->width * (size_t)image->channels;
}

static void filter_row(const nook_image *image, int y, uint8_t *restrict to) {
    const size_t size = filtered_size(image) - 1;
    const uint8_t *row = image->pixels + (size_t)y * size, *above = y ? row - size : row;
    *to++ = FILTER_UP;
    if (y == 0) memcpy(to, row, size);
    for (size_t i = 0; y && i < size; i++) to[i] = (uint8_t)(row[i] - above[i]);
}

// Returns the stream's size, or 0 once it passes `limit`, which it does by one row at most.
static size_t write_runs(const nook_image *image, uint8_t *filtered, uint8_t *stream,
                         size_t limit) {
    enum { ADLER_BASE = 65521 };
    const size_t size = filtered_size(image),
                 far = image->channels > 1 ? (size_t)image->channels : 2;
    run_coder coder = {.next = stream};
    put_header(&coder, (int)far);
    uint32_t adler = 1;
    for (int y = 0; y < image->height; y++) {
        if ((size_t)(coder.next - stream) > limit) return 0;
        const uint8_t *row = image->pixels + (size_t)y * (size - 1);
        if (y == 0 || memcmp(row, row - (size - 1), size - 1) != 0) {
            filter_row(image, y, filtered);
            put_row(&coder, filtered, size, far);
            adler = libdeflate_adler32(adler, filtered, size);
            continue;
        }
        put_symbol(&coder, FILTER_UP);
        put_symbol(&coder, 0);
        for (size_t left = put_run(&coder, size - 2, false); left; left--) put_symbol(&coder, 0);
        const uint64_t sum = ((adler & 0xffff) + FILTER_UP) % ADLER_BASE;
        adler = (uint32_t)(((adler >> 16) + sum * size) % ADLER_BASE << 16 | sum);
    }
    put_symbol(&coder, END_OF_BLOCK);
    put_bits(&coder, 0, -coder.pending_count & 7);
    for (int shift = 24; shift >= 0; shift -= 8) put_bits(&coder, adler >> shift & 0xff, 8);
    return (size_t)(coder.next - stream);
}

static size_t compress_rows(const nook_image *image, uint8_t **stream) {
    const size_t row_size = filtered_size(image), size = row_size * (size_t)image->height;
    const size_t room = libdeflate_zlib_compress_bound(NULL, size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): an image has at least one row.
    uint8_t *filtered = compressor ? malloc(size) : NULL;
    *stream = filtered ? malloc(room) : NULL;
    for (int y = 0; *stream && y < image->height; y++)
        filter_row(image, y, filtered + (size_t)y * row_size);
    const size_t written =
        *stream ? libdeflate_zlib_compress(compressor, filtered, size, *stream, room) : 0;
    free(filtered);
    libdeflate_free_compressor(compressor);
    return written;
}

// Returns the zlib stream's size and sets `*stream` to it, for the caller to free; or returns 0 if
// memory runs out. `image->channels` is taken as the bytes of a pixel.
static size_t deflate_image(const nook_image *image, uint8_t **stream) {
    enum { HEADER_ROOM = 256 };
    const size_t row_size = filtered_size(image);
    const size_t limit = row_size * (size_t)image->height / LEAST_RATIO;
    // A byte takes at most 10 bits. The filtered row is kept after the stream.
    const size_t room = HEADER_ROOM + limit + 2 * row_size;
    *stream = malloc(room + row_size);
    if (!*stream) return 0;
    const size_t size = write_runs(image, *stream + room, *stream, limit);
    if (size) return size;
    free(*stream);
    return compress_rows(image, stream);
}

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
    const size_t stream_size = deflate_image(image, &stream);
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
