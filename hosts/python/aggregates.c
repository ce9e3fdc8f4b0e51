/* An aggregate, as a function of columns. An iterable has an element for each row, and any other
 * argument stands for all of them. If every column is a buffer of numbers, the rows are a batch. */
#include "hosts/python/direct.h"

struct aggregation {
    struct direct_call *call;
    bool needs_lock;
    int argc;
    PyObject **given;   /* The arguments. */
    PyObject **columns; /* An iterator for each, or NULL. */
};

static bool lock(const struct aggregation *a)
{
    return !a->needs_lock || enter();
}

/* Unlocks. Gives whether the section succeeded, and otherwise sets an exception. */
static bool conclude(const struct aggregation *a, tenon_status status, const tenon_value *args)
{
    if (status > TENON_LAST && !PyErr_Occurred())
        raise_outcome(&a->call->record, status, args, args ? a->argc : 0);

    bool succeeded = status <= TENON_LAST || !PyErr_Occurred();

    if (a->needs_lock)
        tenon_leave();
    return succeeded;
}

static bool refuse_lengths(const struct aggregation *a, int first, int second)
{
    const tenon_function *function = a->call->typed->signature->function;
    char message[400];

    PyOS_snprintf(message, sizeof message,
                  "%.100s: '%.100s' and '%.100s' must have the same length", function->name,
                  function->parameters[first].name, function->parameters[second].name);
    return raise_error(&(tenon_error){205, message, .kind = TENON_WRONG_VALUE});
}

/* Gives NOT_LENT, having stepped no row, if some column is not a buffer of numbers that fit. */
static enum lending step_batch(const struct aggregation *a)
{
    struct direct_call *call = a->call, *lender = open_call(call->typed, a->argc);
    tenon_vector vectors[call->typed->n_parameters + 1];
    uint64_t scalars[a->argc + 1];
    enum lending lending = lender ? LENT : LENDING_FAILED;
    size_t row = 0, rows = 0;

    memset(vectors, 0, sizeof vectors);
    for (int i = 0, first = -1; i < a->argc && lending == LENT; i++) {
        tenon_kind kind = call->typed->parameters[i].kind;
        size_t size = tenon_size_of_kind(kind);
        tenon_value *slot = &lender->slots[i];

        if (!tenon_is_number_kind(kind)) {
            lending = NOT_LENT;
        } else if (!a->columns[i]) {
            vectors[i].data = &scalars[i];
            lending = pack_scalars(kind, &a->given[i], 1, vectors[i].data) ? LENT : NOT_LENT;
        } else if ((lending = lend_numbers(lender, i, a->given[i], kind)) == LENT) {
            vectors[i] = (tenon_vector){slot->vword.sptr, (ptrdiff_t)size, NULL};
            if (slot->dword < 0 || (first >= 0 && (size_t)slot->dword / size != rows))
                lending = NOT_LENT;
            rows = (size_t)slot->dword / size;
            first = i;
        }
    }
    for (int i = a->argc; i < call->typed->n_parameters; i++)
        if (lending == LENT && !(call->typed->parameters[i].qualifiers & TENON_OPTIONAL))
            lending = NOT_LENT;
    if (lending == LENT) {
        enum { MANY_ROWS = 1000 };
        PyThreadState *thread = rows > MANY_ROWS ? PyEval_SaveThread() : NULL;
        tenon_status status = tenon_direct_map(&call->record, vectors, NULL, &row, rows);

        if (thread)
            PyEval_RestoreThread(thread);
        lending = conclude(a, status, NULL) ? LENT : LENDING_FAILED;
    }
    if (lender) {
        tenon_direct_close(&lender->record);
        free_call(lender);
    }
    return lending;
}

