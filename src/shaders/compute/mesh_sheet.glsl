// A sheet: the faces of one direction, as 32 slices of 32 rows along v, with a bit a face along u.
//
// Bit logic is done by a thread for a row. Work on single faces is dealt out evenly, by rank, so
// that it costs the same wherever in the chunk they lie.
#ifndef NOOK_MESH_SHEET_GLSL
#define NOOK_MESH_SHEET_GLSL

const int SHEET_ROWS = 32 * 32, ROWS_EACH = SHEET_ROWS / THREADS;

shared uint marks[SHEET_ROWS];   // The faces to work on.
shared uint joins_u[SHEET_ROWS]; // Those that join the face before them.
shared uint joins_v[SHEET_ROWS];

int own_row(int i) { return thread() + THREADS * i; }

// From (u, v, slice) to (x, y, z). As on the CPU, u is x wherever it can be.
ivec3 to_chunk(int face, ivec3 at) { return face < 2 ? at.zyx : face < 4 ? at.xzy : at; }

ivec3 cell_of(int face, int row, int u) { return to_chunk(face, ivec3(u, row & 31, row >> 5)); }

ivec3 normal_of(int face) { return to_chunk(face, ivec3(0, 0, (face & 1) == 0 ? 1 : -1)); }

// The marks that come before each team of 16 threads, and before each thread in its team.
const int TEAM = 16;
shared uint before_team[TEAM + 1], before_thread[THREADS];

// Call once each thread has set its own rows of `marks`. Returns how many there are in all.
uint rank_marks() {
    uint own = 0u;
    for (int i = 0; i < ROWS_EACH; i++) own += uint(bitCount(marks[own_row(i)]));
    before_thread[thread()] = own;
    meet();
    if (thread() < TEAM) {
        uint sum = 0u;
        for (int i = 0; i < TEAM; i++) {
            uint count = before_thread[TEAM * thread() + i];
            before_thread[TEAM * thread() + i] = sum;
            sum += count;
        }
        before_team[thread() + 1] = sum;
    }
    meet();
    if (thread() == 0) {
        before_team[0] = 0u;
        for (int i = 1; i < TEAM; i++) before_team[i + 1] += before_team[i];
    }
    meet();
    return before_team[TEAM];
}

// Finds the mark with a given rank by halving: its team, its thread, its row, then its bit.
void find_mark(uint rank, out int row, out int u) {
    int team = 0;
    for (int i = 3; i >= 0; i--)
        if (before_team[team + (1 << i)] <= rank) team += 1 << i;
    rank -= before_team[team];
    row = TEAM * team;
    for (int i = 3; i >= 0; i--)
        if (before_thread[row + (1 << i)] <= rank) row += 1 << i;
    rank -= before_thread[row];
    for (int i = 1; i < ROWS_EACH; i++) {
        uint count = uint(bitCount(marks[row]));
        if (count <= rank) rank -= count, row += THREADS;
    }
    uint bits = marks[row];
    u = 0;
    for (int i = 4; i >= 0; i--)
        if (uint(bitCount(bits & (1u << u + (1 << i)) - 1u)) <= rank) u += 1 << i;
}

#endif
