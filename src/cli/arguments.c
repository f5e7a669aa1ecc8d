#include "arguments.h"

#include <assert.h>
#include <math.h>
#include <popt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "host/pool.h"
#include "report.h"

enum { MAX_OPTIONS = 40, MAX_SHOWN_VALUE = 13, MAX_HELP = 200 };

// These own the strings that are handed out.
static poptContext parser;
static char *values[MAX_OPTIONS], helps[MAX_OPTIONS][MAX_HELP];

void nook_cli_bad_usage(const cli_command *command, const char *format, ...) {
    fputs("nook: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nTry 'nook%s%s --help'.\n", command ? " " : "", command ? command->name : "");
    exit(NOOK_EXIT_USAGE);
}

static bool take_choice(const cli_option *option, const char *text) {
    const char *word = option->value;
    for (int place = 0; *word; place++) {
        const size_t length = strcspn(word, "|");
        *option->choice = place;
        if (strlen(text) == length && strncmp(word, text, length) == 0) return true;
        word += length + (word[length] == '|');
    }
    return false;
}

static bool take_numbers(const cli_option *option, const char *text) {
    const size_t count = option->count ? option->count : 1;
    for (size_t i = 0; i < count; i++) {
        char *end;
        const double number = strtod(text, &end);
        if (end == text || *end != (i == count - 1 ? '\0' : ',')) return false;
        if (!(number >= option->least && number <= option->most)) return false;
        if (option->integers && number != floor(number)) return false;
        if (option->integers) option->integers[i] = (int)number;
        if (option->numbers) option->numbers[i] = number;
        text = end + 1;
    }
    return true;
}

static void take_option(const cli_command *command, const cli_option *option, const char *text) {
    if (option->given) *option->given = true;
    if (option->flag) {
        *option->flag = true;
    } else if (!text || !*text) {
        nook_cli_bad_usage(command, "--%s needs %s", option->name, option->value);
    } else if (option->text) {
        *option->text = text;
    } else if (option->choice) {
        if (!take_choice(option, text))
            nook_cli_bad_usage(command, "--%s takes %s, not '%s'", option->name, option->value,
                               text);
    } else if (!take_numbers(option, text)) {
        nook_cli_bad_usage(command, "--%s takes %s, %s%s from %.10g to %.10g, not '%s'",
                           option->name, option->value, option->count ? "each a " : "a ",
                           option->integers ? "whole number" : "number", option->least,
                           option->most, text);
    }
}

static _Noreturn void show_help(const cli_command *command) {
    printf("%s\n\n", command->summary);
    poptSetOtherOptionHelp(parser, command->usage);
    poptPrintHelp(parser, stdout, 0);
    printf("\nExamples:\n%s", command->examples);
    exit(NOOK_EXIT_OK);
}

// popt indents all help by the longest option, so a long list of words goes in the help instead.
static void move_long_choice(struct poptOption *entry, char help[MAX_HELP]) {
    if (!entry->argDescrip || strlen(entry->argDescrip) <= MAX_SHOWN_VALUE) return;
    snprintf(help, MAX_HELP, "%s: %s", entry->argDescrip, entry->descrip);
    entry->descrip = help;
    entry->argDescrip = "CHOICE";
}

static int add_options(const cli_option *options, const cli_option **all, struct poptOption *table,
                       int count) {
    for (; options->name; options++, count++) {
        assert(count + 1 < MAX_OPTIONS);
        all[count] = options;
        table[count] = (struct poptOption){
            options->name, options->letter, options->flag ? POPT_ARG_NONE : POPT_ARG_STRING,
            NULL,          count + 1,       options->help,
            options->value};
        move_long_choice(&table[count], helps[count]);
    }
    return count;
}

cli_arguments nook_cli_parse(const cli_command *command, int argc, const char **argv,
                             const cli_option *options) {
    nook_cli_seconds(); // Starts the clock.
    cli_arguments arguments = {0};
    bool help = false;
    const cli_option common[] = {
        {"threads", 'j', "N", "use N threads (default: one for each core)",
         .integers = &arguments.threads, .least = 1, .most = NOOK_MAX_THREADS},
        {"json", 0, NULL, "print the result as one JSON object", .flag = &arguments.json},
        {"quiet", 'q', NULL, "print no summary or progress", .flag = &arguments.quiet},
        {"help", 'h', NULL, "show this help", .flag = &help},
        {0}};
    const cli_option *all[MAX_OPTIONS];
    static struct poptOption table[MAX_OPTIONS];
    add_options(common, all, table, add_options(options, all, table, 0));

    argv[0] = "nook";
    parser = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    int found;
    while ((found = poptGetNextOpt(parser)) > 0) {
        free(values[found]);
        values[found] = poptGetOptArg(parser);
        take_option(command, all[found - 1], values[found]);
        if (help) show_help(command);
    }
    if (found < -1)
        nook_cli_bad_usage(command, "%s: %s", poptBadOption(parser, POPT_BADOPTION_NOALIAS),
                           poptStrerror(found));
    arguments.inputs = poptGetArgs(parser);
    if (!arguments.inputs) nook_cli_bad_usage(command, "no input file");
    while (arguments.inputs[arguments.input_count]) arguments.input_count++;
    if (arguments.input_count > 1 && !command->takes_several_inputs)
        nook_cli_bad_usage(command, "it takes one input file");
    if (arguments.quiet || arguments.json) nook_cli_hide_summaries();
    return arguments;
}
