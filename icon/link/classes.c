/* Links a class to its ancestors, and checks the members that it inherits.
 *
 * A class is linked only after all of its parents, so their orders and members are final when it
 * reads them. */
#include "link/names.h"

/* The C3 linearisation: a class, then a merge of its parents' orders and the list of its parents.
 * The merge repeatedly takes the first head that no list still has waiting behind another class. */

struct list {
    icon_class **next, **end;
};

/* `waiting` counts the lists that hold a class anywhere but at their head. */
static void count_waiting(const struct list *lists, int count, int change)
{
    for (int i = 0; i < count; i++)
        for (icon_class **at = lists[i].next; at < lists[i].end; at++)
            if (at > lists[i].next)
                (*at)->waiting += change;
}

static icon_class *take_head(struct list *lists, int count)
{
    icon_class *head = NULL;

    for (int i = 0; i < count && !head; i++)
        if (lists[i].next < lists[i].end && (*lists[i].next)->waiting == 0)
            head = *lists[i].next;
    for (int i = 0; i < count; i++)
        if (lists[i].next < lists[i].end && *lists[i].next == head &&
            ++lists[i].next < lists[i].end)
            (*lists[i].next)->waiting--;
    return head;
}

/* Sets `order` from the parents' orders, unless they conflict. */
static bool linearise(struct arena *arena, icon_class *type)
{
    int count = type->parent_count + 1;
    struct list *lists = arena_array(arena, count, sizeof *lists);
    size_t most = 1;

    for (int i = 0; i < type->parent_count; i++) {
        const icon_class *parent = type->parents[i];

        lists[i] = (struct list){parent->order, parent->order + parent->order_count};
        most += parent->order_count;
    }
    lists[count - 1] = (struct list){type->parents, type->parents + type->parent_count};
    type->order = arena_array(arena, most, sizeof *type->order);

    count_waiting(lists, count, 1);
    for (icon_class *next = type; next; next = take_head(lists, count))
        type->order[type->order_count++] = next;
    count_waiting(lists, count, -1);

    for (int i = 0; i < count; i++)
        if (lists[i].next < lists[i].end)
            return false;
    return true;
}

/* Linking a class. */

enum { MAX_ANCESTORS = 1000 };

/* Each class has a table of all that it inherits, so this bounds their memory. */
enum { MAX_MEMBERS_IN_ALL = 2000000 };

/* The slot that holds the name's member, or the empty one where it belongs. */
static icon_member **slot_for(const icon_class *type, const icon_name *name)
{
    for (size_t i = (uint32_t)((uintptr_t)name >> 4) * 2654435761U >> 8;; i++) {
        icon_member **slot = &type->by_name[i & type->by_name_mask];

        if (!*slot || (*slot)->name == name)
            return slot;
    }
}

icon_member *icon_find_member(const icon_class *type, const icon_name *name)
{
    return *slot_for(type, name);
}

static bool is_instance_variable(const icon_member *member)
{
    return !member->method && !(member->modifiers & ICON_MOD_STATIC);
}

static bool is_instance_method(const icon_member *member)
{
    return member->method && !(member->modifiers & ICON_MOD_STATIC);
}

static const char *name_of(const icon_class *type)
{
    return type->global->full_name;
}

/* `first` comes before `hidden` in the order of `type`, and has the same name. */
static void check_hiding(icon_context *context, const icon_class *type, const icon_member *first,
                         const icon_member *hidden)
{
    icon_place place = first->owner == type ? first->place : type->global->place;
    unsigned sealed = hidden->modifiers & (ICON_MOD_FINAL | ICON_MOD_PRIVATE);
    const char *name = first->name->text;

    if (first->modifiers & hidden->modifiers & ICON_MOD_STATIC)
        return;
    if (!is_instance_method(first) || !is_instance_method(hidden))
        icon_error(context, place, "Inheritance clash: field '%s' is in class %s and class %s",
                   name, name_of(first->owner), name_of(hidden->owner));
    else if (sealed)
        icon_error(context, place, "Method %s in class %s overrides a %s method in class %s", name,
                   name_of(first->owner), sealed & ICON_MOD_FINAL ? "final" : "private",
                   name_of(hidden->owner));
    else if (!(first->modifiers & ICON_MOD_OVERRIDE))
        icon_error(context, place,
                   "Method %s in class %s overrides a method in class %s without setting override "
                   "modifier",
                   name, name_of(first->owner), name_of(hidden->owner));
    else
        return;
    icon_note(context, hidden->place, "%s.%s is declared here", name_of(hidden->owner), name);
}

static void list_members(icon_class *type, bool instance_variables)
{
    for (int i = 0; i < type->order_count; i++) {
        for (int j = 0; j < type->order[i]->own_member_count; j++) {
            icon_member *member = &type->order[i]->own_members[j];

            if (is_instance_variable(member) == instance_variables &&
                icon_find_member(type, member->name) == member)
                type->members[type->member_count++] = member;
        }
    }
}

