/* The runtime, for the subcommands that load a plugin. */
#ifndef CLI_RUNTIME_H
#define CLI_RUNTIME_H

#include <tenon.h>

#include "cli/command.h"

/* Starts the runtime, and has it shut down when the invocation ends, so that cleanups run. */
void cli_start_runtime(struct invocation *invocation);

/* Starts the command again from the beginning, if that library needs a sanitizer that this process
 * lacks. Call it before anything is done. */
void cli_preload_for(struct invocation *invocation, const char *library);

/* Ends the invocation with the runtime's latest error. */
_Noreturn void cli_fail_with_runtime_error(struct invocation *invocation);
_Noreturn void cli_fail_with(struct invocation *invocation, const tenon_error *error);

#endif
