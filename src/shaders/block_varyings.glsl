// What block.vert hands to block.frag. NOOK_VARYING is `out` in one and `in` in the other.

// Only an index can tell a shape's quad from a cube's.
#if !defined NOOK_SHAPES || defined NOOK_FETCH_INDEXED
#define NOOK_CUBES
#endif
#if defined NOOK_CUBES && (defined NOOK_AO_SHADER || defined NOOK_AO_ATLAS)
#define NOOK_FRAGMENT_SHADE
#endif

NOOK_LOCATION(0) NOOK_VARYING vec3 from_eye;
NOOK_LOCATION(1) NOOK_VARYING vec4 uvs; // In the image, then in the tint map.
NOOK_LOCATION(2) flat NOOK_VARYING vec4 color;
NOOK_LOCATION(3) flat NOOK_VARYING vec4 image_overlay_tint_glow; // A tint map below 0 is none.

// With multisampling a pixel's centre can lie far outside its quad, so each of these is kept in.
NOOK_LOCATION(4) centroid NOOK_VARYING vec3 corner_shade;
#ifdef NOOK_FRAGMENT_SHADE
NOOK_LOCATION(5) NOOK_VARYING vec2 along;                  // Cells from the quad's position.
NOOK_LOCATION(6) flat NOOK_VARYING uvec3 record_and_place; // Zero for a shape.
#endif
#ifdef NOOK_SHAPES
NOOK_LOCATION(7) flat NOOK_VARYING vec4 uv_limits; // The least, then the most.
#endif
#ifdef NOOK_LAMPS
NOOK_LOCATION(8) centroid NOOK_VARYING vec3 lamp_light;
#endif
