#include "output.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/list.h"
#include "base/text.h"
#include "report.h"

typedef struct pending_file {
    struct pending_file *next;
    char temporary[PATH_MAX], target[PATH_MAX];
} pending_file;

typedef struct file_identity {
    dev_t device;
    ino_t inode;
} file_identity;

static nook_list inputs; // Of file_identity.
static mode_t new_file_mode;
static sigset_t stop_signals;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pending_file *pending;

// A thread rather than a handler, so that it can wait for the lock.
static void *clean_up_on_signal(void *unused) {
    int number;
    sigwait(&stop_signals, &number);
    pthread_mutex_lock(&lock);
    for (const pending_file *file = pending; file; file = file->next) unlink(file->temporary);
    pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
    raise(number);
    return unused;
}

void nook_output_protect(const char *input) {
    struct stat found;
    if (stat(input, &found) != 0) return;
    const file_identity identity = {found.st_dev, found.st_ino};
    if (nook_list_append(&(nook_allocator){0}, &inputs, &identity, sizeof identity)) return;
    nook_cli_check(input, NOOK_ERROR_MEMORY);
    exit(NOOK_EXIT_INPUT);
}

void nook_output_begin(const cli_arguments *arguments) {
    for (size_t i = 0; i < arguments->input_count; i++) nook_output_protect(arguments->inputs[i]);
    const mode_t mask = umask(0);
    umask(mask);
    new_file_mode = 0666 & ~mask;

    signal(SIGXFSZ, SIG_IGN); // The write fails instead, as on a full disk.
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&stop_signals);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&stop_signals, signals[i]);
    }
    pthread_t watcher;
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);
    if (pthread_create(&watcher, NULL, clean_up_on_signal, NULL) == 0)
        pthread_detach(watcher);
    else
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
}

static bool fail_with_errno(const char *path) { return nook_cli_fail(path, "%s", strerror(errno)); }

