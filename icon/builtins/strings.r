/* Functions that make text from text: by repeating, padding, trimming or reversing it. A result has
 * the type of the first argument. */
#include "actions.ri"

#include <builtins/search.h>

/* Writes `size` bytes, going round `pattern` as often as that takes. Gives the end of them. */
static TENON_ALWAYS_INLINE char *fill(char *out, word size, icon_span pattern)
{
    word done = Min(size, span_size(pattern));

    if (size == 0)
        return out;
    if (span_size(pattern) == 1)
        return (char *)memset(out, *pattern.at, (size_t)size) + size;
    memcpy(out, pattern.at, (size_t)done);
    for (word more; (more = Min(done, size - done)) > 0; done += more)
        memcpy(out + done, out, (size_t)more);
    return out + size;
}

static TENON_ALWAYS_INLINE char *append(char *out, icon_span span)
{
    if (!span_is_empty(span))
        memcpy(out, span.at, (size_t)span_size(span));
    return out + span_size(span);
}

"n copies of the text s, end to end."
function repl(s, n)
    NeedText(s)
    NeedInteger(n)
    body {
        icon_span pattern = span_of(&s), made;
        word size;

        if (n < 0 || __builtin_mul_overflow(n, span_size(pattern), &size))
            Irunerr(205, n);
        made = span_allocate(size, n * span_length(pattern));
        fill(made.at, size, pattern);
        return span_value(&s, made);
    }
end

/* `text` with `before` and `after` characters of padding. The copies of `padding` line up with the
 * outer ends, so any that is cut short is next to the text. */
static TENON_ALWAYS_INLINE icon_span pad(icon_span text, word before, word after, icon_span padding)
{
    word length = span_length(padding), size = span_size(padding);
    word lead = before, trail = after;
    icon_span tail = {0}, made;

    /* More than any machine has, and little enough that no sum below overflows. */
    MemProtect(before + after < MaxWord / (2 * MAX_UTF8_SEQ_LEN));
    if (size > 1) {
        icon_span rest = padding;

        lead = before / length * size + span_size(span_take(&rest, before % length));
        trail = after / length * size;
        tail = padding;
        span_take(&tail, length - after % length);
    }
    made = span_allocate(lead + span_size(text) + span_size(tail) + trail,
                         before + span_length(text) + after);
    fill(append(append(fill(made.at, lead, padding), text), tail), trail, padding);
    return made;
}

/* Of the characters that have to be added or dropped, `halves` halves go on the left. */
#begdef Justifier(name, halves)
function name(s, n, padding)
    NeedText(s)
    DefaultInteger(n, 1)
    body {
        icon_span text = span_of(&s), filler = {0};

        if (n < 0)
            Irunerr(205, n);
        if (!is:null(padding))
            Must(span_like(&s, &padding, &filler));
        if (span_is_empty(filler))
            filler = span_of(&blank);

        word spare = n - span_length(text);
        word before = halves == 1 ? (spare - (spare < 0)) / 2 : halves == 2 ? spare : 0;

        if (spare <= 0)
            return span_value(&s, span_between(&s, 1 - before, 1 - before + n));
        return span_value(&s, pad(text, before, spare - before, filler));
    }
end
#enddef

"s at the left of n characters: cut short, or filled out with padding (by default, spaces)."
Justifier(left, 0)

"s in the middle of n characters: cut short, or filled out with padding (by default, spaces)."
Justifier(center, 1)

"s at the right of n characters: cut short, or filled out with padding (by default, spaces)."
Justifier(right, 2)

"s without the members of c (by default, a space) at its ends: at the left only if ends is "
"positive, and at the right only if it is negative."
function trim(s, c, ends)
    NeedText(s)
    body {
        search_scratch scratch;
        const struct b_cset *members = is:null(c) ? blankcs : search_cset(&c, &scratch);
        icon_span kept = span_of(&s);
        word side;

        Must(members);
        if (!def:C_integer(ends, 0, side))
            runerr(101, ends);
        if (side >= 0)
            span_skip(&kept, members, true);
        if (side <= 0)
            span_drop_trailing(&kept, members);
        return span_value(&s, kept);
    }
end

static void reverse_bytes(char *out, const char *bytes, word n)
{
    for (uint64_t eight; n >= 8; n -= 8, out += 8) {
        memcpy(&eight, bytes + n - 8, 8);
        eight = __builtin_bswap64(eight);
        memcpy(out, &eight, 8);
    }
    while (n > 0)
        *out++ = bytes[--n];
}

"The characters of s in reverse order."
function reverse(s)
    NeedText(s)
    body {
        icon_span rest = span_of(&s), made = span_allocate(span_size(rest), span_length(rest));
        char *out = made.at;

        while (!span_is_narrow(rest)) {
            const char *end = rest.end;

            span_take_last(&rest);
            for (const char *byte = rest.end; byte < end; byte++)
                *out++ = *byte;
        }
        reverse_bytes(out, rest.at, span_size(rest));
        return span_value(&s, made);
    }
end

"a || b: the text of a followed by that of b."
function op_concatenate(a, b)
    body {
        struct descrip joined;

        Must(tenon_concatenate(&a, &b, &joined));
        return joined;
    }
end
