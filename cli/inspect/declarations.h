/* What a plugin declares, in RTL's words. The runtime must have been started. */
#ifndef CLI_INSPECT_DECLARATIONS_H
#define CLI_INSPECT_DECLARATIONS_H

#include <tenon.h>

#include "support/arena.h"

/* tenon_signature_of(), but it stops the command if memory runs out. */
const tenon_signature *declared_signature(struct arena *arena, const tenon_function *function);

/* Such as "lines(C_string path, size_t limit = 0) -> text". */
const char *declared_header(struct arena *arena, const tenon_function *function);

/* Such as "int32_t", "float[]" or a handle type's name; NULL unless it is C's or a handle. */
const char *declared_type(struct arena *arena, const tenon_declared *type);

/* Such as "aggregate", or NULL. */
const char *declared_role(tenon_role role);

/* The name of a handle type's property, if `is_property`, or else of its method; or NULL. */
const char *declared_member(const tenon_handle_type *type, const tenon_function *function,
                            bool is_property);

/* The handle type of that name, or NULL. A function with no signature of its own names its handle
 * types only in its conversions. */
const tenon_handle_type *declared_handle(const tenon_contents *contents, const char *name);

/* A constant's value, with quotes round a string; NULL for any other function. */
const char *declared_value(struct arena *arena, const tenon_library *library,
                           const tenon_function *function);

/* The name of each tenon_host, and then NULL. */
extern const char *const host_names[];

#endif
