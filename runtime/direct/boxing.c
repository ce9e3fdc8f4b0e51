/* The slow paths of a boxed entry, between the runtime's values and slots. The caller holds the
 * lock, and each of these may throw. */
#include <tenon/entries.h>

#include "runtime/call/errors.h"
#include "runtime/direct/direct.h"
#include "runtime/values/lists.h"

/* Turns the runtime's values into slots that are ready. If it gives false, the record has the
 * error. */
static bool unbox_all(tenon_direct *call, tenon_value *slots)
{
    for (int i = 0; i < tenon_count_named(call->signature->function); i++) {
        const tenon_declared *type = &call->signature->parameters[i];

        if (tenon_is_ready_value(type, slots[i]) && !tenon_means_false(type, slots[i]))
            continue;
        if (!slot_from_value(call, type, true, &slots[i]) || !settle_argument(call, i, &slots[i]))
            return false;

        /* Text that is not UTF-8, or a string to be written in place. */
        if (!tenon_is_ready_value(type, slots[i])) {
            tenon_refuse_argument(call, i, TENON_WORDS(slots[i]));
            return false;
        }
    }
    return true;
}

tenon_outcome tenon_retry_boxed(struct b_proc *callee, const struct descrip *args, int argc,
                                dptr result, const tenon_signature *signature, tenon_frame *frame)
{
    const tenon_function *function = signature->function;
    tenon_value room[function->n_parameters + 1];
    tenon_direct call;

    tenon_open_boxed(&call, signature);

    tenon_value *slots = copy_arguments(&call, args, &argc, room);

    if (slots && unbox_all(&call, slots))
        return frame ? function->start(frame, slots, argc, result)
                     : function->call(callee, slots, argc, result);
    tenon_box_report(&call, TENON_ERROR);
    return TENON_OUTCOME(TENON_ERROR);
}

/* Icon's own two kinds of number need only a tag. */
static bool is_word(int element)
{
    return element == TENON_KIND_INT64 || element == TENON_KIND_DOUBLE;
}

static TENON_ALWAYS_INLINE void fill_with_words(struct b_list *list, int element, word size,
                                                const char *bytes)
{
    /* A value in one store, since the number of those limits the loop. */
    typedef word value_words __attribute__((vector_size(sizeof(struct descrip))));
    word tag = element == TENON_KIND_DOUBLE ? D_Real : D_Integer, bits;
    value_words *slot = (value_words *)list->slots;

    list->size = (word)((size_t)size / sizeof bits);
    for (const char *end = bytes + size; bytes < end; bytes += sizeof bits) {
        memcpy(&bits, bytes, sizeof bits);
        *slot++ = (value_words){tag, bits};
    }
}

static TENON_NOINLINE void box_any_array(dptr result, int element, word size, const char *bytes)
{
    size_t step = tenon_size_of_kind(element);
    struct b_list *list = tenon_new_list((word)Max((size_t)size / step, 1));

    if (is_word(element))
        fill_with_words(list, element, size, bytes);
    for (size_t at = (size_t)list->size * step; at < (size_t)size; at += step) {
        tenon_box(&list->slots[list->size], 0, tenon_unpack(element, bytes + at));
        list->size++;
    }
    MakeDesc(D_List, list, result);
}

void tenon_box_array(dptr result, int element, word size, word bytes)
{
    struct b_list *list =
        is_word(element) ? tenon_try_new_list((word)((size_t)size / sizeof(word))) : NULL;

    if (TENON_UNLIKELY(!list)) {
        box_any_array(result, element, size, (const char *)bytes);
        return;
    }
    fill_with_words(list, element, size, (const char *)bytes);
    MakeDesc(D_List, list, result);
}

struct ending {
    tenon_direct *call;
    tenon_status status;
};

