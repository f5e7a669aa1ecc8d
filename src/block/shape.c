#include "shape.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "../base/bits.h"
#include "../base/memory.h"
#include "../base/point3.h"

// Turning and mirroring. Byte `axis` of an orientation is the face that the positive side of that
// axis has moved to, XORed with its own, so that all zero is no change.

static int moved_face(const uint8_t orientation[3], int face) {
    return face ^ orientation[face / 2];
}

static uint8_t moved_sides(const uint8_t orientation[3], int sides) {
    int moved = sides & ~NOOK_ALL_SIDES;
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        moved |= (sides >> face & 1) << moved_face(orientation, face);
    return (uint8_t)moved;
}

static bool is_orientation(const uint8_t orientation[3]) {
    return (orientation[0] | orientation[1] | orientation[2]) < 8 &&
           moved_sides(orientation, NOOK_ALL_SIDES) == NOOK_ALL_SIDES;
}

// A block that cannot be moved gets an orientation that the table refuses.
static nook_block moved_block(nook_block block, nook_face given, const uint8_t move[3]) {
    nook_block moved = block;
    if ((unsigned)given >= NOOK_FACE_COUNT || !is_orientation(block.orientation)) {
        moved.orientation[0] = UINT8_MAX;
        return moved;
    }
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        moved.textures[moved_face(move, face)] = block.textures[face];
        moved.orientation[face / 2] =
            (uint8_t)(face ^ moved_face(move, moved_face(block.orientation, face)));
    }
    // A cross has one texture, which is the first.
    if (block.shape == NOOK_SHAPE_CROSS) moved.textures[0] = block.textures[0];
    moved.hiding_sides = moved_sides(move, block.hiding_sides);
    moved.light_stopping_sides = moved_sides(move, block.light_stopping_sides);
    return moved;
}

nook_block nook_block_turn(nook_block block, nook_face axis, int quarter_turns) {
    const int u = (int)(((unsigned)axis / 2 + 1) % 3), v = (u + 1) % 3;
    uint8_t quarter[3] = {0};
    quarter[u] = (uint8_t)(2 * u ^ 2 * v ^ ((int)axis & 1));
    quarter[v] = quarter[u] ^ 1;
    block = moved_block(block, axis, (uint8_t[3]){0});
    for (unsigned turn = 0; turn < (unsigned)quarter_turns % 4; turn++)
        block = moved_block(block, axis, quarter);
    return block;
}

nook_block nook_block_mirror(nook_block block, nook_face face) {
    uint8_t mirror[3] = {0};
    mirror[(unsigned)face / 2 % 3] = 1;
    return moved_block(block, face, mirror);
}

// Coordinates are snapped to a fine grid, on which mirroring is exact and equal ends compare equal.
static void move_point(const uint8_t orientation[3], const float from[3], float to[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int face = moved_face(orientation, 2 * axis);
        const float snapped = floorf(from[axis] * 65536 + 0.5f) / 65536;
        to[face / 2] = face & 1 ? 1 - snapped : snapped;
    }
}

static bool is_mirrored(const uint8_t orientation[3]) {
    const int x = moved_face(orientation, 0), y = moved_face(orientation, 2),
              z = moved_face(orientation, 4);
    return ((x ^ y ^ z) & 1) == (y / 2 == (x / 2 + 1) % 3);
}

// Checks.

static const char *boxes_fault(const nook_block_box *boxes, size_t count) {
    if (count > NOOK_MAX_BLOCK_BOXES) return "it has over 64 boxes or arms";
    if (count && !boxes) return "its boxes or arms are NULL";
    for (size_t i = 0; i < count; i++) {
        int flat_axes = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float low = boxes[i].min[axis], high = boxes[i].max[axis];
            if (!isfinite(low) || !isfinite(high)) return "a box has a NaN or an infinity";
            if (low > high) return "a box has a min above its max";
            if (low < 0 || high > 1) return "a box is not within 0..1";
            flat_axes += low == high;
        }
        if (flat_axes > 1) return "a box is only a line or a point";
    }
    return NULL;
}

