/* Keeps globals and statics, and goes between them and their names. */
#include "vm/globals.h"

#include "runtime/values/records.h"
#include "vm/builtins.h"
#include "vm/calls.h"
#include "vm/classes.h"
#include "vm/keywords.h"
#include "vm/operations.h"
#include "vm/routines.h"

typedef struct named_place {
    dptr place;
    const char *kind;
    const char *owner; /* A class, or NULL. */
    const char *name;
} named_place;

static VECTOR(named_place) places;

static dptr add_place(named_place named)
{
    tenon_make(D_Null, 0, named.place);
    vector_push(&icon_vm.arena, &places, named);
    return named.place;
}

static dptr new_place(const char *kind, const char *owner, const char *name)
{
    return add_place((named_place){arena_new(&icon_vm.arena, struct descrip), kind, owner, name});
}

void icon_mark_globals(void)
{
    for (size_t i = 0; i < places.count; i++)
        tenon_mark(places.items[i].place);
}

dptr icon_new_statics(const icon_body *body)
{
    dptr statics = arena_array(&icon_vm.arena, (size_t)body->static_count, sizeof *statics);

    for (int i = 0; i < body->static_count; i++)
        add_place((named_place){&statics[i], "static", NULL, body->statics[i].name->text});
    return statics;
}

dptr icon_new_class_static(const icon_member *member)
{
    return new_place("class", member->owner->global->full_name, member->name->text);
}

static struct b_constructor *new_constructor(const icon_global *global)
{
    const icon_record *record = global->as.record;
    dptr fields = arena_array(&icon_vm.arena, (size_t)record->field_count, sizeof *fields);
    struct descrip name;

    for (int i = 0; i < record->field_count; i++)
        MakeStr(record->fields[i].name->text, record->fields[i].name->length, &fields[i]);
    CMakeStr(global->full_name, &name);
    return tenon_new_constructor(name, record->field_count, fields);
}

dptr icon_global_place(icon_global *global)
{
    if (global->runtime)
        return global->runtime;

    dptr place = new_place("global", NULL, global->full_name);

    if (global->kind == ICON_GLOBAL_PROCEDURE)
        MakeDesc(D_Proc, icon_new_routine(global->as.procedure, NULL), place);
    else if (global->kind == ICON_GLOBAL_RECORD)
        MakeDesc(D_Constructor, new_constructor(global), place);
    else if (global->kind == ICON_GLOBAL_CLASS)
        MakeDesc(D_Class, icon_class_of(global->as.type), place);
    return global->runtime = place;
}

bool icon_global_named(const struct descrip *name, dptr out)
{
    icon_global *global = icon_find_global(icon_vm.program, StrLoc(*name), (size_t)StrLen(*name));

    if (!global)
        return false;
    if (global->kind == ICON_GLOBAL_VARIABLE)
        MakeDesc(D_NamedVar, icon_global_place(global), out);
    else
        *out = *icon_global_place(global);
    return true;
}

static struct b_proc *builtin_named(const struct descrip *name, int arity)
{
    enum { LONGEST = 15 };
    char text[LONGEST + 1] = "";

    if (StrLen(*name) > LONGEST || memchr(StrLoc(*name), 0, (size_t)StrLen(*name)))
        return NULL;
    memcpy(text, StrLoc(*name), (size_t)StrLen(*name));
    if (tenon_oi_isalpha(text[0])) {
        tenon_function *function = icon_find_function(text);

        return function ? tenon_proc_for(function) : NULL;
    }
    if (text[0] == '&' && text[1])
        return icon_keyword_named(text + 1);
    return arity >= 1 && arity <= 3 ? icon_operator_named(text, arity) : NULL;
}

bool icon_callable_named(const struct descrip *name, int arity, dptr out)
{
    struct b_proc *builtin = builtin_named(name, arity);
    struct descrip value;

    if (builtin)
        MakeDesc(D_Proc, builtin, &value);
    else if (icon_global_named(name, &value))
        Deref(value);
    else
        return false;
    if (!tenon_is_callable(&value))
        return false;
    *out = value;
    return true;
}

static const char *describe(const struct descrip *variable)
{
    const char *keyword = icon_keyword_at(VarLoc(*variable));

    if (keyword)
        return tenon_buffprintf("&%s", keyword);
    if (variable->dword != D_NamedVar)
        return NULL;
    for (icon_frame *frame = icon_vm.frame; frame; frame = frame->caller) {
        const icon_routine *routine = frame->code->routine;
        int index = routine ? icon_local_index(frame, variable) : -1;

        if (index >= 0)
            return tenon_buffprintf("local %s",
                                    icon_routine_body(routine)->locals[index].name->text);
    }
    for (const named_place *named = places.items; named < places.items + places.count; named++)
        if (named->place == VarLoc(*variable))
            return tenon_buffprintf("%s %s%s%s", named->kind, named->owner ? named->owner : "",
                                    named->owner ? "." : "", named->name);
    return NULL;
}

bool icon_describe_variable(const struct descrip *variable, dptr out)
{
    const char *description = describe(variable);

    if (description)
        tenon_cstr2string(description, out);
    return description;
}