static void gather_members(icon_program *program, icon_class *type)
{
    icon_context *context = &program->context;
    size_t most = 0;
    size_t slots = 2;

    for (int i = 0; i < type->order_count; i++)
        most += type->order[i]->own_member_count;
    if ((program->member_count += most) > MAX_MEMBERS_IN_ALL)
        icon_fatal(context, type->global->place,
                   "Counting what they inherit, the classes have more than %d members",
                   MAX_MEMBERS_IN_ALL);
    while (slots < 2 * most)
        slots *= 2;
    type->by_name = arena_array(&context->arena, slots, sizeof *type->by_name);
    type->by_name_mask = slots - 1;
    type->members = arena_array(&context->arena, most, sizeof *type->members);

    for (int i = 0; i < type->order_count; i++) {
        for (int j = 0; j < type->order[i]->own_member_count; j++) {
            icon_member *member = &type->order[i]->own_members[j];
            icon_member **slot = slot_for(type, member->name);

            if (*slot)
                check_hiding(context, type, *slot, member);
            else
                *slot = member;
        }
    }
    list_members(type, true);
    type->instance_variable_count = type->member_count;
    list_members(type, false);
}

static bool is_inherited(const icon_class *type, const icon_name *name)
{
    for (int i = 0; i < type->parent_count; i++)
        if (icon_find_member(type->parents[i], name))
            return true;
    return false;
}

static void check_methods(icon_context *context, const icon_class *type)
{
    for (int i = 0; i < type->member_count; i++) {
        const icon_member *member = type->members[i];

        if (member->owner == type && member->modifiers & ICON_MOD_OVERRIDE &&
            !is_inherited(type, member->name))
            icon_error(context, member->place,
                       "Method %s in class %s marked override, but didn't override another method",
                       member->name->text, name_of(type));
        if (member->modifiers & ~type->global->modifiers & ICON_MOD_ABSTRACT) {
            icon_error(
                context, type->global->place,
                "Class %s contains an abstract method %s, but is not itself declared abstract",
                name_of(type), member->name->text);
            icon_note(context, member->place, "the method is declared here");
        }
    }
}

/* NULL, after a message, if the class cannot inherit from it. */
static icon_class *find_parent(icon_program *program, const icon_class *type,
                               icon_reference reference)
{
    icon_context *context = &program->context;
    icon_meaning meaning = icon_resolve(program, type->global->unit, reference);
    const icon_global *parent = meaning.global;

    if (!parent && !meaning.builtin) {
        icon_error(context, reference.place, "Couldn't resolve superclass of class %s: '%s'",
                   name_of(type), icon_spell(program, reference));
        icon_explain_undeclared(program, type->global->unit, reference,
                                &(struct spelling){.written = reference.name->text});
    } else if (!parent || parent->kind != ICON_GLOBAL_CLASS) {
        icon_error(context, reference.place, "Superclass of %s, '%s', is not a class",
                   name_of(type), icon_spell(program, reference));
    } else if (parent->modifiers & ICON_MOD_FINAL) {
        icon_error(context, reference.place,
                   "Class %s cannot inherit from %s, which is marked final", name_of(type),
                   parent->full_name);
    } else if (parent->modifiers & ICON_MOD_PROTECTED && parent->package != type->global->package) {
        icon_error(context, reference.place,
                   "Class %s cannot inherit from %s, which is protected and in another package",
                   name_of(type), parent->full_name);
    } else if (parent->as.type->state == ICON_LINKING) {
        icon_error(context, reference.place, "Circular inheritance: class %s is its own ancestor",
                   name_of(type));
    } else {
        return parent->as.type;
    }
    return NULL;
}

static void limit_ancestors(icon_context *context, const icon_class *type, int count)
{
    if (count > MAX_ANCESTORS)
        icon_fatal(context, type->global->place, "A class may have at most %d ancestors",
                   MAX_ANCESTORS);
}

static bool link_ancestors(icon_program *program, icon_class *type)
{
    icon_context *context = &program->context;

    limit_ancestors(context, type, program->class_depth);
    limit_ancestors(context, type, type->parent_count);
    type->parents = arena_array(&context->arena, type->parent_count, sizeof *type->parents);
    for (int i = 0; i < type->parent_count; i++) {
        type->parents[i] = find_parent(program, type, type->parent_names[i]);
        program->class_depth++;
        bool linked = type->parents[i] && icon_complete_class(program, type->parents[i]);
        program->class_depth--;
        if (!linked)
            return false;
    }
    if (!linearise(&context->arena, type)) {
        icon_error(context, type->global->place, "Failed to compute inheritance list for class %s",
                   name_of(type));
        icon_note(context, ICON_NOWHERE,
                  "list each superclass once, before its own ancestors, and in the order that the "
                  "other superclasses use");
        return false;
    }
    limit_ancestors(context, type, type->order_count - 1);
    return true;
}

bool icon_complete_class(icon_program *program, icon_class *type)
{
    int errors = program->context.diagnostics.errors;

    if (type->state != ICON_UNLINKED)
        return type->state == ICON_LINKED;
    type->state = ICON_LINKING;

    bool linked = link_ancestors(program, type);
    if (linked) {
        gather_members(program, type);
        check_methods(&program->context, type);
    }
    linked &= program->context.diagnostics.errors == errors;
    type->state = linked ? ICON_LINKED : ICON_UNLINKABLE;
    return linked;
}
