/* One top-level definition, parsed.
 *
 * Most of a definition is C that is to be copied, so the tree does not describe all of it. A node
 * covers a range of tokens, and its children are the parts of that range that some pass cares
 * about. Each identifier is tied to the symbol that it names. */
#ifndef RTT_PARSE_TREE_H
#define RTT_PARSE_TREE_H

#include <tenon/signature.h>

#include "rtt/parse/kinds.h"
#include "rtt/parse/words.h"
#include "support/vector.h"

typedef struct rtt_node rtt_node;
typedef struct rtt_symbol rtt_symbol;
typedef struct rtt_parameter rtt_parameter;
typedef struct rtt_type rtt_type;

typedef enum rtt_symbol_kind {
    RTT_VARIABLE, /* automatic */
    RTT_STATIC,   /* any other variable */
    RTT_C_FUNCTION,
    RTT_TYPE,
    RTT_HANDLE_TYPE,
    RTT_ENUMERATOR,
    RTT_TAG,
    RTT_API_FUNCTION,
    RTT_API_VARIABLE,
    RTT_API_MACRO,
    RTT_API_CONSTANT
} rtt_symbol_kind;

/* How much is known of a type. Whatever a C header declares is opaque, and may be an array. */
typedef enum rtt_shape { RTT_OPAQUE, RTT_SCALAR, RTT_DESCRIPTOR } rtt_shape;

typedef enum rtt_storage {
    RTT_LOCAL,   /* an ordinary C variable */
    RTT_SAVED,   /* the same, but copied to the frame and back around a suspension */
    RTT_IN_FRAME /* a member of the frame */
} rtt_storage;

/* What some C needs of the runtime. Each includes those before it. */
typedef enum rtt_need {
    RTT_NEEDS_NOTHING,
    RTT_NEEDS_REPORTS, /* to give an error or a reason, which a parallel function may */
    RTT_NEEDS_VALUES
} rtt_need;

struct rtt_symbol {
    rtt_symbol_kind kind;
    rtt_name *name;
    const char *spelling; /* what to write for it, if not its name */
    rtt_symbol *shadowed;
    rtt_symbol *unchecked; /* of an accessor: the form for the left of an assignment */
    int scope;             /* 0 at file level */

    /* Its declaration. Positions are indexes of the definition's tokens. */
    int at;
    int const_at; /* the `const` that qualifies the variable itself, or 0 */
    int auto_at;  /* the `auto` or `__auto_type` that stands for its type, or 0 */
    rtt_node *declaration, *declarator;
    rtt_shape shape;
    bool tended;
    bool holds_text; /* a pointer to char, or an array of it */
    bool in_declare;
    bool unsized;         /* an array that its initialiser sizes */
    bool variable_length; /* or otherwise variably modified */
    bool may_vary;        /* rtt cannot be sure that its type is a fixed one */
    bool has_destructor;  /* GNU C's cleanup attribute */
    bool never_returns;
    bool makes_scratch; /* a C function that may give out bytes of the heap to be written */
    bool maybe_foreign; /* an API name that a C header may have made a macro of */

    /* A parameter has a symbol for each of its meanings. */
    rtt_parameter *parameter;
    const char *c_type;

    /* The suspensions in its scope, as a range of the definition's. */
    int first_suspension, end_suspension;
    int loop_depth;

    /* Of a C function: what it needs of the runtime, and in case that grows, who would care. Of a
     * handle type: what its cleanup needs. */
    rtt_need need;
    bool is_known; /* it is defined above, and so is each function of this file that it names */
    bool calls_own_header; /* it does, or one of those */
    VECTOR(rtt_symbol *) callers;
    rtt_token *unlocked_call, *parallel_call;

    /* Of a handle type. */
    bool holds_values; /* or other handles, which only the collector would keep alive */
    unsigned roles;    /* a bit for each that a function has taken */

    /* Found by the checks. */
    int first_use, last_use, live_until;
    bool escapes; /* it cannot be saved and restored by name */
    bool used_by_cleanup;
    bool may_change;      /* once the call has started */
    bool has_placeholder; /* it is named in something that moves to file level */
    rtt_storage storage;
    const char *member; /* its name in the frame; of a handle type, its description's */
};

