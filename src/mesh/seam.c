#include "seam.h"

#include <string.h>

#include "inspect.h"

// What a cell means for a seam: the mask of its sides that hide, and these.
enum {
    NOOK_SEAM_CLOSED = 1 << 6, // It holds no light: an opaque cube, or a missing cell.
    NOOK_SEAM_ODD = 1 << 7,    // It hides something, and it is a lamp or stands in a fluid.
    NOOK_SEAM_SOLID = NOOK_SEAM_CLOSED | NOOK_ALL_SIDES
};

// One layer of cells across a chunk and its halo.
typedef struct {
    uint16_t ids[NOOK_SLAB_LAYER];
    uint8_t kinds[NOOK_SLAB_LAYER];
    uint8_t light[3][NOOK_SLAB_LAYER]; // The sun, with each channel of lamp light in turn.
} layer;

typedef struct {
    const nook_layout *chunk;
    const nook_block_table *table;
    int u, v, normal; // Axes.
    int channels;     // Of lamp light.
} side;

// What one part has of a layer.
typedef struct {
    int part, cell[3]; // Its first cell.
    int first, width, height;
} piece;

static inline int slab_cell(int u, int v) { return u + 1 + NOOK_SLAB_ROW * (v + 1); }

static inline uint8_t kind_of(const nook_block_table *table, uint32_t id) {
    if (!table) return id ? NOOK_SEAM_SOLID : 0;
    const uint32_t entry = entry_of(table, id);
    const nook_traits traits = table->traits[entry];
    const int kind = has_trait(traits, NOOK_TRAIT_OPAQUE)
                         ? NOOK_SEAM_SOLID
                         : (int)(traits >> NOOK_TRAIT_HIDES & NOOK_ALL_SIDES);
    return (uint8_t)(kind && (table->emission[entry] || table->blocks[entry].fluid)
                         ? kind | NOOK_SEAM_ODD
                         : kind);
}

// Pieces are numbered 0..8, and 4 is the one that faces the chunk.
static piece piece_of(const side *from, int position, int number) {
    const nook_span us = span_of_side(number % 3 - 1, from->chunk->size[from->u], 1),
                    vs = span_of_side(number / 3 - 1, from->chunk->size[from->v], 1);
    piece found = {.first = slab_cell(us.begin, vs.begin), us.end - us.begin, vs.end - vs.begin};
    found.cell[from->u] = us.begin;
    found.cell[from->v] = vs.begin;
    found.cell[from->normal] = position;
    found.part = nook_layout_part(from->chunk, found.cell);
    return found;
}

// Where a piece starts in a grid, or NULL if its part is all one value.
static const char *address_in(const nook_layout *chunk, const nook_grid *grid, const piece *at) {
    const char *address = grid->first[at->part];
    for (int axis = 0; axis < 3 && address; axis++)
        address +=
            (at->cell[axis] - span_of_part(chunk, at->part, axis).begin) * grid->stride[axis];
    return address;
}

// The palette indices of a whole side of a packed chunk, by u and then v. Compilers vectorize this.
static void unpack_side(const nook_packed_ids *packed, int normal, int position,
                        uint16_t indices[32][32]) {
    if (normal == 0) {
        memset(indices, 0, 32 * sizeof *indices);
        for (int bit = 0; bit < packed->plane_count; bit++) {
            const uint32_t *words = packed->planes + bit * NOOK_PLANE_WORDS;
            for (int row = 0; row < 32; row++)
                for (int i = 0; i < 32; i++)
                    indices[row][i] |= (uint16_t)((words[32 * row + i] >> position & 1) << bit);
        }
        return;
    }
    // Two cells 16 apart share a word, so a row of bits is never taken apart.
    uint32_t rows[NOOK_MAX_PLANES][32];
    for (int bit = 0; bit < packed->plane_count; bit++)
        for (int row = 0; row < 32; row++)
            rows[bit][row] =
                packed->planes[bit * NOOK_PLANE_WORDS +
                               (normal == 1 ? inner_row(row, position) : inner_row(position, row))];
    for (int i = 0; i < 16; i++) {
        uint32_t pairs[32] = {0};
        for (int bit = packed->plane_count; bit--;)
            for (int row = 0; row < 32; row++)
                pairs[row] = 2 * pairs[row] + (rows[bit][row] >> i & 0x10001);
        for (int row = 0; row < 32; row++) {
            indices[i][row] = (uint16_t)pairs[row];
            indices[i + 16][row] = (uint16_t)(pairs[row] >> 16);
        }
    }
}

