/* The window of tokens. It holds one definition, and whatever the parser has peeked at beyond. */
#include <string.h>

#include "rtt/parse/parser.h"

enum { FIRST_SCRATCH_SIZE = 64 * 1024 };

static void free_scratch(void *scratch)
{
    arena_free(scratch);
}

/* Most definitions fit one block, which is used again and so stays in the processor's cache. */
static void reset_scratch(rtt_parser *p)
{
    arena_free(&p->scratch);
    p->scratch.next = p->first_scratch;
    p->scratch.room = FIRST_SCRATCH_SIZE;
}

void rtt_open_window(rtt_parser *p)
{
    struct arena *lasting = p->unit->arena;

    p->scratch = (struct arena){.exhausted = lasting->exhausted, .context = lasting->context};
    p->first_scratch = arena_alloc(lasting, FIRST_SCRATCH_SIZE);
    arena_defer(lasting, free_scratch, &p->scratch);
}

/* Lines for the C compiler may stand between any two tokens, so they are kept to one side, in
 * order. */
static void insert_line(rtt_parser *p, const rtt_token *line, int before)
{
    size_t i = p->definition.passed_lines.count;

    vector_push(p->unit->arena, &p->definition.passed_lines, {0});

    rtt_passed_line *lines = p->definition.passed_lines.items;
    for (; i > 0 && lines[i - 1].before > before; i--)
        lines[i] = lines[i - 1];
    lines[i] = (rtt_passed_line){*line, before};
}

void rtt_keep_line(rtt_parser *p, const rtt_token *at, const char *line)
{
    rtt_token token = *at;

    token.name = rtt_intern_text(p->unit, line);
    insert_line(p, &token, p->count);
}

static void make_room(rtt_parser *p, int count)
{
    if (count > RTT_DEFINITION_LIMIT)
        rtt_fail(p->unit, &p->definition.slots[0].token, "this definition has more than %d tokens",
                 RTT_DEFINITION_LIMIT);
    if ((size_t)count > p->capacity)
        p->definition.slots = arena_grow(p->unit->arena, p->definition.slots, &p->capacity,
                                         (size_t)count, sizeof(rtt_slot));
}

void rtt_read_tokens(rtt_parser *p, int count)
{
    make_room(p, count);
    while (p->count < count) {
        rtt_slot *slot = &p->definition.slots[p->count];

        rtt_next_token(p->preprocessor, &slot->token);
        slot->symbol = NULL;
        if (slot->token.kind == RTT_PASSTHRU) {
            rtt_observe_passed_line(p, &slot->token);
            rtt_keep_line(p, &slot->token, slot->token.name->text);
        } else {
            p->count++;
        }
    }
}

void rtt_replace_tokens(rtt_parser *p, int count, const rtt_tokens *tokens)
{
    rtt_definition *definition = &p->definition;
    int growth = -count, rest = p->at + count, at = p->at;

    for (size_t i = 0; i < tokens->count; i++)
        growth += tokens->items[i].kind != RTT_PASSTHRU;
    make_room(p, p->count + growth);
    memmove(definition->slots + rest + growth, definition->slots + rest,
            (size_t)(p->count - rest) * sizeof(rtt_slot));
    p->count += growth;
    for (size_t i = 0; i < definition->passed_lines.count; i++) {
        int *before = &definition->passed_lines.items[i].before;

        if (*before > p->at)
            *before = *before >= rest ? *before + growth : p->at;
    }
    for (size_t i = 0; i < tokens->count; i++) {
        if (tokens->items[i].kind == RTT_PASSTHRU)
            insert_line(p, &tokens->items[i], at);
        else
            definition->slots[at++] = (rtt_slot){.token = tokens->items[i]};
    }
}

/* Drops the definition that has been parsed, and leaves an empty one in its place. */
void rtt_slide_window(rtt_parser *p)
{
    rtt_definition *definition = &p->definition;
    rtt_definition next = {.unit = p->unit,
                           .arena = &p->scratch,
                           .slots = definition->slots,
                           .passed_lines = definition->passed_lines};

    next.passed_lines.count = 0;
    for (size_t i = 0; i < definition->passed_lines.count; i++) {
        rtt_passed_line line = definition->passed_lines.items[i];

        line.before -= p->at;
        if (line.before >= 0)
            next.passed_lines.items[next.passed_lines.count++] = line;
    }
    p->count -= p->at;
    if (p->count > 0)
        memmove(next.slots, next.slots + p->at, (size_t)p->count * sizeof(rtt_slot));
    p->at = 0;
    *definition = next;
    reset_scratch(p);
}

int rtt_skip_group(rtt_parser *p, int ahead)
{
    int depth = 0;

    do {
        int kind = peek_kind(p, ahead);

        if (kind == RTT_END)
            break;
        depth += rtt_depth_change(kind);
        ahead++;
    } while (depth > 0 && depth <= RTT_NESTING_LIMIT);
    return ahead;
}
