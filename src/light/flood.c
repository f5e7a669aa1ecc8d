// One chunk's light from scratch, given the light that comes in through its sides.
#include <string.h>

#include "../base/bits.h"
#include "lighter.h"

// The bits of a plane on one side of the window.
static void side_bits(nook_flooder *flooder, int plane, int face, uint32_t rows[32]) {
    if (flooder->window.slabs[plane])
        nook_side_cut(flooder, plane_of(&flooder->window, plane), face, rows);
    else
        memset(rows, 0, 32 * sizeof *rows);
}

// Adds a source at each of a side's `cells`, of the level outside it less `loss`.
static void add_side_sources(nook_window *window, nook_nibbles side, int face,
                             const uint32_t cells[32], int loss) {
    const int first = side_cell(face, 0, 0);
    const int row_stride = side_cell(face, 1, 0) - first,
              bit_stride = side_cell(face, 0, 1) - first;
    uint32_t *sources = plane_of(window, NOOK_PLANE_LEVEL), levels = 0, slabs = 0;
    for (int row = 0; row < 32; row += 2)
        for (uint64_t left = cells[row] | (uint64_t)cells[row + 1] << 32; left; left &= left - 1) {
            const int at = 32 * row + lowest_bit(left),
                      level = (side.bytes[at] >> side.shift & 15) - loss;
            assert(level > 0);
            const int cell = first + (at >> 5) * row_stride + (at & 31) * bit_stride;
            sources[level * NOOK_PLANE_PITCH + (cell >> 5)] |= 1u << (cell & 31);
            levels |= 1u << level;
            slabs |= 1u << (cell >> 10);
        }
    for (; levels; levels &= levels - 1)
        window->slabs[NOOK_PLANE_LEVEL + lowest_bit(levels)] |= slabs;
}

// Adds sources where one channel comes in through a side.
static void admit(nook_flooder *flooder, nook_nibbles side, int face, int step) {
    for (int absorption = 0; step + absorption < NOOK_MAX_LIGHT; absorption++) {
        if (!flooder->window.slabs[NOOK_PLANE_OPEN + absorption]) continue;
        uint32_t cells[32], open[32], stopped[32], full[32], any = 0;
        flooder->kernels->brighter(side, step + absorption, cells);
        for (int row = 0; row < 32; row++) any |= cells[row];
        if (!any) return;
        side_bits(flooder, NOOK_PLANE_OPEN + absorption, face, open);
        side_bits(flooder, NOOK_PLANE_STOPS + face, face, stopped);
        side_bits(flooder, NOOK_PLANE_LEVEL + NOOK_MAX_LIGHT, face, full);
        for (int row = 0; row < 32; row++) cells[row] &= open[row] & ~stopped[row] & ~full[row];
        add_side_sources(&flooder->window, side, face, cells, step + absorption);
    }
}

// Full sun that enters an absorbing block from above pays only for that.
static void absorb_sunbeams(nook_window *window, const uint32_t entering[32], int z) {
    for (int absorption = 1; absorption < NOOK_MAX_LIGHT; absorption++) {
        if (!(window->slabs[NOOK_PLANE_OPEN + absorption] >> z & 1)) continue;
        const int level = NOOK_PLANE_LEVEL + NOOK_MAX_LIGHT - absorption;
        const uint32_t *open = plane_of(window, NOOK_PLANE_OPEN + absorption) + 32 * z;
        for (int y = 0; y < 32; y++) plane_of(window, level)[32 * z + y] |= entering[y] & open[y];
        window->slabs[level] |= 1u << z;
    }
}

// Adds sources where full sun falls straight down. Returns whether that is everywhere.
static bool drop_sunbeams(nook_flooder *flooder, const nook_side_light *above) {
    nook_window *window = &flooder->window;
    const uint32_t *clear = plane_of(window, NOOK_PLANE_OPEN);
    const uint32_t *tops = plane_of(window, NOOK_PLANE_STOPS + NOOK_FACE_POS_Y);
    const uint32_t *bottoms = plane_of(window, NOOK_PLANE_STOPS + NOOK_FACE_NEG_Y);
    uint32_t *full = plane_of(window, NOOK_PLANE_LEVEL + NOOK_MAX_LIGHT);
    uint32_t beams[32], everywhere = UINT32_MAX;
    flooder->kernels->brighter(side_channel(above, NOOK_SUN), NOOK_MAX_LIGHT - 1, beams);
    for (int z = 0; z < 32; z++) {
        uint32_t beam = beams[z];
        if (beam) {
            uint32_t entering[32] = {0};
            for (int y = 31, word = 32 * z + y; y >= 0 && beam; y--, word--) {
                entering[y] = beam & ~tops[word];
                full[word] = entering[y] & clear[word];
                beam = entering[y] & clear[word] & ~bottoms[word];
            }
            window->slabs[NOOK_PLANE_LEVEL + NOOK_MAX_LIGHT] |= 1u << z;
            absorb_sunbeams(window, entering, z);
        }
        everywhere &= beam;
    }
    return everywhere == UINT32_MAX;
}

