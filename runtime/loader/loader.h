/* Plugins, as the rest of the runtime and the Icon host load them. The caller holds the runtime's
 * lock, and running out of memory throws. A library is never unloaded, so whatever points into one
 * stays valid. */
#ifndef RUNTIME_LOADER_LOADER_H
#define RUNTIME_LOADER_LOADER_H

#include <tenon.h>
#include <tenon/manifest.h>

#include "runtime/classes/class.h"

/* The plugin in the file that `name` stands for now. Returns NULL, with &why set, on failure. */
tenon_library *tenon_open_library(const char *name);

/* The same for RTL that is linked into the host itself: pass the host's `&tenon_plugin`. Every call
 * with one manifest gives the same library. */
tenon_library *tenon_open_linked_library(const char *name, const tenon_manifest *manifest);

/* Stores the path that tenon_open_library() would use, or returns false with &why set. */
bool tenon_find_library(const char *name, dptr path);

/* These return NULL if there is no such function. `name` is a string. */
tenon_function *tenon_find_function(const tenon_library *library, const struct descrip *name);

/* The function for method `name` of class `a.b.C`, which is `a_b_C_name`. Both are strings. */
tenon_function *tenon_find_native_method(const tenon_library *library,
                                         const struct descrip *class_name,
                                         const struct descrip *name);

/* Proc.load: the function as a value, or NULL with &why set. */
struct b_proc *tenon_load_function(const char *library, const struct descrip *name);

/* Class.load_library: supplies each unresolved native method that `class` itself declares and the
 * library has, by setting its procedure's `function`. Returns how many that was. */
word tenon_bind_methods(const tenon_library *library, struct b_class *class);

#endif
