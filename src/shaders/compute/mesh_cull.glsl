// Which faces show.
#ifndef NOOK_MESH_CULL_GLSL
#define NOOK_MESH_CULL_GLSL

#include "mesh_cells.glsl"
#include "mesh_masks.glsl"

// The exact test, from the ids. The caller has ruled out an opaque cube in front.
bool shows_face(ivec3 cell, int face) {
    uint own = traits_of(id_at(cell)), front = traits_of(id_at(cell + normal_of(face)));
    return layer_of(own) != NO_CUBE && (hiding_sides_of(front) >> (face ^ 1) & 1u) == 0u &&
           (group_of(own) == 0u || group_of(own) != group_of(front));
}

// The visible faces of a row of cells along x. The kinds settle most, and ids the rest.
uint visible_faces(ivec3 first, int face) {
    if (any(greaterThanEqual(first.yz, chunk_size.yz))) return 0u;
    uvec2 own = kinds_from(first), front = kinds_from(first + normal_of(face));
    uint visible = (own.x | own.y) & ~(front.x & ~front.y) & low_bits(chunk_size.x);
    // Fast path: if the chunk has only one hide group, any two grouped cubes hide each other.
    if (lowest_group == highest_group) visible &= ~(own.y & ~own.x & front.y & ~front.x);
    for (uint unsure = visible & (own.x & own.y | front.y); unsure != 0u; unsure &= unsure - 1u) {
        int x = findLSB(unsure);
        if (!shows_face(first + ivec3(x, 0, 0), face)) visible ^= 1u << x;
    }
    return visible;
}

// Sets `face_mask` to the visible faces.
void cull(int face) {
    for (int i = 0; i < ROWS_EACH; i++) face_mask[own_row(i)] = 0u;
    sync_threads();
    for (int i = 0; i < ROWS_EACH; i++) {
        int row = own_row(i);
        // For X faces, threads side by side take cells along y, whose words are in different banks.
        ivec3 first = cell_of(face < 2 ? 4 : face, row, 0);
        uint visible = visible_faces(first, face);
        if (face >= 2) face_mask[row] = visible;
        // The rows of X faces run along z. Few bits are set, so the transpose goes bit by bit.
        for (; face < 2 && visible != 0u; visible &= visible - 1u)
            atomicOr(face_mask[32 * findLSB(visible) + first.y], 1u << first.z);
    }
    sync_threads();
}

#endif
