#include "cases.h"

nook_bake_call *nook_device_bake_map = nook_bake_map,
               *nook_device_bake_vertices = nook_bake_vertices;

small_map nook_bake_small(const nook_bake_mesh *mesh, nook_bake_options options) {
    small_map map;
    options.width = NOOK_SIDE;
    if (!options.directions) options.directions = 256;
    assert_ok(nook_device_bake_map(mesh, &options, map.at, sizeof map.at, &map.report));
    return map;
}

small_map nook_bake_shape(const shape *baked, nook_bake_options options) {
    const nook_bake_mesh mesh = nook_mesh_of(baked);
    return nook_bake_small(&mesh, options);
}

void nook_assert_map_is(const small_map *map, double value, double tolerance) {
    for (int y = 0; y < NOOK_SIDE; y++)
        for (int x = 0; x < NOOK_SIDE; x++) assert_near(map->at[y][x], value, tolerance);
}

void nook_assert_maps_agree(const small_map *a, const small_map *b, int tolerance) {
    for (int y = 0; y < NOOK_SIDE; y++)
        for (int x = 0; x < NOOK_SIDE; x++) assert_near(a->at[y][x], b->at[y][x], tolerance);
}
