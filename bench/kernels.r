/* The small typed functions that several suites time. Their plugins include this file. */

function add(int64_t a, int64_t b) returns int64_t pure parallel
    body { return a + b; }
end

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

function spaces(text s[n]) returns int64_t pure parallel
    body {
        int64_t count = 0;

        for (size_t i = 0; i < n; i++)
            count += s[i] == ' ';
        return count;
    }
end

function count_to(int64_t n) returns int64_t pure parallel
    body {
        for (int64_t i = 1; i <= n; i++)
            suspend i;
        fail;
    }
end

function ones(int64_t v) returns int pure parallel
    body {
        for (int position = 1; v != 0; v >>= 1, ++position)
            if (v & 1)
                suspend position;
        fail;
    }
end
