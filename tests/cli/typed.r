/* One declaration of each typed kind, for `tenon inspect` and `tenon call`. */

constant uint64_t MOST = UINT64_MAX;
constant double THIRD = 1.0 / 3;
constant text GREETING = "hello";
constant bool IS_LOUD = false;

function half(double x) returns double pure parallel
    body { return x / 2; }
end

function negate(bool on = true) returns bool
    body { return !on; }
end

function doubled(const float v[n]) returns float[] pure parallel
    body {
        float *out = result_space(n);

        for (size_t i = 0; i < n; i++)
            out[i] = 2 * v[i];
        return array(n, out);
    }
end

function wipe(uint8_t v[n]) parallel
    body { memset(v, 0, n); return; }
end

function words(text s[n]) returns (start int64_t, word text, is_last bool) parallel
    body {
        for (size_t start = 0, i = 0; i <= n; i++)
            if (i == n || s[i] == ' ') {
                suspend row(start, string(i - start, s + start), i == n);
                start = i + 1;
            }
        fail;
    }
end

aggregate mean(double x, double weight = 1) returns double pure parallel
    declare { double sum, total; }
    step { sum += weight * x; total += weight; }
    body { return sum / total; }
end

handle Tally { int64_t count; }
end

function tally(int64_t start = 0) returns Tally constructor parallel
    body {
        Tally made = new Tally;

        made->count = start;
        return handle(made);
    }
end

function Tally_count(const Tally self) returns int64_t property parallel
    body { return self->count; }
end

function Tally_size(const Tally self) returns int64_t length parallel
    body { return self->count; }
end

function Tally_at(const Tally self, int64_t i) returns int64_t index parallel
    body { return self->count - i; }
end

function Tally_each(const Tally self) returns int64_t iterator parallel
    body { suspend self->count; fail; }
end
