/* The signals that would end a program. For programs only: a library leaves its host's signals
 * alone. */
#ifndef TENON_PLATFORM_CRASH_H
#define TENON_PLATFORM_CRASH_H

/* After this, a stack overflow or bad memory access on the calling thread prints a line such as
 * "PROGRAM: fatal: stack overflow in function NAME" before it ends the process as usual.
 * `running` gives NAME, or NULL. It is called from a signal handler, so it may only read. */
void platform_report_crashes(const char *program, const char *(*running)(void));

/* After this, a signal that asks the process to end, such as Ctrl-C's, calls `notify` from its
 * handler, and takes effect a second later. One that is handled or ignored already is left alone.
 * On Windows it does nothing. */
void platform_delay_termination(void (*notify)(void));

/* If such a signal is waiting, calls `last_words` and then lets the signal end the process. */
void platform_terminate_if_asked(void (*last_words)(void));

/* After this, writing to a pipe that has closed fails with EPIPE instead of ending the process.
 * Child processes are not affected. */
void platform_survive_closed_pipes(void);

/* Gives errno after a write has failed, having made it EPIPE if the pipe had closed. */
int platform_write_failure(void);

#endif
