// What the command tells its user: errors, progress and results.
#ifndef NOOK_CLI_REPORT_H
#define NOOK_CLI_REPORT_H

#include <cJSON.h>
#include <nook/world.h>

// Prints "nook: SUBJECT: CAUSE" on standard error, from any thread. Returns false.
bool nook_cli_fail(const char *subject, const char *format, ...);

// Returns whether `status` is NOOK_OK, and reports it if not.
bool nook_cli_check(const char *subject, nook_status status);

// Prints on standard output, unless --quiet or --json has hidden summaries.
void nook_cli_summary(const char *format, ...);
void nook_cli_hide_summaries(void);

// Seconds since the first call.
double nook_cli_seconds(void);

// Names the work that follows, or ends it if NULL. The name must outlive the work.
void nook_cli_stage(const char *name);

// Shows how far the stage has come, if standard error is a terminal and the run is a long one.
void nook_cli_progress(size_t done, size_t count);

void nook_json_add_path(cJSON *object, const char *key, const char *path);
void nook_json_add_cell(cJSON *object, const char *key, nook_cell cell);

// Prints an object on one line.
bool nook_json_print(const cJSON *object);

// Prints the array `results`, of the inputs that worked, and deletes it. Of one input it prints
// that result alone, and of none nothing.
bool nook_json_print_results(cJSON *results, size_t input_count);

#endif
