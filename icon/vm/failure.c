/* Tells whether a program would notice that the running native call had failed. */
#include "link/names.h"
#include "vm/routines.h"

/* Activators may form a cycle. */
enum { MOST_ACTIVATORS = 16 };

typedef enum reaction { IGNORES, HEEDS, PASSES_ON } reaction;

/* The first instruction from `op` on that does more than tidy up. A loop may have none. */
static const icon_op *first_effect(const icon_frame *frame, const icon_op *op)
{
    for (int steps = 0; steps < frame->code->op_count; steps++) {
        if (icon_opcode_at(frame, op) == OP_UNWIND)
            op++;
        else if (icon_opcode_at(frame, op) == OP_JUMP)
            op = op->fail;
        else
            break;
    }
    return op;
}

/* The library is taken to pass failure on, and a call that is resumed to have no more results. */
static reaction reaction_of(const icon_frame *frame)
{
    if (icon_is_library(frame->code->routine->declaration->global) || !frame->pc->fail)
        return PASSES_ON;

    const icon_op *on_success = first_effect(frame, frame->pc + 1), *on_failure = frame->pc;

    for (int steps = 0; steps < frame->code->op_count; steps++) {
        on_failure = first_effect(frame, on_failure->fail);

        icon_opcode opcode = icon_opcode_at(frame, on_failure);

        /* A jump may have been replaced by a copy of its target. */
        if (memcmp(on_failure, on_success, sizeof *on_success) == 0)
            return IGNORES;
        if (opcode != OP_RESUME && opcode != OP_RESUME_BUILTIN)
            return opcode == OP_FAIL || opcode == OP_EXHAUSTED ? PASSES_ON : HEEDS;
    }
    return HEEDS;
}

bool icon_failure_is_ignored(void)
{
    const icon_coexpr *coexpr = icon_vm.current;
    const icon_frame *frame = icon_vm.frame;

    for (int i = 0; i < MOST_ACTIVATORS; i++) {
        for (; frame && frame->code->routine; frame = frame->caller)
            if (reaction_of(frame) != PASSES_ON)
                return reaction_of(frame) == IGNORES;
        if (coexpr == icon_vm.main)
            break;
        coexpr = coexpr->activator;
        frame = coexpr->frame;
    }
    return false;
}
