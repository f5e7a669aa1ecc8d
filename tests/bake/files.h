// Models for the suites that run `nook bake`, and reading its maps back.
#ifndef NOOK_TESTS_BAKE_FILES_H
#define NOOK_TESTS_BAKE_FILES_H

#include <stb_image.h>

#include "tools/command.h"

enum { NOOK_MAP_SIDE = 32 };

#define NOOK_BAKE(input, ...)                                                                      \
    NOOK_RUN("bake", input, "--size", "32", "--directions", "256", "-o", __VA_ARGS__)

#define assert_said(text) assert_true(nook_file_contains("stderr", text))

// A floor that reaches 4, under a lid that reaches 1 at y = 1. The floor has v = 0.25..1, and its
// middle is at texel (16,12) from the top. The lid has the rest.
extern const char nook_b2_obj[];

void nook_save_text(const char *path, const char *text);

// Single quotes stand for double ones.
void nook_save_json(const char *path, const char *text);

// A TGA of two texels: opaque red, and then clear black.
void nook_save_half_clear_image(const char *path);

// A texel of a grey PNG of NOOK_MAP_SIDE, from its top left.
int nook_png_texel(const char *path, int x, int y);

// Saves NAME.gltf and "NAME data.bin". `rest` has the JSON's other members. The accessors are of
// a square that faces +Y and reaches 1: 0, its positions; 1, indices; 2, UVs over the whole map;
// 3, UVs over the map's top half; 4, indices with one out of range; 5, positions with a NaN; and
// 6, colours of (1, 0.5, 0).
void nook_save_gltf(const char *name, const char *rest);

// The same with more: `size` bytes at offset 256 of view 0, and accessors from 7 on.
void nook_save_gltf_with(const char *name, const void *more, size_t size, const char *accessors,
                         const char *rest);

// What a viewer shows at a point on a surface of a .glb, of 255: its occlusion texture times the
// red of its vertex colours. Of a node's transform it follows translation and scale.
double nook_shade_at(const char *path, double x, double y, double z);

#define assert_shade(low, high, ...)                                                               \
    assert_in_range(lround(nook_shade_at("out.glb", __VA_ARGS__)), low, high)

#endif
