#include "chunk.h"

#include "../base/memory.h"
#include "box.h"

nook_chunk *nook_chunk_allocate(const nook_settings *settings) {
    nook_chunk *chunk = nook_allocate(&settings->allocator, sizeof *chunk);
    if (chunk) *chunk = (nook_chunk){.settings = *settings};
    return chunk;
}

void nook_chunk_destroy(nook_chunk *chunk) {
    if (!chunk) return;
    const nook_settings settings = chunk->settings;
    nook_contents_drop(&settings, &chunk->contents);
    nook_array_drop(&settings, chunk->drops);
    nook_release(&settings.allocator, chunk, sizeof *chunk);
}

nook_status nook_chunk_create(const nook_world *world, const uint16_t *ids,
                              const nook_chunk_options *options, nook_chunk **chunk) {
    if (chunk) *chunk = NULL;
    if (!world || !ids || !chunk) return NOOK_ERROR_ARGUMENT;
    nook_chunk *made = nook_chunk_allocate(&world->settings);
    if (!made) return NOOK_ERROR_MEMORY;
    if (!nook_ids_pack_chunk(&made->settings, ids, &made->contents)) {
        nook_chunk_destroy(made);
        return NOOK_ERROR_MEMORY;
    }
    made->contents.underground = options && options->underground;
    made->saved = options && options->saved;
    made->cover.roof = options && options->covered;
    *chunk = made;
    return NOOK_OK;
}

nook_status nook_chunk_set_drops(nook_chunk *chunk, nook_drops drops) {
    const nook_status status = chunk ? nook_check_drops(drops) : NOOK_ERROR_ARGUMENT;
    if (status != NOOK_OK) return status;
    return nook_drops_copy(&chunk->settings, drops, &chunk->drops) ? NOOK_OK : NOOK_ERROR_MEMORY;
}

nook_status nook_chunk_read(const nook_chunk *chunk, uint16_t *ids) {
    if (!chunk || !ids) return NOOK_ERROR_ARGUMENT;
    const nook_packed_ids packed = packed_ids(&chunk->contents);
    for (int z = 0; z < 32; z++)
        chunk->settings.kernels->unpack_ids(&packed, z, ids + NOOK_SLAB_CELLS * z);
    return NOOK_OK;
}

nook_status nook_chunk_stamp(uint16_t *ids, nook_chunk_key key, nook_box box,
                             const uint16_t *feature) {
    if (!ids || !feature) return NOOK_ERROR_ARGUMENT;
    chunk_span span;
    const nook_status status = nook_span_box(box, &span);
    if (status != NOOK_OK) return status;
    if (!key_in_range(key)) return NOOK_ERROR_COORDINATE_RANGE;
    const nook_chunk_key last = key_of((nook_cell){box.max.x - 1, box.max.y - 1, box.max.z - 1});
    if (key.x < span.first.x || key.y < span.first.y || key.z < span.first.z || key.x > last.x ||
        key.y > last.y || key.z > last.z)
        return NOOK_OK;
    const box_part part = nook_box_part(box, key);
    for (int z = part.min[2]; z < part.max[2]; z++)
        for (int y = part.min[1]; y < part.max[1]; y++) {
            const uint16_t *from = feature + row_offset(&part, y, z);
            for (int x = part.min[0]; x < part.max[0]; x++, from++)
                if (*from) ids[cell_number(x, y, z)] = *from;
        }
    return NOOK_OK;
}

nook_beams nook_beams_under(const nook_settings *settings, const nook_contents *contents) {
    if (!contents->light && !settings->sided)
        return all_beams((contents->uniform_light & 15) == NOOK_FULL_SUN);
    nook_beams beams = {0};
    for (int z = 0; z < 32; z++)
        for (int x = 0; x < 32; x++) {
            const int cell = cell_number(x, 0, z);
            bool leaves = (light_at(contents, cell) & 15) == NOOK_FULL_SUN;
            if (leaves && settings->sided)
                leaves = surely_drops_sun(block_light(settings, id_at(contents, cell)));
            beams.rows[z] |= (uint32_t)leaves << x;
        }
    return beams;
}

nook_cover nook_chunk_cover(const nook_chunk *chunk) {
    nook_cover cover = chunk->cover;
    if (chunk->has_above) cover.beams = nook_beams_under(&chunk->settings, &chunk->above);
    // A roof that casts no shade is left out, unless `sides` alone would then shut the sun out.
    if (beams_are(&cover.beams, true) && !(cover.sides >> NOOK_FACE_POS_Y & 1)) cover.roof = 0;
    return cover;
}
