/* The names that a file can use without declaring them: the plugin API, and common C types. */
#include "rtt/parse/parser.h"

static const struct {
    const char *name, *spelling;
    rtt_symbol_kind kind;
} api[] = {
#define KIND_OF(usage, with_arguments) (sizeof(usage) > 1 ? (with_arguments) : RTT_API_CONSTANT)
#define TENON_FUNCTION(name, ...) {#name, "tenon_" #name, RTT_API_FUNCTION},
#define TENON_INLINE TENON_FUNCTION
#define TENON_VARIABLE(name, ...) {#name, "tenon_" #name, RTT_API_VARIABLE},
#define TENON_NAME(name, usage, doc) {#name, "tenon_" #name, KIND_OF(usage, RTT_API_FUNCTION)},
#define TENON_MACRO(name, usage, doc) {#name, NULL, KIND_OF(usage, RTT_API_MACRO)},
#include <tenon/api.def>

    /* Object Icon shows these to a body. Here a result is always wanted, perhaps as a variable. */
    {"_lhs", "_result", RTT_API_CONSTANT},
    {"_rval", "0", RTT_API_CONSTANT},
    {"tenon_callee", "_callee", RTT_API_CONSTANT},

    {"result_space", "TENON_RESULT_SPACE", RTT_API_FUNCTION},
};

/* The list documents these under their siblings. */
static const char *const other_macros[] = {
    "SetBlk",    "TableBlk",   "ClassBlk", "ConstructorBlk", "ProcBlk", "MethpBlk", "CoexprBlk",
    "HandleBlk", "WeakrefBlk", "BlkLoc",   "VarLoc",         "Min",     "Max",      "Abs",
};

static const char *const assignable_macros[] = {"IntVal", "RealVal", "StrLen", "StrLoc"};

static const char *const scalar_types[] = {
    "word",      "uword",     "dptr",      "longlong",  "ulonglong", "bool",
    "size_t",    "ssize_t",   "off_t",     "time_t",    "clock_t",   "mode_t",
    "ino_t",     "dev_t",     "blkcnt_t",  "uid_t",     "gid_t",     "pid_t",
    "socklen_t", "int8_t",    "int16_t",   "int32_t",   "int64_t",   "uint8_t",
    "uint16_t",  "uint32_t",  "uint64_t",  "intptr_t",  "intmax_t",  "wchar_t",
    "uintptr_t", "uintmax_t", "ptrdiff_t", "C_integer", "C_double",  "C_string",
};

static const char *const opaque_types[] = {"FILE",    "DIR",     "stringint",
                                           "va_list", "jmp_buf", "fd_set"};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static rtt_symbol *predeclare(rtt_parser *p, rtt_symbol_kind kind, const char *name)
{
    rtt_symbol *symbol = rtt_new_symbol(p, kind, rtt_intern_text(p->unit, name));

    rtt_make_visible(p, symbol);
    symbol->name->is_left_to_compiler = true;
    if (rtt_is_api(symbol))
        rtt_bind(p, symbol->name)->api = symbol;
    return symbol;
}

static void predeclare_api(rtt_parser *p)
{
    for (size_t i = 0; i < COUNT(api); i++)
        predeclare(p, api[i].kind, api[i].name)->spelling = api[i].spelling;
    for (size_t i = 0; i < COUNT(other_macros); i++)
        predeclare(p, RTT_API_MACRO, other_macros[i]);
    for (size_t i = 0; i < COUNT(assignable_macros); i++) {
        rtt_symbol *accessor = predeclare(p, RTT_API_MACRO, assignable_macros[i]);

        accessor->unchecked = rtt_new_symbol(p, RTT_API_MACRO, accessor->name);
        accessor->unchecked->spelling =
            arena_printf(p->unit->arena, "TENON_SET_%s", assignable_macros[i]);
    }
}

void rtt_predeclare(rtt_parser *p)
{
    rtt_enter_words(p->unit);
    predeclare_api(p);
    rtt_intern_text(p->unit, "assert")->is_left_to_compiler = true; /* NDEBUG is its to see. */
    for (size_t i = 0; i < COUNT(scalar_types); i++)
        predeclare(p, RTT_TYPE, scalar_types[i])->shape = RTT_SCALAR;
    for (size_t i = 0; i < COUNT(opaque_types); i++)
        predeclare(p, RTT_TYPE, opaque_types[i]);
    predeclare(p, RTT_TYPE, "tenon_value")->shape = RTT_DESCRIPTOR;
    for (const rtt_kind *kind = rtt_kinds; kind->name; kind++)
        rtt_bind(p, rtt_intern_text(p->unit, kind->name))->kind = kind;
}
