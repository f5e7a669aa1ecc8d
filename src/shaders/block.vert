// Draws a mesh's quads. docs/drawing.md lists the macros that choose among its forms.
#include "frame.glsl"
#include "look.glsl"
#include "quad.glsl"
#include "shade.glsl"
#include "shape.glsl"

#define NOOK_VARYING out
#include "block_varyings.glsl"

NOOK_BINDING(1) uniform usampler2D nook_looks;

const int QUADS = 0, LIGHTS = 1, EXTRAS = 2, SHAPES = 3, DROPS = 4;
const int LAMPS = 5, SHAPE_LAMPS = 6, COLORS = 7, SHAPE_COLORS = 8;
#ifdef NOOK_ONE_BUFFER
layout(location = 4) in ivec4 nook_stream_starts;
layout(location = 5) in ivec4 nook_more_starts;
#ifdef NOOK_COLORS
layout(location = 6) in ivec4 nook_last_starts;
#else
const ivec4 nook_last_starts = ivec4(-1);
#endif
#define START(stream) (stream < 4 ? nook_stream_starts : stream < 8 ? nook_more_starts : nook_last_starts)[stream & 3]
#else
#define START(stream) 0
#endif

#if defined NOOK_FETCH_INDEXED
#define STREAM(unit, place) NOOK_BINDING(unit) uniform usamplerBuffer
#define QUAD ((NOOK_VERTEX_INDEX & ~SHAPE_INDEX) >> 2)
#define VERTEX (NOOK_VERTEX_INDEX & 3)
#elif defined NOOK_FETCH_ARRAYS
#define STREAM(unit, place) NOOK_BINDING(unit) uniform usamplerBuffer
#define QUAD (NOOK_VERTEX_INDEX / 6)
#define VERTEX (0x320210 >> 4 * (NOOK_VERTEX_INDEX % 6) & 3)
#else
#define STREAM(unit, place) layout(location = place) in uvec4
#define FETCH(stream, number) stream
#define VERTEX (0x3021 >> 4 * NOOK_VERTEX_INDEX & 3) // A strip that shares vertices 0 and 2.
#endif
#ifdef QUAD
#define FETCH(stream, number) texelFetch(stream, START(number) + QUAD)
#endif

#include "origin.glsl"

const int SHAPE_INDEX = 1 << 30;
const vec4 NO_LIMITS = vec4(-1e9, -1e9, 1e9, 1e9);

// Whether a translucent quad shows from behind: as water's surface, or from inside its block.
bool shows_its_back(vec3 normal, nook_look look) {
#ifdef NOOK_TRANSLUCENT
    return frame.submerged != 0 || normal.y == 1.0 && !nook_is_one_sided(look);
#else
    return false;
#endif
}

// To be seen from behind with culling on, a quad winds the other way about the same diagonal.
int wound_vertex(bool two_sided, vec3 position, vec3 normal) {
    bool behind = dot(nook_from_eye(nook_chunk_origin.xyz, position), normal) > 0.0;
    return two_sided && behind ? -VERTEX & 3 : VERTEX;
}

// `from_eye` is set already. `lit_as` is the normal that chooses the side's brightness.
void pass_surface(vec3 position, vec2 uv, vec3 normal, vec3 lit_as, nook_look look) {
    gl_Position = frame.view_projection * vec4(from_eye, 1);
#ifdef NOOK_TRANSLUCENT
    gl_Position.z += nook_depth_bias(from_eye, normal, gl_Position.w);
#endif
    uvs = vec4(uv, nook_tint_uv(nook_chunk_origin.xyz, position, frame.tint_period));
    color = vec4(look.color.rgb * nook_side_brightness(lit_as), look.color.a);
    image_overlay_tint_glow = vec4(look.image, nook_has_overlay(look), nook_tint_map(look), look.glow);
}

// In one buffer, a chunk that lacks one of these streams has it start below 0, and is white.
#ifdef NOOK_LAMPS
#define PASS_LAMPS(stream, number, entry) lamp_light = START(number) < 0 ? corner_shade.zzz : nook_unpack_bytes(FETCH(stream, number)[entry]).rgb
#else
#define PASS_LAMPS(stream, number, entry)
#endif
#ifdef NOOK_COLORS
#define PASS_COLOR(stream, number) if (START(number) >= 0) color *= nook_unpack_color(FETCH(stream, number).x)
#else
#define PASS_COLOR(stream, number)
#endif

#ifdef NOOK_CUBES
// A quad has four vertices or a record; four lights; and four bytes of soft AO or an atlas place.
STREAM(5, 0) nook_quads;
#if defined NOOK_LIT && !defined NOOK_FRAGMENT_SHADE
STREAM(6, 1) nook_lights;
#endif
#if defined NOOK_AO_SOFT || defined NOOK_AO_ATLAS
STREAM(7, 2) nook_extras;
#endif
#ifdef NOOK_LAMPS
STREAM(11, 5) nook_lamps;
#endif
#ifdef NOOK_COLORS
STREAM(13, 6) nook_colors;
#endif

#ifdef NOOK_DROPS
STREAM(10, 4) nook_drops;

// In cells. A buffer texture has four drops in each texel.
float find_drop() {
#ifdef QUAD
    uint drop = START(DROPS) < 0 ? 0u : texelFetch(nook_drops, START(DROPS) + QUAD / 4).x;
    return float(drop >> 8 * (QUAD & 3) & 255u) / 256.0;
#else
    return float(nook_drops.x) / 256.0;
#endif
}
#else
float find_drop() { return 0.0; }
#endif

