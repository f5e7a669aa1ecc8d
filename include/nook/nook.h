/** Nook: voxel meshing with baked ambient occlusion. This header includes the whole core. */
#ifndef NOOK_NOOK_H
#define NOOK_NOOK_H

#include "bake.h"
#include "base.h"
#include "block.h"
#include "chunk.h"
#include "downsample.h"
#include "levels.h"
#include "light.h"
#include "lod.h"
#include "mesh.h"
#include "point.h"
#include "quad.h"
#include "ray.h"
#include "shaders.h"
#include "shading.h"
#include "slice.h"
#include "surface.h"
#include "surface_blocks.h"
#include "surface_triangles.h"
#include "tasks.h"
#include "triangles.h"
#include "unwrap.h"
#include "view.h"
#include "world.h"

#endif
