/* What the runtime shares with the wrappers of tenon/wrappers.h. */
#ifndef TENON_STEPS_H
#define TENON_STEPS_H

#include "function.h"

/* Among the running frames, one whose callee is its own address. It has no cleanup. When a thrown
 * error reaches it, the runtime calls `unwind`, which does not return. */
typedef struct tenon_unwinder {
    tenon_frame header;
    void (*unwind)(void);
} tenon_unwinder;

/* The memory checks of one step of a call. */
typedef struct tenon_checks tenon_checks;

/* A list of the copies that a checked call has in place of its borrowed arguments. */
typedef struct tenon_view tenon_view;

/* Some memory, as a message names it, and the line that it comes from. The strings are literals. */
typedef struct tenon_site {
    const char *what, *name, *file;
    int line;
} tenon_site;

/* A fence is bytes that nothing may touch. An allocation has one on each side, and is aligned. */
enum { TENON_FENCE = 64, TENON_ROOM_FOR_FENCES = 2 * TENON_FENCE + 16 };

#endif
