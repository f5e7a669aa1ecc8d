// Encoding and decoding chunks, as docs/chunk-format.md specifies.
#include <string.h>

#include "chunk.h"
#include "stream.h"

enum {
    NOOK_FORMAT_VERSION = 3, // Version 1 has no cover and no colour, and version 2 no drops.
    NOOK_SIZE_OFFSET = 8,
    NOOK_HEADER_SIZE = 12,
    NOOK_CHECKSUM_SIZE = 4,

    NOOK_FLAG_UNDERGROUND = 1,
    NOOK_FLAG_UNIFORM_LIGHT = 2,
    NOOK_FLAG_LIGHT_PLANES = 4,
    NOOK_FLAG_COLOR = 8,
    NOOK_FLAG_DROPS = 16,
    NOOK_LIGHT_FLAGS = NOOK_FLAG_UNIFORM_LIGHT | NOOK_FLAG_LIGHT_PLANES
};

static const uint8_t magic[4] = {'N', 'K', 'C', 'H'};

static uint32_t flags_of(const nook_chunk *chunk) {
    const uint32_t light = chunk->contents.light ? NOOK_FLAG_LIGHT_PLANES : NOOK_FLAG_UNIFORM_LIGHT;
    return (chunk->contents.underground ? NOOK_FLAG_UNDERGROUND : 0) |
           (chunk->light != NOOK_CHUNK_UNLIT ? light : 0) |
           (color_of(&chunk->contents) ? NOOK_FLAG_COLOR : 0) |
           (chunk->drops ? NOOK_FLAG_DROPS : 0);
}

static void write_ids(nook_writer *writer, const nook_contents *contents) {
    const nook_packed_ids ids = packed_ids(contents);
    nook_write_number(writer, (uint32_t)ids.palette_count, 2);
    for (int entry = 0; entry < ids.palette_count; entry++)
        nook_write_number(writer, ids.palette[entry], 2);
    for (int plane = 0; plane < planes_for_entries((uint32_t)ids.palette_count); plane++)
        nook_write_plane(writer, ids.planes + plane * NOOK_PLANE_WORDS);
}

static void write_light_planes(nook_writer *writer, const nook_chunk *chunk) {
    const nook_color_array *color = color_of(&chunk->contents);
    for (int pair = 0; pair < (color ? 2 : 1); pair++) {
        const uint8_t *bytes = color ? color->pairs[pair] : chunk->contents.light->bytes;
        uint32_t planes[8 * NOOK_PLANE_WORDS];
        for (int z = 0; z < 32; z++)
            chunk->settings.kernels->split_bytes(bytes + NOOK_SLAB_CELLS * z, planes + 32 * z,
                                                 NOOK_PLANE_WORDS);
        for (int bit = 0; bit < 8; bit++) nook_write_plane(writer, planes + bit * NOOK_PLANE_WORDS);
    }
}

static void write_cover(nook_writer *writer, const nook_chunk *chunk) {
    const nook_cover cover = nook_chunk_cover(chunk);
    nook_write_number(writer, cover.sides, 1);
    nook_write_number(writer, cover.place, 4);
    nook_write_number(writer, cover.roof, 4);
    if (!cover.roof) return;
    uint32_t sunlit = 0;
    for (int z = 0; z < 32; z++) sunlit |= (uint32_t)(cover.beams.rows[z] != 0) << z;
    nook_write_number(writer, sunlit, 4);
    for (; sunlit; sunlit &= sunlit - 1)
        nook_write_number(writer, cover.beams.rows[lowest_bit(sunlit)], 4);
}

static void write_drops(nook_writer *writer, nook_drops drops) {
    for (int bit = 0; bit < 8; bit++) {
        uint32_t plane[NOOK_PLANE_WORDS] = {0};
        for (const nook_drop *drop = drops.items; drop < drops.items + drops.count; drop++)
            plane[drop->cell / 32] |= (uint32_t)(drop->depth >> bit & 1) << drop->cell % 32;
        nook_write_plane(writer, plane);
    }
}

nook_status nook_chunk_encode(const nook_chunk *chunk, void *bytes, size_t capacity, size_t *size) {
    if (size) *size = 0;
    if (!chunk || !size || (!bytes && capacity)) return NOOK_ERROR_ARGUMENT;
    nook_writer writer = {bytes, capacity, 0};
    const uint32_t flags = flags_of(chunk);
    nook_write_number(&writer, load_u32(magic), 4);
    const bool has_cover = flags & (NOOK_LIGHT_FLAGS | NOOK_FLAG_DROPS) || chunk->cover.roof;
    nook_write_number(&writer, flags & NOOK_FLAG_DROPS ? 3 : has_cover ? 2 : 1, 2);
    nook_write_number(&writer, flags, 2);
    writer.size = NOOK_HEADER_SIZE;
    write_ids(&writer, &chunk->contents);
    if (flags & NOOK_FLAG_UNIFORM_LIGHT)
        nook_write_number(&writer, chunk->contents.uniform_light, 1);
    if (flags & NOOK_FLAG_LIGHT_PLANES) write_light_planes(&writer, chunk);
    if (has_cover) write_cover(&writer, chunk);
    if (flags & NOOK_FLAG_DROPS) write_drops(&writer, drops_of(chunk->drops));

    *size = writer.size + NOOK_CHECKSUM_SIZE;
    if (*size > capacity) return NOOK_ERROR_BUFFER_SIZE;
    nook_write_number(&(nook_writer){bytes, capacity, NOOK_SIZE_OFFSET}, (uint32_t)*size, 4);
    nook_write_number(&writer, nook_checksum(bytes, writer.size), NOOK_CHECKSUM_SIZE);
    return NOOK_OK;
}

