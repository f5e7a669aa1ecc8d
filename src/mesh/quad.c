// The exported copies of the inline functions that read a mesh.
#include <nook/mesh.h>

extern inline nook_vertex nook_vertex_unpack(uint32_t vertex);
extern inline nook_quad nook_quad_unpack(uint64_t record);
extern inline int nook_quad_corner(const nook_quad *quad, int index);
extern inline nook_vertex nook_quad_vertex(const nook_quad *quad, int index);
extern inline void nook_quad_indices(size_t quad_count, uint32_t *indices);
extern inline nook_brightness nook_brightness_default(void);
extern inline nook_brightness nook_brightness_strong(void);
extern inline float nook_light_brightness(float sun, float emissive, float sun_altitude);
extern inline void nook_atlas_coordinates(const nook_atlas *atlas, size_t quad, float s, float t,
                                          float uv[2]);
extern inline float nook_brightness_at(const nook_brightness *brightness, float occlusion);
