/* The macros of C headers, in a function that has a frame and in `unlocked`.
 *
 * A macro that declares or qualifies a variable, keeps anything on the C stack, opens a block or a
 * loop, names a local or jumps hides what rtt has to know, so rtt expands that call itself. Any
 * other is left to the C compiler, whose options may change what it means. */
#include "rtt/parse/parser.h"

bool rtt_may_need_frame(rtt_parser *p)
{
    for (int ahead = 0, depth = 0; peek_kind(p, ahead) != RTT_END; ahead++) {
        rtt_word word = peek_word(p, ahead);

        if (word == WORD_SUSPEND || word == WORD_EVERY || (word == WORD_CLEANUP && depth == 0))
            return true;
        if (word == WORD_END && depth <= 0)
            break;
        depth += rtt_depth_change(peek_kind(p, ahead));
    }
    return false;
}

static bool is_local(const rtt_token *token)
{
    const rtt_binding *binding = token->name->meaning;

    return binding && binding->ordinary && binding->ordinary->scope > 0;
}

/* Whether the macro's body names a local, or takes what looks like one for a member or for text.
 * rtt may give a local another spelling. */
static bool hides_a_name(const rtt_tokens *expansion, bool is_given_local)
{
    for (size_t i = 0; i < expansion->count; i++) {
        const rtt_token *token = &expansion->items[i];
        bool is_member = i > 0 && rtt_selects_member(token[-1].kind);

        if (!(token->flags & RTT_FROM_HEADER)) {
            if (is_member && token[-1].flags & RTT_FROM_HEADER &&
                (is_local(token) || rtt_is_mapped(token->name->meaning)))
                return true;
        } else if (token->kind == RTT_STRING) {
            if (is_given_local && token->origin->source->text[token->offset] == '#')
                return true;
        } else if (!is_member && is_local(token)) {
            return true;
        }
    }
    return false;
}

/* Whether the `{` at `i` follows a parenthesis that is not a statement's condition. */
static bool opens_literal(const rtt_token *tokens, size_t i)
{
    int depth = 0;

    if (i == 0 || tokens[i - 1].kind != ')')
        return false;
    do
        depth += rtt_depth_change(tokens[--i].kind);
    while (i > 0 && depth < 0);

    rtt_word before = i > 0 ? tokens[i - 1].name->keyword : WORD_NONE;
    return before != WORD_IF && before != WORD_WHILE && before != WORD_FOR && before != WORD_SWITCH;
}

/* Whether the macro keeps something nameless on the C stack, jumps, or changes a layout. */
static bool hides_an_effect(const rtt_parser *p, const rtt_tokens *expansion)
{
    for (size_t i = 0; i < expansion->count; i++) {
        const rtt_token *token = &expansion->items[i];
        rtt_word word = token->name->keyword;

        if (token->kind == RTT_PASSTHRU ||
            (token->flags & RTT_FROM_HEADER &&
             (word == WORD_ALLOCA || word == WORD_SETJMP || word == WORD_GOTO ||
              (p->context.region && word == WORD_RETURN) ||
              (p->definition.setjmps.count > 0 && word == WORD_NEVER_RETURNS) ||
              (token->kind == '{' && opens_literal(expansion->items, i)))))
            return true;
    }
    return false;
}

/* Whether the macro is less or more than one operand: it may apply `&` to what follows it, or stand
 * for several elements of an initialiser. */
static bool is_fragment(const rtt_tokens *expansion)
{
    int depth = 0;

    for (size_t i = 0; i < expansion->count; i++) {
        depth += rtt_depth_change(expansion->items[i].kind);
        if (depth == 0 && expansion->items[i].kind == ',')
            return true;
    }
    return depth != 0 || (expansion->count > 0 && vector_last(expansion).kind == '&');
}

/* Whether the macro says more about a declaration than what its type or its name is called. */
static bool is_more_than_names(const rtt_tokens *expansion)
{
    for (size_t i = 0; i < expansion->count; i++) {
        rtt_word word = expansion->items[i].name->keyword;

        if (expansion->items[i].kind != RTT_IDENTIFIER || rtt_is_storage_word(word) ||
            word == WORD_AUTO_TYPE || word == WORD_CONST || word == WORD_VOLATILE)
            return true;
    }
    return false;
}

/* Whether a statement that starts at `i` may be a declaration whose type is a name. */
static bool starts_with_type_name(const rtt_tokens *expansion, size_t i)
{
    const rtt_token *name = &expansion->items[i];

    if (i + 2 > expansion->count || name->kind != RTT_IDENTIFIER ||
        rtt_is_reserved_word(name->name->keyword))
        return false;
    return name[1].kind == RTT_IDENTIFIER || name[1].kind == '*' ||
           (name[1].kind == '(' && i + 2 < expansion->count && name[2].kind == '*');
}

