#include "camera.h"

#include <math.h>
#include <string.h>

enum { RIGHT, LEFT, TOP, BOTTOM, FAR, NEAR };

static double radians(double degrees) { return degrees * M_PI / 180; }

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Half the picture's height, at a distance of 1.
static double half_height(const nook_camera *camera) {
    return tan(radians(camera->field_of_view) / 2);
}

nook_camera_axes nook_camera_axes_of(const nook_camera *camera) {
    const double yaw = radians(camera->yaw), pitch = radians(camera->pitch);
    return (nook_camera_axes){
        .right = {cos(yaw), 0, -sin(yaw)},
        .up = {-sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)},
        .ahead = {-sin(yaw) * cos(pitch), -sin(pitch), -cos(yaw) * cos(pitch)}};
}

nook_frame nook_camera_frame(const nook_camera *camera) {
    const nook_camera_axes axes = nook_camera_axes_of(camera);
    const double scale = 1 / half_height(camera), depth = camera->far - camera->near;
    float matrix[4][4] = {[3][2] = (float)(-2 * camera->far * camera->near / depth)};
    for (int i = 0; i < 3; i++) {
        matrix[i][0] = (float)(axes.right[i] * scale * camera->height / camera->width);
        matrix[i][1] = (float)(axes.up[i] * scale);
        matrix[i][2] = (float)(axes.ahead[i] * (camera->far + camera->near) / depth);
        matrix[i][3] = (float)axes.ahead[i];
    }
    return nook_frame_make(camera->eye, (const float *)matrix, camera->height);
}

void nook_shade_sides(nook_frame *frame) {
    memcpy(frame->side_brightness, (float[]){0.62f, 1, 0.8f, 0.45f}, sizeof frame->side_brightness);
}

void nook_camera_look_at(nook_camera *camera, const double target[3]) {
    const double *eye = camera->eye, x = eye[0] - target[0], z = eye[2] - target[2];
    camera->yaw = atan2(x, z) / radians(1);
    camera->pitch = atan2(eye[1] - target[1], hypot(x, z)) / radians(1);
}

void nook_camera_zoom(nook_camera *camera, double factor) {
    camera->field_of_view = 2 * atan(half_height(camera) / factor) / radians(1);
}

nook_framing nook_framing_begin(const nook_camera *camera, double share) {
    const nook_camera_axes axes = nook_camera_axes_of(camera);
    const double high = share * half_height(camera), wide = high * camera->width / camera->height;
    nook_framing framing;
    for (int side = 0; side < 6; side += 2) {
        const double *across = side == RIGHT ? axes.right : side == TOP ? axes.up : axes.ahead;
        const double slope = side == RIGHT ? wide : side == TOP ? high : 0;
        for (int i = 0; i < 3; i++) {
            framing.sides[side][i] = across[i] - slope * axes.ahead[i];
            framing.sides[side + 1][i] = -across[i] - slope * axes.ahead[i];
        }
        framing.reach[side] = framing.reach[side + 1] = -INFINITY;
    }
    return framing;
}

void nook_framing_add(nook_framing *framing, double x, double y, double z) {
    for (int side = 0; side < 6; side++) {
        const double reach = dot(framing->sides[side], (double[]){x, y, z});
        if (reach > framing->reach[side]) framing->reach[side] = reach;
    }
}

static double reach_of(const nook_framing *framing, int side) {
    return isinf(framing->reach[side]) ? 0 : framing->reach[side];
}

// The eye lies where two opposite sides meet, once each is moved out to touch the points.
void nook_framing_place_eye(const nook_framing *framing, nook_camera *camera) {
    const nook_camera_axes axes = nook_camera_axes_of(camera);
    double across[2], ahead = INFINITY;
    for (int pair = 0; pair < 2; pair++) {
        const double one = reach_of(framing, 2 * pair), other = reach_of(framing, 2 * pair + 1);
        across[pair] = (one - other) / 2;
        ahead = fmin(ahead, (one + other) / 2 / dot(framing->sides[2 * pair], axes.ahead));
    }
    for (int i = 0; i < 3; i++)
        camera->eye[i] = across[0] * axes.right[i] + across[1] * axes.up[i] + ahead * axes.ahead[i];
}

void nook_framing_fit_depth(const nook_framing *framing, nook_camera *camera) {
    const double eye = dot(framing->sides[FAR], camera->eye);
    const double farthest = reach_of(framing, FAR) - eye, nearest = -reach_of(framing, NEAR) - eye;
    camera->far = farthest > 0 ? 1.01 * farthest : 1;
    camera->near = fmax(0.99 * nearest, camera->far / 10000);
}
