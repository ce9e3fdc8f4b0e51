/* `tenon call`: calls one function, and prints each result on a line. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/runtime.h"
#include "platform/crash.h"

static const char *function_name;

static const char *running_function(void)
{
    return function_name;
}

static bool is_spelt(tenon_value number, const char *word)
{
    size_t length;
    const char *spelling = tenon_spelling_of(number, &length);

    return spelling && length == strlen(word) && memcmp(spelling, word, length) == 0;
}

/* A word is a number only if it is that number's own spelling. So "007" and "1.50" stay strings,
 * and a function that wants text always gets what was typed. */
static bool read_number(const char *word, tenon_value *number)
{
    const char *digits = word + (*word == '-');

    if (!isdigit((unsigned char)*digits))
        return false;
    if (digits[strspn(digits, "0123456789")] != '\0')
        *number = tenon_from_real(strtod(word, NULL));
    else if (!tenon_from_digits(word, strlen(word), 10, number))
        return false;
    return is_spelt(*number, word);
}

/* Words have no booleans or containers, so they reach a parameter as SQL's values do. */
static bool read_word(const char *word, tenon_kind kind, bool as_string, tenon_value *out)
{
    if (as_string || !read_number(word, out))
        return tenon_sql_text_for(kind, word, strlen(word), false, out);
    if (out->dword == TENON_INTEGER)
        *out = tenon_sql_integer_for(kind, tenon_integer_of(*out));
    return true;
}

static bool gather_arguments(char **words, const tenon_signature *signature, bool all_strings,
                             tenon_value *list)
{
    tenon_value value;

    if (!tenon_new_structure(TENON_LIST, 0, list))
        return false;
    for (int i = 0; words[i]; i++) {
        if (!read_word(words[i], tenon_kind_at(signature, i), all_strings, &value) ||
            !tenon_add(*list, value)) {
            tenon_blame_argument(signature, i);
            return false;
        }
    }
    return true;
}

/* The image of a large integer gives only its size, and that of text has quotes and escapes. */
static bool print_value(tenon_value value)
{
    tenon_type type = tenon_type_of(value);
    bool verbatim = type == TENON_STRING || type == TENON_UCS || type == TENON_LARGE_INTEGER;
    size_t length;
    const char *bytes =
        verbatim || tenon_to_image(value, &value) ? tenon_spelling_of(value, &length) : NULL;

    if (bytes)
        fwrite(bytes, 1, length, stdout);
    return bytes != NULL;
}

static bool print_result(const tenon_function *function, tenon_value result)
{
    bool is_row = tenon_type_of(result) == TENON_LIST || tenon_type_of(result) == TENON_RECORD;
    size_t count = 1;
    const tenon_value *cells = is_row ? tenon_elements_of(result, &count) : &result;

    if (function->n_columns > 0 && !tenon_columns_of(function, result))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            putchar('\t');
        if (!print_value(cells[i]))
            return false;
    }
    putchar('\n');
    return true;
}

static void close_generator(void *generator)
{
    tenon_close(generator);
}

/* Running out of results is how a generator ends, so that is a failure only if it gives a reason.
 */
static int print_results(struct invocation *invocation, tenon_generator *generator,
                         const tenon_function *function)
{
    bool generates = function->start != NULL;
    tenon_value result;
    tenon_status status;

    while ((status = tenon_resume(generator, &result)) == TENON_RESULT) {
        if (!print_result(function, result))
            cli_fail_with_runtime_error(invocation);
        if (ferror(stdout) && platform_write_failure() == EPIPE)
            return STATUS_PIPE_CLOSED;
        if (ferror(stdout))
            cli_fail(invocation, "cannot write the output: %s", strerror(errno));
        if (!generates)
            return STATUS_OK;
    }
    if (status == TENON_ERROR) {
        tenon_explain_generator(&tenon_sql_wording, generator);
        cli_fail_with_runtime_error(invocation);
    }

    const char *reason = tenon_last_reason();
    if (!reason)
        return generates ? STATUS_OK : STATUS_FAILED;
    fflush(stdout);
    cli_fail(invocation, "%s failed: %s", function_name, reason);
}

static int run(struct invocation *invocation)
{
    bool all_strings = false;
    tenon_value function, list;
    size_t count;

    while (cli_is_option(*invocation->words) && !cli_accept(invocation, "--")) {
        if (!cli_accept(invocation, "-s") && !cli_accept(invocation, "--strings"))
            cli_other_option(invocation, cli_take(invocation));
        all_strings = true;
    }
    const char *path = cli_require(invocation, "the library");
    const char *name = cli_require(invocation, "the function's name");

    platform_survive_closed_pipes();
    platform_report_crashes("tenon", running_function);
    cli_start_runtime(invocation);
    const tenon_library *library = tenon_load(path);
    if (!library || !tenon_lookup(library, name, &function) ||
        !gather_arguments(invocation->words, tenon_signature_of(tenon_function_of(function)),
                          all_strings, &list))
        cli_fail_with_runtime_error(invocation);

    function_name = name;
    const tenon_value *arguments = tenon_elements_of(list, &count);
    tenon_generator *generator = tenon_start(function, arguments, (int)count);
    if (!generator)
        cli_fail_with_runtime_error(invocation);
    arena_defer(invocation->arena, close_generator, generator);
    return print_results(invocation, generator, tenon_function_of(function));
}

const struct command call_command = {
    .name = "call",
    .usage = "[-s] LIB FUNCTION [ARG...]",
    .summary = "Calls a plugin's function, and prints one result a line.",
    .help = "An ARG such as 12 or 1.5 is passed as a number, and any other as a string.\n"
            "A flag is written as 0 or 1, and a list, set or table as JSON.\n"
            "A list or record is printed as its elements, with tabs between them.\n"
            "\n"
            "  -s, --strings  pass every ARG as a string\n"
            "\n"
            "The exit status is 1 after an error, or if the function fails. A generator may\n"
            "run out of results, even at once, as long as it gives no reason for failing.\n",
    .run = run,
};
