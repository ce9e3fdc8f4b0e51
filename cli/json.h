/* Writes indented JSON to standard output. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdbool.h>

#include "support/arena.h"

/* `key` is NULL for an element of an array, in all of these. */
struct json {
    struct arena *arena;
    int depth;
    bool needs_comma;
};

void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);
void json_number(struct json *json, const char *key, long long number);
void json_flag(struct json *json, const char *key, bool flag);
void json_text(struct json *json, const char *key, const char *text); /* NULL is null */

/* JSON is Unicode, so text that is not UTF-8 is written as if it were Latin-1. */
const char *json_quote(struct arena *arena, const char *text);

#endif
