/* The rules that every nested value keeps, in whatever form it comes or goes. Both throw. */
#ifndef RUNTIME_HOST_NESTING_H
#define RUNTIME_HOST_NESTING_H

#include "runtime/host/entry.h"

/* Refuses a container that has `depth` others around it, if those are too many. */
void host_check_depth(word depth);

/* Adds to a list, set or table. A table's parts are keys and values by turns. */
void host_add_parts(const struct descrip *structure, const struct descrip *parts, size_t count);

#endif
