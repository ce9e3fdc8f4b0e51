/* The driver: takes one file from its name to its output. */
#ifndef RTT_TRANSLATE_H
#define RTT_TRANSLATE_H

#include "rtt/options.h"

/* `name` is "x.r", "x", or "-" for standard input. Messages go to standard error. */
bool rtt_translate_file(const rtt_options *options, const char *name);

#endif
