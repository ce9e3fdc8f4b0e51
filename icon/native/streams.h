/* What the rest of the Icon host has to do for buffered streams. Icon's standard output is C's
 * stdout, so fflush(stdout) is enough before printing to stderr. */
#ifndef TENON_ICON_STREAMS_H
#define TENON_ICON_STREAMS_H

/* Brings files, pipes and sockets up to date, before another process gets to look at them or this
 * one goes to sleep. It runs no Icon code. */
void icon_flush_output(void);

/* Flushes every stream at the end of the program, which may call a user's own streams. Output that
 * was lost is reported on stderr. Returns `status`, or 1 in place of 0 if there was any. */
int icon_finish_streams(int status);

#endif
