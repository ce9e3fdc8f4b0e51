/* Goes from values to their declarations, for the natives of package lang. */
#include "reflection.h"

#include "runtime/values/lists.h"
#include "syntax/unit.h"
#include "vm/routines.h"

struct b_proc *callee_of(const struct descrip *x)
{
    return x->dword == D_Methp ? MethpBlk(*x).proc : x->dword == D_Proc ? &ProcBlk(*x) : NULL;
}

const icon_body *body_of(const struct b_proc *callee)
{
    const icon_routine *routine = icon_routine_of(callee);

    return routine ? icon_routine_body(routine) : NULL;
}

const icon_variable *variable_at(const icon_body *body, word index)
{
    return index < body->local_count ? &body->locals[index]
                                     : &body->statics[index - body->local_count];
}

icon_global *global_named(const struct descrip *name)
{
    return icon_find_global(icon_vm.program, StrLoc(*name), (size_t)StrLen(*name));
}

struct b_class *library_class(const char *name)
{
    struct descrip value;

    CMakeStr(name, &value);
    if (!icon_global_named(&value, &value) || value.dword != D_Class)
        tenon_syserr("The library has no %s", name);
    return &ClassBlk(value);
}

void set_constants(const char *class_name, const word *values, size_t count)
{
    const struct b_class *class = library_class(class_name);

    for (size_t i = 0; i < count; i++)
        MakeInt(values[i], class->members[i].variable);
}

static bool is_declared_before(const struct b_class *a, const struct b_class *b)
{
    const icon_global *x = icon_class_declaration(a)->global;
    const icon_global *y = icon_class_declaration(b)->global;

    if (x->unit == y->unit)
        return x->start.at < y->start.at;
    if (x->unit->position != y->unit->position)
        return x->unit->position < y->unit->position;
    if (x->package != y->package)
        return strcmp(x->package->text, y->package->text) < 0;
    return a->n_ancestors < b->n_ancestors;
}

void sort_as_declared(struct b_class *const *classes, word count, dptr out)
{
    tenon_create_list(count, out);
    for (word i = 0; i < count; i++) {
        struct descrip class;
        word place = i;

        MakeDesc(D_Class, classes[i], &class);
        tenon_list_put(out, &class);

        dptr sorted = ListBlk(*out).slots;

        for (; place > 0 && is_declared_before(classes[i], &ClassBlk(sorted[place - 1])); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = class;
    }
}

int keyword_named(const struct descrip *name)
{
    for (icon_keyword keyword = 0; keyword < ICON_KEYWORD_COUNT; keyword++) {
        const char *spelling = icon_keyword_spelling(keyword);

        if ((size_t)StrLen(*name) == strlen(spelling) + 1 && *StrLoc(*name) == '&' &&
            memcmp(StrLoc(*name) + 1, spelling, strlen(spelling)) == 0)
            return (int)keyword;
    }
    return -1;
}
