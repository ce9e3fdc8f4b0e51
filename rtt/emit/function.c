/* The C functions that an RTL function becomes.
 *
 * A plain one is rtt_run_NAME alone. One with a frame is split: rtt_start_NAME takes and converts
 * the arguments, and rtt_run_NAME has the author's bodies and is entered again at each resumption.
 * If there is something to undo, rtt_cleanup_NAME does it, and rtt_resume_NAME sees that it runs.
 * A stackful one has its bodies in rtt_body_NAME and its cleanup in rtt_undo_NAME, which run on its
 * own stack. An aggregate has a function for each section, and its body is rtt_run_NAME.
 *
 * In a typed function these take slots and a record, and entries.c wraps them. */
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

static bool owes_cleanup(const rtt_definition *function)
{
    return rtt_has_cleanup(function) || function->pin_count > 0 || function->iterator_count > 0;
}

bool rtt_has_cleanup_function(const rtt_definition *function)
{
    return function->parallel ? rtt_has_cleanup(function) : owes_cleanup(function);
}

bool rtt_owes_nothing(const rtt_definition *function)
{
    return rtt_is_generator(function) && !rtt_has_cleanup_function(function);
}

const char *rtt_first_entry(const rtt_emitter *e)
{
    return arena_printf(e->definition->arena, "rtt_%s_%s", e->definition->framed ? "start" : "run",
                        definition_name(e));
}

const char *rtt_step_entry(const rtt_emitter *e)
{
    return arena_printf(e->definition->arena, "rtt_%s_%s",
                        owes_cleanup(e->definition) ? "resume" : "run", definition_name(e));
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

    if (function->typed && !function->direct && !function->has_rest)
        rtt_write(&e->w, " TENON_AT_MOST(%d);", function->argument_count);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *parameter = function->parameters.items[i];
        const char *name = descriptor_of(parameter);
        bool dereference = function->has_underef && !parameter->underef;

        if (parameter->copy_of) {
            rtt_write(&e->w, " tenon_deref(&%s, &%s);", descriptor_of(parameter->copy_of), name);
        } else if (parameter->count) {
            take_rest(e, parameter, parameter->position, dereference);
        } else if (!parameter->counted && parameter->type.form == RTT_UNTYPED) {
            rtt_write(&e->w,
                      is_taken_whole(parameter->meanings[RTT_AS_DESCRIPTOR])
                          ? " TENON_ARGUMENT(%d, %s);"
                          : " tenon_take(_args, _argc, %d, &%s);",
                      parameter->position, name);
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
    if (rtt_takes_slot(e->definition, parameter)) {
        rtt_emit_take(e, parameter);
        return;
    }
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
            rtt_write(&e->w, " TENON_HOLD_ARGUMENT(%s, %s);",
                      descriptor_of(function->parameters.items[i]), rtt_first_entry(e));
    for (size_t i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->test || function->parameters.items[i]->fallback ||
            function->parameters.items[i]->type.form != RTT_UNTYPED)
            convert_in_header(e, function->parameters.items[i]);
}

/* Ends a C function whose author's code must not reach this. It stays even where rtt sees no way to
 * it, since a header's macro may make one. */
static void emit_falling_off(rtt_emitter *e)
{
    int last = e->definition->tree->end - 1;

    rtt_emit_passed_lines(e, last + 1);
    rtt_write(&e->w, " ");
    rtt_emit_at(e, last);
    rtt_write(&e->w, "TENON_FELL_OFF(%s);", rtt_reporting(e->definition));
    start_line(e, last + 1, "}");
}

/* The variables of `declare` are in a block of their own, since they may hide parameters. */
static void emit_actions(rtt_emitter *e, const rtt_node *first)
{
    const rtt_node *declare = e->definition->declare;

    if (declare)
        rtt_emit_range(e, declare, declare->first, declare->end - 1);
    for (const rtt_node *action = first; action; action = action->next)
        rtt_emit(e, action);
    if (declare)
        rtt_write(&e->w, " }");
    emit_falling_off(e);
}

/* Opens a C function of that prefix, with those parameters. */
static void emit_heading(rtt_emitter *e, const char *prefix, const char *parameters)
{
    start_line(e, e->definition->name, "");
    rtt_emit_heading(e, prefix, parameters);
    open_function(e);
}

static void find_frame(rtt_emitter *e)
{
    rtt_write(&e->w, " TENON_FRAME(rtt_frame_%s);%s", definition_name(e),
              e->definition->direct ? " TENON_RECORD_OF_FRAME;" : "");
}

/* A reason that an earlier row or step gave, and then succeeded, is not this one's. */
static void prepare_to_give(rtt_emitter *e)
{
    if (e->definition->direct)
        rtt_emit_element_size(e);
    if (e->definition->reports)
        rtt_write(&e->w, " _call->report = NULL;%s",
                  e->definition->listens ? " TENON_LISTEN;" : "");
}

static void emit_plain(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    emit_heading(e, "run", function->direct ? "TENON_DIRECT" : "TENON_CALL");
    if (rtt_count_lent(function) > 0)
        rtt_write(&e->w, " TENON_UNUSED tenon_value _lent[%d];", rtt_count_lent(function));
    prepare_to_give(e);
    declare_parameters(e, 0, function->end);
    emit_arguments(e);
    emit_actions(e, function->tree->child);
}

/* What the cleanup looks at is zero until the call gives it a value. */
static void clear_frame(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    if (function->stackful)
        rtt_write(&e->w, " TENON_ZERO(_frame->_stack);");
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
            rtt_write(&e->w,
                      function->parallel ? " _frame->_pins[%d] = %s;"
                      : test->parameter->type.is_const
                          ? " tenon_pin_to_read(&_frame->_pins[%d], %s);"
                          : " tenon_pin_in(&_frame->_pins[%d], %s);",
                      test->parameter->pin - 1, rtt_spelling(test->symbol));
    }
    if (function->pin_count > 0 && !function->parallel)
        rtt_write(&e->w, " if (!tenon_hold_open(_frame->_pins, %d)) TENON_RAISE;",
                  function->pin_count);
}

