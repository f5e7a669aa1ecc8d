#include "report.h"

#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

static const char *stage;
static atomic_bool progress_shown;

static void clear_progress(void) {
    if (atomic_exchange(&progress_shown, false)) fputs("\r\033[K", stderr);
}

bool nook_cli_fail(const char *subject, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    clear_progress();
    fprintf(stderr, "nook: %s: %s\n", subject, cause);
    return false;
}

bool nook_cli_check(const char *subject, nook_status status) {
    return status == NOOK_OK || nook_cli_fail(subject, "%s", nook_status_string(status));
}

double nook_cli_seconds(void) {
    static double start = -1;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const double seconds = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
    if (start < 0) start = seconds;
    return seconds - start;
}

void nook_cli_stage(const char *name) {
    stage = name;
    const bool was_shown = progress_shown;
    clear_progress();
    if (was_shown && name) {
        fprintf(stderr, "%s...", name);
        progress_shown = true;
    }
}

void nook_cli_progress(size_t done, size_t count) {
    static double due = 0.3;
    if (!stage || nook_cli_seconds() < due) return;
    due = nook_cli_seconds() + 0.1;
    if (!isatty(STDERR_FILENO)) return;
    fprintf(stderr, "\r%s... %zu%%\033[K", stage, 100 * done / count);
    progress_shown = true;
}

void nook_json_add_path(cJSON *object, const char *key, const char *path) {
    char text[PATH_MAX];
    cJSON_AddStringToObject(object, key, copy_printable(text, sizeof text, path));
}

void nook_json_add_cell(cJSON *object, const char *key, nook_cell cell) {
    cJSON_AddItemToObject(object, key, cJSON_CreateIntArray((int[]){cell.x, cell.y, cell.z}, 3));
}

bool nook_json_print(const cJSON *object) {
    char *text = cJSON_PrintUnformatted(object);
    const bool printed = nook_cli_check("--json", text ? NOOK_OK : NOOK_ERROR_MEMORY);
    if (printed) puts(text);
    cJSON_free(text);
    return printed;
}
