/* The interpreter's loop. Each instruction holds the address of its handler, and the handlers, in
 * ops/, do the usual cases and leave the rest to a slow path that says where to go on. */

/* Merging the handlers' common endings would cost each of them a jump. */
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse")
#endif

#include <math.h>

#include "runtime/values/csets.h"
#include "runtime/values/lists.h"
#include "runtime/values/records.h"
#include "runtime/values/tables.h"
#include "runtime/values/text.h"
#include "vm/calls.h"
#include "vm/classes.h"
#include "vm/coexpressions.h"
#include "vm/errors.h"
#include "vm/fields.h"
#include "vm/operations.h"
#include "vm/ops/helpers.h"
#include "vm/runs.h"
#include "vm/stack.h"
#include "vm/trace.h"

#define A icon_in_frame(fp, pc->a)
#define B icon_locate(fp, pc->b)
#define C icon_locate(fp, pc->c)
#define D icon_locate(fp, pc->d)
#define STATE icon_in_frame(fp, pc->flags & ~ICON_FLAG_BITS)

#define GO(target)          \
    do {                    \
        pc = (target);      \
        goto * pc->handler; \
    } while (0)
#define NEXT GO(pc + 1)
#define FAIL GO(pc->fail)
#define NEXT_IF(condition) \
    do {                   \
        if (condition)     \
            NEXT;          \
        FAIL;              \
    } while (0)

/* Comes before anything that may allocate, raise an error or call. */
#define SAVE (fp->pc = pc)

#define SLOWLY(path)        \
    do {                    \
        SAVE;               \
        pc = (path);        \
        fp = icon_vm.frame; \
        goto * pc->handler; \
    } while (0)

#define GIVE_SUBSTRING(text, offset, length)      \
    do {                                          \
        if (TENON_UNLIKELY(!IsString(*(text))))   \
            SAVE;                                 \
        tenon_substring(text, offset, length, A); \
    } while (0)

#define ENTER(other, target)          \
    do {                              \
        icon_vm.frame = fp = (other); \
        GO(target);                   \
    } while (0)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a label cannot be in parentheses. */
#define HANDLER(name) name##_handler:

/* NOLINTBEGIN(bugprone-suspicious-include): a computed goto cannot leave its function. */
void icon_interpret(icon_op *pc)
{
    static const void *const handlers[] = {
#define X(name) &&name##_handler,
        ICON_OPCODES(X)
#undef X
    };
    icon_frame *fp = icon_vm.frame;
    struct descrip arguments[ICON_FEW_ARGUMENTS];
    tenon_status status;

    if (!pc) {
        icon_vm.handlers = handlers;
        return;
    }
    GO(pc);

#include "vm/ops/calls.inc"
#include "vm/ops/control.inc"
#include "vm/ops/numbers.inc"
#include "vm/ops/returns.inc"
#include "vm/ops/strings.inc"
#include "vm/ops/structures.inc"
#include "vm/ops/variables.inc"

    /* Does an operator in full, by its built-in function. */
operate:
    SLOWLY(icon_operate(fp, pc));

error:
    SLOWLY(icon_handle_error());

    HANDLER(INTERRUPTED)
    SLOWLY(icon_take_interrupt());

    /* Precedes collect(), which should not be misled by what this function has lying about. */
    HANDLER(SCRUB)
    SAVE;
    icon_clear_stale_slots(fp);
    icon_vm.run->again = pc + 1;
    return;

    HANDLER(STOP);
}
/* NOLINTEND(bugprone-suspicious-include) */
