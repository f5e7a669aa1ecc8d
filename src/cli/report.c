#include "report.h"

#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"

static const char *stage;
static bool summaries_hidden;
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

void nook_cli_hide_summaries(void) { summaries_hidden = true; }

void nook_cli_summary(const char *format, ...) {
    if (summaries_hidden) return;
    clear_progress();
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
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

// A name may be any bytes, and JSON must be UTF-8. A byte that is not becomes the lone surrogate
// U+DC00 plus its value, which is how Python and others spell such names.
void nook_json_add_path(cJSON *object, const char *key, const char *path) {
    char text[6 * PATH_MAX + 8] = "\"", *to = text + 1;
    for (const unsigned char *at = (const unsigned char *)path; *at && to < text + 6 * PATH_MAX;) {
        const size_t length = *at == '"' || *at == '\\' ? 0 : printable_length(at);
        const bool is_c1_control = !length && at[0] == 0xc2 && (at[1] & 0xc0) == 0x80;
        at += is_c1_control;
        to += length ? snprintf(to, 7, "%.*s", (int)length, at)
                     : snprintf(to, 7, "\\u%s%02x", *at < 0x80 || is_c1_control ? "00" : "dc", *at);
        at += length ? length : 1;
    }
    memcpy(to, "\"", 2);
    cJSON_AddRawToObject(object, key, text);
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

bool nook_json_print_results(cJSON *results, size_t input_count) {
    cJSON *all = cJSON_CreateObject();
    const cJSON *shown = input_count > 1 ? all
                         : input_count   ? cJSON_GetArrayItem(results, 0)
                                         : NULL;
    if (!cJSON_AddItemToObject(all, "files", results)) cJSON_Delete(results);
    const bool printed =
        !all ? nook_cli_check("--json", NOOK_ERROR_MEMORY) : !shown || nook_json_print(shown);
    cJSON_Delete(all);
    return printed;
}
