/* `tenon call`: calls one function, and prints each result on a line. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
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

/* C's reals, unlike Icon's, include such words as "inf". */
static bool read_real(const char *word, tenon_value *real)
{
    char *end;

    errno = 0;
    *real = tenon_from_real(strtod(word, &end));
    return end > word && !*end && !errno && !isfinite(tenon_real_of(*real));
}

/* Words have no booleans or containers, so they reach a parameter much as SQL's values do. */
static bool read_word(const char *word, const tenon_signature *signature, int position,
                      bool as_string, tenon_value *out)
{
    tenon_kind kind = tenon_kind_at(signature, position);

    /* Any other word would be taken for an array's packed bytes. */
    if (kind == TENON_KIND_ARRAY || (signature->role == TENON_ROLE_AGGREGATE && *word == '['))
        return tenon_from_json(word, strlen(word), false, out);
    if (tenon_is_truth_kind(kind) && (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)) {
        *out = tenon_boolean_for(kind, *word == 't');
        return true;
    }
    if ((kind == TENON_KIND_FLOAT || kind == TENON_KIND_DOUBLE) && read_real(word, out))
        return true;
    if (as_string || tenon_is_span_kind(kind) || !read_number(word, out))
        return tenon_sql_text_for(kind, word, strlen(word), false, out);
    if (out->dword == TENON_INTEGER)
        *out = tenon_sql_integer_for(kind, tenon_integer_of(*out));
    return true;
}

static bool gather_arguments(char **words, const tenon_signature *signature, bool all_strings,
                             tenon_value *list)
{
    tenon_value value;

    if (!signature || !tenon_new_structure(TENON_LIST, 0, list))
        return false;
    for (int i = 0; words[i]; i++) {
        if (!read_word(words[i], signature, i, all_strings, &value) || !tenon_add(*list, value)) {
            tenon_blame_argument(signature, i);
            return false;
        }
    }
    return true;
}

/* The image of a number may lack digits, and that of text has quotes and escapes. */
static bool print_value(tenon_kind kind, tenon_value value)
{
    tenon_type type = tenon_type_of(value);
    bool verbatim = type == TENON_STRING || type == TENON_UCS || type == TENON_LARGE_INTEGER ||
                    type == TENON_REAL;
    size_t length;

    if (kind == TENON_KIND_BOOL) {
        fputs(type == TENON_YES ? "true" : "false", stdout);
        return true;
    }

    const char *bytes =
        verbatim || tenon_to_image(value, &value) ? tenon_spelling_of(value, &length) : NULL;

    if (bytes)
        fwrite(bytes, 1, length, stdout);
    return bytes != NULL;
}

/* An array is printed in the form that an argument has. */
static bool print_cell(const tenon_declared *type, tenon_value cell)
{
    size_t count;
    const tenon_value *elements =
        type->kind == TENON_KIND_ARRAY ? tenon_elements_of(cell, &count) : NULL;

    if (!elements)
        return print_value(type->kind, cell);
    putchar('[');
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "," : "", stdout);
        if (!print_value(type->element, elements[i]))
            return false;
    }
    putchar(']');
    return true;
}

static bool print_result(const tenon_signature *signature, tenon_value result)
{
    const tenon_function *function = signature->function;
    bool is_row = signature->result.kind != TENON_KIND_ARRAY &&
                  (tenon_type_of(result) == TENON_LIST || tenon_type_of(result) == TENON_RECORD);
    size_t count = 1;
    const tenon_value *cells = is_row ? tenon_elements_of(result, &count) : &result;

    if (function->n_columns > 0 && !tenon_columns_of(function, result))
        return false;
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "\t" : "", stdout);
        if (!print_cell(function->n_columns > 0 ? &signature->columns[i] : &signature->result,
                        cells[i]))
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
                         const tenon_signature *signature)
{
    bool generates = signature->function->start != NULL;
    tenon_value result;
    tenon_status status;

    while ((status = tenon_resume(generator, &result)) == TENON_RESULT) {
        if (!print_result(signature, result))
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
    if (!library || !tenon_lookup(library, name, &function))
        cli_fail_with_runtime_error(invocation);

    const tenon_signature *signature = tenon_signature_of(tenon_function_of(function));
    if (signature && tenon_why_left_out(signature, TENON_IN_ICON))
        cli_fail(invocation, "%s %s", name, tenon_why_left_out(signature, TENON_IN_ICON));
    if (!gather_arguments(invocation->words, signature, all_strings, &list))
        cli_fail_with_runtime_error(invocation);

    function_name = name;
    const tenon_value *arguments = tenon_elements_of(list, &count);
    tenon_generator *generator = tenon_start(function, arguments, (int)count);
    if (!generator)
        cli_fail_with_runtime_error(invocation);
    arena_defer(invocation->arena, close_generator, generator);
    return print_results(invocation, generator, signature);
}

const struct command call_command = {
    .name = "call",
    .usage = "[-s] LIB FUNCTION [ARG...]",
    .summary = "Calls a plugin's function, and prints one result a line.",
    .help = "An ARG such as 12 or 1.5 is passed as a number, and any other as a string.\n"
            "A boolean is 0, 1, false or true. An array, list, set or table is JSON, and so\n"
            "is each column of an aggregate's rows.\n"
            "A list or record is printed as its elements, with tabs between them.\n"
            "\n"
            "  -s, --strings  pass every ARG as a string\n"
            "\n"
            "The exit status is 1 after an error, or if the function fails. A generator may\n"
            "run out of results, even at once, as long as it gives no reason for failing.\n",
    .run = run,
};
