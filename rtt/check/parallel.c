/* Holds a function to its promise of `parallel`: that it uses no value of the runtime's.
 *
 * It may still give errors and reasons. Each call that does is wrapped, so that they go to the
 * call's record; or the whole body is, where rtt cannot tell which calls do. */
#include <string.h>

#include "rtt/check/check.h"

static void refuse(const rtt_definition *function, int at, const char *problem, const char *remedy)
{
    rtt_error(function->unit, rtt_token_at(function, at), "'%s' %s, so %s cannot use it: %s",
              rtt_text_at(function, at), problem,
              function->role == TENON_ROLE_CONSTANT ? "a constant" : "a parallel function", remedy);
}

static const char *remedy_for(const char *name)
{
    static const struct {
        const char *names, *remedy;
    } remedies[] = {
        {" fatalerr ffatalerr syserr MemProtect ", "end the call with errorf() and runerr(0)"},
        {" safe_malloc safe_zalloc safe_calloc safe_realloc salloc ",
         "use malloc(), and runerr(309) if that gives NULL"},
        {" alcstr reserve bytes2string cstr2string MakeStr CMakeStr LitStr ",
         "give string(length, bytes), which may be in result_space(length)"},
        {" create_list list_put C_to_list ",
         "declare an array or columns, and give array(...) or row(...)"},
        {" buffstr buffprintf word2cstr double2cstr ", "use snprintf() and a local buffer"},
        {" add_native_memory ",
         "leave it out, since such handles are released as soon as they are dropped"},
    };

    for (size_t i = 0; i < sizeof remedies / sizeof *remedies; i++)
        if (rtt_is_among(name, remedies[i].names))
            return remedies[i].remedy;
    return "work on C values, or leave out 'parallel'";
}

static void check_handle_type(const rtt_definition *function, const rtt_symbol *type, int at,
                              bool may_change)
{
    if (type->need != RTT_NEEDS_NOTHING)
        refuse(function, at, "has a cleanup that needs the runtime",
               "make that plain C, or leave out 'parallel'");
    else if (type->holds_values && may_change)
        refuse(function, at, "has a field that holds a value or a handle",
               "take it as 'const' and make it elsewhere, or leave out 'parallel'");
}

static void check_parameter(const rtt_definition *function, const rtt_parameter *parameter)
{
    const rtt_node *test = parameter->test;

    if (test && test->handle)
        check_handle_type(function, test->handle, test->first, !parameter->type.is_const);
    else if (parameter->type.form == RTT_UNTYPED && !parameter->counted && !parameter->copy_of &&
             (!test || test->type->meaning == RTT_AS_DESCRIPTOR))
        refuse(function, parameter->at, "is a value of the runtime's",
               "give it a C type, as in 'int64_t n', 'text s[n]' or 'const double v[n]'");
}

/* The RTL that is about values, whatever it is applied to. Returns whether there was none. */
static bool check_constructs(const rtt_definition *function)
{
    static const char *const plain = "work on C values, or leave out 'parallel'";

    if (function->subjects.count > 0)
        refuse(function, function->subjects.items[0]->first, "is tested as a value", plain);
    if (function->callables.count > 0)
        refuse(function, function->callables.items[0]->first, "makes a value", plain);
    if (function->unlocked.count > 0)
        refuse(function, function->unlocked.items[0]->first, "gives up the lock",
               "leave it out, since there is no lock to give up");
    for (size_t i = 0; i < function->jumps.count; i++)
        if (function->jumps.items[i]->kind == RTT_EVERY)
            refuse(function, function->jumps.items[i]->first, "calls a value", plain);
    for (size_t i = 0; i < function->values.count; i++) {
        const rtt_node *value = function->values.items[i];

        if (value->type && value->type->tag && value->type->meaning == RTT_AS_DESCRIPTOR)
            refuse(function, value->first, "makes a value", plain);
    }
    for (size_t i = 0; i < function->news.count; i++)
        check_handle_type(function, function->news.items[i]->symbol,
                          function->news.items[i]->end - 1, true);
    return function->subjects.count == 0;
}

static bool is_allowed(const char *name)
{
    return !strcmp(name, "result_space") || !strcmp(name, "close_handle") ||
           !strcmp(name, "nulldesc") || !strcmp(name, "yesdesc");
}

static void respell(rtt_definition *function, int at, const char *spelling)
{
    rtt_symbol *symbol = arena_new(function->arena, rtt_symbol);

    *symbol = (rtt_symbol){
        .kind = RTT_API_FUNCTION, .name = rtt_token_at(function, at)->name, .spelling = spelling};
    function->slots[at].symbol = symbol;
}

static void wrap_report(rtt_definition *function, int at)
{
    const rtt_symbol *symbol = function->slots[at].symbol;
    int closer = at + 1;

    if (function->cleanup && at >= function->cleanup->first) {
        refuse(function, at, "gives an error or a reason", "a cleanup has no caller to tell");
        return;
    }
    if (function->stackful) /* The runtime listens to each of its steps. */
        return;
    function->reports = true;
    if (rtt_kind_at(function, at + 1) != '(') {
        function->listens = true;
        return;
    }
    for (int depth = 1; depth > 0;)
        depth += rtt_depth_change(rtt_kind_at(function, ++closer));
    respell(
        function, at,
        arena_printf(function->arena, "TENON_REPORTING(%s",
                     symbol && symbol->spelling ? symbol->spelling : rtt_text_at(function, at)));
    respell(function, closer, "))");
}

static bool may_end_badly(const rtt_definition *function)
{
    for (size_t i = 0; i < function->jumps.count; i++)
        if (function->jumps.items[i]->kind == RTT_FAIL ||
            function->jumps.items[i]->kind == RTT_RUNERR)
            return true;
    return false;
}

void rtt_check_parallel(rtt_definition *function)
{
    bool calls_own_header = function->calls_own_header;

    for (size_t i = 0; i < function->parameters.count; i++)
        check_parameter(function, function->parameters.items[i]);
    if (!check_constructs(function))
        return;
    for (int at = function->name + 1; at < function->end; at++) {
        const rtt_symbol *symbol = function->slots[at].symbol;
        const char *name = rtt_text_at(function, at);
        rtt_need need =
            rtt_kind_at(function, at) != RTT_IDENTIFIER || (rtt_is_api(symbol) && is_allowed(name))
                ? RTT_NEEDS_NOTHING
                : rtt_need_at(function, at);

        if (symbol && symbol->at == at && !symbol->parameter && symbol->scope > 0 &&
            symbol->shape == RTT_DESCRIPTOR) {
            refuse(function, at, "is a value of the runtime's", remedy_for(name));
            return;
        }
        if (need == RTT_NEEDS_VALUES) {
            refuse(function, at, "needs the runtime", remedy_for(name));
            return;
        }
        rtt_watch_callee(function, at, true);
        if (need == RTT_NEEDS_REPORTS)
            wrap_report(function, at);
        else if (symbol && symbol->kind == RTT_C_FUNCTION && !symbol->is_known)
            function->reports = function->listens = true;
        calls_own_header |= symbol && symbol->calls_own_header;
    }

    /* What the author's header declares may be in another file of the plugin, and use the API. */
    if (calls_own_header && may_end_badly(function))
        function->reports = function->listens = true;
}
