/* Gives a signature to each function that has none of its own. Only here are the names of
 * conversions read. */
#include "runtime/host/entry.h"
#include "runtime/loader/library.h"

static tenon_kind kind_named(const char *name)
{
    static const struct {
        const char *name;
        tenon_kind kind;
    } kinds[] = {
        {"C_integer", TENON_KIND_C_INTEGER},
        {"C_double", TENON_KIND_C_DOUBLE},
        {"C_string", TENON_KIND_C_STRING},
        {"integer", TENON_KIND_INTEGER},
        {"real", TENON_KIND_REAL},
        {"numeric", TENON_KIND_NUMERIC},
        {"string", TENON_KIND_STRING},
        {"tmp_string", TENON_KIND_STRING},
        {"ucs", TENON_KIND_UCS},
        {"string_or_ucs", TENON_KIND_STRING_OR_UCS},
        {"cset", TENON_KIND_CSET},
        {"tmp_cset", TENON_KIND_CSET},
        {"flag", TENON_KIND_FLAG},
        {"callable", TENON_KIND_CALLABLE},
        {"list", TENON_KIND_LIST},
        {"set", TENON_KIND_SET},
        {"table", TENON_KIND_TABLE},
    };
    static const char *const others[] = {
        "null",      "yes",        "record",  "constructor", "class",   "object",
        "handle",    "methp",      "proc",    "coexpr",      "weakref", "variable",
        "named_var", "struct_var", "tvtbl",   "tvsubs",      "kywdint", "kywdpos",
        "kywdsubj",  "kywdstr",    "kywdany", "kywdhandler",
    };

    for (size_t i = 0; i < ElemCount(kinds); i++)
        if (strcmp(name, kinds[i].name) == 0)
            return kinds[i].kind;
    for (size_t i = 0; i < ElemCount(others); i++)
        if (strcmp(name, others[i]) == 0)
            return TENON_KIND_OTHER;
    return TENON_KIND_HANDLE;
}

static tenon_declared declare_parameter(const tenon_parameter *parameter)
{
    static const char exact[] = "(exact)";
    const char *name = parameter->conversion;
    bool is_exact = name && strncmp(name, exact, strlen(exact)) == 0;

    return (tenon_declared){
        .kind = name ? kind_named(is_exact ? name + strlen(exact) : name) : TENON_KIND_ANY,
        .qualifiers = (parameter->default_text ? TENON_OPTIONAL : 0) | (is_exact ? TENON_EXACT : 0),
    };
}

static tenon_declared declare_result(tenon_content content)
{
    return (tenon_declared){.kind = content == TENON_TEXT    ? TENON_KIND_TEXT
                                    : content == TENON_BYTES ? TENON_KIND_BYTES
                                                             : TENON_KIND_ANY};
}

static tenon_signature *make_signature(const tenon_function *function)
{
    tenon_signature *signature = arena_new(&loader_arena, tenon_signature);
    tenon_declared *parameters =
        arena_array(&loader_arena, (size_t)function->n_parameters, sizeof *parameters);
    tenon_declared *columns =
        arena_array(&loader_arena, (size_t)function->n_columns, sizeof *columns);

    for (int i = 0; i < function->n_parameters; i++)
        parameters[i] = declare_parameter(&function->parameters[i]);
    for (int i = 0; i < function->n_columns; i++)
        columns[i] = declare_result(function->columns[i].content);
    *signature = (tenon_signature){sizeof *signature, function, parameters, columns,
                                   .result = declare_result(function->content)};
    return signature;
}

struct request {
    const tenon_function *function;
    const tenon_signature *signature;
};

static void find_signature(void *data)
{
    static struct descrip made; /* From the address of each function to that of its signature. */
    struct request *request = data;
    struct descrip key = tenon_from_integer((word)request->function), value;

    if (made.dword != D_Table) {
        tenon_create_table(0, 0, &value);
        tenon_keep(value);
        made = value;
    }

    const struct descrip *known = tenon_table_lookup(&made, &key);

    value = known ? *known : tenon_from_integer((word)make_signature(request->function));
    tenon_table_insert(&made, &key, &value, false);
    request->signature = (const tenon_signature *)BlkLoc(value);
}

const tenon_signature *tenon_signature_of(const tenon_function *function)
{
    struct request request = {function, function ? tenon_own_signature(function) : NULL};

    if (function && !request.signature)
        host_run(find_signature, &request);
    return request.signature;
}
