#include "save.h"

#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "output.h"

bool nook_is_obj_path(const char *path) { return !strcasecmp(nook_path_extension(path), ".obj"); }
bool nook_is_glb_path(const char *path) { return !strcasecmp(nook_path_extension(path), ".glb"); }

bool nook_save_png(const char *path, const nook_image *image) {
    FILE *file = nook_output_open(path);
    return file && nook_output_close(file, path, nook_write_png(file, image));
}

// OBJ has no quoting: a blank separates names, and '#' starts a comment.
void nook_companion_stem(const char *path, char stem[PATH_MAX]) {
    copy_printable(stem, PATH_MAX, nook_path_name(path));
    for (char *bad = stem; (bad = strpbrk(bad, " #\\"));) *bad = '_';
    stem[nook_path_extension(stem) - stem] = '\0';
}

static bool name_companion(const char *path, const char *ending, char *companion) {
    char stem[PATH_MAX];
    nook_companion_stem(path, stem);
    return nook_output_path(companion, "%.*s%s%s", (int)(nook_path_name(path) - path), path, stem,
                            ending);
}

static bool save_obj(const char *path, const nook_scene *scene) {
    char materials[PATH_MAX], texture[PATH_MAX];
    if (!name_companion(path, ".mtl", materials) || !name_companion(path, ".texture.png", texture))
        return false;
    const nook_obj_options names = {nook_path_name(materials), nook_path_name(texture)};
    FILE *file = nook_output_open(path);
    if (!file || !nook_output_close(file, path, nook_write_obj(file, scene, &names))) return false;
    file = nook_output_open(materials);
    return file && nook_output_close(file, materials, nook_write_mtl(file, scene, &names)) &&
           (!scene->texture || nook_save_png(texture, scene->texture));
}

bool nook_save_scene(const char *path, const nook_scene *scene) {
    if (nook_is_obj_path(path)) return save_obj(path, scene);
    FILE *file = nook_output_open(path);
    return file && nook_output_close(file, path, nook_write_glb(file, scene));
}
