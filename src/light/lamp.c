// Mending light around one lamp. All that it can reach is a diamond that fits in a window
// centred on it, so one flood a channel does the job whichever chunks that lies across. The shell
// of cells just outside the diamond keeps its light, and shines in.
#include <stdlib.h>
#include <string.h>

#include "../base/bits.h"
#include "lighter.h"

enum {
    NOOK_RADIUS = NOOK_MAX_LIGHT - 1,
    NOOK_CENTRE = NOOK_RADIUS + 1,
    NOOK_PART_COUNT = 8,
    NOOK_MAX_SHELL_CELLS = 2 * (2 * NOOK_CENTRE * (NOOK_CENTRE + 1) + 1)
};

// The window's share of one chunk. Bit `axis` of its index says which of two chunks it is.
typedef struct {
    nook_slot *slot; // NULL if it is missing, fresh, or too far from the lamp to matter.
    nook_overlap overlap;
    int nearest; // The chunk's cell that is nearest the lamp.
    bool in_diamond;
    nook_changes changes;
    uint32_t merged_slabs;
} window_part;

typedef struct {
    uint16_t cell; // In the window.
    uint8_t level;
} shell_cell;

static int from_centre(int at) { return abs(at - NOOK_CENTRE); }

void nook_lamp_init(nook_window *window) {
    for (int word = 0; word < NOOK_PLANE_WORDS; word++) {
        const int reach = NOOK_RADIUS - from_centre(word % 32) - from_centre(word / 32);
        for (int copy = 0; copy < 4 && reach >= 0; copy++)
            plane_of(window, NOOK_PLANE_DIAMOND + copy)[word] = low_bits(2 * reach + 1)
                                                                << (NOOK_CENTRE - reach);
    }
}

static window_part find_part(const nook_world *world, nook_place lamp, int index) {
    window_part part = {0};
    int chunk[3], distance = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int origin = (lamp.cell >> 5 * axis & 31) - NOOK_CENTRE, second = index >> axis & 1;
        const int shift = (origin & 31) - 32 * second;
        const int min = second ? -shift : 0, end = second ? 32 : 32 - shift;
        chunk[axis] = second - (origin < 0);
        part.overlap.shift[axis] = shift;
        part.overlap.min[axis] = min;
        part.overlap.end[axis] = end;
        const int nearest = min > NOOK_CENTRE ? min : end <= NOOK_CENTRE ? end - 1 : NOOK_CENTRE;
        part.nearest += (nearest + shift) * cell_stride(axis);
        distance += from_centre(nearest);
    }
    const int neighbour = NOOK_NEIGHBOUR(chunk[0], chunk[1], chunk[2]);
    if (distance <= NOOK_RADIUS + 1)
        part.slot = find_slot(world, neighbour_key(lamp.slot->node.key, neighbour));
    if (part.slot && part.slot->fresh) part.slot = NULL;
    part.in_diamond = part.slot && distance <= NOOK_RADIUS;
    return part;
}

// One channel of a part, which must have a light array.
static uint8_t *channel_bytes(const window_part *part, int channel, int *shift) {
    nook_light_array *light = part->slot->contents.light;
    *shift = light->color ? 4 * (channel & 1) : 4;
    return light->color ? light->color->pairs[channel / 2] : light->bytes;
}

