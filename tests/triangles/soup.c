#include "soup.h"

#include <math.h>

#include "support/test.h"

static uint64_t hash_edge(const float *from, const float *to) {
    uint64_t hash = 1;
    for (int i = 0; i < 6; i++) {
        const float value = (i < 3 ? from[i] : to[i - 3]) + 0.0f; // -0 becomes 0.
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash;
}

double nook_surface_add(nook_surface *surface, const float *a, const float *b, const float *c,
                        double normal[3]) {
    const float *const corners[4] = {a, b, c, a};
    double cross[3];
    for (int i = 0; i < 3; i++) {
        surface->open_edges +=
            hash_edge(corners[i], corners[i + 1]) - hash_edge(corners[i + 1], corners[i]);
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        cross[i] = (double)(b[j] - a[j]) * (c[k] - a[k]) - (double)(b[k] - a[k]) * (c[j] - a[j]);
        if (surface->triangles == 0) surface->min[i] = surface->max[i] = a[i];
        surface->min[i] = fminf(fminf(surface->min[i], a[i]), fminf(b[i], c[i]));
        surface->max[i] = fmaxf(fmaxf(surface->max[i], a[i]), fmaxf(b[i], c[i]));
    }
    const double area = sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]) / 2;
    for (int i = 0; normal && i < 3; i++) normal[i] = cross[i] / (2 * area);
    surface->triangles++;
    surface->flat_triangles += area == 0;
    surface->area += area;
    surface->volume += ((double)a[0] + b[0] + c[0]) * cross[0] / 6;
    return area;
}

double nook_surface_add_parts(const nook_triangles *parts, size_t count, nook_surface *surface) {
    double red = 0;
    for (const nook_triangles *part = parts; part < parts + count; part++)
        for (size_t i = 0; i < 3 * part->triangle_count; i += 3) {
            size_t at[3];
            for (size_t j = 0; j < 3; j++) {
                at[j] = part->indices ? part->indices[i + j] : part->short_indices[i + j];
                assert_true(at[j] < part->vertex_count);
            }
            double normal[3];
            const float *points = part->positions;
            const double area = nook_surface_add(surface, &points[3 * at[0]], &points[3 * at[1]],
                                                 &points[3 * at[2]], normal);
            for (size_t j = 0; j < 3; j++) {
                if (part->normals) assert_true(part->normals[3 * at[j] + j] == normal[j]);
                if (part->linear_colors) red += area * part->linear_colors[4 * at[j]];
            }
        }
    return red;
}

void nook_assert_closed(const nook_surface *surface, size_t voxels) {
    assert_int_equal(surface->open_edges, 0);
    assert_int_equal(surface->flat_triangles, 0);
    assert_true(surface->volume == (double)voxels);
}
