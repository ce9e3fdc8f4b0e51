/* `tenon call`: calls one function, and prints each result on a line. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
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

/* A call, by the direct entry if there is one. An aggregate's boxed entry walks lists of rows. */
struct call {
    const tenon_signature *signature;
    tenon_direct *direct;
    tenon_generator *generator;
    const tenon_value *args;
    size_t argc;
};

/* For a parameter that has a C type. Unlike SQL's reals, C's include such words as "inf". */
static tenon_value read_slot(tenon_direct *direct, const tenon_declared *type, const char *word)
{
    tenon_value text = tenon_span_slot(strlen(word), word);
    char *end;

    if (type->kind == TENON_KIND_TEXT && !tenon_is_utf8(word, text.dword))
        return tenon_unfit_slot("a word that is not UTF-8");
    errno = 0;

    double real = strtod(word, &end);

    if (tenon_is_number_kind(type->kind) && !isfinite(real) && !*end && !errno)
        return tenon_real_slot(real);
    return tenon_direct_sql(direct, type, text);
}

/* Words have no booleans or containers, so they reach a parameter much as SQL's values do. */
static bool read_word(const struct call *call, const char *word, int position, bool as_string,
                      tenon_value *out)
{
    tenon_kind kind = tenon_kind_at(call->signature, position);

    if (tenon_is_truth_kind(kind) && (strcmp(word, "true") == 0 || strcmp(word, "false") == 0))
        *out = tenon_boolean_for(kind, *word == 't');
    else if (call->direct && kind > TENON_KIND_BOOL && kind <= TENON_KIND_ARRAY)
        *out = read_slot(call->direct, &call->signature->parameters[position], word);
    else if (as_string || !read_number(word, out))
        return tenon_sql_text_for(call->signature->aggregate ? TENON_KIND_LIST : kind, word,
                                  strlen(word), false, out);
    else if (out->dword == TENON_INTEGER)
        *out = tenon_sql_integer_for(kind, tenon_integer_of(*out));
    return true;
}

/* The slots are in the caller's frame, where the collector sees them. */
static bool gather_arguments(struct call *call, char **words, bool all_strings, tenon_value *slots)
{
    for (size_t i = 0; i < call->argc; i++)
        if (!read_word(call, words[i], (int)i, all_strings, &slots[i])) {
            tenon_blame_argument(call->signature, (intptr_t)i);
            return false;
        }
    call->args = slots;
    return true;
}

/* The image of a number may lack digits, and that of text has quotes and escapes. */
static bool print_value(tenon_kind kind, tenon_value value)
{
    if (kind == TENON_KIND_BOOL && !tenon_is_absent(value)) {
        fputs(value.dword == TENON_YES ? "true" : "false", stdout);
        return true;
    }
    if (value.dword == TENON_UNSIGNED) {
        printf("%" PRIu64, (uint64_t)tenon_integer_of(value));
        return true;
    }

    tenon_type type = tenon_type_of(value);
    bool verbatim = type == TENON_STRING || type == TENON_UCS || type == TENON_LARGE_INTEGER ||
                    type == TENON_REAL;
    size_t length;
    const char *bytes =
        verbatim || tenon_to_image(value, &value) ? tenon_spelling_of(value, &length) : NULL;

    if (bytes)
        fwrite(bytes, 1, length, stdout);
    return bytes != NULL;
}

/* An array, which comes packed or as a list, is printed in the form that an argument has. */
static bool print_cell(const tenon_declared *type, tenon_value cell)
{
    if (type->kind != TENON_KIND_ARRAY || tenon_is_absent(cell))
        return print_value(type->kind, cell);

    size_t size = tenon_size_of_kind(type->element), count = (size_t)cell.dword / size;
    const tenon_value *list = cell.dword < 0 ? tenon_elements_of(cell, &count) : NULL;

    putchar('[');
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "," : "", stdout);
        if (!print_value(type->element,
                         list ? list[i] : tenon_unpack(type->element, cell.vword.sptr + i * size)))
            return false;
    }
    putchar(']');
    return true;
}