// Floods from the sources, and returns whether there were any. If not, it writes no result.
static bool flood_sources(nook_flooder *flooder, int step, int result) {
    uint32_t slabs = 0;
    for (int level = 1; level <= NOOK_MAX_LIGHT; level++)
        slabs |= flooder->window.slabs[NOOK_PLANE_LEVEL + level];
    if (slabs) flooder->kernels->flood(&flooder->window, step, result);
    return slabs != 0;
}

static bool lamps_shine_in(const nook_side_light *const incoming[NOOK_FACE_COUNT]) {
    uint8_t any = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        if (incoming[face]->tinted) return true;
        for (int i = 0; i < NOOK_SLAB_CELLS; i++) any |= incoming[face]->pairs[0][i];
    }
    return any >> 4;
}

// Whether a chunk is air under open sky, with no lamp shining in. Most padding is.
static bool is_open_air(const nook_contents *contents,
                        const nook_side_light *const incoming[NOOK_FACE_COUNT]) {
    if (!passes_as_air(contents)) return false;
    uint8_t all_above = NOOK_FULL_SUN;
    for (int i = 0; i < NOOK_SLAB_CELLS; i++) all_above &= incoming[NOOK_FACE_POS_Y]->pairs[0][i];
    return all_above == NOOK_FULL_SUN && !lamps_shine_in(incoming);
}

// How many channels a chunk must flood: all, sun and one that stands for white, or sun alone.
static int channels_needed(int traits, const nook_side_light *const incoming[NOOK_FACE_COUNT]) {
    bool tinted = traits & NOOK_HAS_TINTED_LAMP;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) tinted |= incoming[face]->tinted;
    if (tinted || !(traits & NOOK_HAS_FILTER)) return channels_for(tinted);
    return traits & NOOK_HAS_LAMP || lamps_shine_in(incoming) ? NOOK_COLOR_CHANNELS : 1;
}

static int result_plane(int channel) { return channel & 1 ? NOOK_PLANE_HIGH : NOOK_PLANE_LOW; }

// Makes bytes of the pair of channels that were flooded last. `lit` has a bit for each channel that
// had sources.
static void store_pair(nook_window *window, const nook_settings *settings, int pair, unsigned lit,
                       uint8_t *bytes) {
    for (int channel = 2 * pair; channel < 2 * pair + 2; channel++)
        if (!(lit >> channel & 1))
            memset(plane_of(window, result_plane(channel)), 0,
                   4 * sizeof(uint32_t[NOOK_PLANE_PITCH]));
    nook_join_planes(settings, plane_of(window, NOOK_PLANE_LOW), NOOK_PLANE_PITCH, bytes);
}

nook_contents nook_flood_chunk(nook_flooder *flooder, const nook_settings *settings,
                               const nook_contents *contents,
                               const nook_side_light *const incoming[NOOK_FACE_COUNT],
                               nook_spares *spares) {
    static const nook_overlap whole = {.end = {32, 32, 32}};
    if (is_open_air(contents, incoming)) return (nook_contents){.uniform_light = NOOK_FULL_SUN};
    nook_window *window = &flooder->window;
    const int traits = nook_color_traits(settings, contents);
    const int channels = channels_needed(traits, incoming);
    const bool colored = channels == NOOK_COLOR_CHANNELS;
    unsigned lit = 0;
    bool full_sun = false;
    for (int channel = channels; channel--;) {
        const bool paths = channel == channels - 1 || traits & NOOK_HAS_FILTER;
        if (paths) nook_window_clear(window);
        nook_window_add_chunk(flooder, settings, contents, &whole, channel, paths);
        if (paths) nook_window_join_halves(window);

        const int step = channel == NOOK_SUN ? settings->sun_decay : 1;
        full_sun = channel == NOOK_SUN && !contents->underground &&
                   drop_sunbeams(flooder, incoming[NOOK_FACE_POS_Y]);
        for (int face = 0; face < NOOK_FACE_COUNT && !full_sun; face++)
            admit(flooder, side_channel(incoming[face], channel), face, step);
        lit |= (unsigned)flood_sources(flooder, step, result_plane(channel)) << channel;
        if (channel == 2) store_pair(window, settings, 1, lit, spare_pair(spares, colored, 1));
    }

    nook_contents result = *contents;
    result.light = NULL;
    result.uniform_light = full_sun ? NOOK_FULL_SUN : 0;
    if (lit == (unsigned)full_sun << NOOK_SUN) return result;
    store_pair(window, settings, 0, lit, spare_pair(spares, colored, 0));
    nook_light_adopt(settings, spares, colored, &result);
    return result;
}
