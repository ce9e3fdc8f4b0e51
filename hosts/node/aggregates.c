/* The steps of an aggregate, which tenon/functions.js takes in turn and ends with native_stop(). */
#include "hosts/node/host.h"

static struct call *subject_of(napi_env env)
{
    return &((struct run *)address_in(realm_of(env)->wire->subject))->call;
}

static napi_value begin(struct call *call, napi_callback_info info)
{
    tenon_value unused[width_of(call)];
    tenon_status status = tenon_direct_call(&call->record, NULL, 0, unused);

    (void)info;
    if (status == TENON_ERROR)
        ends_quietly(call, status, NULL, 0);
    return status == TENON_ERROR ? NULL : make_number(call->realm->env, number_for(run_of(call)));
}

/* Gives the run's address. A row's arguments are needed only while it is added. */
napi_value native_begin(napi_env env, napi_callback_info info)
{
    struct run *run = new_run(realm_of(env));

    if (!run)
        return NULL;
    run->call.buffers = BORROW;
    run->call.outlives_arguments = false;

    napi_value address = run_call(&run->call, begin, info);

    if (!address)
        let_go(&run->held);
    return address;
}

static napi_value add_row(struct call *call, napi_callback_info info)
{
    int argc = call->realm->wire->count;
    tenon_value args[argc + 1];

    if (!read_arguments(call, info, args, argc))
        return NULL;

    tenon_status status = tenon_direct_aggregate(&call->record, TENON_STEP, args, argc, NULL);

    if (status != TENON_LAST)
        ends_quietly(call, status, args, argc);
    end_loans(call);
    return NULL;
}

napi_value native_add_row(napi_env env, napi_callback_info info)
{
    return run_call(subject_of(env), add_row, info);
}

/* False, with no exception, if the typed array is not wholly fit for the parameter. */
static bool read_column(struct call *call, napi_value array, tenon_kind kind, tenon_vector *column,
                        size_t *n_rows)
{
    struct view view;

    if (!tenon_is_number_kind(kind) ||
        read_view(call->realm->env, &(struct argument){array, 0, TAG_TYPED_ARRAY}, &view))
        return false;

    tenon_value slot = tenon_direct_array(
        &call->record, &(tenon_declared){.kind = TENON_KIND_ARRAY, .element = kind}, &view.array);

    *column = (tenon_vector){slot.vword.sptr, (ptrdiff_t)tenon_size_of_kind(kind), NULL};
    *n_rows = view.array.count < *n_rows ? view.array.count : *n_rows;
    return slot.dword >= 0;
}

/* Adds all the rows of some typed arrays, and gives 1; or else nothing, and they must come singly.
 */
napi_value native_add_columns(napi_env env, napi_callback_info info)
{
    struct call *call = subject_of(env);
    size_t n_parameters = call->signature->function->n_parameters, argc = n_parameters;
    size_t row = 0, n_rows = SIZE_MAX;
    napi_value arrays[n_parameters + 1];
    tenon_vector columns[n_parameters + 1];

    napi_get_cb_info(env, info, &argc, arrays, NULL, NULL);
    if (call->needs_lock || argc == 0 || argc > n_parameters)
        return NULL;
    memset(columns, 0, sizeof columns);
    for (size_t i = 0; i < argc; i++)
        if (!read_column(call, arrays[i], call->signature->parameters[i].kind, &columns[i],
                         &n_rows))
            return NULL;

    tenon_status status = tenon_direct_map(&call->record, columns, NULL, &row, n_rows);

    return status == TENON_LAST || ends_quietly(call, status, NULL, 0) ? make_number(env, 1) : NULL;
}

static napi_value total(struct call *call, napi_callback_info info)
{
    tenon_value results[width_of(call)];
    tenon_status status = tenon_direct_aggregate(&call->record, TENON_VALUE, NULL, 0, results);

    (void)info;
    if (status <= TENON_LAST)
        return give_result(call, results);
    ends_quietly(call, status, NULL, 0);
    return NULL;
}

napi_value native_total(napi_env env, napi_callback_info info)
{
    return run_call(subject_of(env), total, info);
}
