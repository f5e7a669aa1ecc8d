// The mesher's public calls: checks, memory, and the order of the phases.
#include "../base/memory.h"
#include "drops.h"
#include "seam.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define NOOK_ASAN
#endif
#endif
#if defined(NOOK_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
#endif

enum {
    NOOK_MIN_ATLAS_WIDTH = NOOK_CHUNK_SIZE + 1,
    NOOK_MAX_ATLAS_SIDE = 1 << 14,
    NOOK_FIRST_SHAPE_ROOM = 1 << 16
};

struct nook_mesher {
    nook_mesh_job job;
    const nook_mesh_kernel *kernel;
    nook_allocator allocator;
    // Each has room for the worst chunk, so that no later one allocates. Pages that no mesh
    // reaches are never touched.
    nook_buffer streams[NOOK_STREAM_COUNT], traits, light, models, volume, atlas, slab, drops,
        colors;
    // A chunk of shapes has no useful bound, so these grow if they must.
    nook_buffer shape_scratch, picks, shapes, shape_lamps, shape_colors;
    size_t shape_room;
};

int nook_ao_halo(nook_ao ao) {
    if (ao == NOOK_AO_KERNEL3 || ao == NOOK_AO_KERNEL3_ATLAS) return 2;
    return ao == NOOK_AO_KERNEL5 || ao == NOOK_AO_KERNEL5_ATLAS ? 3 : 1;
}

uint32_t nook_needs_of(const nook_mesh_options *options) {
    static const uint32_t of_ao[NOOK_AO_COUNT] = {
        [NOOK_AO_VERTEX] = NOOK_NEED_LEVELS | NOOK_NEED_CORNERS,
        [NOOK_AO_NONE] = NOOK_NEED_CORNERS,
        [NOOK_AO_ATLAS] = NOOK_NEED_LEVELS | NOOK_NEED_ATLAS,
        [NOOK_AO_SHADER] = NOOK_NEED_VOLUME,
        [NOOK_AO_KERNEL3] = NOOK_NEED_SOFT_AO | NOOK_NEED_CORNERS,
        [NOOK_AO_KERNEL5] = NOOK_NEED_SOFT_AO | NOOK_NEED_CORNERS,
        [NOOK_AO_KERNEL3_ATLAS] = NOOK_NEED_SOFT_AO | NOOK_NEED_ATLAS,
        [NOOK_AO_KERNEL5_ATLAS] = NOOK_NEED_SOFT_AO | NOOK_NEED_ATLAS};
    const bool records = options->format == NOOK_FORMAT_RECORDS;
    const int width = options->atlas_width, height = options->atlas_height;
    const bool valid =
        (unsigned)options->format <= NOOK_FORMAT_RECORDS && (unsigned)options->ao < NOOK_AO_COUNT &&
        (unsigned)options->merge <= NOOK_MERGE_NONE &&
        (unsigned)options->lighting <= NOOK_LIGHTING_FLAT &&
        options->seam_sides <= NOOK_ALL_SIDES && (records || options->ao != NOOK_AO_SHADER) &&
        !((uintptr_t)options->output.data & (records ? 7 : 3)) &&
        !((uintptr_t)options->shape_output.data & 3) &&
        (!width || (width >= NOOK_MIN_ATLAS_WIDTH && width <= NOOK_MAX_ATLAS_SIDE)) &&
        height >= 0 && height <= NOOK_MAX_ATLAS_SIDE;
    if (!valid) return 0;
    uint32_t needs = of_ao[options->ao] | (records ? NOOK_NEED_RECORDS : NOOK_NEED_VERTICES);
    if (options->lighting && options->ao != NOOK_AO_SHADER) needs |= NOOK_NEED_LIGHT;
    if (options->lighting == NOOK_LIGHTING_SMOOTH) needs |= NOOK_NEED_SMOOTH;
    if (options->blocks && !options->blocks->plain) needs |= NOOK_NEED_TRAITS;
    if (options->blocks && options->blocks->sets.count) needs |= NOOK_NEED_SHAPES;
    return needs;
}

