// Wavefront OBJ geometry, with colours after the positions, and its materials.
#include <stdlib.h>

#include "../base/color.h"
#include "../base/text.h"
#include "decimal.h"
#include "export.h"

enum { BUFFER_SIZE = 1 << 18, LINE_SIZE = 16 * NOOK_DECIMAL_SIZE + NOOK_NAME_SIZE };

// How a face names a vertex, such as " 12/3/1". It is made once, and copied for each use.
typedef struct reference {
    char text[39];
    uint8_t length;
} reference;

typedef struct placement {
    float matrix[3][4];
    bool moves, mirrors;
} placement;

// The lines of one kind written so far. Runs of equal normals or UVs share a line.
typedef struct series {
    uint32_t count;
    float last[3];
    char text[NOOK_DECIMAL_SIZE]; // `count`, after a slash.
    size_t length;
} series;

typedef struct obj_writer {
    FILE *file;
    char *at; // In `buffer`.
    uint32_t vertex_count;
    series normals, uvs;
    char levels[256][8]; // Each 8-bit level, as " 0.502".
    srgb_tables srgb;
    char buffer[BUFFER_SIZE];
} obj_writer;

static void flush(obj_writer *writer) {
    fwrite(writer->buffer, 1, (size_t)(writer->at - writer->buffer), writer->file);
    writer->at = writer->buffer;
}

// Returns where a line that starts with `keyword` goes on.
static inline char *begin_line(obj_writer *writer, const char *keyword) {
    if (writer->at > writer->buffer + BUFFER_SIZE - LINE_SIZE) flush(writer);
    const size_t length = strlen(keyword);
    return (char *)memcpy(writer->at, keyword, length + 1) + length;
}

static inline void end_line(obj_writer *writer, char *end) {
    *end = '\n';
    writer->at = end + 1;
}

static void write_named(obj_writer *writer, const char *keyword, const char *name) {
    char *text = copy_printable(begin_line(writer, keyword), NOOK_NAME_SIZE, name);
    // A backslash at the end would join the next line to this one.
    char *end = text + strlen(text);
    if (end[-1] == '\\') end[-1] = '_';
    end_line(writer, end);
}

static inline char *put_floats(char *to, const float *values, int count) {
    for (int i = 0; i < count; i++) {
        *to++ = ' ';
        to = put_float(to, values[i]);
    }
    return to;
}

// `weight` is 1 for a point and 0 for a direction.
static inline const float *move(const placement *place, const float *from, float weight,
                                float moved[3]) {
    if (!place->moves) return from;
    for (int i = 0; i < 3; i++) {
        const float *row = place->matrix[i];
        moved[i] = row[0] * from[0] + row[1] * from[1] + row[2] * from[2] + row[3] * weight;
    }
    return moved;
}

// Writes a line unless it would repeat the series' last, and appends its number to `name`.
static inline char *refer_to(obj_writer *writer, series *lines, const char *keyword,
                             const float value[3], int count, char *name) {
    const float *last = lines->last;
    if (!lines->count || value[0] != last[0] || value[1] != last[1] || value[2] != last[2]) {
        memcpy(lines->last, value, sizeof lines->last);
        end_line(writer, put_floats(begin_line(writer, keyword), value, count));
        lines->text[0] = '/';
        lines->length = (size_t)(put_whole(lines->text + 1, ++lines->count) - lines->text);
    }
    return (char *)memcpy(name, lines->text, 12) + lines->length;
}

static inline uint8_t level_at(const obj_writer *writer, const nook_triangles *part, size_t at) {
    return part->colors ? part->colors[at]
                        : encode_srgb(&writer->srgb, (float)part->linear_colors[at] / UINT16_MAX);
}

static void write_vertex(obj_writer *writer, const nook_triangles *part, size_t vertex,
                         const placement *place, reference *name) {
    float moved[3];
    char *to =
        put_floats(begin_line(writer, "v"), move(place, &part->positions[3 * vertex], 1, moved), 3);
    for (size_t i = 0; (part->colors || part->linear_colors) && i < 3; i++, to += 6)
        memcpy(to, writer->levels[level_at(writer, part, 4 * vertex + i)], 8);
    end_line(writer, to);

    name->text[0] = ' ';
    to = put_whole(name->text + 1, ++writer->vertex_count);
    if (part->uvs) {
        const float uv[3] = {part->uvs[2 * vertex], 1 - part->uvs[2 * vertex + 1], 0};
        to = refer_to(writer, &writer->uvs, "vt", uv, 2, to);
    } else if (part->normals) {
        *to++ = '/';
    }
    if (part->normals)
        to = refer_to(writer, &writer->normals, "vn",
                      move(place, &part->normals[3 * vertex], 0, moved), 3, to);
    name->length = (uint8_t)(to - name->text);
}

static nook_status write_part(obj_writer *writer, const nook_triangles *part,
                              const placement *place) {
    if (part->vertex_count > INT32_MAX - writer->vertex_count) return NOOK_ERROR_LIMIT;
    reference *names = malloc(part->vertex_count * sizeof *names);
    if (!names) return NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < part->vertex_count; i++) write_vertex(writer, part, i, place, &names[i]);

    const size_t order[3] = {0, place->mirrors ? 2 : 1, place->mirrors ? 1 : 2};
    for (size_t i = 0; i < part->triangle_count; i++) {
        char *to = begin_line(writer, "f");
        for (size_t j = 0; j < 3; j++) {
            const reference *name = &names[part->indices[3 * i + order[j]]];
            to = (char *)memcpy(to, name, sizeof *name) + name->length;
        }
        end_line(writer, to);
    }
    free(names);
    return ferror(writer->file) ? NOOK_ERROR_FILE : NOOK_OK;
}