const char *nook_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *nook_path_extension(const char *path) {
    const char *dot = strrchr(nook_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

bool nook_output_path(char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    return length < PATH_MAX || nook_cli_fail(path, "%s", strerror(ENAMETOOLONG));
}

// Leaves `path` as that of what it finally links to, whether or not that exists.
static bool follow_links(char *path) {
    enum { MAX_LINKS = 40 };
    for (int links = 0; links < MAX_LINKS; links++) {
        char to[PATH_MAX], joined[PATH_MAX];
        const ssize_t length = readlink(path, to, sizeof to);
        if (length < 0) return true;
        const int folder_length = to[0] == '/' ? 0 : (int)(nook_path_name(path) - path);
        if (!nook_output_path(joined, "%.*s%.*s", folder_length, path, (int)length, to))
            return false;
        memcpy(path, joined, sizeof joined);
    }
    return nook_cli_fail(path, "%s", strerror(ELOOP));
}

bool nook_output_target(const char *path, char *target) {
    if (!nook_output_path(target, "%s", path) || !follow_links(target)) return false;
    size_t length = (size_t)(nook_path_name(target) - target);
    while (length > 0 && target[length - 1] == '/') length--;
    char folder[PATH_MAX], made[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)length, target);
    // Any other fault of the folder shows when the file is opened.
    if (length == 0 || access(folder, F_OK) == 0 || errno != ENOENT) return true;
    return nook_output_target(folder, made) &&
           (mkdir(made, 0777) == 0 || errno == EEXIST || fail_with_errno(folder));
}

static bool may_replace(const char *path, const struct stat *existing) {
    const file_identity *input = inputs.items;
    for (size_t i = 0; i < inputs.count; i++)
        if (input[i].device == existing->st_dev && input[i].inode == existing->st_ino)
            return nook_cli_fail(path, "this is an input file, and is never written over");
    if (!S_ISREG(existing->st_mode)) return nook_cli_fail(path, "this is not a regular file");
    return access(path, W_OK) == 0 || fail_with_errno(path);
}

// A file that is replaced keeps its permissions.
static bool choose_names(const char *path, pending_file *file, mode_t *mode) {
    if (!nook_output_target(path, file->target)) return false;
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (!exists && errno != ENOENT) return fail_with_errno(path);
    if (exists && !may_replace(path, &existing)) return false;
    if (exists) *mode = existing.st_mode & 0777;
    const int folder_length = (int)(nook_path_name(file->target) - file->target);
    return nook_output_path(file->temporary, "%.*s.nook-XXXXXX", folder_length, file->target);
}

FILE *nook_output_open(const char *path) {
    pending_file *file = malloc(sizeof *file);
    mode_t mode = new_file_mode;
    if (!file) fail_with_errno(path);
    if (!file || !choose_names(path, file, &mode)) {
        free(file);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    const int descriptor = mkstemp(file->temporary);
    if (descriptor >= 0) {
        file->next = pending;
        pending = file;
    } else {
        fail_with_errno(path);
        free(file);
    }
    pthread_mutex_unlock(&lock);
    if (descriptor < 0) return NULL;

    fchmod(descriptor, mode);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        fail_with_errno(path);
        close(descriptor);
    }
    return stream;
}

bool nook_output_close(FILE *file, const char *path, nook_status status) {
    const bool written =
        status == NOOK_ERROR_FILE ? fail_with_errno(path) : nook_cli_check(path, status);
    const bool closed = fclose(file) == 0;
    return written && (closed || fail_with_errno(path));
}

bool nook_output_finish(bool succeeded) {
    pthread_mutex_lock(&lock);
    while (pending) {
        pending_file *file = pending;
        pending = file->next;
        if (succeeded && rename(file->temporary, file->target) != 0)
            succeeded = fail_with_errno(file->target);
        if (!succeeded) unlink(file->temporary);
        free(file);
    }
    pthread_mutex_unlock(&lock);
    return succeeded;
}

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

int nook_stem_length(const char *name) { return (int)(nook_path_extension(name) - name); }

static int compare_stems(const void *left, const void *right) {
    const char *a = nook_path_name(*(const char *const *)left);
    const char *b = nook_path_name(*(const char *const *)right);
    const int longer = nook_stem_length(a) - nook_stem_length(b);
    return longer ? longer : memcmp(a, b, (size_t)nook_stem_length(a));
}

static void check_distinct_names(const cli_command *command, const cli_arguments *arguments) {
    const size_t count = arguments->input_count;
    const char **sorted = malloc(count * sizeof *sorted);
    if (!sorted) {
        nook_cli_check(command->name, NOOK_ERROR_MEMORY);
        exit(NOOK_EXIT_INPUT);
    }
    qsort(memcpy(sorted, arguments->inputs, count * sizeof *sorted), count, sizeof *sorted,
          compare_stems);
    for (size_t i = 1; i < count; i++)
        if (compare_stems(&sorted[i - 1], &sorted[i]) == 0)
            nook_cli_bad_usage(command, "%s and %s would have the same output", sorted[i - 1],
                               sorted[i]);
    free(sorted);
}

bool nook_output_is_folder(const cli_command *command, const cli_arguments *arguments,
                           const char *output, bool names_file) {
    struct stat existing;
    const bool exists = stat(output, &existing) == 0, several = arguments->input_count > 1;
    const bool is_folder = !names_file && (exists ? S_ISDIR(existing.st_mode)
                                                  : !*nook_path_name(output) ||
                                                        (several && !*nook_path_extension(output)));
    if (several && !is_folder)
        nook_cli_bad_usage(command, "with several inputs, -o must name a folder/");
    check_distinct_names(command, arguments);
    return is_folder;
}

bool nook_output_in_folder(char *path, const char *folder, const char *input,
                           const char *extension) {
    const char *name = nook_path_name(input);
    return nook_output_path(path, "%s%s%.*s.%s", folder, *nook_path_name(folder) ? "/" : "",
                            nook_stem_length(name), name, extension);
}
