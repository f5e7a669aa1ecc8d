// Takes shaded samples to their targets.
#include "patch.h"

// The mean of two shades that differ by more than this is too far from both.
#define NOOK_CLASH 0.08f

typedef struct shade {
    float value;
    float buried_below;
} shade;

static shade shade_of(const bake_job *job, const sample_block *block, size_t lane) {
    const float total = block->total[lane], value = total > 0 ? block->seen[lane] / total : 1;
    if (!job->options.sky && !job->options.ground) return (shade){value, NOOK_BURIED_SHARE};
    if (point_dot(point_in_lane(block->position, lane), job->up) < job->ground - NOOK_RAY_LIFT)
        return (shade){0, NOOK_BURIED_SHARE};
    // Under a horizon, a face that looks down is dark by right.
    const double in_the_open = (1 + point_dot(point_in_lane(block->face, lane), job->up)) / 2;
    return (shade){value, NOOK_BURIED_SHARE * (float)(in_the_open - 0.05)};
}

// A target takes the mean of its visible samples, and a buried one only if it has no other.
// Returns whether the sample clashes with the earlier ones.
static inline bool add_shade(uint16_t *mean, uint8_t *state, float value, float buried_below) {
    const bool buried = value < buried_below;
    if (buried && *state != NOOK_TARGET_EMPTY) return false;
    const int count = *state == NOOK_TARGET_BURIED ? 1 : *state + (*state < NOOK_MAX_MEAN);
    const float change = value * NOOK_OPEN - (float)*mean;
    *mean = (uint16_t)((float)*mean + change / (float)count + 0.5f);
    *state = (uint8_t)(buried ? NOOK_TARGET_BURIED : count);
    return count > 1 && fabsf(change) > NOOK_CLASH * NOOK_OPEN;
}

static float blend(float from, float to, float share) { return from + (to - from) * share; }

// Returns how many of its texels clash.
static size_t deliver_patch(const bake_job *job, const sample_block *block, size_t lane) {
    shade corners[NOOK_PATCH_CORNERS];
    for (size_t i = 0; i < NOOK_PATCH_CORNERS; i++) corners[i] = shade_of(job, block, lane + i);
    const int last = (int)(block->target[lane + 1] - block->target[lane]);
    const float step = 1 / (float)last;
    uint16_t *means = job->values + block->target[lane];
    uint8_t *states = job->states + block->target[lane];
    size_t clashes = 0;
    for (int y = 0; y <= last; y++) {
        const float left = blend(corners[0].value, corners[2].value, (float)y * step);
        const float right = blend(corners[1].value, corners[3].value, (float)y * step);
        const ptrdiff_t row = (ptrdiff_t)y * job->options.width;
        for (int x = 0; x <= last; x++)
            clashes += add_shade(&means[row + x], &states[row + x],
                                 blend(left, right, (float)x * step), corners[0].buried_below);
    }
    return clashes;
}

void nook_bake_deliver(const bake_job *job, bake_part *part) {
    size_t i = 0;
    for (; i < part->corner_count; i += NOOK_PATCH_CORNERS)
        part->clashes += deliver_patch(job, &part->blocks[i / NOOK_BLOCK], i % NOOK_BLOCK);
    for (; i < part->sample_count; i++) {
        const sample_block *block = &part->blocks[i / NOOK_BLOCK];
        const shade own = shade_of(job, block, i % NOOK_BLOCK);
        const uint32_t target = block->target[i % NOOK_BLOCK];
        part->clashes +=
            add_shade(&job->values[target], &job->states[target], own.value, own.buried_below);
    }
}