// Lists the cells at a distance from the lamp that have enough of a channel to pass some on.
static int read_shell(const window_part *parts, int channel, int distance, shell_cell *cells) {
    static const uint8_t dark = 0;
    nook_nibbles levels[NOOK_PART_COUNT];
    int masks[NOOK_PART_COUNT] = {0}; // Uniform light is read from one byte.
    bool any = false;
    for (int i = 0; i < NOOK_PART_COUNT; i++) {
        const nook_slot *slot = parts[i].slot;
        levels[i] = (nook_nibbles){slot ? &slot->contents.uniform_light : &dark, 4};
        if (slot && slot->contents.light) {
            levels[i].bytes = channel_bytes(&parts[i], channel, &levels[i].shift);
            masks[i] = NOOK_CHUNK_CELLS - 1;
        }
        any |= masks[i] || *levels[i].bytes >> 4;
    }
    const int *shift = parts[0].overlap.shift;
    int count = 0;
    for (int z = NOOK_CENTRE - distance; any && z <= NOOK_CENTRE + distance; z++) {
        const int rows = distance - from_centre(z), chunk_z = z + shift[2];
        for (int y = NOOK_CENTRE - rows; y <= NOOK_CENTRE + rows; y++) {
            const int reach = rows - from_centre(y), chunk_y = y + shift[1];
            const int pair = 2 * (chunk_y >> 5) + 4 * (chunk_z >> 5);
            const int row = cell_number(0, chunk_y & 31, chunk_z & 31);
            for (int side = -1; side <= 1; side += 2) {
                const int x = NOOK_CENTRE + side * reach, chunk_x = x + shift[0];
                const int i = pair + (chunk_x >> 5), cell = (row + (chunk_x & 31)) & masks[i];
                const int level = levels[i].bytes[cell] >> levels[i].shift & 15;
                if (level > 1)
                    cells[count++] = (shell_cell){(uint16_t)cell_number(x, y, z), (uint8_t)level};
            }
        }
    }
    return count;
}

static void flood_diamond(nook_lighter *lighter, const nook_world *world, const window_part *parts,
                          int channel, bool paths) {
    nook_window *window = &lighter->own.window;
    if (paths) nook_window_clear(window);
    for (const window_part *part = parts; part < parts + NOOK_PART_COUNT; part++)
        if (part->slot)
            nook_window_add_chunk(&lighter->own, &world->settings, &part->slot->contents,
                                  &part->overlap, channel, paths);
    if (paths) nook_window_join_halves(window);
    const uint32_t *diamond = plane_of(window, NOOK_PLANE_DIAMOND);
    for (int plane = NOOK_PLANE_OPEN; paths && plane < NOOK_PLANE_STOPS; plane++) {
        if (!window->slabs[plane]) continue;
        uint32_t *open = plane_of(window, plane);
        for (int word = 0; word < NOOK_PLANE_WORDS; word++) open[word] &= diamond[word];
    }
    shell_cell shell[NOOK_MAX_SHELL_CELLS];
    for (int i = read_shell(parts, channel, NOOK_RADIUS + 1, shell); i--;) {
        const int plane = NOOK_PLANE_LEVEL + shell[i].level, cell = shell[i].cell;
        plane_of(window, plane)[cell >> 5] |= 1u << (cell & 31);
        window->slabs[plane] |= 1u << (cell >> 10);
    }
    lighter->own.kernels->flood(window, 1, NOOK_PLANE_HIGH);
}

// Merges slab z of the window's bytes into a chunk.
static void merge_slab(const nook_lighter *lighter, const nook_world *world, window_part *part,
                       int channel, const uint8_t *bytes, const uint8_t *columns, int z) {
    const nook_overlap *at = &part->overlap;
    const int rows = NOOK_RADIUS - from_centre(z);
    const int first = NOOK_CENTRE - rows > at->min[1] ? NOOK_CENTRE - rows : at->min[1];
    const int last = NOOK_CENTRE + rows < at->end[1] ? NOOK_CENTRE + rows : at->end[1] - 1;
    if (z < at->min[2] || z >= at->end[2] || first > last) return;
    int shift;
    uint8_t *slab = channel_bytes(part, channel, &shift) + cell_number(0, 0, z + at->shift[2]);
    part->merged_slabs |= 1u << (z + at->shift[2]);
    lighter->own.kernels->merge(
        slab, shift, bytes - cell_number(at->shift[0], at->shift[1], 0), columns,
        first + at->shift[1], last + at->shift[1],
        changed_rows(&world->light_reach, &part->changes, z + at->shift[2]));
}

