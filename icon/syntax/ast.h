/* The tree of one procedure's body.
 *
 * No tree is taller than ICON_MAX_DEPTH, so it may be walked by recursion: what a program can
 * repeat without nesting (a | b | c, a || b || c, else if) is one node with many children. A
 * child is never NULL. Names, and the values of literals, last as long as their program. */
#ifndef TENON_ICON_AST_H
#define TENON_ICON_AST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ICON_MAX_DEPTH = 1000 };

/* An identifier. A program has one of these for each spelling, so compare the pointers. */
typedef struct icon_name {
    const char *text; /* ends with a NUL */
    uint32_t length;
    void *runtime; /* the machine's to use; starts NULL */
} icon_name;

/* The file that text came from, after $include and $line. */
typedef struct icon_file {
    const char *path; /* absolute, as &file gives it */
    const char *name; /* its last component, as a traceback gives it */
} icon_file;

typedef struct icon_place {
    const icon_file *file;
    const char *at; /* in the preprocessed text, for a diagnostic's caret */
    int line;
} icon_place;

/* X(constant, spelling) */
/* clang-format off */
#define ICON_UNARY_OPERATORS(X)                                                                 \
    X(ACTIVATE, "@") X(BANG, "!") X(COMPLEMENT, "~") X(DEREFERENCE, ".") X(IS_NULL, "/")        \
    X(NEGATE, "-") X(NOT_NULL, "\\") X(NUMBER, "+") X(RANDOM, "?") X(REFRESH, "^") X(SIZE, "*") \
    X(TAB_MATCH, "=")

#define ICON_BINARY_OPERATORS(X)                                                                 \
    X(ADD, "+") X(SUBTRACT, "-") X(MULTIPLY, "*") X(DIVIDE, "/") X(REMAINDER, "%") X(POWER, "^") \
    X(UNION, "++") X(DIFFERENCE, "--") X(INTERSECTION, "**") X(CONCAT, "||")                     \
    X(LIST_CONCAT, "|||") X(NUM_EQ, "=") X(NUM_NE, "~=") X(NUM_LT, "<") X(NUM_LE, "<=")          \
    X(NUM_GT, ">") X(NUM_GE, ">=") X(LEX_EQ, "==") X(LEX_NE, "~==") X(LEX_LT, "<<")              \
    X(LEX_LE, "<<=") X(LEX_GT, ">>") X(LEX_GE, ">>=") X(SAME, "===") X(NOT_SAME, "~===")         \
    X(TRANSMIT, "@") X(APPLY, "!") X(AND, "&") X(SCAN, "?") X(ASSIGN, ":=")                      \
    X(REVERSIBLE_ASSIGN, "<-") X(SWAP, ":=:") X(REVERSIBLE_SWAP, "<->")
/* clang-format on */

#define ICON_SECTION_OPERATORS(X) X(SECTION, ":") X(SECTION_PLUS, "+:") X(SECTION_MINUS, "-:")

typedef enum icon_operator {
#define X(constant, spelling) ICON_OP_##constant,
    ICON_UNARY_OPERATORS(X) ICON_BINARY_OPERATORS(X) ICON_SECTION_OPERATORS(X)
#undef X
        ICON_OPERATOR_COUNT
} icon_operator;

/* clang-format off */
#define ICON_KEYWORDS(X)                                                                          \
    X(ASCII, "ascii") X(BREAK, "break") X(CLOCK, "clock") X(CSET, "cset") X(CURRENT, "current")   \
    X(DATE, "date") X(DATELINE, "dateline") X(DIGITS, "digits") X(DUMP, "dump")                   \
    X(ERRORCOEXPR, "errorcoexpr") X(ERRORNUMBER, "errornumber") X(ERRORTEXT, "errortext")         \
    X(ERRORVALUE, "errorvalue") X(FAIL, "fail") X(FEATURES, "features") X(FILE, "file")           \
    X(HANDLER, "handler") X(HOST, "host") X(LCASE, "lcase") X(LETTERS, "letters")                 \
    X(LEVEL, "level") X(LINE, "line") X(MAIN, "main") X(MAXLEVEL, "maxlevel") X(NO, "no")         \
    X(NULL, "null") X(POS, "pos") X(PROGNAME, "progname") X(RANDOM, "random") X(SOURCE, "source") \
    X(SUBJECT, "subject") X(TIME, "time") X(TRACE, "trace") X(UCASE, "ucase") X(USET, "uset")     \
    X(VERSION, "version") X(WHY, "why") X(YES, "yes")
/* clang-format on */

typedef enum icon_keyword {
#define X(constant, spelling) ICON_KEY_##constant,
    ICON_KEYWORDS(X)
#undef X
        ICON_KEYWORD_COUNT
} icon_keyword;

const char *icon_operator_spelling(icon_operator op);
const char *icon_keyword_spelling(icon_keyword keyword); /* without the & */

