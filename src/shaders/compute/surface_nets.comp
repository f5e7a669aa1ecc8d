#version 430
#extension GL_GOOGLE_include_directive : require
// The first pass of Surface Nets: positions, materials and indices, for one chunk in each work
// group. Rows of bits in shared memory number the vertices and quads as src/surface does.
#include "surface_job.glsl"

layout(local_size_x = 256) in;
const int THREADS = int(gl_WorkGroupSize.x);

// Row y + 1 + SIDE * (z + 1) has a bit for each x from -1 on, in two words.
const int SIDE = 34, ROWS = SIDE * SIDE;
shared uvec2 inside[ROWS];
shared uint vertices_before[ROWS + 1], quads_before[ROWS + 1];
shared uint first_vertex, first_quad;
shared bool is_finite, fits;

int thread() { return int(gl_LocalInvocationIndex); }

// Waits for the other threads, and for what they wrote.
void sync_threads() {
    groupMemoryBarrier();
    barrier();
}

ivec3 first_point_of(int row) { return ivec3(0, row % SIDE, row / SIDE) - 1; }
int row_of(ivec3 point) { return point.y + 1 + SIDE * (point.z + 1); }

uvec2 read_row(int row) {
    ivec3 first = first_point_of(row);
    uvec2 bits = uvec2(0);
    if (any(greaterThan(first, job.size))) return bits;
    for (int i = 0; i < job.size.x + 2; i++) {
        uint bit = uint(sample_at(first + ivec3(i, 0, 0)) < 0.0) << (i & 31);
        bits |= i < 32 ? uvec2(bit, 0) : uvec2(0, bit);
    }
    return bits;
}

// 32 of a row's bits, from x = 0 or 1 on.
uint inside_from(int row, int x) { return inside[row].x >> 1 + x | inside[row].y << 31 - x; }

// The chunk's crossed edges that start in a row, by axis, with bit 0 for x = 0.
uvec3 crossed_edges(int row) {
    ivec2 at = first_point_of(row).yz;
    if (any(lessThan(at, ivec2(0))) || any(greaterThanEqual(at, job.size.yz))) return uvec3(0);
    uvec3 ends = uvec3(inside_from(row, 1), inside_from(row + 1, 0), inside_from(row + SIDE, 0));
    return (inside_from(row, 0) ^ ends) & 0xffffffffu >> 32 - job.size.x;
}

// The cells of a row that touch those edges: the one at x = -1, and the others.
uvec2 crossed_cells(int row) {
    uvec3 own = crossed_edges(row), above = crossed_edges(row + 1);
    uvec3 behind = crossed_edges(row + SIDE), both = crossed_edges(row + SIDE + 1);
    uint across = own.y | behind.y | own.z | above.z;
    return uvec2(across & 1u, own.x | above.x | behind.x | both.x | across | across >> 1);
}

// A prefix sum of the rows' counts: first within each slice, then across the slices.
shared uvec2 slice_totals[SIDE];

void add_up_rows() {
    uvec2 sum = uvec2(0);
    for (int row = thread() * SIDE; thread() < SIDE && row < (thread() + 1) * SIDE; row++) {
        uvec2 own = uvec2(vertices_before[row], quads_before[row]);
        vertices_before[row] = sum.x, quads_before[row] = sum.y;
        sum += own;
    }
    if (thread() < SIDE) slice_totals[thread()] = sum;
}

void add_up_slices() {
    for (int row = thread(); row <= ROWS; row += THREADS) {
        uvec2 sum = row < ROWS ? uvec2(vertices_before[row], quads_before[row]) : uvec2(0);
        for (int slice = 0; slice < row / SIDE; slice++) sum += slice_totals[slice];
        vertices_before[row] = sum.x, quads_before[row] = sum.y;
    }
}

void take_room(uint chunk) {
    uvec2 counts = is_finite ? uvec2(vertices_before[ROWS], quads_before[ROWS]) : uvec2(0);
    first_vertex = atomicAdd(job.vertices_taken, counts.x);
    first_quad = atomicAdd(job.quads_taken, counts.y);
    bool has_command = chunk < uint(commands.length());
    bool has_room = has_command && first_vertex + counts.x <= uint(vertex_words.length()) / 3u &&
                    first_quad + counts.y <= uint(indices.length()) / 6u;
    uint faults = (is_finite ? 0u : NOT_FINITE) | (has_room ? 0u : OUT_OF_ROOM);
    if (faults != 0u) atomicOr(job.faults, faults);
    fits = faults == 0u;
    job.chunks[chunk].vertex_count = fits ? counts.x : 0u;
    if (!has_command) return;
    commands[chunk] = fits ? draw_command(6u * counts.y, 1u, 6u * first_quad, first_vertex, chunk)
                           : draw_command(0u, 1u, 0u, 0u, chunk);
}

// The row that has the vertex or quad with this number.
int find_row(uint number, bool of_quads) {
    int row = 0;
    for (int stride = 1024; stride > 0; stride >>= 1) {
        int next = min(row + stride, ROWS);
        if ((of_quads ? quads_before[next] : vertices_before[next]) <= number) row = next;
    }
    return row;
}

