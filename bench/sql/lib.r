/* What the peers in this folder also do, each in its host's own way. */

function plus(int64_t a, int64_t b) returns int64_t pure parallel
    body { return a + b; }
end

function polynomial(double x) returns double pure parallel
    body { return x * x + 1; }
end

function collatz(int64_t n) returns int64_t pure parallel
    body {
        int64_t steps = 0;

        for (; n > 1; steps++)
            n = n % 2 ? 3 * n + 1 : n / 2;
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

aggregate average(double x) returns double pure parallel
    declare { double sum; int64_t count; }
    step { sum += x; count++; }
    remove { sum -= x; count--; }
    merge { sum += other->sum; count += other->count; }
    body {
        if (!count)
            fail;
        return sum / count;
    }
end
