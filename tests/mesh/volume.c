#include "volume.h"

#include <string.h>

enum { NOOK_CASTS_AO = 4, NOOK_PLANE_WORDS = 2 * 34 * 34 };

static int stored_axis(const uint32_t *words, int axis) { return (int)(words[0] >> 2 * axis & 3); }

static int row_of(const uint32_t *words, const int cell[3]) {
    return 34 * (cell[stored_axis(words, 2)] + 1) + cell[stored_axis(words, 1)] + 1;
}

static int bit_at(const uint32_t *words, uint32_t plane, const int cell[3]) {
    const uint32_t *row = words + plane + 2 * row_of(words, cell);
    const int x = cell[stored_axis(words, 0)];
    return (int)((x < 16 ? row[0] >> (x + 1) : row[1] >> (x - 1)) & 1);
}

// The two cells are side by side.
static bool is_wall(const uint32_t *words, const int a[3], const int b[3]) {
    if (!words[1]) return bit_at(words, NOOK_CASTS_AO, a) || bit_at(words, NOOK_CASTS_AO, b);
    int along = 0;
    while (a[stored_axis(words, along)] == b[stored_axis(words, along)]) along++;
    const bool a_first = a[stored_axis(words, along)] < b[stored_axis(words, along)];
    return bit_at(words, words[1] + (uint32_t)along * NOOK_PLANE_WORDS, a_first ? a : b);
}

static void light_corner(const uint32_t *words, int ring[4][3], int shade[NOOK_CHANNELS]) {
    int seen = 1, sum[2] = {0, 0}, count = 0;
    for (int pass = 0; pass < 12 && words[0] >> 6 == NOOK_LIGHTING_SMOOTH; pass++) {
        const int pair = 1 << pass % 4 | 1 << (pass + 1) % 4;
        if (seen & pair && !is_wall(words, ring[pass % 4], ring[(pass + 1) % 4])) seen |= pair;
    }
    for (int i = 0; i < 4; i++) {
        if (!(seen >> i & 1)) continue;
        const uint8_t *bytes = (const uint8_t *)(words + words[2]);
        const int light = bytes[34 * row_of(words, ring[i]) + ring[i][stored_axis(words, 0)] + 1];
        sum[0] += light % 16;
        sum[1] += light / 16;
        count++;
    }
    for (int i = 0; i < 2; i++) shade[NOOK_SUN + i] = (34 * sum[i] / count + 1) / 2;
}

void nook_shade_from_volume(const nook_volume *volume, const int cell[3], int face,
                            const nook_quad *quad, int shade[4][NOOK_CHANNELS]) {
    const uint32_t *words = volume->words;
    uint32_t casters = NOOK_CASTS_AO;
    for (int axis = 0; axis < 3 && words[3]; axis++)
        if (stored_axis(words, axis) == face / 2)
            casters = words[3] + (uint32_t)(2 * axis + face % 2) * NOOK_PLANE_WORDS;
    memset(shade, 0, 4 * sizeof *shade);
    for (int corner = 0; corner < 4; corner++) {
        int ring[4][3], casts[4];
        for (int i = 0; i < 4; i++) {
            memcpy(ring[i], cell, sizeof ring[i]);
            ring[i][face / 2] += face & 1 ? -1 : 1;
            if (i == 1 || i == 2) ring[i][(face / 2 + 1) % 3] += corner & 1 ? 1 : -1;
            if (i >= 2) ring[i][(face / 2 + 2) % 3] += corner & 2 ? 1 : -1;
            casts[i] = !quad->open && bit_at(words, casters, ring[i]);
        }
        shade[corner][NOOK_OCCLUSION] =
            85 * (casts[1] && casts[3] ? 3 : casts[1] + casts[2] + casts[3]);
        if (words[2]) light_corner(words, ring, shade[corner]);
        if (shade[corner][NOOK_EMISSIVE] < 17 * quad->emission)
            shade[corner][NOOK_EMISSIVE] = 17 * quad->emission;
    }
}
