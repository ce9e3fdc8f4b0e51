/* Source-level linking: joins programs to the parts of libraries that they reach, as one text. */
#ifndef RTT_LIBRARY_LINK_H
#define RTT_LIBRARY_LINK_H

#include "rtt/unit.h"
#include "support/vector.h"

typedef struct {
    string_vector programs;
    string_vector scanned; /* programs whose needs count, but which are compiled apart */
    string_vector libraries;
    bool strip_comments;
    struct buffer *reasons; /* if not NULL, gets a line for each definition taken */
} rtt_link_request;

/* Appends C to `text`. The unit's options give -I,
 * -D and -P. */
void rtt_link(rtt_unit *unit, const rtt_link_request *request, struct buffer *text);

/* Returns RTL with its #use lines replaced by what it needs, or `source` itself if it has none. */
const struct source *rtt_resolve_uses(rtt_unit *unit, const struct source *source);

#endif
