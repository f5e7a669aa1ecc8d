// Meshes a procedural field chunk by chunk, with AO, and writes it to a glTF file.
#include <math.h>
#include <nook/export.h>
#include <nook/nook.h>

enum { CHUNKS = 4, HALO = NOOK_SURFACE_HALO, SIDE = 32 + 2 * HALO };
enum { ROCK, GRASS };

static float samples[SIDE][SIDE][SIDE]; // By z, y and x, each HALO more than the point's.
static uint8_t materials[SIDE][SIDE][SIDE];

// Hills with tunnels through them, cut off at the world's sides. Only roughly a distance.
static float terrain(float x, float y, float z, uint8_t *material) {
    const float hills = y - 15 - 7 * sinf(x / 9) * cosf(z / 7) - 4 * sinf((x + z) / 5);
    const float tunnels = 3.5f - hypotf(y - 11 - 2 * sinf(x / 7), 8 * sinf(z / 8 + sinf(x / 11)));
    const float sides = fmaxf(1 - y, hypotf(x - 32, z - 32) - 30);
    *material = hills > -1.5f && hills > tunnels && hills > sides ? GRASS : ROCK;
    return fmaxf(hills, fmaxf(tunnels, sides));
}

static nook_status mesh_terrain(nook_surfacer *surfacer, const float origin[3],
                                nook_surface_mesh *mesh) {
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                samples[z][y][x] =
                    terrain(origin[0] + (float)(x - HALO), origin[1] + (float)(y - HALO),
                            origin[2] + (float)(z - HALO), &materials[z][y][x]);
    nook_field field = nook_field_padded(samples, NOOK_SAMPLE_FLOAT, 32, HALO);
    field = nook_field_with_materials(field, materials, 1);
    return nook_mesh_field(surfacer, &field, NULL, mesh);
}

// An engine would upload `mesh.vertices` and `mesh.indices` as they are. A file needs floats.
static nook_status make_chunk(nook_surfacer *surfacer, int x, int z, nook_triangles *triangles) {
    static const nook_paint palette[] = {
        [ROCK] = {.color = {190, 170, 150, 255}}, [GRASS] = {.color = {120, 180, 80, 255}}};
    const nook_surface_triangle_options options = {.attributes = NOOK_POSITIONS | NOOK_NORMALS |
                                                                 NOOK_LINEAR_COLORS,
                                                   .origin = {(float)(32 * x), 0, (float)(32 * z)},
                                                   .palette = palette,
                                                   .palette_size = 2};
    nook_surface_mesh mesh;
    const nook_status status = mesh_terrain(surfacer, options.origin, &mesh);
    return status == NOOK_OK ? nook_triangulate_surface(surfacer, &mesh, &options, triangles)
                             : status;
}

int main(int argc, char **argv) {
    // A surfacer holds one result at a time. To copy nothing, each chunk has its own here.
    nook_surfacer *surfacers[CHUNKS] = {NULL};
    nook_triangles parts[CHUNKS];
    nook_status status = NOOK_OK;
    for (int i = 0; i < CHUNKS && status == NOOK_OK; i++) {
        surfacers[i] = nook_surfacer_create(NULL);
        status =
            surfacers[i] ? make_chunk(surfacers[i], i % 2, i / 2, &parts[i]) : NOOK_ERROR_MEMORY;
    }

    const char *path = argc > 1 ? argv[1] : "terrain.glb";
    if (status == NOOK_OK) {
        FILE *file = fopen(path, "wb");
        const nook_scene scene = {.meshes = &(nook_triangle_mesh){parts, CHUNKS}, .mesh_count = 1};
        status = file ? nook_write_glb(file, &scene) : NOOK_ERROR_FILE;
        if (file) fclose(file);
    }
    for (int i = 0; i < CHUNKS; i++) nook_surfacer_destroy(surfacers[i]);
    printf("%s: %s\n", path, status == NOOK_OK ? "written" : nook_status_string(status));
    return status != NOOK_OK;
}
