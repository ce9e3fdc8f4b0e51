/* Runs the tasks, collections and finalisers that have been waiting for a safe point. */
#include "runtime/call/deferred.h"

#include "runtime/call/errors.h"
#include "runtime/call/lock.h"
#include "runtime/heap/drops.h"
#include "runtime/heap/sides.h"

static _Atomic(struct tenon_task *) tasks;

static void run_body(void *data)
{
    struct tenon_task *task = data;

    task->run(task);
}

/* Whoever happens to be running is not the place for a task's error or reason. */
static void run_aside(void *task)
{
    tenon_pending_error error = tenon_pending;
    struct descrip reason = tenon_reason;

    tenon_protect(run_body, task);
    tenon_pending = error;
    tenon_reason = reason;
}

static void run_task(struct tenon_task *task)
{
    on_hosts_stack(run_aside, task);
}

void tenon_defer(struct tenon_task *task)
{
    if (enter_quietly(false, __builtin_dwarf_cfa())) {
        run_task(task);
        leave_runtime();
        return;
    }
    for (task->next = tasks; !atomic_compare_exchange_weak(&tasks, &task->next, task);)
        continue;
    request_safe_point();

    /* The holder may have left before it could see that. */
    if (enter_runtime(false))
        leave_runtime();
}

void run_safe_point(enum safe_point point)
{
    enum { MOST_ROUNDS = 8 };

    if (point == ON_LEAVING)
        note_loans();

    /* Such a host may be about to store a result that nothing keeps alive yet. */
    if (point == ON_LEAVING && hosts_rely_on_locals)
        return;
    for (struct tenon_task *task = tasks ? atomic_exchange(&tasks, NULL) : NULL, *next; task;
         task = next) {
        next = task->next;
        run_task(task);
    }

    /* What a finaliser releases may bring more of them due. */
    if (collect_drops(point == ON_ENTERING) || point == ON_ENTERING)
        for (int round = 0; round < MOST_ROUNDS && tenon_finalizers_due; round++)
            tenon_run_finalizers();
    if (drops_are_waiting() || holder_has_lent || tenon_finalizers_due)
        return;
    atomic_fetch_and(&lock_word, ~(uintptr_t)SAFE_POINT_WANTED);
    if (tasks)
        request_safe_point();
}
