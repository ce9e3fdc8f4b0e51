/* The C functions that an RTL function becomes.
 *
 * A plain one is rtt_run_NAME alone. One with a frame is split: rtt_start_NAME takes and converts
 * the arguments, and rtt_run_NAME has the author's bodies and is entered again at each resumption.
 * If there is something to undo, rtt_cleanup_NAME does it, and rtt_resume_NAME sees that it runs.
 */
#include <string.h>

#include "rtt/emit/emitter.h"

/* Starts a line of rtt's own, which a debugger takes to be the line of the token `at`. */
static void start_line(rtt_emitter *e, int at, const char *indentation)
{
    rtt_start_line(&e->w, rtt_token_at(e->definition, at));
    rtt_write(&e->w, "%s", indentation);
}

/* Follows a C function's heading. */
static void open_function(rtt_emitter *e)
{
    start_line(e, e->definition->name, "{  ");
}

static bool is_generator(const rtt_definition *function)
{
    return function->suspensions.count > 0;
}

static bool owes_cleanup(const rtt_definition *function)
{
    return function->cleanup || function->pin_count > 0 || function->iterator_count > 0;
}

bool rtt_owes_nothing(const rtt_definition *function)
{
    return is_generator(function) && !owes_cleanup(function);
}

/* Of a parameter's meanings, the one that is used last has its name, for the debugger's sake. A
 * name that would hide one of the API's types is not given to any. */
static void spell_parameter(const rtt_emitter *e, const rtt_parameter *parameter)
{
    static const char *const suffixes[RTT_MEANING_COUNT] = {"value", "integer", "double", "string",
                                                            "handle"};
    const rtt_symbol *named = parameter->meanings[RTT_AS_DESCRIPTOR];
    const rtt_name *name = named->name;
    bool hides_type = named->shadowed && (named->shadowed->kind == RTT_TYPE ||
                                          named->shadowed->kind == RTT_HANDLE_TYPE);

    for (int i = 0; i < RTT_MEANING_COUNT; i++)
        if (parameter->meanings[i] && parameter->meanings[i]->last_use >= named->last_use)
            named = parameter->meanings[i];
    for (int i = 0; i < RTT_MEANING_COUNT; i++) {
        rtt_symbol *symbol = parameter->meanings[i];

        if (symbol && (symbol != named || hides_type)) {
            struct buffer spelling = {.arena = e->definition->arena};

            rtt_write(&(rtt_writer){.out = &spelling}, "_%s_%s", name->text, suffixes[i]);
            symbol->spelling = buffer_text(&spelling);
        }
    }
}

static void spell_variables(const rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    for (size_t i = 0; i < function->parameters.count; i++)
        spell_parameter(e, function->parameters.items[i]);
    for (size_t i = 0; i < function->members.count; i++) {
        rtt_symbol *member = function->members.items[i];

        if (member->storage == RTT_IN_FRAME)
            member->spelling = arena_printf(function->arena, "_frame->%s", member->member);
    }
}

/* Whether taking an argument declares the variable too. */
static bool is_taken_whole(const rtt_symbol *symbol)
{
    return symbol->shape == RTT_DESCRIPTOR && !symbol->parameter->copy_of &&
           symbol->storage != RTT_IN_FRAME;
}

static bool is_passed_on(const rtt_definition *function, const rtt_symbol *symbol)
{
    return symbol->storage == RTT_SAVED &&
           function->entry.meanings[symbol->parameter->index] == symbol;
}

/* Declares the meanings that the tokens from `first` to `end` use. */
static void declare_parameters(rtt_emitter *e, int first, int end)
{
    const rtt_definition *function = e->definition;

    for (size_t i = 0; i < function->locals.count; i++) {
        const rtt_symbol *symbol = function->locals.items[i];

        if (!symbol->parameter || symbol->storage == RTT_IN_FRAME || symbol->last_use < first ||
            symbol->first_use >= end || (first == 0 && is_taken_whole(symbol)))
            continue;

        const char *name = rtt_spelling(symbol);
        bool is_descriptor = symbol->shape == RTT_DESCRIPTOR;

        if (first == 0 || !is_passed_on(function, symbol))
            rtt_write(&e->w, " TENON_UNUSED %s%s = %s;", symbol->c_type, name,
                      is_descriptor ? "{0}" : "0");
        else if (is_descriptor)
            rtt_write(&e->w, " struct descrip %s; tenon_copy(&%s, &_frame->%s);", name, name,
                      symbol->member);
        else
            rtt_write(&e->w, " TENON_UNUSED %s%s = _frame->%s;", symbol->c_type, name,
                      symbol->member);
        if (symbol->tended)
            rtt_write(&e->w, " TENON_TEND(%s);", name);
    }
}

static const char *descriptor_of(const rtt_parameter *parameter)
{
    return rtt_spelling(parameter->meanings[RTT_AS_DESCRIPTOR]);
}

