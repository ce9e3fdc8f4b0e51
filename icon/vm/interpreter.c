/* The interpreter's loop. Each instruction holds the address of its handler, and the handlers, in
 * ops/, do the usual cases and leave the rest to a slow path that says where to go on. */

/* Merging the handlers' common endings would cost each of them a jump. */
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse")
#endif

#include <math.h>

#include "runtime/values/arithmetic.h"
#include "runtime/values/lists.h"
#include "runtime/values/records.h"
#include "runtime/values/tables.h"
#include "runtime/values/text.h"
#include "vm/calls.h"
#include "vm/classes.h"
#include "vm/coexpressions.h"
#include "vm/cset_search.h"
#include "vm/errors.h"
#include "vm/fields.h"
#include "vm/operations.h"
#include "vm/routines.h"
#include "vm/runs.h"
#include "vm/stack.h"
#include "vm/trace.h"

/* Small steps that several handlers share. */

static TENON_ALWAYS_INLINE bool both_integers(const struct descrip *a, const struct descrip *b)
{
    return TENON_LIKELY(IsCInteger(*a) && IsCInteger(*b));
}

static TENON_ALWAYS_INLINE bool both_strings(const struct descrip *a, const struct descrip *b)
{
    return TENON_LIKELY((a->dword | b->dword) >= 0);
}

static TENON_ALWAYS_INLINE bool is_small_number(const struct descrip *d)
{
    return d->dword == D_Real || IsCInteger(*d);
}

static TENON_ALWAYS_INLINE double as_real(const struct descrip *d)
{
    return d->dword == D_Real ? RealVal(*d) : (double)IntVal(*d);
}

static TENON_ALWAYS_INLINE int compare_strings(const struct descrip *a, const struct descrip *b)
{
    if (StrLen(*a) > 0 && StrLen(*b) > 0 && *StrLoc(*a) != *StrLoc(*b))
        return (unsigned char)*StrLoc(*a) - (unsigned char)*StrLoc(*b);
    return tenon_lexcmp(a, b);
}

static TENON_ALWAYS_INLINE bool identical(const struct descrip *a, const struct descrip *b)
{
    if (a->dword != b->dword)
        return false;
    if (IsString(*a))
        return tenon_same_bytes(StrLoc(*a), StrLoc(*b), StrLen(*a));
    if (IsCInteger(*a) || a->dword <= D_List)
        return a->vword.integer == b->vword.integer;
    return tenon_equiv(a, b);
}

/* What a plain variable holds. Anything else, even another kind of variable, is left as it is. */
static TENON_ALWAYS_INLINE dptr through_pointer(dptr d)
{
    return icon_is_pointer(d) ? tenon_follow(VarLoc(*d)) : d;
}

/* An Icon index as an offset from 0, which is below `size` only if it is in range. */
static TENON_ALWAYS_INLINE uword offset_of_item(word index, word size)
{
    return TENON_LIKELY(index > 0) ? (uword)index - 1 : (uword)size + (uword)index;
}

/* Records, objects and handles all have their type in the same place. */
static TENON_ALWAYS_INLINE bool has_type(const struct descrip *d, word tag, const void *type)
{
    return TENON_LIKELY(d->dword == tag && ObjectBlk(*d).class == type);
}

/* NULL if neither cache knows the field as a variable of `holder`. */
static TENON_ALWAYS_INLINE const icon_field_cache *cached_field(const icon_field_site *site,
                                                                const struct descrip *holder)
{
    if (has_type(holder, site->last.tag, site->last.type))
        return &site->last;

    const icon_shared_cache *shared = icon_probe_shared(site, holder);

    return shared && shared->field.offset ? &shared->field : NULL;
}

/* Returns false if the value had to be allocated, since then a collection may have taken an earlier
 * argument that was made in the same way. */
static TENON_ALWAYS_INLINE bool fetch_argument(const icon_frame *frame,
                                               const icon_argument *argument, dptr out)
{
    dptr d = icon_locate(frame, argument->at);

    if (TENON_UNLIKELY(IsVariable(*d))) {
        if (!icon_is_pointer(d)) {
            tenon_read_variable(d, out);
            return d->dword != D_Tvsubs || IsString(*out);
        }
        d = tenon_follow(VarLoc(*d));
    }
    tenon_copy(out, d);
    return true;
}

static TENON_ALWAYS_INLINE bool fetch_arguments(const icon_frame *frame, const icon_call_site *site,
                                                int count, dptr out, int stride)
{
    /* A branch that is not taken costs less than a turn of a loop. */
    if (count < 1)
        return true;
    if (TENON_UNLIKELY(!fetch_argument(frame, &site->arguments[0], out)))
        return false;
    if (count < 2)
        return true;
    if (TENON_UNLIKELY(!fetch_argument(frame, &site->arguments[1], out + stride)))
        return false;
    for (int i = 2; TENON_UNLIKELY(i < count); i++)
        if (!fetch_argument(frame, &site->arguments[i], out + i * stride))
            return false;
    return true;
}

/* Gives `result` to the caller of `frame`. False, with nothing done, if that needs more thought. */
static TENON_ALWAYS_INLINE bool hand_over(const icon_frame *frame, dptr result)
{
    if (IsVariable(*result)) {
        bool kept = frame->site->flags & ICON_KEEPS_VARIABLE;

        if (kept ? result->dword != D_StructVar : !icon_is_pointer(result))
            return false;
        if (!kept)
            result = tenon_follow(VarLoc(*result));
    }
    tenon_copy(icon_in_frame(frame->caller, frame->site->a), result);
    return true;
}

/* The position in &subject, a string, up to which the characters from &pos are all members of a
 * cset, or all are not. */
static TENON_ALWAYS_INLINE word end_of_run(const struct descrip *cset, bool members)
{
    char *text = StrLoc(icon_keywords.subject), *end = text + StrLen(icon_keywords.subject);

    return search_run_end(text + IntVal(icon_keywords.pos) - 1, end, &CsetBlk(*cset), members) -
           text + 1;
}

/* Few calls of upto() are asked for a second result. So its instruction gives the first, and leaves
 * this in upto()'s own frame, which is larger: the arguments of a call that would give the rest. */
typedef struct unstarted_frame {
    tenon_frame header;
    struct descrip args[3];
} unstarted_frame;

static tenon_outcome start_late(tenon_frame *frame, dptr result)
{
    unstarted_frame copy = *(unstarted_frame *)frame;

    frame->cleanup = NULL;
    return frame->callee->function->start(frame, copy.args, ElemCount(copy.args), result);
}

/* The vocabulary of the handlers. */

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
tenon_outcome icon_interpret(icon_op *pc)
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
        return TENON_OUTCOME(TENON_LAST);
    }
    GO(pc);

#include "vm/ops/calls.inc"
#include "vm/ops/control.inc"
#include "vm/ops/numbers.inc"
#include "vm/ops/returns.inc"
#include "vm/ops/shortcuts.inc"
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

    HANDLER(STOP)
    return TENON_OUTCOME(TENON_ERROR);
}
/* NOLINTEND(bugprone-suspicious-include) */
