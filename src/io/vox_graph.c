// The scene graph: the nTRN, nGRP, nSHP and LAYR chunks, their keyframes, and the tree they make.
#include <stdlib.h>
#include <string.h>

#include "vox_reader.h"

typedef enum vox_kind { NOOK_VOX_TRANSFORM, NOOK_VOX_GROUP, NOOK_VOX_SHAPE } vox_kind;

// A node as the file has it, at the frame asked for.
typedef struct vox_record {
    int32_t id; // First, so that records sort as ids do.
    vox_kind kind;
    size_t offset;
    bool hidden, being_visited;
    const char *name;
    vox_cursor children; // Their ids.
    int32_t layer, model;
    nook_vox_transform transform;
} vox_record;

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
    if (count == 0) NOOK_VOX_DAMAGED(keys->fault, offset, "a node has no frame");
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
        NOOK_VOX_DAMAGED(dict.fault, nook_vox_lookup(dict, "_r").at, "%d is not a rotation", bits);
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

typedef struct graph_walk {
    vox_reader *reader;
    uint64_t visits, voxels;
    uint64_t chunks; // The most that the copies so far can touch.
    int depth;
} graph_walk;

static int compare_ids(const void *a, const void *b) {
    const int32_t left = *(const int32_t *)a, right = *(const int32_t *)b;
    return (left > right) - (left < right);
}

static void *find_id(const nook_list *sorted, int32_t id, size_t item_size) {
    return sorted->count ? bsearch(&id, sorted->items, sorted->count, item_size, compare_ids)
                         : NULL;
}

void nook_vox_locate(const nook_vox_transform *transform, nook_cell pivot, nook_cell voxel,
                     int32_t cell[3]) {
    // Twice the voxel's centre is odd, so taking 1 from it and halving rounds down.
    const int32_t doubled[3] = {2 * (voxel.x - pivot.x) + 1, 2 * (voxel.y - pivot.y) + 1,
                                2 * (voxel.z - pivot.z) + 1};
    for (int axis = 0; axis < 3; axis++) {
        const int8_t *row = transform->rotation[axis];
        const int32_t turned = row[0] * doubled[0] + row[1] * doubled[1] + row[2] * doubled[2];
        cell[axis] = (turned - 1) / 2 + transform->translation[axis];
    }
}

// Returns false if the result is too far from the origin.
static bool compose(const nook_vox_transform *outer, const nook_vox_transform *inner,
                    nook_vox_transform *result) {
    for (int row = 0; row < 3; row++) {
        const int8_t *by = outer->rotation[row];
        int64_t translation = outer->translation[row];
        for (int i = 0; i < 3; i++) {
            translation += (int64_t)by[i] * inner->translation[i];
            result->rotation[row][i] =
                (int8_t)(by[0] * inner->rotation[0][i] + by[1] * inner->rotation[1][i] +
                         by[2] * inner->rotation[2][i]);
        }
        if (llabs(translation) > NOOK_VOX_MAX_TRANSLATION) return false;
        result->translation[row] = (int32_t)translation;
    }
    return true;
}

static void include_cell(nook_box *box, const int32_t cell[3], bool first) {
    int32_t *const min[3] = {&box->min.x, &box->min.y, &box->min.z};
    int32_t *const max[3] = {&box->max.x, &box->max.y, &box->max.z};
    for (int axis = 0; axis < 3; axis++) {
        if (first || cell[axis] < *min[axis]) *min[axis] = cell[axis];
        if (first || cell[axis] >= *max[axis]) *max[axis] = cell[axis] + 1;
    }
}

static uint64_t chunks_in(nook_box box) {
    const nook_chunk_key low = nook_chunk_key_of(box.min),
                         high = nook_chunk_key_of(
                             (nook_cell){box.max.x - 1, box.max.y - 1, box.max.z - 1});
    return (uint64_t)(high.x - low.x + 1) * (uint64_t)(high.y - low.y + 1) *
           (uint64_t)(high.z - low.z + 1);
}

// Returns the new node's number.
static int32_t add_node(vox_reader *reader, const vox_record *record, int32_t parent) {
    nook_list *list = &reader->scene->nodes;
    const nook_vox_node *nodes = list->items;
    const nook_vox_transform above =
        parent == NOOK_VOX_NONE ? vox_shift(0, 0, 0) : nodes[parent].global;
    nook_vox_node node = {
        .name = record->name, .parent = parent, .model = NOOK_VOX_NONE, .local = record->transform};
    if (!compose(&above, &node.local, &node.global))
        nook_vox_fail(&reader->fault, NOOK_ERROR_LIMIT, record->offset,
                      "node %d is past the limit of %d cells from the origin", record->id,
                      NOOK_VOX_MAX_TRANSLATION);
    vox_append(reader, list, &node, sizeof node);
    return (int32_t)list->count - 1;
}

