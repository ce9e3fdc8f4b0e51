/* The parts of the C library that depend on a locale, freed from whichever one the host has set. */
#ifndef PLATFORM_LOCALE_H
#define PLATFORM_LOCALE_H

/* strtod(), as in the "C" locale. */
double platform_strtod(const char *text, char **end);

/* Unicode's simple case mappings of a code point. The first call loads the system's tables, and
 * the caller serialises its calls. */
int platform_unicode_lower(int c);
int platform_unicode_upper(int c);

#endif