static void read_packed_side(const side *from, const nook_packed_ids *packed, int position,
                             layer *to) {
    enum { MOST_KINDS = 256 };
    uint16_t indices[32][32];
    uint8_t kinds[MOST_KINDS] = {0};
    for (int i = 0; i < packed->palette_count && i < MOST_KINDS; i++)
        kinds[i] = kind_of(from->table, packed->palette[i]);
    unpack_side(packed, from->normal, position & 31, indices);
    for (int row = 0; row < 32; row++)
        for (int i = 0, cell = slab_cell(0, 0) + row; i < 32; i++, cell += NOOK_SLAB_ROW) {
            const uint16_t index = indices[row][i], id = packed->palette[index];
            to->ids[cell] = id;
            to->kinds[cell] = index < MOST_KINDS ? kinds[index] : kind_of(from->table, id);
        }
}

static void read_cells(const side *from, const piece *at, layer *to) {
    const nook_layout *chunk = from->chunk;
    const nook_packed_ids *packed = chunk->packed ? chunk->packed->ids[at->part] : NULL;
    const char *address = chunk->packed ? NULL : address_in(chunk, &chunk->ids, at);
    if ((chunk->solid | chunk->unknown) >> at->part & 1) return;
    if (!address && !(packed && packed->plane_count)) {
        const uint16_t id = packed ? packed->palette[0] : 0;
        const uint8_t kind = kind_of(from->table, id);
        for (int v = 0, row = at->first; v < at->height; v++, row += NOOK_SLAB_ROW) {
            memset(to->kinds + row, kind, (size_t)at->width);
            for (int u = 0; u < at->width; u++) to->ids[row + u] = id;
        }
    } else if (packed && at->width > 1 && at->height > 1) {
        read_packed_side(from, packed, at->cell[from->normal], to);
    } else {
        const ptrdiff_t *stride = chunk->ids.stride;
        const int x = at->cell[0] & 31, y = at->cell[1] & 31, z = at->cell[2] & 31;
        for (int v = 0, row = at->first; v < at->height; v++, row += NOOK_SLAB_ROW)
            for (int u = 0; u < at->width; u++) {
                const uint32_t id =
                    packed ? packed_id(packed, x + (from->u ? 0 : u), y + (from->v == 1 ? v : 0),
                                       z + (from->u        ? u
                                            : from->v == 2 ? v
                                                           : 0))
                           : read_cell(address + u * stride[from->u] + v * stride[from->v],
                                       chunk->ids.bytes);
                to->ids[row + u] = (uint16_t)id;
                to->kinds[row + u] = kind_of(from->table, id);
            }
    }
}

static void read_grid(const side *from, const nook_grid *grid, const piece *at, uint8_t *to) {
    const uint8_t *light = (const uint8_t *)address_in(from->chunk, grid, at);
    const ptrdiff_t step_u = light ? grid->stride[from->u] : 0,
                    step_v = light ? grid->stride[from->v] : 0;
    if (!light) light = &grid->fill[at->part];
    for (int v = 0, row = at->first, width = at->width; v < at->height; v++, row += NOOK_SLAB_ROW)
        for (int u = 0; u < width; u++) to[row + u] = light[u * step_u + v * step_v];
}

