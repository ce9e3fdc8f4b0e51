/* Sends each error to the native code that called back, to &handler, or out of the program. Native
 * functions also use an error's way out to ask for what they cannot do themselves. */
#include "vm/errors.h"

#include <signal.h>

#include "vm/calls.h"
#include "vm/coexpressions.h"
#include "vm/lifecycle.h"
#include "vm/report.h"
#include "vm/runs.h"

/* The last error that &handler was given. Its number is 0 if there is none. */
static struct {
    int number;
    bool has_value;
    struct descrip text, value, coexpr;
} caught;

static struct {
    struct descrip first, second;
    bool has_value;
    icon_coexpr *target, *activator;
} request;

static const char activation[] = "Native code cannot call a function that activates";
static const char application[] = "Native code cannot call the operator !";

void icon_start_errors(void)
{
    tenon_add_root(&caught.text);
    tenon_add_root(&caught.value);
    tenon_add_root(&caught.coexpr);
}

void icon_set_signal(const char *text)
{
    tenon_pending = (tenon_pending_error){.number = -1, .value = tenon_nulldesc};
    CMakeStr(text, &tenon_pending.text);
}

void icon_request_activation(const struct descrip *value, struct b_coexpr *target,
                             struct b_coexpr *activator)
{
    request.has_value = value;
    if (value)
        tenon_copy(&request.first, value);
    request.target = target ? (icon_coexpr *)target : icon_vm.current->activator;
    request.activator = (icon_coexpr *)activator;
    icon_set_signal(activation);
}

void icon_request_apply(const struct descrip *callee, const struct descrip *arguments)
{
    request.first = *callee;
    request.second = *arguments;
    icon_set_signal(application);
}

static void forget_pending(void)
{
    tenon_pending = (tenon_pending_error){0};
}

/* Only a call has somewhere to put the outcome. A hidden frame's is its first instruction. */
static bool is_at_a_call(const icon_frame *frame)
{
    if (!frame->code->routine)
        return frame->pc == frame->code->ops;

    icon_opcode opcode = icon_opcode_at(frame, frame->pc);

    return opcode == OP_CALL || opcode == OP_APPLY;
}

static icon_op *grant_request(void)
{
    icon_frame *frame = icon_vm.frame;
    bool activates = StrLoc(tenon_pending.text) == activation;
    struct descrip first = request.first;

    forget_pending();
    if (!activates)
        return icon_apply(frame, frame->pc, first, request.second);
    return icon_activate_for(frame, frame->pc, request.has_value ? &first : NULL, request.target,
                             request.activator);
}

static icon_coexpr *able_handler(void)
{
    icon_coexpr *handler = (icon_coexpr *)BlkLoc(icon_keywords.handler);

    if (ChkNull(icon_keywords.handler) || tenon_pending.severity != TENON_TRAPPABLE)
        return NULL;
    return handler->dead || handler == icon_vm.current ? NULL : handler;
}

static icon_op *give_to_handler(icon_coexpr *handler)
{
    caught.number = tenon_pending.number;
    caught.has_value = tenon_pending.has_value;
    caught.text = tenon_pending.text;
    caught.value = tenon_pending.value;
    MakeDesc(D_Coexpr, icon_vm.current, &caught.coexpr);
    icon_kill_current();
    forget_pending();
    icon_discard_report();
    if (!handler->activator)
        handler->activator = icon_vm.main;
    return icon_fail_to(handler, ICON_RAISES);
}

icon_op *icon_handle_error(void)
{
    const char *text = StrLoc(tenon_pending.text);
    const icon_run *run = icon_vm.run;
    bool in_callback = !run->is_program && icon_vm.current == run->owner;

    if ((text == activation || text == application) && is_at_a_call(icon_vm.frame))
        return grant_request();
    if (icon_is_abandoning())
        return in_callback ? icon_leave_with_error() : icon_finish_abandoning();

    icon_coexpr *handler = in_callback ? NULL : able_handler();

    if (handler)
        return give_to_handler(handler);
    icon_prepare_report();
    if (icon_vm.current != run->owner) {
        tenon_pending_error error = tenon_pending;

        icon_kill_current();
        tenon_pending = error;
    }
    return icon_leave_with_error();
}

icon_op *icon_raise(int number, const struct descrip *value)
{
    tenon_set_error(number, value);
    return icon_handle_error();
}

void icon_clear_error(void)
{
    memset(&caught, 0, sizeof caught);
}

bool icon_error_keyword(icon_keyword keyword, dptr out)
{
    if (keyword == ICON_KEY_ERRORNUMBER && caught.number > 0)
        MakeInt(caught.number, out);
    else if (keyword == ICON_KEY_ERRORTEXT && caught.number)
        *out = caught.text;
    else if (keyword == ICON_KEY_ERRORVALUE && caught.has_value)
        *out = caught.value;
    else if (keyword == ICON_KEY_ERRORCOEXPR && caught.number)
        *out = caught.coexpr;
    else
        return false;
    return true;
}

static volatile sig_atomic_t interrupt_is_waiting;

/* Every instruction is pointed at one handler, so that nothing ever has to poll. A call loses its
 * quick form, and finds it again. */
static void set_handlers(bool interrupted)
{
    interrupt_is_waiting = interrupted;
    for (const icon_code *code = icon_vm.newest_code; code; code = code->older)
        for (int i = 0; i < code->op_count; i++)
            code->ops[i].handler =
                icon_vm.handlers[interrupted ? OP_INTERRUPTED : code->info[i].opcode];
}

void icon_interrupt(void)
{
    if (icon_vm.run)
        set_handlers(true);
}

bool icon_is_interrupted(void)
{
    return interrupt_is_waiting;
}

void icon_cancel_interrupt(void)
{
    if (interrupt_is_waiting)
        set_handlers(false);
}

icon_op *icon_take_interrupt(void)
{
    set_handlers(false);
    icon_end_if_signalled();
    tenon_errorf("Interrupted");
    tenon_pending.severity = TENON_FATAL;
    return icon_handle_error();
}
