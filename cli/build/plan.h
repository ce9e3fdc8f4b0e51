/* What the command line of `tenon build` asks for. */
#ifndef CLI_BUILD_PLAN_H
#define CLI_BUILD_PLAN_H

#include "cli/command.h"
#include "support/vector.h"

struct plan {
    string_vector sources;      /* RTL, C and C++ */
    string_vector rtt_flags;    /* for the translator */
    string_vector cc_flags;     /* for compiling and for linking */
    string_vector cxx_flags;    /* for compiling C++ */
    string_vector link_inputs;  /* objects, libraries and linker flags, in their order */
    string_vector link_folders; /* those named by -L */
    const char *output;
    const char *object_folder; /* from --objects */
    bool catches;              /* it has C++, in its sources or in what it links */
    bool checks_memory;
    bool for_windows;
    bool verbose;
};

struct plan plan_read(struct invocation *invocation);

bool is_rtl(const char *path);
bool is_cxx(const char *path);

/* Whether any of the words starts with `option` and has `value` in it. */
bool has_option(const string_vector *words, const char *option, const char *value);

#endif
