/* What `tenon inspect` finds out about a plugin. */
#ifndef CLI_INSPECT_REPORT_H
#define CLI_INSPECT_REPORT_H

#include <tenon.h>

#include "cli/command.h"
#include "runtime/loader/linkage.h"

/* A native method that an Icon file declares. */
struct native {
    const char *method;   /* a.b.C.m */
    const char *function; /* a_b_C_m */
    const char *file;
    int line;
    bool bound;
    const char *problem; /* words to follow the method's name, or NULL */
};

struct report {
    const char *path;
    const char *problem;     /* why it does not load, or NULL */
    tenon_library *library;  /* NULL if it does not load */
    tenon_contents contents; /* and then this is empty */
    struct linkage linkage;
    const char **causes; /* one for each unresolved symbol */
    string_vector leaked;
    VECTOR(struct native) natives;
};

/* Adds the native methods of an Icon source file to the report on a library that has loaded. */
void report_natives(struct invocation *invocation, struct report *report, const char *path);

void report_print_text(struct arena *arena, const struct report *report);
void report_print_json(struct arena *arena, const struct report *report);

#endif