nook_mesher *nook_mesher_create(const nook_mesher_options *options) {
    static const nook_mesh_kernel *const kernels[] = NOOK_KERNELS(nook_mesh_kernel);
    const nook_mesher_options settings = options ? *options : (nook_mesher_options){0};
    nook_simd simd;
    if (!nook_allocator_valid(&settings.allocator)) return NULL;
    if (nook_simd_resolve(settings.simd, &simd) != NOOK_OK) return NULL;
    nook_mesher *mesher = nook_allocate_aligned(&settings.allocator, sizeof *mesher);
    if (!mesher) return NULL;
    // Vectors read past the cells that matter. What they find is unused, but should be defined.
    memset(mesher, 0, sizeof *mesher);
    mesher->kernel = kernels[simd];
    mesher->allocator = settings.allocator;
    mesher->shape_room = NOOK_FIRST_SHAPE_ROOM;
    return mesher;
}

void nook_mesher_destroy(nook_mesher *mesher) {
    if (!mesher) return;
    const nook_allocator allocator = mesher->allocator;
    const nook_buffer others[] = {mesher->traits,      mesher->light,  mesher->models,
                                  mesher->volume,      mesher->atlas,  mesher->shape_scratch,
                                  mesher->picks,       mesher->shapes, mesher->slab,
                                  mesher->drops,       mesher->colors, mesher->shape_lamps,
                                  mesher->shape_colors};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        nook_release_aligned(&allocator, others[i].data, others[i].size);
    for (int i = 0; i < NOOK_STREAM_COUNT; i++)
        nook_release_aligned(&allocator, mesher->streams[i].data, mesher->streams[i].size);
    nook_release_aligned(&allocator, mesher, sizeof *mesher);
}

// Grows one of the mesher's buffers if the job needs it. Returns false if memory runs out.
static bool reserve(nook_mesher *mesher, bool needed, nook_buffer *buffer, size_t size) {
    if (!needed || (buffer->data && buffer->size >= size)) return true;
    void *data = nook_allocate_aligned(&mesher->allocator, size);
    if (!data) return false;
    nook_release_aligned(&mesher->allocator, buffer->data, buffer->size);
    *buffer = (nook_buffer){data, size};
    return true;
}

// The same for scratch memory, which starts as zeros, as the job's own does.
static bool reserve_scratch(nook_mesher *mesher, bool needed, nook_buffer *buffer, size_t size) {
    if (!needed || buffer->size >= size) return true;
    return reserve(mesher, true, buffer, size) && memset(buffer->data, 0, size);
}

static nook_buffer callers_buffer(const nook_mesh_options *options, int stream) {
    if (stream == NOOK_STREAM_VERTICES || stream == NOOK_STREAM_RECORDS) return options->output;
    return stream == NOOK_STREAM_LIGHT ? options->light_output : (nook_buffer){0};
}

// Points the job and its mesh at the caller's buffers, or else at the mesher's own.
static bool provide_streams(nook_mesher *mesher) {
    nook_mesh_job *job = &mesher->job;
    // With opaque cubes alone, a checkerboard is the worst.
    job->quad_room = job->needs & NOOK_NEED_TRAITS || job->options.seam_sides ? NOOK_MAX_QUADS
                                                                              : NOOK_MAX_QUADS / 2;
    const size_t most_quads = job->quad_room;
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) {
        if (!has_all(job->needs, stream_kinds[i].needs)) continue;
        nook_buffer buffer = callers_buffer(&job->options, i);
        if (!reserve(mesher, !buffer.data, &mesher->streams[i],
                     most_quads * stream_kinds[i].quad_bytes))
            return false;
        if (!buffer.data)
            buffer = mesher->streams[i];
        else if (buffer.size / stream_kinds[i].quad_bytes < job->quad_room)
            job->quad_room = buffer.size / stream_kinds[i].quad_bytes;
        job->streams[i] = buffer.data;
        memcpy((char *)job->mesh + stream_kinds[i].field, &buffer.data, sizeof buffer.data);
    }
    return true;
}

