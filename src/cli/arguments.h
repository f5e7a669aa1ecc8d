// Subcommands, and the parsing of their arguments.
#ifndef NOOK_CLI_ARGUMENTS_H
#define NOOK_CLI_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>

enum { NOOK_EXIT_OK, NOOK_EXIT_INPUT, NOOK_EXIT_USAGE };

typedef struct cli_command {
    const char *name, *usage, *summary, *examples;
    int (*run)(int argc, const char **argv); // argv[0] is its name. Returns the exit status.
    bool takes_several_inputs;
} cli_command;

extern const cli_command nook_mesh_command, nook_slices_command, nook_probe_command,
    nook_render_command, nook_smooth_command, nook_bake_command;

// Exactly one of the targets is set, and says what the option takes.
typedef struct cli_option {
    const char *name;
    char letter;
    const char *value; // How help shows it. For a choice, its words between bars.
    const char *help;
    bool *flag;
    const char **text;
    int *choice; // Gets the word's place in `value`, from 0.
    int *integers;
    double *numbers;
    size_t count;       // Of integers or numbers, between commas. 0 means 1.
    double least, most; // Their range.
    bool *given;        // If not NULL, is set when the option is.
} cli_option;

// What every subcommand takes.
typedef struct cli_arguments {
    const char **inputs;
    size_t input_count;
    int threads;
    bool json, quiet;
} cli_arguments;

// Parses `options`, which end with one that is all zero, and needs at least one input. Exits after
// --help or bad usage. The strings stay valid until the program ends.
cli_arguments nook_cli_parse(const cli_command *command, int argc, const char **argv,
                             const cli_option *options);

// Says what is wrong and how to get help, and exits. `command` may be NULL.
_Noreturn void nook_cli_bad_usage(const cli_command *command, const char *format, ...);

#endif
