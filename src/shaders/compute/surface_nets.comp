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
// Every cell's first vertex comes before the extra ones of cells with several sheets.
const int CELLS = 0, QUADS = 1, EXTRAS = 2;
shared uint before[3][ROWS + 1];
shared uvec2 extras[ROWS - SIDE]; // How many each cell from x = 0 on has, as two planes of bits.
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

ivec3 cell_of(int row, int x) { return ivec3(x, first_point_of(row).yz); }

bool has_vertex(uvec2 cells, int x) { return ((x < 0 ? cells.x : cells.y >> x) & 1u) != 0u; }

// A bit for each inside corner.
uint case_of(ivec3 cell) {
    uint corners = 0u;
    for (int i = 0; i < 8; i++) {
        ivec3 point = cell + corner_of(i) + ivec3(1, 0, 0);
        corners |= (inside[row_of(point)][point.x >> 5] >> (point.x & 31) & 1u) << i;
    }
    return corners;
}

const uvec3 LOW_SIDE = uvec3(0x55, 0x33, 0x0f), CORNER_STEP = uvec3(1, 2, 4);
uint any_of(uvec3 bits) { return bits.x | bits.y | bits.z; }

// The corners that edges join to the lowest of them.
uint first_group(uint corners) {
    uint group = corners & -corners;
    for (int i = 0; i < 4; i++) {
        uvec3 same = uvec3(group);
        group |= corners & any_of((same & LOW_SIDE) << CORNER_STEP | same >> CORNER_STEP & LOW_SIDE);
    }
    return group;
}

// The sheets of a cell, as sheets.h and cases.c in src/surface define them.
struct cell_sheets {
    uint all;  // The corners that any sheet cuts off.
    uint used; // A byte of such corners for each sheet that crosses one of the chunk's edges.
    int count; // Of those.
};

cell_sheets sheets_of(ivec3 cell) {
    uint corners = case_of(cell), own = 0xffu;
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] < 0) own &= ~LOW_SIDE[axis];
        if (cell[axis] == job.size[axis] - 1) own &= LOW_SIDE[axis];
    }
    bool apart = bitCount(corners) == 2 && findLSB(corners) + findMSB(corners) == 7;
    cell_sheets sheets = cell_sheets(apart ? corners : ~corners & 0xffu, 0u, 0);
    for (uint left = sheets.all, group; left != 0u; left &= ~group) {
        group = first_group(left);
        if ((any_of((group ^ uvec3(group) >> CORNER_STEP) & LOW_SIDE) & own) == 0u) continue;
        sheets.used = sheets.used << 8 | group;
        sheets.count++;
    }
    return sheets;
}

// Fills a row of `extras`, and returns their number.
int find_extras(int row) {
    if (row >= ROWS - SIDE) return 0;
    uvec2 cells = crossed_cells(row), planes = uvec2(0);
    int total = 0;
    for (int x = -1; x < 32; x++) {
        int count = has_vertex(cells, x) ? sheets_of(cell_of(row, x)).count - 1 : 0;
        if (x >= 0) planes |= uvec2(count & 1, count >> 1) << x;
        total += count;
    }
    extras[row] = planes;
    return total;
}

uint extras_from(int row, int x) {
    ivec2 counts = bitCount(extras[row] >> x);
    return uint(counts.x + 2 * counts.y);
}

uvec3 counts_of(int row) { return uvec3(before[0][row], before[1][row], before[2][row]); }

void set_counts(int row, uvec3 counts) {
    for (int kind = 0; kind < 3; kind++) before[kind][row] = counts[kind];
}

// A prefix sum of the rows' counts: first within each slice, then across the slices.
shared uvec3 slice_totals[SIDE];

void add_up_rows() {
    uvec3 sum = uvec3(0);
    for (int row = thread() * SIDE; thread() < SIDE && row < (thread() + 1) * SIDE; row++) {
        uvec3 own = counts_of(row);
        set_counts(row, sum);
        sum += own;
    }
    if (thread() < SIDE) slice_totals[thread()] = sum;
}

void add_up_slices() {
    for (int row = thread(); row <= ROWS; row += THREADS) {
        uvec3 sum = row < ROWS ? counts_of(row) : uvec3(0);
        for (int slice = 0; slice < row / SIDE; slice++) sum += slice_totals[slice];
        set_counts(row, sum);
    }
}

