/* Tells the query planner which constraints are a generator's arguments.
 *
 * A call that leaves out an argument is a different call, not a slower way to the same rows. So a
 * plan that lacks one which the query mentions is as dear as can be, and an error if it is run. */
#include "hosts/sqlite/host.h"

/* SQLite takes a table's word that a constraint holds only for this many of them. */
enum { TRUSTED_CONSTRAINTS = 16 };

/* Returns a usable constraint that gives the column's value, or -1. Sets `*exists` if there is such
 * a constraint, usable or not. */
static int find_equality(const sqlite3_index_info *query, int column, bool *exists)
{
    for (int i = 0; i < query->nConstraint; i++) {
        int op = query->aConstraint[i].op;

        if (query->aConstraint[i].iColumn == column &&
            (op == SQLITE_INDEX_CONSTRAINT_EQ || op == SQLITE_INDEX_CONSTRAINT_IS)) {
            *exists = true;
            if (query->aConstraint[i].usable)
                return i;
        }
    }
    return -1;
}

static bool must_be_null(const sqlite3_index_info *query, int column)
{
    for (int i = 0; i < query->nConstraint; i++)
        if (query->aConstraint[i].iColumn == column &&
            query->aConstraint[i].op == SQLITE_INDEX_CONSTRAINT_ISNULL)
            return true;
    return false;
}

/* An IN is shown to a table as an equality. Before 3.38, nothing tells them apart. */
static bool is_list(sqlite3_index_info *query, int constraint)
{
#if SQLITE_VERSION_NUMBER >= 3038000
    return sqlite3_libversion_number() >= 3038000 && sqlite3_vtab_in(query, constraint, -1);
#else
    (void)query, (void)constraint;
    return false;
#endif
}

/* The last bit of the mask stands for all the later columns together, so it tells nothing. */
static bool is_mentioned(const sqlite3_index_info *query, int column)
{
    return column < 63 && query->colUsed >> column & 1;
}

int plan_call(sqlite3_index_info *query, const struct routine *routine, int first_column,
              int n_arguments)
{
    char plan[MAX_TABLE_ARGUMENTS];
    int given = 0, length = 0;

    query->estimatedCost = 1000;
    query->estimatedRows = 100;
    for (int i = 0; i < n_arguments; i++) {
        bool exists = false;
        int constraint = find_equality(query, first_column + i, &exists);

        if (constraint >= 0 && tenon_kind_at(routine->signature, i) == TENON_KIND_HANDLE &&
            is_list(query, constraint)) {
            /* Dearer than any other, so that if SQLite made the list from an OR, it uses the OR. */
            plan[i] = HANDLE_IN_LIST;
            query->estimatedCost += 1e60;
        } else if (constraint >= 0) {
            query->aConstraintUsage[constraint].argvIndex = ++given;
            query->aConstraintUsage[constraint].omit = true;
            plan[i] = constraint < TRUSTED_CONSTRAINTS && given <= TRUSTED_CONSTRAINTS
                          ? GIVEN
                          : GIVEN_AND_COMPARED;
        } else if (exists) {
            return SQLITE_CONSTRAINT; /* Its table comes later in this order of joins. */
        } else if (is_mentioned(query, first_column + i) &&
                   !must_be_null(query, first_column + i)) {
            plan[i] = MISSING;
            query->estimatedCost += 1e50;
        } else {
            plan[i] = LEFT_OUT;
            continue;
        }
        length = i + 1;
    }
    query->idxStr = sqlite3_mprintf("%.*s", length, plan);
    query->needToFreeIdxStr = true;
    return query->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}
