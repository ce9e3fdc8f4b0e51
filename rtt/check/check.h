/* What is worked out about a definition between parsing it and writing it.
 *
 * A definition that passes means, once written, what its C meant as it stood. So each analysis errs
 * on the safe side: a variable is live, and its address escapes, unless that is ruled out, and what
 * cannot be shown to survive a suspension is refused. */
#ifndef RTT_CHECK_CHECK_H
#define RTT_CHECK_CHECK_H

#include "rtt/parse/tree.h"

/* Reports what is wrong with a definition, and fills in the members marked "found by the checks".
 * The rest of this header is its steps, in order. */
void rtt_check(rtt_definition *definition);

void rtt_check_jumps(rtt_definition *definition);
void rtt_check_lock(rtt_definition *definition);

/* `names` has a space before and after each. */
bool rtt_is_among(const char *name, const char *names);

/* What the token needs of the runtime. */
rtt_need rtt_need_at(const rtt_definition *definition, int at);

/* If the token is a C function that needs nothing so far, has it refused should that change. */
void rtt_watch_callee(const rtt_definition *definition, int at, bool is_parallel);

void rtt_find_spaces(rtt_definition *definition);

/* Whether control can come out of the end of a statement. */
bool rtt_completes(rtt_node *statement);

void rtt_find_prologue(rtt_definition *function);

/* Ties each use of a parameter to what it means there. Returns whether the actions complete. */
bool rtt_resolve_meanings(rtt_definition *function);

void rtt_check_signature(rtt_definition *function);
void rtt_check_callbacks(const rtt_definition *function);
void rtt_check_types(const rtt_definition *definition);
void rtt_find_uses(rtt_definition *function);
void rtt_check_stack(const rtt_definition *function);
bool rtt_has_scratch(const rtt_definition *definition);
void rtt_find_aliased_results(rtt_definition *function);
void rtt_plan_frame(rtt_definition *function);
void rtt_plan_hoisting(rtt_definition *function);
void rtt_check_parallel(rtt_definition *function);

/* A suspension that control may reach from the token `at` without leaving `block`, or NULL. With no
 * block, it may be anywhere in the function. */
const rtt_node *rtt_next_suspension(const rtt_definition *function, int at, const rtt_node *block);

/* `cause` is a suspension or the cleanup. */
void rtt_refuse_to_keep(const rtt_definition *function, int at, const rtt_node *cause,
                        const char *what, const char *remedy);

static inline void rtt_note_use(rtt_symbol *symbol, int at)
{
    if (!symbol->first_use || at < symbol->first_use)
        symbol->first_use = at;
    if (at > symbol->last_use)
        symbol->last_use = at;
}

#endif
