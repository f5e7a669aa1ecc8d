// Packs the charts into the map, as large as they will go.
//
// The map is a grid of cells, which are the texels of one of its mip levels. A chart owns every
// cell within half a cell of it, which are all that a bilinear filter reads for it at that level.
// From the largest on, each chart takes the first place where its cells are free, so small ones
// fill the holes and bays of large ones.
#include "../base/bits.h"
#include "atlas.h"

// Cells start at 4 texels a side, or larger so that the grid is at most this wide.
enum { NOOK_FIRST_LEVEL = 2, NOOK_FIRST_GRID = 256 };

// Charts of about one size share a class. The widest grid needs this many.
enum { NOOK_CLASSES = 56 };

// A bit for each cell.
typedef struct bitmap {
    uint64_t *words;
    int width, height;
    size_t row_words;
} bitmap;

// Cells in a row, from `begin` to before `end`.
typedef struct cell_run {
    int y, begin, end;
} cell_run;

typedef struct placement {
    int x, y;  // Of its first cell.
    int turns; // Quarter turns.
} placement;

typedef struct layout {
    int level;      // A cell is 2^level texels a side.
    double scale;   // From the atlas's units to cells; 0 if the charts did not fit.
    double stretch; // Of the map's height, on top of that.
    placement *places;
} layout;

typedef struct packer {
    atlas *job;
    const uint32_t *order;
    layout trial;
    bitmap map, stamp; // The stamp is clear between uses.
    nook_list runs;    // The cells of the chart at hand.
    bool failed;       // Memory ran out.
    // By turn, width and height: where the last search ended. The next one goes on from there, so
    // that many small charts take linear time.
    placement (*cursors)[NOOK_CLASSES][NOOK_CLASSES];
} packer;

static uint64_t *row_of(const bitmap *bits, int y) {
    return bits->words + (size_t)y * bits->row_words;
}

// The first cell from `x` on that is set, or that is clear if `flip` is all ones; or `end`.
static int find_cell(const uint64_t *row, int x, int end, uint64_t flip) {
    for (; x < end; x = (x | 63) + 1) {
        const uint64_t found = (row[x >> 6] ^ flip) >> (x & 63);
        if (found) return x + lowest_bit(found) < end ? x + lowest_bit(found) : end;
    }
    return end;
}

static void set_cells(uint64_t *row, int x, int end) {
    for (; x < end; x = (x | 63) + 1)
        row[x >> 6] |= (end - x < 64 ? (UINT64_C(1) << (end - x)) - 1 : UINT64_MAX) << (x & 63);
}

static int round_up(double value) { return (int)value + ((int)value < value); }

// How a chart lies in the middle of its own box of cells.
typedef struct pose {
    point3 origin, x, y; // Where the chart's origin and axes go.
    int width, height;
} pose;

// However small or thin a chart is, it gets a texel each way. That takes no more cells.
static pose pose_of(const chart *shape, const layout *in, int turns) {
    const double texel = 1.0 / (1 << in->level);
    const point3 size = point_max(point_scale(shape->size, in->scale), (point3){texel, texel, 0});
    point3 x = {size.x / greater(shape->size.x, DBL_MIN), 0, 0};
    point3 y = {0, size.y / greater(shape->size.y, DBL_MIN), 0};
    for (int i = 0; i < turns; i++) {
        x = (point3){-x.y, x.x, 0};
        y = (point3){-y.y, y.x, 0};
    }
    x.y *= in->stretch;
    y.y *= in->stretch;
    const point3 diagonal = point_add(point_scale(x, shape->size.x), point_scale(y, shape->size.y));
    const int width = round_up(turns % 2 ? size.y : size.x) + 1;
    const int height = round_up((turns % 2 ? size.x : size.y) * in->stretch) + 1;
    return (pose){point_scale(point_sub((point3){width, height, 0}, diagonal), 0.5), x, y, width,
                  height};
}

static flat_triangle in_pose(const pose *at, flat_triangle shape) {
    for (point3 *corner = shape.corners; corner < shape.corners + 3; corner++)
        *corner = point_add(
            at->origin, point_add(point_scale(at->x, corner->x), point_scale(at->y, corner->y)));
    return shape;
}

static void stamp_triangle(const bitmap *stamp, const pose *at, const point3 corners[3]) {
    const point3 min = min_corner(corners), max = max_corner(corners);
    const int end = round_up(lesser(max.y + 0.5, at->height));
    for (int y = (int)(min.y - 0.5); y < end; y++) {
        const interval columns = max.x - min.x < 1 ? (interval){min.x, max.x}
                                                   : columns_between(corners, y - 0.5, y + 1.5);
        if (columns.low <= columns.high)
            set_cells(row_of(stamp, y), (int)(columns.low - 0.5),
                      round_up(lesser(columns.high + 0.5, at->width)));
    }
}

