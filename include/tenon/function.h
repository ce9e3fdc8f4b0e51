/* The one calling convention. Built-ins, plugin functions, native methods and a host's own
 * callables all look like this to their caller.
 *
 * A function reads `argc` arguments, however many it declares, and does not write to them or keep
 * their address. It writes `*result` only when it produces one, so `result` may be an argument. */
#ifndef TENON_FUNCTION_H
#define TENON_FUNCTION_H

#include <stddef.h>

#include "value.h"

struct b_class;
struct b_proc;

typedef enum tenon_status {
    TENON_RESULT = 0, /* A result, and the generator may be resumed for another. */
    TENON_LAST = 1,   /* A result, and the call is over. */
    TENON_FAILED = 2, /* No result, and the call is over. */
    TENON_ERROR = 3   /* The call is over, and has left a run-time error pending. */
} tenon_status;

/* A struct, so that a stray `return 0` in a header's macro does not compile. */
typedef struct tenon_outcome {
    tenon_status status;
} tenon_outcome;

/* How many of a varargs parameter's values fit in the callee's own storage. */
enum { TENON_FEW_ARGUMENTS = 8 };

typedef struct tenon_frame tenon_frame;

typedef tenon_outcome tenon_call_fn(struct b_proc *callee, const tenon_value *args, int argc,
                                    tenon_value *result);
typedef tenon_outcome tenon_start_fn(tenon_frame *frame, const tenon_value *args, int argc,
                                     tenon_value *result);
typedef tenon_outcome tenon_resume_fn(tenon_frame *frame, tenon_value *result);

/* The start of a generator's state; its own locals follow. The caller provides `frame_size` bytes
 * that are aligned to TENON_FRAME_ALIGNMENT, never move, and are scanned by the collector. It sets
 * `callee` and clears `cleanup`; the generator does the rest. */
struct tenon_frame {
    struct b_proc *callee;

    /* Set while a cleanup is owed. A call that ends runs its own; the caller of one that is
     * abandoned after TENON_RESULT owes it a tenon_close_frame(). */
    void (*cleanup)(tenon_frame *frame);

    /* Valid after TENON_RESULT. A generator may change it from one result to the next. */
    tenon_resume_fn *resume;

    /* While a call that owes a cleanup is running: the next such call down the C stack. */
    tenon_frame *outer;
};

enum { TENON_FRAME_ALIGNMENT = 16 };

/* What a string result holds, for hosts that keep text and bytes apart. */
typedef enum tenon_content { TENON_UNDECLARED, TENON_TEXT, TENON_BYTES } tenon_content;

typedef struct tenon_parameter {
    const char *name;
    const char *conversion;   /* As RTL spells it ("C_integer", "list", a handle type), or NULL. */
    const char *default_text; /* The default's C source, or NULL if there is none. */
} tenon_parameter;

typedef struct tenon_column {
    const char *name;
    tenon_content content;
} tenon_column;

enum tenon_function_flags {
    TENON_VARARGS = 1, /* The last parameter takes all the remaining arguments. */
    TENON_UNDEREF = 2, /* Every argument is wanted as it was passed, which may be as a variable. */
    TENON_TYPED = 4,   /* The header has conversions, and surplus arguments are an error. */
    TENON_PURE = 8,    /* No side effects, and the same arguments give the same results. */
    TENON_OWES_NOTHING = 16, /* A generator that has no cleanup, so closing it only frees memory. */
    TENON_EXTENDED = 32,     /* It is the start of a tenon_extended_function. */
    TENON_OF_HOST = 64,      /* A host's callback, which may suspend only to wait for something. */
    TENON_STACKFUL = 128,    /* A generator that runs on a stack of its own. */
    TENON_CATCHES = 256      /* Its `call` never throws or gives a variable, so needs no guard. */
};

/* Everything that is known about a function. Exactly one of `call` and `start` is set. */
typedef struct tenon_function {
    tenon_call_fn *call;
    tenon_start_fn *start;
    size_t frame_size;
    unsigned flags;

    int n_parameters;
    const tenon_parameter *parameters;
    tenon_content content;
    int n_columns; /* If not 0, each result is a list or record with this many elements. */
    const tenon_column *columns;

    const char *name;
    const char *doc; /* Or NULL. */
    const char *file;
    int line;

    struct b_proc *proc; /* The runtime's: this function as a value, once one has been made. */
} tenon_function;

/* A `handle` declaration. Its methods are the functions called NAME_method. */
typedef struct tenon_handle_type {
    const char *name;
    const char *doc; /* Or NULL. */
    const char *file;
    int line;
    size_t size;                 /* Of the body. */
    void (*cleanup)(void *body); /* Or NULL. */

    struct b_class *runtime_class; /* The runtime's, set when the library is loaded. */
} tenon_handle_type;

#endif
