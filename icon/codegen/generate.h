/* Turns a procedure's tree into instructions. */
#ifndef TENON_ICON_GENERATE_H
#define TENON_ICON_GENERATE_H

struct icon_routine;

/* Sets `routine->code`. It runs no Icon code, and throws if it cannot finish. */
void icon_generate(struct icon_routine *routine);

#endif
