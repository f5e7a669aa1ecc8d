// Making and freeing a GPU mesher.
#include "mesher.h"

#include <stdio.h>
#include <string.h>

#include "../base/memory.h"

enum { NOOK_DEFAULT_CHUNKS = 1024, NOOK_FIRST_QUADS = 1 << 14 };

static const char mesh_source[] =
#include "mesh.comp.inc"
    ;
static const char repack_source[] =
#include "mesh_repack.comp.inc"
    ;

static nook_status settle_options(nook_gpu *gpu, nook_gpu_mesher_options *options) {
    if ((unsigned)options->merge > NOOK_MERGE_NONE ||
        (unsigned)options->lighting > NOOK_LIGHTING_FLAT)
        return NOOK_ERROR_VALUE;
    if (options->ao != NOOK_AO_VERTEX && options->ao != NOOK_AO_NONE &&
        options->ao != NOOK_AO_KERNEL3 && options->ao != NOOK_AO_KERNEL5)
        return nook_gpu_fail(gpu, NOOK_ERROR_VALUE,
                             "on the GPU, AO is vertex, kernel3, kernel5 or none");
    if (!options->chunk_capacity) options->chunk_capacity = NOOK_DEFAULT_CHUNKS;
    if (options->chunk_capacity <= NOOK_GPU_MAX_CHUNKS) return NOOK_OK;
    return nook_gpu_fail(gpu, NOOK_ERROR_LIMIT, "%zu chunks, where the most is %d",
                         options->chunk_capacity, NOOK_GPU_MAX_CHUNKS);
}

static size_t control_size(size_t capacity) {
    return sizeof(nook_mesh_control) + capacity * sizeof(uint32_t);
}

static void *allocate_zeroed(const nook_gpu *gpu, size_t size) {
    void *memory = nook_allocate(&gpu->allocator, size);
    return memory ? memset(memory, 0, size) : NULL;
}

static nook_status allocate_slots(nook_gpu_mesher *mesher, const nook_gpu_mesher_options *options) {
    const nook_gpu *gpu = mesher->gpu;
    const size_t capacity = options->chunk_capacity;
    if (!nook_slot_map_init(&gpu->allocator, (int)capacity, &mesher->map)) return NOOK_ERROR_MEMORY;
    mesher->states = allocate_zeroed(gpu, capacity * sizeof *mesher->states);
    mesher->slots = allocate_zeroed(gpu, capacity * sizeof *mesher->slots);
    mesher->control = nook_allocate(&gpu->allocator, control_size(capacity));
    if (!mesher->states || !mesher->slots || !mesher->control) return NOOK_ERROR_MEMORY;

    static const uint32_t merged_layers[] = {[NOOK_MERGE_SORTABLE] =
                                                 1 << NOOK_LAYER_OPAQUE | 1 << NOOK_LAYER_CUTOUT,
                                             [NOOK_MERGE_ALL] = (1 << NOOK_LAYER_COUNT) - 1,
                                             [NOOK_MERGE_NONE] = 0};
    *mesher->control = (nook_mesh_control){.repack_groups = {0, 1, 1},
                                           .chunk_capacity = (uint32_t)capacity,
                                           .merged_layers = merged_layers[options->merge]};
    return NOOK_OK;
}

// The bricks make as near a cube as they can.
static nook_status create_textures(nook_gpu_mesher *mesher) {
    int *bricks = mesher->bricks, size[3];
    bricks[0] = bricks[1] = bricks[2] = 1;
    for (int axis = 0; bricks[0] * bricks[1] * bricks[2] < mesher->map.capacity; axis++)
        bricks[axis % 3]++;
    for (int axis = 0; axis < 3; axis++) size[axis] = bricks[axis] * brick_pitch(&mesher->brick);
    const nook_status status = nook_gpu_create_texture(mesher->gpu, GL_TEXTURE_3D, GL_R16UI, size,
                                                       &mesher->textures[NOOK_ID_TEXTURE]);
    if (status != NOOK_OK || !mesher->brick.lit) return status;
    return nook_gpu_create_texture(mesher->gpu, GL_TEXTURE_3D, GL_R8UI, size,
                                   &mesher->textures[NOOK_LIGHT_TEXTURE]);
}

static nook_status create_chunk_buffers(nook_gpu_mesher *mesher, const nook_block_table *blocks) {
    const size_t capacity = (size_t)mesher->map.capacity;
    const size_t sizes[] = {[NOOK_CONTROL_BUFFER] = control_size(capacity),
                            [NOOK_SLOT_BUFFER] = capacity * sizeof(nook_chunk_slot),
                            [NOOK_RESULT_BUFFER] = capacity * sizeof(nook_chunk_result),
                            [NOOK_COMMAND_BUFFER] =
                                capacity * NOOK_LAYER_COUNT * NOOK_COMMAND_SIZE};
    nook_status status = NOOK_OK;
    for (int i = 0; i < NOOK_RECORD_BUFFER && status == NOOK_OK; i++)
        status = i == NOOK_BLOCK_BUFFER
                     ? nook_gpu_create_blocks(mesher, blocks)
                     : nook_gpu_size_buffer(mesher->gpu, sizes[i], NULL, &mesher->buffers[i]);
    return status;
}

