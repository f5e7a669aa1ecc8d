// From an engine's own arrays to uploaded meshes: 16^3 sections of structs with y fastest, a block
// table, records written straight into "GPU" memory, plants shaded to match, and sorted water.
#include <nook/nook.h>
#include <stdio.h>
#include <stdlib.h>

enum { AIR, STONE, GRASS, WATER, FLOWER, BLOCK_COUNT };
enum { SIDE = 16, SECTIONS = 3 }; // A row of sections along x.
enum { CAPACITY = 1 << 14 };      // In quads.

typedef struct {
    uint16_t id;
    uint8_t light, flags;
} voxel;

typedef struct {
    voxel cells[SIDE][SIDE][SIDE]; // [x][z][y]
} section;

static const nook_block blocks[BLOCK_COUNT] = {
    [STONE] = {.textures = NOOK_TEXTURE(0)},
    [GRASS] = {.textures = NOOK_TEXTURES(1, 2, 3)}, // Top, sides, bottom.
    [WATER] = {.textures = NOOK_TEXTURE(4), .layer = NOOK_LAYER_TRANSLUCENT},
    [FLOWER] = {.shape = NOOK_SHAPE_MODEL},
};

static section sections[SECTIONS];
// These stand for mapped buffers.
static uint64_t gpu_records[CAPACITY];
static nook_vertex_light gpu_light[CAPACITY][4];
static size_t gpu_used;

static void check(nook_status status) {
    if (status == NOOK_OK) return;
    (void)fprintf(stderr, "%s\n", nook_status_string(status));
    exit(1);
}

// A slope that rises out of a pond, under full sun.
static void generate(void) {
    for (int x = 0; x < SECTIONS * SIDE; x++)
        for (int z = 0; z < SIDE; z++)
            for (int y = 0, ground = 2 + (x + z) / 8; y < SIDE; y++) {
                uint16_t id = y < ground ? STONE : y == ground ? GRASS : y <= 5 ? WATER : AIR;
                if (id == AIR && y == ground + 1 && (x * 7 + z * 3) % 23 == 0) id = FLOWER;
                sections[x / SIDE].cells[x % SIDE][z][y] = (voxel){.id = id, .light = 15};
            }
}

static nook_view view_section(int number, nook_neighbour neighbours[NOOK_NEIGHBOUR_COUNT]) {
    // Sections that have not streamed in hide the faces against them. Above is the sky.
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++)
        neighbours[i] = (nook_neighbour){.missing = NOOK_MISSING_UNKNOWN};
    neighbours[NOOK_NEIGHBOUR(0, 1, 0)].missing = NOOK_MISSING_AIR;
    for (int dx = -1; dx <= 1; dx += 2) {
        if (number + dx < 0 || number + dx >= SECTIONS) continue;
        const voxel *first = &sections[number + dx].cells[0][0][0];
        neighbours[NOOK_NEIGHBOUR(dx, 0, 0)] =
            (nook_neighbour){.ids = &first->id, .light = &first->light};
    }

    const voxel *first = &sections[number].cells[0][0][0];
    nook_view view = nook_view_dense(&first->id, &first->light, sizeof first->id, SIDE, neighbours);
    const ptrdiff_t strides[3] = {sizeof(voxel[SIDE][SIDE]), sizeof(voxel), sizeof(voxel[SIDE])};
    for (int axis = 0; axis < 3; axis++)
        view.stride[axis] = view.light_stride[axis] = strides[axis];
    return view;
}

// Returns the mean brightness of the flowers' feet.
static float shade_flowers(const nook_view *view, const nook_mesh_options *options,
                           const nook_mesh *mesh) {
    float sum = 0;
    for (size_t i = 0; i < mesh->model_count; i++) {
        const nook_model model = mesh->models[i];
        const nook_point foot = {{model.x, model.y, model.z}, {0.5f, 0, 0.5f}, NOOK_FACE_POS_Y};
        nook_shade shade;
        check(nook_shade_points(view, &foot, 1, options, NULL, &shade));
        sum += shade.brightness * nook_light_brightness(shade.sun, shade.emissive, 1);
    }
    return mesh->model_count ? sum / (float)mesh->model_count : 1;
}

// Sorting reads the quads. If the mapped memory is write-only, mesh into a copy that you keep.
static void sort_water(const nook_mesh *mesh, int number) {
    static uint32_t indices[6 * 6 * SIDE * SIDE * SIDE];
    const float camera[3] = {20.5f - (float)(number * SIDE), 12, 8}; // From the section's corner.
    check(nook_sort_translucent(mesh, camera, indices));
}

int main(void) {
    generate();
    nook_block_table *table;
    check(nook_block_table_create(blocks, BLOCK_COUNT, NULL, &table));
    nook_mesher *mesher = nook_mesher_create(NULL);

    for (int number = 0; number < SECTIONS; number++) {
        nook_neighbour neighbours[NOOK_NEIGHBOUR_COUNT];
        const nook_view view = view_section(number, neighbours);
        const nook_mesh_options options = {
            .blocks = table,
            .format = NOOK_FORMAT_RECORDS,
            .lighting = NOOK_LIGHTING_SMOOTH,
            .output = {gpu_records + gpu_used, (CAPACITY - gpu_used) * sizeof *gpu_records},
            .light_output = {gpu_light + gpu_used, (CAPACITY - gpu_used) * sizeof *gpu_light},
        };
        nook_mesh mesh;
        check(mesh_chunk(mesher, &view, &options, &mesh));
        gpu_used += mesh.quad_count;

        sort_water(&mesh, number);
        printf("section %d: %u opaque quads, %u of water, %zu flowers at brightness %.2f\n", number,
               mesh.layers[NOOK_LAYER_OPAQUE].count, mesh.layers[NOOK_LAYER_TRANSLUCENT].count,
               mesh.model_count, (double)shade_flowers(&view, &options, &mesh));
    }
    nook_mesher_destroy(mesher);
    nook_block_table_destroy(table);
    return 0;
}