typedef enum rtt_node_kind {
    RTT_C,           /* an expression, or other C with no structure of its own */
    RTT_TAG_BODY,    /* struct, union or enum {...}; symbol is the tag */
    RTT_DECLARATION, /* subject is the specifiers, and the other children are declarators */
    RTT_DECLARATOR,  /* symbol; body is the initialiser, and `number` is where its `=` is */
    RTT_TEST,        /* test:type(subject, fallback, destination) */
    RTT_NEW,         /* symbol is the handle type */
    RTT_CALLABLE,    /* `number` is where the function's name is */
    RTT_CALLBACK,    /* a typed one, which is `parameter`; any arguments start at `number` */
    RTT_LITERAL,     /* a compound one; `number` is its `{`, and `target` the block it lasts for */
    RTT_VALUE,       /* a descriptor, or a form such as C_integer e; the children are operands */
    RTT_ROW,         /* the children are values */
    RTT_YIELD,       /* body is the value, if there is one */

    RTT_SIMPLE, /* an expression statement */
    RTT_BLOCK,
    RTT_IF,     /* conditions and statements in turn, then perhaps a last statement */
    RTT_LOOP,   /* body; subject is a declaration in its head */
    RTT_SWITCH, /* body */
    RTT_LABEL,
    RTT_BREAK,    /* target */
    RTT_CONTINUE, /* target */
    RTT_GOTO,     /* target, once it is known */
    RTT_C_RETURN,
    RTT_RETURN,  /* body is the value, if there is one */
    RTT_SUSPEND, /* likewise; `number` counts from 1 */
    RTT_FAIL,
    RTT_RUNERR, /* subject, or else `number`; body is the offending value */
    RTT_CASES,  /* type_case or len_case on subject; the children are arms */
    RTT_ARM,    /* body; the children are tests or numbers, and default has none */
    RTT_EVERY,  /* destination := subject(children) or subject ! fallback, do body */
    RTT_UNLOCKED,

    RTT_ACTIONS,
    RTT_CHOICE,   /* RTT_IF for actions */
    RTT_CONDITION /* the children are tests */
} rtt_node_kind;

typedef struct rtt_saved {
    rtt_symbol *symbol;
    struct rtt_saved *next;
} rtt_saved;

struct rtt_node {
    rtt_node_kind kind;
    int first, end;
    int number;
    int iterator; /* which of the function's an `every` uses */
    rtt_node *child, *last_child, *next;
    rtt_node *subject, *fallback, *destination, *body;
    rtt_symbol *symbol;

    const rtt_kind *type;
    rtt_parameter *parameter; /* that a test converts in place; `symbol` is then its new meaning */
    rtt_symbol *handle;       /* the handle type that a test names */
    rtt_word test;            /* WORD_IS, WORD_CNV or WORD_DEF; WORD_LEN_CASE for such cases */
    bool exact, negated;

    rtt_node *target;
    rtt_node *region; /* the innermost construct around it that a goto may not enter */
    bool stops;       /* a call that never returns, or a loop whose test never fails */
    bool tests_last;  /* do ... while */
    bool is_body;     /* a block that no other is around */
    bool is_case;     /* a label of a switch */
    bool has_default;
    bool breaks; /* some `break` leaves it */

    /* Found by the checks. */
    bool broken, continued;
    bool hoisted;          /* to file level; or, of a compound literal, to the frame */
    int retry_error;       /* of a test that is left to a retry of the call, or 0 */
    bool copies_text;      /* of a result: the function may go on to change its bytes */
    rtt_symbol **meanings; /* at a suspension: of each parameter, or NULL where paths disagree */
    rtt_saved *saved;
    const rtt_type *declared; /* of a value that a typed function gives */
};

/* A C type or a handle type in a header. */
struct rtt_type {
    enum {
        RTT_UNTYPED,
        RTT_NUMBER_TYPE,
        RTT_HANDLE_RESULT,
        RTT_CALLBACK_TYPE,

        /* These are spans. */
        RTT_TEXT_TYPE,
        RTT_BYTES_TYPE,
        RTT_ARRAY_TYPE
    } form;
    const char *c_type; /* of the number, an element, or a callback's result, which may have none */
    rtt_symbol *handle;
    bool is_const;
};

static inline bool rtt_is_span(const rtt_type *type)
{
    return type->form >= RTT_TEXT_TYPE;
}

/* What a typed callback takes. Its context is not among the types, and comes before that many. */
typedef struct rtt_prototype {
    rtt_type types[TENON_PROTOTYPE_LIMIT];
    int count, context_position;
    rtt_parameter *context; /* NULL if the header names none, and then rtt passes it, last */
} rtt_prototype;

