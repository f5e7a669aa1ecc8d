// Cuts quads into indexed triangles, in parts of one layer and material.
#include "../base/bits.h"
#include "triangulator.h"

// The most vertices that one quad gives. Index 65,535 is left out: it may mean "restart" to a GPU.
enum { MAX_OUTLINE = 4 * NOOK_CHUNK_SIZE, MAX_SHORT_VERTICES = 65535 };

typedef struct part_builder {
    nook_triangulator *triangulator;
    packed_vertex *vertices; // The part's first.
    uint32_t *indices;       // Where the next ones go.
    uint32_t vertex_count;
    uint32_t shareable; // The vertices made before the present quad.
} part_builder;

// `place` is the vertex's among its quad's four in the side streams, and `level` its 2-bit AO.
static inline packed_vertex packed_shade(const nook_mesh *mesh, size_t quad, int place,
                                         uint64_t level) {
    if (mesh->atlas.places) return (packed_vertex)quad << NOOK_SHADE_SHIFT;
    const size_t at = 4 * quad + (size_t)place;
    packed_vertex shade = mesh->soft_ao ? mesh->soft_ao[at] : 85 * level;
    if (mesh->light) shade |= (uint32_t)(mesh->light[at].sun << 8 | mesh->light[at].emissive << 16);
    return shade << NOOK_SHADE_SHIFT;
}

static inline void quad_vertices(const nook_mesh *mesh, size_t quad, packed_vertex vertices[4]) {
    if (mesh->records) {
        const uint64_t record = mesh->records[quad];
        const nook_quad unpacked = nook_quad_unpack(record);
        grid_point across, up;
        record_sides(record, &across, &up);
        const packed_vertex first = (record & NOOK_PLACE_MASK) | record >> 32 << NOOK_TEXTURE_SHIFT;
        const grid_point steps[4] = {0, across, up, across + up};
        for (int i = 0; i < 4; i++) {
            const int corner = nook_quad_corner(&unpacked, i);
            vertices[i] = (first + steps[corner]) |
                          packed_shade(mesh, quad, corner, record >> (21 + 2 * corner) & 3);
        }
    } else {
        for (int i = 0; i < 4; i++) {
            const packed_vertex vertex = mesh->vertices[4 * quad + (size_t)i];
            vertices[i] = (vertex & NOOK_PLACE_MASK) | vertex >> 23 << NOOK_TEXTURE_SHIFT |
                          packed_shade(mesh, quad, i, vertex >> 21 & 3);
        }
    }
}

static inline uint32_t add_vertex(part_builder *part, packed_vertex vertex) {
    const grid_point point = (grid_point)vertex;
    uint32_t *last = &part->triangulator
                          ->last_vertex[point_at(point, 2)][point_at(point, 1)][point_at(point, 0)];
    // Stored first and counted if new, because a branch here would be taken at random. Going by
    // `shareable` and not by the count lets a quad's vertices be looked up at the same time.
    const uint32_t count = part->vertex_count, guess = *last, in_range = guess < part->shareable;
    part->vertices[count] = vertex;
    const uint32_t found = in_range & (part->vertices[guess & (0 - in_range)] == vertex);
    part->vertex_count += 1 - found;
    return *last = count - ((count - guess) & (0 - found));
}

static inline void add_triangle(part_builder *part, uint32_t a, uint32_t b, uint32_t c) {
    part->indices[0] = a;
    part->indices[1] = b;
    part->indices[2] = c;
    part->indices += 3;
}

// Appends to `outline` the corners that lie strictly between two vertices. They take the shade of
// `from`: faces merge only along directions in which what their vertices hold does not change.
static inline uint32_t *add_splits(part_builder *part, packed_vertex from, packed_vertex to,
                                   uint32_t *outline) {
    const grid_point start = from & NOOK_POINT_MASK, end = to & NOOK_POINT_MASK;
    const grid_point length = start < end ? end - start : start - end;
    if (!(length & ~(1u | 1u << 6 | 1u << 12))) return outline;

    const int axis = lowest_bit(length) / 6, first = point_at(start, axis);
    const uint64_t a = UINT64_C(1) << first, b = UINT64_C(1) << point_at(end, axis);
    const uint64_t between = a < b ? b - 2 * a : a - 2 * b;
    const packed_vertex line = from - ((packed_vertex)first << 6 * axis);
    for (uint64_t left = *corner_line(part->triangulator, start, axis) & between; left;) {
        const int next = a < b ? lowest_bit(left) : highest_bit(left);
        left ^= UINT64_C(1) << next;
        *outline++ = add_vertex(part, line + ((packed_vertex)next << 6 * axis));
    }
    return outline;
}

// Zips the outline together from vertex 1 to vertex 3, along both of its sides. Each triangle has
// points of both, so none is flat; and a quad with no split keeps its diagonal from 0 to 2.
static inline void add_quad(part_builder *part, const packed_vertex quad[4], bool split) {
    uint32_t outline[MAX_OUTLINE], *end = outline;
    const uint32_t *opposite = outline;
    part->shareable = part->vertex_count;
    for (int i = 1; i <= 4; i++) {
        if (i == 3) opposite = end;
        *end++ = add_vertex(part, quad[i & 3]);
        if (split) end = add_splits(part, quad[i & 3], quad[(i + 1) & 3], end);
    }
    const uint32_t *right = outline + 1, *left = end - 1;
    add_triangle(part, *left, outline[0], *right);
    while (left - right > 2) {
        if (opposite - right > left - opposite) {
            add_triangle(part, *left, right[0], right[1]);
            right++;
        } else {
            add_triangle(part, left[0], *right, left[-1]);
            left--;
        }
    }
    add_triangle(part, *left, *right, *opposite);
}

