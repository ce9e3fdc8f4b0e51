/* Assignment in its four forms. Each produces its left operand, as a variable. */
#include "actions.ri"

#include <runtime/values/text.h>
#include <runtime/values/variables.h>

/* tenon_assign(), with no call for a plain name. */
static TENON_ALWAYS_INLINE int assign(const struct descrip *variable, const struct descrip *value)
{
    if (variable->dword != D_NamedVar)
        return tenon_assign(variable, value);
    tenon_copy(tenon_follow(VarLoc(*variable)), value);
    return Succeeded;
}

#begdef NeedVariable(x)
    if !is:variable(x) then
        runerr(111, x)
#enddef

"target := value."
function op_assign(underef target, value)
    body {
        Try(tenon_assign(&target, &value));
        return target;
    }
end

"target <- value: an assignment that is undone if it is resumed."
function op_reversible_assign(underef target -> old, value)
    body {
        Try(assign(&target, &value));
        suspend target;
        Try(assign(&target, &old));
        fail;
    }
end

static bool is_same_variable(const struct descrip *a, const struct descrip *b)
{
    if (is:tvtbl(*a) && is:tvtbl(*b))
        return TvtblBlk(*a).table == TvtblBlk(*b).table &&
               equiv(&TvtblBlk(*a).key, &TvtblBlk(*b).key);
    if (is:struct_var(*a) && is:struct_var(*b))
        return tenon_follow(VarLoc(*a)) == tenon_follow(VarLoc(*b));
    return a->dword == b->dword && VarLoc(*a) == VarLoc(*b);
}

static inline bool are_parts_of_one_text(const struct descrip *a, const struct descrip *b)
{
    return is:tvsubs(*a) && is:tvsubs(*b) &&
           is_same_variable(&TvsubsBlk(*a).whole, &TvsubsBlk(*b).whole);
}

static bool precedes(const struct b_tvsubs *a, const struct b_tvsubs *b)
{
    return a->offset + a->length <= b->offset;
}

/* Assigns to one of two parts of a text. It fails if they overlap, and keeps the other on its own
 * characters when the text changes length. */
static int assign_beside(const struct descrip *target, const struct descrip *value,
                         const struct descrip *other)
{
    struct b_tvsubs *changed = &TvsubsBlk(*target), *neighbour = &TvsubsBlk(*other);
    bool shifts = precedes(changed, neighbour);
    word old_length = changed->length;

    if (!shifts && !precedes(neighbour, changed))
        return Failed;

    int status = tenon_assign(target, value);

    if (shifts)
        neighbour->offset += changed->length - old_length;
    return status;
}

/* Whether `part` is still within a string of `length` bytes, and `value` is a string as long. */
static bool fits_exactly(const struct b_tvsubs *part, const struct descrip *value, word length)
{
    return is:string(*value) && StrLen(*value) == part->length &&
           part->offset + part->length <= length;
}

/* `a := to_a` and `b := to_b`, for two parts of one text. */
static int assign_parts(const struct descrip *a, const struct descrip *to_a,
                        const struct descrip *b, const struct descrip *to_b)
{
    const struct b_tvsubs *first = &TvsubsBlk(*a), *second = &TvsubsBlk(*b);
    struct descrip text;

    /* If nothing has to move along, one copy of the string does for both. The `|` saves a branch
     * on which part comes first, which a sort or a shuffle makes hard to predict. */
    deref(&first->whole, &text);
    if (is:string(text) && (precedes(first, second) | precedes(second, first)) &&
        fits_exactly(first, to_a, StrLen(text)) && fits_exactly(second, to_b, StrLen(text))) {
        char *bytes = tenon_allocate_string(StrLen(text));

        tenon_copy_bytes(bytes, StrLoc(text), StrLen(text));
        tenon_copy_bytes(bytes + first->offset, StrLoc(*to_a), first->length);
        tenon_copy_bytes(bytes + second->offset, StrLoc(*to_b), second->length);
        StrLoc(text) = bytes;
        return assign(&first->whole, &text);
    }

    int status = assign_beside(a, to_a, b);

    return status == Succeeded ? assign_beside(b, to_b, a) : status;
}

#begdef AssignBoth(to_a, to_b)
    if (are_parts_of_one_text(&a, &b)) {
        Try(assign_parts(&a, &to_a, &b, &to_b));
    } else {
        Try(assign(&a, &to_a));
        Try(assign(&b, &to_b));
    }
#enddef

"a :=: b: exchanges the values of two variables. Fails for substrings that overlap."
function op_swap(underef a -> old_a, underef b -> old_b)
    NeedVariable(a)
    NeedVariable(b)
    body {
        AssignBoth(old_b, old_a);
        return a;
    }
end

"a <-> b: an exchange that is undone if it is resumed."
function op_reversible_swap(underef a -> old_a, underef b -> old_b)
    NeedVariable(a)
    NeedVariable(b)
    body {
        AssignBoth(old_b, old_a);
        suspend a;
        AssignBoth(old_a, old_b);
        fail;
    }
end