/* Fills `row` with new references. Gives false at the end, and after an exception. */
static bool take_row(const struct aggregation *a, PyObject **row)
{
    int ended = -1, going = -1;

    for (int i = 0; i < a->argc; i++) {
        row[i] = !a->columns[i]              ? Py_NewRef(a->given[i])
                 : i > 0 && PyErr_Occurred() ? NULL
                                             : PyIter_Next(a->columns[i]);
        if (a->columns[i])
            *(row[i] ? &going : &ended) = i;
    }
    if (TENON_LIKELY(ended < 0))
        return true;
    if (going >= 0 && !PyErr_Occurred())
        refuse_lengths(a, Py_MIN(ended, going), Py_MAX(ended, going));
    for (int i = 0; i < a->argc; i++)
        Py_XDECREF(row[i]);
    return false;
}

static bool step_rows(const struct aggregation *a)
{
    struct direct_call *call = a->call;
    PyObject *row[a->argc + 1];
    bool is_going = true;

    for (unsigned count = 1; is_going && take_row(a, row); count++) {
        is_going = lock(a) && conclude(a,
                                       read_slots(call, NULL, row)
                                           ? tenon_direct_aggregate(&call->record, TENON_STEP,
                                                                    call->slots, a->argc, NULL)
                                           : TENON_ERROR,
                                       call->slots);
        return_loans(call);
        for (int i = 0; i < a->argc; i++)
            Py_DECREF(row[i]);
        is_going = is_going && (count % 1024 != 0 || PyErr_CheckSignals() == 0);
    }
    return !PyErr_Occurred();
}

static bool find_columns(const struct aggregation *a)
{
    bool has_column = false;

    for (int i = 0; i < a->argc; i++) {
        PyObject *given = a->given[i];
        int kind = a->call->typed->parameters[i].kind;

        if (PyUnicode_Check(given) || (PyBytes_Check(given) && !tenon_is_number_kind(kind)) ||
            (kind == TENON_KIND_HANDLE && is_proxy(given)))
            continue;
        if ((a->columns[i] = PyObject_GetIter(given)))
            has_column = true;
        else if (PyErr_ExceptionMatches(PyExc_TypeError))
            PyErr_Clear();
        else
            return false;
    }
    if (!has_column)
        PyErr_Format(PyExc_TypeError, "%s() takes an iterable, with an element for each row",
                     a->call->typed->signature->function->name);
    return has_column;
}

static PyObject *run(const struct aggregation *a)
{
    struct direct_call *call = a->call;
    tenon_value results[call->typed->n_columns + 1];

    if (!find_columns(a) || !lock(a) ||
        !conclude(a, tenon_direct_call(&call->record, NULL, 0, results), NULL))
        return NULL;

    enum lending lending = a->needs_lock ? NOT_LENT : step_batch(a);

    if (lending == LENDING_FAILED || (lending == NOT_LENT && !step_rows(a)) || !lock(a))
        return NULL;

    tenon_status status = tenon_direct_aggregate(&call->record, TENON_VALUE, NULL, 0, results);
    PyObject *value =
        status <= TENON_LAST ? make_results(call->typed, &call->record, results) : NULL;

    return conclude(a, status, NULL) && status > TENON_LAST ? Py_NewRef(Py_None) : value;
}

PyObject *aggregate(struct typed *typed, PyObject *self, PyObject *const *args, int argc)
{
    if (argc > typed->n_parameters)
        return PyErr_Format(PyExc_TypeError, "%s() takes at most %d arguments, not %d",
                            typed->signature->function->name, typed->n_parameters, argc);

    PyObject *given[argc + 1], *columns[argc + 1];
    struct aggregation a = {open_call(typed, argc), !typed->signature->parallel, argc, given,
                            columns};

    if (!a.call)
        return NULL;
    for (int i = 0, first = self != NULL; i < argc; i++) {
        given[i] = i < first ? self : args[i - first];
        columns[i] = NULL;
    }

    PyObject *value = run(&a);
    bool is_locked = a.needs_lock && tenon_enter();

    if (!tenon_direct_close(&a.call->record) && value) {
        Py_DECREF(value);
        value = raise_latest_error();
    }
    if (is_locked)
        tenon_leave();
    free_call(a.call);
    for (int i = 0; i < argc; i++)
        Py_XDECREF(columns[i]);
    return value;
}
