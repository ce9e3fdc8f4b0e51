/* Finds tokens, and the line breaks that stand for semicolons. */
#include "syntax/lexer.h"

#include <stdlib.h>
#include <string.h>

#include "syntax/characters.h"
#include "syntax/literals.h"
#include "syntax/report.h"

/* The preprocessor writes `#line 7 "path"`, with nothing in the path escaped. */
static const char *take_line_marker(icon_lexer *lexer, const char *at)
{
    const char *end = at + strcspn(at, "\n");
    char *rest;
    long line = strtol(at + strlen("#line "), &rest, 10);

    if (end - rest < 3 || line < 0 || line > INT32_MAX / 2)
        return end;
    lexer->next.line = (int)line - 1;
    lexer->next.file = icon_new_file(
        lexer->context, arena_strndup(&lexer->context->arena, rest + 2, end - rest - 3));
    return end;
}

static const char *skip_comment(icon_lexer *lexer, const char *at)
{
    if (at[-1] == '\n' && strncmp(at, "#line ", strlen("#line ")) == 0)
        return take_line_marker(lexer, at);
    return at + strcspn(at, "\n");
}

/* Returns whether a line ended. */
static bool skip_space(icon_lexer *lexer)
{
    bool new_line = false;
    const char *at = icon_skip_blanks(lexer->next.at);

    for (; *at == '\n' || *at == '#'; at = icon_skip_blanks(at)) {
        if (*at == '#') {
            at = skip_comment(lexer, at);
        } else {
            new_line = true;
            lexer->next.line++;
            at++;
        }
    }
    lexer->next.at = at;
    return new_line;
}

static _Noreturn void refuse_character(icon_lexer *lexer)
{
    const char *start = lexer->next.at;
    const char *end = start;
    int32_t code = icon_take_character(&end);

    if (code < ' ' || code == 0x7F)
        icon_fatal(lexer->context, lexer->next, "Invalid byte 0x%02X", (unsigned char)*start);
    icon_fatal(lexer->context, lexer->next, "Invalid character '%.*s' (U+%04X)", (int)(end - start),
               start, (unsigned)code);
}

static void take_word(icon_lexer *lexer)
{
    icon_token *token = &lexer->token;
    const char *start = lexer->next.at;

    lexer->next.at = icon_skip_word(start);
    token->name = icon_intern(lexer->context, start, lexer->next.at - start);
    token->kind = icon_symbol_of(token->name)->token;
    if (token->kind == TOKEN_TO)
        token->level = LEVEL_TO;
}

