// Draws a .vox scene from one corner, straight from the mesher's quads. It needs no GPU.
#include <float.h>
#include <nook/vox.h>
#include <stdlib.h>

#include "host/canvas.h"
#include "host/world_mesh.h"

enum { WIDTH = 960, SAMPLES = 2, MARGIN = 24 * SAMPLES };

typedef struct overview {
    const nook_vox *vox;
    const nook_world_mesh *meshed;
    float left, top, right, bottom, zoom; // What the picture covers, and its pixels a unit.
    nook_canvas canvas;
} overview;

// Seen from +X, +Y and +Z, so only those faces show.
static nook_canvas_vertex project(nook_cell origin, nook_vertex vertex) {
    const float x = (float)(origin.x + vertex.position[0]);
    const float y = (float)(origin.y + vertex.position[1]);
    const float z = (float)(origin.z + vertex.position[2]);
    const float towards = 0.6f * x + 0.8f * z;
    return (nook_canvas_vertex){.x = 0.8f * x - 0.6f * z,
                                .y = 0.5f * towards - 0.866f * y,
                                .depth = 0.866f * towards + 0.5f * y};
}

static void measure(overview *picture, nook_cell origin, const nook_quad *quad) {
    for (int i = 0; i < 4; i++) {
        const nook_canvas_vertex corner = project(origin, nook_quad_vertex(quad, i));
        picture->left = fminf(picture->left, corner.x);
        picture->right = fmaxf(picture->right, corner.x);
        picture->top = fminf(picture->top, corner.y);
        picture->bottom = fmaxf(picture->bottom, corner.y);
    }
}

static void draw(overview *picture, nook_cell origin, const nook_quad *quad) {
    static const float daylight[3][3] = {{0.42f, 0.46f, 0.6f}, {1, 1, 1}, {0.8f, 0.74f, 0.66f}};
    const nook_material *material = &picture->vox->materials[quad->texture];
    nook_canvas_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        const nook_vertex vertex = nook_quad_vertex(quad, i);
        corners[i] = project(origin, vertex);
        corners[i].x = MARGIN + (corners[i].x - picture->left) * picture->zoom;
        corners[i].y = MARGIN + (corners[i].y - picture->top) * picture->zoom;
        const float ao = nook_brightness_strong().at_occlusion[vertex.occlusion];
        for (int c = 0; c < 3; c++)
            corners[i].color[c] = picture->canvas.srgb.linear[material->color[c]] *
                                  fmaxf(ao * daylight[quad->face / 2][c], material->emission);
    }
    nook_canvas_quad(&picture->canvas, corners, 1 - material->transparency);
}

// Glass comes last, over what lies behind it.
static void each_quad(overview *picture, void (*visit)(overview *, nook_cell, const nook_quad *)) {
    for (int layer = 0; layer < NOOK_LAYER_COUNT; layer++)
        for (size_t i = 0; i < picture->meshed->chunk_count; i++) {
            const nook_chunk_mesh *chunk = &picture->meshed->chunks[i];
            const nook_range range = chunk->mesh.layers[layer];
            for (size_t j = range.first; j < range.first + range.count; j++) {
                const nook_quad quad = nook_quad_unpack(chunk->mesh.records[j]);
                if (quad.face % 2 == 0) visit(picture, nook_chunk_box(chunk->key).min, &quad);
            }
        }
}

static nook_status save(const nook_canvas *large, const char *path) {
    nook_canvas small;
    if (!nook_canvas_init(&small, large->width / SAMPLES, large->height / SAMPLES))
        return NOOK_ERROR_MEMORY;
    nook_canvas_shrink(&small, 0, 0, large, SAMPLES);
    const nook_image image = nook_canvas_image(&small);
    FILE *file = fopen(path, "wb");
    const nook_status status = file ? nook_write_png(file, &image) : NOOK_ERROR_FILE;
    if (file) fclose(file);
    nook_canvas_release(&small);
    return status;
}

static nook_status paint(const nook_vox *vox, const nook_world_mesh *meshed, const char *path) {
    const float far = meshed->quads ? FLT_MAX : 0;
    overview picture = {vox, meshed, .left = far, .top = far, .right = -far, .bottom = -far};
    each_quad(&picture, measure);
    const float across = picture.right - picture.left, down = picture.bottom - picture.top;
    picture.zoom = (WIDTH * SAMPLES - 2 * MARGIN) / fmaxf(1, fmaxf(across, down));
    const int width = ((int)(across * picture.zoom) + 2 * MARGIN) / SAMPLES * SAMPLES;
    const int height = ((int)(down * picture.zoom) + 2 * MARGIN) / SAMPLES * SAMPLES;

    const size_t pixels = (size_t)width * (size_t)height;
    float *depths = malloc(pixels * sizeof *depths);
    nook_status status = NOOK_ERROR_MEMORY;
    if (depths && nook_canvas_init(&picture.canvas, width, height)) {
        for (size_t i = 0; i < pixels; i++) depths[i] = -FLT_MAX;
        picture.canvas.depths = depths;
        nook_canvas_fill(&picture.canvas, (nook_rect){0, 0, width, height},
                         (nook_rgb){{206, 226, 240}});
        each_quad(&picture, draw);
        status = save(&picture.canvas, path);
    }
    nook_canvas_release(&picture.canvas);
    free(depths);
    return status;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: overview IN.vox OUT.png\n", stderr);
        return 2;
    }
    nook_vox *vox;
    nook_vox_error error;
    if (nook_vox_load(argv[1], &(nook_vox_options){.error = &error}, &vox) != NOOK_OK) {
        fprintf(stderr, "%s: %s\n", argv[1], error.message);
        return 1;
    }
    nook_world *world;
    nook_status status = nook_world_create(NULL, &world);
    if (status == NOOK_OK) status = nook_vox_place(vox, NULL, world, NULL);

    nook_crew crew = {.pool = nook_pool_create(0, NULL)};
    if (!crew.pool) status = NOOK_ERROR_MEMORY;
    const nook_mesh_options options = {.blocks = vox->blocks, .merge = NOOK_MERGE_ALL};
    nook_world_mesh meshed = {0};
    if (status == NOOK_OK) status = nook_mesh_world(&crew, world, options, &meshed);
    if (status == NOOK_OK) status = paint(vox, &meshed, argv[2]);
    if (status != NOOK_OK) fprintf(stderr, "%s: %s\n", argv[2], nook_status_string(status));

    nook_world_mesh_release(&meshed);
    nook_crew_release(&crew);
    nook_world_destroy(world);
    nook_vox_destroy(vox);
    return status != NOOK_OK;
}
