#include "shapes.h"

// `side` is where +X has turned to, about Y.
static uint64_t voxels_of(const nook_block_box *boxes, size_t count, int side) {
    uint64_t voxels = 0;
    for (int i = 0; i < NOOK_GRID * NOOK_GRID * NOOK_GRID; i++) {
        const int x = i % NOOK_GRID, y = i / NOOK_GRID % NOOK_GRID, z = i / NOOK_GRID / NOOK_GRID,
                  far = NOOK_GRID - 1;
        const int from[3] = {x, y, z}, to[6][3] = {{x, y, z},       {far - x, y, far - z}, {0}, {0},
                                                   {far - z, y, x}, {z, y, far - x}};
        for (size_t k = 0; k < count; k++) {
            bool inside = true;
            for (int axis = 0; axis < 3; axis++) {
                const float centre = ((float)from[axis] + 0.5f) / NOOK_GRID;
                inside &= boxes[k].min[axis] < centre && centre < boxes[k].max[axis];
            }
            if (inside) voxels |= small_voxel(to[side]);
        }
    }
    return voxels;
}

// Adds the sides of one axis that are whole, and those that stop light.
static void look_along(uint64_t solid, int axis, int *whole, int *stops) {
    int sides = 3, moment = 0;
    bool closed = true;
    for (int column = 0; column < NOOK_GRID * NOOK_GRID; column++) {
        int at[3], line = 0; // Bit i + 1 is voxel i.
        at[(axis + 1) % 3] = column % NOOK_GRID;
        at[(axis + 2) % 3] = column / NOOK_GRID;
        for (at[axis] = 0; at[axis] < NOOK_GRID; at[axis]++)
            line |= ((solid & small_voxel(at)) != 0) << (at[axis] + 1);
        sides &= (line >> NOOK_GRID & 1) | (line & 2);
        closed &= line != 0;
        for (int plane = 0; plane <= NOOK_GRID; plane++)
            moment += ((line ^ line >> 1) >> plane & 1) * (2 * plane - NOOK_GRID);
    }
    *whole |= sides << 2 * axis;
    *stops |= (sides || !closed ? sides : moment > 0 ? 1 : 2) << 2 * axis;
}

static uint8_t settled(int given, int found) {
    return (uint8_t)((given & NOOK_ONLY_THESE_SIDES ? given : given | found) & NOOK_ALL_SIDES);
}

nook_reference_shape nook_reference_shape_of(const nook_block *block) {
    nook_reference_shape shape = {0};
    int whole = 0, stops = 0, volume = 0;
    if (block->shape == NOOK_SHAPE_BOXES) {
        shape.solid = voxels_of(block->boxes, block->box_count, 0);
        for (int side = 0; side < 6; side++)
            if (side / 2 != 1) shape.arms[side] = voxels_of(block->arms, block->arm_count, side);
        for (int axis = 0; axis < 3 && block->layer == NOOK_LAYER_OPAQUE; axis++)
            look_along(shape.solid, axis, &whole, &stops);
        for (uint64_t left = shape.solid; left; left &= left - 1) volume++;
    }
    shape.hides = settled(block->hiding_sides, whole);
    shape.stops = settled(block->light_stopping_sides, stops);
    shape.thick = whole && volume > 0.45 * NOOK_GRID * NOOK_GRID * NOOK_GRID;
    return shape;
}