static bool provide_shapes(nook_mesher *mesher) {
    nook_mesh_job *job = &mesher->job;
    const nook_buffer callers = job->options.shape_output;
    const bool lamps = job->needs & NOOK_NEED_LAMPS, colors = job->needs & NOOK_NEED_COLORS;
    if (!reserve_scratch(mesher, true, &mesher->shape_scratch, sizeof *job->shape_scratch) ||
        !reserve(mesher, true, &mesher->picks,
                 4 * (mesher->shape_room + NOOK_PICK_SLACK) * sizeof(uint32_t)) ||
        !reserve(mesher, !callers.data, &mesher->shapes,
                 mesher->shape_room * sizeof(nook_shape_quad)) ||
        !reserve(mesher, lamps, &mesher->shape_lamps,
                 mesher->shape_room * 4 * sizeof(nook_lamp_light)) ||
        !reserve(mesher, colors, &mesher->shape_colors, mesher->shape_room * sizeof(uint32_t)))
        return false;
    job->mesh->shape_lamps = job->shape_lamps = lamps ? mesher->shape_lamps.data : NULL;
    job->mesh->shape_colors = job->shape_colors = colors ? mesher->shape_colors.data : NULL;
    job->shape_scratch = mesher->shape_scratch.data;
    job->pick_memory = mesher->picks.data;
    job->pick_room = mesher->shape_room;
    job->shapes = callers.data ? callers : mesher->shapes;
    job->mesh->shapes = job->shapes.data;
    job->mesh->templates = job->options.blocks->templates.items;
    return true;
}

static bool provide_memory(nook_mesher *mesher) {
    enum { MOST_VOLUME_WORDS = 33 * 1024 }; // Ten planes and the light, with room for a vector.
    nook_mesh_job *job = &mesher->job;
    const bool traits = job->needs & NOOK_NEED_TRAITS, atlas = job->needs & NOOK_NEED_ATLAS;
    const int width = job->options.atlas_width, channels = job->options.lighting ? 4 : 1;
    if (!provide_streams(mesher) || (job->needs & NOOK_NEED_SHAPES && !provide_shapes(mesher)) ||
        !reserve_scratch(mesher, traits, &mesher->traits, sizeof *job->traits) ||
        !reserve_scratch(mesher, job->options.lighting, &mesher->light,
                         sizeof *job->light_scratch) ||
        !reserve_scratch(mesher, job->options.seam_sides, &mesher->slab, sizeof(nook_slab)) ||
        !reserve_scratch(mesher, job->needs & NOOK_NEED_COLORS, &mesher->colors,
                         sizeof *job->color_scratch) ||
        !reserve(mesher, traits, &mesher->models, NOOK_CHUNK_CELLS * sizeof *job->models) ||
        !reserve(mesher, job->needs & NOOK_NEED_VOLUME, &mesher->volume,
                 MOST_VOLUME_WORDS * sizeof *job->volume) ||
        (atlas && !reserve(mesher, true, &mesher->atlas, nook_atlas_packer_size(width, channels))))
        return false;
    job->traits = mesher->traits.data;
    job->light_scratch = mesher->light.data;
    job->color_scratch = mesher->colors.data;
    job->mesh->models = job->models = mesher->models.data;
    job->volume = mesher->volume.data;
    job->atlas = mesher->atlas.data;
    if (atlas)
        job->mesh->atlas =
            (nook_atlas){job->atlas->texels, width, 0, channels, job->mesh->atlas.places};
    return true;
}