static void take_rest(rtt_emitter *e, const rtt_parameter *rest, int position, bool dereference)
{
    const char *values = descriptor_of(rest), *count = descriptor_of(rest->count);
    bool framed = e->definition->framed;

    if (!framed)
        rtt_write(&e->w, " struct descrip _few[TENON_FEW_ARGUMENTS];");
    rtt_write(&e->w, " %s = tenon_take_rest(_args, _argc, %d, %s_few, &%s);", values, position,
              framed ? "_frame->" : "", count);
    if (dereference)
        rtt_write(&e->w, " tenon_deref_all(%s, %s);", values, count);
}

/* A function with any underef parameter is given all its arguments as they were passed. */
static void take_arguments(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    int position = 0;

    if (function->typed && !function->has_rest)
        rtt_write(&e->w, " TENON_AT_MOST(%d);", function->argument_count);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *parameter = function->parameters.items[i];
        const char *name = descriptor_of(parameter);
        bool dereference = function->has_underef && !parameter->underef;

        if (parameter->copy_of) {
            rtt_write(&e->w, " tenon_deref(&%s, &%s);", descriptor_of(parameter->copy_of), name);
        } else if (parameter->count) {
            take_rest(e, parameter, position, dereference);
        } else if (!parameter->counted) {
            rtt_write(&e->w,
                      is_taken_whole(parameter->meanings[RTT_AS_DESCRIPTOR])
                          ? " TENON_ARGUMENT(%d, %s);"
                          : " tenon_take(_args, _argc, %d, &%s);",
                      position++, name);
            if (dereference)
                rtt_write(&e->w, " tenon_deref(&%s, &%s);", name, name);
        }
    }
}

static void convert_in_header(rtt_emitter *e, const rtt_parameter *parameter)
{
    const rtt_node *test = parameter->test;
    const char *name = descriptor_of(parameter);

    start_line(e, parameter->at, "    ");
    if (parameter->fallback) {
        rtt_write(&e->w, "if (tenon_is_absent(%s)) ", name);
        rtt_emit_give(e, arena_printf(e->definition->arena, "&%s", name), parameter->fallback);
    }
    if (!test)
        return;
    rtt_emit_preparation(e, test);
    rtt_write(&e->w, "%sif (TENON_UNLIKELY(!", parameter->fallback ? " else " : "");
    rtt_emit_test(e, test);
    if (test->handle)
        rtt_write(&e->w, ")) return tenon_wrong_handle(%s, &%s);", name, test->handle->member);
    else
        rtt_write(&e->w, ")) return tenon_runerr(%d, &%s);", test->type->error, name);
}

static void emit_arguments(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    take_arguments(e);
    for (size_t i = 0; i < function->parameters.count && function->pin_count == 0; i++)
        if (function->parameters.items[i]->pin)
            rtt_write(&e->w, " TENON_HOLD_ARGUMENT(%s, rtt_%s_%s);",
                      descriptor_of(function->parameters.items[i]),
                      function->framed ? "start" : "run", definition_name(e));
    for (size_t i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->test || function->parameters.items[i]->fallback)
            convert_in_header(e, function->parameters.items[i]);
}

/* The variables of `declare` are in a block of their own, since they may hide parameters. */
static void emit_actions(rtt_emitter *e, const rtt_node *first)
{
    const rtt_definition *function = e->definition;
    const rtt_node *declare = function->declare;
    int last = function->tree->end - 1;

    if (declare)
        rtt_emit_range(e, declare, declare->first, declare->end - 1);
    for (const rtt_node *action = first; action; action = action->next)
        rtt_emit(e, action);
    if (declare)
        rtt_write(&e->w, " }");

    /* This stays even where rtt sees no way to it, since a header's macro may make one. */
    rtt_emit_passed_lines(e, last + 1);
    rtt_write(&e->w, " ");
    rtt_emit_at(e, last);
    rtt_write(&e->w, "TENON_FELL_OFF;");
    start_line(e, last + 1, "}");
}

static void emit_plain(rtt_emitter *e)
{
    start_line(e, e->definition->name, "");
    rtt_write(&e->w, "static tenon_outcome rtt_run_%s(TENON_CALL)", definition_name(e));
    open_function(e);
    declare_parameters(e, 0, e->definition->end);
    emit_arguments(e);
    emit_actions(e, e->definition->tree->child);
}

/* What the cleanup looks at is zero until the call gives it a value. */
static void clear_frame(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    if (function->pin_count > 0)
        rtt_write(&e->w, " TENON_ZERO(_frame->_pins);");
    if (function->iterator_count > 0)
        rtt_write(&e->w, " TENON_ZERO(_frame->_iterators);");
    for (size_t i = 0; i < function->members.count; i++) {
        const rtt_symbol *member = function->members.items[i];

        if (member->storage == RTT_IN_FRAME && (member->in_declare || member->used_by_cleanup))
            rtt_write(&e->w, " TENON_ZERO(%s);", member->spelling);
    }
}

