/* Writes a .d.ts file, which needs no other package's types. JavaScript's own are reached through
 * globalThis, since a handle type may be called `Map`, and every name made up here has a `$`. */
#include "cli/inspect/dts.h"

#include <string.h>

#include "cli/inspect/declarations.h"
#include "support/buffer.h"

static const char prelude[] =
    "/// <reference lib=\"es2020\" />\n"
    "/// <reference lib=\"esnext.disposable\" />\n"
    "\n"
    "type $Bytes = globalThis.ArrayBufferView | globalThis.ArrayBufferLike;\n"
    "type $Buffer = typeof globalThis extends { Buffer: { alloc(size: number): infer B } }\n"
    "  ? B : globalThis.Uint8Array;\n"
    "type $Generator<T> = globalThis.Generator<T, undefined, undefined> & globalThis.Disposable;\n"
    "\n"
    "export {};\n";

static const char failure[] = "\n/** A function failed, and gave a reason. */\n"
                              "export declare class Failure extends globalThis.Error {\n"
                              "  code?: string;\n"
                              "  errno?: number;\n"
                              "}\n";

struct file {
    struct buffer text;
    struct arena *arena;
    const tenon_contents *contents;
};

#define FORMAT(...) arena_printf(file->arena, __VA_ARGS__)

static const char *identifier(const struct file *file, const char *name)
{
    static const char reserved[] =
        " any arguments await bigint boolean break case catch class const continue debugger default"
        " delete do else enum eval export extends false finally for function globalThis if"
        " implements import in instanceof interface let never new null number object package"
        " private protected public return static string super switch symbol this throw true try"
        " typeof undefined unknown var void while with yield ";

    return strstr(reserved, FORMAT(" %s ", name)) ? FORMAT("$%s", name) : name;
}

static const char *array_type(const struct file *file, tenon_kind element)
{
    static const char *const names[] = {
        [TENON_KIND_BOOL] = "Uint8",       [TENON_KIND_INT8] = "Int8",
        [TENON_KIND_INT16] = "Int16",      [TENON_KIND_INT32] = "Int32",
        [TENON_KIND_INT64] = "BigInt64",   [TENON_KIND_UINT8] = "Uint8",
        [TENON_KIND_UINT16] = "Uint16",    [TENON_KIND_UINT32] = "Uint32",
        [TENON_KIND_UINT64] = "BigUint64", [TENON_KIND_FLOAT] = "Float32",
        [TENON_KIND_DOUBLE] = "Float64",
    };

    return FORMAT("globalThis.%sArray", names[element]);
}

static const char *result_type(const struct file *file, const tenon_declared *type)
{
    switch (type->kind) {
    case TENON_KIND_BOOL:
        return "boolean";
    case TENON_KIND_INT64:
    case TENON_KIND_C_INTEGER:
        return "number | bigint";
    case TENON_KIND_UINT64:
        return "bigint";
    case TENON_KIND_TEXT:
        return "string";
    case TENON_KIND_BYTES:
        return "$Buffer";
    case TENON_KIND_ARRAY:
        return array_type(file, type->element);
    default:
        return type->handle                       ? identifier(file, type->handle->name)
               : tenon_is_number_kind(type->kind) ? "number"
                                                  : "any";
    }
}

