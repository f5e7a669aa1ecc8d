// Growing runs of bytes, from malloc.
#ifndef NOOK_CLI_BAKE_BYTES_H
#define NOOK_CLI_BAKE_BYTES_H

#include "base/list.h"

// Assimp takes a file's size as 32 bits.
#define NOOK_MAX_MODEL_BYTES ((size_t)INT32_MAX)

// All zero is empty. A NUL that is not counted follows the bytes.
typedef nook_list byte_list;

// These return false, with errno set and the count unchanged.
bool nook_bytes_append(byte_list *bytes, const void *more, size_t size);
bool nook_bytes_append_file(byte_list *bytes, const char *path);
bool nook_bytes_append_base64(byte_list *bytes, const char *text);

void nook_bytes_release(byte_list *bytes);

// The length of the UTF-8 byte-order mark that `text` starts with: 3 or 0.
size_t nook_bom_length(const char *text);

#endif
