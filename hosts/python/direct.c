/* Makes a call through a function's direct entry. */
#include "hosts/python/direct.h"

enum { USUAL_ARGUMENTS = 4 };

static bool gives_bytes(const struct typed *typed)
{
    return typed->n_columns == 0 && typed->results->kind == TENON_KIND_BYTES;
}

static TENON_COLD struct typed *describe(const tenon_signature *signature)
{
    const tenon_function *function = signature->function;
    struct typed *typed =
        calloc(1, sizeof *typed + sizeof *typed->quick_sizes * function->n_parameters);

    if (!typed)
        return NULL;
    typed->signature = signature;
    typed->parameters = signature->parameters;
    typed->n_parameters = function->n_parameters;
    typed->n_columns = function->n_columns;
    typed->results = function->n_columns > 0 ? signature->columns : &signature->result;
    typed->is_plain =
        signature->parallel && !signature->aggregate && typed->n_columns <= FEW_ARGUMENTS;
    typed->gives_atoms = gives_atoms(typed);
    typed->is_elementwise = tenon_is_elementwise(signature);
    typed->allocator = gives_bytes(typed) ? &bytes_allocator : NULL;
    typed->gives_number = typed->n_columns == 0 && tenon_is_number_kind(signature->result.kind);
    typed->gives_handle = typed->n_columns == 0 && signature->result.handle;
    tenon_direct_open(&typed->record, sizeof typed->record, signature);
    typed->record.allocator = typed->allocator;
    typed->may_block = !(function->flags & TENON_PURE) && signature->role != TENON_ROLE_PROPERTY &&
                       signature->role != TENON_ROLE_LENGTH;
    return typed;
}

struct typed *typed_of(const tenon_signature *signature)
{
    struct typed *typed = recall(signature);

    if (typed || PyErr_Occurred())
        return typed;
    return (typed = describe(signature)) ? remember(signature, typed) : (void *)PyErr_NoMemory();
}

static TENON_NOINLINE struct direct_call *allocate_call(struct typed *typed, Py_ssize_t argc)
{
    size_t room = (size_t)Py_MAX(argc, typed->n_parameters);
    size_t size = (tenon_direct_size(typed->signature) + 15) & ~(size_t)15;
    struct direct_call *call =
        argc < INT_MAX ? malloc(offsetof(struct direct_call, record) + size +
                                room * sizeof *call->slots + 2 * room * sizeof *call->loans)
                       : NULL;

    if (!call)
        return (void *)PyErr_NoMemory();
    call->typed = typed;
    call->slots = (tenon_value *)((char *)&call->record + size);
    call->loans = (Py_buffer *)(call->slots + room);
    call->n_loans = 0;
    call->kept = NULL;
    tenon_direct_open(&call->record, size, typed->signature);
    call->record.allocator = typed->allocator;
    return call;
}

struct direct_call *open_call(struct typed *typed, Py_ssize_t argc)
{
    struct direct_call *call = HAS_GIL && argc <= typed->n_parameters ? typed->spare : NULL;

    if (TENON_LIKELY(call))
        typed->spare = NULL;
    else if (!(call = allocate_call(typed, argc)))
        return NULL;
    call->argc = (int)argc;
    call->has_started = call->calls_back = false;
    call->seen = NULL;
    return call;
}

void return_loans(struct direct_call *call)
{
    if (TENON_UNLIKELY(call->kept)) {
        tenon_ref_release(call->kept);
        call->kept = NULL;
    }
    while (call->n_loans > 0) {
        Py_buffer *loan = &call->loans[--call->n_loans];

        if (loan->len < 0)
            Py_DECREF(loan->obj);
        else
            PyBuffer_Release(loan);
    }
}

void free_call(struct direct_call *call)
{
    if (call->n_loans > 0 || call->kept)
        return_loans(call);
    if (TENON_LIKELY(HAS_GIL && !call->typed->spare && call->argc <= call->typed->n_parameters))
        call->typed->spare = call;
    else
        free(call);
}

PyObject *raise_outcome(tenon_direct *record, tenon_status status, const tenon_value *args,
                        int argc)
{
    if (status == TENON_FAILED) {
        const char *reason = tenon_direct_reason(record);

        return reason ? raise_failure(reason) : NULL;
    }

    tenon_error error = *tenon_direct_error(record, &wording, args, argc);

    error.kind = kind_of_refusal(&error);
    return raise_error(&error);
}

