/* Ties the runtime's life to a subcommand's. */
#include "cli/runtime.h"

static void stop_runtime(void *unused)
{
    (void)unused;
    tenon_shutdown();
    tenon_leave();
}

void cli_start_runtime(struct invocation *invocation)
{
    if (!tenon_enter())
        cli_fail_with_runtime_error(invocation);
    arena_defer(invocation->arena, stop_runtime, NULL);
}

void cli_fail_with_runtime_error(struct invocation *invocation)
{
    cli_fail_with(invocation, tenon_last_error());
}

void cli_fail_with(struct invocation *invocation, const tenon_error *error)
{
    fflush(stdout);
    if (error->number > 0)
        cli_fail(invocation, "%s (error %d)", error->message, error->number);
    cli_fail(invocation, "%s", error->message);
}
