/* Tabulates a parallel function of one double, with no lock and no value of the runtime's:
 *
 *     tabulate ./square.so square
 *
 * It makes one call through the direct entry, and then five at once through the batch entry. */
#include <stdio.h>

#include <tenon.h>

static int complain(const char *message)
{
    fprintf(stderr, "tabulate: %s\n", message);
    return 1;
}

static bool maps_doubles(const tenon_signature *signature)
{
    return signature && signature->parallel && signature->call &&
           signature->function->n_parameters == 1 &&
           signature->parameters[0].kind == TENON_KIND_DOUBLE &&
           signature->result.kind == TENON_KIND_DOUBLE;
}

static tenon_status print_one(tenon_direct *call)
{
    tenon_value x = tenon_real_slot(0.5), y;
    tenon_status status = tenon_direct_call(call, &x, 1, &y);

    if (status == TENON_LAST)
        printf("%g\n", tenon_real_of(y));
    return status;
}

static tenon_status print_many(tenon_direct *call)
{
    double xs[] = {1, 2, 3, 4, 5}, ys[5];
    tenon_vector in = {xs, sizeof *xs, NULL}, out = {ys, sizeof *ys, NULL};
    size_t done = 0;
    tenon_status status = tenon_direct_map(call, &in, &out, &done, 5);

    for (size_t i = 0; i < done; i++)
        printf("%g\n", ys[i]);
    return status;
}

int main(int argc, char **argv)
{
    tenon_value function;
    tenon_direct call;

    if (argc != 3)
        return complain("usage: tabulate PLUGIN FUNCTION");

    const tenon_library *library = tenon_load(argv[1]);

    if (!library || !tenon_lookup(library, argv[2], &function))
        return complain(tenon_last_error()->message);

    const tenon_signature *signature = tenon_signature_of(tenon_function_of(function));

    if (!maps_doubles(signature))
        return complain("that is not a parallel function from a double to a double");

    tenon_direct_open(&call, sizeof call, signature);

    tenon_status status = print_one(&call);

    if (status == TENON_LAST && tenon_direct_close(&call))
        status = print_many(&call);
    if (status == TENON_ERROR)
        complain(tenon_direct_error(&call, NULL, NULL, 0)->message);
    if (status == TENON_FAILED)
        complain(tenon_direct_reason(&call) ? tenon_direct_reason(&call) : "there is no result");
    tenon_direct_close(&call);
    return status != TENON_LAST;
}