static const char *argument_type(const struct file *file, const tenon_declared *type,
                                 const char *conversion)
{
    const tenon_handle_type *handle;

    switch (type->kind) {
    case TENON_KIND_BOOL:
    case TENON_KIND_FLAG:
        return "boolean";
    case TENON_KIND_TEXT:
    case TENON_KIND_C_STRING:
    case TENON_KIND_STRING:
    case TENON_KIND_UCS:
    case TENON_KIND_STRING_OR_UCS:
    case TENON_KIND_CSET:
        return "string | globalThis.Uint8Array";
    case TENON_KIND_BYTES:
        return "string | $Bytes";
    case TENON_KIND_ARRAY:
        return type->qualifiers & TENON_WRITTEN
                   ? FORMAT("%s | $Buffer | globalThis.ArrayBufferLike",
                            array_type(file, type->element))
                   : FORMAT("$Bytes | readonly (%s)[]",
                            argument_type(file, &(tenon_declared){.kind = type->element}, NULL));
    case TENON_KIND_HANDLE:
        handle = declared_handle(file->contents, conversion);
        return handle ? identifier(file, handle->name) : "object";
    case TENON_KIND_CALLABLE:
        return "((...args: any[]) => unknown)";
    case TENON_KIND_LIST:
        return "readonly unknown[] | globalThis.ArrayBufferView";
    case TENON_KIND_SET:
        return "globalThis.ReadonlySet<unknown>";
    case TENON_KIND_TABLE:
        return "object";
    case TENON_KIND_ANY:
    case TENON_KIND_OTHER:
        return "unknown";
    default:
        return "number | bigint";
    }
}

static const char *callback_type(const struct file *file, const tenon_prototype *prototype)
{
    const char *list = "";

    for (int i = 0; i < prototype->n_parameters; i++)
        list = FORMAT("%s%sa%d: %s", list, i > 0 ? ", " : "", i + 1,
                      result_type(file, &prototype->parameters[i]));
    return FORMAT("((%s) => %s)", list, argument_type(file, &prototype->result, NULL));
}

/* Those from `first` on. A parameter with no type may be left out, if all that follow it may. */
static const char *parameters(const struct file *file, const tenon_function *function, int first)
{
    const tenon_signature *signature = declared_signature(file->arena, function);
    const char *list = "";
    bool is_optional = true;

    for (int i = function->n_parameters - 1; i >= first; i--) {
        const tenon_parameter *parameter = &function->parameters[i];
        const char *name = identifier(file, parameter->name), *comma = *list ? ", " : "";
        const tenon_prototype *prototype = tenon_prototype_at(signature, i);
        const char *type =
            prototype ? callback_type(file, prototype)
                      : argument_type(file, &signature->parameters[i], parameter->conversion);

        if (i == tenon_count_named(function)) {
            list = FORMAT("...%s: unknown[]", name);
            continue;
        }
        is_optional &= parameter->default_text || !parameter->conversion;
        if (signature->aggregate)
            type = FORMAT("%s | globalThis.Iterable<%s>", type, type);
        if (parameter->default_text)
            type = FORMAT("%s | null%s", type, is_optional ? "" : " | undefined");
        list = FORMAT("%s%s: %s%s%s", name, is_optional ? "?" : "", type, comma, list);
    }
    return list;
}

/* A call that fails gives undefined, which TypeScript lets a caller test for without its saying so.
 */
static const char *result(const struct file *file, const tenon_function *function, bool is_async)
{
    const tenon_signature *signature = declared_signature(file->arena, function);
    const char *type = function->n_columns > 0 ? "[" : result_type(file, &signature->result);

    for (int i = 0; i < function->n_columns; i++)
        type = FORMAT("%s%s: %s%s", type, identifier(file, function->columns[i].name),
                      result_type(file, &signature->columns[i]),
                      i + 1 < function->n_columns ? ", " : "]");
    if (function->start && !signature->aggregate)
        return FORMAT(
            is_async ? "globalThis.AsyncGenerator<%s, void, undefined>" : "$Generator<%s>", type);
    return is_async ? FORMAT("globalThis.Promise<%s>", type) : type;
}

static bool runs_on_pool(const struct file *file, const tenon_function *function)
{
    const tenon_signature *signature = declared_signature(file->arena, function);

    return signature->parallel && !signature->aggregate && !tenon_takes_callbacks(signature);
}

static void put_doc(struct file *file, const char *indent, const char *doc)
{
    buffer_printf(&file->text, doc ? "\n%s/** " : "\n%s", indent);
    for (const char *at = doc; at && *at; at++)
        buffer_printf(&file->text, at[0] == '*' && at[1] == '/' ? "%c\\" : "%c", *at);
    if (doc)
        buffer_printf(&file->text, " */\n%s", indent);
}

