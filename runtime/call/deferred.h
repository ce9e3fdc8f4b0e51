/* Work that waits for a safe point: the outermost entry into the runtime, or the exit from it. A
 * host's finaliser may run on any thread and amid any of the host's locks, so it never waits for
 * ours. What it cannot do at once, it leaves here. */
#ifndef RUNTIME_CALL_DEFERRED_H
#define RUNTIME_CALL_DEFERRED_H

struct tenon_task {
    struct tenon_task *next;
    void (*run)(struct tenon_task *task);
};

/* Runs a task with the lock held: now if that is free or this thread's, and otherwise at the next
 * safe point. Any error that it raises is ignored. Any thread may call it. */
void tenon_defer(struct tenon_task *task);

enum safe_point { ON_ENTERING, ON_LEAVING };

void run_safe_point(enum safe_point point);

#endif
