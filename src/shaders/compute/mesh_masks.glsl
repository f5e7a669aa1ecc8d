// Masks of the faces that point one way. Each is 32 slices of 32 rows, and face (u, v, slice) is
// bit u of word 32 * slice + v.
//
// For bit logic, each thread has its own rows. For work on single faces, a prefix sum numbers them
// and the threads take them in rotation, so the cost does not depend on where they lie.
#ifndef NOOK_MESH_MASKS_GLSL
#define NOOK_MESH_MASKS_GLSL

const int MASK_ROWS = 32 * 32, ROWS_EACH = MASK_ROWS / THREADS;

shared uint face_mask[MASK_ROWS]; // The faces to work on.
// The merge masks: the faces that can merge with the one before them, along u and along v.
shared uint merge_u[MASK_ROWS], merge_v[MASK_ROWS];

int own_row(int i) { return thread() + THREADS * i; }

// From (u, v, slice) to (x, y, z). As on the CPU, u is x wherever it can be.
ivec3 to_chunk(int face, ivec3 at) { return face < 2 ? at.zyx : face < 4 ? at.xzy : at; }

ivec3 cell_of(int face, int row, int u) { return to_chunk(face, ivec3(u, row & 31, row >> 5)); }

ivec3 normal_of(int face) { return to_chunk(face, ivec3(0, 0, (face & 1) == 0 ? 1 : -1)); }

// The prefix sum has two levels: the faces before each batch of 16 threads, and those before each
// thread within its batch.
const int BATCH = 16;
shared uint before_batch[BATCH + 1], before_thread[THREADS];

// Call once each thread has set its own rows of `face_mask`. Returns the number of faces.
uint rank_faces() {
    uint own = 0u;
    for (int i = 0; i < ROWS_EACH; i++) own += uint(bitCount(face_mask[own_row(i)]));
    before_thread[thread()] = own;
    sync_threads();
    if (thread() < BATCH) {
        uint sum = 0u;
        for (int i = 0; i < BATCH; i++) {
            uint count = before_thread[BATCH * thread() + i];
            before_thread[BATCH * thread() + i] = sum;
            sum += count;
        }
        before_batch[thread() + 1] = sum;
    }
    sync_threads();
    if (thread() == 0) {
        before_batch[0] = 0u;
        for (int i = 1; i < BATCH; i++) before_batch[i + 1] += before_batch[i];
    }
    sync_threads();
    return before_batch[BATCH];
}

// Finds the face with a given number by binary search: its batch, thread, row and then bit.
void find_face(uint rank, out int row, out int u) {
    int batch = 0;
    for (int i = 3; i >= 0; i--)
        if (before_batch[batch + (1 << i)] <= rank) batch += 1 << i;
    rank -= before_batch[batch];
    row = BATCH * batch;
    for (int i = 3; i >= 0; i--)
        if (before_thread[row + (1 << i)] <= rank) row += 1 << i;
    rank -= before_thread[row];
    for (int i = 1; i < ROWS_EACH; i++) {
        uint count = uint(bitCount(face_mask[row]));
        if (count <= rank) rank -= count, row += THREADS;
    }
    uint bits = face_mask[row];
    u = 0;
    for (int i = 4; i >= 0; i--)
        if (uint(bitCount(bits & (1u << u + (1 << i)) - 1u)) <= rank) u += 1 << i;
}

#endif