static void find_runs(packer *p, const chart *shape, const pose *at) {
    for (uint32_t i = shape->first; i < shape->first + shape->count; i++) {
        const flat_triangle posed = in_pose(at, p->job->shapes[i]);
        stamp_triangle(&p->stamp, at, posed.corners);
    }
    p->runs.count = 0;
    for (int y = 0; y < at->height; y++) {
        uint64_t *row = row_of(&p->stamp, y);
        cell_run run = {.y = y};
        while ((run.begin = find_cell(row, run.end, at->width, 0)) < at->width) {
            run.end = find_cell(row, run.begin, at->width, UINT64_MAX);
            p->failed |= !nook_list_append(p->job->arena.allocator, &p->runs, &run, sizeof run);
        }
        for (int x = 0; x < at->width; x += 64) row[x >> 6] = 0;
    }
}

// The first place from `x` on where the runs are all free in row `y` and on; or one past `last`.
static int find_column(const packer *p, int x, int y, int last) {
    const cell_run *runs = p->runs.items;
    // The run that was blocked last is the likeliest to be again, so the tests go round from it.
    for (size_t i = 0, passed = 0; passed < p->runs.count && x <= last;) {
        const uint64_t *row = row_of(&p->map, y + runs[i].y);
        const int taken = find_cell(row, x + runs[i].begin, x + runs[i].end, 0);
        if (taken < x + runs[i].end) {
            x = find_cell(row, taken, p->map.width, UINT64_MAX) - runs[i].begin;
            passed = 0;
        } else {
            passed++;
            i = i + 1 < p->runs.count ? i + 1 : 0;
        }
    }
    return x;
}

// Four classes for each doubling.
static int class_of(int cells) {
    const int shift = cells < 8 ? 0 : highest_bit((uint64_t)cells) - 2;
    return 4 * shift + (cells >> shift);
}

// Takes the turn and the place that end in the earliest row.
static bool place_chart(packer *p, const chart *shape, placement *best) {
    int best_end = p->map.height + 1;
    for (int turns = 0, turn_count = 4; turns < turn_count; turns++) {
        const pose at = pose_of(shape, &p->trial, turns);
        // Turning a speck gains nothing.
        if (at.width * at.height <= 16) turn_count = at.width == at.height ? 1 : 2;
        if (at.width > p->map.width || at.height > p->map.height) continue;
        placement *next = &p->cursors[turns][class_of(at.width)][class_of(at.height)];
        if (next->y + at.height >= best_end) continue;
        find_runs(p, shape, &at);
        for (; next->y + at.height < best_end; next->x = 0, next->y++) {
            next->x = find_column(p, next->x, next->y, p->map.width - at.width);
            if (next->x + at.width > p->map.width) continue;
            *best = (placement){next->x, next->y, turns};
            best_end = next->y + at.height;
            break;
        }
    }
    if (best_end > p->map.height) return false;

    const pose at = pose_of(shape, &p->trial, best->turns);
    find_runs(p, shape, &at);
    const cell_run *runs = p->runs.items;
    for (size_t i = 0; i < p->runs.count; i++)
        set_cells(row_of(&p->map, best->y + runs[i].y), best->x + runs[i].begin,
                  best->x + runs[i].end);
    return true;
}

// If the trial fits, it replaces `*best`.
static bool try_layout(packer *p, layout *best) {
    memset(p->map.words, 0, (size_t)p->map.height * p->map.row_words * sizeof(uint64_t));
    memset(p->cursors, 0, 4 * sizeof *p->cursors);
    for (const uint32_t *i = p->order; i < p->order + p->job->chart_count; i++)
        if (p->failed || !place_chart(p, &p->job->charts[*i], &p->trial.places[*i])) return false;
    placement *spare = best->places;
    *best = p->trial;
    p->trial.places = spare;
    return true;
}

static double coverage_of(const atlas *job, const layout *of) {
    const double side = of->scale * (1 << of->level);
    return side * side * of->stretch / job->options.width / job->options.height;
}

static bool make_bitmap(nook_arena *arena, int width, int height, bitmap *bits) {
    *bits = (bitmap){NULL, width, height, (size_t)width / 64 + 1};
    const size_t count = bits->row_words * (size_t)height;
    bits->words = nook_arena_take(arena, count, sizeof *bits->words);
    if (bits->words) memset(bits->words, 0, count * sizeof *bits->words);
    return bits->words;
}