/* Begins the declaration of `name`, which is exported as that even if it is a reserved word. */
static void put_export(struct file *file, const char *what, const char *name, const char *doc)
{
    const char *local = identifier(file, name);

    if (local != name)
        buffer_printf(&file->text, "\nexport { %s as %s };", local, name);
    put_doc(file, "", doc);
    buffer_printf(&file->text, "%sdeclare %s %s", local == name ? "export " : "", what, local);
}

static void put_method(struct file *file, const char *name, const tenon_function *function,
                       bool is_async)
{
    put_doc(file, "  ", function->doc);
    buffer_printf(&file->text, "%s(%s): %s;\n", name, parameters(file, function, 1),
                  result(file, function, is_async));
}

static void put_member(struct file *file, const char *name, const tenon_function *function)
{
    tenon_role role = declared_signature(file->arena, function)->role;

    if (role == TENON_ROLE_PROPERTY) {
        put_doc(file, "  ", function->doc);
        buffer_printf(&file->text, "readonly [\"%s\"]: %s;\n", name, result(file, function, false));
    } else if (role != TENON_ROLE_LENGTH || strcmp(name, "length") != 0) {
        put_method(file, strcmp(name, "constructor") ? name : "[\"constructor\"]", function, false);
    }
    if (role == TENON_ROLE_LENGTH)
        buffer_puts(&file->text, "\n  readonly length: number;\n");
    if (role == TENON_ROLE_INDEX && strcmp(name, "get") != 0)
        put_method(file, "get", function, false);
    if (role == TENON_ROLE_ITERATOR)
        put_method(file, "[globalThis.Symbol.iterator]", function, false);
    if (role == TENON_ROLE_ITERATOR && runs_on_pool(file, function))
        put_method(file, "[globalThis.Symbol.asyncIterator]", function, true);
}

static void put_class(struct file *file, const tenon_handle_type *type)
{
    const tenon_contents *contents = file->contents;
    const tenon_function *maker = tenon_function_in_role(contents, type, TENON_ROLE_CONSTRUCTOR);

    put_export(file, "class", type->name, type->doc);
    buffer_printf(&file->text,
                  " {\n  private $handle;\n  %sconstructor(%s);\n  close(): void;\n"
                  "  [globalThis.Symbol.dispose](): void;\n",
                  maker ? "" : "private ", maker ? parameters(file, maker, 0) : "");
    for (size_t i = 0; i < contents->n_functions; i++)
        if (tenon_method_name(type, contents->functions[i]))
            put_member(file, tenon_method_name(type, contents->functions[i]),
                       contents->functions[i]);
    buffer_puts(&file->text, "}\n");
}

static void put_global(struct file *file, const tenon_function *function)
{
    bool is_constant = declared_signature(file->arena, function)->role == TENON_ROLE_CONSTANT;
    const char *list = parameters(file, function, 0);

    put_export(file, is_constant ? "const" : "function", function->name, function->doc);
    buffer_printf(&file->text, "%s: %s;\n", is_constant ? "" : FORMAT("(%s)", list),
                  result(file, function, false));
    if (!is_constant && runs_on_pool(file, function))
        buffer_printf(&file->text, "%sdeclare namespace %s {\n  function async(%s): %s;\n}\n",
                      identifier(file, function->name) == function->name ? "export " : "",
                      identifier(file, function->name), list, result(file, function, true));
}

const char *typescript_declarations(struct arena *arena, const tenon_contents *contents)
{
    struct file file = {{.arena = arena}, arena, contents};
    bool has_own_failure = declared_handle(contents, "Failure");

    buffer_puts(&file.text, prelude);
    for (size_t i = 0; i < contents->n_handles; i++)
        put_class(&file, contents->handles[i]);
    for (size_t i = 0; i < contents->n_functions; i++) {
        put_global(&file, contents->functions[i]);
        has_own_failure |= strcmp(contents->functions[i]->name, "Failure") == 0;
    }
    buffer_puts(&file.text, has_own_failure ? "" : failure);
    return buffer_text(&file.text);
}
