/* lang.Text. */
#include "native.ri"

#include <runtime/values/csets.h>
#include <runtime/values/text.h>

#begdef NeedCset(x)
    if !cnv:cset(x) then
        runerr(104, x)
#enddef

static bool is_code_point(word c)
{
    return c >= 0 && c <= MAX_CODE_POINT;
}

static inline int change_ascii(int c, bool to_upper)
{
    return to_upper ? oi_toupper(c) : oi_tolower(c);
}

/* A string's case is changed in ASCII only. A ucs may change its length in bytes. */
static void change_case(dptr text, bool to_upper)
{
    int (*change)(int) = to_upper ? oi_towupper : oi_towlower;
    struct descrip bytes = *tenon_text_bytes(text), changed;
    word length = tenon_text_length(text);
    char *from = StrLoc(bytes), *to;

    if (is:string(*text)) {
        to = tenon_allocate_string(length);
        for (word i = 0; i < length; i++)
            to[i] = (char)change_ascii(from[i], to_upper);
        MakeStr(to, length, text);
        return;
    }

    /* ASCII stays ASCII, and at worst two bytes become four. */
    char *start = to = tenon_allocate_string(length + 3 * (StrLen(bytes) - length));

    for (word i = 0; i < length; i++) {
        int c = utf8_iter(&from);

        to += utf8_seq(c < 0x80 ? change_ascii(c, to_upper) : change(c), to);
    }
    dealcstr(to);
    MakeStr(start, to - start, &changed);
    MakeDesc(D_Ucs, make_ucs_block(&changed, length), text);
}

#begdef CaseChanger(name, to_upper)
function lang_Text_##name(text)
    NeedText(text)
    body {
        change_case(&text, to_upper);
        return text;
    }
end
#enddef

CaseChanger(lower, false)
CaseChanger(upper, true)

function lang_Text_caseless_compare(a, b)
    body {
        if (is:string(a) && is:string(b))
            return C_integer caseless_lexcmp(&a, &b);
        if (!is:ucs(a) || !is:ucs(b))
            return C_integer anycmp(&a, &b);
        change_case(&a, false);
        change_case(&b, false);
        return C_integer lexcmp(tenon_text_bytes(&a), tenon_text_bytes(&b));
    }
end

/* The code points that have another case. The list ends with 0. */
static const int *cased_letters(void)
{
    enum { MOST_LETTERS = 4096, LAST_LETTER = 0x1FFFF };
    static int letters[MOST_LETTERS + 1];

    for (int c = 0, n = letters[0] ? MOST_LETTERS : 0; n < MOST_LETTERS && c <= LAST_LETTER; c++)
        if (oi_towlower(c) != c || oi_towupper(c) != c)
            letters[n++] = c;
    return letters;
}

/* Case is not symmetric: the lower case of the Kelvin sign is "k". */
static void add_other_case(struct rangeset *builder, const struct b_cset *members, int c, int other)
{
    if (tenon_cset_offset(members, c) >= 0)
        add_range(builder, other, other);
    if (tenon_cset_offset(members, other) >= 0)
        add_range(builder, c, c);
}

function lang_Text_caseless_cset(members)
    NeedCset(members)
    body {
        struct rangeset *builder = init_rangeset();
        struct b_cset *others;

        for (const int *c = cased_letters(); *c; c++) {
            add_other_case(builder, &CsetBlk(members), *c, oi_towlower(*c));
            add_other_case(builder, &CsetBlk(members), *c, oi_towupper(*c));
        }
        others = rangeset_to_block(builder);
        free_rangeset(builder);
        return cset(tenon_cset_union(&CsetBlk(members), others));
    }
end

function lang_Text_is_ascii_string(text)
    body {
        if (!is_ascii_string(&text))
            fail;
        return nulldesc;
    }
end

function lang_Text_utf8_seq(c)
    NeedInteger(c)
    body {
        char bytes[MAX_UTF8_SEQ_LEN];

        if (!is_code_point(c))
            fail;
        return string(utf8_seq((int)c, bytes), bytes);
    }
end

function lang_Text_has_ord(members, c)
    NeedCset(members)
    NeedInteger(c)
    body {
        word offset = is_code_point(c) ? tenon_cset_offset(&CsetBlk(members), (int)c) : -1;

        if (offset < 0)
            fail;
        return C_integer offset + 1;
    }
end

function lang_Text_get_ord_range(members)
    NeedCset(members)
    body {
        for (word i = 0; i < CsetBlk(members).n_ranges; i++) {
            suspend C_integer CsetBlk(members).range[i].from;
            suspend C_integer CsetBlk(members).range[i].to;
        }
        fail;
    }
end

/* Puts `count` values on the list `runs` as code points, and the last one twice if that makes up a
 * pair. Gives Failed, with &why set, for a number that is no code point. */
static int gather_runs(dptr runs, const struct descrip *bounds, word count)
{
    for (word i = 0; i < count + count % 2; i++) {
        struct descrip bound = bounds[Min(i, count - 1)];
        word c;

        if (!cnv:C_integer(bound, c))
            ReturnErrVal(101, bound, Error);
        if (!is_code_point(c)) {
            whyf("Invalid codepoint: " WordFmt, c);
            return Failed;
        }
        MakeInt(c, &bound);
        list_put(runs, &bound);
    }
    return Succeeded;
}

function lang_Text_create_cset(bounds[count])
    body {
        struct descrip runs;
        struct rangeset *builder;
        struct b_cset *members;

        create_list(count, &runs);
        for (int i = 0; i < count; i += is:list(bounds[i]) ? 1 : 2) {
            if (is:list(bounds[i]))
                Try(gather_runs(&runs, ListBlk(bounds[i]).slots, ListBlk(bounds[i]).size));
            else
                Try(gather_runs(&runs, &bounds[i], Min(count - i, 2)));
        }
        builder = init_rangeset();
        for (word i = 0; i < ListBlk(runs).size; i += 2) {
            dptr run = &ListBlk(runs).slots[i];

            add_range(builder, (int)IntVal(run[0]), (int)IntVal(run[1]));
        }
        members = rangeset_to_block(builder);
        free_rangeset(builder);
        return cset(members);
    }
end

function lang_Text_slice(members, i, j)
    NeedCset(members)
    NeedInteger(i)
    NeedInteger(j)
    body {
        struct b_cset *all = &CsetBlk(members), *span;

        if (!cvslice(&i, &j, all->size))
            fail;
        if (i == j)
            return cset(emptycs);
        span = tenon_cset_of_range(tenon_cset_member(all, i - 1), tenon_cset_member(all, j - 2));
        return cset(tenon_cset_intersection(all, span));
    }
end