// The position of the set bit that has `skipped` below it.
int find_bit(uint bits, int skipped) {
    int position = 0;
    for (int stride = 16; stride > 0; stride >>= 1)
        if (bitCount(bitfieldExtract(bits, 0, position + stride)) <= skipped) position += stride;
    return position;
}

vec3 mean_crossing(float corners[8]) {
    vec3 sum = vec3(0);
    float count = 0.0;
    for (int edge = 0; edge < 12; edge++) {
        int axis = edge / 4, corner = (edge & 1) << (axis + 1) % 3 | (edge >> 1 & 1) << (axis + 2) % 3;
        float from = corners[corner], to = corners[corner | 1 << axis];
        if (from < 0.0 == to < 0.0) continue;
        sum += vec3(corner_of(corner)) + vec3(corner_of(1 << axis)) * (from / (from - to));
        count++;
    }
    return clamp(sum / count, 0.0, 1.0);
}

// Read as signed integers, negative floats rise with their magnitude. So the least is the inside
// corner that is nearest the surface.
int nearest_inside(float corners[8]) {
    int best = 0x7fffffff;
    for (int i = 0; i < 8; i++)
        if (corners[i] < 0.0) best = min(best, floatBitsToInt(corners[i]) & ~7 | i);
    return best & 7;
}

void write_vertex(uint number) {
    int row = find_row(number, false);
    uvec2 cells = crossed_cells(row);
    int skipped = int(number - vertices_before[row] - cells.x);
    ivec3 cell = ivec3(skipped < 0 ? -1 : find_bit(cells.y, skipped), first_point_of(row).yz);
    float corners[8];
    for (int i = 0; i < 8; i++) corners[i] = sample_at(cell + corner_of(i));

    uvec3 position = uvec3((cell + 1) * UNIT) + uvec3(mean_crossing(corners) * float(UNIT) + 0.5);
    ivec3 source = origin + cell + corner_of(nearest_inside(corners));
    uint material = job.has_materials != 0u ? texelFetch(materials, source, 0).x : 0u;
    vertex_words[3u * (first_vertex + number)] = position.x | position.y << 16;
    vertex_words[3u * (first_vertex + number) + 1u] = position.z | material << 16;
}

uint vertex_in(ivec3 cell) {
    int row = row_of(cell);
    uvec2 cells = crossed_cells(row);
    if (cell.x < 0) return vertices_before[row];
    return vertices_before[row] + cells.x + uint(bitCount(bitfieldExtract(cells.y, 0, cell.x)));
}

// To 1/32 of a cell, as the CPU takes it.
ivec3 coarse_position(ivec3 cell, uint vertex) {
    return min(position_of(first_vertex + vertex) >> UNIT_BITS - 5, cell * 32 + 31);
}

void write_quad(uint number) {
    int row = find_row(number, true), skipped = int(number - quads_before[row]), axis = 0;
    uvec3 edges = crossed_edges(row);
    for (; axis < 2 && skipped >= bitCount(edges[axis]); axis++) skipped -= bitCount(edges[axis]);
    ivec3 start = ivec3(find_bit(edges[axis], skipped), first_point_of(row).yz);
    ivec3 u = corner_of(1 << (axis + 1) % 3), v = corner_of(1 << (axis + 2) % 3);

    ivec3 cells[4] = ivec3[](start - u - v, start - v, start, start - u), at[4];
    uvec4 quad;
    for (int i = 0; i < 4; i++) {
        quad[i] = vertex_in(cells[i]);
        at[i] = coarse_position(cells[i], quad[i]);
    }
    vec3 even = vec3(at[2] - at[0]), odd = vec3(at[3] - at[1]);
    if (dot(even, even) > dot(odd, odd)) quad = quad.yzwx;
    if ((inside_from(row, 0) >> start.x & 1u) == 0u) quad = quad.xwzy;
    for (uint i = 0u; i < 6u; i++)
        indices[6u * (first_quad + number) + i] = quad[0x320210u >> 4u * i & 3u];
}

void main() {
    uint chunk = gl_WorkGroupID.x;
    origin = job.chunks[chunk].origin;
    if (thread() == 0) is_finite = true;
    sync_threads();
    for (int row = thread(); row < ROWS; row += THREADS) inside[row] = read_row(row);
    if (met_not_finite) is_finite = false;
    sync_threads();
    for (int row = thread(); row < ROWS; row += THREADS) {
        ivec2 cells = bitCount(crossed_cells(row));
        ivec3 edges = bitCount(crossed_edges(row));
        vertices_before[row] = uint(cells.x + cells.y);
        quads_before[row] = uint(edges.x + edges.y + edges.z);
    }
    sync_threads();
    add_up_rows();
    sync_threads();
    add_up_slices();
    sync_threads();
    if (thread() == 0) take_room(chunk);
    sync_threads();
    for (int i = thread(); fits && i < int(vertices_before[ROWS]); i += THREADS) write_vertex(uint(i));
    sync_threads();
    for (int i = thread(); fits && i < int(quads_before[ROWS]); i += THREADS) write_quad(uint(i));
}
