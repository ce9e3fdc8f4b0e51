/* Puts a record's report into words, without the lock or the heap. */
#include <inttypes.h>

#include "runtime/call/errors.h"
#include "runtime/classes/class.h"
#include "runtime/direct/direct.h"
#include "runtime/host/entry.h"
#include "runtime/values/numerals.h"

static const tenon_wording icon_wording = {
    .null = "&null",
    .yes = "&yes",
    .no = "&no",
    .boolean = "&yes or &null",
    .integer = "an integer",
    .number = "a number",
    .text = "a string",
    .callable = "a procedure",
    .list = "a list",
    .set = "a set",
    .table = "a table",
};

/* A message that memory ran out for is never shown, but it is still built. */
static const char *or_nothing(const char *text)
{
    return text ? text : "";
}

#define WORDS(...) or_nothing(record_printf(call, __VA_ARGS__))

const char *tenon_name_of_kind(tenon_kind kind)
{
    static const char *const names[] = {
        "bool",     "int8_t",   "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t",
        "uint32_t", "uint64_t", "float",   "double",  "text",    "bytes",
    };

    return kind >= TENON_KIND_BOOL && kind <= TENON_KIND_BYTES ? names[kind - TENON_KIND_BOOL]
                                                               : NULL;
}

static bool is_number(tenon_value slot)
{
    return IsInteger(slot) || slot.dword == D_Real || slot.dword == TENON_UNSIGNED;
}

static const char *describe_range(tenon_direct *call, const char *integer, int kind)
{
    bool is_signed = kind <= TENON_KIND_INT64;
    uint64_t most = tenon_greatest_of(kind);

    return WORDS("%s from %" PRId64 " to %" PRIu64, integer, is_signed ? -(int64_t)most - 1 : 0,
                 most);
}

static const char *describe_array(tenon_direct *call, const tenon_declared *type, tenon_value came)
{
    const char *element = tenon_name_of_kind(type->element);

    if (type->qualifiers & TENON_WRITTEN)
        return WORDS("an array of %s that can be written in place", element);
    return IsString(came) ? WORDS("an array of %s, with %zu bytes to an element", element,
                                  tenon_size_of_kind(type->element))
                          : WORDS("an array of %s", element);
}

/* What is wanted, with whatever proviso explains why a value of nearly that type was refused. */
const char *describe_type(tenon_direct *call, const tenon_wording *wording,
                          const tenon_declared *type, tenon_value came)
{
    const tenon_wording *words = wording ? wording : &icon_wording;
    int kind = type->kind == TENON_KIND_C_INTEGER  ? TENON_KIND_INT64
               : type->kind == TENON_KIND_C_DOUBLE ? TENON_KIND_DOUBLE
                                                   : type->kind;

    if (tenon_is_integer_kind(kind))
        return is_number(came) ? describe_range(call, words->integer, kind) : words->integer;
    switch (kind) {
    case TENON_KIND_BOOL:
        return words->boolean;
    case TENON_KIND_FLOAT:
    case TENON_KIND_DOUBLE:
        return is_number(came)
                   ? WORDS("%s that fits in a %s", words->number, tenon_name_of_kind(kind))
                   : words->number;
    case TENON_KIND_TEXT:
        return IsString(came) ? WORDS("%s that is valid UTF-8", words->text) : words->text;
    case TENON_KIND_C_STRING:
        return IsString(came) ? WORDS("%s with no zero byte", words->text) : words->text;
    case TENON_KIND_BYTES:
        return wording && wording->bytes ? wording->bytes : words->text;
    case TENON_KIND_ARRAY:
        return describe_array(call, type, came);
    case TENON_KIND_HANDLE:
        return WORDS("a %s handle%s", type->handle->name,
                     came.dword == D_Handle &&
                             !strcmp(HandleBlk(came).class->handle_type->name, type->handle->name)
                         ? " from this library"
                         : "");
    case TENON_KIND_CALLABLE:
        return words->callable;
    default:
        return "a value";
    }
}

