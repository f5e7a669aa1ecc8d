// XXH32, as the xxHash specification defines it. It needs no table, and is several times as fast as
// a CRC that does without special instructions.
#include "stream.h"

static const uint32_t primes[5] = {0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu, 0x165667b1u};

static uint32_t rotate(uint32_t bits, int count) { return bits << count | bits >> (32 - count); }

static uint32_t absorb(uint32_t lane, const uint8_t *bytes) {
    return rotate(lane + load_u32(bytes) * primes[1], 13) * primes[0];
}

static uint32_t hash_stripes(const uint8_t *bytes, size_t count) {
    uint32_t a = primes[0] + primes[1], b = primes[1], c = 0, d = 0 - primes[0];
    for (; count--; bytes += 16) {
        a = absorb(a, bytes);
        b = absorb(b, bytes + 4);
        c = absorb(c, bytes + 8);
        d = absorb(d, bytes + 12);
    }
    return rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
}

uint32_t nook_checksum(const uint8_t *bytes, size_t size) {
    uint32_t hash = (size < 16 ? primes[4] : hash_stripes(bytes, size / 16)) + (uint32_t)size;
    size_t at = size / 16 * 16;
    for (; at + 4 <= size; at += 4)
        hash = rotate(hash + load_u32(bytes + at) * primes[2], 17) * primes[3];
    for (; at < size; at++) hash = rotate(hash + bytes[at] * primes[4], 11) * primes[0];
    hash = (hash ^ hash >> 15) * primes[1];
    hash = (hash ^ hash >> 13) * primes[2];
    return hash ^ hash >> 16;
}
