// Plays the sandbox on a virtual screen, with xdotool for hands, and looks at that screen.
#include <X11/Xlib.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tools/command.h"

enum { WIDTH = 320, HEIGHT = 180, PATIENCE_SECONDS = 120 };

typedef struct screenshot {
    uint8_t pixels[HEIGHT][WIDTH][4]; // Blue, green, red and one unused.
} screenshot;

extern char **environ;
static pid_t server, game;
static Display *screen;
static Window window; // The game's.
static char title[256];

static pid_t start(char *const *arguments) {
    pid_t process = 0;
    assert_int_equal(posix_spawnp(&process, arguments[0], NULL, NULL, arguments, environ), 0);
    return process;
}

static void assert_succeeds(pid_t process) {
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    assert_int_equal(status, 0);
}

// Xvfb picks a free display and says which, and keeps its screen in a file.
static int start_server(void **state) {
    int ends[2];
    char descriptor[16], display[16] = ":";
    if (nook_enter_scratch(state) != 0 || pipe(ends) != 0) return 1;
    snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
    server = start((char *[]){"Xvfb", "-displayfd", descriptor, "-screen", "0", "320x180x24",
                              "-fbdir", ".", "-nolisten", "tcp", "-noreset", "-nocursor", NULL});
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    if (!answer || !fgets(display + 1, sizeof display - 1, answer)) return 1;
    fclose(answer);
    display[strcspn(display, "\n")] = '\0';
    screen = XOpenDisplay(display);
    if (!screen) return 1;
    XSelectInput(screen, DefaultRootWindow(screen), SubstructureNotifyMask);
    XSync(screen, False);
    return setenv("DISPLAY", display, 1) || unsetenv("WAYLAND_DISPLAY");
}

static void stop(pid_t *process) {
    if (*process && kill(*process, SIGTERM) == 0) waitpid(*process, NULL, 0);
    *process = 0;
}

static int stop_game(void **state) {
    (void)state;
    stop(&game);
    return 0;
}

static int stop_server(void **state) {
    if (screen) XCloseDisplay(screen);
    stop(&server);
    return nook_leave_scratch(state);
}

static XEvent await_event(int type, time_t deadline) {
    XEvent event;
    while (!XCheckTypedEvent(screen, type, &event)) {
        assert_true(time(NULL) < deadline && waitpid(game, NULL, WNOHANG) == 0);
        poll(&(struct pollfd){.fd = ConnectionNumber(screen), .events = POLLIN}, 1, 1000);
    }
    return event;
}

// Each new title comes from a later frame.
static void await_new_title(time_t deadline) {
    char found[sizeof title] = "";
    XSync(screen, True); // Discards the events so far.
    while (!strstr(found, "waiting") || strcmp(found, title) == 0) {
        await_event(PropertyNotify, deadline);
        char *name = NULL;
        if (XFetchName(screen, window, &name)) snprintf(found, sizeof found, "%s", name);
        XFree(name);
    }
    memcpy(title, found, sizeof title);
}

