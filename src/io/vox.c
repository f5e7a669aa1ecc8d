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
        {"LAYR", nook_vox_read_layer},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (memcmp(id, known[i].id, 4) == 0) return known[i].read;
    return NULL;
}

// Whether the bytes, however few, could begin a .vox file.
static bool has_signature(const void *data, size_t size) {
    return size == 0 || memcmp(data, "VOX ", size < 4 ? size : 4) == 0;
}

static void require_size(vox_cursor *file, uint64_t size) {
    if (size > file->end)
        nook_vox_fail(file->fault, NOOK_ERROR_TRUNCATED, file->end,
                      "cut short: the file should have %llu bytes, but ends early",
                      (unsigned long long)size);
}

// Checks the headers of the file and of its MAIN chunk, and returns the chunks inside that.
static vox_cursor open_main(vox_cursor file) {
    if (!has_signature(file.file, file.end))
        nook_vox_fail(file.fault, NOOK_ERROR_FORMAT, 0,
                      "not a MagicaVoxel file: it does not start with \"VOX \"");
    if (file.end > NOOK_VOX_MAX_FILE_SIZE)
        nook_vox_fail(file.fault, NOOK_ERROR_LIMIT, NOOK_VOX_NO_OFFSET,
                      "the file is past the limit of 1 GiB");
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
    if (reader->awaits_voxels || reader->scene->models.count == 0)
        nook_vox_fail(&reader->fault, NOOK_ERROR_DAMAGED, chunks.end,
                      "damaged: the file ends without %s",
                      reader->awaits_voxels ? "the last model's XYZI chunk" : "a model");
}

static void read_scene(vox_reader *reader, vox_cursor chunks) {
    vox_scene *scene = reader->scene;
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

static vox_scene *create_scene(const nook_allocator *allocator, size_t file_size) {
    vox_scene *scene = nook_allocate(allocator, sizeof *scene + file_size);
    if (scene)
        *scene = (vox_scene){.vox.frame_count = 1,
                             .allocator = *allocator,
                             .vox.file_size = file_size,
                             .store = (uint8_t *)(scene + 1)};
    return scene;
}

// Checks what both ways of reading take, and returns the options to use.
static nook_vox_options begin(const void *source, const nook_vox_options *given, nook_vox **vox,
                              vox_fault *fault) {
    const nook_vox_options options = given ? *given : (nook_vox_options){0};
    *fault = (vox_fault){NOOK_OK, options.error};
    if (vox) *vox = NULL;
    if (!source || !vox) nook_vox_check(fault, NOOK_ERROR_ARGUMENT);
    if (!nook_allocator_valid(&options.allocator)) nook_vox_check(fault, NOOK_ERROR_ARGUMENT);
    return options;
}

nook_status nook_vox_read(const void *data, size_t size, const nook_vox_options *options,
                          nook_vox **vox) {
    vox_reader reader = {0};
    const nook_vox_options chosen = begin(data, options, vox, &reader.fault);
    if (!data || reader.fault.status != NOOK_OK) return reader.fault.status;
    const vox_cursor chunks = open_main((vox_cursor){data, 0, size, &reader.fault});
    if (reader.fault.status != NOOK_OK) return reader.fault.status;

    reader.frame = chosen.frame;
    reader.opaque_glass = chosen.opaque_glass;
    reader.scene = create_scene(&chosen.allocator, size);
    if (reader.scene)
        read_scene(&reader, chunks);
    else
        nook_vox_check(&reader.fault, NOOK_ERROR_MEMORY);
    if (reader.fault.status == NOOK_OK)
        *vox = (nook_vox *)reader.scene;
    else
        nook_vox_destroy((nook_vox *)reader.scene);
    return reader.fault.status;
}

static void fail_with_errno(vox_fault *fault) {
    nook_vox_fail(fault, NOOK_ERROR_FILE, NOOK_VOX_NO_OFFSET, "%s", strerror(errno));
}

// Reads to the end, as a pipe needs, or until it is plain that the file will be refused.
static void read_stream(FILE *file, const nook_allocator *allocator, nook_list *bytes,
                        vox_fault *fault) {
    enum { STEP = 1 << 21 };
    do {
        void *end = nook_list_reserve(allocator, bytes, STEP, 1);
        if (!end) {
            nook_vox_check(fault, NOOK_ERROR_MEMORY);
            return;
        }
        bytes->count += fread(end, 1, STEP, file);
    } while (!feof(file) && !ferror(file) && bytes->count <= NOOK_VOX_MAX_FILE_SIZE &&
             has_signature(bytes->items, bytes->count));
    if (ferror(file)) fail_with_errno(fault);
}

nook_status nook_vox_load(const char *path, const nook_vox_options *options, nook_vox **vox) {
    vox_fault fault;
    const nook_vox_options chosen = begin(path, options, vox, &fault);
    if (fault.status != NOOK_OK) return fault.status;
    FILE *file = fopen(path, "rb");
    if (!file) {
        fail_with_errno(&fault);
        return fault.status;
    }
    nook_list bytes = {0};
    read_stream(file, &chosen.allocator, &bytes, &fault);
    fclose(file);
    if (fault.status == NOOK_OK)
        fault.status = nook_vox_read(bytes.items, bytes.count, &chosen, vox);
    nook_list_release(&chosen.allocator, &bytes);
    return fault.status;
}

void nook_vox_destroy(nook_vox *vox) {
    if (!vox) return;
    vox_scene *scene = (vox_scene *)vox;
    const nook_allocator allocator = scene->allocator;
    nook_block_table_destroy(scene->blocks);
    nook_list_release(&allocator, &scene->models);
    nook_list_release(&allocator, &scene->nodes);
    nook_release(&allocator, scene, sizeof *scene + scene->vox.file_size);
}
