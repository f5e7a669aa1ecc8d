#include "stream.h"

#include <string.h>

#include "../base/bits.h"

// A plane is stored as a tree of tiers, in which each bit says whether a byte of the next tier is
// there. Tiers of 1, 8, 64 and 512 bytes lead to the plane's 4096. Laid end to end, bit i of the
// whole stands for byte i + 1.
enum {
    NOOK_TREE_MASKS = 1 + 8 + 64 + 512,
    NOOK_TREE_SIZE = NOOK_TREE_MASKS + 4 * NOOK_PLANE_WORDS
};

static void write_bytes(nook_writer *writer, const uint8_t *bytes, size_t size) {
    if (writer->size + size <= writer->capacity) memcpy(writer->bytes + writer->size, bytes, size);
    writer->size += size;
}

static void store_u32(uint8_t *bytes, uint32_t value) {
    const uint8_t parts[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                              (uint8_t)(value >> 24)};
    memcpy(bytes, parts, sizeof parts);
}

static uint64_t load_u64(const uint8_t *bytes) {
    return load_u32(bytes) | (uint64_t)load_u32(bytes + 4) << 32;
}

void nook_write_number(nook_writer *writer, uint32_t value, int width) {
    uint8_t bytes[4];
    store_u32(bytes, value);
    write_bytes(writer, bytes, (size_t)width);
}

static uint8_t read_byte(nook_reader *reader) {
    if (reader->next < reader->end) return *reader->next++;
    reader->overrun = true;
    return 0;
}

uint32_t nook_read_number(nook_reader *reader, int width) {
    uint32_t value = 0;
    for (int i = 0; i < width; i++) value |= (uint32_t)read_byte(reader) << 8 * i;
    return value;
}

// Bit i says whether byte i of `bytes` is not zero.
static uint8_t nonzero_bytes(uint64_t bytes) {
    const uint64_t low = UINT64_C(0x7f7f7f7f7f7f7f7f);
    const uint64_t top_bits = (((bytes & low) + low) | bytes) & ~low;
    return (uint8_t)(top_bits * UINT64_C(0x0002040810204081) >> 56);
}

// Reads the masks at `at`, and returns how many bytes they are: 1 for the root, and otherwise 8.
static int masks_at(const uint8_t *tree, int at, uint64_t *masks) {
    *masks = at ? load_u64(tree + at) : tree[0];
    return at ? 8 : 1;
}

void nook_write_plane(nook_writer *writer, const uint32_t plane[NOOK_PLANE_WORDS]) {
    uint8_t tree[NOOK_TREE_SIZE], kept[NOOK_TREE_SIZE], *leaves = tree + NOOK_TREE_MASKS;
    for (int word = 0; word < 32; word++) store_u32(leaves + 4 * word, plane[word]);
    for (int word = 32; word < NOOK_PLANE_WORDS; word++)
        store_u32(leaves + 4 * word, plane[word] ^ plane[word - 32]);
    for (int at = NOOK_TREE_MASKS; at--;) tree[at] = nonzero_bytes(load_u64(tree + 8 * at + 1));

    size_t size = 0;
    kept[size++] = tree[0];
    for (int at = 0; at < NOOK_TREE_MASKS;) {
        const uint8_t *children = tree + 8 * at + 1;
        uint64_t masks;
        at += masks_at(tree, at, &masks);
        for (; masks; masks &= masks - 1) kept[size++] = children[lowest_bit(masks)];
    }
    write_bytes(writer, kept, size);
}

void nook_read_plane(nook_reader *reader, uint32_t plane[NOOK_PLANE_WORDS]) {
    nook_reader local = *reader; // The stores below could alias the original.
    uint8_t tree[NOOK_TREE_SIZE] = {read_byte(&local)};
    for (int at = 0; at < NOOK_TREE_MASKS;) {
        uint8_t *children = tree + 8 * at + 1;
        uint64_t masks;
        at += masks_at(tree, at, &masks);
        for (; masks; masks &= masks - 1) children[lowest_bit(masks)] = read_byte(&local);
    }
    *reader = local;

    const uint8_t *leaves = tree + NOOK_TREE_MASKS;
    for (int word = 0; word < NOOK_PLANE_WORDS; word++) plane[word] = load_u32(leaves + 4 * word);
    for (int word = 32; word < NOOK_PLANE_WORDS; word++) plane[word] ^= plane[word - 32];
}
