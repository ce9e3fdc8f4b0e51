/* Turns tokens back into text. */
#include "rtt/token.h"

#include <string.h>

#include "support/text.h"

static bool is_word(const rtt_token *token)
{
    return token->kind == RTT_IDENTIFIER || token->kind == RTT_NUMBER;
}

bool rtt_tokens_would_merge(const rtt_token *left, const rtt_token *right)
{
    if (left->name->length == 0)
        return false;

    char last = left->name->text[left->name->length - 1];
    char first = right->name->text[0];

    if (is_word(left)) {
        if (is_word(right) || right->kind == RTT_STRING || right->kind == RTT_CHARACTER)
            return first != '.' || left->kind == RTT_NUMBER;
        if (left->kind != RTT_NUMBER)
            return false;
        return first == '.' || ((first == '+' || first == '-') && strchr("eEpP", last));
    }

    switch (last) {
    case '+':
    case '&':
    case '|':
        return first == last || first == '=';
    case '-':
        return first == '-' || first == '=' || first == '>';
    case '<':
        return first == '<' || first == '=' || first == ':' || first == '%';
    case '>':
        return first == '>' || first == '=';
    case '/':
        return first == '/' || first == '*' || first == '=';
    case '%':
        return first == '=' || first == '>' || first == ':';
    case '*':
    case '^':
    case '!':
    case '=':
        return first == '=';
    case ':':
        return first == '>' || first == '%';
    case '#':
        return first == '#';
    case '.':
        return first == '.' || right->kind == RTT_NUMBER;
    default:
        return false;
    }
}

void rtt_spell_tokens(struct buffer *text, const rtt_token *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && tokens[i].flags & RTT_SPACE_BEFORE)
            buffer_putc(text, ' ');
        buffer_append(text, tokens[i].name->text, tokens[i].name->length);
    }
}

void rtt_quote(struct buffer *literal, const char *text)
{
    append_c_literal(literal, text, strlen(text));
}

static const char *skip_word(const char *text, const char *word)
{
    text = text ? text + strspn(text, " \t") : NULL;
    return text && starts_with(text, word) ? text + strlen(word) : NULL;
}

const char *rtt_directive_rest(const char *line, const char *word)
{
    return skip_word(skip_word(line, "#"), word);
}

bool rtt_sets_layout(const char *line)
{
    const char *pragma = rtt_directive_rest(line, "pragma");

    return skip_word(pragma, "pack") || skip_word(pragma, "scalar_storage_order") ||
           skip_word(pragma, "ms_struct");
}
