// Mending emissive light around one lamp. All that it can reach is a diamond that fits in a window
// centred on it, so one flood does the job whichever chunks that lies across. The shell of cells
// just outside the diamond keeps its light, and shines in.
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

// Lists the cells at a distance from the lamp that hold emissive light of at least `least`.
static int read_shell(const window_part *parts, int distance, int least, shell_cell *cells) {
    static const nook_contents dark = {0};
    nook_contents contents[NOOK_PART_COUNT];
    bool any = false;
    for (int i = 0; i < NOOK_PART_COUNT; i++) {
        contents[i] = parts[i].slot ? parts[i].slot->contents : dark;
        any |= contents[i].light || contents[i].uniform_light >> 4;
    }
    const int *shift = parts[0].overlap.shift;
    int count = 0;
    for (int z = NOOK_CENTRE - distance; any && z <= NOOK_CENTRE + distance; z++) {
        const int rows = distance - from_centre(z), chunk_z = z + shift[2];
        for (int y = NOOK_CENTRE - rows; y <= NOOK_CENTRE + rows; y++) {
            const int reach = rows - from_centre(y), chunk_y = y + shift[1];
            const nook_contents *pair = contents + 2 * (chunk_y >> 5) + 4 * (chunk_z >> 5);
            const int row = cell_number(0, chunk_y & 31, chunk_z & 31);
            for (int side = -1; side <= 1; side += 2) {
                const int x = NOOK_CENTRE + side * reach, chunk_x = x + shift[0];
                const int level = light_at(pair + (chunk_x >> 5), row + (chunk_x & 31)) >> 4;
                if (level >= least)
                    cells[count++] = (shell_cell){(uint16_t)cell_number(x, y, z), (uint8_t)level};
            }
        }
    }
    return count;
}

static void flood_diamond(nook_lighter *lighter, const nook_world *world,
                          const window_part *parts) {
    nook_window *window = &lighter->own.window;
    nook_window_clear(window);
    for (const window_part *part = parts; part < parts + NOOK_PART_COUNT; part++)
        if (part->slot)
            nook_window_add_chunk(&lighter->own, &world->settings, &part->slot->contents,
                                  &part->overlap);
    nook_window_join_halves(window);
    const uint32_t *diamond = plane_of(window, NOOK_PLANE_DIAMOND);
    for (int plane = NOOK_PLANE_OPEN; plane < NOOK_PLANE_STOPS; plane++) {
        if (!window->slabs[plane]) continue;
        uint32_t *open = plane_of(window, plane);
        for (int word = 0; word < NOOK_PLANE_WORDS; word++) open[word] &= diamond[word];
    }
    shell_cell shell[NOOK_MAX_SHELL_CELLS];
    for (int i = read_shell(parts, NOOK_RADIUS + 1, 2, shell); i--;) {
        const int plane = NOOK_PLANE_LEVEL + shell[i].level, cell = shell[i].cell;
        plane_of(window, plane)[cell >> 5] |= 1u << (cell & 31);
        window->slabs[plane] |= 1u << (cell >> 10);
    }
    lighter->own.kernels->flood(window, 1, NOOK_PLANE_EMISSIVE);
}

// Merges slab z of the window's bytes into a chunk.
static void merge_slab(const nook_lighter *lighter, const nook_world *world,
                       const window_part *part, const uint8_t *bytes, const uint8_t *columns, int z,
                       nook_changes *changes) {
    const nook_overlap *at = &part->overlap;
    const int rows = NOOK_RADIUS - from_centre(z);
    const int first = NOOK_CENTRE - rows > at->min[1] ? NOOK_CENTRE - rows : at->min[1];
    const int last = NOOK_CENTRE + rows < at->end[1] ? NOOK_CENTRE + rows : at->end[1] - 1;
    if (z < at->min[2] || z >= at->end[2] || first > last) return;
    lighter->own.kernels->merge(
        part->slot->contents.light->bytes + cell_number(0, 0, z + at->shift[2]),
        bytes - cell_number(at->shift[0], at->shift[1], 0), columns, first + at->shift[1],
        last + at->shift[1], changed_rows(&world->light_reach, changes, z + at->shift[2]));
}

static void store_diamond(nook_lighter *lighter, nook_world *world, const window_part *parts) {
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
    nook_changes changes[NOOK_PART_COUNT] = {0};
    for (int z = NOOK_CENTRE - NOOK_RADIUS; z <= NOOK_CENTRE + NOOK_RADIUS; z++) {
        const uint32_t *planes = plane_of(&lighter->own.window, NOOK_PLANE_EMISSIVE) + 32 * z;
        world->settings.kernels->join_bytes(planes, NOOK_PLANE_PITCH, bytes);
        for (int i = 0; i < NOOK_PART_COUNT; i++)
            if (parts[i].in_diamond)
                merge_slab(lighter, world, &parts[i], bytes, columns[i & 1], z, &changes[i]);
    }
    for (int i = 0; i < NOOK_PART_COUNT; i++)
        if (parts[i].in_diamond)
            nook_dirty_readers(world, parts[i].slot->node.key,
                               nook_changes_readers(&world->light_reach, &changes[i]));
}

// Stores the diamond, and returns whether the light that leaves it is the same as before.
static bool store_and_check(nook_lighter *lighter, nook_world *world, const window_part *parts,
                            bool alone) {
    shell_cell before[NOOK_MAX_SHELL_CELLS], after[NOOK_MAX_SHELL_CELLS];
    const int count = alone ? 0 : read_shell(parts, NOOK_RADIUS, 2, before);
    store_diamond(lighter, world, parts);
    // A lamp adds at most level 1 to the diamond's outermost cells, and that goes no further.
    if (alone) return true;
    if (read_shell(parts, NOOK_RADIUS, 2, after) != count) return false;
    for (int i = 0; i < count; i++)
        if (before[i].cell != after[i].cell || before[i].level != after[i].level) return false;
    return true;
}

bool nook_mend_lamp(nook_lighter *lighter, nook_world *world, nook_place place, bool alone) {
    window_part parts[NOOK_PART_COUNT];
    for (int i = 0; i < NOOK_PART_COUNT; i++) {
        parts[i] = find_part(world, place, i);
        alone &= !parts[i].slot || !parts[i].slot->unlit_in;
    }
    flood_diamond(lighter, world, parts);
    bool owned = true;
    for (int i = 0; i < NOOK_PART_COUNT; i++)
        if (parts[i].in_diamond)
            owned &= nook_light_own(&world->settings, &parts[i].slot->contents);
    const bool settled = owned && store_and_check(lighter, world, parts, alone);
    for (int i = 0; i < NOOK_PART_COUNT; i++) {
        if (parts[i].in_diamond)
            nook_light_compact(&world->settings, &parts[i].slot->contents, parts[i].nearest);
        if (parts[i].slot && !settled) nook_log_stale(world, parts[i].slot, NOOK_BY_EDIT);
    }
    return owned;
}
