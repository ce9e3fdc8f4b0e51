/* The report, for programs. */
#include "cli/json.h"
#include "cli/inspect/declarations.h"
#include "cli/inspect/report.h"

/* Opens an object that has a name, as an element of an array. */
static void open_named(struct json *json, const char *name)
{
    json_open(json, NULL, '{');
    json_text(json, "name", name);
}

static void put_place(struct json *json, const char *file, int line)
{
    json_text(json, "file", file);
    json_number(json, "line", line);
}

static void put_result(struct json *json, const tenon_declared *type)
{
    bool is_string = type->kind == TENON_KIND_TEXT || type->kind == TENON_KIND_BYTES;

    json_text(json, "type", declared_type(json->arena, type));
    json_text(json, "content", is_string ? tenon_name_of_kind(type->kind) : NULL);
}

static void put_function(struct json *json, const tenon_library *library,
                         const tenon_function *function)
{
    const tenon_signature *signature = declared_signature(json->arena, function);

    open_named(json, function->name);
    json_text(json, "signature", declared_header(json->arena, function));
    json_text(json, "doc", function->doc);
    put_place(json, function->file, function->line);
    json_text(json, "role", declared_role(signature->role));
    json_text(json, "value", declared_value(json->arena, library, function));
    json_flag(json, "generator", function->start != NULL);
    json_flag(json, "pure", function->flags & TENON_PURE);
    json_flag(json, "parallel", signature->parallel);
    json_flag(json, "stackful", function->flags & TENON_STACKFUL);
    json_flag(json, "varargs", function->flags & TENON_VARARGS);

    json_open(json, "parameters", '[');
    for (int i = 0; i < function->n_parameters; i++) {
        open_named(json, function->parameters[i].name);
        json_text(json, "conversion", function->parameters[i].conversion);
        json_text(json, "type", declared_type(json->arena, &signature->parameters[i]));
        json_text(json, "default", function->parameters[i].default_text);
        json_close(json, '}');
    }
    json_close(json, ']');

    put_result(json, &signature->result);
    json_open(json, "columns", '[');
    for (int i = 0; i < function->n_columns; i++) {
        open_named(json, function->columns[i].name);
        put_result(json, &signature->columns[i]);
        json_close(json, '}');
    }
    json_close(json, ']');

    json_open(json, "left_out", '{');
    for (tenon_host host = 0; host_names[host]; host++)
        if (tenon_why_left_out(signature, host))
            json_text(json, host_names[host], tenon_why_left_out(signature, host));
    json_close(json, '}');
    json_close(json, '}');
}

static void put_members(struct json *json, const tenon_handle_type *type,
                        const tenon_contents *contents, bool are_properties)
{
    json_open(json, are_properties ? "properties" : "methods", '[');
    for (size_t i = 0; i < contents->n_functions; i++) {
        const char *name = declared_member(type, contents->functions[i], are_properties);

        if (name)
            json_text(json, NULL, name);
    }
    if (!are_properties)
        json_text(json, NULL, "close");
    json_close(json, ']');
}

static void put_contents(struct json *json, const struct report *report)
{
    const tenon_contents *contents = &report->contents;

    json_open(json, "functions", '[');
    for (size_t i = 0; i < contents->n_functions; i++)
        put_function(json, report->library, contents->functions[i]);
    json_close(json, ']');

    json_open(json, "handles", '[');
    for (size_t i = 0; i < contents->n_handles; i++) {
        const tenon_handle_type *type = contents->handles[i];

        open_named(json, type->name);
        json_text(json, "doc", type->doc);
        put_place(json, type->file, type->line);
        put_members(json, type, contents, true);
        put_members(json, type, contents, false);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void put_symbols(struct json *json, const struct report *report)
{
    const struct linkage *linkage = &report->linkage;

    json_open(json, "dependencies", '[');
    for (size_t i = 0; i < linkage->dependencies.count; i++) {
        open_named(json, linkage->dependencies.items[i].name);
        json_text(json, "path", linkage->dependencies.items[i].path);
        json_close(json, '}');
    }
    json_close(json, ']');

    json_open(json, "unresolved", '[');
    for (size_t i = 0; i < linkage->unresolved.count; i++) {
        open_named(json, linkage->unresolved.items[i]);
        json_text(json, "cause", report->causes[i]);
        json_close(json, '}');
    }
    json_close(json, ']');

    json_open(json, "leaked", '[');
    for (size_t i = 0; i < report->leaked.count; i++)
        json_text(json, NULL, report->leaked.items[i]);
    json_close(json, ']');
}

static void put_native(struct json *json, const struct native *native)
{
    open_named(json, native->method);
    json_text(json, "function", native->function);
    put_place(json, native->file, native->line);
    json_flag(json, "bound", native->bound);
    json_text(json, "problem", native->problem);
    json_close(json, '}');
}

void report_print_json(struct arena *arena, const struct report *report)
{
    struct json json = {.arena = arena};
    const tenon_contents *contents = &report->contents;

    json_open(&json, NULL, '{');
    json_text(&json, "path", report->path);
    json_text(&json, "problem", report->problem);
    json_text(&json, "abi",
              report->library ? arena_printf(arena, "%u.%u", contents->abi, contents->abi_minor)
                              : NULL);
    put_contents(&json, report);
    put_symbols(&json, report);

    json_open(&json, "natives", '[');
    for (size_t i = 0; i < report->natives.count; i++)
        put_native(&json, &report->natives.items[i]);
    json_close(&json, ']');
    json_close(&json, '}');
    putchar('\n');
}
