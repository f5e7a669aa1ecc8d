// The GLSL files of this folder, as strings.
#ifndef NOOK_SHADERS_FILES_H
#define NOOK_SHADERS_FILES_H

typedef struct nook_embedded_file {
    const char *name, *text;
} nook_embedded_file;

// At most 64, and then one that is all zero.
extern const nook_embedded_file nook_embedded_files[];

#endif
