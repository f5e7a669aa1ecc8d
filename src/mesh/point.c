// Shades single points with the kernel's own rules for corners, on one lane.
#include "../base/vec_portable.h"

#include <math.h>
#include <nook/point.h>

#include "corners.h"
#include "job.h"

// A cell is its word of the table's `shading`, with its pairs of light above that.
enum {
    NOOK_CELL_LIGHT = 16,
    NOOK_UNKNOWN_CELL = NOOK_ALL_SIDES << NOOK_SHADING_STOPS,
    NOOK_SOLID_CELL = NOOK_UNKNOWN_CELL | NOOK_ALL_SIDES | 1 << NOOK_SHADING_ALL_ROUND
};

// A face as the mesher would make it, with corners as in nook_quad.
typedef struct {
    nook_shade corners[4];
    bool flipped, ready;
} unit_face;

typedef struct {
    nook_layout layout;
    nook_mesh_options options;
    nook_brightness brightness;
    nook_shade at_level[4]; // The AO's part of a shade.
    int steps[3];           // In `cells`, along the caller's axes.
    uint32_t all_ids;       // ORed.
    int pairs;              // Of channels of light.

    // The cell in hand, in the layout's axes, and the rows of the 3x3x3 around it that are read.
    int cell[3];
    uint32_t cells[27], rows_read;
    bool is_cube, takes_ao;
    uint32_t lamp; // Its own levels.
    // For the face in hand: the layer in front of the cell, and its own.
    unit_face layers[2];
    bool front_is_closed;
} shader;

static inline uint32_t shading_of_id(const nook_block_table *table, uint32_t id) {
    return table ? table->shading[entry_of(table, id)] : id ? NOOK_SOLID_CELL : 0;
}

static uint32_t read_id(shader *context, const int cell[3]) {
    const uint32_t id = nook_layout_id(&context->layout, cell);
    context->all_ids |= id;
    return id;
}

static uint32_t read_any_cell(shader *context, const int cell[3]) {
    const nook_layout *layout = &context->layout;
    const int part = nook_layout_part(layout, cell);
    const uint32_t light = context->pairs == 2 ? nook_layout_colored_light(layout, cell)
                           : context->pairs    ? nook_layout_light(layout, cell)
                                               : 0;
    const uint32_t shading = layout->solid >> part & 1 ? NOOK_SOLID_CELL
                             : layout->unknown >> part & 1
                                 ? NOOK_UNKNOWN_CELL
                                 : shading_of_id(context->options.blocks, read_id(context, cell));
    return shading | light << NOOK_CELL_LIGHT;
}

static inline const char *address_in(const nook_grid *grid, int x, int y, int z) {
    return grid->first[NOOK_CENTRE] + x * grid->stride[0] + y * grid->stride[1] +
           z * grid->stride[2];
}

// Reads three cells of the chunk from (x, y, z) on, at once.
static inline void read_inner_row(shader *context, int x, int y, int z, uint32_t cells[3]) {
    const nook_layout *layout = &context->layout;
    uint32_t ids[3];
    if (layout->packed) {
        const nook_packed_ids *packed = layout->packed->ids[NOOK_CENTRE];
        uint64_t indices = 0; // 16 bits each.
        for (int bit = packed->plane_count; bit--;)
            indices =
                2 * indices + ((packed->planes[bit * NOOK_PLANE_WORDS + inner_row(z, y)] >> x & 7) *
                                   UINT64_C(0x40008001) &
                               UINT64_C(0x100010001));
        for (int i = 0; i < 3; i++) ids[i] = packed->palette[indices >> 16 * i & 0xffff];
    } else {
        const char *first = address_in(&layout->ids, x, y, z);
        for (int i = 0; i < 3; i++)
            ids[i] = read_cell(first + i * layout->ids.stride[0], layout->ids.bytes);
        context->all_ids |= ids[0] | ids[1] | ids[2];
    }
    const nook_grid *grid = &layout->light;
    const bool lit = context->options.lighting, varies = lit && grid->first[NOOK_CENTRE];
    const uint8_t *light =
        varies ? (const uint8_t *)address_in(grid, x, y, z) : &grid->fill[NOOK_CENTRE];
    for (int i = 0; i < 3; i++)
        cells[i] = shading_of_id(context->options.blocks, ids[i]) |
                   (lit ? (uint32_t)light[varies ? i * grid->stride[0] : 0] << NOOK_CELL_LIGHT : 0);
}

