/* Enters the interpreter from C, and gets out again. */
#include "vm/runs.h"

#include "runtime/call/lock.h"
#include "vm/calls.h"
#include "vm/coexpressions.h"
#include "vm/errors.h"
#include "vm/report.h"
#include "vm/routines.h"

/* A run starts from a hidden frame, its root, whose one slot takes the result. */
enum { CALL_SITE, PRODUCED, FAILED, RESUME, ROOT_OPS };

static icon_op root_ops[ROOT_OPS];
static icon_code root_code = {
    .ops = root_ops, .frame_size = sizeof(struct descrip) + sizeof(icon_frame), .local_count = 1};

/* Where control is bound for while callbacks are being abandoned. */
static struct {
    struct descrip coexpr;
    icon_op *pc;
} destination;

/* A callback on another thread runs on top of the program's stack, which must stand still. */
static PLATFORM_THREAD_LOCAL bool is_programs_thread;

static const char abandoned[] = "Callback abandoned, as control has left its co-expression";

void icon_start_runs(void)
{
    enum { FIRST_SEGMENT = 16 << 10 };

    root_ops[PRODUCED] = root_ops[FAILED] = icon_make_op(OP_LEAVE);
    root_ops[PRODUCED].c = TENON_LAST;
    root_ops[FAILED].c = TENON_FAILED;
    root_ops[RESUME] = icon_make_op(OP_RESUME);
    root_ops[RESUME].next = &root_ops[PRODUCED];
    root_ops[RESUME].a = root_ops[CALL_SITE].a = (int32_t)icon_slot(0);
    root_ops[RESUME].fail = root_ops[CALL_SITE].fail = &root_ops[FAILED];
    icon_vm.stop = icon_make_op(OP_STOP);

    icon_frame *base = icon_new_stack(&root_code, FIRST_SEGMENT);
    icon_coexpr *main = icon_new_coexpr(NULL, NULL);

    icon_clear_locals(base, 0, 1);
    main->activator = main;
    main->tracked = true; /* It is never dropped. */
    icon_vm.frame = base;
    icon_vm.current = icon_vm.main = main;
    tenon_add_root(&destination.coexpr);
    is_programs_thread = true;
}

typedef struct entry {
    icon_run run;
    struct descrip callee;
    const icon_routine *routine; /* The callee, if that is known to be written in Icon. */
    const struct descrip *args;
    int argc; /* Negative to resume the root's call. */
} entry;

static TENON_NOINLINE icon_op *call_anything(const entry *e)
{
    icon_few_arguments few;
    dptr args = icon_argument_room(few, e->argc);

    for (int i = 0; i < e->argc; i++)
        tenon_give(&args[i], e->args[i]);
    return icon_invoke(e->run.root, &root_ops[CALL_SITE], e->callee, args, e->argc);
}

/* The callee's code, if it is a procedure that can take the arguments just as they are: none is a
 * variable, or a string in C's memory. The level limit also keeps out calls that are traced. */
static TENON_ALWAYS_INLINE icon_code *plain_callee(const entry *e)
{
    const icon_routine *routine = e->routine;

    if (!routine || routine->declaration->variadic || e->run.root->level >= icon_vm.level_limit)
        return NULL;
    for (const struct descrip *arg = e->args; arg < e->args + e->argc; arg++)
        if (IsString(*arg) ? !tenon_in_string_space(StrLoc(*arg)) : IsVariable(*arg))
            return NULL;
    return routine->code;
}

/* Gives the first instruction to run. */
static TENON_ALWAYS_INLINE icon_op *make_call(const entry *e)
{
    icon_code *code = plain_callee(e);

    if (TENON_UNLIKELY(!code))
        return call_anything(e);
    icon_enter_code(e->run.root, &root_ops[CALL_SITE], code, e->args,
                    Min(e->argc, code->parameter_count));
    return code->ops;
}

