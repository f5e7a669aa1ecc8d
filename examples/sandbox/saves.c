// Edits on disk.
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "sandbox.h"

static void name_file(char *path, const char *folder, nook_chunk_key key, const char *extension) {
    if (snprintf(path, PATH_MAX, "%s/%d_%d_%d.%s", folder, key.x, key.y, key.z, extension) >=
        PATH_MAX)
        fail(folder, strerror(ENAMETOOLONG));
}

nook_chunk *load_chunk(const char *folder, const nook_world *world, nook_chunk_key key) {
    char path[PATH_MAX];
    name_file(path, folder, key, "chunk");
    FILE *file = fopen(path, "rb");
    if (!file && errno == ENOENT) return NULL;
    if (!file) fail(path, strerror(errno));
    void *bytes = must_have(malloc(NOOK_MAX_ENCODED_SIZE));
    const size_t size = fread(bytes, 1, NOOK_MAX_ENCODED_SIZE, file);
    fclose(file);
    nook_chunk *chunk;
    check_status(path, nook_chunk_decode(world, bytes, size, &chunk));
    free(bytes);
    return chunk;
}

// The new file takes the old one's name only once it is whole.
void save_chunk(const char *folder, nook_world *world, nook_chunk_key key) {
    static uint8_t bytes[NOOK_MAX_ENCODED_SIZE];
    size_t size;
    nook_snapshot *snapshot;
    CHECK(nook_world_snapshot(world, key, &snapshot));
    CHECK(nook_chunk_encode(nook_snapshot_chunk(snapshot), bytes, sizeof bytes, &size));

    char path[PATH_MAX], draft[PATH_MAX];
    name_file(path, folder, key, "chunk");
    name_file(draft, folder, key, "new");
    if (mkdir(folder, 0777) != 0 && errno != EEXIST) fail(folder, strerror(errno));
    FILE *file = fopen(draft, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0 ||
        rename(draft, path) != 0)
        fail(path, strerror(errno));
    CHECK(nook_world_mark_saved(world, key, nook_snapshot_revision(snapshot)));
    nook_snapshot_release(snapshot);
}
