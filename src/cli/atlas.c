// Joins the atlases of many chunks into one image of finished colours. It is then all that a
// viewer needs: it takes no vertex colours and no second texture.
//
// Equal patches are stored once, and go on shelves, tallest first. The image's sides are powers of
// two, because some importers rescale any other.
#include <stdlib.h>
#include <string.h>

#include "base/color.h"
#include "scene.h"

// Multisampling shades points just outside a triangle, so each patch repeats its edge around it.
enum { BORDER = 1, TALLEST = NOOK_CHUNK_SIZE + 1, PLACE_Y = 14, PLACE_STEPS = 28 };

// A quad's texels, where they lie in its chunk's atlas.
typedef struct patch {
    const uint8_t *texels;
    uint32_t pitch; // In bytes.
    uint32_t hash;
    uint16_t id;
    uint8_t width, height; // In texels.
    int x, y;              // In the image, inside the border.
} patch;

typedef struct patch_set {
    patch *patches;
    uint32_t count;
    uint32_t *slots; // A hash table of their numbers, plus 1.
    size_t slot_mask;
    size_t channels;
} patch_set;

static size_t power_of_two(size_t least) {
    size_t power = 1;
    while (power < least) power *= 2;
    return power;
}

// Drops the rows or columns after the first if they only repeat it, as they do along a wall.
static void shrink(patch *found, size_t channels) {
    const size_t row_size = found->width * channels;
    bool same_rows = true, same_columns = true;
    for (size_t y = 0; y < found->height && (same_rows || same_columns); y++) {
        const uint8_t *row = found->texels + y * found->pitch;
        same_rows = same_rows && !memcmp(row, found->texels, row_size);
        same_columns = same_columns && !memcmp(row, row + channels, row_size - channels);
    }
    if (same_rows) found->height = 1;
    if (same_columns) found->width = 1;
}

static patch patch_of(const nook_mesh *mesh, size_t number) {
    const nook_quad quad = nook_quad_unpack(mesh->records[number]);
    const uint32_t place = mesh->atlas.places[number], mask = (1 << PLACE_Y) - 1;
    const size_t channels = (size_t)mesh->atlas.channels;
    const size_t pitch = (size_t)mesh->atlas.width * channels;
    patch found = {mesh->atlas.texels + (place >> PLACE_Y & mask) * pitch +
                       (place & mask) * channels,
                   (uint32_t)pitch, .id = quad.texture,
                   .width = (uint8_t)(1 + quad.width * (place >> PLACE_STEPS & 1)),
                   .height = (uint8_t)(1 + quad.height * (place >> PLACE_STEPS >> 1 & 1))};
    shrink(&found, channels);
    uint64_t hash = (uint64_t)found.id << 16 | (uint64_t)found.width << 8 | found.height;
    for (size_t y = 0; y < found.height; y++)
        for (size_t x = 0; x < found.width * channels; x++)
            hash = (hash << 8 ^ hash >> 32 ^ found.texels[y * pitch + x]) *
                   UINT64_C(0x9e3779b97f4a7c15);
    found.hash = (uint32_t)(hash >> 32);
    return found;
}

static bool same_patch(const patch *a, const patch *b, size_t channels) {
    bool same =
        a->hash == b->hash && a->id == b->id && a->width == b->width && a->height == b->height;
    for (size_t y = 0; same && y < a->height; y++)
        same = !memcmp(a->texels + y * a->pitch, b->texels + y * b->pitch, a->width * channels);
    return same;
}

static uint32_t find_or_add(patch_set *set, patch wanted) {
    for (size_t probe = wanted.hash;; probe++) {
        uint32_t *slot = &set->slots[probe & set->slot_mask];
        if (!*slot) {
            set->patches[set->count++] = wanted;
            *slot = set->count;
        }
        if (same_patch(&set->patches[*slot - 1], &wanted, set->channels)) return *slot - 1;
    }
}

// Gives each patch its place in an image of this width, and returns the height that they take.
static size_t fill_shelves(patch_set *set, size_t width) {
    size_t x = width, y = 0, bottom = 0;
    for (size_t height = TALLEST; height > 0; height--)
        for (patch *next = set->patches; next < set->patches + set->count; next++) {
            if (next->height != height) continue;
            if (x + next->width + 2 * BORDER > width) {
                x = 0;
                y = bottom;
                bottom += height + 2 * BORDER;
            }
            next->x = (int)x + BORDER;
            next->y = (int)y + BORDER;
            x += (size_t)next->width + 2 * BORDER;
        }
    return bottom;
}

