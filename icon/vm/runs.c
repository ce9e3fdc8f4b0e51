/* Enters the interpreter from C, and gets out again. */
#include "vm/runs.h"

#include "runtime/call/lock.h"
#include "runtime/call/unwind.h"
#include "vm/calls.h"
#include "vm/coexpressions.h"
#include "vm/errors.h"
#include "vm/report.h"
#include "vm/routines.h"

/* A run starts from a hidden frame, its root, whose one slot takes the result. */
enum { CALL_SITE, PRODUCED, FAILED, RESUME, ROOT_OPS };
enum { ROOT_SIZE = sizeof(struct descrip) + sizeof(icon_frame) };

static icon_op root_ops[ROOT_OPS];
static icon_code root_code = {.ops = root_ops, .frame_size = ROOT_SIZE, .local_count = 1};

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

/* The machine uses up the C stack only by runs within runs, so the first callback is spared. */
static bool is_nested(const icon_run *run)
{
    return run->outer && !run->outer->is_program;
}

/* The ways to start a run or go on with it, each under its guard. */

static tenon_outcome begin(word tag, word callee, const struct descrip *args, word argc)
{
    icon_few_arguments few;
    struct descrip value;

    if (is_nested(icon_vm.run))
        tenon_check_stack();

    dptr copies = icon_argument_room(few, argc);

    for (int i = 0; i < argc; i++)
        tenon_give(&copies[i], args[i]);
    tenon_make(tag, callee, &value);
    return icon_interpret(
        icon_invoke(icon_vm.run->root, &root_ops[CALL_SITE], value, copies, (int)argc));
}

/* From an instruction, or with none, after a thrown error. */
static tenon_outcome carry_on(icon_op *again)
{
    if (!again)
        return icon_interpret(icon_handle_error_of_call(&(icon_failed_call){0}));
    if (is_nested(icon_vm.run))
        tenon_check_stack();
    return icon_interpret(again);
}

static inline tenon_status guard_begin(struct catcher *catcher, word tag, word callee,
                                       const struct descrip *args, word argc)
{
    RETURN_GUARDED(catcher, begin, tag, callee, args, argc);
}

static inline tenon_status guard_carry_on(struct catcher *catcher, icon_op *again)
{
    RETURN_GUARDED(catcher, carry_on, again);
}

static inline tenon_status guard_interpret(struct catcher *catcher, icon_op *pc)
{
    RETURN_GUARDED(catcher, icon_interpret, pc);
}

/* Enters a procedure from `root`, and gives its first instruction, if nothing in that can throw:
 * its frame fits, and no argument is a variable or a string in C's memory. The level limit also
 * keeps out calls that are traced. */
