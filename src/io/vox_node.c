// The scene graph's chunks, nTRN, nGRP, nSHP and LAYR, and their keyframes.
#include <string.h>

#include "vox_reader.h"

typedef struct keyframe {
    int64_t frame;
    int32_t model; // Of a shape.
    vox_cursor dict;
} keyframe;

// The keyframes on either side of a frame. They are the same one outside the animation.
typedef struct moment {
    int64_t frame;
    keyframe before, after;
} moment;

static bool flag(vox_cursor dict, const char *key) {
    int32_t value = 0;
    nook_vox_integers(dict, key, &value, 1);
    return value != 0;
}

static keyframe take_keyframe(vox_cursor *keys, vox_kind kind) {
    const int32_t model = kind == NOOK_VOX_SHAPE ? nook_vox_int(keys) : NOOK_VOX_NONE;
    const vox_cursor dict = nook_vox_dict(keys);
    int32_t frame = 0;
    nook_vox_integers(dict, "_f", &frame, 1);
    return (keyframe){frame, model, dict};
}

// Finds the first and last of `count` keyframes, which may come in any order.
static moment find_ends(vox_cursor keys, size_t count, vox_kind kind) {
    moment ends = {.before = take_keyframe(&keys, kind)};
    ends.after = ends.before;
    for (size_t i = 1; i < count; i++) {
        const keyframe key = take_keyframe(&keys, kind);
        if (key.frame < ends.before.frame) ends.before = key;
        if (key.frame > ends.after.frame) ends.after = key;
    }
    return ends;
}

static moment read_keyframes(vox_reader *reader, vox_cursor *keys, vox_kind kind, bool loops) {
    const size_t offset = keys->at, count = nook_vox_count(keys, 4);
    if (count == 0)
        nook_vox_fail(keys->fault, NOOK_ERROR_DAMAGED, offset, "damaged: a node has no frame");
    moment now = find_ends(*keys, count, kind);
    const int64_t first = now.before.frame, last = now.after.frame;
    if (last >= reader->scene->vox.frame_count) reader->scene->vox.frame_count = (uint32_t)last + 1;

    now.frame = reader->frame < first ? first : reader->frame;
    if (now.frame > last)
        now.frame = loops ? first + (now.frame - first) % (last - first + 1) : last;
    for (size_t i = 0; i < count; i++) {
        const keyframe key = take_keyframe(keys, kind);
        if (key.frame <= now.frame && key.frame > now.before.frame) now.before = key;
        if (key.frame >= now.frame && key.frame < now.after.frame) now.after = key;
    }
    return now;
}

// The file's axis that each of ours lies along, and which way: our (x,y,z) is its (x,z,-y).
static const int file_axis[3] = {0, 2, 1}, file_sign[3] = {1, 1, -1};

static void read_rotation(vox_cursor dict, int8_t rotation[3][3]) {
    int32_t bits = 4;
    nook_vox_integers(dict, "_r", &bits, 1);
    const int first = bits & 3, second = bits >> 2 & 3;
    if (bits < 0 || bits > UINT8_MAX || first == 3 || second == 3 || first == second)
        nook_vox_fail(dict.fault, NOOK_ERROR_DAMAGED, nook_vox_lookup(dict, "_r").at,
                      "damaged: %d is not a rotation", bits);
    const int file_column[3] = {first, second, 3 - first - second};
    for (int row = 0; row < 3; row++) {
        const int sign = bits >> (4 + file_axis[row]) & 1 ? -file_sign[row] : file_sign[row];
        for (int column = 0; column < 3; column++)
            rotation[row][column] =
                (int8_t)(file_column[file_axis[row]] == file_axis[column] ? sign * file_sign[column]
                                                                          : 0);
    }
}

// Between keyframes a node slides, and keeps the earlier one's rotation.
static nook_vox_transform transform_at(const moment *now) {
    nook_vox_transform transform;
    read_rotation(now->before.dict, transform.rotation);
    int32_t from[3] = {0}, to[3] = {0};
    nook_vox_integers(now->before.dict, "_t", from, 3);
    nook_vox_integers(now->after.dict, "_t", to, 3);
    const int64_t gone = now->frame - now->before.frame, left = now->after.frame - now->frame;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t a = from[file_axis[axis]], b = to[file_axis[axis]];
        const int64_t between = gone + left ? (a * left + b * gone) / (gone + left) : a;
        transform.translation[axis] = (int32_t)(file_sign[axis] * between);
    }
    return transform;
}

// Moves the name back a byte to make room for a NUL, which spoils its dictionary.
static const char *keep_name(vox_reader *reader, vox_cursor name) {
    const size_t length =
        cursor_left(&name) < NOOK_VOX_MAX_NAME ? cursor_left(&name) : NOOK_VOX_MAX_NAME;
    if (length == 0) return "";
    char *text = (char *)vox_bytes_to_rewrite(reader, name) - 1;
    memmove(text, text + 1, length);
    text[length] = '\0';
    return text;
}

// Reads what every node starts with.
static vox_record begin_record(vox_reader *reader, vox_cursor *content, vox_kind kind,
                               bool *loops) {
    vox_record record = {.kind = kind, .offset = content->at, .layer = NOOK_VOX_NONE};
    record.id = nook_vox_int(content);
    const vox_cursor attributes = nook_vox_dict(content);
    record.hidden = flag(attributes, "_hidden");
    record.transform = vox_shift(0, 0, 0);
    if (loops) *loops = flag(attributes, "_loop");
    record.name = keep_name(reader, nook_vox_lookup(attributes, "_name"));
    return record;
}

void nook_vox_read_transform(vox_reader *reader, vox_cursor *content) {
    bool loops;
    vox_record record = begin_record(reader, content, NOOK_VOX_TRANSFORM, &loops);
    record.children = nook_vox_take(content, 4);
    nook_vox_take(content, 4); // Reserved.
    record.layer = nook_vox_int(content);
    const moment now = read_keyframes(reader, content, record.kind, loops);
    record.transform = transform_at(&now);
    vox_append(reader, &reader->records, &record, sizeof record);
}

void nook_vox_read_group(vox_reader *reader, vox_cursor *content) {
    vox_record record = begin_record(reader, content, NOOK_VOX_GROUP, NULL);
    record.children = nook_vox_take(content, 4 * nook_vox_count(content, 4));
    vox_append(reader, &reader->records, &record, sizeof record);
}

void nook_vox_read_shape(vox_reader *reader, vox_cursor *content) {
    bool loops;
    vox_record record = begin_record(reader, content, NOOK_VOX_SHAPE, &loops);
    record.model = read_keyframes(reader, content, record.kind, loops).before.model;
    vox_append(reader, &reader->records, &record, sizeof record);
}

void nook_vox_read_layer(vox_reader *reader, vox_cursor *content) {
    const int32_t id = nook_vox_int(content);
    if (flag(nook_vox_dict(content), "_hidden") && id != NOOK_VOX_NONE)
        vox_append(reader, &reader->hidden_layers, &id, sizeof id);
}
