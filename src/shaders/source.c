// Puts a shader's text together from the embedded files.
#include <nook/shaders.h>
#include <string.h>

#include "files.h"

typedef struct writer {
    char *text;
    size_t size, capacity; // The size goes on counting past the capacity.
    uint64_t included;     // A bit for each file.
} writer;

static void append(writer *out, const char *text, size_t size) {
    if (out->size + size <= out->capacity) memcpy(out->text + out->size, text, size);
    out->size += size;
}

static void append_if(writer *out, bool wanted, const char *text) {
    if (wanted) append(out, text, strlen(text));
}

static const nook_embedded_file *find_file(const char *name, size_t length) {
    for (const nook_embedded_file *file = nook_embedded_files; file->name; file++)
        if (strlen(file->name) == length && memcmp(file->name, name, length) == 0) return file;
    return NULL;
}

// OpenGL has no #include, so each file is put in place of the first line that asks for it.
static void append_file(writer *out, const nook_embedded_file *file) {
    static const char directive[] = "#include \"";
    const uint64_t bit = (uint64_t)1 << (file - nook_embedded_files);
    if (out->included & bit) return;
    out->included |= bit;
    const char *rest = file->text;
    for (const char *found; (found = strstr(rest, directive)) != NULL;) {
        append(out, rest, (size_t)(found - rest));
        const char *name = found + strlen(directive);
        const size_t length = strcspn(name, "\"");
        append_file(out, find_file(name, length));
        rest = name + length + 1;
    }
    append(out, rest, strlen(rest));
}

static bool has_atlas(nook_ao ao) {
    return ao == NOOK_AO_ATLAS || ao == NOOK_AO_KERNEL3_ATLAS || ao == NOOK_AO_KERNEL5_ATLAS;
}

static void append_preamble(writer *out, nook_shader_options options) {
    static const char *const versions[] = {[NOOK_GLSL_330] = "#version 330 core\n",
                                           [NOOK_GLSL_ES_300] =
                                               "#version 300 es\n"
                                               "precision highp float;\n"
                                               "precision highp int;\n"
                                               "precision highp sampler2D;\n"
                                               "precision highp usampler2D;\n"
                                               "precision mediump sampler2DArray;\n",
                                           [NOOK_GLSL_VULKAN] = "#version 450\n"};
    const nook_ao ao = options.ao;
    append_if(out, true, versions[options.dialect]);
    append_if(out, options.fetch == NOOK_FETCH_INDEXED, "#define NOOK_FETCH_INDEXED\n");
    append_if(out, options.fetch == NOOK_FETCH_ARRAYS, "#define NOOK_FETCH_ARRAYS\n");
    append_if(out, options.format == NOOK_FORMAT_RECORDS, "#define NOOK_RECORDS\n");
    append_if(out, has_atlas(ao), "#define NOOK_AO_ATLAS\n");
    append_if(out, ao == NOOK_AO_SHADER, "#define NOOK_AO_SHADER\n");
    append_if(out, ao == NOOK_AO_KERNEL3 || ao == NOOK_AO_KERNEL5, "#define NOOK_AO_SOFT\n");
    append_if(out, options.lighting != NOOK_LIGHTING_NONE, "#define NOOK_LIT\n");
    append_if(out, options.layer == NOOK_LAYER_CUTOUT, "#define NOOK_CUTOUT\n");
    append_if(out, options.layer == NOOK_LAYER_TRANSLUCENT, "#define NOOK_TRANSLUCENT\n");
    append_if(out, options.shapes, "#define NOOK_SHAPES\n");
    append_if(out, options.levels, "#define NOOK_LEVELS\n");
    append_if(out, options.drops, "#define NOOK_DROPS\n");
    append_if(out, options.lamps, "#define NOOK_LAMPS\n");
    append_if(out, options.colors, "#define NOOK_COLORS\n");
    append_if(out, options.one_buffer, "#define NOOK_ONE_BUFFER\n");
    append_if(out, options.encode_srgb, "#define NOOK_ENCODE_SRGB\n");
}

static bool can_be_drawn(nook_shader_options options) {
    if (options.dialect == NOOK_GLSL_ES_300 && options.fetch != NOOK_FETCH_INSTANCED) return false;
    if (options.one_buffer && options.fetch == NOOK_FETCH_INSTANCED) return false;
    if (options.ao == NOOK_AO_SHADER && options.format != NOOK_FORMAT_RECORDS) return false;
    return (unsigned)options.dialect <= NOOK_GLSL_VULKAN &&
           (unsigned)options.fetch <= NOOK_FETCH_ARRAYS &&
           (unsigned)options.format <= NOOK_FORMAT_RECORDS &&
           (unsigned)options.ao < NOOK_AO_COUNT &&
           (unsigned)options.lighting <= NOOK_LIGHTING_FLAT &&
           (unsigned)options.layer < NOOK_LAYER_COUNT;
}

nook_status nook_shader_source(const char *name, const nook_shader_options *options, char *text,
                               size_t capacity) {
    if (text && capacity) text[0] = '\0';
    if (!name || !text) return NOOK_ERROR_ARGUMENT;
    const nook_shader_options chosen = options ? *options : (nook_shader_options){0};
    const nook_embedded_file *file = find_file(name, strlen(name));
    if (!file || !can_be_drawn(chosen)) return NOOK_ERROR_VALUE;
    if (chosen.lamps && (has_atlas(chosen.ao) || chosen.ao == NOOK_AO_SHADER))
        return NOOK_ERROR_NO_COLOR;

    writer out = {.text = text, .capacity = capacity};
    append_preamble(&out, chosen);
    append_file(&out, file);
    append(&out, "", 1);
    if (out.size <= capacity) return NOOK_OK;
    if (capacity) text[0] = '\0';
    return NOOK_ERROR_BUFFER_SIZE;
}

const char *nook_shader_file(const char *name) {
    const nook_embedded_file *file = name ? find_file(name, strlen(name)) : NULL;
    return file ? file->text : NULL;
}
