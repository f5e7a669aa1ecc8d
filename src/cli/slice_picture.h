// Drawing one layer of a scene, as seen from one side with the layers before it taken away.
#ifndef NOOK_CLI_SLICE_PICTURE_H
#define NOOK_CLI_SLICE_PICTURE_H

#include "host/canvas.h"
#include "scene.h"

enum { NOOK_SHOW_AO, NOOK_SHOW_LIGHT, NOOK_SHOW_COLOR };

typedef struct slice_style {
    int face; // The faces that look at the viewer.
    int show;
    int zoom; // Pixels a cell.
    bool outline;
} slice_style;

// One of the picture's two directions: the scene's axis, and the cells that it covers.
typedef struct slice_span {
    int axis, min, max;
    bool reversed;
} slice_span;

typedef struct slice_frame {
    slice_span right, down;
    int axis; // Through the layers.
} slice_frame;

static inline int cell_along(nook_cell cell, int axis) {
    return axis == 0 ? cell.x : axis == 1 ? cell.y : cell.z;
}

slice_frame nook_slice_frame(nook_box bounds, int face);

// The canvas has `zoom` pixels for each cell of the frame. Any thread may draw.
nook_status nook_draw_slice(const cli_scene *scene, const slice_style *style, int layer,
                            nook_canvas *canvas);

#endif
