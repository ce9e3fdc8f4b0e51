/* Splits a prototype into tokens, and moves over them. */
#include "plugins/ffi/prototype/parser.h"

#include "support/source.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

void refuse(struct parser *parser, const struct token *where, const char *format, ...)
{
    int line = 1, column = 1;
    va_list arguments;

    for (const char *c = parser->text; c < where->start; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + starts_character(*c);
    }
    va_start(arguments, format);
    const char *cause = arena_vprintf(parser->scratch, format, arguments);
    va_end(arguments);

    parser->problem = arena_printf(parser->scratch, "column %d: %s", column, cause);
    if (line > 1)
        parser->problem = arena_printf(parser->scratch, "line %d, %s", line, parser->problem);
    platform_take_jump(parser->refusal);
}

void refuse_expecting(struct parser *parser, const char *what)
{
    if (parser->at->kind == TOKEN_END)
        refuse(parser, parser->at, "expected %s, but the text ends", what);
    refuse(parser, parser->at, "expected %s, but found '%.*s'", what, SPELLING(parser->at));
}

/* The length of `prefix` if the text has it at `c`, and otherwise 0. */
static size_t has(const struct parser *parser, const char *c, const char *prefix)
{
    size_t length = strlen(prefix);

    return length <= (size_t)(parser->end - c) && memcmp(c, prefix, length) == 0 ? length : 0;
}

/* The length of the space or comment at `c`, or 0. Web pages use the no-break space. */
static size_t space_at(struct parser *parser, const char *c)
{
    static const char spaces[][4] = {" ", "\n", "\t", "\r", "\f", "\xC2\xA0", "\\\n", "\\\r\n"};
    const char *end = c;

    if (has(parser, c, "//")) {
        while (end < parser->end && *end != '\n')
            end++;
    } else if (has(parser, c, "/*")) {
        for (end += 2; !has(parser, end, "*/"); end++)
            if (end == parser->end)
                refuse(parser, &(struct token){.start = c}, "this comment has no end");
        end += 2;
    }
    for (size_t i = 0; end == c && i < sizeof spaces / sizeof *spaces; i++)
        end += has(parser, c, spaces[i]);
    return end - c;
}

static const char *end_of_quoted(struct parser *parser, const struct token *token)
{
    for (const char *c = token->start + 1; c < parser->end && *c && *c != '\n'; c++) {
        if (*c == *token->start)
            return c + 1;
        c += *c == '\\' && c + 1 < parser->end;
    }
    refuse(parser, token, "this quotation has no end");
}

static const char *end_of_token(struct parser *parser, struct token *token)
{
    static const char long_marks[][4] = {"...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    const char *c = token->start;

    if (*c == '"' || *c == '\'') {
        token->kind = TOKEN_QUOTED;
        return end_of_quoted(parser, token);
    }
    if (is_word_character(*c)) {
        token->kind = is_digit(*c) ? TOKEN_NUMBER : TOKEN_NAME;
        while (c < parser->end && is_word_character(*c))
            c++;
        return c;
    }
    if (*c <= ' ' || *c > '~')
        refuse(parser, token, "unexpected byte 0x%02X", (unsigned char)*c);
    token->kind = TOKEN_MARK;
    for (size_t i = 0; i < sizeof long_marks / sizeof *long_marks; i++)
        if (has(parser, c, long_marks[i]))
            return c + strlen(long_marks[i]);
    return c + 1;
}

void scan_tokens(struct parser *parser)
{
    VECTOR(struct token) tokens = {0};
    struct token token = {.starts_line = true};

    parser->text += has(parser, parser->text, "\xEF\xBB\xBF");
    for (const char *c = parser->text; c < parser->end;) {
        size_t space = space_at(parser, c);

        if (space) {
            token.follows_space = true;
            token.starts_line |= *c == '\n';
            c += space;
            continue;
        }
        token.start = c;
        c = end_of_token(parser, &token);
        token.length = (int)(c - token.start);
        vector_push(parser->scratch, &tokens, token);
        token = (struct token){0};
    }
    vector_push(parser->scratch, &tokens, {.start = parser->end, .starts_line = true});
    parser->at = tokens.items;
}

bool token_is_among(const struct token *token, const char *spellings)
{
    if (token->kind == TOKEN_END)
        return false;
    for (const char *word = spellings + 1; *word;) {
        const char *end = strchr(word, ' ');

        if (end - word == token->length && memcmp(word, token->start, token->length) == 0)
            return true;
        word = end + 1;
    }
    return false;
}

bool accept_token(struct parser *parser, const char *spelling)
{
    bool found = token_is(parser->at, spelling);

    parser->at += found;
    return found;
}

void expect_token(struct parser *parser, const char *spelling)
{
    if (!accept_token(parser, spelling))
        refuse_expecting(parser, arena_printf(parser->scratch, "'%s'", spelling));
}

const struct token *after_brackets(struct parser *parser, const struct token *open)
{
    int depth = 0;

    for (const struct token *token = open; token->kind != TOKEN_END; token++) {
        depth += token_is_among(token, " ( [ ") - token_is_among(token, " ) ] ");
        if (depth == 0)
            return token + 1;
    }
    refuse(parser, open, "this '%.*s' is never closed", SPELLING(open));
}

void *look_up(const struct map *map, const struct token *name)
{
    const struct map_entry *entry = map_find(map, name->start, name->length);

    return entry ? entry->value : NULL;
}

void define(struct map *map, const struct token *name, void *value)
{
    map_insert(map, name->start, name->length)->value = value;
}

const char *copy_name(struct parser *parser, const struct token *name)
{
    return name ? arena_strndup(parser->arena, name->start, name->length) : NULL;
}

void descend(struct parser *parser)
{
    if (++parser->depth > C_MAX_DEPTH)
        refuse(parser, parser->at, "the nesting is more than %d deep", C_MAX_DEPTH);
}

void ascend(struct parser *parser)
{
    parser->depth--;
}
