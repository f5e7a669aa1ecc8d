// Reads a .vox file: its models (SIZE and XYZI chunks, or the TDCZ that Teardown's tools write),
// its colours and materials (RGBA, MATL and MATT), and the run of chunks that holds them.
#include <errno.h>
#include <libdeflate.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../base/memory.h"
#include "vox_reader.h"

// Compressed models may hold as many voxels as the largest plain file.
enum { MAX_SIZE = 256, MAX_INFLATED_VOXELS = NOOK_VOX_MAX_FILE_SIZE / 4 };
static const uint64_t max_inflated_cells = UINT64_C(1) << 32;

static void take_size(vox_reader *reader, vox_cursor *content) {
    for (int axis = 0; axis < 3; axis++) {
        const size_t offset = content->at;
        const int32_t size = reader->model_size[axis] = nook_vox_int(content);
        if (size < 0) NOOK_VOX_DAMAGED(&reader->fault, offset, "a model's size is %d", size);
        if (size > MAX_SIZE)
            nook_vox_fail(&reader->fault, NOOK_ERROR_LIMIT, offset,
                          "a model's size is %d, past the limit of %d", size, MAX_SIZE);
    }
}

static void read_size(vox_reader *reader, vox_cursor *content) {
    if (reader->awaits_voxels)
        NOOK_VOX_DAMAGED(&reader->fault, content->at,
                         "the model before this one has no XYZI chunk");
    take_size(reader, content);
    reader->awaits_voxels = true;
}

// The least and the most of each of a voxel's four bytes: x, y, z and colour.
typedef struct byte_range {
    uint8_t least[4], most[4];
} byte_range;

static inline void widen(uint8_t *least, uint8_t *most, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        least[i] = bytes[i] < least[i] ? bytes[i] : least[i];
        most[i] = bytes[i] > most[i] ? bytes[i] : most[i];
    }
}

// It takes a run of voxels at a time, which compilers turn into vector code.
static byte_range range_of(const uint8_t *bytes, size_t count) {
    enum { RUN = 64 };
    uint8_t least[RUN], most[RUN] = {0};
    memset(least, UINT8_MAX, RUN);
    size_t at = 0;
    for (; at + RUN <= 4 * count; at += RUN) widen(least, most, bytes + at, RUN);
    widen(least, most, bytes + at, 4 * count - at);
    byte_range range = {.least = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    for (size_t i = 0; i < RUN; i++) {
        if (least[i] < range.least[i % 4]) range.least[i % 4] = least[i];
        if (most[i] > range.most[i % 4]) range.most[i % 4] = most[i];
    }
    return range;
}

static bool is_inside(const uint8_t at[3], const int32_t size[3]) {
    return at[0] < size[0] && at[1] < size[1] && at[2] < size[2];
}

static void refuse_first_outside(vox_reader *reader, vox_cursor source) {
    const int32_t *size = reader->model_size;
    while (is_inside(source.file + source.at, size)) source.at += 4;
    const uint8_t *at = source.file + source.at;
    NOOK_VOX_DAMAGED(&reader->fault, source.at,
                     "voxel (%d,%d,%d) lies outside its model of %dx%dx%d", at[0], at[1], at[2],
                     size[0], size[1], size[2]);
}

// Colour 0 is air. Returns how many voxels are left.
static size_t drop_air(uint8_t *bytes, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (bytes[4 * i + 3]) memmove(bytes + 4 * kept++, bytes + 4 * i, 4);
    return kept;
}

// (x, y, z) becomes (x, z, last_y - y). A voxel is taken as a little-endian word, for vector code.
static void turn_y_up(uint8_t *bytes, size_t count, uint32_t last_y) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, bytes + 4 * i, sizeof word);
        word = (word & 0xff0000ff) | (word >> 8 & 0xff00) | (last_y - (word >> 8 & 0xff)) << 16;
        memcpy(bytes + 4 * i, &word, sizeof word);
    }
}

