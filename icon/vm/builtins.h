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

#endif