static const char *describe_span(tenon_direct *call, tenon_value span)
{
    enum { LONGEST = 40 };

    for (word i = 0; i < span.dword; i++)
        if (i == LONGEST || span.vword.sptr[i] < ' ' || span.vword.sptr[i] > '~')
            return WORDS("%" PRIdPTR " byte%s", span.dword, span.dword == 1 ? "" : "s");
    return WORDS("\"%.*s\"", (int)span.dword, span.dword ? span.vword.sptr : "");
}

const char *describe_slot(tenon_direct *call, const tenon_wording *wording, tenon_value slot)
{
    const char *word = host_word_for(wording ? wording : &icon_wording, slot);
    char numeral[TENON_NUMERAL_SIZE];

    if (IsString(slot))
        return describe_span(call, slot);
    switch (slot.dword) {
    case D_Integer:
        return WORDS("%" PRIdPTR, slot.vword.integer);
    case TENON_UNSIGNED:
        return WORDS("%" PRIu64, (uint64_t)slot.vword.integer);
    case D_Real:
        tenon_format_real(slot.vword.real, numeral);
        return WORDS("%s", numeral);
    case D_Handle:
        return WORDS("a %s handle", HandleBlk(slot).class->handle_type->name);
    }
    return word ? word : "a value of another type";
}

const char *describe_refusal(tenon_direct *call, const tenon_wording *wording)
{
    const struct tenon_report *report = call->report;
    const tenon_declared *type = report->is_reply
                                     ? &call->signature->prototypes[report->argument]->result
                                     : &call->signature->parameters[report->argument];

    return WORDS(
        "argument '%s' must %s %s", call->signature->function->parameters[report->argument].name,
        report->is_reply ? "return" : "be", describe_type(call, wording, type, report->value));
}

static const char *describe_error(tenon_direct *call, const tenon_wording *wording, int argc)
{
    const struct tenon_report *report = call->report;
    const char *name = call->signature->function->name;
    const char *text =
        report->number < 0 ? or_nothing(report->text) : tenon_error_text(report->number);
    const char *value = report->has_value ? describe_slot(call, wording, report->value) : NULL;

    if (report->argument >= 0)
        return record_printf(call, "%s: %s, not %s", name, describe_refusal(call, wording),
                             report->argument < argc ? value : "left out");
    return record_printf(call, "%s: %s%s%s%s%s", name,
                         *text ? text : WORDS("Error %d", report->number),
                         report->detail ? ": " : "", or_nothing(report->detail),
                         value ? "; offending value: " : "", or_nothing(value));
}

const tenon_error *tenon_direct_error(tenon_direct *call, const tenon_wording *wording,
                                      const tenon_value *args, int argc)
{
    static const tenon_error no_memory = {309, "Out of memory", .kind = TENON_NO_MEMORY};
    const struct tenon_report *report = call->report;

    if (!call->signature->parallel && !(report && report->number)) {
        tenon_explain_call(wording ? wording : &icon_wording, call->signature, args, argc);
        return tenon_last_error();
    }

    const char *message = describe_error(call, wording, args ? argc : INT_MAX);
    tenon_error *error = message ? record_allocate(call, sizeof *error) : NULL;

    if (!error || call->report != report)
        return &no_memory;
    *error = (tenon_error){report->number, message, report->has_value && report->argument < 0,
                           report->value, .kind = host_error_kind(report->number)};

    /* Icon has one number for both, but other languages tell a bad value from a bad type. */
    if (report->argument >= 0 && is_number(report->value) && report->number <= 102)
        error->kind = report->value.dword == D_Real && report->number == 101 ? TENON_WRONG_TYPE
                                                                             : TENON_OVERFLOW;
    else if (report->argument >= 0 && IsString(report->value) && report->number == 103)
        error->kind = TENON_WRONG_VALUE;
    return error;
}

const char *tenon_direct_reason(const tenon_direct *call)
{
    if (!call->signature->parallel)
        return tenon_last_reason();
    return call->report && call->report->reason && *call->report->reason ? call->report->reason
                                                                         : NULL;
}