struct rtt_parameter {
    int at, index;
    int position; /* of its argument */
    rtt_type type;
    rtt_parameter *length;    /* for s in `text s[n]`; `n` is counted by the first that names it */
    rtt_prototype *prototype; /* of a typed callback, whose context it counts likewise */
    rtt_symbol *meanings[RTT_MEANING_COUNT];
    rtt_node *test;     /* from the header */
    rtt_node *fallback; /* from the header, where the test has no place for it */
    bool underef;
    bool hidden;                /* by a local that is in scope at a suspension */
    rtt_parameter *copy_of;     /* for v in `underef x -> v` */
    rtt_parameter *count;       /* for a in `a[n]` */
    rtt_parameter *counted;     /* for n */
    rtt_symbol *handle;         /* the handle type that it is converted to */
    int pin;                    /* counts from 1 */
    const rtt_node *documented; /* the test that the manifest reports */
};

typedef struct rtt_slot {
    rtt_token token;
    rtt_symbol *symbol;
} rtt_slot;

/* A line for the C compiler, and the position of the token that follows it. */
typedef struct rtt_passed_line {
    rtt_token token;
    int before;
} rtt_passed_line;

/* A column of a declared result. */
typedef struct rtt_column {
    int at;
    rtt_type type;
} rtt_column;

typedef VECTOR(rtt_node *) rtt_nodes;
typedef VECTOR(rtt_symbol *) rtt_symbols;

typedef enum rtt_definition_kind {
    RTT_END_OF_FILE,
    RTT_C_DEFINITION,
    RTT_FUNCTION,
    RTT_HANDLE
} rtt_definition_kind;

/* All of it, and every symbol declared inside it, lasts until the next one is parsed. */
typedef struct rtt_definition {
    rtt_unit *unit;
    struct arena *arena;
    rtt_definition_kind kind;
    rtt_slot *slots;
    int end;
    VECTOR(rtt_passed_line) passed_lines;
    bool conditional; /* it lies inside a passed-through #if */
    bool repeated;    /* another branch of that #if has defined the same function */

    int start;          /* the doc string is the tokens before this */
    int name;           /* of a function or handle */
    rtt_node *tree;     /* the C, the function's actions, or the handle's fields */
    rtt_symbol *symbol; /* the handle type, or the C function */
    rtt_node *declare, *cleanup;
    VECTOR(rtt_parameter *) parameters; /* every name in the header */
    int argument_count;
    bool typed, pure, has_underef, has_rest;
    rtt_type result;
    VECTOR(rtt_column) columns;
    bool direct; /* it takes and gives slots, and its boxed entry is a wrapper */
    bool parallel;
    bool stackful;      /* its locals stay on its own stack, so it has no `suspensions` */
    bool follows_yield; /* some C above it in the file has one */
    tenon_role role;
    int role_at;
    rtt_node *step, *remove, *merge; /* an aggregate's, which come first among its actions */
    rtt_nodes news;

    rtt_symbols locals; /* of every kind */
    rtt_nodes loops;    /* in the order that they begin; `number` is where repetition does */
    rtt_nodes jumps;    /* every statement that leaves the place where it stands */
    rtt_nodes suspensions, yields, labels, callables, unlocked;
    rtt_nodes hoistable;        /* tag bodies, and declarations of types and statics, as they end */
    rtt_nodes values, subjects; /* the latter are what tests and type_case look at */
    rtt_nodes literals;
    rtt_nodes setjmps;    /* `target` is the block whose rest cannot run without it, or NULL */
    VECTOR(int) allocas;  /* where C stack is taken that only the C function's return gives back */
    VECTOR(int) calls;    /* where a function is called that is not the API's */
    VECTOR(int) unseen;   /* names that may be macros which rtt could not ask about */
    VECTOR(int) uncalled; /* where a typed callback is named, but not called */
    int iterator_count, pin_count, callback_count;
    rtt_symbols maybe_foreign;
    bool makes_calls;
    bool has_foreign_names; /* any of which may be a macro that uses a local */
    bool calls_own_header;  /* perhaps: there is one, and rtt does not know some function */
    bool has_ending;        /* some body has a statement that ends the call */

    /* Found by the checks. */
    bool framed;
    bool hoists_types;
    bool reports; /* it is parallel, and may give a reason */
    bool listens; /* and rtt cannot tell at which calls */
    bool jumps_back;
    rtt_node *resumed; /* the first action that is not part of starting the call */
    rtt_node entry;    /* what starting saves, and every entry to the bodies restores */
    rtt_symbols members;
} rtt_definition;

static inline const rtt_token *rtt_token_at(const rtt_definition *definition, int at)
{
    return &definition->slots[at].token;
}

