// The world's side of its snapshots.
#ifndef NOOK_WORLD_SNAPSHOT_H
#define NOOK_WORLD_SNAPSHOT_H

#include <nook/world.h>

// Lets go of the arrays that released snapshots hold.
void nook_snapshots_collect(nook_world *world);

// Frees the world's struct once no snapshot is out: now, or on the thread that releases the last.
void nook_snapshots_close(nook_world *world);

#endif