static TENON_NOINLINE PyObject *finish(const struct callee *callee, tenon_direct *record,
                                       tenon_status status, const tenon_value *args, int argc,
                                       const tenon_value *results)
{
    PyObject *object = status <= TENON_LAST ? make_results(callee->typed, record, results)
                       : PyErr_Occurred()   ? NULL /* A closure's. */
                                            : raise_outcome(record, status, args, argc);

    tenon_direct_close(record);
    return object || PyErr_Occurred() ? object : Py_NewRef(callee->failure);
}

static PyObject *read_and_call(const struct callee *callee, PyObject *self, PyObject *const *args,
                               Py_ssize_t argc)
{
    struct typed *typed = callee->typed;
    struct direct_call *call = open_call(typed, argc);
    tenon_value seen[FEW_ARGUMENTS];
    PyObject *object = NULL;

    if (!call)
        return NULL;
    if (!callee->generates && argc <= FEW_ARGUMENTS)
        call->seen = seen;
    if (!read_slots(call, self, args)) {
        tenon_direct_close(&call->record);
    } else if (callee->generates) {
        return make_direct_iterator(call);
    } else {
        tenon_value results[typed->n_columns + 1];
        tenon_status status =
            call->calls_back ||
                    (argc <= typed->n_parameters && is_quick(typed, call->slots, call->argc))
                ? tenon_direct_call(&call->record, call->slots, call->argc, results)
                : run_paced(typed, &call->record, call->slots, call->argc, results);

        object = finish(callee, &call->record, status, call->slots, call->argc, results);
    }
    free_call(call);
    return object;
}

static PyObject *call_directly(const struct callee *callee, PyObject *self, PyObject *const *args,
                               Py_ssize_t n_args)
{
    Py_ssize_t argc = n_args + (self != NULL);

    if (callee->signature->role == TENON_ROLE_AGGREGATE)
        return aggregate(callee->typed, self, args, (int)Py_MIN(argc, INT_MAX));
    if (wants_ufunc(callee, args, n_args, NULL))
        return call_ufunc(callee, args, n_args, NULL);
    if (callee->signature->parallel)
        return read_and_call(callee, self, args, argc);
    if (!enter())
        return NULL;

    PyObject *object = read_and_call(callee, self, args, argc);

    tenon_leave();
    return object;
}

static TENON_NOINLINE PyObject *call_paced(const struct callee *callee, const tenon_value *slots,
                                           int argc)
{
    struct typed *typed = callee->typed;
    tenon_value results[FEW_ARGUMENTS];
    tenon_direct record;

    tenon_direct_open(&record, sizeof record, typed->signature);
    record.allocator = typed->allocator;
    return finish(callee, &record, run_paced(typed, &record, slots, argc, results), slots, argc,
                  results);
}

static TENON_ALWAYS_INLINE void end_quick_call(struct typed *typed)
{
    typed->record.next = typed->record.first;
    typed->is_record_busy = false;
}

static TENON_NOINLINE PyObject *finish_quick_call(const struct callee *callee, tenon_status status,
                                                  const tenon_value *slots, int argc,
                                                  const tenon_value *results)
{
    PyObject *object = finish(callee, &callee->typed->record, status, slots, argc, results);

    end_quick_call(callee->typed);
    return object;
}

static TENON_NOINLINE PyObject *finish_with_handle(struct typed *typed, void *body)
{
    if (TENON_UNLIKELY(!typed->result_class))
        typed->result_class = class_of_handle(typed->results->handle);

    PyObject *proxy = make_counted_proxy(typed->result_class, &typed->record, body);

    tenon_direct_clear(&typed->record);
    end_quick_call(typed);
    return proxy;
}

/* No argument is larger than in the calls that were quick. */
static TENON_ALWAYS_INLINE PyObject *call_familiar(const struct callee *callee,
                                                   const tenon_value *slots, int argc)
{
    struct typed *typed = callee->typed;
    tenon_value results[FEW_ARGUMENTS];

    if (TENON_UNLIKELY(typed->is_record_busy || !is_quick(typed, NULL, 0)))
        return call_paced(callee, slots, argc);
    typed->is_record_busy = true;

    tenon_status status = typed->record.entry(&typed->record, slots, argc, results).status;
    bool is_number = TENON_LIKELY(status == TENON_LAST) && TENON_LIKELY(typed->gives_number) &&
                     TENON_LIKELY(!typed->record.owned);

    if (TENON_LIKELY(is_number && results->dword == TENON_INTEGER))
        return end_quick_call(typed), make_integer(tenon_integer_of(*results));
    if (TENON_LIKELY(is_number && results->dword == TENON_REAL))
        return end_quick_call(typed), make_real(tenon_real_of(*results));
    if (status == TENON_LAST && typed->gives_handle && results->dword == TENON_HANDLE)
        return finish_with_handle(typed, tenon_body_of(*results));
    return finish_quick_call(callee, status, slots, argc, results);
}

