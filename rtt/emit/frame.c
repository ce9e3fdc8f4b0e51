/* The struct that holds a call's state, and the local declarations that have to come before it. */
#include <string.h>

#include "rtt/emit/emitter.h"

/* Each placeholder repeats a declaration, which may need placeholders of its own. */
enum { MOST_PLACEHOLDERS = 1000 };

static int end_of_element(const rtt_definition *definition, int at, int end)
{
    for (int depth = 0; at < end; at++) {
        int kind = rtt_kind_at(definition, at);

        if (depth == 0 && kind == ',')
            break;
        depth += rtt_depth_change(kind);
    }
    return at;
}

static int end_of_index(const rtt_definition *definition, int at)
{
    int depth = 0;

    do
        depth += (rtt_kind_at(definition, at) == '[') - (rtt_kind_at(definition, at) == ']');
    while (at++, depth > 0);
    return at;
}

/* The initialiser cannot be repeated at file level, where it would have to be constant, but its
 * outline can: an array of char with the same number of elements and the same designators. */
static void emit_inferred_size(rtt_emitter *e, const rtt_node *initialiser, bool holds_text)
{
    const rtt_definition *definition = e->definition;
    int last = initialiser->end - 1;
    bool is_braced = rtt_kind_at(definition, initialiser->first) == '{';
    rtt_node text = {.first = initialiser->first + is_braced, .end = initialiser->end - is_braced};

    if (!is_braced || (holds_text && rtt_is_string_literal(definition, &text))) {
        rtt_write(&e->w, "ElemCount(");
        rtt_emit_argument(e, &text);
        rtt_write(&e->w, ")");
        return;
    }

    int count = 0;
    bool designated = false;
    for (int at = initialiser->first + 1; at < last;
         at = end_of_element(definition, at, last) + 1) {
        designated |= rtt_kind_at(definition, at) == '[';
        count++;
    }
    if (!designated) {
        rtt_write(&e->w, "%d", count);
        return;
    }
    rtt_write(&e->w, "sizeof (char[]){");
    for (int at = initialiser->first + 1; at < last;
         at = end_of_element(definition, at, last) + 1) {
        if (rtt_kind_at(definition, at) == '[') {
            rtt_emit_range(e, initialiser, at, end_of_index(definition, at));
            rtt_write(&e->w, " = ");
        }
        rtt_write(&e->w, "0, ");
    }
    rtt_write(&e->w, "}");
}

static bool is_left_out(const rtt_emitter *e, const rtt_symbol *symbol, int at)
{
    return rtt_is_storage_word(rtt_word_at(e->definition, at)) ||
           (at == symbol->const_at && symbol->storage != RTT_LOCAL);
}

/* A member has no initialiser for `auto` or `__auto_type` to take its type from. */
static void emit_inferred_type(rtt_emitter *e, int at, const rtt_node *value)
{
    if (!e->hoisting) {
        rtt_emit_token(e, at);
        return;
    }
    rtt_emit_at(e, at);
    rtt_write(&e->w, rtt_word_at(e->definition, at) == WORD_AUTO ? " TENON_AUTO("
                                                                 : " __typeof__((void)0, ");
    rtt_emit_operand(e, value);
    rtt_write(&e->w, ")");
}

static void emit_specifiers(rtt_emitter *e, const rtt_symbol *symbol)
{
    const rtt_node *specifiers = symbol->declaration->subject, *value = symbol->declarator->body;
    const rtt_node *child = specifiers->child;

    for (int at = specifiers->first; at < specifiers->end; at++) {
        if (child && child->first == at) {
            rtt_emit(e, child);
            at = child->end - 1;
            child = child->next;
        } else if (at == symbol->auto_at && value) {
            emit_inferred_type(e, at, value);
        } else if (!is_left_out(e, symbol, at)) {
            rtt_emit_token(e, at);
        }
    }
    rtt_write(&e->w, " ");
}

/* Declares `name` with the type of a local. */
void rtt_emit_typed(rtt_emitter *e, const rtt_symbol *symbol, const char *name)
{
    if (symbol->parameter) {
        rtt_write(&e->w, "%s%s", symbol->c_type, name);
        return;
    }

    const rtt_node *declarator = symbol->declarator;
    int at = declarator->first;

    emit_specifiers(e, symbol);
    if (symbol->const_at >= at && is_left_out(e, symbol, symbol->const_at)) {
        rtt_emit_range(e, declarator, at, symbol->const_at);
        at = symbol->const_at + 1;
    }
    rtt_emit_range(e, declarator, at, symbol->at);
    rtt_write_token(&e->w, rtt_token_at(e->definition, symbol->at), name);
    at = symbol->at + 1;
    if (e->hoisting && symbol->unsized && declarator->body) {
        do
            rtt_emit_token(e, at);
        while (rtt_kind_at(e->definition, at++) != '[');
        emit_inferred_size(e, declarator->body, symbol->holds_text);
    }
    rtt_emit_range(e, declarator, at, declarator->number);
}

/* At file level a local can only be the operand of sizeof or typeof, so any lvalue of its type will
 * do in its place. */
void rtt_emit_placeholder(rtt_emitter *e, rtt_symbol *symbol, int at)
{
    symbol->has_placeholder = true;
    if (++e->placeholders > MOST_PLACEHOLDERS)
        rtt_fail(e->unit, rtt_token_at(e->definition, at),
                 "the types of this function's locals refer to other locals more than %d times",
                 MOST_PLACEHOLDERS);
    rtt_emit_at(e, at);
    rtt_write(&e->w, "(*(");
    e->w.held++;
    rtt_emit_typed(e, symbol, "(*)");
    e->w.held--;
    rtt_write(&e->w, ")0)");
}