/* Each comment gives the children in order, then the member of `as` that is set. A part that
 * the source leaves out is ICON_EMPTY, unless it is shown in brackets. */
typedef enum icon_node_kind {
    ICON_EMPTY,         /* nothing was written: the null value */
    ICON_INTEGER,       /* as.integer, never negative */
    ICON_LARGE_INTEGER, /* as.large: 2^63 or more */
    ICON_REAL,          /* as.real */
    ICON_STRING,        /* as.string */
    ICON_UCS,           /* as.string, valid UTF-8 */
    ICON_CSET,          /* as.cset */
    ICON_KEYWORD,       /* as.keyword; &line and &file are this node's place */

    ICON_IDENTIFIER,   /* as.name; the linker turns each into one of the next six */
    ICON_LOCAL,        /* as.slot, in the body's `locals`: self, a parameter or a local */
    ICON_STATIC,       /* as.slot, in the body's `statics` */
    ICON_SELF_FIELD,   /* as.member, an instance variable or method; means self.NAME */
    ICON_CLASS_STATIC, /* as.member, a static variable or method; means ITS_CLASS.NAME */
    ICON_GLOBAL,       /* as.global */
    ICON_BUILTIN,      /* as.builtin */

    ICON_UNARY,     /* operand; op */
    ICON_BINARY,    /* two or more operands, folded from the left; as.steps. Never AND, SCAN or
                       an assignment. A POWER has exactly two operands. */
    ICON_ASSIGN,    /* target, value; op is ASSIGN, SWAP or the REVERSIBLE_ form of either */
    ICON_AUGMENTED, /* target, value; op is any binary one but those four: AND and SCAN too */
    ICON_TO,        /* first, last, [step] */
    ICON_LIST,      /* elements */
    ICON_SUBSCRIPT, /* value, index; x[i, j] is x[i][j] */
    ICON_SECTION,   /* value, from, to; op */
    ICON_FIELD,     /* value; as.name */
    ICON_CALL,      /* callee, arguments; f{a} is f(create a) */

    ICON_SEQUENCE,    /* two or more: {a; b} */
    ICON_CONJUNCTION, /* two or more: a & b, and (a, b) */
    ICON_ALTERNATION, /* two or more: a | b */
    ICON_REPEATED,    /* operand: |e */
    ICON_LIMIT,       /* generator, limit */
    ICON_NOT,         /* operand */
    ICON_SCAN,        /* subject, body */
    ICON_CREATE,      /* operand */
    ICON_IF,          /* test, result, test, result..., [else]; `unless e` is `if not e` */
    ICON_CASE,        /* subject, selector, result, selector, result..., [default] */
    ICON_WHILE,       /* test, body */
    ICON_UNTIL,       /* test, body */
    ICON_EVERY,       /* generator, body */
    ICON_REPEAT,      /* body */
    ICON_BREAK,       /* value. The parser checks that each break and next has its loop */
    ICON_NEXT,
    ICON_RETURN,  /* value */
    ICON_SUSPEND, /* value, body; a loop, for break and next in either child */
    ICON_SUCCEED, /* test */
    ICON_LINK,    /* test */
    ICON_FAIL
} icon_node_kind;

/* One operator of an ICON_BINARY: steps[i] joins children[i + 1] to all that comes before. */
typedef struct icon_step {
    icon_operator op;
    icon_place place;
} icon_step;

typedef struct icon_range {
    uint32_t first, last;
} icon_range;

typedef struct icon_node {
    icon_node_kind kind;
    icon_operator op;
    icon_place place; /* of the operator, opening bracket or reserved word */
    uint16_t height;  /* 1 for a leaf */
    uint16_t traits;  /* the code generator's to use; starts 0 */
    int count;
    struct icon_node **children;
    union {
        int64_t integer;
        double real;
        struct {
            const char *digits; /* 0-9 and A-Z, then a NUL */
            int radix;
        } large;
        struct {
            const char *bytes; /* a NUL follows them */
            size_t length;
        } string;
        struct {
            const icon_range *ranges; /* ascending; none overlap or touch */
            size_t count;
        } cset;
        icon_keyword keyword;
        icon_name *name;
        int slot;
        struct icon_member *member;
        struct icon_global *global;
        struct {
            const void *function; /* what the program's icon_builtin_finder gave */
            icon_name *name;
        } builtin;
        const icon_step *steps;
    } as;
} icon_node;

typedef struct icon_variable {
    icon_name *name;
    icon_place place;
    bool used;
    bool captured; /* named inside a `create`; so is self, by a bare field there */
} icon_variable;

typedef struct icon_body {
    icon_variable *locals; /* self in an instance method, then the parameters, then the rest */
    int local_count;
    icon_variable *statics;
    int static_count;
    icon_node *initial; /* NULL if there is no initial clause */
    icon_node **statements;
    int statement_count;
    bool has_create;
    bool has_suspend;
    icon_place end; /* where control falls off the end, and fails */
} icon_body;

#endif
