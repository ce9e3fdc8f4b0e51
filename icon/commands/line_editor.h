/* Reads lines from a person at a terminal. */
#ifndef TENON_ICON_LINE_EDITOR_H
#define TENON_ICON_LINE_EDITOR_H

#include "support/buffer.h"

typedef enum icon_line_outcome {
    ICON_LINE_READ,
    ICON_LINE_CANCELLED,
    ICON_LINES_ENDED
} icon_line_outcome;

/* Shows `prompt`, and appends what is typed to `text`. */
icon_line_outcome icon_edit_line(const char *prompt, struct buffer *text);

/* Appends a line of standard input, with no prompt and no editing. */
icon_line_outcome icon_read_line(struct buffer *text);

#endif
