/* The heap blocks that plugins can see into. Blocks never move. These layouts are compiled into
 * plugins, so a member's place never changes; the runtime may keep more after the last one. */
#ifndef TENON_BLOCKS_H
#define TENON_BLOCKS_H

#include "types.h"

/* The first member of every block. It tells the collector what the rest holds. */
typedef struct tenon_shape tenon_shape;

struct b_list {
    const tenon_shape *shape;
    word id;
    word size;
    dptr slots; /* The elements, contiguous. */
    word room;  /* How many fit from `slots` on. */
    word front; /* How many more fit before `slots`. */
};

/* One element of a list, as lgfirst() and lgnext() give it. */
struct b_lelem {
    struct descrip lslots[1];
};

struct b_set {
    const tenon_shape *shape;
    word id;
    word size;
    struct tenon_members *members;
};

struct b_table {
    const tenon_shape *shape;
    word id;
    word size;
    struct tenon_members *members;
    struct descrip defvalue;
};

struct b_cset_range {
    word index; /* How many members come before this run. */
    word from, to;
};

struct b_cset {
    const tenon_shape *shape;
    word size;
    uint64_t bits[4]; /* The members below 256 again, for quick tests. */
    word n_ranges;
    struct b_cset_range range[];
};

struct b_ucs {
    const tenon_shape *shape;
    word length; /* In characters. */
    struct descrip utf8;
    struct tenon_ucs_index *index;
};

struct b_constructor {
    const tenon_shape *shape;
    struct descrip name;
    word instances;
    word n_fields;
    struct descrip field_names[];
};

struct b_record {
    const tenon_shape *shape;
    word id;
    struct b_constructor *constructor;
    struct descrip fields[];
};

struct b_object {
    const tenon_shape *shape;
    word id;
    struct b_class *class;
    struct descrip fields[];
};

/* Starts as an object does, so that one method lookup serves both. */
struct b_handle {
    const tenon_shape *shape;
    word id;
    struct b_class *class;
    int closed;

    /* Calls that are using the body. The cleanup of a closed handle waits for them. It is always
     * negative in a counted handle, which keeps that number elsewhere. */
    int pins;
    _Alignas(16) char body[];
};

/* The most that a handle's fields may ask to be aligned to. */
enum { TENON_HANDLE_ALIGNMENT = 64 };

/* A host that needs more makes this the first member of a block of its own. */
struct b_proc {
    const tenon_shape *shape;
    const tenon_function *function;
    const char *kind; /* What image() puts before the name: "function", "method", "procedure"... */
    struct descrip name;
    struct b_class *owner; /* The class that declares a method, or NULL. */
};

struct b_methp {
    const tenon_shape *shape;
    word id;
    struct descrip self;
    struct b_proc *proc;
};

/* The rest is the business of the host that has co-expressions. */
struct b_coexpr {
    const tenon_shape *shape;
    word id;
};

struct b_weakref {
    const tenon_shape *shape;
    word id;
    struct descrip val; /* &null once the target has been collected. */
};

#endif
