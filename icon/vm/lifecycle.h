/* Running a linked program. A process runs one program. */
#ifndef TENON_ICON_LIFECYCLE_H
#define TENON_ICON_LIFECYCLE_H

#include "link/program.h"

struct icon_routine;

/* What the machine calls in the layers that are built on it. */
typedef struct icon_parts {
    void (*generate)(struct icon_routine *routine); /* as codegen/generate.h describes */
    int (*finish_streams)(int status);              /* as native/streams.h describes */
} icon_parts;

/* An icon_builtin_finder. It may be called before the machine starts. */
const void *icon_find_builtin(const char *name);

/* Starts the machine, calls `main` with a list of `argv`, finishes, and gives the exit status. */
int icon_run_main(icon_parts parts, icon_program *program, const char *progname, int argc,
                  char **argv);

/* The same in steps, for the prompt. icon_start() has reported why if it returns false. */
bool icon_start(icon_parts parts, icon_program *program, const char *progname);

/* Calls a procedure with no arguments. After an uncaught error it prints the report and returns
 * false, and the machine can still be used. */
bool icon_run_procedure(icon_procedure *procedure);

/* Ends the running procedure with an error. A signal handler may call it. */
void icon_interrupt(void);

/* If a signal is waiting to end the program, flushes the streams and lets it. */
void icon_end_if_signalled(void);

/* Flushes streams and runs the cleanups that are still owed. Gives the exit status. */
int icon_finish(void);

#endif
