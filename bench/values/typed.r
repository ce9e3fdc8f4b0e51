/* The workloads of lib.r that a typed header can state. */

function mean(double x, double y) returns double pure parallel
    body { return (x + y) / 2; }
end

function shout(text s[n]) returns text pure parallel
    body {
        char *loud = result_space(n);

        for (size_t i = 0; i < n; i++)
            loud[i] = s[i] >= 'a' && s[i] <= 'z' ? s[i] - 'a' + 'A' : s[i];
        return string(n, loud);
    }
end

function sum_list(const int64_t numbers[n]) returns int64_t pure parallel
    body {
        int64_t sum = 0;

        for (size_t i = 0; i < n; i++)
            sum += numbers[i];
        return sum;
    }
end