// Makes sure that the rows in a mask are in `cells`.
static void read_rows(shader *context, uint32_t rows) {
    const int *size = context->layout.size, x = context->cell[0] - 1;
    for (uint32_t left = rows & ~context->rows_read; left; left &= left - 1) {
        const int row = lowest_bit(left), y = context->cell[1] + row % 3 - 1,
                  z = context->cell[2] + row / 3 - 1;
        if (x >= 0 && x + 2 < size[0] && y >= 0 && y < size[1] && z >= 0 && z < size[2] &&
            !context->layout.colored)
            read_inner_row(context, x, y, z, context->cells + 3 * row);
        else
            for (int i = 0; i < 3; i++)
                context->cells[3 * row + i] = read_any_cell(context, (int[]){x + i, y, z});
    }
    context->rows_read |= rows;
}

static inline nook_block_light light_of_cell(uint32_t cell) {
    return (nook_block_light){.stopping_sides = cell >> NOOK_SHADING_STOPS & NOOK_ALL_SIDES,
                              .thick = cell >> NOOK_SHADING_THICK & 1};
}

static inline uint32_t wall_between(uint32_t first, uint32_t next, int axis) {
    if (first & next & 1 << NOOK_SHADING_THICK)
        return !light_crosses(light_of_cell(first), light_of_cell(next), 2 * axis);
    return (first | next >> 1) >> (NOOK_SHADING_STOPS + 2 * axis) & 1;
}

static void find_soft_ao(shader *context, nook_face face, int first_step, vec soft_ao[4]) {
    const int halo = nook_ao_halo(context->options.ao), normal = (int)face / 2;
    const nook_layout *layout = &context->layout;
    soft_window window = {0};
    for (int n = 0; n < halo; n++)
        for (int v = 0; v <= 2 * halo; v++)
            for (int u = 0; u <= 2 * halo; u++) {
                const int steps[3] = {first_step + (face & 1 ? -n : n), u - halo, v - halo};
                int cell[3];
                for (int axis = 0; axis < 3; axis++)
                    cell[axis] = context->cell[axis] + steps[(layout->axis[axis] + 3 - normal) % 3];
                const int part = nook_layout_part(layout, cell);
                const bool casts =
                    layout->solid >> part & 1 ||
                    has_trait(traits_of_id(context->options.blocks, read_id(context, cell)),
                              NOOK_TRAIT_CASTS_SOFT_AO);
                window.rows[n][v] |= (vec)casts << u;
            }
    corner_soft_ao(&window, halo == 2 ? 2 : 3, soft_ao);
}

// Each pair, split and scaled.
static inline void find_light(const shader *context, uint32_t cells[3][3], int normal,
                              vec light[2][4]) {
    const uint32_t middle = cells[1][1] >> NOOK_CELL_LIGHT;
    bool even = true; // No cell that might be seen has other light.
    for (int i = 0; i < 9; i++)
        even &= (cells[i / 3][i % 3] >> NOOK_CELL_LIGHT == middle) |
                ((cells[i / 3][i % 3] & NOOK_UNKNOWN_CELL) == NOOK_UNKNOWN_CELL);
    for (int i = 0; i < 8; i++) light[i / 4][i % 4] = scale_light(split_light(middle, i / 4));
    if (even || context->options.lighting != NOOK_LIGHTING_SMOOTH) return;
    vec walls_u[3] = {0}, walls_v[3] = {0};
    NOOK_UNROLL
    for (int i = 0; i < 9; i++) {
        const int u = i % 3, v = i / 3;
        if (u)
            walls_u[v] |= wall_between(cells[v][u - 1], cells[v][u], (normal + 1) % 3) << (u - 1);
        if (v) walls_v[v - 1] |= wall_between(cells[v - 1][u], cells[v][u], (normal + 2) % 3) << u;
    }
    const corner_sight sight = corner_sight_of(walls_u, walls_v);
    for (int pair = 0; pair < context->pairs; pair++) {
        vec bytes[3] = {0};
        NOOK_UNROLL
        for (int i = 0; i < 9; i++)
            bytes[i / 3] |= (cells[i / 3][i % 3] >> (NOOK_CELL_LIGHT + 8 * pair) & 0xff)
                            << 8 * (i % 3);
        corner_lights(bytes, &sight, light[pair]);
    }
}

