// What block.vert hands to block.frag. NOOK_VARYING is `out` in one and `in` in the other.
NOOK_LOCATION(0) NOOK_VARYING vec3 from_eye;
NOOK_LOCATION(1) NOOK_VARYING vec4 uvs; // In the image, then in the tint map.
NOOK_LOCATION(2) flat NOOK_VARYING vec4 color;
NOOK_LOCATION(3) flat NOOK_VARYING vec3 image_tint_glow;

// With multisampling a pixel's centre can lie far outside its quad, so each of these is kept in.
#if defined NOOK_AO_SHADER || defined NOOK_AO_ATLAS
NOOK_LOCATION(4) NOOK_VARYING vec2 along; // Cells from the quad's position.
NOOK_LOCATION(5) flat NOOK_VARYING uvec3 record_and_place;
#else
NOOK_LOCATION(4) centroid NOOK_VARYING vec3 corner_shade;
#endif
