/* Collects instructions, and lays them out with their jumps shortened. */
#include "codegen/generator.h"

#include "link/names.h"

static draft_vector *stream(generator *g, bool cold)
{
    return cold ? &g->cold : &g->hot;
}

label gen_new_label(generator *g)
{
    vector_push(g->arena, &g->labels, {0});
    return (label)g->labels.count;
}

void gen_bind(generator *g, label here)
{
    g->labels.items[here - 1] = (struct label_place){g->in_cold, stream(g, g->in_cold)->count};
}

label gen_here(generator *g)
{
    label here = gen_new_label(g);

    gen_bind(g, here);
    return here;
}

draft *gen_emit(generator *g, icon_opcode opcode, label fail)
{
    draft *made = arena_new(g->arena, draft);

    made->info = (icon_op_info){.file = g->place.file,
                                .line = g->place.line,
                                .live_slots = g->slots,
                                .opcode = opcode,
                                .operation = ICON_NO_OPERATION};
    made->fail = fail;
    vector_push(g->arena, stream(g, g->in_cold), made);
    return made;
}

void gen_jump(generator *g, label target)
{
    gen_emit(g, OP_JUMP, target);
}

label gen_begin_cold(generator *g)
{
    g->in_cold = true;
    return gen_here(g);
}

void gen_end_cold(generator *g, label then)
{
    if (then)
        gen_jump(g, then);
    g->in_cold = false;
}

label gen_resumer(generator *g, icon_opcode opcode, const draft *start)
{
    label next = gen_here(g);
    label resume = gen_begin_cold(g);
    draft *resumer = gen_emit(g, opcode, start->fail);

    resumer->op = start->op;
    resumer->next = next;
    gen_end_cold(g, 0);
    return resume;
}

icon_operand gen_temporaries(generator *g, int count)
{
    icon_operand first = icon_slot(g->slots);

    g->slots += count;
    g->most_slots = Max(g->most_slots, g->slots);
    return first;
}

/* Assembly. From here on the cold instructions follow the hot ones in one vector. */

typedef struct layout {
    generator *g;
    draft **drafts;
    size_t count, hot_count;
} layout;

static size_t index_of(const layout *l, label target)
{
    struct label_place place = l->g->labels.items[target - 1];
    size_t index = place.index + (place.cold ? l->hot_count : 0);

    while (l->drafts[index]->deleted)
        index++;
    return index;
}

/* Where `target` leads in the end. Each jump on the way is made to go straight there, so that long
 * chains are followed once. A loop of jumps is left to loop. */
static label thread(const layout *l, label target)
{
    label end = target;

    for (size_t hops = 0; hops < l->count; hops++) {
        const draft *at = l->drafts[index_of(l, end)];

        if (at->info.opcode != OP_JUMP || at->fail == end)
            break;
        end = at->fail;
    }
    while (target != end) {
        draft *at = l->drafts[index_of(l, target)];

        target = at->fail;
        at->fail = end;
    }
    return end;
}

/* These never fall through, so a copy of one can stand in for a jump to it. */
static bool is_self_contained(icon_opcode opcode)
{
    return opcode == OP_TO_NEXT || opcode == OP_BANG_NEXT || opcode == OP_RESUME ||
           opcode == OP_RESUME_BUILTIN || opcode == OP_GO_TO_GATE || opcode == OP_FAIL ||
           opcode == OP_RETURN;
}

static void shorten_jumps(const layout *l)
{
    size_t table_end = 0;

    for (size_t i = 0; i < l->count; i++)
        if (l->drafts[i]->fail)
            l->drafts[i]->fail = thread(l, l->drafts[i]->fail);

    for (size_t i = 0; i < l->count; i++) {
        draft *jump = l->drafts[i];

        if (jump->info.opcode == OP_SELECT)
            table_end = i + 1 + (size_t)jump->op.c;
        if (jump->info.opcode != OP_JUMP || i < table_end)
            continue;

        size_t target = index_of(l, jump->fail);

        if (target == i + 1)
            jump->deleted = true;
        else if (is_self_contained(l->drafts[target]->info.opcode))
            *jump = *l->drafts[target];
    }
}

