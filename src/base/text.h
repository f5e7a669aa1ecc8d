// Making a user's text safe to write into a line of JSON, OBJ or a terminal.
#ifndef NOOK_BASE_TEXT_H
#define NOOK_BASE_TEXT_H

#include <stddef.h>
#include <stdint.h>

// The length of the printable UTF-8 character that `text` starts with, or 0 if it has none.
static inline size_t printable_length(const unsigned char *text) {
    if (text[0] < 0x80) return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc0 || text[0] >= 0xf8) return 0;
    const size_t length = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint32_t code = text[0] & 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    const uint32_t least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
    return code >= least && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

// Copies as much of `text` as fits in `size` bytes, with '_' for each byte that is not printable.
static inline char *copy_printable(char *copy, size_t size, const char *text) {
    size_t at = 0;
    while (text[at] && at + 4 < size) {
        size_t length = printable_length((const unsigned char *)text + at);
        if (length == 0) copy[at++] = '_';
        for (; length > 0; length--, at++) copy[at] = text[at];
    }
    copy[at] = '\0';
    return copy;
}

#endif
