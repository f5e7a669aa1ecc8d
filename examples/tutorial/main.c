// The program of docs/tutorial.md. It writes chunk.png, edited.png and slice.png.
#include <nook/nook.h>
#include <pthread.h>
#include <string.h>

#include "engine.h"

enum { AIR, GRASS, SAND, BRICK };

static uint16_t ids[34][34][34]; // By z, y and x. Cell (0,0,0) is ids[1][1][1].

static void fill(int x0, int y0, int z0, int x1, int y1, int z1, uint16_t id) {
    for (int z = z0; z < z1; z++)
        for (int y = y0; y < y1; y++)
            for (int x = x0; x < x1; x++) ids[z + 1][y + 1][x + 1] = id;
}

static void build_scene(void) {
    fill(0, 0, 0, 32, 1, 32, GRASS);
    for (int i = 0; i < 4; i++) fill(2 + 2 * i, 1, 2 + 2 * i, 17 - 2 * i, 2 + i, 17 - 2 * i, SAND);
    fill(4, 1, 22, 19, 7, 24, BRICK);
    for (int x = 6; x < 18; x += 4) fill(x, 1, 22, x + 3, 5, 24, AIR);
}

static void prepare_to_draw(void) {
    static uint32_t indices[6 * NOOK_MAX_QUADS];
    nook_quad_indices(NOOK_MAX_QUADS, indices);

    GLuint vertex_array, buffers[2];
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
    glVertexAttribIPointer(0, 1, GL_UNSIGNED_INT, 0, NULL); // The I keeps it an integer.
    glEnableVertexAttribArray(0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glEnable(GL_FRAMEBUFFER_SRGB);

    // An isometric camera, by columns, and a linear colour for each id.
    const float chunk_to_clip[4][4] = {{0.03f, -0.024f, -0.01f, 0},
                                       {0, 0.056f, -0.01f, 0},
                                       {-0.03f, -0.024f, -0.01f, 0},
                                       {0, 0.64f, 0, 1}};
    const float palette[4][3] = {[GRASS] = {0.3f, 0.55f, 0.15f},
                                 [SAND] = {0.9f, 0.75f, 0.45f},
                                 [BRICK] = {0.8f, 0.3f, 0.2f}};
    const GLuint program = load_program("chunk.vert", "chunk.frag");
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "chunk_to_clip"), 1, false, *chunk_to_clip);
    glUniform3fv(glGetUniformLocation(program, "palette"), 4, *palette);
    glClearColor(0.7f, 0.8f, 0.95f, 1);
}

static void draw(const nook_mesh *mesh) {
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)mesh->output_size, mesh->vertices, GL_STATIC_DRAW);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElements(GL_TRIANGLES, (GLsizei)(6 * mesh->quad_count), GL_UNSIGNED_INT, NULL);
}

typedef struct mesh_job {
    uint16_t ids[34][34][34];
    nook_mesher *mesher; // One thread at a time may use it, so each worker has its own.
    nook_mesh *result;
    nook_status status;
} mesh_job;

static void *work(void *argument) {
    mesh_job *job = argument;
    const nook_view view = nook_view_padded_u16(&job->ids[0][0][0]);
    nook_mesh mesh;
    job->status = mesh_chunk(job->mesher, &view, NULL, &mesh);
    if (job->status == NOOK_OK) job->status = nook_mesh_copy(&mesh, NULL, &job->result);
    return NULL;
}

static void save_slice(const nook_mesh *mesh) {
    static uint8_t pixels[512 * 512 * 3];
    const nook_slice_options options = {.outline = true};
    check(nook_mesh_slice(mesh, NOOK_FACE_POS_Y, 0, &options, pixels, sizeof pixels));
    save_png("slice.png", &(nook_image){pixels, 512, 512, 3});
}

int main(void) {
    build_scene();
    nook_mesher *mesher = nook_mesher_create(NULL);
    const nook_view view = nook_view_padded_u16(&ids[0][0][0]);
    nook_mesh mesh;
    check(mesh_chunk(mesher, &view, NULL, &mesh));
    printf("%zu quads in %zu bytes\n", mesh.quad_count, mesh.output_size);

    open_screen();
    prepare_to_draw();
    draw(&mesh);
    save_screen("chunk.png");

    fill(23, 1, 8, 28, 10, 13, BRICK);
    static mesh_job job;
    memcpy(job.ids, ids, sizeof ids);
    job.mesher = mesher;
    pthread_t worker;
    if (pthread_create(&worker, NULL, work, &job) != 0) return 1;
    // The game goes on here: it may edit `ids`, and it draws the old vertices.
    pthread_join(worker, NULL);
    check(job.status);
    draw(job.result);
    save_screen("edited.png");

    save_slice(job.result);

    nook_mesh_destroy(job.result);
    nook_mesher_destroy(mesher);
    return 0;
}
