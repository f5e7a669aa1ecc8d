#include "bytes.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const nook_allocator heap;

static char *reserve(byte_list *bytes, size_t size) {
    const bool fits = size <= NOOK_MAX_MODEL_BYTES - bytes->count;
    char *end = fits ? nook_list_reserve(&heap, bytes, size + 1, 1) : NULL;
    if (!end) errno = fits ? ENOMEM : EFBIG;
    return end;
}

static bool commit(byte_list *bytes, size_t size) {
    bytes->count += size;
    ((char *)bytes->items)[bytes->count] = '\0';
    return true;
}

bool nook_bytes_append(byte_list *bytes, const void *more, size_t size) {
    char *end = reserve(bytes, size);
    if (end && size) memcpy(end, more, size);
    return end && commit(bytes, size);
}

bool nook_bytes_append_file(byte_list *bytes, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) return false;
    if (!S_ISREG(about.st_mode)) {
        errno = S_ISDIR(about.st_mode) ? EISDIR : ESPIPE;
        return false;
    }
    char *end = reserve(bytes, (size_t)about.st_size);
    FILE *file = end ? fopen(path, "rb") : NULL;
    if (!file) return false;
    const size_t size = fread(end, 1, (size_t)about.st_size, file);
    const bool failed = ferror(file);
    fclose(file);
    return !failed && commit(bytes, size);
}

bool nook_bytes_append_base64(byte_list *bytes, const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t length = strspn(text, digits);
    char *end = reserve(bytes, length);
    if (!end) return false;
    size_t size = 0;
    for (uint32_t i = 0, bits = 0; i < length; i++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, text[i]) - digits);
        if (i % 4) end[size++] = (char)(bits >> (6 - 2 * (i % 4)));
    }
    return commit(bytes, size);
}

void nook_bytes_release(byte_list *bytes) { nook_list_release(&heap, bytes); }

size_t nook_bom_length(const char *text) { return strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3; }
