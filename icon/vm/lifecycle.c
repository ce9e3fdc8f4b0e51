/* Starts the machine, runs a program on it, and shuts it down. */
#include "vm/lifecycle.h"

#include <stdio.h>
#include <stdlib.h>
#include <tenon.h>

#include "platform/crash.h"
#include "runtime/values/lists.h"
#include "runtime/values/numerals.h"
#include "vm/builtins.h"
#include "vm/errors.h"
#include "vm/fields.h"
#include "vm/globals.h"
#include "vm/keywords.h"
#include "vm/report.h"
#include "vm/routines.h"
#include "vm/show.h"
#include "vm/stack.h"

icon_machine icon_vm;

const void *icon_find_builtin(const char *name)
{
    return icon_find_function(name);
}

static void trace_machine(void)
{
    tenon_mark_block(icon_vm.main);
    tenon_mark_block(icon_vm.current);
    for (size_t i = 0; i < icon_vm.caches.count; i++)
        tenon_mark_block(*icon_vm.caches.items[i]);
    icon_mark_globals();
    icon_mark_shared_cache();
}

static void out_of_memory(void *context)
{
    (void)context;
    tenon_fatalerr(309, NULL);
}

static const char *running_function(void)
{
    const icon_frame *frame = icon_vm.frame;
    bool at_an_op = frame && frame->code->routine &&
                    (size_t)(frame->pc - frame->code->ops) < (size_t)frame->code->op_count;
    const struct b_proc *callee = at_an_op ? icon_native_callee(frame) : NULL;

    return callee ? callee->function->name : NULL;
}

static void start_machine(void *progname)
{
    static tenon_tracer tracer = {.trace = trace_machine};

    icon_vm.arena.exhausted = out_of_memory;
    icon_interpret(NULL);
    tenon_add_tracer(&tracer);
    icon_start_runs();
    icon_start_errors();
    icon_start_keywords(progname);
}

bool icon_start(icon_parts parts, icon_program *program, const char *progname)
{
    icon_vm.parts = parts;
    icon_vm.program = program;
    tenon_rounds_reals = true;
    if (!tenon_enter()) {
        fprintf(stderr, "%s: not enough memory to start\n", progname);
        return false;
    }
    platform_report_crashes(progname, running_function);
    if (tenon_protect(start_machine, (void *)progname))
        return true;
    fprintf(stderr, "%s: %.*s\n", progname, StrF(tenon_pending.text));
    return false;
}

typedef struct program_call {
    icon_procedure *procedure;
    int argc; /* Negative if there is no list of arguments. */
    char **argv;
} program_call;

static void call_program(void *data)
{
    const program_call *call = data;
    struct descrip callee = *icon_global_place(call->procedure->global), list, argument;
    bool takes_list = call->argc >= 0 && call->procedure->parameter_count > 0;

    if (takes_list)
        MakeDesc(D_List, tenon_new_list(call->argc), &list);
    for (int i = 0; takes_list && i < call->argc; i++) {
        tenon_cstr2string(call->argv[i], &argument);
        tenon_list_put(&list, &argument);
    }
    if (icon_call_program(callee, &list, takes_list) == TENON_ERROR)
        tenon_throw();
}

/* Runs `step`, and reports the error if it throws one. */
static bool attempt(void (*step)(void *data), void *data)
{
    if (tenon_protect(step, data))
        return true;
    icon_prepare_report();
    icon_print_report();
    return false;
}

bool icon_run_procedure(icon_procedure *procedure)
{
    icon_cancel_interrupt();
    return attempt(call_program, &(program_call){procedure, -1, NULL});
}

static void dump_variables(void *data)
{
    (void)data;
    if (IntVal(icon_keywords.dump) != 0)
        icon_display(icon_current_coexpr(), -1);
}

static void finish_streams(void *status)
{
    *(int *)status = icon_vm.parts.finish_streams(*(int *)status);
}

static void finish_streams_only(void)
{
    attempt(finish_streams, &(int){EXIT_FAILURE});
}

void icon_flush_before_signals(void)
{
    platform_delay_termination(icon_interrupt);
}

void icon_end_if_signalled(void)
{
    platform_terminate_if_asked(finish_streams_only);
}

/* After exit(), the calls that led to it are among those that owe a cleanup. */
static void run_cleanups(void *data)
{
    bool clean = icon_close_frames(icon_vm.frame->last, NULL);

    (void)data;
    while (tenon_running_frame) {
        tenon_frame *frame = tenon_running_frame;

        tenon_running_frame = frame->outer;
        clean &= tenon_close_frame(frame) != 0;
    }
    if (icon_vm.current != icon_vm.main)
        clean &= icon_close_frames(icon_vm.main->frame->last, NULL);

    tenon_pending_error error = tenon_pending;

    tenon_finalize_all();
    tenon_pending = error;
    if (!clean)
        tenon_throw();
}

static int finish(int status)
{
    static bool begun;

    /* A stream or a cleanup may itself call exit(). */
    if (begun)
        return status;
    begun = true;

    bool clean = attempt(dump_variables, NULL);

    clean &= attempt(finish_streams, &status);
    clean &= attempt(run_cleanups, NULL);
    icon_end_if_signalled();
    return clean || status ? status : EXIT_FAILURE;
}

int icon_finish(void)
{
    return finish(EXIT_SUCCESS);
}

void icon_exit(int status)
{
    exit(finish(status));
}

int icon_run_main(icon_parts parts, icon_program *program, const char *progname, int argc,
                  char **argv)
{
    if (!icon_start(parts, program, progname))
        return EXIT_FAILURE;

    program_call call = {icon_main_procedure(program), argc, argv};

    return finish(attempt(call_program, &call) ? EXIT_SUCCESS : EXIT_FAILURE);
}
