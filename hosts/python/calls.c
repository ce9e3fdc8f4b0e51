/* Makes a call from Python: matches its arguments to parameters, and hands back its outcome. */
#include "hosts/python/host.h"

static method_call *method_caller_of(const struct callee *callee);

static struct callee describe(tenon_value value, const tenon_function *function,
                              const tenon_library *library)
{
    const tenon_signature *signature = tenon_signature_of(function);
    bool is_direct = signature && tenon_has_direct_entry(signature);
    struct callee callee = {value,
                            function,
                            signature,
                            is_direct ? typed_of(signature) : NULL,
                            library,
                            Py_None,
                            function && function->start,
                            NULL};

    callee.as_method = method_caller_of(&callee);
    if (function && !signature)
        PyErr_NoMemory();
    if (is_direct && !callee.typed)
        callee.signature = NULL;
    return callee;
}

struct callee callee_of(tenon_value value)
{
    return describe(value, tenon_function_of(value), NULL);
}

struct callee callee_in(const tenon_library *library, const tenon_function *function)
{
    struct callee callee = describe(tenon_null(), function, library);

    if (callee.signature && !callee.typed &&
        !check(tenon_lookup(library, function->name, &callee.value)))
        callee.signature = NULL;
    return callee;
}

static TENON_ALWAYS_INLINE PyObject *perform(const struct callee *callee, const tenon_value *values,
                                             int count)
{
    tenon_value result;

    if (callee->generates)
        return make_iterator(callee, values, count);

    int status = tenon_call_holding(callee->value, values, count, &result);

    if (TENON_LIKELY(status == TENON_RESULT))
        return make_result(result, callee->function);
    if (status == TENON_FAILED)
        return Py_NewRef(callee->failure);
    if (status == (TENON_HOLDING | TENON_ERROR))
        tenon_explain_call(&wording, callee->signature, values, count);
    return finish_holding(status, &result, callee->function);
}

/* A parameter that is named like a Python keyword is passed with an underscore after its name. */
static int position_of(const tenon_function *function, const char *keyword, size_t length)
{
    int position = tenon_position_of(function, keyword, length);

    return position < 0 && length > 0 && keyword[length - 1] == '_'
               ? tenon_position_of(function, keyword, length - 1)
               : position;
}

/* Puts each keyword argument in its parameter's place in `ordered`. */
static bool place_keywords(const tenon_function *function, PyObject *keywords,
                           PyObject *const *args, Py_ssize_t n_filled, PyObject **ordered)
{
    for (Py_ssize_t i = 0; i < PyTuple_Size(keywords); i++) {
        Py_ssize_t length;
        const char *keyword = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(keywords, i), &length);

        if (!keyword)
            return false;

        int position = position_of(function, keyword, (size_t)length);

        if (position < n_filled || ordered[position]) {
            PyErr_Format(
                PyExc_TypeError, "%s() got %s '%s'", function ? function->name : "function",
                position < 0 ? "an unexpected keyword argument" : "multiple values for argument",
                keyword);
            return false;
        }
        ordered[position] = args[i];
    }
    return true;
}

/* Any number of arguments, gathered in a list, which is what keeps them alive. */
static PyObject *gather_and_call(const struct callee *callee, const tenon_value *self,
                                 PyObject *const *args, Py_ssize_t n_args)
{
    Py_ssize_t first = self != NULL, count = first + n_args;
    tenon_value list, value;
    size_t size;

    if (count >= INT_MAX)
        return PyErr_Format(PyExc_OverflowError, "too many arguments");
    if (!check(tenon_new_structure(TENON_LIST, (size_t)count, &list)) ||
        (self && !check(tenon_add(list, *self))))
        return NULL;
    for (Py_ssize_t i = first; i < count; i++)
        if (!(read_scalar(args[i - first], &value) ||
              read_argument(args[i - first], callee->signature, i, &value)) ||
            !check(tenon_add(list, value)))
            return NULL;
    return perform(callee, tenon_list_elements(list, &size), (int)count);
}

enum { MOST_SCALARS = 1000 };

/* A pause keeps only a few locals alive, so only scalars can stay on the stack. */
static TENON_NOINLINE PyObject *call_with_many(const struct callee *callee, const tenon_value *self,
                                               PyObject *const *args, Py_ssize_t n_args)
{
    if (n_args <= MOST_SCALARS) {
        tenon_value values[n_args + 1];
        int first = self != NULL, read = 0;

        if (self)
            tenon_copy(values, self);
        while (read < n_args && read_scalar(args[read], &values[first + read]))
            read++;
        if (read == n_args)
            return perform(callee, values, first + read);
    }
    if (!enter())
        return NULL;

    PyObject *result = gather_and_call(callee, self, args, n_args);

    tenon_leave();
    return result;
}

/* From the first argument that has to be put in the heap, the lock is what keeps them alive. A
 * proxy keeps its own value. */
static TENON_NOINLINE PyObject *read_rest_and_call(const struct callee *callee, tenon_value *values,
                                                   int count, PyObject *const *args,
                                                   PyObject *const *end)
{
    while (args < end && (read_scalar(*args, &values[count]) || read_proxy(*args, &values[count])))
        args++, count++;
    if (args == end)
        return perform(callee, values, count);
    if (!enter())
        return NULL;
    while (args < end && (read_scalar(*args, &values[count]) ||
                          read_argument(*args, callee->signature, count, &values[count])))
        args++, count++;

    PyObject *result = args == end ? perform(callee, values, count) : NULL;

    tenon_leave();
    return result;
}

