/* The declarations that users have written. Each distinct text is parsed once, and it and all that
 * is prepared from it last as long as the process, since hosts and C code keep pointers to them. */
#ifndef PLUGINS_FFI_DECLARATIONS_H
#define PLUGINS_FFI_DECLARATIONS_H

#include "plugins/ffi/base.h"
#include "plugins/ffi/prototype/prototype.h"

/* Returns NULL, with &why set, if the text is bad. Throws if it is no text. */
const struct c_unit *foreign_declarations(const struct descrip *text, enum c_goal goal);

/* The type that a text ends with. Throws if it is bad. */
const struct c_declaration *foreign_type(const struct descrip *text);
struct c_type *foreign_type_named(const char *name);

/* A record type with these members' names as its fields. It is never collected. */
struct b_constructor *foreign_constructor(const char *name, const struct c_member *members,
                                          int count);

/* Makes a record of nulls, and returns its fields. */
dptr foreign_new_record(struct b_constructor *type, dptr out);

#endif
