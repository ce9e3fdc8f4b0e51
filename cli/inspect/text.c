/* The report, for people. */
#include <string.h>

#include "cli/inspect/declarations.h"
#include "cli/inspect/report.h"

/* A section with nothing in it is left out. */
static void start_item(size_t index, const char *heading)
{
    if (index == 0)
        printf("\n%s:\n", heading);
    fputs("  ", stdout);
}

/* A manifest that was written by hand may give no file. */
static void print_place_and_doc(const char *file, int line, const char *doc)
{
    printf("%s:%d]\n", file ? file : "?", line);
    while (doc && *doc) {
        int length = (int)strcspn(doc, "\n");

        printf("      %.*s\n", length, doc);
        doc += length + (doc[length] == '\n');
    }
}

static void print_constants(struct arena *arena, const struct report *report)
{
    for (size_t i = 0, shown = 0; i < report->contents.n_functions; i++) {
        const tenon_function *function = report->contents.functions[i];
        const tenon_signature *signature = declared_signature(arena, function);
        const char *value = declared_value(arena, report->library, function);

        if (signature->role != TENON_ROLE_CONSTANT)
            continue;
        start_item(shown++, "Constants");
        printf("%s %s = %s  [", declared_type(arena, &signature->result), function->name,
               value ? value : "?");
        print_place_and_doc(function->file, function->line, function->doc);
    }
}

static void print_functions(struct arena *arena, const tenon_contents *contents)
{
    for (size_t i = 0, shown = 0; i < contents->n_functions; i++) {
        const tenon_function *function = contents->functions[i];
        const tenon_signature *signature = declared_signature(arena, function);
        const char *role = declared_role(signature->role);

        if (signature->role == TENON_ROLE_CONSTANT)
            continue;
        start_item(shown++, "Functions");
        printf("%s  [%s%s%s%s%s%s", declared_header(arena, function), role ? role : "",
               role ? ", " : "", function->start ? "generator, " : "",
               function->flags & TENON_PURE ? "pure, " : "",
               signature->parallel ? "parallel, " : "",
               function->flags & TENON_STACKFUL ? "stackful, " : "");
        print_place_and_doc(function->file, function->line, function->doc);
        for (tenon_host host = 0; host_names[host]; host++)
            if (tenon_why_left_out(signature, host) &&
                (host != TENON_IN_DUCKDB || tenon_has_direct_entry(signature)))
                printf("      Not in %s: it %s.\n", host_names[host],
                       tenon_why_left_out(signature, host));
    }
}

/* Lists the properties or else the methods, each after `lead` or a comma. Gives how many. */
static size_t print_members(const tenon_contents *contents, const tenon_handle_type *type,
                            bool are_properties, const char *lead)
{
    size_t count = 0;

    for (size_t i = 0; i < contents->n_functions; i++) {
        const char *name = declared_member(type, contents->functions[i], are_properties);

        if (name)
            printf("%s%s", count++ ? ", " : lead, name);
    }
    return count;
}

static void print_handles(const tenon_contents *contents)
{
    for (size_t i = 0; i < contents->n_handles; i++) {
        const tenon_handle_type *type = contents->handles[i];

        start_item(i, "Handles");
        printf("%s  [", type->name);
        print_place_and_doc(type->file, type->line, type->doc);
        if (print_members(contents, type, true, "      Properties: "))
            putchar('\n');
        fputs("      Methods: ", stdout);
        puts(print_members(contents, type, false, "") ? ", close" : "close");
    }
}

static void print_symbols(const struct report *report)
{
    const struct linkage *linkage = &report->linkage;

    for (size_t i = 0; i < linkage->dependencies.count; i++) {
        const struct dependency *needed = &linkage->dependencies.items[i];

        start_item(i, "Dependencies");
        printf("%s: %s\n", needed->name, needed->path ? needed->path : "missing or unusable");
    }
    for (size_t i = 0; i < linkage->unresolved.count; i++) {
        start_item(i, "Unresolved symbols");
        printf("%s: %s\n", linkage->unresolved.items[i], report->causes[i]);
    }
    for (size_t i = 0; i < report->leaked.count; i++) {
        start_item(i, "Leaked symbols (make them static, or compile with -fvisibility=hidden)");
        puts(report->leaked.items[i]);
    }
}

void report_print_text(struct arena *arena, const struct report *report)
{
    if (report->library)
        printf("%s: a Tenon plugin for ABI %u.%u\n", report->path, report->contents.abi,
               report->contents.abi_minor);
    else
        printf("%s: a Tenon plugin that does not load\n", report->path);
    print_constants(arena, report);
    print_functions(arena, &report->contents);
    print_handles(&report->contents);
    print_symbols(report);

    for (size_t i = 0; i < report->natives.count; i++) {
        const struct native *native = &report->natives.items[i];

        start_item(i, "Native methods");
        printf("%s:%d: %s %s%s\n", native->file, native->line, native->method,
               native->problem ? native->problem : "is bound to ",
               native->problem ? "" : native->function);
    }
}
