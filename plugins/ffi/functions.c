/* The operations that make procedures of C functions, and C functions of procedures. */
#include "plugins/ffi/call.h"
#include "plugins/ffi/callback.h"
#include "plugins/ffi/operations.h"
#include "plugins/ffi/pointer.h"
#include "plugins/ffi/symbols.h"
#include "support/vector.h"

/* One for each declaration that has been loaded. */
struct foreign_function {
    tenon_function function;
    VECTOR(struct foreign_proc *) procs; /* Those with no `release`: one for each address. */
};

static tenon_content content_of(const struct c_member *output)
{
    const struct c_type *type = output->type;

    if (output->bound.constant)
        return c_is_text(type) ? TENON_TEXT : c_is_byte(type) ? TENON_BYTES : TENON_UNDECLARED;
    return type->kind == C_POINTER && c_is_text(type->target) ? TENON_TEXT : TENON_UNDECLARED;
}

static void describe_outputs(tenon_function *function, const struct signature *signature)
{
    if (signature->n_outputs == 1)
        function->content = content_of(signature->outputs);
    if (signature->n_outputs <= 1)
        return;

    tenon_column *columns = arena_array(&foreign_arena, signature->n_outputs, sizeof *columns);

    for (int i = 0; i < signature->n_outputs; i++)
        columns[i] = (tenon_column){signature->outputs[i].name, content_of(&signature->outputs[i])};
    function->columns = columns;
    function->n_columns = signature->n_outputs;
}

static struct foreign_function *function_for(struct c_declaration *declaration)
{
    if (declaration->function)
        return declaration->function;

    const struct c_type *type = declaration->type;
    struct signature *signature = foreign_signature(declaration->type);
    struct foreign_function *made = arena_new(&foreign_arena, struct foreign_function);
    tenon_parameter *parameters =
        arena_array(&foreign_arena, type->n_members + 1, sizeof *parameters);
    int count = 0;

    for (int i = 0; i < type->n_members; i++)
        if (type->members[i].direction != C_OUT)
            parameters[count++].name = type->members[i].name;
    if (type->is_variadic)
        parameters[count++].name = "args";
    made->function =
        (tenon_function){.call = foreign_choose_caller(signature),
                         .flags = TENON_TYPED | (type->is_variadic ? TENON_VARARGS : 0),
                         .n_parameters = count,
                         .parameters = parameters,
                         .name = declaration->name,
                         .doc = declaration->text};
    describe_outputs(&made->function, signature);
    return declaration->function = made;
}

static void make_proc(struct c_declaration *declaration, void *address,
                      const struct descrip *release, dptr out)
{
    struct foreign_function *function = function_for(declaration);

    for (size_t i = 0; ChkNull(*release) && i < function->procs.count; i++)
        if (function->procs.items[i]->address == address) {
            MakeDesc(D_Proc, function->procs.items[i], out);
            return;
        }

    struct foreign_proc *proc = (struct foreign_proc *)tenon_new_sized_proc(
        &function->function, foreign_kind, sizeof *proc);

    proc->signature = declaration->type->signature;
    proc->address = address;
    proc->release = *release;
    MakeDesc(D_Proc, proc, out);
    if (ChkNull(*release)) {
        tenon_add_root(memcpy(arena_new(&foreign_arena, struct descrip), out, sizeof *out));
        vector_push(&foreign_arena, &function->procs, proc);
    }
}

static bool load_function(const struct foreign_library *library, struct c_declaration *declaration,
                          const struct descrip *release, dptr out)
{
    struct platform_symbol symbol;

    if (!foreign_find_symbol(library, declaration, &symbol))
        return false;
    make_proc(declaration, symbol.address, release, out);
    return true;
}

static bool gives_pointer(const struct signature *signature)
{
    for (int i = 0; i < signature->n_outputs; i++)
        if (signature->outputs[i].type->kind == C_POINTER && !signature->outputs[i].bound.constant)
            return true;
    return false;
}

void foreign_expect_release(const struct descrip *value)
{
    if (!ChkNull(*value) && !tenon_is_callable(value))
        foreign_raise(106, value);
}

bool foreign_op_load(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    const struct c_unit *unit = foreign_declarations(&args[1], C_ONE_FUNCTION);
    const struct descrip *release = &args[2];
    struct foreign_library library;

    foreign_expect_release(release);
    if (!unit)
        return false;
    if (!ChkNull(*release) && !gives_pointer(foreign_signature(unit->declarations->type)))
        foreign_refuse(release, "%s gives no pointer to release", unit->declarations->name);
    return foreign_open_library(&args[0], &library) &&
           load_function(&library, unit->declarations, release, out);
}

bool foreign_op_load_all(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    const struct c_unit *unit = foreign_declarations(&args[1], C_SOME_FUNCTIONS);
    struct foreign_library library;
    struct descrip constructor, record;

    if (!unit || !foreign_open_library(&args[0], &library))
        return false;

    const char **names = tenon_allocate_memory(unit->count * sizeof *names, false);

    for (size_t i = 0; i < unit->count; i++)
        names[i] = unit->declarations[i].name;
    tenon_create_constructor("library", (int)unit->count, names, &constructor);
    tenon_create_record(&constructor, &record);
    for (size_t i = 0; i < unit->count; i++)
        if (!load_function(&library, &unit->declarations[i], &tenon_nulldesc,
                           &RecordBlk(record).fields[i]))
            return false;
    *out = record;
    return true;
}

bool foreign_op_callback(const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    struct c_type *type = foreign_type(&args[0])->type;

    if (type->kind == C_POINTER)
        type = type->target;
    if (type->kind != C_FUNCTION)
        foreign_refuse(&args[0], "a function's type was expected");
    if (!tenon_is_callable(&args[1]))
        foreign_raise(106, &args[1]);
    foreign_new_callback(type, &args[1], out);
    return true;
}

bool foreign_op_errno(TENON_UNUSED const struct descrip *args, TENON_UNUSED int argc, dptr out)
{
    MakeInt(foreign_errno, out);
    return true;
}

bool foreign_op_Pointer_call(const struct descrip *args, int argc, dptr out)
{
    const struct place *place = &foreign_expect_pointer(args)->place;

    if (place->type->kind != C_FUNCTION)
        foreign_refuse(args, "it points at %s, not a function", c_describe(place->type).text);

    struct foreign_proc callee = {.signature = foreign_signature(place->type),
                                  .address = place->address,
                                  .release = tenon_nulldesc};

    if (foreign_call(&callee.proc, args + 1, argc - 1, out).status == TENON_ERROR)
        tenon_throw();
    return true;
}
