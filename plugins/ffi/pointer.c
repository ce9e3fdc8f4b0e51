/* The life of a Pointer. */
#include "plugins/ffi/pointer.h"

#include "plugins/ffi/call.h"
#include "plugins/ffi/callback.h"

void foreign_release(const struct descrip *release, struct place place)
{
    struct foreign_scope scope = {.is_interrupt = true};
    struct descrip argument, ignored;
    int number = foreign_errno;

    place.is_const = false;
    foreign_new_pointer(&place, NULL, &argument);
    foreign_enter_scope(&scope);

    int status = tenon_call_value(release, 1, &argument, &ignored);

    foreign_leave_scope(&scope);
    foreign_errno = number;
    if (status == tenon_Error)
        tenon_throw();
    foreign_throw_held(&scope);
}

static void clean_up(void *body)
{
    struct pointer *pointer = body;

    if (pointer->closure)
        foreign_end_callback(pointer->closure);
    if (!ChkNull(pointer->release))
        foreign_release(&pointer->release, pointer->place);
}

tenon_handle_type foreign_pointer_type = {
    .name = "Pointer",
    .doc = "A typed address: from C, or of a buffer, cell, array, variable or callback.",
    .size = sizeof(struct pointer),
    .cleanup = clean_up,
};

struct pointer *foreign_new_pointer(const struct place *place, struct pointer *owner, dptr out)
{
    /* Most pointers owe nothing, and are far cheaper if the collector is not told to track them. */
    tenon_handle_type untracked = foreign_pointer_type;

    untracked.cleanup = NULL;

    struct pointer *pointer = tenon_new_handle(&untracked);

    pointer->place = *place;
    pointer->owner = owner ? owner : pointer;
    pointer->release.dword = D_Null;
    MakeDesc(D_Handle, tenon_handle_of(pointer), out);
    return pointer;
}

struct pointer *foreign_expect_pointer(const struct descrip *value)
{
    struct pointer *pointer = foreign_open_pointer(value);

    if (!pointer) {
        tenon_refuse_handle(*value, &foreign_pointer_type);
        tenon_throw();
    }
    return pointer;
}

void foreign_set_release(struct pointer *owner, const struct descrip *release)
{
    const struct foreign_proc *function = foreign_proc_of(release);

    owner->release = *release;
    owner->releaser = function ? function->address : NULL;
    if (!ChkNull(*release) && !owner->is_tracked) {
        owner->is_tracked = true;
        tenon_track_handle(owner);
    }
}
