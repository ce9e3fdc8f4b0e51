/* Finds the built-ins by the names that programs use. Each lookup gives NULL if there is no such
 * thing, and works before the runtime has started. */
#ifndef TENON_ICON_BUILTINS_H
#define TENON_ICON_BUILTINS_H

#include <tenon/function.h>

tenon_function *icon_find_function(const char *name);

/* Besides the usual symbols there are "[]" with two operands, and "[:]" and "..." with three. */
tenon_function *icon_find_operator(const char *symbol, int arity);

/* `name` has no ampersand. */
tenon_function *icon_find_keyword(const char *name);

/* Steps through the functions, in no order, from a `place` of 0. */
tenon_function *icon_next_function(size_t *place);

/* The symbol of each operator, and NULL once `index` is past them. */
const char *icon_operator_at(size_t index, int *arity);

#endif
