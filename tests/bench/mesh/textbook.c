#include "textbook.h"

static inline uint32_t textbook_occlusion(int side1, int side2, int corner) {
    return side1 && side2 ? 3u : (uint32_t)(side1 + side2 + corner);
}

// Four 2-bit values for the corners (-u,-v) (+u,-v) (+u,+v) (-u,+v), low to high.
static inline uint32_t textbook_face_ao(const uint16_t *front, int du, int dv) {
    int left = front[-du] != 0, right = front[du] != 0, down = front[-dv] != 0, up = front[dv] != 0;
    return textbook_occlusion(left, down, front[-du - dv] != 0) |
           textbook_occlusion(right, down, front[du - dv] != 0) << 2 |
           textbook_occlusion(right, up, front[du + dv] != 0) << 4 |
           textbook_occlusion(left, up, front[dv - du] != 0) << 6;
}

// Writes one quad. `key` is texture << 8 | AO; the axes (u, v, axis) are right-handed.
static inline void textbook_emit(uint32_t *out, int face, int layer, int u, int v, int w, int h,
                                 uint32_t key) {
    int axis = face / 2, negative = face & 1;
    uint32_t vertex[4], ao[4];
    for (int i = 0; i < 4; i++) {
        int corner = negative ? (4 - i) & 3 : i;
        uint32_t p[3];
        p[axis] = (uint32_t)(layer + !negative);
        p[(axis + 1) % 3] = (uint32_t)(corner == 1 || corner == 2 ? u + w : u);
        p[(axis + 2) % 3] = (uint32_t)(corner >= 2 ? v + h : v);
        ao[i] = key >> 2 * corner & 3;
        vertex[i] =
            p[0] | p[1] << 6 | p[2] << 12 | (uint32_t)face << 18 | ao[i] << 21 | key >> 8 << 23;
    }
    uint32_t sum02 = ao[0] + ao[2], sum13 = ao[1] + ao[3];
    uint32_t max02 = ao[0] > ao[2] ? ao[0] : ao[2], max13 = ao[1] > ao[3] ? ao[1] : ao[3];
    int flip = sum13 > sum02 || (sum13 == sum02 && max13 > max02);
    for (int i = 0; i < 4; i++) out[i] = vertex[(i + flip) & 3];
}

size_t nook_textbook_mesh(const uint16_t *ids, uint32_t *out) {
    static const int stride[3] = {1, 34, 34 * 34};
    const uint16_t *origin = ids + 1 + 34 + 34 * 34;
    size_t quads = 0;
    for (int face = 0; face < 6; face++) {
        int axis = face / 2, du = stride[(axis + 1) % 3], dv = stride[(axis + 2) % 3];
        int ahead = face & 1 ? -stride[axis] : stride[axis];
        for (int layer = 0; layer < 32; layer++) {
            uint32_t keys[32][32]; // 0: no face
            for (int v = 0; v < 32; v++)
                for (int u = 0; u < 32; u++) {
                    const uint16_t *cell = origin + layer * stride[axis] + u * du + v * dv;
                    keys[v][u] = 0;
                    if (!*cell || cell[ahead]) continue;
                    keys[v][u] = (uint32_t)*cell << 8;
                    keys[v][u] |= textbook_face_ao(cell + ahead, du, dv);
                }
            for (int v = 0; v < 32; v++)
                for (int u = 0; u < 32; u++) {
                    uint32_t key = keys[v][u];
                    if (!key) continue;
                    // Stretching keeps the shading only along an axis where AO is constant.
                    uint32_t a0 = key & 3, a1 = key >> 2 & 3, a2 = key >> 4 & 3, a3 = key >> 6 & 3;
                    int w = 1, h = 1;
                    if (a0 == a1 && a3 == a2)
                        while (u + w < 32 && keys[v][u + w] == key) w++;
                    if (a0 == a3 && a1 == a2)
                        for (; v + h < 32; h++) {
                            int n = 0;
                            while (n < w && keys[v + h][u + n] == key) n++;
                            if (n < w) break;
                        }
                    for (int j = 0; j < h; j++)
                        for (int i = 0; i < w; i++) keys[v + j][u + i] = 0;
                    textbook_emit(out + 4 * quads++, face, layer, u, v, w, h, key);
                }
        }
    }
    return quads;
}
