// The 256 cases of Marching Cubes, derived from one rule about the faces of a cell.
#ifndef NOOK_SURFACE_CASES_H
#define NOOK_SURFACE_CASES_H

#include <stdint.h>

// Bit i of a corner's number is its coordinate along axis i. Edge `8 * axis + corner` runs from
// that corner along that axis.
enum { NOOK_CASE_COUNT = 256, NOOK_MAX_CASE_EDGES = 15 };

// Writes three edges a triangle, for a cell in which the corners in the mask `inside` are inside.
// Returns the number of edges.
int nook_derive_case(unsigned inside, uint8_t edges[NOOK_MAX_CASE_EDGES]);

#endif
