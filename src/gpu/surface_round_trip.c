// Meshing a field in CPU memory on the GPU, for tools: upload, mesh and read back.
#include <string.h>

#include "surfacer.h"

enum {
    TEXTURE_SIDE = NOOK_CHUNK_SIZE + 2 * (NOOK_MAX_AO_RANGE + 1),
    MOST_VERTICES = 4 * 33 * 33 * 33,
    MOST_INDICES = 6 * 3 * NOOK_CHUNK_CELLS,
    COMMAND_SIZE = 20
};

// Makes those that are still missing, so that a call after a failure carries on.
static nook_status provide_objects(nook_gpu *gpu, round_trip *trip) {
    const int size[3] = {TEXTURE_SIDE, TEXTURE_SIDE, TEXTURE_SIDE};
    GLuint *const buffers[] = {&trip->buffers.vertices, &trip->buffers.indices,
                               &trip->buffers.commands};
    const size_t sizes[] = {MOST_VERTICES * sizeof(nook_surface_vertex),
                            MOST_INDICES * sizeof(uint32_t), COMMAND_SIZE};
    nook_status status = NOOK_OK;
    if (!trip->samples)
        status = nook_gpu_create_texture(gpu, GL_TEXTURE_3D, GL_R32F, size, &trip->samples);
    if (!trip->materials && status == NOOK_OK)
        status = nook_gpu_create_texture(gpu, GL_TEXTURE_3D, GL_R16UI, size, &trip->materials);
    for (int i = 0; i < 3; i++)
        if (!*buffers[i] && status == NOOK_OK)
            status = nook_gpu_size_buffer(gpu, sizes[i], NULL, buffers[i]);
    return status;
}

// One of a field's two arrays, and how GL is to take it.
typedef struct texel_source {
    const char *first;
    const ptrdiff_t *stride;
    int bytes, halo;
    GLenum format, type;
} texel_source;

static void pack_row(const char *from, ptrdiff_t stride, size_t bytes, int count, char *to) {
    if (stride == (ptrdiff_t)bytes)
        memcpy(to, from, (size_t)count * bytes);
    else
        for (int x = 0; x < count; x++) memcpy(to + (size_t)x * bytes, from + x * stride, bytes);
}

// Sample (0,0,0) goes to texel (origin, origin, origin).
static nook_status upload(nook_gpu_surfacer *surfacer, GLuint texture, const int chunk[3],
                          int origin, texel_source source) {
    nook_gpu *gpu = surfacer->gpu;
    const int halo = source.halo, corner = origin - halo;
    const int size[3] = {chunk[0] + 2 * halo, chunk[1] + 2 * halo, chunk[2] + 2 * halo};
    const size_t pitch = ((size_t)size[0] * (size_t)source.bytes + 3) / 4 * 4;
    char *texels = nook_list_reserve(&gpu->allocator, &surfacer->trip.texels,
                                     (size_t)size[1] * (size_t)size[2], pitch);
    if (!texels) return NOOK_ERROR_MEMORY;
    char *row = texels;
    for (int z = -halo; z < chunk[2] + halo; z++)
        for (int y = -halo; y < chunk[1] + halo; y++, row += pitch)
            pack_row(source.first +
                         (z * source.stride[2] + y * source.stride[1] - halo * source.stride[0]),
                     source.stride[0], (size_t)source.bytes, size[0], row);
    nook_gpu_bind_texture(gpu, NOOK_SAMPLE_UNIT, GL_TEXTURE_3D, texture);
    nook_gpu_reset_pixel_state(gpu);
    gpu->gl.TexSubImage3D(GL_TEXTURE_3D, 0, corner, corner, corner, size[0], size[1], size[2],
                          source.format, source.type, texels);
    return nook_gpu_check(gpu);
}

static nook_status upload_field(nook_gpu_surfacer *surfacer, const nook_field *field, int halo) {
    static const struct {
        int bytes;
        GLenum type;
    } kinds[] = {[NOOK_SAMPLE_FLOAT] = {4, GL_FLOAT},
                 [NOOK_SAMPLE_INT8] = {1, GL_BYTE},
                 [NOOK_SAMPLE_INT16] = {2, GL_SHORT}};
    const nook_status status =
        upload(surfacer, surfacer->trip.samples, field->size, halo,
               (texel_source){field->samples, field->stride, kinds[field->type].bytes, halo, GL_RED,
                              kinds[field->type].type});
    if (status != NOOK_OK || !field->materials) return status;
    return upload(
        surfacer, surfacer->trip.materials, field->size, halo,
        (texel_source){field->materials, field->material_stride, field->material_bytes, 1,
                       GL_RED_INTEGER,
                       field->material_bytes == 1 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_SHORT});
}

static nook_status read_back(nook_gpu_surfacer *surfacer, nook_surface_mesh *mesh) {
    nook_gpu *gpu = surfacer->gpu;
    nook_gpu_surface_counts counts;
    nook_status status = nook_gpu_surface_finish(surfacer, &counts);
    if (status != NOOK_OK || counts.triangles == 0) return status;
    const size_t vertex_bytes = counts.vertices * sizeof *mesh->vertices;
    const size_t index_bytes = 3 * counts.triangles * sizeof *mesh->indices;
    nook_surface_vertex *vertices =
        nook_list_reserve(&gpu->allocator, &surfacer->trip.mesh, vertex_bytes + index_bytes, 1);
    if (!vertices) return NOOK_ERROR_MEMORY;
    void *indices = vertices + counts.vertices;
    nook_gpu_read_buffer(gpu, surfacer->trip.buffers.vertices, 0, vertex_bytes, vertices);
    nook_gpu_read_buffer(gpu, surfacer->trip.buffers.indices, 0, index_bytes, indices);
    status = nook_gpu_check(gpu);
    if (status == NOOK_OK)
        *mesh = (nook_surface_mesh){vertices, counts.vertices, indices, counts.triangles, NULL};
    return status;
}

nook_status nook_gpu_mesh_field(nook_gpu_surfacer *surfacer, const nook_field *field,
                                const nook_surface_options *options, nook_surface_mesh *mesh) {
    if (mesh) *mesh = (nook_surface_mesh){0};
    if (!surfacer || !field || !mesh) return NOOK_ERROR_ARGUMENT;
    round_trip *trip = &surfacer->trip;
    const int halo = nook_surface_halo(options);
    nook_status status = nook_gpu_begin(surfacer->gpu);
    if (status == NOOK_OK) status = nook_field_check(field, options);
    if (status == NOOK_OK && field->coarser)
        status =
            nook_gpu_fail(surfacer->gpu, NOOK_ERROR_VALUE, "the GPU welds no levels of detail");
    if (status == NOOK_OK) status = provide_objects(surfacer->gpu, trip);
    if (status == NOOK_OK) status = upload_field(surfacer, field, halo);
    if (status != NOOK_OK) return status;
    const nook_gpu_field uploaded = {trip->samples,
                                     field->materials ? trip->materials : 0,
                                     {field->size[0], field->size[1], field->size[2]},
                                     (const int[]){halo, halo, halo},
                                     1};
    status = nook_gpu_mesh_texture(surfacer, &uploaded, options, &trip->buffers);
    return status == NOOK_OK ? read_back(surfacer, mesh) : status;
}
