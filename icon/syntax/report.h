/* Diagnostics. The first line is in Object Icon's form, which editors and scripts already read:
 *
 *     File words.icn; Line 7 # Undeclared identifier 'wrod' in procedure main
 *        write(wrod)
 *              ^~~~
 *       note: did you mean 'word'?
 */
#ifndef TENON_ICON_REPORT_H
#define TENON_ICON_REPORT_H

#include "syntax/context.h"

/* A place with no `at` shows no source line, and one with no `file` is about the whole program. */
#define ICON_NOWHERE ((icon_place){0})

PRINTF_LIKE(3, 4) void icon_error(icon_context *context, icon_place place, const char *format, ...);
PRINTF_LIKE(3, 4)
void icon_warning(icon_context *context, icon_place place, const char *format, ...);
PRINTF_LIKE(3, 4) void icon_note(icon_context *context, icon_place place, const char *format, ...);

/* Reports an error, and leaves through the context's `escape`. */
PRINTF_LIKE(3, 4)
_Noreturn void icon_fatal(icon_context *context, icon_place place, const char *format, ...);

#endif
