/* Finds where each goto leads, and refuses the jumps that cannot be translated.
 *
 * A region is a construct with something to do on the way in or out: `every`, `unlocked`, a
 * statement expression, or a loop made by a macro that rtt cannot see. */
#include "rtt/check/check.h"
#include "support/map.h"

static const char *region_name(const rtt_node *region)
{
    return region->kind == RTT_EVERY ? "every" : "unlocked";
}

static bool is_guarded(const rtt_node *region)
{
    return region->kind == RTT_EVERY || region->kind == RTT_UNLOCKED;
}

static void check_entry(const rtt_definition *definition, const rtt_node *from,
                        const rtt_node *label)
{
    for (const rtt_node *region = label->region; region; region = region->region) {
        if (is_guarded(region) && !rtt_encloses(region, from->first)) {
            rtt_error(definition->unit, rtt_token_at(definition, from->first),
                      "cannot jump into '%s'", region_name(region));
            rtt_note(definition->unit, rtt_token_at(definition, label->first), "the label is here");
            return;
        }
    }
}

static void check_suspension(const rtt_definition *definition, const rtt_node *jump,
                             const rtt_node *region)
{
    const rtt_token *at = rtt_token_at(definition, jump->first);

    if (region->kind == RTT_BLOCK) {
        rtt_fail(definition->unit, at, "cannot suspend inside a statement expression");
    } else if (region->kind == RTT_LOOP) {
        rtt_error(definition->unit, at,
                  "cannot suspend inside '%s', whose variables rtt cannot see: give rtt the C "
                  "compiler's -I options, or write the loop out",
                  rtt_text_at(definition, region->first));
    }
}

static void check_exit(const rtt_definition *definition, const rtt_node *jump)
{
    for (const rtt_node *region = jump->region; region; region = region->region) {
        if (jump->target && (jump->target == region || rtt_encloses(region, jump->target->first)))
            return;
        if (region->kind == RTT_UNLOCKED) {
            rtt_error(definition->unit, rtt_token_at(definition, jump->first),
                      "'%s' cannot %s 'unlocked': set a variable, and test it afterwards",
                      rtt_text_at(definition, jump->first),
                      jump->kind == RTT_EVERY ? "be used in" : "leave");
            rtt_note(definition->unit, rtt_token_at(definition, region->first),
                     "the lock is released here");
            return;
        }
        if (jump->kind == RTT_SUSPEND && !definition->stackful)
            check_suspension(definition, jump, region);

        /* Following control flow does not look inside expressions. */
        if (region->kind == RTT_BLOCK && jump->kind == RTT_BREAK && jump->target)
            jump->target->broken = true;
    }
}

void rtt_check_jumps(rtt_definition *definition)
{
    struct map labels = {.arena = definition->arena};

    for (size_t i = 0; i < definition->labels.count; i++) {
        rtt_node *label = definition->labels.items[i];

        if (!label->is_case)
            map_put(&labels, rtt_text_at(definition, label->first), label);
        else if (label->target)
            check_entry(definition, label->target, label);
    }
    for (size_t i = 0; i < definition->jumps.count; i++) {
        rtt_node *jump = definition->jumps.items[i];

        if (jump->kind == RTT_GOTO) {
            if (jump->number)
                jump->target = map_get(&labels, rtt_text_at(definition, jump->number));
            if (jump->target)
                check_entry(definition, jump, jump->target);
            definition->jumps_back |= !jump->target || jump->target->first < jump->first;
        }
        check_exit(definition, jump);
    }
}
