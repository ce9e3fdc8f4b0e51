/* The machine's state, and the stack discipline that all its parts share.
 *
 * Goal-directed evaluation resumes the newest suspended call first, so a suspended call simply
 * stays on the stack, above its caller. A frame is its slots followed by its header, and so the
 * header of the topmost frame also marks where free space begins. */
#ifndef TENON_ICON_MACHINE_H
#define TENON_ICON_MACHINE_H

#include "runtime/call/errors.h"
#include "runtime/call/procs.h"
#include "runtime/values/variables.h"
#include "support/vector.h"
#include "vm/code.h"
#include "vm/lifecycle.h"

/* The tag of a slot that holds one of the machine's own blocks. No program ever sees one. */
enum { D_Internal = D_Weakref };

typedef struct icon_frame icon_frame;

struct icon_frame {
    icon_op *site; /* The instruction that made the call. */
    icon_frame *caller;
    icon_frame *below;   /* The frame before this one on the stack. */
    icon_frame *last;    /* The topmost of this frame and the calls suspended within it. */
    icon_frame *child;   /* Its newest suspended call, or &icon_no_child. */
    icon_frame *sibling; /* While it is suspended: its caller's previous child. */
    char *limit;         /* The end of the stack segment that it is in. */
    icon_code *code;     /* NULL for a native generator. */
    union {
        icon_op *pc; /* Stored before anything that may allocate, raise an error or call. */
        tenon_frame *native;
    };
    word level;
};

/* The locals of one call of a procedure that has a `create`. */
typedef struct icon_environment {
    const tenon_shape *shape;
    word count;
    struct descrip locals[];
} icon_environment;

typedef struct icon_coexpr icon_coexpr;

struct icon_coexpr {
    struct b_coexpr block;
    icon_frame *frame; /* While it waits. NULL before it starts and once it is dead. */
    icon_op *on_value, *on_failure;
    dptr result; /* Where a transmitted value goes, or NULL. */
    icon_coexpr *activator;
    icon_code *code;
    icon_environment *environment;
    bool wants_variable;
    bool dead;
    bool tracked; /* It may hold a native frame that owes a cleanup. */
};

/* One entry into the interpreter from C. */
typedef struct icon_run {
    struct icon_run *outer;
    icon_coexpr *owner;
    icon_frame *root;
    const void *landing_place;
    icon_op *again;  /* Where to carry on, if the interpreter has returned only for a moment. */
    bool is_program; /* Rather than a callback, whose errors go back to its native caller. */
    bool has_error;  /* It has ended with one. */
} icon_run;

typedef struct icon_machine {
    icon_frame *frame;
    icon_coexpr *current;
    word level_limit; /* &maxlevel, but 0 while tracing, so that every call takes the slow path. */
    icon_run *run;
    icon_coexpr *main;
    const void *const *handlers; /* By opcode. */
    icon_op stop;                /* Ends the innermost run. */
    icon_code *newest_code;
    VECTOR(const void *const *) caches; /* Where instructions remember blocks. */
    icon_program *program;
    icon_parts parts;
    struct arena arena; /* For all that lasts as long as the program. */
} icon_machine;

extern icon_machine icon_vm;
extern icon_frame icon_no_child;

/* Without a branch, which would be mispredicted as often as the kinds of operand alternate. */
static TENON_ALWAYS_INLINE dptr icon_locate(const icon_frame *frame, icon_operand operand)
{
    return (dptr)(operand + ((word)frame & (operand >> (sizeof operand * 8 - 1))));
}

static TENON_ALWAYS_INLINE dptr icon_in_frame(const icon_frame *frame, icon_operand offset)
{
    return (dptr)((char *)frame + offset);
}

static inline dptr icon_local(const icon_frame *frame, int index)
{
    return icon_in_frame(frame, icon_slot(index));
}

/* Whether a variable is a plain pointer to a descriptor that any value may be stored in. */
static TENON_ALWAYS_INLINE bool icon_is_pointer(const struct descrip *d)
{
    return d->dword == D_NamedVar || d->dword == D_StructVar;
}

/* An operand as it was written, so perhaps as a variable. */
static inline void icon_load_argument(const icon_frame *frame, icon_argument argument, dptr out)
{
    if (argument.tag)
        MakeDesc(argument.tag, icon_locate(frame, argument.at), out);
    else
        tenon_copy(out, icon_locate(frame, argument.at));
}

static TENON_ALWAYS_INLINE bool icon_is_tracing(void)
{
    return TENON_UNLIKELY(IntVal(icon_keywords.trace) != 0);
}

/* A trace shows which variable a procedure produces, whatever its caller wants. */
static TENON_ALWAYS_INLINE bool icon_wants_variable(const icon_frame *frame, const icon_op *op)
{
    if (op->flags & ICON_WANTS_RESULT)
        return (frame->site->flags & ICON_KEEPS_VARIABLE) || icon_is_tracing();
    return op->flags & ICON_KEEPS_VARIABLE;
}

static inline icon_environment *icon_environment_of(const icon_frame *frame)
{
    if (!frame->code->has_environment)
        return NULL;
    return (icon_environment *)BlkLoc(*icon_local(frame, frame->code->local_count - 1));
}

/* As it was generated, whichever handler the instruction has now. */
static inline icon_opcode icon_opcode_at(const icon_frame *frame, const icon_op *op)
{
    return icon_info_of(frame->code, op)->opcode;
}

/* Its newest call, whether it is running or waiting; NULL if it has none. */
static inline icon_frame *icon_frame_of(const icon_coexpr *coexpr)
{
    return coexpr == icon_vm.current ? icon_vm.frame : coexpr->frame;
}

static inline icon_op icon_make_op(icon_opcode opcode)
{
    return (icon_op){.handler = icon_vm.handlers[opcode]};
}

/* Runs instructions from `pc` in icon_vm.frame, and gives how the run ended. TENON_ERROR says only
 * that it has stopped, and icon_vm.run says why. Given NULL, it sets icon_vm.handlers instead. */
tenon_outcome icon_interpret(icon_op *pc);

#endif
