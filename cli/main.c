/* The `tenon` command: picks a subcommand, runs it, and sees its output safely out. */
#include <string.h>

#include "cli/command.h"
#include "support/buffer.h"
#include "support/spelling.h"

static const struct command *const commands[] = {
    &build_command, &call_command,    &inspect_command, &link_command,
    &new_command,   &package_command, &run_command,     NULL,
};

static const char *list_commands(struct arena *arena)
{
    struct buffer list = {.arena = arena};

    for (const struct command *const *command = commands; *command; command++)
        buffer_printf(&list, "  %-9s%s\n", (*command)->name, (*command)->summary);
    buffer_puts(&list,
                "\n`tenon COMMAND --help` says more, and `tenon --version` gives the version.\n");
    return buffer_text(&list);
}

static const struct command *find_command(struct invocation *invocation, const char *name)
{
    struct spelling spelling = {.written = name};

    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0)
            return *command;
        spelling_offer(&spelling, (*command)->name);
    }
    cli_misuse(invocation, "unknown command '%s'%s", name,
               spelling_hint(invocation->arena, &spelling));
}

static int dispatch(struct invocation *invocation)
{
    const struct command tenon = {
        .name = "",
        .usage = "COMMAND [ARG...]",
        .summary = "Builds, examines and runs plugins written in RTL.",
        .help = list_commands(invocation->arena),
    };

    invocation->command = &tenon;
    bool wants_help = cli_accept(invocation, "help") || cli_accept(invocation, "-h");
    if (wants_help && *invocation->words)
        invocation->command = find_command(invocation, cli_take(invocation));
    if (wants_help)
        cli_other_option(invocation, "--help");

    const char *name = cli_require(invocation, "a command; `tenon --help` lists them");
    if (cli_is_option(name))
        cli_other_option(invocation, name);
    invocation->command = find_command(invocation, name);
    return invocation->command->run(invocation);
}

static int run_to_the_end(struct invocation *invocation)
{
    if (setjmp(*invocation->diagnostics->escape))
        return invocation->early_status;
    return dispatch(invocation);
}

int main(int argc, char **argv)
{
    jmp_buf escape;
    struct diagnostics diagnostics = {.stream = stderr, .program = "tenon", .escape = &escape};
    struct arena arena = diag_arena(&diagnostics);
    struct invocation invocation = {
        .argv = argv,
        .words = argv + (argc > 0),
        .arena = &arena,
        .diagnostics = &diagnostics,
        .early_status = STATUS_FAILED,
    };
    int status = run_to_the_end(&invocation);

    arena_free(&arena);
    return status == STATUS_OK ? status_of_output("tenon") : status;
}
