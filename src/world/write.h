// What setting a cell needs from writing a box.
#ifndef NOOK_WORLD_WRITE_H
#define NOOK_WORLD_WRITE_H

#include <nook/world.h>

// Sets a cell whose chunk is not loaded. If this is inlined, or takes a nook_cell, gcc passes the
// cell through memory in a way that stalls every call of nook_world_set().
nook_status nook_set_unloaded(nook_world *world, int32_t x, int32_t y, int32_t z, uint16_t id);

#endif
