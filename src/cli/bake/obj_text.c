// Readies an OBJ file for Assimp, which without a word loses the line after a byte-order mark and
// any indented one, and drops all of a mesh's UVs or normals for one bad index.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../output.h"
#include "../report.h"
#include "model.h"

// What a face's corners refer to, in the order that they do.
enum { KINDS = 3 };
static const char *const keywords[KINDS] = {"v", "vt", "vn"};
static const char *const kind_names[KINDS] = {"vertex", "UV", "normal"};

typedef struct obj_reader {
    const char *path;
    size_t line;
    long counts[KINDS];
    double triangles;
    // A positive index may refer to a later line, so the greatest is checked at the end.
    long greatest[KINDS];
    size_t greatest_line[KINDS];
} obj_reader;

// Returns what follows the keyword that the line starts with, or NULL.
static const char *after_keyword(const char *line, const char *keyword) {
    const size_t length = strlen(keyword);
    if (line[0] != keyword[0] || strncmp(line, keyword, length) != 0) return NULL;
    const size_t blanks = strspn(line + length, " \t");
    return blanks ? line + length + blanks : NULL;
}

static bool bad_index(const obj_reader *reader, size_t line, int kind, long index) {
    return nook_cli_fail(reader->path, "line %zu: %s index %ld is out of range", line,
                         kind_names[kind], index);
}

static bool check_face(obj_reader *reader, const char *text) {
    for (int kind = 0, corners = 0;; text++) {
        char *end;
        const long index = strtol(text, &end, 10);
        if (end != text && (index == 0 || index < -reader->counts[kind]))
            return bad_index(reader, reader->line, kind, index);
        if (index > reader->greatest[kind]) {
            reader->greatest[kind] = index;
            reader->greatest_line[kind] = reader->line;
        }
        if (end != text && kind == 0 && ++corners > 2) reader->triangles++;
        text = end;
        if (*text != '/' && *text != ' ' && *text != '\t') return true;
        kind = *text == '/' ? (kind + 1) % KINDS : 0;
    }
}

// Old Microsoft C libraries print NaN and infinity as 1.#IND and 1.#INF, which Assimp reads as 1.
static bool check_line(obj_reader *reader, const char *line) {
    for (int kind = 0; kind < KINDS; kind++) {
        if (!after_keyword(line, keywords[kind])) continue;
        reader->counts[kind]++;
        return !strstr(line, "1.#") || nook_cli_fail(reader->path, "line %zu: %s", reader->line,
                                                     nook_status_string(NOOK_ERROR_NOT_FINITE));
    }
    const char *corners = after_keyword(line, "f");
    return !corners || check_face(reader, corners);
}

static void append_line(const char *path, const char *line, byte_list *text) {
    // Assimp leaves out a vertex that has a number such as ".5", which shifts all those after it.
    for (const char *dot = *line == 'v' ? line : NULL; dot && (dot = strchr(dot + 1, '.'));) {
        if (dot[-1] != ' ' && dot[-1] != '\t') continue;
        nook_bytes_append(text, line, (size_t)(dot - line));
        nook_bytes_append(text, "0", 1);
        line = dot;
    }
    const char *library = after_keyword(line, "mtllib");
    if (library) nook_bytes_append(text, line, (size_t)(library - line));
    const size_t start = text->count;
    if (library && *library != '/')
        nook_bytes_append(text, path, (size_t)(nook_path_name(path) - path));
    nook_bytes_append(text, library ? library : line, strlen(library ? library : line));
    if (library && access((char *)text->items + start, R_OK) != 0)
        nook_cli_fail(path, "warning: its materials are left plain: %.200s: %s", library,
                      strerror(errno));
    nook_bytes_append(text, "\n", 1);
}

// Assimp takes a comment after a face for more of its corners.
static void cut_comment(char *line) {
    if (*line != 'f' && *line != 'v') return;
    for (char *mark = line; (mark = strchr(mark + 1, '#'));)
        if (mark[-1] != '.') { // As in 1.#INF.
            *mark = '\0';
            return;
        }
}

static bool tidy(const char *path, char *rest, byte_list *text) {
    obj_reader reader = {.path = path};
    for (rest += strncmp(rest, "\xef\xbb\xbf", 3) ? 0 : 3; *rest;) {
        char *line = rest + strspn(rest, " \t"), *end = line + strcspn(line, "\r\n");
        rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        while (end > line && (end[-1] == ' ' || end[-1] == '\t')) end--;
        *end = '\0';
        reader.line++;
        cut_comment(line);
        if (!check_line(&reader, line)) return false;
        append_line(path, line, text);
    }
    for (int kind = 0; kind < KINDS; kind++)
        if (reader.greatest[kind] > reader.counts[kind])
            return bad_index(&reader, reader.greatest_line[kind], kind, reader.greatest[kind]);
    if (!nook_model_fits(path, reader.triangles, (double)reader.counts[0])) return false;
    return reader.counts[0] > 0 ||
           nook_cli_fail(path, "this is not an OBJ file, or it has no vertices");
}

bool nook_tidy_obj_text(const char *path, byte_list *file) {
    byte_list text = {0};
    const bool done = tidy(path, file->items, &text);
    nook_free_list(file);
    *file = text;
    return done;
}
