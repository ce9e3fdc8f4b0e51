/* Works out what an expression may do, so that nothing is paid for what it cannot. Each answer errs
 * toward "may", and is remembered in the node. */
#include "codegen/generator.h"

enum { ANYTHING = MAY_FAIL | MAY_GENERATE | MAY_CHANGE | MAY_BE_VARIABLE, KNOWN = 16 };

unsigned gen_operator_traits(icon_operator op)
{
    switch (op) {
    case ICON_OP_ACTIVATE:
    case ICON_OP_TRANSMIT:
        return MAY_FAIL | MAY_CHANGE | MAY_BE_VARIABLE;
    case ICON_OP_BANG:
    case ICON_OP_APPLY:
    case ICON_OP_SCAN:
    case ICON_OP_REVERSIBLE_ASSIGN:
    case ICON_OP_REVERSIBLE_SWAP:
        return ANYTHING;
    case ICON_OP_TAB_MATCH:
        return MAY_FAIL | MAY_GENERATE | MAY_CHANGE;
    case ICON_OP_RANDOM:
    case ICON_OP_SWAP:
        return MAY_FAIL | MAY_CHANGE | MAY_BE_VARIABLE;
    case ICON_OP_IS_NULL:
    case ICON_OP_NOT_NULL:
        return MAY_FAIL | MAY_BE_VARIABLE;
    default:
        return op >= ICON_OP_NUM_EQ && op <= ICON_OP_NOT_SAME ? MAY_FAIL : 0;
    }
}

/* Only a keyword can refuse a value. */
unsigned gen_assignment_traits(const icon_node *target)
{
    bool certain = (target->kind >= ICON_LOCAL && target->kind <= ICON_GLOBAL) ||
                   target->kind == ICON_FIELD || target->kind == ICON_SUBSCRIPT;

    return MAY_CHANGE | MAY_BE_VARIABLE | (certain ? 0 : MAY_FAIL);
}

static unsigned keyword_traits(icon_keyword keyword)
{
    switch (keyword) {
    case ICON_KEY_FEATURES:
        return MAY_FAIL | MAY_GENERATE;
    case ICON_KEY_FAIL:
    case ICON_KEY_BREAK:
    case ICON_KEY_ERRORCOEXPR:
    case ICON_KEY_ERRORNUMBER:
    case ICON_KEY_ERRORTEXT:
    case ICON_KEY_ERRORVALUE:
        return MAY_FAIL;
    default:
        return MAY_BE_VARIABLE;
    }
}

/* Of the node itself, leaving aside its children. */
static unsigned own_traits(generator *g, const icon_node *node)
{
    unsigned traits = 0;

    switch (node->kind) {
    case ICON_KEYWORD:
        return keyword_traits(node->as.keyword);
    case ICON_LOCAL:
    case ICON_STATIC:
    case ICON_SELF_FIELD:
    case ICON_CLASS_STATIC:
    case ICON_GLOBAL:
    case ICON_FIELD:
    case ICON_SEQUENCE:
    case ICON_CONJUNCTION:
        return MAY_BE_VARIABLE;
    case ICON_UNARY:
        return gen_operator_traits(node->op);
    case ICON_BINARY:
        for (int i = 1; i < node->count; i++)
            traits |= gen_operator_traits(node->as.steps[i - 1].op);
        return traits;
    case ICON_ASSIGN:
    case ICON_AUGMENTED:
        return gen_assignment_traits(node->children[0]) | gen_operator_traits(node->op);
    case ICON_SUBSCRIPT:
    case ICON_SECTION:
    case ICON_LIMIT:
    case ICON_IF:
    case ICON_CASE:
        return MAY_FAIL | MAY_BE_VARIABLE;
    case ICON_NOT:
        return MAY_FAIL;
    case ICON_TO:
        return MAY_FAIL | MAY_GENERATE;
    case ICON_ALTERNATION:
    case ICON_REPEATED:
        return MAY_GENERATE | MAY_BE_VARIABLE;
    case ICON_CALL:
        return gen_call_traits(g, node->children[0]);
    case ICON_LIST:
    case ICON_BUILTIN:
        return 0;
    default:
        return node->kind < ICON_KEYWORD ? 0 : ANYTHING;
    }
}

unsigned gen_traits(generator *g, icon_node *node)
{
    if (node->kind == ICON_CREATE)
        return 0;
    if (!node->traits) {
        unsigned traits = own_traits(g, node);

        for (int i = 0; i < node->count; i++)
            traits |= gen_traits(g, node->children[i]) & ~MAY_BE_VARIABLE;
        if (node->kind == ICON_ALTERNATION &&
            !(gen_traits(g, node->children[node->count - 1]) & MAY_FAIL))
            traits &= ~MAY_FAIL;
        node->traits = traits | KNOWN;
    }
    return node->traits & ~KNOWN;
}