/* A longer spelling comes before any that it starts with. No pointers, so no relocations. */
static const struct infix {
    char spelling[sizeof "~==="];
    unsigned char level, op;
} operators[] = {
    {":=:", LEVEL_ASSIGN, ICON_OP_SWAP},
    {":=", LEVEL_ASSIGN, ICON_OP_ASSIGN},
    {"|||", LEVEL_CONCAT, ICON_OP_LIST_CONCAT},
    {"||", LEVEL_CONCAT, ICON_OP_CONCAT},
    {"|", LEVEL_ALTERNATE, 0},
    {"&", LEVEL_AND, ICON_OP_AND},
    {"++", LEVEL_ADD, ICON_OP_UNION},
    {"+", LEVEL_ADD, ICON_OP_ADD},
    {"--", LEVEL_ADD, ICON_OP_DIFFERENCE},
    {"-", LEVEL_ADD, ICON_OP_SUBTRACT},
    {"**", LEVEL_MULTIPLY, ICON_OP_INTERSECTION},
    {"*", LEVEL_MULTIPLY, ICON_OP_MULTIPLY},
    {"/", LEVEL_MULTIPLY, ICON_OP_DIVIDE},
    {"%", LEVEL_MULTIPLY, ICON_OP_REMAINDER},
    {"\\", LEVEL_LIMIT, 0},
    {"!", LEVEL_LIMIT, ICON_OP_APPLY},
    {"@", LEVEL_LIMIT, ICON_OP_TRANSMIT},
    {"?", LEVEL_SCAN, ICON_OP_SCAN},
    {"^", LEVEL_POWER, ICON_OP_POWER},
    {"===", LEVEL_COMPARE, ICON_OP_SAME},
    {"==", LEVEL_COMPARE, ICON_OP_LEX_EQ},
    {"=", LEVEL_COMPARE, ICON_OP_NUM_EQ},
    {"<->", LEVEL_ASSIGN, ICON_OP_REVERSIBLE_SWAP},
    {"<-", LEVEL_ASSIGN, ICON_OP_REVERSIBLE_ASSIGN},
    {"<<=", LEVEL_COMPARE, ICON_OP_LEX_LE},
    {"<<", LEVEL_COMPARE, ICON_OP_LEX_LT},
    {"<=", LEVEL_COMPARE, ICON_OP_NUM_LE},
    {"<", LEVEL_COMPARE, ICON_OP_NUM_LT},
    {">>=", LEVEL_COMPARE, ICON_OP_LEX_GE},
    {">>", LEVEL_COMPARE, ICON_OP_LEX_GT},
    {">=", LEVEL_COMPARE, ICON_OP_NUM_GE},
    {">", LEVEL_COMPARE, ICON_OP_NUM_GT},
    {"~===", LEVEL_COMPARE, ICON_OP_NOT_SAME},
    {"~==", LEVEL_COMPARE, ICON_OP_LEX_NE},
    {"~=", LEVEL_COMPARE, ICON_OP_NUM_NE},
    {"~", LEVEL_NONE, 0},
};

static const struct infix *operator_at(const char *at)
{
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
        const char *spelling = operators[i].spelling;
        size_t same = 0;

        while (spelling[same] && spelling[same] == at[same])
            same++;
        if (!spelling[same])
            return &operators[i];
    }
    return NULL;
}

static void take_operator(icon_lexer *lexer)
{
    icon_token *token = &lexer->token;
    const char *start = lexer->next.at;
    const struct infix *found = operator_at(start);

    if (!found)
        refuse_character(lexer);

    const char *end = start + strlen(found->spelling);
    token->kind = TOKEN_OPERATOR;
    token->level = found->level;
    token->op = found->op;
    if (end[0] == ':' && end[1] == '=' && found->op && found->level != LEVEL_ASSIGN) {
        token->kind = TOKEN_AUGMENTED;
        token->level = LEVEL_ASSIGN;
        end += 2;
    } else if (*end == ':' && (found->op == ICON_OP_ADD || found->op == ICON_OP_SUBTRACT)) {
        token->kind = TOKEN_SECTION;
        token->level = LEVEL_NONE;
        token->op = found->op == ICON_OP_ADD ? ICON_OP_SECTION_PLUS : ICON_OP_SECTION_MINUS;
        end++;
    }
    lexer->next.at = end;
}

/* $( $) $< $> stand for { } [ ], which some old keyboards lacked. */
static void take_digraph(icon_lexer *lexer)
{
    static const char seconds[] = "()<>";
    const char *second = lexer->next.at[1] ? strchr(seconds, lexer->next.at[1]) : NULL;

    if (!second)
        refuse_character(lexer);
    lexer->token.kind = (unsigned char)"{}[]"[second - seconds];
    lexer->next.at += 2;
}

static bool is_punctuation(const char *at)
{
    switch (*at) {
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}':
    case ',':
    case ';':
    case '.':
        return true;
    default:
        return at[0] == ':' && at[1] != '=';
    }
}

static void take_token(icon_lexer *lexer)
{
    const char *at = lexer->next.at;

    if (icon_starts_literal(at)) {
        lexer->token.kind = TOKEN_LITERAL;
        lexer->token.literal = icon_take_quoted(lexer->context, &lexer->next);
    } else if (icon_starts_word(*at)) {
        take_word(lexer);
    } else if (icon_is_digit(at[*at == '.'])) {
        lexer->token.kind = TOKEN_LITERAL;
        lexer->token.literal = icon_take_number(lexer->context, &lexer->next);
    } else if (is_punctuation(at)) {
        lexer->token.kind = (unsigned char)*lexer->next.at++;
    } else if (*at == '$') {
        take_digraph(lexer);
    } else if (*at != '\0') {
        take_operator(lexer);
    }
}