// Checks the header and the checksum, and leaves `*body` on what lies between them.
static nook_status open_body(const uint8_t *bytes, size_t size, uint32_t *version, uint32_t *flags,
                             nook_reader *body) {
    if (memcmp(bytes, magic, size < sizeof magic ? size : sizeof magic) != 0)
        return NOOK_ERROR_FORMAT;
    if (size < NOOK_HEADER_SIZE) return NOOK_ERROR_TRUNCATED;
    *body = (nook_reader){.next = bytes + sizeof magic, .end = bytes + size};
    *version = nook_read_number(body, 2);
    *flags = nook_read_number(body, 2);
    const uint32_t stated_size = nook_read_number(body, 4);
    if (*version > NOOK_FORMAT_VERSION) return NOOK_ERROR_VERSION;
    if (!*version || stated_size < NOOK_HEADER_SIZE + NOOK_CHECKSUM_SIZE ||
        stated_size > NOOK_MAX_ENCODED_SIZE)
        return NOOK_ERROR_DAMAGED;
    if (stated_size > size) return NOOK_ERROR_TRUNCATED;
    body->end = bytes + stated_size - NOOK_CHECKSUM_SIZE;
    const bool intact =
        nook_checksum(bytes, stated_size - NOOK_CHECKSUM_SIZE) == load_u32(body->end);
    const uint32_t allowed = *version > 1 && *flags & NOOK_FLAG_LIGHT_PLANES ? NOOK_FLAG_COLOR : 0;
    const uint32_t required = *version > 2 ? NOOK_FLAG_DROPS : 0;
    return intact && ((*flags & ~allowed) ^ required) < NOOK_LIGHT_FLAGS ? NOOK_OK
                                                                         : NOOK_ERROR_DAMAGED;
}

static nook_status read_ids(nook_reader *reader, nook_chunk *chunk) {
    const uint32_t count = nook_read_number(reader, 2);
    if (!count || count > NOOK_CHUNK_CELLS) return NOOK_ERROR_DAMAGED;
    if (count == 1) {
        chunk->contents.uniform_id = (uint16_t)nook_read_number(reader, 2);
        return NOOK_OK;
    }
    nook_id_array *array = nook_ids_allocate(&chunk->settings, planes_for_entries(count));
    if (!array) return NOOK_ERROR_MEMORY;
    chunk->contents.ids = array;
    for (uint32_t entry = 0; entry < count; entry++)
        array->palette[entry] = (uint16_t)nook_read_number(reader, 2);
    for (int plane = 0; plane < array->packed.plane_count; plane++)
        nook_read_plane(reader, planes_of(array) + plane * NOOK_PLANE_WORDS);
    if (!nook_ids_adopt(&chunk->settings, array, count)) return NOOK_ERROR_DAMAGED;
    nook_ids_finish(&chunk->settings, array, &chunk->contents);
    return NOOK_OK;
}

static nook_status read_light_planes(nook_reader *reader, bool colored, nook_chunk *chunk) {
    const nook_settings *settings = &chunk->settings;
    nook_spares spares = {0};
    const bool ready = nook_spares_fill(settings, &spares, colored);
    for (int pair = 0; ready && pair < (colored ? 2 : 1); pair++) {
        uint32_t planes[8 * NOOK_PLANE_WORDS];
        for (int bit = 0; bit < 8; bit++) nook_read_plane(reader, planes + bit * NOOK_PLANE_WORDS);
        nook_join_planes(settings, planes, NOOK_PLANE_WORDS, spare_pair(&spares, colored, pair));
    }
    if (ready) nook_light_adopt(settings, &spares, colored, &chunk->contents);
    nook_spares_drop(settings, &spares);
    return ready ? NOOK_OK : NOOK_ERROR_MEMORY;
}

static void read_cover(nook_reader *reader, nook_cover *cover) {
    cover->sides = nook_read_number(reader, 1);
    cover->place = nook_read_number(reader, 4);
    cover->roof = nook_read_number(reader, 4);
    for (uint32_t rows = cover->roof ? nook_read_number(reader, 4) : 0; rows; rows &= rows - 1)
        cover->beams.rows[lowest_bit(rows)] = nook_read_number(reader, 4);
}

