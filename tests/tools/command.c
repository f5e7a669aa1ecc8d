#include "command.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static char scratch[] = "scratch-XXXXXX";
static cJSON *printed;

int nook_enter_scratch(void **state) {
    (void)state;
    if (!mkdtemp(scratch) || chdir(scratch) != 0) return -1;
    static nook_vox_file file;
    nook_file_sample(&file);
    nook_save_file("sample.vox", file.bytes, file.size);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int nook_leave_scratch(void **state) {
    (void)state;
    cJSON_Delete(printed);
    return chdir("..") || nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void nook_save_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void nook_save_m1(const char *path) {
    uint8_t voxels[10][4] = {[9] = {1, 1, 1, 1}};
    for (uint8_t i = 0; i < 9; i++) memcpy(voxels[i], (uint8_t[]){i % 3, i / 3, 0, 1}, 4);
    const uint8_t palette[1024] = {128, 64, 255, 255};
    static nook_vox_file file;
    nook_file_begin(&file, 150);
    nook_file_model(&file, 3, 3, 2, voxels, 10);
    nook_file_chunk(&file, "RGBA", "b", sizeof palette, palette);
    nook_save_file(path, file.bytes, file.size);
}

int nook_count_files(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries) return 0;
    int count = -2; // "." and "..".
    while (readdir(entries)) count++;
    closedir(entries);
    return count;
}

bool nook_file_contains(const char *path, const char *text) {
    char *whole = nook_read_file(path, NULL);
    const bool found = strstr(whole, text) != NULL;
    free(whole);
    return found;
}

void nook_assert_same_files(const char *a, const char *b) {
    size_t size_a, size_b;
    char *bytes_a = nook_read_file(a, &size_a), *bytes_b = nook_read_file(b, &size_b);
    const bool same = size_a == size_b && memcmp(bytes_a, bytes_b, size_a) == 0;
    free(bytes_a);
    free(bytes_b);
    if (!same) fail_msg("%s and %s differ", a, b);
}

pid_t nook_start_program(const char *path, const char *const *arguments) {
    char *copies[32] = {0};
    for (int i = 0; arguments[i]; i++) copies[i] = strdup(arguments[i]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "stdout", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&actions, 2, "stderr", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t process;
    assert_int_equal(posix_spawn(&process, path, &actions, NULL, copies, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; copies[i]; i++) free(copies[i]);
    return process;
}

pid_t nook_start_command(const char *const *arguments) {
    const char *moved = getenv("NOOK_COMMAND"); // For suites that were built on another machine.
    return nook_start_program(moved ? moved : NOOK_COMMAND, arguments);
}

int nook_wait_command(pid_t process) {
    int status;
    assert_int_equal(waitpid(process, &status, 0), process);
    // A sanitizer's exit status could pass for that of bad input.
    char *errors = nook_read_file("stderr", NULL);
    if (strstr(errors, "Sanitizer")) fail_msg("%s", errors);
    free(errors);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const cJSON *nook_printed_json(void) {
    char *text = nook_read_file("stdout", NULL);
    cJSON_Delete(printed);
    printed = cJSON_ParseWithOpts(text, NULL, true);
    free(text);
    assert_true(cJSON_IsObject(printed));
    return printed;
}

void nook_assert_error(int status, int expected, const char *cause) {
    assert_int_equal(status, expected);
    if (!nook_file_contains("stderr", cause)) fail_msg("the error lacks \"%s\"", cause);
}
