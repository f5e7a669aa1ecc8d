// Groups a mesh's quads into parts of one layer and material, has each kind of quad cut into
// indexed triangles, and then turns all their vertices into arrays.
#include <string.h>

#include "../base/float_mode.h"
#include "../base/memory.h"
#include "../mesh/inspect.h"
#include "shapes.h"

struct nook_triangulator {
    nook_allocator allocator;
    nook_list order, vertices, tints, shape_vertices, indices, short_indices, parts;
    vertex_arrays arrays;
    cube_grid grid;
};

nook_triangulator *nook_triangulator_create(const nook_triangulator_options *options) {
    const nook_allocator allocator = options ? options->allocator : (nook_allocator){0};
    if (!nook_allocator_valid(&allocator)) return NULL;
    nook_triangulator *triangulator = nook_allocate(&allocator, sizeof *triangulator);
    if (!triangulator) return NULL;
    memset(triangulator, 0, sizeof *triangulator);
    triangulator->allocator = allocator;
    fill_srgb_tables(&triangulator->arrays.srgb);
    return triangulator;
}

void nook_triangulator_destroy(nook_triangulator *triangulator) {
    if (!triangulator) return;
    const nook_allocator allocator = triangulator->allocator;
    nook_list_release(&allocator, &triangulator->order);
    nook_list_release(&allocator, &triangulator->vertices);
    nook_list_release(&allocator, &triangulator->tints);
    nook_list_release(&allocator, &triangulator->shape_vertices);
    nook_list_release(&allocator, &triangulator->indices);
    nook_list_release(&allocator, &triangulator->parts);
    nook_list_release(&allocator, &triangulator->short_indices);
    nook_list_release(&allocator, &triangulator->arrays.memory);
    nook_release(&allocator, triangulator, sizeof *triangulator);
}

// An entry of the order in which quads are taken: its material above its number, to which a
// shape quad adds NOOK_SHAPE_INDEX.
static uint16_t entry_material(uint64_t entry) { return (uint16_t)(entry >> 32); }

static size_t entry_number(uint64_t entry) { return entry & (NOOK_SHAPE_INDEX - 1); }

static uint16_t entry_texture(const nook_mesh *mesh, uint64_t entry) {
    const size_t quad = entry_number(entry);
    if (entry & NOOK_SHAPE_INDEX) return mesh->templates[mesh->shapes[quad].place >> 15].texture;
    return mesh->records ? nook_quad_unpack(mesh->records[quad]).texture
                         : nook_vertex_unpack(mesh->vertices[4 * quad]).texture;
}

// One stable pass of a radix sort, on the byte at `shift`.
static void sort_by_byte(const uint64_t *from, uint64_t *to, size_t count, int shift) {
    uint32_t starts[257] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i] >> shift & 255) + 1]++;
    for (int i = 1; i < 256; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & 255]++] = from[i];
}

// Quads that are drawn together: a layer, or a seam.
typedef struct {
    nook_range cubes, shapes;
    nook_layer layer;
    uint8_t seam_side;
} quad_group;

// `order` has room for twice the group. Returns false if a texture is outside the palette.
static bool order_by_material(const nook_mesh *mesh, quad_group group,
                              const nook_triangle_options *options, uint64_t *order) {
    bool sorted = true;
    const nook_range cubes = group.cubes, shapes = group.shapes;
    const size_t count = cubes.count + shapes.count;
    for (size_t i = 0; i < count; i++) {
        order[i] =
            i < cubes.count ? cubes.first + i : NOOK_SHAPE_INDEX + shapes.first + (i - cubes.count);
        if (!options->palette) continue;
        const uint16_t texture = entry_texture(mesh, order[i]);
        if (texture >= options->palette_size) return false;
        order[i] |= (uint64_t)options->palette[texture].material << 32;
        sorted = sorted && (i == 0 || order[i - 1] < order[i]);
    }
    if (!sorted) {
        sort_by_byte(order, order + count, count, 32);
        sort_by_byte(order + count, order, count, 40);
    }
    return true;
}

// Without colours to give, vertices that differ only in colour can be shared.
static bool needs_tints(const nook_mesh *mesh, const nook_triangle_options *options) {
    return mesh_has_color(mesh) && options->attributes & (NOOK_COLORS | NOOK_LINEAR_COLORS);
}

