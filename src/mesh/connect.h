// Which sides of a chunk see each other through it.
#ifndef NOOK_MESH_CONNECT_H
#define NOOK_MESH_CONNECT_H

#include "job.h"

// Fills in the mesh's `connected_sides` from a job whose cells are classified.
void nook_connect_sides(nook_mesh_job *job);

#endif
