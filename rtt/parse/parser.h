/* What the files of the parser share. It is recursive descent over a window of tokens that holds
 * the current definition, and it stops at the first syntax error. */
#ifndef RTT_PARSE_PARSER_H
#define RTT_PARSE_PARSER_H

#include <string.h>

#include "rtt/parse/parse.h"

/* All that a name means. It hangs from the name's `meaning`. */
typedef struct rtt_binding {
    rtt_symbol *ordinary, *tag;
    rtt_symbol *api; /* even while something hides it */
    const rtt_kind *kind;
    rtt_token *definition; /* of the RTL function with this name */
    bool conditionally_defined;
    bool taken_for_c_type; /* by a function's header, though rtt had seen no such type */
    bool passed_define;    /* a passed-through #define of it is in force */

    /* Of an API name, in the C that rtt does not translate. */
    bool declared_by_header, used_by_header, has_macro;
} rtt_binding;

/* Whether the name now stands for one of the API's that has a prefix in C. */
static inline bool rtt_is_mapped(const rtt_binding *binding)
{
    return binding && binding->api && binding->ordinary == binding->api && binding->api->spelling &&
           !binding->api->maybe_foreign && binding->api->name->text[0] != '_';
}

typedef enum rtt_code { RTT_IN_C, RTT_IN_FUNCTION, RTT_IN_CLEANUP } rtt_code;

/* Where a statement stands. Constructs save this, change it, and put it back. */
typedef struct rtt_context {
    rtt_code code;
    rtt_node *break_target, *continue_target, *switch_target;
    rtt_node *region, *block;
    int loop_depth;
    int parentheses; /* that are open in the current statement */
    bool in_declare;
} rtt_context;

struct rtt_parser {
    rtt_unit *unit;
    rtt_preprocessor *preprocessor;
    rtt_definition definition;
    struct arena scratch; /* for what lasts only as long as the definition */
    char *first_scratch;

    int at;    /* the next token */
    int count; /* of the tokens in the window */
    size_t capacity;

    int nesting;
    int scope;
    rtt_symbols visible; /* the symbols of the open scopes, but for the file's */
    rtt_context context;

    bool after_foreign, after_yield;
    bool exposes_macros, warned_of_macros;
    int open_conditionals;
    struct map surveyed; /* the C headers that have been searched for the API's names */
};

/* window.c */
void rtt_open_window(rtt_parser *p);
void rtt_read_tokens(rtt_parser *p, int count);
void rtt_slide_window(rtt_parser *p);
void rtt_replace_tokens(rtt_parser *p, int count, const rtt_tokens *tokens); /* the next `count` */
void rtt_keep_line(rtt_parser *p, const rtt_token *at, const char *line); /* for the C compiler */

/* The pointer is good only until the parser next looks ahead. */
static inline const rtt_token *peek(rtt_parser *p, int ahead)
{
    if (p->at + ahead >= p->count)
        rtt_read_tokens(p, p->at + ahead + 1);
    return &p->definition.slots[p->at + ahead].token;
}

static inline const rtt_token *token_at(const rtt_parser *p, int at)
{
    return &p->definition.slots[at].token;
}

static inline int peek_kind(rtt_parser *p, int ahead)
{
    return peek(p, ahead)->kind;
}

static inline rtt_word peek_word(rtt_parser *p, int ahead)
{
    return (rtt_word)peek(p, ahead)->name->keyword;
}

/* For the words that are too common in C to have a code. */
static inline bool peek_is(rtt_parser *p, int ahead, const char *word)
{
    return strcmp(peek(p, ahead)->name->text, word) == 0;
}

static inline bool peek_identifier(rtt_parser *p, int ahead)
{
    return peek_kind(p, ahead) == RTT_IDENTIFIER && !rtt_is_reserved_word(peek_word(p, ahead));
}

static inline const rtt_binding *peek_binding(rtt_parser *p, int ahead)
{
    static const rtt_binding unbound;
    const rtt_binding *binding = peek(p, ahead)->name->meaning;

    return binding ? binding : &unbound;
}

