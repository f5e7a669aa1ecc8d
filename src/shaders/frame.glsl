// The uniforms that all of a frame's draws share (nook_frame in <nook/shaders.h>), and what
// differs between dialects. Only whole shaders need this file.
#ifndef NOOK_FRAME_GLSL
#define NOOK_FRAME_GLSL

#include "color.glsl"

#ifdef VULKAN
#define NOOK_BINDING(number) layout(binding = number)
#define NOOK_LOCATION(number) layout(location = number)
#define NOOK_VERTEX_INDEX gl_VertexIndex
#else
#define NOOK_BINDING(number)
#define NOOK_LOCATION(number)
#define NOOK_VERTEX_INDEX gl_VertexID
#endif

NOOK_BINDING(0) layout(std140) uniform nook_frame {
    mat4 view_projection;
    ivec3 eye_cell;
    int tint_period;
    vec3 eye_offset;
    float pixel_size;
    vec4 brightness;
    vec4 side_brightness;
    vec3 fog_color;
    float fog_distance;
    float sun_altitude;
    float time;
    int tint_maps;
    int submerged;
} frame;

// Whole cells are added first, which is exact, so chunks agree on the points that they share.
vec3 nook_from_eye(ivec3 chunk_origin, vec3 position) {
    return vec3(chunk_origin - frame.eye_cell) + position - frame.eye_offset;
}

// What to add to a vertex's clip z, so that its quad lies behind any other in the same plane. The
// first term outweighs the snapping of vertices to the raster, and the second the depth buffer's
// steps. Depth may run either way.
float nook_depth_bias(vec3 from_eye, vec3 normal, float clip_w) {
    float range = length(from_eye), offset = frame.view_projection[3][2];
    float slant = range / max(abs(dot(from_eye, normal)), range / 64.0 + 1e-6);
    float share = min(slant * frame.pixel_size / 64.0, 1.0 / 128.0); // Of its distance.
    return -offset * share - sign(offset) * clip_w / 2097152.0;
}

// `normal` has a length of 1.
float nook_side_brightness(vec3 normal) {
    vec4 sides = frame.side_brightness;
    return dot(normal * normal, normal.y > 0.0 ? sides.xyz : sides.xwz);
}

// From a surface's linear colour to the fragment's.
vec4 nook_finish(vec4 color, vec3 from_eye) {
    if (frame.fog_distance > 0.0) {
        float fog = smoothstep(0.5, 1.0, length(from_eye) / frame.fog_distance);
        color.rgb = mix(color.rgb, frame.fog_color, fog);
    }
#ifdef NOOK_ENCODE_SRGB
    color.rgb = nook_encode_srgb(color.rgb);
#endif
    return color;
}

#endif
