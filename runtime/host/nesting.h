/* The rules that every nested value keeps, in whatever form it comes or goes. All throw. */
#ifndef RUNTIME_HOST_NESTING_H
#define RUNTIME_HOST_NESTING_H

#include "runtime/call/errors.h"
#include "runtime/host/entry.h"

/* Refuses a container that has `depth` others around it, if those are too many. */
void host_check_depth(word depth);

/* An empty list, set or table, with room for that many members. */
static inline void host_create_structure(tenon_type type, size_t room, dptr out)
{
    word hint = (word)Min(room, (size_t)MaxWord);

    if (type == TENON_LIST)
        tenon_create_list(hint, out);
    else if (type == TENON_SET)
        tenon_create_set(0, hint, out);
    else if (type == TENON_TABLE)
        tenon_create_table(0, hint, out);
    else
        tenon_raise(122, NULL);
}

/* Adds to a list, set or table. A table's parts are keys and values by turns. */
void host_add_parts(const struct descrip *structure, const struct descrip *parts, size_t count);

#endif
