/* The `call` and `yield` workloads, for the direct entry. */

function add(int64_t a, int64_t b) returns int64_t pure parallel
    body { return a + b; }
end

function count_to(int64_t n) returns int64_t pure parallel
    body {
        for (int64_t i = 1; i <= n; i++)
            suspend i;
        fail;
    }
end
