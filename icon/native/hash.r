/* Internal.hash(). For a value that can be encoded, it gives the number that Object Icon does. */
#include "native.ri"

#include <runtime/values/hash.h>
#include <runtime/values/numerals.h>
#include <runtime/values/text.h>
#include <vm/host.h>

static uint64_t hash_bytes(const struct descrip *text)
{
    enum { BYTES_USED = 10 };
    uint64_t hash = 0;

    for (word i = 0; i < Min(StrLen(*text), BYTES_USED); i++)
        hash = (hash + (unsigned char)StrLoc(*text)[i]) * 37;
    return hash + (uint64_t)StrLen(*text);
}

static uint64_t hash_cset(const struct b_cset *members)
{
    uint64_t hash = 0;

    for (word i = 0; i < members->n_ranges; i++) {
        hash = (hash + (uint64_t)members->range[i].from) * 37;
        hash = (hash + (uint64_t)members->range[i].to) * 37;
    }
    return hash % 1048583;
}

static uint64_t hash_real(double x)
{
    x *= 1129.27586206896558;
    return x < 0 ? (x > -0x1p63 ? (uint64_t)(int64_t)x : 0) : x < 0x1p64 ? (uint64_t)x : 0;
}

/* From the first and last of its 32-bit digits, and how many there are. */
static uint64_t hash_large_integer(const struct descrip *n)
{
    struct descrip text;

    tenon_format_integer(n, 16, &text);

    const char *digits = buffstr(&text) + (*StrLoc(text) == '-');
    size_t later = (strlen(digits) - 1) / 8, first_length = strlen(digits) - 8 * later;
    uint32_t last = (uint32_t)strtoul(digits + strlen(digits) - 8, NULL, 16);
    char first[8 + 1] = "";

    memcpy(first, digits, first_length);
    return later << 16 ^ (uint32_t)(strtoul(first, NULL, 16) << 8) ^ last;
}

static uint64_t hash_value(const struct descrip *x)
{
    if (is:string(*x) || is:ucs(*x))
        return hash_bytes(tenon_text_bytes(x));
    if (is:integer(*x))
        return IsCInteger(*x) ? 13255 * (uint64_t)IntVal(*x) >> 10 : hash_large_integer(x);
    if (is:null(*x))
        return 0;
    if (is:yes(*x))
        return 29;
    if (is:real(*x)) {
        double value;

        DGetReal(*x, value);
        return hash_real(value);
    }
    if (is:cset(*x))
        return hash_cset(&CsetBlk(*x));
    if (is:proc(*x)) {
        struct descrip name = ProcBlk(*x).name;

        if (ProcBlk(*x).owner)
            CMakeStr(ProcBlk(*x).function->name, &name);
        return hash_bytes(&name);
    }
    if (is:class(*x))
        return hash_bytes(&ClassBlk(*x).name);
    return is:constructor(*x) ? hash_bytes(&ConstructorBlk(*x).name) : tenon_hash(x);
}

function lang_Internal_hash(x)
    body {
        return C_integer (word)(hash_value(&x) & MaxWord);
    }
end
