/* The one part of a plugin with C++ that C cannot be: its `try`. Each such plugin compiles this
 * with its own sources, so the runtime needs no C++ library. tenon/wrappers.h is the other side. */
#include <cstdlib>
#include <cstring>
#include <cxxabi.h>
#include <exception>
#include <new>
#include <string>
#include <typeinfo>
#include <utility>

#include "catch.h"

namespace
{

/* One of the runtime's errors, on its way out through C++ frames. */
struct jump {
};

char *name_current_exception()
{
    static const char opening[] = "C++ exception of type ";
    const std::type_info *type = abi::__cxa_current_exception_type();
    const char *mangled = type ? type->name() : "unknown";
    char *readable = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
    const char *name = readable ? readable : mangled;
    size_t size = std::strlen(name) + 1;
    char *text = static_cast<char *>(std::malloc(sizeof opening + size));

    if (text) {
        std::memcpy(text, opening, sizeof opening);
        std::memcpy(text + sizeof opening - 1, name, size);
    }
    std::free(readable);
    return text;
}

char *copy_or_name(const char *text)
{
    size_t size = text ? std::strlen(text) + 1 : 1;

    if (size == 1)
        return name_current_exception();

    void *copy = std::malloc(size);

    return copy ? static_cast<char *>(std::memcpy(copy, text, size)) : nullptr;
}

/* Called in a handler. It is apart from tenon_try(), which then has no registers to save. */
__attribute__((cold, noinline)) int classify(char **text)
{
    try {
        throw;
#ifdef __GLIBCXX__
    } catch (abi::__forced_unwind &) {
        throw; /* The thread is ending, and to stop that would abort the process. */
#endif
    } catch (const jump &) {
        *text = nullptr;
        return TENON_JUMPED;
    } catch (const std::bad_alloc &error) {
        *text = copy_or_name(error.what());
        return TENON_EXHAUSTED;
    } catch (const std::exception &error) {
        *text = copy_or_name(error.what());
    } catch (const std::string &thrown) {
        *text = copy_or_name(thrown.c_str());
    } catch (const char *thrown) {
        *text = copy_or_name(thrown);
    } catch (...) {
        *text = name_current_exception();
    }
    return TENON_THREW;
}

} // namespace

int tenon_try(void (*body)(void *data), void *data, char **text)
{
    try {
        body(data);
        return TENON_FINISHED;
    } catch (...) {
        return classify(text);
    }
}

int tenon_try_apart(void (*body)(void *data), void *data, char **text, tenon_exceptions *own)
{
    tenon_exceptions &threads = *reinterpret_cast<tenon_exceptions *>(abi::__cxa_get_globals());

    std::swap(threads, *own);

    int ending = tenon_try(body, data, text);

    std::swap(threads, *own);
    return ending;
}

void tenon_throw_jump(void)
{
    throw jump();
}
