function poly(double x) returns double pure parallel
    body { return x * x + 1; }
end

function collatz(int64_t n) returns int64_t pure parallel
    body {
        int64_t steps = 0;

        for (; n > 1; steps++)
            n = n & 1 ? 3 * n + 1 : n >> 1;
        return steps;
    }
end

function count_to(int64_t n) returns int64_t pure parallel
    body {
        for (int64_t i = 1; i <= n; i++)
            suspend i;
        fail;
    }
end
