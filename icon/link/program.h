/* A linked program, as the machine sees it.
 *
 * Linking is lazy: a library declaration is parsed when a name first reaches it, a class is
 * linked when it is first asked for, and a body is parsed when it is first needed. Nothing here
 * touches the runtime, exits or jumps out, and nothing but a released tree is freed before its
 * program.
 *
 * A call that returns NULL or false for a fault has described it on standard error. The commands
 * check a user's code before it runs, so at run time that means a damaged file or no memory. */
#ifndef TENON_ICON_PROGRAM_H
#define TENON_ICON_PROGRAM_H

#include "syntax/declarations.h"

typedef struct icon_program icon_program;

/* Gives any pointer but NULL if `name` is a built-in function. */
typedef const void *icon_builtin_finder(const char *name);

/* The procedure `main`, or NULL if there is none. */
icon_procedure *icon_main_procedure(icon_program *program);

/* The body, with every identifier bound. Not for a method that is ICON_MOD_BODILESS. */
const icon_body *icon_body_of(icon_program *program, icon_procedure *procedure);

/* Says that the body's nodes will not be looked at again; the rest of the body stays. The next
 * body then reuses their memory, which saves a large program most of its page faults. */
void icon_release_tree(icon_program *program, icon_procedure *procedure);

/* Completes `type` and its ancestors. Cheap to repeat. */
bool icon_link_class(icon_program *program, icon_class *type);

/* The member of a linked class that `name` means, or NULL. */
icon_member *icon_find_member(const icon_class *type, const icon_name *name);

/* The global called "f" or "a.b.f", or NULL, silently. Every declaration in the program and in
 * the library can be found, whether or not the program names it. */
icon_global *icon_find_global(icon_program *program, const char *full_name, size_t length);

/* The globals of the user's own files, in the order declared: NULL once `index` is past them. */
icon_global *icon_user_global(icon_program *program, size_t index);

#endif
