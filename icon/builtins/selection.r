/* The operators that measure a value or select one part of it. */
#include "actions.ri"

#include <builtins/elements.h>
#include <builtins/positions.h>
#include <runtime/values/arithmetic.h>
#include <runtime/values/records.h>
#include <runtime/values/tables.h>
#include <vm/host.h>

"*x: how many elements, members or characters x has."
function op_size(x)
    body {
        if (icon_has_entries(&x))
            return C_integer icon_keys(&x)->size;
        if (icon_to_sequence(&x, &x))
            return C_integer icon_sequence_length(&x);

        struct descrip measure, length;

        if (!icon_method_in_role(&x, TENON_ROLE_LENGTH, &measure))
            runerr(112, x);
        Try(call_value(&measure, 1, &x, &length));
        return length;
    }
end

/* Such a string is no number, which is quicker to see than to find out by converting it. */
static inline bool starts_with_letter(const struct descrip *d)
{
    return is:string(*d) && StrLen(*d) > 0 && oi_isalpha(*StrLoc(*d));
}

"x[i]: an element by its index, a table's value by its key, or a record's field by its name."
function op_subscript(underef source -> x, i)
    body {
        struct descrip part;
        word index;

        if (is:table(x)) {
            tenon_table_variable(&TableBlk(x), &i, &part);
            return part;
        }
        if (!icon_to_sequence(&source, &x)) {
            Try(icon_index_handle(&x, &i, &part));
            return part;
        }

        if (is:record(x) && (starts_with_letter(&i) || !cnv:integer(i, i))) {
            if (!cnv:string(i, i))
                runerr(170, i);
            index = tenon_field_index(RecordBlk(x).constructor, &i) + 1;
        } else {
            Try(icon_to_word(&i, NULL, &index));
        }
        index = cvpos_item(index, icon_sequence_length(&x));
        if (index == CvtFail)
            fail;
        return icon_element(&source, &x, index - 1);
    }
end

"x[i:j]: the characters between two positions of text or a cset, or a new list of the elements "
"between two positions of a list."
function op_section(underef source -> x, i, j)
    body {
        struct descrip part;
        word from, to;

        Try(icon_to_word(&i, NULL, &from));
        Try(icon_to_word(&j, NULL, &to));
        if (is:record(x) || !icon_to_sequence(&source, &x))
            runerr(131, x);
        if (!cvslice(&from, &to, icon_sequence_length(&x)))
            fail;
        if (!is:list(x))
            return icon_characters(&source, &x, from - 1, to - from);
        cplist(&x, &part, from, to - from);
        return part;
    }
end

"?x: a random element of x. For a number, an integer from 1 to x; for 0, a real from 0 up to 1."
function op_random(underef source -> x)
    body {
        word *seed = &IntVal(icon_keywords.random);

        if (is:integer(x) || is:real(x)) {
            if (!cnv:integer(x, x))
                runerr(113, x);

            word sign = IsCInteger(x) ? IntVal(x) : bigsign(&x);

            if (sign < 0)
                runerr(205, x);
            if (sign == 0)
                return C_double tenon_random_fraction(seed);
            tenon_random_integer(&x, seed, &x);
            return x;
        }

        if (icon_has_entries(&x)) {
            if (icon_keys(&x)->size == 0)
                fail;
            return icon_entry_element(&x, tenon_pick_entry(icon_keys(&x),
                                                           tenon_random_fraction(seed)));
        }

        if (!icon_to_sequence(&source, &x))
            runerr(113, x);

        word length = icon_sequence_length(&x);

        if (length == 0)
            fail;
        return icon_element(&source, &x, tenon_random_offset(length, seed));
    }
end
