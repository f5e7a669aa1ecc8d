// Finishes a map, so that filtering brings no wrong value onto the surface.
#include <string.h>

#include "job.h"

// Buried texels this near to visible ones take their values. That is enough for a bicubic filter;
// those further in stay dark.
enum { NOOK_RIM = 2 };

// The state of a texel in ring `ring` of a rim, from 0. Later rings have greater ones.
static uint8_t rim_state(int ring) { return (uint8_t)(NOOK_MAX_MEAN + 1 + ring); }

static void take_visible_neighbours(bake_job *job, size_t texel, uint8_t state) {
    const size_t width = (size_t)job->options.width, x = texel % width, y = texel / width;
    unsigned sum = 0, count = 0;
    for (size_t row = y - (y > 0); row < at_most(y + 2, (size_t)job->options.height); row++)
        for (size_t column = x - (x > 0); column < at_most(x + 2, width); column++) {
            const size_t other = row * width + column;
            if (job->states[other] == NOOK_TARGET_EMPTY || job->states[other] >= state) continue;
            sum += job->values[other];
            count++;
        }
    if (!count) return;
    job->values[texel] = (uint16_t)(sum / count);
    job->states[texel] = state;
}

static void cover_buried_rims(bake_job *job) {
    const uint8_t *end = job->states + job->target_count;
    for (int ring = 0; ring < NOOK_RIM; ring++)
        for (const uint8_t *state = job->states;
             (state = memchr(state, NOOK_TARGET_BURIED, (size_t)(end - state))); state++)
            take_visible_neighbours(job, (size_t)(state - job->states), rim_state(ring));
}

// Padding gives each empty texel the value of the nearest covered one, counting steps along rows
// and columns. The states become those distances, and past the greatest a texel stays open. An
// island on the map's edge pads the opposite one too, for samplers that repeat.
enum { NOOK_FAR = 254, NOOK_PAD_ROWS = 32, NOOK_PAD_COLUMNS = 256 };

static inline void offer(uint16_t *value, uint8_t *distance, uint16_t other, uint8_t its_distance) {
    const bool nearer = its_distance + 1 < *distance;
    *value = nearer ? other : *value;
    *distance = nearer ? (uint8_t)(its_distance + 1) : *distance;
}

static void pad_row(uint16_t *restrict values, uint8_t *restrict distances, size_t width) {
    // Buried texels start a step behind, so that a narrow gutter goes to the visible island.
    for (size_t x = 0; x < width; x++)
        distances[x] =
            distances[x] == NOOK_TARGET_EMPTY ? NOOK_FAR : distances[x] == NOOK_TARGET_BURIED;
    offer(&values[0], &distances[0], values[width - 1], distances[width - 1]);
    for (size_t x = 1; x < width; x++)
        if (distances[x]) offer(&values[x], &distances[x], values[x - 1], distances[x - 1]);
    offer(&values[width - 1], &distances[width - 1], values[0], distances[0]);
    for (size_t x = width - 1; x > 0; x--)
        if (distances[x - 1]) offer(&values[x - 1], &distances[x - 1], values[x], distances[x]);
}

static void pad_rows_task(void *context, size_t index) {
    const bake_job *job = context;
    const size_t width = (size_t)job->options.width;
    const size_t end = at_most((index + 1) * NOOK_PAD_ROWS, (size_t)job->options.height);
    for (size_t y = index * NOOK_PAD_ROWS; y < end; y++)
        pad_row(job->values + y * width, job->states + y * width, width);
}

static void offer_row(const bake_job *job, size_t to, size_t from, size_t count) {
    uint16_t *values = job->values;
    uint8_t *distances = job->states;
    for (size_t i = 0; i < count; i++)
        offer(&values[to + i], &distances[to + i], values[from + i], distances[from + i]);
}

static void pad_columns_task(void *context, size_t index) {
    const bake_job *job = context;
    const size_t width = (size_t)job->options.width, height = (size_t)job->options.height;
    const size_t x = index * NOOK_PAD_COLUMNS, count = at_most(width - x, NOOK_PAD_COLUMNS);
    for (size_t y = 0; y < height; y++)
        offer_row(job, y * width + x, (y ? y - 1 : height - 1) * width + x, count);
    for (size_t y = height; y > 0; y--)
        offer_row(job, (y - 1) * width + x, (y < height ? y : 0) * width + x, count);
}

nook_status nook_bake_clean_map(bake_job *job) {
    cover_buried_rims(job);
    nook_bake_for(job, divide_up((size_t)job->options.height, NOOK_PAD_ROWS), pad_rows_task, job);
    nook_bake_for(job, divide_up((size_t)job->options.width, NOOK_PAD_COLUMNS), pad_columns_task,
                  job);
    return NOOK_OK;
}
