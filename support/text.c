/* Puts text into C source or a command, so that it stays text. */
#include "support/text.h"

#include <ctype.h>

void append_c_literal(struct buffer *source, const char *bytes, size_t length)
{
    buffer_putc(source, '"');
    for (const char *at = bytes; at < bytes + length; at++) {
        bool ends_trigraph = *at == '?' && at > bytes && at[-1] == '?';

        if ((unsigned char)*at < ' ')
            buffer_printf(source, "\\%03o", *at);
        else if (*at == '"' || *at == '\\' || ends_trigraph)
            buffer_printf(source, "\\%c", *at);
        else
            buffer_putc(source, *at);
    }
    buffer_putc(source, '"');
}

void add_command_words(struct arena *arena, string_vector *words, const char *text)
{
    while (text && *text) {
        struct buffer word = {.arena = arena};
        char quote = '\0';

        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (*text == quote)
                quote = '\0';
            else if (!quote && (*text == '"' || *text == '\''))
                quote = *text;
            else
                buffer_putc(&word, *text);
        }
        if (word.length)
            vector_push(arena, words, buffer_text(&word));
        text += *text != '\0';
    }
}
