/* What the parts of the preprocessor share.
 *
 * Tokens come from a stack of inputs: files, and above them the expansions being rescanned. A macro
 * is active, and so not expanded again, for as long as its expansion is on the stack.
 *
 * Each macro is expanded by rtt or by the C compiler, never by both. The compiler knows only what
 * has been passed through to it, and rtt learns of the compiler's macros only by asking it. */
#ifndef RTT_PREPROCESS_STATE_H
#define RTT_PREPROCESS_STATE_H

#include "rtt/lex/lexer.h"
#include "rtt/preprocess/preprocess.h"
#include "support/map.h"

enum {
    PP_INCLUDE_DEPTH_LIMIT = 200,
    PP_NESTING_LIMIT = 512, /* of macro calls in arguments, and of operators in an #if */
    PP_PARAMETER_LIMIT = 1024,
    PP_EXPANSION_LIMIT = 2000000, /* tokens that one call in a file may lead to */
    PP_BYTES_PER_TOKEN = 16,      /* for that limit, a longer token counts as several */
};

/* Values of rtt_name.role. Those up to PP_LAST_DIRECTIVE name directives. */
enum pp_role {
    PP_PLAIN,
    PP_IF,
    PP_IFDEF,
    PP_IFNDEF,
    PP_ELIF,
    PP_ELSE,
    PP_ENDIF,
    PP_DEFINE,
    PP_UNDEF,
    PP_BEGDEF,
    PP_ENDDEF,
    PP_INCLUDE,
    PP_USE,
    PP_PASSTHRU,
    PP_PRAGMA,
    PP_LINE,
    PP_ERROR,
    PP_WARNING,
    PP_LAST_DIRECTIVE = PP_WARNING,
    PP_DEFINED,
    PP_VA_OPT,
};

typedef struct pp_tokens {
    rtt_token *items;
    size_t count, capacity;
    struct pp_tokens *next_spare;
} pp_tokens;

enum pp_macro_kind {
    PP_MACRO_LINE,      /* #define */
    PP_MACRO_BLOCK,     /* #begdef */
    PP_MACRO_COMPUTED,  /* __LINE__ and the like */
    PP_MACRO_UNDEFINED, /* no macro, and known to be none, so the C compiler is not asked */
};

/* In a body, a token's `parameter` is 1 more than the index of the parameter that it names. A '#'
 * that has one stands for the stringified argument. */
typedef struct rtt_macro {
    rtt_token name;
    enum pp_macro_kind kind;
    bool takes_arguments, is_variadic;
    bool is_predefined;
    bool is_active;
    bool is_shared; /* the C compiler has been given it too */
    size_t parameter_count, body_length;
    rtt_name **parameters;
    rtt_token *body;
    void (*compute)(rtt_preprocessor *pp, rtt_token *token);
} pp_macro;

typedef struct pp_file {
    const struct source *source;
    bool is_once;
    enum { PP_UNEXAMINED, PP_FOR_RTT, PP_FOR_COMPILER } reader;
} pp_file;

typedef struct pp_input {
    struct pp_input *below;
    size_t conditional_depth; /* when it was pushed */
    bool has_directives;
    bool is_bounded; /* its end reads as RTT_END, and only its owner pops it */

    rtt_lexer *lexer; /* NULL for a list of tokens */
    pp_file *file;

    const rtt_token *next, *end;
    pp_tokens *storage;
    pp_macro *macro;
} pp_input;

typedef struct {
    rtt_token opening;
    bool was_taken, has_else;
} pp_conditional;

/* Where an argument lies among the call's tokens, as written and, once needed, as expanded. */
typedef struct {
    size_t start, count;
    size_t expanded_start, expanded_count;
    bool is_expanded;
} pp_argument;

/* What the C compiler has been told, and what it has answered. */
typedef struct {
    struct buffer directives;
    int open_conditionals;
    bool has_passthru;      /* a #passthru line may have defined macros */
    bool has_plain_include; /* the file is written for Tenon, and sees C's macros as C would */
    VECTOR(pp_macro *) unshared;
    struct map withdrawn; /* names whose #undef went to it */

    bool is_current; /* `macros` and `failure` reflect all of `directives` */
    struct map macros;
    struct map standard_macros; /* those that it has before any line is passed */
    const char *failure;
    struct map answers;
} pp_compiler;

struct rtt_preprocessor {
    pp_input *input;
    rtt_unit *unit;
    struct arena *arena;
    rtt_name *nothing;

    pp_input *spare_inputs;
    pp_tokens *spare_lists;
    struct buffer scratch;

