/* drive FUNCTION STEPS LENGTH: sums that many results, from generators of that length. */
#include <stdio.h>
#include <stdlib.h>

#include <tenon.h>

int main(int argc, char **argv)
{
    const tenon_library *library = tenon_load("./lib.so");
    tenon_value function, result;
    tenon_direct call;
    long sum = 0;

    if (argc != 4 || !library || !tenon_lookup(library, argv[1], &function))
        return EXIT_FAILURE;

    long length = strtol(argv[3], NULL, 10);
    tenon_value limit = tenon_signed_slot(length);

    tenon_direct_open(&call, sizeof call, tenon_signature_of(tenon_function_of(function)));
    for (long left = strtol(argv[2], NULL, 10); left > 0; left -= length) {
        for (tenon_status status = tenon_direct_call(&call, &limit, 1, &result);
             status == TENON_RESULT; status = tenon_direct_next(&call, &result))
            sum += tenon_integer_of(result);
        tenon_direct_close(&call);
    }
    printf("%ld\n", sum);
    return EXIT_SUCCESS;
}
