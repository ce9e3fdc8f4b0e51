/* What the parts of the prototype parser share. A mistake jumps straight back to c_parse(). */
#ifndef PLUGINS_FFI_PROTOTYPE_PARSER_H
#define PLUGINS_FFI_PROTOTYPE_PARSER_H

#include <string.h>

#include "platform/jump.h"
#include "plugins/ffi/prototype/prototype.h"
#include "support/map.h"

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_MARK };

struct token {
    enum token_kind kind;
    int length;
    const char *start;
    bool follows_space, starts_line;
};

struct qualified {
    struct c_type *type;
    bool is_const;
};

/* An integer after promotion. `value` is extended by its own sign. */
struct constant {
    int64_t value;
    size_t size;
    bool is_unsigned;
    bool is_unbracketed; /* As a macro's text, such as `1 + 2`, it would mix with its neighbours. */
};

struct parser {
    struct arena *arena, *scratch;
    const char *text, *end;
    const struct token *at; /* In an array that ends with TOKEN_END. */
    const struct token *expression_start;
    int depth;

    struct map typedefs;  /* struct qualified */
    struct map tags;      /* struct c_type */
    struct map standards; /* struct c_type: those that have been used */
    struct map constants; /* struct constant */

    const char *problem;
    platform_jump refusal;
};

/* tokens.c */

/* Sets `at` to the first of the text's tokens. */
void scan_tokens(struct parser *parser);

PRINTF_LIKE(3, 4)
_Noreturn void refuse(struct parser *parser, const struct token *where, const char *format, ...);
_Noreturn void refuse_expecting(struct parser *parser, const char *what);

/* For "%.*s". */
#define SPELLING(token) (token)->length > 60 ? 60 : (token)->length, (token)->start

static inline bool token_is(const struct token *token, const char *spelling)
{
    return strlen(spelling) == (size_t)token->length &&
           memcmp(token->start, spelling, token->length) == 0;
}

/* `spellings` has a space before and after each. */
bool token_is_among(const struct token *token, const char *spellings);

bool accept_token(struct parser *parser, const char *spelling);
void expect_token(struct parser *parser, const char *spelling);

/* Given an opening bracket, the token after the one that closes it. */
const struct token *after_brackets(struct parser *parser, const struct token *open);

void *look_up(const struct map *map, const struct token *name);
void define(struct map *map, const struct token *name, void *value);
const char *copy_name(struct parser *parser, const struct token *name);

/* Every recursion passes through these. */
void descend(struct parser *parser);
void ascend(struct parser *parser);

/* decorations.c: drops from the tokens all that says nothing about how to make a call. */
void drop_decorations(struct parser *parser);

/* constants.c */
struct constant parse_constant(struct parser *parser);
struct constant number_of(struct parser *parser, const struct token *number);
void define_constant(struct parser *parser, const struct token *name, struct constant value);

/* An int if `value` fits one, and otherwise of the type of `like` if it fits that. */
struct constant enumerator_of(int64_t value, struct constant like);

/* layout.c. `where` is blamed if the type cannot be made. */
struct c_type *new_type(struct parser *parser, struct c_type type);
struct c_type *pointer_to(struct parser *parser, const struct token *where,
                          struct qualified target);
struct c_type *array_of(struct parser *parser, const struct token *where, struct c_type *element,
                        int64_t count);
void require_size(struct parser *parser, const struct token *where, const struct c_type *type);
void lay_out_member(struct parser *parser, const struct token *where, struct c_type *whole,
                    struct c_member *member);

/* standard_types.c: the type with that usual spelling or standard name, or NULL. */
struct c_type *standard_type(struct parser *parser, const char *name, size_t length);

/* Declares `name` if it is a standard pointer or struct type, and otherwise gives NULL. */
const struct qualified *standard_typedef(struct parser *parser, const struct token *name);

/* type_syntax.c */

struct specifiers {
    struct qualified base;
    const struct token *first;
    const struct token *unknown; /* The base's name, if nothing has declared it. */
    bool is_typedef;
};

bool starts_type(struct parser *parser, const struct token *token);
struct specifiers parse_specifiers(struct parser *parser);

/* Each starts after its keyword. */
struct c_type *parse_struct(struct parser *parser, enum c_kind kind);
struct c_type *parse_enum(struct parser *parser);

struct declarator {
    struct qualified declared;
    const struct token *name;  /* Or NULL. */
    const struct token *bound; /* The `[` of a parameter that was written as an array, or NULL. */
};

struct declarator parse_declarator(struct parser *parser, const struct specifiers *specifiers,
                                   bool is_parameter);

/* parameters.c: starts after the `(`, and gives a function type that still needs its result. */
struct c_type *parse_parameters(struct parser *parser);
void set_result(struct parser *parser, const struct token *where, struct c_type *function,
                struct c_type *result);

#endif
