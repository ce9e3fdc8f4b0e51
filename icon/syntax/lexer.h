/* Splits preprocessed text into tokens. The text ends with a NUL, and a newline comes before it. */
#ifndef TENON_ICON_LEXER_H
#define TENON_ICON_LEXER_H

#include "syntax/context.h"

#define ICON_RESERVED_WORDS(X) \
    X(ABSTRACT, "abstract")    \
    X(BREAK, "break")          \
    X(BY, "by")                \
    X(CASE, "case")            \
    X(CLASS, "class")          \
    X(CONST, "const")          \
    X(CREATE, "create")        \
    X(DEFAULT, "default")      \
    X(DO, "do")                \
    X(ELSE, "else")            \
    X(END, "end")              \
    X(EVERY, "every")          \
    X(FAIL, "fail")            \
    X(FINAL, "final")          \
    X(GLOBAL, "global")        \
    X(IF, "if")                \
    X(IMPORT, "import")        \
    X(INITIAL, "initial")      \
    X(INVOCABLE, "invocable")  \
    X(LINK, "link")            \
    X(LOCAL, "local")          \
    X(NATIVE, "native")        \
    X(NEXT, "next")            \
    X(NOT, "not")              \
    X(OF, "of")                \
    X(OPTIONAL, "optional")    \
    X(OVERRIDE, "override")    \
    X(PACKAGE, "package")      \
    X(PRIVATE, "private")      \
    X(PROCEDURE, "procedure")  \
    X(PROTECTED, "protected")  \
    X(PUBLIC, "public")        \
    X(READABLE, "readable")    \
    X(RECORD, "record")        \
    X(REPEAT, "repeat")        \
    X(RETURN, "return")        \
    X(STATIC, "static")        \
    X(SUCCEED, "succeed")      \
    X(SUSPEND, "suspend")      \
    X(THEN, "then")            \
    X(TO, "to")                \
    X(UNLESS, "unless")        \
    X(UNTIL, "until")          \
    X(WHILE, "while")

/* Each of ( ) [ ] { } , ; . and : is its own character. */
typedef enum icon_token_kind {
    TOKEN_END_OF_TEXT = 0,
    TOKEN_LITERAL = 128,
    TOKEN_OPERATOR,
    TOKEN_AUGMENTED,
    TOKEN_SECTION, /* +: or -: */
    TOKEN_NAME,
#define X(constant, spelling) TOKEN_##constant,
    ICON_RESERVED_WORDS(X)
#undef X
} icon_token_kind;

/* How tightly an infix operator binds, loosest first. */
typedef enum icon_level {
    LEVEL_NONE,
    LEVEL_AND,
    LEVEL_SCAN,
    LEVEL_ASSIGN,
    LEVEL_TO,
    LEVEL_ALTERNATE,
    LEVEL_COMPARE,
    LEVEL_CONCAT,
    LEVEL_ADD,
    LEVEL_MULTIPLY,
    LEVEL_POWER,
    LEVEL_LIMIT,
    LEVEL_PREFIX
} icon_level;

typedef struct icon_token {
    int kind;
    icon_level level;
    icon_operator op; /* its infix meaning, except for | and \, which are control structures */
    bool begins_expression; /* it can */
    bool starts_statement;  /* Icon implies a semicolon before it */
    icon_place place;
    size_t length;
    icon_name *name; /* of a name or reserved word */
    icon_node *literal;
} icon_token;

typedef struct icon_lexer {
    icon_context *context;
    icon_place next; /* just past `token` */
    icon_token token;
    bool token_ends_expression;
} icon_lexer;

/* Reads the first token at or after `start`. */
void icon_lex_from(icon_lexer *lexer, icon_context *context, icon_place start);
void icon_next_token(icon_lexer *lexer);

/* In packed text, `$=LENGTH,LINE;` before a body gives its bytes and the line of its `end`. If that
 * follows the current token, this sets `body` to the body's start and moves on to the `end`. */
bool icon_jump_over_body(icon_lexer *lexer, const char *limit, icon_place *body);

/* Moves on to the next `end`, or the end of the text, much faster than token by token. */
void icon_skip_to_end(icon_lexer *lexer);

#endif
