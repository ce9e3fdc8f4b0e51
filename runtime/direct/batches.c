/* A host's batches: by the plugin's own entry if it has one, and else by the same loops here. */
#include <tenon/batch.h>

#include "runtime/call/takers.h"
#include "runtime/direct/direct.h"

/* Declares `name`, with a copy of the vectors. */
#define COLUMNS(name, count, types, from)                                    \
    tenon_value name##_slots[(count) + 1];                                   \
    tenon_vector name##_vectors[(count) + 1];                                \
    const tenon_columns name = {count, types, name##_vectors, name##_slots}; \
    tenon_take_vectors(name, from, false)

static tenon_status call_once(tenon_direct *call, const tenon_value *args, int argc,
                              tenon_value *results)
{
    tenon_status status =
        call->signature->aggregate
            ? tenon_direct_section(call, call->signature->aggregate->step, args, argc, NULL)
            : tenon_direct_call(call, args, argc, results);

    /* The loop knows a reason by the report. */
    if (status == TENON_FAILED && tenon_direct_reason(call))
        record_report(call);
    return status;
}

tenon_status tenon_direct_map(tenon_direct *call, const tenon_vector *args,
                              const tenon_vector *results, size_t *row, size_t end)
{
    const tenon_signature *signature = call->signature;

    call->report = NULL;
    if (signature->batch)
        return signature->batch(call, args, results, row, end).status;

    int n_results = signature->aggregate ? 0 : tenon_count_results(signature);
    COLUMNS(in, signature->function->n_parameters, signature->parameters, args);
    COLUMNS(out, n_results, tenon_result_types(signature), results);
    tenon_status status;

    TENON_MAP_ROWS(status, call, call_once(call, in.slots, in.count, out.slots), in, out, row, end,
                   false);
    return status;
}

/* tenon_direct_next() would release the results of the earlier rows. */
static tenon_status resume_once(tenon_direct *call, tenon_value *results)
{
    return call->is_suspended ? call->frame->header.resume(&call->frame->header, results).status
                              : tenon_direct_resume(call, results);
}

/* For a row that is not part of a tight loop. */
static TENON_NOINLINE void write_row(tenon_columns out, size_t *row)
{
    tenon_write_row(out, (*row)++, false, false);
}

struct filling {
    struct taker taker;
    tenon_direct *call;
    tenon_columns out;
    size_t row, end;
};

/* A long span is left to the step, which need not copy part of an argument, and may ask the host
 * for the memory. */
static bool take_row(struct taker *taker)
{
    enum { LONGEST_TAKEN = 512 };
    struct filling *filling = (struct filling *)taker;
    tenon_columns out = filling->out;

    if (filling->row + 1 == filling->end || filling->call->owned_size > TENON_BATCH_MEMORY)
        return false;
    for (tenon_value *slot = out.slots; slot < out.slots + out.count; slot++)
        if (IsString(*slot) &&
            (slot->dword > LONGEST_TAKEN ||
             !(slot->vword.sptr = tenon_keep_result(filling->call, slot->dword, slot->vword.sptr))))
            return false;
    write_row(out, &filling->row);
    return true;
}

static tenon_status fill_by_offers(tenon_direct *call, tenon_columns out, size_t *row, size_t end)
{
    struct filling filling = {make_taker(take_row, call->signature, out.slots), call, out, *row,
                              end};
    tenon_status status = TENON_RESULT;

    while (status == TENON_RESULT && filling.row < end && !tenon_holds_enough(call, out))
        if ((status = resume_offering(call, &filling.taker)) <= TENON_LAST)
            write_row(out, &filling.row);
    *row = filling.row;
    return status;
}

tenon_status tenon_direct_fill(tenon_direct *call, const tenon_value *args, int argc,
                               const tenon_vector *results, size_t *row, size_t end)
{
    const tenon_signature *signature = call->signature;
    tenon_status status = TENON_RESULT;

    COLUMNS(out, tenon_count_results(signature), tenon_result_types(signature), results);
    if (args && (status = tenon_direct_call(call, args, argc, out.slots)) <= TENON_LAST)
        write_row(out, row);
    if (status != TENON_RESULT)
        return status;
    if (can_offer_results(call))
        status = fill_by_offers(call, out, row, end);
    else if (signature->batch && call->is_suspended)
        status = signature->batch(call, NULL, results, row, end).status;
    else
        TENON_FILL_ROWS(status, call, resume_once(call, out.slots), out, row, end, false, );
    call->is_suspended &= status == TENON_RESULT;
    return status;
}