// A debug build fills a phase's scratch with junk as the phase starts, so that nothing can depend
// on an earlier job. With ASan, touching it in any other phase is an error.
static void enter_phase(nook_mesh_job *job, nook_phase phase) {
    assert(phase == NOOK_PHASE_NONE || phase == job->phase + 1);
    job->phase = phase;
#ifndef NDEBUG
    const struct {
        nook_phase phase;
        void *memory;
        size_t size;
    } scratch[] = {{NOOK_PHASE_CLASSIFY, &job->classify_scratch, sizeof job->classify_scratch},
                   {NOOK_PHASE_MESH, &job->mesh_scratch, sizeof job->mesh_scratch},
                   {NOOK_PHASE_MESH, job->light_scratch, sizeof *job->light_scratch},
                   {NOOK_PHASE_MESH, job->shape_scratch, sizeof *job->shape_scratch},
                   {NOOK_PHASE_MESH, job->color_scratch, sizeof *job->color_scratch},
                   {NOOK_PHASE_CONNECT, &job->connect_scratch, sizeof job->connect_scratch}};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++) {
        if (!scratch[i].memory) continue;
        ASAN_UNPOISON_MEMORY_REGION(scratch[i].memory, scratch[i].size);
        if (scratch[i].phase == phase)
            memset(scratch[i].memory, 0xa5, scratch[i].size);
        else if (phase != NOOK_PHASE_NONE) // Between jobs, the allocator may take the memory back.
            ASAN_POISON_MEMORY_REGION(scratch[i].memory, scratch[i].size);
    }
#endif
}

static bool is_all_opaque(const nook_packed_ids *ids, const nook_block_table *table) {
    if (!table) return ids->palette[0] != 0;
    for (int index = 0; index < ids->palette_count; index++) {
        const uint16_t id = ids->palette[index];
        if (index && !id) continue;
        const nook_traits traits = traits_of_id(table, id);
        if (!has_trait(traits, NOOK_TRAIT_OPAQUE) || has_trait(traits, NOOK_TRAIT_MODEL))
            return false;
    }
    return true;
}

// Most of a world is sky or buried rock, which the palettes alone can tell.
static bool is_buried(const nook_packed_region *region, const nook_block_table *table) {
    static const int steps[] = {0, 1, -1, 3, -3, 9, -9};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        const nook_packed_ids *ids = region->ids[NOOK_CENTRE + steps[i]];
        if (ids ? !is_all_opaque(ids, table) : region->missing == NOOK_MISSING_AIR) return false;
    }
    return true;
}

// Makes ranges of the faces' counts, and bounds of the corners reached.
static void describe_mesh(const nook_mesh_job *job, nook_mesh *mesh) {
    mesh->shapes_lit = mesh->shape_count && job->options.lighting;
    uint32_t next = 0;
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        const uint32_t first = next;
        for (int face = 0; face < NOOK_FACE_COUNT; face++) {
            mesh->faces[layer][face].first = next;
            next += mesh->faces[layer][face].count;
        }
        mesh->layers[layer] = (nook_range){first, next - first};
    }
    for (int axis = 0; axis < 3 && job->reached[0]; axis++) {
        mesh->min[job->layout.axis[axis]] = (uint8_t)lowest_bit(job->reached[axis]);
        mesh->max[job->layout.axis[axis]] = (uint8_t)highest_bit(job->reached[axis]);
    }
}

static nook_status run_phases(nook_mesher *mesher, const nook_view *view) {
    nook_mesh_job *job = &mesher->job;
    nook_status status = nook_layout_of(view, job->halo, job->options.lighting, &job->layout);
    if (status != NOOK_OK) return status;
    enter_phase(job, NOOK_PHASE_CLASSIFY);
    status = mesher->kernel->classify(job);
    if (status == NOOK_OK) {
        enter_phase(job, NOOK_PHASE_MESH);
        mesher->kernel->mesh(job);
        describe_mesh(job, job->mesh);
        enter_phase(job, NOOK_PHASE_CONNECT);
        if (job->options.find_connected_sides) nook_connect_sides(job);
        if (job->texture_too_big) status = NOOK_ERROR_TEXTURE_RANGE;
    }
    enter_phase(job, NOOK_PHASE_NONE);
    return status;
}