static void store_diamond(nook_lighter *lighter, const nook_world *world, window_part *parts,
                          int channel) {
    // The two chunks along x split each of the window's rows between them.
    uint8_t columns[2][64];
    for (int x = 0; x < 64; x++) {
        columns[0][x] = x % 32 >= parts[0].overlap.shift[0] ? 0xf0 : 0;
        columns[1][x] = columns[0][x] ^ 0xf0;
    }
    // The merge reads the window's slab at each chunk's offset, of up to a slab either way. Of what
    // lies outside the slab, it touches only the two rows next to it, so those must be zero.
    uint8_t padded[3 * NOOK_SLAB_CELLS], *bytes = padded + NOOK_SLAB_CELLS;
    memset(bytes - 64, 0, 64);
    memset(bytes + NOOK_SLAB_CELLS, 0, 64);
    for (int z = NOOK_CENTRE - NOOK_RADIUS; z <= NOOK_CENTRE + NOOK_RADIUS; z++) {
        const uint32_t *planes = plane_of(&lighter->own.window, NOOK_PLANE_HIGH) + 32 * z;
        world->settings.kernels->join_bytes(planes, NOOK_PLANE_PITCH, bytes);
        for (int i = 0; i < NOOK_PART_COUNT; i++)
            if (parts[i].in_diamond)
                merge_slab(lighter, world, &parts[i], channel, bytes, columns[i & 1], z);
    }
}

// Stores the diamond, and returns whether the light that leaves it is the same as before.
static bool store_and_check(nook_lighter *lighter, const nook_world *world, window_part *parts,
                            int channel, bool alone) {
    shell_cell before[NOOK_MAX_SHELL_CELLS], after[NOOK_MAX_SHELL_CELLS];
    const int count = alone ? 0 : read_shell(parts, channel, NOOK_RADIUS, before);
    store_diamond(lighter, world, parts, channel);
    // A lamp adds at most level 1 to the diamond's outermost cells, and that goes no further.
    if (alone) return true;
    if (read_shell(parts, channel, NOOK_RADIUS, after) != count) return false;
    for (int i = 0; i < count; i++)
        if (before[i].cell != after[i].cell || before[i].level != after[i].level) return false;
    return true;
}

static bool own_parts(nook_world *world, const window_part *parts, bool colored) {
    for (const window_part *part = parts; part < parts + NOOK_PART_COUNT; part++)
        if (part->in_diamond && !nook_light_own(&world->settings, &part->slot->contents, colored))
            return false;
    return true;
}

static void finish_part(nook_world *world, const window_part *part) {
    nook_contents *contents = &part->slot->contents;
    if (part->merged_slabs && color_of(contents))
        nook_color_settle(&world->settings, contents->light, part->merged_slabs);
    nook_light_compact(&world->settings, contents, part->nearest);
    nook_dirty_readers(world, part->slot->node.key,
                       nook_changes_readers(&world->light_reach, &part->changes));
}

bool nook_mend_lamp(nook_lighter *lighter, nook_world *world, nook_place place, unsigned channels,
                    bool alone) {
    window_part parts[NOOK_PART_COUNT];
    int traits = 0;
    bool colored = false;
    for (int i = 0; i < NOOK_PART_COUNT; i++) {
        parts[i] = find_part(world, place, i);
        if (!parts[i].slot) continue;
        alone &= !parts[i].slot->unlit_in;
        traits |= nook_color_traits(&world->settings, &parts[i].slot->contents);
        colored |= color_of(&parts[i].slot->contents) || traits & ~NOOK_HAS_LAMP;
    }
    bool owned = true, settled = true, paths = true;
    for (int channel = 1; owned && channel < channels_for(colored); channel++) {
        if (colored && !(channels >> channel & 1)) continue;
        flood_diamond(lighter, world, parts, channel, paths);
        owned = own_parts(world, parts, colored);
        settled &= owned && store_and_check(lighter, world, parts, channel, alone);
        paths = traits & NOOK_HAS_FILTER;
    }
    for (const window_part *part = parts; part < parts + NOOK_PART_COUNT; part++) {
        if (part->in_diamond) finish_part(world, part);
        if (part->slot && !settled) nook_log_stale(world, part->slot, NOOK_BY_EDIT);
    }
    return owned;
}