static void pass_report_on(void *data)
{
    const struct ending *ending = data;
    tenon_direct *call = ending->call;
    const struct tenon_report *report = call->report;
    struct descrip value;

    if (report->reason)
        tenon_why(report->reason);
    if (ending->status != TENON_ERROR || report->number == 0)
        return;

    const char *detail = report->argument >= 0 ? describe_refusal(call, NULL) : report->detail;
    bool has_value = report->has_value && report->value.dword != TENON_UNFIT;

    if (has_value)
        tenon_box(&value, 0, report->value);
    tenon_pending.number = 0;
    if (report->number < 0)
        tenon_errorf("%s", report->text ? report->text : "");
    tenon_set_error(Max(report->number, 0), has_value ? &value : NULL);
    if (detail)
        tenon_explain_error("%s", detail);
}

void tenon_box_report(tenon_direct *call, int status)
{
    bool is_passed_on =
        !call->report || tenon_protect(pass_report_on, &(struct ending){call, status});

    record_release(call, NULL, NULL);
    if (!is_passed_on)
        tenon_throw();
}

/* An aggregate, as a function of lists. */

struct aggregation {
    tenon_direct call;
    const struct descrip *args;
    int argc;
    struct descrip result;
    tenon_status status;
};

/* A list has an element for each row, and any other argument stands for all of them. Gives -1 if
 * the record has an error. */
static word count_rows(struct aggregation *a)
{
    int first = -1;

    for (int i = 0; i < a->argc; i++) {
        if (a->args[i].dword != D_List)
            continue;
        if (first < 0)
            first = i;
        if (ListBlk(a->args[i]).size != ListBlk(a->args[first]).size) {
            tenon_refuse_length(&a->call, i, ListBlk(a->args[i]).size, first,
                                ListBlk(a->args[first]).size);
            return -1;
        }
    }
    if (first < 0)
        record_set_error(&a->call, 108, a->argc > 0 ? a->args : &tenon_nulldesc);
    return first < 0 ? -1 : ListBlk(a->args[first]).size;
}

static tenon_status step_with_row(struct aggregation *a, word row)
{
    const tenon_signature *signature = a->call.signature;
    int count = signature->function->n_parameters;
    tenon_value slots[count + 1];

    for (int i = 0; i < count; i++) {
        tenon_take(a->args, a->argc, i, &slots[i]);

        /* A step that is not parallel may have changed the list. */
        if (slots[i].dword == D_List)
            slots[i] = row < ListBlk(slots[i]).size ? ListBlk(slots[i]).slots[row] : tenon_nulldesc;
    }
    if (!unbox_all(&a->call, slots))
        return TENON_ERROR;
    return tenon_direct_aggregate(&a->call, TENON_STEP, slots, count, NULL);
}

static void aggregate(void *data)
{
    struct aggregation *a = data;
    const tenon_signature *signature = a->call.signature;
    tenon_value slots[tenon_count_results(signature)];
    tenon_columns out = {tenon_count_results(signature), tenon_result_types(signature), NULL,
                         slots};
    word rows = count_rows(a);

    a->status = rows < 0 ? TENON_ERROR : tenon_direct_call(&a->call, NULL, 0, slots);
    for (word row = 0; row < rows && a->status <= TENON_LAST; row++)
        a->status = step_with_row(a, row);
    if (a->status <= TENON_LAST)
        a->status = tenon_direct_aggregate(&a->call, TENON_VALUE, NULL, 0, slots);
    if (a->status <= TENON_LAST)
        tenon_box_results(out, signature->function->n_columns > 0, &a->result);
    if (a->call.report)
        pass_report_on(&(struct ending){&a->call, a->status});
}

tenon_outcome tenon_aggregate_lists(const tenon_signature *signature, const struct descrip *args,
                                    int argc, dptr result)
{
    struct aggregation a = {.args = args, .argc = argc};

    if (argc > signature->function->n_parameters) {
        tenon_surplus_arguments(signature->function->n_parameters, argc);
        return TENON_OUTCOME(TENON_ERROR);
    }
    tenon_direct_open(&a.call, sizeof a.call, signature);

    bool has_returned = tenon_protect(aggregate, &a), is_closed = tenon_direct_close(&a.call);

    if (!has_returned)
        tenon_throw();
    if (a.status == TENON_LAST && is_closed)
        *result = a.result;
    return TENON_OUTCOME(is_closed ? a.status : TENON_ERROR);
}
