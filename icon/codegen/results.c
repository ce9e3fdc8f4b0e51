/* Puts results where they are wanted, in the form that they are wanted. */
#include "codegen/generator.h"

result gen_constant(struct descrip value, label resume)
{
    dptr place = arena_new(&icon_vm.arena, struct descrip);

    *place = value;
    if (IsString(value) || value.dword <= D_Lrgint)
        tenon_keep(value);
    return (result){.at = (icon_operand)place, .resume = resume};
}

result gen_null(label resume)
{
    return (result){.at = (icon_operand)&tenon_nulldesc, .resume = resume};
}

result gen_named(dptr variable, word tag, label resume)
{
    return (result){.at = (icon_operand)variable, .tag = tag, .resume = resume};
}

static int flags_for(context c)
{
    static const int flags[] = {[WANT_VARIABLE] = ICON_WANTS_VARIABLE,
                                [WANT_TARGET] = ICON_WANTS_TARGET,
                                [WANT_RESULT] = ICON_WANTS_RESULT};

    return flags[c.want] | (c.once ? ICON_ONCE : 0);
}

draft *gen_operation(generator *g, icon_opcode opcode, int operation, const result *operands,
                     int count, context c)
{
    icon_operand into = c.into ? c.into : gen_temporaries(g, 1);
    draft *made = gen_emit(g, opcode, c.fail);
    icon_operand *places[] = {&made->op.b, &made->op.c, &made->op.d};

    made->op.a = (int32_t)into;
    made->op.flags = flags_for(c);
    made->info.operation = (uint8_t)operation;
    for (int i = 0; i < count; i++) {
        *places[i] = operands[i].at;
        made->info.tags[i] = (int8_t)operands[i].tag;
    }
    return made;
}

result gen_outcome(const draft *made, bool variable, label resume)
{
    bool kept = made->op.flags & ICON_KEEPS_VARIABLE;

    return (result){.at = made->op.a, .indirect = variable && kept, .resume = resume};
}

static result convert(generator *g, icon_opcode opcode, result r, icon_operand into)
{
    draft *made = gen_operation(g, opcode, ICON_NO_OPERATION, &r, 1, (context){.into = into});

    made->op.c = r.tag;
    return (result){.at = made->op.a, .indirect = opcode == OP_LOCATE, .resume = r.resume};
}

result gen_as_value(generator *g, result r)
{
    return r.indirect ? convert(g, OP_DEREF, r, 0) : r;
}

result gen_as_variable(generator *g, result r)
{
    return r.tag ? convert(g, OP_LOCATE, r, 0) : r;
}

result gen_deliver(generator *g, result r, context c)
{
    return r.indirect && c.want == WANT_VALUE ? convert(g, OP_DEREF, r, c.into) : r;
}

void gen_move(generator *g, icon_operand to, result r)
{
    if (to == r.at)
        return;
    if (to < 0) {
        convert(g, r.indirect ? OP_DEREF : OP_MOVE, r, to);
        return;
    }

    icon_operand from = gen_as_value(g, r).at;
    draft *store = gen_emit(g, OP_STORE, 0);

    store->op.b = to;
    store->op.c = from;
}
