/* Writes values as people read them. */
#include "image.h"

#include <math.h>

#include "identity.h"
#include "large.h"
#include "numerals.h"
#include "runtime/call/errors.h"
#include "runtime/classes/class.h"
#include "text.h"
#include "variables.h"

enum { BRIEF_CHARACTERS = 32, BRIEF_LIST_END = 3, ABBREVIATED_DIGITS = 30 };

typedef enum style {
    FULL,  /* image(): all of a text, and nothing of what a structure holds. */
    BRIEF, /* The start of a text, and what a structure holds. */
    NESTED /* Inside that structure: the start of a text, and no more structures. */
} style;

static void put_value(dptr image, const struct descrip *d, style how);

static void put(dptr image, const char *text)
{
    tenon_append_bytes(image, text, (word)strlen(text));
}

static void put_string(dptr image, const struct descrip *string)
{
    tenon_append_bytes(image, StrLoc(*string), StrLen(*string));
}

static void put_word(dptr image, word n)
{
    char text[TENON_NUMERAL_SIZE];

    tenon_append_bytes(image, text, tenon_format_word(n, text));
}

static bool is_plain(int c, char quote)
{
    return c >= ' ' && c <= '~' && c != quote && c != '\\' && (c != '-' || quote != '\'');
}

/* `largest_byte` is the last code that is written as \xNN. */
static void put_character(dptr image, int c, char quote, int largest_byte)
{
    static const char controls[] = "\b\t\n\v\f\r\033\177", letters[] = "btnvfred";
    const char *control = c > 0 && c < 128 ? strchr(controls, c) : NULL;
    char text[8] = {'\\', (char)c};
    int n_digits = c <= largest_byte ? 2 : c <= 0xFFFF ? 4 : 6;

    if (control || (c >= ' ' && c <= '~')) {
        int plain = is_plain(c, quote);

        if (control)
            text[1] = letters[control - controls];
        tenon_append_bytes(image, text + plain, 2 - plain);
        return;
    }
    text[1] = "xuU"[n_digits / 2 - 1];
    for (int i = n_digits + 1; i > 1; i--, c >>= 4)
        text[i] = "0123456789abcdef"[c & 15];
    tenon_append_bytes(image, text, n_digits + 2);
}

static void put_text(dptr image, const struct descrip *text, style how)
{
    bool is_ucs = !IsString(*text);
    word length = tenon_text_length(text), left = how == FULL ? length : BRIEF_CHARACTERS;
    bool is_cut = length > left;
    char *next = StrLoc(*tenon_text_bytes(text));

    put(image, is_ucs ? "u\"" : "\"");
    for (left = Min(left, length); left > 0;) {
        word plain = 0;

        while (plain < left && is_plain((unsigned char)next[plain], '"'))
            plain++;
        if (plain > 0) {
            tenon_append_bytes(image, next, plain);
            next += plain;
            left -= plain;
        } else {
            put_character(image, is_ucs ? tenon_utf8_iter(&next) : (unsigned char)*next++, '"',
                          is_ucs ? 127 : 255);
            left--;
        }
    }
    put(image, is_cut ? "...\"" : "\"");
}

static const char *cset_keyword(const struct descrip *cset)
{
    const struct {
        const char *name;
        struct b_cset *cset;
    } keywords[] = {{"&ascii", tenon_k_ascii},    {"&cset", tenon_k_cset},
                    {"&uset", tenon_k_uset},      {"&digits", tenon_k_digits},
                    {"&lcase", tenon_k_lcase},    {"&ucase", tenon_k_ucase},
                    {"&letters", tenon_k_letters}};

    for (size_t i = 0; i < ElemCount(keywords); i++) {
        struct descrip keyword;

        MakeDesc(D_Cset, keywords[i].cset, &keyword);
        if (tenon_equiv(cset, &keyword))
            return keywords[i].name;
    }
    return NULL;
}

/* A run is spelt out unless it goes beyond ASCII. */
static void put_cset(dptr image, const struct b_cset *cset, style how)
{
    word left = how == FULL ? MaxWord : BRIEF_CHARACTERS;

    put(image, "'");
    for (const struct b_cset_range *run = cset->range; run < cset->range + cset->n_ranges; run++) {
        for (word c = run->from; c <= run->to; c++) {
            if (left-- <= 0) {
                put(image, "...'");
                return;
            }
            put_character(image, (int)c, '\'', 255);
            if (run->to > 127 && run->to - c > 1) {
                put(image, "-");
                c = run->to;
                put_character(image, (int)c, '\'', 255);
                left--;
            }
        }
    }
    put(image, "'");
}

static void put_large(dptr image, const struct descrip *n)
{
    word magnitude = (word)(tenon_large_log2(n) * log10(2) + 0.5);
    struct descrip digits;

    if (magnitude < ABBREVIATED_DIGITS) {
        tenon_format_integer(n, 10, &digits);
        put_string(image, &digits);
        return;
    }
    put(image, tenon_bigsign(n) < 0 ? "integer(-~10^" : "integer(~10^");
    put_word(image, magnitude);
    put(image, ")");
}

static void put_elements(dptr image, const struct b_list *list)
{
    put(image, " = [");
    for (word i = 0; i < list->size; i++) {
        if (i > 0)
            put(image, ",");
        if (i == BRIEF_LIST_END && list->size > 2 * BRIEF_LIST_END) {
            put(image, "...,");
            i = list->size - BRIEF_LIST_END;
        }
        put_value(image, &list->slots[i], NESTED);
    }
    put(image, "]");
}

static void put_field(dptr image, bool is_first, const struct descrip *name,
                      const struct descrip *value)
{
    if (!is_first)
        put(image, ";");
    put_string(image, name);
    put(image, "=");
    put_value(image, value, NESTED);
}

