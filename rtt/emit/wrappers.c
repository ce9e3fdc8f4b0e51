/* With --exceptions or --check-memory, a C function of the author's code is rtt_inner_PREFIX_NAME,
 * and what has its usual name is a wrapper in terms of tenon/wrappers.h. Between the two is
 * rtt_enter_PREFIX_NAME, which unpacks the arguments and puts up the fences of the step. */
#include <string.h>

#include "rtt/emit/emitter.h"

/* How each kind of function takes its parameters: as rtt declares them, into a step, and from it.
 */
static const struct form {
    const char *parameters, *packed, *unpacked;
} forms[] = {
    {"TENON_CALL", "_callee, _args, _argc, _result", "_step->args, _step->argc, _step->result, "},
    {"TENON_DIRECT", "_call, _args, _argc, _result", "_step->args, _step->argc, _step->result, "},
    {"TENON_START", "_header, _args, _argc, _result", "_step->args, _step->argc, _step->result, "},
    {"TENON_RESUME", "_header, .result = _result", "_step->result, "},
    {"tenon_frame *_header", "_header", ""},
    {"void *_body", "_body", ""},
};

struct wrapped {
    const char *name; /* PREFIX_NAME */
    const char *prefix;
    const struct form *form;
    bool is_void, is_cleanup;
    bool is_aside; /* on a stackful function's own stack, where it lasts for many steps */
};

bool rtt_checks_memory(const rtt_emitter *e)
{
    return e->unit->options->checks_memory;
}

/* What calls nothing cannot throw, but any name from a header may be a macro that makes a call. */
static bool catches(const rtt_emitter *e)
{
    return e->unit->options->catches &&
           (e->definition->makes_calls || e->definition->has_foreign_names);
}

static bool keeps_exceptions(const rtt_emitter *e)
{
    return catches(e) && e->definition->stackful;
}

static bool is(const struct wrapped *wrapped, const char *prefix)
{
    return strcmp(wrapped->prefix, prefix) == 0;
}

/* A C_string is in the heap unless the function is parallel, and may be kept. */
static bool is_view(const rtt_definition *function, const rtt_parameter *parameter)
{
    return parameter->length ||
           (function->parallel && parameter->test && parameter->test->type->meaning == RTT_AS_TEXT);
}

bool rtt_keeps_views(const rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    for (size_t i = 0; i < function->parameters.count && rtt_checks_memory(e); i++)
        if (is_view(function, function->parameters.items[i]))
            return rtt_is_generator(function);
    return false;
}

void rtt_emit_wrapper_members(rtt_emitter *e)
{
    if (rtt_keeps_views(e))
        rtt_write(&e->w, "    tenon_view *_views;\n");
    if (keeps_exceptions(e))
        rtt_write(&e->w, "    tenon_exceptions _exceptions;\n");
}

void rtt_emit_view(rtt_emitter *e, const rtt_parameter *parameter, const char *variable)
{
    if (rtt_checks_memory(e) && is_view(e->definition, parameter))
        rtt_write(&e->w,
                  " %s = tenon_check_view(_checks, _call, _args, _argc, %d, %s, "
                  "TENON_SITE(\"the parameter\", \"%s\"));",
                  variable, parameter->position, variable,
                  rtt_text_at(e->definition, parameter->at));
}

static bool is_fenced(const rtt_emitter *e, const rtt_symbol *member)
{
    return rtt_checks_memory(e) && member->storage == RTT_IN_FRAME;
}

void rtt_emit_fence_member(rtt_emitter *e, const rtt_symbol *member)
{
    if (is_fenced(e, member))
        rtt_write(&e->w, " char _fence_%s[TENON_FENCE];", member->member);
}

static void fence_frame(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    rtt_write(&e->w, " tenon_frame *_header = _step->first; TENON_FRAME(rtt_frame_%s);",
              definition_name(e));
    for (size_t i = 0; i < function->members.count; i++) {
        const rtt_symbol *member = function->members.items[i];

        if (!is_fenced(e, member))
            continue;
        rtt_start_line(
            &e->w, rtt_token_at(function, member->parameter ? member->parameter->at : member->at));
        rtt_write(&e->w,
                  "    tenon_fence_after(_step->checks, _frame->_fence_%s, "
                  "TENON_SITE(\"the variable\", \"%s\"));",
                  member->member, member->name->text);
    }
}

static void fence_handle_arguments(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *parameter = function->parameters.items[i];

        if (parameter->handle)
            rtt_write(&e->w,
                      " if (%d < _step->argc) tenon_fence_handle(_step->checks, "
                      "tenon_handle_body(&_step->args[%d], &%s));",
                      parameter->position, parameter->position, parameter->handle->member);
    }
}

/* A start has no frame yet, and a cleanup may drop the last reference to a handle. */
static void put_up_fences(rtt_emitter *e, const struct wrapped *wrapped)
{
    const rtt_definition *function = e->definition;

    if (function->kind == RTT_HANDLE) {
        rtt_write(&e->w, " tenon_fence_handle(_step->checks, _step->first);");
    } else if (!function->framed) {
        fence_handle_arguments(e);
    } else if (!is(wrapped, "start")) {
        fence_frame(e);
        if (rtt_is_aggregate(function) && !wrapped->is_cleanup && !is(wrapped, "merge"))
            fence_handle_arguments(e);
        for (int i = 0; i < function->pin_count && !rtt_is_aggregate(function); i++)
            if (!wrapped->is_cleanup)
                rtt_write(
                    &e->w,
                    " tenon_fence_handle(_step->checks, tenon_pinned_body(_frame->_pins[%d]));", i);
    }
}

