/* Decides what a statement is when it starts with a name from a header that rtt has not read. The
 * guess is the reading that does something: `a * b;` would be a useless product, so it declares. */
#include "rtt/parse/parser.h"

static int skip_stars(rtt_parser *p, int ahead)
{
    while (peek_kind(p, ahead) == '*' || rtt_is_specifier_word(peek_word(p, ahead)))
        ahead++;
    return ahead;
}

/* Whether a declarator is at `ahead`, after something that may be a type. */
static bool declarator_follows(rtt_parser *p, int ahead, bool after_call)
{
    if (peek_kind(p, ahead) == '*')
        return peek_kind(p, skip_stars(p, ahead)) == '(' ||
               peek_identifier(p, skip_stars(p, ahead));
    if (rtt_is_specifier_word(peek_word(p, ahead)))
        return !peek_starts_line(p, ahead);
    if (!peek_identifier(p, ahead))
        return false;
    if (!after_call && !peek_starts_line(p, ahead))
        return true;

    /* What follows `FOR_EACH(x)`, or a macro on a line of its own, is more likely a statement. */
    int next = peek_kind(p, ahead + 1);
    return !rtt_peek_variable(p, ahead) && peek_word(p, ahead) == WORD_NONE &&
           (next == ';' || next == ',' ||
            (!peek_starts_line(p, ahead) && (next == '=' || next == '[')));
}

/* `T (*p)(int)` and `T (*p)[2]` are also a call of T, and a use of what it returns. */
static bool declares_in_parentheses(rtt_parser *p, int after)
{
    int name = skip_stars(p, 2), next = peek_kind(p, after);

    if (peek_kind(p, 2) != '*' || !peek_identifier(p, name) || (next != '(' && next != '['))
        return false;
    if (!rtt_peek_variable(p, name))
        return true;
    if (p->context.code == RTT_IN_FUNCTION) {
        const char *text = peek(p, 0)->name->text;

        rtt_fail(
            p->unit, peek(p, 0),
            "cannot tell whether '%s' is a type or a function: if a type, say so with '-t %s'; "
            "if a function, write '(%s)'",
            text, text, text);
    }
    return false;
}

static bool at_type_on_its_own_line(rtt_parser *p)
{
    return (peek_identifier(p, 1) || rtt_is_specifier_word(peek_word(p, 1))) &&
           rtt_at_plain_name(p);
}

bool rtt_at_declaration(rtt_parser *p)
{
    rtt_word word = peek_word(p, 0);

    if (word == WORD_EXTENSION)
        return rtt_is_specifier_word(peek_word(p, 1)) || rtt_peek_type_name(p, 1);
    if (rtt_is_specifier_word(word) || word == WORD_STATIC_ASSERT)
        return true;
    if (peek_kind(p, 0) == '[')
        return peek_kind(p, 1) == '[';
    if (!peek_identifier(p, 0))
        return false;
    if (rtt_peek_type_name(p, 0))
        return true;

    const rtt_symbol *symbol = peek_symbol(p, 0);
    if (symbol && !rtt_is_api(symbol))
        return false;
    if (peek_kind(p, 1) != '(')
        return declarator_follows(p, 1, false) || at_type_on_its_own_line(p);

    int after = rtt_skip_group(p, 1);
    if (peek_kind(p, after) == '=' && rtt_at_plain_name(p))
        rtt_fail(p->unit, peek(p, 0), "if '%s' is a type, say so with '-t %s'",
                 peek(p, 0)->name->text, peek(p, 0)->name->text);
    if (symbol && symbol->kind != RTT_API_MACRO)
        return false;
    return declarator_follows(p, after, true) || (!symbol && declares_in_parentheses(p, after));
}

/* A header's macro may be a statement that needs no `;`, or the head of one, as TAILQ_FOREACH is.
 * Returns how many tokens such a macro takes up here, or 0. */
int rtt_macro_statement_length(rtt_parser *p)
{
    if (!p->after_foreign || !peek_identifier(p, 0) || peek_symbol(p, 0))
        return 0;

    int length = peek_kind(p, 1) == '(' ? rtt_skip_group(p, 1) : 1;
    int next = peek_kind(p, length);
    return next == '{' || next == '}' || next == RTT_IDENTIFIER ? length : 0;
}
