/* What the command line of `tenon build` asks for. */
#ifndef CLI_BUILD_PLAN_H
#define CLI_BUILD_PLAN_H

#include "cli/command.h"
#include "support/vector.h"

struct plan {
    string_vector sources;      /* .r and .c files */
    string_vector rtt_flags;    /* for the translator */
    string_vector cc_flags;     /* for compiling and for linking */
    string_vector link_inputs;  /* objects, libraries and linker flags, in their order */
    string_vector link_folders; /* those named by -L */
    const char *output;
    const char *object_folder; /* from --objects */
    bool for_windows;
    bool verbose;
};

struct plan plan_read(struct invocation *invocation);

bool is_rtl(const char *path);

#endif
