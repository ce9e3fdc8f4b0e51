/* Writes a Python stub. Types are reached through modules, since a plugin's function may be called
 * `list` or `str`. */
#include "cli/inspect/pyi.h"

#include <string.h>

#include "cli/inspect/declarations.h"
#include "cli/json.h"
#include "support/buffer.h"

/* NumPy's own stubs hide its buffers from Python 3.11, so an array is also known by __array__. */
static const char prelude[] = "import builtins as _b\n"
                              "import os as _os\n"
                              "import typing as _t\n"
                              "\n"
                              "from _typeshed import ReadableBuffer as _Readable\n"
                              "from _typeshed import WriteableBuffer as _Writable\n"
                              "\n"
                              "import %s as _tenon\n"
                              "\n"
                              "class _Array(_t.Protocol):\n"
                              "    def __array__(self) -> _t.Any: ...\n";

struct stub {
    struct buffer text;
    struct arena *arena;
    const tenon_contents *contents;
    const char *indent;
};

/* How a function is presented. */
enum form { AS_FUNCTION, AS_METHOD, AS_CONSTRUCTOR, AS_UFUNC };

/* The Python host accepts a keyword with an underscore after it. */
static bool is_keyword(struct arena *arena, const char *name)
{
    return strstr(
               " False None True and as assert async await break class continue def del elif else"
               " except finally for from global if import in is lambda nonlocal not or pass raise"
               " return try while with yield ",
               arena_printf(arena, " %s ", name)) != NULL;
}

static const char *result_type(const tenon_declared *type)
{
    static const char *const types[TENON_KIND_OTHER + 1] = {
        [TENON_KIND_BOOL] = "_b.bool",      [TENON_KIND_FLOAT] = "_b.float",
        [TENON_KIND_DOUBLE] = "_b.float",   [TENON_KIND_TEXT] = "_b.str",
        [TENON_KIND_BYTES] = "_b.bytes",    [TENON_KIND_C_INTEGER] = "_b.int",
        [TENON_KIND_C_DOUBLE] = "_b.float", [TENON_KIND_INTEGER] = "_b.int",
        [TENON_KIND_REAL] = "_b.float",     [TENON_KIND_UCS] = "_b.str",
        [TENON_KIND_CSET] = "_b.str",
    };

    if (tenon_is_integer_kind(type->kind))
        return "_b.int";
    if (type->kind == TENON_KIND_ARRAY)
        return type->element == TENON_KIND_BOOL       ? "_tenon.Array[_b.bool]"
               : tenon_is_integer_kind(type->element) ? "_tenon.Array[_b.int]"
                                                      : "_tenon.Array[_b.float]";
    if (type->handle)
        return type->handle->name;
    return type->kind <= TENON_KIND_OTHER && types[type->kind] ? types[type->kind] : "_t.Any";
}

static const char *callback_type(const struct stub *stub, const tenon_prototype *prototype)
{
    struct buffer text = {.arena = stub->arena};

    buffer_puts(&text, "_t.Callable[[");
    for (int i = 0; i < prototype->n_parameters; i++)
        buffer_printf(&text, "%s%s", i > 0 ? ", " : "", result_type(&prototype->parameters[i]));
    buffer_printf(&text, "], %s]", result_type(&prototype->result));
    return buffer_text(&text);
}

static const char *argument_type(const struct stub *stub, const tenon_signature *signature, int i)
{
    const tenon_declared *type = &signature->parameters[i];
    const char *conversion = signature->function->parameters[i].conversion;

    switch (type->kind) {
    case TENON_KIND_BYTES:
        return "_Readable | _Array | _b.str";
    case TENON_KIND_ARRAY:
        return type->qualifiers & TENON_WRITTEN
                   ? "_Writable | _Array"
                   : arena_printf(stub->arena, "_Readable | _Array | _t.Sequence[%s]",
                                  result_type(&(tenon_declared){.kind = type->element}));
    case TENON_KIND_HANDLE:
        return declared_handle(stub->contents, conversion) ? conversion : "_t.Any";
    case TENON_KIND_C_STRING:
        return "_b.str | _b.bytes | _os.PathLike[_b.str]";
    case TENON_KIND_STRING:
    case TENON_KIND_STRING_OR_UCS:
        return "_b.str | _b.bytes";
    case TENON_KIND_CALLABLE:
        return tenon_prototype_at(signature, i)
                   ? callback_type(stub, tenon_prototype_at(signature, i))
                   : "_t.Callable[..., _t.Any]";
    case TENON_KIND_LIST:
        return "_t.Sequence[_t.Any]";
    case TENON_KIND_SET:
        return "_t.AbstractSet[_t.Any]";
    case TENON_KIND_TABLE:
        return "_t.Mapping[_t.Any, _t.Any]";
    default:
        return result_type(type);
    }
}