static bool print_result(const struct call *call, const tenon_value *cells)
{
    const tenon_function *function = call->signature->function;
    const tenon_declared *types = tenon_result_types(call->signature);
    size_t count = (size_t)tenon_count_results(call->signature);

    if (function->n_columns > 0 && !call->direct)
        cells = tenon_columns_of(function, *cells);
    else if (function->n_columns == 0 && types->kind != TENON_KIND_ARRAY &&
             (cells->dword == TENON_LIST || cells->dword == TENON_RECORD))
        cells = tenon_elements_of(*cells, &count);
    if (!cells && count > 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "\t" : "", stdout);
        if (!print_cell(&types[function->n_columns > 0 ? i : 0], cells[i]))
            return false;
    }
    putchar('\n');
    return true;
}

static void close_call(void *data)
{
    const struct call *call = data;

    if (call->direct)
        tenon_direct_close(call->direct);
    tenon_close(call->generator);
}

static tenon_status take_result(const struct call *call, bool is_first, tenon_value *results)
{
    if (!call->direct)
        return tenon_resume(call->generator, results);
    return is_first ? tenon_direct_call(call->direct, call->args, (int)call->argc, results)
                    : tenon_direct_next(call->direct, results);
}

/* Running out of results is how a generator ends, so that is a failure only if it gives a reason.
 */
static int print_results(struct invocation *invocation, const struct call *call)
{
    bool generates = call->signature->function->start != NULL;
    tenon_value results[tenon_count_results(call->signature)];
    tenon_status status = take_result(call, true, results);

    for (; status <= TENON_LAST; status = take_result(call, false, results)) {
        if (!print_result(call, results))
            cli_fail_with_runtime_error(invocation);
        if (ferror(stdout) && platform_write_failure() == EPIPE)
            return STATUS_PIPE_CLOSED;
        if (ferror(stdout))
            cli_fail(invocation, "cannot write the output: %s", strerror(errno));
        if (!generates || status == TENON_LAST)
            return STATUS_OK;
    }
    if (status == TENON_ERROR && call->direct)
        cli_fail_with(invocation, tenon_direct_error(call->direct, &tenon_sql_wording, call->args,
                                                     (int)call->argc));
    if (status == TENON_ERROR) {
        tenon_explain_generator(&tenon_sql_wording, call->generator);
        cli_fail_with_runtime_error(invocation);
    }

    const char *reason = call->direct ? tenon_direct_reason(call->direct) : tenon_last_reason();
    if (!reason)
        return generates ? STATUS_OK : STATUS_FAILED;
    fflush(stdout);
    cli_fail(invocation, "%s failed: %s", function_name, reason);
}

static int call_function(struct invocation *invocation, tenon_value function, bool all_strings)
{
    const tenon_signature *signature = tenon_signature_of(tenon_function_of(function));
    struct call *call = arena_new(invocation->arena, struct call);

    if (!(call->signature = signature))
        cli_fail_with_runtime_error(invocation);
    if (tenon_why_left_out(signature, TENON_IN_ICON))
        cli_fail(invocation, "%s %s", function_name, tenon_why_left_out(signature, TENON_IN_ICON));
    if (tenon_has_direct_entry(signature) && !signature->aggregate) {
        call->direct = arena_new(invocation->arena, tenon_direct);
        tenon_direct_open(call->direct, sizeof *call->direct, signature);
    }
    arena_defer(invocation->arena, close_call, call);
    while (invocation->words[call->argc])
        call->argc++;

    tenon_value slots[call->argc + 1];

    if (!gather_arguments(call, invocation->words, all_strings, slots) ||
        (!call->direct && !(call->generator = tenon_start(function, slots, (int)call->argc))))
        cli_fail_with_runtime_error(invocation);
    return print_results(invocation, call);
}

static int run(struct invocation *invocation)
{
    bool all_strings = false;
    tenon_value function;

    while (cli_is_option(*invocation->words) && !cli_accept(invocation, "--")) {
        if (!cli_accept(invocation, "-s") && !cli_accept(invocation, "--strings"))
            cli_other_option(invocation, cli_take(invocation));
        all_strings = true;
    }
    const char *path = cli_require(invocation, "the library");
    const char *name = cli_require(invocation, "the function's name");

    cli_preload_for(invocation, path);
    platform_survive_closed_pipes();
    platform_report_crashes("tenon", running_function);
    cli_start_runtime(invocation);
    const tenon_library *library = tenon_load(path);
    if (!library || !tenon_lookup(library, name, &function))
        cli_fail_with_runtime_error(invocation);
    function_name = name;
    return call_function(invocation, function, all_strings);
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
