/* Words a function's entry in the manifest as a docstring.
 *
 * That begins with the text signature of a built-in function, from which `inspect` works. Python
 * allows no annotations there, so the types follow in a line of their own. */
#include "hosts/python/host.h"

/* Appends to a str, and leaves it NULL if that fails. %s takes text that need not be UTF-8. */
static void say(PyObject **text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (*text)
        PyUnicode_AppendAndDel(text, PyUnicode_FromFormatV(format, arguments));
    va_end(arguments);
}

static bool is_keyword(const char *name)
{
    char word[12];

    return PyOS_snprintf(word, sizeof word, " %s ", name) < (int)sizeof word &&
           strstr(" False None True and as assert async await class def del elif except finally"
                  " from global import in is lambda nonlocal not or pass raise try with yield ",
                  word);
}

static bool is_literal(const char *source)
{
    size_t length = strlen(source);
    const char *digits = source + (*source == '-');
    char *end;

    if (*source == '"') {
        for (size_t i = 1; i < length - 1; i++)
            if (source[i] < ' ' || source[i] > '~' || source[i] == '"' ||
                (source[i] == '\\' && !strchr("nrt\\\"", source[++i])))
                return false;
        return length > 1 && source[length - 1] == '"';
    }
    if (digits[0] == '0' && digits[1] == 'x')
        return digits[2] && !digits[2 + strspn(digits + 2, "0123456789abcdefABCDEF")];
    if (*digits < '0' || *digits > '9' || (digits[0] == '0' && digits[1] && digits[1] != '.'))
        return false;
    PyOS_string_to_double(digits, &end, NULL);
    return !*end;
}

/* A default as Python would write it, or None, which also asks for the default. */
static const char *default_of(const char *source)
{
    return !source                    ? "None"
           : !strcmp(source, "true")  ? "True"
           : !strcmp(source, "false") ? "False"
           : is_literal(source)       ? source
                                      : "None";
}

static const char *name_of_type(const tenon_declared *type, tenon_content content, bool is_result)
{
    static const char *const names[] = {
        [TENON_KIND_BOOL] = "bool",
        [TENON_KIND_FLOAT] = "float",
        [TENON_KIND_DOUBLE] = "float",
        [TENON_KIND_TEXT] = "str",
        [TENON_KIND_C_INTEGER] = "int",
        [TENON_KIND_C_DOUBLE] = "float",
        [TENON_KIND_C_STRING] = "str",
        [TENON_KIND_INTEGER] = "int",
        [TENON_KIND_REAL] = "float",
        [TENON_KIND_NUMERIC] = "float",
        [TENON_KIND_STRING] = "str | bytes",
        [TENON_KIND_UCS] = "str",
        [TENON_KIND_STRING_OR_UCS] = "str | bytes",
        [TENON_KIND_CSET] = "str",
        [TENON_KIND_FLAG] = "bool",
        [TENON_KIND_CALLABLE] = "Callable",
        [TENON_KIND_LIST] = "list",
        [TENON_KIND_SET] = "set",
        [TENON_KIND_TABLE] = "dict",
    };

    if (tenon_is_integer_kind(type->kind))
        return "int";
    if (type->kind == TENON_KIND_BYTES || content == TENON_BYTES)
        return is_result ? "bytes" : "Buffer | str";
    if (type->handle)
        return type->handle->name;
    return type->kind < Py_ARRAY_LENGTH(names) && names[type->kind] ? names[type->kind]
           : content == TENON_TEXT                                  ? "str"
                                                                    : "Any";
}

static void say_type(PyObject **text, const tenon_declared *type, tenon_content content,
                     bool is_result)
{
    if (type->kind != TENON_KIND_ARRAY)
        say(text, "%s", name_of_type(type, content, is_result));
    else
        say(text, "%s[%s]", type->qualifiers & TENON_WRITTEN ? "MutableArray" : "Array",
            tenon_name_of_kind(type->element));
}

static void say_result(PyObject **text, const tenon_signature *signature)
{
    const tenon_function *function = signature->function;

    say(text, function->start ? "Generator[" : "");
    if (function->n_columns == 0)
        say_type(text, &signature->result, function->content, true);
    for (int i = 0; i < function->n_columns; i++) {
        say(text, i == 0 ? "tuple[%s: " : ", %s: ", function->columns[i].name);
        say_type(text, &signature->columns[i], function->columns[i].content, true);
    }
    say(text, "%s%s", function->n_columns ? "]" : "", function->start ? "]" : "");
}

static void say_parameters(PyObject **text, const tenon_signature *signature, int first,
                           const char *separator, bool with_types)
{
    const tenon_function *function = signature->function;
    bool is_optional = false, is_column = signature->role == TENON_ROLE_AGGREGATE;

    for (int i = first; i < function->n_parameters; i++, separator = ", ") {
        const tenon_parameter *parameter = &function->parameters[i];
        bool is_rest = i >= tenon_count_named(function);

        is_optional = (is_optional || parameter->default_text) && !is_rest;
        say(text, "%s%s%s%s", separator, is_rest ? "*" : "", parameter->name,
            is_keyword(parameter->name) ? "_" : "");
        if (with_types) {
            say(text, is_column ? ": Iterable[" : ": ");
            say_type(text, &signature->parameters[i], TENON_UNDECLARED, false);
            say(text, is_column ? "]" : "");
        }
        if (is_optional)
            say(text, with_types ? " = %s" : "=%s", default_of(parameter->default_text));
    }
}

/* `receiver` leads the text signature, and may be empty. */
static PyObject *describe_call(const char *name, const tenon_signature *signature,
                               const char *receiver, int first, const char *doc)
{
    PyObject *text = PyUnicode_FromFormat("%s(%s", name, receiver);

    say_parameters(&text, signature, first, *receiver ? ", " : "", false);
    say(&text, ")\n--\n\n");
    if (tenon_has_direct_entry(signature)) {
        say(&text, "%s(", name);
        say_parameters(&text, signature, first, "", true);
        say(&text, ") -> ");
        say_result(&text, signature);
        say(&text, doc ? "\n\n" : "");
    }
    say(&text, "%s", doc ? doc : "");
    return text;
}

PyObject *make_docstring(const char *name, const tenon_signature *signature, bool is_method)
{
    return describe_call(name, signature, is_method ? "$self, /" : "$plugin, /", is_method,
                         signature->function->doc);
}

PyObject *describe_class(const tenon_handle_type *type, const tenon_signature *constructor)
{
    if (!constructor)
        return type->doc ? PyUnicode_FromFormat("%s", type->doc) : NULL;
    return describe_call(type->name, constructor, "", 0,
                         type->doc ? type->doc : constructor->function->doc);
}

PyObject *describe_property(const tenon_signature *signature)
{
    PyObject *text = PyUnicode_FromString("");

    say_result(&text, signature);
    if (signature->function->doc)
        say(&text, ": %s", signature->function->doc);
    return text;
}
