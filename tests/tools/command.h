// Runs the `nook` command as a user does, in a scratch folder.
#ifndef NOOK_TESTS_COMMAND_H
#define NOOK_TESTS_COMMAND_H

#include <cJSON.h>
#include <math.h>
#include <sys/types.h>

#include "support/test.h"
#include "surface.h"
#include "vox_file.h"

// A cmocka group's set-up and tear-down. The folder starts with the sample, as "sample.vox".
int nook_enter_scratch(void **state);
int nook_leave_scratch(void **state);

void nook_save_file(const char *path, const void *bytes, size_t size);

// A floor of 3x3 at x 0..2, y 0, z -3..-1 with a block on its middle, coloured (128,64,255).
void nook_save_m1(const char *path);

int nook_count_files(const char *folder);
bool nook_file_contains(const char *path, const char *text);
void nook_assert_same_files(const char *a, const char *b);

// `arguments` ends with NULL. Output goes to the files "stdout" and "stderr".
pid_t nook_start_program(const char *path, const char *const *arguments);
pid_t nook_start_command(const char *const *arguments);

// Waits, and returns the exit status, or 128 plus the signal that ended it.
int nook_wait_command(pid_t process);

#define NOOK_START(...) nook_start_command((const char *[]){"nook", __VA_ARGS__, NULL})
#define NOOK_RUN(...) nook_wait_command(NOOK_START(__VA_ARGS__))

// Checks the exit status of the last run, and that its error names `cause`.
void nook_assert_error(int status, int expected, const char *cause);

// What the last run printed, which must be one JSON object. Valid until the next call.
const cJSON *nook_printed_json(void);

// Takes what nook_json_at() does. A missing number is NaN, and fails.
#define assert_json(expected, ...)                                                                 \
    assert_true(fabs(cJSON_GetNumberValue(nook_json_at(__VA_ARGS__)) - (expected)) < 1e-4)

#endif
