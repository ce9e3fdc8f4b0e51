/* Opens libraries, and checks each symbol against its declaration. */
#include "plugins/ffi/symbols.h"

bool foreign_open_library(const struct descrip *name, struct foreign_library *library)
{
    char *text;

    *library = (struct foreign_library){.name = "The process"};
    if (ChkNull(*name))
        return true;
    if (!tenon_cnv_c_string(name, &text))
        foreign_raise(103, name);
    library->name = text;
    library->module = tenon_open_c_library(text);
    return library->module != NULL;
}

/* glibc has two functions by each of these names. Its headers give POSIX's another symbol, and the
 * prototype says which is meant. */
static const char *posix_symbol(const char *name, const struct c_type *type)
{
    if (type->kind != C_FUNCTION)
        return NULL;
    if (strcmp(name, "strerror_r") == 0 && type->target->kind != C_POINTER)
        return "__xpg_strerror_r";
    if (strcmp(name, "basename") == 0 && type->n_members == 1 &&
        !type->members[0].type->target_is_const)
        return "__xpg_basename";
    return NULL;
}

static struct platform_symbol find_as_declared(void *module, const char *name,
                                               const struct c_type *type)
{
    struct platform_symbol symbol = platform_find_symbol(module, name);
    const char *renamed = posix_symbol(name, type);

    /* Only if the name finds glibc's own, and not that of a library which is linked against it. */
    if (!renamed || symbol.address != platform_find_symbol(NULL, name).address)
        return symbol;

    struct platform_symbol posix = platform_find_symbol(module, renamed);

    return posix.address ? posix : symbol;
}

bool foreign_find_symbol(const struct foreign_library *library,
                         const struct c_declaration *declaration, struct platform_symbol *symbol)
{
    const char *name = declaration->symbol;
    const struct c_type *type = declaration->type;

    *symbol = find_as_declared(library->module, name, type);
    if (!symbol->address)
        tenon_whyf("%s has no symbol '%s'", library->name, name);
    else if (symbol->is_code != (type->kind == C_FUNCTION))
        tenon_whyf("%s has '%s' as %s", library->name, name,
                   symbol->is_code ? "a function, not a variable" : "data, not a function");
    else if (symbol->size && symbol->size < type->size)
        tenon_whyf("%s has %zu bytes at '%s', and %s takes %zu", library->name, symbol->size, name,
                   c_describe(type).text, type->size);
    else
        return true;
    return false;
}