static TENON_ALWAYS_INLINE icon_op *enter_plainly(icon_frame *root, const icon_routine *routine,
                                                  const struct descrip *args, int argc)
{
    icon_code *code = routine->code;

    if (TENON_UNLIKELY(!code || routine->declaration->variadic ||
                       root->level >= icon_vm.level_limit ||
                       (char *)root + code->frame_size > root->limit))
        return NULL;
    for (const struct descrip *arg = args; arg < args + argc; arg++)
        if (IsString(*arg) ? !tenon_in_string_space(StrLoc(*arg)) : IsVariable(*arg))
            return NULL;
    icon_enter_code(root, &root_ops[CALL_SITE], code, args, Min(argc, code->parameter_count));
    return code->ops;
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

/* The rest of a run whose interpreter has stopped without a result or a failure. */
static TENON_NOINLINE tenon_status finish_run(struct catcher *catcher)
{
    icon_run *run = icon_vm.run;
    tenon_status status = TENON_ERROR;

    while (status == TENON_ERROR && !run->has_error) {
        icon_op *again = run->again;

        run->again = NULL;
        clear_c_stack();
        status = guard_carry_on(catcher, again);
    }
    return status;
}

enum run_kind { PROGRAM, CALL_ONCE, RESUMABLE };

/* Runs from `root` and then makes its caller current again. It starts at `first`, or if that is
 * NULL, by making the call. Unless it may be resumed, whatever it leaves suspended is closed. The
 * callee comes as its two words, since a structure would be put together in memory first. */
static TENON_ALWAYS_INLINE tenon_status run(enum run_kind kind, icon_frame *root, icon_op *first,
                                            word tag, word callee, const struct descrip *args,
                                            int argc, dptr result)
{
    struct catcher catcher;
    icon_run run = {.outer = icon_vm.run,
                    .owner = icon_vm.current,
                    .root = root,
                    .landing_place = &catcher,
                    .is_program = kind == PROGRAM};
    bool is_visitor = TENON_UNLIKELY(!is_programs_thread);

    icon_vm.run = &run;
    if (is_visitor)
        tenon_keep_lock(true);
    start_catching(&catcher);

    tenon_status status;

    if (TENON_UNLIKELY(!first))
        status = guard_begin(&catcher, tag, callee, args, argc);
    else if (TENON_UNLIKELY(is_nested(&run)))
        status = guard_carry_on(&catcher, first);
    else
        status = guard_interpret(&catcher, first);
    if (TENON_UNLIKELY(status == TENON_ERROR))
        status = finish_run(&catcher);
    stop_catching(&catcher);
    icon_vm.run = run.outer;

    if (status == TENON_LAST && root->last != root) {
        if (kind == RESUMABLE)
            status = TENON_RESULT;
        else if (!icon_close_frames(root->last, root))
            status = TENON_ERROR;
    }
    if (status <= TENON_LAST)
        tenon_copy(result, icon_local(root, 0));
    icon_vm.frame = root->caller;
    if (is_visitor)
        tenon_keep_lock(false);
    return status;
}

static TENON_ALWAYS_INLINE icon_frame *push_root(void)
{
    icon_frame *caller = icon_vm.frame;
    icon_frame *root = icon_reserve_frame(caller, ROOT_SIZE);

    icon_open_frame(root, &root_code, caller, caller->pc, caller->level);
    icon_clear_locals(root, 0, 1);
    root->pc = root_ops;
    return icon_vm.frame = root;
}

tenon_status icon_call_once(struct descrip callee, const struct descrip *args, int argc,
                            dptr result)
{
    return run(CALL_ONCE, push_root(), NULL, callee.dword, callee.vword.integer, args, argc,
               result);
}

tenon_status icon_call_program(struct descrip callee, const struct descrip *args, int argc)
{
    struct descrip ignored;
    tenon_status status =
        run(PROGRAM, push_root(), NULL, callee.dword, callee.vword.integer, args, argc, &ignored);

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

static TENON_ALWAYS_INLINE icon_frame *join_stack(icon_callback *callback)
{
    icon_frame *root = callback->suspended->root, *caller = icon_vm.frame;

    callback->suspended->root = NULL;
    callback->frame.cleanup = NULL;
    root->caller = caller;
    root->site = caller->pc;
    root->below = caller->last;
    root->level = caller->level;
    return icon_vm.frame = root;
}

static TENON_ALWAYS_INLINE tenon_outcome run_on_own_stack(icon_callback *callback, icon_frame *root,
                                                          icon_op *first,
                                                          const struct descrip *args, int argc,
                                                          dptr result)
{
    tenon_status status =
        run(RESUMABLE, root, first, D_Proc, (word)callback->frame.callee, args, argc, result);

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
    icon_callback *callback = (icon_callback *)frame;

    return run_on_own_stack(callback, join_stack(callback), &root_ops[RESUME], NULL, 0, result);
}

/* The segment stays linked, so the next reservation cannot fail. */
static void extend_stack(void *unused)
{
    (void)unused;
    icon_reserve_frame(icon_vm.frame, ROOT_SIZE);
}

tenon_outcome icon_call_back(struct b_proc *callee, const struct descrip *args, int argc,
                             dptr result)
{
    const icon_frame *last = icon_vm.frame->last;

    if (TENON_UNLIKELY((char *)last + ROOT_SIZE > last->limit) &&
        !tenon_protect(extend_stack, NULL))
        return TENON_OUTCOME(TENON_ERROR);

    icon_frame *root = push_root();
    icon_op *first = enter_plainly(root, (icon_routine *)callee, args, argc);

    return (tenon_outcome){run(CALL_ONCE, root, first, D_Proc, (word)callee, args, argc, result)};
}

tenon_outcome icon_start_callback(tenon_frame *frame, const struct descrip *args, int argc,
                                  dptr result)
{
    static const tenon_shape shape = {.trace = trace_suspended};
    icon_callback *callback = (icon_callback *)frame;
    icon_routine *routine = (icon_routine *)frame->callee;

    if (!icon_routine_body(routine)->has_suspend) {
        routine->function.start = NULL;
        routine->function.call = icon_call_back;
        routine->function.flags |= TENON_CATCHES;
        return icon_call_back(&routine->proc, args, argc, result);
    }

    icon_frame *root = icon_new_stack(&root_code, icon_code_of(routine)->frame_size);

    icon_clear_locals(root, 0, 1);
    callback->suspended = tenon_allocate(&shape, sizeof *callback->suspended);
    callback->suspended->root = root;
    join_stack(callback);
    return run_on_own_stack(callback, root, enter_plainly(root, routine, args, argc), args, argc,
                            result);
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
    run->has_error = true;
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
