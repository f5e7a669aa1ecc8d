#include "save.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/list.h"
#include "base/text.h"
#include "output.h"
#include "report.h"

bool nook_is_obj_path(const char *path) { return !strcasecmp(nook_path_extension(path), ".obj"); }
bool nook_is_glb_path(const char *path) { return !strcasecmp(nook_path_extension(path), ".glb"); }

bool nook_save_png(const char *path, const nook_image *image) {
    FILE *file = nook_output_open(path);
    return file && nook_output_close(file, path, nook_write_png(file, image));
}

// An OBJ file, and a material library that it names.
typedef struct library_use {
    char model[NAME_MAX + 1], library[NAME_MAX + 1];
} library_use;

// Libraries are named before the first face, and in practice on the first few lines.
static bool add_uses(const char *folder, const char *model, nook_list *uses) {
    char path[PATH_MAX], head[4096];
    struct stat found;
    if (!nook_output_path(path, "%s%s", folder, model)) return false;
    FILE *file = lstat(path, &found) == 0 && S_ISREG(found.st_mode) ? fopen(path, "rb") : NULL;
    if (!file) return true;
    head[fread(head, 1, sizeof head - 1, file)] = '\0';
    fclose(file);
    for (char *rest = head, *line; (line = strsep(&rest, "\r\n"));) {
        if (!(line = strstr(line, "mtllib"))) continue;
        for (const char *word; (word = strsep(&line, " \t"));) {
            library_use use;
            snprintf(use.model, sizeof use.model, "%s", model);
            snprintf(use.library, sizeof use.library, "%s", nook_path_name(word));
            if (!nook_list_append(&(nook_allocator){0}, uses, &use, sizeof use))
                return nook_cli_check(path, NOOK_ERROR_MEMORY);
        }
    }
    return true;
}

// Whether `model` names `library`, and no other model in `folder` does. A run's outputs mostly
// share a folder, so the last one read is remembered.
static bool is_only_user(const char *folder, const char *model, const char *library) {
    static char listed[PATH_MAX];
    static nook_list uses;
    if (strcmp(listed, folder) != 0) {
        DIR *entries = opendir(folder);
        bool whole = entries != NULL;
        uses.count = 0;
        for (const struct dirent *entry; whole && (entry = readdir(entries));)
            whole = !nook_is_obj_path(entry->d_name) || add_uses(folder, entry->d_name, &uses);
        if (entries) closedir(entries);
        snprintf(listed, sizeof listed, "%s", whole ? folder : "");
        if (!whole) return false;
    }
    bool used = false;
    for (size_t i = 0; i < uses.count; i++) {
        const library_use *use = (const library_use *)uses.items + i;
        if (strcmp(use->library, library) != 0) continue;
        if (strcmp(use->model, model) != 0) return false;
        used = true;
    }
    return used;
}

// Names the files that go beside an OBJ file after it, with a number if those are another model's.
static bool name_companions(const char *path, char *materials, char *texture) {
    char target[PATH_MAX], folder[PATH_MAX], stem[NAME_MAX + 8], number[16] = "";
    if (!nook_output_target(path, target)) return false;
    const char *model = nook_path_name(target);
    snprintf(folder, sizeof folder, "%.*s", model > target ? (int)(model - target) : 2,
             model > target ? target : "./");
    // OBJ has no quoting: a blank separates names, and '#' starts a comment.
    copy_printable(stem, sizeof stem, model);
    for (char *bad = stem; (bad = strpbrk(bad, " #\\"));) *bad = '_';
    stem[nook_path_extension(stem) - stem] = '\0';
    for (int next = 2;; next++) {
        if (!nook_output_path(materials, "%s%s%s.mtl", folder, stem, number) ||
            !nook_output_path(texture, "%s%s%s.texture.png", folder, stem, number))
            return false;
        struct stat found;
        if (stat(materials, &found) != 0 && stat(texture, &found) != 0) return true;
        if (is_only_user(folder, model, nook_path_name(materials))) return true;
        snprintf(number, sizeof number, "-%d", next);
    }
}

static bool save_obj(const char *path, const nook_scene *scene) {
    char materials[PATH_MAX], texture[PATH_MAX];
    if (!name_companions(path, materials, texture)) return false;
    const nook_obj_options names = {nook_path_name(materials), nook_path_name(texture)};
    FILE *file = nook_output_open(path);
    if (!file || !nook_output_close(file, path, nook_write_obj(file, scene, &names))) return false;
    file = nook_output_open(materials);
    return file && nook_output_close(file, materials, nook_write_mtl(file, scene, &names)) &&
           (!scene->texture || nook_save_png(texture, scene->texture));
}

bool nook_save_scene(const char *path, const nook_scene *scene) {
    nook_scene solids = *scene;
    solids.no_undersides = true; // A .vox file has glass, but no water to look up through.
    if (nook_is_obj_path(path)) return save_obj(path, &solids);
    FILE *file = nook_output_open(path);
    return file && nook_output_close(file, path, nook_write_glb(file, &solids));
}