/* Whether the macro is whole statements, which declare nothing that outlasts them. Only one that
 * `is_ended` by a `;` can have an `if` or a loop that does not take in what follows the call. */
static bool is_self_contained(const rtt_tokens *expansion, bool is_ended)
{
    const rtt_token *tokens = expansion->items;
    int depth = 0;

    for (size_t i = 0; i < expansion->count && depth >= 0; i++) {
        rtt_word word = tokens[i].name->keyword;
        bool is_first = i == 0 || tokens[i - 1].kind == ';' || tokens[i - 1].kind == '}';
        bool is_type = (rtt_is_specifier_word(word) && word != WORD_EXTENSION) ||
                       (is_first && starts_with_type_name(expansion, i));

        if (depth == 0 && (is_type || (rtt_is_statement_word(word) &&
                                       (!is_ended || word == WORD_BREAK || word == WORD_CONTINUE))))
            return false;
        depth += rtt_depth_change(tokens[i].kind);
    }
    return depth == 0;
}

/* Without the macros, a name that stands where one could hide storage is left for the C compiler to
 * refuse, if it does turn out to be one. */
static void note_unseen(rtt_parser *p, rtt_position position, const char *failure)
{
    rtt_definition *definition = &p->definition;
    int before = p->at;

    while (rtt_kind_at(definition, --before) == '(')
        continue;
    if (((position != RTT_IN_EXPRESSION && peek_kind(p, 1) != '=') || peek_kind(p, 1) == '(' ||
         rtt_kind_at(definition, before) == '&') &&
        !rtt_is_standard_macro(p->preprocessor, peek(p, 0)->name) &&
        !(definition->unseen.count > 0 && vector_last(&definition->unseen) == p->at))
        vector_push(&p->scratch, &definition->unseen, p->at);
    if (position != RTT_AT_STATEMENT || p->warned_of_macros || !rtt_looks_like_macro(peek(p, 0)))
        return;
    p->warned_of_macros = true;
    rtt_warning(p->unit, peek(p, 0),
                "cannot ask the C preprocessor whether '%s' declares a variable or jumps: %s",
                peek(p, 0)->name->text, failure);
}

static bool at_foreign_name(rtt_parser *p)
{
    rtt_word word = peek_word(p, 0);

    return p->exposes_macros && peek_identifier(p, 0) && !peek_symbol(p, 0) &&
           word != WORD_ALLOCA && word != WORD_SETJMP && !peek(p, 0)->name->is_left_to_compiler &&
           !rtt_at_rtl_statement(p);
}

bool rtt_at_plain_name(rtt_parser *p)
{
    return at_foreign_name(p) && peek_word(p, 0) == WORD_NONE &&
           !rtt_learn_header_macros(p->preprocessor) &&
           !rtt_is_header_macro(p->preprocessor, peek(p, 0)->name);
}

static bool must_be_seen(rtt_parser *p, rtt_position position, const rtt_tokens *expansion,
                         int length)
{
    if (hides_an_effect(p, expansion))
        return true;
    if (position == RTT_IN_EXPRESSION)
        return is_fragment(expansion);
    if (position == RTT_IN_DECLARATION)
        return is_more_than_names(expansion);
    return !is_self_contained(expansion, peek_kind(p, length) == ';');
}

bool rtt_expose_macro(rtt_parser *p, rtt_position position)
{
    if (!at_foreign_name(p) || peek(p, 0)->flags & RTT_NEVER_EXPAND)
        return false;

    const char *failure = rtt_learn_header_macros(p->preprocessor);
    if (failure)
        note_unseen(p, position, failure);
    if (failure || !rtt_is_header_macro(p->preprocessor, peek(p, 0)->name))
        return false;

    int length = peek_kind(p, 1) == '(' ? rtt_skip_group(p, 1) : 1;
    rtt_token *call = arena_array(&p->scratch, (size_t)length, sizeof *call);
    rtt_tokens expansion = {0};
    bool is_given_local = false;

    for (int i = 0; i < length; i++) {
        call[i] = *peek(p, i);
        is_given_local |= is_local(&call[i]);
    }
    if (call[length - 1].kind != (length > 1 ? ')' : RTT_IDENTIFIER))
        return false;
    rtt_expand_header_macros(p->preprocessor, call, (size_t)length, &p->scratch, &expansion);

    /* A macro that wants arguments and has none, or that names itself, is C's to deal with. */
    if (expansion.count > 0 && expansion.items[0].name == call->name)
        return false;
    if (!hides_a_name(&expansion, is_given_local) && !must_be_seen(p, position, &expansion, length))
        return false;
    rtt_replace_tokens(p, length, &expansion);
    p->definition.has_foreign_names = p->definition.makes_calls = true;
    return true;
}
