// Any chunk, table, layout and options give the reference's faces, with the same bytes on every
// instruction set, and triangles that cover them. Bad input is refused alike by every set. Shapes
// of any floats are refused or are meshed, though the reference does not know them.
#include <nook/slice.h>

#include "fuzz.h"
#include "mesh/check.h"
#include "mesh/generate.h"
#include "support/random.h"

enum { MOST_BLOCKS = NOOK_MOST_SHAPES };
enum { NO_TABLE, CUBES, KNOWN_SHAPES, ANY_SHAPES, TABLE_KINDS };

static nook_cells volume;
static nook_random_geometry geometry;
static nook_block blocks[MOST_BLOCKS];

static nook_mesh_options take_options(fuzz_input *input) {
    nook_mesh_options options = {.atlas_height = 16384};
    options.ao = (nook_ao)take(input, NOOK_AO_COUNT);
    options.format = (nook_format)(take(input, 2) || options.ao == NOOK_AO_SHADER);
    options.merge = (nook_merge)take(input, 3);
    options.lighting = (nook_lighting)take(input, 3);
    options.find_connected_sides = take_chance(input, 4);
    options.atlas_width = take(input, 2) ? 33 + take(input, 1000) : 0;
    return options;
}

// Starts from a seeded chunk or from air, and lets the input paint boxes over it.
static void take_cells(fuzz_input *input, int id_limit) {
    uint64_t random = take_bytes(input, 4);
    if (take(input, 2)) nook_random_cells(&random, id_limit, &volume);
    if (take(input, 2)) nook_random_neighbours(&random, &volume);
    for (int boxes = take(input, 32); boxes--;) {
        int min[3], size[3];
        for (int axis = 0; axis < 3; axis++) {
            min[axis] = take(input, volume.size[axis] + 6) - 3;
            size[axis] = 1 + take(input, volume.size[axis] + 3 - min[axis]);
        }
        const uint16_t id = (uint16_t)(take_chance(input, 4) ? 0 : take(input, id_limit));
        const int light = take(input, 256), step = 1 + take(input, 3);
        for (int i = 0; i < size[0] * size[1] * size[2]; i += step) {
            const int index =
                volume_index((int[]){min[0] + i % size[0], min[1] + i / size[0] % size[1],
                                     min[2] + i / size[0] / size[1]});
            volume.ids[index] = id;
            volume.light[index] = (uint8_t)light;
        }
    }
}

// Mostly sixteenths or fine fractions from `least` to `most`, so that tables are often accepted.
static float take_coordinate(fuzz_input *input, int least, int most) {
    if (take_chance(input, 128)) return take_any_float(input);
    const int steps = take_chance(input, 4) ? 16384 : 16;
    return (float)least + (float)take(input, steps * (most - least) + 1) / (float)steps;
}

static nook_block take_shape(fuzz_input *input, nook_block_box boxes[8], nook_block_quad quads[4]) {
    nook_block block = {.layer = (nook_layer)take(input, NOOK_LAYER_COUNT), .connect_group = 1};
    if (take(input, 2)) {
        block.shape = NOOK_SHAPE_BOXES;
        block.boxes = boxes;
        block.box_count = 1 + (size_t)take(input, 5);
        block.arms = boxes + block.box_count;
        block.arm_count = (size_t)take(input, 4);
    } else {
        block.shape = NOOK_SHAPE_QUADS;
        block.quads = quads;
        block.quad_count = 1 + (size_t)take(input, 4);
    }
    for (size_t i = 0; i < 3 * (block.box_count + block.arm_count); i++) {
        const float a = take_coordinate(input, 0, 1), b = take_coordinate(input, 0, 1);
        boxes[i / 3].min[i % 3] = a < b ? a : b;
        boxes[i / 3].max[i % 3] = a < b ? b : a;
    }
    for (nook_block_quad *quad = quads; quad < quads + block.quad_count; quad++) {
        *quad = (nook_block_quad){.cull_side = (uint8_t)(1 << take(input, 7) & 63)};
        quad->two_sided = take(input, 2);
        for (int i = 0; i < 12; i++) quad->corners[i / 3][i % 3] = take_coordinate(input, -1, 2);
        for (int i = 0; i < 8; i++) quad->uvs[i / 2][i % 2] = take_coordinate(input, 0, 1);
    }
    const nook_face axis = (nook_face)take(input, NOOK_FACE_COUNT);
    block = nook_block_turn(block, axis, take(input, 4));
    return take(input, 2) ? nook_block_mirror(block, axis) : block;
}

