#include "shapes.h"

#include "support/scenes.h"

double nook_ball(double x, double y, double z, double centre, double radius) {
    x -= centre, y -= centre, z -= centre;
    return sqrt(x * x + y * y + z * z) - radius;
}

double nook_smooth_noise(uint32_t seed, double size, double x, double y, double z) {
    const double point[3] = {x / size, y / size, z / size};
    int cell[3];
    double ease[3], sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (int)floor(point[axis]);
        const double t = point[axis] - cell[axis];
        ease[axis] = t * t * (3 - 2 * t);
    }
    for (int corner = 0; corner < 8; corner++) {
        double value = nook_scene_hash(seed, cell[0] + (corner & 1), cell[1] + (corner >> 1 & 1),
                                       cell[2] + (corner >> 2));
        for (int axis = 0; axis < 3; axis++)
            value *= corner >> axis & 1 ? ease[axis] : 1 - ease[axis];
        sum += value;
    }
    return sum / 0x1p31 - 1;
}

double nook_shape_sphere(double x, double y, double z) { return nook_ball(x, y, z, 15.5, 14.4); }

double nook_shape_terrain(double x, double y, double z) {
    return y - 16 + 14 * nook_smooth_noise(1, 13, x, y, z) + 5 * nook_smooth_noise(2, 5, x, y, z);
}

double nook_shape_cave(double x, double y, double z) {
    return 3 - 9 * fabs(nook_smooth_noise(3, 11, x, y, z)) + nook_smooth_noise(4, 5, x, y, z);
}

double nook_shape_ball_on_plane(double x, double y, double z) {
    return fmin(y - 8.3, nook_ball(x, y, z, 15.8, 7.5));
}

double nook_shape_inside_corner(double x, double y, double z) {
    return fmin(x - 20.4, fmin(y - 20.7, z - 20.2));
}

nook_field nook_sample_shape(nook_shape_function *shape, const int origin[3], int size, int halo,
                             float *samples) {
    float *next = samples;
    for (int z = -halo; z < size + halo; z++)
        for (int y = -halo; y < size + halo; y++)
            for (int x = -halo; x < size + halo; x++)
                *next++ = (float)shape(origin[0] + x, origin[1] + y, origin[2] + z);
    return nook_field_padded(samples, NOOK_SAMPLE_FLOAT, size, halo);
}

nook_field nook_to_fixed_point(const nook_field *floats, nook_sample_type type, float unit,
                               void *samples) {
    const int side = floats->size[0] + 2 * floats->halo;
    const float *from = (const float *)floats->samples - floats->halo * (1 + side + side * side);
    const float most = type == NOOK_SAMPLE_INT8 ? INT8_MAX : INT16_MAX;
    for (int i = 0; i < side * side * side; i++) {
        const float value = fmaxf(-most - 1, fminf(roundf(from[i] * unit), most));
        if (type == NOOK_SAMPLE_INT8)
            ((int8_t *)samples)[i] = (int8_t)value;
        else
            ((int16_t *)samples)[i] = (int16_t)value;
    }
    return nook_field_padded(samples, type, floats->size[0], floats->halo);
}
