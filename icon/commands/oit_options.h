/* oit's command line. */
#ifndef TENON_ICON_OIT_OPTIONS_H
#define TENON_ICON_OIT_OPTIONS_H

#include "link/linker.h"

struct oit_options {
    enum { OIT_LINK, OIT_TRANSLATE, OIT_PREPROCESS, OIT_SHOW_VERSION, OIT_SHOW_HELP } task;
    string_vector files; /* with .icn added where it was left off */
    string_vector definitions;
    const char *output;
    bool list_files, warnings_fail, supply_main, invocable_all;
    bool version_on_stdout;   /* as --version has it; Object Icon's -V writes to standard error */
    char **program_arguments; /* those after -x; NULL if there is no -x */
    int program_argument_count;
};

extern const char oit_usage[];

/* A mistake is fatal. */
struct oit_options oit_read_options(icon_context *context, int argc, char **argv);

#endif
