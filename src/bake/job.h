// One bake, and its steps. The surface becomes samples; a device sums each sample's directions from
// depth maps; rays redo those that maps cannot resolve; and the samples become values.
#ifndef NOOK_BAKE_JOB_H
#define NOOK_BAKE_JOB_H

#include "device.h"
#include "mesh.h"

// A share of the targets, whose samples one task makes.
typedef struct bake_part {
    size_t sample_count;
    size_t corner_count;                 // The first so many are the corners of patches.
    size_t covered, overlapping, layers; // Texels.
    size_t clashes;       // Texels whose layers need different shades, or may be too many to tell.
    sample_block *blocks; // While its batch is being shaded.
} bake_part;

// What is being baked: the texels of a map, or the corners of triangles, for their vertices.
struct bake_targets {
    bool are_texels;
    nook_status (*plan)(bake_job *job); // Makes the parts, and counts their samples.
    void (*sample)(bake_job *job, size_t part);
    nook_status (*finish)(bake_job *job); // Turns the job's values into the caller's.
};

// A target's state is one of these, or how many visible samples its value is the mean of.
enum { NOOK_TARGET_EMPTY, NOOK_MAX_MEAN = 250, NOOK_TARGET_BURIED = 255 };

// A sample is buried if it gets less than this share of the light that it would in the open.
#define NOOK_BURIED_SHARE (1.0f / 128)

#define NOOK_ENCLOSED_SHARE (1.0 / 16) // As in the report.

// The side of a triangle that is baked. The outside is the back, where the front is enclosed.
enum { NOOK_SIDE_FRONT, NOOK_SIDE_BACK, NOOK_SIDE_OUTSIDE };

enum { NOOK_OPEN = UINT16_MAX }; // A target's value when nothing shades it.

struct bake_job {
    const nook_bake_mesh *mesh;
    nook_bake_options options; // With the defaults filled in.
    nook_bake_report report;
    const nook_bake_kernels *kernels;
    const bake_targets *targets;
    bake_device device;
    nook_float_mode callers_mode; // Its job system and its progress callback run in this.

    nook_arena arena;

    point3 centre, extent; // Of the mesh's box. The extent is half its size, in scene space.
    double scale;          // To scene space.
    point3 up;             // Of length 1.
    double ground;         // Its height in scene space; -INFINITY if there is none.
    bake_scene scene;
    bake_sky sky;
    uint8_t *sides; // For each triangle of the mesh. NULL if none is double-sided.
    double area;    // Of the mesh, in its own units. Only vertices need it.

    bake_part *parts;
    size_t part_count, block_count;
    size_t layer_count;     // Over all texels. Without patches, each would be a sample.
    float (*row_ranges)[2]; // For each triangle, the least and greatest y of its texels.

    size_t target_count;
    uint16_t *values;
    uint8_t *states;

    // Progress, of which the step under way covers `span` from `done` on.
    double done, span;
};

static inline point3 point_in_lane(const float rows[3][NOOK_BLOCK], size_t lane) {
    return (point3){rows[0][lane], rows[1][lane], rows[2][lane]};
}

static inline void corners_of(const ray_triangle *triangle, point3 corners[3]) {
    corners[0] = point_load(triangle->corner);
    for (int i = 0; i < 2; i++)
        corners[i + 1] = point_add(corners[0], point_load(triangle->edges[i]));
}

// job.c, with the two in device.h

void nook_bake_for(const bake_job *job, size_t count, nook_task *task, void *context);

// How many long tasks a loop should have for every thread to get some.
size_t nook_bake_loop_width(const bake_job *job);

// The steps, in order.
nook_status nook_bake_check_meshes(bake_job *job);
nook_status nook_bake_plan(bake_job *job); // The next two, and the targets' plan.
nook_status nook_bake_build_scene(bake_job *job);
nook_status nook_bake_choose_sides(bake_job *job);
nook_status nook_bake_fit_views(bake_job *job);
nook_status nook_bake_shade(bake_job *job);
void nook_bake_deliver(const bake_job *job, bake_part *part);
nook_status nook_bake_clean_map(bake_job *job);

// Takes the place of all steps after the first, for nook_bake_check_uvs().
nook_status nook_bake_judge_uvs(bake_job *job, nook_uv_fit *fit);

typedef struct scene_triangle {
    float corners[3][3];
    uint32_t screen;
} scene_triangle;

// Sorts the triangles into the job's scene.
nook_status nook_bake_build_tree(bake_job *job, const scene_triangle *triangles, size_t count);

// Spreads `count` views over the sky, for rays alone. Each gets `floor`.
bake_sky nook_bake_ray_sky(const bake_job *job, bake_view *views, size_t count, float floor);

// The CPU as a device. `maps` points to a pointer that starts as NULL.
nook_status nook_bake_gather_on_cpu(void *maps, const depth_pass *pass);

#endif
