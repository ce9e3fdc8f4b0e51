/* Numbers as text, in Icon's spelling whatever the locale. tenon_cnv_numeric() and tenon_cnv_str()
 * are these for any value. */
#ifndef RUNTIME_VALUES_NUMERALS_H
#define RUNTIME_VALUES_NUMERALS_H

#include <tenon/plugin.h>

/* Room for any small integer or real, and a NUL. */
enum { TENON_NUMERAL_SIZE = 32 };

/* Icon shows a real to ten digits, and its interpreter sets this. In any other process, the text of
 * a real reads back as the same real. */
extern bool tenon_rounds_reals;

/* Each writes the text and a NUL, and returns the length of the text. */
int tenon_format_word(word n, char text[TENON_NUMERAL_SIZE]);
int tenon_format_real(double x, char text[TENON_NUMERAL_SIZE]);

/* An integer of either size as a string, in a radix from 2 to 36, with upper-case letters. */
void tenon_format_integer(const struct descrip *n, int radix, dptr out);

/* Reads numeric text as an integer or a real. Returns false if it is neither. */
bool tenon_parse_number(const char *text, word length, dptr out);

/* Reads unsigned digits in a radix from 2 to 36. Returns false if there are none, or a bad one. */
bool tenon_parse_digits(const char *digits, word length, int radix, bool negative, dptr out);

#endif