static void emit_start(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);
    bool owes = owes_cleanup(function) && !function->parallel;
    const char *step = function->stackful ? arena_printf(function->arena, "rtt_typed_%s_next", name)
                                          : rtt_step_entry(e);

    rtt_write(&e->w, "static tenon_resume_fn rtt_run_%s", name);
    if (function->stackful)
        rtt_write(&e->w, ", %s", step);
    if (owes_cleanup(function))
        rtt_write(&e->w, ", rtt_resume_%s", name);
    if (owes)
        rtt_write(&e->w, ";\nstatic void rtt_cleanup_%s(tenon_frame *)", name);
    rtt_write(&e->w, ";\n");

    if (rtt_is_leaf(e)) {
        start_line(e, function->name, "");
        rtt_write(&e->w, "static tenon_outcome rtt_start_%s(TENON_DIRECT, bool _is_alone)", name);
        open_function(e);
    } else {
        emit_heading(e, "start",
                     rtt_is_generator(function) ? "TENON_START"
                     : function->direct         ? "TENON_DIRECT"
                                                : "TENON_CALL");
    }
    if (rtt_is_generator(function))
        find_frame(e);
    else
        rtt_write(&e->w, " TENON_OWN_%sFRAME(rtt_frame_%s);", function->direct ? "DIRECT_" : "",
                  name);
    declare_parameters(e, 0, function->entry.first);
    clear_frame(e);
    emit_arguments(e);
    for (const rtt_node *action = function->tree->child; action != function->resumed;
         action = action->next)
        rtt_emit(e, action);

    start_line(e, function->name, "   ");
    rtt_emit_saves(e, &function->entry);
    pin_handles(e);
    if (owes)
        rtt_write(&e->w, " _header->cleanup = rtt_cleanup_%s;", name);
    if (function->direct && rtt_is_generator(function))
        rtt_write(&e->w, " tenon_direct_retain(_call);");
    if (rtt_is_leaf(e))
        rtt_write(&e->w, " if (_is_alone) return rtt_run_%s(_header, _result);", name);
    rtt_write(&e->w,
              rtt_is_generator(function) ? " TENON_BEGIN(%s);\n}\n"
                                         : " return %s(_header, _result);\n}\n",
              step);
}

static void emit_dispatch(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    int count = (int)function->suspensions.count;

    if (count == 0)
        return;
    start_line(e, function->name, "    ");
    if (function->pin_count > 0 && !function->parallel)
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

    emit_heading(e, "run", "TENON_RESUME");
    find_frame(e);
    prepare_to_give(e);
    declare_parameters(e, function->entry.first, function->end);
    emit_dispatch(e);
    emit_actions(e, function->resumed);
}

