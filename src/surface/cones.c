// The shape of the cones that measure AO, for the CPU's kernel and the GPU's.
//
// A cone points along n + u, where n is the normal and u is its own fixed unit vector. Spread
// evenly over the sphere, the u give directions in proportion to their cosine, with no tangent
// frame whose seam could show. At each step the field is compared with the cone's radius: it is
// clear at +radius, half blocked at 0 and blocked at -radius. So only what is really solid, or
// nearly, casts shade, and a field that is not a true distance only makes the shade softer or
// harder.
#include "job.h"

enum { DEFAULT_RANGE = 4, DEFAULT_CONES = 8 };

static float range_of(const nook_surface_options *options) {
    return options->ao_range == 0 ? DEFAULT_RANGE : options->ao_range;
}

static int count_of(const nook_surface_options *options) {
    return options->ao_cones == 0 ? DEFAULT_CONES : options->ao_cones;
}

int nook_surface_halo(const nook_surface_options *options) {
    if (!options) return NOOK_SURFACE_HALO;
    const float range = range_of(options);
    const int count = count_of(options);
    const bool valid = (unsigned)options->method <= NOOK_SURFACE_CUBES && range >= 1 &&
                       range <= NOOK_MAX_AO_RANGE && count >= NOOK_MIN_AO_CONES &&
                       count <= NOOK_MAX_AO_CONES;
    if (!valid) return 0;
    // Vertices lie up to one sample outside the chunk.
    return options->no_ao ? NOOK_GRID_HALO : (int)ceilf(range) + 1;
}

// Each point is turned from the last by the golden angle. C libraries differ in their sines.
static void spread_on_spiral(int count, float offsets[][3]) {
    const float cosine = -0.73736888f, sine = 0.67549029f;
    float x = 1, z = 0;
    for (int i = 0; i < count; i++) {
        const float y = 1 - (float)(2 * i + 1) / (float)count, across = sqrtf(1 - y * y);
        offsets[i][0] = across * x;
        offsets[i][1] = y;
        offsets[i][2] = across * z;
        const float turned_x = x * cosine - z * sine;
        z = x * sine + z * cosine;
        x = turned_x;
    }
}

nook_cones nook_surface_cones(const nook_surface_options *options) {
    static const nook_surface_options defaults;
    if (!options) options = &defaults;
    if (options->no_ao || !nook_surface_halo(options)) return (nook_cones){0};
    // A longer step could pass through a thin wall. The margin keeps the last one in the halo.
    const float longest_step = 1.3f, margin = 1.0f / 64, range = range_of(options);
    nook_cones cones = {.count = count_of(options), .lift = 0.25f, .spread = 0.5f};
    const float length = range - cones.lift - margin;
    cones.steps = (int)ceilf(length / longest_step);
    cones.step = length / (float)cones.steps;
    cones.widest = 0.1875f * range;
    spread_on_spiral(cones.count, cones.offsets);
    return cones;
}