static void put_parameters(struct stub *stub, const tenon_signature *signature, enum form form)
{
    static const char *const options[] = {"out", "where", "casting", "order"};
    const tenon_function *function = signature->function;
    const char *comma = form == AS_METHOD || form == AS_CONSTRUCTOR ? ", " : "";
    bool optional = false;

    buffer_puts(&stub->text, form == AS_METHOD ? "self" : form == AS_CONSTRUCTOR ? "__cls" : "");
    for (int i = form == AS_METHOD; i < function->n_parameters; i++, comma = ", ") {
        const tenon_parameter *parameter = &function->parameters[i];
        const char *type = argument_type(stub, signature, i);
        bool is_rest = i == tenon_count_named(function);

        optional = !is_rest && (optional || parameter->default_text);
        buffer_printf(&stub->text, "%s%s%s%s: %s", comma, is_rest ? "*" : "", parameter->name,
                      is_keyword(stub->arena, parameter->name) ? "_" : "", type);
        if (signature->role == TENON_ROLE_AGGREGATE)
            buffer_printf(&stub->text, " | _t.Iterable[%s | None]", type);
        buffer_puts(&stub->text, form == AS_UFUNC ? " | _Array" : "");
        buffer_puts(&stub->text, optional ? " | None = ..." : "");
    }

    const char *lead = ", *, ";

    for (size_t i = 0; form == AS_UFUNC && i < sizeof options / sizeof *options; i++)
        if (tenon_position_of(function, options[i], strlen(options[i])) < 0) {
            buffer_printf(&stub->text, "%s%s: _t.Any = ...", lead, options[i]);
            lead = ", ";
        }
}

static void put_result(struct stub *stub, const tenon_signature *signature, enum form form)
{
    const tenon_function *function = signature->function;
    const char *type = function->n_columns > 0 ? "_b.tuple[" : result_type(&signature->result);

    for (int i = 0; i < function->n_columns; i++)
        type = arena_printf(stub->arena, "%s%s%s", type, result_type(&signature->columns[i]),
                            i + 1 < function->n_columns ? ", " : "]");
    if (function->start)
        buffer_printf(&stub->text, "_tenon.Generator[%s]", type);
    else if (form == AS_UFUNC || strcmp(type, "_t.Any") == 0)
        buffer_puts(&stub->text, "_t.Any");
    else if (form == AS_CONSTRUCTOR)
        buffer_puts(&stub->text, type);
    else /* A call may fail and give None. With Any, callers may test for that without having to. */
        buffer_printf(&stub->text, "%s | _t.Any", type);
}

/* Ends a line with a colon, and gives a docstring or `...` a line of its own. Python reads JSON's
 * escapes, and three quotes mark a docstring. */
static void put_body(struct stub *stub, const char *doc)
{
    buffer_printf(&stub->text, doc ? ":\n%s    \"\"%s\"\"\n" : ":\n%s    %s\n", stub->indent,
                  doc ? json_quote(stub->arena, doc) : "...");
}

static void put_function(struct stub *stub, const char *decorator, const char *name,
                         const tenon_function *function, enum form form)
{
    if (!name || !function || is_keyword(stub->arena, name))
        return; /* Only getattr() can reach a keyword. */

    const tenon_signature *signature = declared_signature(stub->arena, function);

    if (decorator)
        buffer_printf(&stub->text, "\n%s@%s", stub->indent, decorator);
    buffer_printf(&stub->text, "\n%sdef %s(", stub->indent, name);
    put_parameters(stub, signature, form);
    buffer_puts(&stub->text, ") -> ");
    put_result(stub, signature, form);
    put_body(stub, function->doc);
}

static void put_class(struct stub *stub, const tenon_handle_type *type)
{
    static const char *const special[] = {[TENON_ROLE_CONSTRUCTOR] = "__new__",
                                          [TENON_ROLE_LENGTH] = "__len__",
                                          [TENON_ROLE_INDEX] = "__getitem__",
                                          [TENON_ROLE_ITERATOR] = "__iter__"};
    const tenon_contents *contents = stub->contents;

    buffer_printf(&stub->text, "\nclass %s(_tenon.Proxy)", type->name);
    put_body(stub, type->doc);
    buffer_printf(&stub->text,
                  "\n    def __enter__(self) -> %s: ...\n"
                  "    def __exit__(self, *exception: _b.object) -> None: ...\n"
                  "    def close(self) -> %s: ...\n",
                  type->name, type->name);
    stub->indent = "    ";
    for (tenon_role role = TENON_ROLE_CONSTRUCTOR; role <= TENON_ROLE_ITERATOR; role++)
        put_function(stub, NULL, special[role], tenon_function_in_role(contents, type, role),
                     role == TENON_ROLE_CONSTRUCTOR ? AS_CONSTRUCTOR : AS_METHOD);
    for (size_t i = 0; i < contents->n_functions; i++) {
        const tenon_function *function = contents->functions[i];

        put_function(stub, NULL, declared_member(type, function, false), function, AS_METHOD);
        put_function(stub, "_b.property", declared_member(type, function, true), function,
                     AS_METHOD);
    }
    stub->indent = "";
}

static void put_global(struct stub *stub, const tenon_function *function)
{
    const tenon_signature *signature = declared_signature(stub->arena, function);
    const char *overload = tenon_is_elementwise(signature) ? "_t.overload" : NULL;

    if (signature->role != TENON_ROLE_CONSTANT)
        put_function(stub, overload, function->name, function, AS_FUNCTION);
    else if (!is_keyword(stub->arena, function->name))
        buffer_printf(&stub->text, "\n%s: _t.Final[%s]\n", function->name,
                      result_type(&signature->result));
    if (overload)
        put_function(stub, overload, function->name, function, AS_UFUNC);
}

const char *python_stub(struct arena *arena, const tenon_contents *contents, const char *host)
{
    struct stub stub = {{.arena = arena}, arena, contents, ""};

    buffer_printf(&stub.text, prelude, host);
    for (size_t i = 0; i < contents->n_handles; i++)
        put_class(&stub, contents->handles[i]);
    for (size_t i = 0; i < contents->n_functions; i++)
        put_global(&stub, contents->functions[i]);
    return buffer_text(&stub.text);
}
