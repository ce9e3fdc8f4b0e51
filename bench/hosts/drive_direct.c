/* drive_direct HOW N THREADS: the threads share N steps of summing, by a direct `call`, `yield`
 * or `method`, or by a bare `pointer`. It prints the seconds that they took, from when all were
 * running, and fails if a sum is wrong. Each writes only to its own stack and its own handle. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <tenon.h>

enum { MOST_THREADS = 64 };

static long (*plain_add)(long, long);
static const tenon_signature *add, *count_to, *counter, *bump;

static long by_pointer(long n)
{
    long sum = 0;

    for (long i = 1; i <= n; i++)
        sum = plain_add(sum, i);
    return sum;
}

static long by_call(long n)
{
    tenon_direct call;
    long sum = 0;

    tenon_direct_open(&call, sizeof call, add);
    for (long i = 1; i <= n; i++) {
        tenon_value args[] = {tenon_signed_slot(sum), tenon_signed_slot(i)}, result;

        if (tenon_direct_call(&call, args, 2, &result) != TENON_LAST)
            break;
        sum = tenon_integer_of(result);
    }
    tenon_direct_close(&call);
    return sum;
}

static long by_yield(long n)
{
    tenon_value limit = tenon_signed_slot(n), result;
    tenon_direct call;
    long sum = 0;

    tenon_direct_open(&call, sizeof call, count_to);
    for (tenon_status status = tenon_direct_call(&call, &limit, 1, &result); status == TENON_RESULT;
         status = tenon_direct_next(&call, &result))
        sum += tenon_integer_of(result);
    tenon_direct_close(&call);
    return sum;
}

static long by_method(long n)
{
    tenon_direct maker, call;
    tenon_value self, result;
    long sum = 0;

    tenon_direct_open(&maker, sizeof maker, counter);
    tenon_direct_open(&call, sizeof call, bump);
    if (tenon_direct_call(&maker, NULL, 0, &self) == TENON_LAST)
        for (long i = 1; i <= n && tenon_direct_call(&call, &self, 1, &result) == TENON_LAST; i++)
            sum += tenon_integer_of(result);
    tenon_direct_close(&call);
    tenon_direct_close(&maker);
    return sum;
}

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

struct job {
    long (*sum)(long);
    long n;
    atomic_long unstarted;
    double start;
};

/* Gives NULL if the sum is right. It spins, so that the system gives each thread a core first. */
static void *work(void *data)
{
    struct job *job = data;

    if (--job->unstarted == 0)
        job->start = now();
    while (job->unstarted > 0)
        continue;
    return job->sum(job->n) == job->n * (job->n + 1) / 2 ? NULL : data;
}

static const tenon_signature *find(const char *name)
{
    const tenon_library *library = tenon_load("./typed.so");
    tenon_value function;

    return library && tenon_lookup(library, name, &function)
               ? tenon_signature_of(tenon_function_of(function))
               : NULL;
}

int main(int argc, char **argv)
{
    void *plain = dlopen("./plain.so", RTLD_NOW), *wrong = NULL;
    long count = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    pthread_t threads[MOST_THREADS];

    if (count < 1 || count > MOST_THREADS || !plain || !(add = find("add")) ||
        !(count_to = find("count_to")) || !(counter = find("counter")) ||
        !(bump = find("Counter_bump")))
        return EXIT_FAILURE;
    plain_add = (long (*)(long, long))dlsym(plain, "add");

    struct job job = {strcmp(argv[1], "call") == 0     ? by_call
                      : strcmp(argv[1], "yield") == 0  ? by_yield
                      : strcmp(argv[1], "method") == 0 ? by_method
                                                       : by_pointer,
                      strtol(argv[2], NULL, 10) / count, count, 0};

    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, &job) != 0)
            return EXIT_FAILURE;
    for (long i = 0; i < count && !wrong; i++)
        pthread_join(threads[i], &wrong);
    printf("%f\n", now() - job.start);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
