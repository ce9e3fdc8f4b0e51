/* Generates calls. Where the callee is known, so is whether it generates or wants variables. */
#include "codegen/generator.h"

#include "vm/globals.h"
#include "vm/operations.h"
#include "vm/routines.h"

typedef struct callee {
    struct b_proc *proc;
    struct b_constructor *constructor;
    struct b_class *made;  /* The class that is called. */
    struct b_class *class; /* The class whose method is called, which must be initialised. */
    bool takes_self;       /* As in Parent.method(). */
} callee;

static callee known_callee(generator *g, const icon_node *node)
{
    if (node->kind == ICON_BUILTIN)
        return (callee){.proc = tenon_proc_for((tenon_function *)node->as.builtin.function)};
    if (node->kind == ICON_GLOBAL) {
        const struct descrip *value = icon_global_place(node->as.global);

        switch (node->as.global->kind) {
        case ICON_GLOBAL_PROCEDURE:
            return (callee){.proc = &ProcBlk(*value)};
        case ICON_GLOBAL_RECORD:
            return (callee){.constructor = &ConstructorBlk(*value)};
        case ICON_GLOBAL_CLASS:
            return (callee){.made = &ClassBlk(*value)};
        default:
            return (callee){0};
        }
    }

    known_member known = gen_known_member(g, node);
    const tenon_member *member = known.member;

    if (!member || !(member->flags & TENON_MEMBER_METHOD))
        return (callee){0};
    return (callee){.proc = member->method,
                    .class = known.class,
                    .takes_self = !(member->flags & TENON_MEMBER_STATIC)};
}

/* A native method that is still unbound may turn out to be anything. */
static bool may_generate(struct b_proc *proc)
{
    icon_routine *routine = icon_routine_of(proc);

    if (routine)
        return icon_routine_body(routine)->has_suspend;
    return proc->function->start || icon_is_unbound(proc);
}

static bool wants_variables(const struct b_proc *proc)
{
    return (proc->function->flags & TENON_UNDEREF) || icon_is_unbound(proc);
}

/* The built-in functions that can change what a variable holds, or leave that to other code. */
static bool changes_variables(const char *builtin)
{
    static const char *const names[] = {"clear",  "coact",  "cofail", "collect",
                                        "delete", "insert", "move",   "tab"};

    for (size_t i = 0; i < ElemCount(names); i++)
        if (strcmp(builtin, names[i]) == 0)
            return true;
    return false;
}

unsigned gen_call_traits(generator *g, const icon_node *node)
{
    callee known = known_callee(g, node);
    unsigned traits = MAY_FAIL | MAY_BE_VARIABLE;

    if (known.constructor)
        return 0;
    if (known.made)
        return MAY_FAIL | MAY_CHANGE;
    if (!known.proc || may_generate(known.proc))
        traits |= MAY_GENERATE;
    if (node->kind != ICON_BUILTIN || changes_variables(node->as.builtin.name->text))
        traits |= MAY_CHANGE;
    return traits;
}

icon_call_site *gen_site(const result *arguments, int count)
{
    icon_call_site *site =
        arena_alloc(&icon_vm.arena, sizeof *site + (size_t)count * sizeof *site->arguments);

    site->count = count;
    for (int i = 0; i < count; i++)
        site->arguments[i] = (icon_argument){arguments[i].at, arguments[i].tag};
    return site;
}

label gen_open_call(generator *g, const draft *call, context c)
{
    if (c.once)
        return c.fail;
    g->open_calls++;
    return gen_resumer(g, OP_RESUME, call);
}

static draft *emit_call(generator *g, icon_opcode opcode, result callee, icon_call_site *site,
                        context c)
{
    draft *call = gen_operation(g, opcode, ICON_NO_OPERATION, &callee, 1, c);

    call->op.site = site;
    return call;
}

result gen_call_fixed(generator *g, struct b_proc *proc, const result *arguments, int count,
                      context c)
{
    struct descrip value;

    MakeDesc(D_Proc, proc, &value);

    draft *call = emit_call(g, OP_CALL, gen_constant(value, 0), gen_site(arguments, count), c);

    return gen_outcome(call, true,
                       !c.once && may_generate(proc) ? gen_open_call(g, call, c) : c.fail);
}

/* It owes no cleanup, so its frame can be just some temporaries, which nothing has to pop. */
result gen_call_builtin_generator(generator *g, struct b_proc *proc, const result *arguments,
                                  int count, context c)
{
    int slots =
        (int)((proc->function->frame_size + sizeof(struct descrip) - 1) / sizeof(struct descrip));

    gen_temporaries(g, slots);
    g->code->holds_native_frames = true;

    /* Its result may be a variable for the very local that the value is bound for. */
    if (wants_variables(proc))
        c.into = 0;

    result frame = {.at = icon_slot(g->slots - 1)};
    draft *start = emit_call(g, OP_START_BUILTIN, frame, gen_site(arguments, count), c);

    start->op.site->proc = proc;
    start->op.site->passes_variables = wants_variables(proc);
    start->op.site->start = proc->function->start;
    return gen_outcome(start, true, gen_resumer(g, OP_RESUME_BUILTIN, start));
}