// `bytes` are voxels as XYZI has them, inside the model's size. They are rewritten where they lie.
static void add_model(vox_reader *reader, uint8_t *bytes, size_t count, byte_range range) {
    if (range.least[3] == 0) {
        count = drop_air(bytes, count);
        range = range_of(bytes, count);
    }
    const int32_t *size = reader->model_size;
    turn_y_up(bytes, count, (uint32_t)size[1] - 1);
    nook_vox_model model = {(const nook_vox_voxel *)bytes, count,
                            .pivot = {size[0] / 2, size[2] / 2, size[1] - size[1] / 2}};
    if (count)
        model.bounds = (nook_box){{range.least[0], range.least[2], size[1] - 1 - range.most[1]},
                                  {range.most[0] + 1, range.most[2] + 1, size[1] - range.least[1]}};
    vox_append(reader, &reader->scene->models, &model, sizeof model);
    reader->awaits_voxels = false;

    // Without a scene graph, model N is frame N, and the corner of its box is at the origin.
    if (reader->scene->models.count - 1 == reader->frame)
        reader->lone_model_place = vox_shift(model.pivot.x, model.pivot.y, model.pivot.z - size[1]);
}

static void read_voxels(vox_reader *reader, vox_cursor *content) {
    if (!reader->awaits_voxels)
        NOOK_VOX_DAMAGED(&reader->fault, content->at, "an XYZI chunk has no SIZE chunk before it");
    const size_t count = nook_vox_count(content, 4);
    if (!cursor_ok(content)) return;
    uint8_t *bytes = vox_bytes_to_rewrite(reader, *content);
    const byte_range range = range_of(bytes, count);
    if (count && !is_inside(range.most, reader->model_size))
        refuse_first_outside(reader, *content);
    else
        add_model(reader, bytes, count, range);
}

// Returns whether the rest of `content` is a zlib stream of exactly `size` bytes.
static bool inflate_cells(vox_cursor content, uint8_t *cells, size_t size) {
    struct libdeflate_decompressor *zlib = cells ? libdeflate_alloc_decompressor() : NULL;
    if (!zlib)
        nook_vox_check(content.fault, NOOK_ERROR_MEMORY);
    else if (libdeflate_zlib_decompress(zlib, content.file + content.at, cursor_left(&content),
                                        cells, size, NULL) != LIBDEFLATE_SUCCESS)
        nook_vox_fail(content.fault, NOOK_ERROR_DAMAGED, content.at,
                      "a compressed Teardown model (TDCZ) does not inflate to its %zu cells", size);
    libdeflate_free_decompressor(zlib);
    return cursor_ok(&content);
}

static void add_dense_model(vox_reader *reader, const uint8_t *cells, size_t cell_count) {
    size_t count = 0;
    for (size_t i = 0; i < cell_count; i++) count += cells[i] != 0;
    reader->inflated_voxels += count;
    if (reader->inflated_voxels > MAX_INFLATED_VOXELS) {
        nook_vox_fail(&reader->fault, NOOK_ERROR_LIMIT, NOOK_VOX_NO_OFFSET,
                      "the compressed models are past the limit of %d voxels", MAX_INFLATED_VOXELS);
        return;
    }
    vox_scene *scene = reader->scene;
    nook_list voxels = {0};
    uint8_t *bytes = nook_list_reserve(&scene->allocator, &voxels, count + 1, 4);
    if (!bytes || !nook_list_append(&scene->allocator, &scene->inflated, &voxels, sizeof voxels)) {
        nook_list_release(&scene->allocator, &voxels);
        nook_vox_check(&reader->fault, NOOK_ERROR_MEMORY);
        return;
    }
    const int32_t *size = reader->model_size;
    uint8_t *next = bytes;
    for (int row = 0; next < bytes + 4 * count; row++) {
        const uint8_t y = (uint8_t)(row % size[1]), z = (uint8_t)(row / size[1]);
        for (int x = 0; x < size[0]; x++, cells++) {
            memcpy(next, (uint8_t[]){(uint8_t)x, y, z, *cells}, 4);
            next += *cells ? 4 : 0;
        }
    }
    add_model(reader, bytes, count, range_of(bytes, count));
}

