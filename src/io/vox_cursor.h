// Checked reads of the .vox format's basic types. The first fault is kept and every later read
// gives zeros, so a parser looks at the status only where it loops or indexes.
#ifndef NOOK_IO_VOX_CURSOR_H
#define NOOK_IO_VOX_CURSOR_H

#include <math.h>
#include <nook/vox.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct vox_fault {
    nook_status status;
    nook_vox_error *error; // May be NULL.
} vox_fault;

// The bytes of `file` from `at` up to `end`.
typedef struct vox_cursor {
    const uint8_t *file;
    size_t at, end;
    vox_fault *fault;
} vox_cursor;

#define NOOK_VOX_NO_OFFSET SIZE_MAX

static inline bool cursor_ok(const vox_cursor *cursor) { return cursor->fault->status == NOOK_OK; }
static inline size_t cursor_left(const vox_cursor *cursor) { return cursor->end - cursor->at; }

// Records a fault with a printf-style cause, unless there is one already.
static inline void nook_vox_fail(vox_fault *fault, nook_status status, size_t offset,
                                 const char *format, ...) {
    if (fault->status != NOOK_OK) return;
    fault->status = status;
    nook_vox_error *error = fault->error;
    if (!error) return;

    char cause[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const bool placed = offset != NOOK_VOX_NO_OFFSET;
    error->offset = placed ? offset : 0;
    snprintf(error->message, sizeof error->message, placed ? "%s (at byte %zu)" : "%s", cause,
             offset);
}

// The same for bytes that break the format's rules.
#define NOOK_VOX_DAMAGED(fault, offset, ...)                                                       \
    nook_vox_fail(fault, NOOK_ERROR_DAMAGED, offset, "damaged: " __VA_ARGS__)

// Records a status that speaks for itself, unless it is NOOK_OK. Returns it.
static inline nook_status nook_vox_check(vox_fault *fault, nook_status status) {
    if (status != NOOK_OK)
        nook_vox_fail(fault, status, NOOK_VOX_NO_OFFSET, "%s", nook_status_string(status));
    return status;
}

// This and the next four move the cursor past what they return.
static inline vox_cursor nook_vox_take(vox_cursor *cursor, size_t size) {
    if (size > cursor_left(cursor))
        NOOK_VOX_DAMAGED(cursor->fault, cursor->at,
                         "%zu bytes are needed, but the chunk has only %zu left", size,
                         cursor_left(cursor));
    vox_cursor taken = *cursor;
    taken.end = cursor->at += cursor_ok(cursor) ? size : 0;
    return taken;
}

static inline int32_t nook_vox_int(vox_cursor *cursor) {
    const vox_cursor taken = nook_vox_take(cursor, 4);
    if (!cursor_left(&taken)) return 0;
    const uint8_t *bytes = taken.file + taken.at;
    return (int32_t)(bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
                     (uint32_t)bytes[3] << 24);
}

// A count of items that follow, each of at least `item_size` bytes.
static inline size_t nook_vox_count(vox_cursor *cursor, size_t item_size) {
    const size_t offset = cursor->at, count = (uint32_t)nook_vox_int(cursor);
    if (count <= cursor_left(cursor) / item_size) return count;
    NOOK_VOX_DAMAGED(cursor->fault, offset, "a count of %zu is more than its chunk holds", count);
    return 0;
}

static inline vox_cursor take_string(vox_cursor *cursor) {
    return nook_vox_take(cursor, nook_vox_count(cursor, 1));
}

static inline vox_cursor nook_vox_dict(vox_cursor *cursor) {
    const size_t pairs = nook_vox_count(cursor, 8);
    vox_cursor dict = *cursor;
    for (size_t i = 0; i < 2 * pairs; i++) take_string(cursor);
    dict.end = cursor->at;
    return dict;
}

static inline bool nook_vox_equals(vox_cursor text, const char *string) {
    const size_t length = strlen(string);
    return cursor_left(&text) == length && memcmp(text.file + text.at, string, length) == 0;
}

// The value of `key` in a dictionary; empty if it has none.
static inline vox_cursor nook_vox_lookup(vox_cursor dict, const char *key) {
    while (cursor_ok(&dict) && cursor_left(&dict)) {
        const bool found = nook_vox_equals(take_string(&dict), key);
        const vox_cursor value = take_string(&dict);
        if (found) return value;
    }
    return nook_vox_take(&dict, 0);
}

// Steps over the next byte if it is one of `choices` or, as strchr has it, a NUL.
static inline bool skip_one_of(vox_cursor *text, const char *choices) {
    const bool found = cursor_left(text) && strchr(choices, text->file[text->at]);
    text->at += found;
    return found;
}

static inline double take_sign(vox_cursor *text) {
    if (skip_one_of(text, "-")) return -1;
    skip_one_of(text, "+");
    return 1;
}

// Appends digits to `*value`, and returns how many there were.
static inline int take_digits(vox_cursor *text, double *value) {
    int count = 0;
    for (; cursor_left(text) && (unsigned)(text->file[text->at] - '0') < 10; text->at++, count++)
        *value = *value * 10 + (text->file[text->at] - '0');
    return count;
}

// Not strtod, which follows the program's locale. Gives NaN if there is no number.
static inline double take_number(vox_cursor *text) {
    double digits = 0, exponent = 0;
    const double sign = take_sign(text);
    const int whole = take_digits(text, &digits);
    const int decimals = skip_one_of(text, ".,") ? take_digits(text, &digits) : 0;
    if (whole + decimals == 0) return NAN;
    if (skip_one_of(text, "eE")) {
        const double exponent_sign = take_sign(text);
        take_digits(text, &exponent);
        exponent *= exponent_sign;
    }
    return sign * digits / pow(10, decimals - exponent);
}

static inline void skip_blanks(vox_cursor *text) {
    while (skip_one_of(text, " \t\r\n")) continue;
}

// Reads the value of `key` as `count` numbers. Without the key, returns false and leaves them.
static inline bool nook_vox_numbers(vox_cursor dict, const char *key, double *numbers, int count) {
    vox_cursor text = nook_vox_lookup(dict, key);
    if (!cursor_left(&text)) return false;
    const size_t offset = text.at;
    bool finite = true;
    for (int i = 0; i < count; i++) {
        skip_blanks(&text);
        numbers[i] = take_number(&text);
        finite = finite && isfinite(numbers[i]);
    }
    skip_blanks(&text);
    if (!finite || cursor_left(&text))
        NOOK_VOX_DAMAGED(dict.fault, offset, "%s is not %s", key,
                         count == 1 ? "a number" : "three numbers");
    return cursor_ok(&dict);
}

// The same for whole numbers.
static inline bool nook_vox_integers(vox_cursor dict, const char *key, int32_t *integers,
                                     int count) {
    double numbers[3];
    if (!nook_vox_numbers(dict, key, numbers, count)) return false;
    for (int i = 0; i < count; i++) {
        if (fabs(numbers[i]) <= INT32_MAX && numbers[i] == floor(numbers[i]))
            integers[i] = (int32_t)numbers[i];
        else
            NOOK_VOX_DAMAGED(dict.fault, nook_vox_lookup(dict, key).at,
                             "%s holds %g, which is not a 32-bit integer", key, numbers[i]);
    }
    return cursor_ok(&dict);
}

#endif
