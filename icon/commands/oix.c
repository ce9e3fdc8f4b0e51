/* oix: runs a program that oit wrote. That file names this command on its first line. */
#include <stdlib.h>
#include <string.h>

#include "commands/parts.h"
#include "commands/stored.h"
#include "platform/path.h"
#include "support/status.h"

static const char help[] =
    "Usage: oix PROGRAM [ARG...]\n"
    "Runs a program that oit wrote.\n"
    "Such a program starts oix itself, so name oix only when Tenon has moved since.\n"
    "\n"
    "  --help     show this\n"
    "  --version  show the version\n";

static int misuse(const char *problem, const char *word)
{
    fprintf(stderr, "oix: %s%s; 'oix --help' shows the usage\n", problem, word);
    return STATUS_MISUSED;
}

static int answer(const char *option)
{
    if (strcmp(option, "--help") == 0)
        fputs(help, stdout);
    else if (strcmp(option, "--version") == 0)
        puts("oix (Tenon) " TENON_VERSION);
    else
        return misuse("unknown option ", option);
    return status_of_output("oix");
}

static void load(icon_program *program, void *path)
{
    icon_load_program(program, path);
    icon_require_main(program);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return misuse("no program to run", "");

    /* The system passes a program's path as it was typed, and -old/prog is no option. */
    if (argv[1][0] == '-' && platform_base_name(argv[1]) == argv[1])
        return answer(argv[1]);

    icon_program *program =
        icon_new_program("oix", ICON_TRUSTING, icon_find_builtin, &icon_standard_library);
    if (!program || !icon_attempt(program, load, argv[1])) {
        icon_free_program(program);
        return EXIT_FAILURE;
    }

    char *absolute = platform_real_path(argv[1]);
    int status = icon_run_main(ICON_STANDARD_PARTS, program, absolute ? absolute : argv[1],
                               argc - 2, argv + 2);
    free(absolute);
    return status;
}