static void begin(void *data)
{
    entry *e = data;

    e->run.landing_place = tenon_landing_place();

    /* The machine uses up the C stack only by runs within runs, so the first callback is spared. */
    if (e->run.outer && TENON_UNLIKELY(!e->run.outer->is_program))
        tenon_check_stack();
    icon_interpret(e->argc < 0 ? &root_ops[RESUME] : make_call(e));
}

/* Goes on after the interpreter has returned for a moment, or else after a thrown error. */
static void carry_on(void *data)
{
    icon_run *run = data;
    icon_op *again = run->again;

    run->again = NULL;
    run->landing_place = tenon_landing_place();
    icon_interpret(again ? again : icon_handle_error_of_call(&(icon_failed_call){0}));
}

bool icon_machine_is_caller(void)
{
    return icon_vm.run && icon_vm.run->landing_place == tenon_landing_place();
}

/* Clears the part that the interpreter and a collection will use. */
static TENON_NOINLINE void clear_c_stack(void)
{
    volatile word unused[512];

    for (size_t i = 0; i < ElemCount(unused); i++)
        unused[i] = 0;
}

/* Runs from `e->run.root`, which is the current frame, and then makes its caller current again.
 * Unless it may be resumed, whatever it leaves suspended is closed. */
static TENON_ALWAYS_INLINE tenon_status run(entry *e, bool resumable, dptr result)
{
    icon_frame *root = e->run.root;

    e->run.outer = icon_vm.run;
    e->run.owner = icon_vm.current;
    icon_vm.run = &e->run;
    if (!is_programs_thread)
        tenon_keep_lock(true);
    for (bool returned = tenon_protect(begin, e); TENON_UNLIKELY(!returned || e->run.again);
         returned = tenon_protect(carry_on, &e->run))
        clear_c_stack();
    icon_vm.run = e->run.outer;

    tenon_status status = e->run.status;

    if (status == TENON_LAST && root->last != root) {
        if (resumable)
            status = TENON_RESULT;
        else if (!icon_close_frames(root->last, root))
            status = TENON_ERROR;
    }
    if (status <= TENON_LAST)
        tenon_copy(result, icon_local(root, 0));
    icon_vm.frame = root->caller;
    if (!is_programs_thread)
        tenon_keep_lock(false);
    return status;
}

static TENON_ALWAYS_INLINE tenon_status run_on_this_stack(entry *e, dptr result)
{
    e->run.root = icon_push_hidden_frame(&root_code, icon_vm.frame->pc);
    return run(e, false, result);
}

tenon_status icon_call_once(struct descrip callee, const struct descrip *args, int argc,
                            dptr result)
{
    return run_on_this_stack(&(entry){.callee = callee, .args = args, .argc = argc}, result);
}

tenon_status icon_call_program(struct descrip callee, const struct descrip *args, int argc)
{
    struct descrip ignored;
    tenon_status status = run_on_this_stack(
        &(entry){.run.is_program = true, .callee = callee, .args = args, .argc = argc}, &ignored);

    icon_vm.main->dead = false;
    return status;
}

/* Native code may resume its generators in any order, so one that is written in Icon has a stack
 * of its own. While it runs, that stack is joined to its caller's. */
struct suspended_stack {
    const tenon_shape *shape;
    icon_frame *root; /* NULL while it runs, and once it has ended. */
};

static void trace_suspended(void *block)
{
    const struct suspended_stack *stack = block;

    if (stack->root)
        icon_mark_stack(stack->root);
}

static void close_callback(tenon_frame *frame)
{
    struct suspended_stack *stack = ((icon_callback *)frame)->suspended;
    bool clean = !stack->root || icon_close_frames(stack->root->last, stack->root);

    stack->root = NULL;
    if (!clean)
        tenon_throw();
}

static tenon_outcome resume_callback(tenon_frame *frame, dptr result);

