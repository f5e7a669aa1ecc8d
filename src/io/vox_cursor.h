// Checked reads of the .vox format's basic types. The first fault is kept and every later read
// gives zeros, so a parser looks at the status only where it loops or indexes.
#ifndef NOOK_IO_VOX_CURSOR_H
#define NOOK_IO_VOX_CURSOR_H

#include <nook/vox.h>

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

// Records a fault with a printf-style cause, unless there is one already.
void nook_vox_fail(vox_fault *fault, nook_status status, size_t offset, const char *format, ...);

// The same for bytes that break the format's rules.
#define NOOK_VOX_DAMAGED(fault, offset, ...)                                                       \
    nook_vox_fail(fault, NOOK_ERROR_DAMAGED, offset, "damaged: " __VA_ARGS__)

// Records a status that speaks for itself, unless it is NOOK_OK. Returns it.
nook_status nook_vox_check(vox_fault *fault, nook_status status);

static inline bool cursor_ok(const vox_cursor *cursor) { return cursor->fault->status == NOOK_OK; }
static inline size_t cursor_left(const vox_cursor *cursor) { return cursor->end - cursor->at; }

// Each of these moves the cursor past what it returns.
vox_cursor nook_vox_take(vox_cursor *cursor, size_t size);
int32_t nook_vox_int(vox_cursor *cursor);
vox_cursor nook_vox_dict(vox_cursor *cursor);

// A count of items that follow, each of at least `item_size` bytes.
size_t nook_vox_count(vox_cursor *cursor, size_t item_size);

// The value of `key` in a dictionary; empty if it has none.
vox_cursor nook_vox_lookup(vox_cursor dict, const char *key);

bool nook_vox_equals(vox_cursor text, const char *string);

// Reads the value of `key` as `count` numbers. Without the key, returns false and leaves them.
bool nook_vox_numbers(vox_cursor dict, const char *key, double *numbers, int count);

// The same for whole numbers.
bool nook_vox_integers(vox_cursor dict, const char *key, int32_t *integers, int count);

#endif
