/* Parses a source file. A syntax error is reported, and leaves through the context's `escape`. */
#ifndef TENON_ICON_UNIT_H
#define TENON_ICON_UNIT_H

#include "syntax/context.h"

typedef VECTOR(icon_variable) icon_variables;

typedef struct icon_import {
    icon_name *package;
    icon_place place;
    enum { ICON_IMPORT_ALL, ICON_IMPORT_ONLY, ICON_IMPORT_EXCEPT } mode;
    icon_variables listed;
    bool used;
} icon_import;

/* Stored programs hold these numbers. */
/* Stored programs hold these numbers, so a new one goes last. */
typedef enum icon_origin {
    ICON_FROM_LIBRARY, /* Tenon's own */
    ICON_BORROWED,     /* one declaration, from a user's copy of a package that Tenon has too */
    ICON_FROM_SEARCH,  /* a user's file that an import found */
    ICON_FROM_COMMAND  /* a file that the user named */
} icon_origin;

/* Set the first three members and zero the rest. */
struct icon_unit {
    icon_place start; /* of preprocessed text, which has a newline before it and a NUL after */
    icon_origin origin;
    bool eager; /* parse each body when it is met, and so find its errors now */

    const char *limit;   /* in packed text, which says where its bodies end: the end of all of it */
    size_t position;     /* among the program's files */
    bool may_lack_names; /* a body with an undeclared name is an error only when it is called */
    icon_name *package;
    VECTOR(icon_import) imports;
    VECTOR(icon_reference) invocables;
    bool invocable_all;
    VECTOR(icon_global *) globals;
};

/* An identifier in a body. */
typedef struct icon_mention {
    icon_node *identifier;
    icon_node *dotted; /* the last field in a.b.c, which may be a package and a name; or the same */
    bool in_create;
} icon_mention;

/* A body whose identifiers are not bound yet. */
typedef struct icon_draft {
    icon_body body;
    VECTOR(icon_mention) mentions;
} icon_draft;

/* The package line and the imports. */
void icon_parse_heading(icon_context *context, icon_unit *unit);

/* The heading and every declaration. */
void icon_parse_unit(icon_context *context, icon_unit *unit);

/* One declaration, given the `start` of one of its globals. Adds to the unit's `globals`. */
void icon_parse_declaration(icon_context *context, icon_unit *unit, icon_place start);

/* Parses the body, unless that has been done. */
icon_draft *icon_draft_of(icon_context *context, icon_procedure *procedure);

/* Frees the nodes of a body that was parsed to be used once. */
void icon_drop_tree(icon_context *context, icon_procedure *procedure);

/* For the prompt: whether the unit starts with a declaration or an import. */
bool icon_starts_with_declaration(icon_context *context, const icon_unit *unit);

/* For the prompt: a unit of bare statements, as a procedure that suspends the last one's results.
 */
void icon_parse_statements(icon_context *context, icon_unit *unit, icon_name *name);

#endif
