// Which faces show.
#ifndef NOOK_MESH_CULL_GLSL
#define NOOK_MESH_CULL_GLSL

#include "mesh_cells.glsl"
#include "mesh_sheet.glsl"

// For a cell with no opaque cube in front of it.
bool shows_face(ivec3 cell, int face) {
    uint own = traits_of(id_at(cell)), front = traits_of(id_at(cell + normal_of(face)));
    return layer_of(own) != NO_CUBE && (hiding_sides_of(front) >> (face ^ 1) & 1u) == 0u &&
           (group_of(own) == 0u || group_of(own) != group_of(front));
}

// Of a row of cells along x.
uint visible_faces(ivec3 first, int face) {
    if (any(greaterThanEqual(first.yz, chunk_size.yz))) return 0u;
    uvec2 own = kinds_from(first), front = kinds_from(first + normal_of(face));
    uint visible = (own.x | own.y) & ~(front.x & ~front.y) & low_bits(chunk_size.x);
    // With one group in the chunk, the inside of a lake needs no ids.
    if (lowest_group == highest_group) visible &= ~(own.y & ~own.x & front.y & ~front.x);
    for (uint unsure = visible & (own.x & own.y | front.y); unsure != 0u; unsure &= unsure - 1u) {
        int x = findLSB(unsure);
        if (!shows_face(first + ivec3(x, 0, 0), face)) visible ^= 1u << x;
    }
    return visible;
}

// Sets `marks` to the visible faces.
void cull(int face) {
    for (int i = 0; i < ROWS_EACH; i++) marks[own_row(i)] = 0u;
    meet();
    for (int i = 0; i < ROWS_EACH; i++) {
        int row = own_row(i);
        // For X faces, threads side by side take cells along y, whose words are in different banks.
        ivec3 first = cell_of(face < 2 ? 4 : face, row, 0);
        uint visible = visible_faces(first, face);
        if (face >= 2) marks[row] = visible;
        // The rows of an X sheet run along z. Few bits are set, so they are turned one by one.
        for (; face < 2 && visible != 0u; visible &= visible - 1u)
            atomicOr(marks[32 * findLSB(visible) + first.y], 1u << first.z);
    }
    meet();
}

#endif