static inline void read_window(shader *context, int normal, int step, uint32_t cells[3][3]) {
    const int along = context->steps[normal], u = context->steps[(normal + 1) % 3],
              v = context->steps[(normal + 2) % 3];
    read_rows(context, along == 1   ? 0x1ff
                       : along == 3 ? 0x49u << (step + 1)
                                    : 7u << 3 * (step + 1));
    const uint32_t *middle = context->cells + NOOK_CENTRE + step * along;
    NOOK_UNROLL
    for (int i = 0; i < 9; i++) cells[i / 3][i % 3] = middle[(i % 3 - 1) * u + (i / 3 - 1) * v];
}

static void shade_layer(shader *context, nook_face face, bool own, unit_face *result) {
    const int normal = (int)face / 2, front = face & 1 ? -1 : 1;
    uint32_t cells[3][3];
    read_window(context, normal, own ? 0 : front, cells);
    const uint32_t centre = context->cells[NOOK_CENTRE];
    // Only whole cubes darken a thick shape from its own layer, as in the mesher.
    const bool by_cubes = own && centre >> NOOK_SHADING_THICK & 1;
    const bool soft = context->takes_ao && !by_cubes && context->options.ao >= NOOK_AO_KERNEL3;
    vec casts[3] = {0}, ao[4], pairs[2][4], light[4];
    NOOK_UNROLL
    for (int i = 0; i < 9; i++)
        casts[i / 3] |= (cells[i / 3][i % 3] >> (by_cubes ? NOOK_SHADING_ALL_ROUND : face) & 1)
                        << i % 3;
    const vec levels = context->takes_ao ? corner_occlusion(casts) : 0;
    for (int corner = 0; corner < 4; corner++) {
        ao[corner] = 85 * (levels >> 2 * corner & 3);
        result->corners[corner] = context->at_level[levels >> 2 * corner & 3];
    }
    if (soft) find_soft_ao(context, face, own ? 0 : front, ao);
    for (int corner = 0; corner < 4 && soft; corner++) {
        result->corners[corner].occlusion = (float)ao[corner] / 85;
        result->corners[corner].brightness =
            nook_brightness_at(&context->brightness, (float)ao[corner] / 85);
    }

    // Behind a side that stops light, the cell's own light is that of the other side.
    if (own && centre >> (NOOK_SHADING_STOPS + face) & 1 && !context->front_is_closed)
        read_window(context, normal, front, cells);
    find_light(context, cells, normal, pairs);
    for (int corner = 0; corner < 4; corner++) {
        nook_shade *shade = &result->corners[corner];
        light[corner] = at_least_lamp(pairs[0][corner], 0, context->lamp);
        vec lamp = 0;
        if (context->pairs == 2) {
            const vec green_blue = at_least_lamp(pairs[1][corner], 1, context->lamp);
            lamp = as_lamp_light(light[corner], green_blue);
            light[corner] = as_white(light[corner], green_blue);
        }
        shade->sun = (float)(light[corner] & 0xff) / 255;
        shade->emissive = (float)(light[corner] >> 16) / 255;
        for (int i = 0; i < 3; i++)
            shade->lamp[i] =
                context->pairs == 2 ? (float)(lamp >> 8 * i & 0xff) / 255 : shade->emissive;
    }
    result->flipped = is_flipped(ao, 8, light);
    result->ready = true;
}

static void start_cell(shader *context, const int cell[3]) {
    const nook_block_table *table = context->options.blocks;
    for (int axis = 0; axis < 3; axis++) context->cell[axis] = cell[context->layout.axis[axis]];
    context->rows_read = 0;
    read_rows(context, 1 << NOOK_CENTRE / 3);
    const uint32_t id = read_id(context, context->cell);
    static const nook_block plain;
    const nook_block *block = table ? &table->blocks[entry_of(table, id)] : &plain;
    context->is_cube = traits_of_id(table, id) & NOOK_CUBE_TRAITS;
    context->takes_ao = context->options.ao != NOOK_AO_NONE && block->receives_ao != NOOK_NO;
    context->lamp = context->pairs == 2 ? lamp_of(block) : context->pairs ? block->emission : 0;
}

// A front that gives no light, such as a roof over a plant, shades nothing. But a cube's face shows
// against some such sides, and must keep the mesher's shade.
static void start_face(shader *context, nook_face face) {
    const int front = NOOK_CENTRE + (face & 1 ? -1 : 1) * context->steps[face / 2];
    read_rows(context, 1u << front / 3);
    const uint32_t stops = context->cells[front] >> NOOK_SHADING_STOPS & NOOK_ALL_SIDES;
    context->front_is_closed = stops >> (face ^ 1) & 1;
    if (context->front_is_closed && context->is_cube) {
        const nook_layout *layout = &context->layout;
        const int cell[3] = {context->cell[0] + front % 3 - 1, context->cell[1] + front / 3 % 3 - 1,
                             context->cell[2] + front / 9 - 1};
        const nook_traits traits = traits_of_id(context->options.blocks, read_id(context, cell));
        context->front_is_closed =
            (layout->solid | layout->unknown) >> nook_layout_part(layout, cell) & 1 ||
            has_trait(traits, NOOK_TRAIT_OPAQUE) ||
            has_trait(traits, NOOK_TRAIT_HIDES + ((int)face ^ 1));
    }
    context->layers[0].ready = context->layers[1].ready = false;
}

