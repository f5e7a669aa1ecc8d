#include "check.h"

#include <math.h>

#include "support/test.h"
#include "volume.h"

nook_drawn_quad nook_drawn_quad_of(const nook_mesh *mesh, size_t number) {
    nook_drawn_quad quad = {.min = {63, 63, 63}};
    const nook_quad record = nook_quad_unpack(mesh->records ? mesh->records[number] : 0);
    for (int i = 0; i < 4; i++) {
        const nook_vertex vertex = mesh->records
                                       ? nook_quad_vertex(&record, i)
                                       : nook_vertex_unpack(mesh->vertices[4 * number + (size_t)i]);
        quad.vertices[i] = vertex;
        const size_t place = (size_t)(mesh->records ? nook_quad_corner(&record, i) : i);
        quad.shade[i][NOOK_OCCLUSION] =
            mesh->soft_ao ? mesh->soft_ao[4 * number + place] : 85 * vertex.occlusion;
        expect(vertex.occlusion == (quad.shade[i][NOOK_OCCLUSION] + 42) / 85);
        if (mesh->light) {
            quad.shade[i][NOOK_SUN] = mesh->light[4 * number + place].sun;
            quad.shade[i][NOOK_EMISSIVE] = mesh->light[4 * number + place].emissive;
        }
        for (int axis = 0; axis < 3; axis++) {
            if (vertex.position[axis] < quad.min[axis]) quad.min[axis] = vertex.position[axis];
            if (vertex.position[axis] > quad.max[axis]) quad.max[axis] = vertex.position[axis];
        }
    }
    return quad;
}

size_t nook_count_faces(const nook_mesh *mesh) {
    size_t faces = 0;
    for (size_t i = 0; i < mesh->quad_count; i++) {
        const nook_drawn_quad quad = nook_drawn_quad_of(mesh, i);
        const int u = (quad.vertices[0].face / 2 + 1) % 3, v = (u + 1) % 3;
        faces += (size_t)((quad.max[u] - quad.min[u]) * (quad.max[v] - quad.min[v]));
    }
    return faces;
}

// What a GPU draws at (u, v), each 0..1, of a quad whose diagonal starts at corner `diagonal`.
static double interpolate(const nook_reference_face *face, int diagonal, int channel, double u,
                          double v) {
    double at[4];
    for (int corner = 0; corner < 4; corner++) at[corner] = face->shade[corner][channel];
    const bool near_first = diagonal == 1 ? u + v < 1 : u > v;
    const double slope_u = near_first ? at[1] - at[0] : at[3] - at[2];
    const double slope_v = near_first == (diagonal == 1) ? at[2] - at[0] : at[3] - at[1];
    return (diagonal == 1 ? at[1] - slope_u : at[0]) + slope_u * u + slope_v * v;
}

// Checks that a quad is a rectangle wound outwards, and puts its shades in the order of corners.
static nook_reference_face as_rectangle(const nook_drawn_quad *quad, int face) {
    static const int counter_clockwise[4] = {1, 3, 0,
                                             2}; // The corner after each, seen from +normal.
    const int normal = face / 2, u = (normal + 1) % 3, v = (normal + 2) % 3;
    nook_reference_face rectangle = {.texture = quad->vertices[0].texture};
    int corners[4];
    for (int i = 0; i < 4; i++) {
        const nook_vertex *vertex = &quad->vertices[i];
        const int high_u = vertex->position[u] == quad->max[u];
        const int high_v = vertex->position[v] == quad->max[v];
        expect(high_u != (vertex->position[u] == quad->min[u]));
        expect(high_v != (vertex->position[v] == quad->min[v]));
        expect(vertex->face == face && vertex->texture == rectangle.texture);
        corners[i] = high_u + 2 * high_v;
        memcpy(rectangle.shade[corners[i]], quad->shade[i], sizeof quad->shade[i]);
    }
    expect(quad->min[normal] == quad->max[normal]);
    for (int i = 0; i < 4; i++)
        expect(counter_clockwise[corners[i]] == corners[(i + (face & 1 ? 3 : 1)) % 4]);
    rectangle.diagonal = corners[0] == 1 || corners[0] == 2;
    return rectangle;
}

typedef struct {
    const nook_cells *volume;
    const nook_mesh_options *options;
    const nook_mesh *mesh;
    uint8_t covered[NOOK_REFERENCE_CELLS]; // A bit for each face, and one for a model.
    int min[3], max[3];
} survey;

static void cover(survey *seen, const int cell[3], int bit) {
    for (int axis = 0; axis < 3; axis++)
        expect(cell[axis] >= 0 && cell[axis] < seen->volume->size[axis]);
    expect(!(seen->covered[volume_index(cell)] >> bit & 1));
    seen->covered[volume_index(cell)] |= (uint8_t)(1 << bit);
}

static void grow(survey *seen, const int min[3], const int max[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (min[axis] < seen->min[axis]) seen->min[axis] = min[axis];
        if (max[axis] > seen->max[axis]) seen->max[axis] = max[axis];
    }
}