static void emit_entering(rtt_emitter *e, const struct wrapped *wrapped)
{
    rtt_write(&e->w, " static void rtt_enter_%s(void *_data) { tenon_step *_step = _data;",
              wrapped->name);
    if (rtt_checks_memory(e) && !wrapped->is_aside)
        put_up_fences(e, wrapped);
    rtt_start_line(&e->w, rtt_token_at(e->definition, e->definition->name));
    rtt_write(&e->w, "    %srtt_inner_%s(_step->first, %s_step->checks); }",
              wrapped->is_void ? "" : "_step->outcome = ", wrapped->name, wrapped->form->unpacked);
}

static void declare_step(rtt_emitter *e, const struct wrapped *wrapped)
{
    const rtt_definition *function = e->definition;
    bool has_header = wrapped->form->packed[1] == 'h';

    rtt_write(&e->w, " tenon_step _step = {.first = %s};", wrapped->form->packed);
    rtt_write(&e->w, " tenon_wrapping _how = {rtt_enter_%s, .catches = %d, .is_aside = %d",
              wrapped->name, catches(e), wrapped->is_aside);
    if (function->kind == RTT_HANDLE)
        rtt_write(&e->w, ", .is_locked = !tenon_is_counted(_body)");
    else if (!function->parallel)
        rtt_write(&e->w, ", .is_locked = true");
    else if (!wrapped->is_cleanup)
        rtt_write(&e->w, ", .record = %s", has_header ? "TENON_RECORD_IN(_header)" : "_call");
    if (is(wrapped, "start") && rtt_keeps_views(e))
        rtt_write(&e->w, ", .views = &TENON_FRAME_AT(rtt_frame_%s, _header)->_views",
                  definition_name(e));
    if (keeps_exceptions(e) && (is(wrapped, "run") || is(wrapped, "cleanup")))
        rtt_write(&e->w, ", .exceptions = &TENON_FRAME_AT(rtt_frame_%s, _header)->_exceptions",
                  definition_name(e));
    rtt_write(&e->w, ", .is_cleanup = %d};", wrapped->is_cleanup);
}

/* A generator's views end after its cleanup. If it has none, their ending stands in for one. */
static void end_views(rtt_emitter *e, const struct wrapped *wrapped)
{
    if (!rtt_keeps_views(e))
        return;
    if (is(wrapped, "cleanup"))
        rtt_write(&e->w, " rtt_forget_%s(_header);", definition_name(e));
    else if (is(wrapped, "run") && !rtt_has_cleanup_function(e->definition))
        rtt_write(&e->w, " TENON_OWE_VIEWS(_step.outcome, rtt_forget_%s);", definition_name(e));
}

static void emit_forgetting(rtt_emitter *e)
{
    const char *name = definition_name(e);

    rtt_write(&e->w,
              " static void rtt_forget_%s(tenon_frame *_header) { TENON_FRAME(rtt_frame_%s); "
              "%stenon_end_views(&_frame->_views); }",
              name, name,
              rtt_has_cleanup_function(e->definition) ? "" : "_header->cleanup = NULL; ");
}

void rtt_emit_heading(rtt_emitter *e, const char *prefix, const char *parameters)
{
    struct wrapped wrapped = {
        arena_printf(e->definition->arena, "%s_%s", prefix, definition_name(e)), prefix,
        .form = forms};

    while (strcmp(wrapped.form->parameters, parameters) != 0)
        wrapped.form++;
    wrapped.is_void = !*wrapped.form->unpacked;
    wrapped.is_cleanup = wrapped.is_void || is(&wrapped, "undo");
    wrapped.is_aside = is(&wrapped, "body") || is(&wrapped, "undo");

    const char *type = wrapped.is_void ? "void" : "tenon_outcome";

    if (!catches(e) && !rtt_checks_memory(e)) {
        rtt_write(&e->w, "static %s rtt_%s(%s)", type, wrapped.name, parameters);
        return;
    }
    rtt_write(&e->w, "static %s rtt_inner_%s(%s, TENON_CHECKS);", type, wrapped.name, parameters);
    if (is(&wrapped, "start") && rtt_keeps_views(e))
        emit_forgetting(e);
    emit_entering(e, &wrapped);
    rtt_write(&e->w, " static %s rtt_%s(%s) {", type, wrapped.name, parameters);
    declare_step(e, &wrapped);
    if (is(&wrapped, "start") && keeps_exceptions(e))
        rtt_write(&e->w, " TENON_ZERO(TENON_FRAME_AT(rtt_frame_%s, _header)->_exceptions);",
                  definition_name(e));
    rtt_write(&e->w, " tenon_wrap(&_step, _how);");
    end_views(e, &wrapped);
    rtt_write(&e->w, "%s } static %s rtt_inner_%s(%s, TENON_CHECKS)",
              wrapped.is_void ? "" : " return _step.outcome;", type, wrapped.name, parameters);
}

bool rtt_wraps(const rtt_emitter *e)
{
    return e->unit->options->catches || rtt_checks_memory(e);
}