// Returns whether any of the cells is open. Otherwise their light is of no use, and is not read.
static bool read_light(const side *from, const piece *at, layer *to) {
    uint8_t all = NOOK_SEAM_CLOSED;
    for (int v = 0, row = at->first; v < at->height; v++, row += NOOK_SLAB_ROW)
        for (int u = 0; u < at->width; u++) all &= to->kinds[row + u];
    if (all) return false;
    const nook_layout *chunk = from->chunk;
    uint8_t *red = to->light[0], *green = to->light[1], *blue = to->light[2];
    read_grid(from, chunk->colored ? &chunk->sun_red : &chunk->light, at, red);
    if (!chunk->colored) return true;
    read_grid(from, &chunk->green_blue, at, blue);
    for (int v = 0, row = at->first; v < at->height; v++, row += NOOK_SLAB_ROW)
        for (int i = row; i < row + at->width; i++) {
            const int both = chunk->white_parts >> at->part & 1 ? 17 * (red[i] >> 4) : blue[i];
            green[i] = (uint8_t)(both << 4 | (red[i] & 15));
            blue[i] = (uint8_t)((both & 0xf0) | (red[i] & 15));
        }
    return true;
}

// Reads the cells that face the chunk, or are its own. Until more are read, the rest are solid.
static void start_layer(const side *from, int position, layer *to) {
    const piece middle = piece_of(from, position, 4);
    memset(to, 0, offsetof(layer, light) + (size_t)from->channels * sizeof *to->light);
    memset(to->kinds, NOOK_SEAM_SOLID, sizeof to->kinds);
    read_cells(from, &middle, to);
}

// Reads the light, and the halo that light needs. Returns whether any cell is open.
static bool light_layer(const side *from, int position, layer *to) {
    bool open = false;
    for (int number = 0; number < 9; number++) {
        const piece at = piece_of(from, position, number);
        if (number != 4) read_cells(from, &at, to);
        open |= read_light(from, &at, to);
    }
    return open;
}

// A light that is known: its sun above its emissive light, plus one. So the brighter is the higher.
static inline int16_t rank_of(const layer *cells, int channel, int i) {
    const uint8_t light = cells->light[channel][i];
    return (int16_t)(cells->kinds[i] & NOOK_SEAM_CLOSED ? 0
                                                        : (uint8_t)(light << 4 | light >> 4) + 1);
}

static inline int16_t higher(int16_t a, int16_t b) { return (int16_t)(a > b ? a : b); }
static inline int16_t known_or(int16_t own, int16_t other) { return (int16_t)(own ? own : other); }

// The cells in front of a seam are solid, and so dark. Each takes the light of the brightest open
// cell that touches it; or else that of the nearest above it, beside it or below it. Levels differ
// only around their surfaces, so what shows of a seam is lit as the ground next to it.
static void spread_light(const layer *own, const layer *front, int channel, uint8_t *light) {
    enum { ROW = NOOK_SLAB_ROW, FIRST = ROW + 1, END = NOOK_SLAB_LAYER - FIRST };
    int16_t open[NOOK_SLAB_LAYER], across[NOOK_SLAB_LAYER], near[NOOK_SLAB_LAYER] = {0};
    for (int i = 0; i < NOOK_SLAB_LAYER; i++)
        open[i] = higher(rank_of(own, channel, i), rank_of(front, channel, i));
    for (int i = 1; i < NOOK_SLAB_LAYER - 1; i++)
        across[i] = higher(open[i], higher(open[i - 1], open[i + 1]));
    for (int i = FIRST; i < END; i++)
        near[i] = higher(across[i], higher(across[i - ROW], across[i + ROW]));
    for (int v = NOOK_CHUNK_SIZE - 1; v >= 0; v--) {
        int16_t *row = near + slab_cell(0, v);
        for (int u = 0; u < NOOK_CHUNK_SIZE; u++) row[u] = known_or(row[u], row[u + ROW]);
    }
    for (int v = 0; v < NOOK_CHUNK_SIZE; v++) {
        int16_t *row = near + slab_cell(0, v), least = INT16_MAX, most = 0;
        for (int u = 0; u < NOOK_CHUNK_SIZE; u++) {
            least = (int16_t)(row[u] < least ? row[u] : least);
            most = higher(most, row[u]);
        }
        for (int u = 1; u < NOOK_CHUNK_SIZE && most && !least; u++)
            row[u] = known_or(row[u], row[u - 1]);
        for (int u = NOOK_CHUNK_SIZE - 2; u >= 0 && most && !least; u--)
            row[u] = known_or(row[u], row[u + 1]);
        if (!most) memcpy(row, row - ROW, NOOK_CHUNK_SIZE * sizeof *row);
    }
    for (int i = 0; i < NOOK_SLAB_LAYER; i++) {
        const uint8_t swapped = (uint8_t)(higher(near[i], 1) - 1);
        light[i] = (uint8_t)(swapped << 4 | swapped >> 4);
    }
}

