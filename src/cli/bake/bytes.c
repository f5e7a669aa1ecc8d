#include "bytes.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../output.h"
#include "../report.h"
#include "base/text.h"

static const nook_allocator heap;

void *nook_need(void *allocated) {
    if (allocated) return allocated;
    nook_output_finish(nook_cli_check("model", NOOK_ERROR_MEMORY));
    exit(NOOK_EXIT_INPUT);
}

void *nook_new(size_t count, size_t size) { return nook_need(calloc(count ? count : 1, size)); }

void *nook_grow(nook_list *list, size_t count, size_t size) {
    void *end = nook_need(nook_list_reserve(&heap, list, count + 1, size));
    list->count += count;
    return memset(end, 0, (count + 1) * size);
}

void nook_free_list(nook_list *list) { nook_list_release(&heap, list); }

char *nook_bytes_append(byte_list *bytes, const void *more, size_t size) {
    char *end = nook_grow(bytes, size, 1);
    return more ? memcpy(end, more, size) : end;
}

bool nook_bytes_append_file(byte_list *bytes, const char *path) {
    struct stat about;
    if (stat(path, &about) != 0) return false;
    const size_t size = (size_t)about.st_size;
    errno = S_ISDIR(about.st_mode) ? EISDIR : S_ISREG(about.st_mode) ? EFBIG : ESPIPE;
    if (errno != EFBIG || bytes->count + size > NOOK_MAX_MODEL_BYTES) return false;
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    nook_output_protect(path);
    const size_t read = fread(nook_grow(bytes, size, 1), 1, size, file);
    bytes->count -= size - read;
    const bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

static void append_base64(byte_list *bytes, const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t length = strspn(text, digits);
    char *end = nook_bytes_append(bytes, NULL, length * 3 / 4);
    for (uint32_t i = 0, bits = 0; i < length; i++) {
        bits = bits << 6 | (uint32_t)(strchr(digits, text[i]) - digits);
        if (i % 4) *end++ = (char)(bits >> (6 - 2 * (i % 4)));
    }
}

// Models from Windows may have its slashes.
bool nook_bytes_append_uri(byte_list *bytes, const char *base, const char *uri) {
    if (!strncmp(uri, "data:", 5) && strchr(uri, ',')) {
        append_base64(bytes, strchr(uri, ',') + 1);
        return true;
    }
    byte_list path = {0};
    nook_bytes_append(&path, base, *uri == '/' ? 0 : (size_t)(nook_path_name(base) - base));
    for (; *uri; uri++) {
        const bool escaped = *uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2]);
        const long byte = escaped ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri;
        *nook_bytes_append(&path, NULL, 1) = (char)(byte == '\\' ? '/' : byte);
        uri += escaped ? 2 : 0;
    }
    const bool done = nook_bytes_append_file(bytes, path.items);
    nook_free_list(&path);
    return done;
}

void nook_bytes_append_utf8(byte_list *bytes, const char *text, size_t size) {
    const uint8_t *start = (const uint8_t *)text, *end = start + size;
    for (const uint8_t *at = start; at < end;) {
        const size_t length = *at < 0x80 ? 1 : printable_length(at);
        at += length;
        if (length) continue;
        nook_bytes_append(bytes, start, (size_t)(at - start));
        nook_bytes_append(bytes, (uint8_t[]){0xc0 | *at >> 6, 0x80 | (*at & 0x3f)}, 2);
        start = ++at;
    }
    nook_bytes_append(bytes, start, (size_t)(end - start));
}

void *nook_open_library(const char *model, const char *file, const char *package) {
    void *library = dlopen(file, RTLD_LAZY);
    if (!library) nook_cli_fail(model, "reading it needs Debian's %s: %s", package, dlerror());
    return library;
}
