/* Spells a plugin's declarations, for every form of the report. */
#include "cli/inspect/declarations.h"

#include <string.h>

#include "support/buffer.h"

const char *const host_names[] = {
    [TENON_IN_PYTHON] = "Python", [TENON_IN_LUA] = "Lua",       [TENON_IN_SQL] = "SQL",
    [TENON_IN_ICON] = "Icon",     [TENON_IN_DUCKDB] = "DuckDB", NULL};

const tenon_signature *declared_signature(struct arena *arena, const tenon_function *function)
{
    const tenon_signature *signature = tenon_signature_of(function);

    if (!signature)
        arena->exhausted(arena->context);
    return signature;
}

const char *declared_type(struct arena *arena, const tenon_declared *type)
{
    if (type->kind == TENON_KIND_ARRAY)
        return arena_printf(arena, "%s[]", tenon_name_of_kind(type->element));
    return type->handle ? type->handle->name : tenon_name_of_kind(type->kind);
}

static void put_declaration(struct buffer *text, const char *lead, const char *type,
                            const char *name)
{
    buffer_printf(text, "%s%s%s%s", lead, type ? type : "", type ? " " : "", name);
}

const char *declared_header(struct arena *arena, const tenon_function *function)
{
    const tenon_signature *signature = declared_signature(arena, function);
    const char *result = declared_type(arena, &signature->result);
    struct buffer text = {.arena = arena};

    buffer_printf(&text, "%s(", function->name);
    for (int i = 0; i < function->n_parameters; i++) {
        const tenon_parameter *parameter = &function->parameters[i];
        const tenon_declared *type = &signature->parameters[i];

        buffer_puts(&text, i > 0 ? ", " : "");
        put_declaration(&text, type->handle && type->qualifiers & TENON_CONST ? "const " : "",
                        parameter->conversion, parameter->name);
        if (parameter->default_text)
            buffer_printf(&text, " = %s", parameter->default_text);
    }
    buffer_puts(&text, function->flags & TENON_VARARGS ? "[])" : ")");

    if (result)
        buffer_printf(&text, " -> %s", result);
    for (int i = 0; i < function->n_columns; i++)
        put_declaration(&text, i == 0 ? " -> (" : ", ",
                        declared_type(arena, &signature->columns[i]), function->columns[i].name);
    buffer_puts(&text, function->n_columns > 0 ? ")" : "");
    return buffer_text(&text);
}

const char *declared_role(tenon_role role)
{
    static const char *const names[] = {NULL,       "constant", "aggregate", "constructor",
                                        "property", "length",   "index",     "iterator"};

    return role < sizeof names / sizeof *names ? names[role] : NULL;
}

static bool has_role(const tenon_function *function, tenon_role role)
{
    return tenon_own_signature(function) && tenon_own_signature(function)->role == role;
}

const char *declared_member(const tenon_handle_type *type, const tenon_function *function,
                            bool is_property)
{
    return has_role(function, TENON_ROLE_PROPERTY) == is_property
               ? tenon_method_name(type, function)
               : NULL;
}

const tenon_handle_type *declared_handle(const tenon_contents *contents, const char *name)
{
    for (size_t i = 0; i < contents->n_handles; i++)
        if (strcmp(name, contents->handles[i]->name) == 0)
            return contents->handles[i];
    return NULL;
}

const char *declared_value(struct arena *arena, const tenon_library *library,
                           const tenon_function *function)
{
    tenon_value value;
    size_t length;

    if (!has_role(function, TENON_ROLE_CONSTANT) ||
        !tenon_lookup(library, function->name, &value) ||
        tenon_call(value, NULL, 0, &value) != TENON_RESULT)
        return NULL;

    tenon_kind kind = tenon_own_signature(function)->result.kind;

    if (kind == TENON_KIND_BOOL)
        return tenon_type_of(value) == TENON_YES ? "true" : "false";

    const char *spelling = tenon_is_number_kind(kind) || tenon_to_image(value, &value)
                               ? tenon_spelling_of(value, &length)
                               : NULL;

    return spelling ? arena_printf(arena, "%.*s", (int)length, spelling) : NULL;
}
