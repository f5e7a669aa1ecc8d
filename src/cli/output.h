// Output files that cannot damage existing ones. Each is written under a temporary name, and
// all are renamed once all are whole. An error or a signal removes them instead.
#ifndef NOOK_CLI_OUTPUT_H
#define NOOK_CLI_OUTPUT_H

#include <nook/export.h>

#include "arguments.h"

// Call before any other thread starts. No output will replace one of the inputs.
void nook_output_begin(const cli_arguments *arguments);

// The same for another file that the run reads. Call it while no output is being opened.
void nook_output_protect(const char *input);

// These report their own errors, and return NULL or false.

// Gives in `target`, of PATH_MAX bytes, where an output goes once links are followed, and makes the
// folders that it needs. Opening a file does this too.
bool nook_output_target(const char *path, char *target);

// Any thread may open and close files. `status` is that of writing it.
FILE *nook_output_open(const char *path);
bool nook_output_close(FILE *file, const char *path, nook_status status);

// Each opens, writes and closes. A scene is saved in the format that the path's extension names,
// and an OBJ file gets its materials and texture in files beside it.
bool nook_save_scene(const char *path, const nook_scene *scene);
bool nook_save_png(const char *path, const nook_image *image);

// Whether -o names a folder, with a file for each input, as it must for several. Exits after bad
// usage. `names_file` says that it has the extension of one of the command's formats.
bool nook_output_is_folder(const cli_command *command, const cli_arguments *arguments,
                           const char *output, bool names_file);

// Names an input's file in that folder, in PATH_MAX bytes.
bool nook_output_in_folder(char *path, const char *folder, const char *input,
                           const char *extension);

// If `succeeded`, gives the closed files their names; otherwise removes them.
bool nook_output_finish(bool succeeded);

// Formats into PATH_MAX bytes.
bool nook_output_path(char *path, const char *format, ...);

// The part of a path after its last slash, and the part of that from its last dot, or "".
const char *nook_path_name(const char *path);
const char *nook_path_extension(const char *path);
int nook_stem_length(const char *name); // Up to its extension.

// In any case of letters.
bool nook_is_obj_path(const char *path);
bool nook_is_glb_path(const char *path);

#endif