/* The body cannot have `_call`, since the record may be another after each yield. */
static void emit_stackful_run(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);

    emit_heading(e, "body", "TENON_RESUME");
    rtt_write(&e->w, " TENON_FRAME(rtt_frame_%s);", name);
    declare_parameters(e, function->entry.first, function->end);
    emit_actions(e, function->resumed);

    emit_heading(e, "run", "TENON_RESUME");
    rtt_write(&e->w, " TENON_FRAME(rtt_frame_%s);%s", name,
              function->pin_count > 0 && !function->parallel ? " TENON_CHECK_PINS;" : "");
    rtt_write(&e->w, " TENON_STACKFUL_STEP(rtt_typed_%s, rtt_body_%s, %s, %d); }", name, name,
              rtt_lent_array(function), rtt_count_lent(function));
}

static void end_iterations(rtt_emitter *e)
{
    if (e->definition->iterator_count > 0)
        rtt_write(&e->w, " tenon_end_iterations(_frame->_iterators, %d);",
                  e->definition->iterator_count);
}

/* It runs on the function's stack, so that a callback which yields from it is simply told false.
 * Returns its name, or "NULL" if there is nothing to do. */
static const char *emit_undo(rtt_emitter *e)
{
    if (!e->definition->cleanup && e->definition->iterator_count == 0)
        return "NULL";
    emit_heading(e, "undo", "TENON_RESUME");
    rtt_write(&e->w, " TENON_FRAME(rtt_frame_%s);", definition_name(e));
    end_iterations(e);
    if (e->definition->cleanup)
        rtt_emit(e, e->definition->cleanup);
    rtt_write(&e->w, " TENON_FAIL; }");
    return arena_printf(e->definition->arena, "rtt_undo_%s", definition_name(e));
}

/* The author's cleanup may still use the handles, and what the iterators run may still use what the
 * author's cleanup frees. If the author's throws, the runtime runs the one that it left in the
 * frame, so the handles are still unpinned. */
static void emit_cleanup(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);
    bool pins = function->pin_count > 0 && !function->parallel;
    int at = function->cleanup ? function->cleanup->first : function->end - 1;
    const char *undo = function->stackful ? emit_undo(e) : NULL;

    start_line(e, at, "");
    if (pins)
        rtt_write(&e->w,
                  "static void rtt_unpin_%s(tenon_frame *_header) { TENON_FRAME(rtt_frame_%s); "
                  "_header->cleanup = NULL; tenon_unpin_all(_frame->_pins, %d); } ",
                  name, name, function->pin_count);
    rtt_emit_heading(e, "cleanup", "tenon_frame *_header");
    rtt_write(&e->w, " { TENON_FRAME(rtt_frame_%s);", name);
    if (!undo)
        end_iterations(e);
    if (pins)
        rtt_write(&e->w, " _header->cleanup = rtt_unpin_%s;", name);
    if (rtt_has_cleanup(function) && pins)
        rtt_write(&e->w, " tenon_hold_pins(_frame->_pins, %d);", function->pin_count);
    if (undo)
        rtt_write(&e->w, " tenon_end_stack(_header, %s);", undo);
    else if (function->cleanup)
        rtt_emit(e, function->cleanup);
    if (pins)
        rtt_write(&e->w, " if (_header->cleanup) rtt_unpin_%s(_header);", name);
    rtt_write(&e->w, " }");
}

static void emit_resume(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);

    start_line(e, function->name, "");
    rtt_write(&e->w, "static tenon_outcome rtt_resume_%s(TENON_RESUME) { ", name);
    if (function->pin_count == 0)
        rtt_write(&e->w, "return tenon_guarded(_header, rtt_run_%s, _result); }", name);
    else
        rtt_write(&e->w,
                  "TENON_FRAME(rtt_frame_%s); "
                  "return tenon_%s(_header, rtt_run_%s, _result, _frame->_pins, %d); }",
                  name,
                  rtt_has_cleanup(function) || function->iterator_count ? "guarded_pins" : "pinned",
                  name, function->pin_count);
}