// Its length is the quad's area.
static point3 area_of(const nook_block_quad *quad) {
    const point3 a = point_sub(point_load(quad->corners[2]), point_load(quad->corners[0]));
    const point3 b = point_sub(point_load(quad->corners[3]), point_load(quad->corners[1]));
    return point_scale(point_cross(a, b), 0.5);
}

static const char *quad_fault(const nook_block_quad *quad) {
    for (int i = 0; i < 12; i++) {
        const float coordinate = quad->corners[i / 3][i % 3];
        if (!isfinite(coordinate) || !isfinite(quad->uvs[i / 3][i % 2]))
            return "a quad has a NaN or an infinity";
        if (coordinate < -1 || coordinate > 2) return "a quad is not within -1..2";
    }
    if (quad->cull_side > NOOK_ALL_SIDES || quad->cull_side & (quad->cull_side - 1))
        return "a quad's cull_side is not 1 << face";
    return point_length(area_of(quad)) > 0 ? NULL : "a quad has no area";
}

const char *nook_shape_fault(const nook_block *block) {
    if (!is_orientation(block->orientation))
        return "it was turned about something that is not a face";
    const bool boxes = block->box_count || block->arm_count;
    if (boxes != (block->shape == NOOK_SHAPE_BOXES))
        return boxes ? "it has boxes, but another shape" : "it has no boxes";
    if ((block->quad_count != 0) != (block->shape == NOOK_SHAPE_QUADS))
        return block->quad_count ? "it has quads, but another shape" : "it has no quads";
    if (block->quad_count > NOOK_MAX_BLOCK_QUADS) return "it has over 1024 quads";
    if (block->quad_count && !block->quads) return "its quads are NULL";
    const char *fault = boxes_fault(block->boxes, block->box_count);
    if (!fault) fault = boxes_fault(block->arms, block->arm_count);
    for (size_t i = 0; i < block->quad_count && !fault; i++) fault = quad_fault(&block->quads[i]);
    return fault;
}

// Rectangles. One that faces along an axis has the next two axes as its u and v.

typedef struct {
    float low[2], high[2];
} rectangle;

static const rectangle whole_side = {{0, 0}, {1, 1}};

// Rectangles that do not overlap.
typedef struct {
    rectangle pieces[NOOK_MAX_BLOCK_QUADS];
    int count;
    bool overflowed;
} region;

static void start_region(region *area, rectangle first) {
    area->pieces[0] = first;
    area->count = first.low[0] < first.high[0] && first.low[1] < first.high[1];
    area->overflowed = false;
}

static bool overlap(rectangle a, rectangle b) {
    return fmaxf(a.low[0], b.low[0]) < fminf(a.high[0], b.high[0]) &&
           fmaxf(a.low[1], b.low[1]) < fminf(a.high[1], b.high[1]);
}

static bool contains(rectangle outer, rectangle inner) {
    return outer.low[0] <= inner.low[0] && outer.low[1] <= inner.low[1] &&
           outer.high[0] >= inner.high[0] && outer.high[1] >= inner.high[1];
}

static void add_piece(region *area, rectangle piece) {
    area->overflowed |= area->count == NOOK_MAX_BLOCK_QUADS;
    if (!area->overflowed) area->pieces[area->count++] = piece;
}

static void cut_out(region *area, rectangle hole) {
    for (int i = area->count; i--;) {
        rectangle rest = area->pieces[i];
        if (!overlap(rest, hole)) continue;
        area->pieces[i] = area->pieces[--area->count];
        for (int along = 0; along < 2; along++) {
            rectangle before = rest, after = rest;
            if (rest.low[along] < hole.low[along]) {
                rest.low[along] = before.high[along] = hole.low[along];
                add_piece(area, before);
            }
            if (rest.high[along] > hole.high[along]) {
                rest.high[along] = after.low[along] = hole.high[along];
                add_piece(area, after);
            }
        }
    }
}

