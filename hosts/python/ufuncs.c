/* The inner loops of NumPy's ufuncs, for elementwise functions. tenon/_arrays.py chooses the types.
 *
 * A loop runs without the GIL. It gives whole runs of elements to the batch entry, and whatever
 * that cannot do, it does by single calls, so an element means just what a scalar would. */
#include "hosts/python/direct.h"

#include <fenv.h>
#include <stdio.h>

/* NumPy is not needed to build this. Its ABI has had these since before version 1.0. */
typedef void ufunc_loop(char **data, const intptr_t *count, const intptr_t *strides, void *loop);
typedef PyObject *ufunc_maker(ufunc_loop **functions, void **data, const char *types, int n_loops,
                              int n_inputs, int n_outputs, int identity, const char *name,
                              const char *doc, int unused);
enum { MAKER_IN_TABLE = 1, NO_IDENTITY = -1 };

/* How many elements are converted at a time: few enough to stay in the cache. */
enum { RUN = 2048 };

struct loop {
    const tenon_signature *signature;
    const char
        *kinds; /* Of the elements that come for each parameter; 0 for one that is left out. */
};

/* One visit from NumPy. */
struct sweep {
    tenon_direct call;
    const char *kinds;
    int n_in, n_out;
    tenon_vector *in, *out;
};

static char *element_of(tenon_vector vector, size_t row)
{
    return (char *)vector.data + (ptrdiff_t)row * vector.stride;
}

/* NumPy goes on to any other runs, so only the first exception is kept. */
static void raise_once(struct sweep *sweep, tenon_status status, const tenon_value *args)
{
    PyGILState_STATE gil = PyGILState_Ensure();

    if (!PyErr_Occurred() && status != TENON_LAST)
        raise_outcome(&sweep->call, status, args, sweep->n_in);
    if (!PyErr_Occurred()) {
        char reason[256];

        snprintf(reason, sizeof reason,
                 "%s gave no result for an element, and an array cannot hold None",
                 sweep->call.signature->function->name);
        raise_failure(reason);
    }
    PyGILState_Release(gil);
}

static bool call_singly(struct sweep *sweep, size_t row)
{
    const tenon_declared *types = tenon_result_types(sweep->call.signature);
    tenon_value args[Py_MAX(sweep->n_in, 1)], results[Py_MAX(sweep->n_out, 1)];

    for (int i = 0; i < sweep->n_in; i++)
        args[i] = sweep->kinds[i] ? tenon_unpack(sweep->kinds[i], element_of(sweep->in[i], row))
                                  : tenon_null();
    tenon_direct_close(&sweep->call);

    tenon_status status = tenon_direct_call(&sweep->call, args, sweep->n_in, results);

    for (int i = 0; i < sweep->n_out; i++) {
        if (status != TENON_LAST || tenon_is_absent(results[i])) {
            raise_once(sweep, status, args);
            return false;
        }
        tenon_pack(types[i].kind, results[i], element_of(sweep->out[i], row));
    }
    return true;
}

/* Gives how many of the elements from `first` on it has done. */
static size_t call_in_batch(struct sweep *sweep, size_t first, size_t count)
{
    tenon_vector in[Py_MAX(sweep->n_in, 1)], out[Py_MAX(sweep->n_out, 1)];
    size_t done = 0;

    tenon_direct_close(&sweep->call);
    for (int i = 0; i < sweep->n_in; i++) {
        tenon_kind kind = sweep->call.signature->parameters[i].kind;
        ptrdiff_t stride = sweep->in[i].stride;

        in[i] = (tenon_vector){sweep->kinds[i] ? element_of(sweep->in[i], first) : NULL,
                               .stride = stride};
        if (!sweep->kinds[i] || sweep->kinds[i] == (char)kind)
            continue;
        if (!tenon_is_number_kind(kind))
            return 0;

        tenon_value converted =
            tenon_direct_array(&sweep->call, &(tenon_declared){TENON_KIND_ARRAY, .element = kind},
                               &(tenon_array){in[i].data, stride ? count : 1, stride,
                                              .element = (tenon_kind)sweep->kinds[i]});

        if (converted.dword == TENON_UNFIT)
            return 0;
        in[i] = (tenon_vector){converted.vword.sptr,
                               .stride = stride ? (ptrdiff_t)tenon_size_of_kind(kind) : 0};
    }
    for (int i = 0; i < sweep->n_out; i++)
        out[i] = (tenon_vector){element_of(sweep->out[i], first), .stride = sweep->out[i].stride};
    tenon_direct_map(&sweep->call, in, out, &done, count);
    return done;
}

/* Whether an element's first argument is the result before it, as in reduce() and accumulate(). */
static bool is_recurrent(const struct sweep *sweep)
{
    for (int i = 0; i < sweep->n_in; i++)
        if (sweep->kinds[i] && element_of(sweep->in[i], 1) == sweep->out->data)
            return true;
    return false;
}

