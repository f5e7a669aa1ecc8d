// The state of play, which main.c draws and player.c changes.
#ifndef SANDBOX_GAME_H
#define SANDBOX_GAME_H

#include <GLFW/glfw3.h>

#include "host/camera.h"
#include "host/renderer.h"
#include "stream.h"

typedef struct game {
    GLFWwindow *window;
    nook_gpu *gpu; // NULL before OpenGL 4.3.
    nook_renderer *renderer;
    stream chunks;
    nook_mesh_buffer buffer;
    nook_camera camera;
    double cursor[2];
    double days; // Whole at noon.
    bool clock_stopped, wireframe, near_only;
    uint16_t held_block;
} game;

extern const char controls[];

// Starts the stream for the device and the view that are chosen.
void start_stream(game *play, bool on_gpu);

void listen_to_player(game *play);
void move_player(game *play, double seconds);

#endif
