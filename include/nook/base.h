/** What every part of Nook shares: statuses, the allocator hook, instruction sets and faces.
 *
 *  Options are structs whose all-zero value is the default, and NULL options mean the same.
 *  Nook keeps no global state, starts no thread and prints nothing. Valid input raises no
 *  floating-point trap, and the thread's floating-point mode is left as it was. */
#ifndef NOOK_BASE_H
#define NOOK_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The release that these headers belong to. In `#if`, compare NOOK_VERSION: 1.2.3 is 10203. */
#define NOOK_VERSION_MAJOR 0
#define NOOK_VERSION_MINOR 2
#define NOOK_VERSION_PATCH 0
#define NOOK_VERSION (10000 * NOOK_VERSION_MAJOR + 100 * NOOK_VERSION_MINOR + NOOK_VERSION_PATCH)

/** Cells along each side of a chunk, and in all of it. Sizes and units are macros, because C++20
 *  deprecates arithmetic between an enum and a float or another enum. */
#define NOOK_CHUNK_SIZE 32
#define NOOK_CHUNK_CELLS 32768

typedef enum nook_status {
    NOOK_OK,
    NOOK_ERROR_ARGUMENT,         /**< A required pointer is NULL. */
    NOOK_ERROR_VALUE,            /**< An option or argument has a value that it cannot take. */
    NOOK_ERROR_MEMORY,           /**< An allocation failed. */
    NOOK_ERROR_SIMD,             /**< This CPU cannot run the instruction set asked for. */
    NOOK_ERROR_BUFFER_SIZE,      /**< The caller's buffer is too small. */
    NOOK_ERROR_TEXTURE_RANGE,    /**< A texture id does not fit a 32-bit vertex. */
    NOOK_ERROR_BLOCK_ID,         /**< A block id is above 65,535. */
    NOOK_ERROR_BLOCK_ENTRY,      /**< An entry of a block table is not valid. */
    NOOK_ERROR_VIEW_SIZE,        /**< A view's size or id width is not valid. */
    NOOK_ERROR_VIEW_STRIDE,      /**< A view's strides overlap or misalign its cells. */
    NOOK_ERROR_HALO,             /**< The halo is thinner than the options need. */
    NOOK_ERROR_ATLAS_SIZE,       /**< The atlas needs more rows than it may have. */
    NOOK_ERROR_NO_LIGHT,         /**< Light was asked of a view or world that has none. */
    NOOK_ERROR_COORDINATE_RANGE, /**< A coordinate lies outside the world. */
    NOOK_ERROR_NOT_FINITE,       /**< A number in the input is NaN or infinite. */
    NOOK_ERROR_NOT_LOADED,       /**< No chunk is loaded there. */
    NOOK_ERROR_INDEX_RANGE,      /**< A triangle's index is past its mesh's vertices. */
    NOOK_ERROR_NO_UVS,           /**< A mesh has no UVs that enclose any area. */
    NOOK_ERROR_UV_REPEATS,       /**< A mesh's UVs cover the map too many times. */
    NOOK_ERROR_FORMAT,           /**< The data is not in the expected format. */
    NOOK_ERROR_VERSION,          /**< The data has a version that this Nook cannot read. */
    NOOK_ERROR_TRUNCATED,        /**< The data ends early. */
    NOOK_ERROR_DAMAGED,          /**< The data is damaged. */
    NOOK_ERROR_LIMIT,            /**< The input is past a documented limit. */
    NOOK_ERROR_FILE,             /**< A file could not be read or written. */
    NOOK_ERROR_GL_CONTEXT,       /**< No OpenGL context is current on this thread. */
    NOOK_ERROR_GL_VERSION,       /**< The context is not desktop OpenGL 4.3 or later. */
    NOOK_ERROR_GL,               /**< OpenGL reported an error. */
    NOOK_ERROR_CANCELLED,        /**< The progress callback asked to stop. */
    NOOK_ERROR_UNSAVED,          /**< The call would lose writes that are not saved. */
    NOOK_ERROR_NEEDS_CPU,        /**< The GPU mesher was given a chunk with shapes. */
    NOOK_ERROR_MAP_FULL,         /**< A map has too few texels for a mesh's charts. */
    NOOK_ERROR_NO_COLOR          /**< This mode or device cannot carry the input's colours. */
} nook_status;

/** The cause in a few words, as a static string. */
const char *nook_status_string(nook_status status);

/** Where an object gets its memory. All zero means malloc and free. Set both calls or neither:
 *  given only one, a call returns NOOK_ERROR_ARGUMENT, or NULL if it returns the object itself.
 *  `allocate` returns memory aligned as malloc's is, or NULL. `release` gets the size that was
 *  asked for. Both are called on whichever threads use the object. */
typedef struct nook_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} nook_allocator;

/** The instruction sets that the kernels are built for. All give the same bytes. */
typedef enum nook_simd {
    NOOK_SIMD_BEST, /**< The fastest that this CPU runs. */
    NOOK_SIMD_PORTABLE,
    NOOK_SIMD_SSE2,
    NOOK_SIMD_AVX2,
    NOOK_SIMD_AVX512,
    NOOK_SIMD_NEON,    /**< AArch64. */
    NOOK_SIMD_WASM128, /**< WebAssembly, if Nook was compiled with -msimd128. */
    NOOK_SIMD_COUNT
} nook_simd;

/** Whether this build can run `simd` on this CPU. */
bool nook_simd_supported(nook_simd simd);

/** The set that NOOK_SIMD_BEST stands for on this CPU. */
nook_simd nook_simd_best(void);

/** A short name such as "avx2", as a static string. */
const char *nook_simd_name(nook_simd simd);

/** The sides of a cell. `face / 2` is the axis, and `face ^ 1` the opposite side. In a mask of
 *  sides, bit `1 << face` stands for `face`. */
typedef enum nook_face {
    NOOK_FACE_POS_X,
    NOOK_FACE_NEG_X,
    NOOK_FACE_POS_Y,
    NOOK_FACE_NEG_Y,
    NOOK_FACE_POS_Z,
    NOOK_FACE_NEG_Z,
    NOOK_FACE_COUNT
} nook_face;

enum { NOOK_ALL_SIDES = 0x3f };

#ifdef __cplusplus
}
#endif

#endif