void take_room(uint chunk) {
    uvec3 totals = is_finite ? counts_of(ROWS) : uvec3(0);
    uvec2 counts = uvec2(totals[CELLS] + totals[EXTRAS], totals[QUADS]);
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

// The row that has the cell or quad with this number.
int find_row(uint number, int kind) {
    int row = 0;
    for (int stride = 1024; stride > 0; stride >>= 1) {
        int next = min(row + stride, ROWS);
        if (before[kind][next] <= number) row = next;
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
    return clamp(sum / count, 1.0 / float(UNIT), 1.0 - 1.0 / float(UNIT));
}

// Read as signed integers, negative floats rise with their magnitude. So the least is the inside
// corner that is nearest the surface.
int nearest_inside(float corners[8]) {
    int best = 0x7fffffff;
    for (int i = 0; i < 8; i++)
        if (corners[i] < 0.0) best = min(best, floatBitsToInt(corners[i]) & ~7 | i);
    return best & 7;
}

// The `hidden` corners are those of the cell's other sheets.
void write_vertex(uint number, ivec3 cell, uint hidden) {
    float corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = sample_at(cell + corner_of(i));
        if ((hidden >> i & 1u) != 0u) corners[i] = corners[i] < 0.0 ? 2e36 : -2e36;
    }
    uvec3 position = uvec3((cell + 1) * UNIT) + uvec3(mean_crossing(corners) * float(UNIT) + 0.5);
    ivec3 source = origin + cell + corner_of(nearest_inside(corners));
    uint material = job.has_materials != 0u ? texelFetch(materials, source, 0).x : 0u;
    vertex_words[3u * (first_vertex + number)] = position.x | position.y << 16;
    vertex_words[3u * (first_vertex + number) + 1u] = position.z | material << 16;
}

// `sheet` counts the used ones.
uint vertex_in(ivec3 cell, int sheet) {
    int row = row_of(cell);
    if (sheet > 0) // Counted back from the row's end, which needs no count for x = -1.
        return before[CELLS][ROWS] + uint(sheet - 1) +
               (cell.x < 0 ? before[EXTRAS][row] : before[EXTRAS][row + 1] - extras_from(row, cell.x));
    uvec2 cells = crossed_cells(row);
    if (cell.x < 0) return before[CELLS][row];
    return before[CELLS][row] + cells.x + uint(bitCount(bitfieldExtract(cells.y, 0, cell.x)));
}

void write_cell(uint number) {
    int row = find_row(number, CELLS);
    uvec2 cells = crossed_cells(row);
    int skipped = int(number - before[CELLS][row] - cells.x);
    ivec3 cell = cell_of(row, skipped < 0 ? -1 : find_bit(cells.y, skipped));
    cell_sheets sheets = sheets_of(cell);
    for (int i = 0; i < sheets.count; i++)
        write_vertex(vertex_in(cell, i), cell, sheets.all & ~(sheets.used >> 8 * i));
}

uint vertex_for_edge(ivec3 cell, ivec3 start, int axis) {
    ivec3 offset = start - cell;
    int corner = offset.x | offset.y << 1 | offset.z << 2;
    uint ends = 1u << corner | 1u << (corner | 1 << axis);
    return vertex_in(cell, findLSB(sheets_of(cell).used & ends * 0x01010101u) / 8);
}

void write_quad(uint number) {
    int row = find_row(number, QUADS), skipped = int(number - before[QUADS][row]), axis = 0;
    uvec3 edges = crossed_edges(row);
    for (; axis < 2 && skipped >= bitCount(edges[axis]); axis++) skipped -= bitCount(edges[axis]);
    ivec3 start = cell_of(row, find_bit(edges[axis], skipped));
    ivec3 u = corner_of(1 << (axis + 1) % 3), v = corner_of(1 << (axis + 2) % 3);

    ivec3 cells[4] = ivec3[](start - u - v, start - v, start, start - u), at[4];
    uvec4 quad;
    for (int i = 0; i < 4; i++) {
        quad[i] = vertex_for_edge(cells[i], start, axis);
        at[i] = position_of(first_vertex + quad[i]) >> UNIT_BITS - 5; // As the CPU takes it.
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
        set_counts(row, uvec3(cells.x + cells.y, edges.x + edges.y + edges.z, find_extras(row)));
    }
    sync_threads();
    add_up_rows();
    sync_threads();
    add_up_slices();
    sync_threads();
    if (thread() == 0) take_room(chunk);
    sync_threads();
    for (int i = thread(); fits && i < int(before[CELLS][ROWS]); i += THREADS) write_cell(uint(i));
    sync_threads();
    for (int i = thread(); fits && i < int(before[QUADS][ROWS]); i += THREADS) write_quad(uint(i));
}
