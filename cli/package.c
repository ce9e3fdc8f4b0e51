/* `tenon package`: hands over to packages/ship, which is in Python as the ecosystems' tools are. */
#include <errno.h>
#include <string.h>

#include "cli/command.h"
#include "platform/interrupt.h"
#include "platform/process.h"
#include "support/vector.h"

static int run(struct invocation *invocation)
{
    struct arena *arena = invocation->arena;
    const char *root = cli_root(invocation);
    string_vector words = {0};

    vector_push(arena, &words, "python3");
    vector_push(arena, &words, "-IB");
    vector_push(arena, &words, arena_printf(arena, "%s/" PACKAGE_PROGRAM, root));
    vector_push(arena, &words, root);
    for (const char *word; (word = cli_take(invocation));) {
        if (strcmp(word, "--help") == 0 ||
            (strcmp(word, "--version") == 0 && !*invocation->words && words.count == 4))
            cli_other_option(invocation, word);
        vector_push(arena, &words, word);
    }
    vector_push(arena, &words, NULL);

    struct process python = {.argv = words.items};

    platform_hold_interrupts();

    bool ran = platform_run(&python);
    int cause = errno;

    platform_release_interrupts();
    if (!ran)
        cli_fail(invocation, "cannot run python3: %s; install Python 3.11 or later",
                 strerror(cause));
    return python.status;
}

const struct command package_command = {
    .name = "package",
    .usage = "[FILE...] [--name NAME] [--version V] [--for HOST,...] [-o DIR] [OPTION...]",
    .summary = "Makes a plugin into packages that need no Tenon.",
    .help =
        "  --name NAME          what users install and import\n"
        "  --version V          such as 1.2.0 or 2.0.0rc1\n"
        "  --for HOST,...       of python,lua,sqlite,node,duckdb; by default, the first three\n"
        "  --target windows     make them for 64-bit Windows, with MinGW\n"
        "  -o DIR               write each host's files in DIR/HOST; by default, DIR is dist\n"
        "  --description TEXT   one line about the package\n"
        "  --license NAME       such as MIT\n"
        "  --license-file FILE  a file that goes with every package; by default, LICENSE*\n"
        "  --readme FILE        the page that an index shows\n"
        "  --library-license LIB=FILE\n"
        "                       the licence of a library that no system package has\n"
        "  --sysroot DIR        build against an older glibc, or libraries for Windows, in DIR\n"
        "  --local              tag the wheel for this machine only, without auditwheel\n"
        "\n"
        "The files and other options are those of `tenon build`. What is left out comes from\n"
        "./pyproject.toml, if that has a [tool.tenon] table.\n",
    .run = run,
};