static inline rtt_symbol *peek_symbol(rtt_parser *p, int ahead)
{
    return peek_binding(p, ahead)->ordinary;
}

/* Whether the token is on a later line than the one before it. */
static inline bool peek_starts_line(rtt_parser *p, int ahead)
{
    return peek(p, ahead)->flags & RTT_LINE_START;
}

static inline bool accept_token(rtt_parser *p, int kind)
{
    bool found = peek_kind(p, 0) == kind;

    p->at += found;
    return found;
}

static inline bool accept_word(rtt_parser *p, rtt_word word)
{
    bool found = peek_word(p, 0) == word;

    p->at += found;
    return found;
}

static inline rtt_node *begin_node(rtt_parser *p, rtt_node_kind kind)
{
    rtt_node *node = arena_new(&p->scratch, rtt_node);

    node->kind = kind;
    node->first = node->end = p->at;
    node->region = p->context.region;
    return node;
}

static inline rtt_node *end_node(const rtt_parser *p, rtt_node *node)
{
    node->end = p->at;
    return node;
}

static inline rtt_node *add_child(rtt_node *parent, rtt_node *child)
{
    *(parent->last_child ? &parent->last_child->next : &parent->child) = child;
    return parent->last_child = child;
}

/* How far ahead the token after the bracketed group that opens at `ahead` is. */
int rtt_skip_group(rtt_parser *p, int ahead);

/* errors.c. `what` reads as the end of "expected ...". */
_Noreturn void rtt_expected(rtt_parser *p, const char *what);
_Noreturn void rtt_expected_closer(rtt_parser *p, int opener);
void rtt_expect_token(rtt_parser *p, int kind, const char *what);
void rtt_expect_word(rtt_parser *p, rtt_word word, const char *what);
int rtt_expect_identifier(rtt_parser *p, const char *what);
void rtt_expect_semicolon(rtt_parser *p, const char *after);
void rtt_report_expected(rtt_parser *p, const char *what);

/* These come in pairs around a bracketed construct. rtt_open returns the bracket's position. */
int rtt_open(rtt_parser *p, int bracket, const char *what);
void rtt_close(rtt_parser *p, int opener);

void rtt_descend(rtt_parser *p);
static inline void ascend(rtt_parser *p)
{
    p->nesting--;
}

/* scope.c */
rtt_binding *rtt_bind(rtt_parser *p, rtt_name *name);
void rtt_open_scope(rtt_parser *p);
void rtt_close_scope(rtt_parser *p);
rtt_symbol *rtt_new_symbol(rtt_parser *p, rtt_symbol_kind kind, rtt_name *name);
void rtt_make_visible(rtt_parser *p, rtt_symbol *symbol);
rtt_symbol *rtt_declare(rtt_parser *p, rtt_symbol_kind kind, int at);
bool rtt_peek_type_name(rtt_parser *p, int ahead);
bool rtt_peek_variable(rtt_parser *p, int ahead);

/* predeclared.c */
void rtt_predeclare(rtt_parser *p);

/* passed_lines.c */
void rtt_observe_passed_line(rtt_parser *p, rtt_token *line);

/* header_names.c. `header` is the rest of the #include `line`, from its quote or bracket. */
void rtt_define_names_for_header(rtt_parser *p, const rtt_token *line, const char *header);

/* header_macros.c. If a header's macro is next and rtt must see into it, it is expanded in place.
 */
typedef enum rtt_position { RTT_IN_EXPRESSION, RTT_IN_DECLARATION, RTT_AT_STATEMENT } rtt_position;

bool rtt_may_need_frame(rtt_parser *p);
bool rtt_expose_macro(rtt_parser *p, rtt_position position);

/* Whether the C preprocessor has said that the next name is not a macro. */
bool rtt_at_plain_name(rtt_parser *p);