// Gives a lamp its own light. A shape in a fluid has the fluid's textures, so it borrows those of
// the seam's last block.
static void mend_odd_cells(const side *from, const layer *own, const uint16_t *ahead, uint16_t *ids,
                           uint8_t light[3][NOOK_SLAB_LAYER]) {
    const bool colored = from->chunk->colored;
    const uint16_t *lamps = colored ? from->table->lamp : from->table->emission;
    uint16_t last = 0;
    for (int i = 0; i < NOOK_SLAB_LAYER; i++) {
        if (ahead[i]) continue;
        const uint32_t entry = entry_of(from->table, ids[i]);
        for (int channel = 0; channel < (colored ? 3 : 1); channel++)
            light[channel][i] = (uint8_t)higher(
                light[channel][i],
                (int16_t)((lamps[entry] >> 4 * channel & 15) << 4 | (light[channel][i] & 15)));
        if (own->kinds[i] & NOOK_SEAM_CLOSED || !last || !from->table->blocks[entry].fluid)
            last = ids[i];
        ids[i] = last;
    }
}

bool nook_cut_slab(const nook_layout *chunk, const nook_mesh_options *options, int face,
                   nook_slab *slab, nook_view *view) {
    const int normal = face / 2, ahead = face & 1 ? -1 : 1, *size = chunk->size;
    const side from = {chunk,  options->blocks,       normal ? 0 : 2, normal == 1 ? 2 : 1,
                       normal, chunk->colored ? 3 : 1};
    const int position = face & 1 ? 0 : size[normal] - 1;
    layer own, front;
    start_layer(&from, position, &own);
    uint16_t any = 0;
    for (int i = 0; i < NOOK_SLAB_LAYER; i++) any |= own.kinds[i] ? own.ids[i] : 0;
    if (!any) return false;
    start_layer(&from, position + ahead, &front);

    // A shape that hides faces is closed as a whole cube, or an eye would see through its hidden
    // side to where those are missing.
    uint16_t *restrict ids = slab->ids[1], *restrict before = slab->ids[1 + ahead],
                       *restrict behind = slab->ids[1 - ahead];
    const uint8_t facing = (uint8_t)(1 << (face ^ 1));
    uint8_t kinds = 0;
    for (int i = 0; i < NOOK_SLAB_LAYER; i++) {
        const uint8_t hiders = own.kinds[i] & NOOK_SEAM_CLOSED ? facing : NOOK_ALL_SIDES;
        const uint8_t kind = (front.kinds[i] & hiders) != 0 && own.ids[i] != 0 ? own.kinds[i] : 0;
        ids[i] = own.ids[i] | (own.ids[i] == 0);
        before[i] = kind == 0;
        behind[i] = 1;
        kinds |= kind;
    }
    if (!kinds) return false;

    uint8_t light[3][NOOK_SLAB_LAYER];
    memset(light, 0, (size_t)from.channels * sizeof *light);
    const bool open = options->lighting && light_layer(&from, position, &own) +
                                               light_layer(&from, position + ahead, &front);
    for (int channel = 0; open && channel < from.channels; channel++)
        spread_light(&own, &front, channel, light[channel]);
    if (kinds & NOOK_SEAM_ODD) mend_odd_cells(&from, &own, before, ids, light);
    memcpy(slab->light[1 + ahead], light[0], sizeof *light);
    for (int i = 0; i < NOOK_SLAB_LAYER && chunk->colored; i++)
        slab->colored_light[1 + ahead][i] =
            (uint16_t)(light[0][i] | light[1][i] >> 4 << 8 | light[2][i] >> 4 << 12);

    *view = (nook_view){.ids = &slab->ids[1][slab_cell(0, 0)],
                        .id_bytes = 2,
                        .halo = 1,
                        .light = chunk->colored
                                     ? (const uint8_t *)&slab->colored_light[1][slab_cell(0, 0)]
                                     : &slab->light[1][slab_cell(0, 0)],
                        .colored_light = chunk->colored};
    const int axes[3] = {from.u, from.v, normal};
    for (int i = 0, step = 1; i < 3; i++, step *= NOOK_SLAB_ROW) {
        view->size[axes[i]] = i < 2 ? size[axes[i]] : 1;
        view->light_stride[axes[i]] = chunk->colored ? 2 * step : step;
        view->stride[axes[i]] = 2 * step;
        view->color_stride[axes[i]] = chunk->color_stride[axes[i]];
    }
    if (chunk->colors)
        view->colors = (const uint32_t *)(chunk->colors + position * chunk->color_stride[normal]);
    return true;
}

