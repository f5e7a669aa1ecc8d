// The .vox container: its header and its run of chunks.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "../base/memory.h"
#include "vox_reader.h"

enum { FILE_HEADER = 8, CHUNK_HEADER = 12 };

typedef void chunk_reader(vox_reader *reader, vox_cursor *content);

static chunk_reader *find_chunk_reader(const uint8_t *id) {
    static const struct {
        const char *id;
        chunk_reader *read;
    } known[] = {
        {"SIZE", nook_vox_read_size},         {"XYZI", nook_vox_read_voxels},
        {"RGBA", nook_vox_read_palette},      {"MATL", nook_vox_read_material},
        {"MATT", nook_vox_read_old_material}, {"nTRN", nook_vox_read_transform},
        {"nGRP", nook_vox_read_group},        {"nSHP", nook_vox_read_shape},
        {"LAYR", nook_vox_read_layer},        {"TDCZ", nook_vox_read_compressed_voxels},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (memcmp(id, known[i].id, 4) == 0) return known[i].read;
    return NULL;
}

// What the first four bytes of a file and its size can tell.
static void check_start(vox_fault *fault, const void *start, size_t size) {
    if (size && memcmp(start, "VOX ", size < 4 ? size : 4) != 0)
        nook_vox_fail(fault, NOOK_ERROR_FORMAT, 0,
                      "not a MagicaVoxel file: it does not start with \"VOX \"");
    if (size > NOOK_VOX_MAX_FILE_SIZE)
        nook_vox_fail(fault, NOOK_ERROR_LIMIT, NOOK_VOX_NO_OFFSET,
                      "the file is past the limit of 1 GiB");
}

static void require_size(vox_cursor *file, uint64_t size) {
    if (size > file->end)
        nook_vox_fail(file->fault, NOOK_ERROR_TRUNCATED, file->end,
                      "cut short: the file should have at least %llu bytes, but ends early",
                      (unsigned long long)size);
}

// Checks the headers of the file and of its MAIN chunk, and returns the chunks inside that.
static vox_cursor open_main(vox_cursor file) {
    check_start(file.fault, file.file, file.end);
    require_size(&file, FILE_HEADER + CHUNK_HEADER);
    nook_vox_take(&file, 4);
    const int32_t version = nook_vox_int(&file);
    if (version != 150 && version != 200)
        nook_vox_fail(file.fault, NOOK_ERROR_VERSION, 4, "version %d is neither 150 nor 200",
                      version);
    if (!nook_vox_equals(nook_vox_take(&file, 4), "MAIN"))
        nook_vox_fail(file.fault, NOOK_ERROR_DAMAGED, FILE_HEADER, "damaged: no MAIN chunk");

    const uint32_t content = (uint32_t)nook_vox_int(&file);
    const uint32_t children = (uint32_t)nook_vox_int(&file);
    require_size(&file, (uint64_t)file.at + content + children);
    nook_vox_take(&file, content);
    const vox_cursor chunks = nook_vox_take(&file, children);
    // Padding may follow. Part of the scene may not, or it would be lost in silence.
    if (cursor_left(&file) >= CHUNK_HEADER && find_chunk_reader(file.file + file.at))
        nook_vox_fail(file.fault, NOOK_ERROR_DAMAGED, file.at,
                      "damaged: a chunk lies past the end of MAIN");
    return chunks;
}

static void read_chunks(vox_reader *reader, vox_cursor chunks) {
    while (cursor_ok(&chunks) && cursor_left(&chunks)) {
        const vox_cursor id = nook_vox_take(&chunks, 4);
        const size_t content_size = nook_vox_count(&chunks, 1);
        const size_t children_size = nook_vox_count(&chunks, 1);
        vox_cursor content = nook_vox_take(&chunks, content_size);
        nook_vox_take(&chunks, children_size);
        chunk_reader *read = cursor_ok(&chunks) ? find_chunk_reader(id.file + id.at) : NULL;
        if (read) read(reader, &content);
    }
    if (reader->awaits_voxels)
        nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, chunks.end,
                      "damaged: the file ends without the last model's XYZI chunk");
}

static void read_scene(vox_reader *reader) {
    vox_scene *scene = reader->scene;
    const vox_cursor chunks =
        open_main((vox_cursor){scene->file.items, 0, scene->file.count, &reader->fault});
    nook_vox_default_materials(scene->vox.materials);
    read_chunks(reader, chunks);
    scene->vox.models = scene->models.items;
    scene->vox.model_count = scene->models.count;
    if (reader->fault.status == NOOK_OK) nook_vox_unfold_graph(reader);
    if (reader->fault.status == NOOK_OK)
        nook_vox_check(&reader->fault, nook_vox_make_blocks(scene));
    nook_list_release(&scene->allocator, &reader->records);
    nook_list_release(&scene->allocator, &reader->hidden_layers);
}

