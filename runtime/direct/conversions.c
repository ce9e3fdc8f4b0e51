/* The slow paths of taking and giving slots: a value that needs converting, or is refused. */
#include <math.h>

#include "runtime/call/errors.h"
#include "runtime/direct/direct.h"
#include "runtime/host/entry.h"
#include "runtime/values/large.h"
#include "runtime/values/numerals.h"
#include "runtime/values/text.h"

static const tenon_value unfit = {TENON_UNFIT, {0}};

/* Icon's UTF-8 may encode surrogates, and no other language's may. */
static TENON_NOINLINE bool is_strict_utf8(const char *bytes, word size)
{
    const char *end = bytes + size;

    if (tenon_utf8_length(bytes, size) < 0)
        return false;
    while ((bytes = memchr(bytes, 0xED, (size_t)(end - bytes))))
        if ((unsigned char)*++bytes >= 0xA0)
            return false;
    return true;
}

/* Most text is short and ASCII, so that is tried first, in words that may overlap. */
int tenon_is_utf8(const char *bytes, word size)
{
    uint64_t seen = 0, part;

    if (size < 8) {
        for (word at = 0; at < size; at++)
            seen |= (unsigned char)bytes[at];
    } else {
        memcpy(&seen, bytes + size - 8, 8);
        for (word at = 0; at < size - 8; at += 8, seen |= part)
            memcpy(&part, bytes + at, 8);
    }
    return !(seen & 0x8080808080808080U) || is_strict_utf8(bytes, size);
}

int error_for(const tenon_declared *type, tenon_value came)
{
    switch (type->kind) {
    case TENON_KIND_BOOL:
        return 171;
    case TENON_KIND_FLOAT:
    case TENON_KIND_DOUBLE:
    case TENON_KIND_C_DOUBLE:
        return 102;
    case TENON_KIND_TEXT:
    case TENON_KIND_BYTES:
    case TENON_KIND_C_STRING:
        return 103;
    case TENON_KIND_ARRAY:
        return IsString(came) && !(type->qualifiers & TENON_WRITTEN) ? 205 : 123;
    case TENON_KIND_HANDLE:
        return tenon_is_handle(&came, type->handle) ? 219 : 123;
    case TENON_KIND_CALLABLE:
        return 106;
    default:
        return 101;
    }
}

void tenon_refuse_argument(tenon_direct *call, int position, word tag, word bits)
{
    tenon_value came = tenon_slot(tag, bits);
    int number = position < 0 ? 219 : error_for(&call->signature->parameters[position], came);
    struct tenon_report *report = record_report(call);

    /* The caller keeps its argument, so that is not copied. */
    if (report)
        *report = (struct tenon_report){number, .has_value = true, .value = came,
                                        .argument = number == 219 ? -1 : position};
}

void tenon_refuse_length(tenon_direct *call, int position, size_t length, int other,
                         size_t others_length)
{
    const tenon_parameter *parameters = call->signature->function->parameters;

    record_set_error(call, 205, NULL);
    record_set_detail(
        call,
        record_printf(call, "'%s' and '%s' must have the same length, and have %zu and %zu",
                      parameters[other].name, parameters[position].name, others_length, length));
}

struct coercion {
    tenon_value value;
    tenon_coercion kind;
};

static void coerce(void *data)
{
    struct coercion *coercion = data;
    struct descrip *value = &coercion->value;

    if (value->dword == TENON_UNSIGNED)
        tenon_convert_from_uint64_t((uint64_t)value->vword.integer, value);
    tenon_deref(value, value);
    if (!tenon_coerce(value, coercion->kind))
        *value = unfit;
}

static tenon_value copy_span(tenon_direct *call, tenon_value span)
{
    char *copy = tenon_direct_allocate(call, (size_t)span.dword + 1);

    if (!copy)
        return unfit;
    if (span.dword > 0)
        memcpy(copy, span.vword.sptr, span.dword);
    copy[span.dword] = '\0';
    return tenon_span_slot(span.dword, copy);
}

char *tenon_copy_c_string(tenon_direct *call, int position, word size, word bytes)
{
    if (size > 0 && memchr((const char *)bytes, '\0', size)) {
        tenon_refuse_argument(call, position, size, bytes);
        return NULL;
    }

    /* It may be kept in a handle, as any string of the heap's may. */
    if (TENON_HAS_HEAP && !call->signature->parallel)
        return tenon_terminated_copy(&(struct descrip){size, {.integer = bytes}});
    return copy_span(call, tenon_slot(size, bytes)).vword.sptr;
}