// A volume has no light for a seam, so each record takes its own in place of its occlusion.
static void light_records(nook_slab *slab, bool lit) {
    enum { OCCLUSION = 21, SEAM = 31 };
    const nook_vertex_light *light = (const nook_vertex_light *)slab->streams[NOOK_STREAM_LIGHT];
    for (size_t i = 0; i < slab->mesh.quad_count; i++) {
        const int byte = lit ? (light[4 * i].emissive & 0xf0) | (light[4 * i].sun & 15) : 0;
        slab->streams[NOOK_STREAM_RECORDS][i] |= (uint64_t)byte << OCCLUSION | UINT64_C(1) << SEAM;
    }
}

void nook_add_seam(nook_mesh_job *job, const nook_layout *chunk, int face, nook_slab *slab) {
    nook_mesh *mesh = job->mesh;
    const size_t first = mesh->quad_count, count = slab->mesh.quad_count;
    const int normal = face / 2, shift = face & 1 ? 0 : chunk->size[normal] - 1;
    mesh->seams[face] = (nook_range){(uint32_t)first, (uint32_t)count};
    mesh->quad_count += count;
    if (mesh->quad_count > job->quad_room) return;

    // A position is in the low bits of a record, and of each of two vertices in a 64-bit word.
    const bool records = job->needs & NOOK_NEED_RECORDS;
    const uint64_t step = (uint64_t)shift << 6 * normal, steps = records ? step : step << 32 | step;
    uint64_t *quads = slab->streams[records ? NOOK_STREAM_RECORDS : NOOK_STREAM_VERTICES];
    for (size_t i = 0; i < (records ? count : 2 * count); i++) quads[i] += steps;
    if (job->needs & NOOK_NEED_VOLUME) {
        // A mesh of seams alone still has a volume, which tells its readers how it is shaded.
        static const uint32_t no_cells[2][NOOK_VOLUME_WIDTH] = {{0}, {[VOLUME_LIGHT] = 1}};
        light_records(slab, job->options.lighting);
        if (!mesh->volume.words)
            mesh->volume = (nook_volume){no_cells[job->options.lighting != 0], 1};
    }
    memset(slab->streams[NOOK_STREAM_SOFT_AO], 0, 4 * count);
    for (int i = 0; i < NOOK_STREAM_COUNT; i++)
        if (has_all(job->needs, stream_kinds[i].needs))
            memcpy(job->streams[i] + first * stream_kinds[i].quad_bytes, slab->streams[i],
                   count * stream_kinds[i].quad_bytes);

    const bool is_empty = !(mesh->max[0] | mesh->max[1] | mesh->max[2]);
    for (int axis = 0; axis < 3; axis++) {
        const uint8_t low = (uint8_t)(slab->mesh.min[axis] + (axis == normal ? shift : 0)),
                      high = (uint8_t)(slab->mesh.max[axis] + (axis == normal ? shift : 0));
        if (is_empty || low < mesh->min[axis]) mesh->min[axis] = low;
        if (high > mesh->max[axis]) mesh->max[axis] = high;
    }
}
