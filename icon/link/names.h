/* What the parts of the linker share: the meaning of a name outside any procedure or class. */
#ifndef TENON_ICON_NAMES_H
#define TENON_ICON_NAMES_H

#include "link/linker.h"
#include "support/spelling.h"

/* At most one of these is set. */
typedef struct icon_meaning {
    icon_global *global;
    const void *builtin;
} icon_meaning;

/* names.c */
const void *icon_builtin_named(icon_program *program, icon_name *name);

/* A NULL `package` is the default one. Ignores imports and privacy. */
icon_global *icon_global_in(icon_program *program, const icon_name *package, icon_name *name);

/* Whether the package has no such global, but for one of the library's own helpers. */
bool icon_lacks(icon_program *program, const icon_name *package, icon_name *name);

/* Whether the unit may write `package` in front of a name. */
bool icon_may_qualify(const icon_program *program, const icon_unit *unit, const icon_name *package);

/* What a name means in a unit, after its imports. */
icon_meaning icon_resolve(icon_program *program, icon_unit *unit, icon_reference reference);

/* The reference as it was written. */
const char *icon_spell(icon_program *program, icon_reference reference);

/* Follows an error about an undeclared name with a note on what may have been meant. `spelling`
 * has been offered any names that are nearer in scope. */
void icon_explain_undeclared(icon_program *program, const icon_unit *unit, icon_reference reference,
                             struct spelling *spelling);

/* A note of the likeliest words that have been offered, if any is near. */
void icon_suggest(icon_context *context, struct spelling *spelling);

/* library.c */
icon_shelf icon_new_shelf(icon_program *program, const icon_library *library);

/* The first of the name's namesakes, among which are all of the program's own. */
icon_global *icon_globals_named(icon_program *program, icon_name *name);
icon_global *icon_stored_global(icon_program *program, size_t index);
icon_global *icon_library_global(icon_program *program, const icon_name *package, icon_name *name);
const char *icon_library_package_of(const icon_library *library, const icon_library_entry *entry);
bool icon_library_has_name(const icon_library *library, const char *text, size_t length);
bool icon_library_has_package(const icon_library *library, const char *text, size_t length);

/* bind.c; does nothing if the body is bound already */
void icon_bind_body(icon_program *program, icon_procedure *procedure);
const char *icon_describe_procedure(icon_program *program, const icon_procedure *procedure);

/* statics.c; for a mention that has been bound */
void icon_check_class_member(icon_program *program, const icon_unit *unit,
                             const icon_mention *mention);

/* classes.c; returns whether the class is linked */
bool icon_complete_class(icon_program *program, icon_class *type);

static inline bool icon_is_private(const icon_global *global)
{
    return (global->modifiers & (ICON_MOD_PACKAGE | ICON_MOD_READABLE)) == ICON_MOD_PACKAGE;
}

static inline bool icon_is_library(const icon_global *global)
{
    return global->unit->origin == ICON_FROM_LIBRARY;
}

/* Whether it is one of the library's own helpers, which take no name away from a program. */
static inline bool icon_is_library_private(const icon_global *global)
{
    return icon_is_library(global) && icon_is_private(global);
}

#endif
