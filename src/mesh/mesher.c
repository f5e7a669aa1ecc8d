// The mesher's public calls: checks, memory, and the choice of kernel.
#include <string.h>

#include "../base/memory.h"
#include "connect.h"

struct nook_mesher {
    nook_mesh_job job;
    const nook_mesh_kernel *kernel;
    nook_allocator allocator;
    // Each has room for the worst chunk, so that no later one allocates. Pages that no mesh
    // reaches are never touched.
    nook_buffer quads, light, models, beside, atlas;
};

int nook_ao_halo(nook_ao ao) { return halo_of(ao); }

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
    return mesher;
}

void nook_mesher_destroy(nook_mesher *mesher) {
    if (!mesher) return;
    const nook_allocator allocator = mesher->allocator;
    const nook_buffer buffers[] = {mesher->quads, mesher->light, mesher->models, mesher->beside,
                                   mesher->atlas};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        nook_release_aligned(&allocator, buffers[i].data, buffers[i].size);
    nook_release_aligned(&allocator, mesher, sizeof *mesher);
}

static bool reserve(nook_mesher *mesher, nook_buffer *buffer, size_t size) {
    if (buffer->size >= size) return true;
    void *data = nook_allocate_aligned(&mesher->allocator, size);
    if (!data) return false;
    nook_release_aligned(&mesher->allocator, buffer->data, buffer->size);
    *buffer = (nook_buffer){data, size};
    return true;
}

static int atlas_channels(const nook_mesh_options *options) { return options->lighting ? 4 : 1; }

// Lends the job the mesher's own arrays wherever the caller gave none.
static bool provide_buffers(nook_mesher *mesher, nook_mesh_options *options) {
    // With opaque cubes alone, a checkerboard is the worst.
    const bool plain = !options->blocks || options->blocks->plain;
    const size_t most_quads = plain ? NOOK_MAX_QUADS / 2 : NOOK_MAX_QUADS;
    if (!options->output.data) {
        if (!reserve(mesher, &mesher->quads, most_quads * quad_bytes(options->format)))
            return false;
        options->output = mesher->quads;
    }
    if (has_light_stream(options) && !options->light_output.data) {
        if (!reserve(mesher, &mesher->light, most_quads * NOOK_QUAD_LIGHT_BYTES)) return false;
        options->light_output = mesher->light;
    }
    if (!plain && !reserve(mesher, &mesher->models, NOOK_CHUNK_CELLS * sizeof(nook_model)))
        return false;
    // A word a quad is more than a volume takes.
    if (options->ao != NOOK_AO_VERTEX && options->ao != NOOK_AO_NONE &&
        !reserve(mesher, &mesher->beside, (most_quads + NOOK_MAX_LANES) * sizeof(uint32_t)))
        return false;
    if (has_atlas(options->ao) &&
        !reserve(mesher, &mesher->atlas,
                 nook_atlas_packer_size(options->atlas_width, atlas_channels(options))))
        return false;
    mesher->job.models = mesher->models.data;
    mesher->job.beside = mesher->beside.data;
    mesher->job.atlas = mesher->atlas.data;
    return true;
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

// Turns the count of each face into ranges, and the corners reached into bounds.
static void describe_mesh(const nook_mesh_job *job, nook_mesh *mesh) {
    uint32_t next = 0;
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++) {
        const uint32_t first = next;
        for (int face = 0; face < NOOK_FACE_COUNT; face++) {
            mesh->faces[layer][face].first = next;
            next += mesh->faces[layer][face].count;
        }
        mesh->layers[layer] = (nook_range){first, next - first};
    }
    for (int axis = 0; axis < 3 && job->corners[0]; axis++) {
        mesh->min[job->layout.axis[axis]] = (uint8_t)lowest_bit(job->corners[axis]);
        mesh->max[job->layout.axis[axis]] = (uint8_t)highest_bit(job->corners[axis]);
    }
}

static nook_status run_kernel(nook_mesher *mesher, const nook_view *view, nook_mesh *mesh) {
    nook_mesh_job *job = &mesher->job;
    const nook_mesh_options *options = &job->options;
    nook_status status =
        nook_layout_of(view, halo_of(options->ao), options->lighting, &job->layout);
    if (status != NOOK_OK) return status;
    job->mesh = mesh;
    if (has_atlas(options->ao))
        nook_atlas_start(job->atlas, mesh->atlas.width, mesh->atlas.channels);
    status = mesher->kernel->mesh(job);
    if (status != NOOK_OK) return status;
    if (has_atlas(options->ao)) mesh->atlas.height = job->atlas->height;
    if (!output_fits(job)) return NOOK_ERROR_BUFFER_SIZE;
    if (mesh->atlas.height > options->atlas_height) return NOOK_ERROR_ATLAS_SIZE;
    if (job->texture_too_big) return NOOK_ERROR_TEXTURE_RANGE;
    if (options->find_connected_sides) nook_connect_sides(job);
    describe_mesh(job, mesh);
    return NOOK_OK;
}

static void point_at_buffers(const nook_mesh_job *job, nook_mesh *mesh) {
    const nook_mesh_options *options = &job->options;
    if (options->format == NOOK_FORMAT_RECORDS)
        mesh->records = options->output.data;
    else
        mesh->vertices = options->output.data;
    if (has_light_stream(options)) mesh->light = options->light_output.data;
    if (has_soft_ao_stream(options->ao)) mesh->soft_ao = job->beside;
    if (has_atlas(options->ao))
        mesh->atlas = (nook_atlas){job->atlas->texels, options->atlas_width, 0,
                                   atlas_channels(options), job->beside};
    mesh->models = job->models;
}

static nook_status mesh_view(nook_mesher *mesher, const nook_view *view, nook_mesh *mesh) {
    nook_mesh_options *options = &mesher->job.options;
    if (!options_valid(options)) return NOOK_ERROR_VALUE;
    options->blocks = blocks_of(view, options->blocks);
    if (!options->atlas_width) options->atlas_width = 256;
    if (!options->atlas_height) options->atlas_height = 4096;
    if (!provide_buffers(mesher, options)) return NOOK_ERROR_MEMORY;
    point_at_buffers(&mesher->job, mesh);

    // A snapshot that does not suit the options takes the long way, to its error.
    const nook_packed_region *region = view->packed;
    if (region && nook_check_packed(view, halo_of(options->ao), options->lighting) == NOOK_OK) {
        const bool sky = is_all_air(region->ids[NOOK_CENTRE]);
        if (sky && options->find_connected_sides)
            memset(mesh->connected_sides, NOOK_ALL_SIDES, sizeof mesh->connected_sides);
        if (sky || is_buried(region, options->blocks)) return NOOK_OK;
    }
    return run_kernel(mesher, view, mesh);
}

nook_status nook_mesh_chunk(nook_mesher *mesher, const nook_view *view,
                            const nook_mesh_options *options, nook_mesh *mesh) {
    static const nook_mesh empty;
    if (mesh) *mesh = empty;
    if (!mesher || !view || !mesh) return NOOK_ERROR_ARGUMENT;
    mesher->job.options = options ? *options : (nook_mesh_options){0};
    const nook_status status = mesh_view(mesher, view, mesh);
    if (status == NOOK_ERROR_BUFFER_SIZE || status == NOOK_ERROR_ATLAS_SIZE)
        *mesh = (nook_mesh){.atlas = {.height = mesh->atlas.height},
                            .output_size = mesh->output_size,
                            .light_output_size = mesh->light_output_size};
    else if (status != NOOK_OK)
        *mesh = empty;
    return status;
}
