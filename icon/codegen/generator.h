/* What the parts of the code generator share.
 *
 * The code for an expression is entered at its top, and falls out of its bottom with a result. It
 * is told where to go when it fails, and says where to go to resume it. So all of goal-directed
 * evaluation comes down to jumps whose targets are known here. */
#ifndef TENON_ICON_GENERATOR_H
#define TENON_ICON_GENERATOR_H

#include "vm/machine.h"

/* A place in the code. 0 is none. */
typedef int label;

typedef enum want {
    WANT_NOTHING,
    WANT_VALUE, /* It will be read before anything can change it, so a variable's place will do. */
    WANT_VARIABLE,
    WANT_TARGET, /* See ICON_WANTS_TARGET. */
    WANT_RESULT  /* See ICON_WANTS_RESULT. */
} want;

/* What the surroundings ask of an expression. */
typedef struct context {
    want want;
    label fail;
    bool once;         /* It will never be resumed. */
    icon_operand into; /* A slot that the value is bound for, or 0. It may be written on success. */
} context;

typedef struct result {
    icon_operand at;
    word tag;      /* Not 0 if the place is itself a variable, of that kind. */
    bool indirect; /* What is in the place may be a variable. */
    label resume;
} result;

/* An instruction whose labels are not yet addresses. */
typedef struct draft {
    icon_op op;
    icon_op_info info;
    label fail, next;
    bool deleted;
} draft;

typedef VECTOR(draft *) draft_vector;

/* Where the alternatives of a control structure leave their result, and how they are resumed. */
typedef struct join {
    context context;
    icon_operand slot, gate;
    bool indirect, generates;
    int slots; /* The most that any alternative has in use. */
    label end;
    draft_vector gate_setters;
} join;

/* A point that control may come back to, abandoning all that was begun since. */
typedef struct mark {
    label start;
    int open_calls;
    const struct scan *scan;
} mark;

typedef struct scan {
    icon_operand saved; /* The outer &subject, with its &pos in the next slot. */
    const struct scan *outer;
} scan;

typedef struct loop {
    join *breaks;
    mark entry, iteration;
    label next;    /* 0 in the control clause of an `every`, where `next` is failure. */
    int left_open; /* How many calls the values of its breaks may leave suspended. */
    struct loop *outer;
} loop;

struct label_place {
    bool cold;
    size_t index;
};

typedef struct generator {
    struct arena *arena;
    icon_routine *routine;
    const icon_body *body;
    icon_code *code;
    icon_place place;

    /* What only runs on failure or resumption is kept out of the way, in `cold`. */
    draft_vector hot, cold;
    bool in_cold;
    VECTOR(struct label_place) labels;

    int slots, most_slots;
    int open_calls; /* How many calls may have left a frame suspended by this point. */
    loop *loop;
    const scan *scan;
} generator;

/* emit.c: instructions, labels and slots. */

label gen_new_label(generator *g);
void gen_bind(generator *g, label here);
label gen_here(generator *g);
draft *gen_emit(generator *g, icon_opcode opcode, label fail);
void gen_jump(generator *g, label target);

/* Emits out of line from here, at the label it returns, until gen_end_cold() jumps on. */
label gen_begin_cold(generator *g);
void gen_end_cold(generator *g, label then);

/* Emits the instruction that resumes the last one, and goes on after that one. */
label gen_resumer(generator *g, icon_opcode opcode, const draft *start);

/* The first of `count` new temporaries; the others are at lower addresses. */
icon_operand gen_temporaries(generator *g, int count);

void gen_assemble(generator *g);

/* results.c: moving between values, variables and places. */

result gen_constant(struct descrip value, label resume);
result gen_null(label resume);
result gen_named(dptr variable, word tag, label resume);

/* An instruction with operands, whose result goes where `c` would like it. */
draft *gen_operation(generator *g, icon_opcode opcode, int operation, const result *operands,
                     int count, context c);

/* What that instruction produces, which it may do as a variable if `variable`. */
result gen_outcome(const draft *made, bool variable, label resume);

result gen_as_value(generator *g, result r);

/* Makes a place that holds the variable, if `r` is one. */
result gen_as_variable(generator *g, result r);
result gen_deliver(generator *g, result r, context c);
void gen_move(generator *g, icon_operand to, result r);

static inline bool wants_variable(context c)
{
    return c.want >= WANT_VARIABLE;
}

static inline context failing_to(context c, label fail)
{
    c.fail = fail;
    return c;
}