// The texel at the point (s, t) of a quad, found as a sampler would.
static const uint8_t *texel_at(const nook_atlas *atlas, size_t quad, int s, int t) {
    float uv[2];
    nook_atlas_coordinates(atlas, quad, (float)s, (float)t, uv);
    expect(uv[0] > 0 && uv[0] < 1 && uv[1] > 0 && uv[1] < 1);
    const int x = (int)(uv[0] * (float)atlas->width), y = (int)(uv[1] * (float)atlas->height);
    return atlas->texels + (ptrdiff_t)atlas->channels * (x + atlas->width * y);
}

static void check_atlas(const nook_atlas *atlas, size_t quad, int s, int t,
                        const nook_reference_face *wanted) {
    for (int corner = 0; corner < 4; corner++) {
        const uint8_t *texel = texel_at(atlas, quad, s + corner % 2, t + corner / 2);
        for (int channel = 0; channel < NOOK_CHANNELS; channel++)
            expect(wanted->shade[corner][channel] ==
                   (channel < atlas->channels ? texel[channel] : 0));
    }
}

static void check_quad(survey *seen, size_t number, int layer, int face) {
    const nook_drawn_quad read = nook_drawn_quad_of(seen->mesh, number), *quad = &read;
    const nook_reference_face drawn = as_rectangle(quad, face);
    const int normal = face / 2, u = (normal + 1) % 3, v = (normal + 2) % 3;
    const int width = quad->max[u] - quad->min[u], height = quad->max[v] - quad->min[v];
    const nook_merge merge = seen->options->merge;
    if (merge == NOOK_MERGE_NONE ||
        (merge == NOOK_MERGE_SORTABLE && layer == NOOK_LAYER_TRANSLUCENT))
        expect(width * height == 1);
    for (int i = 0; i < width * height; i++) {
        const int across = i % width, up = i / width;
        int cell[3];
        cell[normal] = quad->min[normal] - !(face & 1);
        cell[u] = quad->min[u] + across;
        cell[v] = quad->min[v] + up;
        cover(seen, cell, face);
        nook_reference_face wanted;
        expect(nook_reference_face_of(seen->volume, seen->options, cell, face, &wanted));
        expect(wanted.layer == layer && wanted.texture == drawn.texture);
        if (seen->mesh->atlas.places) check_atlas(&seen->mesh->atlas, number, across, up, &wanted);
        if (seen->mesh->volume.words) {
            const nook_quad record = nook_quad_unpack(seen->mesh->records[number]);
            int shade[4][NOOK_CHANNELS];
            nook_shade_from_volume(&seen->mesh->volume, cell, face, &record, shade);
            expect(!memcmp(wanted.shade, shade, sizeof shade));
        }
        if (seen->mesh->atlas.places || seen->mesh->volume.words)
            wanted = (nook_reference_face){.diagonal = -1};
        expect(!memcmp(wanted.shade, drawn.shade, sizeof drawn.shade));
        // With coloured lamps, the volume has only one of the channels that choose the diagonal.
        expect(wanted.diagonal < 0 || wanted.diagonal == drawn.diagonal || seen->mesh->lamps);
        for (int channel = 0; channel < NOOK_CHANNELS && width * height > 1; channel++)
            expect(fabs(interpolate(&wanted, wanted.diagonal, channel, 0.3, 0.6) -
                        interpolate(&drawn, drawn.diagonal, channel, (across + 0.3) / width,
                                    (up + 0.6) / height)) < 1e-9);
    }
    grow(seen, quad->min, quad->max);
}

static void check_quads(survey *seen, const nook_mesh *mesh) {
    uint32_t next = 0;
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        expect(mesh->layers[layer].first == next);
        for (int face = 0; face < 6; face++) {
            expect(mesh->faces[layer][face].first == next);
            for (uint32_t i = 0; i < mesh->faces[layer][face].count; i++)
                check_quad(seen, next++, layer, face);
        }
        expect(mesh->layers[layer].first + mesh->layers[layer].count == next);
    }
    expect(next == mesh->quad_count);
}

static void check_models(survey *seen, const nook_mesh *mesh) {
    for (size_t i = 0; i < mesh->model_count; i++) {
        const nook_model model = mesh->models[i];
        const int cell[3] = {model.x, model.y, model.z};
        cover(seen, cell, 6);
        expect(model.id == seen->volume->ids[volume_index(cell)]);
        expect(model.exposed_sides == nook_reference_model(seen->volume, cell));
        grow(seen, cell, (int[]){model.x + 1, model.y + 1, model.z + 1});
    }
}

