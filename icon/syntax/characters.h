/* The kinds of character in source text, which never depend on the locale. */
#ifndef TENON_ICON_CHARACTERS_H
#define TENON_ICON_CHARACTERS_H

#include <stdbool.h>
#include <stdint.h>

#include "support/buffer.h"

enum { ICON_MAX_CODE_POINT = 0x10FFFF };

static inline bool icon_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool icon_starts_word(char c)
{
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_';
}

/* White space within a line. */
static inline bool icon_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\r';
}

static inline bool icon_starts_literal(const char *at)
{
    return *at == '"' || *at == '\'' || (at[0] == 'u' && at[1] == '"');
}

static inline const char *icon_skip_word(const char *at)
{
    /* Reading words is much of what starting a program costs. */
    static const bool in_word[256] = {
        ['0' ... '9'] = true, ['A' ... 'Z'] = true, ['_'] = true, ['a' ... 'z'] = true};

    while (in_word[(unsigned char)*at])
        at++;
    return at;
}

static inline const char *icon_skip_blanks(const char *at)
{
    while (icon_is_blank(*at))
        at++;
    return at;
}

/* Whether a literal goes on to the next line from here. */
static inline bool icon_is_continuation(const char *at)
{
    return *at == '_' && *icon_skip_blanks(at + 1) == '\n';
}

/* From an opening quote to the closing one, or else to the newline or NUL where the literal
 * breaks off. Adds the number of continuation lines to `*line`. */
const char *icon_literal_end(const char *quote, int *line);

/* Past a literal that icon_starts_literal(), or to the end of the line where it breaks off. */
const char *icon_skip_literal(const char *at, int *line);

/* Reads one UTF-8 character and steps past it. Gives -1, and steps one byte, if it is invalid. */
int32_t icon_take_character(const char **at);

void icon_append_character(struct buffer *buffer, uint32_t code);

#endif
