/* Generates the bodies of procedures and co-expressions, and the ways that they produce results. */
#include "codegen/generate.h"

#include "codegen/generator.h"
#include "vm/globals.h"
#include "vm/routines.h"

/* A local does not outlast its call, so it is produced as a value. */
static result for_caller(generator *g, result r)
{
    if (r.at < 0)
        r.tag = 0;
    return gen_as_variable(g, r);
}

static void fail_procedure(generator *g)
{
    gen_swap_scans(g, NULL);
    gen_emit(g, OP_FAIL, 0);
}

/* What `succeed` or `link` returns. */
static result token_of_success(generator *g, const icon_node *node)
{
    const icon_procedure *procedure = g->routine->declaration;

    if (node->kind == ICON_SUCCEED)
        return gen_null(0);
    if (procedure->has_self)
        return (result){.at = icon_slot(0)};
    return gen_named(icon_global_place(procedure->global), 0, 0);
}

result gen_return(generator *g, icon_node *node, context c)
{
    if (node->kind == ICON_FAIL) {
        fail_procedure(g);
        return gen_null(c.fail);
    }

    context value = {node->kind == ICON_RETURN ? WANT_RESULT : WANT_NOTHING, 0, true, 0};

    value.fail = gen_begin_cold(g);
    fail_procedure(g);
    gen_end_cold(g, 0);

    result r = gen_expression(g, node->children[0], value);

    r = node->kind == ICON_RETURN ? for_caller(g, r) : token_of_success(g, node);
    gen_swap_scans(g, NULL);
    gen_emit(g, r.indirect ? OP_RETURN_VARIABLE : OP_RETURN, 0)->op.b = r.at;
    return gen_null(c.fail);
}

void gen_suspend(generator *g, result r)
{
    r = for_caller(g, r);
    gen_swap_scans(g, NULL);
    gen_emit(g, OP_SUSPEND, 0)->op.b = r.at;
    gen_swap_scans(g, NULL);
}

static generator begin_code(struct arena *arena, icon_routine *routine)
{
    const icon_procedure *procedure = routine->declaration;
    const icon_body *body = icon_routine_body(routine);
    icon_code *code = arena_new(&icon_vm.arena, icon_code);

    code->routine = routine;
    code->parameter_count = procedure->parameter_count + procedure->has_self;
    code->has_environment = body->has_create;
    code->local_count = body->local_count + body->has_create;
    return (generator){.arena = arena,
                       .routine = routine,
                       .body = body,
                       .code = code,
                       .place = procedure->place,
                       .slots = code->local_count,
                       .most_slots = code->local_count};
}

static icon_code *coexpression_code(const generator *creator, icon_node *node)
{
    generator g = begin_code(creator->arena, creator->routine);
    label exhausted = gen_new_label(&g);

    g.place = node->place;

    result r = gen_expression(&g, node->children[0], (context){WANT_VARIABLE, exhausted, false, 0});

    gen_operation(&g, OP_PRODUCE, ICON_NO_OPERATION, &r, 1, (context){.fail = r.resume})->op.c =
        r.tag;
    gen_bind(&g, exhausted);
    gen_emit(&g, OP_EXHAUSTED, exhausted);
    gen_assemble(&g);
    return g.code;
}

result gen_create(generator *g, icon_node *node, context c)
{
    draft *create = gen_operation(g, OP_CREATE, ICON_NO_OPERATION, NULL, 0, c);

    create->op.code = coexpression_code(g, node);
    return gen_outcome(create, false, c.fail);
}

void icon_generate(icon_routine *routine)
{
    /* Static, so that what a throw leaves in it is freed the next time. */
    static struct arena scratch;

    arena_free(&scratch);
    scratch.exhausted = icon_vm.arena.exhausted;

    generator g = begin_code(&scratch, routine);

    routine->statics = icon_new_statics(g.body);
    if (g.body->has_create)
        gen_emit(&g, OP_CAPTURE, 0);
    if (g.body->initial) {
        label done = gen_new_label(&g);

        gen_emit(&g, OP_INITIAL, done);
        gen_bounded(&g, g.body->initial, done);
        gen_bind(&g, done);
    }
    for (int i = 0; i < g.body->statement_count; i++)
        gen_statement(&g, g.body->statements[i]);
    g.place = g.body->end;
    gen_emit(&g, OP_FAIL, 0);
    gen_assemble(&g);
    routine->code = g.code;
    icon_release_tree(icon_vm.program, routine->declaration);
    arena_free(&scratch);
}
