// The mesher's public calls: checks, memory, and the choice of kernel.
#include <string.h>

#include "../base/memory.h"
#include "connect.h"
#include "options.h"

struct nook_mesher {
    nook_mesh_job job;
    const nook_mesh_kernel *kernel;
    nook_allocator allocator;
    // Each has room for the worst chunk, so that no later one allocates. Pages that no mesh
    // reaches are never touched.
    nook_buffer quads, light, models;
};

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
    nook_release_aligned(&allocator, mesher->quads.data, mesher->quads.size);
    nook_release_aligned(&allocator, mesher->light.data, mesher->light.size);
    nook_release_aligned(&allocator, mesher->models.data, mesher->models.size);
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
    if (options->lighting && !options->light_output.data) {
        if (!reserve(mesher, &mesher->light, most_quads * NOOK_QUAD_LIGHT_BYTES)) return false;
        options->light_output = mesher->light;
    }
    if (!plain && !reserve(mesher, &mesher->models, NOOK_CHUNK_CELLS * sizeof(nook_model)))
        return false;
    mesher->job.models = mesher->models.data;
    return true;
}

static bool is_all_opaque(const nook_packed_ids *ids, const nook_block_table *table) {
    if (!table) return ids->palette[0] != 0;
    for (int index = 0; index < ids->palette_count; index++) {
        const uint16_t id = ids->palette[index];
        if (index && !id) continue;
        if (id >= table->count || !has_trait(table->traits[id], NOOK_TRAIT_OPAQUE) ||
            has_trait(table->traits[id], NOOK_TRAIT_MODEL))
            return false;
    }
    return true;
}

static bool is_all_air(const nook_packed_ids *ids) { return !ids->plane_count && !ids->palette[0]; }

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
    nook_status status = nook_layout_of(view, job->options.lighting, &job->layout);
    if (status != NOOK_OK) return status;
    job->mesh = mesh;
    status = mesher->kernel->mesh(job);
    if (status != NOOK_OK) return status;
    if (!output_fits(job)) return NOOK_ERROR_BUFFER_SIZE;
    if (job->texture_too_big) return NOOK_ERROR_TEXTURE_RANGE;
    if (job->options.find_connected_sides) nook_connect_sides(job);
    describe_mesh(job, mesh);
    return NOOK_OK;
}

static nook_status mesh_view(nook_mesher *mesher, const nook_view *view, nook_mesh *mesh) {
    nook_mesh_options *options = &mesher->job.options;
    if (!options_valid(options)) return NOOK_ERROR_VALUE;
    if (!provide_buffers(mesher, options)) return NOOK_ERROR_MEMORY;
    if (options->format == NOOK_FORMAT_RECORDS)
        mesh->records = options->output.data;
    else
        mesh->vertices = options->output.data;
    mesh->light = options->lighting ? options->light_output.data : NULL;
    mesh->models = mesher->job.models;

    const nook_packed_region *region = view->packed;
    if (region && options->lighting && !region->lit) return NOOK_ERROR_NO_LIGHT;
    if (region && is_all_air(region->ids[NOOK_CENTRE])) {
        if (options->find_connected_sides)
            memset(mesh->connected_sides, NOOK_ALL_SIDES, sizeof mesh->connected_sides);
        return NOOK_OK;
    }
    return region && is_buried(region, options->blocks) ? NOOK_OK : run_kernel(mesher, view, mesh);
}

nook_status nook_mesh_chunk(nook_mesher *mesher, const nook_view *view,
                            const nook_mesh_options *options, nook_mesh *mesh) {
    static const nook_mesh empty;
    if (mesh) *mesh = empty;
    if (!mesher || !view || !mesh) return NOOK_ERROR_ARGUMENT;
    mesher->job.options = options ? *options : (nook_mesh_options){0};
    const nook_status status = mesh_view(mesher, view, mesh);
    if (status == NOOK_ERROR_BUFFER_SIZE)
        *mesh = (nook_mesh){.output_size = mesh->output_size,
                            .light_output_size = mesh->light_output_size};
    else if (status != NOOK_OK)
        *mesh = empty;
    return status;
}
