/* A span is a stretch of a string or a ucs, seen both as bytes and as characters. It lets each
 * function be written once for both types, while text of one byte a character, which includes every
 * ASCII ucs, runs at the speed of bytes. A span in a C local keeps its text alive. */
#ifndef TENON_ICON_SPAN_H
#define TENON_ICON_SPAN_H

#include "runtime/values/text.h"

typedef struct icon_span {
    char *at, *end;
    word position, limit; /* The Icon positions of `at` and `end`. */
} icon_span;

/* In bytes. */
static inline word span_size(icon_span span)
{
    return span.end - span.at;
}

/* In characters. */
static inline word span_length(icon_span span)
{
    return span.limit - span.position;
}

static inline bool span_is_empty(icon_span span)
{
    return span.at == span.end;
}

/* Whether each character is one byte. Otherwise the bytes are UTF-8. */
static inline bool span_is_narrow(icon_span span)
{
    return span_size(span) == span_length(span);
}

static inline icon_span span_of(const struct descrip *text)
{
    const struct descrip *bytes = tenon_text_bytes(text);

    return (icon_span){StrLoc(*bytes), StrLoc(*bytes) + StrLen(*bytes), 1,
                       tenon_text_length(text) + 1};
}

/* From one position of `text` to another, both positive, in range and in order. */
static TENON_ALWAYS_INLINE icon_span span_between(const struct descrip *text, word from, word to)
{
    icon_span all = span_of(text);

    if (TENON_LIKELY(span_is_narrow(all)))
        return (icon_span){all.at + from - 1, all.at + to - 1, from, to};
    return (icon_span){from == all.limit ? all.end : tenon_ucs_utf8_ptr(&UcsBlk(*text), from),
                       to == all.limit ? all.end : tenon_ucs_utf8_ptr(&UcsBlk(*text), to), from,
                       to};
}

/* The slow half of span_like(). It gives a span whose `at` is NULL if it fails. */
icon_span span_converted(struct descrip d, bool to_ucs);

/* `d` converted to the type of the text `model`, with no allocation if it is text already. Returns
 * false with the error pending. */
static TENON_ALWAYS_INLINE bool span_like(const struct descrip *model, const struct descrip *d,
                                          icon_span *out)
{
    if (TENON_LIKELY(IsString(*model) && IsString(*d))) {
        *out = span_of(d);
        return true;
    }
    *out = span_converted(*d, !IsString(*model));
    return out->at != NULL;
}

/* A span's characters as a value, of the type of the text `model`. */
static TENON_ALWAYS_INLINE struct descrip span_value(const struct descrip *model, icon_span span)
{
    struct descrip value;

    MakeStr(span.at, span_size(span), &value);
    if (!IsString(*model)) {
        struct descrip utf8 = value;

        MakeDesc(D_Ucs, tenon_make_ucs_block(&utf8, span_length(span)), &value);
    }
    return value;
}

/* Uninitialised room in the heap for `length` characters that take `size` bytes. */
static TENON_ALWAYS_INLINE icon_span span_allocate(word size, word length)
{
    char *bytes = tenon_allocate_string(size);

    return (icon_span){bytes, bytes + size, 1, length + 1};
}

/* Removes the first character of a span that has one, and gives its code. */
static TENON_ALWAYS_INLINE int span_take_first(icon_span *span)
{
    int c = (unsigned char)*span->at;

    if (TENON_LIKELY(c < 0x80 || span_is_narrow(*span))) {
        span->at++;
    } else {
        char *at = span->at;

        c = tenon_utf8_iter(&at);
        span->at = at;
    }
    span->position++;
    return c;
}

static TENON_ALWAYS_INLINE int span_take_last(icon_span *span)
{
    int c = (unsigned char)span->end[-1];

    if (TENON_LIKELY(c < 0x80 || span_is_narrow(*span))) {
        span->end--;
    } else {
        char *end = span->end;

        c = tenon_utf8_rev_iter(&end);
        span->end = end;
    }
    span->limit--;
    return c;
}

/* Removes the bytes before `at`, which is where a character of the span starts. */
static TENON_ALWAYS_INLINE void span_advance(icon_span *span, char *at)
{
    word size = at - span->at;

    span->position += span_is_narrow(*span) ? size : tenon_utf8_length(span->at, size);
    span->at = at;
}

/* Splits off the first `n` characters, and gives them. */
static TENON_ALWAYS_INLINE icon_span span_take(icon_span *span, word n)
{
    icon_span head = *span;

    if (TENON_LIKELY(span_is_narrow(*span))) {
        span_advance(span, span->at + n);
    } else {
        while (n-- > 0)
            span_take_first(span);
    }
    head.end = span->at;
    head.limit = span->position;
    return head;
}

#endif
