// The `nook` command: finds the subcommand and runs it.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "arguments.h"
#include "report.h"

static const cli_command *const commands[] = {&nook_mesh_command,
                                              &nook_slices_command,
                                              &nook_probe_command,
                                              &nook_render_command,
                                              &nook_smooth_command,
                                              &nook_bake_command,
                                              NULL};

static void show_help(FILE *stream) {
    fputs("Nook meshes voxel scenes, with ambient occlusion baked in.\n\n"
          "Usage: nook COMMAND [OPTION...]\n",
          stream);
    for (const cli_command *const *command = commands; *command; command++)
        fprintf(stream, "  %-8s%s\n", (*command)->name, (*command)->summary);
    fputs("\n'nook COMMAND --help' shows a command's options and examples.\n"
          "'nook --version' shows the version.\n",
          stream);
}

static const cli_command *find_command(const char *name) {
    for (const cli_command *const *command = commands; *command; command++)
        if (strcmp(name, (*command)->name) == 0) return *command;
    nook_cli_bad_usage(NULL, "'%s' is not a command", name);
}

static int run(int argc, const char **argv) {
    if (argc == 0) {
        show_help(stderr);
        return NOOK_EXIT_USAGE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        printf("nook %d.%d.%d\n", NOOK_VERSION_MAJOR, NOOK_VERSION_MINOR, NOOK_VERSION_PATCH);
    } else if (strcmp(argv[0], "help") == 0 && argc > 1) {
        return find_command(argv[1])->run(2, (const char *[]){argv[1], "--help", NULL});
    } else if (!strcmp(argv[0], "help") || !strcmp(argv[0], "--help") || !strcmp(argv[0], "-h")) {
        show_help(stdout);
    } else {
        return find_command(argv[0])->run(argc, argv);
    }
    return NOOK_EXIT_OK;
}

int main(int argc, const char **argv) {
    const int status = run(argc - 1, argv + 1);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    nook_cli_fail("standard output", "%s", strerror(errno));
    return NOOK_EXIT_INPUT;
}
