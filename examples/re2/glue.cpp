/* C++ as it is usually written, with no `try` anywhere. */
#include "glue.h"

#include <memory>
#include <re2/re2.h>
#include <stdexcept>
#include <string>

struct expression : RE2 {
    using RE2::RE2;
};

expression *expression_new(const char *source, size_t size)
{
    auto made = std::make_unique<expression>(re2::StringPiece(source, size), RE2::Quiet);

    if (!made->ok())
        throw std::invalid_argument(made->error());
    return made.release();
}

void expression_delete(expression *expression)
{
    delete expression;
}

bool expression_find(const expression *expression, const char *text, size_t size, size_t *start,
                     size_t *length)
{
    re2::StringPiece match;

    if (*start > size || !expression->Match({text, size}, *start, size, RE2::UNANCHORED, &match, 1))
        return false;
    *start = static_cast<size_t>(match.data() - text);
    *length = match.size();
    return true;
}

int64_t integer_from(const char *digits, size_t size)
{
    return std::stoll(std::string(digits, size));
}