static void run_loop(char **data, const intptr_t *dimensions, const intptr_t *strides, void *chosen)
{
    const struct loop *loop = chosen;
    int n_in = loop->signature->function->n_parameters,
        n_out = tenon_count_results(loop->signature);
    tenon_vector vectors[n_in + n_out];
    struct sweep sweep = {
        .kinds = loop->kinds, .n_in = n_in, .n_out = n_out, .in = vectors, .out = vectors + n_in};
    size_t count = (size_t)*dimensions;

    for (int i = 0; i < n_in + n_out; i++)
        vectors[i] = i < n_in && !loop->kinds[i] ? (tenon_vector){0}
                                                 : (tenon_vector){*data++, .stride = *strides++};
    tenon_direct_open(&sweep.call, sizeof sweep.call, loop->signature);

    /* A pure function can be called again for the element that stopped a batch. */
    for (size_t row = 0, end = 0; row == end && row < count;) {
        end = count - row > RUN ? row + RUN : count;
        row += is_recurrent(&sweep) ? 0 : call_in_batch(&sweep, row, end - row);
        while (row < end && call_singly(&sweep, row))
            row++;
    }
    tenon_direct_close(&sweep.call);

    /* NumPy would warn of these, even for comparing a NaN, and a scalar call does not. */
    if (fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT))
        feclearexcept(FE_ALL_EXCEPT);
}

/* NumPy copies none of what it is given, and a ufunc is kept for as long as its function is. */
static PyObject *make_ufunc(PyObject *binding, PyObject *args)
{
    const tenon_signature *signature = ((struct bound_callee *)binding)->callee.signature;
    const tenon_function *function = signature->function;
    PyObject *capsule;
    const char *name, *kinds, *types;
    Py_ssize_t n_kinds, n_types;

    if (!PyArg_ParseTuple(args, "Osy#y#", &capsule, &name, &kinds, &n_kinds, &types, &n_types))
        return NULL;

    size_t count = function->n_parameters > 0 ? (size_t)(n_kinds / function->n_parameters) : 0;

    if (count == 0)
        return PyErr_Format(PyExc_TypeError, "a ufunc needs at least one parameter");

    ufunc_maker **table = PyCapsule_GetPointer(capsule, NULL);
    size_t name_size = strlen(name) + 1, text_size = (size_t)(n_kinds + n_types) + name_size;
    struct loop *loops =
        table ? malloc(count * (sizeof *loops + 2 * sizeof(void *)) + text_size) : NULL;

    if (!loops)
        return table ? PyErr_NoMemory() : NULL;

    void **data = (void **)(loops + count);
    ufunc_loop **functions = (ufunc_loop **)(data + count);
    char *own_kinds = memcpy(functions + count, kinds, (size_t)n_kinds);
    char *own_types = memcpy(own_kinds + n_kinds, types, (size_t)n_types);
    char *own_name = memcpy(own_types + n_types, name, name_size);
    int n_out = tenon_count_results(signature);

    for (size_t i = 0; i < count; i++) {
        loops[i] = (struct loop){signature, own_kinds + i * (size_t)function->n_parameters};
        data[i] = &loops[i];
        functions[i] = run_loop;
    }
    return table[MAKER_IN_TABLE](functions, data, own_types, (int)count,
                                 (int)((size_t)n_types / count) - n_out, n_out, NO_IDENTITY,
                                 own_name, function->doc, 0);
}

PyObject *describe_elementwise(PyObject *binding, PyObject *Py_UNUSED(unused))
{
    static PyMethodDef maker = {"make_ufunc", make_ufunc, METH_VARARGS, NULL};
    const struct callee *callee = &((struct bound_callee *)binding)->callee;

    if (!callee->typed || !callee->typed->is_elementwise)
        return PyErr_Format(PyExc_TypeError, "only a pure parallel function of numbers is a ufunc");

    const tenon_signature *signature = callee->signature;
    const tenon_function *function = signature->function;
    PyObject *parameters = PyList_New(0), *results = PyList_New(0);

    for (int i = 0; parameters && i < function->n_parameters; i++)
        append(&parameters,
               Py_BuildValue("(sii)", function->parameters[i].name, signature->parameters[i].kind,
                             signature->parameters[i].qualifiers & TENON_OPTIONAL));
    for (int i = 0; results && i < tenon_count_results(signature); i++)
        append(&results, PyLong_FromLong(tenon_result_types(signature)[i].kind));
    return Py_BuildValue("(NsNNN)", PyLong_FromVoidPtr((void *)signature), function->name,
                         parameters, results, PyCFunction_NewEx(&maker, binding, NULL));
}

/* NumPy's scalars have __array__ too, but no dimensions. */
static bool is_array(PyObject *object)
{
    if (object == Py_None || PyLong_Check(object) || PyFloat_Check(object) ||
        !PyObject_HasAttrString(object, "__array__"))
        return false;

    PyObject *dimensions = PyObject_GetAttrString(object, "ndim");
    bool has_some = !dimensions || PyObject_IsTrue(dimensions);

    Py_XDECREF(dimensions);
    PyErr_Clear();
    return has_some;
}

bool wants_ufunc(const struct callee *callee, PyObject *const *args, Py_ssize_t n_positional,
                 PyObject *keywords)
{
    if (!callee->typed || !callee->typed->is_elementwise)
        return false;
    for (Py_ssize_t i = 0; i < n_positional + (keywords ? PyTuple_Size(keywords) : 0); i++)
        if (is_array(args[i]) || (i >= n_positional && PyTuple_Check(args[i])))
            return true; /* A tuple may be the `out` of several columns. */
    return false;
}

PyObject *call_ufunc(const struct callee *callee, PyObject *const *args, Py_ssize_t n_positional,
                     PyObject *keywords)
{
    const char *binding = (const char *)callee - offsetof(struct bound_callee, callee);
    Py_ssize_t count = n_positional + (keywords ? PyTuple_Size(keywords) : 0);
    PyObject *all = PyList_New(0);

    for (Py_ssize_t i = 0; all && i < count; i++)
        append(&all, Py_NewRef(args[i]));
    return PyObject_CallMethod(support(), "call_ufunc", keywords ? "ONnO" : "ONn", binding, all,
                               n_positional, keywords);
}
