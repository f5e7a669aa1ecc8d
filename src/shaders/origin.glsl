// The vertex input that says where a chunk lies, and with NOOK_LEVELS its level of detail.
#ifdef NOOK_LEVELS
layout(location = 3) in ivec4 nook_chunk_origin;
#define CELL_SIZE float(1 << nook_chunk_origin.w)
#else
layout(location = 3) in ivec3 nook_chunk_origin;
#define CELL_SIZE 1.0
#endif
