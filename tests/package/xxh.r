/* A wrapper of xxHash, all of it parallel. */
#passthru #include <xxhash.h>

constant int BITS = 64;

"The 64-bit hash of some bytes."
function hash64(bytes data[n], uint64_t seed = 0) returns uint64_t pure parallel
    body { return XXH64(data, n, seed); }
end

function blocks(bytes data[n], uint32_t size) returns (start int64_t, hash uint32_t) pure parallel
    body {
        if (size == 0) {
            errorf("a block cannot be empty");
            runerr(205);
        }
        for (size_t at = 0; at < n; at += size)
            suspend row(at, XXH32(data + at, Min(size, n - at), 0));
        fail;
    }
end

"A hash that is fed a piece at a time."
handle Hasher { XXH32_state_t *state; }
    cleanup { XXH32_freeState(self->state); }
end

function hasher() returns Hasher parallel constructor
    body {
        Hasher made = new Hasher;

        if (!(made->state = XXH32_createState()))
            runerr(309);
        XXH32_reset(made->state, 0);
        return made;
    }
end

function Hasher_update(Hasher self, bytes data[n]) returns Hasher parallel
    body { XXH32_update(self->state, data, n); return self; }
end

function Hasher_digest(Hasher self) returns uint32_t parallel property
    body { return XXH32_digest(self->state); }
end

aggregate mixed(int64_t n) returns uint32_t pure parallel
    declare { uint32_t hash; }
    step { hash = XXH32(&n, sizeof n, hash); }
    body { return hash; }
end

function nothing() returns int parallel
    body { whyf("there is none"); fail; }
end

/* Icon's conversions, which need no heap here. */
function spelled(C_integer i, C_double x, C_string s) returns text pure parallel
    body {
        char *out = result_space(100);

        return string(snprintf(out, 100, "%ld %g %.40s", (long)i, x, s), out);
    }
end
