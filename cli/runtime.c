/* Ties the runtime's life to a subcommand's. */
#include "cli/runtime.h"

#include "platform/tools.h"
#include "runtime/loader/open.h"
#include "runtime/loader/search.h"

void cli_preload_for(struct invocation *invocation, const char *library)
{
    struct arena *arena = invocation->arena;
    struct image image = {0};
    const char *ignored;
    const char *path = search_for_library(arena, library, &ignored);
    const char *first =
        path && !image_read(arena, path, &image) ? open_must_preload(arena, &image) : NULL;

    if (first)
        platform_restart_preloading(first, invocation->argv);
}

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
