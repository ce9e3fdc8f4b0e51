/* Functions that take typed callbacks. */
#include <assert.h>
#include <pthread.h>

function summed(int64_t f(int64_t i), int64_t n) returns int64_t parallel
    body {
        int64_t sum = 0;

        for (int64_t i = 1; i <= n; i++)
            sum += f(i);
        return sum;
    }
end

function twice(double f(double), double x = 1) returns double pure parallel
    body { return f(f(x)); }
end

function narrow(uint8_t f(void)) returns int parallel
    body { return f(); }
end

function widest(uint64_t f(uint64_t)) returns bool parallel
    body { return f(UINT64_MAX) == UINT64_MAX; }
end

"It would never end if a call that has failed only gave false."
function first(bool is_wanted(int n)) returns int parallel
    body {
        int n = 0;

        while (!is_wanted(n))
            n++;
        return n;
    }
end

#define APPLY(function, ...) (function)(__VA_ARGS__)

"The same, in the other ways that C is written."
function spelt(bool is_wanted(int n, void *data), int const next(int n), void spare(void) = NULL)
    returns int parallel
    body {
        bool (*same)(int, void *) = &is_wanted;
        int n = 0;

        assert(next);
        (void)spare;
        if (NULL != next && spare && same(n, data))
            (spare)();
        while (!(*is_wanted)(n, data))
            n = APPLY(next, (*(next))(n));
        return n;
    }
end

"Each call comes straight after a name, as the arguments of another function would."
function weighted(double f(double x), double x)
    body {
        double product = x * (*f)(x);

        return C_double (*f)(product);
    }
end

function everything(void f(bool, float, text s[n], bytes b[n], const int16_t v[n])) parallel
    body {
        f(false, 0.5f, "caf\303\251", 5, (const uint8_t *)"\0\377", 2, (int16_t[]){-1, 2}, 2);
        f(true, 2, NULL, 0, NULL, 0, NULL, 0);
        fail;
    }
end

function counted(int n, void progress(int done) = NULL) returns int parallel
    body {
        for (int i = 1; i <= n; i++)
            if (progress)
                progress(i);
        return n;
    }
end

/* As a library would, which goes on calling, and then reports a failure of its own. */
static int least_by(int (*key)(void *, int), void *context, int (*other)(int, void *), void *its)
{
    int least = 0;

    for (int i = 1; i <= 3; i++)
        least = key(context, i) + other(i, its) < key(context, least) ? i : least;
    return least;
}

function least(int key(void *data, int), int other(int, void *more)) returns int parallel
    body {
        int found = least_by(key, data, other, more);

        if (found == 0) {
            errorf("the library found nothing");
            runerr(0);
        }
        return found;
    }
end

"As GSL's root finders do, this library has one context for both."
function newton(double f(double, void *data), double slope(double, void *data) = NULL, double x = 1)
    returns double parallel
    body {
        struct {
            double (*f)(double, void *), (*slope)(double, void *);
            void *data;
        } pair = {f, slope, data};

        return x - pair.f(x, pair.data) / (pair.slope ? pair.slope(x, pair.data) : 1);
    }
end

function swapped(int f(void *data), int g(void *more)) returns int
    declare { int tens; }
    body { tens = f(more); return 10 * tens + g(data); }
    cleanup { tens = 0; }
end

struct errand {
    void (*f)(void *);
    void *data;
};

static void *run_errand(void *errand)
{
    ((struct errand *)errand)->f(((struct errand *)errand)->data);
    return NULL;
}

function on_a_thread(void f(void *data)) returns int parallel
    body {
        pthread_t thread;

        pthread_create(&thread, NULL, run_errand, &(struct errand){f, data});
        pthread_join(thread, NULL);
        return 1;
    }
end

function while_unlocked(void f(void *data)) returns int
    body {
        struct errand errand = {f, data};

        unlocked { run_errand(&errand); }
        return 1;
    }
end

static struct errand hook;

"As SQLite does with a progress handler, this leaves it where any other call may run it."
function hooked(void f(void *data)) returns int parallel
    body { hook = (struct errand){f, data}; run_errand(&hook); return 1; }
end

function run_hook() returns int parallel
    body { run_errand(&hook); return 1; }
end

static int open_calls;

function tidy(int f(void)) returns int parallel
    body { open_calls++; return f(); }
    cleanup { open_calls--; }
end

function unclosed() returns int parallel
    body { return open_calls; }
end

static void explain(void);

"Its reason must not be that of a call which its callback made."
function reasoned(void f(void)) parallel
    body { explain(); f(); fail; }
end

static void explain(void)
{
    whyf("its own reason");
}

function refusing()
    body { LitWhy("another reason"); fail; }
end

"The bytes are read after the callback has run."
function checksum_after(bytes data[n], void f(void)) returns int64_t parallel
    body {
        int64_t sum = 0;

        f();
        for (size_t i = 0; i < n; i++)
            sum += data[i];
        return sum;
    }
end

static int tolerate(int (*f)(void *), void *data)
{
    return f(data);
}

function large(int f(void *data)) returns bytes parallel
    body {
        int fill = tolerate(f, data);

        return string(1 << 20, memset(result_space(1 << 20), fill, 1 << 20));
    }
end

handle Bag { int total; } end

function bag() returns Bag parallel
    body { return handle(new Bag); }
end

function bag_of(int f(int i), int g(text s[n])) returns Bag parallel
    body {
        Bag made = new Bag;

        for (int i = 0; i < 50; i++)
            made->total += f(i) + g("abc", i % 4);
        return handle(made);
    }
end

function Bag_add(Bag self, int n) returns int parallel
    body { return self->total += n; }
end

"The string is known only to this call while the callback runs."
function Bag_visit(Bag self, int f(int total)) returns text
    body {
        struct descrip kept;

        cstr2string("kept alive", &kept);

        int reply = f(self->total);

        self->total += reply;
        return kept;
    }
end

function collected()
    body { collect(User); alcstr("overwritten, if it was free", 27); return nulldesc; }
end
