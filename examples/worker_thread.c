// Meshes a chunk on a worker thread while the main thread goes on editing it.
#include <nook/nook.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct mesh_job {
    nook_snapshot *snapshot;
    nook_mesher *mesher; // Each worker has its own.
    nook_mesh mesh;
    nook_status status;
} mesh_job;

static void check(nook_status status) {
    if (status == NOOK_OK) return;
    fprintf(stderr, "%s\n", nook_status_string(status));
    exit(1);
}

static void *work(void *argument) {
    mesh_job *job = argument;
    const nook_view view = nook_snapshot_view(job->snapshot);
    job->status = mesh_chunk(job->mesher, &view, NULL, &job->mesh);
    nook_snapshot_release(job->snapshot);
    return NULL;
}

int main(void) {
    nook_world *world;
    check(nook_world_create(NULL, &world));
    check(nook_world_fill(world, (nook_box){{0, 0, 0}, {32, 4, 32}}, 1));

    mesh_job job = {.mesher = nook_mesher_create(NULL)};
    const nook_chunk_key key = {0, 0, 0};
    check(nook_world_snapshot(world, key, &job.snapshot));
    const uint64_t revision = nook_snapshot_revision(job.snapshot);
    pthread_t worker;
    if (pthread_create(&worker, NULL, work, &job) != 0) return 1;

    // The snapshot does not see this edit, so there is nothing to lock.
    check(nook_world_set(world, (nook_cell){16, 4, 16}, 2));

    pthread_join(worker, NULL);
    check(job.status);
    // A late mesh is better than none. The chunk is in the dirty set, so a newer one can follow.
    if (nook_world_accept_mesh(world, key, revision))
        printf("The slab, as it was before the edit, has %zu quads.\n", job.mesh.quad_count);
    nook_mesher_destroy(job.mesher);
    nook_world_destroy(world);
    return 0;
}
