/* What follows from a value's having an identity: serial numbers, copies and weak references. */
#ifndef RUNTIME_VALUES_IDENTITY_H
#define RUNTIME_VALUES_IDENTITY_H

#include <tenon/plugin.h>

/* `serial(d)`, or 0 if values of that type have none. */
word tenon_serial(const struct descrip *d);

/* `copy(d)`: a new list, set, table or record, and any other value itself. */
void tenon_shallow_copy(const struct descrip *d, dptr out);

/* `weakref(target)`. Returns false if values of that type cannot be referred to weakly. */
bool tenon_new_weakref(const struct descrip *target, dptr out);

#endif
