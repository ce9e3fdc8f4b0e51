/* The macros that exist before a file is read. Those with a fixed text are in prelude.ri. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "rtt/preprocess/state.h"

static const unsigned char prelude[] = {
#include "prelude.inc"
};

static const unsigned char windows_prelude[] = {
#include "windows_prelude.inc"
};

const struct source *pp_prelude(rtt_preprocessor *pp)
{
    if (pp->unit->options->for_windows)
        return source_from_memory(pp->arena, "<prelude>", (const char *)windows_prelude,
                                  sizeof windows_prelude);
    return source_from_memory(pp->arena, "<prelude>", (const char *)prelude, sizeof prelude);
}

static void respell(rtt_preprocessor *pp, rtt_token *token, const char *text)
{
    rtt_respell(pp->unit, token, text, strlen(text));
}

static void compute_file(rtt_preprocessor *pp, rtt_token *token)
{
    pp->scratch.length = 0;
    rtt_quote(&pp->scratch, token->origin->file);
    respell(pp, token, buffer_text(&pp->scratch));
}

static void compute_line(rtt_preprocessor *pp, rtt_token *token)
{
    respell(pp, token, arena_printf(pp->arena, "%u", (unsigned)token->line));
}

static void compute_counter(rtt_preprocessor *pp, rtt_token *token)
{
    respell(pp, token, arena_printf(pp->arena, "%u", pp->counter++));
}

/* SOURCE_DATE_EPOCH is how a reproducible build fixes the clock. */
static struct tm build_time(void)
{
    const char *fixed = getenv("SOURCE_DATE_EPOCH");
    time_t seconds = fixed ? (time_t)strtoll(fixed, NULL, 10) : time(NULL);
    const struct tm *parts = fixed ? gmtime(&seconds) : localtime(&seconds);

    return parts ? *parts : (struct tm){0};
}

static void compute_date(rtt_preprocessor *pp, rtt_token *token)
{
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    struct tm now = build_time();

    respell(pp, token,
            arena_printf(pp->arena, "\"%.3s %2d %d\"", &months[3 * now.tm_mon], now.tm_mday,
                         1900 + now.tm_year));
}

static void compute_time(rtt_preprocessor *pp, rtt_token *token)
{
    struct tm now = build_time();

    respell(pp, token,
            arena_printf(pp->arena, "\"%02d:%02d:%02d\"", now.tm_hour, now.tm_min, now.tm_sec));
}

rtt_name *pp_pragma_line(rtt_preprocessor *pp, const rtt_token *string)
{
    return rtt_intern_text(pp->unit, arena_printf(pp->arena, "#pragma %s", pp_unquote(pp, string)));
}

/* _Pragma("text") becomes the line `#pragma text`. */
static void compute_pragma(rtt_preprocessor *pp, rtt_token *token)
{
    rtt_token open;
    rtt_token text;
    rtt_token close;

    if (pp->nesting > 0)
        return; /* it is in an argument, and will be met again in the expansion */
    pp->nesting++;
    pp_read_expanded(pp, &open);
    pp_read_expanded(pp, &text);
    pp_read_expanded(pp, &close);
    pp->nesting--;
    if (open.kind != '(' || text.kind != RTT_STRING || close.kind != ')')
        rtt_fail(pp->unit, token, "expected _Pragma(\"TEXT\")");
    token->kind = RTT_PASSTHRU;
    token->name = pp_pragma_line(pp, &text);
}

/* Becomes `static`, in place of any storage class that the next declaration has, even by a macro.
 */
static void compute_private(rtt_preprocessor *pp, rtt_token *token)
{
    pp_tokens *specifiers = pp_take_list(pp);
    bool in_attribute = false;
    int depth = 0;
    rtt_token next;

    for (bool more = true; more;) {
        pp_read_expanded(pp, &next);
        in_attribute |= strcmp(next.name->text, "__attribute__") == 0;
        more = next.kind == RTT_IDENTIFIER || (in_attribute && next.kind != RTT_END);
        depth += (next.kind == '(') - (next.kind == ')');
        in_attribute &= next.kind != ')' || depth > 0;
        next.flags |= RTT_NEVER_EXPAND;
        if (next.kind != RTT_END && strcmp(next.name->text, "static") != 0 &&
            strcmp(next.name->text, "extern") != 0)
            pp_append(pp, specifiers, &next);
    }
    pp_push_list(pp, specifiers);
    if (specifiers->count > 0) {
        *token = specifiers->items[0];
        specifiers->items[0].flags = RTT_NEVER_EXPAND | RTT_SPACE_BEFORE;
    }
    respell(pp, token, "static");
}

void pp_define_computed_macros(rtt_preprocessor *pp)
{
    static const struct {
        const char *name;
        void (*compute)(rtt_preprocessor *pp, rtt_token *token);
    } computed[] = {
        {"__FILE__", compute_file},          {"__LINE__", compute_line},
        {"__COUNTER__", compute_counter},    {"__DATE__", compute_date},
        {"__TIME__", compute_time},          {"_Pragma", compute_pragma},
        {RTT_PRIVATE_MARK, compute_private},
    };

    for (size_t i = 0; i < sizeof computed / sizeof *computed; i++) {
        pp_macro *macro = arena_new(pp->arena, pp_macro);

        macro->kind = PP_MACRO_COMPUTED;
        macro->is_predefined = true;
        macro->compute = computed[i].compute;
        rtt_intern_text(pp->unit, computed[i].name)->macro = macro;
    }
}