static bool is_empty(const region *area) { return !area->count && !area->overflowed; }

// Grows `a` by `b` if they share a whole edge.
static bool join(rectangle *a, rectangle b) {
    for (int along = 0; along < 2; along++)
        if (a->low[!along] == b.low[!along] && a->high[!along] == b.high[!along] &&
            (a->high[along] == b.low[along] || b.high[along] == a->low[along])) {
            a->low[along] = fminf(a->low[along], b.low[along]);
            a->high[along] = fmaxf(a->high[along], b.high[along]);
            return true;
        }
    return false;
}

// The builder.

// One of a block's quads, before it becomes a template.
typedef struct {
    nook_block_quad quad;
    int face;       // The nearest to the way it looks.
    bool flat;      // It lies in a plane across that face's axis,
    bool filled;    // and is all of `bounds`.
    float position; // Along that axis; the mean if it is not flat.
    rectangle bounds;
} draft;

// More rectangles than this are left out, which only hides less.
enum { NOOK_OUTLINE_PIECES = 16 };
typedef struct {
    int count;
    rectangle pieces[NOOK_OUTLINE_PIECES];
} outline;

struct nook_shape_builder {
    nook_block_table *table;
    draft drafts[NOOK_MAX_BLOCK_QUADS];
    int draft_count;
    bool too_many;
    region area;
    outline outlines[NOOK_MAX_OUTLINES];
    // Hash tables of those and of the templates. A slot is 0, or a number plus one.
    uint32_t outline_slots[2 * NOOK_MAX_OUTLINES], template_slots[2 * NOOK_MAX_TEMPLATES];
};

// The slot that holds the item among `items` with the bytes of `item`, or else a free one.
static uint32_t *find_slot(uint32_t *slots, size_t slot_count, const void *items, const void *item,
                           size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)item + i, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    }
    size_t slot = (size_t)(hash >> 32) % slot_count;
    while (slots[slot] && memcmp((const char *)items + (slots[slot] - 1) * size, item, size) != 0)
        slot = (slot + 1) % slot_count;
    return &slots[slot];
}

// Once every number is taken, new outlines count as none, which only hides less.
static uint16_t number_outline(nook_shape_builder *builder, const outline *wanted) {
    size_t *count = &builder->table->outline_count;
    uint32_t *slot = find_slot(builder->outline_slots, 2 * NOOK_MAX_OUTLINES, builder->outlines,
                               wanted, sizeof *wanted);
    if (!*slot && *count < NOOK_MAX_OUTLINES) {
        builder->outlines[(*count)++] = *wanted;
        *slot = (uint32_t)*count;
    }
    return *slot ? (uint16_t)(*slot - 1) : NOOK_NO_OUTLINE;
}

nook_shape_builder *nook_shape_builder_create(nook_block_table *table) {
    nook_shape_builder *builder = nook_allocate(&table->allocator, sizeof *builder);
    if (!builder) return NULL;
    builder->table = table;
    memset(builder->outline_slots, 0, sizeof builder->outline_slots);
    memset(builder->template_slots, 0, sizeof builder->template_slots);
    number_outline(builder, &(outline){0});
    number_outline(builder, &(outline){1, {whole_side}});
    if (nook_list_append(&table->allocator, &table->sets, &(nook_quad_set){0},
                         sizeof(nook_quad_set)))
        return builder;
    nook_release(&table->allocator, builder, sizeof *builder);
    return NULL;
}

