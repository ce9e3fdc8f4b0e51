/* Decides whether a call of a parallel function releases the GIL.
 *
 * Releasing it costs more than a quick call does, and beside a busy thread it takes milliseconds to
 * get back. So each function is timed. It keeps the GIL only after a streak of quick calls, and
 * only for arguments not much larger than theirs; every so often, one such call is timed again.
 * No history can show that a call will not block, waiting for the very thread that it keeps out. So
 * a function with side effects always releases the GIL if there is any other thread. */
#include "hosts/python/direct.h"

#include <time.h>

/* The interval is prime, so that it does not keep step with a pattern in the calls. */
enum { QUICK_NANOSECONDS = 10000, STREAK = 8, INTERVAL = 251 };

/* Every CPython has these, but the stable ABI does not promise them, and its DLL lacks them. */
#if defined Py_LIMITED_API && !defined _WIN32
__attribute__((weak, visibility("default"))) PyThreadState *
PyInterpreterState_ThreadHead(PyInterpreterState *);
__attribute__((weak, visibility("default"))) PyThreadState *PyThreadState_Next(PyThreadState *);
#endif

bool has_one_thread_state(void)
{
#if defined Py_LIMITED_API && !defined _WIN32
    static PyInterpreterState *interpreter;

    if (TENON_UNLIKELY(!interpreter)) {
        if (!PyInterpreterState_ThreadHead || !PyThreadState_Next)
            return false;
        interpreter = PyInterpreterState_Get();
    }
    return !PyThreadState_Next(PyInterpreterState_ThreadHead(interpreter));
#else
    return false;
#endif
}

void forget_pace(struct typed *typed)
{
    typed->untimed = typed->streak = 0;
    for (int i = 0; i < typed->n_parameters; i++)
        typed->quick_sizes[i] = (struct quick_size){0};
}

static void allow(tenon_value slot, struct quick_size *size)
{
    uint64_t whole = whole_size_of(slot);

    if (slot.dword == TENON_REAL)
        size->real = 1.5 * fabs(slot.vword.real);
    else
        size->whole = whole + Py_MIN(whole / 2, UINT64_MAX - whole);
}

static void learn_quick(struct typed *typed, const tenon_value *args, int argc)
{
    for (int i = 0; i < argc; i++)
        if (exceeds(args[i], &typed->quick_sizes[i]))
            allow(args[i], &typed->quick_sizes[i]);
    if (typed->streak < STREAK)
        typed->streak++;
    else
        typed->untimed = INTERVAL;
}

static int64_t now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static tenon_status run(tenon_direct *record, const tenon_value *args, int argc,
                        tenon_value *results)
{
    return args ? tenon_direct_call(record, args, argc, results)
                : tenon_direct_next(record, results);
}

tenon_status run_paced(struct typed *typed, tenon_direct *record, const tenon_value *args, int argc,
                       tenon_value *results)
{
    if (!typed->signature->parallel)
        return run(record, args, argc, results);

    int n_sized = args ? Py_MIN(argc, typed->n_parameters) : 0;
    bool is_timed = HAS_GIL && (!typed->may_block || is_only_thread());
    bool was_familiar = is_timed && is_familiar(typed, args, n_sized);

    /* Without a GIL there is nothing to get back, and staying attached would stall a collection. */
    PyThreadState *thread = was_familiar && typed->streak == STREAK ? NULL : PyEval_SaveThread();
    int64_t start = is_timed ? now() : 0;
    tenon_status status = run(record, args, argc, results);
    bool was_quick = is_timed && now() - start < QUICK_NANOSECONDS;

    if (thread)
        PyEval_RestoreThread(thread);
    if (was_quick)
        learn_quick(typed, args, n_sized);
    else if (was_familiar)
        forget_pace(typed);
    return status;
}
