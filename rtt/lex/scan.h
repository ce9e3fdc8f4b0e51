/* Finds where a token ends. These read text that ends with a NUL, and keep no state. */
#ifndef RTT_LEX_SCAN_H
#define RTT_LEX_SCAN_H

#include "rtt/token.h"

/* Stores the kind of the token at `text`, and returns its end. */
const char *rtt_scan(const char *text, uint8_t *kind);

/* Stores the code point at `text` and returns its length in bytes, or 0 if it is not UTF-8. */
int rtt_decode_character(const char *text, uint32_t *code_point);

#endif
