/* The machine's instructions: what the code generator makes and the interpreter runs. */
#ifndef TENON_ICON_CODE_H
#define TENON_ICON_CODE_H

#include "vm/host.h"

/* Where a descriptor is. A negative operand is a byte offset from the frame, and any other is an
 * address, so locals, globals, statics and constants are all used where they lie. */
typedef intptr_t icon_operand;

static inline icon_operand icon_slot(int index)
{
    return -(icon_operand)sizeof(struct descrip) * (index + 1);
}

/* The ways to make a call, for each way of knowing the callee: it is fixed, it is the value `b`, or
 * it is a method of `b`. A CALL rewrites itself to one of these. */
#define ICON_QUICK_CALLS(X, how) \
    X(how##_NATIVE_1) X(how##_NATIVE_2) X(how##_NATIVE) X(how##_GENERATOR) X(how##_PROCEDURE)

/* Each is described where it is implemented, in ops/. */
/* clang-format off */
#define ICON_OPCODES(X)                                                                          \
    X(MOVE) X(STORE) X(DEREF) X(LOCATE) X(ASSIGN) X(SWAP) X(IS_NULL) X(NOT_NULL)                 \
    X(SAME) X(NOT_SAME)                                                                          \
    X(JUMP) X(SET_GATE) X(GO_TO_GATE) X(INITIAL) X(SELECT) X(LIMIT) X(LIMIT_NEXT)                \
    X(CAPTURE) X(CREATE) X(ACTIVATE) X(PRODUCE) X(EXHAUSTED)                                     \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(REMAINDER) X(NEGATE) X(ADD_TO) X(TO) X(TO_NEXT)   \
    X(NUM_EQ) X(NUM_NE) X(NUM_LT) X(NUM_LE) X(NUM_GT) X(NUM_GE)                                  \
    X(LEX_EQ) X(LEX_NE) X(LEX_LT) X(LEX_LE) X(LEX_GT) X(LEX_GE) X(CONCAT)                        \
    X(SCAN) X(SCAN_SWAP) X(TAB) X(MOVE_BY) X(MATCH) X(UNDO_MOVE)                                 \
    X(ANY) X(MANY) X(UPTO) X(PUT) X(GET) X(RANDOM)                                               \
    X(LIST) X(RECORD) X(SIZE) X(SECTION) X(BANG) X(BANG_NEXT)                                    \
    X(SUBSCRIPT) X(SUBSCRIPT_VARIABLE) X(SUBSCRIPT_STORE)                                        \
    X(FIELD) X(FIELD_VARIABLE) X(FIELD_STORE) X(INIT_CLASS) X(STATIC_CONST)                      \
    X(CALL) ICON_QUICK_CALLS(X, FIXED) ICON_QUICK_CALLS(X, VALUE) ICON_QUICK_CALLS(X, METHOD)    \
    X(PICK) X(APPLY) X(OPERATOR) X(RESUME) X(UNWIND) X(START_BUILTIN) X(RESUME_BUILTIN)          \
    X(RETURN) X(RETURN_VARIABLE) X(SUSPEND) X(FAIL) X(CONSTRUCTED) X(LEAVE)                      \
    X(SCRUB) X(INTERRUPTED) X(STOP)
/* clang-format on */

typedef enum icon_opcode {
#define X(name) OP_##name,
    ICON_OPCODES(X)
#undef X
        ICON_OPCODE_COUNT
} icon_opcode;

/* What the consumer of a result needs. Without any of the first three, it needs a value. An inline
 * generator has the offset of its state in the bits above these. */
enum icon_op_flags {
    ICON_WANTS_VARIABLE = 1,
    ICON_WANTS_TARGET = 2, /* A variable, which it will use before anything else can change. */
    ICON_WANTS_RESULT = 4, /* Whatever the caller of this procedure wants. */
    ICON_ONCE = 8,         /* It will never ask for another. */
    ICON_KEEPS_VARIABLE = ICON_WANTS_VARIABLE | ICON_WANTS_TARGET | ICON_WANTS_RESULT,
    ICON_FLAG_BITS = 15
};

typedef struct icon_op icon_op;

/* An operand as the source wrote it. `tag` is 0 if what lies `at` that place is the operand, which
 * may be a variable; otherwise the place is itself a variable, of that kind. */
typedef struct icon_argument {
    icon_operand at;
    word tag;
} icon_argument;

enum icon_write_access { ICON_READ_ONLY, ICON_WHILE_NEW, ICON_WRITABLE };

/* What a field's name means, at one place in the code, for one record type or class. */
typedef struct icon_field_cache {
    word tag;
    const void *type;
    int offset; /* Of a variable within the instance, or else 0. */
    enum icon_write_access access;
} icon_field_cache;

typedef struct icon_field_site {
    icon_field_cache last;
    struct descrip name;
} icon_field_site;

/* Calls with more arguments than this pass them to a native function through the heap. */
enum { ICON_FEW_ARGUMENTS = 16 };

typedef enum icon_callee_kind { ICON_FIXED, ICON_VALUE, ICON_METHOD } icon_callee_kind;

typedef struct icon_call_site {
    word tag;            /* The last receiver's. */
    const void *seen;    /* The last callee, or the last receiver's class. */
    struct b_proc *proc; /* What that meant. */
    union {
        tenon_call_fn *call;
        tenon_start_fn *start;
        struct icon_code *code;
    };
    word frame_size;
    int passed; /* How many of the arguments a procedure has parameters for. */
    int count;
    icon_callee_kind kind;
    bool passes_variables; /* To a built-in generator. */
    icon_field_site *method;
    icon_argument arguments[]; /* A method's receiver comes first. */
} icon_call_site;

/* Finds the clause of a `case` for a value. `table` has them all, and `clauses` has again those for
 * the `span` integers from `least`, with -1 for none. */
typedef struct icon_selector {
    struct b_table *table;
    word least;
    uword span;
    int clauses[];
} icon_selector;

struct icon_op {
    const void *handler;
    int32_t a; /* Where the result goes, which is always in the frame. */
    int32_t flags;
    icon_operand b, c;
    icon_op *fail;
    union {
        icon_op *next; /* Where a resumption carries on. */
        icon_operand d;
        icon_call_site *site;
        icon_field_site *field;
        struct icon_code *code;
        struct b_class *class;
        const icon_selector *selector;
        struct b_proc *proc;
    };
};

/* What an instruction can fall back on: an icon_operator, or one of these. */
enum {
    ICON_OP_SUBSCRIPT = ICON_OPERATOR_COUNT,
    ICON_OP_TO,
    ICON_OP_TAB,
    ICON_OP_MOVE,
    ICON_OPERATION_COUNT,
    ICON_NO_OPERATION = ICON_OPERATION_COUNT
};

/* What a procedure does about the failure of one of its instructions. */
typedef enum icon_reaction {
    ICON_PASSES_ON, /* It fails too, and so leaves the matter to its caller. */
    ICON_IGNORES,   /* It goes on just as it would after success. */
    ICON_HEEDS
} icon_reaction;

/* All that only slow paths, tracebacks and the collector need to know about an instruction. */
typedef struct icon_op_info {
    const icon_file *file;
    int line;
    int live_slots;
    uint8_t opcode;
    uint8_t operation;
    int8_t tags[3]; /* Of b, c and d, as in an icon_argument. */
    uint8_t reaction;
} icon_op_info;

/* The body of a procedure, or of a `create` in it. */
typedef struct icon_code {
    icon_op *ops;
    word frame_size; /* In bytes: the slots, and the header that follows them. */
    int parameter_count;
    int local_count; /* The first slots, which always hold values. The rest are temporaries. */
    bool holds_native_frames;
    bool has_environment;         /* In the last local: the variables that co-expressions share. */
    struct icon_routine *routine; /* NULL for the machine's own code, which no traceback shows. */
    icon_op_info *info;
    int op_count;
    struct icon_code *older;
} icon_code;

/* An Icon procedure or method, as a value. */
typedef struct icon_routine {
    struct b_proc proc;
    tenon_function function;
    icon_procedure *declaration;
    icon_code *code; /* NULL until it is first called. */
    dptr statics;
} icon_routine;

static inline const icon_op_info *icon_info_of(const icon_code *code, const icon_op *op)
{
    return &code->info[op - code->ops];
}

#endif
