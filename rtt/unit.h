/* The state that all passes share while one file is translated. Everything is allocated from its
 * arena, so an error can unwind to the driver from anywhere. */
#ifndef RTT_UNIT_H
#define RTT_UNIT_H

#include "rtt/names.h"
#include "rtt/options.h"
#include "support/diagnostics.h"
#include "support/map.h"

typedef struct rtt_unit {
    const rtt_options *options;
    const char *path;        /* the source, as it was named */
    const char *output_path; /* the C file */
    struct arena *arena;
    struct diagnostics *diagnostics;
    struct map *files_read; /* its keys are their paths */
    size_t *expanded; /* how many tokens macros have led to; several units may share the count */
    rtt_names names;
} rtt_unit;

/* Runs `job` with a new unit, then frees the unit. Returns whether it ended with no error.
 * Messages go to `messages`, and those that have no place begin with `program`. */
bool rtt_with_unit(const rtt_options *options, const char *program, FILE *messages,
                   void (*job)(rtt_unit *unit, void *context), void *context);

/* Zeroed memory that lasts as long as the translation. Never NULL. */
static inline void *rtt_allocate(rtt_unit *unit, size_t size)
{
    return arena_alloc(unit->arena, size);
}

rtt_name *rtt_intern(rtt_unit *unit, const char *text, size_t length);
rtt_name *rtt_intern_text(rtt_unit *unit, const char *text);

/* Sets `keyword` to i in each of the names that `spellings[i]` lists, with spaces between them.
 * Entry 0 stands for no keyword, and is not read. */
void rtt_enter_keywords(rtt_unit *unit, const char *const spellings[], size_t count);

struct location rtt_location_of(const rtt_token *token);

/* Each shows the line that holds `at` with a caret, then the macro calls that led there. With no
 * token, the message has no place. */
PRINTF_LIKE(3, 4) void rtt_error(rtt_unit *unit, const rtt_token *at, const char *format, ...);
PRINTF_LIKE(3, 4) void rtt_warning(rtt_unit *unit, const rtt_token *at, const char *format, ...);
PRINTF_LIKE(3, 4) void rtt_note(rtt_unit *unit, const rtt_token *at, const char *format, ...);

/* Abandons the translation. One that reported an error fails even if it runs to the end. */
_Noreturn void rtt_stop(rtt_unit *unit);

/* rtt_error(), then rtt_stop(). */
PRINTF_LIKE(3, 4)
_Noreturn void rtt_fail(rtt_unit *unit, const rtt_token *at, const char *format, ...);

#endif
