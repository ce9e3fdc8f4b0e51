/* Writes C text, and keeps the C compiler's idea of the current line in step with the source. */
#ifndef RTT_EMIT_WRITER_H
#define RTT_EMIT_WRITER_H

#include "rtt/token.h"
#include "support/buffer.h"

typedef struct rtt_writer {
    struct buffer *out;
    bool line_directives;

    /* The source line that the current output line stands for. */
    const char *file;
    uint32_t line;

    /* How many parentheses are open. Any may be a macro's, where ISO C allows no directive. */
    int held;

    bool detached; /* tokens stay on the current line, wherever they come from */

    rtt_token last; /* the latest token, which ends the output if `after_token` is its length */
    size_t after_token;
} rtt_writer;

/* Knows only %s and %d, which is what makes it quick. */
PRINTF_LIKE(2, 3) void rtt_write(rtt_writer *w, const char *format, ...);

/* Goes to the token's line, and leaves the space that came before it. */
void rtt_move_to(rtt_writer *w, const rtt_token *token);

/* `spelling` may be NULL, for the token's own. */
void rtt_write_token(rtt_writer *w, const rtt_token *token, const char *spelling);

/* Ends the current line, unless it is empty. */
void rtt_end_line(rtt_writer *w);

/* Starts a line, with no indentation, that stands for the token's line. */
void rtt_start_line(rtt_writer *w, const rtt_token *token);

#endif