enum { BEGINS = 1, ENDS = 2 };

/* Which ends of an expression the token can be. */
static int edges_of(const icon_token *token)
{
    switch (token->kind) {
    case TOKEN_NAME:
    case TOKEN_LITERAL:
    case TOKEN_BREAK:
    case TOKEN_NEXT:
    case TOKEN_FAIL:
    case TOKEN_RETURN:
    case TOKEN_SUSPEND:
    case TOKEN_SUCCEED:
    case TOKEN_LINK:
        return BEGINS | ENDS;
    case ')':
    case ']':
    case '}':
        return ENDS;
    case '(':
    case '[':
    case '{':
    case '.':
    case TOKEN_CASE:
    case TOKEN_CREATE:
    case TOKEN_DEFAULT:
    case TOKEN_EVERY:
    case TOKEN_IF:
    case TOKEN_NOT:
    case TOKEN_REPEAT:
    case TOKEN_UNLESS:
    case TOKEN_UNTIL:
    case TOKEN_WHILE:
        return BEGINS;
    case TOKEN_OPERATOR:
        return strchr("<>%:", *token->place.at) ? 0 : BEGINS;
    default:
        return 0;
    }
}

void icon_next_token(icon_lexer *lexer)
{
    icon_token *token = &lexer->token;
    bool new_line = skip_space(lexer);

    *token = (icon_token){.kind = TOKEN_END_OF_TEXT, .place = lexer->next};
    take_token(lexer);
    token->length = lexer->next.at - token->place.at;

    int edges = edges_of(token);
    token->begins_expression = edges & BEGINS;
    token->starts_statement = new_line && lexer->token_ends_expression && token->begins_expression;
    lexer->token_ends_expression = edges & ENDS;
}

void icon_lex_from(icon_lexer *lexer, icon_context *context, icon_place start)
{
    *lexer = (icon_lexer){.context = context, .next = start};
    icon_next_token(lexer);
}

static uint32_t take_count(const char **at)
{
    uint32_t count = 0;

    for (++*at; icon_is_digit(**at); ++*at)
        count = count * 10 + (uint32_t)(**at - '0');
    return count;
}

bool icon_jump_over_body(icon_lexer *lexer, const char *limit, icon_place *body)
{
    const char *at = lexer->next.at;

    if (*at++ != '$' || *at != '=')
        return false;

    uint32_t length = take_count(&at);
    uint32_t line = *at == ',' ? take_count(&at) : 0;
    if (*at++ != ';' || length >= (size_t)(limit - at) || line > INT32_MAX / 2)
        return false;
    *body = (icon_place){lexer->next.file, at, lexer->next.line};
    lexer->next = (icon_place){body->file, at + length, (int)line};
    icon_next_token(lexer);
    return true;
}

/* Bodies do not nest, so the first `end` outside literals and comments closes this one. */
void icon_skip_to_end(icon_lexer *lexer)
{
    const char *at = lexer->next.at;

    if (lexer->token.kind == TOKEN_END)
        return;
    while (*at) {
        if (*at == '\n') {
            lexer->next.line++;
            at++;
        } else if (*at == '#') {
            at = skip_comment(lexer, at);
        } else if (*at == '"' || *at == '\'') {
            at = icon_skip_literal(at, &lexer->next.line);
        } else if (icon_starts_word(*at)) {
            const char *end = icon_skip_word(at);
            if (end - at == 3 && memcmp(at, "end", 3) == 0)
                break;
            at = end;
        } else {
            at = icon_is_digit(*at) ? icon_skip_word(at) : at + 1;
        }
    }
    lexer->next.at = at;
    icon_next_token(lexer);
}