bool nook_shape_builder_finish(nook_shape_builder *builder) {
    nook_block_table *table = builder->table;
    const size_t count = table->outline_count;
    uint16_t *covered =
        nook_list_reserve(&table->allocator, &table->covered, count * count, sizeof *covered);
    for (size_t i = 0; covered && i < count * count; i++) {
        const outline *own = &builder->outlines[i / count], *other = &builder->outlines[i % count];
        covered[i] = 0;
        for (int piece = 0; piece < own->count; piece++) {
            start_region(&builder->area, own->pieces[piece]);
            for (int k = 0; k < other->count; k++) cut_out(&builder->area, other->pieces[k]);
            covered[i] |= (uint16_t)(is_empty(&builder->area) << piece);
        }
    }
    // The mesher may read any of a set's first 64 uses.
    uint32_t *spare = nook_list_reserve(&table->allocator, &table->uses, 64, sizeof *spare);
    if (spare) memset(spare, 0, 64 * sizeof *spare);
    nook_release(&table->allocator, builder, sizeof *builder);
    return covered && spare;
}

// Drafts.

static draft rectangular_draft(const nook_block *block, int face, float position,
                               rectangle bounds) {
    const int normal = face / 2, u = (normal + 1) % 3, v = (normal + 2) % 3;
    draft made = {{.texture = block->textures[face]}, face, true, true, position, bounds};
    for (int i = 0; i < 4; i++) {
        const int turn = (face & 1 ? -i : i) & 3;
        float *corner = made.quad.corners[i];
        corner[normal] = position;
        corner[u] = turn == 1 || turn == 2 ? bounds.high[0] : bounds.low[0];
        corner[v] = turn >= 2 ? bounds.high[1] : bounds.low[1];
        // The image lies as it does on a cube.
        const float x = corner[0], y = corner[1], z = corner[2];
        const float uvs[NOOK_FACE_COUNT][2] = {{1 - z, 1 - y}, {z, 1 - y}, {x, z},
                                               {x, 1 - z},     {x, 1 - y}, {1 - x, 1 - y}};
        memcpy(made.quad.uvs[i], uvs[face], sizeof uvs[face]);
    }
    return made;
}

// Adds a piece of a box's face, joined with any earlier pieces that carry it on.
static void add_rectangle(nook_shape_builder *builder, const nook_block *block, int face,
                          float position, rectangle bounds) {
    for (int i = builder->draft_count; i--;) {
        const draft *other = &builder->drafts[i];
        if (other->face != face || other->position != position || !join(&bounds, other->bounds))
            continue;
        builder->drafts[i] = builder->drafts[--builder->draft_count];
        i = builder->draft_count;
    }
    builder->too_many |= builder->draft_count == NOOK_MAX_BLOCK_QUADS;
    if (!builder->too_many)
        builder->drafts[builder->draft_count++] = rectangular_draft(block, face, position, bounds);
}

static nook_block_box moved_box(const uint8_t orientation[3], nook_block_box box) {
    float a[3] = {0}, b[3] = {0};
    move_point(orientation, box.min, a);
    move_point(orientation, box.max, b);
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = fminf(a[axis], b[axis]);
        box.max[axis] = fmaxf(a[axis], b[axis]);
    }
    return box;
}

static rectangle section_of(const nook_block_box *box, int face) {
    const int u = (face / 2 + 1) % 3, v = (face / 2 + 2) % 3;
    return (rectangle){{box->min[u], box->min[v]}, {box->max[u], box->max[v]}};
}

static float side_of(const nook_block_box *box, int face) {
    return face & 1 ? box->min[face / 2] : box->max[face / 2];
}

// Whether a box fills the space just in front of a plane that looks towards `face`.
static bool is_in_front(const nook_block_box *box, int face, float position) {
    return box->min[face / 2] <= position && position <= box->max[face / 2] &&
           side_of(box, face) != position;
}

// Adds what shows of one face of `boxes[own]`. Of two faces in one plane, the earlier is kept.
static void add_box_face(nook_shape_builder *builder, const nook_block *block,
                         const nook_block_box *boxes, int count, int own, int face) {
    const float position = side_of(&boxes[own], face);
    region *area = &builder->area;
    start_region(area, section_of(&boxes[own], face));
    for (int i = 0; i < count; i++)
        if (is_in_front(&boxes[i], face, position) ||
            (i < own && side_of(&boxes[i], face) == position))
            cut_out(area, section_of(&boxes[i], face));
    builder->too_many |= area->overflowed;
    for (int k = 0; k < area->count; k++)
        add_rectangle(builder, block, face, position, area->pieces[k]);
}

