// One unwrapping, and its steps. The surface is cut into charts, each of which is projected flat
// without overlap, and the charts are packed into the map.
#ifndef NOOK_UNWRAP_ATLAS_H
#define NOOK_UNWRAP_ATLAS_H

#include <nook/unwrap.h>

#include "../bake/mesh.h"

// A triangle in a plane, with z = 0.
typedef struct flat_triangle {
    point3 corners[3];
} flat_triangle;

typedef struct chart {
    uint32_t first, count; // Of the atlas's members.
    point3 size;           // Its box starts at the origin, and is no taller than it is wide.
} chart;

// Lengths are in units that give the whole surface an area of 1.
typedef struct atlas {
    const nook_bake_mesh *mesh;
    nook_unwrap_options options; // With the defaults filled in.
    nook_float_mode callers_mode;
    nook_arena arena;

    chart *charts;
    size_t chart_count;
    // The triangles that have an area, chart by chart, and their shapes there. Packing turns the
    // shapes into UVs.
    uint32_t *members;
    flat_triangle *shapes;
    size_t member_count;
    int mip_levels;
} atlas;

nook_status nook_unwrap_grow_charts(atlas *job);
nook_status nook_unwrap_pack(atlas *job);

// Reports progress. Returns NOOK_OK or NOOK_ERROR_CANCELLED.
static inline nook_status report_progress(const atlas *job, double done) {
    return nook_report_progress(&job->options.progress, job->callers_mode, done);
}

// The indices of `count` sizes, none negative, from the largest to the smallest. Equal ones keep
// their order. Returns NULL if memory runs out.
uint32_t *nook_order_by_size(nook_arena *arena, const float *sizes, size_t count);

#endif
