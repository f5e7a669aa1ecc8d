// The game, apart from its window: main.c gives it one on a desktop, and web/main.c in a browser.
#ifndef SANDBOX_GAME_H
#define SANDBOX_GAME_H

#include <GLFW/glfw3.h> // For its numbers of keys and buttons.

#include "host/camera.h"
#include "host/renderer.h"
#include "stream.h"

// Where the blocks come from. Generated terrain has only the tables.
typedef struct scene {
    nook_block_table *blocks, *gpu_blocks;
    nook_vox *vox;
    nook_world *world;
    nook_levels *levels;
} scene;

typedef struct game {
    nook_gpu *gpu; // NULL before OpenGL 4.3.
    scene shown;
    char save_folder[4096];
    nook_renderer *renderer;
    stream chunks;
    nook_mesh_buffer buffer;
    nook_camera camera;
    float detail_radius; // The least, in cells.
    double updated_at, drawn_at, frame_seconds;
    double days; // Whole at noon.
    bool clock_stopped, wireframe, near_only, keys_hidden;
    bool touched; // By the player, since the last frame was drawn.
    bool keys_down[GLFW_KEY_LAST + 1];
    uint16_t held_block;
    char message[512]; // Why the last file or key did nothing.
    char panel[2048];  // Lines of a label, a tab and a text; then the message.
} game;

// game.c. `radius` is that of full detail, in chunks.
enum { MOST_RADIUS = 12 };
game new_game(int radius);

// Shows a .vox file, or the terrain if `path` is NULL. If `save_folder` is NULL, edits go beside
// the file. A bad file changes only the message, and gives false.
bool open_scene(game *play, const char *path, const char *save_folder);
void close_scene(game *play);

// Starts the stream for the device and the view that are chosen.
void start_stream(game *play, bool on_gpu);

// Give the camera its size first. Drawing returns true when it has written the panel anew.
void update_game(game *play);
bool draw_game(game *play);

// player.c
void press_key(game *play, int key, bool down);
void press_button(game *play, int button);
void move_mouse(game *play, double right, double down);
void move_player(game *play, double seconds);
void write_panel(game *play);
const char *ao_name(nook_ao ao);

// panel.c shows the panel on a desktop. A browser has HTML for that.
void paint_panel(const char *text);
void draw_panel(void);

#endif