/* Where instruction `i` goes on to if it only tidies up, and otherwise `i`. A call that is resumed
 * is taken to have no more results. */
static size_t after_tidying(const layout *l, size_t i)
{
    const draft *at = l->drafts[i];
    icon_opcode opcode = at->info.opcode;

    if (at->deleted || opcode == OP_UNWIND)
        return i + 1;
    if (opcode == OP_JUMP || opcode == OP_RESUME || opcode == OP_RESUME_BUILTIN)
        return index_of(l, at->fail);
    return i;
}

/* The first instruction from `i` on that has an effect: its root in a union-find forest. */
static size_t first_effect(size_t *leads_to, size_t i)
{
    while (leads_to[i] != i)
        i = leads_to[i] = leads_to[leads_to[i]];
    return i;
}

static icon_reaction reaction_of(const draft *on_success, const draft *on_failure)
{
    icon_opcode opcode = on_failure->info.opcode;
    bool same_exit =
        opcode == on_success->info.opcode &&
        (opcode == OP_FAIL || (opcode == OP_RETURN && on_success->op.b == on_failure->op.b));

    if (on_success == on_failure || same_exit)
        return ICON_IGNORES;
    return opcode == OP_FAIL || opcode == OP_EXHAUSTED ? ICON_PASSES_ON : ICON_HEEDS;
}

/* Says of each instruction whether its failure is heeded, so that output which is lost behind a
 * program's back can be reported. It comes before any jump is replaced by a copy of its target. */
static void note_reactions(const layout *l)
{
    size_t *leads_to = arena_array(l->g->arena, l->count, sizeof *leads_to);

    for (size_t i = 0; i < l->count; i++)
        leads_to[i] = i;
    for (size_t i = 0; i < l->count; i++)
        leads_to[i] = first_effect(leads_to, after_tidying(l, i));
    for (size_t i = 0; i < l->count; i++) {
        draft *at = l->drafts[i];
        size_t next = at->next ? index_of(l, at->next) : i + 1;

        if (at->fail && next < l->count)
            at->info.reaction =
                reaction_of(l->drafts[first_effect(leads_to, next)],
                            l->drafts[first_effect(leads_to, index_of(l, at->fail))]);
    }
}

void gen_assemble(generator *g)
{
    size_t hot_count = g->hot.count;

    for (size_t i = 0; i < g->cold.count; i++)
        vector_push(g->arena, &g->hot, g->cold.items[i]);

    layout l = {g, g->hot.items, g->hot.count, hot_count};
    size_t *addresses = arena_array(g->arena, l.count, sizeof *addresses);
    icon_code *code = g->code;

    /* The library passes every failure on: only the program can heed one. */
    if (!icon_is_library(g->routine->declaration->global))
        note_reactions(&l);
    shorten_jumps(&l);
    for (size_t i = 0; i < l.count; i++)
        if (!l.drafts[i]->deleted)
            addresses[i] = (size_t)code->op_count++;

    code->frame_size = (word)(g->most_slots * sizeof(struct descrip) + sizeof(icon_frame));
    code->ops = arena_array(&icon_vm.arena, (size_t)code->op_count, sizeof *code->ops);
    code->info = arena_array(&icon_vm.arena, (size_t)code->op_count, sizeof *code->info);
    for (size_t i = 0; i < l.count; i++) {
        const draft *from = l.drafts[i];
        icon_op *op = &code->ops[addresses[i]];

        if (from->deleted)
            continue;
        *op = from->op;
        op->handler = icon_vm.handlers[from->info.opcode];
        if (from->fail)
            op->fail = &code->ops[addresses[index_of(&l, from->fail)]];
        if (from->next)
            op->next = &code->ops[addresses[index_of(&l, from->next)]];
        code->info[addresses[i]] = from->info;
    }
    code->older = icon_vm.newest_code;
    icon_vm.newest_code = code;
}
