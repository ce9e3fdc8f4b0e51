/* Refuses what only the C stack can hold, where it may be needed after the bodies' C function has
 * returned: at a suspension, or for the cleanup. */
#include "rtt/check/check.h"

void rtt_refuse_to_keep(const rtt_definition *function, int at, const rtt_node *cause,
                        const char *what, const char *remedy)
{
    bool is_cleanup = cause == function->cleanup;

    rtt_error(function->unit, rtt_token_at(function, at), "%s cannot %s: %s", what,
              is_cleanup ? "last until a cleanup" : "live across a suspend", remedy);
    rtt_note(function->unit, rtt_token_at(function, cause->first), "the %s is here",
             is_cleanup ? "cleanup" : "suspend");
}

/* The first suspension that ends after `first`, if it also begins before `end`. */
static const rtt_node *suspension_between(const rtt_definition *function, int first, int end)
{
    const rtt_node *found = NULL;

    for (size_t low = 0, high = function->suspensions.count; low < high;) {
        size_t middle = (low + high) / 2;

        if (function->suspensions.items[middle]->end > first)
            found = function->suspensions.items[high = middle];
        else
            low = middle + 1;
    }
    return found && found->first < end ? found : NULL;
}

/* The outermost loop that repeats the token `at`, and begins no earlier than `first`. */
static const rtt_node *loop_around(const rtt_definition *function, int at, int first)
{
    for (size_t i = 0; i < function->loops.count && function->loops.items[i]->first <= at; i++) {
        const rtt_node *loop = function->loops.items[i];

        if (loop->first >= first && loop->number <= at && at < loop->end)
            return loop;
    }
    return NULL;
}

const rtt_node *rtt_next_suspension(const rtt_definition *function, int at, const rtt_node *block)
{
    int first = block ? block->first : 0, end = block ? block->end : function->end;
    const rtt_node *next = suspension_between(function, at, end);

    if (next || !suspension_between(function, first, end))
        return next;
    if (function->jumps_back)
        return suspension_between(function, first, end);

    const rtt_node *loop = loop_around(function, at, first);
    return loop ? suspension_between(function, loop->first, end) : NULL;
}

static void check_allocas(const rtt_definition *function)
{
    for (size_t i = 0; i < function->allocas.count; i++) {
        int at = function->allocas.items[i];
        const rtt_node *next = rtt_next_suspension(function, at, NULL);

        if (next || function->cleanup) {
            rtt_refuse_to_keep(function, at, next ? next : function->cleanup,
                               "memory on the C stack",
                               function->slots[at].symbol
                                   ? "make this nested function a static one"
                                   : "use an array, or allocate it and free it in 'cleanup'");
            return;
        }
    }
}

/* A suspension that may come between the tokens `from` and `to`, with no return to `from`. */
static const rtt_node *suspension_on_the_way(const rtt_definition *function, int from, int to)
{
    const rtt_node *loop = loop_around(function, to, from);
    const rtt_node *found = suspension_between(function, from, loop ? loop->end : to);

    if (function->jumps_back && !found)
        return suspension_between(function, from, function->end);
    return found && (loop || found->end <= to) ? found : NULL;
}

/* Whether every way to the call at `at` passes a setjmp after its last suspension. */
static bool is_rearmed(const rtt_definition *function, int at)
{
    for (size_t i = function->setjmps.count; i-- > 0;) {
        const rtt_node *setjmp = function->setjmps.items[i];

        if (setjmp->first < at && setjmp->target && rtt_encloses(setjmp->target, at))
            return !suspension_on_the_way(function, setjmp->first, at);
    }
    return false;
}

/* Any function may call longjmp, so none may be called while a setjmp's frame is gone. */
static void check_setjmps(const rtt_definition *function)
{
    if (function->setjmps.count == 0)
        return;

    int setjmp = function->setjmps.items[0]->first;
    const rtt_node *first = rtt_next_suspension(function, setjmp, NULL);
    const rtt_node *loop = first ? loop_around(function, first->first, 0) : NULL;

    for (size_t i = 0; first && i < function->calls.count; i++) {
        int at = function->calls.items[i];

        if ((function->jumps_back || at >= (loop ? loop->number : first->end)) &&
            !is_rearmed(function, at)) {
            rtt_refuse_to_keep(function, setjmp, first, "a setjmp",
                               "call it again before any other function, or move the work that "
                               "it guards to a C function");
            rtt_note(function->unit, rtt_token_at(function, at), "this call might jump to it");
            return;
        }
    }
}

static void check_passed_lines(const rtt_definition *function)
{
    for (size_t i = 0; i < function->passed_lines.count; i++) {
        const rtt_passed_line *line = &function->passed_lines.items[i];
        const char *text = line->token.name->text;

        if (line->before > function->name && line->before < function->end &&
            (!rtt_directive_rest(text, "") || rtt_directive_rest(text, "include")))
            rtt_error(function->unit, &line->token,
                      "rtt cannot see what this C does with a generator's variables: write it "
                      "without #passthru, or outside the function");
    }
}

void rtt_check_stack(const rtt_definition *function)
{
    check_allocas(function);
    check_setjmps(function);
    if (function->suspensions.count > 0)
        check_passed_lines(function);
}