static bool pack(const cli_scene *scene, patch_set *set, nook_image *image) {
    size_t area = 0, height;
    for (const patch *next = set->patches; next < set->patches + set->count; next++)
        area += (size_t)(next->width + 2 * BORDER) * (size_t)(next->height + 2 * BORDER);
    size_t width = power_of_two((size_t)fmax(sqrt((double)area), TALLEST + 2 * BORDER));
    if (width > NOOK_MAX_IMAGE_SIDE) width = NOOK_MAX_IMAGE_SIDE;
    while ((height = fill_shelves(set, width)) > width && width < NOOK_MAX_IMAGE_SIDE) width *= 2;
    if (height > NOOK_MAX_IMAGE_SIDE)
        return nook_cli_fail(scene->path,
                             "the atlas needs %zux%zu texels, past the limit of %d a side; "
                             "--ao vertex needs none",
                             width, height, NOOK_MAX_IMAGE_SIDE);
    *image = (nook_image){NULL, (int)width, (int)power_of_two(height), 3};
    return true;
}

static float texel_brightness(const cli_scene *scene, const uint8_t *texel) {
    const float open = nook_brightness_at(&scene->brightness, (float)texel[0] / 85);
    return scene->settings.lit ? open * scene_light(scene, (nook_vertex_light){texel[1], texel[2]})
                               : open;
}

static size_t nearest_inside(int at, int count) {
    return (size_t)(at < 0 ? 0 : at < count ? at : count - 1);
}

static void paint(const cli_scene *scene, const patch_set *set, joined_atlas *joined) {
    srgb_tables srgb;
    fill_srgb_tables(&srgb);
    for (const patch *next = set->patches; next < set->patches + set->count; next++) {
        const uint8_t *color = scene->vox->materials[next->id].color;
        for (int y = -BORDER; y < next->height + BORDER; y++) {
            const uint8_t *row = next->texels + nearest_inside(y, next->height) * next->pitch;
            uint8_t *pixel = joined->pixels +
                             3 * (size_t)((next->y + y) * joined->image.width + next->x - BORDER);
            for (int x = -BORDER; x < next->width + BORDER; x++) {
                const float brightness =
                    texel_brightness(scene, row + nearest_inside(x, next->width) * set->channels);
                for (int c = 0; c < 3; c++)
                    *pixel++ = encode_srgb(&srgb, srgb.linear[color[c]] * brightness);
            }
        }
    }
}

static bool join(const cli_scene *scene, nook_world_mesh *worlds, size_t world_count,
                 patch_set *set, joined_atlas *joined) {
    // Until the patches are packed, each quad's place holds the number of its patch.
    uint32_t *place = joined->places;
    for (const nook_world_mesh *world = worlds; world < worlds + world_count; world++)
        for (size_t i = 0; i < world->chunk_count; i++)
            for (size_t quad = 0; quad < world->chunks[i].mesh.quad_count; quad++)
                *place++ = find_or_add(set, patch_of(&world->chunks[i].mesh, quad));
    nook_image *image = &joined->image;
    if (!pack(scene, set, image)) return false;
    image->pixels = joined->pixels = calloc((size_t)image->width * (size_t)image->height, 3);
    if (!joined->pixels) return nook_cli_check(scene->path, NOOK_ERROR_MEMORY);
    paint(scene, set, joined);

    place = joined->places;
    for (const nook_world_mesh *world = worlds; world < worlds + world_count; world++)
        for (size_t i = 0; i < world->chunk_count; i++) {
            nook_mesh *mesh = &world->chunks[i].mesh;
            mesh->atlas = (nook_atlas){image->pixels, image->width, image->height, 3, place};
            for (size_t quad = 0; quad < mesh->quad_count; quad++, place++) {
                const patch *placed = &set->patches[*place];
                const int steps = (placed->width > 1) | (placed->height > 1) << 1;
                *place = (uint32_t)(placed->x | placed->y << PLACE_Y | steps << PLACE_STEPS);
            }
        }
    return true;
}

bool nook_join_atlases(const cli_scene *scene, nook_world_mesh *worlds, size_t world_count,
                       joined_atlas *joined) {
    nook_cli_stage("Packing the atlas");
    size_t quads = 1;
    for (size_t i = 0; i < world_count; i++) quads += worlds[i].quads;
    *joined = (joined_atlas){.places = calloc(quads, sizeof *joined->places)};
    const size_t slot_count = power_of_two(quads + quads / 2);
    patch_set set = {.patches = calloc(quads, sizeof *set.patches),
                     .slots = calloc(slot_count, sizeof *set.slots),
                     .slot_mask = slot_count - 1,
                     .channels = scene->settings.lit ? 4 : 1};
    const bool done = joined->places && set.patches && set.slots
                          ? join(scene, worlds, world_count, &set, joined)
                          : nook_cli_check(scene->path, NOOK_ERROR_MEMORY);
    free(set.patches);
    free(set.slots);
    return done;
}
