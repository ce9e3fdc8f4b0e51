/* Generates field references. A static member of a class that is named outright is found, and its
 * access checked, here and not at each use. */
#include "codegen/generator.h"

#include "vm/classes.h"
#include "vm/fields.h"

static const icon_name *name_of(const icon_node *node)
{
    return node->kind == ICON_FIELD ? node->as.name : node->as.member->name;
}

static struct b_class *named_class(const icon_node *node)
{
    if (node->kind == ICON_CLASS_STATIC)
        return icon_class_of(node->as.member->owner);
    if (node->kind != ICON_FIELD || node->children[0]->kind != ICON_GLOBAL)
        return NULL;

    const icon_global *global = node->children[0]->as.global;

    return global->kind == ICON_GLOBAL_CLASS ? icon_class_of(global->as.type) : NULL;
}

known_member gen_known_member(generator *g, const icon_node *node)
{
    known_member known = {.class = named_class(node)};
    struct descrip name;

    if (known.class) {
        MakeStr(name_of(node)->text, name_of(node)->length, &name);
        known.member = icon_fixed_member(g->routine, known.class, &name, &known.writable);
    }
    return known;
}

void gen_initialize_class(generator *g, struct b_class *class)
{
    if (icon_class_state(class)->stage == ICON_NOT_BEGUN)
        gen_emit(g, OP_INIT_CLASS, 0)->op.class = class;
}

icon_field_site *gen_field_site(const icon_node *node)
{
    icon_field_site *site = arena_new(&icon_vm.arena, icon_field_site);

    vector_push(&icon_vm.arena, &icon_vm.caches, &site->last.type);
    site->last.tag = D_Moved; /* Which no operand has, so that the first use misses. */
    MakeStr(name_of(node)->text, name_of(node)->length, &site->name);
    return site;
}

bool gen_has_receiver(generator *g, const icon_node *node)
{
    return node->kind == ICON_SELF_FIELD ||
           (node->kind == ICON_FIELD && !gen_known_member(g, node).member);
}

result gen_receiver(generator *g, icon_node *node, context c)
{
    struct descrip class;

    if (node->kind == ICON_FIELD)
        return gen_expression(g, node->children[0], c);
    if (node->kind == ICON_SELF_FIELD)
        return (result){.at = icon_slot(0), .resume = c.fail};
    MakeDesc(D_Class, named_class(node), &class);
    return gen_constant(class, c.fail);
}

static result static_member(generator *g, known_member known, context c)
{
    const tenon_member *member = known.member;
    struct descrip method;

    gen_initialize_class(g, known.class);
    if (member->flags & TENON_MEMBER_METHOD) {
        MakeDesc(D_Proc, member->method, &method);
        return gen_constant(method, c.fail);
    }

    bool constant = icon_member_modifiers(member) & ICON_MOD_CONST;
    result r = gen_named(member->variable, known.writable && !constant ? D_NamedVar : 0, c.fail);

    if (r.tag || !wants_variable(c) ||
        (constant && icon_class_state(member->owner)->stage == ICON_FINISHED))
        return r;

    draft *read =
        gen_operation(g, known.writable ? OP_STATIC_CONST : OP_MOVE, ICON_NO_OPERATION, &r, 1, c);

    read->op.class = member->owner;
    return gen_outcome(read, known.writable, c.fail);
}

result gen_member(generator *g, icon_node *node, context c)
{
    known_member known = gen_known_member(g, node);

    if (known.member && (known.member->flags & TENON_MEMBER_STATIC))
        return static_member(g, known, c);

    result x = gen_receiver(g, node, gen_operand_context(c, WANT_VALUE, 0, c.fail));
    draft *made = gen_operation(g, wants_variable(c) ? OP_FIELD_VARIABLE : OP_FIELD,
                                ICON_NO_OPERATION, &x, 1, c);

    made->op.field = gen_field_site(node);
    return gen_outcome(made, true, x.resume);
}
