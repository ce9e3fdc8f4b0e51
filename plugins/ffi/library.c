/* The plugin's manifest. */
#include "plugins/ffi/operations.h"
#include "plugins/ffi/pointer.h"

enum { MOST_PARAMETERS = 3 };

struct operation {
    tenon_function function;
    foreign_operation *run;
};

static tenon_outcome call_operation(struct b_proc *callee, const struct descrip *args, int argc,
                                    dptr result)
{
    const struct operation *operation = (const struct operation *)callee->function;
    int declared = operation->function.n_parameters;
    struct descrip padded[MOST_PARAMETERS], value;

    if (argc > declared && !(operation->function.flags & TENON_VARARGS)) {
        tenon_surplus_arguments(declared, argc);
        return TENON_OUTCOME(TENON_ERROR);
    }
    for (int i = 0; argc < declared && i < declared; i++)
        tenon_take(args, argc, i, &padded[i]);
    if (!operation->run(argc < declared ? padded : args, argc, &value))
        return TENON_OUTCOME(TENON_FAILED);
    tenon_copy(result, &value);
    return TENON_OUTCOME(TENON_LAST);
}

/* clang-format off */
#define PARAMETERS(...) \
    .parameters = (const tenon_parameter[]){__VA_ARGS__}, \
    .n_parameters = sizeof((tenon_parameter[]){__VA_ARGS__}) / sizeof(tenon_parameter)
#define NEEDED(word) {.name = #word}
#define MAYBE(word) {.name = #word, .default_text = "nulldesc"}
#define SELF {.name = "self", .conversion = "Pointer"}

#define OPERATION(word, more_flags, ...) \
    &(struct operation){{.call = call_operation, .flags = TENON_TYPED | (more_flags), \
                         .name = #word, __VA_ARGS__}, foreign_op_##word}.function

static tenon_function *const functions[] = {
    OPERATION(load, 0, PARAMETERS(NEEDED(library), NEEDED(prototype), MAYBE(release)),
              .doc = "A C function as a procedure. `release` is called with each pointer that it "
                     "gives, when that is done with."),
    OPERATION(load_all, 0, PARAMETERS(NEEDED(library), NEEDED(prototypes)),
              .doc = "A record of every function that is declared."),
    OPERATION(variable, 0, PARAMETERS(NEEDED(library), NEEDED(declaration)),
              .doc = "A Pointer to a global variable."),
    OPERATION(callback, 0, PARAMETERS(NEEDED(prototype), NEEDED(callable)),
              .doc = "A C function pointer that calls `callable`, until it is closed."),
    OPERATION(buffer, 0, PARAMETERS(NEEDED(contents)),
              .doc = "A Pointer to that many zero bytes, or to a string's copy."),
    OPERATION(cell, 0, PARAMETERS(NEEDED(type), MAYBE(value)),
              .doc = "A Pointer to one new value of a C type."),
    OPERATION(array, 0, PARAMETERS(NEEDED(type), NEEDED(elements)),
              .doc = "A Pointer to that many zeros, or to a list's copy."),
    OPERATION(pointer, 0, PARAMETERS(NEEDED(address)),
              .doc = "An untyped Pointer with that address."),
    OPERATION(size_of, 0, PARAMETERS(NEEDED(type)), .doc = "How many bytes a C type takes."),
    OPERATION(errno, 0, .doc = "What this thread's latest C call left in errno."),
    OPERATION(Pointer_get, TENON_VARARGS, PARAMETERS(SELF, NEEDED(path)),
              .doc = "The value there, or at these indexes and members."),
    OPERATION(Pointer_set, TENON_VARARGS, PARAMETERS(SELF, NEEDED(path_and_value)),
              .doc = "Stores its last argument, as `get` reads."),
    OPERATION(Pointer_at, TENON_VARARGS, PARAMETERS(SELF, NEEDED(path)),
              .doc = "A Pointer to what `get` would read."),
    OPERATION(Pointer_cast, 0, PARAMETERS(SELF, NEEDED(type), MAYBE(count)),
              .doc = "The same address, as that of one `type` or an array of `count`."),
    OPERATION(Pointer_read, 0, PARAMETERS(SELF, MAYBE(size)), .content = TENON_BYTES,
              .doc = "That many bytes, or all of them."),
    OPERATION(Pointer_write, 0, PARAMETERS(SELF, NEEDED(bytes)),
              .doc = "Copies a string's bytes there."),
    OPERATION(Pointer_string, 0, PARAMETERS(SELF), .content = TENON_TEXT,
              .doc = "The text there, up to its NUL."),
    OPERATION(Pointer_size, 0, PARAMETERS(SELF),
              .doc = "How many bytes are there. It fails if that is unknown."),
    OPERATION(Pointer_address, 0, PARAMETERS(SELF), .doc = "The address, as an integer."),
    OPERATION(Pointer_call, TENON_VARARGS, PARAMETERS(SELF, NEEDED(args)),
              .doc = "Calls the function that it points at."),
    OPERATION(Pointer_release_with, 0, PARAMETERS(SELF, MAYBE(release)),
              .doc = "Has `release` called with it when it is closed or collected. Null cancels "
                     "that."),
    NULL,
};
/* clang-format on */

static tenon_handle_type *const handles[] = {&foreign_pointer_type, NULL};

TENON_UNIT(functions, handles);
TENON_PLUGIN;
