/* What the natives of package lang share: the declarations behind values. */
#ifndef TENON_ICON_REFLECTION_H
#define TENON_ICON_REFLECTION_H

#include "vm/machine.h"

/* A procedure itself, or the method of a methp; else NULL. */
struct b_proc *callee_of(const struct descrip *x);

/* NULL unless the procedure has a body in Icon. */
const icon_body *body_of(const struct b_proc *callee);

/* Its locals and then its statics, by index from 0. */
const icon_variable *variable_at(const icon_body *body, word index);

/* The global with that full name, or NULL. */
icon_global *global_named(const struct descrip *name);

/* The icon_keyword that is spelt so, with its ampersand, or -1. */
int keyword_named(const struct descrip *name);

struct b_class *library_class(const char *name);

/* Sets the first members of a class of the library's, which are statics. An `init` in Icon would be
 * compiled by every program that loads a plugin. */
void set_constants(const char *class_name, const word *values, size_t count);

/* A list of the classes in the order that Object Icon links them: the program's as they are
 * declared, and then the library's. */
void sort_as_declared(struct b_class *const *classes, word count, dptr out);

#endif
