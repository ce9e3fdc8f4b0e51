/* The usual call of a parallel function: a few arguments, none of which needs converting.
 *
 * SQLite prefers a function that is registered for the exact number of arguments. So each small
 * number has an entry with no loop, which leaves anything unusual to the entry for any number. */
#ifndef HOSTS_SQLITE_QUICK_H
#define HOSTS_SQLITE_QUICK_H

#include "hosts/sqlite/host.h"

/* For a parameter, a bit for each SQL type that is its slot with no conversion. */
uint8_t types_taken(const tenon_signature *signature, int position);

enum { IF_UTF8 = 1 };

static TENON_ALWAYS_INLINE bool pass_number(sqlite3_value *const *value, int type,
                                            const uint8_t *takes, tenon_value *out)
{
    if (TENON_LIKELY(type == SQLITE_INTEGER && *takes & 1 << SQLITE_INTEGER))
        *out = tenon_signed_slot(sqlite3_value_int64(*value));
    else if (type == SQLITE_FLOAT && *takes & 1 << SQLITE_FLOAT)
        *out = tenon_real_slot(sqlite3_value_double(*value));
    else
        return false;
    return true;
}

/* Text or a blob. Gives false if it has no address, or is not UTF-8 and has to be. */
static TENON_ALWAYS_INLINE bool borrow_span(sqlite3_value **value, int type, const uint8_t *takes,
                                            tenon_value *out)
{
    out->vword.sptr =
        (char *)(type == SQLITE_TEXT ? sqlite3_value_text(*value) : sqlite3_value_blob(*value));
    out->dword = sqlite3_value_bytes(*value);
    return out->vword.sptr && (!(*takes & IF_UTF8) || tenon_is_utf8(out->vword.sptr, out->dword));
}

/* Gives false unless every value is of such a type. `argc` is a constant. */
static TENON_ALWAYS_INLINE bool pass_quickly(const uint8_t *takes, int argc, sqlite3_value **argv,
                                             tenon_value *args)
{
#pragma GCC unroll 4
    for (int i = 0; i < argc; i++) {
        int type = sqlite3_value_type(argv[i]);

        if (!pass_number(&argv[i], type, &takes[i], &args[i]) &&
            (!(takes[i] & 1 << type) || !borrow_span(&argv[i], type, &takes[i], &args[i])))
            return false;
    }
    return true;
}

/* Defines the table `name`, of `quick(context, count, argv)` for each constant count. */
#define QUICK_ENTRY(quick, count)                                                         \
    static void quick##_##count(sqlite3_context *context, int argc, sqlite3_value **argv) \
    {                                                                                     \
        (void)argc;                                                                       \
        quick(context, count, argv);                                                      \
    }
/* clang-format off */
#define QUICK_ENTRIES(name, quick)                                                          \
    QUICK_ENTRY(quick, 1) QUICK_ENTRY(quick, 2) QUICK_ENTRY(quick, 3) QUICK_ENTRY(quick, 4) \
    static void (*const name[])(sqlite3_context *, int, sqlite3_value **) =                 \
        {NULL, quick##_1, quick##_2, quick##_3, quick##_4}
/* clang-format on */

/* Whether calls with that many arguments are worth such an entry. */
static inline bool has_quick_entry(const struct routine *routine, int argc)
{
    return routine->signature->parallel && argc <= QUICK_ARGUMENTS &&
           argc <= routine->function->n_parameters;
}

#endif