static double area_between(const float *a, const float *b, const float *c) {
    double squared = 0;
    for (int u = 0, v = 1; u < 3; u++, v = (v + 1) % 3)
        squared += pow(((double)b[u] - a[u]) * ((double)c[v] - a[v]) -
                           ((double)b[v] - a[v]) * ((double)c[u] - a[u]),
                       2);
    return sqrt(squared) / 2;
}

static double area_of_shapes(const nook_mesh *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->shape_count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(mesh, i);
        const float(*p)[3] = quad.positions;
        area += (quad.flags & NOOK_TEMPLATE_TWO_SIDED ? 2 : 1) *
                (area_between(p[0], p[1], p[2]) + area_between(p[0], p[2], p[3]));
    }
    return area;
}

// A bent quad has one normal for both halves, so only cubes must face exactly as theirs says.
static double area_of(const nook_triangles *part, bool only_cubes) {
    double area = 0;
    for (size_t first = 0; first < 3 * part->triangle_count; first += 3) {
        const float *p[3];
        for (size_t i = 0; i < 3; i++) {
            const size_t index =
                part->indices ? part->indices[first + i] : part->short_indices[first + i];
            assert_true(index < part->vertex_count);
            p[i] = part->positions + 3 * index;
        }
        const float *normal = part->normals + (p[0] - part->positions);
        double twice = 0;
        for (int n = 0, u = 1, v = 2; n < 3; n++, u = v, v = n - 1)
            twice += normal[n] * ((p[1][u] - p[0][u]) * (p[2][v] - p[0][v]) -
                                  (p[1][v] - p[0][v]) * (p[2][u] - p[0][u]));
        const double own = area_between(p[0], p[1], p[2]);
        expect(!only_cubes || (twice > 0 && twice == 2 * own));
        expect(fabsf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2] - 1) <
               1e-4f);
        area += own;
    }
    return area;
}

static void check_triangles(fuzz_input *input, const nook_mesh *mesh) {
    nook_triangle_options options = {.attributes = NOOK_POSITIONS | NOOK_NORMALS};
    if (!mesh->volume.words) options.attributes |= (unsigned)take(input, NOOK_ATLAS_UVS);
    if (mesh->atlas.places) options.attributes |= NOOK_ATLAS_UVS;
    options.short_indices = take(input, 2);
    options.keep_t_junctions = take(input, 2);
    nook_triangulator *triangulator = nook_triangulator_create(NULL);
    nook_triangle_mesh triangles;
    assert_ok(nook_triangulate(triangulator, mesh, &options, &triangles));
    double area = 0;
    for (size_t i = 0; i < triangles.part_count; i++)
        area += area_of(&triangles.parts[i], !mesh->shape_count);
    const double of_shapes = area_of_shapes(mesh);
    assert_true(fabs(area - (double)nook_count_faces(mesh) - of_shapes) <=
                1e-6 * (double)mesh->shape_count);
    nook_triangulator_destroy(triangulator);
}

static void draw_slice(fuzz_input *input, const nook_mesh *mesh) {
    const nook_slice_options options = {
        .outline = take(input, 2), .zoom = 3, .width = 90, .height = 90, .left = 6, .top = -6};
    uint8_t *pixels = exact_memory(90 * 90 * 3);
    const nook_face face = (nook_face)take(input, NOOK_FACE_COUNT);
    assert_ok(nook_mesh_slice(mesh, face, take(input, 32), &options, pixels, 90 * 90 * 3));
    free(pixels);
}