static nook_status write_mesh(obj_writer *writer, const nook_scene *scene,
                              const nook_triangle_mesh *mesh, const placement *place,
                              bool with_materials) {
    size_t count = 0;
    nook_triangles *parts = nook_sort_parts(scene, mesh, &count);
    nook_status status = parts ? NOOK_OK : NOOK_ERROR_MEMORY;
    for (size_t i = 0; i < count && status == NOOK_OK; i++) {
        const size_t material = nook_material_of(scene, &parts[i]);
        if (with_materials && (i == 0 || material != nook_material_of(scene, &parts[i - 1]))) {
            char name[NOOK_NAME_SIZE];
            nook_material_name(scene, material, name);
            write_named(writer, "usemtl ", name);
        }
        status = write_part(writer, &parts[i], place);
    }
    free(parts);
    return status;
}

static placement place_node(const nook_node *node, const placement *placed) {
    const placement outer = node->parent < 0
                                ? (placement){.matrix = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}
                                : placed[node->parent];
    placement place = {0};
    float(*m)[4] = place.matrix;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            m[row][column] = column == 3 ? outer.matrix[row][3] : 0;
            for (int i = 0; i < 3; i++)
                m[row][column] += outer.matrix[row][i] * node->matrix[i][column];
            place.moves = place.moves || m[row][column] != (row == column ? 1.0f : 0.0f);
        }
    float determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += m[0][i] * (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] -
                                  m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
    place.mirrors = determinant < 0;
    return place;
}

static nook_status write_nodes(obj_writer *writer, const nook_scene *scene, placement *placed,
                               const char *material_file) {
    if (material_file) write_named(writer, "mtllib ", material_file);
    nook_status status = NOOK_OK;
    for (size_t i = 0; i < nook_node_count(scene) && status == NOOK_OK; i++) {
        const nook_node node = nook_node_at(scene, i);
        placed[i] = place_node(&node, placed);
        if (node.mesh < 0 || scene->meshes[node.mesh].part_count == 0) continue;
        char unnamed[NOOK_DECIMAL_SIZE];
        snprintf(unnamed, sizeof unnamed, "object%zu", i);
        write_named(writer, "o ", node.name && *node.name ? node.name : unnamed);
        status = write_mesh(writer, scene, &scene->meshes[node.mesh], &placed[i], material_file);
    }
    flush(writer);
    return status == NOOK_OK ? finish_file(writer->file) : status;
}

nook_status nook_write_obj(FILE *file, const nook_scene *scene, const nook_obj_options *options) {
    nook_status status = nook_check_scene(file, scene);
    if (status != NOOK_OK) return status;
    obj_writer *writer = calloc(1, sizeof *writer);
    placement *placed = calloc(nook_node_count(scene) + 1, sizeof *placed);
    status = NOOK_ERROR_MEMORY;
    if (writer && placed) {
        writer->file = file;
        writer->at = writer->buffer;
        fill_srgb_tables(&writer->srgb);
        for (unsigned level = 0; level < 256; level++) {
            const unsigned thousandths = (level * 1000 + 127) / 255;
            snprintf(writer->levels[level], sizeof *writer->levels, " %u.%03u", thousandths / 1000,
                     thousandths % 1000);
        }
        status = write_nodes(writer, scene, placed, options ? options->material_file : NULL);
    }
    free(placed);
    free(writer);
    return status;
}

static void write_numbers(FILE *file, const char *keyword, const float *values, int count) {
    fputs(keyword, file);
    for (int i = 0; i < count; i++) {
        char text[NOOK_DECIMAL_SIZE];
        *put_float(text, roundf(values[i] * 1e4f) / 1e4f) = '\0';
        fprintf(file, " %s", text);
    }
    fputc('\n', file);
}

// Pr and Pm are the common extension for roughness and metalness.
static void write_material(FILE *file, const nook_scene *scene, size_t index,
                           const char *texture_file) {
    const nook_material material = nook_material_at(scene, index);
    char name[NOOK_NAME_SIZE];
    nook_material_name(scene, index, name);
    const float smoothness = 1 - material.roughness, shine = 0.5f * smoothness;
    float glow[3];
    nook_material_glow(&material, glow);
    for (int i = 0; i < 3; i++) glow[i] *= exp2f(material.power);

    fprintf(file, "newmtl %s\nillum 2\nKd 1 1 1\n", name);
    write_numbers(file, "Ks", (float[]){shine, shine, shine}, 3);
    write_numbers(file, "Ns", &(float){1000 * smoothness * smoothness}, 1);
    write_numbers(file, "Ke", glow, 3);
    write_numbers(file, "d", &(float){nook_material_alpha(&material)}, 1);
    if (material.ior != 0) write_numbers(file, "Ni", &material.ior, 1);
    write_numbers(file, "Pr", &material.roughness, 1);
    write_numbers(file, "Pm", &material.metalness, 1);
    if (texture_file) fprintf(file, "map_Kd %s\n", copy_printable(name, sizeof name, texture_file));
    fputc('\n', file);
}

nook_status nook_write_mtl(FILE *file, const nook_scene *scene, const nook_obj_options *options) {
    const nook_status status = nook_check_materials(file, scene);
    if (status != NOOK_OK) return status;
    for (size_t i = 0; i < nook_material_count(scene); i++)
        write_material(file, scene, i, options && scene->texture ? options->texture_file : NULL);
    return finish_file(file);
}