    VECTOR(pp_conditional) conditionals;
    VECTOR(pp_argument) arguments;
    int nesting;
    size_t expanded; /* tokens, since the outermost call */
    unsigned counter;

    bool in_preamble;        /* reading predefined macros or a -h file, which yield no output */
    bool sees_c_macros;      /* as well as rtt's */
    bool expands_for_parser; /* and not for an #if */
    struct buffer *layout;   /* for -W: gathers the blanks and comments between tokens */

    struct map files; /* by real path */
    int include_depth;
    struct source_tally included;
    pp_compiler compiler;
};

/* input.c */
pp_tokens *pp_take_list(rtt_preprocessor *pp);
void pp_release_list(rtt_preprocessor *pp, pp_tokens *list);
pp_input *pp_push_tokens(rtt_preprocessor *pp, const rtt_token *tokens, size_t count);
pp_input *pp_push_list(rtt_preprocessor *pp, pp_tokens *list); /* releases it when done */
pp_input *pp_push_source(rtt_preprocessor *pp, const struct source *source);
void pp_pop(rtt_preprocessor *pp);
bool pp_read_raw(rtt_preprocessor *pp, rtt_token *token); /* false at the top input's end */
pp_tokens *pp_read_line(rtt_preprocessor *pp);            /* the rest of it */
void pp_read(rtt_preprocessor *pp, rtt_token *token);     /* obeys directives */

static inline void pp_append(rtt_preprocessor *pp, pp_tokens *list, const rtt_token *token)
{
    vector_push(pp->arena, list, *token);
}

static inline bool pp_starts_directive(const rtt_token *token)
{
    return token->kind == '#' && token->flags & RTT_LINE_START;
}

/* A directive's name, then the tokens after it. */
typedef struct {
    const rtt_token *name;
    const rtt_token *next, *end;
} pp_directive;

/* directives.c */
void pp_obey_directive(rtt_preprocessor *pp);
const rtt_token *pp_expect_macro_name(rtt_preprocessor *pp, pp_directive *directive);
const char *pp_spell(rtt_preprocessor *pp, const rtt_token *first, const rtt_token *end);
const char *pp_unquote(rtt_preprocessor *pp, const rtt_token *string);

/* define.c */
pp_macro *pp_parse_macro(rtt_preprocessor *pp, pp_directive *directive);
void pp_define(rtt_preprocessor *pp, pp_directive *directive);
void pp_undefine(rtt_preprocessor *pp, pp_directive *directive);

/* expand.c */
bool pp_expand(rtt_preprocessor *pp, rtt_token *token); /* true if the token was replaced */
void pp_count_expanded(rtt_preprocessor *pp, const rtt_token *call, const rtt_token *token);
void pp_read_expanded(rtt_preprocessor *pp, rtt_token *token);
void pp_expand_all(rtt_preprocessor *pp, const rtt_token *tokens, size_t count, pp_tokens *into);

/* substitute.c: `arguments` is where the call's own start in pp->arguments */
pp_tokens *pp_substitute(rtt_preprocessor *pp, const pp_macro *macro, const rtt_token *call,
                         const pp_tokens *written, size_t arguments);

/* conditional.c */
void pp_obey_conditional(rtt_preprocessor *pp, pp_directive *directive);
void pp_check_conditionals_closed(rtt_preprocessor *pp);

/* arithmetic.c */
bool pp_evaluate(rtt_preprocessor *pp, const rtt_token *directive, const pp_tokens *expression);

/* include.c */
pp_file *pp_open_file(rtt_preprocessor *pp, const char *path, const rtt_token *at);
void pp_include(rtt_preprocessor *pp, pp_directive *directive);

/* passthru.c */
void pp_pass_line(rtt_preprocessor *pp, const rtt_token *at, const char *line);
void pp_pass_include(rtt_preprocessor *pp, const rtt_token *at, const char *header);
void pp_note_definition(rtt_preprocessor *pp, pp_macro *macro);
void pp_note_undefinition(rtt_preprocessor *pp, const rtt_token *name);

/* compiler.c */
bool pp_consult_compiler(rtt_preprocessor *pp); /* false leaves the cause in compiler.failure */
pp_macro *pp_compiler_macro(rtt_preprocessor *pp, const rtt_name *name);
bool pp_ask_compiler(rtt_preprocessor *pp, const rtt_token *at, const char *condition);

/* predefined.c */
void pp_define_computed_macros(rtt_preprocessor *pp);
rtt_name *pp_pragma_line(rtt_preprocessor *pp, const rtt_token *string);
const struct source *pp_prelude(rtt_preprocessor *pp);

#endif