static inline void add_shade(nook_shade *sum, nook_shade shade, float weight) {
    sum->occlusion += weight * shade.occlusion;
    sum->brightness += weight * shade.brightness;
    sum->sun += weight * shade.sun;
    sum->emissive += weight * shade.emissive;
    for (int channel = 0; channel < 3; channel++)
        sum->lamp[channel] += weight * shade.lamp[channel];
}

// Blends over whichever of the face's two triangles holds (u, v).
static inline void add_face(nook_shade *sum, const unit_face *face, float u, float v,
                            float weight) {
    const int mirror = face->flipped; // Mirrored along u, a flipped face is an ordinary one.
    const float across = fabsf((float)mirror - u), most = across > v ? across : v,
                least = across < v ? across : v;
    add_shade(sum, face->corners[0 ^ mirror], weight * (1 - most));
    add_shade(sum, face->corners[(2 - (across > v)) ^ mirror], weight * (most - least));
    add_shade(sum, face->corners[3 ^ mirror], weight * least);
}

static inline nook_shade shade_point(shader *context, const nook_point *point) {
    const int normal = (int)point->face / 2;
    float at[3];
    for (int i = 0; i < 3; i++) {
        const float offset = point->offset[(normal + i) % 3], raised = offset > 0 ? offset : 0;
        at[i] = raised < 1 ? raised : 1;
    }
    const float depth = context->front_is_closed ? 1 : point->face & 1 ? at[0] : 1 - at[0];
    nook_shade shade = {0};
    for (int own = 0; own < 2; own++) {
        const float weight = own ? depth : 1 - depth;
        if (weight == 0) continue;
        if (!context->layers[own].ready)
            shade_layer(context, point->face, own, &context->layers[own]);
        add_face(&shade, &context->layers[own], at[1], at[2], weight);
    }
    return shade;
}

nook_status nook_shade_points(const nook_view *view, const nook_point *points, size_t count,
                              const nook_mesh_options *options, const nook_brightness *brightness,
                              nook_shade *shades) {
    if (!view || (count && (!points || !shades))) return NOOK_ERROR_ARGUMENT;
    shader context;
    context.options = options ? *options : (nook_mesh_options){0};
    context.options.blocks = blocks_of(view, context.options.blocks);
    if (!nook_needs_of(&context.options)) return NOOK_ERROR_VALUE;
    const nook_status status = nook_layout_of(view, nook_ao_halo(context.options.ao),
                                              context.options.lighting, &context.layout);
    if (status != NOOK_OK) return status;
    context.brightness = brightness ? *brightness : nook_brightness_default();
    for (int level = 0; level < 4; level++)
        context.at_level[level] =
            (nook_shade){(float)level, context.brightness.at_occlusion[level], 0, 0, {0}};
    for (int axis = 0, step = 1; axis < 3; axis++, step *= 3)
        context.steps[context.layout.axis[axis]] = step;
    context.all_ids = 0;
    context.pairs =
        context.layout.colored && !context.options.white_lamps ? 2 : context.options.lighting != 0;

    for (size_t i = 0; i < count; i++) {
        const nook_point *point = &points[i];
        if ((unsigned)point->face >= NOOK_FACE_COUNT) return NOOK_ERROR_VALUE;
        bool inside = true;
        for (int axis = 0; axis < 3; axis++)
            inside &= ((unsigned)point->cell[axis] < (unsigned)view->size[axis]) &
                      isless(fabsf(point->offset[axis] - 0.5f), 1);
        if (!inside) return NOOK_ERROR_COORDINATE_RANGE;
        const bool new_cell = !i || memcmp(point->cell, point[-1].cell, sizeof point->cell) != 0;
        if (new_cell) start_cell(&context, point->cell);
        if (new_cell || point->face != point[-1].face) start_face(&context, point->face);
        shades[i] = shade_point(&context, point);
    }
    return context.all_ids > UINT16_MAX ? NOOK_ERROR_BLOCK_ID : NOOK_OK;
}