static void check_sorting(fuzz_input *input, const nook_mesh *mesh) {
    const nook_range glass = mesh->layers[NOOK_LAYER_TRANSLUCENT];
    const nook_range shapes = mesh->shape_layers[NOOK_LAYER_TRANSLUCENT];
    const size_t count = glass.count + shapes.count;
    float camera[3];
    for (int axis = 0; axis < 3; axis++) camera[axis] = take_any_float(input);
    uint32_t *indices = exact_memory(6 * sizeof *indices * count);
    const bool is_nan = isnan(camera[0]) || isnan(camera[1]) || isnan(camera[2]);
    assert_int_equal(nook_sort_translucent(mesh, camera, indices),
                     is_nan ? NOOK_ERROR_VALUE : NOOK_OK);
    bool *seen = memset(exact_memory(count), 0, count);
    for (size_t i = 0; i < count && !is_nan; i++) {
        const bool is_shape = indices[6 * i] & NOOK_SHAPE_INDEX;
        const nook_range range = is_shape ? shapes : glass;
        const uint32_t quad = indices[6 * i] % NOOK_SHAPE_INDEX / 4 - range.first;
        bool *was_seen = seen + (is_shape ? glass.count : 0);
        expect(quad < range.count && !was_seen[quad]);
        was_seen[quad] = true;
    }
    free(seen);
    free(indices);
}

// Buffers with no byte to spare must do, and smaller ones must be refused.
static void check_buffers(fuzz_input *input, const nook_meshers *meshers, const nook_view *view,
                          nook_mesh_options options, const nook_mesh *wanted) {
    const size_t lack = take(input, 2) ? (size_t)take(input, 65536) % (wanted->output_size + 1) : 0;
    const size_t size = wanted->output_size - lack, light_size = wanted->light_output_size;
    options.output = (nook_buffer){exact_memory(size), size};
    options.light_output = (nook_buffer){exact_memory(light_size), light_size};
    const size_t shape_lack =
        take(input, 2) ? (size_t)take(input, 65536) % (wanted->shape_output_size + 1) : 0;
    const size_t shape_size = wanted->shape_output_size - shape_lack;
    options.shape_output = (nook_buffer){exact_memory(shape_size), shape_size};
    const bool refused = lack || shape_lack;
    nook_mesher *other = meshers->each[1 + take(input, meshers->count - 1)];
    nook_mesh mesh;
    assert_int_equal(nook_mesh_chunk(other, view, &options, &mesh),
                     refused ? NOOK_ERROR_BUFFER_SIZE : NOOK_OK);
    assert_int_equal(mesh.output_size, wanted->output_size);
    const void *quads = wanted->records ? (const void *)wanted->records : wanted->vertices;
    assert_same_bytes(options.output.data, quads, refused ? 0 : size);
    assert_same_bytes(options.light_output.data, wanted->light, refused ? 0 : light_size);
    assert_int_equal(mesh.shape_output_size, wanted->shape_output_size);
    assert_same_bytes(options.shape_output.data, wanted->shapes, refused ? 0 : shape_size);
    free(options.shape_output.data);
    free(options.output.data);
    free(options.light_output.data);
}

// The view stays within its arrays, but may now have ids, textures or options that cannot be.
static void check_refusals(fuzz_input *input, const nook_meshers *meshers, nook_view view,
                           nook_mesh_options options) {
    nook_block_table *small;
    assert_ok(nook_block_table_create(blocks, 1 + (size_t)take(input, MOST_BLOCKS), NULL, &small));
    if (take(input, 2)) options.blocks = take(input, 2) ? small : NULL;
    if (take(input, 2)) options.format = (nook_format)take(input, 3);
    if (take(input, 2)) options.atlas_height = take(input, 256) - 8;
    if (view.halo) options.ao = (nook_ao)(take(input, NOOK_AO_COUNT + 2) - 1);
    if (take_chance(input, 4)) view.size[take(input, 3)] = take(input, 2) ? 33 : -take(input, 4);
    if (take_chance(input, 4)) view.stride[take(input, 3)] = take(input, 2) ? PTRDIFF_MIN : 0;
    if (take_chance(input, 4)) view.light = NULL;
    if (take_chance(input, 4)) options.seam_sides = (uint8_t)take(input, 256);
    nook_mesh mesh;
    const nook_status status = nook_mesh_chunk(meshers->each[0], &view, &options, &mesh);
    assert_true(status == NOOK_OK || (!mesh.quad_count && !mesh.shape_count));
    assert_int_equal(
        nook_mesh_chunk(meshers->each[take(input, meshers->count)], &view, &options, &mesh),
        status);
    nook_block_table_destroy(small);
}