/* For calls that read enough arguments for one more call not to matter. */
static TENON_NOINLINE PyObject *call_familiar_apart(const struct callee *callee,
                                                    const tenon_value *slots, int argc)
{
    return call_familiar(callee, slots, argc);
}

/* Room on the stack for the elements of short lists. */
struct scratch {
    _Alignas(16) char bytes[1024];
    size_t used;
};

static bool read_short_list(PyObject *object, const tenon_declared *type, struct scratch *scratch,
                            tenon_value *slot)
{
    PyObject *const *items = type->qualifiers & TENON_WRITTEN ? NULL : items_of(object);
    size_t count = items ? (size_t)Py_SIZE(object) : 0;
    size_t size = count * tenon_size_of_kind(type->element);
    char *elements = scratch->bytes + scratch->used;

    if (!items || size > sizeof scratch->bytes - scratch->used)
        return false;
    scratch->used += (size + 15) & ~(size_t)15;
    *slot = tenon_span_slot(size, elements);
    return pack_scalars(type->element, items, count, elements);
}

/* After read_scalar(): reads what needs nothing borrowed but the object itself, or returns false.
 * It runs no Python code. The entry refuses a slot of the wrong type. */
static bool read_plain(struct typed *typed, int position, PyObject *object, struct scratch *scratch,
                       tenon_value *slot)
{
    int kind = typed->parameters[position].kind;

    if (kind == TENON_KIND_ARRAY)
        return read_short_list(object, &typed->parameters[position], scratch, slot);
    if (kind == TENON_KIND_HANDLE && is_proxy(object)) {
        if (HAS_GIL)
            typed->quick_sizes[position].handle_class = ((struct proxy *)object)->class->type;
        return tenon_copy(slot, &((struct proxy *)object)->value), true;
    }
    if (kind == TENON_KIND_BOOL && PyBool_Check(object))
        return *slot = tenon_bool_slot(object == Py_True), true;
    if (kind != TENON_KIND_TEXT && kind != TENON_KIND_BYTES && kind != TENON_KIND_C_STRING)
        return false;
    if (PyUnicode_CheckExact(object))
        return borrow_text(object, slot);
    if (!PyBytes_CheckExact(object) || kind == TENON_KIND_TEXT)
        return false;
    *slot = tenon_slot(Py_SIZE(object), (intptr_t)PyBytes_AsString(object));
    return true;
}

/* Goes on with call_plainly(), from the first argument that is not a familiar number or handle. */
static TENON_NOINLINE PyObject *call_with_rest(const struct callee *callee, PyObject *self,
                                               PyObject *const *args, tenon_value *slots,
                                               int n_read, int argc)
{
    struct typed *typed = callee->typed;
    struct scratch scratch;
    int first = self != NULL;

    scratch.used = 0;
    for (int i = n_read; i < argc; i++) {
        PyObject *object = args[i - first];

        if (!read_scalar(object, &slots[i]) && !read_plain(typed, i, object, &scratch, &slots[i]))
            return call_directly(callee, self, args, argc - first);
    }
    return is_familiar(typed, slots, argc) ? call_familiar_apart(callee, slots, argc)
                                           : call_paced(callee, slots, argc);
}

/* Reads a number that is no larger than `size`, or a handle of its class. */
static TENON_ALWAYS_INLINE bool read_familiar(PyObject *object, const struct quick_size *size,
                                              tenon_value *slot)
{
    if (TENON_LIKELY(PyLong_CheckExact(object))) {
        intptr_t n;

        if (TENON_UNLIKELY(!read_word(object, &n)) || TENON_UNLIKELY(magnitude_of(n) > size->whole))
            return false;
        slot->dword = TENON_INTEGER;
        slot->vword.integer = n;
        return true;
    }
    if (PyFloat_CheckExact(object)) {
        *slot = tenon_from_real(read_real(object));
        return TENON_LIKELY(!exceeds(*slot, size));
    }
    if (Py_TYPE(object) != size->handle_class)
        return false;
    tenon_copy(slot, &((struct proxy *)object)->value);
    return true;
}

