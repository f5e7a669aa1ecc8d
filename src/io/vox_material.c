// Colours and materials: the RGBA, MATL and MATT chunks, and the block table made of them.
#include <math.h>
#include <string.h>

#include "vox_reader.h"

// In the order of the MATT chunk's numbers.
typedef enum material_type { DIFFUSE, METAL, GLASS, EMIT, BLEND, MEDIA, TYPE_COUNT } material_type;

// What the editor starts a material at.
static const double default_roughness = 0.1, default_density = 0.05, default_ior = 1.3;

// A colour cube without its black, then ramps of red, green, blue and grey between its levels.
static uint8_t default_channel(int id, int channel) {
    enum { CUBE = 215, RAMP = 10, GREY = 3 };
    if (id <= CUBE) {
        const int step = channel == 0 ? 36 : channel == 1 ? 6 : 1;
        return (uint8_t)(0xff - 0x33 * ((id - 1) / step % 6));
    }
    const int ramp = (id - CUBE - 1) / RAMP, place = (id - CUBE - 1) % RAMP;
    return ramp == channel || ramp == GREY ? (uint8_t)(0x11 * (14 - place - place / 2)) : 0;
}

void nook_vox_default_materials(nook_material materials[NOOK_VOX_PALETTE_SIZE]) {
    for (int id = 1; id < NOOK_VOX_PALETTE_SIZE; id++)
        materials[id] = (nook_material){
            .color = {default_channel(id, 0), default_channel(id, 1), default_channel(id, 2)},
            .roughness = 1};
}

void nook_vox_read_palette(vox_reader *reader, vox_cursor *content) {
    const vox_cursor colors = nook_vox_take(content, 4 * (NOOK_VOX_PALETTE_SIZE - 1));
    for (size_t i = 0; i < cursor_left(&colors) / 4; i++)
        memcpy(reader->scene->vox.materials[i + 1].color, colors.file + colors.at + 4 * i, 3);
}

typedef struct sliders {
    double transparency, emission, metalness, roughness, power, ior, density;
} sliders;

static float clamp(double value, double least, double most) {
    return (float)fmin(fmax(value, least), most);
}

// The editor saves every slider, also those that the material's type does not use.
static void set_material(vox_reader *reader, int32_t id, material_type type, sliders values) {
    if (id < 1 || id >= NOOK_VOX_PALETTE_SIZE) return;
    nook_material made = {.roughness = 1};
    if (type == METAL || type == GLASS || type == BLEND)
        made.roughness = clamp(values.roughness, 0, 1);
    if (type == METAL || type == BLEND) made.metalness = clamp(values.metalness, 0, 1);
    if (type == EMIT) {
        made.emission = clamp(values.emission, 0, 1);
        made.power = clamp(values.power, 0, 16);
    }
    if ((type == GLASS || type == BLEND) && values.transparency > 0 && !reader->opaque_glass) {
        made.transparency = clamp(values.transparency, 0, 1);
        made.ior = clamp(values.ior, 1, 3);
    }
    if (type == MEDIA && !reader->opaque_glass) {
        // Only a cloud's skin is meshed, so that stands for its whole depth. Light falls off
        // exponentially with density, scaled so that the editor's default lets 1/e through.
        made.transparency = (float)exp(-clamp(values.density, 0, 1) / default_density);
        made.cloud = true;
    }
    nook_material *material = &reader->scene->vox.materials[id];
    memcpy(made.color, material->color, sizeof made.color);
    *material = made;
}

static material_type find_type(vox_cursor name) {
    static const char *const names[TYPE_COUNT] = {"_diffuse", "_metal", "_glass",
                                                  "_emit",    "_blend", "_media"};
    for (int type = 0; type < TYPE_COUNT; type++)
        if (nook_vox_equals(name, names[type])) return (material_type)type;
    return DIFFUSE;
}

void nook_vox_read_material(vox_reader *reader, vox_cursor *content) {
    const int32_t id = nook_vox_int(content);
    const vox_cursor dict = nook_vox_dict(content);
    const material_type type = find_type(nook_vox_lookup(dict, "_type"));
    sliders values = {
        .roughness = default_roughness, .ior = default_ior, .density = default_density};
    if (type != DIFFUSE) {
        // Older files have one weight, for whatever the type is.
        double weight = 0;
        if (type != BLEND) nook_vox_numbers(dict, "_weight", &weight, 1);
        values.transparency = values.emission = values.metalness = weight;
        nook_vox_numbers(dict, "_alpha", &values.transparency, 1);
        nook_vox_numbers(dict, "_trans", &values.transparency, 1);
        nook_vox_numbers(dict, "_emit", &values.emission, 1);
        nook_vox_numbers(dict, "_metal", &values.metalness, 1);
        nook_vox_numbers(dict, "_rough", &values.roughness, 1);
        nook_vox_numbers(dict, "_flux", &values.power, 1);
        nook_vox_numbers(dict, "_d", &values.density, 1);
        // Despite its name, _ior is the index less 1. Newer files also have the index, as _ri.
        if (nook_vox_numbers(dict, "_ior", &values.ior, 1)) values.ior += 1;
        nook_vox_numbers(dict, "_ri", &values.ior, 1);
    }
    set_material(reader, id, type, values);
}

static double take_float(vox_cursor *content) {
    const int32_t bits = nook_vox_int(content);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void nook_vox_read_old_material(vox_reader *reader, vox_cursor *content) {
    enum { ROUGHNESS = 1, POWER = 5, MOST_POWER = 4 }; // Bits of the properties that follow.
    const int32_t id = nook_vox_int(content), type = nook_vox_int(content);
    const double weight = take_float(content);
    const int32_t present = nook_vox_int(content);
    double properties[POWER + 1] = {[ROUGHNESS] = default_roughness}; // Each runs from 0 to 1.
    for (int bit = 0; bit <= POWER; bit++)
        if (present >> bit & 1) properties[bit] = take_float(content);
    set_material(reader, id, type >= METAL && type <= EMIT ? (material_type)type : DIFFUSE,
                 (sliders){weight, weight, weight, properties[ROUGHNESS],
                           MOST_POWER * fmin(properties[POWER], 1), default_ior, default_density});
}

static uint8_t lamp_level(float emission) {
    // In floats, so that 0.7, which falls just short as one, still rounds up from 10.5.
    return emission > 0 ? (uint8_t)fmaxf(1, roundf(NOOK_MAX_LIGHT * emission)) : 0;
}

nook_status nook_vox_make_blocks(vox_scene *scene) {
    nook_block blocks[NOOK_VOX_PALETTE_SIZE];
    for (int i = 0; i < NOOK_VOX_PALETTE_SIZE; i++) {
        const uint16_t id = (uint16_t)i;
        const nook_material *material = &scene->vox.materials[id];
        blocks[id] = (nook_block){.textures = NOOK_TEXTURE(id),
                                  .layer = material->transparency > 0 ? NOOK_LAYER_TRANSLUCENT
                                                                      : NOOK_LAYER_OPAQUE,
                                  .hide_group = material->transparency > 0,
                                  .emission = lamp_level(material->emission)};
    }
    const nook_block_table_options options = {.allocator = scene->allocator};
    const nook_status status =
        nook_block_table_create(blocks, NOOK_VOX_PALETTE_SIZE, &options, &scene->blocks);
    scene->vox.blocks = scene->blocks;
    return status;
}
