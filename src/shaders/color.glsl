// Brightness from AO and light, as <nook/quad.h> defines it, and sRGB.
#ifndef NOOK_COLOR_GLSL
#define NOOK_COLOR_GLSL

// `occlusion` is 0..3, and need not be whole. `table` is a nook_brightness.
float nook_ao_brightness(float occlusion, vec4 table) {
    return dot(table, max(1.0 - abs(occlusion - vec4(0, 1, 2, 3)), 0.0));
}

// `sun` and the lamps' red, green and blue are 0..1. The altitude is 0 at the horizon and 1 overhead.
vec3 nook_light_color(float sun, vec3 lamps, float sun_altitude) {
    const float moonlight = 0.04, darkest = 0.01;
    float from_sky = sun * sun * mix(moonlight, 1.0, clamp(sun_altitude, 0.0, 1.0));
    return 1.0 - (1.0 - darkest) * (1.0 - from_sky) * (1.0 - lamps * lamps);
}

// The same for white lamps: `light` is sun and emissive.
float nook_light_brightness(vec2 light, float sun_altitude) {
    return nook_light_color(light.x, light.yyy, sun_altitude).r;
}

vec3 nook_decode_srgb(vec3 color) {
    return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
}

vec3 nook_encode_srgb(vec3 color) {
    return mix(color * 12.92, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
}

// The bytes of a word, from the lowest, as 0..1.
vec4 nook_unpack_bytes(uint word) {
    return vec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u) / 255.0;
}

// From sRGB and alpha, as a look or a cell has them, to linear.
vec4 nook_unpack_color(uint word) {
    vec4 color = nook_unpack_bytes(word);
    return vec4(nook_decode_srgb(color.rgb), color.a);
}

#endif
