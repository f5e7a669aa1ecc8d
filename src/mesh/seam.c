#include "seam.h"

#include <string.h>

#include "inspect.h"

// What a cell means for a seam: the mask of its sides that hide, and these.
enum {
    NOOK_SEAM_CLOSED = 1 << 6, // It holds no light: an opaque cube, or a missing cell.
    NOOK_SEAM_SOLID = NOOK_SEAM_CLOSED | NOOK_ALL_SIDES
};

// One layer of cells across a chunk and its halo.
typedef struct {
    uint16_t ids[NOOK_SLAB_LAYER];
    uint8_t kinds[NOOK_SLAB_LAYER], light[NOOK_SLAB_LAYER];
} layer;

typedef struct {
    const nook_layout *chunk;
    const nook_block_table *table;
    bool lit;
    int u, v, normal; // Axes.
} side;

static inline int slab_cell(int u, int v) { return u + 1 + NOOK_SLAB_ROW * (v + 1); }

static inline uint8_t kind_of(const nook_block_table *table, uint32_t id) {
    const nook_traits traits = traits_of_id(table, id);
    return has_trait(traits, NOOK_TRAIT_OPAQUE) ? NOOK_SEAM_SOLID
                                                : traits >> NOOK_TRAIT_HIDES & NOOK_ALL_SIDES;
}

// Reads `count` ids of one part, from `cell` along x or z.
static void read_packed_row(const nook_packed_ids *packed, const int cell[3], int axis, int count,
                            uint16_t *ids) {
    const int x = cell[0] & 31, row = 32 * (cell[2] & 31) + (cell[1] & 31);
    memset(ids, 0, (size_t)count * sizeof *ids);
    for (int bit = 0; bit < packed->plane_count; bit++) {
        const uint32_t *words = packed->planes + bit * NOOK_PLANE_WORDS + row;
        uint32_t bits = axis == 0 ? *words >> x : 0;
        for (int i = 0; i < count && axis != 0; i++) bits |= (words[32 * i] >> x & 1) << i;
        for (; bits; bits &= bits - 1)
            if (lowest_bit(bits) < count) ids[lowest_bit(bits)] |= (uint16_t)(1 << bit);
    }
    for (int i = 0; i < count; i++) ids[i] = packed->palette[ids[i]];
}

// Where a cell of a part lies in a grid, or NULL if the part is all one value.
static const char *address_in(const nook_layout *chunk, const nook_grid *grid, int part,
                              const int cell[3]) {
    const char *address = grid->first[part];
    for (int axis = 0; axis < 3 && address; axis++)
        address += (cell[axis] - span_of_part(chunk, part, axis).begin) * grid->stride[axis];
    return address;
}

// Reads the cells of one part, from `cell` along u.
static void read_row(const side *from, const int cell[3], int count, layer *to) {
    const nook_layout *chunk = from->chunk;
    const int part = nook_layout_part(chunk, cell), first = slab_cell(cell[from->u], cell[from->v]);
    uint16_t *ids = to->ids + first;
    const char *address = chunk->packed ? NULL : address_in(chunk, &chunk->ids, part, cell);
    if (chunk->packed && chunk->packed->ids[part])
        read_packed_row(chunk->packed->ids[part], cell, from->u, count, ids);
    else
        for (int i = 0; i < count; i++)
            ids[i] = address ? (uint16_t)read_cell(address + i * chunk->ids.stride[from->u],
                                                   chunk->ids.bytes)
                             : 0;
    const bool missing = (chunk->solid | chunk->unknown) >> part & 1;
    for (int i = 0; i < count; i++)
        to->kinds[first + i] = missing ? NOOK_SEAM_SOLID : kind_of(from->table, ids[i]);
    if (!from->lit) return;
    const uint8_t *light = (const uint8_t *)address_in(chunk, &chunk->light, part, cell);
    for (int i = 0; i < count; i++)
        to->light[first + i] =
            light ? light[i * chunk->light.stride[from->u]] : chunk->light.fill[part];
}

// Only light needs the halo around the layer.
static void read_layer(const side *from, int position, layer *to) {
    const int *size = from->chunk->size, halo = from->lit;
    memset(to->kinds, NOOK_SEAM_SOLID, sizeof to->kinds);
    int cell[3];
    cell[from->normal] = position;
    for (cell[from->v] = -halo; cell[from->v] < size[from->v] + halo; cell[from->v]++)
        for (int along = -halo; along <= halo; along++) {
            const nook_span span = span_of_side(along, size[from->u], 1);
            cell[from->u] = span.begin;
            read_row(from, cell, span.end - span.begin, to);
        }
}

// A light that is known: its sun above its emissive light, plus one. So the brighter is the higher.
static inline int16_t rank_of(const layer *cells, int i) {
    const uint8_t light = cells->light[i];
    return cells->kinds[i] & NOOK_SEAM_CLOSED ? 0
                                              : (int16_t)((uint8_t)(light << 4 | light >> 4) + 1);
}

static inline int16_t higher(int16_t a, int16_t b) { return a > b ? a : b; }

