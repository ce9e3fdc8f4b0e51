/* The tokens that pass from the lexer, through the preprocessor, to the parser. */
#ifndef RTT_LEX_TOKEN_H
#define RTT_LEX_TOKEN_H

#include <stdbool.h>
#include <stdint.h>

#include "support/buffer.h"
#include "support/vector.h"

/* A one-character punctuator's kind is that character, so `token->kind == '('` works. A digraph has
 * the kind of the punctuator it stands for. Words of C and RTL are plain identifiers. */
enum rtt_token_kind {
    RTT_END = 0,
    RTT_IDENTIFIER = 128,
    RTT_NUMBER,
    RTT_STRING,    /* spelt with its quotes and prefix; adjacent strings are not joined */
    RTT_CHARACTER, /* likewise */
    RTT_PASSTHRU,  /* one line for the C compiler, spelt as it is to be written, with no newline */
    RTT_ARROW,
    RTT_INCREMENT,
    RTT_DECREMENT,
    RTT_SHIFT_LEFT,
    RTT_SHIFT_RIGHT,
    RTT_LESS_EQUAL,
    RTT_GREATER_EQUAL,
    RTT_EQUAL,
    RTT_NOT_EQUAL,
    RTT_AND,
    RTT_OR,
    RTT_COMPOUND_ASSIGN, /* += and the rest */
    RTT_ELLIPSIS,
    RTT_PASTE,
    RTT_STRAY, /* a character that starts no token; the parser never sees one */
};

enum rtt_token_flag {
    RTT_SPACE_BEFORE = 1,
    RTT_LINE_START = 2,
    RTT_NEVER_EXPAND = 4, /* named a macro while that macro was being expanded */
    RTT_FROM_HEADER = 8,  /* from the body of one of the C compiler's macros */
};

/* A spelling. Each is stored once, so equal text means equal pointers. */
typedef struct rtt_name {
    struct rtt_macro *macro; /* the preprocessor's */
    void *meaning;           /* the parser's: NULL until it stores something */
    uint32_t length;
    uint16_t keyword;         /* the parser's: 0 until it stores something */
    bool is_type_name;        /* given with -t, or declared by a typedef in a -h file */
    bool is_left_to_compiler; /* even within a header's macro that rtt expands */
    uint8_t role;             /* the preprocessor's */
    char text[];              /* ends with a NUL */
} rtt_name;

typedef struct rtt_origin rtt_origin;

/* Tokens are values, and may be copied. What they point to lasts as long as the translation. */
typedef struct rtt_token {
    rtt_name *name; /* never NULL: the end of input is spelt "" */
    const rtt_origin *origin;
    uint32_t line;   /* with origin->file, the place to give the C compiler in #line */
    uint32_t offset; /* where the token is written, in origin->source */
    uint8_t kind;
    uint8_t flags;
    uint16_t parameter; /* the preprocessor's */
} rtt_token;

typedef VECTOR(rtt_token) rtt_tokens;

/* What a run of tokens has in common: a file, or one expansion of a macro.
 *
 * `file` and a token's `line` say where a debugger should stop: on the body's own lines for the
 * author's #begdef macros, and at the call for other macros. */
struct rtt_origin {
    const char *file; /* interned, so the same file is the same pointer */
    const struct source *source;
    rtt_token call; /* the macro's name where it was called; call.name is NULL for a file */
};

/* Whether `left` and `right` would read as different tokens if written with nothing between. */
bool rtt_tokens_would_merge(const rtt_token *left, const rtt_token *right);

/* Appends the tokens as one line of text, spaced as they were written. */
void rtt_spell_tokens(struct buffer *text, const rtt_token *tokens, size_t count);

/* The rest of a line for the C compiler, if it is a directive that starts with `word`; or NULL. */
const char *rtt_directive_rest(const char *line, const char *word);

/* Whether such a line is a pragma that changes the layout of the structs that follow it. */
bool rtt_sets_layout(const char *line);

/* Appends `text` as a C string literal. */
void rtt_quote(struct buffer *literal, const char *text);

#endif