/* A plain parallel function that is given a few arguments, none of which needs a loan. */
static TENON_ALWAYS_INLINE PyObject *call_plainly(int usual, const struct callee *callee,
                                                  PyObject *self, PyObject *const *args)
{
    struct typed *typed = callee->typed;
    int first = self != NULL, argc = first + usual;
    tenon_value slots[USUAL_ARGUMENTS + 1];

    if (self)
        tenon_copy(slots, &((struct proxy *)self)->value);
    else if (usual == 0)
        *slots = tenon_null(); /* Never read, but compilers cannot tell. */
#pragma GCC unroll 4
    for (int i = first; i < argc; i++)
        if (TENON_UNLIKELY(!read_familiar(args[i - first], &typed->quick_sizes[i], &slots[i])))
            return call_with_rest(callee, self, args, slots, i, argc);
    return argc > 2 ? call_familiar_apart(callee, slots, argc) : call_familiar(callee, slots, argc);
}

static TENON_ALWAYS_INLINE PyObject *start_plainly(int usual, const struct callee *callee,
                                                   PyObject *const *args)
{
    struct direct_call *call = open_call(callee->typed, usual);

    if (TENON_UNLIKELY(!call))
        return NULL;
    for (int i = 0; i < usual; i++)
        if (TENON_UNLIKELY(!read_scalar(args[i], &call->slots[i]))) {
            free_call(call);
            return call_directly(callee, NULL, args, usual);
        }
    return make_direct_iterator(call);
}

static const struct callee *callee_behind(PyObject *bound)
{
    return &((struct bound_callee *)bound)->callee;
}

static PyObject *call_function(PyObject *bound, PyObject *const *args, Py_ssize_t count,
                               PyObject *keywords)
{
    return call_callee(callee_behind(bound), NULL, args, count, keywords);
}

/* The loop over the arguments is most of what a call costs, so each number of them has its code. */
#define CALLER(name, usual, quickly)                                                \
    static PyObject *name(PyObject *bound, PyObject *const *args, Py_ssize_t count, \
                          PyObject *keywords)                                       \
    {                                                                               \
        if (TENON_UNLIKELY(count != (usual) || keywords))                           \
            return call_function(bound, args, count, keywords);                     \
        return quickly;                                                             \
    }
#define CALL_OF(usual) \
    CALLER(call_of_##usual, usual, call_plainly(usual, callee_behind(bound), NULL, args))

CALL_OF(0)
CALL_OF(1)
CALL_OF(2)
CALL_OF(3)
CALL_OF(4)
CALLER(start_of_1, 1, start_plainly(1, callee_behind(bound), args))
CALLER(start_of_any, callee_behind(bound)->typed->n_parameters,
       start_plainly((int)count, callee_behind(bound), args))

fast_call *direct_caller_of(const struct typed *typed)
{
    static fast_call *const callers[USUAL_ARGUMENTS + 1] = {call_of_0, call_of_1, call_of_2,
                                                            call_of_3, call_of_4};

    if (typed->is_plain && typed->signature->function->start)
        return typed->n_parameters == 1 ? start_of_1 : start_of_any;
    return typed->is_plain && typed->n_parameters <= USUAL_ARGUMENTS ? callers[typed->n_parameters]
                                                                     : call_function;
}

PyObject *call_typed(const struct callee *callee, PyObject *self, PyObject *const *args,
                     Py_ssize_t n_args)
{
    if (n_args > USUAL_ARGUMENTS || callee->generates || !callee->typed->is_plain ||
        n_args + (self != NULL) > callee->typed->n_parameters)
        return call_directly(callee, self, args, n_args);

    tenon_value slots[USUAL_ARGUMENTS + 1];

    *slots = self ? ((struct proxy *)self)->value : tenon_null();
    return call_with_rest(callee, self, args, slots, self != NULL, (int)n_args + (self != NULL));
}

#define METHOD_OF(usual)                                                                 \
    static __attribute__((nonnull(1)))                                                   \
    PyObject *method_of_##usual(PyObject *self, PyObject *const *args, Py_ssize_t count, \
                                PyObject *keywords, const struct callee *method)         \
    {                                                                                    \
        if (TENON_UNLIKELY(count != (usual) || keywords))                                \
            return call_callee(method, self, args, count, keywords);                     \
        return call_plainly(usual, method, self, args);                                  \
    }

METHOD_OF(0)
METHOD_OF(1)
METHOD_OF(2)

method_call *direct_method_caller_of(const struct typed *typed)
{
    static method_call *const callers[] = {method_of_0, method_of_1, method_of_2};
    size_t usual = (size_t)typed->n_parameters - 1;

    return typed->is_plain && !typed->signature->function->start && usual < Py_ARRAY_LENGTH(callers)
               ? callers[usual]
               : NULL;
}