// The model's size again, then a zlib stream of every cell's colour: x fastest, then y, then z.
static void read_compressed_voxels(vox_reader *reader, vox_cursor *content) {
    take_size(reader, content);
    if (!cursor_ok(content)) return;
    const int32_t *size = reader->model_size;
    const size_t count = (size_t)size[0] * (size_t)size[1] * (size_t)size[2];
    reader->inflated_cells += count;
    if (reader->inflated_cells > max_inflated_cells) {
        nook_vox_fail(&reader->fault, NOOK_ERROR_LIMIT, content->at,
                      "the compressed models are past the limit of %llu cells",
                      (unsigned long long)max_inflated_cells);
        return;
    }
    uint8_t *cells = nook_allocate(&reader->scene->allocator, count + 1);
    if (inflate_cells(*content, cells, count)) add_dense_model(reader, cells, count);
    nook_release(&reader->scene->allocator, cells, count + 1);
}

// In the order of the MATT chunk's numbers.
typedef enum material_type { DIFFUSE, METAL, GLASS, EMIT, BLEND, MEDIA, TYPE_COUNT } material_type;

// What the editor starts a material at.
static const double default_roughness = 0.1, default_density = 0.05, default_ior = 1.3;

// A colour cube without its black, then ramps of red, green, blue and grey between its levels.
static uint8_t default_channel(int id, int channel) {
    enum { CUBE = 215, RAMP = 10, GREY = 3 };
    if (id <= CUBE) {
        const int step = channel == 0 ? 36 : channel == 1 ? 6 : 1;
        return (uint8_t)(0xff - 0x33 * ((id - 1) / step % 6));
    }
    const int ramp = (id - CUBE - 1) / RAMP, place = (id - CUBE - 1) % RAMP;
    return ramp == channel || ramp == GREY ? (uint8_t)(0x11 * (14 - place - place / 2)) : 0;
}

static void default_materials(nook_material materials[NOOK_VOX_PALETTE_SIZE]) {
    for (int id = 1; id < NOOK_VOX_PALETTE_SIZE; id++)
        materials[id] = (nook_material){
            .color = {default_channel(id, 0), default_channel(id, 1), default_channel(id, 2)},
            .roughness = 1};
}

static void read_palette(vox_reader *reader, vox_cursor *content) {
    const vox_cursor colors = nook_vox_take(content, 4 * (NOOK_VOX_PALETTE_SIZE - 1));
    for (size_t i = 0; i < cursor_left(&colors) / 4; i++)
        memcpy(reader->scene->vox.materials[i + 1].color, colors.file + colors.at + 4 * i, 3);
}

typedef struct sliders {
    double transparency, emission, metalness, roughness, power, ior, density;
} sliders;

static float clamp(double value, double least, double most) {
    return (float)fmin(fmax(value, least), most);
}

// The editor saves every slider, also those that the material's type does not use.
static void set_material(vox_reader *reader, int32_t id, material_type type, sliders values) {
    if (id < 1 || id >= NOOK_VOX_PALETTE_SIZE) return;
    nook_material made = {.roughness = 1};
    if (type == METAL || type == GLASS || type == BLEND)
        made.roughness = clamp(values.roughness, 0, 1);
    if (type == METAL || type == BLEND) made.metalness = clamp(values.metalness, 0, 1);
    if (type == EMIT) {
        made.emission = clamp(values.emission, 0, 1);
        made.power = clamp(values.power, 0, 16);
    }
    if ((type == GLASS || type == BLEND) && values.transparency > 0 && !reader->opaque_glass) {
        made.transparency = clamp(values.transparency, 0, 1);
        made.ior = clamp(values.ior, 1, 3);
    }
    if (type == MEDIA && !reader->opaque_glass) {
        // Only a cloud's skin is meshed, so that stands for its whole depth. Light falls off
        // exponentially with density, scaled so that the editor's default lets 1/e through.
        made.transparency = (float)exp(-clamp(values.density, 0, 1) / default_density);
        made.cloud = true;
    }
    nook_material *material = &reader->scene->vox.materials[id];
    memcpy(made.color, material->color, sizeof made.color);
    *material = made;
}