static void emit_hoisted(rtt_emitter *e, const rtt_node *node)
{
    rtt_end_line(&e->w);
    if (node->kind != RTT_TAG_BODY) {
        rtt_emit(e, node);
        return;
    }
    rtt_emit_range(e, node, node->first, node->number);
    if (!node->symbol)
        rtt_write(&e->w, " rtt_%s_%d ", definition_name(e), node->first);
    rtt_emit_range(e, node, node->number, node->end);
    rtt_write(&e->w, ";");
}

void rtt_emit_literal_type(rtt_emitter *e, const rtt_node *literal)
{
    const rtt_definition *function = e->definition;
    rtt_node initialiser = {.first = literal->number, .end = literal->end, .child = literal->child};
    int at = literal->first + 1;

    while (at < literal->number &&
           !(rtt_kind_at(function, at - 1) == '[' && rtt_kind_at(function, at) == ']'))
        at++;
    rtt_emit_at(e, literal->first);
    rtt_write(&e->w, "__typeof__");
    rtt_emit_range(e, literal, literal->first, at);
    if (at < literal->number)
        emit_inferred_size(e, &initialiser,
                           at + 2 == literal->number &&
                               strcmp(rtt_text_at(function, at - 2), "char") == 0);
    rtt_emit_range(e, literal, at, literal->number);
}

static void emit_bookkeeping(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    rtt_write(&e->w, "    tenon_frame _header;\n");
    if (function->direct)
        rtt_write(&e->w, "    tenon_direct *_call;\n");
    if (function->stackful)
        rtt_write(&e->w, "    void *_stack[TENON_STACK_WORDS];\n");
    if (rtt_count_lent(function) > 0)
        rtt_write(&e->w, "    tenon_value _lent[%d];\n", rtt_count_lent(function));
    if (rtt_is_generator(function))
        rtt_write(&e->w, "    int _resume_at;\n");
    rtt_emit_wrapper_members(e);
    if (function->pin_count > 0)
        rtt_write(&e->w, "    void *_pins[%d];\n", function->pin_count);
    if (function->iterator_count > 0)
        rtt_write(&e->w, "    tenon_generator *_iterators[%d];\n", function->iterator_count);
    if (function->has_rest)
        rtt_write(&e->w, "    struct descrip _few[TENON_FEW_ARGUMENTS];\n");
}

static bool sets_layout(const rtt_definition *function)
{
    for (size_t i = 0; i < function->passed_lines.count; i++) {
        const rtt_passed_line *line = &function->passed_lines.items[i];

        if (line->before > 0 && line->before < function->end &&
            rtt_sets_layout(line->token.name->text))
            return true;
    }
    return false;
}

/* Any `#pragma pack` of the function's is repeated among these, and undone after them. */
static void emit_hoisted_declarations(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    bool repeats_pragmas = function->hoists_types && sets_layout(function);

    if (repeats_pragmas)
        rtt_write(&e->w, "TENON_SAVE_LAYOUT\n");
    else
        e->next_passed_line = function->passed_lines.count;
    for (size_t i = 0; i < function->hoistable.count; i++)
        if (function->hoistable.items[i]->hoisted)
            emit_hoisted(e, function->hoistable.items[i]);
    if (repeats_pragmas) {
        rtt_emit_passed_lines(e, function->end - 1);
        rtt_write(&e->w, " TENON_RESTORE_LAYOUT\n");
    }
    e->next_passed_line = function->passed_lines.count;
}

static void refuse_unseen_macros(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;

    for (size_t i = 0; i < function->unseen.count; i++) {
        const rtt_token *name = rtt_token_at(function, function->unseen.items[i]);

        rtt_end_line(&e->w);
        rtt_write(&e->w, "#ifdef %s\n", name->name->text);
        rtt_start_line(&e->w, name);
        rtt_write(&e->w,
                  "#error \"rtt has to see the macro %s: give it the C compiler's -I options\"\n"
                  "#endif\n",
                  name->name->text);
        e->w.file = NULL;
    }
}

void rtt_emit_frame(rtt_emitter *e)
{
    const rtt_definition *function = e->definition;
    size_t next_passed_line = e->next_passed_line;

    if (function->suspensions.count > 0 || function->cleanup)
        refuse_unseen_macros(e);
    e->hoisting = true;
    emit_hoisted_declarations(e);

    rtt_start_line(&e->w, rtt_token_at(function, function->name));
    rtt_write(&e->w, "TENON_NATURAL_LAYOUT struct rtt_frame_%s {\n", definition_name(e));
    emit_bookkeeping(e);
    for (size_t i = 0; i < function->members.count; i++) {
        const rtt_symbol *member = function->members.items[i];

        /* A saved variable is also declared where it stood, and any error is reported there. */
        e->w.detached = member->parameter || member->storage == RTT_SAVED;
        if (e->w.detached)
            rtt_write(&e->w, "    ");
        rtt_emit_typed(e, member, member->member);
        e->w.detached = false;
        rtt_write(&e->w, ";");
        rtt_emit_fence_member(e, member);
        rtt_write(&e->w, "\n");
    }
    for (size_t i = 0; i < function->literals.count; i++) {
        const rtt_node *literal = function->literals.items[i];

        if (literal->hoisted) {
            rtt_emit_literal_type(e, literal);
            rtt_write(&e->w, " _literal_%d;\n", literal->first);
        }
    }
    rtt_write(&e->w, "}; TENON_RESTORE_LAYOUT\n");
    e->next_passed_line = next_passed_line;
    e->hoisting = false;
}
