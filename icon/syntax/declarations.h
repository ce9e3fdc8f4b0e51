/* What a source file declares. The parser fills in what the text says, and the linker the rest.
 * Each `runtime` is the machine's to use, and starts NULL. */
#ifndef TENON_ICON_DECLARATIONS_H
#define TENON_ICON_DECLARATIONS_H

#include "syntax/ast.h"

typedef struct icon_unit icon_unit; /* a source file */
typedef struct icon_class icon_class;
typedef struct icon_member icon_member;
typedef struct icon_global icon_global;

typedef enum icon_modifier {
    ICON_MOD_PUBLIC = 1 << 0,
    ICON_MOD_PRIVATE = 1 << 1,
    ICON_MOD_PROTECTED = 1 << 2,
    ICON_MOD_PACKAGE = 1 << 3,
    ICON_MOD_STATIC = 1 << 4,
    ICON_MOD_CONST = 1 << 5,
    ICON_MOD_READABLE = 1 << 6,
    ICON_MOD_FINAL = 1 << 7,
    ICON_MOD_OVERRIDE = 1 << 8,
    ICON_MOD_ABSTRACT = 1 << 9,
    ICON_MOD_OPTIONAL = 1 << 10,
    ICON_MOD_NATIVE = 1 << 11,
    ICON_MOD_BODILESS = ICON_MOD_ABSTRACT | ICON_MOD_OPTIONAL | ICON_MOD_NATIVE
} icon_modifier;

/* A procedure or a method. In Tenon's library, a procedure too may be ICON_MOD_NATIVE. */
typedef struct icon_procedure {
    icon_global *global;       /* the procedure itself, or the method's class */
    icon_member *member;       /* NULL unless it is a method */
    icon_variable *parameters; /* as written, so without self */
    int parameter_count;
    bool has_self;
    bool variadic; /* the last parameter is a list of the remaining arguments */
    bool has_brief_tree;
    icon_place place;
    icon_place body_start;
    struct icon_draft *draft;
    const icon_body *body; /* ask icon_body_of() */
    void *runtime;
} icon_procedure;

typedef struct icon_record {
    icon_variable *fields;
    int field_count;
} icon_record;

struct icon_member {
    icon_name *name;
    icon_class *owner; /* the class that declares it */
    unsigned modifiers;
    icon_procedure *method; /* NULL for a variable */
    icon_place place;
    void *runtime;
};

/* A name that may have a package in front: a.b.C */
typedef struct icon_reference {
    icon_name *package; /* "a.b", "default", or NULL */
    icon_name *name;
    icon_place place;
} icon_reference;

struct icon_class {
    icon_global *global; /* has its name, package and modifiers */
    icon_reference *parent_names;
    int parent_count;
    icon_member *own_members; /* in the order written */
    int own_member_count;

    /* The rest is set by icon_link_class(). */
    icon_class **parents;
    icon_class **order; /* the C3 linearisation, which starts with this class */
    int order_count;
    icon_member **members; /* the first of each name along `order`, instance variables first */
    int member_count;
    int instance_variable_count; /* members[i] below this count is an object's slot i */
    icon_member **by_name;       /* a hash table, for icon_find_member() */
    size_t by_name_mask;
    int waiting; /* scratch, for the linearisation */
    enum { ICON_UNLINKED, ICON_LINKING, ICON_LINKED, ICON_UNLINKABLE } state;
    void *runtime;
};

typedef enum icon_global_kind {
    ICON_GLOBAL_VARIABLE,
    ICON_GLOBAL_PROCEDURE,
    ICON_GLOBAL_RECORD,
    ICON_GLOBAL_CLASS
} icon_global_kind;

struct icon_global {
    icon_global_kind kind;
    icon_name *name;       /* write */
    icon_name *package;    /* io; NULL in the default package */
    const char *full_name; /* io.write */
    unsigned modifiers;    /* PACKAGE READABLE: other packages get a value, not a variable */
    icon_place place;
    icon_place start; /* of the whole declaration */
    icon_unit *unit;
    icon_global *namesake; /* the next global with this short name */
    union {
        icon_procedure *procedure;
        icon_record *record;
        icon_class *type;
    } as;
    void *runtime;
};

#endif
