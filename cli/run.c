/* `tenon run`: hands a program, or the terminal, to the Icon host. */
#include "icon/commands/run.h"

#include "cli/command.h"

static int run(struct invocation *invocation)
{
    int count = 0;

    if (cli_is_option(*invocation->words))
        cli_other_option(invocation, *invocation->words);
    while (invocation->words[count])
        count++;

    /* As for a main function, the arguments start with the command's own name. */
    return icon_run_command(count + 1, invocation->words - 1);
}

const struct command run_command = {
    .name = "run",
    .usage = "[PROG.icn [ARG...]]",
    .summary = "Runs an Object Icon program, or starts a prompt.",
    .help = "The program is checked and run in one step, and no file is written. A PROG of - is\n"
            "read from standard input. Packages are sought beside the program and on OI_PATH.\n"
            "\n"
            "With no program, it is a prompt that shows every result of each expression.\n",
    .run = run,
};
