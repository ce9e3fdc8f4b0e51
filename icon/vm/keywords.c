/* Reads and assigns the keywords that depend on the machine. */
#include "vm/keywords.h"

#include <tenon/typed.h>

#include "runtime/values/text.h"
#include "vm/builtins.h"
#include "vm/errors.h"
#include "vm/routines.h"

enum { DEFAULT_MAX_LEVEL = 500 };

icon_keyword_variables icon_keywords;

static bool variable(word tag, dptr place, dptr out)
{
    MakeDesc(tag, place, out);
    return true;
}

static bool keyword_variable(icon_keyword keyword, dptr out)
{
    switch (keyword) {
    case ICON_KEY_SUBJECT:
        return variable(D_Kywdsubj, &icon_keywords.subject, out);
    case ICON_KEY_POS:
        return variable(D_Kywdpos, &icon_keywords.pos, out);
    case ICON_KEY_RANDOM:
        return variable(D_Kywdint, &icon_keywords.random, out);
    case ICON_KEY_TRACE:
        return variable(D_Kywdint, &icon_keywords.trace, out);
    case ICON_KEY_MAXLEVEL:
        return variable(D_Kywdint, &icon_keywords.maxlevel, out);
    case ICON_KEY_DUMP:
        return variable(D_Kywdint, &icon_keywords.dump, out);
    case ICON_KEY_HANDLER:
        return variable(D_Kywdhandler, &icon_keywords.handler, out);
    case ICON_KEY_PROGNAME:
        return variable(D_Kywdstr, &icon_keywords.progname, out);
    case ICON_KEY_WHY:
        return variable(D_Kywdstr, &tenon_reason, out);
    default:
        return false;
    }
}

static struct b_cset *keyword_cset(icon_keyword keyword)
{
    struct b_cset *const csets[ICON_KEYWORD_COUNT] = {
        [ICON_KEY_ASCII] = tenon_k_ascii,     [ICON_KEY_CSET] = tenon_k_cset,
        [ICON_KEY_DIGITS] = tenon_k_digits,   [ICON_KEY_LCASE] = tenon_k_lcase,
        [ICON_KEY_LETTERS] = tenon_k_letters, [ICON_KEY_UCASE] = tenon_k_ucase,
        [ICON_KEY_USET] = tenon_k_uset};

    return csets[keyword];
}

bool icon_fixed_keyword(icon_keyword keyword, dptr out)
{
    if (keyword == ICON_KEY_NULL)
        *out = tenon_nulldesc;
    else if (keyword == ICON_KEY_NO)
        tenon_make(D_Null, TENON_NO_MARK, out);
    else if (keyword == ICON_KEY_YES)
        *out = tenon_yesdesc;
    else if (keyword == ICON_KEY_MAIN)
        MakeDesc(D_Coexpr, icon_vm.main, out);
    else if (keyword_cset(keyword))
        MakeDesc(D_Cset, keyword_cset(keyword), out);
    else
        return keyword_variable(keyword, out);
    return true;
}

static bool source_place(icon_keyword keyword, dptr out)
{
    const icon_frame *frame = icon_visible_frame(icon_vm.frame);

    if (!frame)
        return false;

    const icon_op_info *info = icon_info_of(frame->code, frame->pc);

    if (keyword == ICON_KEY_LINE)
        MakeInt(info->line, out);
    else
        tenon_cstr2string(info->file->path, out);
    return true;
}

bool icon_read_keyword(icon_keyword keyword, dptr out)
{
    switch (keyword) {
    case ICON_KEY_CURRENT:
        MakeDesc(D_Coexpr, icon_vm.current, out);
        return true;
    case ICON_KEY_SOURCE:
        MakeDesc(D_Coexpr, icon_vm.current->activator, out);
        return true;
    case ICON_KEY_LEVEL:
        MakeInt(icon_vm.frame->level, out);
        return true;
    case ICON_KEY_LINE:
    case ICON_KEY_FILE:
        return source_place(keyword, out);
    default:
        return icon_fixed_keyword(keyword, out) || icon_error_keyword(keyword, out);
    }
}

struct b_proc *icon_keyword_named(const char *name)
{
    tenon_function *function = icon_find_keyword(name);

    return function ? icon_builtin_proc(function, "keyword", "&", name) : NULL;
}

struct b_proc *icon_keyword_proc(icon_keyword keyword)
{
    return icon_keyword_named(icon_keyword_spelling(keyword));
}

const char *icon_keyword_at(const struct descrip *place)
{
    struct descrip found;

    for (icon_keyword keyword = 0; keyword < ICON_KEYWORD_COUNT; keyword++)
        if (keyword_variable(keyword, &found) && VarLoc(found) == place)
            return icon_keyword_spelling(keyword);
    return NULL;
}

void icon_update_level_limit(void)
{
    icon_vm.level_limit = icon_is_tracing() ? 0 : IntVal(icon_keywords.maxlevel);
}

static int refuse(int number, const struct descrip *value)
{
    tenon_set_error(number, value);
    return tenon_Error;
}

static int assign_keyword(const struct descrip *keyword, const struct descrip *value)
{
    dptr place = VarLoc(*keyword);
    word n;

    switch (keyword->dword) {
    case D_Kywdsubj:
        if (!tenon_cnv_str_or_ucs(value, place))
            return refuse(129, value);
        IntVal(icon_keywords.pos) = 1;
        return tenon_Succeeded;
    case D_Kywdstr:
        return tenon_cnv_str(value, place) ? tenon_Succeeded : refuse(129, value);
    case D_Kywdhandler:
        if (!ChkNull(*value) && value->dword != D_Coexpr)
            return refuse(118, value);
        *place = *value;
        return tenon_Succeeded;
    default:
        break;
    }
    if (!tenon_cnv_c_int(value, &n))
        return refuse(101, value);
    if (keyword->dword == D_Kywdpos &&
        (n = tenon_cvpos(n, tenon_text_length(&icon_keywords.subject))) == tenon_CvtFail)
        return tenon_Failed;
    IntVal(*place) = n;
    icon_update_level_limit();
    return tenon_Succeeded;
}

void icon_start_keywords(const char *progname)
{
    icon_keywords = (icon_keyword_variables){
        .subject = tenon_emptystr,
        .pos = tenon_onedesc,
        .random = tenon_zerodesc,
        .trace = tenon_zerodesc,
        .dump = tenon_zerodesc,
        .handler = tenon_nulldesc,
    };
    MakeInt(DEFAULT_MAX_LEVEL, &icon_keywords.maxlevel);
    tenon_env_word("TRACE", &IntVal(icon_keywords.trace), MinWord, MaxWord);
    tenon_env_word("OI_MAX_LEVEL", &IntVal(icon_keywords.maxlevel), 1, MaxWord);
    icon_update_level_limit();
    tenon_add_root(&icon_keywords.subject);
    tenon_add_root(&icon_keywords.handler);
    tenon_add_root(&icon_keywords.progname);
    tenon_cstr2string(progname, &icon_keywords.progname);
    tenon_assign_keyword = assign_keyword;
}
