#include "kernels.r"

static __attribute__((noinline)) void push(int64_t n, bool (*take)(int64_t))
{
    for (int64_t i = 1; i <= n && take(i); i++)
        continue;
}

static bool take(int64_t i)
{
    return yield(i);
}

"What count_to gives, from a library's callback."
function pushed_to(int64_t n) returns int64_t pure parallel stackful
    body { push(n, take); fail; }
end