// Adds a batch of quads to `*part`, whose data ends the lists. Returns how many it took, which is
// 0 at another material or when the part is full; or SIZE_MAX if memory runs out.
static size_t fill_part(nook_triangulator *triangulator, const nook_mesh *mesh,
                        const uint64_t *order, size_t count, nook_triangles *part) {
    // Index 65,535 is left out: it may mean "restart" to a GPU.
    enum { BATCH = 64, MAX_SHORT_VERTICES = 65535 };
    const nook_triangle_options *options = &triangulator->arrays.options;
    const size_t fitting = options->short_indices
                               ? (MAX_SHORT_VERTICES - part->vertex_count) / NOOK_MAX_OUTLINE
                               : BATCH;
    size_t taken = 0, cubes = 0; // A material's cubes come before its shapes.
    while (taken < count && taken < BATCH && taken < fitting &&
           entry_material(order[taken]) == part->material)
        cubes += !(order[taken++] & NOOK_SHAPE_INDEX);
    nook_list *vertices = &triangulator->vertices, *indices = &triangulator->indices;
    packed_vertex *vertex_end = nook_list_reserve(&triangulator->allocator, vertices,
                                                  BATCH * NOOK_MAX_OUTLINE, sizeof *vertex_end);
    uint32_t *index_end = nook_list_reserve(&triangulator->allocator, indices,
                                            BATCH * NOOK_MAX_OUTLINE * 3, sizeof *index_end);
    if (!vertex_end || !index_end) return SIZE_MAX;
    if (cubes < taken && !nook_list_reserve(&triangulator->allocator, &triangulator->shape_vertices,
                                            BATCH * NOOK_MAX_SHAPE_VERTICES, sizeof(shape_vertex)))
        return SIZE_MAX;

    part_builder builder = {&triangulator->grid, vertex_end - part->vertex_count, index_end,
                            .vertex_count = (uint32_t)part->vertex_count};
    if (needs_tints(mesh, options)) {
        triangulator->tints.count = vertices->count;
        vertex_tint *end = nook_list_reserve(&triangulator->allocator, &triangulator->tints,
                                             BATCH * NOOK_MAX_OUTLINE, sizeof *end);
        if (!end) return SIZE_MAX;
        builder.tints = end - part->vertex_count;
    }
    nook_cubes_cut(&builder, mesh, order, cubes, !options->keep_t_junctions);
    for (size_t i = cubes; i < taken; i++) {
        const nook_shape_corners quad = nook_shape_unpack(mesh, entry_number(order[i]));
        nook_shapes_cut(&builder, &quad, vertices->count - part->vertex_count,
                        &triangulator->shape_vertices);
    }
    vertices->count += builder.vertex_count - part->vertex_count;
    indices->count += (size_t)(builder.indices - index_end);
    part->vertex_count = builder.vertex_count;
    part->triangle_count += (size_t)(builder.indices - index_end) / 3;
    return taken;
}

static nook_status cut_group(nook_triangulator *triangulator, const nook_mesh *mesh,
                             quad_group group) {
    const nook_allocator *allocator = &triangulator->allocator;
    const size_t count = group.cubes.count + group.shapes.count;
    if (count == 0) return NOOK_OK;
    uint64_t *order = nook_list_reserve(allocator, &triangulator->order, 2 * count, sizeof *order);
    if (!order) return NOOK_ERROR_MEMORY;
    if (!order_by_material(mesh, group, &triangulator->arrays.options, order))
        return NOOK_ERROR_VALUE;

    for (size_t done = 0; done < count;) {
        nook_triangles part = {.layer = group.layer,
                               .material = entry_material(order[done]),
                               .seam_side = group.seam_side};
        for (size_t taken = 1; taken > 0; done += taken) {
            taken = fill_part(triangulator, mesh, order + done, count - done, &part);
            if (taken == SIZE_MAX) return NOOK_ERROR_MEMORY;
        }
        if (part.triangle_count &&
            !nook_list_append(allocator, &triangulator->parts, &part, sizeof part))
            return NOOK_ERROR_MEMORY;
    }
    return NOOK_OK;
}

static nook_status expand_parts(nook_triangulator *triangulator, const nook_mesh *mesh) {
    vertex_arrays *arrays = &triangulator->arrays;
    const size_t short_count = arrays->options.short_indices ? triangulator->indices.count : 0;
    const uint32_t *indices = triangulator->indices.items;
    uint16_t *short_indices =
        short_count ? nook_list_reserve(&triangulator->allocator, &triangulator->short_indices,
                                        short_count, sizeof *short_indices)
                    : NULL;
    if ((short_count && !short_indices) ||
        !nook_arrays_reserve(arrays, &triangulator->allocator, triangulator->vertices.count))
        return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < short_count; i++) short_indices[i] = (uint16_t)indices[i];
    // Shapes are also multiplied by an open texel of any atlas, which must not count twice.
    const float open = arrays->brightness.at_occlusion[0];
    const float from_atlas = mesh->atlas.places && open > 0 ? open : 1;
    for (int i = 0; (arrays->colors || arrays->linear_colors) && i < 256; i++)
        arrays->at_occlusion[i] =
            nook_brightness_at(&arrays->brightness, (float)i / 85) / from_atlas;
    nook_cubes_place(arrays, mesh, triangulator->vertices.items, triangulator->vertices.count);
    nook_shapes_place(arrays, mesh, &triangulator->shape_vertices);
    nook_arrays_paint(arrays, 0, triangulator->vertices.items,
                      needs_tints(mesh, &arrays->options) ? triangulator->tints.items : NULL,
                      triangulator->vertices.count);

    for (size_t i = 0, vertex = 0, index = 0; i < triangulator->parts.count; i++) {
        nook_triangles *part = (nook_triangles *)triangulator->parts.items + i;
        if (mesh->drops && part->layer == NOOK_LAYER_TRANSLUCENT)
            nook_cubes_lower(arrays, &triangulator->grid, triangulator->vertices.items, vertex,
                             part->vertex_count);
        nook_arrays_share(arrays, vertex, part);
        part->short_indices = short_count ? short_indices + index : NULL;
        part->indices = short_count ? NULL : indices + index;
        vertex += part->vertex_count;
        index += 3 * part->triangle_count;
    }
    const int level = arrays->options.palette_uvs || !arrays->uvs ? 0 : arrays->options.level;
    for (size_t i = 0; level && i < 2 * triangulator->vertices.count; i++)
        arrays->uvs[i] *= (float)(1 << level);
    return NOOK_OK;
}

