/* What comes first in a stored program, and makes the system hand the file to oix. */
#ifndef TENON_ICON_LAUNCHER_H
#define TENON_ICON_LAUNCHER_H

#include "support/buffer.h"
#include "syntax/report.h"

/* On Windows the launcher is an executable stub, then the line `#!OIX`. The stub's length is 32
 * bits at this place in its DOS header, which the format leaves free. */
enum { ICON_STUB_LENGTH_AT = 0x28 };

/* `out` is empty. */
void icon_write_launcher(icon_context *context, const char *oix, struct buffer *out);

#endif