static TENON_ALWAYS_INLINE tenon_outcome run_on_own_stack(icon_callback *callback, entry *e,
                                                          dptr result)
{
    icon_frame *root = e->run.root = callback->suspended->root, *caller = icon_vm.frame;

    callback->suspended->root = NULL;
    callback->frame.cleanup = NULL;
    root->caller = caller;
    root->site = caller->pc;
    root->below = caller->last;
    root->level = caller->level;
    icon_vm.frame = root;

    tenon_status status = run(e, true, result);

    if (status == TENON_RESULT) {
        root->below = NULL;
        callback->suspended->root = root;
        callback->frame.cleanup = close_callback;
        callback->frame.resume = resume_callback;
    }
    return (tenon_outcome){status};
}

static tenon_outcome resume_callback(tenon_frame *frame, dptr result)
{
    return run_on_own_stack((icon_callback *)frame, &(entry){.argc = -1}, result);
}

tenon_outcome icon_call_back(struct b_proc *callee, const struct descrip *args, int argc,
                             dptr result)
{
    entry e = {.routine = (icon_routine *)callee, .args = args, .argc = argc};

    MakeDesc(D_Proc, callee, &e.callee);
    return (tenon_outcome){run_on_this_stack(&e, result)};
}

tenon_outcome icon_start_callback(tenon_frame *frame, const struct descrip *args, int argc,
                                  dptr result)
{
    static const tenon_shape shape = {.trace = trace_suspended};
    icon_callback *callback = (icon_callback *)frame;
    icon_routine *routine = (icon_routine *)frame->callee;
    entry e = {.routine = routine, .args = args, .argc = argc};

    MakeDesc(D_Proc, routine, &e.callee);
    if (!icon_routine_body(routine)->has_suspend) {
        routine->function.start = NULL;
        routine->function.call = icon_call_back;
        return icon_call_back(&routine->proc, args, argc, result);
    }

    icon_frame *root = icon_new_stack(&root_code, icon_code_of(routine)->frame_size);

    icon_clear_locals(root, 0, 1);
    callback->suspended = tenon_allocate(&shape, sizeof *callback->suspended);
    callback->suspended->root = root;
    return run_on_own_stack(callback, &e, result);
}

icon_op *icon_leave_with_error(void)
{
    icon_run *run = icon_vm.run;
    tenon_pending_error error = tenon_pending;

    if (icon_vm.current != run->owner)
        icon_switch_to(run->owner, NULL);
    icon_kill_current();
    run->owner->dead = false; /* Only its callback has ended, so far. */
    icon_vm.frame = run->root;
    run->status = TENON_ERROR;
    tenon_pending = error;
    return &icon_vm.stop;
}

bool icon_cuts_off_callback(const icon_coexpr *target)
{
    const icon_coexpr *owner = icon_vm.run->owner, *at = icon_vm.current, *tortoise = at;
    bool passed = false;

    if (icon_vm.run->is_program || owner == icon_vm.main)
        return false;

    /* Activators may form a cycle, which Floyd's method finds. */
    for (bool odd = false; at != target; odd = !odd) {
        passed |= at == owner;
        at = at->activator;
        tortoise = odd ? tortoise->activator : tortoise;
        if (at == tortoise && at != target)
            return owner->dead;
    }
    return passed || owner->dead;
}

icon_op *icon_abandon_run(icon_coexpr *target, icon_op *pc)
{
    MakeDesc(D_Coexpr, target, &destination.coexpr);
    destination.pc = pc;
    icon_set_signal(abandoned);
    return icon_leave_with_error();
}

bool icon_is_abandoning(void)
{
    return StrLoc(tenon_pending.text) == abandoned;
}

icon_op *icon_finish_abandoning(void)
{
    icon_coexpr *target = (icon_coexpr *)BlkLoc(destination.coexpr);

    icon_kill_current();
    tenon_pending.number = 0;
    tenon_pending.text = tenon_emptystr;
    destination.coexpr = tenon_nulldesc;
    if (icon_cuts_off_callback(target))
        return icon_abandon_run(target, destination.pc);
    return icon_switch_to(target, destination.pc);
}
