#include "bake.h"

#include <math.h>
#include <stdbool.h>

static const double pi = 3.141592653589793;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// From the point to corner `index`, to the next one, and the normal of the plane through all three.
typedef struct wedge {
    double from[3], to[3], normal[3];
} wedge;

static wedge wedge_of(const double point[3], const float *corners, size_t count, size_t index) {
    wedge w;
    for (size_t i = 0; i < 3; i++) {
        w.from[i] = corners[3 * index + i] - point[i];
        w.to[i] = corners[3 * ((index + 1) % count) + i] - point[i];
    }
    for (int i = 0; i < 3; i++)
        w.normal[i] =
            w.from[(i + 1) % 3] * w.to[(i + 2) % 3] - w.from[(i + 2) % 3] * w.to[(i + 1) % 3];
    return w;
}

// Lambert's formula: the sum, over the edges, of the angle that each spans times its plane's tilt.
double nook_open_under_polygon(const double point[3], const float *corners, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const wedge w = wedge_of(point, corners, count, i);
        const double sine = sqrt(dot(w.normal, w.normal));
        sum += atan2(sine, dot(w.from, w.to)) * w.normal[1] / sine;
    }
    return 1 - fabs(sum) / (2 * pi);
}

static bool hits(const wedge sides[3], const double ray[3], double reach) {
    const double a = dot(sides[0].normal, ray), b = dot(sides[1].normal, ray);
    const double c = dot(sides[2].normal, ray);
    const double distance = dot(sides[0].normal, sides[2].from) / (a + b + c);
    return a * b > 0 && a * c > 0 && distance > 0 && distance < reach;
}

// The rays go through a square grid over the unit disc, which weighs them by the cosine.
double nook_open_under_triangles(const double point[3], const float *corners, size_t count,
                                 double reach) {
    enum { GRID = 48 };
    double rays[GRID * GRID][3];
    size_t total = 0;
    for (int row = 0; row < GRID; row++)
        for (int column = 0; column < GRID; column++) {
            const double x = (2 * column + 1.0) / GRID - 1, z = (2 * row + 1.0) / GRID - 1;
            if (x * x + z * z >= 1) continue;
            rays[total][0] = x;
            rays[total][1] = sqrt(1 - x * x - z * z);
            rays[total++][2] = z;
        }
    bool blocked[GRID * GRID] = {false};
    size_t open = total;
    for (const float *triangle = corners; triangle < corners + 9 * count; triangle += 9) {
        const wedge sides[3] = {wedge_of(point, triangle, 3, 0), wedge_of(point, triangle, 3, 1),
                                wedge_of(point, triangle, 3, 2)};
        for (size_t i = 0; i < total; i++)
            if (!blocked[i] && hits(sides, rays[i], reach)) {
                blocked[i] = true;
                open--;
            }
    }
    return (double)open / (double)total;
}
