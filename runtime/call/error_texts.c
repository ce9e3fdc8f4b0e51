/* Finds the text of a numbered error. The table has offsets, since pointers and their relocations
 * would be a twentieth of a package. */
#include "runtime/call/errors.h"

static const struct texts {
    char none[1];
#define TEXT(number, text) char of_##number[sizeof(text)];
#include "runtime/call/error_texts.def"
#undef TEXT
} texts = {
    "",
#define TEXT(number, text) text,
#include "runtime/call/error_texts.def"
#undef TEXT
};

static const struct {
    uint16_t number, offset;
} places[] = {
#define TEXT(number, text) {number, offsetof(struct texts, of_##number)},
#include "runtime/call/error_texts.def"
#undef TEXT
};

const char *tenon_error_text(int number)
{
    for (size_t i = 0; i < ElemCount(places); i++)
        if (places[i].number == number)
            return (const char *)&texts + places[i].offset;
    return texts.none;
}
