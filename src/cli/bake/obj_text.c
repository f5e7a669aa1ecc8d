#include "obj_text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../report.h"
#include "caps.h"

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

// Assimp leaves out a vertex that has a number such as ".5", which shifts all those after it.
static bool append_numbers(const char *line, byte_list *text) {
    for (const char *dot = line; (dot = strchr(dot + 1, '.'));) {
        if (dot[-1] != ' ' && dot[-1] != '\t') continue;
        if (!nook_bytes_append(text, line, (size_t)(dot - line)) ||
            !nook_bytes_append(text, "0", 1))
            return false;
        line = dot;
    }
    return nook_bytes_append(text, line, strlen(line)) && nook_bytes_append(text, "\n", 1);
}

static bool append_line(const char *path, const char *line, byte_list *text) {
    if (*line == 'v') return append_numbers(line, text);
    const char *library = after_keyword(line, "mtllib"), *slash = strrchr(path, '/');
    if (library && *library != '/' && slash) {
        if (!nook_bytes_append(text, "mtllib ", strlen("mtllib ")) ||
            !nook_bytes_append(text, path, (size_t)(slash + 1 - path)))
            return false;
        line = library;
    }
    return nook_bytes_append(text, line, strlen(line)) && nook_bytes_append(text, "\n", 1);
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
    for (rest += nook_bom_length(rest); *rest;) {
        char *line = rest + strspn(rest, " \t"), *end = line + strcspn(line, "\r\n");
        rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        reader.line++;
        cut_comment(line);
        if (!check_line(&reader, line)) return false;
        if (!append_line(path, line, text)) return nook_cli_fail(path, "%s", strerror(errno));
    }
    for (int kind = 0; kind < KINDS; kind++)
        if (reader.greatest[kind] > reader.counts[kind])
            return bad_index(&reader, reader.greatest_line[kind], kind, reader.greatest[kind]);
    if (!nook_model_fits(path, reader.triangles, (double)reader.counts[0])) return false;
    return reader.counts[0] > 0 ||
           nook_cli_fail(path, "this is not an OBJ file, or it has no vertices");
}

bool nook_read_obj_text(const char *path, byte_list *text) {
    byte_list file = {0};
    const bool done = nook_bytes_append_file(&file, path)
                          ? tidy(path, file.items, text)
                          : nook_cli_fail(path, "%s", strerror(errno));
    nook_bytes_release(&file);
    return done;
}