// `entry` is this vertex's place in the quad's lights, lamps and soft AO.
void pass_shade(nook_quad quad, int corner, int entry, vec2 cells_along) {
#if defined NOOK_AO_ATLAS
    along = cells_along;
    record_and_place = uvec3(nook_pack_record(quad), FETCH(nook_extras, EXTRAS).x);
#elif defined NOOK_AO_SHADER
    along = cells_along;
    record_and_place = uvec3(FETCH(nook_quads, QUADS).xy, 0);
#else
#ifdef NOOK_AO_SOFT
    float occlusion = 3.0 * nook_unpack_bytes(FETCH(nook_extras, EXTRAS).x)[entry];
#else
    float occlusion = float(quad.occlusion[corner]);
#endif
#ifdef NOOK_LIT
    uint light = FETCH(nook_lights, LIGHTS)[entry >> 1] >> 16 * (entry & 1);
#else
    uint light = 0u;
#endif
    corner_shade = nook_corner_shade(occlusion, light, frame.brightness);
    PASS_LAMPS(nook_lamps, LAMPS, entry);
#endif
}

void draw_cube() {
#ifdef NOOK_RECORDS
    nook_quad quad = nook_unpack_record(FETCH(nook_quads, QUADS).xy);
#else
    nook_quad quad = nook_unpack_vertices(FETCH(nook_quads, QUADS));
#endif
    nook_look look = nook_find_look(nook_looks, quad.texture_id);
    mat3 axes = nook_face_axes(quad.face);
    vec3 start = CELL_SIZE * vec3(quad.position);
    vec2 size = vec2(quad.size);
    if (axes[2].y > 0.0) start.y -= CELL_SIZE * find_drop();
    else size -= vec2(axes[0].y, axes[1].y) * find_drop();
    int vertex = wound_vertex(shows_its_back(axes[2], look), start, axes[2]);
    int corner = nook_quad_corner(quad, vertex);
    vec2 side = vec2(corner & 1, corner >> 1), cells_along = side * size;
    vec3 position = start + axes * vec3(CELL_SIZE * cells_along, 0);
    from_eye = nook_from_eye(nook_chunk_origin.xyz, position);
#ifndef NOOK_TRANSLUCENT // Overlaps would blend twice; unmerged, these have no T-junctions.
    vec2 growth = (2.0 * side - 1.0) * nook_growth(from_eye, axes, frame.pixel_size);
    cells_along += growth / CELL_SIZE;
    position += axes * vec3(growth, 0);
    from_eye += axes * vec3(growth, 0);
#endif
    pass_surface(position, nook_tiled_uv(position, axes[2], look), axes[2], axes[2], look);
    PASS_COLOR(nook_colors, COLORS);
#ifdef NOOK_RECORDS
    pass_shade(quad, corner, corner, cells_along);
#else
    pass_shade(quad, corner, vertex, cells_along);
#endif
#ifdef NOOK_SHAPES
    uv_limits = NO_LIMITS;
#endif
}
#endif

#ifdef NOOK_SHAPES
NOOK_BINDING(8) uniform usampler2D nook_templates;
STREAM(9, 0) nook_shapes;
#ifdef NOOK_LAMPS
STREAM(12, 5) nook_shape_lamps;
#endif
#ifdef NOOK_COLORS
STREAM(14, 6) nook_shape_colors;
#endif

// They lie a little inside, since the image's far edge would repeat as its near one.
vec4 limits_of(mat4x2 corners, nook_look look) {
    vec2 a = nook_turn_uv(min(min(corners[0], corners[1]), min(corners[2], corners[3])), look);
    vec2 b = nook_turn_uv(max(max(corners[0], corners[1]), max(corners[2], corners[3])), look);
    vec2 inset = abs(a - b) / 4096.0;
    return vec4(min(a, b) + inset, max(a, b) - inset);
}

void draw_shape() {
    nook_shape shape = nook_unpack_shape(FETCH(nook_shapes, SHAPES), nook_templates);
    shape.cell *= CELL_SIZE;
    shape.corners *= CELL_SIZE;
    shape.uvs *= CELL_SIZE;
    nook_look look = nook_find_look(nook_looks, shape.texture_id);
    int vertex = wound_vertex(shape.two_sided || shows_its_back(shape.normal, look),
                              shape.cell + shape.corners * vec4(0.25), nook_shape_area(shape.corners));
    int corner = shape.first + vertex & 3;
    vec3 position = shape.cell + shape.corners[corner];
    from_eye = nook_from_eye(nook_chunk_origin.xyz, position);
#ifndef NOOK_TRANSLUCENT
    from_eye += nook_shape_growth(shape, corner, from_eye, frame.pixel_size);
#endif
    vec2 uv = nook_turn_uv(shape.uvs[corner] - fract(shape.flow * frame.time), look);
    pass_surface(position, uv, shape.normal, shape.two_sided ? vec3(0, 1, 0) : shape.normal, look);
    uv_limits = shape.fluid ? NO_LIMITS : limits_of(shape.uvs, look);
    corner_shade = nook_corner_shade(float(shape.occlusion[corner]) / 85.0, shape.light[corner],
                                     frame.brightness);
    PASS_LAMPS(nook_shape_lamps, SHAPE_LAMPS, corner);
    PASS_COLOR(nook_shape_colors, SHAPE_COLORS);
#ifdef NOOK_FRAGMENT_SHADE
    record_and_place = uvec3(0);
#endif
}
#endif

void main() {
#if !defined NOOK_SHAPES
    draw_cube();
#elif !defined NOOK_CUBES
    draw_shape();
#else
    if (NOOK_VERTEX_INDEX < SHAPE_INDEX) draw_cube();
    else draw_shape();
#endif
}
