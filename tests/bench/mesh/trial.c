#include "trial.h"

#include <stdlib.h>
#include <string.h>

#include "textbook.h"

static uint16_t padded[38 * 38 * 38];
static uint8_t padded_light[38 * 38 * 38];
static uint32_t memory[NOOK_NEIGHBOUR_COUNT * NOOK_CHUNK_CELLS / 2];
static uint8_t light[8 * 18 * 18 * 18];
static uint32_t colors[NOOK_CHUNK_CELLS];
static nook_neighbour neighbours[NOOK_NEIGHBOUR_COUNT];

static void read_padded(const nook_trial *trial, nook_chunk_key key) {
    const nook_cell first = nook_chunk_box(key).min;
    const int halo = nook_ao_halo(trial->options.ao), end = 32 + halo;
    const nook_box box = {{first.x - halo, first.y - halo, first.z - halo},
                          {first.x + end, first.y + end, first.z + end}};
    nook_require(nook_world_read(trial->sample->world, box, padded));
    if (trial->options.lighting)
        nook_require(nook_world_read_light(trial->sample->world, box, padded_light));
}

// Copies the padded cells from `corner` on into a padded view.
static void fill_view(const nook_view *view, const int corner[3]) {
    const int size = view->size[0];
    char *ids = (char *)memory + ((const char *)view->ids - (const char *)memory);
    uint8_t *bytes = view->light ? light + (view->light - light) : NULL;
    for (int z = -1; z <= size; z++)
        for (int y = -1; y <= size; y++)
            for (int x = -1; x <= size; x++) {
                const int from =
                    corner[0] + x + 1 + 34 * (corner[1] + y + 1 + 34 * (corner[2] + z + 1));
                void *to = ids + x * view->stride[0] + y * view->stride[1] + z * view->stride[2];
                if (view->id_bytes == 1) *(uint8_t *)to = (uint8_t)padded[from];
                if (view->id_bytes == 2) *(uint16_t *)to = padded[from];
                if (view->id_bytes == 4) *(uint32_t *)to = padded[from];
                if (bytes) bytes[x + (size + 2) * (y + (size + 2) * z)] = padded_light[from];
            }
}

static nook_view fill_neighbours(void) {
    uint16_t *chunks = (uint16_t *)memory;
    for (int part = 0; part < NOOK_NEIGHBOUR_COUNT; part++)
        neighbours[part].ids = chunks + part * NOOK_CHUNK_CELLS;
    const uint16_t *from = padded;
    for (int z = 31; z < 65; z++)
        for (int y = 31; y < 65; y++)
            for (int x = 31; x < 65; x++) {
                const int part = x / 32 + 3 * (y / 32) + 9 * (z / 32);
                chunks[part * NOOK_CHUNK_CELLS + x % 32 + 32 * (y % 32 + 32 * (z % 32))] = *from++;
            }
    return nook_view_dense(neighbours[NOOK_NEIGHBOUR(0, 0, 0)].ids, NULL, 2, 32, neighbours);
}

// Returns the number of views.
static int store(const nook_trial *trial, nook_view views[8]) {
    const nook_storage storage = trial->storage;
    const bool lit = trial->options.lighting;
    if (storage == NOOK_SECTIONS) {
        for (int i = 0; i < 8; i++) {
            const int first = i * 18 * 18 * 18;
            views[i] =
                nook_view_padded((uint16_t *)memory + first, lit ? light + first : NULL, 2, 16, 1);
            fill_view(&views[i], (int[]){i % 2 * 16, i / 2 % 2 * 16, i / 4 * 16});
        }
        return 8;
    }
    const bool wide = storage == NOOK_PADDED_U32 || storage == NOOK_STRUCTS;
    views[0] = nook_view_padded(memory, NULL, wide ? 4 : storage == NOOK_PADDED_U8 ? 1 : 2, 32, 1);
    if (storage == NOOK_STRUCTS) views[0].id_bytes = 2;
    if (storage == NOOK_COLUMNS)
        memcpy(views[0].stride, (ptrdiff_t[]){68, 2, 2312}, sizeof views[0].stride);
    if (storage == NOOK_PADDED || storage == NOOK_POINTS)
        views[0] = nook_view_padded(padded, padded_light, 2, 32, nook_ao_halo(trial->options.ao));
    else if (storage == NOOK_NEIGHBOURS)
        views[0] = fill_neighbours();
    else
        fill_view(&views[0], (int[]){0, 0, 0});
    return 1;
}

static void fill_colors(const nook_trial *trial) {
    for (uint32_t i = 0; i < NOOK_CHUNK_CELLS; i++)
        colors[i] = trial->colors == NOOK_COLORS_BY_CELL
                        ? i
                        : padded[i % 32 + 1 + 34 * (i / 32 % 32 + 1 + 34 * (i / 1024 + 1))];
}

