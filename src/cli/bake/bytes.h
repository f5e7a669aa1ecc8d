// Memory, files and libraries for reading models. If memory runs out, the command says so, removes
// its pending outputs and exits.
#ifndef NOOK_CLI_BAKE_BYTES_H
#define NOOK_CLI_BAKE_BYTES_H

#include <dlfcn.h>

#include "base/list.h"

// Assimp and stb take a file's size as 32 bits.
#define NOOK_MAX_MODEL_BYTES ((size_t)INT32_MAX)

void *nook_need(void *allocated);
void *nook_new(size_t count, size_t size);                   // Zeros, for free().
void *nook_grow(nook_list *list, size_t count, size_t size); // The new items, as zeros.
void nook_free_list(nook_list *list);

// All zero is empty. A NUL that is not counted follows the bytes.
typedef nook_list byte_list;

// `more` may be NULL, for zeros. Returns where they went.
char *nook_bytes_append(byte_list *bytes, const void *more, size_t size);
// Returns false, with errno set. No output will replace the file.
bool nook_bytes_append_file(byte_list *bytes, const char *path);
// The same for a data URI, or one that counts from the folder of the file `base`.
bool nook_bytes_append_uri(byte_list *bytes, const char *base, const char *uri);
// Takes whatever is not UTF-8 for Latin-1, as old tools on Windows write it.
void nook_bytes_append_utf8(byte_list *bytes, const char *text, size_t size);

// Libraries are opened only for a model that needs them: linking them would have every run of the
// command load the C++ runtime first. Reports its own errors, and returns NULL.
void *nook_open_library(const char *model, const char *file, const char *package);

// A function of an open library, with the type that its header gives it.
#define NOOK_IN(library, name) (__extension__(__typeof__(&(name))) dlsym(library, #name))

#endif
