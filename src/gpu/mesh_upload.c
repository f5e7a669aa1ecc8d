// Sending chunks to the GPU mesher, and taking them away.
#include <string.h>

#include "../block/layout.h"
#include "mesher.h"

_Static_assert(sizeof(nook_chunk_slot) == NOOK_GPU_SLOT_SIZE, "the public stride is the slot's");

// One step of a hash. It is one to one in each argument, so rows that differ in a single word never
// hash alike.
static inline uint64_t add_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0xd6e8feb86659fd93);
    hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

// The last word reaches past the row, and is cut to it. The host is little-endian.
static inline uint64_t hash_row(const char *row, int size) {
    uint64_t word, hash = UINT64_C(0x243f6a8885a308d3);
    for (; size > 8; size -= 8, row += 8) {
        memcpy(&word, row, sizeof word);
        hash = add_word(hash, word);
    }
    memcpy(&word, row, sizeof word);
    return add_word(hash, word << 8 * (8 - size));
}

// Hashes show which rows changed, in a hundredth of the memory that a copy of the brick would take.
static nook_brick_digest digest_of(const nook_brick *brick, const char *cells, int bytes) {
    nook_brick_digest digest = {{{0}}};
    const int size = brick->sides[0] * bytes;
    uint64_t content = 0;
    for (int z = 0; z < brick->sides[2]; z++)
        for (int y = 0; y < brick->sides[1]; y++) {
            const int row = brick_row(brick, y, z);
            const char *at = cells + row * bytes;
            // Sky and rock repeat the row before, and comparing is quicker than hashing.
            if (!row || memcmp(at, at - size, (size_t)size) != 0) content = hash_row(at, size);
            const uint64_t hash = add_word(content, (uint64_t)row * UINT64_C(0xd1b54a32d192ed03));
            digest.sums[0][y] += hash;
            digest.sums[1][z] += hash;
        }
    return digest;
}

static index_span differing_span(const uint64_t *a, const uint64_t *b, int count) {
    index_span span = {0, count};
    while (span.begin < span.end && a[span.begin] == b[span.begin]) span.begin++;
    while (span.begin < span.end && a[span.end - 1] == b[span.end - 1]) span.end--;
    return span;
}

// Sends the smallest box of whole rows that holds every change. Returns whether there was one.
static bool upload_changes(nook_gpu_mesher *mesher, int slot, int texture) {
    const nook_brick *brick = &mesher->brick;
    const int bytes = texture == NOOK_ID_TEXTURE ? 2 : 1, *sides = brick->sides;
    const char *cells = bytes == 2 ? (const char *)brick->ids : (const char *)brick->light;
    nook_slot_state *state = &mesher->states[slot];
    const nook_brick_digest digest = digest_of(brick, cells, bytes);
    index_span y = {0, sides[1]}, z = {0, sides[2]};
    if (state->written) {
        y = differing_span(digest.sums[0], state->digests[texture].sums[0], sides[1]);
        z = differing_span(digest.sums[1], state->digests[texture].sums[1], sides[2]);
    }
    if (y.begin == y.end || z.begin == z.end) return false;
    state->digests[texture] = digest;

    const nook_gl_table *gl = &mesher->gpu->gl;
    const uint16_t *texel = mesher->slots[slot].texel;
    const int first = brick_row(brick, y.begin, z.begin), halo = brick->halo;
    nook_gpu_bind_texture(mesher->gpu, (GLuint)(NOOK_MESH_BUFFERS + texture), GL_TEXTURE_3D,
                          mesher->textures[texture]);
    nook_gpu_reset_pixel_state(mesher->gpu);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->PixelStorei(GL_UNPACK_IMAGE_HEIGHT, sides[1]);
    gl->TexSubImage3D(GL_TEXTURE_3D, 0, texel[0] - halo, texel[1] - halo + y.begin,
                      texel[2] - halo + z.begin, sides[0], y.end - y.begin, z.end - z.begin,
                      GL_RED_INTEGER, bytes == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE,
                      cells + first * bytes);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 4);
    gl->PixelStorei(GL_UNPACK_IMAGE_HEIGHT, 0);
    return true;
}

static void queue(nook_gpu_mesher *mesher, int slot) {
    if (!mesher->states[slot].queued) mesher->control->jobs[mesher->job_count++] = (uint32_t)slot;
    mesher->states[slot].queued = true;
}

// The GPU gets the description with the next dispatch, so that no draw sees old quads at a new
// origin.
static void describe_slot(nook_gpu_mesher *mesher, int slot, nook_chunk_slot description) {
    if (!memcmp(&mesher->slots[slot], &description, sizeof description)) return;
    if (memcmp(mesher->slots[slot].size, description.size, sizeof description.size) != 0)
        mesher->states[slot].written = false;
    mesher->slots[slot] = description;
    add_to_span(&mesher->stale_slots, slot);
    queue(mesher, slot);
}