// Checks what both ways of reading take. Returns whether the reader has a scene.
static bool begin(vox_reader *reader, const void *source, const nook_vox_options *given,
                  nook_vox **vox) {
    const nook_vox_options options = given ? *given : (nook_vox_options){0};
    *reader = (vox_reader){
        .fault.error = options.error, .frame = options.frame, .opaque_glass = options.opaque_glass};
    if (vox) *vox = NULL;
    if (!source || !vox || !nook_allocator_valid(&options.allocator)) {
        nook_vox_check(&reader->fault, NOOK_ERROR_ARGUMENT);
        return false;
    }
    reader->scene = nook_allocate(&options.allocator, sizeof *reader->scene);
    if (reader->scene)
        *reader->scene = (vox_scene){.vox.frame_count = 1, .allocator = options.allocator};
    else
        nook_vox_check(&reader->fault, NOOK_ERROR_MEMORY);
    return reader->scene != NULL;
}

// Reads the file that the scene now holds, and hands the scene over or frees it.
static nook_status finish(vox_reader *reader, nook_vox **vox) {
    if (reader->fault.status == NOOK_OK) read_scene(reader);
    if (reader->fault.status == NOOK_OK)
        *vox = &reader->scene->vox;
    else
        nook_vox_destroy(&reader->scene->vox);
    return reader->fault.status;
}

// Makes room for more of the file. Returns NULL after a fault.
static void *reserve_bytes(vox_reader *reader, size_t size) {
    void *end = nook_list_reserve(&reader->scene->allocator, &reader->scene->file, size, 1);
    if (!end) nook_vox_check(&reader->fault, NOOK_ERROR_MEMORY);
    return end;
}

nook_status nook_vox_read(const void *data, size_t size, const nook_vox_options *options,
                          nook_vox **vox) {
    vox_reader reader;
    if (!begin(&reader, data, options, vox)) return reader.fault.status;
    open_main((vox_cursor){data, 0, size, &reader.fault}); // What it refuses is not copied.
    if (reader.fault.status == NOOK_OK) {
        void *copy = reserve_bytes(&reader, size);
        if (copy) memcpy(copy, data, reader.scene->file.count = size);
    }
    return finish(&reader, vox);
}

static void fail_with_errno(vox_fault *fault) {
    nook_vox_fail(fault, NOOK_ERROR_FILE, NOOK_VOX_NO_OFFSET, "%s", strerror(errno));
}

// 0 for a pipe, which has no size.
static size_t size_of(FILE *file) {
    if (fseek(file, 0, SEEK_END) != 0) return 0;
    const long size = ftell(file);
    rewind(file);
    return size > 0 ? (size_t)size : 0;
}

static void read_more(vox_reader *reader, FILE *file, size_t size) {
    void *end = reserve_bytes(reader, size);
    if (end) reader->scene->file.count += fread(end, 1, size, file);
    if (ferror(file)) fail_with_errno(&reader->fault);
}

// Reads to the end, or until it is plain that the file will be refused. Asking for a byte more than
// its size finds the end in one read.
static void read_stream(vox_reader *reader, FILE *file) {
    enum { PIPE_STEP = 1 << 16 };
    const nook_list *bytes = &reader->scene->file;
    const size_t size = size_of(file);
    read_more(reader, file, FILE_HEADER);
    while (reader->fault.status == NOOK_OK && !feof(file)) {
        check_start(&reader->fault, bytes->items, size > bytes->count ? size : bytes->count);
        if (reader->fault.status == NOOK_OK)
            read_more(reader, file, size >= bytes->count ? size - bytes->count + 1 : PIPE_STEP);
    }
}

nook_status nook_vox_load(const char *path, const nook_vox_options *options, nook_vox **vox) {
    vox_reader reader;
    if (!begin(&reader, path, options, vox)) return reader.fault.status;
    FILE *file = fopen(path, "rb");
    if (file) {
        read_stream(&reader, file);
        fclose(file);
    } else {
        fail_with_errno(&reader.fault);
    }
    return finish(&reader, vox);
}

void nook_vox_destroy(nook_vox *vox) {
    if (!vox) return;
    vox_scene *scene = (vox_scene *)vox;
    const nook_allocator allocator = scene->allocator;
    nook_block_table_destroy(scene->blocks);
    for (size_t i = 0; i < scene->inflated.count; i++)
        nook_list_release(&allocator, (nook_list *)scene->inflated.items + i);
    nook_list_release(&allocator, &scene->inflated);
    nook_list_release(&allocator, &scene->models);
    nook_list_release(&allocator, &scene->nodes);
    nook_list_release(&allocator, &scene->file);
    nook_release(&allocator, scene, sizeof *scene);
}