// Returns false if an option has a value that it cannot take.
static bool configure(vertex_arrays *arrays, const nook_mesh *mesh, nook_triangle_options options) {
    static const float overhead = 1;
    if (!options.sun_altitude) options.sun_altitude = &overhead;
    if (!mesh_has_light(mesh)) options.sun_altitude = NULL;
    if (options.attributes == 0)
        options.attributes = NOOK_POSITIONS | NOOK_NORMALS | NOOK_UVS | NOOK_COLORS |
                             (mesh->atlas.places ? NOOK_ATLAS_UVS : 0);
    for (int *size = options.chunk_size; size < options.chunk_size + 3; size++) {
        if (*size == 0) *size = NOOK_CHUNK_SIZE;
        if (*size < 0 || *size > NOOK_CHUNK_SIZE) return false;
    }
    if (options.level < 0 || options.level > 24) return false;
    const float cell = (float)(1 << options.level); // A power of two, so nothing is rounded.
    options.scale = (options.scale == 0 ? 1 : options.scale) * cell;
    for (int axis = 0; axis < 3; axis++) options.origin[axis] /= cell;
    return options.attributes < 2 * NOOK_ATLAS_UVS && nook_arrays_configure(arrays, options);
}

// Whether the mesh can give these arrays, without colours that silently lack its shade.
static bool can_give(const nook_mesh *mesh, unsigned attributes) {
    if (attributes & NOOK_ATLAS_UVS) return mesh->atlas.places != NULL;
    return !(attributes & (NOOK_COLORS | NOOK_LINEAR_COLORS)) ||
           (!mesh->atlas.places && !mesh->volume.words);
}

nook_status nook_triangulate(nook_triangulator *triangulator, const nook_mesh *mesh,
                             const nook_triangle_options *options, nook_triangle_mesh *triangles) {
    if (triangles) *triangles = (nook_triangle_mesh){0};
    if (!triangulator || !mesh || !triangles || mesh_lacks_quads(mesh)) return NOOK_ERROR_ARGUMENT;
    nook_triangle_options chosen = options ? *options : (nook_triangle_options){0};
    for (int i = 0; chosen.neighbours && i < NOOK_NEIGHBOUR_COUNT; i++)
        if (i != NOOK_NEIGHBOUR(0, 0, 0) && chosen.neighbours[i] &&
            mesh_lacks_quads(chosen.neighbours[i]))
            return NOOK_ERROR_ARGUMENT;
    vertex_arrays *arrays = &triangulator->arrays;
    if (!configure(arrays, mesh, chosen)) return NOOK_ERROR_VALUE;
    if (mesh->quad_count == 0 && mesh->shape_count == 0) return NOOK_OK;
    if (!can_give(mesh, arrays->options.attributes)) return NOOK_ERROR_VALUE;

    const nook_float_mode callers_mode = nook_float_mode_reset();
    if (!chosen.keep_t_junctions) {
        nook_cubes_mark_corners(&triangulator->grid, mesh, &arrays->options);
        nook_shapes_mark_corners(&triangulator->grid, mesh, &arrays->options);
    }
    if (mesh->drops) nook_cubes_mark_drops(&triangulator->grid, mesh, &arrays->options);
    triangulator->shape_vertices.count = 0;
    triangulator->vertices.count = triangulator->indices.count = triangulator->parts.count = 0;
    nook_status status = NOOK_OK;
    for (int layer = 0; layer < NOOK_LAYER_COUNT && status == NOOK_OK; layer++)
        status = cut_group(
            triangulator, mesh,
            (quad_group){mesh->layers[layer], mesh->shape_layers[layer], (nook_layer)layer, 0});
    for (int face = 0; face < NOOK_FACE_COUNT && status == NOOK_OK; face++)
        status = cut_group(triangulator, mesh,
                           (quad_group){mesh->seams[face], .seam_side = (uint8_t)(1 << face)});
    if (status == NOOK_OK) status = expand_parts(triangulator, mesh);
    nook_float_mode_restore(callers_mode);
    if (status == NOOK_OK)
        *triangles = (nook_triangle_mesh){triangulator->parts.items, triangulator->parts.count};
    return status;
}
