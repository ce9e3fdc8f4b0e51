/* Makes a span of a value that has to be converted. */
#include "builtins/span.h"

icon_span span_converted(struct descrip d, bool to_ucs)
{
    icon_span span = {0};

    if (to_ucs && IsString(d)) {
        word length = tenon_utf8_length(StrLoc(d), StrLen(d));

        if (length >= 0) {
            span = span_of(&d);
            span.limit = length + 1;
        }
    } else if (to_ucs ? tenon_cnv_ucs(&d, &d) : tenon_cnv_str(&d, &d)) {
        span = span_of(&d);
    }

    if (span.limit == 0)
        tenon_set_error(to_ucs ? 128 : 103, &d);
    else if (span_is_empty(span))
        span.at = span.end = tenon_all_bytes; /* An empty string may point nowhere. */
    return span;
}