// Lends the job to a slab, whose faces have flat light and no AO, and go in its own streams.
static nook_status mesh_slab(nook_mesher *mesher, const nook_view *view, nook_slab *slab) {
    nook_mesh_job *job = &mesher->job;
    const nook_mesh_options options = job->options;
    const uint32_t needs = job->needs;
    const size_t quad_room = job->quad_room;
    nook_mesh *mesh = job->mesh;
    char *streams[NOOK_STREAM_COUNT];
    memcpy(streams, job->streams, sizeof streams);

    job->options =
        (nook_mesh_options){options.blocks, options.format, NOOK_AO_NONE, options.merge,
                            .lighting = options.lighting ? NOOK_LIGHTING_FLAT : NOOK_LIGHTING_NONE};
    job->needs = nook_needs_of(&job->options) & ~(uint32_t)(NOOK_NEED_TRAITS | NOOK_NEED_SHAPES);
    job->needs |= needs & (NOOK_NEED_LAMPS | NOOK_NEED_COLORS);
    if (needs & NOOK_NEED_ATLAS) job->needs ^= NOOK_NEED_ATLAS | NOOK_NEED_CORNERS;
    job->halo = 1;
    job->quad_room = NOOK_MAX_SEAM_QUADS;
    job->mesh = memset(&slab->mesh, 0, sizeof slab->mesh);
    for (int i = 0; i < NOOK_STREAM_COUNT; i++) job->streams[i] = (char *)slab->streams[i];
    const nook_status status = run_phases(mesher, view);

    job->options = options;
    job->needs = needs;
    job->quad_room = quad_room;
    job->mesh = mesh;
    memcpy(job->streams, streams, sizeof streams);
    return status;
}

// The view has been checked. The only error is NOOK_ERROR_TEXTURE_RANGE.
static nook_status mesh_seams(nook_mesher *mesher, const nook_view *view) {
    nook_mesh_job *job = &mesher->job;
    nook_layout chunk;
    nook_status status = nook_layout_unsorted(view, 1, job->options.lighting, &chunk);
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        nook_view side;
        job->mesh->seams[face].first = (uint32_t)job->mesh->quad_count;
        if (!(job->options.seam_sides >> face & 1) ||
            !nook_cut_slab(&chunk, &job->options, face, mesher->slab.data, &side))
            continue;
        if (mesh_slab(mesher, &side, mesher->slab.data) != NOOK_OK)
            status = NOOK_ERROR_TEXTURE_RANGE;
        nook_add_seam(job, &chunk, face, mesher->slab.data);
    }
    return status;
}

// Sets the mesh's sizes, and tells whether it had room.
static nook_status check_room(nook_mesh_job *job) {
    nook_mesh *mesh = job->mesh;
    if (job->needs & NOOK_NEED_ATLAS && mesh->shape_count) nook_atlas_add_open_row(job->atlas);
    if (job->needs & NOOK_NEED_ATLAS) mesh->atlas.height = job->atlas->height;
    mesh->output_size =
        mesh->quad_count *
        stream_kinds[mesh->records ? NOOK_STREAM_RECORDS : NOOK_STREAM_VERTICES].quad_bytes;
    if (mesh->light)
        mesh->light_output_size = mesh->quad_count * stream_kinds[NOOK_STREAM_LIGHT].quad_bytes;
    mesh->shape_output_size = mesh->shape_count * sizeof *mesh->shapes;
    if (mesh->shape_count > job->pick_room || mesh->shape_output_size > job->shapes.size)
        return NOOK_ERROR_BUFFER_SIZE;
    if (mesh->quad_count > job->quad_room) return NOOK_ERROR_BUFFER_SIZE;
    return mesh->atlas.height > job->options.atlas_height ? NOOK_ERROR_ATLAS_SIZE : NOOK_OK;
}

