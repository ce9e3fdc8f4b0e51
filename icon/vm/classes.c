/* Makes classes from their declarations, and runs their `init` methods. */
#include "vm/classes.h"

#include "vm/globals.h"
#include "vm/routines.h"

tenon_shape icon_unfinished_object_shape;

/* A subclass shares the procedures and statics that its ancestors made. */
static tenon_member make_member(icon_member *declared, struct b_class *owner)
{
    tenon_member member = {.flags = declared->modifiers * TENON_MEMBER_HOST, .owner = owner};
    bool is_static = declared->modifiers & ICON_MOD_STATIC;

    MakeStr(declared->name->text, declared->name->length, &member.name);
    if (is_static)
        member.flags |= TENON_MEMBER_STATIC;
    if (declared->method) {
        if (!declared->runtime)
            declared->runtime = icon_new_routine(declared->method, owner);
        member.method = declared->runtime;
        member.flags |= TENON_MEMBER_METHOD;
        if ((declared->modifiers & ICON_MOD_NATIVE) && icon_is_unbound(member.method))
            member.flags |= TENON_MEMBER_UNRESOLVED;
    } else if (is_static) {
        if (!declared->runtime)
            declared->runtime = icon_new_class_static(declared);
        member.variable = declared->runtime;
    }
    return member;
}

static const tenon_member *method_named(const struct b_class *class, const char *name)
{
    struct descrip text;

    CMakeStr(name, &text);

    const tenon_member *member = tenon_find_member(class, &text);

    return member && (member->flags & TENON_MEMBER_METHOD) ? member : NULL;
}

/* What native code calls when it calls a class. */
static tenon_outcome construct(struct b_proc *callee, const struct descrip *args, int argc,
                               dptr result)
{
    struct descrip class;

    MakeDesc(D_Class, callee->owner, &class);
    return (tenon_outcome){icon_call_once(class, args, argc, result)};
}

static struct b_class *define_class(icon_class *declaration)
{
    static const tenon_function constructor = {
        .call = construct, .name = "new", .flags = TENON_VARARGS};
    size_t inherited = (size_t)declaration->order_count - 1;
    struct b_class **ancestors = arena_array(&icon_vm.arena, inherited, sizeof *ancestors);
    icon_class_data *data = arena_new(&icon_vm.arena, icon_class_data);
    struct descrip name;

    /* The remotest first, so that this never recurses far. */
    for (size_t i = inherited; i > 0; i--)
        ancestors[i - 1] = icon_class_of(declaration->order[i]);
    CMakeStr(declaration->global->full_name, &name);

    struct b_class *class =
        tenon_new_class(name, declaration->member_count, ancestors, (word)inherited);

    for (int i = 0; i < declaration->member_count; i++) {
        icon_member *member = declaration->members[i];
        struct b_class *owner = member->owner == declaration ? class : icon_class_of(member->owner);

        tenon_add_member(class, make_member(member, owner));
    }
    *data = (icon_class_data){ICON_NOT_BEGUN, declaration, method_named(class, "new")};
    class->host_data = data;
    class->constructor = tenon_new_proc(NULL, sizeof(struct b_proc), &constructor, "class", name);
    class->constructor->owner = class;
    icon_unfinished_object_shape = tenon_object_shape;
    return class;
}

struct b_class *icon_class_of(icon_class *declaration)
{
    if (!declaration->runtime) {
        if (!icon_link_class(icon_vm.program, declaration))
            tenon_ffatalerr("Cannot link class %s", declaration->global->full_name);
        declaration->runtime = define_class(declaration);
    }
    return declaration->runtime;
}

icon_class *icon_class_declaration(const struct b_class *class)
{
    return class->host_data ? icon_class_state(class)->declaration : NULL;
}

struct b_class *icon_calling_class(void)
{
    const icon_routine *caller = icon_routine_at(icon_vm.frame);

    return caller ? caller->proc.owner : NULL;
}

bool icon_is_initializing(const struct b_class *class)
{
    return class->host_data && icon_class_state(class)->stage == ICON_INITIALIZING;
}

static bool run_init(const struct b_class *class)
{
    const tenon_member *init = method_named(class, "init");
    struct descrip method, ignored;

    if (!init || init->owner != class || !(init->flags & TENON_MEMBER_STATIC))
        return true;
    MakeDesc(D_Proc, init->method, &method);
    return icon_call_once(method, NULL, 0, &ignored) != TENON_ERROR;
}

bool icon_initialize_class(struct b_class *class)
{
    icon_class_data *data = icon_class_state(class);
    bool clean = true;

    if (!data || data->stage != ICON_NOT_BEGUN)
        return true;
    tenon_check_stack();
    data->stage = ICON_INITIALIZING;
    for (int i = 0; clean && i < data->declaration->parent_count; i++)
        clean = icon_initialize_class(icon_class_of(data->declaration->parents[i]));
    clean = clean && run_init(class);
    data->stage = ICON_FINISHED;
    return clean;
}