// The cells in front of a seam are solid, and so dark. Each takes the light of the brightest open
// cell that touches it; or else that of the nearest above it, beside it or below it. Levels differ
// only around their surfaces, so what shows of a seam is lit as the ground next to it.
static void spread_light(const layer *own, const layer *front, uint8_t *light) {
    enum { ROW = NOOK_SLAB_ROW, FIRST = ROW + 1, END = NOOK_SLAB_LAYER - FIRST };
    int16_t open[NOOK_SLAB_LAYER], across[NOOK_SLAB_LAYER], near[NOOK_SLAB_LAYER] = {0};
    for (int i = 0; i < NOOK_SLAB_LAYER; i++) open[i] = higher(rank_of(own, i), rank_of(front, i));
    for (int i = 1; i < NOOK_SLAB_LAYER - 1; i++)
        across[i] = higher(open[i], higher(open[i - 1], open[i + 1]));
    for (int i = FIRST; i < END; i++)
        near[i] = higher(across[i], higher(across[i - ROW], across[i + ROW]));
    for (int v = NOOK_CHUNK_SIZE - 1; v >= 0; v--) {
        int16_t *row = near + slab_cell(0, v);
        for (int u = 0; u < NOOK_CHUNK_SIZE; u++) row[u] = row[u] ? row[u] : row[u + ROW];
    }
    for (int v = 0; v < NOOK_CHUNK_SIZE; v++) {
        int16_t *row = near + slab_cell(0, v), least = INT16_MAX, most = 0;
        for (int u = 0; u < NOOK_CHUNK_SIZE; u++) {
            least = row[u] < least ? row[u] : least;
            most = higher(most, row[u]);
        }
        for (int u = 1; u < NOOK_CHUNK_SIZE && most && !least; u++)
            row[u] = row[u] ? row[u] : row[u - 1];
        for (int u = NOOK_CHUNK_SIZE - 2; u >= 0 && most && !least; u--)
            row[u] = row[u] ? row[u] : row[u + 1];
        if (!most) memcpy(row, row - ROW, NOOK_CHUNK_SIZE * sizeof *row);
    }
    for (int i = 0; i < NOOK_SLAB_LAYER; i++) {
        const uint8_t swapped = (uint8_t)(higher(near[i], 1) - 1);
        light[i] = (uint8_t)(swapped << 4 | swapped >> 4);
    }
}

bool nook_cut_slab(const nook_layout *chunk, const nook_mesh_options *options, int face,
                   nook_slab *slab, nook_view *view) {
    const int normal = face / 2, ahead = face & 1 ? -1 : 1, *size = chunk->size;
    const nook_block_table *table = options->blocks;
    const side from = {chunk, table, options->lighting, normal ? 0 : 2, normal == 1 ? 2 : 1,
                       normal};
    const int position = face & 1 ? 0 : size[normal] - 1;
    layer own, front;
    memset(own.light, 0, sizeof own.light);
    memset(front.light, 0, sizeof front.light);
    read_layer(&from, position, &own);
    uint8_t any = 0;
    for (int v = 0; v < size[from.v]; v++)
        for (int u = 0; u < size[from.u]; u++) any |= own.kinds[slab_cell(u, v)];
    if (!any) return false;
    read_layer(&from, position + ahead, &front);
    uint8_t *light = slab->light[1 + ahead];
    if (from.lit) spread_light(&own, &front, light);

    for (int i = 0; i < NOOK_SLAB_LAYER; i++)
        slab->ids[0][i] = slab->ids[1][i] = slab->ids[2][i] = 1;
    uint16_t last = 0;
    for (int v = 0; v < size[from.v]; v++)
        for (int i = slab_cell(0, v); i < slab_cell(size[from.u], v); i++) {
            // A shape that hides faces is closed as a whole cube. Through its own hidden side, an
            // eye would see those faces missing.
            const bool is_cube = own.kinds[i] & NOOK_SEAM_CLOSED;
            if (!own.kinds[i] || !(front.kinds[i] & (is_cube ? 1 << (face ^ 1) : NOOK_ALL_SIDES)))
                continue;
            // One that stands in a fluid has the fluid's textures, so it borrows a neighbour's.
            const uint32_t entry = table ? entry_of(table, own.ids[i]) : 0;
            if (is_cube || !last || !table->blocks[entry].fluid) last = own.ids[i];
            slab->ids[1][i] = last;
            slab->ids[1 + ahead][i] = 0;
            if (from.lit && table && table->emission[entry] > light[i] >> 4)
                light[i] = (uint8_t)(table->emission[entry] << 4 | (light[i] & 15));
        }

    *view = (nook_view){.ids = &slab->ids[1][slab_cell(0, 0)],
                        .id_bytes = 2,
                        .halo = 1,
                        .light = &slab->light[1][slab_cell(0, 0)]};
    const int axes[3] = {from.u, from.v, normal};
    for (int i = 0, step = 1; i < 3; i++, step *= NOOK_SLAB_ROW) {
        view->size[axes[i]] = i < 2 ? size[axes[i]] : 1;
        view->light_stride[axes[i]] = step;
        view->stride[axes[i]] = 2 * step;
    }
    return last != 0;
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
