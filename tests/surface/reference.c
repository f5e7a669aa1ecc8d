#include "reference.h"

bool nook_reference_edge(nook_shape_function *shape, const int start[3], int axis,
                         double point[3]) {
    const double from = (float)shape(start[0], start[1], start[2]);
    const double to =
        (float)shape(start[0] + (axis == 0), start[1] + (axis == 1), start[2] + (axis == 2));
    if ((from < 0) == (to < 0)) return false;
    for (int k = 0; k < 3; k++) point[k] = start[k] + (k == axis ? from / (from - to) : 0);
    return true;
}

typedef struct {
    int outside, corners, sheet; // Its outside end, a bit for each end, and a label.
    double point[3];
} crossed_edge;

// Two crossings of a face are linked if they share their outside end, or are the face's only ones.
static bool are_linked(const crossed_edge *edges, int count, int a, int b) {
    static const int faces[6] = {0x55, 0xaa, 0x33, 0xcc, 0x0f, 0xf0};
    for (int face = 0; face < 6; face++) {
        int on_face = 0;
        for (int i = 0; i < count; i++) on_face += !(edges[i].corners & ~faces[face]);
        if (!((edges[a].corners | edges[b].corners) & ~faces[face]))
            return on_face == 2 || edges[a].outside == edges[b].outside;
    }
    return false;
}

int nook_reference_cell(nook_shape_function *shape, const int cell[3], double points[4][3]) {
    crossed_edge edges[13];
    int count = 0, sheets = 0;
    for (int i = 0; i < 24; i++) {
        const int corner = i / 3, axis = i % 3, end = corner | 1 << axis;
        const int at[3] = {cell[0] + corner % 2, cell[1] + corner / 2 % 2, cell[2] + corner / 4};
        edges[count] = (crossed_edge){.outside = shape(at[0], at[1], at[2]) < 0 ? end : corner,
                                      1 << corner | 1 << end,
                                      count};
        count += end != corner && nook_reference_edge(shape, at, axis, edges[count].point);
    }
    for (int i = 0; i < count * count * count; i++) {
        const int a = i % count, b = i / count % count;
        if (edges[a].sheet < edges[b].sheet && are_linked(edges, count, a, b))
            edges[b].sheet = edges[a].sheet;
    }
    for (int label = 0; label < count; label++) {
        double sum[3] = {0}, members = 0;
        for (int i = 0; i < count; i++) {
            for (int k = 0; k < 3; k++) sum[k] += (edges[i].sheet == label) * edges[i].point[k];
            members += edges[i].sheet == label;
        }
        for (int k = 0; k < 3 && members > 0; k++) points[sheets][k] = sum[k] / members;
        sheets += members > 0;
    }
    return sheets;
}

// Returns the length that it had.
static double normalize(double v[3]) {
    const double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    for (int k = 0; k < 3; k++) v[k] /= length;
    return length;
}

void nook_reference_normal(nook_shape_function *shape, const double point[3], double normal[3]) {
    const double x = point[0], y = point[1], z = point[2], step = 1e-3;
    normal[0] = shape(x + step, y, z) - shape(x - step, y, z);
    normal[1] = shape(x, y + step, z) - shape(x, y - step, z);
    normal[2] = shape(x, y, z + step) - shape(x, y, z - step);
    normalize(normal);
}

static double interpolate(const nook_field *field, const double point[3]) {
    const char *lowest = field->samples;
    double share[3], values[8];
    for (int k = 0; k < 3; k++) {
        const int cell = (int)(point[k] + 64) - 64;
        share[k] = point[k] - cell;
        lowest += cell * field->stride[k];
    }
    for (int i = 0; i < 8; i++)
        values[i] = *(const float *)(lowest + i % 2 * field->stride[0] +
                                     i / 2 % 2 * field->stride[1] + i / 4 * field->stride[2]);
    for (int k = 2, half = 4; k >= 0; k--, half /= 2)
        for (int i = 0; i < half; i++) values[i] += (values[i + half] - values[i]) * share[k];
    return values[0];
}

static double value_along(const nook_field *field, const double from[3], const double direction[3],
                          double distance) {
    const double point[3] = {from[0] + distance * direction[0], from[1] + distance * direction[1],
                             from[2] + distance * direction[2]};
    return interpolate(field, point);
}

// Rays in a sunflower pattern over the unit disc, raised onto the hemisphere.
static void ray_direction(const double normal[3], int ray, int rays, double direction[3]) {
    const int k = fabs(normal[0]) < 0.5 ? 0 : 1;
    double u[3];
    for (int i = 0; i < 3; i++) u[i] = (i == k) - normal[k] * normal[i];
    normalize(u);
    const double area = (ray + 0.5) / rays, turn = ray * 2.399963229728653;
    const double along_u = sqrt(area) * cos(turn), along_v = sqrt(area) * sin(turn);
    for (int i = 0; i < 3; i++) {
        const double v =
            normal[(i + 1) % 3] * u[(i + 2) % 3] - normal[(i + 2) % 3] * u[(i + 1) % 3];
        direction[i] = along_u * u[i] + along_v * v + sqrt(1 - area) * normal[i];
    }
}

double nook_reference_occlusion(const nook_field *dense, nook_surface_vertex vertex, double range,
                                int rays) {
    float position[3], unit[3];
    nook_surface_position(vertex, position);
    nook_surface_normal(vertex, unit);
    const double normal[3] = {unit[0], unit[1], unit[2]};
    double origin[3] = {position[0], position[1], position[2]}, lift = -0.2;
    while (lift < 0.6 && value_along(dense, origin, normal, lift) < 0) lift += 0.01;
    for (int k = 0; k < 3; k++) origin[k] += (lift + 0.02) * normal[k];

    const int steps = (int)(range * 5);
    int hits = 0;
    for (int ray = 0; ray < rays; ray++) {
        double direction[3];
        ray_direction(normal, ray, rays, direction);
        int step = 1;
        while (step <= steps && value_along(dense, origin, direction, range * step / steps) >= 0)
            step++;
        hits += step <= steps;
    }
    return (double)hits / rays;
}