static void show_model(graph_walk *walk, const vox_record *shape, int32_t node_number) {
    vox_scene *scene = walk->reader->scene;
    vox_fault *fault = &walk->reader->fault;
    if ((uint32_t)shape->model >= scene->vox.model_count)
        NOOK_VOX_DAMAGED(fault, shape->offset, "node %d shows model %d, which does not exist",
                         shape->id, shape->model);
    if (fault->status != NOOK_OK) return;
    nook_vox_node *node = (nook_vox_node *)scene->nodes.items + node_number;
    const nook_vox_model *model = &scene->vox.models[shape->model];
    node->model = shape->model;
    if (model->voxel_count == 0) return;

    const nook_cell end = model->bounds.max;
    const nook_cell corners[2] = {model->bounds.min, {end.x - 1, end.y - 1, end.z - 1}};
    nook_box box = {0};
    for (int i = 0; i < 2; i++) {
        int32_t cell[3];
        nook_vox_locate(&node->global, model->pivot, corners[i], cell);
        include_cell(&box, cell, i == 0);
        include_cell(&scene->vox.bounds, cell, i == 0 && walk->voxels == 0);
    }
    walk->voxels += model->voxel_count;
    walk->chunks += chunks_in(box) < model->voxel_count ? chunks_in(box) : model->voxel_count;
    if (walk->voxels > NOOK_VOX_MAX_VOXELS)
        nook_vox_fail(fault, NOOK_ERROR_LIMIT, shape->offset,
                      "the scene is past the limit of %d voxels", NOOK_VOX_MAX_VOXELS);
    if (walk->chunks > NOOK_VOX_MAX_CHUNKS && chunks_in(scene->vox.bounds) > NOOK_VOX_MAX_CHUNKS)
        nook_vox_fail(fault, NOOK_ERROR_LIMIT, shape->offset,
                      "the scene is past the limit of %d chunks", NOOK_VOX_MAX_CHUNKS);
}

// Finds the node that byte `offset` refers to. Returns NULL if the walk must not go into it.
static vox_record *enter(graph_walk *walk, int32_t id, size_t offset) {
    vox_reader *reader = walk->reader;
    vox_fault *fault = &reader->fault;
    vox_record *record = find_id(&reader->records, id, sizeof *record);
    if (!record)
        NOOK_VOX_DAMAGED(fault, offset, "node %d does not exist", id);
    else if (record->being_visited)
        NOOK_VOX_DAMAGED(fault, offset, "the scene graph has a cycle through node %d", id);
    else if (walk->depth == NOOK_VOX_MAX_DEPTH)
        nook_vox_fail(fault, NOOK_ERROR_LIMIT, offset,
                      "the scene graph is past the limit of %d nodes deep", NOOK_VOX_MAX_DEPTH);
    else if (++walk->visits > NOOK_VOX_MAX_NODES)
        nook_vox_fail(fault, NOOK_ERROR_LIMIT, offset, "the scene is past the limit of %d nodes",
                      NOOK_VOX_MAX_NODES);
    else if (!record->hidden && !find_id(&reader->hidden_layers, record->layer, sizeof(int32_t)))
        return record;
    return NULL;
}

// A transform and the group or shape under it make one node. `joins` says that `parent` is such
// a transform's.
static void visit(graph_walk *walk, int32_t id, size_t offset, int32_t parent, bool joins) {
    vox_record *record = enter(walk, id, offset);
    if (!record) return;
    const bool is_transform = record->kind == NOOK_VOX_TRANSFORM;
    const int32_t node = joins && !is_transform ? parent : add_node(walk->reader, record, parent);
    if (record->kind == NOOK_VOX_SHAPE) {
        show_model(walk, record, node);
        return;
    }
    record->being_visited = true;
    walk->depth++;
    for (vox_cursor children = record->children; cursor_ok(&children) && cursor_left(&children);) {
        const size_t child_offset = children.at;
        visit(walk, nook_vox_int(&children), child_offset, node, is_transform);
    }
    walk->depth--;
    record->being_visited = false;
}

static void sort_records(vox_reader *reader) {
    vox_record *records = reader->records.items;
    qsort(records, reader->records.count, sizeof *records, compare_ids);
    for (size_t i = 1; i < reader->records.count; i++)
        if (records[i].id == records[i - 1].id)
            NOOK_VOX_DAMAGED(&reader->fault, records[i].offset, "two nodes have the id %d",
                             records[i].id);
    if (reader->hidden_layers.count)
        qsort(reader->hidden_layers.items, reader->hidden_layers.count, sizeof(int32_t),
              compare_ids);
}

// Unfolds the file's graph, in which nodes may be shared, into a tree of the visible ones.
void nook_vox_unfold_graph(vox_reader *reader) {
    nook_vox *vox = &reader->scene->vox;
    if (reader->records.count == 0 && vox->model_count) {
        vox->frame_count = (uint32_t)vox->model_count;
        const vox_record lone = {.kind = NOOK_VOX_SHAPE,
                                 .name = "",
                                 .layer = NOOK_VOX_NONE,
                                 .model = (int32_t)reader->frame,
                                 .transform = reader->lone_model_place};
        vox_append(reader, &reader->records, &lone, sizeof lone);
    }
    if (reader->frame >= vox->frame_count)
        nook_vox_fail(&reader->fault, NOOK_ERROR_VALUE, NOOK_VOX_NO_OFFSET,
                      "there is no frame %u: the file's last frame is %u", reader->frame,
                      vox->frame_count - 1);
    if (reader->fault.status != NOOK_OK || reader->records.count == 0) return;

    const size_t first_offset = ((const vox_record *)reader->records.items)->offset;
    sort_records(reader);
    visit(&(graph_walk){.reader = reader}, 0, first_offset, NOOK_VOX_NONE, false);
    vox->nodes = reader->scene->nodes.items;
    vox->node_count = reader->scene->nodes.count;
}
