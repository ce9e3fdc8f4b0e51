/* Fixed locales, through POSIX's locale objects. */
#include "platform/locale.h"

#include <locale.h>
#include <stdlib.h>
#include <wctype.h>

static locale_t plain(void)
{
    static _Atomic(locale_t) locale;

    if (!locale)
        locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return locale;
}

/* On a system that lacks this locale, only ASCII letters change case. */
static locale_t unicode(void)
{
    static locale_t locale;

    if (!locale)
        locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    return locale ? locale : plain();
}

double platform_strtod(const char *text, char **end)
{
    return strtod_l(text, end, plain());
}

int platform_unicode_lower(int c)
{
    return (int)towlower_l((wint_t)c, unicode());
}

int platform_unicode_upper(int c)
{
    return (int)towupper_l((wint_t)c, unicode());
}
