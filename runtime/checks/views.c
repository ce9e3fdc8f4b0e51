/* Gives a checked call a copy of each argument that it borrows, in pages of its own.
 *
 * The copy ends where a forbidden page starts, is read-only if the parameter is const, and is
 * forbidden whole once the call is over. So every misuse is a fault, even in a library that was not
 * built to be checked. With a tool at hand the fault is explained and left to that. With none, the
 * pages are opened so that the step can reach its end, and become an error there. */
#include <stdio.h>
#include <stdlib.h>
#include <tenon/slots.h>

#include "platform/monitor.h"
#include "platform/pages.h"
#include "platform/thread.h"
#include "platform/tools.h"
#include "runtime/checks/checks.h"

/* So many views keep their addresses after their calls. */
enum { MOST_ENDED = 4096 };

struct tenon_view {
    tenon_view *next;          /* Of its call. */
    tenon_view *older, *newer; /* Among them all. */
    char *pages, *copy;
    size_t size, mapped; /* Of those two, without the forbidden page. */
    void *destination;   /* Where what is written has to go, or NULL. */
    bool has_ended;
    tenon_site site;
    const char *problem;
};

/* The monitor guards these. */
static tenon_view *newest, *ended[MOST_ENDED];
static size_t n_ended;

static PLATFORM_THREAD_LOCAL tenon_view *misused;

static bool handle_fault(const char *address)
{
    size_t page = platform_page_size();
    tenon_view *view;

    platform_enter_monitor();
    for (view = newest; view && (uword)(address - view->pages) >= view->mapped + page;)
        view = view->older;
    platform_leave_monitor();
    if (!view)
        return false;
    view->problem = view->has_ended                      ? "was used after its call had ended"
                    : address >= view->copy + view->size ? "was read or written past its end"
                                                         : "is const, but was written";
    if (platform_has_memory_tool()) {
        char message[FILENAME_MAX];

        describe_mistake(message, sizeof message, (struct mistake){view->problem, view->site});
        platform_explain_fault(message);
        return false;
    }
    misused = view;
    return platform_protect_pages(view->pages, view->mapped + page, PLATFORM_READ_WRITE);
}

struct mistake take_view_mistake(void)
{
    tenon_view *view = misused;

    if (!view)
        return (struct mistake){0};
    misused = NULL;
    if (view->has_ended)
        platform_forget_pages(view->pages, view->mapped + platform_page_size());
    return (struct mistake){view->problem, view->site};
}

static tenon_view *new_view(const void *bytes, size_t size, enum platform_access access)
{
    size_t page = platform_page_size(), mapped = (size + page - 1) / page * page;
    tenon_view *view = calloc(1, sizeof *view);
    char *pages = view ? platform_map_pages(mapped + page) : NULL;

    if (!pages || (mapped && !platform_protect_pages(pages, mapped, PLATFORM_READ_WRITE))) {
        if (pages)
            platform_unmap_pages(pages, mapped + page);
        free(view);
        return NULL;
    }
    *view = (tenon_view){.pages = pages, .copy = pages + mapped - size, size, mapped};
    memcpy(view->copy, bytes, size);
    platform_protect_pages(pages, mapped, access);

    platform_enter_monitor();
    platform_catch_faults(handle_fault);
    if ((view->older = newest))
        newest->newer = view;
    newest = view;
    platform_leave_monitor();
    return view;
}

/* Whether a write through one parameter could be seen through the other. */
static bool is_aliased(const tenon_signature *signature, const tenon_value *args, int argc, int at)
{
    for (int i = 0; i < Min(argc, signature->function->n_parameters); i++)
        if (i != at && IsString(args[i]) &&
            (signature->parameters[i].qualifiers | signature->parameters[at].qualifiers) &
                TENON_WRITTEN &&
            (uword)args[i].vword.sptr < (uword)args[at].vword.sptr + args[at].dword &&
            (uword)args[at].vword.sptr < (uword)args[i].vword.sptr + args[i].dword)
            return true;
    return false;
}

void *tenon_check_view(tenon_checks *checks, const tenon_direct *call, const struct descrip *args,
                       int argc, int position, const void *bytes, tenon_site site)
{
    const tenon_signature *signature = call->signature;
    const tenon_declared *type = &signature->parameters[position];
    bool is_written = type->qualifiers & TENON_WRITTEN;
    bool is_c_string = type->kind == TENON_KIND_C_STRING;

    /* A generator's caller looks at what it has written after every result. */
    if (!bytes || position >= argc || tenon_is_absent(args[position]) ||
        (is_written && signature->function->start) ||
        (!is_c_string && is_aliased(signature, args, argc, position)))
        return (void *)bytes;

    tenon_view *view =
        new_view(bytes, is_c_string ? strlen(bytes) + 1 : (size_t)args[position].dword,
                 is_written || is_c_string ? PLATFORM_READ_WRITE : PLATFORM_READ_ONLY);

    if (!view)
        return (void *)bytes;
    view->destination = is_written ? (void *)bytes : NULL;
    view->site = site;
    view->next = checks->views;
    checks->views = view;
    return view->copy;
}

static void end_view(tenon_view *view)
{
    if (view->destination)
        memcpy(view->destination, view->copy, view->size);
    view->has_ended = true;
    platform_forget_pages(view->pages, view->mapped + platform_page_size());

    platform_enter_monitor();

    tenon_view **place = &ended[n_ended++ % MOST_ENDED], *oldest = *place;

    *place = view;
    if (oldest && oldest->older)
        oldest->older->newer = oldest->newer;
    if (oldest)
        *(oldest->newer ? &oldest->newer->older : &newest) = oldest->older;
    platform_leave_monitor();
    if (oldest)
        platform_unmap_pages(oldest->pages, oldest->mapped + platform_page_size());
    free(oldest);
}

void tenon_end_views(tenon_view **views)
{
    for (tenon_view *view; (view = *views);) {
        *views = view->next;
        end_view(view);
    }
}