static nook_status compile(nook_gpu_mesher *mesher, const nook_gpu_mesher_options *options) {
    char head[80];
    snprintf(head, sizeof head, "#version 430\n#define NOOK_AO %d\n#define NOOK_LIGHTING %d",
             (int)options->ao, (int)options->lighting);
    const char *const mesh[] = {head, strchr(mesh_source, '\n'), NULL};
    const char *const repack[] = {repack_source, NULL};
    nook_gpu *gpu = mesher->gpu;
    GLuint *program = &gpu->mesh_programs[options->ao][options->lighting];
    const nook_status status = *program ? NOOK_OK : nook_gpu_compute_program(gpu, mesh, program);
    mesher->program = *program;
    if (status != NOOK_OK || gpu->repack_program) return status;
    return nook_gpu_compute_program(gpu, repack, &gpu->repack_program);
}

nook_status nook_gpu_mesher_create(nook_gpu *gpu, const nook_gpu_mesher_options *options,
                                   nook_gpu_mesher **mesher) {
    if (mesher) *mesher = NULL;
    if (!gpu || !mesher) return NOOK_ERROR_ARGUMENT;
    nook_gpu_mesher_options settled = options ? *options : (nook_gpu_mesher_options){0};
    nook_status status = nook_gpu_begin(gpu);
    if (status == NOOK_OK) status = settle_options(gpu, &settled);
    if (status != NOOK_OK) return status;

    nook_gpu_mesher *made = allocate_zeroed(gpu, sizeof *made);
    if (!made) return NOOK_ERROR_MEMORY;
    made->gpu = gpu;
    made->soft = settled.ao == NOOK_AO_KERNEL3 || settled.ao == NOOK_AO_KERNEL5;
    made->shades_by_shape =
        settled.ao == NOOK_AO_VERTEX || settled.lighting == NOOK_LIGHTING_SMOOTH;
    made->white_lamps = settled.white_lamps;
    made->grows = !settled.quad_capacity;
    made->brick.halo = nook_ao_halo(settled.ao);
    made->brick.lit = settled.lighting != NOOK_LIGHTING_NONE;
    status = allocate_slots(made, &settled);
    if (status == NOOK_OK)
        status = nook_gpu_size_quad_buffers(made,
                                            made->grows ? NOOK_FIRST_QUADS : settled.quad_capacity);
    if (status == NOOK_OK) status = create_chunk_buffers(made, settled.blocks);
    if (status == NOOK_OK) status = create_textures(made);
    if (status == NOOK_OK) status = compile(made, &settled);
    if (status == NOOK_OK)
        *mesher = made;
    else
        nook_gpu_mesher_destroy(made);
    return status;
}

void nook_gpu_mesher_destroy(nook_gpu_mesher *mesher) {
    if (!mesher) return;
    const nook_gl_table *gl = &mesher->gpu->gl;
    gl->DeleteBuffers(NOOK_MESH_BUFFERS, mesher->buffers);
    gl->DeleteTextures(NOOK_MESH_TEXTURES, mesher->textures);

    const nook_allocator *allocator = &mesher->gpu->allocator;
    const size_t capacity = (size_t)mesher->map.capacity;
    nook_list_release(allocator, &mesher->read_back);
    nook_release(allocator, mesher->control, control_size(capacity));
    nook_release(allocator, mesher->slots, capacity * sizeof *mesher->slots);
    nook_release(allocator, mesher->states, capacity * sizeof *mesher->states);
    nook_slot_map_release(allocator, &mesher->map);
    nook_release(allocator, mesher, sizeof *mesher);
}

nook_gpu_buffers nook_gpu_mesher_buffers(const nook_gpu_mesher *mesher) {
    if (!mesher) return (nook_gpu_buffers){0};
    const size_t layer_size = (size_t)mesher->map.capacity * NOOK_COMMAND_SIZE;
    return (nook_gpu_buffers){.records = mesher->buffers[NOOK_RECORD_BUFFER],
                              .light = mesher->buffers[NOOK_LIGHT_BUFFER],
                              .soft_ao = mesher->buffers[NOOK_SOFT_AO_BUFFER],
                              .commands = mesher->buffers[NOOK_COMMAND_BUFFER],
                              .command_offsets = {0, layer_size, 2 * layer_size},
                              .command_count = mesher->map.count,
                              .slot_table = mesher->buffers[NOOK_SLOT_BUFFER]};
}
