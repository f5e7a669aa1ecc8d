// Finding room for a chunk's quads, and writing them and its draw commands.
#ifndef NOOK_MESH_EMIT_GLSL
#define NOOK_MESH_EMIT_GLSL

#include "../quad.glsl"
#include "mesh_merge.glsl"

const uint NO_ROOM = ~0u;

struct chunk_result {
    uint first, room; // Its run of the quad buffers, which may be longer than it needs now.
    uint quad_counts[3 * 6];
};

struct draw_command {
    uint vertex_count, instance_count, first_vertex, first_instance;
};

layout(std430, binding = 3) restrict buffer result_buffer { chunk_result results[]; };
layout(std430, binding = 4) restrict writeonly buffer command_buffer { draw_command commands[]; };
layout(std430, binding = 5) restrict writeonly buffer record_buffer { uvec2 records[]; };
#if NOOK_LIGHTING != NOOK_LIGHTING_NONE
layout(std430, binding = 6) restrict writeonly buffer light_buffer { uvec2 lights[]; };
#endif
#if NOOK_SOFT_AO
layout(std430, binding = 7) restrict writeonly buffer soft_ao_buffer { uint soft_aos[]; };
#endif

// Returns the first of `count` quads, or NO_ROOM. A chunk that has not grown stays where it is.
uint find_room(uint slot, uint count) {
    if (control.repacking != 0u) results[slot].room = 0u;
    if (count <= results[slot].room) return results[slot].room != 0u ? results[slot].first : 0u;
    uint first = atomicAdd(control.quads_taken, count);
    bool fits = first + count <= control.quad_capacity;
    // However many chunks find no room, the total must not wrap round.
    if (!fits) atomicMin(control.quads_taken, control.quad_capacity + 1u);
    results[slot].room = fits ? count : 0u;
    return fits ? first : NO_ROOM;
}

// For one thread. Returns what find_room() does.
uint place_chunk(uint slot) {
    uvec3 counts = uvec3(0);
    for (int face = 0; face < 6; face++)
        counts += uvec3(quad_counts[face], quad_counts[6 + face], quad_counts[12 + face]);
    uint first = find_room(slot, counts.x + counts.y + counts.z);
    results[slot].first = first;
    uvec3 firsts = first + uvec3(0, counts.x, counts.x + counts.y);
    for (uint layer = 0u; layer < 3u; layer++) {
        uint draws = uint(first != NO_ROOM && counts[layer] != 0u);
        commands[layer * control.chunk_capacity + slot] =
            draw_command(6u * draws * counts[layer], draws, 6u * draws * firsts[layer], slot);
    }
    return first;
}

// `last_u` is the last face of the quad's first run. `merge_v` now holds the runs that continue.
void emit_quad(int face, int row, int last_u, uint number) {
    int u = findMSB(~merge_u[row] & low_bits(last_u + 1)), height = 1;
    while ((row & 31) + height < 32 && (merge_v[row + height] >> last_u & 1u) != 0u) height++;
    uvec2 size = uvec2(last_u + 1 - u, height);

    ivec3 cell = cell_of(face, row, u);
    uint id = id_at(cell);
    face_shade shade = shade_face(cell, face, id);
    if (face < 4) // The face mask's u is the quad's height.
        size = size.yx, shade.ao = shade.ao.xzyw, shade.light = shade.light.xzyw;

    uvec4 occlusion = HALO > 1 ? (shade.ao + 42u) / 85u : shade.ao;
    records[number] = nook_pack_record(
        nook_quad(uvec3(cell + max(normal_of(face), 0)), face, size, occlusion,
                  nook_is_flipped(shade.ao, shade.light), false, texture_of(id, face), 0u,
                  false));
#if NOOK_LIGHTING != NOOK_LIGHTING_NONE
    lights[number] = shade.light.xz | shade.light.yw << 16;
#endif
#if NOOK_SOFT_AO
    soft_aos[number] = shade.ao.x | shade.ao.y << 8 | shade.ao.z << 16 | shade.ao.w << 24;
#endif
}

// Writes the quads of one layer and face, from number `first` on.
void emit(int layer, int face, uint first) {
    for (int i = 0; i < ROWS_EACH; i++) {
        int row = own_row(i), kept = ROWS_EACH * face + i;
        face_mask[row] = merged[kept].quads[layer];
        merge_u[row] = merged[kept].merge_u;
        merge_v[row] = merged[kept].continues;
    }
    uint count = rank_faces();
    for (uint rank = uint(thread()); rank < count; rank += uint(THREADS)) {
        int row, last_u;
        find_face(rank, row, last_u);
        emit_quad(face, row, last_u, first + rank);
    }
    sync_threads();
}

#endif