static void pin_handles(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    for (size_t i = 0; i < function->parameters.count && function->pin_count > 0; i++) {
        const rtt_node *test = function->parameters.items[i]->test;

        if (test && test->handle)
            rtt_write(&e->w, " tenon_pin_in(&_frame->_pins[%d], %s);", test->parameter->pin - 1,
                      rtt_spelling(test->symbol));
    }
    if (function->pin_count > 0)
        rtt_write(&e->w, " if (!tenon_hold_open(_frame->_pins, %d)) TENON_RAISE;",
                  function->pin_count);
}

static void emit_start(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e), *step = owes_cleanup(function) ? "resume" : "run";

    rtt_write(&e->w, "static tenon_resume_fn rtt_run_%s", name);
    if (owes_cleanup(function))
        rtt_write(&e->w, ", rtt_resume_%s;\nstatic void rtt_cleanup_%s(tenon_frame *)", name, name);
    rtt_write(&e->w, ";\n");

    start_line(e, function->name, "");
    rtt_write(&e->w, "static tenon_outcome rtt_start_%s(%s)", name,
              is_generator(function) ? "TENON_START" : "TENON_CALL");
    open_function(e);
    rtt_write(&e->w, " %s(rtt_frame_%s);",
              is_generator(function) ? "TENON_FRAME" : "TENON_OWN_FRAME", name);
    declare_parameters(e, 0, function->entry.first);
    clear_frame(e);
    emit_arguments(e);
    for (const rtt_node *action = function->tree->child; action != function->resumed;
         action = action->next)
        rtt_emit(e, action);

    start_line(e, function->name, "   ");
    rtt_emit_saves(e, &function->entry);
    pin_handles(e);
    if (owes_cleanup(function))
        rtt_write(&e->w, " _header->cleanup = rtt_cleanup_%s;", name);
    rtt_write(&e->w,
              is_generator(function) ? " TENON_BEGIN(rtt_%s_%s);\n}\n"
                                     : " return rtt_%s_%s(_header, _result);\n}\n",
              step, name);
}

static void emit_dispatch(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    int count = (int)function->suspensions.count;

    if (count == 0)
        return;
    start_line(e, function->name, "    ");
    if (function->pin_count > 0)
        rtt_write(&e->w, "TENON_CHECK_PINS; ");
    if (count == 1) {
        rtt_write(&e->w, "if (TENON_LIKELY(_frame->_resume_at)) goto _resume_1;");
        return;
    }
    rtt_write(&e->w, "switch (_frame->_resume_at) {");
    for (int i = 1; i <= count; i++)
        rtt_write(&e->w, " case %d: goto _resume_%d;", i, i);
    rtt_write(&e->w, " }");
}

static void emit_run(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);

    start_line(e, function->name, "");
    rtt_write(&e->w, "static tenon_outcome rtt_run_%s(TENON_RESUME)", name);
    open_function(e);
    rtt_write(&e->w, " TENON_FRAME(rtt_frame_%s);", name);
    declare_parameters(e, function->entry.first, function->end);
    emit_dispatch(e);
    emit_actions(e, function->resumed);
}

/* The author's cleanup may still use the handles, and what the iterators run may still use what the
 * author's cleanup frees. */
static void emit_cleanup(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);
    int at = function->cleanup ? function->cleanup->first : function->end - 1;

    start_line(e, at, "");
    rtt_write(&e->w,
              "static void rtt_cleanup_%s(tenon_frame *_header) { TENON_FRAME(rtt_frame_%s);", name,
              name);
    if (function->iterator_count > 0)
        rtt_write(&e->w, " tenon_end_iterations(_frame->_iterators, %d);",
                  function->iterator_count);
    if (function->cleanup && function->pin_count > 0)
        rtt_write(&e->w, " tenon_hold_pins(_frame->_pins, %d);", function->pin_count);
    if (function->cleanup)
        rtt_emit(e, function->cleanup);
    if (function->pin_count > 0)
        rtt_write(&e->w, " tenon_unpin_all(_frame->_pins, %d);", function->pin_count);
    rtt_write(&e->w, " }");

    start_line(e, function->name, "");
    rtt_write(&e->w, "static tenon_outcome rtt_resume_%s(TENON_RESUME) { ", name);
    if (function->pin_count == 0)
        rtt_write(&e->w, "return tenon_guarded(_header, rtt_run_%s, _result); }", name);
    else
        rtt_write(&e->w,
                  "TENON_FRAME(rtt_frame_%s); "
                  "return tenon_%s(_header, rtt_run_%s, _result, _frame->_pins, %d); }",
                  name, function->cleanup || function->iterator_count ? "guarded_pins" : "pinned",
                  name, function->pin_count);
}

void rtt_emit_function(rtt_emitter *e)
{
    spell_variables(e);
    rtt_end_line(&e->w);
    rtt_write(&e->w, "\n");
    if (!e->definition->framed) {
        emit_plain(e);
        return;
    }
    rtt_emit_frame(e);
    emit_start(e);
    emit_run(e);
    if (owes_cleanup(e->definition))
        emit_cleanup(e);
}
