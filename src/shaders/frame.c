#include <math.h>
#include <nook/shaders.h>
#include <string.h>

nook_frame nook_frame_make(const double eye[3], const float view_projection[16], int height) {
    nook_frame frame = {.tint_period = 1024,
                        .brightness = nook_brightness_default(),
                        .side_brightness = {1, 1, 1, 1},
                        .sun_altitude = 1,
                        .tint_maps = 1};
    memcpy(frame.view_projection, view_projection, sizeof frame.view_projection);
    // The view only turns, so the matrix's second row is as long as the lens's vertical scale.
    float scale_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double cell = fmin(fmax(floor(eye[axis]), INT32_MIN), INT32_MAX);
        frame.eye_cell[axis] = (int32_t)cell;
        frame.eye_offset[axis] = (float)(eye[axis] - cell);
        scale_squared += view_projection[4 * axis + 1] * view_projection[4 * axis + 1];
    }
    frame.pixel_size = 2 / (sqrtf(scale_squared) * (float)height);
    return frame;
}