static nook_status read_drops(nook_reader *reader, nook_chunk *chunk) {
    uint32_t any[NOOK_PLANE_WORDS] = {0};
    uint8_t depths[NOOK_CHUNK_CELLS] = {0};
    for (int bit = 0; bit < 8; bit++) {
        uint32_t plane[NOOK_PLANE_WORDS];
        nook_read_plane(reader, plane);
        for (int word = 0; word < NOOK_PLANE_WORDS; word++) {
            any[word] |= plane[word];
            for (uint32_t cells = plane[word]; cells; cells &= cells - 1)
                depths[32 * word + lowest_bit(cells)] |= (uint8_t)(1 << bit);
        }
    }
    const size_t count = nook_list_drops(any, depths, NULL);
    if (!count) return NOOK_ERROR_DAMAGED;
    chunk->drops = nook_drops_allocate(&chunk->settings, count);
    if (!chunk->drops) return NOOK_ERROR_MEMORY;
    nook_list_drops(any, depths, chunk->drops->items);
    return NOOK_OK;
}

// Version 1 has only the light of the top layer to tell where the sun came in.
static void infer_cover(nook_chunk *chunk) {
    for (int z = 0; z < 32; z++)
        for (int x = 0; x < 32; x++) {
            const int cell = cell_number(x, 31, z), sun = light_at(&chunk->contents, cell) & 15;
            const nook_block_light block =
                block_light(&chunk->settings, id_at(&chunk->contents, cell));
            if (block.stopping_sides >> NOOK_FACE_POS_Y & 1) continue;
            if (sun + block.absorption < NOOK_MAX_LIGHT)
                chunk->cover.roof = 1;
            else if (sun)
                chunk->cover.beams.rows[z] |= 1u << x;
        }
}

static nook_status read_body(nook_reader *body, uint32_t version, uint32_t flags,
                             nook_chunk *chunk) {
    chunk->saved = true;
    chunk->contents.underground = flags & NOOK_FLAG_UNDERGROUND;
    chunk->light = flags & NOOK_LIGHT_FLAGS ? NOOK_CHUNK_LIT_BEFORE : NOOK_CHUNK_UNLIT;
    nook_status status = read_ids(body, chunk);
    if (flags & NOOK_FLAG_UNIFORM_LIGHT)
        chunk->contents.uniform_light = (uint8_t)nook_read_number(body, 1);
    if (status == NOOK_OK && flags & NOOK_FLAG_LIGHT_PLANES)
        status = read_light_planes(body, flags & NOOK_FLAG_COLOR, chunk);
    if (status != NOOK_OK) return status;
    if (version > 1) read_cover(body, &chunk->cover);
    if (flags & NOOK_FLAG_DROPS) status = read_drops(body, chunk);
    if (status != NOOK_OK) return status;
    const bool whole = !body->overrun && body->next == body->end;
    return whole && chunk->cover.sides <= NOOK_ALL_SIDES ? NOOK_OK : NOOK_ERROR_DAMAGED;
}

// Packs the ids again, since several may become one.
static nook_status remap_ids(nook_chunk *chunk, const uint16_t *new_ids, size_t count) {
    const nook_packed_ids old = packed_ids(&chunk->contents);
    nook_packer packer = {0};
    for (int z = 0; z < 32; z++) {
        uint16_t slab[NOOK_SLAB_CELLS];
        chunk->settings.kernels->unpack_ids(&old, z, slab);
        for (int i = 0; i < NOOK_SLAB_CELLS; i++)
            if (slab[i] < count) slab[i] = new_ids[slab[i]];
        if (!nook_ids_pack(&chunk->settings, &packer, z, slab)) return NOOK_ERROR_MEMORY;
    }
    nook_array_drop(&chunk->settings, chunk->contents.ids);
    nook_ids_finish(&chunk->settings, packer.array, &chunk->contents);
    return NOOK_OK;
}

nook_status nook_chunk_decode_remapped(const nook_world *world, const void *bytes, size_t size,
                                       const uint16_t *new_ids, size_t count, nook_chunk **chunk) {
    if (chunk) *chunk = NULL;
    if (!world || !bytes || !chunk || (!new_ids && count)) return NOOK_ERROR_ARGUMENT;
    uint32_t version, flags;
    nook_reader body;
    nook_status status = open_body(bytes, size, &version, &flags, &body);
    if (status != NOOK_OK) return status;
    nook_chunk *made = nook_chunk_allocate(&world->settings);
    status = made ? read_body(&body, version, flags, made) : NOOK_ERROR_MEMORY;
    if (status == NOOK_OK && count) status = remap_ids(made, new_ids, count);
    if (status != NOOK_OK) {
        nook_chunk_destroy(made);
        return status;
    }
    if (version == 1 && flags & NOOK_LIGHT_FLAGS) infer_cover(made);
    *chunk = made;
    return NOOK_OK;
}

nook_status nook_chunk_decode(const nook_world *world, const void *bytes, size_t size,
                              nook_chunk **chunk) {
    return nook_chunk_decode_remapped(world, bytes, size, NULL, 0, chunk);
}
