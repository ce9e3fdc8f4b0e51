/* The preprocessor, as the parser sees it: a stream of tokens with macros expanded.
 *
 * It is a stream because a large file's tokens would not fit the processor's cache. A reader that
 * needs to look ahead keeps a window, such as one top-level definition, and reuses it. */
#ifndef RTT_PREPROCESS_PREPROCESS_H
#define RTT_PREPROCESS_PREPROCESS_H

#include "rtt/unit.h"

/* Of the tokens that all of a translation's macro calls may lead to. */
enum { RTT_TOTAL_EXPANSION_LIMIT = 10000000 };
#define RTT_TOO_MUCH_EXPANSION "macros expand to more than %d tokens in all"

/* A word that makes the declaration after it static. Linking puts it before a library's. */
#define RTT_PRIVATE_MARK "__tenon_private"

typedef struct rtt_preprocessor rtt_preprocessor;

/* Defines the predefined macros, obeys the unit's -D, -U, -h and -t, and starts on `source`. */
rtt_preprocessor *rtt_preprocess(rtt_unit *unit, const struct source *source);

/* Stores the next token, or RTT_END for ever after the last. Lines for the C compiler (#passthru,
 * #pragma, and an #include of a C header) arrive as RTT_PASSTHRU tokens, where they stood. */
void rtt_next_token(rtt_preprocessor *preprocessor, rtt_token *token);

/* Asks the C compiler for the macros that it has by now. Returns NULL, or why it cannot say. */
const char *rtt_learn_header_macros(rtt_preprocessor *preprocessor);

/* Whether a name is a macro of Tenon's headers or of the system's that they include. */
bool rtt_is_standard_macro(rtt_preprocessor *preprocessor, const rtt_name *name);

/* These two use what was learnt. */
bool rtt_is_header_macro(rtt_preprocessor *preprocessor, const rtt_name *name);
void rtt_expand_header_macros(rtt_preprocessor *preprocessor, const rtt_token *tokens, size_t count,
                              struct arena *arena, rtt_tokens *expansion);

/* Appends all the remaining tokens as text, which is itself RTL. */
void rtt_print_tokens(rtt_preprocessor *preprocessor, struct buffer *text);

#endif
