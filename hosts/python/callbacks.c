/* Python callables as values that a plugin can call. One that returns an iterator generates.
 *
 * The runtime may come here from any thread, through another host, while an exception is on its way
 * up, or after Python has finished. The lock is held to convert values, but never while the
 * program's own code runs, nor while waiting for the GIL. */
#include "hosts/python/host.h"

atomic_size_t live_callbacks;

#ifdef Py_GIL_DISABLED
bool has_gil(void)
{
    return PyThreadState_GetUnchecked() != NULL;
}
#else
/* Before 3.12 the current thread state is the process's, and only this gives it safely. */
#ifdef _WIN32
#include <libloaderapi.h>

static PyThreadState *_PyThreadState_UncheckedGet(void)
{
    static void *_Atomic found; /* The stable ABI's DLL does not forward it. */

    if (!found)
        found = (void *)GetProcAddress(GetModuleHandleW(L"python311.dll"), __func__);
    return ((PyThreadState * (*)(void)) found)();
}
#else
__attribute__((weak, visibility("default"))) PyThreadState *_PyThreadState_UncheckedGet(void);
#endif

bool has_gil(void)
{
    if (Py_Version >= 0x030C0000)
        return PyThreadState_GetDict() != NULL;

    const PyThreadState *current = _PyThreadState_UncheckedGet();

    return current && current == PyGILState_GetThisThreadState();
}
#endif

/* A stay in Python, which leaves the GIL and any exception as it found them. */
struct visit {
    bool had_gil;
    PyGILState_STATE gil;
    PyObject *type, *exception, *traceback;
};

static TENON_NOINLINE bool begin_any_visit(struct visit *visit)
{
    if (!python_is_running())
        return false;
    if (!visit->had_gil) {
        tenon_parked *parked = tenon_pause();

        visit->gil = PyGILState_Ensure();
        tenon_unpause(parked);
    }
    PyErr_Fetch(&visit->type, &visit->exception, &visit->traceback);
    return true;
}

static TENON_ALWAYS_INLINE bool begin_visit(struct visit *visit)
{
    visit->type = NULL;
    visit->had_gil = has_gil();
    return TENON_LIKELY(visit->had_gil && !python_is_exiting && !PyErr_Occurred()) ||
           begin_any_visit(visit);
}

static TENON_ALWAYS_INLINE void end_visit(const struct visit *visit)
{
    if (visit->type)
        PyErr_Restore(visit->type, visit->exception, visit->traceback);
    if (!visit->had_gil)
        PyGILState_Release(visit->gil);
}

/* Dropping the last reference to anything but a number or a string may run any code. */
static void let_go(PyObject *object)
{
    bool is_inert = Py_REFCNT(object) > 1 || PyLong_CheckExact(object) ||
                    PyUnicode_CheckExact(object) || PyFloat_CheckExact(object);
    tenon_parked *parked = is_inert ? NULL : tenon_pause();

    Py_DECREF(object);
    tenon_unpause(parked);
}

static PyObject *take_next(PyObject *iterator)
{
    tenon_parked *parked = tenon_pause();
    PyObject *next = PyIter_Next(iterator);

    tenon_unpause(parked);
    return next;
}

static tenon_status refuse_after_exit(void)
{
    return tenon_callback_error("The callback's Python has finished", NULL);
}

/* Takes over `object`, which is NULL after an exception or at the end of an iterator. */
static TENON_NOINLINE tenon_status give_any(PyObject *object, tenon_status status,
                                            tenon_value *result)
{
    tenon_value value;
    bool read = object && read_value(object, &value);

    if (object)
        let_go(object);
    if (!read)
        return PyErr_Occurred() ? report_exception() : tenon_callback_failure(NULL);
    tenon_copy(result, &value);
    return status;
}

static TENON_ALWAYS_INLINE bool give_scalar(PyObject *object, tenon_value *result)
{
    tenon_value value;

    if (TENON_UNLIKELY(!object || !read_scalar(object, &value)))
        return false;
    tenon_copy(result, &value);
    Py_DECREF(object);
    return true;
}

static TENON_ALWAYS_INLINE PyObject *call_on_room(PyObject *callable, const tenon_value *args,
                                                  int argc, PyObject **objects)
{
    PyObject *returned = NULL;
    int made = 0;

    while (made < argc && (objects[made] = make_result(args[made], NULL)))
        made++;

    tenon_parked *parked = tenon_pause();

    if (TENON_LIKELY(made == argc))
        returned = call_vector(callable, objects, (size_t)argc);
    while (made > 0)
        Py_DECREF(objects[--made]);
    tenon_unpause(parked);
    return returned;
}

static TENON_NOINLINE PyObject *call_with_many(PyObject *callable, const tenon_value *args,
                                               int argc)
{
    PyObject **objects = malloc((size_t)argc * sizeof(PyObject *));
    PyObject *returned = objects ? call_on_room(callable, args, argc, objects) : PyErr_NoMemory();

    free((void *)objects);
    return returned;
}

static TENON_ALWAYS_INLINE PyObject *call_with(PyObject *callable, const tenon_value *args,
                                               int argc)
{
    enum { FEW = 4 };
    PyObject *few[FEW] = {0};

    return TENON_LIKELY(argc <= FEW) ? call_on_room(callable, args, argc, few)
                                     : call_with_many(callable, args, argc);
}

/* Takes over `returned`, which is NULL after an exception. */
static TENON_NOINLINE tenon_status give_first(PyObject *returned, tenon_value *result,
                                              void **iteration)
{
    if (!returned || !PyIter_Check(returned))
        return give_any(returned, TENON_LAST, result);

    PyObject *first = take_next(returned);

    if (first || !PyErr_Occurred())
        *iteration = returned;

    tenon_status status = give_any(first, TENON_RESULT, result);

    if (status != TENON_RESULT)
        let_go(returned);
    return status;
}

static tenon_status call_python(void *callable, const tenon_value *args, int argc,
                                tenon_value *result, void **iteration)
{
    struct visit visit;

    if (!begin_visit(&visit))
        return refuse_after_exit();

    PyObject *returned = call_with(callable, args, argc);
    tenon_status status =
        give_scalar(returned, result) ? TENON_LAST : give_first(returned, result, iteration);

    end_visit(&visit);
    return status;
}

static tenon_status resume_python(void *iterator, tenon_value *result)
{
    struct visit visit;

    if (!begin_visit(&visit))
        return refuse_after_exit();

    PyObject *next = take_next(iterator);
    tenon_status status =
        give_scalar(next, result) ? TENON_RESULT : give_any(next, TENON_RESULT, result);

    end_visit(&visit);
    return status;
}

/* Dropping a generator closes it, unless the program still has it and means to go on with it. */
void drop_anywhere(void *object)
{
    struct visit visit;

    if (begin_visit(&visit)) {
        claims_stand = false;
        let_go(object);
        end_visit(&visit);
    }
}

static void release(void *callable)
{
    live_callbacks--;
    drop_anywhere(callable);
}

const tenon_callback python_callback = {call_python, resume_python, drop_anywhere, release};

bool wrap_callable(PyObject *callable, tenon_value *out)
{
    if (!check(tenon_from_callback(&python_callback, callable, "python", out)))
        return false;
    Py_INCREF(callable);
    live_callbacks++;
    tenon_drop_on_leaving();
    return true;
}

PyObject *wrapped_callable(tenon_value value)
{
    return tenon_callback_data(value, &python_callback);
}