// Finds by bisection the largest scale at which the charts fit with cells of `level`. It replaces
// `*best` if it covers clearly more.
static nook_status pack_level(packer *p, int level, double done, layout *best) {
    enum { STEPS = 7, FEW_CHARTS = 32 };
    atlas *job = p->job;
    const int width = job->options.width >> level, height = job->options.height >> level;
    if (4 * (double)job->chart_count > (double)(width & ~1) * (height & ~1)) return NOOK_OK;
    if (!make_bitmap(&job->arena, width, height, &p->map) ||
        !make_bitmap(&job->arena, width, height, &p->stamp))
        return NOOK_ERROR_MEMORY;

    double high = sqrt((double)width * height);
    for (const chart *shape = job->charts; shape < job->charts + job->chart_count; shape++)
        high = lesser(high, lesser((greater(width, height) - 1.001) / shape->size.x,
                                   (lesser(width, height) - 1.001) / shape->size.y));
    double low = 1.05 * sqrt(coverage_of(job, best) * width * height);
    p->trial.level = level;
    p->trial.stretch = 1;
    for (int step = 0; step <= STEPS && low < high; step++) {
        if (report_progress(job, done + (1 - done) * step / (2 * STEPS)) != NOOK_OK)
            return NOOK_ERROR_CANCELLED;
        // If nothing has fitted, the last try makes every chart a speck.
        p->trial.scale = step < STEPS || low > 0 ? (low + high) / 2 : high * DBL_EPSILON;
        *(try_layout(p, best) ? &low : &high) = p->trial.scale;
    }
    // A few large charts may leave rows empty at any scale. Those rows are better used than not.
    for (int tenths = 15; tenths > 10 && job->chart_count <= FEW_CHARTS; tenths--) {
        if (best->level != level || best->scale == 0 || coverage_of(job, best) >= 0.5) break;
        p->trial.scale = best->scale;
        p->trial.stretch = tenths / 10.0;
        if (try_layout(p, best)) break;
    }
    return p->failed ? NOOK_ERROR_MEMORY : NOOK_OK;
}

// Cells shrink while gutters take too much of the map. Those of one texel are a last resort.
static nook_status find_layout(packer *p, layout *best) {
    const atlas *job = p->job;
    int level = NOOK_FIRST_LEVEL;
    while ((int)lesser(job->options.width, job->options.height) >> level > NOOK_FIRST_GRID) level++;
    nook_status status = NOOK_OK;
    for (double left = 0.5; level >= 0 && status == NOOK_OK; level--, left /= 2) {
        if (coverage_of(job, best) >= (level ? 0.5 : 0.125) || best->level > level + 1) break;
        status = pack_level(p, level, 1 - left, best);
    }
    return status == NOOK_OK && best->scale == 0 ? NOOK_ERROR_MAP_FULL : status;
}

static void move_to_uvs(atlas *job, const layout *to) {
    const double cell = 1 << to->level;
    for (size_t i = 0; i < job->chart_count; i++) {
        const chart *shape = &job->charts[i];
        const placement place = to->places[i];
        const pose at = pose_of(shape, to, place.turns);
        for (uint32_t j = shape->first; j < shape->first + shape->count; j++) {
            job->shapes[j] = in_pose(&at, job->shapes[j]);
            for (point3 *uv = job->shapes[j].corners; uv < job->shapes[j].corners + 3; uv++)
                *uv = (point3){(uv->x + place.x) * cell / job->options.width,
                               (uv->y + place.y) * cell / job->options.height, 0};
        }
    }
    job->mip_levels = to->level + 1;
}

nook_status nook_unwrap_pack(atlas *job) {
    nook_arena *arena = &job->arena;
    packer p = {.job = job};
    layout best = {.places = nook_arena_take(arena, job->chart_count, sizeof(placement))};
    p.trial.places = nook_arena_take(arena, job->chart_count, sizeof(placement));
    p.cursors = nook_arena_take(arena, 4, sizeof *p.cursors);
    float *sizes = nook_arena_take(arena, job->chart_count, sizeof *sizes);
    if (arena->failed) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < job->chart_count; i++)
        sizes[i] = (float)(job->charts[i].size.x + job->charts[i].size.y);
    p.order = nook_order_by_size(arena, sizes, job->chart_count);
    const nook_status status = p.order ? find_layout(&p, &best) : NOOK_ERROR_MEMORY;
    nook_list_release(arena->allocator, &p.runs);
    if (status == NOOK_OK) move_to_uvs(job, &best);
    return status;
}
