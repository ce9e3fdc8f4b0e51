/* On POSIX, a stored program is a script whose interpreter is oix. */
#include "commands/launcher.h"

#include <string.h>

/* Older kernels read no more of a #! line than this. */
enum { LONGEST_INTERPRETER_PATH = 124 };

/* The kernel starts oix directly where it can, since a shell would take as long again. */
void icon_write_launcher(icon_context *context, const char *oix, struct buffer *out)
{
    if (strchr(oix, '\n'))
        icon_fatal(context, ICON_NOWHERE, "the path of oix may not hold a newline");
    if (strlen(oix) <= LONGEST_INTERPRETER_PATH && !strpbrk(oix, " \t")) {
        buffer_printf(out, "#!%s\n", oix);
        return;
    }
    buffer_puts(out, "#!/bin/sh\nexec '");
    for (const char *at = oix; *at; at++) {
        if (*at == '\'')
            buffer_puts(out, "'\\'");
        buffer_putc(out, *at);
    }
    buffer_puts(out, "' \"$0\" \"$@\"\n");
}