// Seams follow the very quads that the mesh has without them, and lie on the sides asked for.
static void check_seams(fuzz_input *input, const nook_meshers *meshers, const nook_view *view,
                        nook_mesh_options options, const nook_mesh *without) {
    nook_mesh *plain;
    assert_ok(nook_mesh_copy(without, NULL, &plain));
    options.seam_sides = (uint8_t)(NOOK_ALL_SIDES - take(input, NOOK_ALL_SIDES));
    const nook_mesh mesh = nook_mesh_on_every_set(meshers, view, &options);
    if (plain->records)
        assert_same_bytes(mesh.records, plain->records, plain->output_size);
    else
        assert_same_bytes(mesh.vertices, plain->vertices, plain->output_size);
    assert_same_bytes(mesh.light, plain->light, plain->light_output_size);
    assert_same_bytes(mesh.soft_ao, plain->soft_ao, plain->soft_ao ? 4 * plain->quad_count : 0);
    assert_same_bytes(mesh.lamps, plain->lamps, plain->lamps ? 16 * plain->quad_count : 0);
    assert_same_bytes(mesh.colors, plain->colors, plain->colors ? 4 * plain->quad_count : 0);
    assert_memory_equal(mesh.faces, plain->faces, sizeof mesh.faces);
    assert_int_equal(mesh.shape_count, plain->shape_count);
    assert_same_bytes(mesh.shapes, plain->shapes, plain->shape_output_size);
    size_t next = plain->quad_count;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        const nook_range seam = mesh.seams[face];
        expect(!seam.count || (options.seam_sides >> face & 1 && seam.first == next));
        const int side = face & 1 ? 0 : view->size[face / 2];
        for (; seam.count && next < seam.first + seam.count; next++) {
            const nook_drawn_quad quad = nook_drawn_quad_of(&mesh, next);
            expect(quad.vertices[0].face == face && quad.min[face / 2] == side);
        }
    }
    assert_int_equal(mesh.quad_count, next);
    nook_mesh_destroy(plain);
    check_triangles(input, &mesh);
    if (take_chance(input, 4)) check_buffers(input, meshers, view, options, &mesh);
}

