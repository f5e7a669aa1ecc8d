// Colours: sRGB bytes, and linear values from 0 to 1.
#ifndef NOOK_BASE_COLOR_H
#define NOOK_BASE_COLOR_H

#include <math.h>
#include <nook/quad.h>

enum { NOOK_LINEAR_STEPS = 4096 }; // Enough for every byte to come back as it was.

typedef struct srgb_tables {
    float linear[256];
    uint8_t encoded[NOOK_LINEAR_STEPS];
} srgb_tables;

static inline float srgb_to_linear(float value) {
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static inline void fill_srgb_tables(srgb_tables *tables) {
    for (int level = 0, step = 0; level < 256; level++) {
        tables->linear[level] = srgb_to_linear((float)level / 255);
        const float last = srgb_to_linear(((float)level + 0.5f) / 255) * (NOOK_LINEAR_STEPS - 1);
        for (; step < NOOK_LINEAR_STEPS && (float)step <= last; step++)
            tables->encoded[step] = (uint8_t)level;
    }
}

// The nearest of 0..`top` to a value that is not negative. Above 1 it is `top`.
static inline unsigned quantize(float value, int top) {
    const int doubled = (int)((value < 1 ? value : 1) * (float)(2 * top));
    return ((unsigned)doubled + 1) / 2;
}

static inline uint8_t encode_srgb(const srgb_tables *tables, float linear) {
    return tables->encoded[quantize(linear, NOOK_LINEAR_STEPS - 1)];
}

// Lights a linear colour for a slice. White lamp light is drawn warm, to tell it from sun. The
// warmth is gone where the channels are a level apart, so coloured light keeps its hue.
static inline void tint_by_light(float sun, const float lamp[3], float sun_altitude,
                                 float color[3]) {
    static const float warmth[3] = {1, 0.62f, 0.25f};
    const float apart = 15 * (fabsf(lamp[0] - lamp[1]) + fabsf(lamp[1] - lamp[2]));
    const float from_sun = nook_light_brightness(sun, 0, sun_altitude);
    for (int c = 0; c < 3; c++) {
        const float from_lamps = (1 - from_sun) * lamp[c] * lamp[c];
        color[c] *= from_sun + from_lamps * (warmth[c] + (apart < 1 ? apart : 1) * (1 - warmth[c]));
    }
}

#endif
