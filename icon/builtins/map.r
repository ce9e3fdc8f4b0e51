/* map(), which replaces characters by a table. Programs tend to use a few mappings many times over,
 * so the latest tables are kept. */
#include "actions.ri"

#include <vm/lanes.h>
#include <builtins/span.h>
#include <runtime/values/tables.h>

/* In a ucs, this code and those above it take more than one byte. */
enum { WIDE = 0x80 };

enum { KEPT = 8 };

static struct mapping {
    struct descrip from, to; /* As they were passed. */
    bool valid, for_ucs, rooted;

    /* The replacement for each byte. Where that or the code is wide, it is found in `others`: a
     * table of integers, or &null. */
    unsigned char bytes[256];
    struct descrip others;
    bool narrow; /* Whether every replacement is one byte. */

    /* Whether all that it does is to shift one range of bytes, as a change of case does. */
    bool is_range;
    unsigned char first, last;
} mappings[KEPT], *mapping = mappings;

static inline bool is_identical(const struct descrip *a, const struct descrip *b)
{
    return a->dword == b->dword && a->vword.integer == b->vword.integer;
}

static inline bool is_ascending_run(icon_span span)
{
    word first = (unsigned char)*span.at, size = span_size(span);

    return (unsigned char)span.end[-1] == first + size - 1 &&
           !memcmp(span.at, tenon_all_bytes + first, (size_t)size);
}

static void add_bytes(icon_span codes, icon_span replacements)
{
    if (span_is_empty(codes))
        return;
    for (word i = 0; i < span_size(codes); i++)
        mapping->bytes[(unsigned char)codes.at[i]] = replacements.at[i];
    mapping->is_range = is_ascending_run(codes) && is_ascending_run(replacements);
    mapping->first = codes.at[0];
    mapping->last = codes.end[-1];
}

static void add_code_points(icon_span codes, icon_span replacements)
{
    create_table(0, 0, &mapping->others);
    while (!span_is_empty(codes)) {
        struct descrip code, replacement;

        MakeInt(span_take_first(&codes), &code);
        MakeInt(span_take_first(&replacements), &replacement);
        if (IntVal(code) < WIDE)
            mapping->bytes[IntVal(code)] = Min(IntVal(replacement), WIDE);
        tenon_table_store(&TableBlk(mapping->others), &code, &replacement);
    }
}

static inline bool suits(const struct mapping *candidate, const struct descrip *s,
                         const struct descrip *from, const struct descrip *to)
{
    return is_identical(to, &candidate->to) && is_identical(from, &candidate->from) &&
           candidate->valid && candidate->for_ucs == is:ucs(*s);
}

/* Finds or builds the mapping for text of the type of `s`. Returns false with the error pending. */
static bool prepare_mapping(struct descrip s, struct descrip from, struct descrip to)
{
    static unsigned built;
    icon_span codes, replacements;

    for (int i = 0; i < KEPT; i++) {
        if (suits(&mappings[i], &s, &from, &to)) {
            mapping = &mappings[i];
            return true;
        }
    }
    if (!span_like(&s, &from, &codes) || !span_like(&s, &to, &replacements))
        return false;
    if (span_length(codes) != span_length(replacements))
        ReturnErrNum(208, false);

    mapping = &mappings[built++ % KEPT];
    mapping->valid = mapping->is_range = false;
    if (!mapping->rooted) {
        add_root(&mapping->from);
        add_root(&mapping->to);
        add_root(&mapping->others);
        mapping->rooted = true;
    }
    tenon_copy(&mapping->from, &from);
    tenon_copy(&mapping->to, &to);
    mapping->for_ucs = is:ucs(s);
    mapping->narrow = span_is_narrow(replacements);
    mapping->others = nulldesc;
    memcpy(mapping->bytes, tenon_all_bytes, sizeof mapping->bytes);
    if (span_is_narrow(codes) && mapping->narrow)
        add_bytes(codes, replacements);
    else
        add_code_points(codes, replacements);
    mapping->valid = true;
    return true;
}

static TENON_ALWAYS_INLINE icon_span map_bytes(icon_span text)
{
    word size = span_size(text), i = 0;
    icon_span made = span_allocate(size, size);
    const unsigned char *table = mapping->bytes;

    if (mapping->is_range) {
        unsigned char first = mapping->first, last = mapping->last;
        unsigned char shift = table[first] - first;

        for (; size - i >= LANES; i += LANES) {
            lanes bytes = lanes_load(text.at + i);

            bytes += lanes_within(bytes, first, last) & shift;
            memcpy(made.at + i, &bytes, LANES);
        }
    }
    for (; i < size; i++)
        made.at[i] = (char)table[(unsigned char)text.at[i]];
    return made;
}

static int map_wide(int code)
{
    struct descrip key;
    dptr found;

    if (is:null(mapping->others))
        return code;
    MakeInt(code, &key);
    found = table_lookup(&mapping->others, &key);
    return found ? (int)IntVal(*found) : code;
}

static icon_span map_utf8(icon_span text)
{
    enum { LONGEST_CHARACTER = 4 };
    word length = span_length(text);
    icon_span made =
        span_allocate(mapping->narrow ? span_size(text) : length * LONGEST_CHARACTER, length);

    for (made.end = made.at; !span_is_empty(text);) {
        int code = span_take_first(&text);

        if (code < WIDE && mapping->bytes[code] < WIDE)
            *made.end++ = (char)mapping->bytes[code];
        else
            made.end += utf8_seq(map_wide(code), made.end);
    }
    dealcstr(made.end);
    return made;
}

"s with each character that is in from (by default, the capital letters) replaced by the one at "
"the same place in to (by default, the small letters)."
function map(s, from, to)
    NeedText(s)
    body {
        if (is:null(from))
            from = ucase;
        if (is:null(to))
            to = lcase;
        if (!suits(mapping, &s, &from, &to))
            Must(prepare_mapping(s, from, to));

        icon_span text = span_of(&s);

        if (span_is_narrow(text) && mapping->narrow)
            return span_value(&s, map_bytes(text));
        return span_value(&s, map_utf8(text));
    }
end
