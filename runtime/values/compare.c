/* Equivalence, and the total order that sorting uses. */
#include "identity.h"
#include "runtime/classes/class.h"
#include "text.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* The order of their members, written out as text. */
static int compare_csets(const struct b_cset *a, const struct b_cset *b)
{
    for (word i = 0; i < Min(a->n_ranges, b->n_ranges); i++) {
        const struct b_cset_range *left = &a->range[i], *right = &b->range[i];

        if (left->from != right->from)
            return COMPARE(left->from, right->from);
        if (left->to < right->to)
            return i + 1 < a->n_ranges ? tenon_Greater : tenon_Less;
        if (left->to > right->to)
            return i + 1 < b->n_ranges ? tenon_Less : tenon_Greater;
    }
    return COMPARE(a->n_ranges, b->n_ranges);
}

int tenon_equiv(const struct descrip *a, const struct descrip *b)
{
    if (a->dword != b->dword)
        return 0;
    if (a->vword.integer == b->vword.integer)
        return 1;
    if (IsString(*a))
        return tenon_same_string(a, b);
    switch (a->dword) {
    case D_Null:
    case D_Yes:
        return 1;
    case D_Real:
        return RealVal(*a) == RealVal(*b);
    case D_Lrgint:
        return tenon_bigcmp(a, b) == 0;
    case D_Ucs:
        return tenon_same_string(&UcsBlk(*a).utf8, &UcsBlk(*b).utf8);
    case D_Cset:
        return compare_csets(&CsetBlk(*a), &CsetBlk(*b)) == tenon_Equal;
    default:
        return 0;
    }
}

static int rank_of(const struct descrip *d)
{
    static const unsigned char ranks[] = {
        [-D_Null] = 1,    [-D_Yes] = 2,       [-D_Integer] = 3, [-D_Lrgint] = 3,
        [-D_Real] = 4,    [TENON_STRING] = 5, [-D_Cset] = 6,    [-D_Constructor] = 7,
        [-D_Coexpr] = 8,  [-D_Proc] = 9,      [-D_List] = 10,   [-D_Set] = 11,
        [-D_Table] = 12,  [-D_Record] = 13,   [-D_Ucs] = 14,    [-D_Class] = 15,
        [-D_Object] = 16, [-D_Handle] = 17,   [-D_Methp] = 18,  [-D_Weakref] = 19};

    return IsVariable(*d) ? 0 : ranks[-tenon_type_of(*d)];
}

/* Two that share a name are still told apart, so that only a value is Equal to itself. */
static int compare_named(const void *a, const struct descrip *a_name, const void *b,
                         const struct descrip *b_name)
{
    int order = a == b ? tenon_Equal : tenon_lexcmp(a_name, b_name);

    return order ? order : COMPARE((uword)a, (uword)b);
}

static int compare_constructors(const struct b_constructor *a, const struct b_constructor *b)
{
    return compare_named(a, &a->name, b, &b->name);
}

static int compare_classes(const struct b_class *a, const struct b_class *b)
{
    return compare_named(a, &a->name, b, &b->name);
}

static int compare_procs(const struct b_proc *a, const struct b_proc *b)
{
    return compare_named(a, &a->name, b, &b->name);
}

/* For values of the same rank, whatever comes before the serial number. */
static int compare_contents(const struct descrip *a, const struct descrip *b)
{
    switch (tenon_type_of(*a)) {
    case TENON_INTEGER:
    case TENON_LARGE_INTEGER:
        return tenon_bigcmp(a, b);
    case TENON_REAL:
        return COMPARE(RealVal(*a), RealVal(*b));
    case TENON_UCS:
        return tenon_lexcmp(&UcsBlk(*a).utf8, &UcsBlk(*b).utf8);
    case TENON_CSET:
        return compare_csets(&CsetBlk(*a), &CsetBlk(*b));
    case TENON_PROC:
        return compare_procs(&ProcBlk(*a), &ProcBlk(*b));
    case TENON_CONSTRUCTOR:
        return compare_constructors(&ConstructorBlk(*a), &ConstructorBlk(*b));
    case TENON_RECORD:
        return compare_constructors(RecordBlk(*a).constructor, RecordBlk(*b).constructor);
    case TENON_CLASS:
        return compare_classes(&ClassBlk(*a), &ClassBlk(*b));
    case TENON_OBJECT:
    case TENON_HANDLE:
        return compare_classes(ObjectBlk(*a).class, ObjectBlk(*b).class);
    default:
        return tenon_Equal;
    }
}

int tenon_anycmp(const struct descrip *a, const struct descrip *b)
{
    int order;

    if (IsString(*a) && IsString(*b))
        return tenon_lexcmp(a, b);
    order = COMPARE(rank_of(a), rank_of(b));
    if (order == tenon_Equal)
        order = compare_contents(a, b);
    return order ? order : COMPARE(tenon_serial(a), tenon_serial(b));
}
