// Builds .vox files in memory, chunk by chunk. Values are the file's own: Z up.
#ifndef NOOK_TESTS_VOX_FILE_H
#define NOOK_TESTS_VOX_FILE_H

#include <stddef.h>
#include <stdint.h>

// A whole file after every call.
typedef struct nook_vox_file {
    uint8_t bytes[1 << 19];
    size_t size;
} nook_vox_file;

void nook_file_begin(nook_vox_file *file, int version);

// Adds a chunk and returns the offset of its content. Each letter of `layout` takes arguments:
//   i  an int32
//   d  a dictionary, written "key=value;key=value"
//   b  a size_t, then that many bytes
size_t nook_file_chunk(nook_vox_file *file, const char *id, const char *layout, ...);

// Each voxel is four bytes: x, y, z and colour. Returns the offset of the first.
size_t nook_file_model(nook_vox_file *file, int size_x, int size_y, int size_z, const void *voxels,
                       size_t count);

// Teardown's form: a colour for each of `count` cells, x fastest. `count` is below 65,536.
void nook_file_compressed_model(nook_vox_file *file, int size_x, int size_y, int size_z,
                                const uint8_t *cells, size_t count);

size_t nook_file_transform(nook_vox_file *file, int id, const char *attributes, int child,
                           int layer, const char *frame);
size_t nook_file_group(nook_vox_file *file, int id, const int32_t *children, size_t count);
size_t nook_file_shape(nook_vox_file *file, int id, int model);

// Starts a file with a bit of everything: a floor that crosses chunks, and two named copies of a
// post of metal (2), glass (3) and a lamp (4), one mirrored and one moving over three frames.
void nook_file_sample(nook_vox_file *file);

enum { NOOK_SAMPLE_VOXELS = 40 * 6 + 2 * 3 };

#endif