/* Declares `_function`, for tenon_parallel_step() and tenon_abandon(). */
static void describe_parallel(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const char *name = definition_name(e);

    rtt_write(&e->w, " TENON_FRAME(rtt_frame_%s); tenon_parallel _function = {.step = rtt_run_%s",
              name, name);
    if (rtt_has_cleanup(function))
        rtt_write(&e->w, ", .cleanup = rtt_cleanup_%s", name);
    if (rtt_has_cleanup(function) && rtt_is_generator(function))
        rtt_write(&e->w, ", .abandon = rtt_abandon_%s", name);
    if (function->pin_count > 0)
        rtt_write(&e->w, ", .n_uses = %d, .uses = (tenon_handle_use[]){", function->pin_count);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const rtt_parameter *parameter = function->parameters.items[i];

        if (parameter->pin)
            rtt_write(&e->w, "{_frame->_pins[%d], %s}, ", parameter->pin - 1,
                      parameter->type.is_const ? "TENON_SHARED_USE" : "TENON_EXCLUSIVE");
    }
    rtt_write(&e->w, "%s};", function->pin_count > 0 ? "}" : "");
}

static void emit_parallel_resume(rtt_emitter *e)
{
    if (rtt_has_cleanup(e->definition) && rtt_is_generator(e->definition)) {
        start_line(e, e->definition->name, "");
        rtt_write(&e->w, "static void rtt_abandon_%s(tenon_frame *_header) {", definition_name(e));
        describe_parallel(e);
        rtt_write(&e->w, " tenon_abandon(_header, _function); }");
    }
    start_line(e, e->definition->name, "");
    rtt_write(&e->w, "static tenon_outcome rtt_resume_%s(TENON_RESUME) {", definition_name(e));
    describe_parallel(e);
    rtt_write(&e->w, " return %s(tenon_parallel_step(_header, _function, _result)); }",
              rtt_wraps(e) && rtt_has_cleanup(e->definition) ? "TENON_AFTER_CLEANUP" : "");
}

static void emit_section(rtt_emitter *e, const rtt_node *section)
{
    const rtt_definition *function = e->definition;
    const char *prefix = rtt_text_at(function, section->first - 1);

    emit_heading(e, prefix, "TENON_START");
    find_frame(e);
    if (section == function->merge) {
        rtt_write(&e->w, " TENON_OTHER_FRAME(rtt_frame_%s);", definition_name(e));
    } else {
        rtt_write(&e->w, " TENON_READY_ROW(rtt_typed_%s, rtt_%s_%s);", definition_name(e), prefix,
                  definition_name(e));
        declare_parameters(e, 0, function->end);
        emit_arguments(e);
    }
    prepare_to_give(e);
    rtt_emit(e, section);
    rtt_write(&e->w, " TENON_RETURN; }");
}

static void emit_aggregate(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    const rtt_node *section = function->tree->child;

    if (function->cleanup)
        rtt_write(&e->w, "static void rtt_cleanup_%s(tenon_frame *);\n", definition_name(e));
    emit_heading(e, "start", "TENON_START");
    find_frame(e);
    clear_frame(e);
    if (function->declare)
        rtt_emit(e, function->declare);
    if (function->cleanup)
        rtt_write(&e->w, " _header->cleanup = rtt_cleanup_%s;", definition_name(e));
    rtt_write(&e->w, " return TENON_OUTCOME(TENON_RESULT); }");
    for (; section->next; section = section->next)
        emit_section(e, section);

    emit_heading(e, "run", "TENON_RESUME");
    find_frame(e);
    prepare_to_give(e);
    rtt_emit(e, section);
    emit_falling_off(e);
}

static void emit_framed(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    rtt_emit_frame(e);
    if (rtt_is_aggregate(function)) {
        emit_aggregate(e);
    } else {
        emit_start(e);
        (function->stackful ? emit_stackful_run : emit_run)(e);
    }
    if (rtt_has_cleanup_function(function))
        emit_cleanup(e);
    if (owes_cleanup(function) && !rtt_is_aggregate(function))
        (function->parallel ? emit_parallel_resume : emit_resume)(e);
}

void rtt_emit_function(rtt_emitter *e)
{
    spell_variables(e);
    rtt_end_line(&e->w);
    rtt_write(&e->w, "\n");
    if (e->definition->direct)
        rtt_emit_types(e);
    rtt_emit_callbacks(e);
    (e->definition->framed ? emit_framed : emit_plain)(e);
    if (e->definition->direct)
        rtt_emit_entries(e);
}