// `arms` is a mask of sides.
static void draft_boxes(nook_shape_builder *builder, const nook_block *block, int arms) {
    nook_block_box boxes[5 * NOOK_MAX_BLOCK_BOXES];
    int count = 0;
    for (size_t i = 0; i < block->box_count; i++)
        boxes[count++] = moved_box(block->orientation, block->boxes[i]);
    for (int turns = 0; turns < 4 && arms; turns++) {
        const nook_block turned = nook_block_turn((nook_block){0}, NOOK_FACE_POS_Y, turns);
        const int side =
            moved_face(block->orientation, moved_face(turned.orientation, NOOK_FACE_POS_X));
        for (size_t i = 0; i < block->arm_count && arms >> side & 1; i++)
            boxes[count++] =
                moved_box(block->orientation, moved_box(turned.orientation, block->arms[i]));
    }
    builder->draft_count = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++)
        for (int own = 0; own < count && !builder->too_many; own++)
            add_box_face(builder, block, boxes, count, own, face);
}

static double component(point3 a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }

static draft free_draft(const uint8_t orientation[3], const nook_block_quad *given) {
    draft made = {.quad = *given, .flat = true, .bounds = {{2, 2}, {-1, -1}}};
    for (int i = 0; i < 4; i++) {
        const int from = is_mirrored(orientation) ? -i & 3 : i;
        move_point(orientation, given->corners[from], made.quad.corners[i]);
        memcpy(made.quad.uvs[i], given->uvs[from], sizeof given->uvs[from]);
    }
    made.quad.cull_side = moved_sides(orientation, given->cull_side);
    const point3 area = area_of(&made.quad), size = point_abs(area);
    const int normal = size.y >= size.x && size.y >= size.z ? 1 : size.x >= size.z ? 0 : 2;
    made.face = 2 * normal + (component(area, normal) < 0);
    for (int i = 0; i < 4; i++) {
        const float *corner = made.quad.corners[i];
        made.flat &= corner[normal] == made.quad.corners[0][normal];
        made.position += corner[normal] / 4;
        for (int along = 0; along < 2; along++) {
            made.bounds.low[along] =
                fminf(made.bounds.low[along], corner[(normal + 1 + along) % 3]);
            made.bounds.high[along] =
                fmaxf(made.bounds.high[along], corner[(normal + 1 + along) % 3]);
        }
    }
    made.filled =
        made.flat && component(size, normal) == (double)(made.bounds.high[0] - made.bounds.low[0]) *
                                                    (made.bounds.high[1] - made.bounds.low[1]);
    return made;
}

