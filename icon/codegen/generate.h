/* Turns a procedure's tree into instructions. */
#ifndef TENON_ICON_GENERATE_H
#define TENON_ICON_GENERATE_H

#include "vm/code.h"

/* Sets `routine->code`. It runs no Icon code, and throws if it cannot finish. */
void icon_generate(icon_routine *routine);

#endif
