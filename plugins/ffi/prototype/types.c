/* Compares and describes types. Neither looks inside a struct's or a function's members beyond one
 * level, so both are quick however the types refer to one another. */
#include "plugins/ffi/prototype/types.h"

#include <stdio.h>
#include <string.h>

static bool is_same_name(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static bool names_match(const struct c_type *a, const struct c_type *b)
{
    if ((!a->name && !a->tag) || (!b->name && !b->tag))
        return a->size && b->size;
    return is_same_name(a->tag, b->tag) || is_same_name(a->name, b->name) ||
           is_same_name(a->tag, b->name) || is_same_name(a->name, b->tag);
}

static bool is_stored_alike(const struct c_type *a, const struct c_type *b)
{
    return a->kind == b->kind && a->size == b->size;
}

static bool members_match(const struct c_type *a, const struct c_type *b)
{
    if (a->n_members != b->n_members || a->is_variadic != b->is_variadic)
        return false;
    for (int i = 0; i < a->n_members; i++)
        if (!is_stored_alike(a->members[i].type, b->members[i].type))
            return false;
    return true;
}

bool c_types_match(const struct c_type *a, const struct c_type *b)
{
    if (a == b)
        return true;
    if (c_has_members(a) && c_has_members(b))
        return names_match(a, b) &&
               (!a->size || !b->size || (a->kind == b->kind && members_match(a, b)));
    if (!is_stored_alike(a, b))
        return false;

    switch (a->kind) {
    case C_POINTER:
        return a->target->kind == C_VOID || b->target->kind == C_VOID ||
               c_types_match(a->target, b->target);
    case C_ARRAY:
        return c_types_match(a->target, b->target);
    case C_FUNCTION:
        return is_stored_alike(a->target, b->target) && members_match(a, b);
    default:
        return true;
    }
}

const struct c_member *c_find_member(const struct c_type *type, const char *name, size_t length)
{
    for (int i = 0; i < type->n_members; i++)
        if (strlen(type->members[i].name) == length &&
            memcmp(type->members[i].name, name, length) == 0)
            return &type->members[i];
    return NULL;
}

static void append(struct c_description *description, const char *text)
{
    strncat(description->text, text, sizeof description->text - strlen(description->text) - 1);
}

static void describe(struct c_description *description, const struct c_type *type)
{
    char count[24];

    if (type->name) {
        append(description, type->name);
    } else if (c_has_members(type)) {
        append(description, type->kind == C_UNION ? "union " : "struct ");
        append(description, type->tag ? type->tag : "{...}");
    } else if (type->kind == C_FUNCTION) {
        append(description, "function");
    } else if (type->kind == C_ARRAY) {
        describe(description, type->target);
        snprintf(count, sizeof count, "[%.0zu]", type->count);
        append(description, count);
    } else {
        bool is_chained = type->target->kind == C_POINTER;

        append(description, type->target_is_const && !is_chained ? "const " : "");
        describe(description, type->target);
        append(description, !is_chained ? " *" : type->target_is_const ? "const *" : "*");
    }
}

struct c_description c_describe(const struct c_type *type)
{
    struct c_description description = {""};

    describe(&description, type);
    return description;
}
