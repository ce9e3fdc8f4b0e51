/* The author's lines and spacing are kept, so that the C reads like the source, and so that the C
 * compiler's lines and nearly all its columns are the source's too. */
#include "rtt/emit/writer.h"

#include <ctype.h>
#include <string.h>

#include "support/source.h"

enum {
    MOST_BLANK_LINES = 3,    /* a longer gap is a #line */
    MOST_HELD_LINES = 200,   /* the same, where there can be no #line */
    LONGEST_SPACING = 80,    /* kept before a token */
    LONGEST_LOOK_BACK = 256, /* for the start of a token's line */
};

static inline void append(rtt_writer *w, const char *text, size_t length)
{
    struct buffer *out = w->out;

    if (out->capacity - out->length <= length)
        buffer_reserve(out, length);
    memcpy(out->bytes + out->length, text, length);
    out->length += length;
}

static inline char last_character(const rtt_writer *w)
{
    return w->out->length > 0 ? w->out->bytes[w->out->length - 1] : '\n';
}

static void write_number(rtt_writer *w, int signed_number)
{
    char digits[16], *first = digits + sizeof digits;
    unsigned number = signed_number < 0 ? 0U - (unsigned)signed_number : (unsigned)signed_number;

    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    if (signed_number < 0)
        *--first = '-';
    append(w, first, (size_t)(digits + sizeof digits - first));
}

void rtt_write(rtt_writer *w, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    for (;;) {
        const char *end = format;
        uint32_t lines = 0; /* Not in `w`, which would be stored to at each character. */

        for (; *end && *end != '%'; end++)
            lines += *end == '\n';
        w->line += lines;
        append(w, format, (size_t)(end - format));
        if (!*end)
            break;
        if (end[1] == 'd') {
            write_number(w, va_arg(arguments, int));
        } else {
            const char *text = va_arg(arguments, const char *);
            append(w, text, strlen(text));
        }
        format = end + 2;
    }
    va_end(arguments);
}

void rtt_end_line(rtt_writer *w)
{
    while (w->out->length > 1 && last_character(w) == ' ')
        w->out->length--;
    if (last_character(w) != '\n')
        rtt_write(w, "\n");
}

static bool is_just_ahead(const rtt_writer *w, const rtt_token *token, uint32_t most_lines)
{
    return token->origin->file == w->file && token->line >= w->line &&
           token->line - w->line <= most_lines;
}

void rtt_start_line(rtt_writer *w, const rtt_token *token)
{
    rtt_end_line(w);
    if (is_just_ahead(w, token, w->held ? MOST_HELD_LINES : MOST_BLANK_LINES)) {
        while (w->line < token->line)
            rtt_write(w, "\n");
        return;
    }
    if (w->line_directives) {
        rtt_write(w, "#line %d", (int)token->line);
        if (token->origin->file != w->file) {
            append(w, " ", 1);
            rtt_quote(w->out, token->origin->file);
        }
        append(w, "\n", 1);
    }
    w->file = token->origin->file;
    w->line = token->line;
}

/* Copies the white space that begins the token's line. What a macro made has the call's. */
static void indent_like(rtt_writer *w, const rtt_token *token)
{
    while (token->origin->call.name && token->origin->call.line == token->line)
        token = &token->origin->call;
    if (!token->origin->source)
        return;

    const char *text = token->origin->source->text, *at = text + token->offset, *start = at;
    while (start > text && start[-1] != '\n')
        if (at - --start > LONGEST_LOOK_BACK)
            return;

    const char *end = start;
    while (end < at && (*end == ' ' || *end == '\t'))
        end++;
    append(w, start, (size_t)(end - start));
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

static size_t spacing_before(const rtt_writer *w, const rtt_token *token)
{
    bool wants_space = token->flags & (RTT_SPACE_BEFORE | RTT_LINE_START);

    if (w->after_token != w->out->length) {
        char last = last_character(w);

        if (last == ' ' || last == '\t' || last == '(' || last == '&')
            return 0;
        return wants_space || (is_word_character(last) && is_word_character(token->name->text[0]));
    }

    uint32_t gap = token->offset - (w->last.offset + w->last.name->length);
    if (token->origin == w->last.origin && token->line == w->last.line && gap <= LONGEST_SPACING &&
        (wants_space ? gap > 0 : gap == 0))
        return gap;
    return wants_space || rtt_tokens_would_merge(&w->last, token);
}

void rtt_move_to(rtt_writer *w, const rtt_token *token)
{
    static const char spaces[LONGEST_SPACING + 1] = "                                        "
                                                    "                                        ";

    if ((token->line != w->line || token->origin->file != w->file) && !w->detached &&
        (!w->held || is_just_ahead(w, token, MOST_HELD_LINES)))
        rtt_start_line(w, token);
    if (last_character(w) == '\n') {
        indent_like(w, token);
        return;
    }

    size_t spacing = spacing_before(w, token);
    if (spacing > 0)
        append(w, spaces, spacing);
}

void rtt_write_token(rtt_writer *w, const rtt_token *token, const char *spelling)
{
    rtt_move_to(w, token);
    if (spelling && !*spelling)
        return;
    if (spelling)
        append(w, spelling, strlen(spelling));
    else
        append(w, token->name->text, token->name->length);
    w->held += (token->kind == '(') - (token->kind == ')');
    w->last = *token;
    w->after_token = w->out->length;
}