/* Icon's conversions where there is no heap, and so no value but a slot. */
static tenon_value convert_slot(tenon_direct *call, tenon_coercion kind, tenon_value slot)
{
    if (IsString(slot) && !tenon_parse_number(slot.vword.sptr, slot.dword, &slot))
        return unfit;
    if (!IsCInteger(slot) && slot.dword != D_Real && slot.dword != TENON_UNSIGNED)
        return unfit;
    if (kind == TENON_AS_STRING) {
        const char *numeral = describe_slot(call, NULL, slot);

        return copy_span(call, tenon_span_slot(strlen(numeral), numeral));
    }
    if (kind == TENON_AS_REAL && slot.dword != D_Real)
        return tenon_real_slot(IsCInteger(slot) ? (double)IntVal(slot)
                                                : (double)(uword)IntVal(slot));
    if (kind == TENON_AS_INTEGER && slot.dword == D_Real && fabs(RealVal(slot)) < 0x1p63)
        return tenon_from_integer((word)RealVal(slot));
    return slot;
}

/* Icon's conversions, which are the runtime's to make. */
static tenon_value convert_as_icon(tenon_direct *call, const tenon_declared *type,
                                   tenon_value value)
{
    struct coercion coercion = {value, type->kind == TENON_KIND_C_STRING   ? TENON_AS_STRING
                                       : type->kind == TENON_KIND_C_DOUBLE ? TENON_AS_REAL
                                       : type->qualifiers & TENON_EXACT    ? TENON_AS_EXACT_INTEGER
                                                                           : TENON_AS_INTEGER};

    if (type->kind == TENON_KIND_C_DOUBLE && IsCInteger(value))
        return tenon_real_slot((double)value.vword.integer);
    if (!TENON_HAS_HEAP)
        return convert_slot(call, coercion.kind, value);
    if (value.dword == TENON_UNFIT || value.dword == D_Handle || ChkNull(value) || !tenon_enter())
        return unfit;
    value = host_run(coerce, &coercion) ? coercion.value : unfit;
    if (IsString(value))
        value = copy_span(call, value);
    tenon_leave();
    return value;
}

/* With a type that is not a constant, each of these is too long to have several of. */

static TENON_NOINLINE bool is_ready(const tenon_declared *type, tenon_value slot)
{
    return tenon_is_ready(type, slot);
}

static TENON_NOINLINE bool fit(const tenon_declared *type, tenon_value *slot)
{
    return tenon_fit(type, slot);
}

bool settle_argument(tenon_direct *call, int position, tenon_value *slot)
{
    const tenon_declared *type = &call->signature->parameters[position];
    tenon_value came = *slot;

    if (is_ready(type, came))
        return true;
    if (type->kind > TENON_KIND_HANDLE)
        *slot = convert_as_icon(call, type, came);
    else if (fit(type, slot) && IsString(came) && !(type->qualifiers & TENON_WRITTEN))
        *slot = copy_span(call, came); /* An array that is not aligned. */
    if (is_ready(type, *slot))
        return true;
    if (!call->report || !call->report->number)
        tenon_refuse_argument(call, position, TENON_WORDS(came));
    return false;
}

tenon_value *copy_arguments(tenon_direct *call, const tenon_value *args, int *argc,
                            tenon_value *room)
{
    const tenon_function *function = call->signature->function;
    int given = *argc, named = tenon_count_named(function);

    if (TENON_HAS_HEAP && given > function->n_parameters && function->flags & TENON_VARARGS)
        return tenon_copy_values(args, given);
    if (given > function->n_parameters) {
        tenon_direct *outer = tenon_listen(call);

        tenon_surplus_arguments(named, given);
        tenon_listen(outer);
        return NULL;
    }
    *argc = Max(given, named);
    for (int i = 0; i < *argc; i++)
        tenon_take(args, given, i, &room[i]);
    return room;
}

tenon_outcome tenon_retry_direct(tenon_direct *call, tenon_frame *frame, tenon_start_fn *start,
                                 const struct descrip *args, int argc, dptr results)
{
    tenon_value room[call->signature->function->n_parameters + 1];
    tenon_value *slots = copy_arguments(call, args, &argc, room);

    for (int i = 0; slots && i < tenon_count_named(call->signature->function); i++)
        if (!settle_argument(call, i, &slots[i]))
            slots = NULL;
    if (!slots)
        return TENON_OUTCOME(TENON_ERROR);
    return start ? start(frame, slots, argc, results)
                 : call->signature->call(call, slots, argc, results);
}

static void number_from_value(int kind, bool is_argument, tenon_value *value)
{
    struct descrip real, again;
    uint64_t bits;

    if (is_argument && kind != TENON_KIND_BOOL && tenon_cnv_numeric(value, &again))
        *value = again;
    if (!IsLrgint(*value))
        return;
    if (tenon_large_to_uint64(value, &bits))
        *value = tenon_unsigned_slot(bits);
    else if (tenon_cnv_real(value, &real) && tenon_cnv_int(&real, &again) &&
             tenon_equiv(value, &again) && !tenon_is_integer_kind(kind))
        *value = real;
}