static nook_chunk_slot description_of(const nook_gpu_mesher *mesher, int slot, nook_cell origin) {
    const nook_brick *brick = &mesher->brick;
    nook_chunk_slot description = {.origin = origin};
    for (int i = 0; i < NOOK_NEIGHBOUR_COUNT; i++) {
        description.solid |= (uint32_t)(brick->missing[i] == NOOK_MISSING_SOLID) << i;
        description.unknown |= (uint32_t)(brick->missing[i] == NOOK_MISSING_UNKNOWN) << i;
    }
    for (int axis = 0; axis < 3; slot /= mesher->bricks[axis++]) {
        description.size[axis] = (uint8_t)(brick->sides[axis] - 2 * brick->halo);
        description.texel[axis] =
            (uint16_t)(slot % mesher->bricks[axis] * brick_pitch(brick) + brick->halo);
    }
    return description;
}

static bool brick_is_air(const nook_brick *brick) {
    static const uint16_t air[NOOK_CHUNK_SIZE];
    const int halo = brick->halo;
    const size_t row_size = (size_t)(brick->sides[0] - 2 * halo) * sizeof *air;
    for (int z = halo; z < brick->sides[2] - halo; z++)
        for (int y = halo; y < brick->sides[1] - halo; y++)
            if (memcmp(&brick->ids[brick_row(brick, y, z) + halo], air, row_size) != 0)
                return false;
    return true;
}

// Much of a world is sky, which a snapshot's palette shows without a look at its cells.
static bool is_sky(const nook_view *view, const nook_brick *brick) {
    return view->packed && nook_check_packed(view, brick->halo, brick->lit) == NOOK_OK &&
           is_all_air(view->packed->ids[NOOK_CENTRE]);
}

static void set_face_bound(nook_gpu_mesher *mesher, int slot, uint32_t bound) {
    mesher->face_bound = mesher->face_bound - mesher->states[slot].face_bound + bound;
    mesher->states[slot].face_bound = bound;
}

nook_status nook_gpu_upload(nook_gpu_mesher *mesher, nook_chunk_key key, const nook_view *view) {
    if (!mesher || !view) return NOOK_ERROR_ARGUMENT;
    nook_status status = nook_gpu_begin(mesher->gpu);
    if (status != NOOK_OK) return status;
    const nook_box box = nook_chunk_box(key);
    if (box.min.x == box.max.x) return NOOK_ERROR_COORDINATE_RANGE;
    nook_brick *brick = &mesher->brick;
    if (view->colors)
        return nook_gpu_fail(mesher->gpu, NOOK_ERROR_NO_COLOR, "cell colours need the CPU mesher");
    if (brick->lit && !mesher->white_lamps && has_colored_light(view))
        return nook_gpu_fail(mesher->gpu, NOOK_ERROR_NO_COLOR,
                             "coloured light needs the CPU mesher, or the option white_lamps");
    if (is_sky(view, brick)) return nook_gpu_unload(mesher, key);
    status = nook_view_read(view, brick->halo, brick->ids, brick->lit ? brick->light : NULL,
                            brick->missing);
    if (status != NOOK_OK) return status;
    for (int axis = 0; axis < 3; axis++) brick->sides[axis] = view->size[axis] + 2 * brick->halo;
    if (brick_is_air(brick)) return nook_gpu_unload(mesher, key);
    if (nook_gpu_slot(mesher, key) == NOOK_NO_SLOT && mesher->map.taken == mesher->map.capacity)
        return nook_gpu_fail(mesher->gpu, NOOK_ERROR_LIMIT, "all %d slots for chunks are taken",
                             mesher->map.capacity);
    status = nook_gpu_classify_brick(mesher, view->blocks);
    if (status == NOOK_OK) status = nook_gpu_send_blocks(mesher);
    if (status != NOOK_OK) return status;

    const int slot = nook_slot_map_take(&mesher->map, key);
    describe_slot(mesher, slot, description_of(mesher, slot, box.min));
    if (upload_changes(mesher, slot, NOOK_ID_TEXTURE)) {
        if (mesher->grows) set_face_bound(mesher, slot, nook_brick_face_bound(brick));
        queue(mesher, slot);
    }
    if (brick->lit && upload_changes(mesher, slot, NOOK_LIGHT_TEXTURE)) queue(mesher, slot);
    status = nook_gpu_check(mesher->gpu);
    mesher->states[slot].written = status == NOOK_OK;
    return status;
}

nook_status nook_gpu_unload(nook_gpu_mesher *mesher, nook_chunk_key key) {
    if (!mesher) return NOOK_ERROR_ARGUMENT;
    const nook_status status = nook_gpu_begin(mesher->gpu);
    if (status != NOOK_OK) return status;
    const int slot = nook_slot_map_remove(&mesher->map, key);
    if (slot == NOOK_NO_SLOT) return NOOK_OK;
    describe_slot(mesher, slot, (nook_chunk_slot){0});
    set_face_bound(mesher, slot, 0);
    return NOOK_OK;
}

int nook_gpu_slot(const nook_gpu_mesher *mesher, nook_chunk_key key) {
    return mesher ? nook_slot_map_find(&mesher->map, key) : NOOK_NO_SLOT;
}