static void put_record_fields(dptr image, const struct b_record *record)
{
    put(image, "(");
    for (word i = 0; i < record->constructor->n_fields; i++)
        put_field(image, i == 0, &record->constructor->field_names[i], &record->fields[i]);
    put(image, ")");
}

static void put_object_fields(dptr image, const struct b_object *object)
{
    put(image, "(");
    for (word i = 0; i < object->class->n_members; i++) {
        const tenon_member *member = &object->class->members[i];

        if (tenon_is_instance_variable(member))
            put_field(image, member->slot == 0, &member->name, &object->fields[member->slot]);
    }
    put(image, ")");
}

/* What follows the serial number. */
static void put_contents(dptr image, const struct descrip *d, style how)
{
    struct descrip proc;

    if (how == BRIEF && d->dword == D_List) {
        put_elements(image, &ListBlk(*d));
    } else if (how == BRIEF && d->dword == D_Record) {
        put_record_fields(image, &RecordBlk(*d));
    } else if (how == BRIEF && d->dword == D_Object) {
        put_object_fields(image, &ObjectBlk(*d));
    } else if (d->dword == D_List || d->dword == D_Set || d->dword == D_Table) {
        put(image, "(");
        put_word(image, d->dword == D_List ? ListBlk(*d).size : SetBlk(*d).size);
        put(image, ")");
    } else if (d->dword == D_Methp) {
        MakeDesc(D_Proc, MethpBlk(*d).proc, &proc);
        put(image, "(");
        put_value(image, &MethpBlk(*d).self, how);
        put(image, ",");
        put_value(image, &proc, how);
        put(image, ")");
    } else if (d->dword == D_Weakref) {
        /* A copy on the stack, so that the target lasts while its image is written. */
        struct descrip target = WeakrefBlk(*d).val;

        put(image, "(");
        if (!ChkNull(target))
            put_value(image, &target, how);
        put(image, ")");
    }
}

/* Or &null if values of that type have none. */
static struct descrip name_of(const struct descrip *d)
{
    switch (d->dword) {
    case D_Proc:
        return ProcBlk(*d).name;
    case D_Constructor:
        return ConstructorBlk(*d).name;
    case D_Record:
        return RecordBlk(*d).constructor->name;
    case D_Class:
        return ClassBlk(*d).name;
    case D_Object:
    case D_Handle:
        return ObjectBlk(*d).class->name;
    default:
        return tenon_nulldesc;
    }
}

/* Its type, then whichever it has of a name, a serial number and contents. */
static void put_identity(dptr image, const struct descrip *d, style how)
{
    struct descrip name = name_of(d);
    const char *kind = d->dword == D_Proc ? ProcBlk(*d).kind : tenon_type_name(d);

    /* An "optional method" or an "abstract method" goes unnamed, as in Object Icon. */
    put(image, kind);
    if (IsString(name) && !(d->dword == D_Proc && strstr(kind, " method"))) {
        put(image, " ");
        put_string(image, &name);
    }
    if (tenon_serial(d) > 0) {
        put(image, "#");
        put_word(image, tenon_serial(d));
    }
    put_contents(image, d, how);
}

static void put_value(dptr image, const struct descrip *d, style how)
{
    char numeral[TENON_NUMERAL_SIZE];
    const char *keyword;

    switch (tenon_type_of(*d)) {
    case TENON_NULL:
    case TENON_YES:
        put(image, ChkNull(*d) ? "&null" : "&yes");
        break;
    case TENON_INTEGER:
        put_word(image, IntVal(*d));
        break;
    case TENON_LARGE_INTEGER:
        put_large(image, d);
        break;
    case TENON_REAL:
        tenon_append_bytes(image, numeral, tenon_format_real(RealVal(*d), numeral));
        break;
    case TENON_STRING:
    case TENON_UCS:
        put_text(image, d, how);
        break;
    case TENON_CSET:
        keyword = cset_keyword(d);
        if (keyword)
            put(image, keyword);
        else
            put_cset(image, &CsetBlk(*d), how);
        break;
    default:
        put_identity(image, d, how);
    }
}

const char *tenon_type_name(const struct descrip *d)
{
    static const char *const names[] = {[TENON_STRING] = "string",
                                        [-D_Null] = "null",
                                        [-D_Yes] = "yes",
                                        [-D_Integer] = "integer",
                                        [-D_Real] = "real",
                                        [-D_Lrgint] = "integer",
                                        [-D_Ucs] = "ucs",
                                        [-D_Cset] = "cset",
                                        [-D_List] = "list",
                                        [-D_Set] = "set",
                                        [-D_Table] = "table",
                                        [-D_Record] = "record",
                                        [-D_Constructor] = "constructor",
                                        [-D_Class] = "class",
                                        [-D_Object] = "object",
                                        [-D_Handle] = "handle",
                                        [-D_Methp] = "methp",
                                        [-D_Proc] = "procedure",
                                        [-D_Coexpr] = "co-expression",
                                        [-D_Weakref] = "weakref"};

    return IsVariable(*d) ? "variable" : names[-tenon_type_of(*d)];
}

static void make_image(const struct descrip *d, style how, dptr out)
{
    struct descrip image = tenon_emptystr, value = *d;
    tenon_pending_error being_reported;

    /* A substring that no longer exists shows as "variable", and is not another error. */
    if (IsVariable(value)) {
        being_reported = tenon_pending;
        if (!tenon_fetch(d, &value))
            tenon_pending = being_reported;
    }
    put_value(&image, &value, how);
    *out = image;
}

void tenon_image(const struct descrip *d, dptr out)
{
    make_image(d, FULL, out);
}

void tenon_brief_image(const struct descrip *d, dptr out)
{
    make_image(d, BRIEF, out);
}