/* The instruction of ops/shortcuts.inc for a call of a built-in function, or else OP_CALL. */
static icon_opcode shortcut_for(const char *builtin, int count)
{
    static const struct {
        char name[5];
        uint8_t count, opcode;
    } shortcuts[] = {{"any", 1, OP_ANY}, {"get", 1, OP_GET}, {"many", 1, OP_MANY},
                     {"pop", 1, OP_GET}, {"put", 2, OP_PUT}, {"upto", 1, OP_UPTO}};

    for (size_t i = 0; i < ElemCount(shortcuts); i++)
        if (count == shortcuts[i].count && strcmp(builtin, shortcuts[i].name) == 0)
            return shortcuts[i].opcode;
    return OP_CALL;
}

static result call_builtin(generator *g, struct b_proc *proc, result *arguments, int count,
                           context c)
{
    icon_opcode opcode = shortcut_for(proc->function->name, count);
    draft *shortcut = NULL;

    if (opcode != OP_CALL) {
        for (int i = 0; i < count; i++)
            arguments[i] = gen_as_value(g, arguments[i]);
        shortcut = gen_operation(g, opcode, ICON_NO_OPERATION, arguments, count, c);
        c.into = shortcut->op.a;
    }

    result r = proc->function->start && count <= ICON_FEW_ARGUMENTS
                   ? gen_call_builtin_generator(g, proc, arguments, count, c)
                   : gen_call_fixed(g, proc, arguments, count, c);

    if (shortcut)
        shortcut->next = gen_here(g);
    return r;
}

static result call_known(generator *g, icon_node *node, callee known, context c)
{
    int count = node->count - 1 + known.takes_self;
    bool is_builtin = node->children[0]->kind == ICON_BUILTIN;
    result *arguments = arena_array(g->arena, (size_t)node->count, sizeof *arguments);
    want want = known.proc && wants_variables(known.proc) ? WANT_VARIABLE : WANT_VALUE;

    arguments[0].at = icon_slot(0);
    c.fail = gen_operands(g, node->children + 1, node->count - 1, want, want,
                          known.constructor ? 0 : MAY_FAIL, c, arguments + known.takes_self);
    if (is_builtin && strcmp(node->children[0]->as.builtin.name->text, "collect") == 0)
        gen_emit(g, OP_SCRUB, 0);
    if (known.class)
        gen_initialize_class(g, known.class);

    if (!known.proc) {
        result type = gen_named(icon_global_place(node->children[0]->as.global), 0, 0);

        for (int i = 0; i < count; i++)
            arguments[i] = gen_as_value(g, arguments[i]);
        return gen_outcome(
            emit_call(g, known.made ? OP_CALL : OP_RECORD, type, gen_site(arguments, count), c),
            false, c.fail);
    }
    if (is_builtin)
        return call_builtin(g, known.proc, arguments, count, c);
    return gen_call_fixed(g, known.proc, arguments, count, c);
}

/* The callee may prove to want variables, so the arguments are kept as they come. */
static result call_unknown(generator *g, icon_node *node, context c)
{
    icon_node *called = node->children[0];
    bool is_method = gen_has_receiver(g, called);
    result *operands = arena_array(g->arena, (size_t)node->count, sizeof *operands);
    unsigned arguments = 0;

    for (int i = 1; i < node->count; i++)
        arguments |= gen_traits(g, node->children[i]);

    context first = {is_inert(arguments) ? WANT_VALUE : WANT_VARIABLE, c.fail, false, 0};

    operands[0] = is_method ? gen_receiver(g, called, first) : gen_expression(g, called, first);
    c.fail = gen_operands(g, node->children + 1, node->count - 1, WANT_VARIABLE, WANT_VARIABLE,
                          MAY_FAIL, failing_to(c, operands[0].resume), operands + 1);
    operands[0] = gen_as_value(g, operands[0]);
    operands[0].tag = 0;

    icon_call_site *site = gen_site(operands + !is_method, node->count - !is_method);
    draft *call = emit_call(g, OP_CALL, operands[0], site, c);

    vector_push(&icon_vm.arena, &icon_vm.caches, (const void *const *)&site->proc);
    site->kind = is_method ? ICON_METHOD : ICON_VALUE;
    site->method = is_method ? gen_field_site(called) : NULL;
    return gen_outcome(call, true, gen_open_call(g, call, c));
}

/* `2(a, b, c)` evaluates them all, and produces `b`. */
static result select_argument(generator *g, icon_node *node, int position, context c)
{
    result *arguments = arena_array(g->arena, (size_t)node->count, sizeof *arguments);
    label resume = gen_operands(g, node->children + 1, node->count - 1, WANT_VARIABLE,
                                WANT_VARIABLE, 0, c, arguments + 1);

    arguments[position].resume = resume;
    return arguments[position];
}

result gen_call(generator *g, icon_node *node, context c)
{
    const icon_node *called = node->children[0];
    callee known = known_callee(g, called);

    if (called->kind == ICON_INTEGER && called->as.integer > 0 && called->as.integer < node->count)
        return select_argument(g, node, (int)called->as.integer, c);
    if (node->count == 2 && known.proc == icon_operation_proc(ICON_OP_TAB))
        return gen_movement(g, OP_TAB, ICON_OP_TAB, node->children[1], c);
    if (node->count == 2 && known.proc == icon_operation_proc(ICON_OP_MOVE))
        return gen_movement(g, OP_MOVE_BY, ICON_OP_MOVE, node->children[1], c);
    if (known.proc || known.constructor || known.made)
        return call_known(g, node, known, c);
    return call_unknown(g, node, c);
}
