/* Reflection on procedures, and on where things are declared. */
#include "native.ri"

#include <native/reflection.h>
#include <support/text.h>

enum { PROCEDURE, FUNCTION, KEYWORD, OPERATOR, INTERNAL };

function lang_Proc_init()
    body {
        static const word kinds[] = {PROCEDURE, FUNCTION, KEYWORD, OPERATOR, INTERNAL, 0, 1, 2};

        set_constants("lang.Proc", kinds, ElemCount(kinds));
        return nulldesc;
    }
end

static word kind_of(const struct b_proc *callee)
{
    if (starts_with(callee->kind, "operator"))
        return OPERATOR;
    if (starts_with(callee->kind, "keyword"))
        return KEYWORD;
    return body_of(callee) ? PROCEDURE : FUNCTION;
}

#begdef CalleeOf(name, x)
    struct b_proc *name = callee_of(&x);

    if (!name)
        runerr(631, x);
#enddef

#begdef ProcQuery(name, has_answer, answer)
function lang_Proc_##name(x)
    body {
        CalleeOf(callee, x);

        if (!(has_answer))
            fail;
        return answer;
    }
end
#enddef

static word count_variables(const icon_body *code)
{
    return code ? code->local_count + code->static_count : 0;
}

ProcQuery(get_name, true, callee->name)
ProcQuery(get_kind, true, C_integer kind_of(callee))
ProcQuery(get_n_arguments, true, C_integer callee->function->n_parameters)
ProcQuery(has_varargs, callee->function->flags & TENON_VARARGS, nulldesc)
ProcQuery(get_defining_class, callee->owner, class(callee->owner))
ProcQuery(get_n_locals, body_of(callee), C_integer count_variables(body_of(callee)))
ProcQuery(get_n_statics, body_of(callee), C_integer body_of(callee)->static_count)

function lang_Proc_get_local_names(x)
    body {
        CalleeOf(callee, x);
        const icon_body *code = body_of(callee);

        for (word i = 0; i < count_variables(code); i++)
            suspend C_string variable_at(code, i)->name->text;
        fail;
    }
end

/* In each of these, `index` counts the fields or locals from 1, and 0 is the whole. */

static const icon_place *place_of_class(const icon_class *type, word index)
{
    return !type ? NULL : index ? &type->members[index - 1]->place : &type->global->place;
}

static const icon_place *place_of_record(const struct descrip *x, word index)
{
    const icon_global *global = global_named(&ConstructorBlk(*x).name);

    if (!global || !global->runtime || !equiv(global->runtime, x) ||
        global->kind != ICON_GLOBAL_RECORD)
        return NULL;
    return index ? &global->as.record->fields[index - 1].place : &global->place;
}

static const icon_place *place_of_callee(const struct b_proc *callee, word index)
{
    const icon_procedure *declaration = icon_procedure_declaration(callee);

    if (!declaration)
        return NULL;
    return index > declaration->has_self ? &variable_at(body_of(callee), index - 1)->place
                                         : &declaration->place;
}

function lang_place_of(x, index)
    DefaultInteger(index, 0)
    body {
        const char *problem = "Symbol is builtin, has no location";
        const icon_place *place;
        struct descrip pair;

        if (is:string(x)) {
            place = global_named(&x) ? &global_named(&x)->place : NULL;
        } else if (is:class(x)) {
            place = place_of_class(icon_class_declaration(&ClassBlk(x)), index);
        } else if (is:constructor(x)) {
            place = place_of_record(&x, index);
        } else {
            CalleeOf(callee, x);

            place = place_of_callee(callee, index);
            problem = "Proc not a procedure, has no location";
        }
        if (!place) {
            why(problem);
            fail;
        }
        C_to_list(&pair, "si", place->file->path, place->line);
        return pair;
    }
end
