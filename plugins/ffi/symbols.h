/* Finds what a declaration names. `library` is a library's name, or null for the process itself.
 * Each returns false, with &why set, on failure. */
#ifndef PLUGINS_FFI_SYMBOLS_H
#define PLUGINS_FFI_SYMBOLS_H

#include "platform/symbol.h"
#include "plugins/ffi/declarations.h"

struct foreign_library {
    const char *name;
    void *module;
};

bool foreign_open_library(const struct descrip *name, struct foreign_library *library);

bool foreign_find_symbol(const struct foreign_library *library,
                         const struct c_declaration *declaration, struct platform_symbol *symbol);

#endif