static material_type find_type(vox_cursor name) {
    static const char *const names[TYPE_COUNT] = {"_diffuse", "_metal", "_glass",
                                                  "_emit",    "_blend", "_media"};
    for (int type = 0; type < TYPE_COUNT; type++)
        if (nook_vox_equals(name, names[type])) return (material_type)type;
    return DIFFUSE;
}

static void read_material(vox_reader *reader, vox_cursor *content) {
    const int32_t id = nook_vox_int(content);
    const vox_cursor dict = nook_vox_dict(content);
    const material_type type = find_type(nook_vox_lookup(dict, "_type"));
    sliders values = {
        .roughness = default_roughness, .ior = default_ior, .density = default_density};
    if (type != DIFFUSE) {
        // Older files have one weight, for whatever the type is.
        double weight = 0;
        if (type != BLEND) nook_vox_numbers(dict, "_weight", &weight, 1);
        values.transparency = values.emission = values.metalness = weight;
        nook_vox_numbers(dict, "_alpha", &values.transparency, 1);
        nook_vox_numbers(dict, "_trans", &values.transparency, 1);
        nook_vox_numbers(dict, "_emit", &values.emission, 1);
        nook_vox_numbers(dict, "_metal", &values.metalness, 1);
        nook_vox_numbers(dict, "_rough", &values.roughness, 1);
        nook_vox_numbers(dict, "_flux", &values.power, 1);
        nook_vox_numbers(dict, "_d", &values.density, 1);
        // Despite its name, _ior is the index less 1. Newer files also have the index, as _ri.
        if (nook_vox_numbers(dict, "_ior", &values.ior, 1)) values.ior += 1;
        nook_vox_numbers(dict, "_ri", &values.ior, 1);
    }
    set_material(reader, id, type, values);
}

