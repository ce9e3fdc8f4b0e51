/* How operators and keywords are spelt. */
#include "syntax/ast.h"

#define SPELLING(constant, spelling) spelling,

const char *icon_operator_spelling(icon_operator op)
{
    static const char spellings[][sizeof "~==="] = {ICON_UNARY_OPERATORS(
        SPELLING) ICON_BINARY_OPERATORS(SPELLING) ICON_SECTION_OPERATORS(SPELLING)};

    return spellings[op];
}

const char *icon_keyword_spelling(icon_keyword keyword)
{
    static const char spellings[][sizeof "errorcoexpr"] = {ICON_KEYWORDS(SPELLING)};

    return spellings[keyword];
}
