/* LOAD, for a package: it defines each function as PACKAGE_name, and by its own name too if that is
 * free. All is registered at once, since a connection that was kept would keep its database open.
 */
#include <stdio.h>
#include <stdlib.h>

#include "hosts/duckdb/host.h"

duckdb_ext_api_v1 duckdb_ext_api;

enum { LONGEST_NAME = 1024 };

static bool is_offered(const tenon_signature *signature)
{
    if (!signature || tenon_why_left_out(signature, TENON_IN_DUCKDB))
        return false;
    for (int i = 0; i < signature->function->n_parameters; i++)
        if (signature->parameters[i].kind == TENON_KIND_HANDLE &&
            !constructor_of(signature->parameters[i].handle))
            return false;
    return true;
}

/* DuckDB's names, with a space before and after each, and room for as many as may be added. */
struct names {
    char *text;
    size_t length;
};

static bool list_names(duckdb_connection connection, size_t room, struct names *names)
{
    duckdb_result result;
    duckdb_data_chunk chunk = NULL;

    if (duckdb_query(connection,
                     "SELECT ' ' || lower(string_agg(DISTINCT function_name, ' ')) || ' ' "
                     "FROM system.main.duckdb_functions()",
                     &result) == DuckDBSuccess &&
        (chunk = duckdb_fetch_chunk(result))) {
        duckdb_string_t *all = duckdb_vector_get_data(duckdb_data_chunk_get_vector(chunk, 0));

        names->length = duckdb_string_t_length(*all);
        if ((names->text = calloc(names->length + room + 1, 1)))
            memcpy(names->text, duckdb_string_t_data(all), names->length);
    }
    duckdb_destroy_data_chunk(&chunk);
    duckdb_destroy_result(&result);
    return names->text != NULL;
}

/* Gives false if it is taken. SQL ignores case. */
static bool claim(struct names *names, const char *name)
{
    char *added = names->text + names->length;
    size_t length = strlen(name);

    for (size_t i = 0; i < length; i++)
        added[i] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] - 'A' + 'a' : name[i]);
    memcpy(added + length, " ", sizeof " ");
    if (strstr(names->text, added - 1) < added - 1)
        return false;
    names->length += length + 1;
    return true;
}

static bool define(duckdb_connection connection, const tenon_signature *signature, const char *name)
{
    return register_scalar(connection, signature, name) &&
           (!signature->function->start || register_table(connection, signature, name));
}

/* Gives false with a message. The long names come first, so that no short one can take one. */
static bool define_all(duckdb_connection connection, const tenon_contents *contents,
                       struct names *names, char *message, size_t size)
{
    for (size_t i = 0; i < 2 * contents->n_functions; i++) {
        bool is_long = i < contents->n_functions;
        const tenon_function *function =
            contents->functions[is_long ? i : i - contents->n_functions];
        const tenon_signature *signature = tenon_signature_of(function);
        char name[LONGEST_NAME];

        if (!is_offered(signature))
            continue;
        snprintf(name, sizeof name, "%s%s%s", is_long ? tenon_package_name : "", is_long ? "_" : "",
                 function->name);

        bool is_free = claim(names, name);

        if (is_free ? !define(connection, signature, name) : is_long) {
            snprintf(message, size, "%s %s", name,
                     is_free ? "cannot be defined in SQL" : "is already defined in SQL");
            return false;
        }
    }
    return true;
}

TENON_EXPORT bool tenon_package_entry(duckdb_extension_info info,
                                      struct duckdb_extension_access *access)
{
    const duckdb_ext_api_v1 *api = access->get_api(info, DUCKDB_EXTENSION_API_VERSION_STRING);
    const tenon_library *library = tenon_package_library();
    char message[2 * LONGEST_NAME] = "the database's functions cannot be listed";
    struct names names = {0};
    duckdb_connection connection = NULL;

    if (!api)
        return false;

    /* Only a change is written, since another database's threads may be reading it. */
    if (memcmp(&duckdb_ext_api, api, sizeof *api) != 0)
        duckdb_ext_api = *api;

    bool is_loaded =
        library && duckdb_connect(*access->get_database(info), &connection) == DuckDBSuccess &&
        list_names(connection, (2 * tenon_contents_of(library)->n_functions + 1) * LONGEST_NAME,
                   &names) &&
        define_all(connection, tenon_contents_of(library), &names, message, sizeof message);

    if (!is_loaded)
        access->set_error(info, message);
    free(names.text);
    duckdb_disconnect(&connection);
    return is_loaded;
}
