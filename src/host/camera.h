// A perspective camera with +Y up, and placing one so that a scene fills its picture.
#ifndef NOOK_HOST_CAMERA_H
#define NOOK_HOST_CAMERA_H

#include <nook/shaders.h>

// Angles are in degrees. At a yaw of 0 it looks along -Z, and at 90 along -X. A pitch above 0
// looks down.
typedef struct nook_camera {
    double eye[3], yaw, pitch;
    double field_of_view; // From the bottom of the picture to its top.
    double near, far;
    int width, height; // In pixels.
} nook_camera;

typedef struct nook_camera_axes {
    double right[3], up[3], ahead[3];
} nook_camera_axes;

nook_camera_axes nook_camera_axes_of(const nook_camera *camera);
nook_frame nook_camera_frame(const nook_camera *camera);

// Gives each side of a block its own brightness, so that edges show where there is no AO.
void nook_shade_sides(nook_frame *frame);

// Sets the yaw and pitch.
void nook_camera_look_at(nook_camera *camera, const double target[3]);

// Narrows the field of view until things look `factor` times as large.
void nook_camera_zoom(nook_camera *camera, double factor);

// How far some points reach past each of the six sides of a camera's view.
typedef struct nook_framing {
    double sides[6][3]; // Outward: right, left, top, bottom, far, near.
    double reach[6];
} nook_framing;

// For a camera that has its angles, field of view and size. The points are to fill `share` of the
// picture's width or height.
nook_framing nook_framing_begin(const nook_camera *camera, double share);
void nook_framing_add(nook_framing *framing, double x, double y, double z);

// The first puts the eye as near as shows every point. The second sets the near and far planes
// around them, wherever the eye is. With no points, both do as for one at the origin.
void nook_framing_place_eye(const nook_framing *framing, nook_camera *camera);
void nook_framing_fit_depth(const nook_framing *framing, nook_camera *camera);

#endif
