/* What a subcommand of `tenon` is, and what it is given.
 *
 * A subcommand never exits. It returns its status, or leaves through cli_fail() or cli_misuse(),
 * and either way main() frees its arena, which runs whatever was deferred there. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "support/diagnostics.h"
#include "support/status.h"

/* One run of a subcommand. A fatal diagnostic ends it with STATUS_FAILED. However it ends, its
 * arena is freed, and with that whatever was deferred there. */
struct invocation {
    const struct command *command;
    char **argv;
    char **words; /* the arguments that have not been taken yet, ending with NULL */
    struct arena *arena;
    struct diagnostics *diagnostics;
    int early_status; /* the exit status if it ends through `diagnostics` */
};

struct command {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line */
    const char *help;    /* the rest of --help */
    int (*run)(struct invocation *invocation);
};

extern const struct command build_command, call_command, inspect_command, link_command, new_command,
    package_command, run_command;

/* Takes the next argument, or returns NULL if there is none. */
char *cli_take(struct invocation *invocation);

/* The same, but its absence is a misuse, which is reported as "missing WHAT". */
char *cli_require(struct invocation *invocation, const char *what);

/* Takes the next argument if it is `word`. */
bool cli_accept(struct invocation *invocation, const char *word);

bool cli_is_option(const char *word);

/* Ends the run over an option that the command does not know: with success for --help and
 * --version, which it answers, and otherwise as a misuse. */
_Noreturn void cli_other_option(struct invocation *invocation, const char *option);

PRINTF_LIKE(2, 3) _Noreturn void cli_misuse(struct invocation *invocation, const char *format, ...);

/* The folder that Tenon is installed in. */
const char *cli_root(struct invocation *invocation);

/* Where, in that folder, the Python of `tenon package` is. */
#define PACKAGE_PROGRAM "share/tenon/source/packages/ship"

#define cli_fail(invocation, ...) diag_fatal((invocation)->diagnostics, NOWHERE, __VA_ARGS__)

#endif