/* expression.c. An expression ends at a closing bracket, a `;`, or one of the marks in `stops`. */
enum { STOP_COMMA = 1, STOP_COLON = 2, STOP_APPLY = 4, STOP_OF = 8, STOP_ARGUMENTS = 16 };
void rtt_scan_expression(rtt_parser *p, rtt_node *parent, unsigned stops);
void rtt_scan_group(rtt_parser *p, rtt_node *parent);
rtt_node *rtt_parse_expression(rtt_parser *p, unsigned stops);

/* test.c */
bool rtt_at_test(rtt_parser *p);
rtt_node *rtt_parse_test(rtt_parser *p, bool in_action);
void rtt_parse_type(rtt_parser *p, rtt_node *test);
void rtt_convert_in_place(rtt_parser *p, rtt_node *test);
bool rtt_can_test(const rtt_node *test);

/* value.c */
rtt_node *rtt_parse_value(rtt_parser *p, unsigned stops);
rtt_node *rtt_parse_result(rtt_parser *p); /* which may also be a row or an array */
bool rtt_at_yield(rtt_parser *p);
rtt_node *rtt_parse_yield(rtt_parser *p);

/* specifiers.c */
typedef enum rtt_place { RTT_AT_FILE, RTT_IN_BLOCK, RTT_IN_STRUCT, RTT_IN_PROTOTYPE } rtt_place;

typedef struct rtt_specifiers {
    rtt_word storage;
    rtt_shape shape;
    int const_at, tended_at, auto_at;
    bool has_type, is_char, is_tended, is_volatile;
    bool variable_length, may_vary, has_attribute, has_destructor, never_returns;
} rtt_specifiers;

void rtt_parse_specifiers(rtt_parser *p, rtt_node *parent, rtt_place place, rtt_specifiers *out);
bool rtt_parse_attribute(rtt_parser *p, rtt_node *parent, rtt_specifiers *out);
bool rtt_looks_like_macro(const rtt_token *token);
bool rtt_at_macro_specifier(rtt_parser *p, rtt_place place);
void rtt_parse_tag(rtt_parser *p, rtt_node *parent, rtt_specifiers *out);
void rtt_parse_members(rtt_parser *p, rtt_node *parent);

/* ambiguity.c */
bool rtt_at_declaration(rtt_parser *p);
int rtt_macro_statement_length(rtt_parser *p);

/* declaration.c */
rtt_node *rtt_parse_declaration(rtt_parser *p, rtt_place place);

/* statement.c */
rtt_node *rtt_parse_block(rtt_parser *p);
rtt_node *rtt_parse_block_items(rtt_parser *p);
rtt_node *rtt_parse_code(rtt_parser *p, rtt_code code);
rtt_node *rtt_parse_statement(rtt_parser *p);
void rtt_begin_loop(rtt_parser *p, rtt_node *loop);
void rtt_parse_loop_body(rtt_parser *p, rtt_node *loop);

/* rtl_statement.c */
bool rtt_at_rtl_statement(rtt_parser *p);
rtt_node *rtt_parse_rtl_statement(rtt_parser *p);
rtt_node *rtt_parse_return(rtt_parser *p);
rtt_node *rtt_parse_runerr(rtt_parser *p);
rtt_node *rtt_parse_cases(rtt_parser *p, rtt_node *(*parse_arm)(rtt_parser *));

/* action.c. rtt_parse_action returns NULL where no action starts. */
rtt_node *rtt_parse_action(rtt_parser *p);

/* signature.c. `what` is what to say was expected. */
rtt_type rtt_parse_parameter_type(rtt_parser *p);
rtt_type rtt_parse_prototype_type(rtt_parser *p);
rtt_type rtt_parse_result_type(rtt_parser *p, const char *what);
bool rtt_at_promise(rtt_parser *p, int ahead);
void rtt_parse_promises(rtt_parser *p);

/* function.c */
void rtt_parse_function(rtt_parser *p); /* or an aggregate */
void rtt_parse_constant(rtt_parser *p);

/* parse.c */
bool rtt_at_rtl_definition(rtt_parser *p, int ahead);
void rtt_parse_ending(rtt_parser *p, const char *what_else);

#endif
