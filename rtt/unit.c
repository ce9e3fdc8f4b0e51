/* A translation's lifetime, and its messages. */
#include "rtt/unit.h"

#include <string.h>

/* Of a longer chain of macro calls, only the innermost ones and the outermost are shown. */
enum { CALLS_SHOWN = 6 };

static bool run_to_end(rtt_unit *unit, void (*job)(rtt_unit *, void *), void *context)
{
    if (setjmp(*unit->diagnostics->escape))
        return false;
    job(unit, context);
    return unit->diagnostics->errors == 0;
}

bool rtt_with_unit(const rtt_options *options, const char *program, FILE *messages,
                   void (*job)(rtt_unit *unit, void *context), void *context)
{
    jmp_buf escape;
    struct diagnostics diagnostics = {.stream = messages, .program = program, .escape = &escape};
    struct arena arena = diag_arena(&diagnostics);
    rtt_unit unit = {.options = options, .arena = &arena, .diagnostics = &diagnostics};
    struct map read = {.arena = &arena};
    size_t expanded = 0;

    unit.files_read = &read;
    unit.expanded = &expanded;
    unit.names.arena = &arena;
    bool succeeded = run_to_end(&unit, job, context);
    arena_free(&arena);
    return succeeded;
}

rtt_name *rtt_intern(rtt_unit *unit, const char *text, size_t length)
{
    uint32_t hash = 0;

    for (size_t i = 0; i < length; i++)
        hash = rtt_hash_step(hash, text[i]);
    return rtt_intern_hashed(&unit->names, text, length, hash);
}

rtt_name *rtt_intern_text(rtt_unit *unit, const char *text)
{
    return rtt_intern(unit, text, strlen(text));
}

void rtt_enter_keywords(rtt_unit *unit, const char *const spellings[], size_t count)
{
    for (size_t keyword = 1; keyword < count; keyword++) {
        for (const char *next = spellings[keyword]; *next; next += *next == ' ') {
            size_t length = strcspn(next, " ");

            rtt_intern(unit, next, length)->keyword = (uint16_t)keyword;
            next += length;
        }
    }
}

struct location rtt_location_of(const rtt_token *token)
{
    if (!token || !token->origin)
        return NOWHERE;
    return (struct location){token->origin->source, token->offset, token->name->length};
}

static const rtt_token *caller_of(const rtt_token *token)
{
    return token && token->origin && token->origin->call.name ? &token->origin->call : NULL;
}

static void report(rtt_unit *unit, enum severity severity, const rtt_token *at, const char *format,
                   va_list arguments)
{
    /* The text of a predefined macro is not the author's to fix. */
    while (caller_of(at) && at->origin->source->name[0] == '<')
        at = caller_of(at);
    diag_report(unit->diagnostics, severity, rtt_location_of(at), format, arguments);

    int depth = 0;
    for (at = caller_of(at); at; at = caller_of(at))
        if (++depth < CALLS_SHOWN || !caller_of(at))
            diag_note(unit->diagnostics, rtt_location_of(at), "in the expansion of '%s'",
                      at->name->text);
}

#define REPORT_ARGUMENTS(severity)                 \
    va_list arguments;                             \
    va_start(arguments, format);                   \
    report(unit, severity, at, format, arguments); \
    va_end(arguments)

void rtt_error(rtt_unit *unit, const rtt_token *at, const char *format, ...)
{
    REPORT_ARGUMENTS(SEVERITY_ERROR);
}

void rtt_warning(rtt_unit *unit, const rtt_token *at, const char *format, ...)
{
    REPORT_ARGUMENTS(SEVERITY_WARNING);
}

void rtt_note(rtt_unit *unit, const rtt_token *at, const char *format, ...)
{
    REPORT_ARGUMENTS(SEVERITY_NOTE);
}

void rtt_fail(rtt_unit *unit, const rtt_token *at, const char *format, ...)
{
    REPORT_ARGUMENTS(SEVERITY_ERROR);
    rtt_stop(unit);
}

void rtt_stop(rtt_unit *unit)
{
    diag_stop(unit->diagnostics);
}