/* traits.c: what an expression may do. */

enum {
    MAY_FAIL = 1,
    MAY_GENERATE = 2, /* Or has something to undo when it is resumed. */
    MAY_CHANGE = 4,   /* It may assign to a variable. */
    MAY_BE_VARIABLE = 8
};

unsigned gen_traits(generator *g, icon_node *node);
unsigned gen_operator_traits(icon_operator op);
unsigned gen_assignment_traits(const icon_node *target);

/* Whether an earlier operand has the same value after `traits` as before. */
static inline bool is_inert(unsigned traits)
{
    return !(traits & (MAY_GENERATE | MAY_CHANGE));
}

/* expressions.c */

result gen_expression(generator *g, icon_node *node, context c);

/* What to ask of an operand, when all that follows it up to the result has traits `after`. */
context gen_operand_context(context whole, want want, unsigned after, label fail);

/* Evaluates operands in turn, for an operation with traits `own`. The first is wanted as `first`
 * and the others as `rest`; even a value may come as a variable, to be dereferenced late. Returns
 * the label that resumes them. */
label gen_operands(generator *g, icon_node *const *nodes, int count, want first, want rest,
                   unsigned own, context c, result *out);

/* The value of a literal, or of a negated one. */
bool gen_literal(const icon_node *node, dptr out);

/* operators.c */

result gen_unary(generator *g, icon_node *node, context c);
result gen_binary(generator *g, icon_node *node, context c);
result gen_apply_binary(generator *g, icon_operator op, result left, result right, context c);
result gen_to(generator *g, icon_node *node, context c);
result gen_subscript(generator *g, icon_node *node, context c);

/* tab(), move() or `=`. */
result gen_movement(generator *g, icon_opcode opcode, int operation, icon_node *operand, context c);

/* assignments.c */

result gen_assignment(generator *g, icon_node *node, context c);
result gen_augmented(generator *g, icon_node *node, context c);

/* members.c */

/* A member that a name or `Class.name` is known to mean, and that this code may use. */
typedef struct known_member {
    struct b_class *class;
    const tenon_member *member; /* NULL if nothing is known. */
    bool writable;
} known_member;

known_member gen_known_member(generator *g, const icon_node *node);
void gen_initialize_class(generator *g, struct b_class *class);
icon_field_site *gen_field_site(const icon_node *node);

/* Whether it is a member of self, or an `x.name` that has to be looked up in `x`. */
bool gen_has_receiver(generator *g, const icon_node *node);
/* Evaluates the `x` of `x.name`, or gives self for a bare name. */
result gen_receiver(generator *g, icon_node *node, context c);
result gen_member(generator *g, icon_node *node, context c);

/* calls.c */

unsigned gen_call_traits(generator *g, const icon_node *callee);
icon_call_site *gen_site(const result *arguments, int count);
result gen_call(generator *g, icon_node *node, context c);
result gen_call_fixed(generator *g, struct b_proc *proc, const result *arguments, int count,
                      context c);
result gen_call_builtin_generator(generator *g, struct b_proc *proc, const result *arguments,
                                  int count, context c);

/* The label that resumes a call which may leave a frame suspended. */
label gen_open_call(generator *g, const draft *call, context c);

/* bounds.c */

mark gen_mark(generator *g);
void gen_abandon(generator *g, mark since);

/* Evaluates `node` for one result at most. Its temporaries stay in use. */
result gen_first_result(generator *g, icon_node *node, context c);

/* Evaluates `node` for success or failure alone. */
void gen_bounded(generator *g, icon_node *node, label fail);
void gen_statement(generator *g, icon_node *node);

join gen_begin_join(generator *g, context c);

/* Evaluates one alternative, which fails to `fail`, and goes on to the end of the join. */
void gen_alternative(generator *g, join *j, icon_node *node, label fail);
result gen_end_join(generator *g, join *j);

/* control.c and procedures.c */

result gen_control(generator *g, icon_node *node, context c);
result gen_scan(generator *g, result subject, icon_node *body, context c);

/* Exchanges the scanning environment with the one that was current in scan `outer`, or outside any
 * if that is NULL. */
void gen_swap_scans(generator *g, const scan *outer);

result gen_return(generator *g, icon_node *node, context c);

/* Suspends with `r`, and falls through when resumed. */
void gen_suspend(generator *g, result r);
result gen_create(generator *g, icon_node *node, context c);

#endif