// Waits until the game has nothing left to do. The file is in the XWD format, with the pixels last.
static screenshot *settle(screenshot *shot) {
    const time_t deadline = time(NULL) + PATIENCE_SECONDS;
    for (int idle = 0; idle < 3; idle = strstr(title, "| 0 waiting") ? idle + 1 : 0)
        await_new_title(deadline);
    FILE *file = fopen("Xvfb_screen0", "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, -(long)sizeof *shot, SEEK_END), 0);
    assert_int_equal(fread(shot, sizeof *shot, 1, file), 1);
    fclose(file);
    return shot;
}

#define HANDS(...) assert_succeeds(start((char *[]){"xdotool", __VA_ARGS__, NULL}))

// With the clock stopped, in the day, and the panel hidden.
static void start_game(char *scene) {
    XSync(screen, True);
    game = start((char *[]){NOOK_SANDBOX, "-r", "2", "-w", "320", scene, NULL});
    window = await_event(MapNotify, time(NULL) + PATIENCE_SECONDS).xmap.window;
    XSelectInput(screen, window, PropertyChangeMask);
    await_new_title(time(NULL) + PATIENCE_SECONDS);
    HANDS("key", "p", "h");
}

static void quit_game(void) {
    HANDS("key", "Escape");
    const pid_t leaving = game;
    game = 0;
    assert_succeeds(leaving);
}

// The mean difference, 0..255, in a square of 20 pixels. `b` may be NULL, for black.
static int change_at(const screenshot *a, const screenshot *b, int left, int top) {
    int sum = 0;
    for (int y = top; y < top + 20; y++)
        for (int x = left; x < left + 20; x++)
            for (int i = 0; i < 3; i++)
                sum += abs(a->pixels[y][x][i] - (b ? b->pixels[y][x][i] : 0));
    return sum / (20 * 20 * 3);
}

static int change_in_middle(const screenshot *a, const screenshot *b) {
    return change_at(a, b, WIDTH / 2 - 10, HEIGHT / 2 - 10);
}

static long eye_z(void) { return strtol(strrchr(title, ',') + 1, NULL, 10); }

static void test_edits_show_and_survive_a_restart(void **state) {
    (void)state;
    static screenshot day, dug, night, lit, later;
    start_game(NULL);
    settle(&day);
    HANDS("click", "1");
    assert_memory_not_equal(settle(&dug), &day, sizeof day);
    assert_int_equal(change_at(&dug, &day, 0, HEIGHT - 20), 0);

    HANDS("key", "n");
    assert_true(2 * change_in_middle(settle(&night), NULL) < change_in_middle(&dug, NULL));
    HANDS("key", "3", "click", "3");
    assert_true(change_in_middle(settle(&lit), NULL) > 2 * change_in_middle(&night, NULL));
    quit_game();

    start_game(NULL);
    HANDS("key", "n");
    assert_memory_equal(settle(&later), &lit, sizeof lit);
    // Far enough that every chunk makes way for another.
    const long start_z = eye_z();
    HANDS("keydown", "ctrl+w");
    const time_t deadline = time(NULL) + PATIENCE_SECONDS;
    while (labs(eye_z() - start_z) < 5L * NOOK_CHUNK_SIZE) await_new_title(deadline);
    HANDS("keyup", "ctrl+w");
    assert_true(2 * change_in_middle(settle(&later), NULL) < change_in_middle(&lit, NULL));
    quit_game();
}

static void test_a_key_switches_levels_of_detail(void **state) {
    (void)state;
    static screenshot far, near;
    start_game(NULL);
    settle(&far);
    assert_non_null(strstr(title, "chunks to 4096"));
    HANDS("key", "l");
    settle(&near);
    assert_non_null(strstr(title, "chunks to 64"));
    int most = 0; // Along the horizon.
    for (int left = 0; left < WIDTH; left += 20)
        if (change_at(&far, &near, left, 35) > most) most = change_at(&far, &near, left, 35);
    assert_true(most > 15);
    assert_true(change_at(&far, &near, WIDTH / 2, HEIGHT - 20) <= 1);
    quit_game();
}

static void test_keys_switch_how_a_vox_file_is_drawn(void **state) {
    (void)state;
    static screenshot vertex, other;
    nook_save_m1("m1.vox");
    start_game("m1.vox");
    const uint8_t *block = settle(&vertex)->pixels[HEIGHT / 2 - 6][WIDTH / 2];
    assert_true(block[0] > block[2] + 60 && block[2] > block[1] + 30); // (128,64,255), shaded.

    HANDS("key", "g");
    assert_int_equal(change_in_middle(settle(&other), &vertex), 0);
    assert_non_null(strstr(title, "vertex AO on the GPU"));
    HANDS("key", "g", "o");
    assert_true(change_in_middle(settle(&other), &vertex) >= 2);
    assert_non_null(strstr(title, "no AO on the CPU"));
    HANDS("key", "o", "o");
    assert_int_equal(change_in_middle(settle(&other), &vertex), 0);
    assert_non_null(strstr(title, "shader AO on the CPU"));
    HANDS("key", "f");
    assert_true(change_in_middle(settle(&other), &vertex) >= 2);
    HANDS("key", "f", "click", "1");
    assert_true(change_in_middle(settle(&other), &vertex) >= 2);
    HANDS("key", "h");
    assert_true(2 * change_at(settle(&other), NULL, 60, HEIGHT - 20) <
                change_at(&vertex, NULL, 60, HEIGHT - 20)); // The dark panel.
    quit_game();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(test_edits_show_and_survive_a_restart, stop_game),
        cmocka_unit_test_teardown(test_a_key_switches_levels_of_detail, stop_game),
        cmocka_unit_test_teardown(test_keys_switch_how_a_vox_file_is_drawn, stop_game)};
    return cmocka_run_group_tests(tests, start_server, stop_server);
}