static void mesh_view(nook_trial *trial, nook_view *view) {
    nook_mesh mesh;
    if (trial->colors) {
        view->colors = colors;
        memcpy(view->color_stride, (ptrdiff_t[]){4, 128, 4096}, sizeof view->color_stride);
    }
    nook_require(nook_mesh_chunk(trial->mesher, view, &trial->options, &mesh));
    const size_t beside = mesh.soft_ao || mesh.atlas.places ? 4 * mesh.quad_count : 0;
    trial->quads += (double)mesh.quad_count;
    trial->shapes += (double)mesh.shape_count;
    trial->bytes +=
        (double)(mesh.output_size + mesh.shape_output_size + mesh.light_output_size + beside) +
        mesh.atlas.width * mesh.atlas.height * mesh.atlas.channels +
        4 * NOOK_VOLUME_WIDTH * mesh.volume.height;
}

static void mesh_snapshot(nook_trial *trial, nook_chunk_key key) {
    nook_snapshot *snapshot;
    nook_require(nook_world_snapshot(trial->sample->world, key, &snapshot));
    nook_view view = nook_snapshot_view(snapshot);
    mesh_view(trial, &view);
    nook_snapshot_release(snapshot);
}

static double time_points(nook_trial *trial, const nook_view *view) {
    nook_mesh mesh;
    nook_require(nook_mesh_chunk(trial->mesher, view, &trial->options, &mesh));
    const size_t count = 4 * mesh.shape_count;
    nook_point *points = malloc((count + 1) * sizeof *points);
    nook_shade *shades = malloc((count + 1) * sizeof *shades);
    if (!points || !shades) abort();
    for (size_t i = 0; i < count; i++) {
        const nook_shape_corners quad = nook_shape_unpack(&mesh, i / 4);
        points[i].face = (nook_face)quad.face;
        for (int axis = 0; axis < 3; axis++) {
            points[i].cell[axis] = quad.cell[axis];
            points[i].offset[axis] = quad.positions[i % 4][axis] - (float)quad.cell[axis];
        }
    }
    const double start = nook_now_us();
    nook_require(nook_shade_points(view, points, count, &trial->options, NULL, shades));
    const double time = nook_now_us() - start;
    trial->shapes += (double)mesh.shape_count;
    free(points);
    free(shades);
    return time;
}

static double cold_lap(void *context) {
    static uint16_t chunks[NOOK_SAMPLE_CHUNKS][34 * 34 * 34];
    nook_trial *trial = context;
    const size_t count = trial->sample->count;
    trial->quads = trial->bytes = 0;
    for (size_t chunk = 0; chunk < count; chunk++) {
        read_padded(trial, trial->sample->keys[chunk]);
        memcpy(chunks[chunk], padded, sizeof chunks[chunk]);
    }
    nook_flush_caches();
    const double start = nook_now_us();
    for (size_t i = 0; i < count; i++) {
        const size_t chunk = count - 1 - i; // Backwards, or each would prefetch the next.
        nook_view view = nook_view_padded_u16(chunks[chunk]);
        if (trial->storage == NOOK_SNAPSHOT)
            mesh_snapshot(trial, trial->sample->keys[chunk]);
        else if (trial->storage == NOOK_PADDED)
            mesh_view(trial, &view);
        else if (memchr(chunks[chunk], 0xff, sizeof chunks[chunk]))
            abort();
    }
    const double time = nook_now_us() - start;
    trial->quads /= (double)count;
    trial->bytes /= (double)count;
    return time / (double)count;
}

static double lap(void *context) {
    nook_trial *trial = context;
    const double chunks = (double)trial->sample->count;
    double time = trial->quads = trial->shapes = trial->bytes = 0;
    for (size_t chunk = 0; chunk < trial->sample->count; chunk++) {
        const nook_chunk_key key = trial->sample->keys[chunk];
        nook_view views[8];
        read_padded(trial, key); // Which brings a snapshot's planes into the cache, too.
        const int count = trial->storage < NOOK_SNAPSHOT ? store(trial, views) : 0;
        if (trial->colors) fill_colors(trial);
        if (trial->storage == NOOK_POINTS) {
            time += time_points(trial, views);
            continue;
        }
        // The textbook knows only cubes, with textures that fit a vertex.
        for (int i = 0; trial->storage == NOOK_TEXTBOOK && i < 34 * 34 * 34; i++)
            if (padded[i] > NOOK_MAX_VERTEX_TEXTURE)
                padded[i] = 1 + padded[i] % NOOK_MAX_VERTEX_TEXTURE;
        const double start = nook_now_us();
        if (trial->storage == NOOK_TEXTBOOK)
            trial->quads += (double)nook_textbook_mesh(padded, memory);
        if (trial->storage == NOOK_SNAPSHOT) mesh_snapshot(trial, key);
        for (int i = 0; i < count; i++) mesh_view(trial, &views[i]);
        time += nook_now_us() - start;
    }
    trial->quads /= chunks;
    trial->shapes /= chunks;
    trial->bytes /= chunks;
    return time / chunks;
}

void nook_race_trials(nook_trial *trials, nook_runner *runners, size_t count, int rounds) {
    for (size_t i = 0; i < count; i++) {
        trials[i].mesher = nook_mesher_create(&(nook_mesher_options){.simd = trials[i].simd});
        runners[i] = (nook_runner){
            .name = trials[i].name, .lap = trials[i].cold ? cold_lap : lap, .context = &trials[i]};
    }
    nook_race(runners, count, rounds);
    for (size_t i = 0; i < count; i++) nook_mesher_destroy(trials[i].mesher);
}