// An entry of the order in which quads are taken: its material above its number.
static uint16_t entry_material(uint64_t entry) { return (uint16_t)(entry >> 32); }

// One stable pass of a radix sort, on the byte at `shift`.
static void sort_by_byte(const uint64_t *from, uint64_t *to, size_t count, int shift) {
    uint32_t starts[257] = {0};
    for (size_t i = 0; i < count; i++) starts[(from[i] >> shift & 255) + 1]++;
    for (int i = 1; i < 256; i++) starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & 255]++] = from[i];
}

// `order` has room for twice the layer. Returns false if a texture is outside the palette.
static bool order_by_material(const nook_mesh *mesh, nook_range layer,
                              const nook_triangle_options *options, uint64_t *order) {
    bool sorted = true;
    for (size_t i = 0; i < layer.count; i++) {
        const size_t quad = order[i] = layer.first + i;
        if (!options->palette) continue;
        const uint16_t texture = mesh->records
                                     ? nook_quad_unpack(mesh->records[quad]).texture
                                     : nook_vertex_unpack(mesh->vertices[4 * quad]).texture;
        if (texture >= options->palette_size) return false;
        order[i] |= (uint64_t)options->palette[texture].material << 32;
        sorted = sorted && (i == 0 || order[i - 1] < order[i]);
    }
    if (!sorted) {
        sort_by_byte(order, order + layer.count, layer.count, 32);
        sort_by_byte(order + layer.count, order, layer.count, 40);
    }
    return true;
}

// Adds a batch of quads to `*part`, whose data ends the lists. Returns how many it took, which is
// 0 at another material or when the part is full; or SIZE_MAX if memory runs out.
static size_t fill_part(nook_triangulator *triangulator, const nook_mesh *mesh,
                        const uint64_t *order, size_t count, const nook_triangle_options *options,
                        nook_triangles *part) {
    enum { BATCH = 64 };
    nook_list *vertices = &triangulator->vertices, *indices = &triangulator->indices;
    const size_t most = options->short_indices ? MAX_SHORT_VERTICES - MAX_OUTLINE : SIZE_MAX;
    if (count > BATCH) count = BATCH;
    packed_vertex *vertex_end = nook_list_reserve(&triangulator->allocator, vertices,
                                                  BATCH * MAX_OUTLINE, sizeof *vertex_end);
    uint32_t *index_end = nook_list_reserve(&triangulator->allocator, indices,
                                            BATCH * MAX_OUTLINE * 3, sizeof *index_end);
    if (!vertex_end || !index_end) return SIZE_MAX;

    part_builder builder = {triangulator, vertex_end - part->vertex_count, index_end,
                            .vertex_count = (uint32_t)part->vertex_count};
    size_t taken = 0;
    for (; taken < count && entry_material(order[taken]) == part->material &&
           builder.vertex_count <= most;
         taken++) {
        packed_vertex quad[4];
        quad_vertices(mesh, (uint32_t)order[taken], quad);
        add_quad(&builder, quad, !options->keep_t_junctions);
    }
    vertices->count += builder.vertex_count - part->vertex_count;
    indices->count += (size_t)(builder.indices - index_end);
    part->vertex_count = builder.vertex_count;
    part->triangle_count += (size_t)(builder.indices - index_end) / 3;
    return taken;
}

static nook_status cut_layer(nook_triangulator *triangulator, const nook_mesh *mesh,
                             nook_layer layer, const nook_triangle_options *options) {
    const nook_allocator *allocator = &triangulator->allocator;
    const size_t count = mesh->layers[layer].count;
    uint64_t *order = nook_list_reserve(allocator, &triangulator->order, 2 * count, sizeof *order);
    if (!order) return NOOK_ERROR_MEMORY;
    if (!order_by_material(mesh, mesh->layers[layer], options, order)) return NOOK_ERROR_VALUE;

    for (size_t done = 0; done < count;) {
        nook_triangles part = {.layer = layer, .material = entry_material(order[done])};
        for (size_t taken = 1; taken > 0; done += taken) {
            taken = fill_part(triangulator, mesh, order + done, count - done, options, &part);
            if (taken == SIZE_MAX) return NOOK_ERROR_MEMORY;
        }
        if (!nook_list_append(allocator, &triangulator->parts, &part, sizeof part))
            return NOOK_ERROR_MEMORY;
    }
    return NOOK_OK;
}

nook_status nook_cut_parts(nook_triangulator *triangulator, const nook_mesh *mesh,
                           const nook_triangle_options *options) {
    triangulator->vertices.count = triangulator->indices.count = triangulator->parts.count = 0;
    nook_status status = NOOK_OK;
    for (int layer = 0; layer < NOOK_LAYER_COUNT && status == NOOK_OK; layer++)
        if (mesh->layers[layer].count)
            status = cut_layer(triangulator, mesh, (nook_layer)layer, options);
    return status;
}
