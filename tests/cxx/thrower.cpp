/* Throws each kind of thing, and keeps a log of what ran. */
#include <new>
#include <pthread.h>
#include <stdexcept>
#include <string>

namespace
{

std::string journal;

struct witness {
    ~witness()
    {
        journal += "destructor ";
    }
};

struct oddity {
};

} // namespace

extern "C" void note(const char *word)
{
    journal += word;
}

extern "C" const char *take_journal()
{
    static std::string taken;

    taken.swap(journal);
    journal.clear();
    return taken.c_str();
}

/* Gives the length of any other word. */
extern "C" int provoke(const char *word)
{
    const std::string kind = word;
    const witness witness;

    if (kind == "standard")
        throw std::runtime_error("100% thrown");
    if (kind == "memory")
        throw std::bad_alloc();
    if (kind == "literal")
        throw "a literal";
    if (kind == "string")
        throw std::string("a string");
    if (kind == "odd")
        throw oddity();
    if (kind == "silent")
        throw std::logic_error("");
    if (kind == "exit")
        pthread_exit(nullptr);
    return static_cast<int>(kind.size());
}

extern "C" void throw_if(int condition)
{
    if (condition)
        throw std::range_error("too far");
}

extern "C" void call_from_cxx(void (*callback)())
{
    const witness witness;

    callback();
}

/* Pushes from a handler and from a destructor, and lets the exception that it caught go on. */
extern "C" void push_while_handling(const char *text, int (*push)(const char *))
{
    struct farewell {
        int (*push)(const char *);

        ~farewell()
        {
            push(std::uncaught_exceptions() == 1 ? "unwinding" : "miscounted");
        }
    } const last{push};

    try {
        throw std::runtime_error(text);
    } catch (const std::exception &error) {
        push(error.what());
        push(error.what());
        throw;
    }
}

extern "C" int is_handling()
{
    return std::uncaught_exceptions() > 0 || std::current_exception();
}
