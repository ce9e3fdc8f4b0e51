/* Generates any expression: literals and names here, and the rest by their own files. */
#include "codegen/generator.h"

#include "runtime/values/numerals.h"
#include "vm/globals.h"
#include "vm/keywords.h"

static struct b_cset *make_cset(const icon_node *node)
{
    struct rangeset *members = tenon_init_rangeset();

    for (size_t i = 0; i < node->as.cset.count; i++)
        tenon_add_range(members, (int)node->as.cset.ranges[i].first,
                        (int)node->as.cset.ranges[i].last);

    struct b_cset *cset = tenon_rangeset_to_block(members);

    tenon_free_rangeset(members);
    return cset;
}

static bool negated_number(const icon_node *node, dptr out)
{
    if (node->kind == ICON_INTEGER)
        MakeInt(-node->as.integer, out);
    else if (node->kind == ICON_REAL)
        MakeReal(-node->as.real, out);
    return node->kind == ICON_INTEGER || node->kind == ICON_REAL;
}

bool gen_literal(const icon_node *node, dptr out)
{
    switch (node->kind) {
    case ICON_INTEGER:
        MakeInt(node->as.integer, out);
        return true;
    case ICON_LARGE_INTEGER:
        return tenon_parse_digits(node->as.large.digits, (word)strlen(node->as.large.digits),
                                  node->as.large.radix, false, out);
    case ICON_REAL:
        MakeReal(node->as.real, out);
        return true;
    case ICON_STRING:
    case ICON_UCS:
        tenon_bytes2string(node->as.string.bytes, (word)node->as.string.length, out);
        return node->kind == ICON_STRING || tenon_cnv_ucs(out, out);
    case ICON_CSET:
        MakeDesc(D_Cset, make_cset(node), out);
        return true;
    case ICON_UNARY:
        return node->op == ICON_OP_NEGATE && negated_number(node->children[0], out);
    default:
        return false;
    }
}

static result keyword(generator *g, icon_keyword key, context c)
{
    struct descrip value;

    if (key == ICON_KEY_FAIL) {
        gen_jump(g, c.fail);
        return gen_null(c.fail);
    }
    if (key == ICON_KEY_LINE)
        MakeInt(g->place.line, &value);
    else if (key == ICON_KEY_FILE)
        tenon_cstr2string(g->place.file->path, &value);
    else if (!icon_fixed_keyword(key, &value))
        return gen_call_fixed(g, icon_keyword_proc(key), NULL, 0, c);

    if (IsVariable(value))
        return gen_named(VarLoc(value), value.dword, c.fail);
    return gen_constant(value, c.fail);
}

/* The slot of a local that co-expressions share holds a variable for its place in the heap. */
static result local(generator *g, int slot, context c)
{
    result r = {.at = icon_slot(slot), .resume = c.fail};

    if (slot == 0 && g->routine->declaration->has_self)
        return r;
    if (g->body->locals[slot].captured)
        r.indirect = true;
    else
        r.tag = D_NamedVar;
    return r;
}

static result global(generator *g, icon_global *declared, context c)
{
    bool foreign = declared->package != g->routine->declaration->global->package;
    bool writable = declared->kind == ICON_GLOBAL_VARIABLE &&
                    !(foreign && (declared->modifiers & ICON_MOD_READABLE));
    result r = gen_named(icon_global_place(declared), writable ? D_NamedVar : 0, c.fail);

    if (declared->kind != ICON_GLOBAL_VARIABLE || writable || !wants_variable(c))
        return r;

    /* It is a value here, so it must not follow later assignments. */
    return gen_outcome(gen_operation(g, OP_MOVE, ICON_NO_OPERATION, &r, 1, c), false, c.fail);
}

static result list(generator *g, icon_node *node, context c)
{
    result *elements = arena_array(g->arena, (size_t)node->count, sizeof *elements);

    c.fail = gen_operands(g, node->children, node->count, WANT_VALUE, WANT_VALUE, 0, c, elements);
    for (int i = 0; i < node->count; i++)
        elements[i] = gen_as_value(g, elements[i]);

    draft *made = gen_operation(g, OP_LIST, ICON_NO_OPERATION, NULL, 0, c);

    made->op.site = gen_site(elements, node->count);
    return gen_outcome(made, false, c.fail);
}

static result by_kind(generator *g, icon_node *node, context c)
{
    struct descrip value;

    if (gen_literal(node, &value))
        return gen_constant(value, c.fail);
    switch (node->kind) {
    case ICON_EMPTY:
        return gen_null(c.fail);
    case ICON_KEYWORD:
        return keyword(g, node->as.keyword, c);
    case ICON_LOCAL:
        return local(g, node->as.slot, c);
    case ICON_STATIC:
        return gen_named(&g->routine->statics[node->as.slot], D_NamedVar, c.fail);
    case ICON_GLOBAL:
        return global(g, node->as.global, c);
    case ICON_BUILTIN:
        MakeDesc(D_Proc, tenon_proc_for((tenon_function *)node->as.builtin.function), &value);
        return gen_constant(value, c.fail);
    case ICON_SELF_FIELD:
    case ICON_CLASS_STATIC:
    case ICON_FIELD:
        return gen_member(g, node, c);
    case ICON_UNARY:
        return gen_unary(g, node, c);
    case ICON_BINARY:
        return gen_binary(g, node, c);
    case ICON_ASSIGN:
        return gen_assignment(g, node, c);
    case ICON_AUGMENTED:
        return gen_augmented(g, node, c);
    case ICON_TO:
        return gen_to(g, node, c);
    case ICON_LIST:
        return list(g, node, c);
    case ICON_SUBSCRIPT:
    case ICON_SECTION:
        return gen_subscript(g, node, c);
    case ICON_CALL:
        return gen_call(g, node, c);
    case ICON_CREATE:
        return gen_create(g, node, c);
    default:
        return gen_control(g, node, c);
    }
}

result gen_expression(generator *g, icon_node *node, context c)
{
    icon_place outer = g->place;

    tenon_check_stack();
    g->place = node->place;

    result r = gen_deliver(g, by_kind(g, node, c), c);

    g->place = outer;
    return r;
}

context gen_operand_context(context whole, want want, unsigned after, label fail)
{
    return (context){want, fail, whole.once && !(after & MAY_FAIL), 0};
}

/* Icon dereferences operands only when it applies the operator. Doing so earlier is cheaper, and
 * cannot be told apart if the operands that follow are inert. */
label gen_operands(generator *g, icon_node *const *nodes, int count, want first, want rest,
                   unsigned own, context c, result *out)
{
    unsigned *later = arena_array(g->arena, (size_t)count + 1, sizeof *later);
    label fail = c.fail;

    for (int i = count - 1; i > 0; i--)
        later[i - 1] = later[i] | gen_traits(g, nodes[i]);
    for (int i = 0; i < count; i++) {
        want want = !is_inert(later[i]) ? WANT_VARIABLE : i == 0 ? first : rest;

        out[i] = gen_expression(g, nodes[i], gen_operand_context(c, want, later[i] | own, fail));
        fail = out[i].resume;
    }
    return fail;
}
