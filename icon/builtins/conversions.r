/* Explicit conversions, each of which fails if its value cannot be converted. */
#include "actions.ri"

#include <builtins/positions.h>
#include <builtins/span.h>
#include <runtime/values/csets.h>

#begdef Conversion(name, convert)
function name(x)
    body {
        if (!convert(&x, &x))
            fail;
        return x;
    }
end
#enddef

"x as an integer. A real is truncated toward zero."
Conversion(integer, cnv_int)

"x as a real."
Conversion(real, cnv_real)

"x as an integer or a real, whichever it reads as."
Conversion(numeric, tenon_cnv_numeric)

"x as a string. That of a ucs is its UTF-8."
Conversion(string, cnv_str)

"x as a ucs. A string must be valid UTF-8."
Conversion(ucs, cnv_ucs)

"x if it is a string or a ucs; otherwise x as a string if it can be one, and as a ucs if not."
Conversion(text, cnv_str_or_ucs)

"x as a cset: the bytes of a string, or the code points of a ucs."
Conversion(cset, cnv_cset)

#begdef DeclareCode(code, d, highest)
    word code;

    Try(icon_to_word(&d, NULL, &code));
    if (code < 0 || code > highest)
        fail
#enddef

"The string of the one byte i. Fails if i is not from 0 to 255."
function char(i)
    body {
        DeclareCode(code, i, 255);
        struct descrip made;

        tenon_one_char_string((unsigned char)code, &made);
        return made;
    }
end

"The ucs of the one code point i. Fails if there is no such code point."
function uchar(i)
    body {
        DeclareCode(code, i, MAX_CODE_POINT);

        return ucs(make_one_char_ucs_block((int)code));
    }
end

"Generates the codes of the characters of x[i:j], where x is text or a cset."
function ord(x, i, j)
    body {
        word from, to;

        Try(icon_to_word(&i, &(word){1}, &from));
        Try(icon_to_word(&j, &(word){0}, &to));
        if (is:cset(x)) {
            if (!cvslice(&from, &to, CsetBlk(x).size))
                fail;
            for (; from < to; from++)
                suspend C_integer tenon_cset_member(&CsetBlk(x), from - 1);
            fail;
        }

        if (!cnv:string_or_ucs(x, x))
            runerr(132, x);
        if (!cvslice(&from, &to, tenon_text_length(&x)) || from == to)
            fail;

        icon_span span = span_between(&x, from, to);

        while (span_length(span) > 1)
            suspend C_integer span_take_first(&span);
        return C_integer span_take_first(&span);
    }
end