static void draft_quads(nook_shape_builder *builder, const nook_block *block) {
    const nook_block_quad cross[2] = {{{{0, 0, 0}, {1, 0, 1}, {1, 1, 1}, {0, 1, 0}},
                                       {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                       block->textures[0],
                                       0,
                                       true},
                                      {{{0, 0, 1}, {1, 0, 0}, {1, 1, 0}, {0, 1, 1}},
                                       {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
                                       block->textures[0],
                                       0,
                                       true}};
    const bool crossed = block->shape == NOOK_SHAPE_CROSS;
    builder->draft_count = crossed ? 2 : (int)block->quad_count;
    for (int i = 0; i < builder->draft_count; i++)
        builder->drafts[i] = free_draft(block->orientation, crossed ? &cross[i] : &block->quads[i]);
}

// What follows from the drafts.

// Whether a quad lies on the side of the cell that it faces, and is seen only from outside.
static bool is_on_side(const draft *piece) {
    return piece->flat && piece->position == (piece->face & 1 ? 0.0f : 1.0f) &&
           !piece->quad.two_sided && contains(whole_side, piece->bounds);
}

// The area that the quads show towards `face`.
static double area_towards(const nook_shape_builder *builder, int face) {
    double sum = 0;
    for (const draft *piece = builder->drafts; piece < builder->drafts + builder->draft_count;
         piece++)
        sum += greater(0, component(area_of(&piece->quad), face / 2) * (face & 1 ? -1 : 1));
    return sum;
}

// By the divergence theorem, so it holds for a model that has no base too.
static double volume_of(const nook_shape_builder *builder) {
    double sum = 0;
    for (const draft *piece = builder->drafts; piece < builder->drafts + builder->draft_count;
         piece++)
        for (int i = 0; i < 4 && !piece->quad.two_sided; i++)
            sum += area_of(&piece->quad).y * piece->quad.corners[i][1] / 4;
    return sum;
}

static uint16_t outline_on(nook_shape_builder *builder, int face) {
    outline found = {0};
    double area = 0;
    start_region(&builder->area, whole_side);
    for (const draft *piece = builder->drafts; piece < builder->drafts + builder->draft_count;
         piece++) {
        if (piece->face != face || !is_on_side(piece) || !piece->filled) continue;
        cut_out(&builder->area, piece->bounds);
        if (found.count < NOOK_OUTLINE_PIECES) found.pieces[found.count++] = piece->bounds;
        area += point_length(area_of(&piece->quad));
    }
    // A model that is open behind this side would show the hole where the hidden face was.
    if (area_towards(builder, face ^ 1) < lesser(area, 1) - 1e-6) return NOOK_NO_OUTLINE;
    return is_empty(&builder->area) ? NOOK_WHOLE_SIDE : number_outline(builder, &found);
}

// A shape may close its cell along an axis with neither side, as a shelf at half height does. Light
// is then stopped at the nearer one. Returns that as a mask, or 0.
static int side_of_barrier(nook_shape_builder *builder, int axis) {
    double moment = 0;
    start_region(&builder->area, whole_side);
    for (const draft *piece = builder->drafts; piece < builder->drafts + builder->draft_count;
         piece++) {
        if (piece->face / 2 != axis || !piece->filled) continue;
        cut_out(&builder->area, piece->bounds);
        moment += (piece->position - 0.5) * point_length(area_of(&piece->quad));
    }
    return is_empty(&builder->area) << (2 * axis + (moment <= 0));
}

static uint8_t with_sides(uint8_t given, int found) {
    return given & NOOK_ONLY_THESE_SIDES ? given : (uint8_t)(given | found);
}

// Templates.

// Whether both diagonals give the same two-triangle surface.
static bool is_flat_and_convex(const nook_block_quad *quad, point3 normal) {
    for (int i = 0; i < 4; i++) {
        const point3 corner = point_load(quad->corners[i]);
        const point3 next = point_sub(point_load(quad->corners[(i + 1) % 4]), corner);
        const point3 last = point_sub(point_load(quad->corners[(i + 3) % 4]), corner);
        if (fabs(point_dot(next, normal)) > 1e-3 || point_dot(point_cross(next, last), normal) < 0)
            return false;
    }
    return true;
}

static uint32_t weight_of(float coordinate) {
    return (uint32_t)(clamped(coordinate, 0, 1) * 256 + 0.5);
}

static int face_of(const draft *piece) {
    return piece->quad.two_sided ? NOOK_FACE_POS_Y : piece->face;
}

// Finds or adds a draft's template, and adds its use by a settled block.
static nook_status add_use(nook_shape_builder *builder, const nook_block *block, const draft *piece,
                           int source) {
    const bool fluid = block->shape == NOOK_SHAPE_FLUID;
    const int face = face_of(piece);
    int flags = fluid ? NOOK_TEMPLATE_FLUID : 0;
    nook_block_table *table = builder->table;
    const point3 normal = point_unit(area_of(&piece->quad), (point3){0, 1, 0});
    if (piece->quad.two_sided) flags |= NOOK_TEMPLATE_TWO_SIDED;
    if (!is_flat_and_convex(&piece->quad, normal)) flags |= NOOK_TEMPLATE_FIXED_DIAGONAL;
    nook_template made = {
        .texture = piece->quad.texture, .face = (uint8_t)face, .flags = (uint8_t)flags};
    memcpy(made.corners, piece->quad.corners, sizeof made.corners);
    memcpy(made.uvs, piece->quad.uvs, sizeof made.uvs);
    point_store(made.normal, normal);

    uint32_t *slot = find_slot(builder->template_slots, 2 * NOOK_MAX_TEMPLATES,
                               table->templates.items, &made, sizeof made);
    if (!*slot) {
        if (table->templates.count == NOOK_MAX_TEMPLATES) return NOOK_ERROR_LIMIT;
        uint32_t weights[4];
        for (int i = 0, axis = face / 2; i < 4; i++) {
            const float *corner = made.corners[i];
            weights[i] = weight_of(corner[(axis + 1) % 3]) |
                         weight_of(corner[(axis + 2) % 3]) << NOOK_WEIGHT_BITS |
                         weight_of(face & 1 ? corner[axis] : 1 - corner[axis])
                             << 2 * NOOK_WEIGHT_BITS;
        }
        if (!nook_list_append(&table->allocator, &table->weights, weights, sizeof weights) ||
            !nook_list_append(&table->allocator, &table->templates, &made, sizeof made))
            return NOOK_ERROR_MEMORY;
        *slot = (uint32_t)table->templates.count;
    }
    const uint32_t use =
        (uint32_t)(face << NOOK_USE_FACE |
                   ((int)block->layer * NOOK_SOURCE_COUNT + source) << NOOK_USE_KIND |
                   block->emission << NOOK_USE_EMISSION |
                   (block->receives_ao == NOOK_NO) << NOOK_USE_IGNORES_AO |
                   fluid << NOOK_USE_FLUID |
                   (!fluid && (block->light_stopping_sides & block->hiding_sides) >> face & 1)
                       << NOOK_USE_ENCLOSED) |
        (*slot - 1) << NOOK_USE_TEMPLATE;
    return nook_list_append(&table->allocator, &table->uses, &use, sizeof use) ? NOOK_OK
                                                                               : NOOK_ERROR_MEMORY;
}

// The side whose neighbour may hide a quad, with the part of it that must be covered; or -1.
static int hiding_side(const draft *piece, rectangle *part) {
    const int given = piece->quad.cull_side ? lowest_bit(piece->quad.cull_side) : -1;
    const bool by_itself = is_on_side(piece) && (given < 0 || given == piece->face);
    *part = by_itself ? piece->bounds : whole_side;
    return by_itself ? piece->face : given;
}

// Makes the drafts a block's set with the given number.
static nook_status add_set(nook_shape_builder *builder, const nook_block *block, bool thick,
                           size_t number) {
    nook_quad_set set = {.first_use = (uint32_t)builder->table->uses.count};
    bool added[NOOK_MAX_BLOCK_QUADS] = {false};
    for (int side = 0; side <= NOOK_FACE_COUNT; side++) { // The last round takes all that are left.
        outline parts = {0};
        const uint8_t start = (uint8_t)set.count;
        for (int i = 0; i < builder->draft_count; i++) {
            const draft *piece = &builder->drafts[i];
            rectangle part;
            const bool here =
                hiding_side(piece, &part) == side && parts.count < NOOK_MAX_QUADS_A_SIDE;
            if (added[i] || (!here && side < NOOK_FACE_COUNT)) continue;
            if (here) parts.pieces[parts.count++] = part;
            // Past a barrier, the cell's own light is that of the shape's other side.
            const bool from_front =
                is_on_side(piece) ||
                (block->light_stopping_sides & ~block->hiding_sides) >> face_of(piece) & 1;
            const nook_status status = add_use(builder, block, piece,
                                               from_front ? NOOK_FROM_FRONT
                                               : thick    ? NOOK_FROM_BOTH_THICK
                                                          : NOOK_FROM_BOTH);
            if (status != NOOK_OK) return status;
            added[i] = true;
            set.count++;
        }
        if (side == NOOK_FACE_COUNT) break;
        set.sides[side] = number_outline(builder, &parts);
        set.starts[side] = start;
    }
    ((nook_quad_set *)builder->table->sets.items)[number] = set;
    return NOOK_OK;
}

// Sets a block's outlines and masks from its drafts, which have no arms. Returns whether it is
// thick.
static bool measure_shape(nook_shape_builder *builder, nook_block *block, nook_block_shape *shape) {
    const bool opaque = block->layer == NOOK_LAYER_OPAQUE;
    int whole = 0, barriers = 0;
    for (int face = 0; face < NOOK_FACE_COUNT; face++) {
        shape->outlines[2][face] = shape->outlines[3][face] = outline_on(builder, face);
        whole |= (opaque && shape->outlines[2][face] == NOOK_WHOLE_SIDE) << face;
    }
    for (int axis = 0; axis < 3 && opaque; axis++)
        if (!(whole >> 2 * axis & 3)) barriers |= side_of_barrier(builder, axis);
    block->hiding_sides = with_sides(block->hiding_sides, whole);
    block->light_stopping_sides = with_sides(block->light_stopping_sides, whole | barriers);
    return whole && volume_of(builder) > 0.45; // A slab is, and seven sixteenths of snow is not.
}

nook_status nook_add_shape(nook_shape_builder *builder, nook_block *block, nook_block_shape *shape,
                           bool *thick) {
    assert(!nook_shape_fault(block));
    nook_list *sets = &builder->table->sets;
    const int around_y = NOOK_ALL_SIDES & ~(1 << NOOK_FACE_POS_Y | 1 << NOOK_FACE_NEG_Y);
    shape->arm_sides = block->arm_count ? moved_sides(block->orientation, around_y) : 0;
    shape->first_set = (uint32_t)sets->count;
    if (!nook_list_reserve(&builder->table->allocator, sets, shape->arm_sides + 1u,
                           sizeof(nook_quad_set)))
        return NOOK_ERROR_MEMORY;
    sets->count += shape->arm_sides + 1u;

    builder->too_many = false;
    for (int arms = 0; arms <= shape->arm_sides; arms++) {
        if (arms & ~shape->arm_sides) continue;
        if (block->shape == NOOK_SHAPE_BOXES)
            draft_boxes(builder, block, arms);
        else
            draft_quads(builder, block);
        if (builder->too_many) return NOOK_ERROR_LIMIT;
        if (!arms) *thick = measure_shape(builder, block, shape);
        // A neighbour of its connect group is sure of the arm on that side, and of no other.
        if (arms && !(arms & (arms - 1)))
            shape->outlines[3][lowest_bit((uint64_t)arms)] =
                outline_on(builder, lowest_bit((uint64_t)arms));
        const nook_status status = add_set(builder, block, *thick, shape->first_set + (size_t)arms);
        if (status != NOOK_OK) return status;
    }
    if (block->layer == NOOK_LAYER_OPAQUE && !(block->hiding_sides & NOOK_ONLY_THESE_SIDES))
        memcpy(shape->outlines[0], shape->outlines[2], 2 * sizeof shape->outlines[0]);
    return NOOK_OK;
}

nook_status nook_add_fluid(nook_shape_builder *builder, const nook_block *fluid) {
    nook_status status = NOOK_OK;
    for (int face = 0; face < NOOK_FACE_COUNT && status == NOOK_OK; face++) {
        const draft side = rectangular_draft(fluid, face, face & 1 ? 0 : 1, whole_side);
        // The surface may lie under a roof, which has no light to give.
        status = add_use(builder, fluid, &side,
                         face == NOOK_FACE_POS_Y ? NOOK_FROM_BOTH : NOOK_FROM_FRONT);
    }
    return status;
}