static TENON_ALWAYS_INLINE PyObject *call_in_order(const struct callee *callee,
                                                   const tenon_value *self, PyObject *const *args,
                                                   Py_ssize_t n_args)
{
    tenon_value values[FEW_ARGUMENTS + 1];
    int first = self != NULL;

    if (TENON_UNLIKELY(n_args > FEW_ARGUMENTS))
        return call_with_many(callee, self, args, n_args);
    if (n_args == 0)
        return perform(callee, self, first);
    if (self)
        tenon_copy(values, self);
#pragma GCC unroll 3
    for (int i = 0; i < n_args; i++)
        if (TENON_UNLIKELY(!read_scalar(args[i], &values[first + i])))
            return read_rest_and_call(callee, values, first + i, args + i, args + n_args);
    return perform(callee, values, first + (int)n_args);
}

static const tenon_value *value_of(PyObject *self)
{
    return self ? &((struct proxy *)self)->value : NULL;
}

/* A parameter that is left out gets None, which asks for its default. */
static TENON_NOINLINE PyObject *call_with_keywords(const struct callee *callee, PyObject *self,
                                                   PyObject *const *args, Py_ssize_t n_positional,
                                                   PyObject *keywords)
{
    Py_ssize_t first = self != NULL, n_filled = first + n_positional;
    Py_ssize_t count = Py_MAX(n_filled, tenon_count_named(callee->function));
    PyObject *few[FEW_ARGUMENTS] = {0}, *result = NULL;
    PyObject **ordered = count > FEW_ARGUMENTS ? PyMem_Calloc((size_t)count, sizeof *few) : few;

    if (!ordered)
        return PyErr_NoMemory();
    if (place_keywords(callee->function, keywords, args + n_positional, n_filled, ordered)) {
        for (Py_ssize_t i = first; i < count; i++)
            ordered[i] = i < n_filled ? args[i - first] : ordered[i] ? ordered[i] : Py_None;
        result = call_callee(callee, self, ordered + first, count - first, NULL);
    }
    if (ordered != few)
        PyMem_Free((void *)ordered);
    return result;
}

TENON_NOINLINE PyObject *call_callee(const struct callee *callee, PyObject *self,
                                     PyObject *const *args, Py_ssize_t n_positional,
                                     PyObject *keywords)
{
    if (TENON_UNLIKELY(keywords))
        return wants_ufunc(callee, args, n_positional, keywords)
                   ? call_ufunc(callee, args, n_positional, keywords)
                   : call_with_keywords(callee, self, args, n_positional, keywords);
    if (!TENON_HAS_HEAP || callee->typed)
        return call_typed(callee, self, args, n_positional);
    if (!may_wait() || (self && !hold_as_value((struct proxy *)self)))
        return NULL;
    return call_in_order(callee, value_of(self), args, n_positional);
}

/* The same, compiled for the number of arguments that the callee is usually given. The loop over
 * them is most of what a call costs here. */
static TENON_ALWAYS_INLINE PyObject *call_expecting(Py_ssize_t usual, const struct callee *callee,
                                                    PyObject *const *args, Py_ssize_t n_positional,
                                                    PyObject *keywords, PyObject *self)
{
    if (TENON_UNLIKELY(n_positional != usual || keywords || python_is_exiting))
        return call_callee(callee, self, args, n_positional, keywords);
    return call_in_order(callee, value_of(self), args, usual);
}

#define FUNCTION_OF(usual)                                                                 \
    static PyObject *call_function_of_##usual(PyObject *bound, PyObject *const *args,      \
                                              Py_ssize_t count, PyObject *keywords)        \
    {                                                                                      \
        return call_expecting(usual, &((struct bound_callee *)bound)->callee, args, count, \
                              keywords, NULL);                                             \
    }

FUNCTION_OF(0)
FUNCTION_OF(1)
FUNCTION_OF(2)
FUNCTION_OF(3)

PyCFunction caller_of(const struct callee *callee)
{
    static fast_call *const callers[] = {call_function_of_0, call_function_of_1, call_function_of_2,
                                         call_function_of_3};
    int usual = Py_MIN(tenon_count_named(callee->function), (int)Py_ARRAY_LENGTH(callers) - 1);

    return (PyCFunction)(void (*)(void))(
        !TENON_HAS_HEAP || callee->typed ? direct_caller_of(callee->typed) : callers[usual]);
}

#define METHOD_OF(usual)                                                           \
    static PyObject *call_method_of_##usual(PyObject *self, PyObject *const *args, \
                                            Py_ssize_t count, PyObject *keywords,  \
                                            const struct callee *method)           \
    {                                                                              \
        if (TENON_UNLIKELY(((struct proxy *)self)->is_by_count))                   \
            return call_callee(method, self, args, count, keywords);               \
        return call_expecting(usual, method, args, count, keywords, self);         \
    }

METHOD_OF(0)
METHOD_OF(1)

static PyObject *call_any_method(PyObject *self, PyObject *const *args, Py_ssize_t count,
                                 PyObject *keywords, const struct callee *method)
{
    return call_callee(method, self, args, count, keywords);
}

static method_call *method_caller_of(const struct callee *callee)
{
    if (TENON_HAS_HEAP && !callee->typed)
        return tenon_count_named(callee->function) > 1 ? call_method_of_1 : call_method_of_0;

    method_call *tuned = callee->typed ? direct_method_caller_of(callee->typed) : NULL;

    return tuned ? tuned : call_any_method;
}
