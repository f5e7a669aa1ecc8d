// From visible faces to quads. Faces join along u into runs, and a run continues the quad of the
// row before it if that row has the very same run, as in the CPU's mesher.
#ifndef NOOK_MESH_MERGE_GLSL
#define NOOK_MESH_MERGE_GLSL

#include "mesh_shade.glsl"

// What a thread keeps of one of its rows, until the chunk has a place for its quads.
struct merged_row {
    // Each run is marked by its last face.
    uint quads[3];  // By layer, the runs that begin a quad.
    uint continues; // The runs that continue the quad of the row before.
    uint merge_u;
};
merged_row merged[6 * ROWS_EACH];
shared uint quad_counts[3 * 6]; // By layer, then by face.

// Each corner's AO and light as one number.
uvec4 corner_values(face_shade shade) { return shade.light << 8 | shade.ao; }

// Stops a face from merging with the one before it along u (`axis` 0) or v (1).
void split(int row, int u, int axis) {
    if (axis == 0)
        atomicAnd(merge_u[row], ~(1u << u));
    else
        atomicAnd(merge_v[row], ~(1u << u));
}

// Stops a face from merging with either neighbour along an axis.
void isolate(int row, int u, int axis) {
    split(row, u, axis);
    if (axis == 0 && u < 31) split(row, u + 1, 0);
    if (axis == 1 && (row & 31) < 31) split(row + 1, u, 1);
}

bool follows_a_face(int row, int u, int axis) {
    if (axis == 0) return (face_mask[row] << 1 >> u & 1u) != 0u;
    return (row & 31) > 0 && (face_mask[max(row - 1, 0)] >> u & 1u) != 0u;
}

// Two faces merge if they have the same layer and texture, and the shade of each is constant along
// the axis. They share two corners, so their shades are then equal unless there is a seam between
// them. Returns true if there may be one, and the shades must be compared.
bool split_unlike_along(int axis, int face, int row, int u, uint id, face_shade shade) {
    uvec4 values = corner_values(shade);
    bool even = axis == 0 ? values.xz == values.yw : values.xy == values.zw;
    if (!even || (control.merged_layers >> layer_of(traits_of(id)) & 1u) == 0u) {
        isolate(row, u, axis);
        return false;
    }
    if (!follows_a_face(row, u, axis)) return false;
    uint before = id_at(cell_of(face, row - axis, u - 1 + axis));
    uint differences = traits_of(before) ^ traits_of(id);
    if (layer_of(differences) == 0u && texture_of(before, face) == texture_of(id, face))
        return shade.seam[axis] || (differences & IGNORES_AO) != 0u ||
               emission_of(before) != emission_of(id);
    split(row, u, axis);
    return false;
}

// Shades the face (bit 2 of `due`) and, if a seam calls for it, those before it along u and v (bits
// 0 and 1). It is a loop because compilers inline every call, and shade_face() is large.
void split_unlike(int face, int row, int u) {
    uvec4 own = uvec4(0);
    for (uint due = 4u; due != 0u;) {
        int which = findMSB(due);
        due ^= 1u << which;
        ivec3 cell = cell_of(face, row - int(which == 1), u - int(which == 0));
        uint id = id_at(cell);
        face_shade shade = shade_face(cell, face, id);
        if (which == 2) {
            own = corner_values(shade);
            for (int axis = 0; axis < 2; axis++)
                due |= uint(split_unlike_along(axis, face, row, u, id, shade)) << axis;
        } else if (corner_values(shade) != own) {
            split(row, u, which);
        }
    }
}

merged_row merge_row(int face, int row) {
    uint visible = face_mask[row], joins = merge_u[row];
    uint starts = visible & ~joins, ends = visible & ~(joins >> 1);
    uint unlike = joins ^ merge_u[max(row - 1, 0)];
    uint good = merge_v[row] & ~(unlike | unlike >> 1);
    // A face is good if it merges along v, and the row before has the same run boundaries there.
    // Adding 1 at a run's start carries through to its end only if all its faces are good.
    uint continues = (good & ~ends) + (starts & good) & ends & good;

    uvec3 quads = uvec3(ends ^ continues, 0, 0);
    if (kinds_present >= 1u << GROUPED_CUBE)
        for (uint rest = quads.x; rest != 0u; rest &= rest - 1u) {
            uint layer = layer_of(traits_of(id_at(cell_of(face, row, findLSB(rest)))));
            quads ^= (rest & -rest) * uvec3(layer != 0u, layer == 1u, layer == 2u);
        }
    return merged_row(uint[3](quads.x, quads.y, quads.z), continues, joins);
}

// Merges the faces in `face_mask`, and counts the quads.
void merge(int face) {
    for (int i = 0; i < ROWS_EACH; i++) {
        int row = own_row(i);
        merge_u[row] = face_mask[row] & face_mask[row] << 1;
        merge_v[row] = (row & 31) > 0 ? face_mask[row] & face_mask[max(row - 1, 0)] : 0u;
    }
    uint face_count = rank_faces();
    if (face_count == 0u) return;
    for (uint rank = uint(thread()); rank < face_count; rank += uint(THREADS)) {
        int row, u;
        find_face(rank, row, u);
        split_unlike(face, row, u);
    }
    sync_threads();

    ivec3 counts = ivec3(0);
    for (int i = 0; i < ROWS_EACH; i++) {
        merged_row kept = merge_row(face, own_row(i));
        merged[ROWS_EACH * face + i] = kept;
        counts += bitCount(uvec3(kept.quads[0], kept.quads[1], kept.quads[2]));
    }
    for (int layer = 0; layer < 3; layer++)
        if (counts[layer] != 0) atomicAdd(quad_counts[6 * layer + face], uint(counts[layer]));
}

#endif