static double take_float(vox_cursor *content) {
    const int32_t bits = nook_vox_int(content);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void read_old_material(vox_reader *reader, vox_cursor *content) {
    enum { ROUGHNESS = 1, POWER = 5, MOST_POWER = 4 }; // Bits of the properties that follow.
    const int32_t id = nook_vox_int(content), type = nook_vox_int(content);
    const double weight = take_float(content);
    const int32_t present = nook_vox_int(content);
    double properties[POWER + 1] = {[ROUGHNESS] = default_roughness}; // Each runs from 0 to 1.
    for (int bit = 0; bit <= POWER; bit++)
        if (present >> bit & 1) properties[bit] = take_float(content);
    set_material(reader, id, type >= METAL && type <= EMIT ? (material_type)type : DIFFUSE,
                 (sliders){weight, weight, weight, properties[ROUGHNESS],
                           MOST_POWER * fmin(properties[POWER], 1), default_ior, default_density});
}

static uint8_t lamp_level(float emission) {
    // In floats, so that 0.7, which falls just short as one, still rounds up from 10.5.
    return emission > 0 ? (uint8_t)fmaxf(1, roundf(NOOK_MAX_LIGHT * emission)) : 0;
}

static nook_status make_blocks(vox_scene *scene) {
    nook_block blocks[NOOK_VOX_PALETTE_SIZE];
    for (int i = 0; i < NOOK_VOX_PALETTE_SIZE; i++) {
        const uint16_t id = (uint16_t)i;
        const nook_material *material = &scene->vox.materials[id];
        blocks[id] = (nook_block){.textures = NOOK_TEXTURE(id),
                                  .layer = material->transparency > 0 ? NOOK_LAYER_TRANSLUCENT
                                                                      : NOOK_LAYER_OPAQUE,
                                  .hide_group = material->transparency > 0,
                                  .emission = lamp_level(material->emission)};
        memcpy(blocks[id].emission_color, material->color, sizeof material->color);
    }
    const nook_block_table_options options = {.allocator = scene->allocator};
    const nook_status status =
        nook_block_table_create(blocks, NOOK_VOX_PALETTE_SIZE, &options, &scene->blocks);
    scene->vox.blocks = scene->blocks;
    return status;
}

enum { FILE_HEADER = 8, CHUNK_HEADER = 12 };

typedef void chunk_reader(vox_reader *reader, vox_cursor *content);

static chunk_reader *find_chunk_reader(const uint8_t *id) {
    static const struct {
        const char *id;
        chunk_reader *read;
    } known[] = {
        {"SIZE", read_size},           {"XYZI", read_voxels},
        {"RGBA", read_palette},        {"MATL", read_material},
        {"MATT", read_old_material},   {"nTRN", nook_vox_read_transform},
        {"nGRP", nook_vox_read_group}, {"nSHP", nook_vox_read_shape},
        {"LAYR", nook_vox_read_layer}, {"TDCZ", read_compressed_voxels},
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
        NOOK_VOX_DAMAGED(file.fault, FILE_HEADER, "no MAIN chunk");

    const uint32_t content = (uint32_t)nook_vox_int(&file);
    const uint32_t children = (uint32_t)nook_vox_int(&file);
    require_size(&file, (uint64_t)file.at + content + children);
    nook_vox_take(&file, content);
    const vox_cursor chunks = nook_vox_take(&file, children);
    // Padding may follow. Part of the scene may not, or it would be lost in silence.
    if (cursor_left(&file) >= CHUNK_HEADER && find_chunk_reader(file.file + file.at))
        NOOK_VOX_DAMAGED(file.fault, file.at, "a chunk lies past the end of MAIN");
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
        NOOK_VOX_DAMAGED(&reader->fault, chunks.end,
                         "the file ends without the last model's XYZI chunk");
}

static void read_scene(vox_reader *reader) {
    vox_scene *scene = reader->scene;
    const vox_cursor chunks =
        open_main((vox_cursor){scene->file.items, 0, scene->file.count, &reader->fault});
    default_materials(scene->vox.materials);
    read_chunks(reader, chunks);
    scene->vox.models = scene->models.items;
    scene->vox.model_count = scene->models.count;
    if (reader->fault.status == NOOK_OK) nook_vox_unfold_graph(reader);
    if (reader->fault.status == NOOK_OK) nook_vox_check(&reader->fault, make_blocks(scene));
    nook_list_release(&scene->allocator, &reader->records);
    nook_list_release(&scene->allocator, &reader->hidden_layers);
}

// Checks what both ways of reading take, and gives the reader a scene.
static nook_status begin(vox_reader *reader, const void *source, const nook_vox_options *given,
                         nook_vox **vox) {
    const nook_vox_options options = given ? *given : (nook_vox_options){0};
    *reader = (vox_reader){
        .fault.error = options.error, .frame = options.frame, .opaque_glass = options.opaque_glass};
    if (vox) *vox = NULL;
    if (!source || !vox || !nook_allocator_valid(&options.allocator))
        return nook_vox_check(&reader->fault, NOOK_ERROR_ARGUMENT);
    reader->scene = nook_allocate(&options.allocator, sizeof *reader->scene);
    if (!reader->scene) return nook_vox_check(&reader->fault, NOOK_ERROR_MEMORY);
    *reader->scene = (vox_scene){.vox.frame_count = 1, .allocator = options.allocator};
    return NOOK_OK;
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
    if (begin(&reader, data, options, vox) != NOOK_OK) return reader.fault.status;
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
    if (begin(&reader, path, options, vox) != NOOK_OK) return reader.fault.status;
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