// Colours may only split quads. With the volume's light as one channel and the others darker, the
// mesh's white light is still the reference's.
static void check_colors(fuzz_input *input, const nook_meshers *meshers, nook_mesh_options options,
                         bool known) {
    static uint16_t light[NOOK_REFERENCE_CELLS];
    static uint32_t colors[NOOK_CHUNK_CELLS];
    uint64_t random = take_bytes(input, 4);
    const int run = 1 + take(input, 2000), brightest = take(input, 3);
    for (int i = 0, dimmed = 0; i < NOOK_REFERENCE_CELLS; i++) {
        if (i % run == 0) dimmed = random_below(&random, 4096) | 15 << 4 * brightest;
        light[i] =
            (uint16_t)((volume.light[i] & 15) | ((volume.light[i] >> 4) * 0x111 & dimmed) << 4);
        colors[i % NOOK_CHUNK_CELLS] = (uint32_t)dimmed * 0x9e3779b1u;
    }
    memset(volume.absent, 0, sizeof volume.absent);
    nook_view view = nook_view_of_cells(&volume);
    memcpy(view.size, volume.size, sizeof view.size);
    if (take(input, 4)) view = nook_view_with_colored_light(view, light);
    if (take(input, 4)) view.colors = colors;
    for (int axis = 0; axis < 3; axis++)
        view.color_stride[axis] = take(input, 4) ? 4 << 5 * axis : 0;
    nook_mesh mesh;
    options.white_lamps =
        nook_mesh_chunk(meshers->each[0], &view, &options, &mesh) == NOOK_ERROR_NO_COLOR;
    mesh = nook_mesh_on_every_set(meshers, &view, &options);
    if (known) nook_check_mesh(&volume, &options, &mesh);
    for (size_t i = 0; i < mesh.quad_count && view.colors; i++) {
        const nook_drawn_quad quad = nook_drawn_quad_of(&mesh, i);
        ptrdiff_t offset = 0; // Of its last cell.
        for (int axis = 0; axis < 3; axis++)
            offset += (quad.max[axis] - (quad.vertices[0].face != 2 * axis + 1)) *
                      view.color_stride[axis];
        expect(mesh.colors[i] == colors[offset / 4]);
    }
    check_triangles(input, &mesh);
    draw_slice(input, &mesh);
    if (take_chance(input, 2)) check_seams(input, meshers, &view, options, &mesh);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static void *state; // Kept between inputs, so that stale scratch memory would show.
    if (!state) nook_create_meshers(&state);
    fuzz_input *input = &(fuzz_input){data, size};
    nook_mesh_options options = take_options(input);
    const int halo = nook_ao_halo(options.ao);
    memset(&volume, 0, sizeof volume);
    for (int axis = 0; axis < 3; axis++)
        volume.size[axis] = take_chance(input, 4) ? 32 : halo + take(input, 33 - halo);

    uint64_t random = take_bytes(input, 4);
    int id_limit = options.format == NOOK_FORMAT_RECORDS ? 65536 : 512;
    nook_random_blocks(&random, id_limit, blocks, MOST_BLOCKS);
    nook_block_table *table = NULL;
    const int kind = take(input, TABLE_KINDS);
    if (kind != NO_TABLE) {
        id_limit = 1 + take(input, kind == ANY_SHAPES                       ? 6
                                   : kind == CUBES || take_chance(input, 8) ? MOST_BLOCKS
                                                                            : 40);
        if (kind != CUBES) {
            nook_random_shapes(&random, blocks, id_limit, &geometry);
            volume.shapes = geometry.shapes;
        }
        static nook_block_box boxes[2][8];
        static nook_block_quad quads[2][4];
        for (int i = 0; kind == ANY_SHAPES && i < 2 && i + 1 < id_limit; i++)
            blocks[id_limit - 1 - i] = take_shape(input, boxes[i], quads[i]);
        nook_block_fault fault = {0};
        const nook_status status = nook_block_table_create(
            blocks, (size_t)id_limit, &(nook_block_table_options){.fault = &fault}, &table);
        if (status != NOOK_OK) {
            assert_true(kind == ANY_SHAPES && !table && fault.cause && fault.id >= id_limit - 2);
            return 0;
        }
        options.blocks = table;
        volume.blocks = blocks;
    }
    take_cells(input, id_limit);
    nook_stored_cells stored;
    nook_store_randomly(&random, &volume, id_limit, halo, &stored);

    const nook_mesh mesh = nook_mesh_on_every_set(state, &stored.view, &options);
    // The reference's kernel AO would take most of the time on large meshes.
    const bool known =
        kind != ANY_SHAPES && (halo == 1 || mesh.quad_count + mesh.shape_count < 2000);
    if (known) nook_check_mesh(&volume, &options, &mesh);
    check_sorting(input, &mesh);
    if (take_chance(input, 2)) check_triangles(input, &mesh);
    if (take_chance(input, 4)) draw_slice(input, &mesh);
    if (take_chance(input, 4)) check_buffers(input, state, &stored.view, options, &mesh);
    if (take_chance(input, 2)) check_seams(input, state, &stored.view, options, &mesh);
    if (take_chance(input, 4)) check_refusals(input, state, stored.view, options);
    if (take_chance(input, 3)) check_colors(input, state, options, known);
    nook_free_stored(&stored);
    nook_block_table_destroy(table);
    return 0;
}
