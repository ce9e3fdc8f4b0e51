/* Reads lines where there is no line editor. */
#include "commands/line_editor.h"

#include <stdio.h>

icon_line_outcome icon_read_line(struct buffer *text)
{
    size_t before = text->length;

    for (int byte = 0; byte != '\n' && (byte = getchar()) != EOF;)
        buffer_putc(text, (char)byte);
    return text->length > before ? ICON_LINE_READ : ICON_LINES_ENDED;
}

#ifndef TENON_HAS_LIBEDIT
icon_line_outcome icon_edit_line(const char *prompt, struct buffer *text)
{
    fputs(prompt, stdout);
    fflush(stdout);
    return icon_read_line(text);
}
#endif
