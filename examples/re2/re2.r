/* RE2, a C++ library, in every host:
 *
 *     tenon build re2.r glue.cpp -lre2
 *     tenon call ./re2.so integers '-?\d+' 'from -4 to 12'
 */
#include "glue.h"

/* An empty match is passed by a whole character, so that the next search starts at one. */
static size_t after(const char *s, size_t n, size_t start, size_t length)
{
    if (length > 0)
        return start + length;
    while (++start < n && (s[start] & 0xC0) == 0x80)
        continue;
    return start;
}

"A compiled regular expression, which any number of threads may use at once."
handle Pattern { struct expression *compiled; }
    cleanup { expression_delete(self->compiled); }
end

function compile(text source[n]) returns Pattern constructor parallel
    body {
        Pattern pattern = new Pattern;

        pattern->compiled = expression_new(source, n);
        return handle(pattern);
    }
end

"Generates the matches in a text, and the byte at which each starts."
function Pattern_find(const Pattern self, text s[n]) returns (start size_t, match text) parallel
    body {
        size_t start = 0, length;

        for (; expression_find(self->compiled, s, n, &start, &length);
             start = after(s, n, start, length))
            suspend row(start, string(length, s + start));
        fail;
    }
end

"Generates the matches of a pattern as integers. std::stoll throws at one that is none."
function integers(text source[m], text s[n]) returns int64_t pure parallel
    declare { struct expression *compiled; size_t start, length; }
    body {
        compiled = expression_new(source, m);
        for (; expression_find(compiled, s, n, &start, &length); start = after(s, n, start, length))
            suspend integer_from(s + start, length);
        fail;
    }
    cleanup { expression_delete(compiled); }
end