static void check_nothing_is_missing(const survey *seen) {
    const int *size = seen->volume->size;
    int cell[3];
    for (cell[2] = 0; cell[2] < size[2]; cell[2]++)
        for (cell[1] = 0; cell[1] < size[1]; cell[1]++)
            for (cell[0] = 0; cell[0] < size[0]; cell[0]++) {
                if (!seen->volume->ids[volume_index(cell)]) continue;
                const int covered = seen->covered[volume_index(cell)];
                nook_reference_face unused;
                for (int face = 0; face < 6; face++)
                    expect(
                        covered >> face & 1 ||
                        !nook_reference_face_of(seen->volume, seen->options, cell, face, &unused));
                expect(covered >> 6 || nook_reference_model(seen->volume, cell) < 0);
            }
}

void nook_check_mesh(const nook_cells *volume, const nook_mesh_options *options,
                     const nook_mesh *mesh) {
    survey seen = {.volume = volume, .options = options, .mesh = mesh, .min = {99, 99, 99}};
    check_quads(&seen, mesh);
    check_models(&seen, mesh);
    nook_check_shapes(volume, options, mesh, seen.min, seen.max);
    check_nothing_is_missing(&seen);
    for (int axis = 0; axis < 3; axis++) {
        assert_int_equal(mesh->min[axis], seen.min[axis] == 99 ? 0 : seen.min[axis]);
        assert_int_equal(mesh->max[axis], seen.max[axis]);
    }
    uint8_t connected[6] = {0};
    if (options->find_connected_sides) nook_reference_connected_sides(volume, connected);
    assert_memory_equal(mesh->connected_sides, connected, sizeof connected);
    assert_int_equal(mesh->output_size, mesh->quad_count * (mesh->records ? 8 : 16));
    assert_int_equal(mesh->light_output_size, mesh->light ? mesh->quad_count * 8 : 0);
}

int nook_create_meshers(void **state) {
    static nook_meshers meshers;
    for (nook_simd simd = NOOK_SIMD_PORTABLE; simd < NOOK_SIMD_COUNT; simd++)
        if (nook_simd_supported(simd))
            meshers.each[meshers.count++] =
                nook_mesher_create(&(nook_mesher_options){.simd = simd});
    *state = &meshers;
    return 0;
}

int nook_destroy_meshers(void **state) {
    nook_meshers *meshers = *state;
    while (meshers->count) nook_mesher_destroy(meshers->each[--meshers->count]);
    return 0;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return !size || !memcmp(a, b, size);
}

static const void *quads_of(const nook_mesh *mesh) {
    return mesh->records ? (const void *)mesh->records : mesh->vertices;
}

static void expect_same_mesh(const nook_mesh *a, const nook_mesh *b) {
    assert_int_equal(a->quad_count, b->quad_count);
    assert_int_equal(a->model_count, b->model_count);
    expect(same_bytes(quads_of(a), quads_of(b), a->output_size));
    expect(same_bytes(a->light, b->light, a->light_output_size));
    expect(same_bytes(a->lamps, b->lamps, a->lamps ? 16 * a->quad_count : 0));
    expect(same_bytes(a->colors, b->colors, a->colors ? 4 * a->quad_count : 0));
    expect(same_bytes(a->shape_lamps, b->shape_lamps, a->shape_lamps ? 16 * a->shape_count : 0));
    expect(same_bytes(a->shape_colors, b->shape_colors, a->shape_colors ? 4 * a->shape_count : 0));
    expect(same_bytes(a->soft_ao, b->soft_ao, a->soft_ao ? 4 * a->quad_count : 0));
    expect(same_bytes(a->atlas.places, b->atlas.places, a->atlas.places ? 4 * a->quad_count : 0));
    expect(a->atlas.height == b->atlas.height && a->volume.height == b->volume.height);
    expect(same_bytes(a->atlas.texels, b->atlas.texels,
                      (size_t)a->atlas.height * (size_t)(a->atlas.width * a->atlas.channels)));
    expect(same_bytes(a->volume.words, b->volume.words,
                      (size_t)a->volume.height * 4 * NOOK_VOLUME_WIDTH));
    expect(same_bytes(a->models, b->models, a->model_count * sizeof *a->models));
    expect(same_bytes(a->shape_layers, b->shape_layers, sizeof a->shape_layers));
    expect(same_bytes(a->shapes, b->shapes, a->shape_output_size));
    expect(same_bytes(a->faces, b->faces, sizeof a->faces));
    expect(same_bytes(a->seams, b->seams, sizeof a->seams));
    expect(same_bytes(a->min, b->min, 3) && same_bytes(a->max, b->max, 3));
    expect(same_bytes(a->connected_sides, b->connected_sides, 6));
}

nook_mesh nook_mesh_on_every_set(const nook_meshers *meshers, const nook_view *view,
                                 const nook_mesh_options *options) {
    nook_mesh first, other;
    assert_ok(nook_mesh_chunk(meshers->each[0], view, options, &first));
    for (int i = 1; i < meshers->count; i++) {
        assert_ok(nook_mesh_chunk(meshers->each[i], view, options, &other));
        expect_same_mesh(&first, &other);
    }
    return first;
}
