/* Holds the errors of callbacks until it is safe to raise them. */
#include "plugins/ffi/scope.h"

PLATFORM_THREAD_LOCAL struct foreign_scope *foreign_innermost_scope;
struct foreign_scope foreign_global_scope = {.is_interrupt = true};
atomic_bool foreign_has_deferred_error;

static atomic_bool was_called_late;

void foreign_hold_error(struct foreign_scope *scope)
{
    if (scope->has_error)
        return;
    tenon_save_error(&scope->error);
    scope->has_error = true;
    if (scope == &foreign_global_scope)
        foreign_has_deferred_error = true;
}

void foreign_note_late_call(void)
{
    was_called_late = true;
    foreign_has_deferred_error = true;
}

void foreign_throw_held(struct foreign_scope *scope)
{
    if (!scope->has_error)
        return;
    tenon_restore_error(&scope->error);
    scope->error = (struct tenon_saved_error){0};
    scope->has_error = false;
    tenon_throw();
}

void foreign_throw_deferred(void)
{
    if (foreign_innermost_scope && foreign_innermost_scope->is_interrupt)
        return;
    foreign_has_deferred_error = false;

    bool was_late = atomic_exchange(&was_called_late, false);

    foreign_throw_held(&foreign_global_scope);
    if (was_late) {
        tenon_set_error(219, NULL);
        tenon_explain_error("C called a callback that had ended: make one that C keeps with "
                            "callback(), and close it only when C has done with it");
        tenon_throw();
    }
}
