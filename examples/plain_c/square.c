/* A plugin written without rtt, whose one function is parallel and has all three entries.
 *
 *     tenon build square.c && tenon call ./square.so square 1.5 */
#include <imported.h>
#include <tenon/batch.h>
#include <tenon/typed.h>

static const tenon_declared takes[] = {{.kind = TENON_KIND_DOUBLE}};
static const tenon_signature signature;

/* Each entry does only the usual case. For any other arguments the runtime converts them and calls
 * it again, or else words the error. */
static bool is_usual(const tenon_value *args, int argc)
{
    return tenon_are_ready(takes, 1, false, false, args, argc);
}

static double square_of(tenon_value slot)
{
    double x;

    tenon_store_number(TENON_KIND_DOUBLE, slot, &x);
    return x * x;
}

/* For Icon, and for tenon_call(). */
static tenon_outcome boxed(struct b_proc *callee, const tenon_value *args, int argc,
                           tenon_value *result)
{
    if (!is_usual(args, argc))
        return tenon_retry_boxed(callee, args, argc, result, &signature, NULL);
    MakeReal(square_of(args[0]), result);
    return TENON_OUTCOME(TENON_LAST);
}

/* For the other hosts, on any thread. */
static tenon_outcome direct(tenon_direct *call, const tenon_value *args, int argc,
                            tenon_value *results)
{
    if (!is_usual(args, argc))
        return tenon_retry_direct(call, NULL, NULL, args, argc, results);
    results[0] = tenon_real_slot(square_of(args[0]));
    return TENON_OUTCOME(TENON_LAST);
}

/* For whole columns. This one is optional, and its loop attends to strides and nulls. */
static tenon_outcome batch(tenon_direct *call, const tenon_vector *args,
                           const tenon_vector *results, size_t *row, size_t end)
{
    tenon_value x, y = {0};
    tenon_vector xs = *args, ys = *results;
    tenon_columns in = {1, takes, &xs, &x}, out = {1, &signature.result, &ys, &y};
    tenon_status status;

    TENON_MAP_ROWS(status, call, direct(call, &x, 1, &y).status, in, out, row, end, false);
    return TENON_OUTCOME(status);
}

static tenon_extended_function square = {
    .function = {.name = "square",
                 .doc = "A number times itself.",
                 .call = boxed,
                 .flags = TENON_TYPED | TENON_PURE | TENON_EXTENDED,
                 .n_parameters = 1,
                 .parameters = (const tenon_parameter[]){{.name = "x", .conversion = "double"}},
                 .file = __FILE__,
                 .line = __LINE__},
    .signature = &signature,
};

static const tenon_signature signature = {
    .size = sizeof signature,
    .function = &square.function,
    .parameters = takes,
    .result = {.kind = TENON_KIND_DOUBLE},
    .parallel = true,
    .call = direct,
    .batch = batch,
};

static tenon_function *const functions[] = {&square.function, NULL};

TENON_UNIT(functions, NULL);
TENON_PLUGIN;