static inline const char *rtt_text_at(const rtt_definition *definition, int at)
{
    return definition->slots[at].token.name->text;
}

static inline int rtt_kind_at(const rtt_definition *definition, int at)
{
    return definition->slots[at].token.kind;
}

static inline rtt_word rtt_word_at(const rtt_definition *definition, int at)
{
    return (rtt_word)definition->slots[at].token.name->keyword;
}

/* What a symbol holds if it is a converted parameter. */
static inline rtt_meaning rtt_meaning_of(const rtt_symbol *symbol)
{
    for (int meaning = 0; symbol && symbol->parameter && meaning < RTT_MEANING_COUNT; meaning++)
        if (symbol->parameter->meanings[meaning] == symbol)
            return (rtt_meaning)meaning;
    return RTT_AS_DESCRIPTOR;
}

/* The parameter of a C type, or the length of one, that a symbol is; or NULL. */
static inline const rtt_parameter *rtt_typed_parameter(const rtt_symbol *symbol)
{
    const rtt_parameter *parameter = symbol ? symbol->parameter : NULL;

    if (!parameter)
        return NULL;
    return (parameter->counted ? parameter->counted : parameter)->type.form ? parameter : NULL;
}

static inline bool rtt_declares_result(const rtt_definition *function)
{
    return function->result.form != RTT_UNTYPED || function->columns.count > 0;
}

/* A result has a slot for each column, or else one. */
static inline size_t rtt_count_slots(const rtt_definition *function)
{
    return function->columns.count > 0 ? function->columns.count : 1;
}

static inline const rtt_type *rtt_slot_type(const rtt_definition *function, size_t i)
{
    return function->columns.count > 0 ? &function->columns.items[i].type : &function->result;
}

static inline bool rtt_is_generator(const rtt_definition *function)
{
    return function->suspensions.count > 0 || function->stackful;
}

/* Whether ending a call runs C of the author's, as the return of a stackful body does too. */
static inline bool rtt_has_cleanup(const rtt_definition *function)
{
    return function->cleanup || function->stackful;
}

static inline bool rtt_is_aggregate(const rtt_definition *function)
{
    return function->role == TENON_ROLE_AGGREGATE;
}

/* Whether the token is in one of an aggregate's sections before its body. */
static inline bool rtt_is_in_section(const rtt_definition *function, int at)
{
    return rtt_is_aggregate(function) && at < function->tree->last_child->first;
}

static inline const char *rtt_role_name(tenon_role role)
{
    static const char *const names[] = {"none",     "constant", "aggregate", "constructor",
                                        "property", "length",   "index",     "iterator"};

    return names[role];
}

static inline bool rtt_is_assignment(int kind)
{
    return kind == '=' || kind == RTT_COMPOUND_ASSIGN || kind == RTT_INCREMENT ||
           kind == RTT_DECREMENT;
}

/* 1 for a bracket that opens, and -1 for one that closes. */
static inline int rtt_depth_change(int kind)
{
    return (kind == '(' || kind == '[' || kind == '{') -
           (kind == ')' || kind == ']' || kind == '}');
}

static inline bool rtt_selects_member(int kind)
{
    return kind == '.' || kind == RTT_ARROW;
}

static inline bool rtt_encloses(const rtt_node *node, int at)
{
    return node->first <= at && at < node->end;
}

static inline const rtt_node *rtt_yield_around(const rtt_definition *definition, int at)
{
    for (size_t i = 0; i < definition->yields.count; i++)
        if (rtt_encloses(definition->yields.items[i], at))
            return definition->yields.items[i];
    return NULL;
}

static inline bool rtt_has_word(const rtt_definition *definition, const rtt_node *node,
                                rtt_word word)
{
    for (int at = node->first; at < node->end; at++)
        if (rtt_word_at(definition, at) == word)
            return true;
    return false;
}

static inline bool rtt_is_api(const rtt_symbol *symbol)
{
    return symbol && symbol->kind >= RTT_API_FUNCTION;
}

/* Whether an expression is nothing but string literals. */
static inline bool rtt_is_string_literal(const rtt_definition *definition, const rtt_node *node)
{
    for (int at = node->first; at < node->end; at++)
        if (rtt_kind_at(definition, at) != RTT_STRING)
            return false;
    return true;
}

/* The symbol that an expression consists of, or NULL. */
static inline rtt_symbol *rtt_lone_symbol(const rtt_definition *definition, const rtt_node *node)
{
    return node->end == node->first + 1 ? definition->slots[node->first].symbol : NULL;
}

#endif