static bool array_from_list(tenon_direct *call, int kind, bool is_argument, tenon_value *value)
{
    size_t size = tenon_size_of_kind(kind), count = (size_t)ListBlk(*value).size;
    char *elements = tenon_direct_allocate(call, count * size);
    tenon_declared type = {.kind = (uint8_t)kind};

    for (size_t i = 0; elements && i < count; i++) {
        tenon_value element = ListBlk(*value).slots[i];

        if (tenon_means_false(&type, element))
            element = tenon_bool_slot(false);
        else if (!IsCInteger(element) && element.dword != D_Real)
            number_from_value(kind, is_argument, &element);
        if (!tenon_fit_number(kind, &element)) {
            record_set_error(call, error_for(&type, element), &ListBlk(*value).slots[i]);
            record_set_detail(call, record_printf(call, "element %zu of a list must be %s", i + 1,
                                                  describe_type(call, NULL, &type, element)));
            return false;
        }
        tenon_pack(kind, element, elements + i * size);
    }
    *value = tenon_span_slot(count * size, elements);
    return elements != NULL;
}

bool slot_from_value(tenon_direct *call, const tenon_declared *type, bool is_argument,
                     tenon_value *value)
{
    struct descrip text;

    tenon_deref(value, value);
    if (tenon_means_false(type, *value))
        *value = tenon_bool_slot(false);
    else if (tenon_is_number_kind(type->kind))
        number_from_value(type->kind, is_argument, value);
    else if (type->kind == TENON_KIND_ARRAY && value->dword == D_List)
        return type->qualifiers & TENON_WRITTEN ||
               array_from_list(call, type->element, is_argument, value);
    else if ((type->kind == TENON_KIND_TEXT || type->kind == TENON_KIND_BYTES) &&
             (is_argument || value->dword == D_Ucs) &&
             (type->kind == TENON_KIND_TEXT ? tenon_cnv_str_or_ucs : tenon_cnv_str)(value, &text))
        *value = *tenon_text_bytes(&text);
    return true;
}

static tenon_value refuse_result(tenon_direct *call, int column, const char *wanted,
                                 tenon_value came)
{
    const char *what = column < 0 ? "the result"
                                  : record_printf(call, "column '%s'",
                                                  call->signature->function->columns[column].name);

    record_set_error(call, 205, NULL);
    record_set_detail(
        call, record_printf(call, "%s must be %s, not %s", what ? what : "a column", wanted,
                            came.dword == TENON_UNFIT ? "a NULL pointer or a negative length"
                                                      : describe_slot(call, NULL, came)));
    return unfit;
}

tenon_value tenon_convert_result(tenon_direct *call, int column, word tag, word bits)
{
    const tenon_declared *type = declared_result(call->signature, column);
    tenon_value came = tenon_slot(tag, bits), slot = came;

    if (TENON_HAS_HEAP && !call->signature->parallel && tag != TENON_UNFIT &&
        tag != TENON_UNSIGNED && !slot_from_value(call, type, false, &slot))
        return unfit;
    if (type->kind == TENON_KIND_ANY || !fit(type, &slot))
        return refuse_result(call, column, describe_type(call, NULL, type, came), came);
    if (IsString(slot) && !(slot.vword.sptr = tenon_keep_result(call, slot.dword, slot.vword.sptr)))
        return unfit;
    return slot;
}

bool tenon_convert_row(tenon_direct *call, tenon_value row, tenon_value *results)
{
    int count = call->signature->function->n_columns;
    size_t size = 0;
    const tenon_value *parts =
        row.dword == D_List || row.dword == D_Record ? tenon_elements_of(row, &size) : NULL;

    if (!parts || size != (size_t)count) {
        refuse_result(call, -1, record_printf(call, "a row of %d columns", count), row);
        return false;
    }
    for (int i = 0; i < count; i++) {
        const tenon_declared *type = &call->signature->columns[i];
        tenon_value part = tenon_means_false(type, parts[i]) ? tenon_bool_slot(false) : parts[i];

        if (!tenon_give_slot(call, type, i, part, (tenon_lent){NULL, 0}, &results[i]))
            return false;
    }
    return true;
}

bool tenon_refuse_yield(tenon_direct *call, int n_columns, int element)
{
    record_set_error(call, 205, NULL);
    record_set_detail(
        call, element ? record_printf(call, "yield was given an array of %s, which is not declared",
                                      tenon_name_of_kind(element))
                      : record_printf(call, "yield was given %d column%s, and the header has %d",
                                      n_columns, n_columns == 1 ? "" : "s",
                                      call->signature->function->n_columns));
    return false;
}
