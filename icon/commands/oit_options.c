/* Reads oit's flags, which are Object Icon's. */
#include "commands/oit_options.h"

#include <stdlib.h>
#include <string.h>

#include "platform/path.h"
#include "syntax/characters.h"

const char oit_usage[] =
    "Usage: oit [FLAG...] FILE... [-x ARG...]\n"
    "Checks an Object Icon program, and writes a file that runs it.\n"
    "A FILE is NAME.icn (.icn may be left off), NAME.u, or - for standard input.\n\n"
    "  -o FILE        name the output; by default it is named after the first file\n"
    "  -x ARG...      then run the program\n"
    "  -c             write NAME.u for each file, and do not link\n"
    "  -E             preprocess to standard output\n"
    "  -D NAME=VALUE  define a name; -D NAME undefines it\n"
    "  -W             fail if there are warnings\n"
    "  -f             borrow whole packages from OI_PATH, as `invocable all` does\n"
    "  -M             supply an empty main if there is none\n"
    "  -A             take a file with any suffix as source\n"
    "  -v 2           list the files that go into the program\n"
    "  --help         show this\n"
    "  --version      show the version; -V shows it on standard error\n\n"
    "Accepted and not needed: -s -g -n -Z -O N -l N -b N\n\n"
    "Packages are sought on OI_PATH, and included files on OI_INCL.\n";

struct reading {
    icon_context *context;
    struct oit_options options;
    bool any_suffix;
};

static void take_valued_flag(struct reading *reading, char flag, const char *value)
{
    icon_context *context = reading->context;

    if (!value || !*value)
        icon_fatal(context, ICON_NOWHERE, "-%c needs a value", flag);
    if (flag == 'o') {
        reading->options.output = value;
    } else if (flag == 'D') {
        const char *end = icon_skip_word(value);

        if (!icon_starts_word(*value) || (*end && *end != '=') || strchr(value, '\n'))
            icon_fatal(context, ICON_NOWHERE, "-D needs NAME=VALUE or NAME, not '%s'", value);
        vector_push(&context->arena, &reading->options.definitions, value);
    } else if (value[strspn(value, "0123456789")] != '\0') {
        icon_fatal(context, ICON_NOWHERE, "-%c needs a number, not '%s'", flag, value);
    } else if (flag == 'v') {
        reading->options.list_files = strtol(value, NULL, 10) >= 2;
    }
}

static _Noreturn void refuse_flag(icon_context *context, char flag)
{
    const char *reason = flag == 'm'   ? "run m4 yourself, and pipe its output to 'oit -'"
                         : flag == 'B' ? "a program always runs on an installed Tenon"
                                       : "Tenon stores source text, so there is no code to list";

    if (!strchr("mBLI", flag))
        icon_fatal(context, ICON_NOWHERE, "unknown flag -%c; 'oit --help' lists the flags", flag);
    icon_fatal(context, ICON_NOWHERE, "-%c is not supported: %s", flag, reason);
}

static void take_flag(struct reading *reading, char flag)
{
    struct oit_options *options = &reading->options;

    switch (flag) {
    case 'c':
        if (options->task == OIT_LINK)
            options->task = OIT_TRANSLATE;
        break;
    case 'E':
        options->task = OIT_PREPROCESS;
        break;
    case 'V':
        options->task = OIT_SHOW_VERSION;
        break;
    case '?':
    case 'h':
        options->task = OIT_SHOW_HELP;
        break;
    case 'W':
        options->warnings_fail = true;
        break;
    case 'M':
        options->supply_main = true;
        break;
    case 'f':
        options->invocable_all = true;
        break;
    case 'A':
        reading->any_suffix = true;
        break;
    default:
        if (!strchr("sgnZ", flag))
            refuse_flag(reading->context, flag);
    }
}

/* Takes a word of flags, such as -sc or -ofile. Returns whether it took the `next` word too. */
static bool take_flags(struct reading *reading, const char *word, const char *next)
{
    reading->options.version_on_stdout |= strcmp(word, "--version") == 0;
    if (strcmp(word, "--help") == 0)
        word = "-h";
    else if (strcmp(word, "--version") == 0)
        word = "-V";
    else if (word[1] == '-')
        icon_fatal(reading->context, ICON_NOWHERE, "unknown flag %s; 'oit --help' lists the flags",
                   word);

    for (const char *flag = word + 1; *flag; flag++) {
        if (strchr("oDvOlb", *flag)) {
            take_valued_flag(reading, *flag, flag[1] ? flag + 1 : next);
            return !flag[1];
        }
        take_flag(reading, *flag);
    }
    return false;
}

static void add_suffixes(struct reading *reading)
{
    for (size_t i = 0; i < reading->options.files.count && !reading->any_suffix; i++) {
        const char **file = &reading->options.files.items[i];

        if (strcmp(*file, "-") != 0 && !platform_has_extension(*file, ".icn") &&
            !platform_has_extension(*file, ".u"))
            *file = arena_printf(&reading->context->arena, "%s.icn", *file);
    }
}

struct oit_options oit_read_options(icon_context *context, int argc, char **argv)
{
    struct reading reading = {.context = context};
    struct oit_options *options = &reading.options;
    bool flags_ended = false;

    for (int i = 1; i < argc && !options->program_arguments; i++) {
        if (strcmp(argv[i], "-x") == 0) {
            options->program_arguments = argv + i + 1;
            options->program_argument_count = argc - i - 1;
        } else if (flags_ended || argv[i][0] != '-' || argv[i][1] == '\0') {
            vector_push(&context->arena, &options->files, argv[i]);
        } else if (strcmp(argv[i], "--") == 0) {
            flags_ended = true;
        } else {
            i += take_flags(&reading, argv[i], argv[i + 1]);
        }
    }
    if (options->files.count == 0 && options->task < OIT_SHOW_VERSION)
        icon_fatal(context, ICON_NOWHERE, "no files%s; 'oit --help' shows the usage",
                   options->program_arguments ? " before -x" : "");
    if (options->task == OIT_TRANSLATE && options->output && options->files.count > 1)
        icon_fatal(context, ICON_NOWHERE, "-c with -o takes only one file");
    add_suffixes(&reading);
    return *options;
}
