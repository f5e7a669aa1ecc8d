#include "layout.h"

#include <math.h>
#include <stdlib.h>

typedef struct polygon {
    double at[24][2];
    int count;
} polygon;

static polygon uvs_of(const nook_bake_mesh *mesh, size_t triangle) {
    polygon uvs = {.count = 3};
    for (size_t i = 0; i < 6; i++)
        uvs.at[i / 2][i % 2] = mesh->uvs[2 * (size_t)mesh->indices[3 * triangle + i / 2] + i % 2];
    return uvs;
}

static double side_of(const double from[2], const double to[2], const double point[2]) {
    return (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);
}

static double area_in(const polygon *of) {
    double area = 0;
    for (int i = 2; i < of->count; i++) area += side_of(of->at[0], of->at[i - 1], of->at[i]) / 2;
    return area;
}

double nook_uv_area(const nook_bake_mesh *unwrapped, size_t triangle) {
    const polygon uvs = uvs_of(unwrapped, triangle);
    return area_in(&uvs);
}

// Clips `a` by each edge of the triangle `b`.
static double shared_area(polygon a, const polygon *b) {
    for (int edge = 0; edge < 3 && a.count; edge++) {
        polygon kept;
        kept.count = 0;
        for (int i = 0; i < a.count; i++) {
            const double *from = a.at[i], *to = a.at[(i + 1) % a.count];
            const double start = side_of(b->at[edge], b->at[(edge + 1) % 3], from);
            const double end = side_of(b->at[edge], b->at[(edge + 1) % 3], to);
            if (start > 0) memcpy(kept.at[kept.count++], from, sizeof(double[2]));
            if ((start > 0) == (end > 0)) continue;
            for (int axis = 0; axis < 2; axis++)
                kept.at[kept.count][axis] =
                    from[axis] + (to[axis] - from[axis]) * start / (start - end);
            kept.count++;
        }
        a = kept;
    }
    return area_in(&a);
}

static bool share_a_corner(const polygon *a, const polygon *b) {
    for (int i = 0; i < 9; i++)
        if (a->at[i / 3][0] == b->at[i % 3][0] && a->at[i / 3][1] == b->at[i % 3][1]) return true;
    return false;
}

static size_t chart_of(size_t *links, size_t triangle) {
    while (links[triangle] != triangle) triangle = links[triangle] = links[links[triangle]];
    return triangle;
}

// Marks the four texels that a bilinear filter reads at points all over the triangle.
static void claim_texels(const polygon *uvs, size_t chart, size_t *owners, int width, int height) {
    enum { STEPS = 12 };
    for (int i = 0; i <= STEPS; i++)
        for (int j = 0; i + j <= STEPS; j++) {
            double at[2];
            for (int axis = 0; axis < 2; axis++)
                at[axis] = (uvs->at[0][axis] * i + uvs->at[1][axis] * j +
                            uvs->at[2][axis] * (STEPS - i - j)) /
                           STEPS;
            for (int k = 0; k < 4; k++) {
                const int x = (int)floor(at[0] * width + (k & 1 ? 0.49 : -0.49));
                const int y = (int)floor(at[1] * height + (k & 2 ? 0.49 : -0.49));
                assert_true(x >= 0 && x < width && y >= 0 && y < height);
                size_t *owner = &owners[y * width + x];
                assert_true(*owner == 0 || *owner == chart + 1);
                *owner = chart + 1;
            }
        }
}

static void assert_same_triangles(const nook_bake_mesh *old, const nook_unwrapped *result) {
    const nook_bake_mesh *mesh = &result->mesh;
    assert_int_equal(mesh->triangle_count, old->triangle_count);
    size_t used = 0;
    for (size_t i = 0; i < 3 * old->triangle_count; i++) {
        const size_t vertex = mesh->indices[i];
        const size_t source = old->indices         ? old->indices[i]
                              : old->short_indices ? old->short_indices[i]
                                                   : i;
        assert_true(vertex <= used);
        used += vertex == used;
        assert_int_equal(result->old_vertices[vertex], source);
        assert_memory_equal(mesh->positions + 3 * vertex, old->positions + 3 * source, 12);
        if (old->normals)
            assert_memory_equal(mesh->normals + 3 * vertex, old->normals + 3 * source, 12);
        if (old->alpha_uvs)
            assert_memory_equal(mesh->alpha_uvs + 2 * vertex, old->alpha_uvs + 2 * source, 8);
    }
    assert_int_equal(mesh->vertex_count, used);
}

void nook_assert_layout(const nook_bake_mesh *old, const nook_unwrapped *result, int width,
                        int height) {
    const double rounding = 2e-7; // Of a float, along a whole side of the map.
    assert_same_triangles(old, result);
    const size_t count = old->triangle_count;
    size_t *links = calloc(count + 1, sizeof *links);
    polygon *uvs = calloc(count + 1, sizeof *uvs);
    double coverage = 0;
    for (size_t i = 0; i < count; i++) {
        uvs[i] = uvs_of(&result->mesh, i);
        const double area = area_in(&uvs[i]);
        assert_true(area > -rounding);
        coverage += area;
        links[i] = i;
        for (size_t j = 0; j < i; j++) {
            if (area > 0) assert_true(shared_area(uvs[j], &uvs[i]) < rounding);
            if (share_a_corner(&uvs[i], &uvs[j])) links[chart_of(links, j)] = chart_of(links, i);
        }
    }
    assert_true(fabs(coverage - result->coverage) < 1e-4);

    for (int level = 0; level < result->mip_levels; level++) {
        if ((width | height) & ((1 << level) - 1)) break; // Such a level's texels are out of step.
        size_t *owners =
            calloc((size_t)(width >> level) * (size_t)(height >> level) + 1, sizeof *owners);
        for (size_t i = 0; i < count; i++)
            if (uvs[i].at[0][0] != 0)
                claim_texels(&uvs[i], chart_of(links, i), owners, width >> level, height >> level);
        free(owners);
    }
    free(uvs);
    free(links);
}
