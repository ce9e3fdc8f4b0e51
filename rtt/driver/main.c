/* The rtt command. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/compiler.h"
#include "rtt/driver/translate.h"
#include "support/status.h"

static const char help[] =
    "Usage: rtt [OPTION...] FILE...\n"
    "Translates RTL to C.\n"
    "The file dir/x.r, or dir/x, becomes dir/x.c, and - becomes stdin.c.\n"
    "\n"
    "  -x              reach the host through the imported table\n"
    "  -y              this is not the main file of its library\n"
    "  -D NAME[=TEXT]  define a macro; the default text is 1\n"
    "  -U NAME         undefine a macro\n"
    "  -I DIR          search DIR for #include and #use\n"
    "  -h FILE         read FILE for macros and typedef names, writing none of it\n"
    "  -t NAME         treat NAME as a typedef name\n"
    "  -o FILE         write to FILE\n"
    "  -P              write no #line directives\n"
    "  -E              only preprocess, to standard output\n"
    "  -W              with -E, keep comments and spacing\n"
    "  -r DIR          Tenon's headers are in DIR\n"
    "  --depfile FILE  list the files that were read, as a rule for make or ninja\n"
    "  --cc PROGRAM    the C compiler to ask about C's macros in #if (default: $CC, or cc)\n"
    "  --cc-option OPTION\n"
    "                  give that compiler OPTION, as the real compilation will\n"
    "  --target windows\n"
    "                  translate for Windows, whatever this system is\n"
    "  --exceptions    make a C++ exception the error of the function that it reaches\n"
    "  --check-memory  report a misuse of the memory that Tenon gives to a function\n"
    "  --help          show this\n"
    "  --version       show the version\n";

enum { DEPFILE = 256, COMPILER, TARGET, CATCHES, CHECKS, HELP, VERSION };
enum { CARRY_ON = -1 };

static const struct option long_options[] = {
    {"depfile", required_argument, NULL, DEPFILE},
    {"cc", required_argument, NULL, COMPILER},
    {"target", required_argument, NULL, TARGET},
    {"exceptions", no_argument, NULL, CATCHES},
    {"check-memory", no_argument, NULL, CHECKS},
    {"help", no_argument, NULL, HELP},
    {"version", no_argument, NULL, VERSION},
    {"cc-option", required_argument, NULL, 'c'},
    {0},
};

static int misuse(const char *problem)
{
    if (problem)
        fprintf(stderr, "rtt: %s\n", problem);
    fputs("Try 'rtt --help'.\n", stderr);
    return STATUS_MISUSED;
}

static int show(const char *text)
{
    fputs(text, stdout);
    return STATUS_OK;
}

static int take_target(rtt_options *options, const char *system)
{
    options->for_windows = strcmp(system, "windows") == 0;
    return options->for_windows ? CARRY_ON : misuse("the only --target is windows");
}

/* Returns CARRY_ON, or the status to exit with. */
static int take_option(rtt_options *options, int option)
{
    // clang-format off
    switch (option) {
    case 'x':      options->import_table = true; break;
    case 'y':      options->subsidiary = true; break;
    case 'P':      options->no_line_directives = true; break;
    case 'E':      options->preprocess_only = true; break;
    case 'W':      options->keep_layout = true; break;
    case 'r':      options->header_directory = optarg; break;
    case 'o':      options->output = optarg; break;
    case DEPFILE:  options->depfile = optarg; break;
    case COMPILER: options->compiler = optarg; break;
    case CATCHES:  options->catches = true; break;
    case CHECKS:   options->checks_memory = true; break;
    case TARGET:   return take_target(options, optarg);
    case HELP:     return show(help);
    case VERSION:  return show("rtt (Tenon) " TENON_VERSION "\n");
    case '?':      return misuse(NULL);
    default:       options->settings[options->setting_count++] = (rtt_setting){option, optarg};
    }
    // clang-format on
    return CARRY_ON;
}

static int run(rtt_options *options, int argc, char **argv)
{
    int option;
    int status = EXIT_SUCCESS;

    while ((option = getopt_long(argc, argv, "xyPEWr:o:D:U:I:h:t:", long_options, NULL)) != -1) {
        int verdict = take_option(options, option);

        if (verdict != CARRY_ON)
            return verdict;
    }
    if (optind == argc)
        return misuse("no file to translate");
    if (argc - optind > 1 && (options->output || options->depfile))
        return misuse("-o and --depfile take one source file at a time");

    for (int i = optind; i < argc; i++)
        if (!rtt_translate_file(options, argv[i]))
            status = EXIT_FAILURE;
    return status;
}

int main(int argc, char **argv)
{
    rtt_options options = {.for_windows = platform_compiles_for_windows(),
                           .settings = calloc(argc, sizeof *options.settings)};

    if (!options.settings) {
        perror("rtt");
        return EXIT_FAILURE;
    }

    int status = run(&options, argc, argv);
    free(options.settings);
    return status == STATUS_OK ? status_of_output("rtt") : status;
}
