// nook render for a .vox scene, as blocks.
#include <stdlib.h>

#include "host/renderer.h"
#include "render.h"

typedef struct block_scene {
    const nook_world_mesh *meshed;
    nook_drawn_chunk *chunks;
    nook_renderer *renderer;
} block_scene;

static void outline(const void *context, nook_framing *framing) {
    const nook_world_mesh *meshed = ((const block_scene *)context)->meshed;
    for (const nook_chunk_mesh *chunk = meshed->chunks;
         chunk < meshed->chunks + meshed->chunk_count; chunk++) {
        const nook_cell origin = nook_chunk_box(chunk->key).min;
        // Every outermost point is a corner of a top or a bottom.
        for (size_t i = 0; i < chunk->mesh.quad_count; i++) {
            const nook_quad quad = nook_quad_unpack(chunk->mesh.records[i]);
            for (int index = 0; index < 4 && quad.face / 2 == 1; index++) {
                const nook_vertex vertex = nook_quad_vertex(&quad, index);
                nook_framing_add(framing, origin.x + vertex.position[0],
                                 origin.y + vertex.position[1], origin.z + vertex.position[2]);
            }
        }
    }
}

static nook_status paint(void *context, const nook_frame *frame) {
    const block_scene *blocks = context;
    return nook_renderer_draw(blocks->renderer, frame, blocks->chunks, blocks->meshed->chunk_count);
}

static nook_status upload(const cli_scene *scene, block_scene *blocks) {
    nook_look looks[NOOK_VOX_PALETTE_SIZE];
    nook_vox_looks(scene->vox, looks);
    const nook_world_mesh *meshed = &scene->meshed;
    *blocks = (block_scene){
        meshed, calloc(meshed->chunk_count + 1, sizeof *blocks->chunks),
        nook_renderer_create(&(nook_renderer_options){looks, .look_count = NOOK_VOX_PALETTE_SIZE})};
    nook_status status = blocks->chunks && blocks->renderer ? NOOK_OK : NOOK_ERROR_MEMORY;
    const nook_mesh_options options = nook_scene_mesh_options(scene);
    for (size_t i = 0; i < meshed->chunk_count && status == NOOK_OK; i++)
        status = nook_drawn_chunk_set(&blocks->chunks[i], meshed->chunks[i].key,
                                      &meshed->chunks[i].mesh, &options);
    return status;
}

bool nook_render_blocks(const render_request *request, nook_crew *crew, cJSON *result) {
    cli_scene scene;
    block_scene blocks = {0};
    const bool done = nook_scene_open(crew, request->arguments.inputs[0], request->scene, &scene) &&
                      nook_cli_check(scene.path, upload(&scene, &blocks)) &&
                      nook_render_subject(request, (render_subject){&blocks, outline, paint});
    size_t bytes = 0;
    for (size_t i = 0; blocks.chunks && i < scene.meshed.chunk_count; i++) {
        bytes += blocks.chunks[i].bytes;
        nook_drawn_chunk_clear(&blocks.chunks[i]);
    }
    if (done) {
        nook_scene_describe(&scene, result);
        cJSON_AddNumberToObject(result, "bytes", (double)bytes);
    }
    nook_renderer_destroy(blocks.renderer);
    free(blocks.chunks);
    nook_scene_close(&scene);
    return done;
}