static nook_status mesh_view(nook_mesher *mesher, const nook_view *view, nook_mesh *mesh) {
    nook_mesh_job *job = &mesher->job;
    nook_mesh_options *options = &job->options;
    options->blocks = blocks_of(view, options->blocks);
    job->needs = nook_needs_of(options);
    if (!job->needs) return NOOK_ERROR_VALUE;
    if (view->colors) job->needs |= NOOK_NEED_COLORS;
    if (options->lighting && !options->white_lamps && has_colored_light(view)) {
        // Any chunk of a coloured world is refused, so that the mistake shows at once.
        if (!(job->needs & NOOK_NEED_CORNERS)) return NOOK_ERROR_NO_COLOR;
        if (!view->packed || colored_parts(view->packed)) job->needs |= NOOK_NEED_LAMPS;
    }
    job->halo = nook_ao_halo(options->ao);
    job->mesh = mesh;
    if (!options->atlas_width) options->atlas_width = 256;
    if (!options->atlas_height) options->atlas_height = 4096;
    if (!provide_memory(mesher)) return NOOK_ERROR_MEMORY;

    bool buried = false;
    if (view->packed) {
        const nook_status status = nook_check_packed(view, job->halo, options->lighting);
        if (status != NOOK_OK) return status;
        const bool sky = is_all_air(view->packed->ids[NOOK_CENTRE]);
        if (sky && options->find_connected_sides)
            memset(mesh->connected_sides, NOOK_ALL_SIDES, sizeof mesh->connected_sides);
        buried = !sky && is_buried(view->packed, options->blocks);
        if (sky || (buried && !options->seam_sides)) return NOOK_OK;
    }
    if (job->needs & NOOK_NEED_ATLAS)
        nook_atlas_start(job->atlas, mesh->atlas.width, mesh->atlas.channels);
    nook_status status = buried ? NOOK_OK : run_phases(mesher, view);
    if (status != NOOK_OK && status != NOOK_ERROR_TEXTURE_RANGE) return status;
    if (options->seam_sides && mesh_seams(mesher, view) != NOOK_OK)
        status = NOOK_ERROR_TEXTURE_RANGE;
    const nook_status room = check_room(job);
    return room != NOOK_OK ? room : status;
}

// Drops are found by reading the quads, so those go to a caller's buffer only afterwards.
static nook_status mesh_view_with_drops(nook_mesher *mesher, const nook_view *view,
                                        nook_mesh *mesh) {
    nook_mesh_options *options = &mesher->job.options;
    const nook_buffer output = options->output;
    if (!view->drops.items) return NOOK_ERROR_ARGUMENT;
    if (!nook_needs_of(options)) return NOOK_ERROR_VALUE;
    if (!reserve(mesher, true, &mesher->drops, NOOK_MAX_QUADS)) return NOOK_ERROR_MEMORY;
    options->output.data = NULL;
    const nook_status status = mesh_view(mesher, view, mesh);
    options->output = output;
    if (status != NOOK_OK) return status;
    if (nook_find_drops(mesh, view->drops, mesher->drops.data)) mesh->drops = mesher->drops.data;
    if (!output.data) return NOOK_OK;
    if (mesh->output_size > output.size) return NOOK_ERROR_BUFFER_SIZE;
    if (mesh->records)
        mesh->records = memcpy(output.data, mesh->records, mesh->output_size);
    else
        mesh->vertices = memcpy(output.data, mesh->vertices, mesh->output_size);
    return NOOK_OK;
}

nook_status nook_mesh_chunk(nook_mesher *mesher, const nook_view *view,
                            const nook_mesh_options *options, nook_mesh *mesh) {
    static const nook_mesh empty;
    if (mesh) *mesh = empty;
    if (!mesher || !view || !mesh) return NOOK_ERROR_ARGUMENT;
    mesher->job.options = options ? *options : (nook_mesh_options){0};
    nook_status status;
    while ((status = view->drops.count ? mesh_view_with_drops(mesher, view, mesh)
                                       : mesh_view(mesher, view, mesh)) == NOOK_ERROR_BUFFER_SIZE &&
           mesh->shape_count > mesher->shape_room) {
        mesher->shape_room = 2 * mesh->shape_count;
        *mesh = empty;
    }
    // Later calls need not ask for what could not be had.
    if (status == NOOK_ERROR_MEMORY && mesher->job.pick_room)
        mesher->shape_room = mesher->job.pick_room;
    if (status == NOOK_ERROR_BUFFER_SIZE || status == NOOK_ERROR_ATLAS_SIZE)
        *mesh = (nook_mesh){.atlas = {.height = mesh->atlas.height},
                            .output_size = mesh->output_size,
                            .light_output_size = mesh->light_output_size,
                            .shape_output_size = mesh->shape_output_size};
    else if (status != NOOK_OK)
        *mesh = empty;
    return status;
}
