/* SQL's numbers and text, as arguments for parameters of other types. None of it needs the lock. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "platform/locale.h"
#include "runtime/direct/direct.h"
#include "runtime/values/numerals.h"

static tenon_value spell(tenon_direct *call, tenon_value number)
{
    char *text = tenon_direct_allocate(call, TENON_NUMERAL_SIZE);

    if (!text)
        return tenon_unfit_slot(NULL);
    return tenon_span_slot(number.dword == D_Real ? tenon_format_real(RealVal(number), text)
                                                  : tenon_format_word(IntVal(number), text),
                           text);
}

static const char *skip_spaces(const char *text)
{
    while (tenon_oi_isspace(*text))
        text++;
    return text;
}

/* Reads a decimal numeral as that kind of number, and gives its end, or else NULL. */
static const char *read_number(const char *text, int kind, tenon_value *number)
{
    const char *end = text + strspn(text, "0123456789+-.eE");
    char *stop;

    errno = 0;
    *number = *text == '-' ? tenon_signed_slot(strtoll(text, &stop, 10))
                           : tenon_unsigned_slot(strtoull(text, &stop, 10));
    if (stop != end || errno) {
        double x = platform_strtod(text, &stop);

        /* Past 2^53 it may have been rounded to another integer than the one that was written. */
        if (tenon_is_integer_kind(kind) ? fabs(x) >= 0x1p53 : isinf(x))
            return NULL;
        *number = tenon_real_slot(x);
    }
    if (kind == TENON_KIND_BOOL && number->dword != D_Real && (uword)IntVal(*number) <= 1)
        *number = tenon_bool_slot(IntVal(*number));
    return stop == end && end > text && tenon_fit_number(kind, number) ? end : NULL;
}

static const char *read_element(const char *text, int kind, tenon_value *element)
{
    const char *word = *text == 't' ? "true" : "false";

    if (kind != TENON_KIND_BOOL || strncmp(text, word, strlen(word)) != 0)
        return read_number(text, kind, element);
    *element = tenon_bool_slot(*text == 't');
    return text + strlen(word);
}

static tenon_value read_array(tenon_direct *call, int kind, const char *text, const char *end)
{
    size_t size = tenon_size_of_kind(kind), most = 1, count = 0;
    const char *next = skip_spaces(text);

    if (*next != '[')
        return tenon_unfit_slot("text that is not a JSON array");
    for (const char *at = next; at < end; at++)
        most += *at == ',';

    char *elements = tenon_direct_allocate(call, most * size);
    tenon_value element;

    if (!elements)
        return tenon_unfit_slot(NULL);
    if (*skip_spaces(next + 1) == ']')
        next = skip_spaces(next + 1);
    while (*next == (count == 0 ? '[' : ',')) {
        const char *start = skip_spaces(next + 1);

        if (!(next = read_element(start, kind, &element)))
            return tenon_unfit_slot(record_printf(call, "JSON whose element %zu is '%.*s'",
                                                  count + 1, (int)Min(strcspn(start, ",]"), 40),
                                                  start));
        tenon_pack(kind, element, elements + size * count++);
        next = skip_spaces(next);
    }
    if (*next != ']' || (next = skip_spaces(next + 1)) != end)
        return tenon_unfit_slot(
            record_printf(call, "JSON that is malformed at byte %" PRIdPTR, next - text + 1));
    return tenon_span_slot(count * size, elements);
}

tenon_value tenon_direct_sql(tenon_direct *call, const tenon_declared *type, tenon_value came)
{
    if (!IsString(came))
        return type->kind == TENON_KIND_TEXT || type->kind == TENON_KIND_BYTES ||
                       type->kind == TENON_KIND_C_STRING
                   ? spell(call, came)
                   : came;

    const char *text = StrLoc(came), *end = text + StrLen(came);
    tenon_value number;

    if (type->kind == TENON_KIND_ARRAY)
        return read_array(call, type->element, text, end);
    if (!tenon_is_number_kind(type->kind) || type->kind == TENON_KIND_BOOL)
        return came;
    text = read_number(skip_spaces(text), type->kind, &number);
    return text && skip_spaces(text) == end ? number : came;
}
