/* drive HOW WORKLOAD N: sums 1 to N from C, by `call` or `yield`. HOW is `tenon`, for tenon.h, or
 * `pointer`, for a bare call in either case. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tenon.h>

static long by_pointer(long n)
{
    void *library = dlopen("./plain.so", RTLD_NOW);
    long (*add)(long, long) = library ? (long (*)(long, long))dlsym(library, "add") : NULL;
    long sum = 0;

    for (long i = 1; add && i <= n; i++)
        sum = add(sum, i);
    return sum;
}

static long by_call(tenon_value add, long n)
{
    tenon_value args[2] = {tenon_from_integer(0)};

    for (long i = 1; i <= n; i++) {
        args[1] = tenon_from_integer(i);
        if (tenon_call(add, args, 2, &args[0]) != TENON_RESULT)
            return -1;
    }
    return tenon_integer_of(args[0]);
}

static long by_yield(tenon_value count_to, long n)
{
    tenon_value limit = tenon_from_integer(n), result;
    tenon_generator *numbers = tenon_start(count_to, &limit, 1);
    long sum = 0;

    while (numbers && tenon_resume(numbers, &result) == TENON_RESULT)
        sum += tenon_integer_of(result);
    tenon_close(numbers);
    return sum;
}

int main(int argc, char **argv)
{
    const tenon_library *library = argc == 4 ? tenon_load("./lib.so") : NULL;
    tenon_value add, count_to;

    if (!library || !tenon_lookup(library, "add", &add) ||
        !tenon_lookup(library, "count_to", &count_to))
        return EXIT_FAILURE;

    long n = strtol(argv[3], NULL, 10);

    if (strcmp(argv[1], "pointer") == 0)
        printf("%ld\n", by_pointer(n));
    else
        printf("%ld\n", strcmp(argv[2], "call") == 0 ? by_call(add, n) : by_yield(count_to, n));
    return EXIT_SUCCESS;
}
