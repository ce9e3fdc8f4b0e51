/* The typed callback that each host is timed on. */

function sum_calls(int64_t f(int64_t i), int64_t n) returns int64_t parallel
    body {
        int64_t sum = 0;

        for (int64_t i = 1; i <= n; i++)
            sum += f(i);
        return sum;
    }
end
