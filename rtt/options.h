/* What the command line says about a translation. */
#ifndef RTT_OPTIONS_H
#define RTT_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "support/arena.h"

/* Options whose order matters or that may be repeated. */
typedef struct rtt_setting {
    char letter; /* D, U, I, h or t; or c, for --cc-option */
    const char *value;
} rtt_setting;

/* All zero is a plain `rtt file.r`. The strings belong to the caller. */
typedef struct rtt_options {
    bool import_table;            /* -x */
    bool subsidiary;              /* -y */
    bool no_line_directives;      /* -P */
    bool preprocess_only;         /* -E */
    bool keep_layout;             /* -W */
    bool for_windows;             /* --target windows */
    bool catches;                 /* --exceptions */
    bool checks_memory;           /* --check-memory */
    const char *header_directory; /* -r; when NULL, the C compiler's own search finds them */
    const char *output;           /* -o */
    const char *depfile;          /* --depfile */
    const char *compiler;         /* --cc: whom #if asks about the names in C headers */
    rtt_setting *settings;
    size_t setting_count;
} rtt_options;

/* The lines that a -D or -U stands for. */
const char *rtt_setting_directives(struct arena *arena, const rtt_setting *setting);

#endif
